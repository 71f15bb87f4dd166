//! Settles the variants that have more than one row in a feature.

use foldhash::HashSet;

use super::data::{Dropped, Feature, Unusable};
use super::quality::{LostRow, RowCheck, Strength};
use super::rows::{Quantity, ReadPlan};
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::Variant;

pub(super) fn check_of(checks: &[RowCheck], row: usize) -> Option<&RowCheck> {
    Some(&checks[checks.binary_search_by_key(&row, |check| check.row).ok()?])
}

/// What one row shows, which in a fine-mapped file is a strength for each signal.
pub(super) fn strengths(columns: &[Vec<f64>], plan: &ReadPlan, row: usize) -> Vec<Strength> {
    let of_signal = |(quantity, column): (&Quantity, &Vec<f64>)| match *quantity {
        Quantity::Signal(number) if !column[row].is_nan() => {
            Some(Strength::Signal { number, ln_factor: column[row] })
        }
        _ => None,
    };
    match plan.quantities[..] {
        [Quantity::Z, Quantity::Se, ..] => {
            vec![Strength::Estimate { z: columns[0][row], se: columns[1][row] }]
        }
        [Quantity::Z, ..] => vec![Strength::Test { z: columns[0][row].abs() }],
        [Quantity::LnBf, ..] => vec![Strength::LnBayesFactor(columns[0][row])],
        _ => plan.quantities.iter().zip(columns).filter_map(of_signal).collect(),
    }
}

/// A variant that has a usable row is not lost, and one that has none is lost once, by its
/// strongest row.
pub(super) fn keep_only_lost_variants(
    lost: &mut Vec<LostRow>,
    kept: &[u32],
    all_variants: &[Variant],
) {
    if lost.is_empty() {
        return;
    }
    let positions: HashSet<Option<u32>> = lost.iter().map(|row| row.variant.position).collect();
    let kept = kept.iter().map(|&index| &all_variants[index as usize]);
    let kept: HashSet<_> =
        kept.filter(|it| positions.contains(&it.position)).map(Variant::identity).collect();
    lost.retain(|row| !kept.contains(&row.variant.identity()));
    let order = |a: &LostRow, b: &LostRow| {
        (a.variant.identity(), a.strength.signal())
            .cmp(&(b.variant.identity(), b.strength.signal()))
    };
    lost.sort_by(|a, b| order(a, b).then(b.strength.rank().total_cmp(&a.strength.rank())));
    lost.dedup_by(|a, b| order(a, b).is_eq());
}

/// The rows to keep, in the order of their variants, and those whose values conflict.
pub(super) fn without_repeats(
    variants: &[u32],
    columns: &[Vec<f64>],
    checks: &[RowCheck],
    plan: &ReadPlan,
    dropped: &mut Dropped,
) -> (Vec<usize>, Vec<usize>) {
    let mut rows: Vec<usize> = (0..variants.len()).collect();
    rows.sort_by_key(|&row| variants[row]);
    let is_complete = |row: &usize| !check_of(checks, *row).is_some_and(RowCheck::is_recovered);
    // A frequency follows its allele, so copies with swapped alleles need not agree on it.
    let compared: Vec<&Vec<f64>> = columns
        .iter()
        .zip(&plan.quantities)
        .filter(|(_, quantity)| **quantity != Quantity::Frequency)
        .map(|(column, _)| column)
        .collect();
    let agree = |a: usize, b: usize| {
        compared
            .iter()
            .all(|column| column[a] == column[b] || (column[a].is_nan() && column[b].is_nan()))
    };
    let (mut kept, mut conflicting) = (Vec::with_capacity(rows.len()), Vec::new());
    for copies in rows.chunk_by(|&a, &b| variants[a] == variants[b]) {
        if let [only] = copies {
            kept.push(*only);
            continue;
        }
        // A copy that had to be recovered does not contradict one that is complete.
        let first = copies.iter().copied().find(is_complete).unwrap_or(copies[0]);
        let yields = |copy: &usize| is_complete(&first) && !is_complete(copy);
        if copies.iter().all(|copy| agree(first, *copy) || yields(copy)) {
            kept.push(first);
            dropped.add(Unusable::Repeat, copies.len() - 1);
        } else {
            conflicting.extend_from_slice(copies);
            dropped.add(Unusable::Conflict, copies.len());
        }
    }
    (kept, conflicting)
}

/// So many conflicts are several traits in one file, and what remains would mislead.
pub(super) fn check_conflicts(feature: &Feature) -> Result<()> {
    let conflicts = feature.dropped.count(Unusable::Conflict);
    if conflicts < 20 || conflicts <= feature.variants.len() {
        return Ok(());
    }
    Err(Diagnostic::new(format!(
        "{conflicts} rows repeat a variant with other statistics, so the file seems to hold \
         several traits"
    ))
    .remedy("name the column that tells them apart, as `columns: {feature: …}`"))
}
