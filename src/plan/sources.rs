//! Opens each source as its kind requires, and checks that the sources of a pair can be compared.

use std::collections::BTreeSet;

use crate::cohort::{CohortSource, Cohorts};
use crate::diagnostic::{Diagnostic, Result};
use crate::ids::{PairId, SourceId};
use crate::parallel;
use crate::per_trait::Trait;
use crate::source::{FileSource, InlineSource, Source};
use crate::spec::{Analysis, Data, SourceSpec};

/// One for each source of the analysis. Those that it does not use are left empty.
pub(super) type Sources<'a> = Vec<Box<dyn Source + 'a>>;

/// Reads the headers, and refuses all at once whatever they show to be missing.
pub(super) fn open<'a>(analysis: &'a Analysis, used: &BTreeSet<SourceId>) -> Result<Sources<'a>> {
    let opened = parallel::map(analysis.sources.iter().enumerate(), |(index, spec)| {
        if used.contains(&SourceId(index)) {
            open_one(spec)
        } else {
            Ok(Box::new(InlineSource::default()) as Box<dyn Source>)
        }
    });
    let sources = Diagnostic::gather(opened)?;
    let mut outcomes = Vec::new();
    for pair in &analysis.pairs {
        for side in Trait::BOTH {
            let partner = sources[pair.sources[side.other()]].description();
            outcomes.push(sources[pair.sources[side]].check_requirements(partner.has_frequencies));
        }
    }
    let pairs = PairId::all(analysis.pairs.len());
    outcomes.extend(pairs.map(|pair| check_variants_can_pair(analysis, &sources, pair)));
    Diagnostic::gather(outcomes)?;
    Ok(sources)
}

fn open_one(spec: &SourceSpec) -> Result<Box<dyn Source + '_>> {
    Ok(match &spec.data {
        Data::Inline(inline) => Box::new(InlineSource::new(inline)),
        Data::Table(table) => Box::new(FileSource::open(spec, table)?),
        Data::Cohort(cohort) => Box::new(CohortSource::new(spec, cohort, None)),
    })
}

/// Gives each source with genotypes the tests that have now been run for it.
pub(super) fn add_tests<'a>(analysis: &'a Analysis, cohorts: &Cohorts, sources: &mut Sources<'a>) {
    for (&id, own) in &cohorts.traits {
        let spec = &analysis.sources[id];
        if let Data::Cohort(cohort) = &spec.data {
            sources[id] = Box::new(CohortSource::new(spec, cohort, Some(own.tested.clone())));
        }
    }
}

/// The header of a source's column of weights, without planning anything. An analysis may be
/// locked before its data have arrived, so a file that cannot be read has no weights.
pub fn weight_column(spec: &SourceSpec) -> Option<String> {
    open_one(spec).ok()?.description().weight_column.clone()
}

fn check_variants_can_pair(analysis: &Analysis, sources: &Sources<'_>, pair: PairId) -> Result<()> {
    let [first, second] = analysis.pairs[pair].sources.map(|id| sources[id].description());
    if (first.has_ids && second.has_ids) || (first.has_positions && second.has_positions) {
        return Ok(());
    }
    let unread = first.unread_identity.clone().or(second.unread_identity.clone());
    let [first, second] = analysis.traits(pair).map(|source| &source.name);
    Err(analysis.pairs[pair]
        .place
        .error(format!(
            "of `{first}` and `{second}`, one has only ids and the other only positions"
        ))
        .remedy("add ids to the one that lacks them, or name its id column as `columns: {id: …}`")
        .and_remedy(unread))
}
