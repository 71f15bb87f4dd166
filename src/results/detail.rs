//! What the report shows of one chosen comparison, variant by variant.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Comparison, Conclusion, CredibleSet, Direction, Fit};
use crate::genome::{Orientation, Variant};
use crate::per_trait::{PerTrait, Trait};
use crate::sensitivity::{Ranged, Sensitivity};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Detail {
    pub comparison: Comparison,
    pub matched_by: MatchedBy,
    pub traits: PerTrait<TraitDetail>,
    /// The matched variants, along the genome.
    pub shared: Vec<SharedVariant>,
    /// The place in `shared` of the variant that is likeliest given H4.
    pub likeliest: Option<usize>,
    /// For each of `shared`, its row in the LD that colours the locus's figures. Empty without such LD.
    pub ld_rows: Vec<Option<u32>>,
    /// For each row of that LD, its r² with the index variant.
    pub r2_with_index: Vec<f32>,
    /// At the variant that is likeliest given H4.
    pub direction: Direction,
    /// H4 against each trait's `effect_sd`, for traits whose Bayes factors depend on it.
    pub effect_sd_curves: Vec<EffectSdCurve>,
    /// The result with equal weights, when a source has a `weight` column.
    pub unweighted: Option<Sensitivity>,
}

impl Detail {
    /// The likeliest shared variant, if some prior in the ranges says that there is one.
    pub fn likeliest_shared(&self) -> Option<&SharedVariant> {
        let nth = self.likeliest.filter(|_| Conclusion::of(&self.comparison).claims_sharing())?;
        self.shared.get(nth)
    }

    /// Which of each trait's points is the variant that a figure marks in every panel: the
    /// likeliest shared variant, or else the lead of the first trait that has a signal.
    pub fn index_points(&self) -> PerTrait<Option<usize>> {
        if let Some(shared) = self.likeliest_shared() {
            return shared.points.map(Some);
        }
        let with_lead = Trait::BOTH.into_iter().filter_map(|it| Some((it, self.traits[it].lead?)));
        let Some((side, lead)) = with_lead.min_by_key(|(it, _)| !self.traits[*it].has_signal)
        else {
            return [None, None];
        };
        match self.shared.iter().find(|shared| shared.points[side] == lead) {
            Some(shared) => shared.points.map(Some),
            None => Trait::BOTH.map(|it| (it == side).then_some(lead)),
        }
    }

    /// The 95% credible set given H4, the likeliest variant first.
    pub fn credible_set(&self) -> Vec<&SharedVariant> {
        let mut set: Vec<_> = self.shared.iter().filter(|it| it.is_credible).collect();
        set.sort_by(|a, b| b.given_h4.total_cmp(&a.given_h4));
        set
    }

    /// Each trait's record of a matched variant.
    pub fn points_of(&self, shared: &SharedVariant) -> PerTrait<&Point> {
        Trait::BOTH.map(|side| &self.traits[side].points[shared.points[side]])
    }

    pub fn name_of(&self, shared: &SharedVariant) -> String {
        self.points_of(shared)[Trait::One].variant.name()
    }

    /// Each trait's marginal z for trait 1's effect allele, where the two can be tied to one allele.
    pub fn signed_z(&self, shared: &SharedVariant) -> Option<PerTrait<f64>> {
        let [first, second] = self.points_of(shared).map(|point| point.z);
        let second = second * f64::from(shared.sign?);
        (!first.is_nan() && !second.is_nan()).then_some([first, second])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum MatchedBy {
    Position,
    Id,
    /// By rsID, because the two sources' positions are on different builds.
    IdAcrossBuilds,
    Order,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TraitDetail {
    /// Every usable variant, along the genome. For a fine-mapped signal, its whole fitted region.
    pub points: Arc<[Point]>,
    /// The index of the point with the largest Bayes factor.
    pub lead: Option<usize>,
    pub has_signal: bool,

    pub method: Method,
    pub accounting: Accounting,
    /// One for each signal of this feature, not only for the one that is compared here.
    pub sets: Vec<CredibleSet>,
    /// Where the feature was fine-mapped here.
    pub fit: Option<Arc<Fit>>,
}

impl TraitDetail {
    /// A source of Bayes factors has no association statistics.
    pub fn has_z(&self) -> bool {
        self.points.iter().all(|point| !point.z.is_nan())
    }
}

/// A large report holds millions of these and of [`SharedVariant`]s. NaN therefore stands for a
/// number that is not known, in half the room of an `Option`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Point {
    pub variant: Arc<Variant>,
    pub ln_bf: f64,
    /// The marginal z for the variant's effect allele; unsigned where only p was given.
    pub z: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SharedVariant {
    /// Its place in each trait's `points`.
    pub points: PerTrait<usize>,
    /// Whether the two traits count the same allele, going by the alleles as they are written.
    pub orientation: Option<Orientation>,
    /// The factor, 1 or −1, that carries trait 2's z to trait 1's effect allele, where that is certain.
    pub sign: Option<i8>,
    /// The marginal standard errors, in the sources' units.
    pub se: PerTrait<f64>,
    /// The probability that this is the shared variant, if there is one. No prior enters it.
    /// NaN when the comparison is withheld or L4 is zero.
    pub given_h4: f64,
    /// In the 95% credible set given H4.
    pub is_credible: bool,
}

/// How a trait's Bayes factors were obtained.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Method {
    /// Inline, or a `bf`, `ln_bf` or `log10_bf` column.
    Given,
    /// A published SuSiE `lbf_variable` column.
    GivenSignal,
    /// Wakefield's approximation from beta and se. `sd` is `None` for a case-control trait.
    Estimates { effect_sd: f64, sd: Option<f64>, sd_is_estimated: bool },
    /// Wakefield's approximation from p or z, frequency and n.
    Scores { effect_sd: f64 },
    /// A SuSiE effect fitted here.
    FineMapped,
    /// The exact Bayes factor of a regression on genotypes.
    Regression { effect_sd: f64, is_mixed: bool },
}

/// Where each of a trait's rows in the locus went. `rows` is `matched` plus every dropped count.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Accounting {
    pub rows: usize,
    pub matched: usize,
    /// A reason in words and its count, for the reasons that occurred.
    pub dropped: Vec<(String, usize)>,
    /// Among the matched: counted for the other allele, and written on the other strand.
    pub swapped: usize,
    pub other_strand: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EffectSdCurve {
    pub side: Trait,
    /// Rising `effect_sd`, past both ends of its range, and H4 over the prior ranges there.
    pub points: Vec<(f64, Ranged)>,
}
