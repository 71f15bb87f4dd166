//! Panel a: each trait's association along the locus, and the genes under them.

use super::gene_track::GeneTrack;
use super::marks::{self, INDEX, OWN_LEAD, Shade, VariantMark};
use super::stack::{StackedTrait, TraitStack};
use crate::report::figures::style::{MUTED, Mark, MarkShape, PAPER, Stroke};
use crate::report::figures::{Area, Axis, Canvas, Label, LegendKey, Panel, Plot, legend};

const LEFT: f64 = 52.0;
const RIGHT_MARGIN: f64 = 12.0;
/// Room for a trait's name above its plot.
const HEADING: f64 = 27.0;
const INDEX_LINE: Stroke = Stroke::dashed(MUTED, 0.6, 2.5, 2.5);

pub struct Associations<'a> {
    stack: &'a TraitStack<'a>,
    width: f64,
    genes: Option<GeneTrack<'a>>,
}

impl<'a> Associations<'a> {
    pub fn new(stack: &'a TraitStack<'a>, width: f64) -> Self {
        let genes = GeneTrack::new(&stack.genes, stack.axis.range, [LEFT, width - RIGHT_MARGIN]);
        Self { stack, width, genes }
    }

    pub fn draw(&self) -> Panel {
        let TraitStack { traits, axis, has_ld, .. } = self.stack;
        let (keys, ld_keys) = (self.keys(), if *has_ld { marks::ld_keys() } else { Vec::new() });
        let ld_top = 12.0 + legend::height(self.width - LEFT, &keys);
        let top = ld_top + legend::height(self.width - LEFT, &ld_keys) - 6.0;
        let pitch = HEADING + [130.0, 124.0, 96.0, 78.0][traits.len().min(4) - 1];
        let bottom = top + pitch * traits.len() as f64;
        let area = |top, bottom| Area { left: LEFT, top, right: self.width - RIGHT_MARGIN, bottom };
        let gene_area =
            area(bottom + 10.0, bottom + self.genes.as_ref().map_or(0.0, |it| 10.0 + it.height()));
        Panel::draw(self.width, gene_area.bottom + 42.0, |canvas| {
            canvas.letter(12.0, "a");
            canvas.legend((LEFT, 12.0), &keys);
            if *has_ld {
                canvas.text((LEFT - 4.0, ld_top), "r²", Label::SMALL.before());
                canvas.legend((LEFT, ld_top), &ld_keys);
            }
            for (row, stacked) in traits.iter().enumerate() {
                let is_lowest = row + 1 == traits.len() && self.genes.is_none();
                let x = if is_lowest { axis.clone() } else { axis.unlabelled() };
                let top = top + pitch * row as f64;
                self.draw_trait(canvas, area(top + HEADING, top + pitch), x, stacked, row == 0);
            }
            if let Some(genes) = &self.genes {
                let plot = canvas.plot(gene_area, axis.clone(), Axis::bare([0.0, 1.0]));
                plot.axes();
                plot.vertical(self.stack.index_place, INDEX_LINE);
                genes.draw(canvas, gene_area.top);
            }
        })
    }

    fn draw_trait(
        &self,
        canvas: &Canvas<'_>,
        area: Area,
        x: Axis,
        stacked: &StackedTrait<'_>,
        is_first: bool,
    ) {
        let lead = self.lead_to_name(stacked);
        let named = lead.or(stacked.index.filter(|_| is_first));
        let headroom = if named.is_some() { 28.0 } else { 9.0 } / (area.bottom - area.top - 24.0);
        let mut y = Axis::covering(stacked.measure, stacked.heights.iter().copied(), headroom);
        y = Axis::linear(&y.title, y.range, 5);
        let plot = canvas.plot(area, x, y);
        plot.axes();
        plot.heading("", &stacked.name, 10.0);
        plot.line([0.0, stacked.highest()].map(|y| (self.stack.index_place, y)), INDEX_LINE);
        let variants =
            stacked.marks.iter().enumerate().map(|(point, mark)| (*mark, stacked.at(point)));
        marks::draw(&plot, variants.collect());
        if let Some(point) = named {
            self.name(&plot, stacked, point);
        }
        plot.marks(lead.map(|point| stacked.at(point)), OWN_LEAD);
        plot.marks(stacked.index.map(|point| stacked.at(point)), INDEX);
    }

    /// A trait's own lead matters when the traits share no variant, or when the other trait lacks it.
    fn lead_to_name(&self, stacked: &StackedTrait<'_>) -> Option<usize> {
        let lead = stacked.detail.lead.filter(|&lead| Some(lead) != stacked.index)?;
        let is_unmatched = stacked.marks[lead].shade == Shade::Unmatched;
        let matters = stacked.detail.has_signal && (is_unmatched || !self.stack.has_credible_set);
        (matters && !stacked.places[lead].is_nan()).then_some(lead)
    }

    fn name(&self, plot: &Plot<'_, '_>, stacked: &StackedTrait<'_>, point: usize) {
        let own_name = stacked.detail.points[point].variant.name();
        let name = if Some(point) == stacked.index { &self.stack.index_variant } else { &own_name };
        // Above every point, since the largest Bayes factor need not have the smallest p.
        plot.name(stacked.at(point), stacked.highest(), name);
    }

    fn keys(&self) -> Vec<(LegendKey, &'static str)> {
        let TraitStack { traits, has_credible_set, has_ld, .. } = self.stack;
        let index = if *has_credible_set { "Likeliest shared variant" } else { "Index variant" };
        let mut keys = vec![(LegendKey::Mark(Mark { radius: 5.5, ..INDEX }), index)];
        if traits.iter().any(|it| self.lead_to_name(it).is_some()) {
            keys.push((LegendKey::Mark(OWN_LEAD), "Trait's own lead"));
        }
        if *has_credible_set {
            let plain = VariantMark { is_credible: true, shade: Shade::Plain }.mark();
            let ring =
                if *has_ld { Mark::new(MarkShape::Ringed, PAPER, plain.radius) } else { plain };
            keys.push((LegendKey::Mark(ring), "95% credible set"));
        }
        for (shade, name) in [(Shade::Unmatched, "Unmatched"), (Shade::UnknownLd, "No LD")] {
            if traits.iter().flat_map(|it| &it.marks).any(|mark| mark.shade == shade) {
                let dot = VariantMark { is_credible: false, shade }.mark();
                keys.push((LegendKey::Mark(Mark { radius: 2.75, ..dot }), name));
            }
        }
        keys
    }
}
