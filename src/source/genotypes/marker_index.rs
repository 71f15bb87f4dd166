//! Which parts of a `.bim` or VCF may hold a marker, by its id or its site. Without this, each
//! locus would read the whole of a genome-wide panel.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;

use super::{Each, GenotypeFormat, Wanted};
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::Variant;
use crate::text::{Chunk, Chunks, SeekableText};

/// Neighbouring sites share a key, so that sites add little to the size of the index.
const BASES_A_KEY: u32 = 10_000;

/// Takes about 8 bytes a marker.
pub(super) struct MarkerIndex {
    text: SeekableText,
    parts: Vec<ListPart>,
    /// Each key, and a part that has it. Sorted.
    keys: Vec<(u32, u32)>,
}

struct ListPart {
    bytes: Range<u64>,
    lines_before: u64,
    markers_before: usize,
}

impl MarkerIndex {
    /// `None` for a file that cannot be read from the middle, or that has an error, which a pass
    /// over the whole of it will report. Other threads wait for the index, so this uses none of them.
    pub fn of(genotypes: &GenotypeFormat) -> Option<Self> {
        let text = SeekableText::of(genotypes.list())?;
        let (mut parts, mut keys) = (Vec::new(), Vec::new());
        let (mut start, mut markers_before) = (0, 0);
        for chunk in Chunks::open(genotypes.list()).ok()? {
            let chunk = chunk.ok()?;
            let variants = genotypes.variants_in(&chunk).ok()?;
            let part = parts.len() as u32;
            keys.extend(keys_of(variants.iter()).into_iter().map(|key| (key, part)));
            let bytes = start..start + chunk.bytes.len() as u64;
            start = bytes.end;
            parts.push(ListPart { bytes, lines_before: chunk.first_line - 1, markers_before });
            markers_before += variants.len();
        }
        keys.sort_unstable();
        Some(Self { text, parts, keys })
    }

    /// As [`GenotypeFormat::visit`], in only those parts that share a key with these `variants`.
    pub fn visit(
        &self,
        genotypes: &GenotypeFormat,
        variants: &[&[Variant]],
        wanted: Wanted,
        each: Each,
    ) -> Result<()> {
        let mut found = Vec::new();
        for key in keys_of(variants.iter().copied().flatten()) {
            let from_key = &self.keys[self.keys.partition_point(|&(own, _)| own < key)..];
            found.extend(from_key.iter().take_while(|(own, _)| *own == key).map(|(_, part)| *part));
        }
        found.sort_unstable();
        found.dedup();
        let path = genotypes.list();
        for run in found.chunk_by(|part, next| part + 1 == *next) {
            let [first, last] = [run[0], run[run.len() - 1]].map(|it| &self.parts[it as usize]);
            let text = self.text.open(first.bytes.start..last.bytes.end);
            let text = text.map_err(|error| Diagnostic::io("read", path, &error))?;
            let renumbered =
                |chunk: Chunk| Chunk { first_line: first.lines_before + chunk.first_line, ..chunk };
            let mut chunks = Chunks::new(text, path).map(|chunk| chunk.map(renumbered));
            genotypes.visit(&mut chunks, first.markers_before, wanted, each)?;
        }
        Ok(())
    }
}

/// A hash of each id and site. Two that collide only cost the reading of a part.
fn keys_of<'a>(variants: impl Iterator<Item = &'a Variant>) -> Vec<u32> {
    let (hasher, mut keys) = (FixedState::default(), Vec::new());
    for variant in variants {
        keys.extend(variant.ids().map(|id| hasher.hash_one(id) as u32));
        if let Some((chromosome, position)) = variant.site() {
            keys.push(hasher.hash_one((chromosome, position / BASES_A_KEY)) as u32);
        }
    }
    keys.sort_unstable();
    keys.dedup();
    keys
}
