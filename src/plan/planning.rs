//! The steps that make a plan, in order.

use super::analysis_plan::Plan;
use super::inputs::InputFile;
use super::ld_files::LdFiles;
use super::reader::Reader;
use super::{genes, inputs, loci, sources};
use crate::cohort::{Cohorts, Scope};
use crate::diagnostic::Result;
use crate::genome::Region;
use crate::ids::{LocusId, PairId, SourceId};
use crate::per_trait::Trait;
use crate::results::Locus;
use crate::source::{Extent, Store};
use crate::spec::{Analysis, Data, LocusForm};

/// Reads the headers, and as much of the data as the loci and the cohorts' models depend on.
pub fn plan(analysis: &Analysis) -> Result<Plan<'_>> {
    let versions = analysis.folder().hold_versions();
    analysis.folder().check_extracts()?;
    let used = analysis.used_sources();
    let mut sources = sources::open(analysis, &used)?;
    let scan_cohorts = |scope: &Scope| Cohorts::scan(analysis, used.iter().copied(), scope);
    let is_cohort = |source: SourceId| matches!(analysis.sources[source].data, Data::Cohort(_));

    // A cohort is tested only on the loci's chromosomes, unless its own leads are the loci.
    let (loci, cohorts);
    if analysis.sources_of_leads().any(is_cohort) {
        cohorts = scan_cohorts(&Scope::Genome)?;
        sources::add_tests(analysis, &cohorts, &mut sources);
        loci = loci::place(analysis, &sources)?;
    } else {
        loci = loci::place(analysis, &sources)?;
        cohorts = scan_cohorts(&chromosomes_of(&loci))?;
        sources::add_tests(analysis, &cohorts, &mut sources);
    }

    for source in analysis.paired_sources().into_iter().map(|id| &analysis.sources[id]) {
        let Some(ld) = &source.ld else { continue };
        for locus in &loci {
            LdFiles::at(analysis, source, ld, locus)?.check_exist(&source.place, locus)?;
        }
    }
    LdFiles::check_some_figure_has_ld(analysis, &loci)?;
    let inputs = inputs::data_files(analysis, &loci);
    let genes = genes::read(analysis, &loci)?;
    let panels = Default::default();
    let mut plan = Plan { analysis, loci, cohorts, genes, panels, inputs, versions, sources };
    plan.check_build_of_genes(false)?;
    for group in plan.cohorts.groups.clone() {
        let extents = loci_on_own_build(&plan, &group)?;
        plan.cohorts.check(analysis, &group, &extents)?;
    }
    Ok(plan)
}

/// The plan's list of inputs, as far as it can be known while the data cannot be read.
pub fn named_files(analysis: &Analysis) -> Vec<InputFile> {
    // Only LD has files that depend on the loci, and placing the loci may take a pass over the data.
    if analysis.figure_ld.is_none() && analysis.sources.iter().all(|source| source.ld.is_none()) {
        return inputs::data_files(analysis, &[]);
    }
    let sources = sources::open(analysis, &analysis.used_sources());
    let loci = sources.and_then(|sources| loci::place(analysis, &sources));
    // One nameless locus still gives the LD files whose paths have no placeholder.
    let stand_in = |_| vec![Locus { name: String::new(), region: None, entry: 0 }];
    inputs::data_files(analysis, &loci.unwrap_or_else(stand_in))
}

fn chromosomes_of(loci: &[Locus]) -> Scope {
    let chromosomes = loci.iter().map(|locus| Some(locus.region.as_ref()?.chromosome().clone()));
    chromosomes.collect::<Option<_>>().map_or(Scope::Genome, Scope::Only)
}

/// Where each locus lies for sources with the same genotypes. Across builds only the other
/// trait's rsIDs tell, so one of their pairs is aligned beforehand.
fn loci_on_own_build(plan: &Plan<'_>, group: &[SourceId]) -> Result<Vec<Extent>> {
    let extent = |region: &Option<Region>| region.clone().map(Extent::Region);
    let mut extents: Vec<Extent> =
        plan.loci.iter().map(|it| extent(&it.region).unwrap_or(Extent::Everything)).collect();
    let Some((pair, side)) = pair_that_may_move(plan.analysis, group) else { return Ok(extents) };
    let store = Store::in_memory();
    let reader = Reader::open(plan, &store, 0..plan.loci.len(), &[pair])?;
    for locus in LocusId::all(plan.loci.len()) {
        let [first, second] = plan.analysis.pairs[pair].sources.map(|id| reader.fetch(id, locus));
        let aligned = reader.align(pair, locus, [&*first?, &*second?])?;
        if let Some(found) = &aligned.looked_up[side] {
            extents[locus] = extent(&found.region).unwrap_or(Extent::Nothing);
        }
    }
    Ok(extents)
}

/// A pair, and the group's side in it, whose other source may be the one that placed the loci.
fn pair_that_may_move(analysis: &Analysis, group: &[SourceId]) -> Option<(PairId, Trait)> {
    let may_place = |source: SourceId| {
        analysis.loci.iter().any(|entry| match &entry.form {
            LocusForm::Leads { sources, .. } => sources.contains(&source),
            form => matches!(form, LocusForm::Around { .. }),
        })
    };
    for side in [Trait::Two, Trait::One] {
        for pair in PairId::all(analysis.pairs.len()) {
            let sources = analysis.pairs[pair].sources;
            let (own, other) = (sources[side], sources[side.other()]);
            let other_places_loci = side == Trait::Two || may_place(other);
            if group.contains(&own) && !group.contains(&other) && other_places_loci {
                return Some((pair, side));
            }
        }
    }
    None
}
