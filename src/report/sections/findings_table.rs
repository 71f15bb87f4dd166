//! The tables of findings and of comparisons, in which every H4 stands beside its range.

use serde::Serialize;

use super::outline::Outline;
use crate::per_trait::Trait;
use crate::report::document::{Block, Cell, Style, Table, Text, text};
use crate::report::numbers::{Notation, extremes, percent};
use crate::report::subject::Subject;
use crate::report::wording::template;
use crate::report::{Request, sentences, short_names};
use crate::results::{Conclusion, Direction, Note, Outcome};

#[derive(Serialize)]
struct CaptionFacts {
    rule: String,
    /// What every row has in common, and so does not repeat.
    locus: Option<String>,
    traits: Vec<String>,
    listed: usize,
    total: u64,
    has_signals: bool,
}

/// The one table that has every listed finding.
pub fn findings(outline: &Outline<'_>) -> Vec<Block> {
    let subjects = &outline.findings;
    let Some(first) = subjects.first() else { return Vec::new() };
    let is_common =
        |side: &Trait| subjects.iter().all(|it| it.names[*side].label == first.names[*side].label);
    let facts = CaptionFacts {
        rule: first.choice.rule().to_string(),
        locus: subjects
            .iter()
            .all(|it| it.comparison.locus == first.comparison.locus)
            .then(|| first.locus_name()),
        traits: Trait::BOTH
            .into_iter()
            .filter(is_common)
            .map(|it| first.names[it].label.to_owned())
            .collect(),
        listed: subjects.len(),
        total: outline.total,
        has_signals: subjects.iter().any(|it| it.finding.is_some_and(|it| it.comparisons > 1)),
    };
    let has_variants = subjects.iter().any(|it| it.shared().is_some());
    let mut table = Table::new("results", "").column("Finding").column("Conclusion");
    table = table.numbers("H4").numbers("Range of H4");
    if has_variants {
        table = table.column("Shared variant");
    }
    table.search = subjects.iter().map(search_words).collect();
    let notation = tipping_notation(subjects);
    let rows = subjects.iter().zip(short_names::of_findings(subjects)).map(|(subject, name)| {
        let mut row = vec![outline.link(subject, name).into(), conclusion(outline, subject)];
        row.extend(h4_cells(subject));
        if has_variants {
            row.push(variant(subject));
        }
        row.push(tipping(subject, notation));
        row
    });
    let table = table.numbers("Tipping p12").sortable().rows(rows);
    template!("sections/summary.md", "findings").fill(&facts).place("table", [table]).blocks()
}

/// Every comparison of the detailed findings that stand for several.
pub fn comparisons(request: &Request<'_>, outline: &Outline<'_>) -> Vec<Block> {
    let findings =
        outline.sections.iter().filter(|(it, _)| it.speaks()).filter_map(|(it, _)| it.finding);
    let (mut subjects, mut total) = (Vec::new(), 0);
    for finding in findings.filter(|it| it.comparisons > 1) {
        let members = request.results.listed.iter().filter(|it| finding.includes(it));
        subjects.extend(members.map(|it| request.subject(it)));
        total += finding.comparisons;
    }
    if subjects.is_empty() {
        return Vec::new();
    }
    let notation = tipping_notation(&subjects);
    let rows =
        subjects.iter().zip(short_names::of_comparisons(&subjects)).map(|(subject, name)| {
            let [h4, range] = h4_cells(subject);
            let mut verdict = Text::from(verdict(subject));
            if let Some(cause) = sentences::cause(subject) {
                verdict.push(Text::styled(Style::Aside, cause));
            }
            let verdict = Cell::keyed(verdict, subject.rank() as f64);
            [outline.link(subject, name).into(), verdict, h4, range, tipping(subject, notation)]
        });
    let table = Table::new("comparisons", "").column("Comparison").column("Verdict");
    let table =
        table.numbers("H4").numbers("Range of H4").numbers("Tipping p12").sortable().rows(rows);
    let facts = serde_json::json!({ "listed": subjects.len(), "total": total });
    template!("sections/summary.md", "comparisons").fill(&facts).place("table", [table]).blocks()
}

/// The verdict, with what the posteriors say where the rule is not met.
fn verdict(subject: &Subject<'_>) -> String {
    let word = subject.comparison.verdict_word();
    match Conclusion::of(subject.comparison) {
        Conclusion::NoSignal if subject.passes_on_noise() => "no joint signal".to_owned(),
        Conclusion::NoSignal => format!("{word}: no joint signal"),
        Conclusion::Distinct => format!("{word}: distinct variants"),
        Conclusion::Inconclusive => format!("{word}: inconclusive"),
        _ => word.to_owned(),
    }
}

fn conclusion(outline: &Outline<'_>, subject: &Subject<'_>) -> Cell {
    let meaning = match (subject.conclusion(), &subject.comparison.outcome) {
        (_, Outcome::Withheld(cause)) if outline.has_section(subject) => subject.with_names(cause),
        (_, Outcome::Withheld(cause)) => {
            subject.with_names(&format!("{cause} (remedy: {})", cause.remedy()))
        }
        (Conclusion::NoSignal, _) => {
            sentences::lack(subject).unwrap_or_else(|| "no joint signal".to_owned())
        }
        (Conclusion::PriorDependent, _) => "the rule is prior-sensitive".to_owned(),
        _ => format!("the rule {}", subject.comparison.verdict_word()),
    };
    // A section gives its own notes in full.
    let mut notes = sentences::caveats(subject);
    if !outline.has_section(subject) {
        let is_told =
            |note: &Note| *note == Note::NoJointSignal || outline.common_notes.contains(&note);
        notes = subject
            .notes()
            .into_iter()
            .filter(|it| !is_told(it))
            .map(|it| subject.with_names(it))
            .collect();
    }
    notes.insert(0, meaning);
    if subject.passes_on_noise() {
        notes.insert(1, "noise alone can meet the rule here".to_owned());
    }
    let text = text![subject.badge(), Text::styled(Style::Aside, notes.join("; "))];
    Cell::keyed(text, f64::from(subject.conclusion() as u8))
}

/// H4 at the declared priors, and its range.
fn h4_cells(subject: &Subject<'_>) -> [Cell; 2] {
    match subject.sensitivity().map(|it| it.h4()) {
        Some(h4) => {
            [Cell::keyed(percent(h4.value), h4.value), Cell::keyed(extremes(h4, percent), h4.min)]
        }
        None => ["–"; 2].map(|dash| Cell::keyed(dash, f64::NAN)),
    }
}

fn variant(subject: &Subject<'_>) -> Cell {
    let Some(shared) = subject.shared() else { return "–".into() };
    text![shared.variant.name(), Text::styled(Style::Aside, direction_words(shared.direction))]
        .into()
}

pub fn direction_words(direction: Direction) -> &'static str {
    match direction {
        Direction::Same => "same direction",
        Direction::Opposite => "opposite directions",
        _ => "direction unknown",
    }
}

fn tipping_notation(subjects: &[Subject<'_>]) -> Notation {
    Notation::of(subjects.iter().filter_map(|it| it.sensitivity()?.tipping_point()))
}

fn tipping(subject: &Subject<'_>, notation: Notation) -> Cell {
    let Some(sensitivity) = subject.sensitivity() else { return Cell::keyed("–", f64::NAN) };
    let key = sensitivity.tipping_point().unwrap_or(f64::NAN);
    Cell::keyed(sentences::tipping_point_in(notation, sensitivity, 3), key)
}

/// What the page's filter finds a row by. Notes are left out, since they may name other verdicts.
fn search_words(subject: &Subject<'_>) -> String {
    let mut words = vec![subject.locus.name.as_str(), subject.conclusion().in_words()];
    if !subject.passes_on_noise() {
        words.push(subject.comparison.verdict_word());
    }
    for name in &subject.names {
        words.extend([Some(name.label), name.gene, name.id, name.tissue].into_iter().flatten());
    }
    let variant = subject
        .shared()
        .map(|it| format!("{} {}", it.variant.name(), direction_words(it.direction)));
    words.extend(variant.as_deref());
    words.dedup();
    words.join(" ")
}
