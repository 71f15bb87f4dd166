//! Arithmetic with no genetics in it.

pub mod chebyshev;
mod correlations;
mod logs;
mod normal;
mod optimise;
mod vector;

pub use correlations::{Correlations, Submatrix};
pub use logs::{ln_add_exp, ln_sum_exp};
pub use normal::{ln_two_sided_p, z_from_ln_p};
pub use optimise::minimise;
pub use vector::{add_multiple, dot, largest_square, median, sum};
