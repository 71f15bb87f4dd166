//! Reads regions of a bgzip file through its tabix or CSI index, and refuses a stale one.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use noodles_bgzf::VirtualPosition;
use noodles_csi::BinningIndex;
use noodles_csi::binning_index::index::reference_sequence::{Index as Offsets, ReferenceSequence};

use super::delimited::{Delimited, MOST_PREAMBLE_BYTES};
use super::guard::guarded;
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::{Chromosome, Region};
use crate::resource::{OpenFile, Resource};
use crate::source::format::Layout;
use crate::spec::Role;
use crate::text::{BGZF_BLOCK_BYTES, BlockOffset, Chunks, Members, ends_like_bgzf};

const END_BLOCK_BYTES: u64 = 28;

pub struct Index {
    path: Resource,
    bins: Box<dyn BinningIndex + Send + Sync>,
    chromosomes: Vec<Option<Chromosome>>,
    /// Where the indexed rows start and end.
    start: VirtualPosition,
    end: VirtualPosition,
}

impl Index {
    /// The index beside a file, if it has one.
    pub fn read(data: &Resource) -> Result<Option<Self>> {
        let candidates = ["tbi", "csi"].map(|extension| data.with_added_extension(extension));
        let Some(path) = candidates.iter().find(|path| path.is_file()).cloned() else {
            return Ok(None);
        };
        let read = || -> io::Result<(Box<dyn BinningIndex + Send + Sync>, _)> {
            if path == candidates[0] {
                let index = noodles_tabix::io::Reader::new(path.open()?).read_index()?;
                let reach = reach(index.reference_sequences());
                return Ok((Box::new(index), reach));
            }
            let index = noodles_csi::io::Reader::new(path.open()?).read_index()?;
            let reach = reach(index.reference_sequences());
            Ok((Box::new(index), reach))
        };
        let (bins, [start, end]) = guarded(read).map_err(|symptom| stale(&path, &symptom))?;
        let Some(header) = bins.header() else { return Ok(None) };
        let names = header.reference_sequence_names().iter();
        let chromosomes = names.map(|it| Chromosome::parse(&String::from_utf8_lossy(it))).collect();
        Ok(Some(Self { path, bins, chromosomes, start, end }))
    }

    /// Refuses an index that was made for another version of the data.
    pub fn check_is_fresh(&self, data: &Resource) -> Result<()> {
        if covers_whole_file(data, self.end).unwrap_or(false) {
            return Ok(());
        }
        // The data's own damage is the likelier cause, and reading them names it.
        if !data.is_online() {
            Chunks::open(data)?.try_for_each(|chunk| chunk.map(drop))?;
        }
        Err(self.stale("it does not end where the data end"))
    }

    /// The index beside a table, if there is one on the columns that are read as its sites.
    pub(super) fn beside(
        data: &Resource,
        text: &Delimited,
        layout: &Layout,
    ) -> Result<Option<Self>> {
        let Some(index) = Self::read(data)? else { return Ok(None) };
        let Some(header) = index.bins.header() else { return Ok(None) };
        let indexed_columns =
            [header.reference_sequence_name_index(), header.start_position_index()].map(Some);
        if indexed_columns
            != [Role::Chromosome, Role::Position].map(|role| layout.columns.get(role))
        {
            return Ok(None);
        }
        index.check_is_fresh(data)?;
        // `tabix -S` skips lines at the top, and `tabix -c` those that open with some character.
        let comment = char::from(header.line_comment_prefix());
        let sample = &layout.header.sample;
        let skips_sampled_rows =
            comment != '#' && (0..sample.len()).any(|row| sample.cell(row, 0).starts_with(comment));
        let skipped =
            text_before(data, index.start).map_err(|error| Diagnostic::io("read", data, &error))?;
        if skips_sampled_rows || text.holds_a_row(&skipped) {
            return Err(Diagnostic::new("the index leaves out some rows of the table")
                .in_file(&index.path)
                .remedy(
                    "make it again, with `-S` or `-c` set so that tabix skips only the header",
                ));
        }
        if comment != '#' && !layout.name(0).starts_with(comment) {
            return Ok(None);
        }
        Ok(Some(index))
    }

    /// Whole lines, once each, that include every row of the regions. `meant_by` gives the
    /// chromosome that a name in the file stands for.
    pub fn open(
        &self,
        data: &Resource,
        regions: &[Region],
        meant_by: &dyn Fn(Chromosome) -> Chromosome,
    ) -> Result<Box<dyn Read + Send>> {
        let furthest = (1_usize
            << (u32::from(self.bins.min_shift()) + 3 * u32::from(self.bins.depth())).min(32))
            - 1;
        let position = |at: usize| {
            noodles_core::Position::new(at.clamp(1, furthest.max(1)))
                .unwrap_or(noodles_core::Position::MIN)
        };
        let meant = |written: &Option<Chromosome>| written.clone().map(meant_by);
        let chromosomes: Vec<_> = self.chromosomes.iter().map(meant).collect();
        let mut chunks = Vec::new();
        for region in regions {
            // One more base at the end, in case the index was made with 0-based positions.
            let interval = position(region.start() as usize)..=position(region.end() as usize + 1);
            for (id, _) in chromosomes
                .iter()
                .enumerate()
                .filter(|(_, own)| own.as_ref() == Some(region.chromosome()))
            {
                let found = guarded(|| self.bins.query(id, interval.clone().into()));
                chunks.extend(found.map_err(|symptom| self.stale(&symptom))?);
            }
        }
        let chunks = noodles_csi::binning_index::merge_chunks(&chunks);
        data.expect(
            chunks
                .iter()
                .map(|it| it.start().compressed()..it.end().compressed() + BGZF_BLOCK_BYTES),
        );
        let spans =
            chunks.iter().rev().map(|chunk| [chunk.start(), chunk.end()].map(place)).collect();
        Ok(Box::new(Spans {
            reader: open_blocks(data).map_err(|error| Diagnostic::io("read", data, &error))?,
            spans,
            end: BlockOffset::default(),
        }))
    }

    pub fn stale(&self, symptom: &str) -> Diagnostic {
        stale(&self.path, symptom)
    }
}

fn stale(index: &Path, symptom: &str) -> Diagnostic {
    Diagnostic::new(format!("the index is stale or damaged: {symptom}"))
        .in_file(index)
        .remedy("make it again with tabix, or delete it and the file is read from the top")
}

/// Where the indexed rows start and end.
fn reach<I: Offsets>(sequences: &[ReferenceSequence<I>]) -> [VirtualPosition; 2] {
    let bins = sequences.iter().flat_map(|sequence| sequence.bins().values());
    let spans = bins.flat_map(|bin| bin.chunks()).map(|chunk| [chunk.start(), chunk.end()]);
    spans.reduce(|[start, end], [from, to]| [start.min(from), end.max(to)]).unwrap_or_default()
}

fn text_before(data: &Resource, start: VirtualPosition) -> io::Result<Vec<u8>> {
    let spans = vec![[BlockOffset::default(), place(start)]];
    let top = Spans { reader: open_blocks(data)?, spans, end: BlockOffset::default() };
    let mut text = Vec::new();
    top.take(2 * MOST_PREAMBLE_BYTES as u64).read_to_end(&mut text)?;
    Ok(text)
}

/// Dates say nothing once files are copied, but any change to the data moves their end.
fn covers_whole_file(data: &Resource, end: VirtualPosition) -> io::Result<bool> {
    let length = data.length()?;
    if !ends_like_bgzf(data)? || end.compressed() > length {
        return Ok(false);
    }
    if end.uncompressed() == 0 && end.compressed() + END_BLOCK_BYTES >= length {
        return Ok(end.compressed() == length || end.compressed() + END_BLOCK_BYTES == length);
    }
    let mut reader = open_blocks(data)?;
    reader.seek(BlockOffset { member: end.compressed(), offset: 0 })?;
    let mut rest = Vec::new();
    reader.take(1 << 18).read_to_end(&mut rest)?;
    Ok(rest
        .get(usize::from(end.uncompressed())..)
        .is_some_and(|after| after.trim_ascii().is_empty()))
}

fn place(position: VirtualPosition) -> BlockOffset {
    BlockOffset { member: position.compressed(), offset: position.uncompressed().into() }
}

type Blocks = Members<BufReader<OpenFile>>;

fn open_blocks(data: &Resource) -> io::Result<Blocks> {
    Ok(Blocks::new(BufReader::with_capacity(64 << 10, data.open()?)))
}

/// The bytes of some spans of a bgzip file, ending exactly where each span does.
struct Spans {
    reader: Blocks,
    /// The last is read first.
    spans: Vec<[BlockOffset; 2]>,
    end: BlockOffset,
}

impl Spans {
    fn has_ended(&mut self) -> io::Result<bool> {
        if self.reader.place() < self.end {
            self.reader.fill_buf()?;
        }
        Ok(self.reader.place() >= self.end)
    }
}

impl Read for Spans {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.has_ended()? {
            self.reader.finish_member()?;
            let Some([start, end]) = self.spans.pop() else { return Ok(0) };
            self.reader.seek(start)?;
            self.end = end;
        }
        // One read never crosses a block, so only the span's last block needs a limit.
        let at = self.reader.place();
        let left = if at.member == self.end.member {
            (self.end.offset - at.offset) as usize
        } else {
            usize::MAX
        };
        let length = buffer.len().min(left);
        self.reader.read(&mut buffer[..length])
    }
}
