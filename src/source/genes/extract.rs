//! The lines of a gene file that describe some of its genes.

use std::io::Write;

use foldhash::HashMap;

use super::line::{END_OF_GENES, GeneLine};
use crate::diagnostic::Result;
use crate::genome::{Chromosome, Interval, Intervals};
use crate::resource::{Resource, write_line};
use crate::results::Gene;
use crate::text::Chunks;

/// Copies the header, and every line that lies within one of the genes.
pub fn write_extract<'a>(
    path: &Resource,
    genes: impl Iterator<Item = &'a Gene>,
    out: &mut dyn Write,
) -> Result<()> {
    let mut spans: HashMap<&Chromosome, Vec<_>> = HashMap::default();
    for Gene { region, .. } in genes {
        let span = Interval { start: region.start(), end: region.end(), value: () };
        spans.entry(region.chromosome()).or_default().push(span);
    }
    let spans: HashMap<_, _> =
        spans.into_iter().map(|(on, all)| (on, Intervals::new(all))).collect();
    let is_within = |line: GeneLine<'_>| {
        let Some(own) = line.chromosome().and_then(|on| spans.get(&on)) else { return false };
        own.overlapping(line.span)
            .any(|gene| gene.start <= line.span[0] && line.span[1] <= gene.end)
    };
    let mut is_header = true;
    for chunk in Chunks::open(path)? {
        for (_, text) in chunk?.lines() {
            if text.starts_with(END_OF_GENES) {
                return Ok(());
            }
            is_header &= text.starts_with(b"#");
            if is_header || GeneLine::parse(text).is_ok_and(is_within) {
                write_line(out, text)?;
            }
        }
    }
    Ok(())
}
