//! A matrix in NumPy's `.npy` format: a header that is a Python dictionary, then the numbers.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::list::VariantList;
use crate::diagnostic::{Diagnostic, Result};
use crate::resource::unwritable_extract;

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy itself refuses a header past 10,000 bytes.
const LONGEST_HEADER: u64 = 1 << 16;

type Decode = fn(&[u8]) -> Vec<f64>;

/// Rows and columns are interchangeable, so the order of storage does not matter.
pub(super) struct NpyMatrix {
    /// From the first number on.
    bytes: Box<dyn Read + Send>,
    path: PathBuf,
    shape: String,
    type_name: String,
    /// The bytes that each number takes.
    width: usize,
    decode: Decode,
}

impl NpyMatrix {
    pub fn open(mut bytes: Box<dyn Read + Send>, path: &Path) -> Result<Self> {
        let header = header(&mut bytes).map_err(|error| Diagnostic::io("read", path, &error))?;
        let type_name = entry(&header, "descr:", ',').to_owned();
        let (width, decode): (usize, Decode) = match type_name.as_str() {
            "<f8" => (8, |row| decode(row, f64::from_le_bytes)),
            ">f8" => (8, |row| decode(row, f64::from_be_bytes)),
            "<f4" => (4, |row| decode(row, f32::from_le_bytes)),
            ">f4" => (4, |row| decode(row, f32::from_be_bytes)),
            other => {
                return Err(Diagnostic::new(format!("the array's type is `{other}`")).remedy(
                    "save it as float64 or float32, with `numpy.save(f, r.astype(float))`",
                ));
            }
        };
        let shape = entry(&header, "shape:(", ')').to_owned();
        Ok(Self { bytes, path: path.to_owned(), shape, type_name, width, decode })
    }

    pub fn for_each_row(mut self, list: &VariantList, each: &mut dyn FnMut(&[f64])) -> Result<()> {
        let size = list.variants.len();
        if self.shape.trim_end_matches(',') != format!("{size},{size}") {
            return Err(list.wrong_size(&format!("the shape ({})", self.shape.replace(',', ", "))));
        }
        let mut row = vec![0; size * self.width];
        for _ in 0..size {
            self.read_row(&mut row)?;
            each(&(self.decode)(&row));
        }
        Ok(())
    }

    /// Writes some of its `size` rows, and the same columns, in the file's own type. Says whether
    /// any of those numbers is negative.
    pub fn copy(mut self, size: usize, rows: &[usize], out: &mut dyn Write) -> Result<bool> {
        let (name, count, width) = (&self.type_name, rows.len(), self.width);
        let dictionary =
            format!("{{'descr': '{name}', 'fortran_order': False, 'shape': ({count}, {count}), }}");
        // The numbers start at a multiple of 64 bytes, here 128.
        let header = format!("\x01\0\x76\0{dictionary:117}\n");
        out.write_all(&[MAGIC, header.as_bytes()].concat()).map_err(unwritable_extract)?;
        let (mut row, mut has_negative) = (vec![0; size * width], false);
        for index in 0..size {
            self.read_row(&mut row)?;
            if rows.binary_search(&index).is_ok() {
                let kept = rows.iter().flat_map(|at| &row[at * width..][..width]);
                let kept = Vec::from_iter(kept.copied());
                has_negative = has_negative || (self.decode)(&kept).iter().any(|&it| it < 0.0);
                out.write_all(&kept).map_err(unwritable_extract)?;
            }
        }
        Ok(has_negative)
    }

    fn read_row(&mut self, row: &mut [u8]) -> Result<()> {
        self.bytes.read_exact(row).map_err(|error| Diagnostic::io("read", &self.path, &error))
    }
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
