//! Fine-mapping with LD that is exact. Every number is that of susieR 0.14.2.

mod band;
mod check;
mod covariance;
mod fit;
mod mixture;
mod spectrum;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::{FineMapping, Scores, sets};
use crate::numeric::{Correlations, Submatrix};
use fit::ExactFit;

/// √ε, which is both the tolerance of R's `optim` and what susieR adds to each prior weight.
const ROOT_EPSILON: f64 = 1.0 / (1 << 26) as f64;
/// Up to this many lists of variants, decomposing the LD of each is about as quick as sharing.
const MOST_LISTS_APART: usize = 4;
/// A trait that lacks a larger share of the others' variants is quicker to check alone.
const MOST_SHARE_LACKING: f64 = 0.15;

/// A trait's rising rows in the LD, and its scores at those.
pub type TraitInLd<'a> = (&'a [usize], &'a Scores);

/// Fine-maps the traits that have this LD.
pub fn fine_map_in_sample(whole: &Correlations, traits: &[TraitInLd<'_>]) -> Vec<FineMapping> {
    let check_group = |(rows, group): &(Vec<usize>, Vec<usize>)| -> Vec<_> {
        let members: Vec<TraitInLd<'_>> = group.iter().map(|&index| traits[index]).collect();
        let checks = check::check_each(Submatrix { whole, chosen: rows }, &members);
        group.iter().copied().zip(checks).collect()
    };
    let mut checks = Vec::new();
    // A thread that waits starts on other work, so the matrices in memory must be counted out.
    for wave in groups(traits).chunks(rayon::current_num_threads()) {
        checks.par_extend(wave.par_iter().flat_map_iter(check_group));
    }
    checks.sort_by_key(|(index, _)| *index);
    let fine_map = |((_, check), &(chosen, scores))| {
        let ld = Submatrix { whole, chosen };
        let fit = ExactFit::new(ld, scores);
        let signals = sets::signals(fit.present(), ld, scores);
        FineMapping {
            signals,
            converged: fit.converged,
            ld_error: 0.0,
            unexplained: Vec::new(),
            check,
        }
    };
    checks.into_par_iter().zip(traits).map(fine_map).collect()
}

/// The rows whose LD is decomposed at once, each with the traits that are checked against it.
fn groups(traits: &[TraitInLd<'_>]) -> Vec<(Vec<usize>, Vec<usize>)> {
    let lists: BTreeSet<&[usize]> = traits.iter().map(|(rows, _)| *rows).collect();
    let union = Vec::from_iter(BTreeSet::from_iter(lists.iter().copied().flatten().copied()));
    let mut groups: BTreeMap<&[usize], Vec<usize>> = BTreeMap::new();
    for (index, &(rows, _)) in traits.iter().enumerate() {
        let share_lacking = 1.0 - rows.len() as f64 / union.len() as f64;
        let shares = lists.len() > MOST_LISTS_APART && share_lacking <= MOST_SHARE_LACKING;
        groups.entry(if shares { &union } else { rows }).or_default().push(index);
    }
    groups.into_iter().map(|(rows, group)| (rows.to_vec(), group)).collect()
}
