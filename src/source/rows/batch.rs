//! The rows that one stretch of a file gives one locus.

use std::hash::BuildHasher;

use compact_str::CompactString;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::genome::Variant;
use crate::source::data::Dropped;

/// A variant may be listed more than once here. Repeats are settled when batches are joined.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Batch {
    pub variants: Vec<Variant>,
    pub features: Vec<FeatureRows>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct FeatureRows {
    pub name: CompactString,
    pub fitted_region: CompactString,
    /// For each row, an index of the batch's variants.
    pub variants: Vec<u32>,
    /// For each row, the plan's quantities.
    pub values: Vec<f64>,
    pub dropped: Dropped,
}

impl FeatureRows {
    #[inline]
    pub(super) fn push(&mut self, variant: u32, values: &[f64]) {
        self.variants.push(variant);
        values.iter().for_each(|&value| self.values.push(value));
    }
}

impl Batch {
    /// Roughly the memory that it takes.
    pub fn bytes(&self) -> usize {
        let rows = self.features.iter().map(|rows| {
            size_of::<FeatureRows>() + 4 * rows.variants.capacity() + 8 * rows.values.capacity()
        });
        self.variants.capacity() * size_of::<Variant>() + rows.sum::<usize>()
    }
}

/// Fills a batch. A QTL file repeats each variant for every gene, and building it once
/// is most of what makes reading one fast.
#[derive(Default)]
pub(super) struct BatchBuilder {
    pub batch: Batch,
    variants: Recogniser,
    features: Recogniser,
}

impl BatchBuilder {
    /// The index of the variant that these fields spell, which `build` makes if it is new.
    #[inline]
    pub fn variant<'a>(
        &mut self,
        place: u64,
        fields: impl Iterator<Item = &'a [u8]> + Clone,
        build: impl FnOnce() -> Variant,
    ) -> u32 {
        let index = self.variants.index_of(place, fields);
        if index == self.batch.variants.len() {
            self.batch.variants.push(build());
        }
        index as u32
    }

    #[inline]
    pub fn feature(&mut self, names: [&[u8]; 2]) -> &mut FeatureRows {
        let index = self.features.index_of(0, names.into_iter());
        if index == self.batch.features.len() {
            self.add_feature(names);
        }
        &mut self.batch.features[index]
    }

    /// A feature mostly has about as many rows as the one before it.
    fn add_feature(&mut self, names: [&[u8]; 2]) {
        let [name, fitted_region] = names.map(CompactString::from_utf8_lossy);
        let before = self.batch.features.last();
        self.batch.features.push(FeatureRows {
            name,
            fitted_region,
            variants: Vec::with_capacity(before.map_or(0, |rows| rows.variants.len())),
            values: Vec::with_capacity(before.map_or(0, |rows| rows.values.len())),
            dropped: Dropped::default(),
        });
    }
}

/// Numbers keys in order of first sight. Whether a file runs by variant or by feature,
/// a key is nearly always the last one or the one after it, which needs no hashing.
#[derive(Default)]
struct Recogniser {
    /// Each key's number part, and where its fields start in `text`.
    keys: Vec<(u64, usize)>,
    /// Every field, each followed by a line feed.
    text: Vec<u8>,
    /// The keys before `hashed`. The others are hashed only once a key has to be looked up.
    by_hash: HashMap<u64, usize>,
    hashed: usize,
    highest_number: u64,
    last: usize,
}

impl Recogniser {
    #[inline(always)]
    fn index_of<'a>(
        &mut self,
        number: u64,
        fields: impl Iterator<Item = &'a [u8]> + Clone,
    ) -> usize {
        if self.is_at(self.last, number, fields.clone()) {
            return self.last;
        }
        self.last = if self.last + 1 < self.keys.len() { self.last + 1 } else { 0 };
        if !self.is_at(self.last, number, fields.clone()) {
            self.last = self.look_up(number, fields);
        }
        self.last
    }

    #[inline(never)]
    fn look_up<'a>(&mut self, number: u64, fields: impl Iterator<Item = &'a [u8]>) -> usize {
        let new = self.keys.len();
        self.keys.push((number, self.text.len()));
        for field in fields {
            self.text.extend_from_slice(field);
            self.text.push(b'\n');
        }
        // In a sorted file, a new position is past all of the others.
        if number > self.highest_number {
            self.highest_number = number;
            return new;
        }
        let mut earliest = new;
        for index in self.hashed..=new {
            let hash = self.by_hash.hasher().hash_one(self.key(index));
            earliest = *self.by_hash.entry(hash).or_insert(index);
        }
        if earliest < new && self.key(earliest) == self.key(new) {
            self.text.truncate(self.keys[new].1);
            self.keys.pop();
        } else {
            earliest = new;
        }
        self.hashed = self.keys.len();
        earliest
    }

    fn key(&self, index: usize) -> (u64, &[u8]) {
        let (number, start) = self.keys[index];
        let end = self.keys.get(index + 1).map_or(self.text.len(), |(_, next)| *next);
        (number, &self.text[start..end])
    }

    #[inline(always)]
    fn is_at<'a>(&self, index: usize, number: u64, fields: impl Iterator<Item = &'a [u8]>) -> bool {
        let Some(&(_, start)) = self.keys.get(index).filter(|(own, _)| *own == number) else {
            return false;
        };
        let mut rest = &self.text[start..];
        for field in fields {
            match rest.split_at_checked(field.len()) {
                Some((own, [b'\n', after @ ..])) if same_bytes(own, field) => rest = after,
                _ => return false,
            }
        }
        true
    }
}

/// `==` calls `memcmp`, which costs more than the whole comparison of a short field.
#[inline(always)]
pub(super) fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    a.len() == b.len()
        && match a.len() {
            0..8 => a.iter().zip(b).all(|(a, b)| a == b),
            8..=16 => {
                a.first_chunk::<8>() == b.first_chunk::<8>()
                    && a.last_chunk::<8>() == b.last_chunk::<8>()
            }
            _ => a == b,
        }
}
