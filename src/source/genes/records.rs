//! What one chunk of a gene file says. A gene's lines may lie in several chunks, and in any order.

use compact_str::CompactString;

use super::line::{END_OF_GENES, GeneLine};
use crate::diagnostic::{Diagnostic, Result};
use crate::results::Gene;
use crate::text::{Chunk, is_blank};

/// A GTF's lines each name their gene. In GFF3 an exon names its transcript, which names its gene.
#[derive(Default)]
pub struct GeneRecords {
    /// Each gene after the name by which other lines refer to it.
    pub genes: Vec<(CompactString, Gene)>,
    pub transcripts: Vec<Transcript>,
    /// Neighbouring exons after the name of their parent.
    pub exons: Vec<(CompactString, Vec<[u32; 2]>)>,
}

pub struct Transcript {
    /// The name by which its exons refer to it.
    pub key: CompactString,
    pub id: CompactString,
    pub parent: CompactString,
}

/// Most lines of a GFF3 file that are neither genes, transcripts nor exons.
const PARTS_OF_EXONS: [&[u8]; 5] =
    [b"CDS", b"five_prime_UTR", b"three_prime_UTR", b"start_codon", b"stop_codon"];

impl GeneRecords {
    pub fn of(chunk: &Chunk) -> Result<Self> {
        let mut records = Self::default();
        let mut first_of_gene = None;
        for (number, text) in chunk.lines() {
            if text.starts_with(END_OF_GENES) {
                break;
            }
            if text.starts_with(b"#") || text.starts_with(b"track ") || is_blank(text) {
                continue;
            }
            let line = GeneLine::parse(text).map_err(|cause| {
                Diagnostic::new(cause).at_line(number).remedy(super::GIVE_A_GENE_FILE)
            })?;
            if line.is_gff3() {
                records.add_gff3(&line);
            } else if matches!(line.kind, b"gene" | b"transcript" | b"exon") {
                records.add_gtf(line, &mut first_of_gene);
            }
        }
        Ok(records)
    }

    pub fn append(&mut self, later: Self) {
        self.genes.extend(later.genes);
        self.transcripts.extend(later.transcripts);
        self.exons.extend(later.exons);
    }

    /// Some GTF files have only exons, so a gene is whatever its lines cover.
    fn add_gtf<'a>(&mut self, line: GeneLine<'a>, first_of_gene: &mut Option<GeneLine<'a>>) {
        let Some(id) = line.attribute("gene_id") else { return };
        let (span, is_exon) = (line.span, line.kind == b"exon");
        let transcript = if line.kind == b"gene" { None } else { line.attribute("transcript_id") };
        let is_same_gene = first_of_gene.as_ref().is_some_and(|it| it.is_on_the_sequence_of(&line))
            && self.genes.last().is_some_and(|(last, _)| last.as_bytes() == id);
        if !is_same_gene {
            let Some(gene) = line.gene() else { return };
            self.genes.push((gene.id.clone(), gene));
            *first_of_gene = Some(line);
        }
        let Some((_, gene)) = self.genes.last_mut() else { return };
        for position in span {
            gene.region.extend_to(position);
        }
        if is_exon {
            gene.exons.push(span);
        }
        if let Some(id) = transcript
            && gene.transcript_ids.last().is_none_or(|last| last.as_bytes() != id)
        {
            gene.transcript_ids.push(CompactString::from_utf8_lossy(id));
        }
    }

    fn add_gff3(&mut self, line: &GeneLine<'_>) {
        if PARTS_OF_EXONS.contains(&line.kind) {
            return;
        }
        // Several parents are transcripts of one gene, so the first will do.
        let parent = line.attribute("Parent").and_then(|all| all.split(|&it| it == b',').next());
        let Some(parent) = parent else {
            if line.kind.ends_with(b"gene")
                && let Some(named) = line.text(&["ID"]).zip(line.gene())
            {
                self.genes.push(named);
            }
            return;
        };
        if line.kind == b"exon" {
            match self.exons.last_mut() {
                Some((last, exons)) if last.as_bytes() == parent => exons.push(line.span),
                _ => self.exons.push((CompactString::from_utf8_lossy(parent), vec![line.span])),
            }
        } else if let Some(key) = line.text(&["ID"]) {
            let id = line.text(&["transcript_id"]).unwrap_or_else(|| key.clone());
            let parent = CompactString::from_utf8_lossy(parent);
            self.transcripts.push(Transcript { key, id, parent });
        }
    }
}
