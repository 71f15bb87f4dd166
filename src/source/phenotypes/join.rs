//! Finds each genotyped individual's rows in a table, by id and never by order.

use std::collections::BTreeMap;

use crate::diagnostic::{Diagnostic, Result};
use crate::resource::Resource;
use crate::source::format::normalised;
use crate::source::genotypes::Individual;
use crate::source::table::read_whole;
use crate::text::WholeTable;

/// Without case or punctuation, the most trusted first.
const ID_COLUMNS: [&str; 12] = [
    "iid",
    "sampleid",
    "sample",
    "individualid",
    "individual",
    "subjectid",
    "subject",
    "participantid",
    "donorid",
    "eid",
    "id",
    "id2",
];

/// A table whose rows are tied to samples.
pub struct JoinedTable {
    pub table: WholeTable,
    /// For each sample, its rows.
    pub rows: Vec<Vec<usize>>,
    pub unmatched_rows: usize,
}

impl JoinedTable {
    /// `wanted` names help to tell the header from a title.
    pub fn read(path: &Resource, wanted: &[&str], samples: &[Individual]) -> Result<Self> {
        let is_known = |name: &str| {
            ID_COLUMNS.contains(&&*normalised(name))
                || wanted.iter().any(|own| own.eq_ignore_ascii_case(name))
        };
        let table = read_whole(path, None, &is_known)?;
        let place = |key: &str| table.names.iter().position(|name| normalised(name) == key);
        let mut ids: Vec<usize> = ID_COLUMNS.into_iter().filter_map(place).collect();
        if ids.is_empty() {
            // R and pandas put row numbers first, under no name, and those are no ids.
            let has_nameless_first = table.names[0].is_empty() && table.names.len() > 2;
            ids.push(if has_nameless_first && starts_with_row_numbers(&table) { 1 } else { 0 });
        }
        let (index, families) = (SampleIndex::new(samples), place("fid"));
        for &id in &ids {
            let (mut rows, mut unmatched_rows) = (vec![Vec::new(); samples.len()], 0);
            for row in 0..table.row_count() {
                let family = families.map(|column| table.text(row, column));
                let sample = index.find(family, table.text(row, id));
                match sample.map_err(|error| table.locate(row, error))? {
                    Some(sample) => rows[sample].push(row),
                    None => unmatched_rows += 1,
                }
            }
            if unmatched_rows < table.row_count() {
                return Ok(Self { table, rows, unmatched_rows });
            }
        }
        let example = table.text(0, ids[0]);
        Err(Diagnostic::new(format!(
            "no id in the column `{}` belongs to a genotyped individual: the table has \
             `{example}` where the genotypes have `{}`",
            table.names[ids[0]], samples[0].id
        ))
        .in_file(path)
        .remedy("give the table a header, and call the column with the genotypes' ids `IID`"))
    }
}

/// Whether the first column holds whole numbers that rise from row to row.
fn starts_with_row_numbers(table: &WholeTable) -> bool {
    let number = |row: usize| table.text(row, 0).parse::<u32>().ok();
    (1..table.row_count()).all(|row| number(row - 1).is_some() && number(row - 1) < number(row))
}

/// Looks samples up by id, and by family where ids repeat.
pub struct SampleIndex<'a> {
    samples: &'a [Individual],
    by_id: BTreeMap<&'a str, Vec<usize>>,
}

impl<'a> SampleIndex<'a> {
    pub fn new(samples: &'a [Individual]) -> Self {
        let mut by_id: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (place, sample) in samples.iter().enumerate() {
            by_id.entry(sample.id.as_str()).or_default().push(place);
        }
        Self { samples, by_id }
    }

    pub fn find(&self, family: Option<&str>, id: &str) -> Result<Option<usize>> {
        // PLINK names a VCF's samples FID_IID.
        let joined = || self.by_id.get(&*format!("{}_{id}", family?));
        let places = self.by_id.get(id).or_else(joined).map_or(&[][..], Vec::as_slice);
        let mut in_family = places.iter().copied().filter(|&place| {
            let own = self.samples[place].family.as_deref();
            places.len() == 1 || own.zip(family).is_none_or(|(own, family)| own == family)
        });
        match (in_family.next(), in_family.next()) {
            (place, None) => Ok(place),
            _ => Err(Diagnostic::new(format!("several genotyped individuals have the id `{id}`"))
                .remedy("make the ids unique, or tell them apart with a column `FID`")),
        }
    }
}
