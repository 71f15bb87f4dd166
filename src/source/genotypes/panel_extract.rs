//! Cuts a remote LD panel to the markers that an analysis looks for.

use std::io::{Read, Seek, SeekFrom, Write};
use std::path::Path;

use foldhash::HashSet;

use super::plink::{Plink, VARIANT_MAJOR};
use super::vcf::GenotypeVcf;
use super::{GenotypeFormat, Genotypes};
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::{Region, Variant, is_rsid};
use crate::resource::{Coverage, Extract, Purpose, Resource, unwritable_extract, write_line};
use crate::source::table::Index;
use crate::text::Chunks;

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
        GenotypeFormat::Plink(plink) => cut.plink(plink),
        GenotypeFormat::Vcf(vcf) => {
            // Unlike plain gzip, bgzip lets each locus read only its own part.
            let extract = cut.write(path, Some("bgz"), |out| {
                let mut out = noodles_bgzf::io::Writer::new(out);
                cut.vcf(vcf, &mut out)?;
                out.finish().map(drop).map_err(unwritable_extract)
            })?;
            Ok(vec![extract])
        }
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

    fn plink(&self, plink: &Plink) -> Result<Vec<(Resource, Extract)>> {
        let [bed, bim, fam] = plink.files();
        let (width, mut start) = (plink.people.div_ceil(4) as u64, VARIANT_MAJOR.len() as u64);
        let mut kept = Vec::new();
        kept.push(0..start);
        let list = self.write(&bim, None, |out| {
            for chunk in Chunks::open(&bim)? {
                plink.for_each_variant(&chunk?, |variant, fields| {
                    if self.wants(&variant) {
                        kept.push(start..start + width);
                        write_line(out, &Vec::from_iter(fields.iter()).join(&b'\t'))?;
                    }
                    start += width;
                    Ok(())
                })?;
            }
            Ok(())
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
                    || vcf.variants_on(line)?.iter().any(|it| self.wants(it))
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
        if *self.covers == Coverage::default() {
            return Ok(Some(Vec::new()));
        }
        if self.covers.everything || self.covers.regions().is_empty() {
            return Ok(None);
        }
        let Some(index) = Index::read(&vcf.path)? else { return Ok(None) };
        index.check_is_fresh(&vcf.path)?;
        let lines =
            index.open(&vcf.path, &self.loci(), &|written| vcf.codes.meaning_of(written))?;
        let (mut records, mut at_site, mut elsewhere) = (Vec::new(), 0, 0);
        for chunk in Chunks::new(lines, &vcf.path) {
            for (_, line) in chunk?.lines() {
                let own = vcf.variants_on(line)?;
                let is_named = |id: &str| is_rsid(id) && self.ids.contains(id);
                if own.iter().any(|it| self.is_at_a_site(it)) {
                    at_site += 1;
                } else if own.iter().any(|it| it.ids().any(is_named)) {
                    elsewhere += 1;
                }
                if own.iter().any(|it| self.wants(it)) {
                    write_line(&mut records, line)?;
                }
            }
        }
        // On another build a few markers in a hundred lie at a wanted site by chance.
        let is_same_build = at_site > elsewhere && 10 * at_site >= self.covers.regions().len();
        Ok(is_same_build.then_some(records))
    }

    /// The stretches that hold the wanted sites.
    fn loci(&self) -> Vec<Region> {
        let mut loci = self.covers.regions().to_vec();
        Region::join_near(&mut loci, LOCUS_GAP);
        loci
    }
}
