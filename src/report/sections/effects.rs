//! Each trait's effect at the shared variant, and their ratio.

use serde_json::json;

use crate::per_trait::Trait;
use crate::phrases::phrase;
use crate::report::document::{Block, Table, row};
use crate::report::numbers::{Notation, effect_digits, on_its_scale};
use crate::report::subject::Subject;
use crate::report::wording::template;
use crate::results::SharedSignal;

/// Below this F statistic, z², an effect is too weak to divide by.
const LEAST_F: f64 = 10.0;

pub fn has_ratio(subject: &Subject<'_>) -> bool {
    subject.shared().and_then(SharedSignal::ratio).is_some()
}

/// `explains_ratio` is for the first section that has one.
pub fn blocks(subject: &Subject<'_>, explains_ratio: bool) -> Vec<Block> {
    let Some(shared) = subject.shared() else { return Vec::new() };
    let Some(allele) = shared.effect_allele.as_deref() else { return Vec::new() };
    let traits = subject.short_names();
    let is_odds = subject.names.map(|name| name.is_case_control);
    let (mut rows, mut weak) = (Vec::new(), Vec::new());
    for side in Trait::BOTH {
        if let Some(effect) = shared.effects[side] {
            rows.push((side, phrase!("effects.per-allele", allele), effect));
        }
    }
    if rows.is_empty() {
        return Vec::new();
    }
    if let (Some(_), [Some(first), Some(second)]) = (shared.ratio(), shared.effects) {
        let effects = [first, second];
        for outcome in outcomes(subject) {
            let exposure = outcome.other();
            let name = &traits[exposure];
            let per = if is_odds[exposure] {
                phrase!("effects.per-log-odds", name)
            } else {
                phrase!("effects.per-unit", name)
            };
            rows.push((outcome, per, effects[outcome].over(effects[exposure])));
            if effects[exposure].z().powi(2) < LEAST_F {
                weak.push(name);
            }
        }
    }
    let notation =
        Notation::of(rows.iter().flat_map(|(side, _, it)| on_its_scale(*it, is_odds[*side])));
    let rows = rows.into_iter().map(|(side, per, effect)| {
        let [value, low, high] = on_its_scale(effect, is_odds[side])
            .map(|it| notation.print(it, effect_digits(effect, is_odds[side])));
        let name = &traits[side];
        let measure = if is_odds[side] {
            phrase!("effects.odds-ratio", name)
        } else {
            phrase!("effects.change", name)
        };
        row![measure, per, value, format!("{low} to {high}")]
    });
    let facts = json!({
        "variant": shared.variant.name(),
        "allele": allele,
        "traits": traits,
        "is_fine_mapped": !subject.comparison.is_single_signal(),
        "has_odds_ratio": is_odds.contains(&true),
        "has_ratio": has_ratio(subject),
        "explains_ratio": explains_ratio,
        "weak": weak,
        "least_f": LEAST_F,
    });
    let table = Table::new(&subject.id("effects"), rows.collect());
    template!("sections/effects.md").fill(&facts).table("table", table).blocks()
}

/// `findings.tsv` divides the first trait's effect by the second's. Where the second trait could
/// be the outcome, as a disease beside a protein is, the reverse ratio is given as well.
fn outcomes(subject: &Subject<'_>) -> Vec<Trait> {
    let [first, second] = subject.names;
    let is_second_exposure = second.gene.is_some() || first.is_case_control;
    if is_second_exposure && !second.is_case_control {
        vec![Trait::One]
    } else {
        Trait::BOTH.to_vec()
    }
}
