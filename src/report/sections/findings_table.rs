//! The tables of findings and of comparisons, in which every H4 stands beside its range.

use serde_json::json;

use super::outline::Outline;
use crate::per_trait::Trait;
use crate::phrases::phrase;
use crate::report::document::{Block, DASH, Table, TableCell, Text, row, text};
use crate::report::numbers::{Notation, extremes, percent};
use crate::report::subject::{Subject, badge};
use crate::report::wording::template;
use crate::report::{Request, sentences, short_names};
use crate::results::{Conclusion, Note, Outcome};
use crate::sensitivity::Verdict;

/// The one table that has every listed finding.
pub fn findings(outline: &Outline<'_>) -> Vec<Block> {
    let subjects = &outline.findings;
    let Some(first) = subjects.first() else { return Vec::new() };
    let has_variants = subjects.iter().any(|it| it.shared().is_some());
    let notation = tipping_notation(subjects);
    let mut table = Table::new("results", Vec::new()).sortable();
    for (subject, name) in subjects.iter().zip(short_names::of_findings(subjects)) {
        let [h4, range] = h4_cells(subject);
        let mut row = row![outline.link(subject, name), conclusion(outline, subject), h4, range];
        if has_variants {
            row.push(variant(subject).into());
        }
        row.push(tipping(subject, notation));
        table.rows.push(row);
        table.search.push(search_words(subject));
    }
    // The caption gives what every row has in common, and so does not repeat.
    let has_one_locus = subjects.iter().all(|it| it.comparison.locus == first.comparison.locus);
    let mut common_labels = Vec::new();
    for side in Trait::BOTH {
        if subjects.iter().all(|it| it.names[side].label == first.names[side].label) {
            common_labels.push(first.names[side].label);
        }
    }
    let facts = json!({
        "rule": first.choice.rule().to_string(),
        "locus": has_one_locus.then(|| first.locus_name()),
        "traits": common_labels,
        "listed": subjects.len(),
        "total": outline.total,
        "has_signals": subjects.iter().any(Subject::has_siblings),
        "has_variants": has_variants,
    });
    template!("sections/summary.md", "findings").fill(&facts).table("table", table).blocks()
}

/// Every comparison of the detailed findings that stand for several.
pub fn comparisons(request: &Request<'_>, outline: &Outline<'_>) -> Vec<Block> {
    let speakers = outline.sections.iter().filter(|it| it.speaks() && it.has_siblings());
    let (mut subjects, mut total) = (Vec::new(), 0);
    for finding in speakers.filter_map(|it| it.finding) {
        subjects.extend(request.listed_with(&finding.comparison));
        total += finding.comparisons;
    }
    if subjects.is_empty() {
        return Vec::new();
    }
    let notation = tipping_notation(&subjects);
    let mut rows = Vec::new();
    for (subject, name) in subjects.iter().zip(short_names::of_comparisons(&subjects)) {
        let ([h4, range], name) = (h4_cells(subject), outline.link(subject, name));
        rows.push(row![name, verdict(subject), h4, range, tipping(subject, notation)]);
    }
    template!("sections/summary.md", "comparisons")
        .fill(&json!({ "listed": subjects.len(), "total": total }))
        .table("table", Table::new("comparisons", rows).sortable())
        .blocks()
}

/// The verdict, with what the posteriors say where the rule is not met.
fn verdict(subject: &Subject<'_>) -> TableCell {
    let verdict = subject.comparison.verdict_word();
    let mut text = Text::from(match Conclusion::of(subject.comparison) {
        Conclusion::NoSignal if subject.passes_on_noise() => Note::NoJointSignal.to_string(),
        Conclusion::NoSignal => phrase!("comparisons.no-signal", verdict),
        Conclusion::Distinct => phrase!("comparisons.distinct", verdict),
        Conclusion::Inconclusive => phrase!("comparisons.inconclusive", verdict),
        _ => verdict.to_owned(),
    });
    if let Some(cause) = sentences::cause(subject) {
        text.push(Text::aside(cause));
    }
    let order = match subject.comparison.verdict_as_finding() {
        Some(Verdict::Holds) => 0.0,
        Some(Verdict::PriorSensitive) => 1.0,
        Some(Verdict::Fails) => 2.0,
        None => 3.0,
    };
    TableCell::keyed(text, order)
}

/// A finding that has a section gets its remedy and its lesser notes there.
fn conclusion(outline: &Outline<'_>, subject: &Subject<'_>) -> TableCell {
    let (conclusion, has_section) = (subject.conclusion(), outline.has_section(subject));
    let mut clauses = vec![match (conclusion, &subject.comparison.outcome) {
        (_, Outcome::Withheld(cause)) if has_section => subject.with_names(cause),
        (_, Outcome::Withheld(cause)) => subject.with_names(&cause.with_remedy()),
        (Conclusion::NoSignal, _) => {
            sentences::lack(subject).unwrap_or_else(|| Note::NoJointSignal.to_string())
        }
        (Conclusion::PriorDependent, _) => phrase!("findings.prior-sensitive").to_owned(),
        _ => phrase!("findings.rule", verdict = subject.comparison.verdict_word()),
    }];
    if subject.passes_on_noise() {
        clauses.push(phrase!("findings.on-noise").to_owned());
    }
    if has_section {
        clauses.extend(sentences::caveats(subject));
    } else {
        clauses.extend(outline.own_notes(subject).into_iter().map(|it| subject.with_names(it)));
    }
    let text = text![badge(conclusion), Text::aside(clauses.join("; "))];
    TableCell::keyed(text, f64::from(conclusion as u8))
}

/// H4 at the declared priors, and its range.
fn h4_cells(subject: &Subject<'_>) -> [TableCell; 2] {
    let Some(h4) = subject.h4() else {
        return [TableCell::without_number(), TableCell::without_number()];
    };
    [TableCell::keyed(percent(h4.value), h4.value), TableCell::keyed(extremes(h4, percent), h4.min)]
}

fn variant(subject: &Subject<'_>) -> Text {
    let Some(shared) = subject.shared() else { return DASH.into() };
    text![shared.variant.name(), Text::aside(shared.direction.in_words())]
}

fn tipping_notation(subjects: &[Subject<'_>]) -> Notation {
    Notation::of(subjects.iter().filter_map(|it| it.sensitivity()?.tipping_point()))
}

fn tipping(subject: &Subject<'_>, notation: Notation) -> TableCell {
    let Some(sensitivity) = subject.sensitivity() else { return TableCell::without_number() };
    let key = sensitivity.tipping_point().unwrap_or(f64::NAN);
    TableCell::keyed(sentences::tipping_point_in(notation, sensitivity, 3), key)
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
    let variant =
        subject.shared().map(|it| format!("{} {}", it.variant.name(), it.direction.in_words()));
    words.extend(variant.as_deref());
    words.dedup();
    words.join(" ")
}
