//! One locus, as a pure function of the plan: load its sources, fine-map them, match their
//! variants, sum the evidence, and then withhold or judge each comparison.

mod assumptions;
mod band;
mod cautions;
mod compared_profile;
mod detail;
mod direction;
mod edges;
mod findings;
mod fine_mapping;
mod flank;
mod judge;
mod linkage;
mod load;
mod margin;
mod matched_variant;
mod matched_variants;
mod pair_at_locus;
mod published;
mod several_signals;
mod shared_signal;
mod source_at_locus;
mod top_hits;
mod uneven_samples;
mod withhold;

pub use assumptions::Assumptions;
pub use band::Band;
pub use detail::detail;
pub use findings::findings;
pub use judge::judge;
pub use linkage::add_linkage;
pub use load::{LoadedLocus, load};
pub use pair_at_locus::PairAtLocus;
pub use published::{judge_published, published_finding};
pub use source_at_locus::SourceAtLocus;
pub use withhold::LEAST_KEPT;
