//! The findings whose verdict differs between two builds.

use foldhash::HashMap;

use super::entry::{RecordedFinding, RecordedFindings};

/// What one of the two builds has for a finding.
#[derive(Clone, Copy)]
pub enum Standing<'a> {
    Recorded(&'a RecordedFinding),
    NotTested,
    /// It did not pass the rule, or was not tested. Large builds record no more of such findings.
    NotPassing,
}

pub struct FindingChange<'a> {
    /// As the later build has it, or else the earlier.
    pub finding: &'a RecordedFinding,
    pub before: Standing<'a>,
    pub after: Standing<'a>,
}

impl RecordedFinding {
    /// The locus, the sources and the features.
    pub fn key(&self) -> [&str; 5] {
        let Self { locus, sources, features, .. } = self;
        [locus, &sources[0], &features[0], &sources[1], &features[1]].map(|it| it.as_str())
    }

    /// Whether some prior in the ranges makes it a colocalization.
    pub fn passes(&self) -> bool {
        ["holds", "prior-sensitive"].contains(&self.verdict.as_str())
    }
}

impl RecordedFindings {
    fn by_key(&self) -> HashMap<[&str; 5], &RecordedFinding> {
        self.list.iter().map(|finding| (finding.key(), finding)).collect()
    }

    /// A finding that only one build has is a change if it passes the rule. Changes to or from
    /// `holds` come first.
    pub fn changes_since<'a>(&'a self, earlier: &'a Self) -> Vec<FindingChange<'a>> {
        use Standing::{NotPassing, NotTested, Recorded};
        let (then, now) = (earlier.by_key(), self.by_key());
        let mut changes = Vec::new();
        for finding in &self.list {
            let before = match then.get(&finding.key()) {
                Some(old) if old.verdict != finding.verdict => Recorded(old),
                None if finding.passes() && earlier.is_whole => NotTested,
                None if finding.passes() && !earlier.is_cut_short => NotPassing,
                _ => continue,
            };
            changes.push(FindingChange { finding, before, after: Recorded(finding) });
        }
        for finding in earlier.list.iter().filter(|it| it.passes() && !self.is_cut_short) {
            if !now.contains_key(&finding.key()) {
                changes.push(FindingChange {
                    finding,
                    before: Recorded(finding),
                    after: NotTested,
                });
            }
        }
        let holds = |standing| matches!(standing, Recorded(it) if it.verdict == "holds");
        changes.sort_by_key(|change| !holds(change.before) && !holds(change.after));
        changes
    }
}
