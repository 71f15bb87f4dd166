//! What differs between two entries.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::entry::{Inputs, LedgerPlan, PlannedPrior, PlannedPriors};
use super::moves::{PATH_KEYS, name_the_same_data};
use crate::phrases::phrase;

/// Of a checksum, this many digits tell two files apart at a glance.
const SHORT_HASH: usize = 12;

/// One thing that differs.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    pub kind: ChangeKind,
    /// Such as `p12` or `sd of gwas`.
    pub subject: String,
    pub from: Option<String>,
    pub to: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    /// A prior or the rule, whose earlier value can be tried on today's data.
    Choice,
    /// Weights can be left out to try an earlier choice, but not put back.
    Weights,
    Setting,
    /// A path, which is a setting like any other unless it turns out to be a move.
    Path,
    Data,
    /// The same contents under another path.
    Move,
    Justification,
}

impl ChangeKind {
    /// Whether it leaves the plan as it was.
    pub fn is_of_data(self) -> bool {
        matches!(self, Self::Data | Self::Move)
    }
}

/// Each value, by its kind, its subject and, where a subject has many, a key.
type PlanValues = BTreeMap<(ChangeKind, String, String), String>;

impl LedgerPlan {
    pub fn changes_since(&self, earlier: &Self) -> Vec<Change> {
        if self == earlier {
            return Vec::new();
        }
        differences(&earlier.values(), &self.values())
    }

    /// The priors and the rule, as changes from nothing.
    pub fn choices(&self) -> Vec<Change> {
        let mut all = differences(&PlanValues::new(), &self.values());
        all.retain(|change| matches!(change.kind, ChangeKind::Choice | ChangeKind::Weights));
        all
    }

    fn values(&self) -> PlanValues {
        let mut values = PlanValues::new();
        let mut priors =
            Vec::from(self.priors.named().map(|(name, prior)| (name.to_owned(), prior)));
        let mut put = |kind, subject: &str, key: &str, value: &str| {
            values.insert((kind, subject.to_owned(), key.to_owned()), value.to_owned());
        };
        put(ChangeKind::Choice, "rule", "", &self.rule);
        for pair in &self.pairs {
            let name = phrase!("subject.pair", first = pair.traits[0], second = pair.traits[1]);
            put(ChangeKind::Setting, "pair", &name, &name);
            for (prior, own) in pair.priors.iter().flat_map(PlannedPriors::named) {
                priors.push((phrase!("subject.prior-of-pair", prior, pair = name), own));
            }
        }
        for locus in &self.loci {
            // A BED file is listed under its checksum, so only its path can differ.
            match locus.strip_prefix("those of ").and_then(|it| it.rsplit_once(" (SHA-256 ")) {
                Some((_, checksum)) => put(ChangeKind::Setting, "locus", checksum, locus),
                None => put(ChangeKind::Setting, "locus", locus, locus),
            }
        }
        for (name, source) in &self.sources {
            let subject = |key: &str| phrase!("subject.of", key, name);
            if let Some(prior) = &source.effect_sd {
                priors.push((subject("effect_sd"), prior));
            }
            if let Some(column) = &source.weights {
                put(ChangeKind::Weights, &subject("weights"), "", &phrase!("value.column", column));
            }
            for (key, value) in &source.settings {
                let kind = if PATH_KEYS.contains(&key.as_str()) {
                    ChangeKind::Path
                } else {
                    ChangeKind::Setting
                };
                put(kind, &subject(key), "", value);
            }
        }
        for (subject, prior) in priors {
            put(ChangeKind::Choice, &subject, "", &prior_in_full(prior.value, prior.range));
            let reason = format!("“{}”", prior.justification);
            put(ChangeKind::Justification, &phrase!("subject.justification", subject), "", &reason);
        }
        values
    }
}

impl PlannedPriors {
    fn named(&self) -> [(&str, &PlannedPrior); 3] {
        [("p1", &self.p1), ("p2", &self.p2), ("p12", &self.p12)]
    }
}

/// With every digit, since a change in any of them is a change.
pub fn prior_in_full(value: f64, range: Option<[f64; 2]>) -> String {
    let in_full = |it: f64| if it >= 1e-3 { it.to_string() } else { format!("{it:e}") };
    let value = in_full(value);
    let Some([low, high]) = range.map(|ends| ends.map(in_full)) else { return value };
    phrase!("value.ranged", value, low, high)
}

/// What differs between two plans and between their data, each given with the checksums known for it.
pub fn changes_between(
    earlier: (&LedgerPlan, &Inputs),
    later: (&LedgerPlan, &Inputs),
) -> Vec<Change> {
    let mut changes = later.0.changes_since(earlier.0);
    for change in &mut changes {
        let (Some(from), Some(to)) = (&change.from, &change.to) else { continue };
        let is_move = match change.kind {
            ChangeKind::Path => name_the_same_data((from, earlier.1), (to, later.1)),
            _ => change.subject == "locus",
        };
        if is_move {
            change.kind = ChangeKind::Move;
        }
    }
    changes.extend(data_changes(earlier.1, later.1));
    changes
}

/// A file that appears or goes shows as a change of the plan, so only new contents are listed here.
fn data_changes(earlier: &Inputs, later: &Inputs) -> impl Iterator<Item = Change> {
    let short = |hash: &String| {
        Some(phrase!("value.checksum", digits = hash.get(..SHORT_HASH).unwrap_or(hash)))
    };
    later.iter().filter_map(move |(path, now)| {
        let then = earlier.get(path).filter(|&then| then != now)?;
        let subject = phrase!("subject.data", path);
        Some(Change { kind: ChangeKind::Data, subject, from: short(then), to: short(now) })
    })
}

fn differences(earlier: &PlanValues, later: &PlanValues) -> Vec<Change> {
    let keys: BTreeSet<_> = earlier.keys().chain(later.keys()).collect();
    let changes = keys.into_iter().map(|key| Change {
        kind: key.0,
        subject: key.1.clone(),
        from: earlier.get(key).cloned(),
        to: later.get(key).cloned(),
    });
    let mut changes: Vec<Change> = changes.filter(|change| change.from != change.to).collect();
    changes.sort_by_cached_key(|change| (change.kind, in_usual_order(&change.subject)));
    changes
}

/// Sorts p12 after p2.
pub fn in_usual_order(subject: &str) -> String {
    subject.replacen("p12", "p3", 1)
}
