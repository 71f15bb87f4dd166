//! What a table of summary statistics must come with, given what its header shows.

use super::format::{Layout, Route};
use super::linear_effects::to_log_odds;
use super::rows::{Conventions, Needs, ReadPlan};
use crate::diagnostic::{Result, listed};
use crate::spec::{Role, SourceSpec, TraitType};

/// What to keep of each row. Of the optional columns, only those that will be used are read.
pub(super) fn read_plan(
    source: &SourceSpec,
    layout: &Layout,
    lends_frequencies: bool,
) -> Result<ReadPlan> {
    let needs_information = layout.route == Route::Scores || estimates_sd(source, layout);
    let needs = Needs {
        frequency: needs_information || lends_frequencies,
        sample_size: needs_information || source.ld.is_some(),
    };
    let conventions = Conventions {
        needs_signs: source.ld.is_some(),
        to_log_odds: to_log_odds(source, layout)?,
        ..Conventions::of(layout)
    };
    Ok(ReadPlan { conventions, ..ReadPlan::statistics(layout, needs) })
}

fn estimates_sd(source: &SourceSpec, layout: &Layout) -> bool {
    matches!(layout.route, Route::Estimates { .. })
        && source.kind == Some(TraitType::Quantitative)
        && source.sd.is_none()
}

pub(super) fn check(
    source: &SourceSpec,
    layout: &Layout,
    partner_has_frequencies: bool,
) -> Result<()> {
    let has_cases = source.cases.or(layout.header.cases).is_some();
    let name = &source.name;
    if matches!(layout.route, Route::BayesFactors(_) | Route::Signals(_)) {
        for (key, is_given) in
            [("effect_sd", source.effect_sd.is_some()), ("ld", source.ld.is_some())]
        {
            if is_given {
                let cause =
                    format!("`{key}` has no effect, since `{name}` already holds Bayes factors");
                return Err(source.place.at(key).error(cause).remedy(
                    "remove it or, to use the file's effects instead, map `beta` and `se` under \
                     `columns`",
                ));
            }
        }
        return Ok(());
    }
    let Some(kind) = source.kind else {
        return Err(source
            .place
            .error(format!("`{name}` holds summary statistics, so it needs a `type`"))
            .remedy("add `type: quantitative` or `type: case-control`"));
    };
    let has_n = layout.has_sample_sizes() || source.n.or(layout.header.n).is_some();
    if kind == TraitType::Quantitative && layout.has_only_odds_ratios() {
        return Err(source
            .place
            .at("type")
            .error(format!("`{name}` holds odds ratios, but is declared quantitative"))
            .remedy("write `type: case-control`"));
    }
    to_log_odds(source, layout)?;
    let is_wanted = |role: Role| match role {
        Role::Frequency | Role::CaseFrequency | Role::ControlFrequency => !layout.has_frequencies(),
        Role::N | Role::Controls => !has_n,
        Role::Cases => {
            layout.route == Route::Scores && kind == TraitType::CaseControl && !has_cases
        }
        _ => false,
    };
    let doubt = layout.undecided.iter().find(|(role, _)| is_wanted(*role));
    if let Some((_, doubt)) =
        doubt.filter(|_| layout.route == Route::Scores || estimates_sd(source, layout))
    {
        return Err(source.place.locate(doubt.clone()));
    }
    if estimates_sd(source, layout) && !(has_n && layout.has_frequencies()) {
        let lacking = if layout.has_frequencies() { "a sample size" } else { "allele frequencies" };
        let or_n = if layout.has_frequencies() { ", or its sample size as `n`" } else { "" };
        return Err(source
            .place
            .error(format!("`{name}` has no `sd`, and without {lacking} it cannot be estimated"))
            .remedy(format!(
                "give the trait's standard deviation as `sd` (1 if it was standardised){or_n}"
            )));
    }
    let (mut lacking, mut remedies) = (Vec::new(), Vec::new());
    if !layout.has_frequencies() && !partner_has_frequencies {
        lacking.push("allele frequencies");
        remedies.push("add a `frequency` column to either file of the pair");
    }
    if !has_n {
        lacking.push("a sample size");
        remedies.push("give `n` in the spec");
    }
    if kind == TraitType::CaseControl && !layout.has_case_counts() && !has_cases {
        lacking.push("the number of cases");
        remedies.push("give `cases` in the spec");
    }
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
