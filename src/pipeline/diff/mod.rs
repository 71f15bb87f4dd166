//! `diff`: what changed between two reports, in words for a letter to an editor.

mod findings;
mod saved_report;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::audit::{
    BuildRecord, Change, ChangeKind, Inputs, Ledger, RecordedAmendment, changes_between,
};
use crate::diagnostic::Result;
use crate::parallel;
use crate::report::revision::{Labels, printable, typeset};
use crate::report::wording::template;
use findings::FindingDifferences;
use saved_report::SavedReport;

/// What [`diff`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Revision {
    /// The findings that changed, and then the changes to the plan and the data, in whole sentences.
    pub text: String,
    /// How many findings have another verdict, or pass the rule and are in only one of the reports.
    pub changed_findings: usize,
}

#[derive(Serialize)]
struct RevisionFacts {
    findings: FindingDifferences,
    analysis: AnalysisDifferences,
    versions: [String; 2],
    has_new_narrative: bool,
}

#[derive(Default, Serialize)]
struct AnalysisDifferences {
    /// Whether the priors, the rule and the data could be compared, and whether the rest could.
    is_known: bool,
    is_whole: bool,
    plan: Vec<Change>,
    data: Vec<Change>,
    amendments: Vec<RecordedAmendment>,
}

/// Compares two output folders, which any version may have written. Neither needs its spec or data.
///
/// A report from version 0.1.0 keeps part of its plan only in its ledger. That is looked for beside
/// the two folders, and at `ledger`.
///
/// ```
/// let report = "tests/studies/released/0.1.0/report";
/// assert_eq!(coloc_report::diff(report, report, None)?.changed_findings, 0);
/// # Ok::<(), coloc_report::Diagnostic>(())
/// ```
pub fn diff(
    old: impl AsRef<Path>,
    new: impl AsRef<Path>,
    ledger: Option<&Path>,
) -> Result<Revision> {
    let (old, new) = (SavedReport::open(old.as_ref())?, SavedReport::open(new.as_ref())?);
    let mut ledgers: Vec<PathBuf> = vec![old.usual_ledger(), new.usual_ledger()];
    if let Some(path) = ledger {
        Ledger::read(path)?;
        ledgers.push(path.to_owned());
    }
    let records = [&old, &new].map(|report| report.record(&ledgers));
    let labels: Labels = records.iter().flatten().flat_map(|it| it.labels.clone()).collect();
    let narratives = [&old, &new].map(|it| Vec::from_iter(it.origin.narratives.values()));
    let (before, after) = parallel::join(|| old.findings(&new), || new.findings(&old));
    let facts = RevisionFacts {
        findings: FindingDifferences::between(before?, after?, &labels),
        analysis: analysis_differences([&old, &new], records).unwrap_or_default(),
        has_new_narrative: narratives[0] != narratives[1]
            && narratives.iter().all(|it| !it.is_empty()),
        versions: [old.version.clone(), new.version.clone()],
    };
    let text = template!("diff.txt").plain(&printable(&facts)).trim_end().to_owned();
    Ok(Revision { text, changed_findings: facts.findings.changed })
}

fn analysis_differences(
    reports: [&SavedReport; 2],
    records: [Option<BuildRecord>; 2],
) -> Option<AnalysisDifferences> {
    let is_whole = records.iter().all(Option::is_some);
    let [old, new] = records;
    let mut old = old.or_else(|| reports[0].partial_record())?;
    let mut new = new.or_else(|| reports[1].partial_record())?;
    if !is_whole {
        for plan in [&mut old.plan, &mut new.plan] {
            (plan.sources, plan.pairs, plan.loci) = Default::default();
        }
        // Without the old report's ledger, nothing tells which amendments it had already.
        new.amendments.clear();
    }
    let mut changes = changes_between((&old.plan, &old.inputs), (&new.plan, &new.inputs));
    let file = |from, to| Change { kind: ChangeKind::Data, subject: "file".to_owned(), from, to };
    changes.extend(only_in(&old.inputs, &new.inputs).map(|path| file(Some(path), None)));
    changes.extend(only_in(&new.inputs, &old.inputs).map(|path| file(None, Some(path))));
    let (data, plan) = typeset(changes).into_iter().partition(|it| it.kind.is_of_data());
    new.amendments.retain(|it| !old.amendments.contains(it));
    Some(AnalysisDifferences { is_known: true, is_whole, plan, data, amendments: new.amendments })
}

/// The files that the `other` report read neither at the same path nor, once moved, at any other.
fn only_in<'a>(own: &'a Inputs, other: &'a Inputs) -> impl Iterator<Item = String> + 'a {
    let contents = BTreeSet::from_iter(other.values());
    own.iter()
        .filter(move |(path, checksum)| !other.contains_key(*path) && !contents.contains(checksum))
        .map(|(path, _)| path.clone())
}
