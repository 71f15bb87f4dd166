//! Checks that a source's keys go together.

use super::raw::RawSource;
use super::shapes::Number;
use super::{Place, TraitType};
use crate::diagnostic::Result;

/// A key that would be ignored is refused, since its author expects it to act.
pub(super) fn check_keys_fit(key: &str, raw: &RawSource, place: &Place) -> Result<()> {
    let kinds = [
        ("file", raw.file.is_some()),
        ("bayes_factors", raw.bayes_factors.is_some()),
        ("genotypes", raw.genotypes.is_some()),
    ];
    let [(kind, _)] = kinds.into_iter().filter(|(_, is_given)| *is_given).collect::<Vec<_>>()[..]
    else {
        return Err(place
            .error(format!(
                "source `{key}` needs exactly one of `file`, `bayes_factors` and `genotypes`"
            ))
            .remedy("give one of them"));
    };
    let (file, inline, cohort, data): (&[&str], &[&str], &[&str], &[&str]) =
        (&["file"], &["bayes_factors"], &["genotypes"], &["file", "genotypes"]);
    let keys = [
        ("variants", raw.variants.is_some(), inline),
        ("names", raw.names.is_some(), file),
        ("chromosomes", raw.chromosomes.is_some(), file),
        ("columns", raw.columns.is_some(), file),
        ("sheet", raw.sheet.is_some(), file),
        ("features", raw.features.is_some(), file),
        ("sha256", raw.sha256.is_some(), file),
        ("liftover", raw.liftover.is_some(), data),
        ("effect_sd", raw.effect_sd.is_some(), data),
        ("ld", raw.ld.is_some(), data),
        ("phenotypes", raw.phenotypes.is_some(), cohort),
        ("trait", raw.trait_column.is_some(), cohort),
        ("covariates", raw.covariates.is_some(), cohort),
        ("model", raw.model.is_some(), cohort),
        ("kinship", raw.kinship.is_some(), cohort),
        ("partition", raw.partition.is_some(), cohort),
        ("families", raw.families.is_some(), cohort),
    ];
    match keys.iter().find(|(_, is_given, kinds)| *is_given && !kinds.contains(&kind)) {
        Some((name, _, kinds)) => Err(place
            .at(name)
            .error(format!("`{name}` has no effect on a source with `{kind}`"))
            .remedy(format!("remove it; it goes with `{}`", kinds.join("` or `")))),
        None => Ok(()),
    }
}

pub(super) fn check_study(raw: &RawSource, place: &Place) -> Result<()> {
    if raw.sd.is_some_and(|Number(sd)| !(sd > 0.0 && sd.is_finite())) {
        let remedy = "give the trait's standard deviation, which is 1 if it was standardised";
        return Err(place.at("sd").error("`sd` is not a positive number").remedy(remedy));
    }
    let Some(cases) = &raw.cases else { return Ok(()) };
    if raw.n.as_ref().is_some_and(|n| cases.0 >= n.0) {
        let remedy = "`n` counts cases and controls together";
        return Err(place.at("cases").error("`cases` is not less than `n`").remedy(remedy));
    }
    if raw.kind == Some(TraitType::Quantitative) {
        let remedy = "remove it, or write `type: case-control`";
        return Err(place.at("cases").error("a quantitative trait has no `cases`").remedy(remedy));
    }
    Ok(())
}
