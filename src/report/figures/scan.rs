//! Figures of a whole scan: every locus along the genome, and the discoveries across the range.

use std::collections::BTreeMap;

use super::overview::{self, H4Bar};
use super::style::{BLUE, HYPOTHESES, Mark, MarkShape, Stroke};
use super::{Area, Axis, Drawing, HALF_WIDTH, P12_TITLE, Panel, padded};
use crate::genome::{Chromosome, Region};
use crate::results::{Results, SWEEP_STEPS, Tally};

/// The highest H4 at each locus, with its range.
pub fn genome(results: &Results, threshold: Option<f64>) -> Drawing {
    let LocusPlaces { axis, places, chromosomes } = LocusPlaces::new(results);
    let bars = results.tally.loci.iter().zip(places).filter_map(|(locus, x)| {
        let (h4, verdict) = locus.best?;
        Some(H4Bar { x, h4, verdict })
    });
    let shaded: Vec<_> = chromosomes.into_iter().skip(1).step_by(2).collect();
    overview::columns(
        axis,
        "Highest H4 at the locus",
        &shaded,
        &bars.collect::<Vec<_>>(),
        threshold,
    )
}

/// Where each tallied locus stands: along the genome or, without regions, in spec order.
struct LocusPlaces {
    axis: Axis,
    places: Vec<f64>,
    chromosomes: Vec<[f64; 2]>,
}

impl LocusPlaces {
    fn new(results: &Results) -> Self {
        let loci = &results.tally.loci;
        let regions: Option<Vec<&Region>> =
            loci.iter().map(|it| results.loci[it.locus].region.as_ref()).collect();
        let Some(regions) = regions else {
            let last = loci.len() as f64;
            let axis = Axis::linear("Locus, in the order of the spec", [0.0, last + 1.0], 10)
                .counting(1.0, last);
            return Self {
                axis,
                places: (1..=loci.len()).map(|at| at as f64).collect(),
                chromosomes: Vec::new(),
            };
        };
        let middle = |region: &Region| f64::midpoint(region.start().into(), region.end().into());
        let mut extents: BTreeMap<&Chromosome, [f64; 2]> = BTreeMap::new();
        for region in &regions {
            let [low, high] = extents.entry(region.chromosome()).or_insert([middle(region); 2]);
            (*low, *high) = (low.min(middle(region)), high.max(middle(region)));
        }
        let total: f64 = extents.values().map(|[low, high]| high - low).sum();
        let margin = (0.1 * total / extents.len() as f64).max(1.0);
        let (mut end, mut offsets, mut chromosomes, mut ticks) =
            (0.0, BTreeMap::new(), Vec::new(), Vec::new());
        for (&chromosome, [low, high]) in &extents {
            let start = end;
            end += high - low + 2.0 * margin;
            offsets.insert(chromosome, start + margin - low);
            chromosomes.push([start, end]);
            ticks.push((f64::midpoint(start, end), chromosome.to_string()));
        }
        let places =
            regions.iter().map(|region| offsets[region.chromosome()] + middle(region)).collect();
        Self {
            axis: Axis { range: [0.0, end], ticks, title: "Chromosome".to_owned() },
            places,
            chromosomes,
        }
    }
}

/// How many findings pass, and how many of those are expected to be false. `p12` is the range, if all pairs share one.
pub fn sweep(tally: &Tally, p12: Option<[f64; 2]>) -> Drawing {
    let area = Area { top: 30.0, right: HALF_WIDTH - 20.0, bottom: 190.0, left: 68.0 };
    let [low, high] = p12.map_or([0.0, 100.0], |range| range.map(f64::log10));
    let span = padded([low, high], 0.04, 0.04);
    let x = match p12 {
        Some(_) => Axis::logarithmic(P12_TITLE, span),
        None => Axis::linear("Place in each pair's p12 range (%)", span, 6),
    };
    let (mut counts, mut rates) = (Vec::new(), Vec::new());
    for step in 0..SWEEP_STEPS {
        let place = low + (high - low) * step as f64 / (SWEEP_STEPS - 1) as f64;
        counts.push((place, tally.passing[step] as f64));
        if let Some(rate) = tally.false_discovery_rate(step) {
            rates.push((place, 100.0 * rate));
        }
    }
    let panel = |letter: &str, heading: &str, y: Axis, points: &[(f64, f64)]| {
        Panel::draw(HALF_WIDTH, area.bottom + 42.0, |canvas| {
            let plot = canvas.plot(area, x.clone(), y);
            plot.axes();
            plot.heading(letter, heading, 18.0);
            plot.line(points.iter().copied(), Stroke { width: 1.75, ..HYPOTHESES[4] });
            plot.marks(points.iter().copied(), Mark::new(MarkShape::Dot, BLUE, 3.0));
        })
    };
    let count_axis =
        Axis::covering("Count", counts.iter().map(|it| it.1), 0.1).counting(0.0, f64::INFINITY);
    let rate_axis = Axis::covering("Per cent", rates.iter().map(|it| it.1), 0.1);
    Drawing::new([
        panel("a", "Findings that meet the rule", count_axis, &counts),
        panel("b", "Expected false discovery rate", rate_axis, &rates),
    ])
}
