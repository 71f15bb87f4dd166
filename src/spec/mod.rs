//! YAML as typed becomes a checked [`Analysis`]. Nothing later validates it again.

mod addresses;
mod details;
mod feature_list;
mod listed_files;
mod loci;
mod name_table;
mod pairs;
mod paths;
pub mod presentation;
mod published;
mod published_column;
mod published_table;
mod raw;
mod resolve_priors;
mod resolve_sources;
mod role;
mod shapes;
mod source;
mod source_keys;
mod source_names;
mod walks;
mod yaml;

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;
use std::io::Read;
use std::path::{Path, PathBuf};

pub(crate) use addresses::without_secrets;
pub use details::{MOST_DETAILS, Selector};
pub use feature_list::FeatureList;
pub use loci::{GENOME_WIDE_SIGNIFICANCE, LocusEntry, LocusForm};
pub use pairs::Pair;
pub use paths::{InputPath, files_matching};
pub use published::Published;
pub use published_column::PublishedColumn;
pub use published_table::{PublishedResult, PublishedRow, PublishedTable};
pub use role::Role;
pub use source::{CohortModel, CohortSpec, Data, Inline, Ld, SourceSpec, TableSpec, TraitType};
pub use yaml::Place;

use crate::diagnostic::{Diagnostic, Result};
use crate::ids::{PairId, SourceId};
use crate::per_trait::PerTrait;
use crate::resource::{Resource, StandIns};
use crate::sensitivity::Choice;

const LARGEST_SPEC: u64 = 4 << 20;

/// A spec that has been read and checked.
///
/// ```
/// let analysis = coloc_report::Analysis::load("analyses/worked-example/analysis.yaml")?;
/// assert_eq!(analysis.title(), "Do the two traits share a causal variant?");
/// # Ok::<(), coloc_report::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct Analysis {
    pub(crate) path: PathBuf,
    folder: Resource,
    /// The spec in full.
    pub(crate) text: String,
    pub(crate) title: String,
    pub(crate) authors: Vec<String>,
    pub(crate) date: Option<String>,
    pub(crate) sources: Vec<SourceSpec>,
    pub(crate) loci: Vec<LocusEntry>,
    pub(crate) pairs: Vec<Pair>,
    /// A table of posteriors. The sources, loci and pairs are then the names in its rows.
    pub(crate) published: Option<Published>,
    /// The top-level priors and the rule. A pair's own are in the pair.
    pub(crate) choice: Choice,
    pub(crate) narrative: Option<InputPath>,
    pub(crate) genes: Option<InputPath>,
    /// LD that colours the figures, and enters no result.
    pub(crate) figure_ld: Option<Ld>,
    /// Which findings get a section of the report.
    pub(crate) details: details::Details,
    pub(crate) theme: presentation::Theme,
    pub(crate) place: Place,
}

impl Analysis {
    /// The names of a pair's two sources, as `results.tsv` has them.
    pub fn source_names(&self, pair: PairId) -> PerTrait<&str> {
        self.traits(pair).map(|source| source.name.as_str())
    }

    /// For `check`, which also runs before the priors are chosen. If the second result is an
    /// error, the analysis has stand-ins for them, from which nothing may be shown.
    pub(crate) fn load_despite_priors(path: &Path) -> Result<(Self, Result<()>)> {
        Self::parse(read_text(path)?, path)
    }

    pub(crate) fn parse(text: String, path: &Path) -> Result<(Self, Result<()>)> {
        let stand_ins = StandIns::beside(path, BTreeMap::new())?;
        Self::parse_in(text, path, &Resource::beside_spec(path, stand_ins, None))
    }

    /// Goes on past a problem, so that all of them are reported at once.
    pub(crate) fn parse_in(
        text: String,
        path: &Path,
        folder: &Resource,
    ) -> Result<(Self, Result<()>)> {
        if text.len() as u64 > LARGEST_SPEC {
            let error = Diagnostic::new(format!(
                "the spec is larger than the limit of {} MiB",
                LARGEST_SPEC >> 20
            ));
            return Err(error
                .in_file(path)
                .remedy("move Bayes factors to a table, and loci to a BED file"));
        }
        let (text, _) = without_secrets(text, path)?;
        let root = Place::root(path, &text);
        let raw: raw::RawSpec = root.parse()?;
        raw.check_kind_of_data(&root)?;
        let mut problems = Problems::default();
        let chromosomes =
            listed_files::default_chromosomes(raw.loci.as_deref().unwrap_or_default());
        let sources = problems.note(raw.sources, |sources| {
            resolve_sources::all(sources, &chromosomes, folder, &root.at("sources"))
        });
        let priors = resolve_priors::all(&raw.priors, None, &root.at("priors"));
        let rule = raw.rule.map(|rule| rule.parse().map_err(|error| root.at("rule").locate(error)));
        let choice = Choice::new(
            priors.clone().or_else(|_| resolve_priors::stand_ins())?,
            rule.clone().and_then(Result::ok).unwrap_or_default(),
        );
        let names = sources.as_deref().map(source_names::SourceNames::new);
        let loci = problems.note(raw.loci, |entries| {
            loci::resolve(entries, names.as_ref(), folder, &root.at("loci"))
        });
        let pairs = problems.note(names, |names| pairs::resolve(raw.pairs, &names, &choice, &root));
        let published = problems
            .note(raw.published, |table| published::resolve(table, folder, root.at("published")));
        problems.note(rule, |rule| rule);
        let narrative =
            problems.note(raw.narrative, |file| paths::local(folder, &file, &root.at("narrative")));
        let genes =
            problems.note(raw.genes, |file| paths::existing(folder, &file, &root.at("genes")));
        let figure_ld = problems.note(raw.figures.and_then(|figures| figures.ld), |ld| {
            resolve_sources::ld(&ld, &root.at("figures").at("ld"))
        });
        let details = problems.note(raw.details, |it| details::resolve(it, &root.at("details")));
        let theme = problems.note(raw.theme, |it| presentation::resolve(it, &root.at("theme")));
        if !problems.0.is_empty() {
            Diagnostic::gather(problems.0.into_iter().map(Err).chain([priors.clone()]))?;
        }
        let analysis = Self {
            path: path.to_owned(),
            folder: folder.clone(),
            title: raw.title.as_deref().map_or("Colocalization report", str::trim).to_owned(),
            authors: raw.authors.unwrap_or_default().0,
            date: raw.date,
            sources: sources.unwrap_or_default(),
            loci: loci.unwrap_or_default(),
            pairs: pairs.unwrap_or_default(),
            details: details.unwrap_or_default(),
            theme: theme.unwrap_or_default(),
            published,
            narrative,
            genes,
            figure_ld,
            text,
            choice,
            place: root,
        };
        Ok((analysis, priors.map(drop)))
    }

    /// The JSON Schema of a spec, which gives editors completion.
    pub fn json_schema() -> String {
        let generator = schemars::generate::SchemaSettings::draft07().into_generator();
        format!("{:#}", generator.into_root_schema_for::<raw::RawSpec>().as_value())
    }

    /// The report's title.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The folder that the spec's paths are relative to. It is empty for the current one.
    pub(crate) fn folder(&self) -> &Resource {
        &self.folder
    }

    pub(crate) fn sources_of(&self, pairs: &[PairId]) -> BTreeSet<SourceId> {
        pairs.iter().flat_map(|&pair| self.pairs[pair].sources).collect()
    }

    pub(crate) fn paired_sources(&self) -> BTreeSet<SourceId> {
        self.pairs.iter().flat_map(|pair| pair.sources).collect()
    }

    pub(crate) fn sources_of_leads(&self) -> impl Iterator<Item = SourceId> {
        self.loci.iter().flat_map(|entry| match &entry.form {
            LocusForm::Leads { sources, .. } => sources.clone(),
            _ => Vec::new(),
        })
    }

    /// The sources that are in a pair, or whose leads are loci.
    pub(crate) fn used_sources(&self) -> BTreeSet<SourceId> {
        self.paired_sources().into_iter().chain(self.sources_of_leads()).collect()
    }

    /// Trait 1 and trait 2 of a pair.
    pub(crate) fn traits(&self, pair: PairId) -> PerTrait<&SourceSpec> {
        self.pairs[pair].sources.map(|source| &self.sources[source])
    }
}

/// The text of a spec, in any encoding that an editor gives it.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let mut text = String::new();
    let decoded = std::fs::File::open(path).map(|file| {
        encoding_rs_io::DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(file)
    });
    decoded.and_then(|file| file.take(LARGEST_SPEC + 1).read_to_string(&mut text)).map_err(
        |error| {
            Diagnostic::io("read", path, &error)
                .remedy("give the path of a YAML spec, saved as UTF-8")
        },
    )?;
    Ok(text)
}

/// The errors in the parts of a spec that have been checked so far.
#[derive(Default)]
struct Problems(Vec<Diagnostic>);

impl Problems {
    /// A part of the spec, once checked. `None` if it is absent or in error.
    fn note<R, T>(&mut self, raw: Option<R>, check: impl FnOnce(R) -> Result<T>) -> Option<T> {
        check(raw?).map_err(|error| self.0.push(error)).ok()
    }
}

/// The index of the first item that equals an earlier one.
pub(crate) fn first_repeat<T: Eq + Hash>(items: impl IntoIterator<Item = T>) -> Option<usize> {
    let mut seen = foldhash::HashSet::default();
    items.into_iter().position(|item| !seen.insert(item))
}
