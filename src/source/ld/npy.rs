//! A matrix in NumPy's `.npy` format: a header that is a Python dictionary, then the numbers.

use std::io::{self, Read, Write};
use std::path::Path;

use faer::Mat;

use super::align::Selection;
use super::list::VariantList;
use super::matrix::Row;
use crate::diagnostic::{Diagnostic, Result};
use crate::resource::unwritable_extract;

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy itself refuses a header past 10,000 bytes.
const LONGEST_HEADER: u64 = 1 << 16;

type Decode = fn(&[u8]) -> Vec<f64>;

/// The selected rows and columns, and whether any value at all is negative.
/// Rows and columns are interchangeable, so the order of storage does not matter.
pub(super) fn read(
    mut bytes: impl Read,
    path: &Path,
    list: &VariantList,
    selection: &Selection,
) -> Result<(Mat<f64>, bool)> {
    let unreadable = |error| Diagnostic::io("read", path, &error);
    let (size, NumberType { width, decode, .. }) =
        (list.variants.len(), number_type(&mut bytes, path, list)?);
    let mut matrix = Mat::zeros(selection.rows.len(), selection.rows.len());
    let mut targets = selection.rows.iter().zip(matrix.col_iter_mut()).peekable();
    let (mut buffer, mut has_negative) = (vec![0; size * width], false);
    for index in 0..size {
        bytes.read_exact(&mut buffer).map_err(unreadable)?;
        let target = targets.next_if(|(row, _)| **row == index).map(|(_, target)| target);
        has_negative |= Row(decode(&buffer)).keep(selection, target);
    }
    drop(targets);
    Ok((matrix, has_negative))
}

/// Writes some rows and the same columns in the file's own type, and says whether any is negative.
pub(super) fn copy(
    mut bytes: impl Read,
    path: &Path,
    list: &VariantList,
    rows: &[usize],
    out: &mut dyn Write,
) -> Result<bool> {
    let NumberType { name, width, decode } = number_type(&mut bytes, path, list)?;
    let size = rows.len();
    let dictionary =
        format!("{{'descr': '{name}', 'fortran_order': False, 'shape': ({size}, {size}), }}");
    // The numbers start at a multiple of 64 bytes, here 128.
    let header = format!("\x01\0\x76\0{dictionary:117}\n");
    out.write_all(&[MAGIC, header.as_bytes()].concat()).map_err(unwritable_extract)?;
    let (mut buffer, mut has_negative) = (vec![0; list.variants.len() * width], false);
    for row in 0..list.variants.len() {
        bytes.read_exact(&mut buffer).map_err(|error| Diagnostic::io("read", path, &error))?;
        if rows.binary_search(&row).is_ok() {
            let kept =
                Vec::from_iter(rows.iter().flat_map(|at| &buffer[at * width..][..width]).copied());
            has_negative = has_negative || decode(&kept).iter().any(|&value| value < 0.0);
            out.write_all(&kept).map_err(unwritable_extract)?;
        }
    }
    Ok(has_negative)
}

/// The type of a matrix's numbers.
struct NumberType {
    name: String,
    width: usize,
    decode: Decode,
}

/// Reads the header, which must fit the list.
fn number_type(bytes: &mut impl Read, path: &Path, list: &VariantList) -> Result<NumberType> {
    let header = header(bytes).map_err(|error| Diagnostic::io("read", path, &error))?;
    let size = list.variants.len();
    let shape = entry(&header, "shape:(", ')');
    if shape.trim_end_matches(',') != format!("{size},{size}") {
        return Err(list.wrong_size(&format!("the shape ({})", shape.replace(',', ", "))));
    }
    let name = entry(&header, "descr:", ',');
    let (width, decode): (usize, Decode) = match name {
        "<f8" => (8, |row| decode(row, f64::from_le_bytes)),
        ">f8" => (8, |row| decode(row, f64::from_be_bytes)),
        "<f4" => (4, |row| decode(row, f32::from_le_bytes)),
        ">f4" => (4, |row| decode(row, f32::from_be_bytes)),
        other => {
            return Err(Diagnostic::new(format!("the array's type is `{other}`"))
                .remedy("save it as float64 or float32, with `numpy.save(f, r.astype(float))`"));
        }
    };
    Ok(NumberType { name: name.to_owned(), width, decode })
}

/// The dictionary's text, without spaces and quotes.
fn header(bytes: &mut impl Read) -> io::Result<String> {
    let (mut start, mut length) = ([0; MAGIC.len() + 2], [0; 8]);
    bytes.read_exact(&mut start)?;
    let is_first_version = start[MAGIC.len()] == 1;
    bytes.read_exact(&mut length[..if is_first_version { 2 } else { 4 }])?;
    let mut text = vec![0; u64::from_le_bytes(length).min(LONGEST_HEADER) as usize];
    bytes.read_exact(&mut text)?;
    text.retain(|byte| byte.is_ascii_graphic() && !b"'\"".contains(byte));
    Ok(String::from_utf8_lossy(&text).into_owned())
}

fn entry<'a>(header: &'a str, key: &str, end: char) -> &'a str {
    header.split_once(key).and_then(|(_, rest)| rest.split([end, '}']).next()).unwrap_or("")
}

fn decode<const WIDTH: usize, T: Into<f64>>(row: &[u8], number: fn([u8; WIDTH]) -> T) -> Vec<f64> {
    row.as_chunks().0.iter().map(|&bytes| number(bytes).into()).collect()
}
