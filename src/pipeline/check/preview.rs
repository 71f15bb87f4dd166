//! What two sources have in common at a locus, for `check`. No posterior leaves this file, so
//! priors can still be chosen blind.

use compact_str::CompactString;
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use crate::compare::PairAtLocus;
use crate::ids::{LocusId, PairId};
use crate::per_trait::{PerTrait, Trait, name_traits};
use crate::results::{Comparison, MatchedBy, Outcome, Withholding};
use crate::source::{Dropped, LocusData};
use crate::spec::Analysis;

/// At most this many different concerns are kept for one pair of sources at one locus.
const MOST_CONCERNS: usize = 12;
/// Each concern names at most this many of the features or files that it is about.
const MOST_NAMED: usize = 3;
const MOST_FEATURES_NAMED: usize = 12;

/// One pair of sources at one locus. The files of a `{name}` path are folded into one.
#[derive(Serialize)]
pub struct Preview {
    #[serde(skip)]
    pub locus: LocusId,
    /// The last of the pairs that it stands for.
    #[serde(skip)]
    pair: PairId,
    pairs: usize,
    sides: PerTrait<SidePreview>,
    matched_by: MatchedBy,
    paired: Extremes,
    pub comparisons: usize,
    pub unanswerable: usize,
    /// Clauses in lower case.
    pub concerns: IndexMap<String, Concerned>,
    has_more_concerns: bool,
}

/// The least and the most of a count, over the pairs that are folded together.
#[derive(Clone, Copy, Serialize)]
struct Extremes {
    least: usize,
    most: usize,
}

#[derive(Serialize)]
struct SidePreview {
    key: String,
    /// The whole names of the sources under that key.
    #[serde(skip)]
    sources: IndexSet<String>,
    variants: Extremes,
    /// The most that any one of the sources has. 0 for a source that is one trait.
    features: usize,
    tissues: usize,
    first_features: IndexSet<CompactString>,
    #[serde(serialize_with = "in_words")]
    dropped: Dropped,
}

/// The comparisons that one concern is about.
#[derive(Default, Serialize)]
pub struct Concerned {
    count: usize,
    first: Vec<String>,
}

impl Preview {
    /// Of some comparisons of a pair. Whether a trait has a signal depends on its prior, so without
    /// `has_priors` nothing is said that rests on that.
    pub fn new(
        analysis: &Analysis,
        pair: &PairAtLocus,
        comparisons: &[Comparison],
        has_priors: bool,
    ) -> Self {
        let sources = analysis.traits(pair.pair);
        let keys = sources.map(|source| source.key.as_str());
        let mut preview = Self {
            locus: pair.locus,
            pair: pair.pair,
            pairs: 1,
            sides: Trait::BOTH
                .map(|side| SidePreview::new(keys[side], &sources[side].name, pair.data()[side])),
            matched_by: pair.matching.by,
            paired: Extremes::of(pair.matching.pairing.links.len()),
            comparisons: comparisons.len(),
            unanswerable: 0,
            concerns: IndexMap::new(),
            has_more_concerns: false,
        };
        for note in &pair.notes {
            preview.add(name_traits(&note.to_string(), keys), Concerned::default());
        }
        for comparison in comparisons {
            let mut clauses = Vec::new();
            if let Outcome::Withheld(reason) = &comparison.outcome
                && (has_priors || !matches!(reason, Withholding::SignalLost { .. }))
            {
                preview.unanswerable += 1;
                clauses.push(format!("no answer is possible, since {reason}; {}", reason.remedy()));
            }
            for note in &comparison.notes {
                if has_priors && !note.tells_of_posterior() && !pair.notes.contains(note) {
                    clauses.push(note.to_string());
                }
            }
            for clause in clauses {
                let first = Vec::from_iter(name_of(analysis, comparison));
                preview.add(name_traits(&clause, keys), Concerned { count: first.len(), first });
            }
        }
        preview
    }

    /// Whether it is about the same keys of the spec at the same locus, matched in the same way.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.locus, self.matched_by) == (other.locus, other.matched_by)
            && self.sides.iter().zip(&other.sides).all(|(own, its)| own.key == its.key)
    }

    pub fn absorb(&mut self, next: Self) {
        self.pairs += usize::from(next.pair != self.pair);
        self.pair = next.pair;
        self.paired.widen(next.paired);
        self.comparisons += next.comparisons;
        self.unanswerable += next.unanswerable;
        self.has_more_concerns |= next.has_more_concerns;
        for (own, side) in self.sides.iter_mut().zip(next.sides) {
            own.absorb(side);
        }
        for (clause, concerned) in next.concerns {
            self.add(clause, concerned);
        }
    }

    fn add(&mut self, clause: String, more: Concerned) {
        if self.concerns.len() == MOST_CONCERNS && !self.concerns.contains_key(&clause) {
            self.has_more_concerns = true;
            return;
        }
        let concerned = self.concerns.entry(clause).or_default();
        concerned.count += more.count;
        for name in more.first {
            // The signals of one feature raise its concerns once each.
            if concerned.first.contains(&name) {
                concerned.count -= 1;
            } else if concerned.first.len() < MOST_NAMED {
                concerned.first.push(name);
            }
        }
    }
}

/// Such as `GENE_A in liver with GENE_B`. Two sources that are one trait each need no name.
fn name_of(analysis: &Analysis, comparison: &Comparison) -> Option<String> {
    let mut names = Vec::new();
    for (side, source) in comparison.sides.iter().zip(analysis.traits(comparison.pair)) {
        match (side.feature.as_str(), source.member()) {
            ("", None) => {}
            ("", Some(name)) | (name, None) => names.push(name.to_owned()),
            (feature, Some(member)) => names.push(format!("{feature} in {member}")),
        }
    }
    (!names.is_empty()).then(|| names.join(" with "))
}

impl Extremes {
    fn of(count: usize) -> Self {
        Self { least: count, most: count }
    }

    fn widen(&mut self, other: Self) {
        *self = Self { least: self.least.min(other.least), most: self.most.max(other.most) };
    }
}

impl SidePreview {
    fn new(key: &str, name: &str, data: &LocusData) -> Self {
        let ids = data.features.iter().map(|feature| feature.id()).filter(|id| !id.is_empty());
        let ids: IndexSet<&str> = ids.collect();
        let tissues: IndexSet<_> =
            data.features.iter().filter_map(|it| it.tissue.as_ref()).collect();
        let mut dropped = Dropped::default();
        for feature in &data.features {
            dropped.absorb(&feature.dropped);
        }
        Self {
            key: key.to_owned(),
            sources: IndexSet::from([name.to_owned()]),
            variants: Extremes::of(data.inside.len()),
            features: ids.len(),
            tissues: tissues.len(),
            first_features: ids.into_iter().take(MOST_FEATURES_NAMED).map(Into::into).collect(),
            dropped,
        }
    }

    fn absorb(&mut self, next: Self) {
        if next.sources.is_subset(&self.sources) {
            return;
        }
        self.sources.extend(next.sources);
        self.variants.widen(next.variants);
        self.first_features.extend(next.first_features);
        self.features = self.features.max(next.features).max(self.first_features.len());
        self.first_features.truncate(MOST_FEATURES_NAMED);
        self.tissues = self.tissues.max(next.tissues);
        self.dropped.absorb(&next.dropped);
    }
}

fn in_words<S: serde::Serializer>(dropped: &Dropped, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(dropped.in_words().filter(|(_, rows)| *rows > 0))
}
