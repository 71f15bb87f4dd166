use serde::Serialize;

use super::{Block, Text};

/// A numbered table: `Table::new(id, caption).column("Name").numbers("Count").rows(…)`.
#[derive(Serialize)]
pub struct Table {
    pub id: String,
    /// `Table S1`, once numbered. A table without a caption gets no number.
    pub label: String,
    pub caption: Text,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
    pub is_sortable: bool,
    /// For each row, the words by which the page's filter finds it. Without any there is no filter.
    pub search: Vec<String>,
    /// Whether its cells take the colours of their badges.
    pub is_grid: bool,
}

#[derive(Serialize)]
pub struct Column {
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
pub struct Cell {
    pub text: Text,
    /// What a sortable table orders it by, in place of its text.
    key: Option<String>,
}

impl Table {
    pub fn new(id: &str, caption: impl Into<Text>) -> Self {
        let (label, columns, rows) = Default::default();
        Self {
            id: format!("tbl-{id}"),
            label,
            caption: caption.into(),
            columns,
            rows,
            is_sortable: false,
            search: Vec::new(),
            is_grid: false,
        }
    }

    pub fn aligned(mut self, title: impl Into<Text>, align: Align) -> Self {
        self.columns.push(Column { title: title.into(), align });
        self
    }

    /// Adds a column of words.
    pub fn column(self, title: impl Into<Text>) -> Self {
        self.aligned(title, Align::Left)
    }

    /// Adds a column of numbers.
    pub fn numbers(self, title: impl Into<Text>) -> Self {
        self.aligned(title, Align::Right)
    }

    pub fn sortable(self) -> Self {
        Self { is_sortable: true, ..self }
    }

    /// Fills it. A cell is a `String`, a [`Text`] or a [`Cell`].
    pub fn rows<Row: IntoIterator<Item: Into<Cell>>>(
        mut self,
        rows: impl IntoIterator<Item = Row>,
    ) -> Block {
        self.rows.extend(rows.into_iter().map(|row| row.into_iter().map(Into::into).collect()));
        Block::Table(self)
    }
}

impl Cell {
    /// A cell that sorts by a number. NaN sorts last.
    pub fn keyed(text: impl Into<Text>, key: f64) -> Self {
        Self { text: text.into(), key: Some(format!("{key:.9e}")) }
    }
}

impl<T: Into<Text>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self { text: text.into(), key: None }
    }
}
