//! What could make a reader take a result wrongly, raised only where it applies.

use std::mem::discriminant;

use serde::Serialize;

use super::outline::Outline;
use crate::report::document::Block;
use crate::report::wording::template;
use crate::results::{Note, Outcome};

#[derive(Serialize)]
struct CautionFacts {
    /// What would make an answer possible, where it is withheld.
    remedy: Option<String>,
    is_on_noise: bool,
    notes: Vec<NoteFacts>,
}

#[derive(Serialize)]
struct NoteFacts {
    clause: String,
    /// The name of the kind of note, unless an earlier section has explained that kind.
    kind: Option<&'static str>,
}

/// Those of the section at this place in the outline.
pub fn of(outline: &Outline<'_>, place: usize) -> Vec<Block> {
    let (subject, _) = &outline.sections[place];
    let mut notes: Vec<NoteFacts> = Vec::new();
    for note in subject.notes() {
        if *note == Note::NoJointSignal || outline.common_notes.contains(&note) {
            continue;
        }
        let mut earlier = outline.sections[..place].iter().flat_map(|(it, _)| it.notes());
        let is_explained = earlier.any(|it| discriminant(it) == discriminant(note))
            || notes.iter().any(|it| it.kind == Some(note.into()));
        notes.push(NoteFacts {
            clause: subject.with_names(note),
            kind: (!is_explained).then(|| note.into()),
        });
    }
    let remedy = match &subject.comparison.outcome {
        Outcome::Withheld(cause) => Some(subject.with_names(&cause.remedy())),
        Outcome::Answered(_) => None,
    };
    let facts = CautionFacts { remedy, is_on_noise: subject.passes_on_noise(), notes };
    template!("sections/cautions.md").fill(&facts).blocks()
}
