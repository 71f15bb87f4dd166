//! What fine-mapping adds to a locus's section, to a comparison's, and to the Methods.

mod family;
mod ld_check;
mod signals;

use crate::bayes::susie::MOST_INCONSISTENCY;
use crate::ids::PairId;
use crate::per_trait::Trait;
use crate::report::Request;
use crate::report::document::{Block, Section, Text, text};
use crate::report::subject::Subject;
use family::Family;

/// An overview for each fine-mapped pair of traits among a locus's detailed comparisons.
pub fn sections(request: &Request<'_>, subjects: &[Subject<'_>]) -> Vec<Block> {
    let mut families: Vec<Family<'_>> = Vec::new();
    for subject in subjects {
        if !families.iter().any(|family| family.includes(subject.comparison)) {
            families.extend(Family::of(request, subject));
        }
    }
    let section = |family: &Family<'_>| {
        let blocks = signals::blocks(request, family).into_iter().chain(ld_check::blocks(family));
        let title =
            format!("The signals of {} and {}", family.name(Trait::One), family.name(Trait::Two));
        let short_title = if families.len() == 1 { "Signals" } else { &title }.into();
        Block::Section(Section {
            short_title,
            ..Section::new(&family.id("signals"), title.into(), blocks.collect())
        })
    };
    families.iter().map(section).collect()
}

/// Leads from one comparison to the overview of its traits' signals.
pub fn pointer(request: &Request<'_>, subject: &Subject<'_>) -> Option<Block> {
    let overview = format!("#{}", Family::of(request, subject)?.id("signals"));
    let role = match subject.comparison.sides.iter().any(|side| side.signal.is_some()) {
        true => "This is one of the comparisons between ",
        false => "This comparison allows each trait one causal variant. Read it beside ",
    };
    Some(Block::paragraph(text![role, Text::link(&overview, "the fine-mapped signals"), "."]))
}

pub fn methods(request: &Request<'_>) -> Vec<Block> {
    let analysis = request.analysis;
    let mut paired = PairId::all(analysis.pairs.len()).flat_map(|pair| analysis.traits(pair));
    if paired.all(|source| source.ld.is_none()) {
        return Vec::new();
    }
    vec![Block::paragraph(format!(
        "Each source with LD was also fine-mapped once at each locus, on all of its variants that \
         have LD, by SuSiE (Wang et al. 2020) on summary statistics (Zou et al. 2022), with up to \
         ten effects and estimated prior variances. An effect counted as a signal when it had a \
         95% credible set in which every |r| was at least 0.5. The z-scores were checked against \
         the LD matrix R by the maximum-likelihood s in N(0, (1 − s)R + sI), and by each \
         variant's distribution given all others. A trait's signals were withheld if its fit did \
         not converge, if s exceeded {MOST_INCONSISTENCY}, if a credible set held a variant \
         flagged as flipped (|z| > 2 and a log likelihood ratio above 2 for the opposite sign), \
         or if the variants with LD held under a tenth of its evidence."
    ))]
}
