//! One locus, as a pure function of the plan: load its sources, fine-map them, match their
//! variants, sum the evidence, and then withhold or judge each comparison.

mod assumptions;
mod cautions;
mod compared_profile;
mod detail;
mod fine_mapping;
mod judge;
mod load;
mod pair_at_locus;
mod source_at_locus;
mod withhold;

pub use assumptions::Assumptions;
pub use detail::detail;
pub use judge::judge;
pub use load::{LoadedLocus, load};
pub use pair_at_locus::PairAtLocus;
pub use source_at_locus::SourceAtLocus;
