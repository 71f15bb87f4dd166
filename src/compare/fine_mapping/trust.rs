//! When a fit's signals are not to be believed, and how that is said.

use crate::bayes::susie::{FineMapping, MOST_INCONSISTENCY};
use crate::compare::withhold::{KEPT_WITHOUT_REMARK, LEAST_KEPT};
use crate::results::{Fit, Note, Withholding};
use crate::spec::SourceSpec;

const MOST_NAMED: usize = 10;
/// Where no variant looks flipped, this many of the worst fitting are named.
const OUTLIERS_NAMED: usize = 3;

pub(super) const MATCH_THE_VARIANTS: &str =
    "give LD that covers this locus, with the source's ids or with positions on its build";
const MATCH_THE_STUDY: &str =
    "check the effect alleles against the LD's, and use LD from the study itself or its population";

/// What is left of a trait's evidence among the variants that have LD.
pub(super) struct LdCoverage {
    pub kept: f64,
    /// The strongest variant without LD.
    pub lost: String,
}

impl LdCoverage {
    fn in_words(&self, source: &SourceSpec, limit: &str) -> String {
        format!(
            "the variants that have LD hold under {limit} of the evidence for {}, and lack {}",
            source.name, self.lost
        )
    }
}

/// `name` gives a variant's name from its place among the residuals.
pub(super) fn objection(
    source: &SourceSpec,
    fit: &Fit,
    mapping: &FineMapping,
    coverage: Option<&LdCoverage>,
    name: impl Fn(usize) -> String,
) -> Option<Withholding> {
    let of = &source.name;
    let cause = if mapping.check.is_contradicted {
        let s = fit.inconsistency;
        format!(
            "the z-scores of {of} are inconsistent with its LD (s = {s:.3}, over \
             {MOST_INCONSISTENCY})"
        )
    } else if !mapping.converged {
        format!("the fine-mapping of {of} did not converge")
    } else if fit.flipped.iter().any(|variant| variant.is_in_a_set) {
        format!("a credible set of {of} holds a variant that contradicts the LD")
    } else {
        let lost = coverage.filter(|coverage| coverage.kept < LEAST_KEPT)?;
        let remedy = format!("give LD that includes {}", lost.lost);
        return Some(Withholding::Model { cause: lost.in_words(source, "a tenth"), remedy });
    };
    let suspects = flipped(fit).unwrap_or_else(|| {
        let distance = |at: usize| fit.residuals[at].standardised().abs();
        let mut order: Vec<usize> = (0..fit.residuals.len()).collect();
        order.sort_by(|&a, &b| distance(b).total_cmp(&distance(a)));
        let names: Vec<String> = order.into_iter().take(OUTLIERS_NAMED).map(name).collect();
        format!("it fits worst at {}", names.join(", "))
    });
    Some(Withholding::Model {
        cause: format!("{cause}, and {suspects}"),
        remedy: MATCH_THE_STUDY.to_owned(),
    })
}

pub(super) fn no_ld(source: &SourceSpec) -> Withholding {
    let cause = format!("no variant of {} has LD at this locus", source.name);
    Withholding::Model { cause, remedy: MATCH_THE_VARIANTS.to_owned() }
}

/// The doubts that stand beside signals which are answered all the same.
pub(super) fn notes(source: &SourceSpec, fit: &Fit, coverage: Option<&LdCoverage>) -> Vec<Note> {
    if fit.withheld.is_some() {
        return Vec::new();
    }
    let flipped =
        flipped(fit).map(|it| format!("in {}, outside every credible set, {it}", source.name));
    let lost =
        coverage.filter(|it| it.kept < KEPT_WITHOUT_REMARK).map(|it| it.in_words(source, "half"));
    flipped.into_iter().chain(lost).map(Note::Remark).collect()
}

fn flipped(fit: &Fit) -> Option<String> {
    let names: Vec<&str> = fit.flipped.iter().take(MOST_NAMED).map(|it| &*it.name).collect();
    let names = names.join(", ");
    match fit.flipped.len() {
        0 => None,
        1 => Some(format!("{names} looks flipped")),
        count if count <= MOST_NAMED => Some(format!("{names} look flipped")),
        count => Some(format!("{names} and {} more look flipped", count - MOST_NAMED)),
    }
}
