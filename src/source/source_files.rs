//! The tables of one source, and passes over their rows.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::extract::TableExtracts;
use super::format::Layout;
use super::liftover::Chain;
use super::rows::{Batch, Extent, ReadPlan, RowsRead, Selection, Task};
use super::table::TableFile;
use crate::diagnostic::Result;
use crate::parallel::{self, locked};
use crate::resource::RowCounts;
use crate::spec::{SourceSpec, TableSpec};

pub(super) struct SourceFiles<'a> {
    pub spec: &'a SourceSpec,
    pub table: &'a TableSpec,
    /// One, or one for each chromosome. They all have the same statistics.
    pub files: Vec<TableFile>,
    pub chain: Option<Chain>,
}

/// What one pass kept.
pub(super) struct Pass<T> {
    /// For each extent, its batches in the order of the files. Extents that overlap share some.
    pub batches: Vec<Vec<T>>,
    pub counts: RowCounts,
}

impl<'a> SourceFiles<'a> {
    pub fn layout(&self) -> &Layout {
        &self.files[0].layout
    }

    pub fn extracts(&self) -> TableExtracts<'a> {
        TableExtracts { spec: self.spec, table: self.table }
    }

    /// Reads every file that may have rows of the extents. `hold` is given each batch, with the
    /// numbers of the extents that it is part of.
    pub fn pass<T: Clone + Send>(
        &self,
        extents: &[Extent],
        plan: &ReadPlan,
        hold: &(dyn Fn(&[usize], Batch) -> Result<T> + Sync),
    ) -> Result<Pass<T>> {
        let selection = Selection::new(extents);
        let stretches = Mutex::new(BTreeMap::new());
        self.scan(&selection, plan, &|file, stretch, RowsRead { batches, counts }| {
            let mut held = Vec::new();
            for (extents, batch) in batches {
                held.push((hold(&extents, batch)?, extents));
            }
            locked(&stretches).insert((file, stretch), (held, counts));
            Ok(())
        })?;
        let mut pass =
            Pass { batches: vec![Vec::new(); extents.len()], counts: RowCounts::default() };
        for (held, counts) in std::mem::take(&mut *locked(&stretches)).into_values() {
            for (batch, extents) in held {
                for extent in extents {
                    pass.batches[extent].push(batch.clone());
                }
            }
            pass.counts += counts;
        }
        Ok(pass)
    }

    /// `sink` is given the rows of each stretch, after the numbers of its file and of the stretch.
    fn scan(
        &self,
        selection: &Selection,
        plan: &ReadPlan,
        sink: &(dyn Fn(usize, usize, RowsRead) -> Result<()> + Sync),
    ) -> Result<()> {
        let scan_file = |(nth, file): (usize, &TableFile)| {
            let task = Task {
                layout: &file.layout,
                selection,
                plan,
                chain: self.chain.as_ref(),
                features: &self.table.features,
                chromosome: self.table.files[nth].0.as_ref(),
            };
            if task.wants_no_row() {
                return Ok(());
            }
            file.scan(task, &|stretch, rows| sink(nth, stretch, rows))
        };
        parallel::try_map(self.files.iter().enumerate(), scan_file).map(drop)
    }
}
