//! A kinship matrix that another program wrote: square or lower-triangular text, or GCTA's binary.

use super::SampleIndex;
use crate::diagnostic::{Diagnostic, Result};
use crate::resource::Resource;
use crate::source::genotypes::Individual;
use crate::text::{
    CellValue, Chunks, DecimalMark, Fields, Separator, WholeTable, is_blank, is_comment,
};

/// Of the largest entry. Programs round the two halves alike, so more is a different matrix.
const ASYMMETRY: f64 = 1e-4;
const LARGEST_ENTRY: f64 = 1e6;

pub struct KinshipMatrix {
    rows: KinshipRows,
    /// For each genotyped sample, its row.
    places: Vec<Option<usize>>,
    /// Without ids, the rows are taken to be in the genotypes' order, as GEMMA writes them.
    pub has_ids: bool,
}

/// Each holds at least the entries up to the diagonal.
type KinshipRows = Vec<Vec<f64>>;

impl KinshipMatrix {
    pub fn read(path: &Resource, samples: &[Individual]) -> Result<Self> {
        let (is_binary, id_file) = (is_binary(path), Self::id_file(path));
        let listed = id_file.as_ref().map(read_ids).transpose()?;
        let (own, rows) = match listed.as_ref().filter(|_| is_binary) {
            Some(ids) => (None, read_binary(path, ids.len())?),
            None => read_text(path)?,
        };
        let ids = own.or(listed);
        let size = ids.as_ref().map_or(samples.len(), Vec::len);
        check_shape(&rows, size).map_err(|error| error.in_file(path))?;
        let places = match &ids {
            Some(ids) => places(ids, samples).map_err(|error| error.in_file(path))?,
            None => (0..size).map(Some).collect(),
        };
        Ok(Self { rows, places, has_ids: ids.is_some() })
    }

    /// The file beside a matrix that names its individuals.
    pub fn id_file(path: &Resource) -> Option<Resource> {
        if is_binary(path) {
            return Some(path.with_extension("id"));
        }
        Some(path.with_added_extension("id")).filter(|file| file.is_file())
    }

    /// The row of a genotyped sample.
    pub fn row_of(&self, sample: usize) -> Option<usize> {
        self.places[sample]
    }

    pub fn get(&self, a: usize, b: usize) -> f64 {
        self.rows[a.max(b)][a.min(b)]
    }
}

fn is_binary(path: &Resource) -> bool {
    path.to_string_lossy().ends_with(".grm.bin")
}

fn places(ids: &[Individual], samples: &[Individual]) -> Result<Vec<Option<usize>>> {
    let (index, mut places) = (SampleIndex::new(samples), vec![None; samples.len()]);
    for (row, Individual { family, id }) in ids.iter().enumerate() {
        if let Some(sample) = index.find(family.as_deref(), id)?
            && places[sample].replace(row).is_some()
        {
            return Err(Diagnostic::new(format!("the kinship matrix lists `{id}` twice"))
                .remedy("give each individual one row and one column"));
        }
    }
    Ok(places)
}

fn read_ids(path: &Resource) -> Result<Vec<Individual>> {
    let table = WholeTable::without_header(path, 2)?;
    let individual = |row: usize| {
        let text = |column| table.text(row, column).to_owned();
        if table.width(row) == 1 {
            Individual { family: None, id: text(0) }
        } else {
            Individual { family: Some(text(0)), id: text(1) }
        }
    };
    Ok((0..table.row_count()).map(individual).collect())
}

/// The lower triangle, row by row, as little-endian 32-bit floats.
fn read_binary(path: &Resource, size: usize) -> Result<KinshipRows> {
    let unreadable = |error| Diagnostic::io("read", path, &error);
    let expected = 2 * size as u64 * (size as u64 + 1);
    if path.length().map_err(unreadable)? != expected {
        return Err(Diagnostic::new(format!(
            "the kinship of {size} individuals has {expected} bytes"
        ))
        .in_file(path)
        .remedy("the file is truncated, or its .grm.id belongs to another; write both again"));
    }
    let bytes = path.read().map_err(unreadable)?;
    let mut values = bytes.as_chunks().0.iter().map(|four| f64::from(f32::from_le_bytes(*four)));
    Ok((1..=size).map(|length| values.by_ref().take(length).collect()).collect())
}

/// The ids of a header or of a first column, and the numbers.
fn read_text(path: &Resource) -> Result<(Option<Vec<Individual>>, KinshipRows)> {
    let (mut separator, mut header) = (Separator::Whitespace, Vec::new());
    let (mut first_column, mut rows) = (Vec::new(), KinshipRows::new());
    for chunk in Chunks::open(path)? {
        for (_, line) in chunk?.lines().filter(|(_, line)| !is_blank(line) && !is_comment(line)) {
            if rows.is_empty() {
                let splits = |separator: &Separator| separator.split(line).len() > 1;
                separator = Separator::ALL.into_iter().find(splits).unwrap_or(separator);
                header = separator.split(line.trim_ascii_end());
            }
            let has_commas = separator != Separator::Byte(b',') && line.contains(&b',');
            let mark = if has_commas { DecimalMark::Comma } else { DecimalMark::Point };
            let mut fields = Fields::new(separator, line);
            fields.split(line.trim_ascii_end(), usize::MAX);
            first_column.push(String::from_utf8_lossy(fields.get(0)).into_owned());
            let number =
                |field| if let CellValue::Number(own) = mark.parse(field) { own } else { f64::NAN };
            rows.push(fields.iter().map(number).collect());
        }
    }
    let width = rows.last().map_or(0, Vec::len);
    // Ids may be numbers, so only the shape and the empty corner tell them from entries.
    let is_named =
        |first: &[f64]| first.iter().any(|entry| entry.is_nan() || entry.abs() >= LARGEST_ENTRY);
    let has_header = rows.len() == width + 1
        || (rows.len() == width && width > 1 && (is_named(&rows[0]) || header.len() + 1 == width));
    if has_header {
        rows.remove(0);
        first_column.remove(0);
    }
    let has_row_names = width == rows.len() + 1;
    if has_row_names {
        for row in &mut rows {
            row.remove(0);
        }
    }
    let names = if has_header {
        Some(header[header.len().saturating_sub(rows.len())..].to_vec())
    } else {
        has_row_names.then_some(first_column)
    };
    let individual = |id| Individual { id, family: None };
    Ok((names.map(|names| names.into_iter().map(individual).collect()), rows))
}

fn check_shape(rows: &[Vec<f64>], size: usize) -> Result<()> {
    let fault = |cause: String| {
        Err(Diagnostic::new(cause).remedy(
            "give a symmetric matrix with a header of ids, or one that GEMMA, PLINK or GCTA wrote \
             for these genotypes",
        ))
    };
    if rows.len() != size {
        return fault(format!("the kinship matrix has {} rows for {size} individuals", rows.len()));
    }
    let is_square = rows.first().is_some_and(|row| row.len() == size);
    let scale = rows.iter().flatten().fold(0.0, |top, entry| entry.abs().max(top));
    for (i, row) in rows.iter().enumerate() {
        let (number, width) = (i + 1, if is_square { size } else { i + 1 });
        if row.len() != width {
            return fault(format!("kinship row {number} has {} entries, not {width}", row.len()));
        }
        if row.iter().any(|entry| entry.is_nan() || entry.abs() >= LARGEST_ENTRY) {
            return fault(format!(
                "kinship row {number} has a missing entry, or one past the limit of {LARGEST_ENTRY:e}"
            ));
        }
        if is_square && (0..i).any(|j| (row[j] - rows[j][i]).abs() > ASYMMETRY * scale) {
            return fault(format!("kinship row {number} differs from column {number}"));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The kinship of sample 1 with samples 1, 2 and 3.
    fn read(files: &[(&str, &[u8])]) -> Result<[f64; 3]> {
        let folder = tempfile::tempdir().unwrap();
        for (name, bytes) in files {
            std::fs::write(folder.path().join(name), bytes).unwrap();
        }
        let samples = ["1", "2", "3"].map(|id| Individual { id: id.into(), family: None });
        let matrix = KinshipMatrix::read(&folder.path().join(files[0].0).into(), &samples)?;
        Ok([0, 1, 2]
            .map(|other| matrix.get(matrix.row_of(0).unwrap(), matrix.row_of(other).unwrap())))
    }

    #[test]
    fn every_layout_gives_the_same_kinship() {
        let binary: Vec<u8> = [3.0, 0.0, 2.0, 0.25, 0.5, 1.0].map(f32::to_le_bytes).concat();
        let ids = b"#FID IID\nf 3\nf 2\nf 1\n";
        for files in [
            &[("k", &b"1\t.5\t.25\n.5\t2\t0\n.25\t0\t3\n"[..])][..],
            &[("k", b"3 2 1\n3 0 .25\n0 2 .5\n.25 .5 1\n")],
            &[("k", b"3 2 1\n3 3 0 .25\n2 0 2 .5\n1 .25 .5 1\n")],
            &[("k", b";3;2;1\n3;3;0;0,25\n2;0;2;0,5\n1;0,25;0,5;1\n")],
            &[("k", b"3,3,0,.25\n2,0,2,.5\n1,.25,.5,1\n")],
            &[("k.rel", b"3\n0\t2\n.25\t.5\t1\n"), ("k.rel.id", ids)],
            &[("k.grm.bin", &binary), ("k.grm.id", ids)],
        ] {
            assert_eq!(read(files), Ok([1.0, 0.5, 0.25]), "{}", files[0].1.escape_ascii());
        }
    }

    #[test]
    fn what_is_no_kinship_is_refused() {
        for (text, cause) in [
            ("1 0\n0 1\n", "2 rows for 3"),
            ("1 0 0\n.5 1 0\n0 0 1\n", "differs from column 2"),
            ("1 0 0\n0 1 NA\n0 0 1\n", "missing"),
            ("", "0 rows"),
        ] {
            assert!(read(&[("k", text.as_bytes())]).unwrap_err().cause().contains(cause), "{text}");
        }
    }
}
