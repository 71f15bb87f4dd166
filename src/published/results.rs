//! The numbers of each row: its evidence sums, or else its posteriors and their priors.

use super::header::ColumnPlaces;
use super::number::PrintedCell;
use super::precision::PrintedPrecision;
use crate::diagnostic::{Diagnostic, Result, listed};
use crate::sensitivity::{Hypothesis, PrintedPosteriors};
use crate::spec::{Published, PublishedColumn, PublishedResult, PublishedTable};
use crate::sums::Evidence;
use crate::text::WholeTable;
use crate::text::{CellValue, DecimalMark};

/// Priors that agree this closely are one prior, spelled in two ways.
const SAME_PRIOR: f64 = 1e-6;

pub struct RowResults<'a> {
    table: &'a WholeTable,
    columns: &'a ColumnPlaces,
    published: &'a Published,
    /// The places of `ln_L1` to `ln_L4`, in a `results.tsv`.
    sums: Option<[usize; 4]>,
    cells: Vec<[PrintedCell; 5]>,
    precision: PrintedPrecision,
}

impl<'a> RowResults<'a> {
    pub fn new(
        table: &'a WholeTable,
        columns: &'a ColumnPlaces,
        published: &'a Published,
    ) -> Result<Self> {
        let sums = match ["ln_L1", "ln_L2", "ln_L3", "ln_L4"].map(|name| table.place_of(name)) {
            [Some(l1), Some(l2), Some(l3), Some(l4)] => Some([l1, l2, l3, l4]),
            _ => None,
        };
        let places = PublishedColumn::POSTERIORS.map(|it| columns.get(&it).map(|places| places[0]));
        let is_percent = are_percentages(table, places);
        let mut cells = vec![[PrintedCell::Empty; 5]; table.row_count()];
        for (row, of_row) in cells.iter_mut().enumerate() {
            for (cell, place) in of_row.iter_mut().zip(places) {
                let Some(place) = place else { continue };
                let Some(text) = table.cell(row, place) else { continue };
                let is_percent = is_percent || table.names[place].contains('%');
                *cell = PrintedCell::parse(text, is_percent).ok_or_else(|| {
                    table.cell_error(row, place, "a probability").remedy(
                        "write a number from 0 to 1, such as 0.81, 81% or <0.001, or NA; for a \
                         column of percentages, put % in its header",
                    )
                })?;
            }
        }
        Ok(Self { table, columns, published, sums, precision: PrintedPrecision::of(&cells), cells })
    }

    pub fn has_sums(&self) -> bool {
        self.sums.is_some()
    }

    /// Also widens the `summary` of the table's priors and rounding to cover this row.
    pub fn read(
        &self,
        row: usize,
        variants: usize,
        summary: &mut PublishedTable,
    ) -> Result<PublishedResult> {
        if let Some(ln_sums) = self.ln_sums(row)? {
            return Ok(PublishedResult::Sums(Evidence::new(variants, ln_sums)));
        }
        if self.cells[row][Hypothesis::H4 as usize] == PrintedCell::Empty {
            let notes = self.table.place_of("notes").filter(|_| self.has_sums());
            let reason = notes.and_then(|place| self.table.cell(row, place)).unwrap_or_default();
            return Ok(PublishedResult::Missing(reason.to_owned()));
        }
        let (priors, printed) = (self.priors(row)?, self.precision.intervals(&self.cells[row]));
        for ([low, high], prior) in summary.priors.iter_mut().zip(priors) {
            (*low, *high) = (low.min(prior), high.max(prior));
        }
        for probability in printed {
            summary.rounding = summary.rounding.max(probability.rounding());
        }
        PrintedPosteriors::new(printed, priors).map(PublishedResult::Posteriors).map_err(|sum| {
            let cause = format!("the posteriors of this row add up to {sum:.3}, and not to 1");
            self.table.row_error(row, cause).remedy(
                "check the row against its source, and that the columns read as H0 to H4 come from \
                 one analysis",
            )
        })
    }

    /// `None` unless the row has all four.
    fn ln_sums(&self, row: usize) -> Result<Option<[f64; 4]>> {
        let Some(places) = self.sums else { return Ok(None) };
        let mut ln_sums = [f64::NAN; 4];
        for (ln_sum, place) in ln_sums.iter_mut().zip(places) {
            match number(self.table, row, place) {
                CellValue::Number(ln) if ln < f64::INFINITY => *ln_sum = ln,
                CellValue::Missing => {}
                _ => {
                    let error = self.table.cell_error(row, place, "the logarithm of a sum");
                    return Err(error.remedy("use results.tsv as the build wrote it"));
                }
            }
        }
        Ok(Some(ln_sums).filter(|sums| !sums.iter().any(|it| it.is_nan())))
    }

    /// The priors that a row was computed under.
    fn priors(&self, row: usize) -> Result<[f64; 3]> {
        let (mut priors, mut missing) = ([0.0; 3], Vec::new());
        for (k, name) in PublishedColumn::PRIORS.into_iter().enumerate() {
            let declared = self.published.priors[k];
            let printed = self.printed_prior(row, name)?;
            if let (Some(declared), Some(printed)) = (declared, printed)
                && (declared / printed - 1.0).abs() > SAME_PRIOR
            {
                let cause = format!(
                    "this row was computed with {name} = {printed:e}, but `published.priors` says \
                     {declared:e}"
                );
                let remedy = format!("remove {name} from `published.priors`; the table gives it");
                return Err(self.table.row_error(row, cause).remedy(remedy));
            }
            match printed.or(declared) {
                Some(prior) => priors[k] = prior,
                None => missing.push(name.to_string()),
            }
        }
        if missing.is_empty() { Ok(priors) } else { Err(self.priors_needed(&missing)) }
    }

    fn printed_prior(&self, row: usize, name: PublishedColumn) -> Result<Option<f64>> {
        let Some(place) = self.columns.get(&name).map(|places| places[0]) else { return Ok(None) };
        match PrintedCell::parse(self.table.cell(row, place).unwrap_or_default(), false) {
            Some(PrintedCell::Empty) => Ok(None),
            Some(PrintedCell::Number(it)) if it.value > 0.0 && it.value < 1.0 => Ok(Some(it.value)),
            _ => Err(self
                .table
                .cell_error(row, place, "a prior")
                .remedy("write a number between 0 and 1")),
        }
    }

    fn priors_needed(&self, missing: &[String]) -> Diagnostic {
        let cause = format!(
            "{} does not say which {} its posteriors were computed under",
            self.published.file.shown,
            listed(missing)
        );
        self.published.place.at("priors").error(cause).remedy(
            "copy them from the paper's methods, as `priors: {p1: …, p2: …, p12: …}` under \
             `published`; if the authors kept coloc's defaults, p1 and p2 are 1e-4, and p12 is 1e-5 \
             in coloc.abf and 5e-6 in coloc.susie",
        )
    }
}

/// A spreadsheet of another country writes 0,81.
fn number(table: &WholeTable, row: usize, place: usize) -> CellValue {
    let text = table.cell(row, place).unwrap_or_default();
    if text.contains(',') {
        return DecimalMark::Point.parse(text.replace(',', ".").as_bytes());
    }
    DecimalMark::Point.parse(text.as_bytes())
}

/// Whether the posteriors are percentages without a sign, as when most rows have a number above 1.
/// One such number alone is more likely a typing error, unless its row adds up to 100.
fn are_percentages(table: &WholeTable, places: [Option<usize>; 5]) -> bool {
    let (mut large_rows, mut has_sum_of_100) = (0, false);
    for row in 0..table.row_count() {
        let (mut count, mut sum, mut largest) = (0, 0.0, 0.0_f64);
        for place in places.into_iter().flatten() {
            if let CellValue::Number(value) = number(table, row, place) {
                (count, sum, largest) = (count + 1, sum + value, largest.max(value));
            }
        }
        large_rows += usize::from(largest > 1.001);
        has_sum_of_100 |= count > 1 && (95.0..105.0).contains(&sum);
    }
    2 * large_rows > table.row_count() && (large_rows > 1 || has_sum_of_100)
}
