//! Fine-mapping with LD that is exact. Every number is that of susieR 0.14.2.

mod banded;
mod check;
mod covariance;
mod fit;
mod mixture;
mod spectrum;
#[cfg(test)]
mod tests;

use foldhash::HashSet;

use super::{FineMapping, Scores, sets};
use crate::numeric::{Correlations, Submatrix};
use crate::parallel;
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
    let mut all = Vec::new();
    // A thread that waits starts on other work, so the matrices in memory must be counted out.
    for wave in groups(traits).chunks(parallel::threads()) {
        let checks = parallel::map(wave, |group| {
            let members: Vec<TraitInLd<'_>> = group.members.iter().map(|&at| traits[at]).collect();
            check::check_each(Submatrix { whole, chosen: &group.rows }, &members)
        });
        all.extend(
            wave.iter().flat_map(|group| group.members.clone()).zip(checks.into_iter().flatten()),
        );
    }
    all.sort_unstable_by_key(|(member, _)| *member);
    parallel::map(all, |(member, check)| {
        let (chosen, scores) = traits[member];
        let ld = Submatrix { whole, chosen };
        let fit = ExactFit::new(ld, scores);
        let signals = sets::signals(&fit.present(), ld, scores);
        FineMapping {
            signals,
            converged: fit.converged,
            ld_error: 0.0,
            unexplained: Vec::new(),
            check,
        }
    })
}

/// Traits that are checked against one decomposition of the LD.
struct CheckedTogether {
    rows: Vec<usize>,
    members: Vec<usize>,
}

fn groups(traits: &[TraitInLd<'_>]) -> Vec<CheckedTogether> {
    let lists: HashSet<&[usize]> = traits.iter().map(|(rows, _)| *rows).collect();
    let mut union: Vec<usize> = lists.iter().copied().flatten().copied().collect();
    union.sort_unstable();
    union.dedup();
    let mut groups: Vec<CheckedTogether> = Vec::new();
    for (member, &(own, _)) in traits.iter().enumerate() {
        let share_lacking = 1.0 - own.len() as f64 / union.len() as f64;
        let shares = lists.len() > MOST_LISTS_APART && share_lacking <= MOST_SHARE_LACKING;
        let rows = if shares { &union } else { own };
        match groups.iter_mut().find(|group| group.rows == rows) {
            Some(group) => group.members.push(member),
            None => groups.push(CheckedTogether { rows: rows.to_vec(), members: vec![member] }),
        }
    }
    groups
}
