//! Sorts the rows of a locus into features: one for each gene, tissue and fitted region.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::data::Feature;
use super::format::Layout;
use super::join::Placement;
use super::rows::{Batch, FeatureRows};
use crate::phrases::phrase;
use crate::results::Note;
use crate::spec::Role;

/// A feature's rows in one batch, with the placements of that batch's variants.
pub(super) type Piece<'a> = (&'a FeatureRows, &'a [Placement]);

/// All of one feature's rows.
#[derive(Default)]
pub(super) struct FeatureGroup<'a> {
    pub id: &'a str,
    pub pieces: Vec<Piece<'a>>,
    symbol: &'a str,
    tissue: &'a str,
    fitted_region: &'a str,
    /// A name shows the tissue and the fitted region only where they tell features apart.
    shows_tissue: bool,
    shows_fitted_region: bool,
}

impl FeatureGroup<'_> {
    /// Gives the feature its full name, its symbol and its tissue.
    pub fn label(&self, mut feature: Feature) -> Feature {
        if self.shows_fitted_region {
            feature.name.extend([" ", self.fitted_region]);
        }
        if self.shows_tissue {
            let mark = if feature.name.is_empty() { "" } else { Feature::TISSUE_MARK };
            feature.name.extend([mark, self.tissue]);
        }
        let given = |text: &str| (!text.is_empty()).then(|| text.into());
        Feature { symbol: given(self.symbol), tissue: given(self.tissue), ..feature }
    }
}

/// The features that have a variant `inside` the locus, by name, and a note on each column that
/// turned out to describe variants and not to name traits.
pub(super) fn feature_groups<'a>(
    batches: &'a [Arc<Batch>],
    placements: &'a [Vec<Placement>],
    layout: &Layout,
    feature_may_be_annotation: bool,
    inside: &Range<usize>,
    variant_count: usize,
) -> (Vec<FeatureGroup<'a>>, Vec<Note>) {
    let mut pieces: Vec<Piece> = Vec::new();
    for (batch, placements) in batches.iter().zip(placements) {
        pieces.extend(batch.features.iter().map(|rows| (rows, &placements[..])));
    }
    let mut ignored = Vec::new();
    let mut groups = group(&pieces, &ignored);
    if layout.tissue_may_be_annotation && has_several_tissues(&groups) {
        let mut genes = groups.chunk_by(|a, b| a.id == b.id);
        let repeated = genes.clone().any(|gene| gene.len() > 1);
        if repeated && genes.all(|gene| gene.len() == 1 || is_one_trait(gene, variant_count)) {
            ignored.push(Role::Tissue);
            groups = group(&pieces, &ignored);
        }
    }
    if feature_may_be_annotation && groups.len() > 1 && is_one_trait(&groups, variant_count) {
        ignored.push(Role::Feature);
        groups = group(&pieces, &ignored);
    }
    if inside.len() < variant_count {
        let is_inside = |index: u32| inside.contains(&(index as usize));
        groups.retain(|group| group.pieces.iter().flat_map(indices).any(is_inside));
    }
    // A row of units under the header names no feature and has no statistics.
    if groups.iter().any(|group| !group.id.is_empty()) {
        let has_rows =
            |group: &FeatureGroup| group.pieces.iter().flat_map(indices).next().is_some();
        groups.retain(|group| !group.id.is_empty() || has_rows(group));
    }
    let shows_tissue = has_several_tissues(&groups);
    for namesakes in groups.chunk_by_mut(|a, b| (a.id, a.tissue) == (b.id, b.tissue)) {
        let shows_fitted_region = namesakes.len() > 1;
        for group in namesakes {
            group.shows_tissue = shows_tissue && !group.tissue.is_empty();
            group.shows_fitted_region = shows_fitted_region;
        }
    }
    let note = |role: Role| {
        let column = layout.columns.get(role).map_or("", |column| layout.name(column));
        Note::Remark(phrase!("note.annotation-column", column))
    };
    (groups, ignored.into_iter().map(note).collect())
}

/// For each row of a piece, the index of its variant in the locus.
pub(super) fn indices<'a>(&(rows, placements): &Piece<'a>) -> impl Iterator<Item = u32> + use<'a> {
    rows.variants.iter().map(move |&variant| placements[variant as usize].0)
}

fn group<'a>(pieces: &[Piece<'a>], ignored: &[Role]) -> Vec<FeatureGroup<'a>> {
    let mut groups: BTreeMap<[&str; 3], FeatureGroup> = BTreeMap::new();
    let has_features = !ignored.contains(&Role::Feature);
    for &piece @ (rows, _) in pieces {
        let id = if has_features { &*rows.name } else { "" };
        let tissue = if ignored.is_empty() { &*rows.tissue } else { "" };
        let fitted_region = &*rows.fitted_region;
        let new = || FeatureGroup { id, tissue, fitted_region, ..FeatureGroup::default() };
        let group = groups.entry([id, tissue, fitted_region]).or_insert_with(new);
        if has_features && group.symbol.is_empty() {
            group.symbol = &rows.symbol;
        }
        group.pieces.push(piece);
    }
    groups.into_values().collect()
}

fn has_several_tissues(groups: &[FeatureGroup]) -> bool {
    groups.iter().any(|group| group.tissue != groups[0].tissue)
}

/// Whether the groups merely divide up one trait's rows. An annotator repeats a row for each gene
/// that is near it, but two traits never have the same statistics.
fn is_one_trait(groups: &[FeatureGroup], variant_count: usize) -> bool {
    let mut first_rows: Vec<Option<(usize, &[f64])>> = vec![None; variant_count];
    let agree = |a: &[f64], b: &[f64]| a.iter().zip(b).all(|(a, b)| a.to_bits() == b.to_bits());
    let mut row_count = 0;
    for (nth, group) in groups.iter().enumerate() {
        for piece @ (rows, _) in group.pieces.iter().filter(|(rows, _)| !rows.values.is_empty()) {
            let width = rows.values.len() / rows.variants.len();
            for (index, values) in indices(piece).zip(rows.values.chunks_exact(width)) {
                row_count += 1;
                let (owner, first) = *first_rows[index as usize].get_or_insert((nth, values));
                if owner != nth && !agree(first, values) {
                    return false;
                }
            }
        }
    }
    // Whole copies of a table under several names are as many features.
    row_count < groups.len() * first_rows.iter().flatten().count()
}
