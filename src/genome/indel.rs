//! One insertion or deletion can be written in many ways. `A`/`AT` at position 100 is also
//! `AC`/`ATC` at 100, `GA`/`GAT` at 99 and `-`/`T` at 101.

use super::alleles::{NO_BASES, is_bases};
use super::{Orientation, Variant};

/// What is left of a variant's alleles without the bases that they share.
pub(super) struct Trimmed<'a> {
    effect: &'a str,
    other: &'a str,
    /// The position of the base before an indel, or of a substitution's first base. There are two
    /// where the way of writing leaves a doubt.
    anchors: [Option<u32>; 2],
    /// Whether the shared base follows the indel, as it does once a chain has reversed the strand.
    /// Such an indel lies at the far end of any repeat, and other sources put it at the near end.
    pub is_right_aligned: bool,
}

impl<'a> Trimmed<'a> {
    /// `None` unless both alleles are spelled out.
    pub fn of(variant: &'a Variant) -> Option<Self> {
        let alleles = &variant.alleles;
        let bases = |allele: &'a str| match allele {
            NO_BASES => Some(""),
            _ => (!allele.is_empty() && is_bases(allele)).then_some(allele),
        };
        let (effect, other) = (bases(&alleles.effect)?, bases(&alleles.other)?);
        let has_dash = effect.is_empty() || other.is_empty();
        let starts_alike = effect.get(..1) == other.get(..1);
        let tail = shared(effect.bytes().rev(), other.bytes().rev());
        let (effect, other) = (&effect[..effect.len() - tail], &other[..other.len() - tail]);
        let head = shared(effect.bytes(), other.bytes());
        let (effect, other) = (&effect[head..], &other[head..]);

        let is_indel = effect.is_empty() != other.is_empty();
        let is_right_aligned = is_indel && !has_dash && !starts_alike;
        let start = variant.position.and_then(|position| position.checked_add(head as u32));
        let anchor = start.and_then(|start| start.checked_sub(u32::from(is_indel)));
        let second_anchor = if has_dash {
            // ANNOVAR puts an insertion at the base before it, and Ensembl at the base after.
            start
        } else if is_right_aligned && alleles.reference.is_none() {
            // It was lifted as an insertion, but may be a deletion.
            anchor.and_then(|anchor| anchor.checked_sub((effect.len() + other.len()) as u32))
        } else {
            None
        };
        Some(Self { effect, other, anchors: [anchor, second_anchor], is_right_aligned })
    }

    pub fn anchors(&self) -> impl Iterator<Item = u32> + use<> {
        self.anchors.into_iter().flatten()
    }

    pub fn is_at_the_place_of(&self, theirs: &Self) -> bool {
        self.anchors().any(|anchor| theirs.anchors.contains(&Some(anchor)))
    }

    /// `None` unless the two make the same change. Moving an indel along a repeat rotates its
    /// bases, from `AT` to `TA`.
    pub fn orientation(&self, theirs: &Self, may_have_moved: bool) -> Option<Orientation> {
        let is_indel = self.effect.is_empty() || self.other.is_empty();
        let agree = |a: &str, b: &str| {
            a == b || (may_have_moved && is_indel && a.len() == b.len() && a.repeat(2).contains(b))
        };
        if agree(self.effect, theirs.effect) && agree(self.other, theirs.other) {
            return Some(Orientation::Same);
        }
        let is_swapped = agree(self.effect, theirs.other) && agree(self.other, theirs.effect);
        is_swapped.then_some(Orientation::Swapped)
    }
}

fn shared(first: impl Iterator<Item = u8>, second: impl Iterator<Item = u8>) -> usize {
    first.zip(second).take_while(|(a, b)| a == b).count()
}
