//! Fine-maps the sources that have `ld`, and adds a profile for each signal.

mod fitting;
mod hidden_signal;
mod remarks;
mod signal_profiles;
mod trust;

pub(super) use hidden_signal::hidden_signal;
pub(super) use remarks::remark_on;

use super::source_at_locus::SourceAtLocus;
use crate::diagnostic::Result;
use crate::ids::{LocusId, SourceId};
use crate::plan::{LdFiles, Plan};
use crate::resource::PrivateStep;
use signal_profiles::FittedFeature;

/// Called once a locus with all of its sources, so that LD which they share is read once.
/// A feature's signal profiles go right after its own.
pub(super) fn add_signals(
    plan: &Plan<'_>,
    locus: LocusId,
    sources: &mut [SourceAtLocus],
) -> Result<()> {
    let mut by_files: Vec<(LdFiles, Vec<usize>)> = Vec::new();
    for (index, SourceAtLocus { source, profiles, .. }) in sources.iter().enumerate() {
        let spec = &plan.analysis.sources[*source];
        if let Some(ld) = spec.ld.as_ref().filter(|_| !profiles.is_empty()) {
            let files = LdFiles::at(plan.analysis, spec, ld, &plan.loci[locus])?;
            match by_files.iter_mut().find(|(known, _)| *known == files) {
                Some((_, members)) => members.push(index),
                None => by_files.push((files, vec![index])),
            }
        }
    }
    for (files, members) in by_files {
        let sharing: Vec<&SourceAtLocus> = members.iter().map(|&at| &sources[at]).collect();
        let step = PrivateStep {
            files: &files.genotype_files(),
            name: &format!("the fine-mapping at the locus `{}`", plan.loci[locus].name),
            depends_on: &|| what_is_fitted(plan, &files, &sharing),
        };
        let mut fits = step.run(|| fitting::fit_features(plan, &files, &sharing))?.into_iter();
        for index in members {
            let SourceAtLocus { source, data, profiles, .. } = &mut sources[index];
            let (prior, source) = (largest_prior(plan, *source), &plan.analysis.sources[*source]);
            for (single, fit) in std::mem::take(profiles).into_iter().zip(fits.by_ref()) {
                profiles.extend(FittedFeature { source, data, single, fit, prior }.into_profiles());
            }
        }
    }
    Ok(())
}

/// All that a fit depends on besides the LD itself, as text.
fn what_is_fitted(plan: &Plan<'_>, files: &LdFiles, sources: &[&SourceAtLocus]) -> String {
    let mut text = format!("fine-mapping with {}", files.variant_list().shown);
    for SourceAtLocus { source, data, profiles, .. } in sources {
        let sample = plan.analysis.sources[*source].ld_sample;
        text += &format!("\n{:?} {} {:?}", sample.n, sample.in_sample, data.n);
        text.extend(data.variants.iter().map(|it| format!(" {}", it.name())));
        for single in profiles {
            let feature = &data.features[single.feature];
            text += &format!("\n{:?}", single.variants);
            // The last digits may differ from one kind of computer to another.
            text.extend(
                feature.z.iter().chain(&feature.n).flatten().map(|it| format!(" {it:.6e}")),
            );
        }
    }
    text
}

fn largest_prior(plan: &Plan<'_>, source: SourceId) -> f64 {
    let priors = plan.analysis.pairs.iter().flat_map(|pair| {
        pair.sources.into_iter().zip([pair.choice.priors().p1(), pair.choice.priors().p2()])
    });
    priors.filter(|it| it.0 == source).map(|it| it.1.value()).fold(0.0, f64::max)
}
