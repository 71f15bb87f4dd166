//! The ledger as a story: what each entry changed. The report and `log` both tell it.

use std::fmt;

use super::change::{changes_between, in_usual_order, prior_in_full};
use super::finding_change::FindingChange;
use super::{Change, Entry, Event, Inputs, Ledger, Verdicts};

pub struct Step<'a> {
    pub entry: &'a Entry,
    pub hash: &'a str,
    /// Since the entry before; for the data, since they were last recorded.
    pub changes: Vec<Change>,
    /// For a build, the findings whose verdict differs from that of the build before.
    pub findings: Vec<FindingChange<'a>>,
    /// Whether results had been computed before this entry.
    pub results_seen: bool,
}

impl Ledger {
    pub fn steps(&self) -> Vec<Step<'_>> {
        let (mut plan, mut known, mut last_findings) = (None, Inputs::new(), None);
        let mut results_seen = false;
        let mut steps = Vec::new();
        for entry in self.entries() {
            let now = (&entry.plan, entry.event.inputs());
            let changes = plan.map(|plan| changes_between((plan, &known), now)).unwrap_or_default();
            let mut findings = Vec::new();
            if let Event::Build { findings: own, earlier_findings, .. } = &entry.event {
                if let (Some(own), Some(earlier)) =
                    (own, earlier_findings.as_ref().or(last_findings))
                {
                    findings = own.changes_since(earlier);
                }
                last_findings = own.as_ref();
            }
            results_seen |= entry.event.results_seen() == Some(true);
            steps.push(Step { entry, hash: self.hash(entry), changes, findings, results_seen });
            results_seen |= !entry.is_registration();
            plan = Some(&entry.plan);
            known.extend(entry.event.inputs().clone());
        }
        steps
    }

    pub fn has_results(&self) -> bool {
        self.entries().any(|it| it.event.results_seen() != Some(false))
    }

    /// The checksum that each path had when it was last recorded.
    pub fn known_inputs(&self) -> Inputs {
        self.entries().flat_map(|entry| entry.event.inputs().clone()).collect()
    }
}

impl Entry {
    /// Whether it is a lock or an amendment. The other entries computed results.
    pub fn is_registration(&self) -> bool {
        self.event.results_seen().is_some()
    }

    /// The command that wrote it.
    pub fn command(&self) -> &'static str {
        match self.event {
            Event::Build { .. } => "build",
            Event::Calibrate { .. } => "calibrate",
            Event::Lock { .. } => "lock",
            Event::Amend { .. } => "amend",
        }
    }

    /// Such as `2027-01-15 08:00:00 UTC`.
    pub fn when(&self) -> String {
        self.time.replace('T', " ").replace('Z', " UTC")
    }

    /// Such as `2027-01-15`.
    pub fn date(&self) -> &str {
        self.time.split('T').next().unwrap_or_default()
    }

    pub fn reason(&self) -> Option<&str> {
        if let Event::Amend { reason, .. } = &self.event { Some(reason) } else { None }
    }

    /// The results that it gave at the time.
    pub fn outcome(&self) -> Option<String> {
        match &self.event {
            Event::Build { verdicts, .. } => Some(verdicts.to_string()),
            Event::Calibrate { estimates, .. } => {
                let mut estimates = Vec::from_iter(estimates);
                estimates.sort_by_key(|(name, _)| in_usual_order(name));
                let each = estimates
                    .iter()
                    .map(|(name, it)| format!("{name} = {}", prior_in_full(it.value, it.range)));
                Some(format!("estimated {}", Vec::from_iter(each).join(", ")))
            }
            Event::Lock { .. } | Event::Amend { .. } => None,
        }
    }
}

/// The verdict of a lone comparison, or else the counts that are not zero.
impl fmt::Display for Verdicts {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = [
            (self.holds, "holds"),
            (self.prior_sensitive, "prior-sensitive"),
            (self.fails, "fails"),
            (self.withheld, "withheld"),
        ];
        let counts: Vec<_> = counts.into_iter().filter(|&(count, _)| count > 0).collect();
        if let [(1, verdict)] = counts[..] {
            return out.write_str(verdict);
        }
        let each = counts.iter().map(|(count, verdict)| format!("{verdict}: {count}"));
        out.write_str(&Vec::from_iter(each).join(", "))
    }
}
