//! Cuts a remote LD panel to the markers that an analysis looks for.

use std::io::{Read, Seek, SeekFrom, Write};
use std::path::Path;

use foldhash::HashSet;
use noodles_csi::BinningIndex;
use noodles_csi::binning_index::index::reference_sequence::bin::Chunk as IndexChunk;

use super::plink::{Plink, for_each_row, variant};
use super::vcf::{GenotypeVcf, variants};
use super::{GenotypeFormat, Genotypes};
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::{Region, Variant, is_rsid};
use crate::resource::{Coverage, Extract, Purpose, Resource, unwritable_extract};
use crate::source::text::{BGZF_BLOCK_BYTES, Chunks, Fields, is_blank};

/// Sites this far apart on a chromosome belong to different loci.
const LOCUS_GAP: u32 = 1_000_000;

/// Writes the extract of each of a panel's files into `folder`.
pub fn write_panel_extracts(
    path: &Resource,
    covers: &Coverage,
    folder: &Path,
) -> Result<Vec<(Resource, Extract)>> {
    let genotypes = Genotypes::open(path)?;
    let ids = covers.ids().flat_map(|(_, ids)| ids).map(|id| id.as_str()).collect();
    let cut = PanelCut { covers, ids, folder };
    match &genotypes.format {
        GenotypeFormat::Plink(plink) => cut.plink(plink, genotypes.samples.len()),
        GenotypeFormat::Vcf(vcf) => Ok(vec![cut.write(path, Some("gz"), |out| cut.vcf(vcf, out))?]),
    }
}

struct PanelCut<'a> {
    covers: &'a Coverage,
    ids: HashSet<&'a str>,
    folder: &'a Path,
}

impl PanelCut<'_> {
    fn is_at_a_site(&self, variant: &Variant) -> bool {
        variant.site().is_some_and(|(on, at)| self.covers.holds(&Region::around(on.clone(), at, 0)))
    }

    fn wants(&self, variant: &Variant) -> bool {
        self.covers.everything
            || self.is_at_a_site(variant)
            || variant.ids().any(|id| self.ids.contains(id))
    }

    fn write(
        &self,
        file: &Resource,
        extension: Option<&str>,
        fill: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<(Resource, Extract)> {
        let (name, covers) = (file.to_string_lossy(), self.covers.clone());
        Ok((
            file.clone(),
            Extract::write(self.folder, &name, Purpose::Genotypes, covers, extension, fill)?,
        ))
    }

    fn plink(&self, plink: &Plink, individuals: usize) -> Result<Vec<(Resource, Extract)>> {
        const MAGIC_BYTES: u64 = 3;
        let [bed, bim, fam] = plink.files();
        let (width, mut start) = (individuals.div_ceil(4) as u64, MAGIC_BYTES);
        let mut kept = Vec::new();
        kept.push(0..MAGIC_BYTES);
        let list = self.write(&bim, None, |out| {
            for_each_row(&bim, |fields, line| {
                let variant =
                    variant(fields, plink.codes).map_err(|it| it.in_file(&bim).at_line(line))?;
                start += width;
                if !self.wants(&variant) {
                    return Ok(());
                }
                kept.push(start - width..start);
                write_line(out, &Vec::from_iter(fields.iter()).join(&b'\t'))
            })
        })?;
        bed.expect(kept.iter().cloned());
        let calls = self.write(&bed, None, |out| {
            let mut copy = || {
                let mut file = bed.open()?;
                for range in &kept {
                    file.seek(SeekFrom::Start(range.start))?;
                    std::io::copy(&mut file.by_ref().take(range.end - range.start), out)?;
                }
                Ok(())
            };
            copy().map_err(|error| Diagnostic::io("read", &bed, &error))
        })?;
        let people = self.write(&fam, None, |out| {
            let bytes = fam.read().map_err(|error| Diagnostic::io("read", &fam, &error))?;
            out.write_all(&bytes).map_err(unwritable_extract)
        })?;
        Ok(vec![calls, list, people])
    }

    fn vcf(&self, vcf: &GenotypeVcf, out: &mut dyn Write) -> Result<()> {
        let indexed = self.indexed_records(vcf)?;
        for chunk in Chunks::open(&vcf.path)? {
            let chunk = chunk?;
            for (number, line) in chunk.lines() {
                if number <= vcf.header_line
                    || variants_on(vcf, line)?.iter().any(|it| self.wants(it))
                {
                    write_line(out, line)?;
                }
                if let Some(records) = indexed.as_ref().filter(|_| number == vcf.header_line) {
                    return out.write_all(records).map_err(unwritable_extract);
                }
            }
        }
        Ok(())
    }

    /// The wanted records, found through the index. `None` when the whole file must be searched:
    /// it has no index, or its positions are not those of the analysis, as on another build.
    fn indexed_records(&self, vcf: &GenotypeVcf) -> Result<Option<Vec<u8>>> {
        let unreadable = |error| Diagnostic::io("read", &vcf.path, &error);
        if *self.covers == Coverage::default() {
            return Ok(Some(Vec::new()));
        }
        if self.covers.everything || self.covers.regions().is_empty() {
            return Ok(None);
        }
        let Some(chunks) = self.chunks_of_loci(vcf).map_err(unreadable)? else { return Ok(None) };
        let compressed = |chunk: &IndexChunk| {
            chunk.start().compressed()..chunk.end().compressed() + BGZF_BLOCK_BYTES
        };
        vcf.path.expect(chunks.iter().map(compressed));
        let mut reader = noodles_bgzf::io::Reader::new(vcf.path.open().map_err(unreadable)?);
        let (mut records, mut at_site, mut elsewhere) = (Vec::new(), 0, 0);
        let query = noodles_csi::io::Query::new(&mut reader, chunks);
        for line in std::io::BufRead::split(query, b'\n') {
            let line = line.map_err(unreadable)?;
            let own = variants_on(vcf, &line)?;
            let is_named = |id: &str| is_rsid(id) && self.ids.contains(id);
            if own.iter().any(|it| self.is_at_a_site(it)) {
                at_site += 1;
            } else if own.iter().any(|it| it.ids().any(is_named)) {
                elsewhere += 1;
            }
            if own.iter().any(|it| self.wants(it)) {
                write_line(&mut records, &line)?;
            }
        }
        // On another build a few markers in a hundred lie at a wanted site by chance.
        let is_same_build = at_site > elsewhere && 10 * at_site >= self.covers.regions().len();
        Ok(is_same_build.then_some(records))
    }

    fn chunks_of_loci(&self, vcf: &GenotypeVcf) -> std::io::Result<Option<Vec<IndexChunk>>> {
        let [tabix, csi] = ["tbi", "csi"].map(|extension| vcf.path.with_added_extension(extension));
        let index: Box<dyn BinningIndex> = if tabix.is_file() {
            Box::new(noodles_tabix::io::Reader::new(tabix.open()?).read_index()?)
        } else if csi.is_file() {
            Box::new(noodles_csi::io::Reader::new(csi.open()?).read_index()?)
        } else {
            return Ok(None);
        };
        let Some(header) = index.header() else { return Ok(None) };
        let position = |at: u32| {
            noodles_core::Position::new(at as usize).unwrap_or(noodles_core::Position::MIN)
        };
        let is_near = |a: &Region, b: &Region| {
            a.chromosome() == b.chromosome() && b.start() - a.end() < LOCUS_GAP
        };
        let mut chunks = Vec::new();
        for sites in self.covers.regions().chunk_by(is_near) {
            let span = position(sites[0].start())..=position(sites[sites.len() - 1].end());
            for (id, name) in header.reference_sequence_names().iter().enumerate() {
                if vcf.codes.parse(name).as_ref() == Some(sites[0].chromosome()) {
                    chunks.extend(index.query(id, span.clone().into())?);
                }
            }
        }
        Ok(Some(noodles_csi::binning_index::merge_chunks(&chunks)))
    }
}

/// None for a comment or an empty line.
fn variants_on(vcf: &GenotypeVcf, line: &[u8]) -> Result<Vec<Variant>> {
    const SITE_FIELDS: usize = 5;
    if is_blank(line) || line.starts_with(b"#") {
        return Ok(Vec::new());
    }
    let mut fields = Fields::new(vcf.separator, &[]);
    fields.split(line, SITE_FIELDS + 1);
    if fields.count() < SITE_FIELDS {
        let remedy = "the file or its index is damaged; tell its provider";
        return Err(Diagnostic::new("a record is cut short").in_file(&vcf.path).remedy(remedy));
    }
    variants(&fields, vcf.codes).map_err(|error| error.in_file(&vcf.path))
}

fn write_line(out: &mut dyn Write, line: &[u8]) -> Result<()> {
    out.write_all(line).and_then(|()| out.write_all(b"\n")).map_err(unwritable_extract)
}
