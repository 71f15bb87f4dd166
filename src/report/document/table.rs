use serde::Serialize;

use super::Text;

/// The cells of one row, each from a string, a [`Text`] or a [`TableCell`].
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($crate::report::document::TableCell::from($cell)),*] };
}
pub(crate) use row;

/// Stands in a cell that has no value.
pub const DASH: &str = "–";

pub type TableRow = Vec<TableCell>;

/// Rust fills its rows. The template that places it gives its caption and its headers.
#[derive(Default, Serialize)]
pub struct Table {
    pub id: String,
    /// `Table S1`, once numbered. A table without a caption gets no number.
    pub label: String,
    pub caption: Text,
    pub columns: Vec<ColumnHeader>,
    pub rows: Vec<TableRow>,
    pub is_sortable: bool,
    /// For each row, the words by which the page's filter finds it. Without any there is no filter.
    pub search: Vec<String>,
    /// Whether its cells take the colours of their badges.
    pub is_grid: bool,
}

#[derive(Serialize)]
pub struct ColumnHeader {
    pub title: Text,
    pub align: Align,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Align {
    Left,
    Centre,
    Right,
}

#[derive(Serialize)]
pub struct TableCell {
    pub text: Text,
    /// What a sortable table orders it by, in place of its text.
    key: Option<String>,
}

impl Table {
    pub fn new(id: &str, rows: Vec<TableRow>) -> Self {
        Self { id: format!("tbl-{id}"), rows, ..Self::default() }
    }

    pub fn sortable(self) -> Self {
        Self { is_sortable: true, ..self }
    }
}

impl TableCell {
    /// A cell that sorts by a number. NaN sorts last.
    pub fn keyed(text: impl Into<Text>, key: f64) -> Self {
        Self { text: text.into(), key: Some(format!("{key:.9e}")) }
    }

    /// The cell of a sortable column that has no number.
    pub fn without_number() -> Self {
        Self::keyed(DASH, f64::NAN)
    }
}

impl<T: Into<Text>> From<T> for TableCell {
    fn from(text: T) -> Self {
        Self { text: text.into(), key: None }
    }
}
