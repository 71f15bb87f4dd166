//! What `check` says of a table of published posteriors: how it was read, and none of its numbers.

use serde::Serialize;

use crate::report::PublishedFacts;
use crate::report::wording::template;
use crate::spec::{Analysis, Published, PublishedResult};

#[derive(Serialize)]
struct TableCheck {
    table: PublishedFacts,
    loci: usize,
    without_h4: usize,
}

pub(super) fn describe(analysis: &Analysis, published: &Published) -> String {
    let results = published.table.rows.iter().map(|row| &row.result);
    template!("check-published.txt").plain(&TableCheck {
        table: PublishedFacts::of(published),
        loci: analysis.loci.len(),
        without_h4: results.filter(|it| matches!(it, PublishedResult::Missing(_))).count(),
    })
}
