//! Fine-mapping from LD, through the command.

mod example;
mod panel;
mod reference;

use crate::common::Row;

/// The row for a pair of signals. An empty number stands for the single-signal model.
#[track_caller]
fn row<'a>(rows: &'a [Row], signals: [&str; 2]) -> &'a Row {
    let found = rows.iter().find(|row| [&*row["signal1"], &*row["signal2"]] == signals);
    found.unwrap_or_else(|| panic!("no row for the signals {signals:?}"))
}
