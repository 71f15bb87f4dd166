//! The genes of a GTF or GFF3 file: their symbols, and their places for the gene track.

use std::sync::OnceLock;

use compact_str::CompactString;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::genome::{Build, Region};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gene {
    pub id: CompactString,
    pub symbol: Option<CompactString>,
    pub region: Region,
    pub strand: Option<Strand>,
    /// Such as `protein_coding`, where the file gives it.
    pub biotype: Option<CompactString>,
    /// The first and last position of each stretch that is an exon of any transcript, in order.
    pub exons: Vec<[u32; 2]>,
    pub transcript_ids: Vec<CompactString>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Strand {
    Forward,
    Reverse,
}

impl Gene {
    /// The symbol, or else the id.
    pub fn name(&self) -> &str {
        self.symbol.as_deref().unwrap_or(without_version(&self.id))
    }
}

/// It is empty when the spec has no `genes`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Annotation {
    /// The build that the file's header states.
    pub build: Option<Build>,
    genes: Vec<Gene>,
    /// The place in `genes` of each gene id and symbol.
    #[serde(skip)]
    by_name: OnceLock<HashMap<CompactString, usize>>,
    /// Most studies name no transcript, and so never pay for this larger map.
    #[serde(skip)]
    by_transcript: OnceLock<HashMap<CompactString, usize>>,
}

impl Annotation {
    pub fn new(build: Option<Build>, genes: Vec<Gene>) -> Self {
        Self { build, genes, ..Self::default() }
    }

    /// In the order of the file.
    pub fn genes(&self) -> &[Gene] {
        &self.genes
    }

    /// The gene that a feature is named after: by symbol, by gene or transcript id with or without
    /// its version, or by an Ensembl id inside a longer name such as `1:5:9:clu_7:ENSG00000153250.3`.
    pub fn gene(&self, feature: &str) -> Option<&Gene> {
        if self.genes.is_empty() || feature.is_empty() {
            return None;
        }
        let words = feature.split(|it: char| !it.is_ascii_alphanumeric());
        let ensembl_ids = words.filter(|word| word.starts_with("ENS"));
        let mut names = std::iter::once(without_version(feature)).chain(ensembl_ids);
        let place = names.clone().find_map(|name| self.by_name().get(name));
        let place = place.or_else(|| names.find_map(|name| self.by_transcript().get(name)))?;
        Some(&self.genes[*place])
    }

    pub fn symbol(&self, feature: &str) -> Option<&str> {
        self.gene(feature)?.symbol.as_deref()
    }

    /// The genes that share a position with the region.
    pub fn overlapping(&self, region: &Region) -> impl Iterator<Item = &Gene> {
        self.genes.iter().filter(move |Gene { region: own, .. }| {
            own.start() <= region.end()
                && region.start() <= own.end()
                && own.chromosome() == region.chromosome()
        })
    }

    fn by_name(&self) -> &HashMap<CompactString, usize> {
        self.by_name.get_or_init(|| {
            self.index(|gene| gene.symbol.as_deref().into_iter().chain([without_version(&gene.id)]))
        })
    }

    fn by_transcript(&self) -> &HashMap<CompactString, usize> {
        self.by_transcript.get_or_init(|| {
            self.index(|gene| gene.transcript_ids.iter().map(|id| without_version(id)))
        })
    }

    /// Of two genes with one name, such as the copies on X and Y, the first keeps it.
    fn index<'a, Names: Iterator<Item = &'a str>>(
        &'a self,
        names: impl Fn(&'a Gene) -> Names,
    ) -> HashMap<CompactString, usize> {
        let mut places = HashMap::default();
        for (place, gene) in self.genes.iter().enumerate() {
            for name in names(gene) {
                places.entry(name.into()).or_insert(place);
            }
        }
        places
    }
}

/// Only Ensembl's and RefSeq's ids have versions: `C47D12.1` and `C47D12.2` are two genes of the worm.
fn without_version(id: &str) -> &str {
    let has_version = id.starts_with("ENS") || id.get(2..3) == Some("_");
    id.split_once('.').filter(|_| has_version).map_or(id, |(stem, _)| stem)
}
