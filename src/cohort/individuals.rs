//! What needs the individuals themselves. A bundle holds only the results of these steps.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::genotyped::{Cohort, CohortDeclaration};
use crate::bayes::cohort::SampleOverlap;
use crate::diagnostic::Result;
use crate::ids::LocusId;
use crate::per_trait::PerTrait;
use crate::resource::PrivateStep;
use crate::source::Extent;
use crate::source::genotypes::Genotypes;
use crate::source::phenotypes::SampleIndex;
use crate::spec::{CohortModel, CohortSpec};

/// The individuals behind one source.
pub(super) struct Individuals {
    pub cohort: Arc<Cohort>,
    pub member: usize,
    /// Each individual's residual, at each locus whose model has been checked.
    pub residuals: BTreeMap<LocusId, Vec<f64>>,
}

/// By locus. Individuals are recognised by id, even across two sets of genotypes.
pub(super) fn overlaps(traits: PerTrait<&Individuals>) -> Vec<(LocusId, SampleOverlap)> {
    let [first, second] = traits.map(|it| &it.cohort.members[it.member].samples);
    let [first_ids, second_ids] = traits.map(|it| it.cohort.genotypes.samples());
    let index = SampleIndex::new(second_ids);
    let in_both = |(place, &sample): (usize, &usize)| {
        let own = &first_ids[sample];
        let theirs = index.find(own.family.as_deref(), &own.id).ok()??;
        Some((place, second.binary_search(&theirs).ok()?))
    };
    let shared: Vec<(usize, usize)> = first.iter().enumerate().filter_map(in_both).collect();
    let overlap = |(&locus, own): (&LocusId, &Vec<f64>)| {
        let theirs = traits[1].residuals.get(&locus)?;
        let residuals = Vec::from_iter(shared.iter().map(|&(a, b)| (own[a], theirs[b])));
        Some((locus, SampleOverlap::new([first.len(), second.len()], &residuals)?))
    };
    traits[0].residuals.iter().filter_map(overlap).collect()
}

/// Runs a step on the individuals of some sources. `what` names it, and `question` says whatever
/// it depends on besides the sources' settings.
pub(super) fn step<T: Serialize + DeserializeOwned>(
    what: &str,
    sources: &[CohortDeclaration],
    question: impl Fn() -> String,
    compute: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let mut files = Vec::new();
    for (_, _, cohort) in sources {
        let kinship = cohort.kinship.iter().filter(|_| cohort.model == CohortModel::Mixed);
        files.extend(
            kinship.chain([&cohort.genotypes]).flat_map(|it| Genotypes::files_at(&it.full)),
        );
        files.extend(cohort.phenotypes.iter().map(|it| it.full.clone()));
    }
    let name = match sources {
        [(_, first, _), (_, second, _)] => {
            format!("{what} of `{}` and `{}`", first.name, second.name)
        }
        [(_, first, _), _, others @ ..] => {
            format!("{what} of `{}` and {} more sources", first.name, others.len() + 1)
        }
        [(_, only, _)] => format!("{what} of `{}`", only.name),
        [] => what.to_owned(),
    };
    let depends_on =
        || format!("{what} {:?} {}", Vec::from_iter(sources.iter().map(settings)), question());
    PrivateStep { files: &files, name: &name, depends_on: &depends_on }.run(compute)
}

// The pattern has no `..`, so that a new key cannot be forgotten here.
fn settings(&(id, source, cohort): &CohortDeclaration) -> String {
    let CohortSpec {
        genotypes,
        phenotypes,
        trait_column,
        covariates,
        model,
        kinship,
        partition,
        families,
    } = cohort;
    let files = [genotypes].into_iter().chain(phenotypes).chain(kinship).chain(&source.liftover);
    let files = Vec::from_iter(files.map(|it| &it.shown));
    let model = (trait_column, covariates, *model == CohortModel::Mixed, partition, families);
    let scale = (source.kind.map(|kind| kind as u8), source.sd, source.effect_sd_value());
    serde_json::json!([id.0, source.name, files, model, scale]).to_string()
}

/// Extents, as the question of a step.
pub(super) fn in_words(extents: &[Extent]) -> String {
    let one = |extent: &Extent| match extent.rows() {
        Extent::Everything => "everything".to_owned(),
        Extent::Region(region) => region.to_string(),
        Extent::Ids(ids, on) => format!(
            "{} on {}",
            ids.join(" "),
            on.as_ref().map(ToString::to_string).unwrap_or_default()
        ),
        Extent::Nothing | Extent::Margin(_) => String::new(),
    };
    Vec::from_iter(extents.iter().map(one)).join(";")
}
