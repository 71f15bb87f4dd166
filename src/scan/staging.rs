//! One locus: each source is fetched and given its Bayes factors once, however many pairs use it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::builds::Settled;
use super::unit::{Prepared, Unit};
use super::views::{Views, several_chromosomes};
use super::{Coverage, Stance, Study, fine_mapping};
use crate::diagnostic::Result;
use crate::evidence::{Matching, Track, tracks};
use crate::findings::{MatchedBy, Method, Note};
use crate::source::{Dropped, LocusData, spans_chromosomes};

/// A locus that is ready to be compared.
#[derive(Default)]
pub(super) struct Staged {
    pub pairs: Vec<StagedPair>,
    pub coverage: Coverage,
    /// The pairs whose rsIDs agree on position here.
    pub confirmed: Vec<usize>,
    /// The pairs that need a look-up by rsID, and whether they certainly do. If any, `pairs` is empty.
    pub unsettled: Vec<(usize, bool)>,
}

/// Its variants are matched only when its turn comes, since a locus may have a million pairs.
pub(super) struct StagedPair {
    locus: usize,
    pair: usize,
    sides: [Arc<Prepared>; 2],
    by: MatchedBy,
}

/// A source's data, and the frequencies that it borrows in one pair.
type Ingredients = (usize, Arc<LocusData>, Option<Vec<f64>>);

pub(super) fn stage(
    study: &Study<'_>,
    views: &Views<'_>,
    locus: usize,
    pairs: Range<usize>,
) -> Result<Staged> {
    let analysis = study.analysis;
    let mut sources: Vec<usize> =
        analysis.pairs[pairs.clone()].iter().flat_map(|pair| pair.sources).collect();
    sources.sort_unstable();
    sources.dedup();
    let fetched: Vec<Result<_>> =
        sources.par_iter().map(|&source| Ok((source, views.fetch(source, locus)?))).collect();
    let direct: BTreeMap<usize, Arc<LocusData>> = fetched.into_iter().collect::<Result<_>>()?;
    let chromosome = OnceLock::new();
    if study.loci[locus].region.is_none()
        && direct.values().any(|data| spans_chromosomes(data.chromosomes(), &chromosome))
    {
        return Err(several_chromosomes(study, locus));
    }
    direct.iter().try_for_each(|(&source, data)| check_spelling(study, source, locus, data))?;

    let mut staged = Staged::default();
    let mut ingredients: Vec<Ingredients> = Vec::new();
    let mut shared_ingredients = BTreeMap::new();
    let mut matched = Vec::new();
    let settle = |pair: usize| {
        views.settle(pair, locus, analysis.pairs[pair].sources.map(|source| &*direct[&source]))
    };
    for (pair, settled) in pairs.clone().zip(pairs.into_par_iter().map(settle).collect::<Vec<_>>())
    {
        let sources = analysis.pairs[pair].sources;
        let (by, replaced) = match settled? {
            Settled::Yes { by, replaced, confirms_build } => {
                staged.confirmed.extend(confirms_build.then_some(pair));
                (by, replaced)
            }
            Settled::No { is_certain } => {
                staged.unsettled.push((pair, is_certain));
                continue;
            }
        };
        let data = [0, 1].map(|side| replaced[side].as_ref().unwrap_or(&direct[&sources[side]]));
        let sides = [0, 1].map(|side| {
            let borrowed = study.borrows_frequencies(sources[side]).then(|| {
                Matching::new(data.map(Arc::as_ref), by).frequencies_for(side, data[1 - side])
            });
            let is_own = borrowed.is_some() || replaced[side].is_some();
            let index = if is_own {
                ingredients.len()
            } else {
                *shared_ingredients.entry(sources[side]).or_insert(ingredients.len())
            };
            if index == ingredients.len() {
                staged.coverage.record(analysis, sources[side], data[side]);
                ingredients.push((sources[side], data[side].clone(), borrowed));
            }
            index
        });
        matched.push((pair, by, sides));
    }
    if staged.unsettled.is_empty() {
        let prepared = prepare(study, locus, ingredients)?;
        let staged_pair = |(pair, by, sides): (usize, MatchedBy, [usize; 2])| StagedPair {
            locus,
            pair,
            sides: sides.map(|index| prepared[index].clone()),
            by,
        };
        staged.pairs = matched.into_iter().map(staged_pair).collect();
    }
    Ok(staged)
}

/// Cattle, dogs and horses have a chromosome 23 beside X, and the two must not run together.
fn check_spelling(study: &Study<'_>, source: usize, locus: usize, data: &LocusData) -> Result<()> {
    let mut chromosomes = data.chromosomes();
    let Some(first) = chromosomes.next() else { return Ok(()) };
    let Some(twin) = chromosomes.find(|it| it.is_lettered() != first.is_lettered() && *it == first)
    else {
        return Ok(());
    };
    let (number, letter) = if first.is_lettered() { (twin, first) } else { (first, twin) };
    let source = &study.analysis.sources[source];
    let cause = format!(
        "`{}` has both chromosome {number} and {letter} in the locus `{}`, which in human data are one",
        source.name, study.loci[locus].name
    );
    Err(source.place.error(cause).remedy(format!(
        "if they differ, rename {number} to {number}a in the data and the loci; otherwise write it one way"
    )))
}

fn prepare(
    study: &Study<'_>,
    locus: usize,
    ingredients: Vec<Ingredients>,
) -> Result<Vec<Arc<Prepared>>> {
    let with_tracks = |(source, data, borrowed): Ingredients| {
        Ok(Prepared {
            source,
            tracks: tracks(&study.analysis.sources[source], &data, borrowed.as_deref())?,
            data,
        })
    };
    let mut prepared = ingredients
        .into_par_iter()
        .map(with_tracks)
        .collect::<Vec<Result<_>>>()
        .into_iter()
        .collect::<Result<Vec<_>>>()?;
    fine_mapping::add_signals(study, locus, &mut prepared)?;
    // A source with no rows here still gets its withheld row.
    for empty in prepared.iter_mut().filter(|prepared| prepared.tracks.is_empty()) {
        empty.tracks.push(Track::new(
            usize::MAX,
            Arc::default(),
            Arc::default(),
            Method::Given,
            Dropped::default(),
        ));
    }
    Ok(prepared.into_iter().map(Arc::new).collect())
}

impl StagedPair {
    pub fn into_unit(self, study: &Study<'_>) -> Unit {
        let Self { locus, pair, sides, by } = self;
        let matching = Matching::new(sides.each_ref().map(|side| &*side.data), by);
        let mut unit =
            Unit::new(locus, pair, sides, matching, Stance::declared(study.analysis, pair));
        let borrowers = (0..2).filter(|&side| study.borrows_frequencies(unit.sides[side].source));
        unit.notes
            .extend(borrowers.map(|side| Note::BorrowedFrequencies { side }).collect::<Vec<_>>());
        study.cohorts.remark_on(&mut unit);
        unit
    }
}
