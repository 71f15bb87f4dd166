//! What each source must come with, given what its file holds and what it is paired with.

use super::study::{Opened, Study};
use crate::diagnostic::{Diagnostic, Result, listed};
use crate::source::{FileSource, Needs, Route};
use crate::spec::{Role, TraitType};

/// Refuses, all at once, whatever the headers show to be missing.
pub(super) fn check(study: &Study<'_>) -> Result<()> {
    let pairs = &study.analysis.pairs;
    let sources = pairs.iter().flat_map(|pair| [pair.sources, [pair.sources[1], pair.sources[0]]]);
    let of_sources = sources.filter_map(|[own, partner]| {
        Some(check_source(study.file(own)?, study.lends_frequencies(partner)))
    });
    Diagnostic::gather(of_sources.chain((0..pairs.len()).map(|pair| check_pair(study, pair))))
        .map(drop)
}

/// Which optional columns of each source will be used.
pub(super) fn needs(study: &Study<'_>) -> Vec<Needs> {
    let mut needs: Vec<Needs> = (0..study.analysis.sources.len())
        .map(|source| {
            let Some(file) = study.file(source) else { return Needs::default() };
            let needs_information = file.layout().route == Route::Scores || estimates_sd(file);
            Needs {
                frequency: needs_information,
                sample_size: needs_information || file.spec.ld.is_some(),
            }
        })
        .collect();
    for pair in &study.analysis.pairs {
        for side in (0..2).filter(|&side| study.borrows_frequencies(pair.sources[side])) {
            needs[pair.sources[1 - side]].frequency = true;
        }
    }
    needs
}

fn estimates_sd(file: &FileSource<'_>) -> bool {
    matches!(file.layout().route, Route::Estimates { .. })
        && file.spec.kind == Some(TraitType::Quantitative)
        && file.spec.sd.is_none()
}

fn check_source(file: &FileSource<'_>, partner_has_frequencies: bool) -> Result<()> {
    let (source, layout) = (file.spec, file.layout());
    let name = &source.name;
    if matches!(layout.route, Route::BayesFactors(_) | Route::Signals(_)) {
        let unused = [("effect_sd", source.effect_sd.is_some()), ("ld", source.ld.is_some())]
            .into_iter()
            .find(|(_, is_given)| *is_given);
        return unused.map_or(Ok(()), |(key, _)| {
            Err(source
                .place
                .at(key)
                .error(format!("`{key}` has no effect, since `{name}` already holds Bayes factors"))
                .remedy(
                    "remove it or, to use the file's effects instead, map `beta` and `se` under \
                     `columns`",
                ))
        });
    }
    let Some(kind) = source.kind else {
        return Err(source
            .place
            .error(format!("`{name}` holds summary statistics, so it needs a `type`"))
            .remedy("add `type: quantitative` or `type: case-control`"));
    };
    let has_n = layout.has_sample_sizes() || file.n().is_some();
    if kind == TraitType::Quantitative && layout.has_only_odds_ratios() {
        return Err(source
            .place
            .at("type")
            .error(format!("`{name}` holds odds ratios, but is declared quantitative"))
            .remedy("write `type: case-control`"));
    }
    let is_wanted = |role: Role| match role {
        Role::Frequency | Role::CaseFrequency | Role::ControlFrequency => !layout.has_frequencies(),
        Role::N | Role::Controls => !has_n,
        Role::Cases => {
            layout.route == Route::Scores
                && kind == TraitType::CaseControl
                && file.cases().is_none()
        }
        _ => false,
    };
    let doubt = layout.undecided.iter().find(|(role, _)| is_wanted(*role));
    if let Some((_, doubt)) = doubt.filter(|_| layout.route == Route::Scores || estimates_sd(file))
    {
        return Err(source.place.locate(doubt.clone()));
    }
    if estimates_sd(file) && !(has_n && layout.has_frequencies()) {
        let lacking = if layout.has_frequencies() { "a sample size" } else { "allele frequencies" };
        let or_n = if layout.has_frequencies() { ", or its sample size as `n`" } else { "" };
        return Err(source
            .place
            .error(format!("`{name}` has no `sd`, and without {lacking} it cannot be estimated"))
            .remedy(format!(
                "give the trait's standard deviation as `sd` (1 if it was standardised){or_n}"
            )));
    }
    let wants = [
        (
            layout.has_frequencies() || partner_has_frequencies,
            "allele frequencies",
            "add a `frequency` column to either file of the pair",
        ),
        (has_n, "a sample size", "give `n` in the spec"),
        (
            kind == TraitType::Quantitative || layout.has_case_counts() || file.cases().is_some(),
            "the number of cases",
            "give `cases` in the spec",
        ),
    ];
    let (lacking, remedies): (Vec<&str>, Vec<&str>) =
        wants.iter().filter(|(has, ..)| !has).map(|&(_, what, remedy)| (what, remedy)).unzip();
    if layout.route == Route::Scores && !lacking.is_empty() {
        return Err(source
            .place
            .error(format!(
                "`{name}` has no standard errors, so its Bayes factors need {}",
                listed(&lacking)
            ))
            .remedy(remedies.join("; ")));
    }
    Ok(())
}

fn check_pair(study: &Study<'_>, pair: usize) -> Result<()> {
    let sources = study.analysis.pairs[pair].sources;
    let [first, second] = study.analysis.traits(pair).map(|source| &source.name);
    let has = |roles: &[Role]| {
        sources.iter().all(|&source| match &study.sources[source] {
            Opened::File(file) => file.layout().columns.has_any(roles),
            Opened::Inline(_) => roles.contains(&Role::Id),
            Opened::Cohort | Opened::Unused => true,
        })
    };
    if has(&[Role::Id]) || has(&[Role::Position, Role::Locator]) {
        return Ok(());
    }
    Err(study.analysis.pairs[pair]
        .place
        .error(format!(
            "of `{first}` and `{second}`, one has only ids and the other only positions"
        ))
        .remedy("add ids to the one that lacks them, or name its id column as `columns: {id: …}`"))
}
