//! Genotypes (`GT`) or dosages (`DS`) in a VCF.
//!
//! This is written by hand because `noodles-vcf` allocates for every sample, and keeps a dosage as a
//! 32-bit float. `cargo bench --bench cohort vcf` shows that it is several times as fast.

use super::plink_codes::PlinkCodes;
use super::vcf_calls::CallLayout;
use super::{Dosages, Each, ListChunks, Marker, Wanted, parse_position};
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::{Alleles, Chromosome, Reference, Variant};
use crate::resource::Resource;
use crate::text::{Chunk, Chunks, Fields, Separator, is_blank, parse_in_parallel};

const FORMAT: usize = 8;
const FIRST_SAMPLE: usize = 9;
const MOST_ALTERNATIVES: usize = 255;

#[derive(Debug)]
pub struct GenotypeVcf {
    pub path: Resource,
    pub header_line: u64,
    pub sample_ids: Vec<String>,
    pub codes: PlinkCodes,
    separator: Separator,
}

impl GenotypeVcf {
    pub fn open(path: &Resource) -> Result<Self> {
        let not_a_vcf = || {
            Diagnostic::new("this is not a VCF: it has no #CHROM line above its records")
                .in_file(path)
                .remedy("give a VCF, or the prefix of a .bed, .bim and .fam")
        };
        let mut codes = PlinkCodes::default();
        for chunk in Chunks::open(path)? {
            let chunk = chunk?;
            for (header_line, text) in chunk.lines().filter(|(_, text)| !is_blank(text)) {
                if !text.starts_with(b"#") {
                    return Err(not_a_vcf());
                }
                // As a chromosome's length, PLINK writes the position after its last marker.
                if let Some((name, length)) = contig(text) {
                    codes.observe(name.as_bytes(), || Some(length));
                }
                if text.get(..6).is_some_and(|start| start.eq_ignore_ascii_case(b"#CHROM")) {
                    let has_tabs = text.contains(&b'\t');
                    let separator = if has_tabs { Separator::TAB } else { Separator::Whitespace };
                    let sample_ids = sample_ids(separator.split(text.trim_ascii_end()))
                        .map_err(|error| error.in_file(path).at_line(header_line))?;
                    return Ok(Self {
                        path: path.clone(),
                        header_line,
                        sample_ids,
                        codes,
                        separator,
                    });
                }
            }
        }
        Err(not_a_vcf())
    }

    pub fn visit(&self, part: ListChunks, wanted: Wanted, each: Each) -> Result<()> {
        parse_in_parallel(part, &|chunk| self.markers(chunk, wanted), &mut |markers| {
            markers.into_iter().try_for_each(&mut *each)
        })
    }

    fn markers(&self, chunk: &Chunk, wanted: Wanted) -> Result<Vec<Marker>> {
        // Quotes in an INFO field protect nothing, so the splitter is not told of them.
        let mut fields = Fields::new(self.separator, &[]);
        let mut markers = Vec::new();
        for (line, text) in chunk.lines().filter(|(_, text)| !is_blank(text)) {
            let locate = |error: Diagnostic| error.in_file(&self.path).at_line(line);
            if !text.starts_with(b"#") {
                markers.extend(self.record(text, &mut fields, wanted).map_err(locate)?);
            } else if line > self.header_line && text.starts_with(b"#CHROM") {
                let cause = "the file has a second header, whose samples may be in another order";
                let remedy = "join VCFs with `bcftools concat`, not with `cat`";
                return Err(locate(Diagnostic::new(cause).remedy(remedy)));
            }
        }
        Ok(markers)
    }

    /// A marker for each wanted alternative allele of one record.
    fn record<'a>(
        &self,
        text: &'a [u8],
        fields: &mut Fields<'a>,
        wanted: Wanted,
    ) -> Result<Vec<Marker>> {
        let wrong_width = |fields: &Fields| {
            let (found, expected) = (fields.count(), FIRST_SAMPLE + self.sample_ids.len());
            Diagnostic::new(format!(
                "this record has {found} fields, but the header has {expected}"
            ))
            .remedy("if this is the last line, the file is truncated; write it again")
        };
        fields.split(text, FIRST_SAMPLE);
        if fields.count() < FIRST_SAMPLE {
            return Err(wrong_width(fields));
        }
        let variants = self.variants(fields)?;
        let alternatives = variants.len();
        let chosen: Vec<_> = (1..).zip(variants).filter(|(_, variant)| wanted(variant)).collect();
        if chosen.is_empty() {
            return Ok(Vec::new());
        }
        fields.split(text.trim_ascii_end(), usize::MAX);
        if fields.count() != FIRST_SAMPLE + self.sample_ids.len() {
            return Err(wrong_width(fields));
        }
        let may_be_haploid = ["X", "Y", "MT"]
            .into_iter()
            .any(|name| Chromosome::parse(name) == chosen[0].1.chromosome);
        let layout = CallLayout::new(fields.get(FORMAT), alternatives, may_be_haploid)?;
        let marker = |(allele, variant)| {
            let calls = (FIRST_SAMPLE..fields.count()).map(|column| fields.get(column));
            let values = layout.dosages(calls, &self.sample_ids, allele)?;
            Ok(Marker { variant, dosages: Dosages::from_values(&values) })
        };
        chosen.into_iter().map(marker).collect()
    }

    /// The variants on any line, without their calls. A comment or an empty line has none.
    pub fn variants_on(&self, line: &[u8]) -> Result<Vec<Variant>> {
        const SITE_FIELDS: usize = 5;
        if is_blank(line) || line.starts_with(b"#") {
            return Ok(Vec::new());
        }
        let mut fields = Fields::new(self.separator, &[]);
        fields.split(line, SITE_FIELDS + 1);
        if fields.count() < SITE_FIELDS {
            let remedy = "the file or its index is damaged; tell its provider";
            return Err(Diagnostic::new("a record is cut short")
                .in_file(&self.path)
                .remedy(remedy));
        }
        self.variants(&fields).map_err(|error| error.in_file(&self.path))
    }

    fn variants(&self, fields: &Fields) -> Result<Vec<Variant>> {
        let text = |index| String::from_utf8_lossy(fields.get(index));
        let (chromosome, position) =
            (self.codes.parse(fields.get(0)), parse_position(fields.get(1))?);
        let (ids, reference, alternatives) = (text(2), text(3), text(4));
        if alternatives.split(',').nth(MOST_ALTERNATIVES).is_some() {
            let cause = format!("more than the limit of {MOST_ALTERNATIVES} alternative alleles");
            return Err(Diagnostic::new(cause).remedy("split the record with `bcftools norm -m-`"));
        }
        let variant = |alternative| {
            let effect = if alternative == "." { "" } else { alternative };
            let alleles = Alleles::new(effect, &reference, Some(Reference::Other));
            let mut variant = Variant::new(chromosome.clone(), position, alleles);
            for id in ids.split(';').take(MOST_ALTERNATIVES) {
                variant.add_id(id);
            }
            variant
        };
        Ok(alternatives.split(',').map(variant).collect())
    }
}

fn sample_ids(mut names: Vec<String>) -> Result<Vec<String>> {
    if names.len() <= FIRST_SAMPLE || !names[FORMAT].eq_ignore_ascii_case("FORMAT") {
        return Err(Diagnostic::new("the VCF has no samples")
            .remedy("give a VCF with a FORMAT column and then a column for each individual"));
    }
    Ok(names.split_off(FIRST_SAMPLE))
}

/// The name and length in a line such as `##contig=<ID=25,length=2699521>`.
fn contig(line: &[u8]) -> Option<(&str, u32)> {
    let keys =
        str::from_utf8(line).ok()?.trim_end().strip_prefix("##contig=<")?.strip_suffix('>')?;
    let value = |key| keys.split(',').find_map(|pair| pair.strip_prefix(key));
    Some((value("ID=")?, value("length=")?.parse().ok()?))
}
