//! Matches variants, accounts for every dropped row, and gives L1 to L4.

mod doubts;
mod exact_sums;
mod grid;
mod matching;
mod node_factors;
mod overlap;
mod profile;
mod profiles;
mod resummed;

pub use grid::{Cell, Grid};
pub use matching::{Matching, RsidAgreement};
pub use node_factors::FactorSettings;
pub use overlap::Overlap;
pub use profile::{Profile, credible_set};
pub use profiles::{pass_doubts_to_signals, profiles};
pub use resummed::{Resummed, resum};
