//! One source at one locus: its variants, listed once, and each feature's statistics for them.

use std::ops::Range;
use std::sync::Arc;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::quality::Quality;
use crate::bayes::EffectModel;
use crate::genome::{Chromosome, Region, Variant, is_rsid};
use crate::phrases::phrase;
use crate::results::{Loss, Method, Note};

#[derive(Debug, Default)]
pub struct LocusData {
    /// Along the genome, or else by id. Inline Bayes factors without names keep their order.
    pub variants: Vec<Variant>,
    /// By name. A source without features has one, with an empty name.
    pub features: Vec<Feature>,
    /// Which of `variants` lie in the locus. Only a fitted SuSiE region reaches beyond it.
    pub inside: Range<usize>,
    /// The locus in this source's coordinates.
    pub region: Option<Region>,
    /// Whether the sign of z belongs to each variant's effect allele.
    pub is_signed: bool,
    /// The study's size, from the spec or the file's header, for rows that lack their own.
    pub n: Option<f64>,
    pub cases: Option<f64>,
    /// Whether none of the file's first rows is weak, as in a file cut to its top hits.
    pub starts_with_hits: bool,
    /// Said beside the verdict of each comparison that uses these data.
    pub notes: Vec<Note>,
}

impl LocusData {
    /// The chromosome of each variant that has one.
    pub fn chromosomes(&self) -> impl Iterator<Item = &Chromosome> {
        self.variants.iter().filter_map(|variant| variant.chromosome.as_ref())
    }

    /// Each rsID in the locus, with its variant.
    pub fn rsids(&self) -> impl Iterator<Item = (&str, &Variant)> {
        self.variants[self.inside.clone()]
            .iter()
            .flat_map(|variant| variant.ids().filter(|id| is_rsid(id)).map(move |id| (id, variant)))
    }
}

/// One gene, protein or trait. Every list has an entry for each of its `variants`.
#[derive(Debug)]
pub struct Feature {
    pub name: CompactString,
    /// How much of `name` is the file's own.
    pub own_name_length: usize,
    /// The gene symbol that the source gives it.
    pub symbol: Option<CompactString>,
    /// Its tissue or cell type, in a table with a column for that.
    pub tissue: Option<CompactString>,
    /// Rising indices of the locus's variants. Features with the same list mostly share it.
    pub variants: Arc<[u32]>,
    pub statistics: Statistics,
    /// NaN where a row has none.
    pub z: Option<Vec<f64>>,
    pub frequency: Option<Vec<f64>>,
    pub n: Option<Vec<f64>>,
    pub cases: Option<Vec<f64>>,
    pub weight: Option<Vec<f64>>,
    pub dropped: Dropped,
    pub quality: Quality,
}

impl Feature {
    /// Stands before the tissue in a name, where a locus has several tissues: `SORT1 @ Liver`.
    pub const TISSUE_MARK: &str = " @ ";

    /// A feature with none of the optional lists.
    pub fn new(name: &str, variants: Arc<[u32]>, statistics: Statistics) -> Self {
        Self {
            name: name.into(),
            own_name_length: name.len(),
            symbol: None,
            tissue: None,
            variants,
            statistics,
            z: None,
            frequency: None,
            n: None,
            cases: None,
            weight: None,
            dropped: Dropped::default(),
            quality: Quality::default(),
        }
    }

    /// The file's own name for it, without a tissue or a fitted region.
    pub fn id(&self) -> &str {
        &self.name[..self.own_name_length]
    }
}

/// What the Bayes factors come from.
#[derive(Debug)]
pub enum Statistics {
    /// With the feature's z, an effect and its standard error.
    Estimates {
        se: Vec<f64>,
    },
    /// The feature's z alone.
    Scores,
    LnBayesFactors(Arc<[f64]>),
    /// The number and the ln Bayes factors of each SuSiE effect; NaN where it has none.
    Signals(Vec<(u16, Vec<f64>)>),
    /// From individual-level data.
    Modelled(Arc<dyn EffectModel>, Method),
}

/// Why a row gave no Bayes factor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unusable {
    OtherTest,
    NoIdentity,
    MissingValue,
    ZeroSe,
    Monomorphic,
    Repeat,
    Conflict,
    FailedTest,
}

impl Unusable {
    /// `None` where dropping the row loses no evidence.
    pub fn loss(self) -> Option<Loss> {
        match self {
            Self::NoIdentity => Some(Loss::NoPosition),
            Self::MissingValue => Some(Loss::MissingValue),
            Self::ZeroSe => Some(Loss::ZeroSe),
            Self::Monomorphic => Some(Loss::NoVariation),
            Self::Conflict => Some(Loss::ConflictingRepeat),
            Self::OtherTest | Self::Repeat | Self::FailedTest => None,
        }
    }
}

/// A count for each reason.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Dropped([usize; Unusable::FailedTest as usize + 1]);

impl Dropped {
    pub fn add(&mut self, reason: Unusable, rows: usize) {
        self.0[reason as usize] += rows;
    }

    pub fn absorb(&mut self, other: &Self) {
        for (own, more) in self.0.iter_mut().zip(other.0) {
            *own += more;
        }
    }

    pub fn count(&self, reason: Unusable) -> usize {
        self.0[reason as usize]
    }

    pub fn in_words(&self) -> impl Iterator<Item = (&'static str, usize)> {
        let reasons = [
            phrase!("dropped.other-test"),
            phrase!("dropped.no-identity"),
            phrase!("dropped.missing-value"),
            phrase!("dropped.zero-se"),
            phrase!("dropped.monomorphic"),
            phrase!("dropped.repeat"),
            phrase!("dropped.conflict"),
            phrase!("dropped.failed-test"),
        ];
        reasons.into_iter().zip(self.0)
    }
}
