//! Names for a list of comparisons that leave out whatever all of them have in common.

use foldhash::HashMap;

use super::subject::Subject;
use super::trait_name::TraitName;
use crate::per_trait::Trait;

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
    let locus_varies = subjects.iter().any(|it| it.comparison.locus != first.comparison.locus);
    let label_varies = Trait::BOTH
        .map(|side| subjects.iter().any(|it| it.names[side].label != first.names[side].label));
    let trait_varies = Trait::BOTH.map(|side| {
        let own = first.names[side].without_signal();
        subjects.iter().any(|it| it.names[side].without_signal() != own)
    });
    let name = |subject: &Subject<'_>, with_ids: bool| {
        let mut parts = Vec::new();
        for side in Trait::BOTH {
            let name = subject.names[side];
            let signal = name.signal.filter(|_| has_signals(subject));
            let is_alone = trait_varies == [false; 2] && (name.gene.is_some() || !locus_varies);
            if trait_varies[side] || is_alone || signal.is_some() {
                parts.push(part(TraitName { signal, ..name }, label_varies[side], with_ids));
            }
        }
        let mut name = parts.join(" × ");
        let is_single = subject.names.iter().all(|it| it.signal.is_none());
        if has_signals(subject) && is_single && subject.finding.is_some_and(|it| it.comparisons > 1)
        {
            name += ", single-signal model";
        }
        match (locus_varies, name.trim_start_matches(", ")) {
            (true, "") => subject.locus.name.clone(),
            (true, name) => format!("{}: {name}", subject.locus.name),
            (false, name) => name.to_owned(),
        }
    };
    // Several probes or transcripts of one gene have the same symbol.
    let names: Vec<String> = subjects.iter().map(|it| name(it, false)).collect();
    let mut copies: HashMap<&str, usize> = HashMap::default();
    names.iter().for_each(|name| *copies.entry(name).or_default() += 1);
    let distinct = |(subject, short): (&Subject<'_>, &String)| {
        if copies[short.as_str()] > 1 { name(subject, true) } else { short.clone() }
    };
    subjects.iter().zip(&names).map(distinct).collect()
}

fn part(name: TraitName<'_>, with_label: bool, with_id: bool) -> String {
    let mut part = if with_label { name.without_signal().full() } else { name.short() };
    if let Some(id) = name.id.filter(|_| with_id && name.id != name.gene) {
        part += &format!(" [{id}]");
    }
    if let Some(signal) = name.signal {
        part += &format!(" signal {signal}");
    }
    part
}
