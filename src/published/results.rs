//! The numbers of each row: its evidence sums, or else its posteriors and their priors.

use super::header::Columns;
use super::number::PrintedCell;
use super::precision::Precision;
use crate::diagnostic::{Diagnostic, Result, listed};
use crate::sensitivity::{PrintedPosteriors, PrintedProbability};
use crate::source::WholeTable;
use crate::source::text::{Cell, DecimalMark};
use crate::spec::{Published, PublishedColumn, PublishedResult};
use crate::sums::Evidence;

/// Priors that agree this closely are one prior, spelled in two ways.
const SAME_PRIOR: f64 = 1e-6;

pub struct RowResults<'a> {
    table: &'a WholeTable,
    columns: &'a Columns,
    published: &'a Published,
    /// The places of `ln_L1` to `ln_L4`, in a `results.tsv`.
    sums: Option<[usize; 4]>,
    cells: Vec<[PrintedCell; 5]>,
    precision: Precision,
}

impl<'a> RowResults<'a> {
    pub fn new(
        table: &'a WholeTable,
        columns: &'a Columns,
        published: &'a Published,
    ) -> Result<Self> {
        let sums = match ["ln_L1", "ln_L2", "ln_L3", "ln_L4"].map(|name| table.place_of(name)) {
            [Some(l1), Some(l2), Some(l3), Some(l4)] => Some([l1, l2, l3, l4]),
            _ => None,
        };
        let places = PublishedColumn::POSTERIORS.map(|it| columns.get(&it).map(|places| places[0]));
        let is_percent = are_percentages(table, places);
        let read = |row: usize| {
            let mut cells = [PrintedCell::Empty; 5];
            for (cell, place) in cells.iter_mut().zip(places) {
                let Some((place, text)) = place.and_then(|it| Some((it, table.cell(row, it)?)))
                else {
                    continue;
                };
                let is_percent = is_percent || table.names[place].contains('%');
                *cell = PrintedCell::parse(text, is_percent).ok_or_else(|| {
                    table.cell_error(row, place, "a probability").remedy(
                        "write a number from 0 to 1, such as 0.81, 81% or <0.001, or NA; for a \
                         column of percentages, put % in its header",
                    )
                })?;
            }
            Ok(cells)
        };
        let cells = (0..table.row_count()).map(read).collect::<Result<Vec<_>>>()?;
        Ok(Self { table, columns, published, sums, precision: Precision::of(&cells), cells })
    }

    pub fn has_sums(&self) -> bool {
        self.sums.is_some()
    }

    /// The most by which rounding leaves a probability of this row in doubt.
    pub fn rounding(&self, row: usize) -> f64 {
        let printed = self.precision.intervals(&self.cells[row]);
        printed.into_iter().map(PrintedProbability::rounding).fold(0.0, f64::max)
    }

    /// The priors that a row was computed under.
    pub fn priors(&self, row: usize) -> Result<[f64; 3]> {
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

    /// The result of a row that needs no priors, since it has evidence sums or has no H4 at all.
    pub fn without_posteriors(
        &self,
        row: usize,
        variants: usize,
    ) -> Result<Option<PublishedResult>> {
        let mut ln_sums = Vec::new();
        for place in self.sums.into_iter().flatten() {
            let text = self.table.cell(row, place).unwrap_or_default().replace(',', ".");
            match DecimalMark::Point.parse(text.as_bytes()) {
                Cell::Number(ln) if ln < f64::INFINITY => ln_sums.push(ln),
                Cell::Missing => {}
                _ => {
                    let error = self.table.cell_error(row, place, "the logarithm of a sum");
                    return Err(error.remedy("use results.tsv as the build wrote it"));
                }
            }
        }
        if let Ok(ln_sums) = ln_sums.try_into() {
            return Ok(Some(PublishedResult::Sums(Evidence::new(variants, ln_sums))));
        }
        if self.cells[row][4] != PrintedCell::Empty {
            return Ok(None);
        }
        let notes = self.table.place_of("notes").filter(|_| self.has_sums());
        let reason = notes.and_then(|place| self.table.cell(row, place)).unwrap_or_default();
        Ok(Some(PublishedResult::Missing(reason.to_owned())))
    }

    pub fn posteriors(&self, row: usize, priors: [f64; 3]) -> Result<PublishedResult> {
        let printed = PrintedPosteriors::new(self.precision.intervals(&self.cells[row]), priors);
        printed.map(PublishedResult::Posteriors).map_err(|sum| {
            let cause = format!("the posteriors of this row add up to {sum:.3}, and not to 1");
            self.table.row_error(row, cause).remedy(
                "check the row against its source, and that the columns read as H0 to H4 come from \
                 one analysis",
            )
        })
    }
}

/// Whether the posteriors are percentages without a sign, as when most rows have a number above 1.
/// One such number alone is more likely a typing error, unless its row adds up to 100.
fn are_percentages(table: &WholeTable, places: [Option<usize>; 5]) -> bool {
    let number = |cell: &str| cell.replace(',', ".").parse::<f64>().ok();
    let numbers = |row| places.into_iter().filter_map(move |it| number(table.cell(row, it?)?));
    let rows = 0..table.row_count();
    let large = rows.clone().filter(|&row| numbers(row).any(|it| it > 1.001)).count();
    let is_whole =
        |row| numbers(row).count() > 1 && (95.0..105.0).contains(&numbers(row).sum::<f64>());
    2 * large > rows.len() && (large > 1 || rows.clone().any(is_whole))
}
