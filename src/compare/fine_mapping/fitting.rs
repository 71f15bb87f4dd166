//! Reads the LD of a locus and fits every feature that has it. No prior plays a part here, and
//! nothing after this needs the LD.

use serde::{Deserialize, Serialize};

use crate::bayes::susie::{
    FineMapping, Scores, USUAL_PANEL_SIZE, fine_map_in_sample, fine_map_with_panel,
};
use crate::compare::source_at_locus::SourceAtLocus;
use crate::diagnostic::{Diagnostic, Result};
use crate::evidence::Profile;
use crate::genome::Variant;
use crate::numeric::{Submatrix, dot, median};
use crate::parallel;
use crate::phrases::phrase;
use crate::plan::{LdFiles, Plan};
use crate::source::LocusData;
use crate::source::ld::{Aligned, LocusLd};
use crate::spec::SourceSpec;

/// The check of in-sample LD decomposes a matrix of the variants, or of the people if they are
/// fewer. At this size that takes minutes.
const MOST_DECOMPOSED: usize = 8_000;

/// The fine-mapping of one feature.
#[derive(Serialize, Deserialize)]
pub(super) struct FeatureFit {
    /// In the order of the LD. Here `variant` counts within the single-signal profile.
    pub aligned: Vec<Aligned>,
    pub sample_size: f64,
    /// How many people the LD is taken to come from. `None` if they are the study's own.
    pub panel_size: Option<f64>,
    /// `None` when no variant has LD.
    pub mapping: Option<FineMapping>,
}

/// A feature that is ready to be fitted.
struct Unfitted {
    fit: FeatureFit,
    rows: Vec<usize>,
    scores: Scores,
}

/// One fit for each profile of each source, in order.
pub(super) fn fit_features(
    plan: &Plan<'_>,
    files: &LdFiles,
    sources: &[&SourceAtLocus],
) -> Result<Vec<FeatureFit>> {
    let lists: Vec<&[Variant]> = sources.iter().map(|it| &it.data.variants[..]).collect();
    let ld = files.read(&lists, &plan.panels)?;
    let mut features = Vec::new();
    for (source, aligned) in sources.iter().zip(&ld.traits) {
        let spec = &plan.analysis.sources[source.source];
        // Among many loci, one without LD is a gap in the panel. Alone, it is a mistake.
        if aligned.is_empty() && plan.loci.len() == 1 {
            return Err(no_variant_has_ld(spec, files, &source.data));
        }
        if !plan.description(source.source).has_signs {
            let remedy = "give a `beta`, `odds_ratio` or `z` column, or remove `ld`";
            return Err(lacks(spec, "the sign of each effect").remedy(remedy));
        }
        let decomposed = aligned.len().min(ld.people.unwrap_or(usize::MAX));
        if spec.ld_sample.in_sample && decomposed > MOST_DECOMPOSED {
            let cause = format!(
                "{} variants of one locus have in-sample LD, and the limit is {MOST_DECOMPOSED}",
                aligned.len()
            );
            let remedy =
                "narrow the locus, or write the study's size as `ld.n` in place of `in_sample`";
            return Err(spec.place.at("ld").error(cause).remedy(remedy));
        }
        for single in &source.profiles {
            features.push(prepare(spec, &source.data, single, &ld, aligned)?);
        }
    }
    let is_exact = |it: &Unfitted| it.fit.panel_size.is_none() && !it.rows.is_empty();
    let exact: Vec<_> =
        features.iter().filter(|it| is_exact(it)).map(|it| (&it.rows[..], &it.scores)).collect();
    let mappings = fine_map_in_sample(&ld.correlations, &exact);
    for (feature, mapping) in features.iter_mut().filter(|it| is_exact(it)).zip(mappings) {
        feature.fit.mapping = Some(mapping);
    }
    let fit_with_panel = |Unfitted { mut fit, rows, scores }| {
        if let Some(panel_size) = fit.panel_size.filter(|_| !rows.is_empty()) {
            let ld = Submatrix { whole: &ld.correlations, chosen: &rows };
            fit.mapping = Some(fine_map_with_panel(ld, panel_size, &scores));
        }
        fit
    };
    Ok(parallel::map(features, fit_with_panel))
}

/// `of_source` are the source's variants that have LD.
fn prepare(
    spec: &SourceSpec,
    data: &LocusData,
    single: &Profile,
    ld: &LocusLd,
    of_source: &[Aligned],
) -> Result<Unfitted> {
    let feature = &data.features[single.feature];
    let (mut aligned, mut z, mut sizes) = (Vec::new(), Vec::new(), Vec::new());
    for it in of_source {
        let variant = it.variant as u32;
        if let Ok(place) = single.variants.binary_search(&variant)
            && let Ok(row) = feature.variants.binary_search(&variant)
        {
            aligned.push(Aligned { variant: place, ..*it });
            z.push(feature.z.as_ref().map_or(0.0, |z| z[row]));
            sizes.extend(feature.n.as_ref().map(|n| n[row]));
        }
    }
    let sample_size = median(feature.n.iter().flatten().copied()).or(data.n).unwrap_or(0.0);
    if sample_size <= 2.0 && !aligned.is_empty() {
        return Err(lacks(spec, "a sample size").remedy("give the number of people as `n`"));
    }

    let rows: Vec<usize> = aligned.iter().map(|it| it.row).collect();
    let mut signed: Vec<f64> = z.iter().zip(&aligned).map(|(z, it)| z * it.sign).collect();
    // Wrong signs cancel in z′Rz, and right ones add up.
    let submatrix = Submatrix { whole: &ld.correlations, chosen: &rows };
    let agreement = |z: &[f64]| dot(z, &submatrix.times(z, 0.0));
    if ld.has_two_readings && agreement(&z) > agreement(&signed) {
        for variant in &mut aligned {
            variant.sign = 1.0;
        }
        signed = z;
    }

    let known_sizes = spec.ld_sample.n.into_iter().chain(ld.people.map(|people| people as f64));
    let panel_size = known_sizes.reduce(f64::min).unwrap_or(USUAL_PANEL_SIZE);
    let panel_size = (!spec.ld_sample.in_sample).then_some(panel_size);
    Ok(Unfitted {
        fit: FeatureFit { aligned, sample_size, panel_size, mapping: None },
        rows,
        scores: Scores::new(signed, sample_size).with_sample_sizes(sizes),
    })
}

fn lacks(spec: &SourceSpec, what: &str) -> Diagnostic {
    spec.place
        .at("ld")
        .error(format!("`{}` has `ld`, but fine-mapping needs {what} too", spec.name))
}

fn no_variant_has_ld(spec: &SourceSpec, files: &LdFiles, data: &LocusData) -> Diagnostic {
    let example = data.variants.first().map(Variant::name).unwrap_or_default();
    let cause = format!(
        "{} has LD for none of the variants of `{}` in the locus, such as {example}",
        files.variant_list().shown,
        spec.name
    );
    spec.place.at("ld").error(cause).remedy(phrase!("signals.no-ld.remedy"))
}
