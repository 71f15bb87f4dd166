//! One pair of sources at one locus. Its comparisons form a table, with a row for each profile
//! of trait 1 and a column for each profile of trait 2.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::assumptions::Assumptions;
use super::compared_profile::{ComparedProfile, compared_profiles};
use super::margin::{LocusMargin, strongest_score};
use super::source_at_locus::SourceAtLocus;
use crate::evidence::{Matching, Overlap, Profile};
use crate::genome::{Link, Region};
use crate::ids::{LocusId, PairId};
use crate::per_trait::{PerTrait, Trait};
use crate::plan::Plan;
use crate::results::{MatchedBy, Method, Note, Withholding};
use crate::source::{Feature, LocusData};

/// The row and the column of one comparison.
pub type ProfilePair = PerTrait<usize>;

pub struct PairAtLocus {
    pub locus: LocusId,
    pub pair: PairId,
    /// As the spec has it, which a source on another build does not share.
    pub region: Option<Region>,
    pub sources: PerTrait<Arc<SourceAtLocus>>,
    pub matching: Matching,
    pub compared: PerTrait<Vec<ComparedProfile>>,
    pub assumptions: Assumptions,
    /// Whether a feature of either trait was fine-mapped here.
    pub has_fits: bool,
    /// Whether no variant had to be turned to the other strand in order to match.
    pub is_on_one_strand: bool,
    /// Said beside every verdict of this pair here.
    pub notes: Vec<Note>,
    /// Why none of them can be answered.
    pub withheld: Option<Withholding>,
    /// The margin past each edge of the locus, each read when it is first needed.
    pub(super) margins: [OnceLock<LocusMargin>; 2],
}

impl PairAtLocus {
    pub(super) fn new(
        plan: &Plan<'_>,
        locus: LocusId,
        pair: PairId,
        sources: PerTrait<Arc<SourceAtLocus>>,
        by: MatchedBy,
    ) -> Self {
        let spec = &plan.analysis.pairs[pair];
        let data = sources.each_ref().map(|source| &*source.data);
        let mut notes: Vec<Note> = data.iter().flat_map(|data| data.notes.clone()).collect();
        if by == MatchedBy::IdAcrossBuilds {
            notes.push(Note::BuildsDiffer);
        }
        for side in Trait::BOTH {
            if plan.description(spec.sources[side]).borrows_frequencies {
                notes.push(Note::BorrowedFrequencies { side });
            }
        }
        let regions = data.map(|data| data.region.as_ref());
        let (cohort_notes, withheld) = plan.cohorts.remarks(spec.sources, locus, regions);
        notes.extend(cohort_notes);
        let matching = Matching::new(data, by);
        Self {
            locus,
            pair,
            is_on_one_strand: matching.pairing.links.iter().all(|link| !link.other_strand),
            matching,
            compared: Trait::BOTH
                .map(|side| compared_profiles(side, &sources[side], spec.prior_of(side))),
            assumptions: Assumptions::declared(plan.analysis, pair),
            has_fits: sources.iter().flat_map(|it| &it.profiles).any(|it| it.fit.is_some()),
            sources,
            notes,
            withheld,
            region: plan.loci[locus].region.clone(),
            margins: Default::default(),
        }
    }

    pub fn data(&self) -> PerTrait<&LocusData> {
        self.sources.each_ref().map(|source| &*source.data)
    }

    pub fn row_count(&self) -> usize {
        self.compared[Trait::One].len()
    }

    pub fn column_count(&self) -> usize {
        self.compared[Trait::Two].len()
    }

    #[inline]
    pub fn profile(&self, side: Trait, place: usize) -> &Profile {
        &self.sources[side].profiles[self.compared[side][place].profile]
    }

    /// `None` for a source that has no rows here.
    pub fn feature(&self, side: Trait, place: usize) -> Option<&Feature> {
        self.sources[side].data.features.get(self.profile(side, place).feature)
    }

    /// The largest marginal score inside the locus, of the feature that a profile belongs to.
    pub(super) fn strongest_score(&self, side: Trait, place: usize) -> f64 {
        let kept = &self.compared[side][place].strongest_score;
        *kept.get_or_init(|| self.feature(side, place).map_or(0.0, strongest_score))
    }

    /// The links of a profile's variants whose Bayes factor is above 1, the strongest first. They
    /// are few, so that a test on them costs far less than one on every variant.
    pub(super) fn associated(&self, side: Trait, place: usize) -> &[Link] {
        self.compared[side][place].associated.get_or_init(|| {
            let profile = self.profile(side, place);
            let mut ln_factors = vec![0.0; self.data()[side].variants.len()];
            for (&variant, &ln_factor) in profile.variants.iter().zip(profile.factors.ln()) {
                ln_factors[variant as usize] = ln_factor;
            }
            let ln_factor = |link: &Link| ln_factors[link.indices[side] as usize];
            let mut links = self.matching.pairing.links.clone();
            links.retain(|link| ln_factor(link) > 0.0);
            links.sort_by(|a, b| {
                ln_factor(b).total_cmp(&ln_factor(a)).then(b.indices.cmp(&a.indices))
            });
            links.shrink_to_fit();
            links
        })
    }

    /// Whether both traits come with z-scores, and not only with Bayes factors.
    pub(super) fn has_scores(&self, at: ProfilePair) -> bool {
        let has_z = |side| self.feature(side, at[side]).is_some_and(|it| it.z.is_some());
        has_z(Trait::One) && has_z(Trait::Two)
    }

    #[inline]
    pub fn profiles(&self, [row, column]: ProfilePair) -> PerTrait<&Profile> {
        [self.profile(Trait::One, row), self.profile(Trait::Two, column)]
    }

    #[inline]
    pub fn has_signal(&self, [row, column]: ProfilePair) -> PerTrait<bool> {
        [self.compared[Trait::One][row].has_signal, self.compared[Trait::Two][column].has_signal]
    }

    pub fn overlap(&self, profiles: PerTrait<&Profile>) -> Overlap {
        Overlap::new(&self.matching, profiles.map(|profile| &profile.variants[..]))
    }

    /// The comparisons in some rows, in spec order. Once a feature has fine-mapped signals, its
    /// own profile is not compared with the signals of another.
    pub fn profile_pairs(&self, rows: Range<usize>) -> Vec<ProfilePair> {
        let mixes_models = |single: &Profile, other: &Profile| {
            single.is_superseded && other.method == Method::FineMapped
        };
        let mut pairs = Vec::with_capacity(rows.len() * self.column_count());
        for row in rows {
            pairs.extend((0..self.column_count()).map(|column| [row, column]));
        }
        if self.has_fits {
            pairs.retain(|&pair| {
                let [first, second] = self.profiles(pair);
                !mixes_models(first, second) && !mixes_models(second, first)
            });
        }
        pairs
    }

    /// Cuts rows into stretches of about `length`, keeping each feature's signals together.
    pub fn split(&self, rows: Range<usize>, length: usize) -> Vec<Range<usize>> {
        let feature = |row: usize| self.profile(Trait::One, row).feature;
        let mut stretches: Vec<Range<usize>> = Vec::new();
        for row in rows {
            match stretches.last_mut() {
                Some(last) if last.len() < length || feature(row - 1) == feature(row) => {
                    last.end += 1
                }
                _ => stretches.push(row..row + 1),
            }
        }
        stretches
    }
}
