//! Picks the findings that a build's ledger entry records.
//!
//! A scan may have a million, so it records the first few, those that pass the rule, and those
//! that the build before recorded. It works from comparisons, which every build has, so that the
//! entry does not depend on the formats that were asked for.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use compact_str::CompactString;
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::entry::{RecordedFinding, RecordedFindings};
use crate::ids::{LocusId, PairId};
use crate::per_trait::PerTrait;
use crate::plan::Plan;
use crate::results::{Comparison, Finding};
use crate::run::ComparisonBatch;
use crate::sensitivity::Verdict;

/// This many are recorded whatever their verdicts.
const FIRST: usize = 200;
const MOST: usize = 1_000;

/// A finding's locus, pair and two features.
type FindingKey<Feature> = (LocusId, PairId, PerTrait<Feature>);

/// The part that looks at batches, on any thread.
pub struct FindingPicker<'a> {
    plan: &'a Plan<'a>,
    /// The second features that the build before recorded, by the rest of their keys.
    watched: HashMap<[&'a str; 4], HashSet<&'a str>>,
    /// How many findings the recorder has. It only saves work, and changes no result.
    recorded: AtomicUsize,
}

/// The comparisons of one finding.
pub struct PickedFinding {
    comparisons: Vec<Comparison>,
    genes: PerTrait<CompactString>,
    /// False if it is recorded only when it is among the first.
    is_wanted: bool,
}

/// The part that takes what was picked, in order.
#[derive(Default)]
pub struct FindingRecorder {
    picked: IndexMap<FindingKey<CompactString>, PickedFinding>,
    is_cut_short: bool,
}

impl<'a> FindingPicker<'a> {
    pub fn new(plan: &'a Plan<'a>, before: Option<&'a RecordedFindings>) -> Self {
        let mut watched: HashMap<_, HashSet<_>> = HashMap::default();
        for finding in before.iter().flat_map(|it| &it.list) {
            let [rest @ .., feature2] = finding.key();
            watched.entry(rest).or_default().insert(feature2);
        }
        Self { plan, watched, recorded: AtomicUsize::new(0) }
    }

    pub fn pick(&self, batch: &ComparisonBatch) -> Vec<PickedFinding> {
        let recorded = self.recorded.load(Relaxed);
        if recorded > MOST {
            return Vec::new();
        }
        let mut is_wanted: HashMap<FindingKey<&str>, bool> = HashMap::default();
        let open_alike = |a: &Comparison, b: &Comparison| {
            (a.locus, a.pair, &a.sides[0].feature) == (b.locus, b.pair, &b.sides[0].feature)
        };
        for alike in batch.comparisons.chunk_by(open_alike) {
            let (locus, pair, [feature1, _]) = key(&alike[0]);
            let [source1, source2] = self.plan.analysis.source_names(pair);
            let watched =
                self.watched.get(&[&self.plan.loci[locus].name, source1, feature1, source2]);
            for comparison in alike {
                let verdict = comparison.sensitivity().map(|it| it.verdict_as_finding());
                let is_watched =
                    watched.is_some_and(|it| it.contains(&*comparison.sides[1].feature));
                if is_watched || verdict.is_some_and(|it| it != Verdict::Fails) {
                    is_wanted.insert(key(comparison), true);
                } else if recorded < FIRST && is_wanted.len() < FIRST {
                    is_wanted.entry(key(comparison)).or_insert(false);
                }
            }
        }
        if is_wanted.is_empty() {
            return Vec::new();
        }
        let mut picked: IndexMap<FindingKey<&str>, PickedFinding> = IndexMap::new();
        for comparison in &batch.comparisons {
            let key = key(comparison);
            let Some(&is_wanted) = is_wanted.get(&key) else { continue };
            let new = || {
                let genes = key.2.map(|it| self.plan.genes.symbol(it).unwrap_or_default().into());
                PickedFinding { comparisons: Vec::new(), genes, is_wanted }
            };
            picked.entry(key).or_insert_with(new).comparisons.push(comparison.clone());
        }
        // A symbol from a column of the source is known only to the findings of a report.
        for finding in batch.findings.iter().filter(|it| it.genes != [None, None]) {
            if let Some(picked) = picked.get_mut(&key(&finding.comparison)) {
                picked.genes =
                    finding.genes.each_ref().map(|it| it.as_deref().unwrap_or_default().into());
            }
        }
        picked.into_values().collect()
    }
}

fn key(comparison: &Comparison) -> FindingKey<&str> {
    (comparison.locus, comparison.pair, comparison.sides.each_ref().map(|it| it.feature.as_str()))
}

impl FindingRecorder {
    pub fn add(&mut self, picked: Vec<PickedFinding>, picker: &FindingPicker<'_>) {
        for next in picked {
            let (locus, pair, features) = key(&next.comparisons[0]);
            let key = (locus, pair, features.map(Into::into));
            let count = self.picked.len();
            if !self.is_cut_short
                && let Some(known) = self.picked.get_mut(&key)
            {
                known.comparisons.extend(next.comparisons);
            } else if count == MOST {
                self.is_cut_short |= next.is_wanted;
            } else if count < FIRST || next.is_wanted {
                self.picked.insert(key, next);
            }
        }
        picker.recorded.store(self.picked.len() + usize::from(self.is_cut_short), Relaxed);
    }

    pub fn finish(self, plan: &Plan<'_>) -> RecordedFindings {
        let is_whole = self.picked.len() < FIRST;
        let mut list = Vec::new();
        for ((locus, pair, features), picked) in self.picked {
            let Some(finding) = Finding::of_all(&picked.comparisons) else { continue };
            let sensitivity = finding.comparison.sensitivity();
            let verdict = sensitivity.map_or("withheld", |it| it.verdict_as_finding().as_str());
            let h4 = sensitivity.map(|it| it.h4());
            list.push(RecordedFinding {
                locus: plan.loci[locus].name.as_str().into(),
                sources: plan.analysis.source_names(pair).map(Into::into),
                features,
                genes: picked.genes,
                verdict: verdict.into(),
                h4: h4.map(|it| [it.value, it.min, it.max].map(shortened)),
            });
        }
        RecordedFindings { list, is_whole, is_cut_short: self.is_cut_short }
    }
}

impl RecordedFindings {
    /// What a build with all of these findings would have recorded.
    pub fn picked_from(all: Vec<RecordedFinding>) -> Self {
        let wanted =
            all.into_iter().enumerate().filter(|(place, it)| *place < FIRST || it.passes());
        let mut list: Vec<RecordedFinding> = wanted.map(|(_, it)| it).take(MOST + 1).collect();
        let (is_whole, is_cut_short) = (list.len() < FIRST, list.len() > MOST);
        list.truncate(MOST);
        Self { list, is_whole, is_cut_short }
    }
}

/// Six digits keep the ledger short, and the same on every processor.
fn shortened(probability: f64) -> f64 {
    format!("{probability:.5e}").parse().unwrap_or(probability)
}
