//! Finds each genotyped individual's rows in a table, by id and never by order.

use std::collections::BTreeMap;

use crate::diagnostic::{Diagnostic, Result};
use crate::resource::Resource;
use crate::source::genotypes::Individual;
use crate::source::text::{SmallRow, SmallTable};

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
    pub table: SmallTable,
    /// For each sample, its rows.
    pub rows: Vec<Vec<usize>>,
    pub unmatched_rows: usize,
}

impl JoinedTable {
    /// `wanted` names help to tell the header from a title.
    pub fn read(path: &Resource, wanted: &[&str], samples: &[Individual]) -> Result<Self> {
        let is_known = |name: &str| {
            ID_COLUMNS.contains(&&*bare(name))
                || wanted.iter().any(|own| own.eq_ignore_ascii_case(name))
        };
        let table = SmallTable::with_header(path, is_known)?;
        let place = |key: &str| table.names.iter().position(|name| bare(name) == key);
        let mut ids: Vec<usize> = ID_COLUMNS.into_iter().filter_map(place).collect();
        if ids.is_empty() {
            // R and pandas put row numbers first, under no name, and those are no ids.
            let counts_rows = table.rows.windows(2).all(|pair| is_row_number(&pair[0], &pair[1]));
            ids.push(usize::from(
                table.names[0].is_empty() && table.names.len() > 2 && counts_rows,
            ));
        }
        let (index, family) = (SampleIndex::new(samples), place("fid"));
        let owners = |id: usize| -> Result<Vec<Option<usize>>> {
            let owner = |row: &SmallRow| {
                let found = index.find(family.map(|at| &*row.fields[at]), &row.fields[id]);
                found.map_err(|error| error.in_file(path).at_line(row.line))
            };
            table.rows.iter().map(owner).collect()
        };
        for &id in &ids {
            let owners = owners(id)?;
            let unmatched_rows = owners.iter().filter(|owner| owner.is_none()).count();
            if unmatched_rows < owners.len() {
                let mut rows = vec![Vec::new(); samples.len()];
                for (row, owner) in owners.into_iter().enumerate() {
                    owner.into_iter().for_each(|owner| rows[owner].push(row));
                }
                return Ok(Self { table, rows, unmatched_rows });
            }
        }
        let example = table.rows.first().map_or("", |row| &row.fields[ids[0]]);
        Err(Diagnostic::new(format!(
            "no id in the column `{}` belongs to a genotyped individual: the table has \
             `{example}` where the genotypes have `{}`",
            table.names[ids[0]], samples[0].id
        ))
        .in_file(path)
        .remedy("give the table a header, and call the column with the genotypes' ids `IID`"))
    }
}

fn bare(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_ascii_lowercase()
}

fn is_row_number(row: &SmallRow, next: &SmallRow) -> bool {
    let number = |row: &SmallRow| row.fields[0].parse::<u32>().ok();
    number(row).zip(number(next)).is_some_and(|(own, next)| own < next)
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
