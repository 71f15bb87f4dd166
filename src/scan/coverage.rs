//! What a scan saw of each source. One empty locus is a withheld row, but a source or a
//! named feature that is empty everywhere is a mistake in the spec.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::diagnostic::Result;
use crate::findings::{Locus, SourceSummary};
use crate::source::LocusData;
use crate::spec::{Analysis, Data};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Coverage {
    /// For each source, unless this scan did not read it.
    pub(super) summaries: Vec<Option<SourceSummary>>,
    /// The keys of the sources that had rows, each with an empty name and with its listed features that had.
    seen: BTreeSet<(String, String)>,
}

impl Coverage {
    pub(super) fn record(&mut self, analysis: &Analysis, source: usize, data: &LocusData) {
        let source = &analysis.sources[source];
        // Rows that are looked up by the other trait's ids may rightly be none.
        if !data.features.is_empty() || data.region.is_none() {
            self.seen.insert((source.key.clone(), String::new()));
        }
        let Data::Table(table) = &source.data else { return };
        let is_found = |wanted: &&String| data.features.iter().any(|it| it.is_picked_by(wanted));
        let found = table.features.iter().filter(is_found);
        self.seen.extend(found.map(|wanted| (source.key.clone(), wanted.clone())));
    }

    pub fn summaries(&self) -> &[Option<SourceSummary>] {
        &self.summaries
    }

    pub fn absorb(&mut self, other: Self) {
        self.summaries.resize(other.summaries.len().max(self.summaries.len()), None);
        for (own, other) in self.summaries.iter_mut().zip(other.summaries) {
            *own = own.take().or(other);
        }
        self.seen.extend(other.seen);
    }

    /// Each source's summary, if everything that the spec names was found.
    pub fn check(self, analysis: &Analysis, loci: &[Locus]) -> Result<Vec<SourceSummary>> {
        let paired: BTreeSet<usize> = analysis.pairs.iter().flat_map(|pair| pair.sources).collect();
        let place = match loci {
            [Locus { name, region: Some(region), .. }] if *name != region.to_string() => {
                format!("the locus `{name}` ({region})")
            }
            [Locus { name, .. }] => format!("the locus `{name}`"),
            _ => "any locus".to_owned(),
        };
        for source in paired.into_iter().map(|source| &analysis.sources[source]) {
            let is_seen =
                |feature: &str| self.seen.contains(&(source.key.clone(), feature.to_owned()));
            if let Data::Table(table) = &source.data
                && let Some(index) = table.features.iter().position(|feature| !is_seen(feature))
            {
                let (feature, file) = (&table.features[index], &table.files[0].1.shown);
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
        Ok(self.summaries.into_iter().map(Option::unwrap_or_default).collect())
    }
}
