//! Which variant a row is about: its place, ids and alleles.

use std::borrow::Cow;

use super::record::{BadValue, Record};
use crate::genome::{Alleles, Chromosome, Locator, Reference, Variant};
use crate::source::format::Layout;
use crate::source::text::{Cell, is_missing};
use crate::spec::Role;

/// The columns, besides the place, whose text makes one variant differ from another.
/// The locator is last, where [`super::spellings::NamingColumns`] expects it.
pub(super) const NAMING_ROLES: [Role; 6] = [
    Role::Id,
    Role::EffectAllele,
    Role::OtherAllele,
    Role::ReferenceAllele,
    Role::AlternativeAllele,
    Role::Locator,
];

/// The chromosome as spelled, and the position.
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
        Cell::Number(number) if f64::from(number as u32) == number => {
            Ok(Some(number as u32).filter(|&position| position > 0))
        }
        // PLINK writes -9 or -1 for a marker that it cannot place.
        Cell::Missing | Cell::Number(-9.0 | -1.0) => Ok(None),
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

fn alleles(&Naming([_, effect, other, reference, alternative, located]): &Naming<'_>) -> Alleles {
    let (effect, other) = (word(effect), word(other));
    let (reference, alternative) = (word(reference), word(alternative));
    // R and Excel take a column of nothing but T for a logical.
    let spelled = |allele: &'_ str| {
        if allele.eq_ignore_ascii_case("TRUE") { "T".to_owned() } else { allele.to_owned() }
    };
    let new = |effect: &str, other: &str, reference| match effect.len().max(other.len()) {
        4 => Alleles::new(&spelled(effect), &spelled(other), reference),
        _ => Alleles::new(effect, other, reference),
    };
    // At a site with several alleles, deCODE writes `!`, or the effect allele again, for the rest.
    let other = if other == "!" || other.eq_ignore_ascii_case(&effect) { "" } else { &other };
    match [&*effect, other, &*reference, &*alternative] {
        ["", "", "", _] => locator(located).and_then(|locator| locator.alleles).map_or_else(
            || new(&alternative, "", None),
            |(first, second)| new(second, first, Some(Reference::Other)),
        ),
        ["", "", reference, alternative] => new(alternative, reference, Some(Reference::Other)),
        // In GWAMA and CARDIoGRAM, the "reference" allele is the one whose effect is given.
        ["", other, reference, ""] => new(reference, other, None),
        ["", other, _, alternative] => new(alternative, other, None),
        [effect, "", "", ""] => {
            let pair = locator(located).and_then(|locator| locator.alleles);
            let partner = pair.and_then(|(a, b)| {
                [(a, b), (b, a)].into_iter().find(|(own, _)| own.eq_ignore_ascii_case(effect))
            });
            new(effect, partner.map_or("", |(_, other)| other), None)
        }
        [effect, "", other, ""] | [effect, "", "", other] => {
            new(effect, if other.eq_ignore_ascii_case(effect) { "" } else { other }, None)
        }
        [effect, "", reference, alternative] if effect.eq_ignore_ascii_case(reference) => {
            new(effect, alternative, Some(Reference::Effect))
        }
        [effect, "", reference, _] => new(effect, reference, Some(Reference::Other)),
        [effect, other, reference, _] => {
            let sides = [(effect, Reference::Effect), (other, Reference::Other)];
            new(
                effect,
                other,
                sides
                    .into_iter()
                    .find(|(allele, _)| allele.eq_ignore_ascii_case(reference))
                    .map(|(_, side)| side),
            )
        }
    }
}

/// The ends of a fitted region such as `chr1:-998862-1001138`, whose start may be negative.
pub(super) fn fitted_span(text: &[u8]) -> Option<[u32; 2]> {
    let (start, end) = str::from_utf8(text).ok()?.split_once(':')?.1.rsplit_once('-')?;
    Some([start.parse::<i64>().ok()?.try_into().unwrap_or(0), end.parse().ok()?])
}
