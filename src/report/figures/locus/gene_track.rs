//! The genes of a locus, packed into rows so that no two genes or names overlap.

use crate::report::figures::style::{INK, MUTED, RED, Stroke};
use crate::report::figures::{Canvas, Label};
use crate::report::numbers::counted;
use crate::results::{Gene, Strand};

const ROW: f64 = 23.0;
const MOST_ROWS: usize = 6;
/// Pseudogenes and other minor genes fill the gaps, and open no more rows than this.
const MOST_ROWS_FOR_MINOR_GENES: usize = 2;
const GAP: f64 = 7.0;
/// Room beside a name for the arrow that shows the strand.
const ARROW: f64 = 9.0;
const NAME: Label = Label { size: 10.5, ..Label::ITALIC };

pub struct GeneTrack<'a> {
    rows: Vec<Vec<PlacedGene<'a>>>,
    left_out: usize,
    /// The ends of the axis, in megabases and in pixels.
    range: [f64; 2],
    edges: [f64; 2],
}

struct PlacedGene<'a> {
    gene: &'a Gene,
    is_a_trait: bool,
    name: String,
    /// From left to right, the pixels that its name and arrow take, and those that all of it takes.
    label: [f64; 2],
    extent: [f64; 2],
}

impl<'a> GeneTrack<'a> {
    /// Each gene comes with whether it is one of the traits. Those get their places first, and
    /// the others in the order given.
    pub fn new(genes: &[(&'a Gene, bool)], range: [f64; 2], edges: [f64; 2]) -> Option<Self> {
        let mut track = Self { rows: Vec::new(), left_out: 0, range, edges };
        let mut genes = genes.to_vec();
        genes.sort_by_key(|(gene, is_a_trait)| (!is_a_trait, is_minor(gene)));
        for (gene, is_a_trait) in genes {
            let placed = track.place(gene, is_a_trait);
            let is_clear_of = |other: &PlacedGene<'_>| {
                other.extent[1] + GAP <= placed.extent[0]
                    || placed.extent[1] + GAP <= other.extent[0]
            };
            let most =
                if is_minor(gene) && !is_a_trait { MOST_ROWS_FOR_MINOR_GENES } else { MOST_ROWS };
            match track.rows.iter().position(|row| row.iter().all(is_clear_of)) {
                Some(row) => track.rows[row].push(placed),
                None if track.rows.len() < most => track.rows.push(vec![placed]),
                None => track.left_out += 1,
            }
        }
        (!track.rows.is_empty()).then_some(track)
    }

    fn place(&self, gene: &'a Gene, is_a_trait: bool) -> PlacedGene<'a> {
        let [start, end] = [gene.region.start(), gene.region.end()].map(|at| self.pixel(at));
        let name = NAME.fit(gene.name(), 140.0);
        let half = (NAME.width(&name) + ARROW) / 2.0;
        let middle =
            f64::midpoint(start, end).max(self.edges[0] + half + 2.0).min(self.edges[1] - half);
        let label = [middle - half, middle + half];
        PlacedGene {
            gene,
            is_a_trait,
            name,
            label,
            extent: [start.min(label[0]), end.max(label[1])],
        }
    }

    fn pixel(&self, position: u32) -> f64 {
        let share = (f64::from(position) / 1e6 - self.range[0]) / (self.range[1] - self.range[0]);
        self.edges[0] + share.clamp(0.0, 1.0) * (self.edges[1] - self.edges[0])
    }

    pub fn height(&self) -> f64 {
        ROW * self.rows.len() as f64 + if self.left_out > 0 { 17.0 } else { 4.0 }
    }

    pub fn draw(&self, canvas: &Canvas<'_>, top: f64) {
        for (row, genes) in self.rows.iter().enumerate() {
            for placed in genes {
                self.draw_gene(canvas, placed, top + ROW * row as f64);
            }
        }
        if self.left_out > 0 {
            let note = format!("{} not shown", counted(self.left_out, "more gene"));
            canvas.text((self.edges[1], top + self.height() - 8.0), &note, Label::TICK.before());
        }
    }

    fn draw_gene(&self, canvas: &Canvas<'_>, placed: &PlacedGene<'_>, top: f64) {
        let PlacedGene { gene, is_a_trait, name, label: [left, right], .. } = placed;
        let colour = match (is_a_trait, is_minor(gene)) {
            (true, _) => RED,
            (false, false) => INK,
            (false, true) => MUTED,
        };
        let (name_level, level) = (top + 6.0, top + 17.0);
        let ends = [gene.region.start(), gene.region.end()];
        canvas.line(ends.map(|at| (self.pixel(at), level)), Stroke::solid(colour, 1.0));
        let whole = [ends];
        for exon in if gene.exons.is_empty() { &whole[..] } else { &gene.exons } {
            let [start, end] = exon.map(|at| self.pixel(at));
            if end > self.edges[0] && start < self.edges[1] {
                canvas.fill([(start, level - 3.5), (end.max(start + 0.75), level + 3.5)], colour);
            }
        }
        let label = Label { colour, ..NAME };
        let (tail, tip) = match gene.strand {
            Some(Strand::Reverse) => (left + ARROW - 3.0, *left + 1.0),
            _ => (right - ARROW + 3.0, *right - 1.0),
        };
        if tip < tail {
            canvas.text((left + ARROW, name_level), name, label);
        } else {
            canvas.text((right - ARROW, name_level), name, label.before());
        }
        if gene.strand.is_some() {
            let arrow = [(tail, name_level - 3.0), (tip, name_level), (tail, name_level + 3.0)];
            canvas.polygon(arrow, colour);
        }
    }
}

/// Where the file gives no types, a name such as `AC009313.1` is that of a clone, not of a known gene.
fn is_minor(gene: &Gene) -> bool {
    match &gene.biotype {
        Some(biotype) => biotype != "protein_coding",
        None => gene.symbol.as_ref().is_none_or(|symbol| symbol.contains('.')),
    }
}
