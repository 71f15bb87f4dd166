//! `result(…)` and `results(…)`: finding comparisons by name.

use std::borrow::Cow;

use foldhash::HashMap;
use tera::{Error, Kwargs, TeraResult, Value};

use super::fields;
use super::sealed::Vault;
use crate::diagnostic::suggest;
use crate::report::Request;
use crate::report::numbers::count;
use crate::report::subject::{self, Subject};
use crate::results::Comparison;

const ARGUMENTS: [&str; 9] = [
    "locus", "source1", "source2", "feature", "feature1", "feature2", "signal1", "signal2",
    "verdict",
];
const MOST_IN_A_LIST: usize = 2_000;
const MOST_IN_ALL: usize = 10_000;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Query {
    wanted: Vec<(&'static str, String)>,
    wants_one: bool,
}

impl Query {
    pub fn new(arguments: &Kwargs, wants_one: bool) -> TeraResult<Self> {
        let wanted = arguments.iter().map(|(key, value)| {
            let key = key.as_str().unwrap_or_default();
            let known = ARGUMENTS.into_iter().find(|&known| known == key);
            let unknown = || {
                Error::message(format!("there is no argument `{key}`; {}", suggest(key, ARGUMENTS)))
            };
            Ok((known.ok_or_else(unknown)?, value.to_string()))
        });
        Ok(Self { wanted: wanted.collect::<TeraResult<_>>()?, wants_one })
    }
}

pub struct Lookup<'a> {
    request: &'a Request<'a>,
    vault: Vault,
    answers: HashMap<Query, Value>,
    /// By the address of the comparison.
    described: HashMap<*const Comparison, Value>,
}

impl<'a> Lookup<'a> {
    pub fn new(request: &'a Request<'a>) -> Self {
        Self {
            request,
            vault: Vault::default(),
            answers: HashMap::default(),
            described: HashMap::default(),
        }
    }

    pub fn vault(&self) -> &Vault {
        &self.vault
    }

    /// In the narrative of a `locus`, a query means that locus unless it names another.
    pub fn answer(&mut self, mut query: Query, locus: Option<&str>) -> TeraResult<Value> {
        if query.wanted.iter().all(|(key, _)| *key != "locus") {
            query.wanted.extend(locus.map(|name| ("locus", name.to_owned())));
        }
        if let Some(known) = self.answers.get(&query) {
            return Ok(known.clone());
        }
        let mut subjects: Vec<_> =
            self.find(&query)?.into_iter().map(|it| self.request.subject(it)).collect();
        subject::sort(&mut subjects);
        let mut values = subjects
            .iter()
            .map(|subject| self.describe(subject))
            .collect::<TeraResult<Vec<_>>>()?;
        let answer = if query.wants_one { values.remove(0) } else { values.into() };
        self.answers.insert(query, answer.clone());
        Ok(answer)
    }

    fn find(&self, query: &Query) -> TeraResult<Vec<&'a Comparison>> {
        let all = self.request.every_comparison();
        let fits = |it: &Comparison, (key, value): &(&str, String)| {
            self.spellings(it, key).iter().any(|own| own == value)
        };
        let mut found: Vec<_> =
            all.iter().filter(|it| query.wanted.iter().all(|wanted| fits(it, wanted))).collect();
        // A misspelt name is an error even for a list, which would otherwise be silently empty.
        for wanted @ (key, value) in query.wanted.iter().filter(|_| found.is_empty()) {
            let mut choices: Vec<String> = match *key {
                "verdict" => {
                    ["holds", "prior-sensitive", "fails", "withheld"].map(str::to_owned).into()
                }
                _ if all.iter().any(|it| fits(it, wanted)) => continue,
                _ => all
                    .iter()
                    .flat_map(|it| self.spellings(it, key))
                    .filter(|own| !own.is_empty())
                    .map(Into::into)
                    .collect(),
            };
            choices.sort();
            choices.dedup();
            if !choices.contains(value) {
                return Err(Error::message(format!(
                    "no comparison has the {key} `{value}`; {}",
                    suggest(value, choices)
                )));
            }
        }
        let is_whole = |it: &&Comparison| it.sides.iter().all(|side| side.signal.is_none());
        if query.wants_one
            && found.iter().copied().filter(is_whole).count() == 1
            && self.differ_only_in_signals(&found)
        {
            found.retain(is_whole);
        }
        match (found.len(), query.wants_one) {
            (1, true) | (0..=MOST_IN_A_LIST, false) => Ok(found),
            (0, true) => Err(Error::message("no comparison has all of these together")),
            (several, true) => Err(Error::message(format!(
                "{} comparisons match; add locus, feature, source1, source2, signal1 or signal2, \
                 or loop over results(…)",
                count(several)
            ))),
            (many, false) => Err(Error::message(format!(
                "{} comparisons match, past the limit of {} in a list; narrow it, as in \
                 results(verdict=\"holds\")",
                count(many),
                count(MOST_IN_A_LIST)
            ))),
        }
    }

    fn differ_only_in_signals(&self, found: &[&Comparison]) -> bool {
        let rest = |it: &Comparison| {
            (it.locus, it.pair, it.sides.each_ref().map(|side| side.feature.clone()))
        };
        found.iter().all(|it| rest(it) == rest(found[0]))
    }

    /// The values of an argument that select this comparison.
    fn spellings(&self, comparison: &'a Comparison, key: &str) -> [Cow<'a, str>; 2] {
        let side = usize::from(key.ends_with('2'));
        let (of, source) =
            (&comparison.sides[side], self.request.analysis.traits(comparison.pair)[side]);
        match key.trim_end_matches(['1', '2']) {
            "signal" => [(); 2]
                .map(|()| of.signal.map(|signal| signal.to_string()).unwrap_or_default().into()),
            "source" => [source.name.as_str(), &source.key].map(Into::into),
            "locus" => {
                [self.request.results.loci[comparison.locus].name.as_str(); 2].map(Into::into)
            }
            "verdict" => [comparison.verdict_word(); 2].map(Into::into),
            _ if key == "feature" => {
                comparison.sides.each_ref().map(|side| side.feature.as_str().into())
            }
            _ => [of.feature.as_str(); 2].map(Into::into),
        }
    }

    fn describe(&mut self, subject: &Subject<'_>) -> TeraResult<Value> {
        if let Some(known) = self.described.get(&std::ptr::from_ref(subject.comparison)) {
            return Ok(known.clone());
        }
        if self.described.len() == MOST_IN_ALL {
            return Err(Error::message(format!(
                "the narratives are past the limit of {} comparisons",
                count(MOST_IN_ALL)
            )));
        }
        let value = fields::of(subject, &mut self.vault)?;
        self.described.insert(subject.comparison, value.clone());
        Ok(value)
    }
}
