//! LD computed from reference genotypes.

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, Par};
use foldhash::HashSet;
use rayon::prelude::*;

use super::LocusLd;
use super::align::Selection;
use super::list::{Signs, VariantList};
use super::matrix::without_gaps;
use crate::diagnostic::Result;
use crate::genome::Variant;
use crate::resource::Resource;
use crate::source::genotypes::{Dosages, Genotypes};

/// Samples decoded at once, so that a biobank needs no more memory than a small panel.
const SAMPLES_AT_ONCE: usize = 1024;
/// Columns of the matrix in one task.
const TILE: usize = 128;

pub(super) fn read(path: &Resource, traits: &[&[Variant]]) -> Result<LocusLd> {
    let (mut ids, mut places) = (HashSet::default(), HashSet::default());
    for variant in traits.iter().copied().flatten() {
        ids.extend(variant.ids());
        places.extend(variant.position.map(|at| (variant.chromosome.clone(), at)));
    }
    let is_wanted = |variant: &Variant| {
        let is_at =
            |at| places.contains(&(variant.chromosome.clone(), at)) || places.contains(&(None, at));
        variant.position.is_some_and(is_at) || variant.ids().any(|id| ids.contains(id))
    };
    let genotypes = Genotypes::open(path)?;
    let markers = genotypes.read(is_wanted)?.into_iter();
    let (variants, dosages): (_, Vec<Dosages>) =
        markers.map(|marker| (marker.variant, marker.dosages)).unzip();
    let list = VariantList { path: path.to_path_buf(), variants, signs: Signs::OfItsAlleles };
    let selection = Selection::new(&list, traits)?;
    let markers: Vec<&Dosages> = selection.rows.iter().map(|&row| &dosages[row]).collect();
    Ok(without_gaps(correlations(&markers, genotypes.samples().len()), selection))
}

/// A missing call counts as the marker's mean, which keeps the matrix positive semidefinite.
/// A marker that does not vary has NaN throughout.
fn correlations(markers: &[&Dosages], samples: usize) -> Mat<f64> {
    let size = markers.len();
    let mean = |marker: &&Dosages| {
        let called = marker.iter().filter(|dosage| !dosage.is_nan());
        called.clone().sum::<f64>() / called.count() as f64
    };
    let means: Vec<f64> = markers.par_iter().map(mean).collect();
    let mut sums = Mat::<f64>::zeros(size, size);
    for first in (0..samples).step_by(SAMPLES_AT_ONCE) {
        let centred = Mat::from_fn(SAMPLES_AT_ONCE.min(samples - first), size, |sample, marker| {
            let deviation = markers[marker].get(first + sample) - means[marker];
            if deviation.is_nan() { 0.0 } else { deviation }
        });
        let (mut rest, mut strips) = (sums.as_mut(), Vec::new());
        for start in (0..size).step_by(TILE) {
            let strip;
            (strip, rest) = rest.split_at_col_mut(TILE.min(size - start));
            strips.push((start, strip.get_mut(start.., ..)));
        }
        strips.into_par_iter().for_each(|(start, strip)| {
            let (below, own) = (centred.get(.., start..), centred.subcols(start, strip.ncols()));
            matmul(strip, Accum::Add, below.transpose(), own, 1.0, Par::Seq);
        });
    }
    // A constant dosage such as 0.1 leaves a sum of squares that is only rounding.
    let length = |at| Some(sums[(at, at)]).filter(|&sum| sum > 1e-12).map_or(f64::NAN, f64::sqrt);
    let lengths: Vec<f64> = (0..size).map(length).collect();
    Mat::from_fn(size, size, |a, b| sums[(a.max(b), a.min(b))] / (lengths[a] * lengths[b]))
}
