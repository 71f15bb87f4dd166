//! The variants of an LD matrix, in its order.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::MOST_IN_A_FILE;
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::{Alleles, Chromosome, Locator, Reference, Variant};
use crate::resource::Resource;
use crate::source::format::role_of_name;
use crate::spec::Role;
use crate::text::{CellValue, WholeTable};

#[derive(Clone, Debug)]
pub(super) struct VariantList {
    pub path: PathBuf,
    pub variants: Vec<Variant>,
    pub signs: Signs,
    /// The line that each variant is on, where they come from a table.
    pub lines: Vec<u64>,
}

/// Whose alleles the correlations count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Signs {
    SourceAlleles,
    OwnAlleles,
    /// The names hold alleles, as `rs123_A_G` does, but do not say that the matrix counts them.
    Either,
}

/// Where a table keeps each part of a variant.
#[derive(Default)]
struct ListColumns {
    ids: Vec<usize>,
    chromosome: Option<usize>,
    position: Option<usize>,
    /// The allele that the matrix counts.
    counted_allele: Option<usize>,
    other_allele: Option<usize>,
    reference: Option<Reference>,
}

impl VariantList {
    /// Reads a `.bim`, a table with a header, or one id a line.
    pub fn read(path: &Resource) -> Result<Self> {
        let is_known = |name: &str| role_of_name(name).is_some();
        let headed = WholeTable::with_header(path, &is_known)
            .and_then(|table| Ok((ListColumns::named(&table)?, table)));
        let (columns, table) = match headed {
            Ok(headed) => headed,
            Err(error) => {
                let bare = WholeTable::without_header(path, 6)?;
                (ListColumns::headerless(&bare).ok_or(error)?, bare)
            }
        };
        if table.row_count() > MOST_IN_A_FILE {
            return Err(too_many(table.row_count()).in_file(path));
        }
        let variants = (0..table.row_count()).map(|row| columns.variant(&table, row));
        let variants = variants.collect::<Result<Vec<Variant>>>()?;
        let is_spelled_out = |it: &Variant| it.position.is_some() && !it.alleles.effect.is_empty();
        let has_alleles = columns.counted_allele.is_some() || variants.iter().all(is_spelled_out);
        let signs = if has_alleles { Signs::OwnAlleles } else { signs_by_name(&variants) };
        Ok(Self { path: table.path, variants, signs, lines: table.lines })
    }

    /// The variants that a matrix names in its header.
    pub fn from_header(ids: &[String], path: &Path) -> Result<Self> {
        if ids.len() > MOST_IN_A_FILE {
            return Err(too_many(ids.len()));
        }
        let variants: Vec<Variant> = ids.iter().map(|id| from_id(id)).collect();
        Ok(Self {
            path: path.to_owned(),
            signs: signs_by_name(&variants),
            variants,
            lines: Vec::new(),
        })
    }

    /// A matrix's header may be mere labels, but where it names these variants it must keep their
    /// order.
    pub fn check_order(&self, header: &[String]) -> Result<()> {
        if header.len() != self.variants.len() {
            return Err(self.wrong_size(&format!("{} columns", header.len())));
        }
        let listed: HashSet<&str> = self.variants.iter().flat_map(Variant::ids).collect();
        for ((id, variant), column) in header.iter().zip(&self.variants).zip(1..) {
            if listed.contains(id.as_str()) && !variant.has_id(id) {
                return Err(Diagnostic::new(format!(
                    "column {column} of the LD matrix is {id}, but {} has {} in that place",
                    self.path.display(),
                    variant.name()
                ))
                .remedy("list the variants in the order of the matrix"));
            }
        }
        Ok(())
    }

    /// The error for a matrix that has `found`, such as "3 rows", and so is not this list's.
    pub fn wrong_size(&self, found: &str) -> Diagnostic {
        let (count, path) = (self.variants.len(), self.path.display());
        Diagnostic::new(format!(
            "the LD matrix is the wrong size: it has {found}, but {path} names {count} variants"
        ))
        .remedy("give a whole square matrix, with one row and one column for each variant")
    }
}

impl ListColumns {
    /// One id a line, or a `.bim`.
    fn headerless(table: &WholeTable) -> Option<Self> {
        let width = if table.row_count() > 0 { table.width(0) } else { 0 };
        let is_number = |column| matches!(table.number(0, column), CellValue::Number(_));
        match width {
            1 if !table.text(0, 0).contains([',', ';']) => {
                Some(Self { ids: vec![0], ..Self::default() })
            }
            6 if is_number(2) && is_number(3) => Some(Self {
                ids: vec![1],
                chromosome: Some(0),
                position: Some(3),
                counted_allele: Some(4),
                other_allele: Some(5),
                reference: None,
            }),
            _ => None,
        }
    }

    fn named(table: &WholeTable) -> Result<Self> {
        let roles: Vec<_> = table.names.iter().map(|name| role_of_name(name)).collect();
        let find = |role: Role| roles.iter().position(|&own| own == Some(role));
        let ids = Vec::from_iter((0..roles.len()).filter(|&at| roles[at] == Some(Role::Id)));
        let (chromosome, position) = (find(Role::Chromosome), find(Role::Position));
        let (counted_allele, other_allele, reference) = match find(Role::EffectAllele) {
            Some(counted) => (Some(counted), find(Role::OtherAllele), None),
            None => {
                (find(Role::AlternativeAllele), find(Role::ReferenceAllele), Some(Reference::Other))
            }
        };
        if ids.is_empty() && position.is_none() {
            return Err(Diagnostic::new(
                "no column of the LD's variants holds an id or a position",
            )
            .in_file(&table.path)
            .remedy(
                "give a .bim, or a table with the columns id, chromosome, position, effect_allele \
                 and other_allele",
            ));
        }
        Ok(Self { ids, chromosome, position, counted_allele, other_allele, reference })
    }

    fn variant(&self, table: &WholeTable, row: usize) -> Result<Variant> {
        // A table with a header has had its widths checked.
        if table.names.is_empty() && table.width(row) < table.width(0) {
            let error = table.row_error(row, "this row is shorter than the first");
            return Err(error.remedy("write the file again"));
        }
        let text = |column: Option<usize>| {
            let cell = column.and_then(|column| table.cell(row, column));
            // PLINK writes 0 for whatever it does not know.
            cell.filter(|cell| *cell != "0").unwrap_or_default()
        };
        let mut variant = from_id(text(self.ids.first().copied()));
        for &column in self.ids.iter().skip(1) {
            variant.add_id(text(Some(column)));
        }
        variant.chromosome = Chromosome::parse(text(self.chromosome)).or(variant.chromosome);
        match self.position.map_or(CellValue::Missing, |column| table.number(row, column)) {
            CellValue::Number(position) if position >= 1.0 => {
                variant.position = Some(position as u32)
            }
            CellValue::Number(_) | CellValue::Missing => {}
            CellValue::NotANumber => {
                let error = table.row_error(row, "the position is not a number");
                return Err(error.remedy("give base pairs"));
            }
        }
        if self.counted_allele.is_some() {
            let (counted, other) = (text(self.counted_allele), text(self.other_allele));
            variant.alleles = Alleles::new(counted, other, self.reference);
        }
        Ok(variant)
    }
}

/// A variant with whatever its id says of its place and alleles.
///
/// `1:500:A:G`, `chr1_500_A_G` and `rs123:A:G` give the reference allele and then the counted one.
/// ieugwasr's `rs123_A_G` and `1:500_A_G`, and PLINK's `rs123_A`, give the counted allele first.
fn from_id(id: &str) -> Variant {
    let mut variant = Variant::named(id);
    let counts_second =
        |reference: &str, counted: &str| Alleles::new(counted, reference, Some(Reference::Other));
    let locator = Locator::parse(id);
    if let Some(locator) = &locator {
        variant.chromosome = Chromosome::parse(locator.chromosome);
        variant.position = Some(locator.position);
        if let Some((reference, alternative)) = locator.alleles {
            variant.alleles = counts_second(reference, alternative);
        }
    }
    if locator.is_some() && !id.contains(':') {
        return variant;
    }
    if let Some((name, first, second)) = split_alleles(id, '_') {
        variant.add_id(name);
        variant.alleles = Alleles::new(first, second, None);
    } else if let Some((_, first, second)) = split_alleles(id, ':').filter(|it| !it.2.is_empty()) {
        variant.alleles = counts_second(first, second);
    }
    variant
}

/// A name, and the one or two alleles that follow it. A second that is not there is empty.
fn split_alleles(id: &str, separator: char) -> Option<(&str, &str, &str)> {
    let is_bases = |text: &str| {
        let is_base = |base: u8| b"ACGT".contains(&base.to_ascii_uppercase());
        matches!(text, "I" | "D") || (!text.is_empty() && text.bytes().all(is_base))
    };
    let (rest, last) = id.rsplit_once(separator).filter(|(_, last)| is_bases(last))?;
    match rest.rsplit_once(separator).filter(|(_, first)| is_bases(first)) {
        Some((name, first)) => Some((name, first, last)),
        None => Some((rest, last, "")),
    }
}

fn signs_by_name(variants: &[Variant]) -> Signs {
    let has_alleles = variants.iter().any(|variant| !variant.alleles.effect.is_empty());
    if has_alleles { Signs::Either } else { Signs::SourceAlleles }
}

fn too_many(count: usize) -> Diagnostic {
    Diagnostic::new(format!(
        "the LD matrix has {count} variants, and the limit is {MOST_IN_A_FILE}"
    ))
    .remedy("give each locus a matrix of its own, with `{locus}` in the path")
}

/// The error for a matrix that says nothing of its variants.
pub(super) fn missing() -> Diagnostic {
    Diagnostic::new("the LD matrix has no header of variant ids")
        .remedy("add `variants: FILE` under `ld`, naming a .bim or a table in the matrix's order")
}
