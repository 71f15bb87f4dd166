//! An analysis as the ledger records it. Titles, labels, prose and layout are left out.

use std::collections::{BTreeMap, BTreeSet};

use super::entry::{LedgerPlan, PlannedPair, PlannedPrior, PlannedPriors, PlannedSource};
use crate::checksum::sha256;
use crate::diagnostic::Result;
use crate::ids::SourceId;
use crate::plan::weight_column;
use crate::prior::{Prior, Priors};
use crate::spec::{
    Analysis, CohortModel, CohortSpec, Data, Inline, InputPath, Ld, LocusForm, Pair, Published,
    SourceSpec, TableSpec, TraitType,
};

/// Up to this many inline values are recorded as they are, and more by their checksum.
const MOST_LISTED_VALUES: usize = 20;

impl LedgerPlan {
    /// For a command that reads no rows, and whose files may not all have arrived.
    pub fn before_reading(analysis: &Analysis) -> Result<Self> {
        Self::of(analysis, &|source| weight_column(&analysis.sources[source]))
    }

    /// `weights` gives a source's column of weights, which only its file can tell.
    pub fn of(analysis: &Analysis, weights: &dyn Fn(SourceId) -> Option<String>) -> Result<Self> {
        let (priors, rule) =
            (PlannedPriors::of(analysis.choice.priors()), analysis.choice.rule().to_string());
        if let Some(published) = &analysis.published {
            // The traits and loci are the table's contents, which its checksum records.
            let settings = given(published_settings(published));
            let table = PlannedSource { effect_sd: None, weights: None, settings };
            let sources = BTreeMap::from([("the published table".to_owned(), table)]);
            return Ok(Self { priors, rule, sources, pairs: Vec::new(), loci: BTreeSet::new() });
        }
        let paired = analysis.paired_sources();
        let source = |index: SourceId| {
            let source = &analysis.sources[index];
            let planned = PlannedSource {
                effect_sd: source.effect_sd.as_ref().map(PlannedPrior::of),
                weights: paired.contains(&index).then(|| weights(index)).flatten(),
                settings: settings(source),
            };
            (source.name.clone(), planned)
        };
        let loci = analysis.loci.iter().map(|entry| locus(analysis, &entry.form));
        Ok(Self {
            priors,
            rule,
            sources: analysis.used_sources().into_iter().map(source).collect(),
            pairs: pairs(analysis),
            loci: loci.collect::<Result<_>>()?,
        })
    }
}

impl PlannedPriors {
    fn of(priors: &Priors) -> Self {
        let [p1, p2, p12] = [priors.p1(), priors.p2(), priors.p12()].map(PlannedPrior::of);
        Self { p1, p2, p12 }
    }
}

impl PlannedPrior {
    fn of(prior: &Prior) -> Self {
        let justification = on_one_line(prior.justification());
        Self { value: prior.value(), range: prior.range(), justification }
    }
}

/// Wrapping a text differently is no change to it.
pub fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Two groups whose members are all paired alike are one record, however large they are.
fn pairs(analysis: &Analysis) -> Vec<PlannedPair> {
    let mut sizes: BTreeMap<&str, usize> = BTreeMap::new();
    for source in &analysis.sources {
        *sizes.entry(&source.key).or_default() += 1;
    }
    let mut groups: BTreeMap<[&str; 2], Vec<&Pair>> = BTreeMap::new();
    for pair in &analysis.pairs {
        let keys = pair.sources.map(|source| analysis.sources[source].key.as_str());
        groups.entry(keys).or_default().push(pair);
    }
    let shared = PlannedPriors::of(analysis.choice.priors());
    let record = |traits: [&str; 2], pair: &Pair| PlannedPair {
        traits: traits.map(str::to_owned),
        priors: Some(PlannedPriors::of(pair.choice.priors())).filter(|own| *own != shared),
    };
    let mut planned = Vec::new();
    for (keys, members) in groups {
        let [first, second] = keys.map(|key| sizes[key]);
        let is_whole = if keys[0] == keys[1] {
            members.len() == first * (first - 1) / 2
                && members.iter().all(|pair| pair.sources.is_sorted())
        } else {
            members.len() == first * second
        };
        if is_whole && members.iter().all(|pair| pair.choice == members[0].choice) {
            planned.push(record(keys, members[0]));
        } else {
            let names = |pair: &Pair| pair.sources.map(|it| analysis.sources[it].name.as_str());
            planned.extend(members.iter().map(|pair| record(names(pair), pair)));
        }
    }
    planned.sort_by(|a, b| a.traits.cmp(&b.traits));
    planned
}

fn locus(analysis: &Analysis, form: &LocusForm) -> Result<String> {
    Ok(match form {
        LocusForm::Named { name, region: None } => format!("{name}: everything in the sources"),
        LocusForm::Named { name, region: Some(region) } => {
            format!("{name}: {}:{}-{}", region.chromosome(), region.start(), region.end())
        }
        LocusForm::Around { name, variant, window } => {
            format!("{name}: {window} bp around {variant}")
        }
        // Which loci are tested is a choice, even when it is kept in a file.
        LocusForm::Bed(file) => {
            format!("those of {} (SHA-256 {})", file.shown, file.full.sha256()?.0)
        }
        LocusForm::Leads { sources, p, window } => {
            let names = sorted(sources.iter().map(|&source| &analysis.sources[source].name));
            format!("{window} bp around each lead of {} with p < {p:e}", names.unwrap_or_default())
        }
    })
}

type Settings = Vec<(&'static str, Option<String>)>;

// The patterns here have no `..`, so that a new field cannot slip past the trail unconsidered.
fn settings(source: &SourceSpec) -> BTreeMap<String, String> {
    #[rustfmt::skip]
    let SourceSpec {
        data, kind, sd, n, cases, build, liftover, ld, ld_sample,
        name: _, key: _, label: _, origin: _, effect_sd: _, place: _,
    } = source;
    let kind = kind.map(|kind| match kind {
        TraitType::Quantitative => "quantitative",
        TraitType::CaseControl => "case-control",
    });
    let ld = ld.as_ref().map(|ld| match ld {
        Ld::Matrix { file, variants: None } => format!("file {file}"),
        Ld::Matrix { file, variants: Some(list) } => format!("file {file}, variants {list}"),
        Ld::Genotypes(prefix) => format!("genotypes {prefix}"),
    });
    let common = [
        ("type", kind.map(str::to_owned)),
        ("sd", sd.map(|sd| sd.to_string())),
        ("n", n.map(|n| n.to_string())),
        ("cases", cases.map(|cases| cases.to_string())),
        ("build", build.as_ref().map(ToString::to_string)),
        ("liftover", liftover.as_ref().map(shown)),
        ("ld", ld),
        ("ld.n", ld_sample.n.map(|n| n.to_string())),
        ("ld.in_sample", ld_sample.in_sample.then(|| "true".to_owned())),
    ];
    let own = match data {
        Data::Inline(inline) => inline_settings(inline),
        Data::Table(table) => table_settings(table),
        Data::Cohort(cohort) => cohort_settings(cohort),
    };
    given(common.into_iter().chain(own).collect())
}

fn given(settings: Settings) -> BTreeMap<String, String> {
    settings.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}

fn published_settings(published: &Published) -> Settings {
    let Published { file, sheet, priors, columns, traits: _, origin: _, place: _, table: _ } =
        published;
    let [p1, p2, p12] = priors.map(|prior| prior.map(|value| format!("{value:e}")));
    let columns =
        columns.iter().map(|(column, headers)| format!("{column} = {}", headers.join(" + ")));
    vec![
        ("file", Some(shown(file))),
        ("sheet", sheet.clone()),
        ("columns", sorted(columns)),
        ("p1", p1),
        ("p2", p2),
        ("p12", p12),
    ]
}

fn inline_settings(Inline { bayes_factors, variants }: &Inline) -> Settings {
    let list = |items: &[String]| match items.join(", ") {
        text if items.len() <= MOST_LISTED_VALUES => text,
        text => format!("{} values (SHA-256 {})", items.len(), sha256(text.as_bytes())),
    };
    let in_full = |factor: &f64| {
        if (1e-4..1e16).contains(factor) { factor.to_string() } else { format!("{factor:e}") }
    };
    let factors: Vec<String> = bayes_factors.iter().map(in_full).collect();
    vec![("bayes_factors", Some(list(&factors))), ("variants", variants.as_deref().map(list))]
}

/// A table of names acts only through the sources and files that it gives.
fn table_settings(
    TableSpec { files, columns, sheet, features, sha256, name_table: _ }: &TableSpec,
) -> Settings {
    vec![
        ("file", sorted(files.iter().map(|(_, file)| shown(file)))),
        ("columns", sorted(columns.iter().map(|(role, name)| format!("{role} = {name}")))),
        ("sheet", sheet.clone()),
        ("features", sorted(&features.names)),
        ("sha256", sha256.clone()),
    ]
}

fn cohort_settings(cohort: &CohortSpec) -> Settings {
    #[rustfmt::skip]
    let CohortSpec {
        genotypes, phenotypes, trait_column, covariates, model, kinship, families, partition: _,
    } = cohort;
    let model = match model {
        CohortModel::Mixed => "mixed",
        CohortModel::Linear => "linear",
    };
    vec![
        ("genotypes", Some(shown(genotypes))),
        ("phenotypes", sorted(phenotypes.iter().map(shown))),
        ("trait", Some(trait_column.clone())),
        ("covariates", sorted(covariates)),
        ("model", Some(model.to_owned())),
        ("kinship", kinship.as_ref().map(shown)),
        ("families", families.clone()),
    ]
}

fn shown(path: &InputPath) -> String {
    path.shown.trim_start_matches("./").to_owned()
}

/// A list whose order means nothing, unless it is empty.
fn sorted(items: impl IntoIterator<Item: ToString>) -> Option<String> {
    let items: BTreeSet<String> = items.into_iter().map(|item| item.to_string()).collect();
    (!items.is_empty()).then(|| Vec::from_iter(items).join(", "))
}
