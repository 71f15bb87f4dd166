//! Room for a symmetric or triangular matrix, of which only the lower half is used.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::{Mat, MatMut, MatRef, Par};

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

    pub fn of(matrix: &Mat<f64>) -> Self {
        let mut half = Self::zeros(matrix.nrows());
        for j in 0..half.size {
            half.column_mut(j).copy_from_slice(&matrix.col_as_slice(j)[j..]);
        }
        half
    }

    /// The L for which LL′ = `scale`·self + `shift`·I, if that is positive definite.
    pub fn cholesky(mut self, scale: f64, shift: f64) -> Option<Self> {
        for j in 0..self.size {
            let column = self.column_mut(j);
            for cell in column.iter_mut() {
                *cell *= scale;
            }
            column[0] += shift;
        }
        let scratch = cholesky_in_place_scratch::<f64>(self.size, Par::Seq, Default::default());
        let mut buffer = MemBuffer::new(scratch);
        let (matrix, stack) = (self.matrix_mut(), MemStack::new(&mut buffer));
        cholesky_in_place(matrix, Default::default(), Par::Seq, stack, Default::default()).ok()?;
        Some(self)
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
