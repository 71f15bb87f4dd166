//! What the rsIDs in a locus's region say about the genome builds of a pair.

use super::analysis_plan::Plan;
use crate::diagnostic::{Diagnostic, Result};
use crate::evidence::RsidAgreement;
use crate::genome::Build;
use crate::ids::{LocusId, PairId};
use crate::per_trait::{PerTrait, Trait};
use crate::source::LocusData;
use crate::spec::{LocusForm, SourceSpec};

pub(super) enum BuildEvidence {
    /// The rsIDs agree on position, or a source has none, so that positions are all there is.
    SameBuild,
    /// The builds are declared to differ, or the rsIDs disagree on position.
    BuildsDiffer,
    /// No rsID is in both: either the builds differ, or a source has a gap here.
    NoneShared,
}

impl BuildEvidence {
    /// For a pair whose sources both have positions.
    pub fn of(plan: &Plan<'_>, pair: PairId, data: PerTrait<&LocusData>) -> Result<Self> {
        let differing = declared_builds(plan, pair).filter(|[first, second]| first != second);
        let lacks_ids = plan.descriptions(pair).iter().any(|source| !source.has_ids);
        let lacks_rsids =
            data.iter().any(|it| !it.variants.is_empty() && it.rsids().next().is_none());
        if lacks_ids || lacks_rsids {
            return match differing {
                Some(builds) => Err(needs_liftover(plan.analysis.traits(pair), builds)),
                None => Ok(Self::SameBuild),
            };
        }
        Ok(match RsidAgreement::of(data) {
            RsidAgreement::SameBuild => Self::SameBuild,
            RsidAgreement::NoneShared if differing.is_none() => Self::NoneShared,
            RsidAgreement::NoneShared | RsidAgreement::BuildsDiffer => Self::BuildsDiffer,
        })
    }
}

/// The builds of a pair, if the spec or the files state both.
pub(super) fn declared_builds<'a>(plan: &'a Plan<'_>, pair: PairId) -> Option<PerTrait<&'a Build>> {
    let [first, second] = plan.descriptions(pair);
    Some([first.build.as_ref()?, second.build.as_ref()?])
}

/// The trait that may have to be looked up by the other's rsIDs. A locus is in trait 1's
/// coordinates, unless trait 2's data placed it. `None` if there is nothing to look up by.
pub(super) fn trait_to_look_up(
    plan: &Plan<'_>,
    pair: PairId,
    locus: LocusId,
    data: PerTrait<&LocusData>,
) -> Option<Trait> {
    let placed_by = match &plan.entry_of(locus).form {
        LocusForm::Leads { sources: leads, .. } => {
            plan.analysis.pairs[pair].sources.map(|source| leads.contains(&source))
        }
        LocusForm::Around { variant, .. } => {
            data.map(|data| data.variants.iter().any(|own| own.has_id(variant)))
        }
        LocusForm::Named { .. } | LocusForm::Bed(_) => [true, false],
    };
    let anchor = if placed_by == [false, true] { Trait::Two } else { Trait::One };
    let has_rows = plan.loci[locus].region.is_some() && !data[anchor].variants.is_empty();
    has_rows.then_some(anchor.other())
}

fn needs_liftover(
    [first, second]: PerTrait<&SourceSpec>,
    [from, to]: PerTrait<&Build>,
) -> Diagnostic {
    let cause = format!(
        "`{}` is on build {from} and `{}` on {to}, and they have no rsIDs in common",
        first.name, second.name
    );
    first.place.error(cause).remedy(format!(
        "add `liftover:` with a chain file from {from} to {to}, and give the loci on {to}"
    ))
}
