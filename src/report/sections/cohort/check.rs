//! Whether one additive variant is an adequate story for each trait of a comparison.

use crate::bayes::cohort::{Basis, BasisFit, PenaltyPath};
use crate::ids::SourceId;
use crate::per_trait::Trait;
use crate::report::Request;
use crate::report::document::{Block, Table, Text, text};
use crate::report::figures::model_check as figure;
use crate::report::numbers::{count, counted, percent, significant};
use crate::report::subject::Subject;
use crate::results::{Detail, LocusCheck};

pub fn model_check(request: &Request<'_>, subject: &Subject<'_>) -> Vec<Block> {
    let (pairs, locus) = (&request.analysis.pairs, subject.comparison.locus);
    let side = |(side, source): (Trait, SourceId)| {
        let cohort = request.results.cohorts.iter().find(|own| own.source == source)?;
        let (found, name) = (cohort.at_locus(locus)?, &subject.traits[side].label);
        let id = format!("model-check-{}-{}", source.0 + 1, locus.0 + 1);
        let mut blocks = vec![Block::paragraph(text![
            Text::strong(format!("Model check of {name}.")),
            format!(" {} See ", found.conclusion()),
            Text::reference(&format!("tbl-{id}")),
            " and ",
            Text::reference(&format!("fig-{id}")),
            ".",
        ])];
        // Several comparisons may rest on one check, which is drawn for the first.
        let rests_on_it = |Detail { comparison: own, .. }: &&Detail| {
            own.locus == locus && pairs[own.pair].sources.contains(&source)
        };
        if request
            .results
            .details
            .iter()
            .find(rests_on_it)?
            .comparison
            .is_same_row(subject.comparison)
        {
            let is_mixed = cohort.heritability.is_some();
            blocks.extend([table(&id, name, found, is_mixed), picture(&id, name, found)]);
        }
        Some(blocks)
    };
    let sources = pairs[subject.comparison.pair].sources;
    Trait::BOTH.into_iter().zip(sources).filter_map(side).flatten().collect()
}

fn table(id: &str, name: &str, found: &LocusCheck, is_mixed: bool) -> Block {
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
    let rivals = [
        (
            "Best single variant of each training set".to_owned(),
            cross_validation.single_variant.mean,
        ),
        penalised("Ridge", &cross_validation.ridge),
        penalised("Lasso", &cross_validation.lasso),
    ];
    let rivals = rivals.into_iter().map(|(model, error)| row(model, "–".to_owned(), error));
    let mut caption = format!(
        "Models of {name}, whose lead variant is {}. The error is the mean squared error over {} \
         folds made of {} whole families or lone individuals{}.",
        found.lead,
        found.folds,
        count(found.families),
        if is_mixed { ", once kinship is allowed for" } else { "" },
    );
    if found.checked < found.variants {
        let (checked, all) = (count(found.checked), count(found.variants));
        caption +=
            &format!(" Of the locus's {all} variants, the {checked} nearest the lead were used.");
    }
    let table = Table::new(id, caption).column("Model").numbers("ln Bayes factor");
    let table = table.numbers("Held-out error").numbers("Less than with no variant");
    table.rows(found.check.bases.iter().map(basis).chain(rivals))
}

fn picture(id: &str, name: &str, found: &LocusCheck) -> Block {
    let caption = format!(
        "Model check of {name}. (a) The trait, less its covariates' effects, by genotype at the \
         lead variant. The additive model's 95% predictive interval holds {} of individuals. A \
         group of fewer than five is not drawn. (b) Held-out error by penalty, with the chosen \
         penalties marked. (c, d) Each variant's effect as the penalty eases; the strongest is \
         bold.",
        percent(found.check.prediction.coverage)
    );
    Block::figure(id, figure::draw(name, found), caption, &found.conclusion())
}
