//! The table of comparisons, in which every H4 stands beside its range.

use crate::diagnostic::listed;
use crate::per_trait::Trait;
use crate::report::document::{Block, Cell, Style, Table, Text, text};
use crate::report::numbers::{self, count, counted, percent};
use crate::report::subject::{self, Subject};
use crate::report::{Request, sentences};
use crate::results::{Note, Outcome};

pub fn table(request: &Request<'_>, id: &str, subjects: &[Subject<'_>]) -> Block {
    // Notes on how the data were matched go into the caption when every row has them.
    let is_general = |note: &&Note| {
        matches!(note, Note::BuildsDiffer | Note::BorrowedFrequencies { .. })
            && subjects
                .iter()
                .all(|subject| subject.notes().contains(note) || subject.sensitivity().is_none())
    };
    let general: Vec<&Note> = subjects[0].notes().iter().filter(is_general).collect();
    let rows = subjects
        .iter()
        .zip(subject::short_names(subjects))
        .map(|(subject, name)| row(subject, name, &general));
    Table::new(id, caption(request, subjects, &general))
        .column("Comparison")
        .column("Verdict and leading hypothesis")
        .numbers("H4")
        .numbers("Range of H4")
        .numbers("Tipping p12")
        .sortable()
        .rows(rows)
}

fn row(subject: &Subject<'_>, name: String, general: &[&Note]) -> [Cell; 5] {
    let name = if subject.detail.is_some() {
        Text::link(&format!("#{}", subject.anchor()), name)
    } else {
        name.into()
    };
    let mut notes: Vec<String> = subject
        .notes()
        .iter()
        .filter(|note| !general.contains(note))
        .map(Note::to_string)
        .collect();
    let mut verdict = subject.badge();
    let [h4, range, tipping] = match &subject.comparison.outcome {
        Outcome::Answered(sensitivity) => {
            let (h4, leading) = (sensitivity.h4(), sensitivity.leading());
            verdict.push(format!(" {} ({leading})", leading.in_words()));
            [
                Cell::keyed(percent(h4.value), h4.value),
                Cell::keyed(numbers::extremes(h4, percent), h4.min),
                Cell::keyed(
                    sentences::tipping_point(sensitivity),
                    sensitivity.tipping_point().unwrap_or(f64::NAN),
                ),
            ]
        }
        Outcome::Withheld(cause) => {
            notes.insert(0, cause.to_string());
            notes.extend(subject.detail.is_none().then(|| format!("remedy: {}", cause.remedy())));
            ["–"; 3].map(|dash| Cell::keyed(dash, f64::NAN))
        }
    };
    if !notes.is_empty() {
        verdict.push(Text::styled(Style::Aside, notes.join("; ")));
    }
    [name.into(), Cell::keyed(verdict, subject.rank() as f64), h4, range, tipping]
}

fn caption(request: &Request<'_>, subjects: &[Subject<'_>], general: &[&Note]) -> Text {
    let (total, first) = (request.results.tally.verdicts.total(), &subjects[0]);
    let mut caption = text![format!("Verdicts under the rule {}", first.choice.rule())];
    if subjects.iter().all(|subject| subject.comparison.locus == first.comparison.locus) {
        caption.push(format!(" at {}", first.locus_name()));
    }
    let fixed = Trait::BOTH
        .into_iter()
        .filter(|&side| subjects.iter().all(|it| it.traits[side].name == first.traits[side].name));
    let fixed: Vec<String> = fixed
        .map(|side| format!("{} (trait {})", first.traits[side].label, side.number()))
        .collect();
    if !fixed.is_empty() {
        caption.push(format!(", for {}", listed(&fixed)));
    }
    caption.push(
        ". H4 is the posterior probability of one shared causal variant at the declared priors, \
         and its range is exact over all declared ranges. The rule's truth changes at the tipping \
         p12.",
    );
    if !general.is_empty() {
        caption.push(format!(
            " In every row, {}.",
            listed(&general.iter().map(ToString::to_string).collect::<Vec<_>>())
        ));
    }
    if total > subjects.len() as u64 {
        caption.push(text![
            format!(
                " These are the {} of {} with the most ",
                count(subjects.len()),
                counted(total, "comparison")
            ),
            Text::link("#methods", "evidence for sharing"),
            ", a choice in which no prior has a part; ",
            Text::code("results.tsv"),
            " has them all, with the cause of any that is withheld."
        ]);
    }
    caption
}
