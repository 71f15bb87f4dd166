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
        pairing
            .links
            .iter()
            .zip(0..)
            .for_each(|(link, index)| link_of[link.indices[0] as usize] = Some(index));
        Self { by, pairing, link_of }
    }

    /// The link of one of trait 1's variants.
    pub fn link(&self, variant: u32) -> Option<&Link> {
        self.link_of[variant as usize].map(|index| &self.pairing.links[index as usize])
    }

    /// For each variant of one side, the other side's frequency for it, or NaN.
    pub fn frequencies_for(&self, side: Trait, lender: &LocusData) -> Vec<f64> {
        let mut known = vec![f64::NAN; lender.variants.len()];
        for feature in lender.features.iter().rev() {
            for (&variant, &frequency) in feature
                .variants
                .iter()
                .zip(feature.frequency.iter().flatten())
                .filter(|(_, frequency)| !frequency.is_nan())
            {
                known[variant as usize] = frequency;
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
        let agreements = first
            .rsids()
            .filter(is_placed)
            .filter_map(|(id, ours)| Some(theirs.get(id)?.site() == ours.site()));
        match agreements.fold([0_usize; 2], |[shared, differing], agrees| {
            [shared + 1, differing + usize::from(!agrees)]
        }) {
            [0, _] => Self::NoneShared,
            [shared, differing] if 2 * differing > shared => Self::BuildsDiffer,
            _ => Self::SameBuild,
        }
    }
}
