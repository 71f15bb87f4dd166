//! When a fit's signals are not to be believed, and how that is said.

use crate::bayes::susie::{FineMapping, MOST_INCONSISTENCY};
use crate::compare::withhold::{KEPT_WITHOUT_REMARK, LEAST_KEPT};
use crate::phrases::phrase;
use crate::results::{Fit, Note, Withholding};
use crate::spec::SourceSpec;

const MOST_NAMED: usize = 10;
/// Where no variant looks flipped, this many of the worst fitting are named.
const OUTLIERS_NAMED: usize = 3;

/// What is left of a trait's evidence among the variants that have LD.
pub(super) struct LdCoverage {
    pub kept: f64,
    /// The strongest variant without LD.
    pub lost: String,
}

/// `name` gives a variant's name from its place among the residuals.
pub(super) fn objection(
    source: &SourceSpec,
    fit: &Fit,
    mapping: &FineMapping,
    coverage: Option<&LdCoverage>,
    name: impl Fn(usize) -> String,
) -> Option<Withholding> {
    let source = &source.name;
    let cause = if mapping.check.is_contradicted {
        let s = format!("{:.3}", fit.inconsistency);
        phrase!("signals.inconsistent", source, s, most = MOST_INCONSISTENCY)
    } else if !mapping.converged {
        phrase!("signals.not-converged", source)
    } else if fit.flipped.iter().any(|variant| variant.is_in_a_set) {
        phrase!("signals.flipped-in-a-set", source)
    } else {
        let lost = &coverage.filter(|coverage| coverage.kept < LEAST_KEPT)?.lost;
        return Some(Withholding::Model {
            cause: phrase!("signals.ld-lacks-most", source, lost),
            remedy: phrase!("signals.ld-lacks-most.remedy", lost),
        });
    };
    let suspects = flipped(fit).unwrap_or_else(|| {
        let distance = |at: usize| fit.residuals[at].standardised().abs();
        let mut order: Vec<usize> = (0..fit.residuals.len()).collect();
        order.sort_by(|&a, &b| distance(b).total_cmp(&distance(a)));
        let names: Vec<String> = order.into_iter().take(OUTLIERS_NAMED).map(name).collect();
        phrase!("signals.worst-fit", names = names.join(", "))
    });
    Some(Withholding::Model {
        cause: phrase!("signals.misfit", cause, suspects),
        remedy: phrase!("signals.misfit.remedy").to_owned(),
    })
}

pub(super) fn no_ld(source: &SourceSpec) -> Withholding {
    let cause = phrase!("signals.no-ld", source = source.name);
    Withholding::Model { cause, remedy: phrase!("signals.no-ld.remedy").to_owned() }
}

/// The doubts that stand beside signals which are answered all the same.
pub(super) fn notes(source: &SourceSpec, fit: &Fit, coverage: Option<&LdCoverage>) -> Vec<Note> {
    if fit.withheld.is_some() {
        return Vec::new();
    }
    let (source, mut notes) = (&source.name, Vec::new());
    if let Some(suspects) = flipped(fit) {
        notes.push(Note::Remark(phrase!("signals.flipped-outside-sets", source, suspects)));
    }
    if let Some(LdCoverage { lost, .. }) = coverage.filter(|it| it.kept < KEPT_WITHOUT_REMARK) {
        notes.push(Note::Remark(phrase!("signals.ld-lacks-much", source, lost)));
    }
    notes
}

fn flipped(fit: &Fit) -> Option<String> {
    let names: Vec<&str> = fit.flipped.iter().take(MOST_NAMED).map(|it| &*it.name).collect();
    let names = names.join(", ");
    match fit.flipped.len() {
        0 => None,
        1 => Some(phrase!("signals.one-flipped", names)),
        count if count <= MOST_NAMED => Some(phrase!("signals.some-flipped", names)),
        count => Some(phrase!("signals.many-flipped", names, more = count - MOST_NAMED)),
    }
}
