//! Hands on the rows of a published table as batches, in the table's order.

use std::borrow::Cow;
use std::ops::Range;

use super::batch::ComparisonBatch;
use super::options::RunOptions;
use super::sources_read::SourcesRead;
use crate::compare::{judge_published, published_finding};
use crate::diagnostic::{Diagnostic, Result};
use crate::parallel::in_order;
use crate::plan::{self, Plan};
use crate::results::{Comparison, Input};
use crate::spec::{Published, PublishedTable};

/// A batch may span loci and pairs, since most tables have another locus in each row.
const ROWS_A_BATCH: usize = 1_000;

pub(super) fn run_published<T: Send>(
    plan: &Plan<'_>,
    published: &Published,
    options: &RunOptions<'_>,
    prepare: impl Fn(ComparisonBatch) -> Result<T> + Sync,
    consume: impl FnMut(T) -> Result<()> + Send,
) -> Result<(SourcesRead, Vec<Input>)> {
    let (table, rows) = (&published.table, &published.table.rows);
    let inputs = plan::checksums(plan)?;
    if !inputs.iter().any(|input| input.sha256 == table.sha256) {
        let error = Diagnostic::new("the file has changed since its rows were read");
        return Err(error.in_file(&published.file.full).remedy("run the command again"));
    }
    let count = rows.len().div_ceil(ROWS_A_BATCH);
    let part = options.shard.map_or(0..count, |shard| shard.part_of(count));
    let work = |number: usize| {
        (options.progress)((number - part.start) as u64, part.len() as u64);
        let start = number * ROWS_A_BATCH;
        prepare(batch(plan, table, options, start..rows.len().min(start + ROWS_A_BATCH)))
    };
    in_order(part.clone(), work, consume)?;
    Ok((SourcesRead::default(), inputs))
}

fn batch(
    plan: &Plan<'_>,
    table: &PublishedTable,
    options: &RunOptions<'_>,
    rows: Range<usize>,
) -> ComparisonBatch {
    let judge =
        |row: usize| judge_published(&table.rows[row], &plan.analysis.choice, options.earlier);
    let comparisons: Vec<Comparison> = rows.clone().map(judge).collect();
    let mut findings = Vec::new();
    for row in rows.clone().filter(|_| options.makes_findings) {
        // A finding goes with its first row. Its other rows may lie anywhere in the table.
        let members = &table.findings[table.rows[row].finding];
        if members[0] != row {
            continue;
        }
        let own: Cow<'_, [Comparison]> = if members.len() == 1 {
            comparisons[row - rows.start..][..1].into()
        } else {
            members.iter().map(|&member| judge(member)).collect()
        };
        findings.extend(published_finding(&table.rows[row], &own, &plan.genes));
    }
    ComparisonBatch { first_row: rows.start, comparisons, findings, ..ComparisonBatch::default() }
}
