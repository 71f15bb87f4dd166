/// The first rows of a table, as text. An analysis may keep those of thousands of files, so the
/// cells are packed into one string.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    text: String,
    cell_ends: Vec<u32>,
    /// For each row, where its cells start in `cell_ends`.
    row_starts: Vec<u32>,
}

impl Sample {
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

    /// A cell past the end of its row is empty.
    pub fn cell(&self, row: usize, column: usize) -> &str {
        self.cells_of(row).nth(column).map_or("", |cell| self.text_of(cell))
    }

    fn cells_of(&self, row: usize) -> std::ops::Range<usize> {
        let end = self.row_starts.get(row + 1).map_or(self.cell_ends.len(), |&it| it as usize);
        self.row_starts[row] as usize..end
    }

    fn text_of(&self, cell: usize) -> &str {
        let start = cell.checked_sub(1).map_or(0, |before| self.cell_ends[before]);
        &self.text[start as usize..self.cell_ends[cell] as usize]
    }
}

impl FromIterator<Vec<String>> for Sample {
    fn from_iter<Rows: IntoIterator<Item = Vec<String>>>(rows: Rows) -> Self {
        let mut sample = Self::default();
        rows.into_iter().for_each(|row| sample.push(row));
        sample.text.shrink_to_fit();
        sample.cell_ends.shrink_to_fit();
        sample
    }
}
