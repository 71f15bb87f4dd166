//! Rows of any table become variants with statistics, sorted into the loci that want them.

mod batch;
mod conventions;
mod filter;
mod first_rows;
mod identity;
mod interner;
mod placer;
mod plan;
mod plausibility;
mod precision;
mod reader;
mod record;
mod selection;
mod task;
mod unplaced;
mod values;
mod written_variants;

pub use batch::{Batch, FeatureRows, SharedLists};
pub use conventions::Conventions;
pub use filter::RowFilter;
pub use first_rows::{frequencies_and_ses, is_shuffled};
pub use plan::{Needs, Quantity, ReadPlan};
pub use plausibility::check_plausibility;
pub use reader::{KnownVariant, RowReader, RowsRead};
pub use record::{BadValue, LineRecord, Record, TextRecord};
pub use selection::{Extent, Selection};
pub use task::Task;
pub use written_variants::WrittenVariants;
