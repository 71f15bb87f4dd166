//! Which variant of one list is which of another.

use std::cmp::{Ordering, Reverse};

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::alleles::Likeness;
use super::indel::Trimmed;
use super::{Orientation, Variant};

/// What brings two records together, before their alleles are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MatchBy {
    Position,
    Id,
}

/// Two records of one variant, by their places in the two lists.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub indices: [u32; 2],
    /// `None` when a side gives no alleles. For A/T and C/G it is as written.
    pub orientation: Option<Orientation>,
    pub other_strand: bool,
}

/// What became of one variant. A later fate overrides an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Fate {
    /// The other list has nothing at this position, or under this id.
    Absent,
    AllelesDiffer,
    /// More than one partner fits equally well.
    Ambiguous,
    Paired,
}

/// A one-to-one pairing of two lists of variants.
#[derive(Clone, Debug)]
pub struct Pairing {
    /// In the order of the first list.
    pub links: Vec<Link>,
    pub fates: [Vec<Fate>; 2],
}

/// A site or an id with more records than this tells nothing about identity.
const MOST_NAMESAKES: usize = 256;

/// Lower is better: the alleles decide, and the number of shared ids breaks a tie.
type MatchRank = (Likeness, Reverse<u32>);

/// The best that has been proposed for one variant.
#[derive(Clone, Copy, PartialEq)]
struct BestProposal {
    rank: MatchRank,
    is_tied: bool,
}

impl Pairing {
    /// Pairs two lists that are in any order.
    pub fn new(lists: [&[Variant]; 2], by: MatchBy) -> Self {
        let mut fates = lists.map(|list| vec![Fate::Absent; list.len()]);
        let in_both_orders = lists.map(indels_in_both_orders);
        let mut proposals: Vec<(Link, MatchRank)> = Vec::new();
        for indices in candidates(lists, by) {
            let [a, b] = [0, 1].map(|side| &lists[side][indices[side] as usize]);
            let is_in_both_orders =
                [0, 1].iter().any(|&side| in_both_orders[side].contains(&indices[side]));
            let fate = match compare_alleles(a, b, by) {
                None if by == MatchBy::Position && a.position != b.position => Fate::Absent,
                None => Fate::AllelesDiffer,
                Some((likeness, orientation)) => match have_one_reference(a, b, orientation) {
                    None if is_in_both_orders => Fate::Ambiguous,
                    // On one build, an insertion is not the deletion that spells it backwards.
                    Some(false)
                        if is_in_both_orders
                            || (by == MatchBy::Position && a.alleles.is_indel()) =>
                    {
                        Fate::AllelesDiffer
                    }
                    _ => {
                        let other_strand = likeness == Likeness::OtherStrand;
                        let link = Link { indices, orientation, other_strand };
                        proposals.push((link, (likeness, Reverse(shared_ids(a, b)))));
                        Fate::Ambiguous
                    }
                },
            };
            raise(&mut fates, indices, fate);
        }
        let links = best_for_both(&proposals, lists.map(<[_]>::len));
        for link in &links {
            raise(&mut fates, link.indices, Fate::Paired);
        }
        Self { links, fates }
    }

    /// Pairs two lists of one length, first with first.
    pub fn by_order(length: usize) -> Self {
        let link = |index| Link { indices: [index; 2], orientation: None, other_strand: false };
        Self {
            links: (0..length as u32).map(link).collect(),
            fates: [(); 2].map(|()| vec![Fate::Paired; length]),
        }
    }
}

fn shared_ids(a: &Variant, b: &Variant) -> u32 {
    a.ids().filter(|id| b.has_id(id)).count() as u32
}

/// `None` when the two cannot be the same variant.
fn compare_alleles(
    a: &Variant,
    b: &Variant,
    by: MatchBy,
) -> Option<(Likeness, Option<Orientation>)> {
    let is_comparable = by == MatchBy::Id || a.position == b.position;
    let as_written = if is_comparable { a.alleles.compare(&b.alleles) } else { None };
    if matches!(as_written, Some((Likeness::AsWritten, _))) {
        return as_written;
    }
    let Some((ours, theirs)) = Trimmed::of(a).zip(Trimmed::of(b)) else { return as_written };
    let was_reversed = ours.is_right_aligned || theirs.is_right_aligned;
    let may_have_moved = by == MatchBy::Id || (was_reversed && shared_ids(a, b) > 0);
    if (may_have_moved || ours.is_at_the_place_of(&theirs))
        && let Some(orientation) = ours.orientation(&theirs, may_have_moved)
    {
        return Some((Likeness::Trimmed, Some(orientation)));
    }
    as_written
}

/// Whether both call the same allele the reference. `None` unless both say.
fn have_one_reference(a: &Variant, b: &Variant, orientation: Option<Orientation>) -> Option<bool> {
    let is_same_side = a.alleles.reference? == b.alleles.reference?;
    Some(is_same_side == (orientation? == Orientation::Same))
}

fn raise(fates: &mut [Vec<Fate>; 2], indices: [u32; 2], fate: Fate) {
    for (fates, index) in fates.iter_mut().zip(indices) {
        fates[index as usize] = fate.max(fates[index as usize]);
    }
}

/// Every pair of records with one position or one id, sorted.
fn candidates(lists: [&[Variant]; 2], by: MatchBy) -> Vec<[u32; 2]> {
    let mut found = match by {
        MatchBy::Position => {
            let [(first, first_is_reversed), (second, second_is_reversed)] =
                lists.map(positions_and_anchors);
            let mut found = equal_keys([first, second]);
            if first_is_reversed || second_is_reversed {
                found.extend(equal_keys(lists.map(|list| ids(list, |it| it.alleles.is_indel()))));
            }
            found
        }
        MatchBy::Id => equal_keys(lists.map(|list| ids(list, |_| true))),
    };
    found.retain(|&[a, b]| {
        match (&lists[0][a as usize].chromosome, &lists[1][b as usize].chromosome) {
            (Some(ours), Some(theirs)) => by == MatchBy::Id || ours == theirs,
            _ => true,
        }
    });
    found.sort_unstable();
    found.dedup();
    found
}

/// Each position at which a variant's partner may be, and whether any indel is right-aligned.
fn positions_and_anchors(list: &[Variant]) -> (Vec<(u32, u32)>, bool) {
    let mut keys = Vec::with_capacity(list.len());
    let mut has_right_aligned = false;
    for (variant, index) in list.iter().zip(0..) {
        let Some(position) = variant.position else { continue };
        keys.push((position, index));
        if variant.alleles.lengths() != [1, 1]
            && let Some(trimmed) = Trimmed::of(variant)
        {
            keys.extend(trimmed.anchors().filter(|&it| it != position).map(|it| (it, index)));
            has_right_aligned |= trimmed.is_right_aligned;
        }
    }
    (keys, has_right_aligned)
}

fn ids(list: &[Variant], is_wanted: impl Fn(&Variant) -> bool) -> Vec<(&str, u32)> {
    let wanted = list.iter().zip(0..).filter(|(variant, _)| is_wanted(variant));
    wanted.flat_map(|(variant, index)| variant.ids().map(move |id| (id, index))).collect()
}

fn equal_keys<K: Ord>(mut keyed: [Vec<(K, u32)>; 2]) -> Vec<[u32; 2]> {
    for keys in &mut keyed {
        keys.sort_unstable();
    }
    let [mut ours, mut theirs] =
        keyed.each_ref().map(|keys| keys.chunk_by(|a, b| a.0 == b.0).peekable());
    let mut found = Vec::new();
    while let (Some(a), Some(b)) = (ours.peek(), theirs.peek()) {
        let order = a[0].0.cmp(&b[0].0);
        if order == Ordering::Equal && a.len().max(b.len()) <= MOST_NAMESAKES {
            found.extend(a.iter().flat_map(|a| b.iter().map(|b| [a.1, b.1])));
        }
        if order == Ordering::Less {
            ours.next()
        } else {
            theirs.next()
        };
    }
    found
}

fn indels_in_both_orders(list: &[Variant]) -> HashSet<u32> {
    let indels = list.iter().zip(0..).filter(|(variant, _)| variant.alleles.is_indel());
    let index_of: HashMap<_, u32> =
        indels.map(|(variant, index)| (variant.identity(), index)).collect();
    let has_twin = |&(chromosome, position, id, (a, b))| {
        index_of.contains_key(&(chromosome, position, id, (b, a)))
    };
    index_of.iter().filter(|(identity, _)| has_twin(identity)).map(|(_, &index)| index).collect()
}

/// The proposals that are the single best for both of their variants.
fn best_for_both(proposals: &[(Link, MatchRank)], lengths: [usize; 2]) -> Vec<Link> {
    let mut best = lengths.map(|length| vec![None::<BestProposal>; length]);
    for &(link, rank) in proposals {
        for (best, index) in best.iter_mut().zip(link.indices) {
            match &mut best[index as usize] {
                Some(held) if held.rank < rank => {}
                Some(held) if held.rank == rank => held.is_tied = true,
                slot => *slot = Some(BestProposal { rank, is_tied: false }),
            }
        }
    }
    let wins = |link: &Link, rank: MatchRank| {
        let alone = Some(BestProposal { rank, is_tied: false });
        best.iter().zip(link.indices).all(|(best, index)| best[index as usize] == alone)
    };
    proposals.iter().filter(|(link, rank)| wins(link, *rank)).map(|(link, _)| *link).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::genome::{Alleles, Chromosome, Reference};

    fn at_one_site(alleles: &[(&str, &str)], reference: Option<Reference>) -> Vec<Variant> {
        let variant = |(effect, other): &(&str, &str)| {
            Variant::new(Chromosome::parse("1"), Some(100), Alleles::new(effect, other, reference))
        };
        alleles.iter().map(variant).collect()
    }

    fn pairs(first: &[Variant], second: &[Variant]) -> Vec<[u32; 2]> {
        Pairing::new([first, second], MatchBy::Position)
            .links
            .iter()
            .map(|link| link.indices)
            .collect()
    }

    #[test]
    fn an_indel_in_both_orders_needs_the_reference_on_both_sides() {
        let both = [("A", "AT"), ("AT", "A")];
        let known = Some(Reference::Other);
        assert_eq!(pairs(&at_one_site(&both, known), &at_one_site(&both[1..], known)), [[1, 0]]);
        let vague = Pairing::new(
            [&at_one_site(&both, None), &at_one_site(&both[1..], known)],
            MatchBy::Position,
        );
        assert_eq!(vague.fates, [vec![Fate::Ambiguous; 2], vec![Fate::Ambiguous]]);
    }

    #[test]
    fn a_record_without_alleles_does_not_choose_between_two() {
        assert!(
            pairs(&at_one_site(&[("", "")], None), &at_one_site(&[("A", "G"), ("C", "G")], None))
                .is_empty()
        );
    }
}
