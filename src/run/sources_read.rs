//! What a run saw of each source. One empty locus is a withheld comparison, but a source or a
//! named feature that is empty everywhere is a mistake in the spec.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::compare::{LoadedLocus, SourceAtLocus};
use crate::diagnostic::Result;
use crate::ids::SourceId;
use crate::plan::Plan;
use crate::results::{Input, Locus, MatchedBy, Procedure, Results, SourceSummary};
use crate::spec::{Analysis, Data};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SourcesRead {
    pub summaries: BTreeMap<SourceId, SourceSummary>,
    procedures: BTreeSet<(SourceId, Procedure)>,
    /// The keys of the sources that had rows, each with an empty name and with those of its
    /// listed features that had rows.
    seen: BTreeSet<(String, String)>,
}

impl SourcesRead {
    pub(super) fn at(plan: &Plan<'_>, locus: &LoadedLocus) -> Self {
        let mut read = Self::default();
        for loaded in &locus.pairs {
            let [first, _] = plan.analysis.pairs[loaded.pair].sources;
            read.procedures.insert((first, Procedure::Matching(loaded.matched_by)));
        }
        for source in &locus.sources {
            read.record_procedures(plan, source);
            read.record_features(plan.analysis, source);
        }
        read
    }

    fn record_procedures(&mut self, plan: &Plan<'_>, source: &SourceAtLocus) {
        let mut record = |procedure| self.procedures.insert((source.source, procedure));
        for profile in source.profiles.iter().filter(|it| !it.variants.is_empty()) {
            for &procedure in Procedure::behind(profile.method) {
                record(procedure);
            }
            if profile.fit.is_some() {
                record(Procedure::FineMapping);
            }
        }
        let description = plan.description(source.source);
        if description.borrows_frequencies {
            record(Procedure::BorrowedFrequencies);
        }
        if description.weight_column.is_some() {
            record(Procedure::Weights);
        }
    }

    fn record_features(&mut self, analysis: &Analysis, source: &SourceAtLocus) {
        let (spec, data) = (&analysis.sources[source.source], &source.data);
        // Rows that are looked up by the other trait's ids may rightly be none.
        if !data.features.is_empty() || data.region.is_none() {
            self.seen.insert((spec.key.clone(), String::new()));
        }
        let Data::Table(table) = &spec.data else { return };
        for feature in &data.features {
            let symbol = feature.symbol.as_deref().unwrap_or_default();
            for name in table.features.names_for(feature.id().as_bytes(), symbol.as_bytes()) {
                self.seen.insert((spec.key.clone(), String::from_utf8_lossy(name).into_owned()));
            }
        }
    }

    pub fn absorb(&mut self, other: Self) {
        for (source, summary) in other.summaries {
            self.summaries.entry(source).or_insert(summary);
        }
        self.procedures.extend(other.procedures);
        self.seen.extend(other.seen);
    }

    /// The results that do not depend on the comparisons, once every locus has been run.
    pub fn into_results(mut self, plan: &Plan<'_>, inputs: Vec<Input>) -> Result<Results> {
        self.check(plan.analysis, &plan.loci)?;
        let across_builds = Procedure::Matching(MatchedBy::IdAcrossBuilds);
        plan.check_build_of_genes(self.procedures.iter().all(|(_, it)| *it != across_builds))?;
        let summary = |source| self.summaries.remove(&source).unwrap_or_default();
        Ok(Results {
            loci: plan.loci.clone(),
            genes: plan.genes.clone(),
            sources: SourceId::all(plan.analysis.sources.len()).map(summary).collect(),
            cohorts: plan.cohorts.traits.values().map(|it| it.results.clone()).collect(),
            procedures: self.procedures,
            inputs,
            ..Results::default()
        })
    }

    /// Refuses a source or a feature that the spec names and that no locus had.
    pub fn check(&self, analysis: &Analysis, loci: &[Locus]) -> Result<()> {
        if analysis.published.is_some() {
            return Ok(());
        }
        let place = match loci {
            [Locus { name, region: Some(region), .. }] if *name != region.to_string() => {
                format!("the locus `{name}` ({region})")
            }
            [Locus { name, .. }] => format!("the locus `{name}`"),
            _ => "any locus".to_owned(),
        };
        for source in analysis.paired_sources().into_iter().map(|source| &analysis.sources[source])
        {
            let is_seen =
                |feature: &str| self.seen.contains(&(source.key.clone(), feature.to_owned()));
            if let Data::Table(table) = &source.data
                && let Some(index) =
                    table.features.names.iter().position(|feature| !is_seen(feature))
            {
                let (feature, file) = (&table.features.names[index], &table.files[0].1.shown);
                return Err(source
                    .place
                    .at("features")
                    .at(index)
                    .error(format!("{file} has no row for the feature `{feature}` in {place}"))
                    .remedy(
                        "spell it as the file does; without `features`, `coloc-report check` \
                         lists those in the locus",
                    ));
            }
            if !is_seen("") {
                let at = if let [locus] = loci {
                    &analysis.loci[locus.entry].place
                } else {
                    &source.place
                };
                return Err(at
                    .error(format!("the source `{}` has no row in {place}", source.key))
                    .remedy(
                        "check the region, and that it is on this source's build; across builds \
                         both sources need rsIDs, or one a `liftover`",
                    ));
            }
        }
        Ok(())
    }
}
