//! One comparison in detail.

use super::{arithmetic, cautions, cohort, fine_mapping, slider, variants};
use crate::report::document::{Block, Table};
use crate::report::figures::{effect_sd, sensitivity as curves, verdict_map};
use crate::report::numbers::{self, from_log10, percent};
use crate::report::subject::Subject;
use crate::report::{Request, sentences};
use crate::results::Detail;
use crate::sensitivity::Sensitivity;

/// A curve of H4 that never reaches this is told in a sentence.
const LOWEST_DRAWN: f64 = 0.2;

pub fn blocks(request: &Request<'_>, subject: &Subject<'_>) -> Vec<Block> {
    let mut blocks = vec![Block::paragraph(sentences::with_badge(subject))];
    blocks.extend(cautions::of(subject).into_iter().map(Block::caution));
    let Some(detail) = subject.detail else { return blocks };
    blocks.extend(fine_mapping::pointer(request, subject));
    let answer = || {
        subject
            .sensitivity()
            .map(|it| (across_the_range(subject, it), workings(subject, detail, it)))
    };
    let ((range, workings), variants) =
        rayon::join(|| answer().unwrap_or_default(), || variants::blocks(request, subject, detail));
    blocks.extend([range, variants, workings].into_iter().flatten());
    blocks.push(variants::accounting(subject, detail));
    blocks.extend(cohort::model_check(request, subject));
    blocks
}

fn across_the_range(subject: &Subject<'_>, sensitivity: &Sensitivity) -> Vec<Block> {
    let odds = match sensitivity.log10_odds().value {
        odds if odds.is_nan() => {
            "The odds of H4 to H3 are undefined, because neither has any weight.".to_owned()
        }
        f64::INFINITY => "The odds of H4 to H3 are infinite, because no pair of distinct variants \
                          has any weight."
            .to_owned(),
        _ => format!(
            "The odds of a shared variant against distinct ones, H4/H3, are {}.",
            numbers::with_range(sensitivity.log10_odds(), from_log10)
        ),
    };
    let mut blocks = vec![
        Block::paragraph(format!("{} {odds}", sentences::tipping(subject, sensitivity))),
        curves(subject, sensitivity),
        slider::block(subject, sensitivity),
        arithmetic::across_the_range(subject, sensitivity),
    ];
    blocks.extend(verdict_map::draw(subject).map(|drawing| {
        let caption = format!(
            "Where the rule {} is met for {}, over p12 and each single-trait prior that has a \
             range, with all else at its value. The box is the declared ranges.",
            subject.choice.rule(),
            subject.title()
        );
        let alt = format!(
            "A map of the rule over the priors. The verdict is: {}.",
            sensitivity.verdict()
        );
        Block::figure(&subject.id("map"), drawing, caption, &alt)
    }));
    blocks
}

/// The other prior choices, and the arithmetic.
fn workings(subject: &Subject<'_>, detail: &Detail, sensitivity: &Sensitivity) -> Vec<Block> {
    let weights =
        detail.unweighted.as_ref().map(|unweighted| weights(subject, sensitivity, unweighted));
    let arithmetic = arithmetic::at_the_declared_priors(subject, sensitivity);
    effect_sds(subject, detail).into_iter().chain(weights).chain([arithmetic]).collect()
}

fn effect_sds(subject: &Subject<'_>, detail: &Detail) -> Option<Block> {
    let points = || detail.effect_sd_curves.iter().flat_map(|curve| &curve.points);
    let highest = points().map(|(_, h4)| h4.max).reduce(f64::max)?;
    let is_declared = subject.traits.iter().any(|source| source.effect_sd.is_some());
    if highest < LOWEST_DRAWN && !is_declared && subject.rank() >= 2 {
        return Some(Block::paragraph(format!(
            "Varying the prior SD of a true effect (effect_sd) severalfold each way, for one \
             trait at a time, leaves H4 under {}% over the declared ranges.",
            100.0 * LOWEST_DRAWN
        )));
    }
    let caption = format!(
        "H4 for {} against the prior SD of a true effect, which shapes the Bayes factors \
         themselves. The ribbon spans the declared ranges of p1, p2 and p12. Only a declared \
         range of effect_sd enters the verdict.",
        subject.title()
    );
    let drawing = effect_sd::draw(subject, &detail.effect_sd_curves)?;
    Some(Block::figure(
        &subject.id("effect-sd"),
        drawing,
        caption,
        "H4 and its range against effect_sd.",
    ))
}

fn curves(subject: &Subject<'_>, sensitivity: &Sensitivity) -> Block {
    let shown = match sensitivity.log10_odds().value.is_finite() {
        true => "(a) The five posterior probabilities and (b) the odds of H4 to H3",
        false => "The five posterior probabilities",
    };
    let caption = format!(
        "Sensitivity to p12 for {}. {shown}, with all other priors at their values. The shaded \
         band is the declared range; the rest is context.",
        subject.title()
    );
    let alt = format!(
        "The posterior probabilities against p12. H4 is {}, and the verdict is: {}.",
        numbers::with_range(sensitivity.h4(), percent),
        sensitivity.verdict()
    );
    Block::figure(
        &subject.id("sensitivity"),
        curves::draw(sensitivity, subject.choice),
        caption,
        &alt,
    )
}

fn weights(subject: &Subject<'_>, weighted: &Sensitivity, unweighted: &Sensitivity) -> Block {
    let rows = [("As supplied", weighted), ("Equal", unweighted)].map(|(name, result)| {
        let h4 = numbers::with_range(result.h4(), percent);
        [name.to_owned(), h4, format!("{}: {}", result.verdict(), result.leading().in_words())]
    });
    let caption =
        "The per-variant weights are a prior choice too: the result with and without them.";
    Table::new(&subject.id("weights"), caption)
        .column("Weights")
        .numbers("H4")
        .column("Verdict")
        .rows(rows)
}
