//! What could make a reader take a result wrongly, raised only where it applies.

use serde_json::json;

use super::outline::Outline;
use crate::report::document::Block;
use crate::report::subject::Subject;
use crate::report::wording::template;
use crate::results::Outcome;

/// `earlier` are the sections before this one. Each kind of note is explained only once.
pub fn of(outline: &Outline<'_>, subject: &Subject<'_>, earlier: &[Subject<'_>]) -> Vec<Block> {
    let (mut notes, mut kinds) = (Vec::new(), Vec::<&str>::new());
    for note in outline.own_notes(subject) {
        let kind: &str = note.into();
        let is_explained = kinds.contains(&kind)
            || earlier.iter().flat_map(Subject::notes).any(|it| <&str>::from(it) == kind);
        kinds.push(kind);
        let kind = (!is_explained).then_some(kind);
        notes.push(json!({ "clause": subject.with_names(note), "kind": kind }));
    }
    let remedy = match &subject.comparison.outcome {
        Outcome::Withheld(cause) => Some(subject.with_names(&cause.remedy())),
        Outcome::Answered(_) => None,
    };
    let facts =
        json!({ "remedy": remedy, "is_on_noise": subject.passes_on_noise(), "notes": notes });
    template!("sections/cautions.md").fill(&facts).blocks()
}
