//! The answer: what holds, what depends on the prior, and why.

use super::{history, results, scan};

use crate::diagnostic::listed;
use crate::report::document::{Block, Text, Tile, text};
use crate::report::figures::overview;
use crate::report::numbers::{self, count, counted};
use crate::report::subject::{self, Subject};
use crate::report::{Request, sentences};

/// A study of more comparisons than this is a scan, whose summary opens with counts and not with rows.
pub const MOST_SUMMARISED: usize = 30;
const ROWS_OF_A_SCAN: usize = 10;
const MOST_SENTENCES: usize = 3;

pub fn is_a_scan(request: &Request<'_>) -> bool {
    request.results.listed.len() > MOST_SUMMARISED
}

pub fn section(request: &Request<'_>) -> Block {
    let subjects =
        strongest(request, if is_a_scan(request) { ROWS_OF_A_SCAN } else { MOST_SUMMARISED });
    let mut blocks = match subjects.as_slice() {
        [only] => vec![Block::Lead { text: sentences::with_badge(only) }],
        _ => vec![Block::Lead { text: headline(request) }, Block::Tiles { tiles: tiles(request) }],
    };
    blocks.extend(history::in_summary(request));
    let results: Vec<_> = subjects.iter().filter(|subject| subject.rank() < 2).collect();
    if is_a_scan(request) {
        blocks.extend(scan::blocks(request));
    } else if subjects.len() > 1 && (1..=MOST_SENTENCES).contains(&results.len()) {
        blocks.push(Block::bullets(results.into_iter().map(sentences::with_badge)));
    }
    blocks.extend((!subjects.is_empty()).then(|| results::table(request, "results", &subjects)));
    blocks.extend(overview(request, "results", &subjects).filter(|_| !is_a_scan(request)));
    Block::section("summary", "Summary", blocks)
}

/// The listed comparisons of a scan.
pub fn longer_table(request: &Request<'_>) -> Option<Block> {
    let subjects = is_a_scan(request).then(|| strongest(request, usize::MAX))?;
    let mut blocks = Vec::from_iter(overview(request, "comparisons", &subjects));
    blocks.push(results::table(request, "comparisons", &subjects));
    Some(Block::section("comparisons", "Table of comparisons", blocks))
}

fn overview(request: &Request<'_>, table: &str, subjects: &[Subject<'_>]) -> Option<Block> {
    if subjects.len() < 2 || subjects.iter().all(|subject| subject.sensitivity().is_none()) {
        return None;
    }
    let threshold = request.analysis.choice.rule().h4_threshold();
    let drawing = match subjects.len() {
        ..=MOST_SUMMARISED => overview::named(subjects, &subject::short_names(subjects), threshold),
        _ => overview::ranked(subjects, threshold),
    };
    let caption = text![
        "H4 for each comparison of ",
        Text::reference(&format!("tbl-{table}")),
        ". A mark is at the declared priors. Its bar runs from the least to the most H4 over the \
         declared ranges; it is not a confidence interval."
    ];
    let alt = format!("H4 and its range for {}, as bars.", counted(subjects.len(), "comparison"));
    Some(Block::figure("overview", drawing, caption, &alt))
}

/// Chosen with no regard to any prior, then ordered by verdict.
fn strongest<'a>(request: &Request<'a>, most: usize) -> Vec<Subject<'a>> {
    let mut chosen: Vec<_> = request.results.listed.iter().collect();
    chosen.sort_by(|a, b| b.interest().total_cmp(&a.interest()));
    let mut subjects: Vec<_> =
        chosen.into_iter().take(most).map(|comparison| request.subject(comparison)).collect();
    subject::sort(&mut subjects);
    subjects
}

fn headline(request: &Request<'_>) -> Text {
    let [holds, sensitive, fails, on_noise, withheld] = request.counts();
    let clause = |number: u64, singular: &str, plural: &str| match number {
        0 => format!("none {singular}"),
        1 => format!("1 {singular}"),
        _ => format!("{} {plural}", count(number)),
    };
    let range = request
        .shared_priors()
        .map(|it| format!(" (p12 from {})", numbers::span(it.p12().bounds())));
    let others = [
        (fails, "fails throughout", "fail throughout"),
        (on_noise, "meets it with no joint signal", "meet it with no joint signal"),
        (withheld, "is withheld", "are withheld"),
    ];
    let mut rest = vec![clause(sensitive, "depends on the prior", "depend on the prior")];
    rest.extend(
        others
            .iter()
            .filter(|it| it.0 > 0)
            .map(|&(number, singular, plural)| clause(number, singular, plural)),
    );
    text![
        format!("Of {}, ", counted(request.results.tally.verdicts.total(), "comparison")),
        Text::strong(format!(
            "{} the rule {}",
            clause(holds, "meets", "meet"),
            request.analysis.choice.rule()
        )),
        format!(
            " for every prior in the declared ranges{}; {}.",
            range.unwrap_or_default(),
            listed(&rest)
        ),
    ]
}

fn tiles(request: &Request<'_>) -> Vec<Tile> {
    let kinds = [
        ("holds", "holds", "for every prior"),
        ("prior-sensitive", "prior-sensitive", "for some priors only"),
        ("fails", "fails", "for every prior"),
        ("fails", "no joint signal", "met, but not counted"),
        ("withheld", "withheld", "no posterior is given"),
    ];
    let shown = kinds
        .into_iter()
        .zip(request.counts())
        .filter(|((_, name, _), number)| *number > 0 || *name != "no joint signal");
    shown
        .map(|((tone, name, meaning), number)| Tile { tone, count: count(number), name, meaning })
        .collect()
}
