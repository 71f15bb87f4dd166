//! Individual-level genotypes, from PLINK 1 files or a VCF.

mod dosages;
mod marker_index;
mod panel_extract;
mod panels;
mod plink;
mod plink_codes;
#[cfg(test)]
mod tests;
mod vcf;
mod vcf_calls;

use std::path::Path;

pub use dosages::Dosages;
pub use panel_extract::write_panel_extracts;
pub use panels::Panels;

use crate::diagnostic::{Diagnostic, Result};
use crate::genome::Variant;
use crate::resource::Resource;
use crate::text::{Chunk, Chunks};
use plink::Plink;
use vcf::GenotypeVcf;

/// A genotyped individual.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Individual {
    pub id: String,
    /// PLINK's family id. A VCF has none.
    pub family: Option<String>,
}

/// A variant with every sample's count of its effect allele: A1 in PLINK, ALT in a VCF.
#[derive(Clone, Debug)]
pub struct Marker {
    pub variant: Variant,
    pub dosages: Dosages,
}

/// A set of genotypes. Only its samples are held in memory.
#[derive(Debug)]
pub struct Genotypes {
    samples: Vec<Individual>,
    format: GenotypeFormat,
}

#[derive(Debug)]
enum GenotypeFormat {
    Plink(Plink),
    Vcf(GenotypeVcf),
}

impl GenotypeFormat {
    /// The text that has a line for each marker.
    fn list(&self) -> &Resource {
        match self {
            Self::Plink(plink) => &plink.bim,
            Self::Vcf(vcf) => &vcf.path,
        }
    }

    fn people(&self) -> usize {
        match self {
            Self::Plink(plink) => plink.people,
            Self::Vcf(vcf) => vcf.sample_ids.len(),
        }
    }

    /// The variants in a chunk of the list.
    fn variants_in(&self, chunk: &Chunk) -> Result<Vec<Variant>> {
        let mut variants = Vec::new();
        match self {
            Self::Plink(plink) => plink.for_each_variant(chunk, |variant, _| {
                variants.push(variant);
                Ok(())
            })?,
            Self::Vcf(vcf) => {
                for (_, line) in chunk.lines() {
                    variants.extend(vcf.variants_on(line)?);
                }
            }
        }
        Ok(variants)
    }

    /// Hands over the `wanted` markers of a part of the list, which comes after `skipped` others.
    fn visit(&self, part: ListChunks, skipped: usize, wanted: Wanted, each: Each) -> Result<()> {
        match self {
            Self::Plink(plink) => plink.visit(part, skipped, wanted, each),
            Self::Vcf(vcf) => vcf.visit(part, wanted, each),
        }
    }
}

impl Genotypes {
    /// Opens a PLINK prefix, any of its three files, or a VCF.
    pub fn open(path: &Resource) -> Result<Self> {
        Self::open_files(path, &|file| Ok(file.clone()))
    }

    /// `to_read` gives the file that is read in place of each.
    fn open_files(
        path: &Resource,
        to_read: &dyn Fn(&Resource) -> Result<Resource>,
    ) -> Result<Self> {
        refuse_other_formats(path)?;
        Self::check_exist(path)?;
        if let Some(plink) = Plink::at(path) {
            let mut plink = plink.with_files(to_read)?;
            return Ok(Self { samples: plink.open()?, format: GenotypeFormat::Plink(plink) });
        }
        let vcf = GenotypeVcf::open(&to_read(path)?)?;
        let individual = |id: &String| Individual { id: id.clone(), family: None };
        let samples = vcf.sample_ids.iter().map(individual).collect();
        Ok(Self { samples, format: GenotypeFormat::Vcf(vcf) })
    }

    /// Refuses a path that is neither a file nor the prefix of PLINK files.
    pub fn check_exist(path: &Resource) -> Result<()> {
        if path.is_address() {
            refuse_other_formats(path)?;
            return Self::files_at(path).iter().try_for_each(Resource::check_address);
        }
        if path.exists() || Plink::at(path).is_some() {
            return Ok(());
        }
        refuse_other_formats(path)?;
        let path = path.display();
        Err(Diagnostic::new(format!("cannot find {path} or {path}.bed")).remedy(
            "give a VCF, or the prefix of a .bed, .bim and .fam; paths in a spec are relative to \
             the spec's folder",
        ))
    }

    /// Whether a path is named like genotypes.
    pub fn are_at(path: &Resource) -> bool {
        Plink::at(path).is_some()
            || has_extension(path, "vcf")
            || has_extension(&path.with_extension(""), "vcf")
    }

    /// The samples, in the order of every marker's dosages.
    pub fn samples(&self) -> &[Individual] {
        &self.samples
    }

    /// The name of the format.
    pub fn format(&self) -> &'static str {
        if matches!(self.format, GenotypeFormat::Plink(_)) { "PLINK 1" } else { "VCF" }
    }

    /// Every file that the genotypes are read from.
    pub fn files_at(path: &Resource) -> Vec<Resource> {
        Plink::at(path).map_or_else(|| vec![path.to_owned()], |plink| plink.files().into())
    }

    /// Hands over the `wanted` markers in the file's order, one for each alternative allele.
    /// Each call is one pass over the list of variants, but only wanted genotypes are decoded.
    pub fn visit(
        &self,
        wanted: impl Fn(&Variant) -> bool + Sync,
        mut each: impl FnMut(Marker) -> Result<()>,
    ) -> Result<()> {
        self.format.visit(&mut Chunks::open(self.format.list())?, 0, &wanted, &mut each)
    }

    /// The `wanted` markers, in the file's order.
    pub fn read(&self, wanted: impl Fn(&Variant) -> bool + Sync) -> Result<Vec<Marker>> {
        let mut markers = Vec::new();
        self.visit(wanted, |marker| {
            markers.push(marker);
            Ok(())
        })?;
        Ok(markers)
    }
}

type ListChunks<'a> = &'a mut (dyn Iterator<Item = Result<Chunk>> + Send);
type Wanted<'a> = &'a (dyn Fn(&Variant) -> bool + Sync);
type Each<'a> = &'a mut dyn FnMut(Marker) -> Result<()>;

fn refuse_other_formats(path: &Resource) -> Result<()> {
    const CONVERSIONS: [(&str, &str); 4] = [
        ("pgen", "plink2 --pfile PREFIX --make-bed"),
        ("bgen", "plink2 --bgen FILE ref-first --export vcf vcf-dosage=DS"),
        ("bcf", "bcftools view -Oz"),
        ("ped", "plink --file PREFIX --make-bed"),
    ];
    let is_bare_prefix = !path.is_address() && !path.is_file() && Plink::at(path).is_none();
    let found = CONVERSIONS.iter().find(|(extension, _)| {
        has_extension(path, extension)
            || (is_bare_prefix && path.with_added_extension(extension).is_file())
    });
    let Some((extension, command)) = found else { return Ok(()) };
    Err(Diagnostic::new(format!("genotypes in .{extension} format cannot be read"))
        .in_file(path)
        .remedy(format!("convert them to PLINK 1 files or a VCF, with `{command}`")))
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// `None` for an unplaced marker, which has position 0 or, in GEMMA's files, a negative one.
fn parse_position(field: &[u8]) -> Result<Option<u32>> {
    match fast_float2::parse::<f64, _>(field) {
        Ok(position) if position <= 0.0 => Ok(None),
        Ok(position) if position.fract() == 0.0 && position <= f64::from(u32::MAX) => {
            Ok(Some(position as u32))
        }
        _ => Err(Diagnostic::new(format!("`{}` is not a position", excerpt(field)))
            .remedy("write a whole number of base pairs, or 0 for a marker with no known place")),
    }
}

/// Enough of a field to recognise it in a message.
fn excerpt(field: &[u8]) -> String {
    String::from_utf8_lossy(&field[..field.len().min(40)]).escape_debug().to_string()
}
