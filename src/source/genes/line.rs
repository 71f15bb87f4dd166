//! One line of a GTF or GFF3 file. The two formats differ only in how they write attributes.

use compact_str::CompactString;

use crate::genome::{Chromosome, Region};
use crate::results::{Gene, Strand};

/// After a line that starts with this, a GFF3 file holds only sequence.
pub const END_OF_GENES: &[u8] = b"##FASTA";

pub struct GeneLine<'a> {
    sequence: &'a [u8],
    /// Such as `gene`, `mRNA` or `exon`.
    pub kind: &'a [u8],
    /// The first and the last position.
    pub span: [u32; 2],
    strand: &'a [u8],
    attributes: &'a [u8],
}

impl<'a> GeneLine<'a> {
    /// The error is the cause, in words.
    pub fn parse(text: &'a [u8]) -> Result<Self, String> {
        let mut fields: [&[u8]; 8] = Default::default();
        let (mut tabs, mut start) = (memchr::memchr_iter(b'\t', text), 0);
        for (count, field) in fields.iter_mut().enumerate() {
            let end = tabs.next().ok_or_else(|| {
                format!(
                    "a gene file has 9 columns with tabs between them, and this line has {}",
                    count + 1
                )
            })?;
            (*field, start) = (&text[start..end], end + 1);
        }
        let [sequence, _, kind, first, last, _, strand, _] = fields;
        let span = [position(first, "start")?, position(last, "end")?];
        if span[0] > span[1] {
            return Err(format!("the end {} comes before the start {}", span[1], span[0]));
        }
        Ok(Self { sequence, kind, span, strand, attributes: &text[start..] })
    }

    /// GFF3 writes `ID=a;Name=b`, and GTF writes `gene_id "a"; gene_name "b";`.
    pub fn is_gff3(&self) -> bool {
        self.attributes.iter().find(|byte| matches!(byte, b'=' | b'"')) == Some(&b'=')
    }

    pub fn attribute(&self, name: &str) -> Option<&'a [u8]> {
        let mut start = 0;
        for end in memchr::memchr_iter(b';', self.attributes).chain([self.attributes.len()]) {
            let attribute = self.attributes[start..end].trim_ascii_start();
            if let Some([b' ' | b'=', value @ ..]) = attribute.strip_prefix(name.as_bytes()) {
                return match value.trim_ascii() {
                    [] | b"\"\"" => None,
                    [b'"', quoted @ .., b'"'] => Some(quoted),
                    bare => Some(bare),
                };
            }
            start = end + 1;
        }
        None
    }

    /// The first of these attributes that the line has.
    pub fn text(&self, names: &[&str]) -> Option<CompactString> {
        names.iter().find_map(|name| self.attribute(name)).map(CompactString::from_utf8_lossy)
    }

    pub fn is_on_the_sequence_of(&self, other: &Self) -> bool {
        self.sequence == other.sequence
    }

    /// The gene that this line describes or belongs to, as yet without exons and transcripts.
    pub fn gene(&self) -> Option<Gene> {
        let id = self.text(&["gene_id", "ID"])?;
        let symbol = self.text(&["gene_name", "gene", "Name"]);
        Some(Gene {
            // GENCODE repeats the id where a gene has no symbol.
            symbol: symbol.filter(|it| !(it.starts_with("ENS") && id.starts_with(it.as_str()))),
            id,
            region: Region::new(self.chromosome()?, self.span[0], self.span[1])?,
            strand: match self.strand {
                b"+" => Some(Strand::Forward),
                b"-" => Some(Strand::Reverse),
                _ => None,
            },
            biotype: self.text(&["gene_type", "gene_biotype", "biotype"]),
            exons: Vec::new(),
            transcript_ids: Vec::new(),
        })
    }

    pub fn chromosome(&self) -> Option<Chromosome> {
        Chromosome::parse(str::from_utf8(self.sequence).ok()?)
    }
}

fn position(field: &[u8], what: &str) -> Result<u32, String> {
    let position = str::from_utf8(field).ok().and_then(|digits| digits.parse().ok());
    position.ok_or_else(|| {
        format!("the {what} `{:.60}` is not a position", String::from_utf8_lossy(field))
    })
}
