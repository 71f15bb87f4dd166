//! The variants of an LD matrix, in its order.

use std::path::{Path, PathBuf};

use super::MOST_IN_A_FILE;
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::{Alleles, Chromosome, Locator, Reference, Variant};
use crate::resource::Resource;
use crate::source::format::{normalised, usual_role};
use crate::source::text::{Cell, SmallRow, SmallTable, is_missing};
use crate::spec::Role;

#[derive(Clone, Debug)]
pub(super) struct VariantList {
    pub path: PathBuf,
    pub variants: Vec<Variant>,
    pub signs: Signs,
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
struct Columns {
    ids: Vec<usize>,
    chromosome: Option<usize>,
    position: Option<usize>,
    /// The allele that the matrix counts, and the other.
    alleles: [Option<usize>; 2],
    reference: Option<Reference>,
}

impl VariantList {
    /// Reads a `.bim`, a table with a header, or one id a line.
    pub fn read(path: &Resource) -> Result<Self> {
        Ok(Self::read_with_lines(path)?.0)
    }

    /// With the line that each variant is on.
    pub fn read_with_lines(path: &Resource) -> Result<(Self, Vec<u64>)> {
        let headed = SmallTable::with_header(path, |name| role(name).is_some());
        let (columns, table) = match headed.map(|table| (Columns::named(&table), table)) {
            Ok((Ok(columns), table)) => (Ok(columns), table),
            unrecognised => {
                let bare = SmallTable::without_header(path, 6)?;
                Columns::headerless(&bare)
                    .map_or(unrecognised, |columns| Ok((Ok(columns), bare)))?
            }
        };
        let columns = columns?;
        if table.rows.len() > MOST_IN_A_FILE {
            return Err(too_many(table.rows.len()).in_file(path));
        }
        let variants: Vec<Variant> =
            table.rows.iter().map(|row| columns.variant(&table, row)).collect::<Result<_>>()?;
        let is_spelled_out = |it: &Variant| it.position.is_some() && !it.alleles.effect.is_empty();
        let has_alleles = columns.alleles[0].is_some() || variants.iter().all(is_spelled_out);
        let signs = if has_alleles { Signs::OwnAlleles } else { signs_by_name(&variants) };
        let lines = table.rows.iter().map(|row| row.line).collect();
        Ok((Self { path: path.to_path_buf(), variants, signs }, lines))
    }

    /// The variants that a matrix names in its header.
    pub fn from_header(ids: &[String], path: &Path) -> Result<Self> {
        if ids.len() > MOST_IN_A_FILE {
            return Err(too_many(ids.len()));
        }
        let variants: Vec<Variant> = ids.iter().map(|id| from_id(id)).collect();
        Ok(Self { path: path.to_owned(), signs: signs_by_name(&variants), variants })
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

impl Columns {
    fn headerless(table: &SmallTable) -> Option<Self> {
        let fields = &table.rows.first()?.fields;
        let is_number = |field: &String| matches!(table.number(field), Cell::Number(_));
        match &fields[..] {
            [id] if !id.contains([',', ';']) => Some(Self { ids: vec![0], ..Self::default() }),
            [_, _, centimorgans, position, _, _]
                if is_number(centimorgans) && is_number(position) =>
            {
                let (chromosome, position, alleles) = (Some(0), Some(3), [Some(4), Some(5)]);
                Some(Self { ids: vec![1], chromosome, position, alleles, reference: None })
            }
            _ => None,
        }
    }

    fn named(table: &SmallTable) -> Result<Self> {
        let roles: Vec<_> = table.names.iter().map(|name| role(name)).collect();
        let all =
            |role: Role| (0..roles.len()).filter(|&at| roles[at] == Some(role)).collect::<Vec<_>>();
        let find = |role: Role| all(role).first().copied();
        let (ids, chromosome, position) =
            (all(Role::Id), find(Role::Chromosome), find(Role::Position));
        let (alleles, reference) = match find(Role::EffectAllele) {
            Some(counted) => ([Some(counted), find(Role::OtherAllele)], None),
            None => {
                ([Role::AlternativeAllele, Role::ReferenceAllele].map(find), Some(Reference::Other))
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
        Ok(Self { ids, chromosome, position, alleles, reference })
    }

    fn variant(&self, table: &SmallTable, row: &SmallRow) -> Result<Variant> {
        let field = |index: usize| {
            let field = row.fields.get(index).ok_or_else(|| {
                table
                    .error(row, "this row is shorter than the first")
                    .remedy("write the file again")
            })?;
            // PLINK writes 0 for whatever it does not know.
            Ok(if is_missing(field.as_bytes()) || field == "0" { "" } else { field.as_str() })
        };
        let text = |column: Option<usize>| -> Result<&str> { column.map_or(Ok(""), field) };
        let mut variant = from_id(text(self.ids.first().copied())?);
        for &column in self.ids.iter().skip(1) {
            variant.add_id(field(column)?);
        }
        variant.chromosome = Chromosome::parse(text(self.chromosome)?).or(variant.chromosome);
        match table.number(text(self.position)?) {
            Cell::Number(position) if position >= 1.0 => variant.position = Some(position as u32),
            Cell::Number(_) | Cell::Missing => {}
            Cell::NotANumber => {
                return Err(table
                    .error(row, "the position is not a number")
                    .remedy("give base pairs"));
            }
        }
        if let [Some(counted), other] = self.alleles {
            variant.alleles = Alleles::new(field(counted)?, text(other)?, self.reference);
        }
        Ok(variant)
    }
}

fn role(name: &str) -> Option<Role> {
    usual_role(&normalised(name))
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
