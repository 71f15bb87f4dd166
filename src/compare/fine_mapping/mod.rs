//! Fine-maps the sources that have `ld`, and adds a profile for each signal.

mod candidate;
mod remarks;
mod trust;

use std::collections::BTreeMap;

use rayon::prelude::*;

pub(super) use remarks::remark_on;

use super::source_at_locus::SourceAtLocus;
use crate::bayes::susie::{fine_map_in_sample, fine_map_with_panel};
use crate::diagnostic::{Diagnostic, Result};
use crate::evidence::Profile;
use crate::genome::Variant;
use crate::ids::LocusId;
use crate::numeric::Submatrix;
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
            candidates.extend(Candidate::all_of(plan, &sources[index], &ld, aligned)?);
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

/// The check of in-sample LD decomposes it, so candidates with the same variants do that together.
fn fit(ld: &LocusLd, candidates: &[Candidate<'_>]) -> Vec<Fitted> {
    let mut groups: BTreeMap<&[usize], Vec<usize>> = BTreeMap::new();
    for (index, candidate) in candidates.iter().enumerate() {
        if candidate.panel_size.is_none() && !candidate.rows.is_empty() {
            groups.entry(&candidate.rows).or_default().push(index);
        }
    }
    let among = |chosen| Submatrix { whole: &ld.correlations, chosen };
    let fit_alone = |(at, candidate): (usize, &Candidate<'_>)| {
        if candidate.rows.is_empty() {
            return Some((at, candidate.without_ld()));
        }
        let ld = Submatrix { whole: &ld.correlations, chosen: &candidate.rows };
        let mapping = fine_map_with_panel(ld, candidate.panel_size?, &candidate.scores());
        Some((at, candidate.outcome(&mapping, ld)))
    };
    let fit_group = |(rows, group): (_, Vec<usize>)| -> Vec<(usize, Fitted)> {
        let scores: Vec<_> = group.iter().map(|&at| candidates[at].scores()).collect();
        let fitted = group.into_iter().zip(fine_map_in_sample(among(rows), &scores));
        fitted.map(|(at, mapping)| (at, candidates[at].outcome(&mapping, among(rows)))).collect()
    };
    let mut outcomes: Vec<_> = candidates.par_iter().enumerate().filter_map(fit_alone).collect();
    // A thread that waits starts on other work, so the matrices in memory must be counted out.
    let mut groups = groups.into_iter().peekable();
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
