//! A locus's batches become its features, with repeated rows settled.

use std::ops::Range;
use std::sync::Arc;

use super::data::{Dropped, Feature, LocusData, Statistics};
use super::feature_groups::{FeatureGroup, Piece, feature_groups, indices};
use super::format::{Layout, Route};
use super::join::Joined;
use super::quality::{LostRow, Quality, RowCheck, UsableRows};
use super::repeats::{
    check_conflicts, check_of, keep_only_lost_variants, strengths, without_repeats,
};
use super::rows::{Batch, Quantity, ReadPlan, SharedLists};
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::{Region, Variant};
use crate::parallel;
use crate::results::Loss;

/// Ten times the densest locus of a sequenced biobank. More means a whole genome without positions.
const MOST_VARIANTS: usize = 1_000_000;
/// The features of one task can share a list of variants.
const FEATURES_A_TASK: usize = 64;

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
    let of_groups = |groups: &[FeatureGroup]| {
        let mut lists = SharedLists::default();
        let of_group = |group: &FeatureGroup| {
            group.label(feature(group.id, &group.pieces, &variants, layout, plan, &mut lists))
        };
        Vec::from_iter(groups.iter().map(of_group))
    };
    let made = parallel::map(groups.chunks(FEATURES_A_TASK), of_groups);
    let features: Vec<Feature> = made.into_iter().flatten().collect();
    features.iter().try_for_each(check_conflicts)?;
    Ok(LocusData {
        variants,
        features,
        inside,
        region: region.cloned(),
        is_signed: layout.is_signed,
        starts_with_hits: plan.conventions.starts_with_hits,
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
    all_variants: &[Variant],
    layout: &Layout,
    plan: &ReadPlan,
    lists: &mut SharedLists,
) -> Feature {
    let mut dropped = Dropped::default();
    let rows: usize = pieces.iter().map(|(rows, _)| rows.variants.len()).sum();
    let mut variants = Vec::with_capacity(rows);
    for piece in pieces {
        dropped.absorb(&piece.0.dropped);
        variants.extend(indices(piece));
    }
    let is_in_order = variants.is_sorted_by(|a, b| a < b);
    let mut lost: Vec<LostRow> = pieces.iter().flat_map(|(rows, _)| &rows.lost).cloned().collect();
    if let ([(rows, _)], [Quantity::LnBf]) = (pieces, &plan.quantities[..])
        && is_in_order
        && lost.is_empty()
    {
        let statistics = Statistics::LnBayesFactors(rows.values.clone());
        return Feature { dropped, ..Feature::new(name, lists.share(variants), statistics) };
    }
    let mut columns: Vec<Vec<f64>> = (0..plan.quantities.len())
        .map(|nth| column(pieces, plan, nth, layout.is_signed, rows))
        .collect();
    let mut checks = checks(pieces);
    if !is_in_order {
        let (kept, conflicting) = without_repeats(&variants, &columns, &checks, plan, &mut dropped);
        for row in conflicting {
            for strength in strengths(&columns, plan, row) {
                let variant = all_variants[variants[row] as usize].clone();
                lost.push(LostRow { variant, loss: Loss::ConflictingRepeat, strength });
            }
        }
        let renumbered =
            |(new, old): (usize, &usize)| Some(RowCheck { row: new, ..*check_of(&checks, *old)? });
        checks = kept.iter().enumerate().filter_map(renumbered).collect();
        variants = kept.iter().map(|&row| variants[row]).collect();
        columns =
            columns.iter().map(|column| kept.iter().map(|&row| column[row]).collect()).collect();
    }
    // How the rows were cut into pieces depends on the other loci, and must not decide a tie.
    lost.sort_by_key(|row| row.variant.position.unwrap_or(u32::MAX));
    keep_only_lost_variants(&mut lost, &variants, all_variants);
    let mut take = |wanted: Quantity| {
        plan.quantities
            .iter()
            .position(|&quantity| quantity == wanted)
            .map(|nth| std::mem::take(&mut columns[nth]))
    };
    let (mut z, mut se, frequency) =
        (take(Quantity::Z), take(Quantity::Se), take(Quantity::Frequency));
    let mut quality = match (&layout.route, &mut z) {
        (Route::Estimates { .. } | Route::Scores, Some(z)) => {
            let name = &|row: usize| all_variants[variants[row] as usize].name();
            let rows = UsableRows {
                z,
                se: se.as_deref_mut(),
                frequency: frequency.as_deref(),
                checks,
                name,
            };
            Quality::of(rows, lost, plan.conventions.reporting)
        }
        _ => Quality { lost, ..Quality::default() },
    };
    if let Some(factor) = plan.conventions.to_log_odds {
        for se in se.iter_mut().flatten() {
            *se *= factor;
        }
        for row in &mut quality.lost {
            row.strength.scale_effect(factor);
        }
    }
    let statistics = match &layout.route {
        Route::Estimates { .. } => Statistics::Estimates { se: se.unwrap_or_default() },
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
        z,
        frequency,
        quality,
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

/// The checks of all pieces, with their rows numbered throughout.
fn checks(pieces: &[Piece]) -> Vec<RowCheck> {
    let (mut all, mut rows_before) = (Vec::new(), 0);
    for (rows, _) in pieces {
        all.extend(rows.checks.iter().map(|it| RowCheck { row: rows_before + it.row, ..*it }));
        rows_before += rows.variants.len();
    }
    all
}
