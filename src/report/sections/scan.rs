//! Many comparisons together: along the genome, and how the discoveries move across the range.

use crate::report::Request;
use crate::report::document::{Block, Table, Text, text};
use crate::report::figures::scan;
use crate::report::numbers::{count, counted, percent, significant};
use crate::results::SWEEP_STEPS;

/// Fewer comparisons or loci than this are better seen in the summary's figure.
const FEWEST_DRAWN: usize = 5;

pub fn blocks(request: &Request<'_>) -> Vec<Block> {
    let tally = &request.results.tally;
    if tally.verdicts.total() - tally.verdicts.withheld < 2 {
        return Vec::new();
    }
    let mut blocks = discoveries(request);
    if tally.loci.len() >= FEWEST_DRAWN {
        let drawing = scan::genome(request.results, request.analysis.choice.rule().h4_threshold());
        let caption = "For each locus, the comparison with the highest H4 at the declared priors, \
                       marked by its verdict. Its bar spans H4 over the declared ranges. A locus \
                       whose comparisons are all withheld has no mark.";
        let alt =
            format!("The highest H4 and its range at each of {} loci.", count(tally.loci.len()));
        blocks.insert(0, Block::figure("genome", drawing, caption, &alt));
    }
    blocks
}

fn discoveries(request: &Request<'_>) -> Vec<Block> {
    let tally = &request.results.tally;
    let most = tally.passing.into_iter().max().unwrap_or(0);
    if most == 0 {
        return vec![Block::paragraph(
            "With p1 and p2 at their values, no comparison with a joint signal meets the rule at \
             any of nine steps along the p12 range, so there is no false discovery rate to give.",
        )];
    }
    let range = request.shared_priors().map(|priors| priors.p12().bounds());
    let place = |step: usize| {
        let share = step as f64 / (SWEEP_STEPS - 1) as f64;
        range.map_or(format!("{}%", 100.0 * share), |[low, high]| {
            significant(low * (high / low).powf(share), 3)
        })
    };
    let rate = |step: usize| tally.false_discovery_rate(step).map_or("–".to_owned(), percent);
    let at = |step: usize| match tally.false_discovery_rate(step) {
        Some(rate) => format!(
            "{} (expected false discovery rate {})",
            counted(tally.passing[step], "comparison"),
            percent(rate)
        ),
        None => "none".to_owned(),
    };
    let prose = text![
        format!("The rule is met by {} at the low end of the p12 range, and by ", at(0)),
        format!("{} at the high end (", at(SWEEP_STEPS - 1)),
        Text::reference("tbl-discoveries"),
        "). The rate is the mean of 1 − H4 over those that meet the rule, so it is only as right \
         as the prior at which it is computed.",
    ];
    let caption = "Discoveries across the declared range of p12, in even steps on the log scale, \
                   with all other priors at their values. Comparisons with no joint signal are \
                   not counted.";
    let table = Table::new("discoveries", caption)
        .numbers(if range.is_some() { "p12" } else { "Place in each pair's p12 range" })
        .numbers("Meet the rule")
        .numbers("Expected false discovery rate")
        .rows(
            (0..SWEEP_STEPS)
                .step_by(2)
                .map(|step| [place(step), count(tally.passing[step]), rate(step)]),
        );
    let mut blocks = vec![Block::paragraph(prose), table];
    if most >= FEWEST_DRAWN as u64 {
        let caption = "(a) How many comparisons meet the rule across the declared range of p12, \
                       and (b) the share of them that is expected to be false.";
        let alt =
            format!("Across the range, discoveries go from {} to {}.", at(0), at(SWEEP_STEPS - 1));
        blocks.push(Block::figure("discoveries", scan::sweep(tally, range), caption, &alt));
    }
    blocks
}
