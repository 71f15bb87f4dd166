//! Arithmetic with no genetics in it.

mod correlations;
mod logs;
mod normal;
mod optimise;
pub mod simd;
mod vector;

pub use correlations::{Correlations, Submatrix};
pub use logs::{ln_add_exp, ln_sum_exp};
pub use normal::{Z_95, ln_two_sided_p, z_from_ln_p};
pub use optimise::minimise;
pub use vector::{add_multiple, add_product, dot, dot_products, largest_square, median, sum};
