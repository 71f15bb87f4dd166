//! The comparisons of each pair of features become one finding.

use std::collections::BTreeMap;

use super::fine_mapping::hidden_signal;
use super::pair_at_locus::{PairAtLocus, ProfilePair};
use super::several_signals::trait_with_more_signals;
use super::shared_signal::shared_signal;
use super::uneven_samples::undersampled_candidate;
use crate::per_trait::{PerTrait, Trait};
use crate::results::{Annotation, Comparison, Conclusion, Finding, Note};

/// In spec order. A batch holds all of the comparisons of the features in it.
pub fn findings(
    pair: &PairAtLocus,
    profile_pairs: &[ProfilePair],
    comparisons: &[Comparison],
    genes: &Annotation,
) -> Vec<Finding> {
    let mut rows_by_features: BTreeMap<PerTrait<usize>, Vec<usize>> = BTreeMap::new();
    for (row, &at) in profile_pairs.iter().enumerate() {
        let features = pair.profiles(at).map(|profile| profile.feature);
        rows_by_features.entry(features).or_default().push(row);
    }
    let mut findings = Vec::with_capacity(rows_by_features.len());
    for rows in rows_by_features.values() {
        let own: Vec<(ProfilePair, &Comparison)> =
            rows.iter().map(|&row| (profile_pairs[row], &comparisons[row])).collect();
        findings.extend(finding(pair, &own, genes));
    }
    findings
}

fn finding(
    pair: &PairAtLocus,
    rows: &[(ProfilePair, &Comparison)],
    genes: &Annotation,
) -> Option<Finding> {
    let (mut single, mut signals) = (None, Vec::new());
    for &(_, comparison) in rows {
        if comparison.sides.iter().all(|side| side.signal.is_none()) {
            single = Some(comparison);
        } else {
            signals.push(comparison);
        }
    }
    let mut finding = Finding::of(single, &signals)?;
    let &(at, _) = rows.iter().find(|(_, row)| row.is_same_row(&finding.comparison))?;
    finding.genes = Trait::BOTH.map(|side| {
        let feature = pair.feature(side, at[side])?;
        feature.symbol.clone().or_else(|| Some(genes.symbol(feature.id())?.into()))
    });
    finding.tissues = Trait::BOTH.map(|side| pair.feature(side, at[side])?.tissue.clone());
    if finding.conclusion.claims_sharing() {
        finding.shared = shared_signal(pair, at).map(Box::new);
    } else if matches!(finding.conclusion, Conclusion::Distinct | Conclusion::Inconclusive) {
        doubt_distinctness(pair, rows, at, &mut finding);
    }
    Some(finding)
}

/// A high H3 does not show distinct variants where the model behind it does not fit the data.
fn doubt_distinctness(
    pair: &PairAtLocus,
    rows: &[(ProfilePair, &Comparison)],
    at: ProfilePair,
    finding: &mut Finding,
) {
    // The error in a panel's LD can hide a second signal from a fit, but not from this test.
    let is_unresolved = |side: &Trait| {
        let fit = pair.profiles(at)[*side].fit.as_ref();
        finding.comparison.sides[*side].signal.is_none()
            || fit.is_some_and(|fit| fit.panel_size.is_some() && fit.purities.len() == 1)
    };
    if let Some(variant) = rows.iter().find_map(|&(at, _)| undersampled_candidate(pair, at)) {
        finding.conclusion = Conclusion::Inconclusive;
        finding.notes.push(Note::UnevenSamples { variant });
        return;
    }
    // The first row is that of the strongest signals, which is what the test is about.
    let mut doubt = None;
    if Trait::BOTH.iter().any(is_unresolved) {
        doubt = trait_with_more_signals(pair, rows[0].0).filter(|it| is_unresolved(&it.side));
    }
    if let Some(doubt) = doubt.or_else(|| rows.iter().find_map(|it| hidden_signal(pair, it.0))) {
        finding.conclusion = Conclusion::SeveralSignals;
        finding.notes.push(Note::SeveralSignals { side: doubt.side, variant: doubt.variant });
    }
}
