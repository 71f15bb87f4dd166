//! What a report will show and where, settled before any section is written.

use foldhash::HashSet;

use crate::diagnostic::Diagnostic;
use crate::report::Request;
use crate::report::document::{Text, cited_ids};
use crate::report::narrative::Narratives;
use crate::report::subject::{self, Subject};
use crate::results::{Conclusion, Note};

/// With more full sections than this, only the first shows its arithmetic.
const MOST_WITH_WORKINGS: usize = 3;

pub struct Outline<'a> {
    /// The listed findings, the best first.
    pub findings: Vec<Subject<'a>>,
    /// The comparisons that have a section, in the order of the page.
    pub sections: Vec<Subject<'a>>,
    /// One for each of `sections`.
    pub depths: Vec<Depth>,
    /// Pairs of signals that are shared too, besides those that speak for their findings.
    pub further_signals: Vec<Subject<'a>>,
    /// The notes that every finding has, which are given once.
    pub common_notes: Vec<&'a Note>,
    /// How many findings there are, listed or not.
    pub total: u64,
    /// How many of them claim a shared variant.
    pub claims: u64,
}

/// How much a section shows.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Depth {
    /// The statement, its cautions and the picture of the locus.
    Brief,
    /// Also the shared variant, its effects, and the whole range of the prior.
    Full,
    /// Also the arithmetic, from which a reader can redo it by hand.
    Workings,
}

impl<'a> Outline<'a> {
    pub fn new(request: &Request<'a>, narratives: &mut Narratives) -> Self {
        let findings = request.findings();
        let detailed = request.with_variants();
        let (sections, depths): (Vec<_>, _) =
            sections(request, &detailed, &citations(narratives)).into_iter().unzip();
        for (selector, place) in &request.analysis.details.named {
            if !sections.iter().any(|it| request.names(selector, it)) {
                let warning = Diagnostic::new("this entry of `details` names no listed finding")
                    .remedy("copy a locus, a source, a feature or a gene from findings.tsv");
                narratives.warnings.push(place.locate(warning.into_warning()));
            }
        }
        let is_further = |it: &Subject<'_>| {
            !it.speaks()
                && it.finding.is_some_and(|finding| finding.is_also_shared_in(it.comparison))
        };
        let counts = &request.results.tally.conclusions;
        Self {
            common_notes: common_notes(&findings),
            findings,
            sections,
            depths,
            further_signals: detailed.into_iter().filter(is_further).collect(),
            total: counts.values().sum(),
            claims: counts.iter().filter(|it| it.0.claims_sharing()).map(|it| it.1).sum(),
        }
    }

    /// Whether the table has every finding.
    pub fn is_complete(&self) -> bool {
        self.findings.len() as u64 == self.total
    }

    pub fn has_section(&self, subject: &Subject<'_>) -> bool {
        self.sections.iter().any(|it| it.is(subject))
    }

    /// Its notes, less those that its conclusion or the summary gives.
    pub fn own_notes<'s>(&self, subject: &Subject<'s>) -> Vec<&'s Note> {
        let mut notes = subject.notes();
        notes.retain(|note| **note != Note::NoJointSignal && !self.common_notes.contains(note));
        notes
    }

    /// `name`, as a link to the subject's section if it has one.
    pub fn link(&self, subject: &Subject<'_>, name: impl Into<Text>) -> Text {
        if self.has_section(subject) {
            return Text::link(&format!("#{}", subject.anchor()), name);
        }
        name.into()
    }
}

fn citations(narratives: &mut Narratives) -> HashSet<String> {
    let Narratives { whole, footnotes, by_locus, .. } = narratives;
    by_locus.values_mut().chain([whole, footnotes]).flat_map(|it| cited_ids(it)).collect()
}

/// A narrative may cite the section or a figure of any detailed comparison, which then has them.
fn sections<'a>(
    request: &Request<'a>,
    detailed: &[Subject<'a>],
    cited: &HashSet<String>,
) -> Vec<(Subject<'a>, Depth)> {
    let cites = |subject: &Subject<'_>, figure: &str| {
        cited.contains(&format!("fig-{}", subject.id(figure)))
    };
    let mut subjects = request.detailed();
    for subject in detailed.iter().filter(|_| !cited.is_empty()) {
        let is_cited = cited.contains(&subject.anchor())
            || cites(subject, "locus")
            || cites(subject, "sensitivity");
        if is_cited && !subjects.iter().any(|it| it.is(subject)) {
            subjects.push(*subject);
        }
    }
    let subjects = subject::best_first(subjects);
    let claims = subjects.iter().filter(|it| it.conclusion().claims_sharing()).count();
    let mut sections = Vec::new();
    for (place, subject) in subjects.into_iter().enumerate() {
        let claims_sharing = subject.conclusion().claims_sharing();
        let is_among_few = claims_sharing && claims <= MOST_WITH_WORKINGS;
        let depth = if place == 0 || is_among_few || request.is_named(&subject) {
            Depth::Workings
        } else if claims_sharing || cites(&subject, "sensitivity") {
            Depth::Full
        } else {
            Depth::Brief
        };
        sections.push((subject, depth));
    }
    sections.sort_by_key(|(subject, _)| subject.comparison.locus);
    sections
}

fn common_notes<'a>(findings: &[Subject<'a>]) -> Vec<&'a Note> {
    let answered: Vec<_> =
        findings.iter().filter(|it| it.conclusion() != Conclusion::Withheld).collect();
    let [first, _, ..] = answered[..] else { return Vec::new() };
    let mut notes = first.notes();
    notes.retain(|note| {
        let clause = first.with_names(note);
        let has_it = |it: &&Subject<'_>| it.notes().contains(note) && it.with_names(note) == clause;
        **note != Note::NoJointSignal && answered.iter().all(has_it)
    });
    notes
}
