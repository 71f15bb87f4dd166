//! A Methods section written from what was run. Its wording is in `templates/methods.txt`.

use serde::Serialize;

use super::{cohort, fine_mapping};
use crate::diagnostic::listed;
use crate::report::document::{Block, Text, text};
use crate::report::numbers::{self, count, counted, typed};
use crate::report::{Request, pages};
use crate::results::{MatchedBy, Procedure, SourceSummary};
use crate::spec::{Role, SourceSpec, TraitType};

/// Each is listed when the text cites it: the citation, the entry and the DOI.
const REFERENCES: [[&str; 3]; 6] = [
    [
        "Giambartolomei et al. 2014",
        "Giambartolomei C, Vukcevic D, Schadt EE, et al. (2014). Bayesian test for colocalisation \
         between pairs of genetic association studies using summary statistics. PLoS Genetics 10: \
         e1004383.",
        "10.1371/journal.pgen.1004383",
    ],
    [
        "Wakefield 2009",
        "Wakefield J (2009). Bayes factors for genome-wide association studies: comparison with \
         P-values. Genetic Epidemiology 33: 79–86.",
        "10.1002/gepi.20359",
    ],
    [
        "Wallace 2020",
        "Wallace C (2020). Eliciting priors and relaxing the single causal variant assumption in \
         colocalisation analyses. PLoS Genetics 16: e1008720.",
        "10.1371/journal.pgen.1008720",
    ],
    [
        "Wallace 2021",
        "Wallace C (2021). A more accurate method for colocalisation analysis allowing for \
         multiple causal variants. PLoS Genetics 17: e1009440.",
        "10.1371/journal.pgen.1009440",
    ],
    [
        "Wang et al. 2020",
        "Wang G, Sarkar A, Carbonetto P, Stephens M (2020). A simple new approach to variable \
         selection in regression, with application to genetic fine mapping. Journal of the Royal \
         Statistical Society, Series B 82: 1273–1300.",
        "10.1111/rssb.12388",
    ],
    [
        "Zou et al. 2022",
        "Zou Y, Carbonetto P, Wang G, Stephens M (2022). Fine-mapping from summary data with the \
         “Sum of Single Effects” model. PLoS Genetics 18: e1010299.",
        "10.1371/journal.pgen.1010299",
    ],
];

#[derive(Serialize)]
struct Run {
    version: &'static str,
    comparisons: String,
    loci: String,
    /// Each route once, after the labels of the sources that took it.
    sources: Vec<(String, Route)>,
    matched_by: String,
    has_weights: bool,
    has_signals: bool,
    has_effect_sd_range: bool,
    /// p1, p2 and p12, unless pairs differ.
    priors: Option<[String; 3]>,
    rule: String,
    /// How many have a section, when that is not all of them.
    detailed: Option<String>,
    is_selective: bool,
}

/// How one source's Bayes factors were obtained.
#[derive(PartialEq, Serialize)]
struct Route {
    kind: &'static str,
    effect_sd: String,
    is_case_control: bool,
    sd: Option<String>,
}

pub fn section(request: &Request<'_>) -> Block {
    let prose = pages::prose("methods.txt", &run(request));
    let mut paragraphs =
        prose.split("\n\n").map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
    let mut blocks: Vec<Block> = paragraphs.by_ref().take(2).map(Block::paragraph).collect();
    blocks.extend(cohort::methods(request).into_iter().chain(fine_mapping::methods(request)));
    blocks.extend(paragraphs.filter(|text| !text.is_empty()).map(Block::paragraph));
    let cites = |citation: &str| {
        blocks.iter().any(
            |block| matches!(block, Block::Paragraph { text } if text.plain().contains(citation)),
        )
    };
    let cited = REFERENCES.iter().filter(|[citation, ..]| cites(citation));
    let entries = cited.map(|[_, entry, doi]| {
        text![*entry, " ", Text::link(&format!("https://doi.org/{doi}"), format!("doi:{doi}"))]
    });
    let references = Block::section("references", "References", vec![Block::bullets(entries)]);
    blocks.push(references);
    Block::section("methods", "Methods", blocks)
}

fn routes(request: &Request<'_>) -> Vec<(String, Route)> {
    let mut sources: Vec<_> = request.analysis.sources.iter().collect();
    sources.dedup_by_key(|source| source.key.clone());
    let mut routes: Vec<(Vec<String>, Route)> = Vec::new();
    for source in sources {
        let Some(route) = route(request, source) else { continue };
        let label =
            Text::from(if source.name == source.key { &source.label } else { &source.key }).plain();
        match routes.iter_mut().find(|(_, known)| *known == route) {
            Some((labels, _)) => labels.push(label),
            None => routes.push((vec![label], route)),
        }
    }
    routes.into_iter().map(|(labels, route)| (listed(&labels), route)).collect()
}

fn run(request: &Request<'_>) -> Run {
    let (analysis, results) = (request.analysis, request.results);
    let total = results.tally.verdicts.total();
    let ways = [
        (MatchedBy::Position, "by chromosome and position"),
        (MatchedBy::Id, "by id"),
        (MatchedBy::IdAcrossBuilds, "by rsID, because the genome builds differ"),
        (MatchedBy::Order, "in the order given"),
    ];
    let used = ways.iter().filter(|(way, _)| results.used(Procedure::Matching(*way)));

    Run {
        version: env!("CARGO_PKG_VERSION"),
        comparisons: counted(total, "comparison"),
        loci: if results.loci.len() == 1 {
            "one locus".to_owned()
        } else {
            format!("{} loci", count(results.loci.len()))
        },
        sources: routes(request),
        matched_by: listed(&used.map(|(_, words)| (*words).to_owned()).collect::<Vec<_>>()),
        has_weights: results.sources.iter().any(|summary| has(summary, &[Role::Weight])),
        has_signals: results.used(Procedure::GivenSignals) || results.used(Procedure::FineMapping),
        has_effect_sd_range: analysis
            .sources
            .iter()
            .any(|it| it.effect_sd.as_ref().is_some_and(|prior| prior.range().is_some())),
        priors: request.shared_priors().map(|it| [it.p1(), it.p2(), it.p12()].map(numbers::prior)),
        rule: analysis.choice.rule().to_string(),
        detailed: (total > results.details.len() as u64).then(|| count(results.details.len())),
        is_selective: total > results.details.len().min(super::summary::MOST_SUMMARISED) as u64,
    }
}

/// `None` for a cohort, which has a paragraph of its own.
fn route(request: &Request<'_>, source: &SourceSpec) -> Option<Route> {
    let was_used = |wanted: Procedure| {
        let mut all = request.results.procedures.iter();
        all.any(|&(id, used)| used == wanted && request.analysis.sources[id].key == source.key)
    };
    let kinds = [
        (Procedure::GivenSignals, "signals"),
        (Procedure::GivenFactors, "given"),
        (Procedure::Estimates, "estimates"),
        (Procedure::Scores, "scores"),
    ];
    let (_, kind) = kinds.into_iter().find(|(procedure, _)| was_used(*procedure))?;
    Some(Route {
        kind,
        effect_sd: source
            .effect_sd
            .as_ref()
            .map_or(typed(source.effect_sd_value()), numbers::prior),
        is_case_control: source.kind == Some(TraitType::CaseControl),
        sd: source.sd.map(typed),
    })
}

fn has(summary: &SourceSummary, roles: &[Role]) -> bool {
    summary.columns.iter().any(|(role, _)| roles.contains(role))
}
