//! Whether one additive variant is an adequate model for each trait of a comparison.

use serde_json::json;

use crate::bayes::cohort::{Basis, BasisFit, PenaltyPath, SMALLEST_SHOWN_GROUP};
use crate::per_trait::Trait;
use crate::report::Request;
use crate::report::document::{Block, Table};
use crate::report::figures::model_check as figure;
use crate::report::numbers::{counted, percent, significant};
use crate::report::subject::Subject;
use crate::report::wording::template;
use crate::results::LocusCheck;

pub fn model_check(request: &Request<'_>, subject: &Subject<'_>) -> Vec<Block> {
    Trait::BOTH.into_iter().filter_map(|side| of_trait(request, subject, side)).flatten().collect()
}

fn of_trait(request: &Request<'_>, subject: &Subject<'_>, side: Trait) -> Option<Vec<Block>> {
    let (pairs, locus) = (&request.analysis.pairs, subject.comparison.locus);
    let source = pairs[subject.comparison.pair].sources[side];
    let cohort = request.results.cohorts.iter().find(|own| own.source == source)?;
    let (found, label) = (cohort.at_locus(locus)?, &subject.traits[side].label);
    let id = format!("model-check-{}-{}", source.0 + 1, locus.0 + 1);
    let conclusion = template!("sections/model-check.md", "conclusion").plain(&json!({
        "has_signal": found.check.has_signal(),
        "suggests_dominance": found.check.suggests_dominance(),
        "suggests_several_variants": found.check.suggests_several_variants(),
    }));
    let facts = json!({
        "id": id,
        "label": label,
        "conclusion": conclusion,
        "lead": found.lead,
        "folds": found.folds,
        "families": found.families,
        "checked": found.checked,
        "variants": found.variants,
        "is_mixed": cohort.heritability.is_some(),
        "coverage": percent(found.check.prediction.coverage),
        "smallest_group": SMALLEST_SHOWN_GROUP,
    });
    // Several comparisons may rest on one check, which is drawn for the first.
    let rests_on_it = |Subject { comparison: own, .. }: &Subject<'_>| {
        own.locus == locus && pairs[own.pair].sources.contains(&source)
    };
    let first = request.detailed().into_iter().find(rests_on_it)?;
    let is_first = first.comparison.is_same_row(subject.comparison);
    let draft = template!("sections/model-check.md", "check")
        .fill(&facts)
        .place("table", is_first.then(|| table(&id, found)))
        .place("figure", is_first.then(|| Block::figure(&id, figure::draw(label, found), "", "")));
    Some(draft.blocks())
}

fn table(id: &str, found: &LocusCheck) -> Block {
    let cross_validation = &found.check.cross_validation;
    let row = |model: String, evidence: String, error: f64| {
        let gain = format!("{:.1}%", 100.0 * (1.0 - error / cross_validation.null.mean));
        [model, evidence, significant(error, 4), gain].map(|cell| cell.replace('-', "−"))
    };
    let basis = |fit: &BasisFit| {
        let model = match fit.basis {
            Basis::Null => "No variant",
            Basis::Additive => "Lead: additive, x",
            Basis::Heterozygote => "Lead: heterozygote, h",
            Basis::AdditiveHeterozygote => "Lead: dominance, x and h",
            Basis::Quadratic => "Lead: polynomial, x and x²",
            Basis::Cubic => "Lead: polynomial, x, x² and x³",
        };
        row(model.to_owned(), format!("{:.2}", fit.ln_bayes_factor), fit.held_out.mean)
    };
    let penalised = |kind: &str, path: &PenaltyPath| {
        let best = path.best();
        let kept = best.coefficients.iter().filter(|slope| **slope != 0.0).count();
        let penalty = significant(best.penalty, 2);
        (format!("{kind} on {}, penalty {penalty}", counted(kept, "variant")), best.held_out.mean)
    };
    let others = [
        (
            "Best single variant of each training set".to_owned(),
            cross_validation.single_variant.mean,
        ),
        penalised("Ridge", &cross_validation.ridge),
        penalised("Lasso", &cross_validation.lasso),
    ];
    let others = others.into_iter().map(|(model, error)| row(model, "–".to_owned(), error));
    let table = Table::new(id, "").column("Model").numbers("ln Bayes factor");
    let table = table.numbers("Held-out error").numbers("Less than with no variant");
    table.rows(found.check.bases.iter().map(basis).chain(others))
}
