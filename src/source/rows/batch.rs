//! Rows from one stretch of a file that all belong to the same loci.

use std::sync::Arc;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::identity::word;
use super::interner::Interner;
use super::values::RowValues;
use super::written_variants::{WrittenVariants, WrittenVariantsBuilder};
use crate::genome::Variant;
use crate::source::data::{Dropped, Unusable};
use crate::source::liftover::Chain;
use crate::source::quality::{LostRow, RowCheck};

/// A variant may be listed more than once here. Repeats are settled when batches are joined.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Batch<Variants = WrittenVariants> {
    pub variants: Variants,
    pub features: Vec<FeatureRows>,
}

/// The lists are shared once they are complete.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct FeatureRows<Variants = Arc<[u32]>, Values = Arc<[f64]>> {
    pub name: CompactString,
    pub tissue: CompactString,
    pub fitted_region: CompactString,
    pub symbol: CompactString,
    /// For each row, an index of the batch's variants.
    pub variants: Variants,
    /// For each row, the plan's quantities.
    pub values: Values,
    pub dropped: Dropped,
    /// Of the strong rows, by rising row.
    pub checks: Vec<RowCheck>,
    /// The dropped rows that show some strength.
    pub lost: Vec<LostRow>,
}

/// In a file that is sorted by position, all features begin at once and grow together.
const FEWEST_ROWS_RESERVED: usize = 128;

type GrowingRows = FeatureRows<Vec<u32>, Vec<f64>>;

impl GrowingRows {
    #[inline]
    pub(super) fn push(&mut self, variant: u32, values: &RowValues) {
        if let Some(check) = &values.check {
            self.checks.push(RowCheck { row: self.variants.len(), ..*check });
        }
        self.variants.push(variant);
        // A row has too few numbers to be worth a call to `memcpy`.
        for &value in &values.numbers {
            self.values.push(value);
        }
    }

    pub(super) fn drop_row(&mut self, reason: Unusable, lost: Option<LostRow>) {
        self.dropped.add(reason, 1);
        self.lost.extend(lost);
    }
}

impl Batch {
    /// Roughly the memory that it takes.
    pub fn bytes(&self) -> usize {
        let rows = self.features.iter().map(|rows| {
            size_of::<FeatureRows>()
                + size_of_val(&*rows.checks)
                + size_of_val(&*rows.lost)
                + size_of_val(&*rows.variants)
                + size_of_val(&*rows.values)
        });
        self.variants.bytes() + rows.sum::<usize>()
    }

    pub fn built(self, chain: Option<&Chain>) -> Batch<Vec<Variant>> {
        Batch { variants: self.variants.variants(chain), features: self.features }
    }
}

#[derive(Default)]
pub(super) struct BatchBuilder {
    pub variants: WrittenVariantsBuilder,
    features: Vec<GrowingRows>,
    known_features: Interner,
}

impl BatchBuilder {
    /// By its name, its tissue and its fitted region. Only a feature's first row gives its symbol.
    #[inline(always)]
    pub fn feature<'r>(
        &mut self,
        names: [&[u8]; 3],
        symbol: impl Fn() -> &'r [u8],
    ) -> &mut GrowingRows {
        let index = self.known_features.index_of(0, names.iter().copied(), []);
        if index == self.features.len() {
            self.add_feature(names, symbol());
        }
        &mut self.features[index]
    }

    /// The fitted region, mostly an empty one, of each feature here with this name and tissue.
    pub fn fitted_regions_of(&self, name: &str, tissue: &str) -> impl Iterator<Item = &str> {
        let namesakes =
            self.features.iter().filter(move |it| it.name == name && it.tissue == tissue);
        namesakes.map(|rows| &*rows.fitted_region)
    }

    /// A feature mostly has about as many rows as the one before it.
    #[inline(never)]
    fn add_feature(&mut self, names: [&[u8]; 3], symbol: &[u8]) {
        let [name, tissue, fitted_region] = names.map(CompactString::from_utf8_lossy);
        let before = self.features.last();
        let room = before.map_or(0, |rows| rows.variants.len().max(FEWEST_ROWS_RESERVED));
        self.features.push(FeatureRows {
            name,
            tissue,
            fitted_region,
            symbol: word(symbol).as_ref().into(),
            variants: Vec::with_capacity(room),
            values: Vec::with_capacity(before.map_or(0, |rows| rows.values.len()).max(2 * room)),
            ..FeatureRows::default()
        });
    }

    pub fn finish(self) -> Batch {
        let mut lists = SharedLists::default();
        let complete = |rows: GrowingRows| FeatureRows {
            name: rows.name,
            tissue: rows.tissue,
            fitted_region: rows.fitted_region,
            symbol: rows.symbol,
            variants: lists.share(rows.variants),
            values: rows.values.into(),
            dropped: rows.dropped,
            checks: rows.checks,
            lost: rows.lost,
        };
        Batch {
            variants: self.variants.finish(),
            features: self.features.into_iter().map(complete).collect(),
        }
    }
}

/// Lets one feature after another share a list of variants, for as long as it is the same.
#[derive(Default)]
pub struct SharedLists(Arc<[u32]>);

impl SharedLists {
    pub fn share(&mut self, variants: Vec<u32>) -> Arc<[u32]> {
        if *self.0 != variants {
            self.0 = variants.into();
        }
        self.0.clone()
    }
}
