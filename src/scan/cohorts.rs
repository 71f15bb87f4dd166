//! Fits the sources with individual-level data, on no more of the genome than the loci need.

use super::builds::Settled;
use super::loci;
use super::study::{Opened, Study};
use super::unit::Unit;
use super::views::Views;
use crate::cohort::{Cohorts, Scope};
use crate::diagnostic::Result;
use crate::findings::Note;
use crate::genome::Region;
use crate::source::{Extent, Store};
use crate::spec::{LocusForm, Pair};

impl Study<'_> {
    /// Places the loci and fits the cohorts, in whichever order they depend on each other.
    pub(super) fn place_loci_and_fit_cohorts(&mut self) -> Result<()> {
        let is_cohort = |source: usize| matches!(self.sources[source], Opened::Cohort);
        let gives_leads = self.analysis.loci.iter().any(|entry| {
            matches!(&entry.form, LocusForm::Leads { sources, .. } if sources.iter().copied().any(is_cohort))
        });
        if gives_leads {
            self.cohorts = Cohorts::scan(self.analysis, is_cohort, &Scope::Genome)?;
            self.loci = loci::place(self)?;
        } else {
            self.loci = loci::place(self)?;
            let chromosomes =
                self.loci.iter().map(|own| Some(own.region.as_ref()?.chromosome().clone()));
            let scope = chromosomes.collect::<Option<_>>().map_or(Scope::Genome, Scope::Only);
            self.cohorts = Cohorts::scan(self.analysis, is_cohort, &scope)?;
        }
        let extents = self.cohorts.groups().map(|group| self.loci_on_own_build(&group));
        let extents = extents.collect::<Result<_>>()?;
        self.cohorts.check(self.analysis, extents)
    }

    /// Where each locus lies for sources with the same genotypes. Across builds only the other
    /// trait's rsIDs tell, so one of their pairs is matched beforehand.
    fn loci_on_own_build(&self, group: &[usize]) -> Result<Vec<Extent>> {
        let extent = |region: &Option<Region>| region.clone().map(Extent::Region);
        let mut extents: Vec<Extent> =
            self.loci.iter().map(|it| extent(&it.region).unwrap_or(Extent::Everything)).collect();
        let Some((pair, side)) = self.pair_that_may_move(group) else { return Ok(extents) };
        let store = Store::in_memory();
        let mut views = Views::open(self, &store, 0..self.loci.len(), pair..pair + 1)?;
        let [first, second] = self.analysis.pairs[pair].sources;
        for (locus, own) in extents.iter_mut().enumerate() {
            let direct = [views.fetch(first, locus)?, views.fetch(second, locus)?];
            let (replaced, confirms_build) = loop {
                match views.settle(pair, locus, [&direct[0], &direct[1]])? {
                    Settled::Yes { replaced, confirms_build, .. } => {
                        break (replaced, confirms_build);
                    }
                    Settled::No { is_certain } => views.look_up_by_rsid(pair, is_certain)?,
                }
            };
            if confirms_build {
                views.confirm(pair);
            }
            if let Some(found) = &replaced[side] {
                *own = extent(&found.region).unwrap_or(Extent::Nothing);
            }
        }
        Ok(extents)
    }

    /// A pair, and the group's side in it, in which the other side may be the one that placed the loci.
    fn pair_that_may_move(&self, group: &[usize]) -> Option<(usize, usize)> {
        let may_place = |source: usize| {
            self.analysis.loci.iter().any(|entry| match &entry.form {
                LocusForm::Leads { sources, .. } => sources.contains(&source),
                form => matches!(form, LocusForm::Around { .. }),
            })
        };
        [1, 0].into_iter().find_map(|side| {
            let may_move = |pair: &Pair| {
                let (own, other) = (pair.sources[side], pair.sources[1 - side]);
                group.contains(&own) && !group.contains(&other) && (side == 1 || may_place(other))
            };
            Some((self.analysis.pairs.iter().position(may_move)?, side))
        })
    }
}

impl Cohorts {
    pub(super) fn remark_on(&self, unit: &mut Unit) {
        let sources = [0, 1].map(|side| unit.sides[side].source);
        let (notes, withheld) = self.remarks(sources, unit.locus);
        unit.notes.extend(notes);
        unit.withheld = unit.withheld.take().or(withheld);
        for (side, source) in sources.into_iter().enumerate() {
            // One check serves all of a source's pairs, which on several builds see other ends.
            if let Some(Extent::Region(checked)) = self.checked(source, unit.locus)
                && unit.sides[side].data.region.as_ref().is_some_and(|own| own != checked)
            {
                let caveat = format!(
                    "trait {}'s model check covers {checked}, as in another of its pairs",
                    side + 1
                );
                unit.notes.push(Note::Remark(caveat));
            }
        }
    }
}
