//! A locus's batches become its features, with repeated rows settled.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::data::{Dropped, Feature, LocusData, Statistics, Unusable};
use super::feature_groups::{FeatureGroup, Piece, feature_groups, indices};
use super::format::{Layout, Route};
use super::join::Joined;
use super::rows::{Batch, Quantity, ReadPlan, SharedLists};
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::{Region, Variant};

/// Ten times the densest locus of a sequenced biobank. More means a whole genome without positions.
const MOST_VARIANTS: usize = 1_000_000;

pub(super) fn assemble(
    batches: &[Arc<Batch>],
    Joined { variants, placements }: Joined,
    layout: &Layout,
    plan: &ReadPlan,
    region: Option<&Region>,
    may_be_annotation: bool,
) -> Result<LocusData> {
    if variants.len() > MOST_VARIANTS {
        return Err(Diagnostic::new(format!(
            "the locus has {} variants, over the limit of {MOST_VARIANTS}",
            variants.len()
        ))
        .remedy("give it a region; the model allows one causal variant a trait"));
    }
    let inside = match region {
        Some(region) if matches!(layout.route, Route::Signals(_)) => {
            indices_inside(&variants, region)
        }
        _ => 0..variants.len(),
    };
    let (groups, notes) =
        feature_groups(batches, &placements, layout, may_be_annotation, &inside, variants.len());
    let one = |lists: &mut SharedLists, group: &FeatureGroup| {
        group.label(feature(group.id, &group.pieces, layout, plan, lists))
    };
    let features: Vec<Feature> =
        groups.par_iter().with_min_len(16).map_init(SharedLists::default, one).collect();
    features.iter().try_for_each(check_conflicts)?;
    Ok(LocusData {
        variants,
        features,
        inside,
        region: region.cloned(),
        is_signed: layout.is_signed,
        notes,
        ..LocusData::default()
    })
}

fn indices_inside(variants: &[Variant], region: &Region) -> Range<usize> {
    let is_inside = |variant: &Variant| {
        variant.site().is_some_and(|(chromosome, position)| region.contains(chromosome, position))
    };
    let first = variants.iter().position(is_inside).unwrap_or(0);
    first..first + variants[first..].iter().take_while(|variant| is_inside(variant)).count()
}

fn feature(
    name: &str,
    pieces: &[Piece],
    layout: &Layout,
    plan: &ReadPlan,
    lists: &mut SharedLists,
) -> Feature {
    let mut dropped = Dropped::default();
    pieces.iter().for_each(|(rows, _)| dropped.absorb(&rows.dropped));
    let rows: usize = pieces.iter().map(|(rows, _)| rows.variants.len()).sum();
    let mut variants = Vec::with_capacity(rows);
    pieces.iter().for_each(|piece| variants.extend(indices(piece)));
    let is_in_order = variants.is_sorted_by(|a, b| a < b);
    if let ([(rows, _)], [Quantity::LnBf], true) = (pieces, &plan.quantities[..], is_in_order) {
        let statistics = Statistics::LnBayesFactors(rows.values.clone());
        return Feature { dropped, ..Feature::new(name, lists.share(variants), statistics) };
    }
    let mut columns: Vec<Vec<f64>> = (0..plan.quantities.len())
        .map(|nth| column(pieces, plan, nth, layout.is_signed, rows))
        .collect();
    if !is_in_order {
        let kept = without_repeats(&variants, &columns, plan, &mut dropped);
        variants = kept.iter().map(|&row| variants[row]).collect();
        columns =
            columns.iter().map(|column| kept.iter().map(|&row| column[row]).collect()).collect();
    }
    let mut take = |wanted: Quantity| {
        plan.quantities
            .iter()
            .position(|&quantity| quantity == wanted)
            .map(|nth| std::mem::take(&mut columns[nth]))
    };
    let statistics = match &layout.route {
        Route::Estimates { .. } => {
            Statistics::Estimates { se: take(Quantity::Se).unwrap_or_default() }
        }
        Route::Scores => Statistics::Scores,
        Route::BayesFactors(_) => {
            Statistics::LnBayesFactors(take(Quantity::LnBf).unwrap_or_default().into())
        }
        Route::Signals(signals) => Statistics::Signals(
            signals
                .iter()
                .filter_map(|&(number, _)| Some((number, take(Quantity::Signal(number))?)))
                .collect(),
        ),
    };
    Feature {
        z: take(Quantity::Z),
        frequency: take(Quantity::Frequency),
        n: take(Quantity::N),
        cases: take(Quantity::Cases),
        weight: take(Quantity::Weight),
        dropped,
        ..Feature::new(name, lists.share(variants), statistics)
    }
}

fn column(pieces: &[Piece], plan: &ReadPlan, nth: usize, is_signed: bool, rows: usize) -> Vec<f64> {
    let mut column = Vec::with_capacity(rows);
    for (rows, placements) in pieces {
        let values = rows.values.chunks_exact(plan.quantities.len()).map(|row| row[nth]);
        if plan.quantities[nth] == Quantity::Z && is_signed {
            column.extend(
                values
                    .zip(&*rows.variants)
                    .map(|(z, &variant)| if placements[variant as usize].1 { -z } else { z }),
            );
        } else {
            column.extend(values);
        }
    }
    column
}

/// The rows to keep, in the order of their variants.
fn without_repeats(
    variants: &[u32],
    columns: &[Vec<f64>],
    plan: &ReadPlan,
    dropped: &mut Dropped,
) -> Vec<usize> {
    let mut rows: Vec<usize> = (0..variants.len()).collect();
    rows.sort_by_key(|&row| variants[row]);
    // A frequency follows its allele, so copies with swapped alleles need not agree on it.
    let compared: Vec<&Vec<f64>> = columns
        .iter()
        .zip(&plan.quantities)
        .filter(|(_, quantity)| **quantity != Quantity::Frequency)
        .map(|(column, _)| column)
        .collect();
    let agree = |a: usize, b: usize| {
        compared
            .iter()
            .all(|column| column[a] == column[b] || (column[a].is_nan() && column[b].is_nan()))
    };
    let mut kept = Vec::with_capacity(rows.len());
    for copies in rows.chunk_by(|&a, &b| variants[a] == variants[b]) {
        if copies[1..].iter().all(|&copy| agree(copies[0], copy)) {
            kept.push(copies[0]);
            dropped.add(Unusable::Repeat, copies.len() - 1);
        } else {
            dropped.add(Unusable::Conflict, copies.len());
        }
    }
    kept
}

/// So many conflicts are several traits in one file, and what remains would mislead.
fn check_conflicts(feature: &Feature) -> Result<()> {
    let conflicts = feature.dropped.count(Unusable::Conflict);
    if conflicts < 20 || conflicts <= feature.variants.len() {
        return Ok(());
    }
    Err(Diagnostic::new(format!(
        "{conflicts} rows repeat a variant with other statistics, so the file seems to hold \
         several traits"
    ))
    .remedy("name the column that tells them apart, as `columns: {feature: …}`"))
}
