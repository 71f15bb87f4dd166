//! Generated prose about one comparison, fit for a paper's Results.

use super::document::{Text, text};
use super::grid;
use super::numbers::{self, percent, significant, span, typed};
use super::subject::Subject;
use crate::diagnostic::listed;
use crate::per_trait::Trait;
use crate::results::{Note, Outcome};
use crate::sensitivity::{Hypothesis, Sensitivity, Verdict};

/// One sentence with the value, its range and the verdict.
pub fn result(subject: &Subject<'_>) -> String {
    let (locus, traits) = (subject.locus_name(), subject.title());
    let sensitivity = match &subject.comparison.outcome {
        Outcome::Answered(sensitivity) => sensitivity,
        Outcome::Withheld(cause) => {
            return format!("At {locus}, the comparison of {traits} is withheld, because {cause}.");
        }
    };
    let h4 = sensitivity.h4();
    let [value, min, max] = [h4.value, h4.min, h4.max].map(percent);
    let extremes =
        if min == max { " and for all".to_owned() } else { format!(", and {min} to {max} for") };
    format!(
        "At {locus}, the posterior probability that {traits} share a causal variant (H4) is \
         {value} at p12 = {}{extremes} {}; {}{}.",
        typed(subject.choice.priors().p12().value()),
        ranges(subject),
        verdict(subject, sensitivity),
        caveats(subject),
    )
}

/// The same, after its verdict.
pub fn with_badge(subject: &Subject<'_>) -> Text {
    text![subject.badge(), " ", result(subject)]
}

/// What must travel with a verdict wherever it is quoted.
fn caveats(subject: &Subject<'_>) -> String {
    let mut caveats = Vec::from_iter(
        subject.without_signal().map(|who| format!("{who} of its own, so H4 rests on the prior")),
    );
    caveats.extend(subject.notes().iter().filter_map(|note| match note {
        Note::NarrowRange => Some("the p12 range is narrow".to_owned()),
        Note::EvidenceLost { .. } | Note::ImprovedByChange { .. } => Some(note.to_string()),
        _ => None,
    }));
    if caveats.is_empty() {
        String::new()
    } else {
        format!("; however, {}", caveats.join(", and "))
    }
}

/// `p12 from a to b and p1 from c to d`.
fn ranges(subject: &Subject<'_>) -> String {
    let all = [("p12".to_owned(), subject.choice.priors().p12())]
        .into_iter()
        .chain(subject.other_ranges());
    listed(
        &all.map(|(name, prior)| format!("{name} from {}", span(prior.bounds())))
            .collect::<Vec<_>>(),
    )
}

fn verdict(subject: &Subject<'_>, sensitivity: &Sensitivity) -> String {
    let (rule, leading) = (subject.choice.rule(), leading(subject, sensitivity.leading()));
    let clause = match sensitivity.verdict() {
        Verdict::Holds => format!("the rule {rule} holds throughout"),
        Verdict::Fails => format!("the rule {rule} fails throughout"),
        Verdict::PriorSensitive => {
            format!("the rule {rule} is prior-sensitive, {}", where_met(subject, sensitivity))
        }
    };
    match subject.passes_on_noise() {
        true => format!(
            "{clause}, but there is no joint signal, and the likeliest explanation is {leading}"
        ),
        false => format!("{clause}, and the likeliest explanation is {leading}"),
    }
}

fn where_met(subject: &Subject<'_>, sensitivity: &Sensitivity) -> String {
    let [low, high] = subject.choice.priors().p12().bounds();
    let others = if subject.other_ranges().is_empty() {
        ""
    } else {
        " with the other priors at their values"
    };
    let edges = grid::passing(sensitivity).unwrap_or([0.0; 2]);
    let [from, to] = edges.map(|edge| significant(edge, 4));
    match edges.map(|edge| low < edge && edge < high) {
        [true, true] => format!("being met only for p12 from {from} to {to}{others}"),
        [true, false] => format!("being met only for p12 above {from}{others}"),
        [false, true] => format!("being met only for p12 below {to}{others}"),
        [false, false] => "being met in only part of those ranges".to_owned(),
    }
}

fn leading(subject: &Subject<'_>, hypothesis: Hypothesis) -> String {
    let words = match hypothesis {
        Hypothesis::H0 => "no signal for either trait".to_owned(),
        Hypothesis::H1 => format!("a signal for {} alone", subject.trait_name(Trait::One)),
        Hypothesis::H2 => format!("a signal for {} alone", subject.trait_name(Trait::Two)),
        Hypothesis::H3 => "two distinct variants".to_owned(),
        Hypothesis::H4 => "one shared variant".to_owned(),
    };
    format!("{words} ({hypothesis})")
}

/// Where the rule's truth changes, and how far that is from the declared range.
pub fn tipping(subject: &Subject<'_>, sensitivity: &Sensitivity) -> String {
    let others = if subject.other_ranges().is_empty() {
        ""
    } else {
        ", with the other priors at their values"
    };
    let (Some(tipping), Some([from, to])) =
        (sensitivity.tipping_point(), grid::passing(sensitivity))
    else {
        let truth = if grid::passing(sensitivity).is_some() { "met" } else { "not met" };
        return format!("There is no tipping point: the rule is {truth} whatever p12 is{others}.");
    };
    let [low, high] = subject.choice.priors().p12().bounds();
    let place = match tipping {
        0.0 => "far below the declared range".to_owned(),
        at if at < low => {
            format!("a factor of {} below the declared range", significant(low / at, 3))
        }
        at if at > high => {
            format!("a factor of {} above the declared range", significant(at / high, 3))
        }
        _ => "inside the declared range".to_owned(),
    };
    let side = match (from < tipping, to < 1.0) {
        (true, _) => "below it".to_owned(),
        (false, true) if to > tipping => format!("from there up to {}", significant(to, 4)),
        (false, _) => "above it".to_owned(),
    };
    format!(
        "The tipping point is p12 = {}, {place}; the rule is met {side}{others}.",
        tipping_point(sensitivity)
    )
}

pub fn tipping_point(sensitivity: &Sensitivity) -> String {
    match sensitivity.tipping_point() {
        None => "none".to_owned(),
        Some(at) if at < 1e-300 => format!("< {}", numbers::power_of_ten(-300)),
        Some(at) => significant(at, 4),
    }
}

/// A clause as a sentence.
pub fn capitalised(clause: &str) -> String {
    let mut characters = clause.trim_end_matches('.').chars();
    characters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(characters)
        .chain(['.'])
        .collect()
}
