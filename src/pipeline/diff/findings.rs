//! How the findings of two reports differ.

use foldhash::HashMap;
use serde::Serialize;

use crate::audit::RecordedFindings;
use crate::audit::saved_findings::SavedFinding;
use crate::report::revision::{FindingChangeFacts, Labels, finding_name, h4};

/// No letter lists more. The rest are counted.
const MOST_NAMED: usize = 500;
/// A smaller shift in H4 does not show in three digits.
const NOTICEABLE_SHIFT: f64 = 0.0005;

#[derive(Default, Serialize)]
pub struct FindingDifferences {
    before: usize,
    after: usize,
    /// How many of each hold.
    held: usize,
    hold: usize,
    /// How many verdicts changed, counting a new or a dropped finding that passes the rule.
    pub changed: usize,
    sentences: Vec<String>,
    /// New and dropped findings that do not pass the rule.
    added: usize,
    dropped: usize,
    /// Findings with the same verdict, but another conclusion, direction or variant.
    reworded: Vec<Reworded>,
    /// How many kept their verdict while H4 moved, and the one that moved most.
    shifted: usize,
    largest_shift: Option<Shift>,
}

#[derive(Serialize)]
struct Reworded {
    name: String,
    /// `conclusion`, `direction` or `variant`.
    what: &'static str,
    from: String,
    to: String,
}

#[derive(Serialize)]
struct Shift {
    name: String,
    from: String,
    to: String,
}

impl FindingDifferences {
    pub fn between(old: Vec<SavedFinding>, new: Vec<SavedFinding>, labels: &Labels) -> Self {
        let holding =
            |all: &[SavedFinding]| all.iter().filter(|it| it.recorded.verdict == "holds").count();
        let (before, after, held, hold) = (old.len(), new.len(), holding(&old), holding(&new));
        let mut all = Self { before, after, held, hold, ..Self::default() };
        let mut unpaired: HashMap<_, _> = old.iter().map(|it| (it.recorded.key(), it)).collect();
        let mut largest = NOTICEABLE_SHIFT;
        for now in &new {
            let Some(then) = unpaired.remove(&now.recorded.key()) else {
                all.added += usize::from(!now.recorded.passes());
                continue;
            };
            if then.recorded.verdict != now.recorded.verdict {
                continue;
            }
            let name = || finding_name(&now.recorded, labels);
            for (what, from, to) in [
                ("conclusion", &then.conclusion, &now.conclusion),
                ("direction", &then.direction, &now.direction),
                ("variant", &then.variant, &now.variant),
            ] {
                if from != to
                    && !from.is_empty()
                    && !to.is_empty()
                    && all.reworded.len() < MOST_NAMED
                {
                    all.reworded.push(Reworded {
                        name: name(),
                        what,
                        from: from.to_string(),
                        to: to.to_string(),
                    });
                }
            }
            let Some((from, to)) = then.recorded.h4.zip(now.recorded.h4) else { continue };
            let shift = from.iter().zip(to).map(|(from, to)| (from - to).abs()).fold(0.0, f64::max);
            all.shifted += usize::from(shift > NOTICEABLE_SHIFT);
            if shift > largest {
                largest = shift;
                all.largest_shift =
                    Some(Shift { name: name(), from: h4(&then.recorded), to: h4(&now.recorded) });
            }
        }
        all.dropped = unpaired.values().filter(|it| !it.recorded.passes()).count();

        let [old, new] = [old, new].map(|saved| RecordedFindings {
            list: saved.into_iter().map(|it| it.recorded).collect(),
            is_whole: true,
            is_cut_short: false,
        });
        let changes = new.changes_since(&old);
        let named = changes.iter().take(MOST_NAMED);
        all.sentences = named.map(|it| FindingChangeFacts::of(it, labels).sentence()).collect();
        all.changed = changes.len();
        all
    }
}
