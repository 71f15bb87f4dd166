//! The LD that colours a locus's figures. It is read after the run, when the comparisons that get a
//! figure are known, and it enters no result.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::source_at_locus::SourceAtLocus;
use crate::diagnostic::Result;
use crate::genome::Variant;
use crate::ids::LocusId;
use crate::parallel;
use crate::per_trait::{PerTrait, Trait};
use crate::plan::{LdFiles, Plan};
use crate::resource::{Coverage, PrivateStep};
use crate::results::{Conclusion, Detail};
use crate::source::ld::LocusLd;

/// What one detail needs of the LD. It holds nothing about any person.
#[derive(Serialize, Deserialize)]
struct Linkage {
    /// For each matched variant, its row of the LD.
    rows: Vec<Option<u32>>,
    r2_with_index: Vec<f32>,
}

pub fn add_linkage(plan: &Plan<'_>, details: &mut [Detail]) -> Result<()> {
    let loci = details.chunk_by_mut(|a, b| a.comparison.locus == b.comparison.locus);
    parallel::try_map(loci, |details| add_at_locus(plan, details)).map(drop)
}

/// Asks for all the LD that could colour a locus. Another prior may give it other figures, and a
/// bundle must hold what those need.
pub(super) fn ask_for_any_figure(
    plan: &Plan<'_>,
    locus: LocusId,
    sources: &[Arc<SourceAtLocus>],
) -> Result<()> {
    let (analysis, locus) = (plan.analysis, &plan.loci[locus]);
    let own = |loaded: &Arc<SourceAtLocus>| {
        let source = &analysis.sources[loaded.source];
        LdFiles::at(analysis, source, source.ld.as_ref()?, locus).ok()
    };
    let candidates: BTreeSet<LdFiles> = match LdFiles::of_figures(analysis, locus) {
        Some(files) => [files].into(),
        None => sources.iter().filter_map(own).collect(),
    };
    let lists = Vec::from_iter(sources.iter().map(|it| &it.data.variants[..]));
    candidates.iter().try_for_each(|files| files.ask_for(&lists))
}

fn add_at_locus(plan: &Plan<'_>, details: &mut [Detail]) -> Result<()> {
    let has_signal = |it: &Detail| Conclusion::of(&it.comparison) != Conclusion::NoSignal;
    let Some(files) = files(plan, details)?.filter(|_| details.iter().any(has_signal)) else {
        return Ok(());
    };
    let lists: Vec<PerTrait<Vec<Variant>>> = details.iter().map(matched_variants).collect();
    let all: Vec<&[Variant]> = lists.iter().flatten().map(Vec::as_slice).collect();
    // A reviewer's other priors may give a figure to a locus whose matrix the bundle lacks.
    let names = || Coverage::of_ids(all.iter().copied().flatten().map(|it| it.name().into()), None);
    if files
        .matrix_parts()
        .first()
        .is_some_and(|(path, purpose)| path.full.ask(purpose, names).is_err())
    {
        return Ok(());
    }
    let ld = LazyCell::new(|| files.read(&all, &plan.panels));
    // Fine-mapping has accepted a source's own LD, but the checks may doubt a few of its rows alone.
    let is_own = plan.analysis.figure_ld.is_none();
    let locus = &plan.loci[details[0].comparison.locus].name;
    for (nth, detail) in details.iter_mut().enumerate() {
        let index = detail.index_points();
        let index = detail.shared.iter().position(|it| it.points.map(Some) == index);
        let step = PrivateStep {
            files: &files.genotype_files(),
            name: &format!("the LD colours of the figures at the locus `{locus}`"),
            depends_on: &|| {
                let names: Vec<String> = lists[nth].iter().flatten().map(Variant::name).collect();
                format!(
                    "r² in {} at {locus} with {index:?} of {names:?}",
                    files.variant_list().shown
                )
            },
        };
        let compute = || Ok(Linkage::new(ld.as_ref().map_err(Clone::clone)?, nth, detail, index));
        let linkage = step
            .run_if_possible(compute)
            .or_else(|error| if is_own { Ok(None) } else { Err(error) })?;
        let Some(Linkage { rows, r2_with_index }) = linkage else {
            continue;
        };
        (detail.ld_rows, detail.r2_with_index) = (rows, r2_with_index);
    }
    Ok(())
}

/// The spec's LD for figures or, without that, the LD of the first source here that has any.
fn files(plan: &Plan<'_>, details: &[Detail]) -> Result<Option<LdFiles>> {
    let (analysis, locus) = (plan.analysis, &plan.loci[details[0].comparison.locus]);
    if let Some(files) = LdFiles::of_figures(analysis, locus) {
        return Ok(Some(files));
    }
    let mut sources = details.iter().flat_map(|it| analysis.traits(it.comparison.pair));
    sources.find_map(|it| Some(LdFiles::at(analysis, it, it.ld.as_ref()?, locus))).transpose()
}

impl Linkage {
    /// For the `nth` detail of those that `ld` was read for. `index` is among its matched variants.
    fn new(ld: &LocusLd, nth: usize, detail: &Detail, index: Option<usize>) -> Self {
        // The traits may be on different builds, of which the LD fits one.
        let [first, second] = [&ld.traits[2 * nth], &ld.traits[2 * nth + 1]];
        let mut rows = vec![None; detail.shared.len()];
        for aligned in if second.len() > first.len() { second } else { first } {
            rows[aligned.variant] = Some(aligned.row as u32);
        }
        let row_of_index = index.and_then(|index| rows[index]);
        let correlations = row_of_index.map(|row| ld.correlations_with(row as usize));
        // Colours need no more digits, and a bundle should hold no more.
        let rounded = |r: f64| ((100.0 * r * r).floor() / 100.0) as f32;
        Self { rows, r2_with_index: correlations.into_iter().flatten().map(rounded).collect() }
    }
}

/// Each trait's record of the matched variants. A trait without alleles leaves it to the other.
fn matched_variants(detail: &Detail) -> PerTrait<Vec<Variant>> {
    let of = |side: Trait| {
        detail.shared.iter().map(move |it| &*detail.traits[side].points[it.points[side]].variant)
    };
    let has_alleles = Trait::BOTH.map(|side| of(side).any(|it| !it.alleles.effect.is_empty()));
    Trait::BOTH.map(|side| {
        let is_needed = has_alleles[side] || !has_alleles[side.other()];
        if is_needed { of(side).cloned().collect() } else { Vec::new() }
    })
}
