//! A locus's batches become its features, with repeated rows settled.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::data::{Dropped, Feature, LocusData, Statistics, Unusable};
use super::format::{Layout, Route};
use super::join::{Joined, Placement};
use super::rows::{Batch, FeatureRows, Quantity, ReadPlan, SharedLists};
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::{Region, Variant};
use crate::results::Note;
use crate::spec::Role;

/// Ten times the densest locus of a sequenced biobank. More means a whole genome without positions.
const MOST_VARIANTS: usize = 1_000_000;

/// A feature's rows in one batch, with the placements of that batch's variants.
type Piece<'a> = (&'a FeatureRows, &'a [Placement]);
/// A feature's name and fitted region, with its rows.
type Group<'a> = ((&'a str, &'a str), Vec<Piece<'a>>);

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
    let mut groups: BTreeMap<(&str, &str), Vec<Piece>> = BTreeMap::new();
    for (batch, placements) in batches.iter().zip(&placements) {
        for rows in &batch.features {
            groups.entry((&rows.name, &rows.fitted_region)).or_default().push((rows, placements));
        }
    }
    let mut notes = Vec::new();
    if may_be_annotation && groups.len() > 1 && is_one_trait(groups.values(), variants.len(), plan)
    {
        groups = BTreeMap::from([(("", ""), groups.into_values().flatten().collect())]);
        let column = layout.columns.get(Role::Feature).map_or("", |column| layout.name(column));
        notes.push(Note::Remark(format!(
            "the column `{column}` was taken for an annotation, since no variant has other \
             statistics under another of its values"
        )));
    }
    let reaches_locus = |pieces: &[Piece]| {
        inside.len() == variants.len()
            || pieces.iter().flat_map(indices).any(|index| inside.contains(&(index as usize)))
    };
    let groups: Vec<_> = groups.into_iter().filter(|(_, pieces)| reaches_locus(pieces)).collect();
    let one = |lists: &mut SharedLists, (nth, ((name, fitted), pieces)): (usize, &Group)| {
        let has_namesake = [nth.wrapping_sub(1), nth + 1]
            .iter()
            .any(|&beside| groups.get(beside).is_some_and(|((other, _), _)| other == name));
        let feature = feature(name, pieces, layout, plan, lists);
        if has_namesake { feature.fitted_over(fitted) } else { feature }
    };
    let features: Vec<Feature> = groups
        .par_iter()
        .with_min_len(16)
        .enumerate()
        .map_init(SharedLists::default, one)
        .collect();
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

fn indices<'a>(&(rows, placements): &Piece<'a>) -> impl Iterator<Item = u32> + use<'a> {
    rows.variants.iter().map(move |&variant| placements[variant as usize].0)
}

fn indices_inside(variants: &[Variant], region: &Region) -> Range<usize> {
    let is_inside = |variant: &Variant| {
        variant.site().is_some_and(|(chromosome, position)| region.contains(chromosome, position))
    };
    let first = variants.iter().position(is_inside).unwrap_or(0);
    first..first + variants[first..].iter().take_while(|variant| is_inside(variant)).count()
}

/// Whether the groups merely divide up one trait's rows. An annotator repeats a row for each gene
/// that is near it, but two traits never have the same statistics.
fn is_one_trait<'a>(
    groups: impl ExactSizeIterator<Item = &'a Vec<Piece<'a>>>,
    variants: usize,
    plan: &ReadPlan,
) -> bool {
    let mut first_rows: Vec<Option<(usize, &[f64])>> = vec![None; variants];
    let (count, mut rows) = (groups.len(), 0);
    let agree = |a: &[f64], b: &[f64]| a.iter().zip(b).all(|(a, b)| a.to_bits() == b.to_bits());
    let never_differ = groups.enumerate().all(|(group, pieces)| {
        let rows_of = |piece: &Piece<'a>| {
            indices(piece).zip(piece.0.values.chunks_exact(plan.quantities.len()))
        };
        pieces.iter().flat_map(rows_of).all(|(index, values)| {
            rows += 1;
            let (owner, first) = *first_rows[index as usize].get_or_insert((group, values));
            owner == group || agree(first, values)
        })
    });
    // Whole copies of a table under several names are as many features.
    never_differ && rows < count * variants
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
