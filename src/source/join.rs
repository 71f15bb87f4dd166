//! Lists each variant of a locus once, however many batches and spellings it has.

use std::cmp::Ordering;
use std::sync::Arc;

use super::format::Layout;
use super::liftover::Chain;
use super::rows::{Batch, WrittenVariants};
use crate::genome::Variant;

/// A batch's variant: its index in the joined list, and whether it counts the other allele.
pub(super) type Placement = (u32, bool);

pub(super) struct Joined {
    /// Along the genome, or else by id.
    pub variants: Vec<Variant>,
    /// For each batch and each of its variants.
    pub placements: Vec<Vec<Placement>>,
}

impl Joined {
    pub fn new(batches: &[Arc<Batch>], layout: &Layout, chain: Option<&Chain>) -> Self {
        let lists = Vec::from_iter(batches.iter().map(|batch| &batch.variants));
        let (written, indices) = WrittenVariants::of_all(&lists, layout, chain);
        let (mut variants, placed) = merge_copies(written);
        // With only 1 and 2, the codes mean minor and major, and say nothing of the bases.
        let codes_bases = |variant: &Variant| {
            [&variant.alleles.effect, &variant.alleles.other]
                .iter()
                .any(|allele| matches!(allele.as_str(), "3" | "4"))
        };
        if variants.iter().any(codes_bases) {
            for variant in &mut variants {
                variant.alleles.decode_numbers();
            }
        }
        let place =
            |indices: &Vec<u32>| indices.iter().map(|&index| placed[index as usize]).collect();
        Self { variants, placements: indices.iter().map(place).collect() }
    }
}

fn order(a: &Variant, b: &Variant) -> Ordering {
    (&a.chromosome, a.position)
        .cmp(&(&b.chromosome, b.position))
        .then_with(|| a.identity().cmp(&b.identity()))
}

/// The first copy of a variant decides its effect allele, and takes the ids of the others.
fn merge_copies(written: Vec<Variant>) -> (Vec<Variant>, Vec<Placement>) {
    let mut placed: Vec<Placement> =
        (0..written.len() as u32).map(|index| (index, false)).collect();
    if written.is_sorted_by(|a, b| order(a, b).is_lt()) {
        return (written, placed);
    }
    let mut sorted: Vec<(usize, &Variant)> = written.iter().enumerate().collect();
    // Positions alone are quick to compare, and leave little for the second sort to do.
    sorted.sort_by_cached_key(|(_, variant)| variant.position);
    sorted.sort_by(|a, b| order(a.1, b.1));
    let mut variants = Vec::with_capacity(written.len());
    for copies in sorted.chunk_by(|a, b| order(a.1, b.1).is_eq()) {
        let mut joined = copies[0].1.clone();
        for id in copies[1..].iter().flat_map(|(_, copy)| copy.ids()) {
            joined.add_id(id);
        }
        for &(index, copy) in copies {
            placed[index] = (variants.len() as u32, copy.alleles.effect != joined.alleles.effect);
        }
        variants.push(joined);
    }
    (variants, placed)
}
