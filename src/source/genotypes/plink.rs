//! PLINK 1 binary genotypes: samples in a `.fam`, variants in a `.bim` and calls in a `.bed`.

use std::io::{BufReader, Read};

use super::plink_codes::PlinkCodes;
use super::{Dosages, Each, Individual, ListChunks, Marker, Wanted, has_extension, parse_position};
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::{Alleles, Variant};
use crate::resource::{OpenFile, Resource};
use crate::text::{Chunk, Chunks, Fields, Separator, is_blank};

const EXTENSIONS: [&str; 3] = ["bed", "bim", "fam"];
pub const VARIANT_MAJOR: [u8; 3] = [0x6c, 0x1b, 0x01];
const SAMPLE_MAJOR: [u8; 3] = [0x6c, 0x1b, 0x00];

#[derive(Debug)]
pub struct Plink {
    bed: Resource,
    pub bim: Resource,
    fam: Resource,
    /// These two are known once the files have been opened.
    pub people: usize,
    codes: PlinkCodes,
}

impl Plink {
    /// The set that has this prefix, or that this file belongs to.
    pub fn at(path: &Resource) -> Option<Self> {
        let is_member = EXTENSIONS.iter().any(|extension| has_extension(path, extension));
        let prefix = if is_member { path.with_extension("") } else { path.to_owned() };
        let [bed, bim, fam] = EXTENSIONS.map(|extension| prefix.with_added_extension(extension));
        let is_plink = if path.is_address() {
            // Asking a server costs time, so there any other name is taken for a prefix.
            let endings = ["vcf", "gz", "bgz", "zst", "txt", "tsv", "csv", "rel", "bin"];
            !endings.iter().any(|ending| has_extension(path, ending))
        } else {
            is_member || bed.exists() || (!path.is_file() && (bim.exists() || fam.exists()))
        };
        is_plink.then_some(Self { bed, bim, fam, people: 0, codes: PlinkCodes::default() })
    }

    pub fn with_files(self, instead: impl Fn(&Resource) -> Result<Resource>) -> Result<Self> {
        Ok(Self {
            bed: instead(&self.bed)?,
            bim: instead(&self.bim)?,
            fam: instead(&self.fam)?,
            ..self
        })
    }

    pub fn files(&self) -> [Resource; 3] {
        [self.bed.clone(), self.bim.clone(), self.fam.clone()]
    }

    /// Reads the samples, and makes sure that the three files fit each other.
    pub fn open(&mut self) -> Result<Vec<Individual>> {
        let mut samples = Vec::new();
        for chunk in Chunks::open(&self.fam)? {
            for_each_row(&chunk?, |fields, line| {
                if fields.count() < 5 {
                    let columns = "family, id, father, mother, sex and phenotype";
                    return Err(wrong_width(fields, columns).in_file(&self.fam).at_line(line));
                }
                let text = |index| String::from_utf8_lossy(fields.get(index)).into_owned();
                samples.push(Individual { id: text(1), family: Some(text(0)) });
                Ok(())
            })?;
        }
        if samples.is_empty() {
            return Err(Diagnostic::new("the file lists no samples")
                .in_file(&self.fam)
                .remedy("write the PLINK files again"));
        }
        self.people = samples.len();
        self.survey_variants()?;
        Ok(samples)
    }

    fn survey_variants(&mut self) -> Result<()> {
        let (samples, mut variants) = (self.people as u64, 0);
        for chunk in Chunks::open(&self.bim)? {
            for_each_row(&chunk?, |fields, _| {
                let position =
                    || parse_position(fields.get(fields.count().checked_sub(3)?)).ok()?;
                self.codes.observe(fields.get(0), position);
                variants += 1;
                Ok(())
            })?;
        }
        let expected = VARIANT_MAJOR.len() as u64 + variants * samples.div_ceil(4);
        let size = self.open_bed()?.get_ref().length();
        if size == expected {
            return Ok(());
        }
        Err(Diagnostic::new(format!(
            "the file has {size} bytes, but {variants} variants of {samples} samples need \
             {expected}"
        ))
        .in_file(&self.bed)
        .remedy("it is truncated, or the .bim or .fam was edited; write all three files again"))
    }

    /// The `.bed`, at its first variant.
    fn open_bed(&self) -> Result<BufReader<OpenFile>> {
        let mut magic = [0; 3];
        let mut open = || {
            let mut bed = BufReader::with_capacity(128 << 10, self.bed.open()?);
            bed.read_exact(&mut magic).map(|()| bed)
        };
        let bed = open().map_err(|error| self.unreadable(&error))?;
        let cause = match magic {
            VARIANT_MAJOR => return Ok(bed),
            SAMPLE_MAJOR => "the file is in PLINK's old sample-major order",
            _ => "this is not a PLINK 1 genotype file",
        };
        Err(Diagnostic::new(cause).in_file(&self.bed).remedy("write it with `plink --make-bed`"))
    }

    /// `skipped` markers come before this part of the `.bim`.
    pub fn visit(
        &self,
        part: ListChunks,
        mut skipped: usize,
        wanted: Wanted,
        each: Each,
    ) -> Result<()> {
        let width = self.people.div_ceil(4);
        let mut bed = self.open_bed()?;
        for chunk in part {
            self.for_each_variant(&chunk?, |variant, _| {
                if !wanted(&variant) {
                    skipped += 1;
                    return Ok(());
                }
                let mut packed = vec![0; width].into_boxed_slice();
                bed.seek_relative((std::mem::take(&mut skipped) * width) as i64)
                    .and_then(|()| bed.read_exact(&mut packed))
                    .map_err(|error| self.unreadable(&error))?;
                each(Marker { variant, dosages: Dosages::from_packed(packed, self.people) })
            })?;
        }
        Ok(())
    }

    /// Each variant in a chunk of the `.bim`, with the fields of its row.
    pub fn for_each_variant(
        &self,
        chunk: &Chunk,
        mut each: impl FnMut(Variant, &Fields) -> Result<()>,
    ) -> Result<()> {
        for_each_row(chunk, |fields, line| {
            let variant = variant(fields, self.codes);
            each(variant.map_err(|error| error.in_file(&self.bim).at_line(line))?, fields)
        })
    }

    fn unreadable(&self, error: &std::io::Error) -> Diagnostic {
        Diagnostic::io("read", &self.bed, error)
    }
}

/// A row of a `.bim`, in which PLINK lets the centimorgans be left out.
fn variant(fields: &Fields, codes: PlinkCodes) -> Result<Variant> {
    if !matches!(fields.count(), 5 | 6) {
        return Err(wrong_width(fields, "chromosome, id, centimorgans, position and two alleles"));
    }
    let last = fields.count() - 1;
    let text = |index| String::from_utf8_lossy(fields.get(index));
    let allele =
        |index| if matches!(fields.get(index), b"0" | b".") { "".into() } else { text(index) };
    let mut variant = Variant::new(
        codes.parse(fields.get(0)),
        parse_position(fields.get(last - 2))?,
        Alleles::new(&allele(last - 1), &allele(last), None),
    );
    variant.add_id(&text(1));
    Ok(variant)
}

fn for_each_row(chunk: &Chunk, mut each: impl FnMut(&Fields, u64) -> Result<()>) -> Result<()> {
    let mut fields = Fields::new(Separator::Whitespace, &chunk.bytes);
    for (line, text) in chunk.lines() {
        if !is_blank(text) && !text.starts_with(b"#") {
            fields.split(text, usize::MAX);
            each(&fields, line)?;
        }
    }
    Ok(())
}

fn wrong_width(fields: &Fields, columns: &str) -> Diagnostic {
    Diagnostic::new(format!("this row has {} fields, where PLINK writes 6", fields.count()))
        .remedy(format!("give {columns}, separated by tabs or spaces"))
}
