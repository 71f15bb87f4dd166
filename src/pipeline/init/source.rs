//! The keys of one source, as lines of a spec.

use super::geography::Geography;
use super::yaml::{comment, explained};
use crate::diagnostic::Diagnostic;
use crate::source::{Layout, Needs, ReadPlan, Route, Scale};
use crate::spec::{Role, TraitType};

const COLUMNS_A_LINE: usize = 4;
const EITHER_TYPE: &str = "TODO: quantitative or case-control";

pub fn keys(
    layout: &Layout,
    partner: Option<&Layout>,
    geography: &Geography,
    side: usize,
) -> Vec<String> {
    let mut lines = reading(layout);
    if matches!(layout.route, Route::Estimates { .. } | Route::Scores) {
        let kind = layout.trait_type();
        lines.push(match kind {
            Some((TraitType::Quantitative, reason)) => explained("type: quantitative", reason),
            Some((TraitType::CaseControl, reason)) => explained("type: case-control", reason),
            None => explained("type:", EITHER_TYPE),
        });
        let kind = kind.map(|(kind, _)| kind);
        lines.extend(match layout.route {
            Route::Scores => for_scores(layout, partner, kind),
            _ => for_estimates(layout, kind),
        });
    }
    if let Some((build, reason)) = &geography.builds[side] {
        lines.push(explained(&format!("build: {build}"), reason));
    } else if geography.needs_one_build {
        let reason = "without shared rsIDs, a build other than the other file's needs `liftover`";
        lines.push(explained("build:", reason));
    }
    if let (true, Some((target, _))) = (geography.lifted == Some(side), &geography.builds[1 - side])
    {
        let reason = format!("TODO: a chain file to {target}, since the files cannot pair by rsID");
        lines.push(explained("liftover:", &reason));
    }
    if layout.columns.has(Role::Feature) {
        lines.push(explained("# features: [...]", "to use only some of those in a locus"));
    }
    lines.push(explained("# origin: ...", "a citation or accession, for the report"));
    lines
}

/// For a file whose header was not understood.
pub fn unrecognised(error: &Diagnostic) -> Vec<String> {
    vec![
        comment(error.cause()),
        explained(
            "columns: {}",
            "TODO: the file's own names, such as {id: Marker, beta: B1, se: S1}",
        ),
        explained("type:", EITHER_TYPE),
    ]
}

fn reading(layout: &Layout) -> Vec<String> {
    let plan = ReadPlan::statistics(layout, Needs { frequency: true, sample_size: true });
    let used = layout.columns.iter().filter(|&(role, _)| plan.uses(role, layout));
    let mut roles: Vec<String> =
        used.map(|(role, column)| format!("{role}: {}", layout.name(column))).collect();
    if let Route::Signals(signals) = &layout.route {
        roles.push(format!("and {} SuSiE effects", signals.len()));
    }
    let opening =
        format!("Format: {}. A `columns` map would override any of these:", layout.format);
    let listed = roles.chunks(COLUMNS_A_LINE).map(|roles| format!("  {}", roles.join(", ")));
    let doubts =
        layout.undecided.iter().map(|(_, doubt)| format!("Not read, as {}.", doubt.cause()));
    [opening].into_iter().chain(listed).chain(doubts).map(|line| comment(&line)).collect()
}

fn has_n(layout: &Layout) -> bool {
    layout.has_sample_sizes() || layout.header.n.is_some()
}

fn for_estimates(layout: &Layout, kind: Option<TraitType>) -> Vec<String> {
    let estimated =
        explained("# sd: 1", "if it was standardised; else it is estimated from frequency and n");
    let or_n = if layout.has_frequencies() { ", or else give `n`" } else { "" };
    match (kind, layout.implied_n()) {
        (Some(TraitType::CaseControl), _) => Vec::new(),
        _ if layout.scale == Scale::Standardised => {
            vec![explained("sd: 1", "this format's traits are published as standard normals")]
        }
        _ if has_n(layout) && layout.has_frequencies() => vec![estimated],
        (_, Some(n)) => {
            vec![explained(&format!("n: {n}"), "from the counts of minor alleles"), estimated]
        }
        (Some(_), None) => {
            vec![explained("sd:", &format!("TODO: the trait's SD, 1 if standardised{or_n}"))]
        }
        (None, None) => {
            vec![explained("sd:", &format!("if quantitative: its SD, 1 if standardised{or_n}"))]
        }
    }
}

fn for_scores(layout: &Layout, partner: Option<&Layout>, kind: Option<TraitType>) -> Vec<String> {
    let mut lines = Vec::new();
    if !has_n(layout) {
        lines.push(match layout.implied_n() {
            Some(n) => explained(&format!("n: {n}"), "from the counts of minor alleles"),
            None => explained("n:", "TODO: the sample size, since the file has no standard errors"),
        });
    }
    if kind != Some(TraitType::Quantitative)
        && !layout.has_case_counts()
        && layout.header.cases.is_none()
    {
        let when = if kind.is_some() { "TODO" } else { "if case-control" };
        lines.push(explained("cases:", &format!("{when}: how many of the sample are cases")));
    }
    if !layout.has_frequencies() {
        lines.push(comment(match partner.is_some_and(Layout::has_frequencies) {
            true => "It has no allele frequencies, so the other file's will be used.",
            false => "TODO: without standard errors, one of the files needs a `frequency` column.",
        }));
    }
    lines
}
