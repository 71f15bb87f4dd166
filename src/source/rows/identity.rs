//! Which variant a row is about: its place, ids and alleles.

use std::borrow::Cow;

use super::record::{BadValue, Record};
use crate::genome::{Alleles, Chromosome, Locator, Reference, Variant};
use crate::source::format::{ALLELE_SEPARATORS, Layout};
use crate::spec::Role;
use crate::text::{CellValue, is_missing};

/// The columns, besides the place, whose text makes one variant differ from another.
/// The locator is last, where [`super::written_variants::NamingColumns`] expects it.
pub(super) const NAMING_ROLES: [Role; 7] = [
    Role::Id,
    Role::EffectAllele,
    Role::OtherAllele,
    Role::ReferenceAllele,
    Role::AlternativeAllele,
    Role::Alleles,
    Role::Locator,
];

/// The chromosome as written, and the position.
#[inline]
pub(super) fn place<'r>(
    record: &'r impl Record,
    layout: &Layout,
) -> Result<(Option<&'r [u8]>, Option<u32>), BadValue> {
    let chromosome = layout.columns.get(Role::Chromosome).map(|column| record.text(column));
    let position = layout
        .columns
        .get(Role::Position)
        .map(|column| position(record, column))
        .transpose()?
        .flatten();
    if chromosome.is_some() && position.is_some() {
        return Ok((chromosome, position));
    }
    // The place inside an id may be on another build than the position column's.
    Ok(
        match locator(field(record, layout, Role::Locator))
            .filter(|_| chromosome.is_none() || !layout.columns.has(Role::Position))
        {
            Some(locator) => {
                (Some(locator.chromosome.as_bytes()), position.or(Some(locator.position)))
            }
            None => (chromosome, position),
        },
    )
}

#[inline]
fn position(record: &impl Record, column: usize) -> Result<Option<u32>, BadValue> {
    if let Some(position @ 1..) = record.plain_digits(column) {
        return Ok(Some(position));
    }
    match record.whole_number(column) {
        CellValue::Number(number) if f64::from(number as u32) == number => {
            Ok(Some(number as u32).filter(|&position| position > 0))
        }
        // PLINK writes -9 or -1 for a marker that it cannot place.
        CellValue::Missing | CellValue::Number(-9.0 | -1.0) => Ok(None),
        CellValue::Number(number) if number > f64::from(u32::MAX) => Err(BadValue {
            column,
            which: "is over the limit of 4,294,967,295 for a position",
            remedy: "count each position from the start of its own chromosome",
        }),
        _ => Err(BadValue {
            column,
            which: "is not a position",
            remedy: "give whole base pairs; a spreadsheet may have rounded or reformatted the \
                     column",
        }),
    }
}

fn locator(field: &[u8]) -> Option<Locator<'_>> {
    Locator::parse(str::from_utf8(field).ok()?)
}

/// A role's field, empty where it has no column.
#[inline]
pub(super) fn field<'r>(record: &'r impl Record, layout: &Layout, role: Role) -> &'r [u8] {
    layout.columns.get(role).map_or(&[], |column| record.text(column))
}

/// A field as text, empty where it is missing.
#[inline(always)]
pub(super) fn word(field: &[u8]) -> Cow<'_, str> {
    match field {
        field if is_missing(field) => Cow::Borrowed(""),
        field => {
            str::from_utf8(field).map_or_else(|_| String::from_utf8_lossy(field), Cow::Borrowed)
        }
    }
}

/// A row's field for each of [`NAMING_ROLES`].
pub(super) struct Naming<'a>(pub [&'a [u8]; NAMING_ROLES.len()]);

impl Naming<'_> {
    #[inline]
    pub fn variant(&self, chromosome: Option<Chromosome>, position: Option<u32>) -> Variant {
        let mut variant = Variant::new(chromosome, position, alleles(self));
        variant.add_id(&word(self.0[0]));
        variant
    }
}

/// The alleles, from whichever of the columns have them.
fn alleles(&Naming([_, effect, other, reference, alternative, both, id]): &Naming<'_>) -> Alleles {
    let [effect, other, reference, alternative] =
        [effect, other, reference, alternative].map(allele);
    let same = |a: &str, b: &str| a.eq_ignore_ascii_case(b);
    // At a site with several alleles, deCODE writes the effect allele again for the rest.
    let other = if same(other, effect) { "" } else { other };
    let in_id = || locator(id)?.alleles;
    let in_one_field = || str::from_utf8(both).ok()?.split_once(ALLELE_SEPARATORS);
    let (effect, other) = match [effect, other, reference, alternative] {
        ["", "", "", _] => {
            if let Some((reference, alternative)) = in_id() {
                return Alleles::new(alternative, reference, Some(Reference::Other));
            }
            in_one_field().unwrap_or((alternative, ""))
        }
        ["", "", reference, alternative] if bases(reference).is_some() => (alternative, reference),
        // In GWAMA and CARDIoGRAM, the "reference" allele is the one whose effect is given.
        ["", other, reference, ""] if bases(reference).is_some() => {
            return Alleles::new(reference, other, None);
        }
        ["", other, _, alternative] => return Alleles::new(alternative, other, None),
        [effect, "", ..] => {
            let partner = |(first, second)| match (same(first, effect), same(second, effect)) {
                (true, false) => Some(second),
                (false, true) => Some(first),
                _ => None,
            };
            let mut in_columns = [bases(reference).unwrap_or(""), alternative].into_iter();
            let other = in_columns.find(|it| !it.is_empty() && !same(it, effect));
            let other = other.or_else(|| partner(in_one_field()?)).or_else(|| partner(in_id()?));
            (effect, other.unwrap_or(""))
        }
        [effect, other, ..] => (effect, other),
    };
    let side = match reference {
        "" => None,
        // GWAS-SSF says which of the two it is.
        "EA" => Some(Reference::Effect),
        "OA" => Some(Reference::Other),
        _ if same(reference, effect) => Some(Reference::Effect),
        _ => same(reference, other).then_some(Reference::Other),
    };
    Alleles::new(effect, other, side.filter(|_| !other.is_empty()))
}

/// The reference column's allele, unless it only says which of the other two that is.
fn bases(reference: &str) -> Option<&str> {
    (!matches!(reference, "EA" | "OA")).then_some(reference)
}

/// A field of an allele's column, empty where the allele is not known.
#[inline]
fn allele(field: &[u8]) -> &str {
    let text = str::from_utf8(field).unwrap_or("");
    match field {
        [] | [b'A' | b'C' | b'G' | b'T'] => text,
        _ if is_missing(field) || Alleles::is_placeholder(text) => "",
        // R and Excel take a column of nothing but T for a logical.
        _ if text.eq_ignore_ascii_case("TRUE") => "T",
        // An id such as `1_500_A_G` may stand in for the column of reference alleles.
        _ => locator(field).and_then(|id| id.alleles).map_or(text, |(reference, _)| reference),
    }
}

/// The ends of a fitted region such as `chr1:-998862-1001138`, whose start may be negative.
pub(super) fn fitted_span(text: &[u8]) -> Option<[u32; 2]> {
    let (start, end) = str::from_utf8(text).ok()?.split_once(':')?.1.rsplit_once('-')?;
    Some([start.parse::<i64>().ok()?.try_into().unwrap_or(0), end.parse().ok()?])
}
