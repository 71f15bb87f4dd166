//! What could make a reader take a result wrongly, raised only where it applies.

use crate::report::document::{Text, text};
use crate::report::sentences::capitalised;
use crate::report::subject::Subject;
use crate::results::{Note, Outcome};

pub fn of(subject: &Subject<'_>) -> Vec<Text> {
    let mut cautions = Vec::new();
    if let Outcome::Withheld(cause) = &subject.comparison.outcome {
        cautions.push(text![
            Text::strong("No posterior is given."),
            format!(" To get an answer, {}.", cause.remedy())
        ]);
    }
    cautions.extend(subject.notes().iter().filter_map(|note| explain(subject, note)));
    cautions.extend(subject.without_signal().map(|who| {
        let why = format!(
            " On its own data, {who} here, so it is p12 that turns weak evidence into a sizeable \
             H4."
        );
        text![Text::strong("H4 rests on the prior."), why]
    }));
    if subject.rank() < 2 {
        cautions.push(text![
            Text::strong("A shared variant is not a mechanism."),
            " It does not show that either trait affects the other, and H4 is conditional on the \
             model, the candidate variants and the priors.",
        ]);
    }
    cautions
}

fn explain(subject: &Subject<'_>, note: &Note) -> Option<Text> {
    let why = match note {
        // These are told elsewhere.
        Note::BuildsDiffer | Note::BorrowedFrequencies { .. } | Note::RestsOnPrior { .. } => {
            return None;
        }
        Note::NoJointSignal if subject.passes_on_noise() => {
            " H3 + H4 stays under 50% throughout the range. Noise alone can meet such a rule, so \
             this is not a colocalization."
        }
        Note::NoJointSignal => {
            " H3 + H4 stays under 50% throughout the range, so this is no evidence for distinct \
             variants either."
        }
        Note::NarrowRange => " The verdict has been tested against few priors.",
        Note::HighOddsModestH4 => {
            " The odds compare H4 with H3 alone, and H0, H1 or H2 keeps much of the probability."
        }
        Note::EvidenceLost { .. } => {
            " The result describes only the variants that both sources have."
        }
        _ => "",
    };
    Some(text![Text::strong(capitalised(&note.to_string())), why])
}
