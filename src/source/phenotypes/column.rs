//! One column of the joined tables, as a trait, a covariate or a label.

use std::collections::BTreeSet;

use super::join::JoinedTable;
use super::levels::LevelCounts;
use crate::diagnostic::{Diagnostic, Result, suggest};
use crate::text::{CellValue, WholeTable, is_missing};

/// PLINK's code for a missing value, and its relatives.
const MISSING_CODES: [f64; 4] = [-9.0, -99.0, -999.0, -9999.0];
/// Sums of squares of larger numbers overflow.
const LARGEST_VALUE: f64 = 1e100;

pub struct PhenotypeColumn<'a> {
    name: &'a str,
    /// The tables that have the column.
    tables: Vec<&'a JoinedTable>,
    /// For each sample.
    entries: Vec<Option<PhenotypeCell<'a>>>,
}

#[derive(Clone, Copy)]
struct PhenotypeCell<'a> {
    table: &'a WholeTable,
    row: usize,
    place: usize,
    text: &'a str,
}

impl PhenotypeCell<'_> {
    fn number(&self) -> CellValue {
        self.table.number(self.row, self.place)
    }

    fn agrees_with(&self, other: &Self) -> bool {
        self.text == other.text || (self.number() == other.number() && self.is_number())
    }

    fn is_number(&self) -> bool {
        matches!(self.number(), CellValue::Number(_))
    }
}

impl<'a> PhenotypeColumn<'a> {
    /// A column may be in several tables, and a sample on several rows, if the values agree.
    pub fn find(all: &'a [JoinedTable], name: &'a str) -> Result<Self> {
        let names = || all.iter().flat_map(|joined| &joined.table.names);
        let is_exact = names().any(|own| own == name);
        let is_it = |own: &str| if is_exact { own == name } else { own.eq_ignore_ascii_case(name) };
        let mut column = Self { name, tables: Vec::new(), entries: Vec::new() };
        for joined in all {
            for (place, _) in joined.table.names.iter().enumerate().filter(|(_, own)| is_it(own)) {
                column.take_in(joined, place)?;
            }
        }
        if !column.tables.is_empty() {
            return Ok(column);
        }
        let files: Vec<_> = all.iter().map(|own| own.table.path.display().to_string()).collect();
        Err(Diagnostic::new(format!("there is no column `{name}` in {}", files.join(" or ")))
            .remedy(suggest(name, names())))
    }

    fn take_in(&mut self, joined: &'a JoinedTable, place: usize) -> Result<()> {
        let table = &joined.table;
        self.tables.push(joined);
        self.entries.resize(joined.rows.len(), None);
        for (held, rows) in self.entries.iter_mut().zip(&joined.rows) {
            for &row in rows {
                let entry = PhenotypeCell { table, row, place, text: table.text(row, place) };
                // "None" is no number, but it is a good name for a category.
                if is_missing(entry.text.as_bytes()) && !entry.text.eq_ignore_ascii_case("none") {
                    continue;
                }
                let first = held.get_or_insert(entry);
                if !first.agrees_with(&entry) {
                    let (name, path) = (self.name, first.table.path.display());
                    // Parquet and Arrow have rows, and no lines.
                    let line =
                        first.table.lines.get(first.row).copied().unwrap_or(first.row as u64 + 1);
                    let cause =
                        format!("this individual has another value of `{name}` at {path}:{line}");
                    return Err(table
                        .row_error(row, cause)
                        .remedy("keep one value for each individual"));
                }
            }
        }
        Ok(())
    }

    pub fn samples_without_row(&self) -> usize {
        let has_none = |&i: &usize| self.tables.iter().all(|table| table.rows[i].is_empty());
        (0..self.entries.len()).filter(has_none).count()
    }

    pub fn rows_without_genotypes(&self) -> usize {
        self.tables.iter().map(|table| table.unmatched_rows).sum()
    }

    pub fn labels(&self) -> Vec<Option<String>> {
        self.entries.iter().map(|entry| entry.map(|entry| entry.text.to_owned())).collect()
    }

    /// Each sample's value or NaN, and how many missing codes there were.
    pub fn as_trait(&self) -> Result<(Vec<f64>, usize)> {
        let numbers = self.numbers();
        let is_two_valued = match &numbers {
            Ok((values, _)) => {
                let known = values.iter().filter(|value| !value.is_nan());
                let kinds = known.clone().map(|value| value.to_bits()).collect::<BTreeSet<_>>();
                // PLINK codes controls 1, cases 2, and the rest 0.
                let is_plink = known.clone().all(|value| [0.0, 1.0, 2.0].contains(value));
                kinds.len() == 2 || (kinds.len() == 3 && is_plink)
            }
            Err(_) => self.categories().iter().flatten().collect::<BTreeSet<_>>().len() == 2,
        };
        if !is_two_valued {
            return numbers;
        }
        Err(Diagnostic::new(format!(
            "`{}` is a case-control trait, and genotypes can be analysed only for quantitative \
             traits",
            self.name
        ))
        .in_file(&self.tables[0].table.path)
        .remedy(
            "fit a logistic model with PLINK 2, SAIGE or REGENIE, and give its summary statistics \
             as `file`, with `type: case-control`",
        ))
    }

    /// Numbers if most entries are, and otherwise categories.
    pub fn as_covariate(&self, is_factor: bool) -> Result<(Covariate, usize)> {
        let entries = self.entries.iter().flatten();
        let words = entries.clone().filter(|entry| entry.number() == CellValue::NotANumber).count();
        if is_factor || words > entries.filter(|entry| entry.is_number()).count() {
            let levels = self.categories();
            if !is_factor {
                self.refuse_misspelt_level(&levels)?;
            }
            return Ok((Covariate::Categories(levels), 0));
        }
        let remedy = format!(
            "write a number, or NA if it is missing; for categories write `factor({})` in the spec",
            self.name
        );
        let (values, codes) = self.numbers().map_err(|error| error.remedy(remedy))?;
        Ok((Covariate::Numbers(values), codes))
    }

    fn refuse_misspelt_level(&self, levels: &[Option<String>]) -> Result<()> {
        let counts = LevelCounts::of(levels.iter().flatten().map(String::as_str));
        let Some((rare, meant, count)) = counts.misspelling() else { return Ok(()) };
        let first =
            |level| self.entries[levels.iter().position(|own| own.as_deref() == Some(level))?];
        let Some((rare, meant)) = first(rare).zip(first(meant)) else { return Ok(()) };
        let cause = format!(
            "`{}` is `{}` here, which looks like a misspelling of `{}`, the value of {count} \
             other individuals",
            self.name, rare.text, meant.text
        );
        Err(rare.table.row_error(rare.row, cause).remedy(format!(
            "correct the value; if it is a category of its own, write `factor({})` in the spec",
            self.name
        )))
    }

    fn categories(&self) -> Vec<Option<String>> {
        let level = |entry: PhenotypeCell| match entry.number() {
            CellValue::Number(number) if MISSING_CODES.contains(&number) => None,
            CellValue::Number(number) => Some(number.to_string()),
            _ => Some(entry.text.to_lowercase()),
        };
        self.entries.iter().map(|entry| entry.and_then(level)).collect()
    }

    fn numbers(&self) -> Result<(Vec<f64>, usize)> {
        let number = |entry: PhenotypeCell| match entry.number() {
            CellValue::Number(value) if value.abs() < LARGEST_VALUE => Ok(value),
            CellValue::Missing => Ok(f64::NAN),
            _ => {
                let cause = format!(
                    "`{}` is `{}`, which is not a finite number within the limit of {LARGEST_VALUE:e}",
                    self.name, entry.text
                );
                Err(entry
                    .table
                    .row_error(entry.row, cause)
                    .remedy("write a number, or NA if it is missing"))
            }
        };
        let values = self.entries.iter().map(|entry| entry.map_or(Ok(f64::NAN), number));
        let mut values = values.collect::<Result<Vec<f64>>>()?;
        let codes = blank_missing_codes(&mut values);
        Ok((values, codes))
    }
}

/// A −9 is a measurement only when other values reach down to it and it is about as common.
fn blank_missing_codes(values: &mut [f64]) -> usize {
    let mut others = values.to_vec();
    others.retain(|value| !value.is_nan() && !MISSING_CODES.contains(value));
    others.sort_unstable_by(f64::total_cmp);
    let commonest = others.chunk_by(|a, b| a == b).map(<[f64]>::len).max().unwrap_or(0);
    let mut blanked = 0;
    for code in MISSING_CODES {
        let count = values.iter().filter(|&&value| value == code).count();
        if others.first().is_none_or(|least| *least > code + 1.0) || count > 2 * commonest {
            for value in values.iter_mut().filter(|value| **value == code) {
                *value = f64::NAN;
            }
            blanked += count;
        }
    }
    blanked
}

/// A covariate's value for each sample.
pub enum Covariate {
    Numbers(Vec<f64>),
    Categories(Vec<Option<String>>),
}

impl Covariate {
    pub fn lacks(&self, sample: usize) -> bool {
        match self {
            Self::Numbers(values) => values[sample].is_nan(),
            Self::Categories(labels) => labels[sample].is_none(),
        }
    }

    /// Its levels among the `kept` samples. A column of numbers has none.
    pub fn level_counts(&self, kept: &[usize]) -> LevelCounts<'_> {
        match self {
            Self::Numbers(_) => LevelCounts::of(std::iter::empty()),
            Self::Categories(labels) => {
                LevelCounts::of(kept.iter().filter_map(|&i| labels[i].as_deref()))
            }
        }
    }

    /// Its first `most` columns of the design, with their names, for the `kept` samples.
    pub fn columns(&self, name: &str, kept: &[usize], most: usize) -> Vec<(String, Vec<f64>)> {
        let labels = match self {
            Self::Numbers(values) => {
                return vec![(name.to_owned(), kept.iter().map(|&i| values[i]).collect())];
            }
            Self::Categories(labels) => labels,
        };
        let levels: BTreeSet<_> = kept.iter().filter_map(|&i| labels[i].as_ref()).collect();
        let mut columns = Vec::new();
        for level in levels.into_iter().skip(1).take(most) {
            let is_level = |&i: &usize| f64::from(labels[i].as_ref() == Some(level));
            columns.push((format!("{name} = {level}"), kept.iter().map(is_level).collect()));
        }
        columns
    }
}
