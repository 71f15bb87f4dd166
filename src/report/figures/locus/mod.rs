//! The figure for a paper's main text: (a) traits stacked over the genes of a locus, (b) one
//! trait's effects against the other's, and (c) H4 with its range.

mod associations;
mod effects;
mod gene_track;
mod marks;
mod ranges;
mod stack;

use super::{Drawing, FULL_WIDTH, NARROW_WIDTH, Panel};
use crate::report::Request;
use crate::report::subject::Subject;
use associations::Associations;
use effects::Effects;
use stack::TraitStack;

/// The width of panel a, when b and c stand beside it.
const STACK_WIDTH: f64 = 474.0;

/// The figure, and what its caption has to explain.
pub struct LocusFigure {
    pub drawing: Drawing,
    /// The variant that is marked in every panel.
    pub index_variant: String,
    /// Whether that is the likeliest shared variant, with its credible set ringed. Otherwise it
    /// is one trait's lead variant, and each other trait's lead is named too.
    pub has_credible_set: bool,
    /// Whether colour shows r² with the index variant.
    pub has_ld: bool,
    pub has_genes: bool,
    /// Whether there is a panel b. Without one, H4 is in panel b.
    pub has_scatter: bool,
    /// Whether panel b has signed effects. Otherwise it has the strength of association.
    pub has_effects: bool,
}

/// `links` are detailed comparisons at one locus. Each of their traits is drawn once, and the
/// first link gives the index variant and panel b.
pub fn draw(request: &Request<'_>, links: &[Subject<'_>]) -> Option<LocusFigure> {
    let stack = TraitStack::new(request.results, links)?;
    let effects = Effects::new(&stack);
    let beside = |width: f64| {
        let top = if effects.is_some() { effects::HEIGHT } else { 0.0 };
        Panel::draw(width, top + ranges::height(links), |canvas| {
            if let Some(effects) = &effects {
                effects.draw(canvas);
            }
            ranges::draw(canvas, top, if effects.is_some() { "c" } else { "b" }, links);
        })
    };
    let along = |width: f64| Associations::new(&stack, width).draw();
    let drawing = Drawing {
        panels: vec![along(STACK_WIDTH), beside(FULL_WIDTH - STACK_WIDTH)],
        narrow: vec![along(NARROW_WIDTH), beside(NARROW_WIDTH)],
    };
    Some(LocusFigure {
        drawing,
        has_credible_set: stack.has_credible_set,
        has_ld: stack.has_ld,
        has_genes: !stack.genes.is_empty(),
        has_scatter: effects.is_some(),
        has_effects: effects.as_ref().is_some_and(|it| it.is_signed),
        index_variant: stack.index_variant.clone(),
    })
}
