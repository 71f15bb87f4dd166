//! Panel b: each variant's effect on trait 1 against its effect on trait 2. If the traits share
//! their causal variant, the points lie along one line through the origin.

use super::marks::{self, INDEX, VariantMark};
use super::stack::{StackedTrait, TraitStack};
use crate::per_trait::{PerTrait, Trait};
use crate::report::figures::style::{INK, MUTED, Stroke};
use crate::report::figures::{Area, Axis, Canvas, Label, Plot, extent, padded};
use crate::results::{Effect, SharedVariant};

pub const HEIGHT: f64 = 292.0;
/// p = 0.0001. Weaker variants would only add the wide scatter of rare alleles' estimates.
const LEAST_Z: f64 = 3.8906;
const WHICH_VARIANTS: &str = "Variants with p < 10⁻⁴ in either trait";

pub struct Effects<'a> {
    stack: &'a TraitStack<'a>,
    traits: PerTrait<&'a StackedTrait<'a>>,
    /// Without signs or alleles, the strength of association stands in for the effect.
    pub is_signed: bool,
    /// Without standard errors, the z-score stands in for the effect.
    has_sizes: PerTrait<bool>,
    variants: Vec<&'a SharedVariant>,
}

impl<'a> Effects<'a> {
    pub fn new(stack: &'a TraitStack<'a>) -> Option<Self> {
        let [first, second] = stack.rows_of_first.map(|row| Some(&stack.traits[row?]));
        let (traits, all) = ([first?, second?], &stack.first.shared);
        if all.is_empty() || stack.rows_of_first[Trait::One] == stack.rows_of_first[Trait::Two] {
            return None;
        }
        let is_drawn = |variant: &&SharedVariant| {
            let is_index = traits[Trait::One].index == Some(variant.points[Trait::One]);
            stack
                .first
                .signed_z(variant)
                .is_some_and(|z| is_index || z.iter().any(|z| z.abs() >= LEAST_Z))
        };
        let signed: Vec<&SharedVariant> = all.iter().filter(is_drawn).collect();
        let is_signed = !signed.is_empty();
        let variants = if is_signed { signed } else { all.iter().collect() };
        let has_sizes = Trait::BOTH.map(|side| variants.iter().all(|it| !it.se[side].is_nan()));
        Some(Self { stack, traits, is_signed, has_sizes, variants })
    }

    /// The effects of the allele that raises trait 2, so that the slope is easy to read.
    fn effects(&self, variant: &SharedVariant) -> Option<PerTrait<Effect>> {
        let z = self.stack.first.signed_z(variant).filter(|_| self.is_signed)?;
        Some(Trait::BOTH.map(|side| {
            let se = if self.has_sizes[side] { variant.se[side] } else { 1.0 };
            Effect { beta: z[side] * se, se }.times(z[Trait::Two].signum())
        }))
    }

    fn at(&self, variant: &SharedVariant) -> (f64, f64) {
        let heights = Trait::BOTH.map(|side| self.traits[side].heights[variant.points[side]]);
        let [y, x] = self.effects(variant).map_or(heights, |both| both.map(|it| it.beta));
        (x, y)
    }

    fn index(&self) -> Option<&SharedVariant> {
        let point = self.traits[Trait::One].index?;
        self.variants.iter().copied().find(|it| it.points[Trait::One] == point)
    }

    fn axis(&self, side: Trait) -> Axis {
        let along = |(x, y): (f64, f64)| if side == Trait::One { y } else { x };
        let mut values: Vec<f64> = self.variants.iter().map(|it| along(self.at(it))).collect();
        if let Some(effects) = self.index().and_then(|index| self.effects(index)) {
            values.extend(effects[side].interval());
        }
        values.push(0.0);
        let measure = match (self.is_signed, self.has_sizes[side]) {
            (false, _) => self.traits[side].measure,
            (true, false) => "z-score",
            (true, true) if self.traits[side].is_case_control => "log odds ratio",
            (true, true) => "effect of one allele",
        };
        let title = format!("{}\n{measure}", self.traits[side].name);
        Axis::linear(&title, padded(extent(values), 0.06, 0.06), 5)
    }

    pub fn draw(&self, canvas: &Canvas<'_>) {
        let y = self.axis(Trait::One);

        let area = Area {
            left: y.widest_tick() + 48.0,
            top: 42.0,
            right: canvas.width - 14.0,
            bottom: HEIGHT - 60.0,
        };
        let plot = canvas.plot(area, self.axis(Trait::Two), y);
        plot.axes();
        canvas.letter(12.0, "b");
        let heading = if self.is_signed { "Effect against effect" } else { "Trait against trait" };
        canvas.text((26.0, 12.0), heading, Label::BOLD);
        if self.is_signed {
            canvas.text((26.0, 27.0), WHICH_VARIANTS, Label::TICK);
            plot.horizontal(0.0, Stroke::solid(MUTED, 0.6));
            plot.vertical(0.0, Stroke::solid(MUTED, 0.6));
        }
        let mark = |variant: &SharedVariant| -> VariantMark {
            self.traits[Trait::One].marks[variant.points[Trait::One]]
        };
        marks::draw(&plot, self.variants.iter().map(|it| (mark(it), self.at(it))).collect());
        if let Some(index) = self.index() {
            self.draw_index(&plot, index);
        }
    }

    /// With its 95% confidence intervals and, if it is shared, the line that it predicts.
    fn draw_index(&self, plot: &Plot<'_, '_>, index: &SharedVariant) {
        let (x, y) = self.at(index);
        if let Some([first, second]) = self.effects(index) {
            if self.stack.has_credible_set {
                plot.line([(0.0, 0.0), (x, y)], Stroke::dashed(MUTED, 0.9, 4.0, 3.0));
            }
            plot.line(first.interval().map(|y| (x, y)), Stroke::solid(INK, 0.9));
            plot.line(second.interval().map(|x| (x, y)), Stroke::solid(INK, 0.9));
        }
        plot.marks([(x, y)], INDEX);
    }
}
