//! Matches variants, accounts for every dropped row, and gives L1 to L4.

mod doubts;
mod grid;
mod matching;
mod overlap;
mod profile;
mod profiles;
mod resummed;
mod tile;

pub use grid::{Grid, PairEvidence};
pub use matching::{Matching, RsidAgreement};
pub use overlap::Overlap;
pub use profile::{Profile, credible_set};
pub use profiles::{pass_doubts_to_signals, profiles};
pub use resummed::{FactorSettings, resum};
