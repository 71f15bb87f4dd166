//! Genes from a GTF or GFF3 file, as GENCODE, Ensembl and RefSeq publish them.

mod extract;
mod line;
mod records;

use compact_str::CompactString;
use foldhash::HashMap;

use crate::diagnostic::{Diagnostic, Result};
use crate::genome::{Build, Chromosome};
use crate::parallel;
use crate::resource::Resource;
use crate::results::{Annotation, Gene};
use crate::text::{Chunk, Chunks, parse_in_parallel};
pub use extract::write_extract;
use line::END_OF_GENES;
use records::GeneRecords;

const GIVE_A_GENE_FILE: &str =
    "give `genes` a GTF or GFF3 file as it was downloaded, such as gencode.v44.annotation.gtf.gz";

pub fn read(path: &Resource) -> Result<Annotation> {
    let mut chunks = Chunks::open(path)?.peekable();
    let build = chunks.peek().and_then(|first| stated_build(first.as_ref().ok()?));
    let mut has_ended = false;
    let mut chunks = chunks.take_while(|chunk| {
        let is_needed = !has_ended;
        has_ended = chunk.as_ref().is_ok_and(holds_end_of_genes);
        is_needed
    });
    let mut all = GeneRecords::default();
    let parse = |chunk: &Chunk| GeneRecords::of(chunk).map_err(|error| error.in_file(path));
    parse_in_parallel(&mut chunks, &parse, &mut |records| {
        all.append(records);
        Ok(())
    })?;
    let genes = assemble(all);
    if genes.is_empty() {
        return Err(Diagnostic::new("the file has no genes")
            .in_file(path)
            .remedy(GIVE_A_GENE_FILE));
    }
    Ok(Annotation::new(build, genes))
}

fn holds_end_of_genes(chunk: &Chunk) -> bool {
    let mut places = memchr::memmem::find_iter(&chunk.bytes, END_OF_GENES);
    places.any(|at| at == 0 || chunk.bytes[at - 1] == b'\n')
}

fn assemble(all: GeneRecords) -> Vec<Gene> {
    let mut genes: Vec<Gene> = Vec::new();
    // A GTF may have one id on both X and Y. In GFF3, where `by_key` is needed, each key is unique.
    let mut by_site: HashMap<(Chromosome, CompactString), usize> = HashMap::default();
    let mut by_key: HashMap<CompactString, usize> = HashMap::default();
    for (key, piece) in all.genes {
        let site = (piece.region.chromosome().clone(), key.clone());
        let place = *by_site.entry(site).or_insert(genes.len());
        by_key.insert(key, place);
        let Some(gene) = genes.get_mut(place) else {
            genes.push(piece);
            continue;
        };
        gene.region.extend_to(piece.region.start());
        gene.region.extend_to(piece.region.end());
        gene.exons.extend(piece.exons);
        gene.transcript_ids.extend(piece.transcript_ids);
    }
    for transcript in all.transcripts {
        if let Some(&place) = by_key.get(&transcript.parent) {
            genes[place].transcript_ids.push(transcript.id);
            by_key.insert(transcript.key, place);
        }
    }
    for (parent, exons) in all.exons {
        if let Some(&place) = by_key.get(&parent) {
            genes[place].exons.extend(exons);
        }
    }
    parallel::map(&mut genes, |gene| {
        gene.transcript_ids.dedup();
        join_overlapping(&mut gene.exons);
    });
    genes
}

fn join_overlapping(exons: &mut Vec<[u32; 2]>) {
    exons.sort_unstable();
    exons.dedup_by(|[start, end], [_, kept_end]| {
        let overlaps = start <= kept_end;
        if overlaps {
            *kept_end = (*end).max(*kept_end);
        }
        overlaps
    });
    exons.shrink_to_fit();
}

/// The human build that the header names. GENCODE's files for GRCh37 say "annotation of the human
/// genome (GRCh38) … mapped to GRCh37", so the last name on the line counts.
fn stated_build(first: &Chunk) -> Option<Build> {
    let header = first.lines().map(|(_, text)| text).take_while(|text| text.starts_with(b"#"));
    header.map(String::from_utf8_lossy).find_map(|line| {
        let line = line.to_ascii_lowercase();
        let mut words = line.split(|it: char| !it.is_ascii_alphanumeric());
        let is_about_the_build = ["description", "genome-build", "genome-version"]
            .iter()
            .any(|key| line.trim_start_matches(['#', '!', ' ']).starts_with(key));
        // A bare 37 or 38 would be the version of the annotation.
        let is_build = |word: &&str| word.len() > 3 && Build::human(word).is_some();
        words.rfind(is_build).filter(|_| is_about_the_build).and_then(Build::human)
    })
}
