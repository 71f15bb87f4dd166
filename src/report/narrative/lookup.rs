//! Answers `result(…)`, `finding(…)` and their plurals with values that a narrative can print.

use std::cmp::Reverse;

use foldhash::HashMap;
use tera::{Error, TeraResult, Value};

use super::fields;
use super::index::RowIndex;
use super::placeholder::placeholder;
use super::query::{Argument, Query, RowKind};
use super::sealed::SealedTexts;
use crate::per_trait::Trait;
use crate::report::Request;
use crate::report::numbers::count;
use crate::results::Comparison;
use crate::sensitivity::Sensitivity;

/// Of a longer list, only the first rows are described at once.
const LONGEST_WHOLE_LIST: usize = 2_000;
const FIRST_ROWS: usize = 100;
const MOST_DESCRIBED: usize = 10_000;
/// Over all of the different lists that the narratives ask for.
const MOST_LISTED: usize = 30_000_000;

pub struct Lookup<'a> {
    request: &'a Request<'a>,
    sealed_texts: SealedTexts,
    indexes: HashMap<RowKind, RowIndex<'a>>,
    answers: HashMap<Query, Value>,
    described: HashMap<(RowKind, u32), Value>,
    listed: usize,
    /// The rows of a published table that have a section, although they have no variants.
    in_sections: Vec<&'a Comparison>,
}

impl<'a> Lookup<'a> {
    pub fn new(request: &'a Request<'a>) -> Self {
        let (sealed_texts, indexes, answers, described) = Default::default();
        let mut in_sections = Vec::new();
        if request.analysis.published.is_some() {
            in_sections.extend(request.detailed().iter().map(|subject| subject.comparison));
        }
        Self { request, sealed_texts, indexes, answers, described, listed: 0, in_sections }
    }

    pub fn sealed_texts(&self) -> &SealedTexts {
        &self.sealed_texts
    }

    fn index(&mut self, kind: RowKind) -> &mut RowIndex<'a> {
        self.indexes.entry(kind).or_insert_with(|| RowIndex::new(self.request, kind))
    }

    /// In the narrative of a `locus`, a query means that locus unless it names another.
    pub fn answer(&mut self, mut query: Query, locus: Option<&str>) -> TeraResult<Value> {
        if let Some(name) = locus
            && query.wanted.iter().all(|(argument, _)| *argument != Argument::Locus)
        {
            query.wanted.push((Argument::Locus, name.to_owned()));
        }
        if let Some(known) = self.answers.get(&query) {
            return Ok(known.clone());
        }
        let index = self.index(query.kind);
        let rows = index.find(&query)?;
        let answer = if query.wants_one {
            let row = only_row(index, &query, rows)?;
            self.describe(query.kind, row)?
        } else {
            let rows = best_first(index, rows);
            self.list(query.kind, &rows)?
        };
        self.answers.insert(query, answer.clone());
        Ok(answer)
    }

    fn list(&mut self, kind: RowKind, rows: &[u32]) -> TeraResult<Value> {
        self.listed += rows.len();
        if self.listed > MOST_LISTED {
            let most = count(MOST_LISTED);
            return Err(Error::message(format!(
                "the lists are past the limit of {most} rows in all"
            )));
        }
        let at_once = if rows.len() > LONGEST_WHOLE_LIST { FIRST_ROWS } else { rows.len() };
        let (first, rest) = rows.split_at(at_once);
        let mut values =
            first.iter().map(|&row| self.describe(kind, row)).collect::<TeraResult<Vec<_>>>()?;
        values.extend(rest.iter().map(|&row| placeholder(kind, row)));
        Ok(values.into())
    }

    pub fn describe(&mut self, kind: RowKind, row: u32) -> TeraResult<Value> {
        if let Some(known) = self.described.get(&(kind, row)) {
            return Ok(known.clone());
        }
        if self.described.len() == MOST_DESCRIBED || row as usize >= self.index(kind).len() {
            return Err(Error::message(format!(
                "the narratives are past the limit of {} comparisons; loop over a slice, as in \
                 results[:20]",
                count(MOST_DESCRIBED)
            )));
        }
        let (request, index) = (self.request, self.index(kind));
        let (comparison, finding) = index.row(row);
        let mut subject =
            finding.map_or_else(|| request.subject(comparison), |it| request.subject_of(it));
        for side in Trait::BOTH {
            let name = &mut subject.names[side];
            name.gene = index.symbol(&comparison.sides[side].feature).or(name.gene);
        }
        let can_have_section = subject.detail.is_some()
            || self.in_sections.iter().any(|it| it.is_same_row(comparison));
        let value = fields::of(&subject, can_have_section, &mut self.sealed_texts)?;
        self.described.insert((kind, row), value.clone());
        Ok(value)
    }
}

/// Findings by conclusion and comparisons by verdict, and then by the evidence for sharing.
fn best_first(index: &RowIndex<'_>, rows: Vec<u32>) -> Vec<u32> {
    let rank = |row: u32| {
        let (comparison, finding) = index.row(row);
        let verdict = comparison.sensitivity().map(Sensitivity::verdict_as_finding);
        (finding.map(|it| it.conclusion), Reverse(verdict), comparison.interest(), row)
    };
    let mut ranked: Vec<_> = rows.into_iter().map(rank).collect();
    ranked.sort_by(
        |(conclusion, verdict, interest, _), (its_conclusion, its_verdict, its_interest, _)| {
            (conclusion, verdict)
                .cmp(&(its_conclusion, its_verdict))
                .then(its_interest.total_cmp(interest))
        },
    );
    ranked.into_iter().map(|(.., row)| row).collect()
}

fn only_row(index: &RowIndex<'_>, query: &Query, mut rows: Vec<u32>) -> TeraResult<u32> {
    let mut prefer = |is_better: &dyn Fn(&Comparison) -> bool| {
        if rows.iter().any(|&row| is_better(index.row(row).0)) {
            rows.retain(|&row| is_better(index.row(row).0));
        }
    };
    // A feature's own name counts before another's symbol, or its id without a version.
    for (argument, name) in &query.wanted {
        if [Argument::Feature, Argument::Feature1, Argument::Feature2].contains(argument) {
            prefer(&|comparison| comparison.sides.iter().any(|side| side.feature == name));
        }
    }
    // Where only the signals are left open, the single-signal comparison is meant.
    let key = |row: u32| {
        let it = index.row(row).0;
        (it.locus, it.pair, it.sides.each_ref().map(|side| &side.feature))
    };
    let is_single = |row: &&u32| index.row(**row).0.sides.iter().all(|side| side.signal.is_none());
    let is_one_finding = rows.iter().all(|&row| key(row) == key(rows[0]));
    let (kind, single) = (query.kind, rows.iter().find(is_single).filter(|_| is_one_finding));
    match (&rows[..], single) {
        ([only], _) | (_, Some(only)) => Ok(*only),
        ([], _) => Err(Error::message(format!("no {kind} has all of these together"))),
        _ => {
            let advice = match kind {
                RowKind::Comparison => {
                    "locus, feature, source1, source2, signal1 or signal2, or loop over results(…)"
                }
                RowKind::Finding => {
                    "locus, gene, tissue, source1 or source2, or loop over findings(…)"
                }
            };
            Err(Error::message(format!("{} {kind}s match; add {advice}", count(rows.len()))))
        }
    }
}
