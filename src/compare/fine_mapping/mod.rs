//! Fine-maps the sources that have `ld`, and adds a profile for each signal.

mod candidate;
mod remarks;
mod trust;

use std::collections::BTreeMap;

use rayon::prelude::*;

pub(super) use remarks::remark_on;

use super::source_at_locus::SourceAtLocus;
use crate::bayes::susie::fine_map;
use crate::diagnostic::{Diagnostic, Result};
use crate::evidence::Profile;
use crate::genome::Variant;
use crate::ids::LocusId;
use crate::plan::{LdFiles, Plan};
use crate::source::ld::LocusLd;
use candidate::{Candidate, Fitted};

/// Called once a locus with all of its sources, so that LD which they share is read once.
/// A feature's signal profiles go right after its own.
pub(super) fn add_signals(
    plan: &Plan<'_>,
    locus: LocusId,
    sources: &mut [SourceAtLocus],
) -> Result<()> {
    let mut by_files: BTreeMap<LdFiles, Vec<usize>> = BTreeMap::new();
    for (index, SourceAtLocus { source, profiles, .. }) in sources.iter().enumerate() {
        let spec = &plan.analysis.sources[*source];
        if let Some(ld) = spec.ld.as_ref().filter(|_| !profiles.is_empty()) {
            let files = LdFiles::at(plan.analysis, spec, ld, &plan.loci[locus])?;
            by_files.entry(files).or_default().push(index);
        }
    }
    for (files, members) in by_files {
        let lists: Vec<&[Variant]> =
            members.iter().map(|&at| &sources[at].data.variants[..]).collect();
        let ld = files.read(&lists)?;
        let mut candidates = Vec::new();
        for (&index, aligned) in members.iter().zip(&ld.traits) {
            // Among many loci, one without LD is a gap in the panel. Alone, it is a mistake.
            if aligned.is_empty() && plan.loci.len() == 1 {
                return Err(no_variant_has_ld(plan, &files, &sources[index]));
            }
            candidates.extend(Candidate::all_of(plan, &sources[index], aligned)?);
        }
        let mut outcomes = fit(&ld, &candidates).into_iter();
        for index in members {
            let singles = std::mem::take(&mut sources[index].profiles).into_iter();
            let with_signals =
                singles.zip(outcomes.by_ref()).flat_map(|(single, it)| it.after(single));
            sources[index].profiles = with_signals.collect::<Vec<Profile>>();
        }
    }
    Ok(())
}

/// Candidates with the same variants share one matrix and its decomposition.
fn fit(ld: &LocusLd, candidates: &[Candidate<'_>]) -> Vec<Fitted> {
    let mut groups: BTreeMap<Vec<usize>, Vec<usize>> = BTreeMap::new();
    for (index, candidate) in candidates.iter().enumerate() {
        groups.entry(candidate.aligned.iter().map(|it| it.row).collect()).or_default().push(index);
    }
    let fit_group = |(rows, group): (Vec<usize>, Vec<usize>)| -> Vec<(usize, Fitted)> {
        if rows.is_empty() {
            return group.into_iter().map(|at| (at, candidates[at].without_ld())).collect();
        }
        let matrix = ld.among(&candidates[group[0]].aligned);
        let scores: Vec<_> = group.iter().map(|&at| candidates[at].scores()).collect();
        let fitted = group.into_iter().zip(fine_map(&matrix, &scores));
        fitted.map(|(at, mapping)| (at, candidates[at].outcome(&mapping, &matrix))).collect()
    };
    // A thread that waits starts on other work, so the matrices in memory must be counted out.
    let (mut groups, mut outcomes) = (groups.into_iter().peekable(), Vec::new());
    while groups.peek().is_some() {
        let wave: Vec<_> = groups.by_ref().take(rayon::current_num_threads()).collect();
        outcomes.par_extend(wave.into_par_iter().flat_map_iter(fit_group));
    }
    outcomes.sort_by_key(|(index, _)| *index);
    outcomes.into_iter().map(|(_, outcome)| outcome).collect()
}

fn no_variant_has_ld(plan: &Plan<'_>, files: &LdFiles, source: &SourceAtLocus) -> Diagnostic {
    let spec = &plan.analysis.sources[source.source];
    let example = source.data.variants.first().map(Variant::name).unwrap_or_default();
    let cause = format!(
        "{} has LD for none of the variants of `{}` in the locus, such as {example}",
        files.variant_list().shown,
        spec.name
    );
    spec.place.at("ld").error(cause).remedy(trust::MATCH_THE_VARIANTS)
}
