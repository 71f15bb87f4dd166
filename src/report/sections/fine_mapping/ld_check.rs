//! Whether each trait's z-scores agree with the LD that it was fine-mapped with.

use super::family::Family;
use crate::bayes::susie::MOST_INCONSISTENCY;
use crate::per_trait::Trait;
use crate::report::document::{Block, Table, Text, text};
use crate::report::figures::signals::residuals;
use crate::report::numbers::{count, counted, significant};
use crate::results::{Fit, Flipped};

const MOST_TABULATED: usize = 20;

pub fn blocks(family: &Family<'_>) -> Vec<Block> {
    let fits =
        Trait::BOTH.into_iter().filter_map(|side| Some((family.name(side), family.fit(side)?)));
    let objections = fits.clone().filter_map(|(name, fit)| {
        let reason = fit.withheld.as_ref()?;
        let why = format!(" This is because {reason}. To get an answer, {}.", reason.remedy());
        Some(Block::caution(text![
            Text::strong(format!("The signals of {name} cannot be trusted.")),
            why
        ]))
    });
    let mut blocks: Vec<Block> = objections.collect();
    let fits: Vec<(String, &Fit)> = fits.filter(|(_, fit)| !fit.residuals.is_empty()).collect();
    if fits.is_empty() {
        return blocks;
    }
    blocks.push(summary(family, &fits));
    let caption = "Each variant's z-score against the one expected from the LD and all other \
                   variants. A variant whose alleles are the wrong way round lies far from the \
                   line, with the opposite sign.";
    let flipped: usize = fits.iter().map(|(_, fit)| fit.flipped.len()).sum();
    let alt = format!(
        "Observed against expected z-scores, with {} flagged as flipped.",
        counted(flipped, "variant")
    );
    blocks.push(Block::figure(&family.id("ld-residuals"), residuals::draw(&fits), caption, &alt));
    blocks.extend((flipped > 0).then(|| suspects(family, &fits)));
    blocks
}

fn summary(family: &Family<'_>, fits: &[(String, &Fit)]) -> Block {
    let row = |(name, fit): &(String, &Fit)| {
        let s = fit.inconsistency;
        [
            name.clone(),
            count(fit.sample_size.round() as u64),
            count(fit.residuals.len()),
            count(fit.without_ld),
            if s < 0.001 { "< 0.001".to_owned() } else { format!("{s:.3}") },
            count(fit.flipped.len()),
            if fit.withheld.is_some() { "withheld" } else { "used" }.to_owned(),
        ]
    };
    let caption = format!(
        "The check of the LD. The inconsistency s is near 0 when the z-scores fit the LD, and \
         above {MOST_INCONSISTENCY} the signals are withheld. Passing does not prove the LD right."
    );
    Table::new(&family.id("ld-check"), caption)
        .column("Trait")
        .numbers("Sample size")
        .numbers("With LD")
        .numbers("Without")
        .numbers("s")
        .numbers("Look flipped")
        .column("Signals")
        .rows(fits.iter().map(row))
}

fn suspects(family: &Family<'_>, fits: &[(String, &Fit)]) -> Block {
    let row = |name: &String, Flipped { name: variant, residual, is_in_a_set }: &Flipped| {
        let [observed, expected, ratio] =
            [residual.observed, residual.expected, residual.ln_flip_ratio]
                .map(|it| significant(it, 3));
        [
            name.clone(),
            variant.clone(),
            observed,
            expected,
            ratio,
            if *is_in_a_set { "yes" } else { "no" }.to_owned(),
        ]
    };
    let rows = fits.iter().flat_map(|(name, fit)| {
        fit.flipped.iter().take(MOST_TABULATED).map(move |it| row(name, it))
    });
    let caption = format!(
        "The variants that look flipped, at most {MOST_TABULATED} a trait. The ratio is that of \
         the z-score's likelihood with the opposite sign to its likelihood as given."
    );
    Table::new(&family.id("flipped"), caption)
        .column("Trait")
        .column("Variant")
        .numbers("Observed z")
        .numbers("Expected z")
        .numbers("ln ratio")
        .column("In a credible set")
        .rows(rows)
}
