//! Which row of an LD matrix belongs to which of a trait's variants, and with what sign.

use serde::{Deserialize, Serialize};

use super::list::{Signs, VariantList};
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::{Link, MatchBy, Pairing, Variant};

/// A variant that has LD.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aligned {
    /// Its place in the trait's list.
    pub variant: usize,
    pub row: usize,
    /// −1 where the matrix counts the trait's other allele, else 1.
    pub sign: f64,
}

/// The rows of a panel that some trait needs.
pub(super) struct AlignedRows {
    /// Places in the panel's list, ascending.
    pub rows: Vec<usize>,
    /// Here `row` counts within `rows`.
    pub traits: Vec<Vec<Aligned>>,
}

impl AlignedRows {
    /// Refuses more than `most` rows.
    pub fn new(list: &VariantList, traits: &[&[Variant]], most: usize) -> Result<Self> {
        let mut traits: Vec<Vec<Aligned>> =
            traits.iter().map(|variants| align(list, variants)).collect::<Result<_>>()?;
        let mut rows: Vec<usize> = traits.iter().flatten().map(|aligned| aligned.row).collect();
        rows.sort_unstable();
        rows.dedup();
        if rows.len() > most {
            let count = rows.len();
            return Err(Diagnostic::new(format!(
                "{count} variants of one locus have LD, and the limit is {most}"
            ))
            .in_file(&list.path)
            .remedy("narrow the locus, or leave out rare variants"));
        }
        for aligned in traits.iter_mut().flatten() {
            aligned.row = rows.partition_point(|&row| row < aligned.row);
        }
        Ok(Self { rows, traits })
    }
}

fn align(list: &VariantList, variants: &[Variant]) -> Result<Vec<Aligned>> {
    // On another build few positions agree, and under other names few ids.
    let [by_position, by_id] = [MatchBy::Position, MatchBy::Id]
        .map(|by| Pairing::new([&list.variants, variants], by).links);
    let links = if by_id.len() > by_position.len() { by_id } else { by_position };
    let is_palindromic = |link: &Link| variants[link.indices[1] as usize].alleles.is_palindromic();
    // A/T and C/G cannot show their strand, so they follow the other variants.
    let telling = links.iter().filter(|link| !is_palindromic(link));
    let on_other_strand =
        2 * telling.clone().filter(|link| link.other_strand).count() > telling.count();
    let sign = |link: &Link| match list.signs {
        Signs::SourceAlleles => Some(1.0),
        Signs::Either if link.orientation.is_none() => Some(1.0),
        _ if on_other_strand && is_palindromic(link) => Some(-link.orientation?.sign()),
        _ => Some(link.orientation?.sign()),
    };
    let aligned: Vec<Aligned> = links
        .iter()
        .filter_map(|link| {
            let [row, variant] = link.indices.map(|index| index as usize);
            Some(Aligned { variant, row, sign: sign(link)? })
        })
        .collect();
    if aligned.is_empty() && !links.is_empty() {
        return Err(Diagnostic::new(
            "the signs of this LD cannot be aligned, because it or the source names no effect \
             alleles",
        )
        .in_file(&list.path)
        .remedy(
            "give both their alleles; or give a matrix that is signed for the source's effects, \
             with a header of variant ids and no `ld.variants`",
        ));
    }
    Ok(aligned)
}
