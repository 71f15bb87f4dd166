//! Bytes become variants with statistics.

mod assemble;
mod bed;
mod chain_file;
mod data;
mod description;
mod empty_positions;
mod extract;
mod feature_groups;
mod file_reading;
mod file_source;
mod format;
pub mod genes;
pub mod genotypes;
mod inline;
mod interface;
mod join;
pub mod ld;
mod liftover;
mod linear_effects;
pub mod phenotypes;
mod quality;
mod repeats;
mod requirements;
mod rows;
mod source_files;
mod store;
mod study_design;
mod survey;
mod table;

pub use bed::read_bed;
pub use data::{Dropped, Feature, LocusData, Statistics, Unusable};
pub use description::Description;
pub use extract::TableExtracts;
pub use file_reading::spans_chromosomes;
pub use file_source::FileSource;
pub use format::{Layout, Route, Scale, normalised};
pub use inline::InlineSource;
pub use interface::{Reading, Source};
pub use liftover::Chain;
pub use quality::{LostRow, Quality, Strength};
pub use rows::{Extent, Needs, ReadPlan};
pub use store::Store;
pub use survey::Survey;
pub use table::{Hints, TableFile, read_whole, worksheet_text};

#[cfg(test)]
mod tests;
