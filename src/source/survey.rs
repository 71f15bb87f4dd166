//! What a file covers, learnt without any spec and without holding a genome in memory.

use std::sync::Mutex;

use compact_str::CompactString;
use foldhash::HashMap;

use super::TableFile;
use super::rows::{Batch, Extent, ReadPlan};
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::{Chromosome, Region, Variant};
use crate::parallel::locked;
use crate::spec::{GENOME_WIDE_SIGNIFICANCE, Role};

/// A file that reaches further than this, or names more variants, is no single locus.
const WIDEST_LOCUS: u32 = 10_000_000;
const MOST_IDS: usize = 200_000;

#[derive(Debug, Default)]
pub struct Survey {
    /// Whether the file is more than one locus. If so, `span` and `sites` are empty.
    pub is_wide: bool,
    pub span: Option<Region>,
    /// Each id, with its place if the file gives one.
    pub sites: HashMap<CompactString, Option<(Chromosome, u32)>>,
    /// ln p and its variant. In a wide file, the search ends at any significant one.
    pub strongest: Option<(f64, Variant)>,
}

impl Survey {
    /// What the files cover together.
    pub fn of(files: &[&TableFile]) -> Result<Self> {
        let mut survey = Self::default();
        for file in files {
            survey = survey.with(file)?;
        }
        Ok(survey)
    }

    fn with(self, file: &TableFile) -> Result<Self> {
        // A file on a server is taken to be a genome's, since only its head may be read.
        if file.is_head_only() {
            return Ok(Self { is_wide: true, strongest: self.strongest, ..Self::default() });
        }
        let strengths = [
            Role::Se,
            Role::Z,
            Role::P,
            Role::NegLog10P,
            Role::ChiSquared,
            Role::CiLower,
            Role::Variance,
        ];
        let has_p = file.layout.columns.has_any(&strengths);
        let plan =
            if has_p { ReadPlan::significant(f64::INFINITY) } else { ReadPlan::sites_only() };
        let has_seen_enough = |survey: &Self| survey.is_wide && (survey.has_lead() || !has_p);
        if has_seen_enough(&self) {
            return Ok(self);
        }
        let survey = Mutex::new(self);
        let outcome = visit(file, Extent::Everything, &plan, |batch| {
            let mut survey = locked(&survey);
            survey.add(batch);
            // Only an error ends a pass early. This one is never shown.
            if has_seen_enough(&survey) { Err(Diagnostic::new("seen enough")) } else { Ok(()) }
        });
        let survey = std::mem::take(&mut *locked(&survey));
        if has_seen_enough(&survey) { Ok(survey) } else { outcome.map(|()| survey) }
    }

    /// Whether any variant is significant genome-wide.
    pub fn has_lead(&self) -> bool {
        self.strongest.as_ref().is_some_and(|(ln_p, _)| *ln_p < GENOME_WIDE_SIGNIFICANCE.ln())
    }

    /// The variants of other files that have one of this one's ids, along the genome.
    pub fn look_up_in(&self, others: &[&TableFile]) -> Result<Vec<Variant>> {
        let ids = Extent::Ids(self.sites.keys().cloned().collect(), None);
        let found = Mutex::new(Vec::new());
        for other in others.iter().filter(|other| !other.is_head_only()) {
            visit(other, ids.clone(), &ReadPlan::sites_only(), |batch| {
                locked(&found).extend_from_slice(&batch.variants);
                Ok(())
            })?;
        }
        let mut found: Vec<Variant> = std::mem::take(&mut locked(&found));
        found.sort_by(|a, b| a.identity().cmp(&b.identity()));
        Ok(found)
    }

    fn add(&mut self, batch: &Batch<Vec<Variant>>) {
        let rows = batch.features.iter().flat_map(|rows| rows.values.iter().zip(&*rows.variants));
        for (&ln_p, &variant) in rows {
            let variant = &batch.variants[variant as usize];
            let is_stronger = |(held, rival): &(f64, Variant)| {
                ln_p < *held || (ln_p == *held && variant.name() < rival.name())
            };
            if self.strongest.as_ref().is_none_or(is_stronger) {
                self.strongest = Some((ln_p, variant.clone()));
            }
        }
        for variant in &batch.variants {
            if self.is_wide {
                break;
            }
            self.add_variant(variant);
        }
        if self.is_wide {
            (self.span, self.sites) = Default::default();
        }
    }

    fn add_variant(&mut self, variant: &Variant) {
        let site = variant.site().map(|(chromosome, position)| (chromosome.clone(), position));
        for id in variant.ids() {
            let held = self.sites.entry(id.into()).or_insert_with(|| site.clone());
            // An id at two places must give the same answer in whatever order they come.
            *held = held.take().max(site.clone());
        }
        self.is_wide |= self.sites.len() > MOST_IDS;
        if let Some((chromosome, position)) = site {
            let span =
                self.span.get_or_insert_with(|| Region::around(chromosome.clone(), position, 0));
            span.extend_to(position);
            self.is_wide |=
                *span.chromosome() != chromosome || span.end() - span.start() > WIDEST_LOCUS;
        }
    }
}

fn visit(
    file: &TableFile,
    extent: Extent,
    plan: &ReadPlan,
    take: impl Fn(&Batch<Vec<Variant>>) -> Result<()> + Sync,
) -> Result<()> {
    file.scan_as_written(extent, plan, None, &|_, rows_read| {
        rows_read.batches.into_iter().try_for_each(|(_, batch)| take(&batch.built(None)))
    })
}
