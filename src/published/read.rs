//! Reads the table, and gives the analysis a source, a pair and a locus for each name in it.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use compact_str::CompactString;

use super::header::{self, ColumnPlaces};
use super::names::{name, tell_rows_apart};
use super::number::whole_number;
use super::results::RowResults;
use crate::diagnostic::{Diagnostic, Result};
use crate::ids::{LocusId, PairId, SourceId};
use crate::per_trait::{PerTrait, Trait};
use crate::phrases::phrase;
use crate::resource::{Coverage, Extract, Purpose, unwritable_extract};
use crate::sensitivity::Hypothesis;
use crate::source::{read_whole, worksheet_text};
use crate::spec::PublishedColumn::{self, *};
use crate::spec::{
    Analysis, LocusEntry, LocusForm, Pair, Published, PublishedRow, PublishedTable, SourceSpec,
};
use crate::text::WholeTable;

/// A row with a locus of its own takes over 1 kB of memory.
const MOST_ROWS: usize = 3_000_000;

/// Numbers its items in the order in which they first come.
type Numbered<T> = indexmap::IndexSet<T, foldhash::fast::RandomState>;

/// The distinct names in a table, each in the order of its first row.
#[derive(Default)]
struct TableNames {
    loci: Numbered<CompactString>,
    /// An empty name stands for a trait that no column names.
    sources: Numbered<(Trait, CompactString)>,
    pairs: Numbered<PerTrait<SourceId>>,
}

/// The analysis with its published table read. Any other analysis is returned as it is.
pub fn with_rows(mut analysis: Analysis) -> Result<Analysis> {
    let Some(mut published) = analysis.published.take() else { return Ok(analysis) };
    let versions = published.file.full.hold_versions();
    let (table, names) = versions.confirming(read_table(&published))?;
    let place = &published.place;
    let locus = |name: CompactString| LocusEntry {
        form: LocusForm::Named { name: name.into(), region: None },
        narrative: None,
        place: place.clone(),
    };
    let source = |(side, name): (Trait, CompactString)| {
        let (name, label) = match (name.as_str(), &published.traits) {
            ("", Some(traits)) => (traits[side].clone(), traits[side].clone()),
            ("", None) => (
                format!("trait{}", side.number()),
                phrase!("published.trait", number = side.number()),
            ),
            (name, _) => (name.to_owned(), name.to_owned()),
        };
        SourceSpec::without_data(name.clone(), name, label, place.clone())
    };
    let pair = |sources| Pair { sources, choice: analysis.choice.clone(), place: place.clone() };
    analysis.loci = names.loci.into_iter().map(locus).collect();
    analysis.sources = names.sources.into_iter().map(source).collect();
    analysis.pairs = names.pairs.into_iter().map(pair).collect();
    published.table = Arc::new(table);
    analysis.published = Some(published);
    Ok(analysis)
}

/// How the columns would be read. The table that is returned has no rows.
pub fn read_header(published: &Published) -> Result<PublishedTable> {
    let (whole, mut columns) = open(published)?;
    tell_rows_apart(&whole, &mut columns);
    Ok(describe(&whole, &columns, false))
}

/// Writes the table's own sheet, if it is in a workbook, whose other sheets may hold anything.
pub fn extract_worksheet(published: &Published, folder: &Path) -> Result<Option<Extract>> {
    let is_known = |header: &str| header::is_known(header, &published.columns);
    let (purpose, file) = (purpose(published), &published.file);
    let from = file.full.for_purpose(&purpose)?;
    let Some(text) = worksheet_text(&from, published.sheet.as_deref(), &is_known)? else {
        return Ok(None);
    };
    let write = |out: &mut dyn Write| out.write_all(&text).map_err(unwritable_extract);
    Extract::write(folder, &file.shown, purpose, Coverage::of_everything(), Some("tsv"), write)
        .map(Some)
}

fn purpose(published: &Published) -> Purpose {
    Purpose::Worksheet { sheet: published.sheet.clone() }
}

fn open(published: &Published) -> Result<(WholeTable, ColumnPlaces)> {
    let is_known = |header: &str| header::is_known(header, &published.columns);
    let file = published.file.full.for_purpose(&purpose(published))?;
    let whole = read_whole(&file, published.sheet.as_deref(), &is_known)?;
    if whole.row_count() > MOST_ROWS {
        let cause =
            format!("the table is past the limit of {} million rows", MOST_ROWS / 1_000_000);
        let error = Diagnostic::new(cause).in_file(&published.file.full);
        return Err(error.remedy("keep only the rows of the traits or loci that you need"));
    }
    let columns = header::assign(&whole, published)?;
    Ok((whole, columns))
}

fn read_table(published: &Published) -> Result<(PublishedTable, TableNames)> {
    let (whole, mut columns) = open(published)?;
    let is_repeated = tell_rows_apart(&whole, &mut columns);
    let results = RowResults::new(&whole, &columns, published)?;
    let mut table = describe(&whole, &columns, results.has_sums());
    table.sha256 = published.file.full.sha256()?.0;
    table.rows.reserve_exact(whole.row_count());
    let (mut names, mut findings) = (TableNames::default(), Numbered::default());
    let kept_places = ["kept1", "kept2"].map(|it| whole.place_of(it).filter(|_| table.has_sums));
    for (row, &is_repeated) in is_repeated.iter().enumerate() {
        let name = |column| name(&whole, &columns, row, column);
        let locus = match (name(Locus), is_repeated) {
            (name, false) if name.is_empty() => phrase!("published.locus").into(),
            (name, false) => name,
            (name, true) if name.is_empty() => phrase!("published.row", row = row + 1).into(),
            (locus, true) => phrase!("published.locus-and-row", locus, row = row + 1).into(),
        };
        let locus = LocusId(names.loci.insert_full(locus).0);
        let sources = [(Trait::One, name(Source1)), (Trait::Two, name(Source2))];
        let sources = sources.map(|it| SourceId(names.sources.insert_full(it).0));
        let pair = PairId(names.pairs.insert_full(sources).0);
        let features = [Feature1, Feature2].map(name);
        let (finding, _) = findings.insert_full((locus, pair, features.clone()));
        table.findings.resize_with(findings.len(), Default::default);
        table.findings[finding].push(row);

        let count = |column| count(&whole, &columns, row, column);
        let variants = count(Variants)?.unwrap_or(0) as usize;
        let signals = [count(Signal1)?, count(Signal2)?];
        let result = results.read(row, variants, &mut table)?;
        let kept = |side: Trait| whole.cell(row, kept_places[side]?)?.parse().ok();
        table.rows.push(PublishedRow {
            locus,
            pair,
            finding,
            features,
            genes: [Gene1, Gene2].map(|it| Some(name(it)).filter(|name| !name.is_empty())),
            signals: signals.map(|signal| signal.map(|it| it.try_into().unwrap_or(u16::MAX))),
            variants,
            kept: Trait::BOTH.map(|side| kept(side).unwrap_or(f64::NAN)),
            result,
        });
    }
    Ok((table, names))
}

/// What the header alone tells.
fn describe(whole: &WholeTable, columns: &ColumnPlaces, has_sums: bool) -> PublishedTable {
    let headers = |places: &[usize]| places.iter().map(|&it| whole.names[it].clone()).collect();
    let is_absent =
        |it: &Hypothesis| !columns.contains_key(&PublishedColumn::POSTERIORS[*it as usize]);
    PublishedTable {
        columns: columns.iter().map(|(&column, places)| (column, headers(places))).collect(),
        absent: Hypothesis::ALL.into_iter().filter(is_absent).collect(),
        priors: [[f64::NAN; 2]; 3],
        has_sums,
        ..PublishedTable::default()
    }
}

fn count(
    whole: &WholeTable,
    columns: &ColumnPlaces,
    row: usize,
    column: PublishedColumn,
) -> Result<Option<u32>> {
    let Some(place) = columns.get(&column).map(|places| places[0]) else { return Ok(None) };
    let Some(text) = whole.cell(row, place) else { return Ok(None) };
    match whole_number(text) {
        Some(number) if number >= 0.0 => Ok(Some(number as u32)),
        _ => Err(whole.cell_error(row, place, "a whole number").remedy(format!(
            "`{column}` is a count; a column of names can be read as `feature1` or `feature2`"
        ))),
    }
}
