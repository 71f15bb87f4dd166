use std::ops::Range;

/// Rows of text cells. An analysis may hold millions of cells, so they share one string.
#[derive(Clone, Debug, Default)]
pub struct PackedRows {
    text: String,
    cell_ends: Vec<u32>,
    /// For each row, where its cells start in `cell_ends`.
    row_starts: Vec<u32>,
}

impl PackedRows {
    pub fn push(&mut self, row: impl IntoIterator<Item = impl AsRef<str>>) {
        self.row_starts.push(self.cell_ends.len() as u32);
        for cell in row {
            self.text.push_str(cell.as_ref());
            self.cell_ends.push(self.text.len() as u32);
        }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.row_starts.len()
    }

    /// The number of cells in a row.
    pub fn width(&self, row: usize) -> usize {
        self.cells_of(row).len()
    }

    /// A cell past the end of its row is empty.
    pub fn cell(&self, row: usize, column: usize) -> &str {
        let Some(cell) = self.cells_of(row).nth(column) else { return "" };
        let start = if cell == 0 { 0 } else { self.cell_ends[cell - 1] };
        &self.text[start as usize..self.cell_ends[cell] as usize]
    }

    pub(super) fn is_larger_than(&self, cells: usize, bytes: usize) -> bool {
        self.cell_ends.len() > cells || self.text.len() > bytes
    }

    fn cells_of(&self, row: usize) -> Range<usize> {
        let end = self.row_starts.get(row + 1).map_or(self.cell_ends.len(), |&it| it as usize);
        self.row_starts[row] as usize..end
    }
}

impl FromIterator<Vec<String>> for PackedRows {
    fn from_iter<Rows: IntoIterator<Item = Vec<String>>>(rows: Rows) -> Self {
        let mut packed = Self::default();
        for row in rows {
            packed.push(row);
        }
        packed.text.shrink_to_fit();
        packed.cell_ends.shrink_to_fit();
        packed
    }
}
