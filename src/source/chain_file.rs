//! UCSC's chain format. Each chain is a header line, and then a line for each stretch without gaps:
//! its length and, on all but the last, the gap that follows on each build.

use foldhash::HashMap;

use crate::diagnostic::{Diagnostic, Result};
use crate::genome::{Build, Chromosome, Interval};
use crate::resource::Resource;
use crate::text::Chunks;

#[derive(Default)]
pub(super) struct ChainFile {
    /// By chromosome and by whether that is lettered, since a chain may have both 23 and X.
    pub blocks: HashMap<(Chromosome, bool), Vec<ChainBlock>>,
    /// One for each chain.
    pub targets: Vec<ChainTarget>,
    /// The builds that it leads from and to, where the lengths of their chromosomes tell.
    pub from: Option<Build>,
    pub to: Option<Build>,
    /// `None` between two chains.
    next: Option<NextBlock>,
}

/// A stretch without gaps, in positions from 1.
pub(super) type ChainBlock = Interval<Destination>;

#[derive(Debug)]
pub(super) struct Destination {
    /// A place in [`ChainFile::targets`].
    pub target: usize,
    /// From 0, along the target's strand.
    pub start: u32,
}

#[derive(Debug)]
pub(super) struct ChainTarget {
    pub chromosome: Chromosome,
    pub length: u32,
    pub is_reverse: bool,
    pub score: f64,
}

/// Where the next stretch of a chain starts, from 0.
struct NextBlock {
    chromosome: Chromosome,
    start: u32,
    target_start: u32,
}

impl ChainFile {
    pub fn read(path: &Resource) -> Result<Self> {
        let mut file = Self::default();
        let refuse = |cause: &str| {
            Diagnostic::new(cause).in_file(path).remedy(
                "give a whole chain file from UCSC or Ensembl, from this source's build to the \
                 others'",
            )
        };
        for chunk in Chunks::open(path)? {
            for (number, line) in chunk?.lines() {
                let line = String::from_utf8_lossy(line);
                let fields: Vec<&str> = line.split_ascii_whitespace().collect();
                if fields.first().is_none_or(|first| first.starts_with('#')) {
                    continue;
                }
                let added = match file.next.take() {
                    None => file.start_chain(&fields),
                    Some(next) => file.add_block(next, &fields),
                };
                added
                    .ok_or_else(|| refuse("this is not a line of a chain file").at_line(number))?;
            }
        }
        if file.next.is_some() || file.targets.is_empty() {
            return Err(refuse("the chain file is empty or truncated"));
        }
        Ok(file)
    }

    fn start_chain(&mut self, fields: &[&str]) -> Option<()> {
        let (&["chain", score], sides) = fields.split_first_chunk()? else { return None };
        let (&[from, from_length, "+", start, _], target) = sides.split_first_chunk()? else {
            return None;
        };
        let &[to, length, strand @ ("+" | "-"), target_start, _, ..] = target else { return None };
        let (from, to) = (Chromosome::parse(from)?, Chromosome::parse(to)?);
        let (from_length, length) = (from_length.parse().ok()?, length.parse().ok()?);
        self.from = self.from.take().or_else(|| Build::with_length(&from, from_length));
        self.to = self.to.take().or_else(|| Build::with_length(&to, length));
        let (is_reverse, score) = (strand == "-", score.parse().ok()?);
        self.targets.push(ChainTarget { chromosome: to, length, is_reverse, score });
        let (start, target_start) = (start.parse().ok()?, target_start.parse().ok()?);
        self.next = Some(NextBlock { chromosome: from, start, target_start });
        Some(())
    }

    fn add_block(&mut self, next: NextBlock, fields: &[&str]) -> Option<()> {
        let NextBlock { chromosome, start, target_start } = next;
        let size: u32 = fields[0].parse().ok()?;
        let (end, target_end) = (start.checked_add(size)?, target_start.checked_add(size)?);
        let blocks = self.blocks.entry((chromosome.clone(), chromosome.is_lettered())).or_default();
        if size > 0 {
            let value = Destination { target: self.targets.len() - 1, start: target_start };
            blocks.push(ChainBlock { start: start + 1, end, value });
        }
        if let [_, gap, target_gap] = fields {
            let start = end.checked_add(gap.parse().ok()?)?;
            let target_start = target_end.checked_add(target_gap.parse().ok()?)?;
            self.next = Some(NextBlock { chromosome, start, target_start });
        }
        matches!(fields.len(), 1 | 3).then_some(())
    }
}
