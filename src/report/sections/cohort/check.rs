//! Whether one additive variant is an adequate model for each trait of a comparison.

use serde_json::json;

use crate::bayes::cohort::{Basis, PenaltyPath, SMALLEST_SHOWN_GROUP};
use crate::per_trait::Trait;
use crate::phrases::phrase;
use crate::report::Request;
use crate::report::document::{Block, DASH, Table, row};
use crate::report::figures::model_check as figure;
use crate::report::numbers::{counted, percent, share, significant, two_decimals};
use crate::report::subject::Subject;
use crate::report::wording::template;
use crate::results::LocusCheck;

/// `earlier` are the sections before this one. Several may rest on one check, which the first shows.
pub fn model_checks(
    request: &Request<'_>,
    subject: &Subject<'_>,
    earlier: &[Subject<'_>],
) -> Vec<Block> {
    let (pairs, locus) = (&request.analysis.pairs, subject.comparison.locus);
    let mut blocks = Vec::new();
    for side in Trait::BOTH {
        let source = pairs[subject.comparison.pair].sources[side];
        let cohort = request.results.cohorts.iter().find(|own| own.source == source);
        let Some(cohort) = cohort else { continue };
        let Some(found) = cohort.at_locus(locus) else { continue };
        let label = &subject.traits[side].label;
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
        let is_first = !earlier.iter().any(|it| {
            it.detail.is_some()
                && it.comparison.locus == locus
                && pairs[it.comparison.pair].sources.contains(&source)
        });
        let check = template!("sections/model-check.md", "check")
            .fill(&facts)
            .table("table", is_first.then(|| table(&id, found)))
            .figure("figure", &id, is_first.then(|| figure::draw(label, found)));
        blocks.extend(check.blocks());
    }
    blocks
}

fn table(id: &str, found: &LocusCheck) -> Table {
    let validated = &found.check.cross_validation;
    let row = |model: &str, evidence: &str, error: f64| {
        let gain = share(1.0 - error / validated.null.mean).replace('-', "−");
        row![model, evidence, significant(error, 4), gain]
    };
    let mut rows = Vec::new();
    for fit in &found.check.bases {
        let model = match fit.basis {
            Basis::Null => phrase!("model.null"),
            Basis::Additive => phrase!("model.additive"),
            Basis::Heterozygote => phrase!("model.heterozygote"),
            Basis::AdditiveHeterozygote => phrase!("model.dominance"),
            Basis::Quadratic => phrase!("model.quadratic"),
            Basis::Cubic => phrase!("model.cubic"),
        };
        rows.push(row(model, &two_decimals(fit.ln_bayes_factor), fit.held_out.mean));
    }
    rows.push(row(phrase!("model.single-variant"), DASH, validated.single_variant.mean));
    let (variants, penalty, error) = best_of(&validated.ridge);
    rows.push(row(&phrase!("model.ridge", variants, penalty), DASH, error));
    let (variants, penalty, error) = best_of(&validated.lasso);
    rows.push(row(&phrase!("model.lasso", variants, penalty), DASH, error));
    Table::new(id, rows)
}

/// At the chosen penalty: the variants that are kept, the penalty, and the held-out error.
fn best_of(path: &PenaltyPath) -> (String, String, f64) {
    let best = path.best();
    let kept = best.coefficients.iter().filter(|slope| **slope != 0.0).count();
    (counted(kept, "variant"), significant(best.penalty, 2), best.held_out.mean)
}
