//! A source with `genotypes` as the spec declares it, and the steps that need its individuals.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::diagnostic::Result;
use crate::ids::SourceId;
use crate::resource::PrivateStep;
use crate::source::Extent;
use crate::source::genotypes::Genotypes;
use crate::spec::{Analysis, CohortModel, CohortSpec, Data, SourceSpec};

#[derive(Clone, Copy)]
pub struct CohortDeclaration<'a> {
    pub id: SourceId,
    pub source: &'a SourceSpec,
    pub cohort: &'a CohortSpec,
}

impl<'a> CohortDeclaration<'a> {
    /// `None` for a source without genotypes.
    pub fn of(analysis: &'a Analysis, id: SourceId) -> Option<Self> {
        let source = &analysis.sources[id];
        let Data::Cohort(cohort) = &source.data else { return None };
        Some(Self { id, source, cohort })
    }

    /// Whether the two have the same genotypes, kinship and build, and so can share the work.
    pub fn shares_cohort_with(&self, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(|Self { source, cohort, .. }| {
            let paths =
                [&cohort.kinship, &source.liftover].map(|it| it.as_ref().map(|it| &it.full));
            (&cohort.genotypes.full, paths, cohort.model)
        });
        own == theirs
    }

    // The pattern has no `..`, so that a new key cannot be forgotten here.
    fn settings(&self) -> String {
        let Self { id, source, cohort } = self;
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
        let files =
            [genotypes].into_iter().chain(phenotypes).chain(kinship).chain(&source.liftover);
        let files = Vec::from_iter(files.map(|it| &it.shown));
        let model = (trait_column, covariates, *model == CohortModel::Mixed, partition, families);
        let scale = (source.kind.map(|kind| kind as u8), source.sd, source.effect_sd_value());
        serde_json::json!([id.0, source.name, files, model, scale]).to_string()
    }
}

/// Runs a step on the individuals of some sources. A bundle holds only its result. `what` names it,
/// and `question` says whatever it depends on besides the sources' settings.
pub(super) fn private_step<T: Serialize + DeserializeOwned>(
    what: &str,
    sources: &[CohortDeclaration],
    question: &dyn Fn() -> String,
    compute: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let mut files = Vec::new();
    for CohortDeclaration { cohort, .. } in sources {
        let kinship = cohort.kinship.iter().filter(|_| cohort.model == CohortModel::Mixed);
        files.extend(
            kinship.chain([&cohort.genotypes]).flat_map(|it| Genotypes::files_at(&it.full)),
        );
        files.extend(cohort.phenotypes.iter().map(|it| it.full.clone()));
    }
    let names: Vec<&str> = sources.iter().map(|it| it.source.name.as_str()).collect();
    let name = match names[..] {
        [] => what.to_owned(),
        [only] => format!("{what} of `{only}`"),
        [first, second] => format!("{what} of `{first}` and `{second}`"),
        [first, ..] => format!("{what} of `{first}` and {} more sources", names.len() - 1),
    };
    let depends_on = || {
        format!(
            "{what} {:?} {}",
            Vec::from_iter(sources.iter().map(|it| it.settings())),
            question()
        )
    };
    PrivateStep { files: &files, name: &name, depends_on: &depends_on }.run(compute)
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
