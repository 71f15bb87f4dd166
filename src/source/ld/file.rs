//! A file that holds an LD matrix, as text or in NumPy's format.

use std::io::{Cursor, Read};
use std::path::Path;

use super::list::{self, VariantList};
use super::npy::{self, NpyMatrix};
use super::text::TextMatrix;
use crate::diagnostic::{Diagnostic, Result};

pub(super) enum MatrixFile {
    Text(TextMatrix),
    Npy(NpyMatrix),
}

impl MatrixFile {
    /// Reads the top of the `bytes`, which `path` names in errors.
    pub fn open(mut bytes: Box<dyn Read + Send>, path: &Path) -> Result<Self> {
        let mut start = Vec::new();
        let read = bytes.by_ref().take(256).read_to_end(&mut start);
        read.map_err(|error| Diagnostic::io("read", path, &error))?;
        let (is_npy, is_binary) = (start.starts_with(npy::MAGIC), start.contains(&0));
        let bytes = Box::new(Cursor::new(start).chain(bytes));
        if is_npy {
            NpyMatrix::open(bytes, path).map(Self::Npy)
        } else if is_binary {
            Err(Diagnostic::new("the LD matrix is neither text nor a .npy file")
                .remedy("save it with `plink --r square`, `numpy.save` or R's `write.table`"))
        } else {
            TextMatrix::open(bytes, path).map(Self::Text)
        }
    }

    /// The matrix's variants: those of the `list` if there is one, else those of its header.
    pub fn variants(&self, list: Option<VariantList>, path: &Path) -> Result<VariantList> {
        let header = match self {
            Self::Text(text) => text.layout.ids(),
            Self::Npy(_) => None,
        };
        match (list, header) {
            (Some(list), Some(ids)) => list.check_order(ids).map(|()| list),
            (Some(list), None) => Ok(list),
            (None, Some(ids)) => VariantList::from_header(ids, path),
            (None, None) => Err(list::missing()),
        }
    }

    /// Hands over every row in turn. A missing value is NaN.
    pub fn for_each_row(self, list: &VariantList, each: &mut dyn FnMut(&[f64])) -> Result<()> {
        match self {
            Self::Text(text) => text.for_each_row(list, each),
            Self::Npy(npy) => npy.for_each_row(list, each),
        }
    }
}
