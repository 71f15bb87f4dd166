//! How two sources' variants pair at one locus. Every pair of their features reuses it.

use foldhash::HashMap;

use crate::genome::{Link, MatchBy, Pairing, Variant};
use crate::per_trait::{PerTrait, Trait};
use crate::results::MatchedBy;
use crate::source::LocusData;

#[derive(Debug)]
pub struct Matching {
    pub by: MatchedBy,
    pub pairing: Pairing,
    /// For each of trait 1's variants, its index among the links.
    link_of: Vec<Option<u32>>,
}

impl Matching {
    pub fn new(data: PerTrait<&LocusData>, by: MatchedBy) -> Self {
        let lists = data.map(|data| &data.variants[..]);
        let mut pairing = match by {
            MatchedBy::Order => Pairing::by_order(lists[0].len()),
            MatchedBy::Position => Pairing::new(lists, MatchBy::Position),
            MatchedBy::Id | MatchedBy::IdAcrossBuilds => Pairing::new(lists, MatchBy::Id),
        };
        pairing.links.retain(|link| {
            Trait::BOTH
                .into_iter()
                .all(|side| data[side].inside.contains(&(link.indices[side] as usize)))
        });
        let mut link_of = vec![None; lists[0].len()];
        for (link, index) in pairing.links.iter().zip(0..) {
            link_of[link.indices[0] as usize] = Some(index);
        }
        Self { by, pairing, link_of }
    }

    /// The link of one of trait 1's variants.
    pub fn link(&self, variant: u32) -> Option<&Link> {
        self.link_of[variant as usize].map(|index| &self.pairing.links[index as usize])
    }

    /// How many variants the sparser of two profiles has where they overlap, if they were matched by
    /// position. `lists` are the profiles' variants.
    pub(super) fn sparser_count(
        &self,
        data: PerTrait<&LocusData>,
        lists: PerTrait<&[u32]>,
    ) -> usize {
        let variant = |side: Trait, index: &u32| &data[side].variants[*index as usize];
        let placed = Trait::BOTH.map(|side| {
            let (list, inside) = (lists[side], &data[side].inside);
            let list = &list[..list.partition_point(|&index| (index as usize) < inside.end)];
            let is_before = |index: &u32| {
                variant(side, index).site().is_none() || (*index as usize) < inside.start
            };
            &list[list.partition_point(is_before)..]
        });
        let ([[first1, .., last1], [first2, .., last2]], MatchedBy::Position) = (placed, self.by)
        else {
            return 0;
        };
        let start = variant(Trait::One, first1).position.max(variant(Trait::Two, first2).position);
        let end = variant(Trait::One, last1).position.min(variant(Trait::Two, last2).position);
        let count_within = |side: Trait| {
            let up_to_end = placed[side].partition_point(|it| variant(side, it).position <= end);
            up_to_end.saturating_sub(
                placed[side].partition_point(|it| variant(side, it).position < start),
            )
        };
        count_within(Trait::One).min(count_within(Trait::Two))
    }

    /// For each variant of one side, the other side's frequency for it, or NaN.
    pub fn frequencies_for(&self, side: Trait, lender: &LocusData) -> Vec<f64> {
        let mut known = vec![f64::NAN; lender.variants.len()];
        for feature in lender.features.iter().rev() {
            for (&variant, &frequency) in
                feature.variants.iter().zip(feature.frequency.iter().flatten())
            {
                if !frequency.is_nan() {
                    known[variant as usize] = frequency;
                }
            }
        }
        let mut borrowed = vec![f64::NAN; self.pairing.fates[side].len()];
        for link in &self.pairing.links {
            borrowed[link.indices[side] as usize] = known[link.indices[side.other()] as usize];
        }
        borrowed
    }
}

/// What the rsIDs that two sources share say about their builds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RsidAgreement {
    NoneShared,
    SameBuild,
    /// Over half of them disagree on position.
    BuildsDiffer,
}

impl RsidAgreement {
    pub fn of([first, second]: PerTrait<&LocusData>) -> Self {
        let is_placed = |(_, variant): &(&str, &Variant)| variant.site().is_some();
        let mut theirs: HashMap<&str, &Variant> =
            HashMap::with_capacity_and_hasher(second.variants.len(), Default::default());
        theirs.extend(second.rsids().filter(is_placed));
        let (mut shared, mut differing) = (0_usize, 0);
        for (id, ours) in first.rsids().filter(is_placed) {
            if let Some(theirs) = theirs.get(id) {
                shared += 1;
                differing += usize::from(theirs.site() != ours.site());
            }
        }
        if shared == 0 {
            Self::NoneShared
        } else if 2 * differing > shared {
            Self::BuildsDiffer
        } else {
            Self::SameBuild
        }
    }
}
