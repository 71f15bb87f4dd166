//! What one pass over one file is to keep.

use super::identity::{NAMING_ROLES, Naming, field, place};
use super::plan::ReadPlan;
use super::record::{BadValue, Record};
use super::selection::Selection;
use super::values::{Rejection, RowValues, Values};
use crate::genome::{Chromosome, Region};
use crate::results::Loss;
use crate::source::data::Unusable;
use crate::source::format::Layout;
use crate::source::liftover::Chain;
use crate::source::quality::LostRow;
use crate::spec::{FeatureList, Role};
use crate::text::is_missing;

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub layout: &'a Layout,
    pub selection: &'a Selection,
    pub plan: &'a ReadPlan,
    pub chain: Option<&'a Chain>,
    pub features: &'a FeatureList,
    /// The chromosome that a `{chr}` path gives to a file with no column for it.
    pub chromosome: Option<&'a Chromosome>,
}

impl Task<'_> {
    /// Whether the file's rows have a chromosome and a position.
    #[inline]
    pub(super) fn has_sites(&self) -> bool {
        self.layout.has_sites_with(self.chromosome)
    }

    /// Whether the file need not be opened, such as that of a chromosome without a locus.
    pub fn wants_no_row(&self) -> bool {
        let Some(bounds) = self.selection.bounds() else { return false };
        match self.chromosome {
            Some(written) if self.chain.is_none() => {
                let own = self.chromosome_meant_by(written.clone());
                bounds.iter().all(|region| *region.chromosome() != own)
            }
            _ => bounds.is_empty(),
        }
    }

    /// PLINK writes part of the human X as 25, but in cattle 25 is a chromosome like any other.
    /// Where the build does not tell the species, loci on `X` and on no chromosome 25 do.
    pub fn chromosome_meant_by(&self, written: Chromosome) -> Chromosome {
        let Some(meant) = self.layout.chromosome_codes.meaning_of(&written) else { return written };
        let loci = || self.selection.bounds().unwrap_or_default().iter().map(Region::chromosome);
        let is_asked_for =
            loci().any(|it| *it == meant && !it.is_numbered()) && !loci().any(|it| *it == written);
        let is_human = self.layout.chromosome_codes.is_human;
        if is_human || is_asked_for { meant } else { written }
    }

    /// The row's feature, tissue and fitted region, unless the spec leaves that feature out.
    #[inline]
    pub(super) fn wanted_feature<'r>(&self, record: &'r impl Record) -> Option<[&'r [u8]; 3]> {
        let field = |role| field(record, self.layout, role);
        let name = field(Role::Feature);
        let is_wanted = self.features.wants(name, || field(Role::Symbol));
        is_wanted.then(|| [name, field(Role::Tissue), field(Role::FittedRegion)])
    }

    /// What remains of a row that is dropped, if it shows any strength.
    #[cold]
    pub(super) fn lost_row(&self, record: &impl Record, loss: Option<Loss>) -> Option<LostRow> {
        let loss = loss.filter(|_| self.plan.weighs_evidence())?;
        let strength = Values { record, layout: self.layout }.strength()?;
        let (written, position) = place(record, self.layout).ok()?;
        let chromosome = match written {
            Some(written) if is_missing(written) => None,
            Some(written) => Chromosome::parse(&String::from_utf8_lossy(written)),
            None => self.chromosome.cloned(),
        };
        let naming = Naming(NAMING_ROLES.map(|role| field(record, self.layout, role)));
        let mut variant =
            naming.variant(chromosome.map(|it| self.chromosome_meant_by(it)), position);
        if let Some(chain) = self.chain {
            variant = chain.carry(variant).0;
        }
        Some(LostRow { variant, loss, strength })
    }

    /// Fills `values` with the plan's quantities, or tells why the row has none.
    #[inline(always)]
    pub(super) fn read(
        &self,
        record: &impl Record,
        values: &mut RowValues,
    ) -> Result<Option<Unusable>, BadValue> {
        match (Values { record, layout: self.layout }).read(self.plan, values) {
            Ok(()) => Ok(None),
            Err(Rejection::Unusable(reason)) => Ok(Some(reason)),
            Err(Rejection::Impossible(bad)) => Err(bad),
        }
    }
}
