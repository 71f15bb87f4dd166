//! What to render, and the look-ups that turn its results into [`Subject`]s.

use foldhash::HashSet;

use super::subject::{self, Subject};
use super::trait_name::TraitName;
use super::{FigureFormat, Format};
use crate::per_trait::Trait;
use crate::prior::Priors;
use crate::results::{Comparison, Conclusion, Detail, Finding, Results};
use crate::run::selects;
use crate::spec::{Analysis, Data, Selector};

/// Anchors are cut short, so two that agree in this many letters and digits may be the same.
const ANCHOR_LETTERS: usize = 40;

pub struct Request<'a> {
    pub analysis: &'a Analysis,
    pub results: &'a Results,
    pub trail: &'a crate::audit::Trail,
    /// `results.tsv` and `results.json` are streamed elsewhere, and need nothing here.
    pub formats: &'a [Format],
    pub figures: &'a [FigureFormat],
    /// `verify` needs no browser, since each version of one prints other bytes.
    pub prints_pdf: bool,
    /// A folder for temporary files, inside the output folder.
    pub scratch: &'a std::path::Path,
}

impl<'a> Request<'a> {
    pub(super) fn wants(&self, format: Format) -> bool {
        self.formats.contains(&format)
    }

    pub(super) fn has_page(&self) -> bool {
        [Format::Html, Format::Md, Format::Pdf, Format::Docx].into_iter().any(|it| self.wants(it))
    }

    /// Whether `variants.tsv` and `sensitivity.tsv` are written.
    pub fn has_companions(&self) -> bool {
        self.has_page() || self.wants(Format::Xlsx)
    }

    /// The priors, unless pairs differ in theirs.
    pub(super) fn shared_priors(&self) -> Option<&'a Priors> {
        let mut all = self.analysis.pairs.iter().map(|pair| pair.choice.priors());
        all.next().filter(|&first| all.all(|priors| priors == first))
    }

    pub(super) fn subject(&self, comparison: &'a Comparison) -> Subject<'a> {
        let key = |it: &Comparison| (it.locus, it.pair);
        let findings = &self.results.findings;
        let first = findings.partition_point(|it| key(&it.comparison) < key(comparison));
        let mut of_the_pair =
            findings[first..].iter().take_while(|it| key(&it.comparison) == key(comparison));
        self.subject_in(comparison, of_the_pair.find(|it| it.includes(comparison)))
    }

    /// The comparison that speaks for a finding.
    pub(super) fn subject_of(&self, finding: &'a Finding) -> Subject<'a> {
        self.subject_in(&finding.comparison, Some(finding))
    }

    fn subject_in(&self, comparison: &'a Comparison, finding: Option<&'a Finding>) -> Subject<'a> {
        let (details, traits) = (&self.results.details, self.analysis.traits(comparison.pair));
        let place = details.iter().position(|detail| detail.comparison.is_same_row(comparison));
        let is_namesake = |other: &Detail| {
            self.anchor_letters(&other.comparison).eq(self.anchor_letters(comparison))
        };
        Subject {
            comparison,
            locus: &self.results.loci[comparison.locus],
            traits,
            names: Trait::BOTH.map(|side| {
                let of = &comparison.sides[side];
                TraitName::new(traits[side], of, side, finding, &self.results.genes)
            }),
            choice: &self.analysis.pairs[comparison.pair].choice,
            finding,
            detail: place.map(|place| &details[place]),
            namesake: place.filter(|&place| details[..place].iter().any(is_namesake)),
            has_one_pair: self.analysis.pairs.len() == 1,
        }
    }

    /// The letters and digits of an anchor, without building it.
    fn anchor_letters(&self, comparison: &'a Comparison) -> impl Iterator<Item = u8> {
        let has_one_pair = self.analysis.pairs.len() == 1;
        let sides = self.analysis.traits(comparison.pair).into_iter().zip(&comparison.sides);
        let sides = sides.flat_map(move |(source, side)| {
            let source = if has_one_pair { "" } else { &source.name };
            let signal = side.signal.map(|signal| b'0' + (signal % 10) as u8);
            source.bytes().chain(side.feature.bytes()).chain(signal)
        });
        let all = self.results.loci[comparison.locus].name.bytes().chain(sides);
        all.filter(u8::is_ascii_alphanumeric).map(|it| it.to_ascii_lowercase()).take(ANCHOR_LETTERS)
    }

    /// The listed findings, the best first.
    pub(super) fn findings(&self) -> Vec<Subject<'a>> {
        subject::best_first(self.results.findings.iter().map(|it| self.subject_of(it)).collect())
    }

    /// The listed comparisons that belong to the same finding as this one.
    pub(super) fn listed_with(&self, comparison: &Comparison) -> Vec<Subject<'a>> {
        let members = self.results.listed.iter().filter(|it| it.is_of_same_finding(comparison));
        members.map(|it| self.subject(it)).collect()
    }

    /// The comparisons whose variants were kept, in spec order.
    pub(super) fn with_variants(&self) -> Vec<Subject<'a>> {
        self.results.details.iter().map(|it| self.subject(&it.comparison)).collect()
    }

    /// The comparisons that have a section, in the order of the page. A narrative may ask for more.
    pub(super) fn detailed(&self) -> Vec<Subject<'a>> {
        let mut candidates = subject::best_first(self.with_variants());
        if candidates.is_empty() {
            // Published posteriors come without variants.
            for (place, finding) in self.findings().into_iter().enumerate() {
                if place < self.analysis.details.count || self.is_named(&finding) {
                    candidates.push(finding);
                }
            }
        }
        let (mut chosen, mut distinct_genes) = (Vec::new(), HashSet::default());
        for &it in &candidates {
            // One tissue is enough to show that a gene has a causal variant of its own.
            let genes = Trait::BOTH.map(|side| match it.names[side].id {
                Some(id) => (it.traits[side].key.as_str(), id),
                None => it.trait_key(side),
            });
            let is_repeat = it.speaks()
                && it.conclusion() == Conclusion::Distinct
                && !distinct_genes.insert((it.comparison.locus, genes));
            if self.is_named(&it) || (it.speaks() && !is_repeat && has_more_than_its_row(&it)) {
                chosen.push(it);
            }
        }
        if chosen.is_empty() {
            chosen.extend(candidates.into_iter().find(Subject::speaks));
        }
        chosen.sort_by_key(|it| it.comparison.locus);
        chosen
    }

    /// Whether the spec's `details` names it.
    pub(super) fn is_named(&self, subject: &Subject<'_>) -> bool {
        self.analysis.details.named.iter().any(|(selector, _)| self.names(selector, subject))
    }

    pub(super) fn names(&self, selector: &Selector, subject: &Subject<'_>) -> bool {
        let Subject { locus, comparison, .. } = subject;
        subject.finding.is_some_and(|it| selects(selector, self.analysis, locus, it, comparison))
    }

    /// The label of the source on this side, if it is the same in every pair.
    pub(super) fn side_label(&self, side: Trait) -> Option<&'a str> {
        let mut sources =
            self.analysis.pairs.iter().map(|it| &self.analysis.sources[it.sources[side]]);
        let first = sources.next()?;
        sources.all(|it| it.key == first.key).then(|| first.family_label())
    }
}

/// Whether a section would show more than the finding's row in the summary does.
fn has_more_than_its_row(finding: &Subject<'_>) -> bool {
    let conclusion = finding.conclusion();
    // A cohort's model check matters most where the additive model sees nothing.
    finding.traits.iter().any(|source| matches!(source.data, Data::Cohort(_)))
        || conclusion.claims_sharing()
        || (finding.detail.is_some() && conclusion != Conclusion::NoSignal)
}
