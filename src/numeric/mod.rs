//! Arithmetic with no genetics in it.

mod band;
mod cholesky;
mod correlations;
mod logs;
mod lower_half;
mod normal;
mod optimise;
mod products;
mod rotation;
pub mod simd;
mod triangle;
mod vector;

pub use cholesky::{ln_determinant, solve_for};
pub use correlations::{Correlations, Submatrix};
pub use logs::{ln_add_exp, ln_sum_exp};
pub use lower_half::LowerHalf;
pub use normal::{Z_95, ln_two_sided_p, z_from_ln_p};
pub use optimise::minimise;
pub use products::{add_lower_product, add_product, beside, column, dot_products};
pub use rotation::{BandFactor, Rotation};
pub use triangle::Triangle;
pub use vector::{add_multiple, centred, dot, falling_order, largest_square, mean, median, sum};
