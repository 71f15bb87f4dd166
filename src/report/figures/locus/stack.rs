//! The traits of some comparisons at one locus, in one system of coordinates.

use foldhash::HashMap;

use super::marks::{Shade, VariantMark};
use crate::genome::{Build, Region, Variant};
use crate::numeric::median;
use crate::per_trait::{PerTrait, Trait};
use crate::report::figures::Axis;
use crate::report::figures::tracks::{self, Tracks};
use crate::report::subject::Subject;
use crate::results::{Annotation, Detail, Gene, Point, Results, TraitDetail};
use crate::spec::SourceSpec;

pub struct TraitStack<'a> {
    /// The comparison that gives the index variant.
    pub first: &'a Detail,
    pub traits: Vec<StackedTrait<'a>>,
    /// Where the traits of `first` are among `traits`, if they have anything to draw.
    pub rows_of_first: PerTrait<Option<usize>>,
    pub axis: Axis,
    pub index_variant: String,
    pub index_place: f64,
    pub has_credible_set: bool,
    pub has_ld: bool,
    /// Each gene in view, and whether it is one of the traits. The nearest to the index variant is first.
    pub genes: Vec<(&'a Gene, bool)>,
}

pub struct StackedTrait<'a> {
    pub name: String,
    pub is_case_control: bool,
    pub detail: &'a TraitDetail,
    /// What the heights are.
    pub measure: &'static str,
    /// These three have an entry for each point. A place is NaN where it is not known.
    pub places: Vec<f64>,
    pub heights: Vec<f64>,
    pub marks: Vec<VariantMark>,
    /// Which point is the index variant.
    pub index: Option<usize>,
}

impl<'a> TraitStack<'a> {
    pub fn new(results: &'a Results, links: &[Subject<'a>]) -> Option<Self> {
        let subject = links.first()?;
        let first = subject.detail?;
        let index_points = first.index_points();
        let mut sides_of_index =
            Trait::BOTH.into_iter().filter_map(|side| Some((side, index_points[side]?)));
        let (index_side, index_point) = sides_of_index.next()?;
        let mut index = (*first.traits[index_side].points[index_point].variant).clone();
        for (side, point) in sides_of_index {
            for id in first.traits[side].points[point].variant.ids() {
                index.add_id(id);
            }
        }
        let guide = guide(subject, first);
        let tracks = Tracks::guided_by(first, guide);
        let mut stack = Self {
            first,
            traits: Vec::new(),
            rows_of_first: [None, None],
            axis: tracks.axis.clone(),
            index_variant: index.name(),
            index_place: tracks.places[index_side][index_point],
            has_credible_set: first.likeliest_shared().is_some(),
            has_ld: !first.r2_with_index.is_empty(),
            genes: Vec::new(),
        };
        let mut stacked = Vec::new();
        for (link, detail) in links.iter().filter_map(|link| Some((link, link.detail?))) {
            let mut tracks = Tracks::guided_by(detail, self::guide(link, detail));
            stack.move_into_own_coordinates(detail, &mut tracks);
            for side in Trait::BOTH {
                let is_drawable = tracks.places[side].iter().any(|at| !at.is_nan());
                if is_drawable && !stacked.contains(&link.trait_key(side)) {
                    stacked.push(link.trait_key(side));
                    stack.push(link, detail, side, &tracks);
                }
            }
        }
        stack.rows_of_first =
            Trait::BOTH.map(|side| stacked.iter().position(|it| *it == subject.trait_key(side)));
        if let Some(chromosome) = tracks.chromosome {
            let places = stack.traits.iter().flat_map(|it| &it.places);
            stack.axis = tracks::axis(Some(&chromosome), places);
            let [start, end] = stack.axis.range.map(|megabases| (megabases * 1e6) as u32);
            let view = Region::new(chromosome, start, end)?;
            if fits_the_genes(subject.traits[guide], &results.genes) {
                stack.add_genes(&results.genes, &view, links);
            }
        }
        (!stack.traits.is_empty()).then_some(stack)
    }

    fn add_genes(&mut self, genes: &'a Annotation, view: &Region, links: &[Subject<'_>]) {
        let features = links.iter().flat_map(|link| link.names).flat_map(|it| [it.id, it.gene]);
        let own: Vec<&Gene> = features.filter_map(|it| genes.gene(it?)).collect();
        self.genes = genes.overlapping(view).map(|gene| (gene, own.contains(&gene))).collect();
        let index = (self.index_place * 1e6) as u32;
        self.genes.sort_by_key(|(Gene { region, .. }, _)| {
            index.abs_diff(index.clamp(region.start(), region.end()))
        });
    }

    /// A later comparison may be on another build. Its variants tell how far it is out of step.
    fn move_into_own_coordinates(&self, detail: &Detail, tracks: &mut Tracks) {
        if self.traits.is_empty() {
            return;
        }
        let mut known: HashMap<&str, f64> = HashMap::default();
        for stacked in &self.traits {
            for (point, &place) in stacked.detail.points.iter().zip(&stacked.places) {
                known.extend(point.variant.ids().map(|id| (id, place)));
            }
        }
        let known_place = |point: &Point| point.variant.ids().find_map(|id| known.get(id).copied());
        let shifts = Trait::BOTH.into_iter().flat_map(|side| {
            let points = detail.traits[side].points.iter().zip(&tracks.places[side]);
            points.filter_map(|(point, place)| Some(known_place(point)? - place))
        });
        let shift = median(shifts.filter(|shift| !shift.is_nan())).unwrap_or(0.0);
        for side in Trait::BOTH {
            for (point, place) in detail.traits[side].points.iter().zip(&mut tracks.places[side]) {
                *place = known_place(point).unwrap_or(*place + shift);
            }
        }
    }

    fn push(&mut self, link: &Subject<'_>, detail: &'a Detail, side: Trait, tracks: &Tracks) {
        let own = &detail.traits[side];
        let mut marks =
            vec![VariantMark { is_credible: false, shade: Shade::Unmatched }; own.points.len()];
        let shows_credible_set = self.has_credible_set && detail.likeliest_shared().is_some();
        for (nth, shared) in detail.shared.iter().enumerate() {
            let row = detail.ld_rows.get(nth).copied().flatten();
            let r2 = row.and_then(|row| self.first.r2_with_index.get(row as usize));
            marks[shared.points[side]] = VariantMark {
                is_credible: shows_credible_set && shared.is_credible,
                shade: if self.has_ld { Shade::of_r2(r2.copied()) } else { Shade::Plain },
            };
        }
        let index = if std::ptr::eq(detail, self.first) {
            detail.index_points()[side]
        } else {
            own.points.iter().position(|point| self.is_index(&point.variant))
        };
        self.traits.push(StackedTrait {
            name: name(link, side, own),
            is_case_control: link.names[side].is_case_control,
            detail: own,
            measure: tracks.measures[side],
            places: tracks.places[side].clone(),
            heights: tracks.heights[side].clone(),
            marks,
            index,
        });
    }

    fn is_index(&self, variant: &Variant) -> bool {
        let mut records =
            self.traits.iter().filter_map(|it| Some(&it.detail.points[it.index?].variant));
        records.any(|index| {
            let is_at_its_site = variant.site().is_some() && variant.identity() == index.identity();
            is_at_its_site || variant.ids().any(|id| index.has_id(id))
        })
    }
}

impl StackedTrait<'_> {
    pub fn highest(&self) -> f64 {
        self.heights.iter().copied().fold(f64::NEG_INFINITY, f64::max)
    }

    pub fn at(&self, point: usize) -> (f64, f64) {
        (self.places[point], self.heights[point])
    }
}

/// The trait in whose coordinates the locus is given, which are also those of the genes.
fn guide(subject: &Subject<'_>, detail: &Detail) -> Trait {
    let Some(region) = &subject.locus.region else { return Trait::One };
    let [first, second] = Trait::BOTH.map(|side| {
        let matched = detail.shared.iter().map(|it| detail.points_of(it)[side]);
        let sites = matched.filter_map(|point| point.variant.site());
        sites.filter(|(chromosome, position)| region.contains(chromosome, *position)).count()
    });
    if second > first { Trait::Two } else { Trait::One }
}

/// Pairs may differ in their builds, and the genes can be on only one of them.
fn fits_the_genes(source: &SourceSpec, genes: &Annotation) -> bool {
    let declared = source.build.as_ref().filter(|_| source.liftover.is_none());
    let human = declared.and_then(|build| Build::human(&build.to_string()));
    human.zip(genes.build.as_ref()).is_none_or(|(own, of_genes)| own == *of_genes)
}

/// The heights are the trait's own p-values, whichever signal is compared. Only where a source has
/// no p-values are they the Bayes factors of that signal.
fn name(link: &Subject<'_>, side: Trait, detail: &TraitDetail) -> String {
    if detail.has_z() { link.names[side].without_signal() } else { link.names[side] }.full()
}
