//! Names for a list of comparisons that leave out whatever all of them have in common.

use foldhash::HashMap;

use super::subject::Subject;
use super::trait_name::TraitName;
use crate::per_trait::{PerTrait, Trait};
use crate::phrases::phrase;

/// One for each finding, or for each comparison that does not speak for a finding.
pub fn of_findings(subjects: &[Subject<'_>]) -> Vec<String> {
    shorten(subjects, |subject| !subject.speaks())
}

/// With the number of every signal.
pub fn of_comparisons(subjects: &[Subject<'_>]) -> Vec<String> {
    shorten(subjects, |_| true)
}

fn shorten(subjects: &[Subject<'_>], has_signals: fn(&Subject<'_>) -> bool) -> Vec<String> {
    let Some(first) = subjects.first() else { return Vec::new() };
    let varying = VaryingParts {
        locus: subjects.iter().any(|it| it.comparison.locus != first.comparison.locus),
        labels: Trait::BOTH
            .map(|side| subjects.iter().any(|it| it.names[side].label != first.names[side].label)),
        traits: Trait::BOTH.map(|side| {
            let own = first.names[side].without_signal();
            subjects.iter().any(|it| it.names[side].without_signal() != own)
        }),
    };
    let mut names =
        Vec::from_iter(subjects.iter().map(|it| varying.name(it, has_signals(it), false)));
    // Several probes or transcripts of one gene have the same symbol.
    let mut copies: HashMap<String, usize> = HashMap::default();
    for name in &names {
        *copies.entry(name.clone()).or_default() += 1;
    }
    for (subject, name) in subjects.iter().zip(&mut names) {
        if copies[name] > 1 {
            *name = varying.name(subject, has_signals(subject), true);
        }
    }
    names
}

/// Which parts of a name are not the same throughout the list.
struct VaryingParts {
    locus: bool,
    labels: PerTrait<bool>,
    traits: PerTrait<bool>,
}

impl VaryingParts {
    fn name(&self, subject: &Subject<'_>, with_signals: bool, with_ids: bool) -> String {
        let mut traits = Vec::new();
        for side in Trait::BOTH {
            let name = subject.names[side];
            let name = if with_signals { name } else { name.without_signal() };
            let is_alone = self.traits == [false; 2] && (name.gene.is_some() || !self.locus);
            if self.traits[side] || is_alone || name.signal.is_some() {
                traits.push(part(name, self.labels[side], with_ids));
            }
        }
        let mut name = traits.join(" × ");
        if with_signals && subject.comparison.is_single_signal() && subject.has_siblings() {
            name += if name.is_empty() { "" } else { ", " };
            name += phrase!("name.single-signal-model");
        }
        if !self.locus {
            name
        } else if name.is_empty() {
            subject.locus.name.clone()
        } else {
            format!("{}: {name}", subject.locus.name)
        }
    }
}

fn part(name: TraitName<'_>, with_label: bool, with_id: bool) -> String {
    let mut part = if with_label { name.without_signal().full() } else { name.short() };
    if let Some(id) = name.id.filter(|_| with_id && name.id != name.gene) {
        part += &format!(" [{id}]");
    }
    if let Some(signal) = name.signal {
        part += &format!(" {}", phrase!("name.signal", signal));
    }
    part
}
