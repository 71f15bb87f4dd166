//! From a header to what each column means. A format is a row of names, not a parser.

mod affixes;
mod alleles;
mod assign;
mod builds;
mod cells;
mod chromosome_codes;
mod columns;
mod contents;
mod features;
mod frequencies;
mod header;
mod ids;
mod known;
mod layout;
mod names;
mod route;
mod statistics;
mod unread;

pub use cells::ALLELE_SEPARATORS;
pub use columns::Columns;
pub use frequencies::EffectFrequency;
pub use header::{FEWEST_ROWS, Header};
pub use known::Scale;
pub use layout::Layout;
pub use names::{normalised, role_of_name};
pub use route::Route;
pub use statistics::{interval_ends, marks_failure};

/// Whether a name is one that a table of variants might have, which is how its header line is found.
pub fn is_column_name(name: &str) -> bool {
    let name = normalised(name);
    names::usual_role(&name).is_some()
        || names::signal_number(&name).is_some()
        || known::mentions(&name)
}

#[cfg(test)]
mod tests;
