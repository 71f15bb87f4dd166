//! The sentences that state a finding, fit for a paper's Results. `templates/sentences.md` words them.

use serde_json::json;

use super::document::{Text, text};
use super::grid;
use super::numbers::{self, Notation, from_log10, percent, significant, span, typed, with_range};
use super::subject::{Subject, badge};
use super::wording::template;
use crate::per_trait::Trait;
use crate::phrases::phrase;
use crate::results::{Conclusion, Direction, Note, Outcome};
use crate::sensitivity::{Hypothesis, Sensitivity};

/// The conclusion's badge, and one sentence with the traits, the variant, the direction, H4 with
/// its range, and whatever must be quoted with them.
pub fn statement(subject: &Subject<'_>) -> Text {
    text![badge(subject.conclusion()), " ", state(subject, caveats(subject))]
}

/// The same, for a place where the cautions follow in full.
pub fn statement_before_cautions(subject: &Subject<'_>) -> Text {
    text![badge(subject.conclusion()), " ", state(subject, Vec::new())]
}

/// The statement as plain text, with what the rule makes of the declared ranges.
pub fn result(subject: &Subject<'_>) -> String {
    let statement = state(subject, caveats(subject)).plain();
    match subject.sensitivity() {
        Some(sensitivity) => format!("{statement} {}", rule(subject, sensitivity).plain()),
        None => statement,
    }
}

fn state(subject: &Subject<'_>, caveats: Vec<String>) -> Text {
    let sensitivity = subject.sensitivity();
    let posterior = |hypothesis: Hypothesis| {
        let known = Some(sensitivity?.posterior(hypothesis)).filter(|it| !it.value.is_nan());
        known.map(|it| with_range(it, percent))
    };
    let facts = json!({
        "conclusion": subject.conclusion(),
        "traits": Trait::BOTH.map(|side| subject.stated_name(side)),
        "locus": subject.locus_name(),
        "h3": posterior(Hypothesis::H3),
        "h4": posterior(Hypothesis::H4),
        "lack": lack(subject),
        "cause": cause(subject),
        "variant": variant_clause(subject),
        "caveats": caveats,
    });
    template!("sentences.md", "statement").fill(&facts).text()
}

/// Why it is withheld.
pub fn cause(subject: &Subject<'_>) -> Option<String> {
    match &subject.comparison.outcome {
        Outcome::Withheld(cause) => Some(subject.with_names(cause)),
        Outcome::Answered(_) => None,
    }
}

/// The notes that must travel with a conclusion wherever it is quoted.
pub fn caveats(subject: &Subject<'_>) -> Vec<String> {
    let travels = |note: &&Note| match note {
        Note::NarrowRange => subject.conclusion() == Conclusion::Shared,
        Note::RestsOnPrior { .. } => subject.conclusion().claims_sharing(),
        Note::EvidenceLost { .. }
        | Note::ImprovedByChange { .. }
        | Note::SignalsWithheld
        | Note::UnevenSamples { .. }
        | Note::PeakPastEdge { .. } => true,
        _ => false,
    };
    subject.notes().into_iter().filter(travels).map(|note| subject.with_names(note)).collect()
}

/// The likeliest hypothesis in words, with the traits' names.
pub fn leading(subject: &Subject<'_>, hypothesis: Hypothesis) -> String {
    let facts = json!({ "hypothesis": hypothesis.symbol(), "traits": subject.short_names() });
    template!("sentences.md", "hypothesis").plain(&facts)
}

/// Which trait shows no signal, if the likeliest hypothesis says that one does not.
pub fn lack(subject: &Subject<'_>) -> Option<String> {
    let hypothesis = subject.sensitivity()?.known_leading()?;
    let is_joint = matches!(hypothesis, Hypothesis::H3 | Hypothesis::H4);
    (!is_joint).then(|| leading(subject, hypothesis))
}

/// The likeliest shared variant and what it does, for a comparison that claims one.
pub fn variant_clause(subject: &Subject<'_>) -> Option<String> {
    let (variant, direction) =
        likeliest_variant(subject).filter(|_| subject.conclusion().claims_sharing())?;
    let shared = subject.shared();
    let facts = json!({
        "variant": variant,
        "direction": direction.as_str(),
        "allele": shared.and_then(|it| it.effect_allele.as_ref()),
        // Whether that allele raises the first trait, where its effect is known.
        "raises": shared.and_then(|it| Some(it.effects[Trait::One]?.beta > 0.0)),
        "traits": Trait::BOTH.map(|side| affected(subject, side)),
        "is_risk": subject.names.map(|name| name.needs_risk()),
    });
    Some(template!("sentences.md", "variant").plain(&facts))
}

/// What an allele is said to raise or lower.
pub fn affected(subject: &Subject<'_>, side: Trait) -> String {
    let name = subject.short_name(side);
    if subject.names[side].needs_risk() { phrase!("name.risk", name) } else { name }
}

/// The name of the variant that is likeliest given H4, and the direction of its effects.
pub fn likeliest_variant(subject: &Subject<'_>) -> Option<(String, Direction)> {
    if let Some(shared) = subject.shared() {
        return Some((shared.variant.name(), shared.direction));
    }
    let detail = subject.detail?;
    Some((detail.name_of(detail.credible_set().first()?), detail.direction))
}

/// What the rule makes of the declared ranges.
pub fn rule(subject: &Subject<'_>, sensitivity: &Sensitivity) -> Text {
    let p12 = subject.choice.priors().p12();
    let [low, high] = p12.bounds();
    let [met_from, met_to] = grid::passing(sensitivity)
        .unwrap_or([0.0; 2])
        .map(|edge| (low < edge && edge < high).then(|| significant(edge, 4)));
    let mut ranges = Vec::new();
    for (name, prior) in [("p12".to_owned(), p12)].into_iter().chain(subject.other_ranges()) {
        ranges.push(phrase!("name.prior-range", name, span = span(prior.bounds())));
    }
    let is_stated = subject.conclusion() == Conclusion::NoSignal && lack(subject).is_some();
    let facts = json!({
        "rule": subject.choice.rule().to_string(),
        "verdict": sensitivity.verdict(),
        "p12": typed(p12.value()),
        "ranges": ranges,
        // The ends of the part of the p12 range in which the rule is met, where they lie inside it.
        "met_from": met_from,
        "met_to": met_to,
        "is_rounded": sensitivity.is_rounded(),
        // The likeliest, unless the statement has given it already or it is not known.
        "hypothesis": sensitivity.known_leading().filter(|_| !is_stated).map(Hypothesis::symbol),
        "leading": leading(subject, sensitivity.leading()),
    });
    template!("sentences.md", "rule").fill(&facts).text()
}

/// Where the rule's truth changes, how far that is from the declared range, and the odds.
pub fn tipping(subject: &Subject<'_>, sensitivity: &Sensitivity) -> Text {
    let [low, high] = subject.choice.priors().p12().bounds();
    let passing = grid::passing(sensitivity);
    let tipping = sensitivity.tipping_point().filter(|_| passing.is_some());
    let (at, [from, to]) = (tipping.unwrap_or(low), passing.unwrap_or([0.0; 2]));
    let (place, factor) = if at < low {
        ("below", low / at)
    } else if at > high {
        ("above", at / high)
    } else {
        ("inside", f64::NAN)
    };
    let odds = sensitivity.log10_odds();
    let is_a_number = odds.value < f64::INFINITY;
    let printed = if is_a_number { with_range(odds, from_log10) } else { from_log10(odds.value) };
    let facts = json!({
        "is_rounded": sensitivity.is_rounded(),
        "has_other_ranges": !subject.other_ranges().is_empty(),
        "is_ever_met": passing.is_some(),
        "tipping": tipping.map(|_| tipping_point(sensitivity)),
        "place": place,
        "factor": factor.is_finite().then(|| significant(factor, 3)),
        "is_met_below": from < at,
        "met_up_to": (at < to && to < 1.0).then(|| significant(to, 4)),
        // `undefined`, `infinite`, or a number with its range.
        "odds": (is_a_number || is_exact(sensitivity)).then_some(printed),
    });
    template!("sentences.md", "tipping").fill(&facts).text()
}

/// Whether all five posteriors are known in full. A published table may round them, or lack some.
pub fn is_exact(sensitivity: &Sensitivity) -> bool {
    has_all_hypotheses(sensitivity) && !sensitivity.is_rounded()
}

/// A published table may give H4 alone.
pub fn has_all_hypotheses(sensitivity: &Sensitivity) -> bool {
    !sensitivity.declared().iter().any(|it| it.is_nan())
}

pub fn tipping_point(sensitivity: &Sensitivity) -> String {
    tipping_point_in(Notation::of(sensitivity.tipping_point()), sensitivity, 4)
}

pub fn tipping_point_in(notation: Notation, sensitivity: &Sensitivity, digits: usize) -> String {
    match sensitivity.tipping_point() {
        None => phrase!("cell.none").to_owned(),
        Some(at) if at < 1e-300 => format!("< {}", numbers::power_of_ten(-300)),
        Some(at) => notation.print(at, digits),
    }
}
