//! Room for a symmetric or triangular matrix, of which only the lower half is ever written.

use faer::{MatMut, MatRef};

/// Numbers in one cache line. Every column starts at one, as in faer's own matrices.
const LINE: usize = 8;

/// The system hands out zeroed memory only once it is written to, so the upper half takes none.
/// A `faer::Mat` writes its zeros itself, and takes twice as much.
pub struct LowerHalf {
    values: Vec<f64>,
    start: usize,
    size: usize,
}

impl LowerHalf {
    pub fn zeros(size: usize) -> Self {
        let values = vec![0.0; size * size.next_multiple_of(LINE) + LINE];
        let start = values.as_ptr().align_offset(LINE * size_of::<f64>()) % LINE;
        Self { values, start, size }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    fn stride(&self) -> usize {
        self.size.next_multiple_of(LINE)
    }

    pub fn matrix(&self) -> MatRef<'_, f64> {
        let values = &self.values[self.start..];
        MatRef::from_column_major_slice_with_stride(values, self.size, self.size, self.stride())
    }

    pub fn matrix_mut(&mut self) -> MatMut<'_, f64> {
        let (size, stride) = (self.size, self.stride());
        let values = &mut self.values[self.start..][..size * stride];
        MatMut::from_column_major_slice_mut(values, stride, size).subrows_mut(0, size)
    }

    /// Column `j` from the diagonal down.
    pub fn column(&self, j: usize) -> &[f64] {
        &self.values[self.start + j * self.stride()..][j..self.size]
    }

    pub fn column_mut(&mut self, j: usize) -> &mut [f64] {
        let top = self.start + j * self.stride();
        &mut self.values[top..][j..self.size]
    }

    pub fn mean_diagonal(&self) -> f64 {
        (0..self.size).map(|j| self.column(j)[0]).sum::<f64>() / self.size as f64
    }
}
