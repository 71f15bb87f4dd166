//! What a cell looks like, by which a column's contents are judged.

use crate::genome::{Variant, is_rsid};

/// What may stand between two alleles in one field, as in `A/G`.
pub const ALLELE_SEPARATORS: [char; 6] = ['/', ',', '>', ':', '_', '|'];

pub(super) fn is_allele(value: &str) -> bool {
    value.len() == 1
        || value.starts_with('<')
        || ["TRUE", "INS", "DEL", "EA", "OA"].iter().any(|word| word.eq_ignore_ascii_case(value))
        || value.bytes().all(|base| b"ACGTN,".contains(&base.to_ascii_uppercase()))
}

pub(super) fn is_pair_of_alleles(value: &str) -> bool {
    let is_one = |allele: &str| !allele.is_empty() && is_allele(allele);
    value
        .split_once(ALLELE_SEPARATORS)
        .is_some_and(|(first, second)| is_one(first) && is_one(second))
}

pub(super) fn holds_rsid(field: &str) -> bool {
    let mut found = false;
    Variant::for_each_id(field, |id| found |= is_rsid(id));
    found
}

/// Whether a field that is no number was meant as one, as `<0.001` and `0.12 (0.03)` are.
pub(super) fn resembles_a_number(value: &str) -> bool {
    let is_foreign = |c: char| matches!(c, ';' | ':') || (c.is_alphabetic() && !"eEx".contains(c));
    value.contains(|c: char| c.is_ascii_digit()) && !value.contains(is_foreign)
}
