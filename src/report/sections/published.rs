//! What a report on a table of published posteriors says in place of its data and their methods.

use serde::Serialize;

use crate::phrases::phrase;
use crate::report::Request;
use crate::report::document::{Block, Table, row};
use crate::report::numbers::{significant, span, typed};
use crate::report::wording::template;
use crate::sensitivity::NOTICEABLE_ROUNDING;
use crate::spec::{Published, PublishedColumn};

#[derive(Serialize)]
pub struct PublishedFacts {
    file: String,
    origin: Option<String>,
    rows: usize,
    /// Each thing, and the headers that it was read from.
    columns: Vec<[String; 2]>,
    /// Those that the table was computed under, such as `p12 = 1 × 10⁻⁵`.
    priors: Vec<String>,
    has_sums: bool,
    rounding: Option<String>,
    absent: Vec<&'static str>,
}

impl PublishedFacts {
    pub fn of(published: &Published) -> Self {
        let table = &published.table;
        let priors =
            PublishedColumn::PRIORS.iter().zip(table.priors).filter(|(_, [low, _])| !low.is_nan());
        let prior = |(name, [low, high]): (&PublishedColumn, [f64; 2])| {
            if low == high {
                format!("{name} = {}", typed(low))
            } else {
                phrase!("name.prior-range", name, span = span([low, high]))
            }
        };
        Self {
            file: published.file.shown.clone(),
            origin: published.origin.clone(),
            rows: table.rows.len(),
            columns: table
                .columns
                .iter()
                .map(|(it, headers)| [it.to_string(), headers.join(" + ")])
                .collect(),
            priors: priors.map(prior).collect(),
            has_sums: table.has_sums,
            rounding: (table.rounding > NOTICEABLE_ROUNDING)
                .then(|| significant(table.rounding, 1)),
            absent: table.absent.iter().map(|hypothesis| hypothesis.symbol()).collect(),
        }
    }
}

/// The caution that the summary must carry.
pub fn in_summary(request: &Request<'_>) -> Vec<Block> {
    let Some(published) = &request.analysis.published else { return Vec::new() };
    template!("sections/published.md", "summary").fill(&PublishedFacts::of(published)).blocks()
}

pub fn data_and_methods(published: &Published) -> Vec<Block> {
    let facts = PublishedFacts::of(published);
    let rows = facts.columns.iter().map(|[meaning, headers]| row![meaning, headers]);
    let table = Table::new("sources", rows.collect());
    template!("sections/published.md", "data").fill(&facts).table("columns", table).blocks()
}
