//! Loci from a BED file, whose intervals are 0-based and half-open.

use super::format::role_of_name;
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::{Chromosome, Region};
use crate::resource::Resource;
use crate::spec::Role;
use crate::text::{CellValue, DecimalMark, WholeTable};

/// Each locus with its name: the fourth column, or else the region.
pub fn read_bed(path: &Resource) -> Result<Vec<(String, Region)>> {
    let table = WholeTable::without_header(path, 3)?;
    let mut loci = Vec::new();
    for row in 0..table.row_count() {
        let field = |column: usize| table.text(row, column);
        // Track lines, a title and a header may stand above the first locus.
        let is_number =
            |column| field(column).starts_with(|c: char| c.is_ascii_digit() || c == '-');
        if loci.is_empty() && !is_number(1) && !is_number(2) {
            let chromosome = (0..3).find(|&at| role_of_name(field(at)) == Some(Role::Chromosome));
            if table.width(row) >= 4 && matches!(chromosome, Some(1 | 2)) {
                let error = table.row_error(row, "the columns are not in BED's order");
                return Err(error.remedy("put them as chromosome, start, end and name"));
            }
            continue;
        }
        let region = region([0, 1, 2].map(field)).map_err(|cause| {
            table
                .row_error(row, cause)
                .remedy("give a chromosome, a start, a larger end and, if you like, a name")
        })?;
        let name =
            if matches!(field(3), "" | ".") { region.to_string() } else { field(3).to_owned() };
        loci.push((name, region));
    }
    if loci.is_empty() {
        return Err(Diagnostic::new("the BED file has no loci")
            .in_file(path)
            .remedy("give one a line: chromosome, start, end and name"));
    }
    Ok(loci)
}

fn region([chromosome, start, end]: [&str; 3]) -> Result<Region, String> {
    let position = |field: &str, what: &str| {
        // Whichever mark is there groups thousands, since a position has no decimals.
        let mark = if field.contains(',') { DecimalMark::Point } else { DecimalMark::Comma };
        match mark.parse_count(field.as_bytes()) {
            CellValue::Number(number) if f64::from(number as u32) == number => Ok(number as u32),
            _ => Err(format!("the {what} `{field:.60}` is not a position")),
        }
    };
    let (first, last) = (position(start, "start")?.saturating_add(1), position(end, "end")?);
    let chromosome =
        Chromosome::parse(chromosome).ok_or(format!("`{chromosome}` is not a chromosome"))?;
    Region::new(chromosome, first, last)
        .ok_or(format!("the end {end} is not after the start {start}"))
}
