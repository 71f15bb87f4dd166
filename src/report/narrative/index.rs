//! Finds comparisons or findings by name. Each argument gets an index when it is first used, so a
//! further look-up reads only the rows that have its rarest name.

use std::borrow::Cow;

use foldhash::HashMap;
use smallvec::SmallVec;
use strum::VariantArray;
use tera::{Error, TeraResult};

use super::query::{Argument, Query, RowKind};
use crate::diagnostic::suggest;
use crate::per_trait::Trait;
use crate::report::Request;
use crate::results::{Comparison, Conclusion, Finding};
use crate::source::Feature;

/// The values of an argument that select one row.
type Names<'a> = SmallVec<[Cow<'a, str>; 8]>;

pub struct RowIndex<'a> {
    request: &'a Request<'a>,
    kind: RowKind,
    rows_by_name: HashMap<Argument, HashMap<Cow<'a, str>, Vec<u32>>>,
}

impl<'a> RowIndex<'a> {
    pub fn new(request: &'a Request<'a>, kind: RowKind) -> Self {
        Self { request, kind, rows_by_name: HashMap::default() }
    }

    pub fn len(&self) -> usize {
        match self.kind {
            RowKind::Comparison => self.request.results.all.len(),
            RowKind::Finding => self.request.results.all_findings.len(),
        }
    }

    pub fn row(&self, row: u32) -> (&'a Comparison, Option<&'a Finding>) {
        match self.kind {
            RowKind::Comparison => (&self.request.results.all[row as usize], None),
            RowKind::Finding => {
                let finding = &self.request.results.all_findings[row as usize];
                (&finding.comparison, Some(finding))
            }
        }
    }

    pub fn symbol(&self, feature: &str) -> Option<&'a str> {
        self.request.results.symbols.get(feature).map(|symbol| symbol.as_str())
    }

    /// The rows that have every name of the query, in spec order. A name that no row has is an
    /// error even for a list, which a misspelling would otherwise leave silently empty.
    pub fn find(&mut self, query: &Query) -> TeraResult<Vec<u32>> {
        for &(argument, _) in &query.wanted {
            if !self.rows_by_name.contains_key(&argument) {
                self.rows_by_name.insert(argument, self.indexed(argument));
            }
        }
        let lists = query.wanted.iter().map(|(argument, name)| self.rows_named(*argument, name));
        let mut lists = lists.collect::<TeraResult<Vec<&[u32]>>>()?;
        lists.sort_by_key(|rows| rows.len());
        let Some((rarest, others)) = lists.split_first() else {
            return Ok((0..self.len() as u32).collect());
        };
        let is_in_all = |row: &u32| others.iter().all(|rows| rows.binary_search(row).is_ok());
        Ok(rarest.iter().copied().filter(is_in_all).collect())
    }

    fn indexed(&self, argument: Argument) -> HashMap<Cow<'a, str>, Vec<u32>> {
        let mut index: HashMap<Cow<'a, str>, Vec<u32>> = HashMap::default();
        let possible: Vec<&str> = match argument {
            Argument::Verdict => vec!["holds", "prior-sensitive", "fails", "withheld"],
            Argument::Conclusion => Conclusion::VARIANTS.iter().map(Into::into).collect(),
            _ => Vec::new(),
        };
        index.extend(possible.into_iter().map(|name| (name.into(), Vec::new())));
        for row in 0..self.len() as u32 {
            for name in self.names(row, argument) {
                let rows = index.entry(name).or_default();
                if rows.last() != Some(&row) {
                    rows.push(row);
                }
            }
        }
        index
    }

    fn rows_named(&self, argument: Argument, name: &str) -> TeraResult<&[u32]> {
        let index = &self.rows_by_name[&argument];
        // The data may have another version of an Ensembl id, or none.
        let unversioned = || index.get(without_version(name).filter(|id| id.starts_with("ENS"))?);
        if let Some(rows) = index.get(name).or_else(unversioned) {
            return Ok(rows);
        }
        let mut choices: Vec<&Cow<'_, str>> = index.keys().filter(|it| !it.is_empty()).collect();
        choices.sort();
        let (kind, remedy) = (self.kind, suggest(name, choices));
        Err(Error::message(format!("no {kind} has the {argument} `{name}`; {remedy}")))
    }

    fn names(&self, row: u32, argument: Argument) -> Names<'a> {
        use Argument::*;
        let (comparison, finding) = self.row(row);
        let sides: &[Trait] = match argument {
            Source1 | Feature1 | Signal1 | Locus | Verdict | Conclusion => &[Trait::One],
            Source2 | Feature2 | Signal2 => &[Trait::Two],
            Source | Gene | Feature | Tissue => &Trait::BOTH,
        };
        let mut names = Names::new();
        for &side in sides {
            let (own, source) =
                (&comparison.sides[side], self.request.analysis.traits(comparison.pair)[side]);
            let (id, tissue) = split_tissue(&own.feature);
            let mut add =
                |all: &[Option<&'a str>]| names.extend(all.iter().flatten().map(|&it| it.into()));
            match argument {
                Locus => add(&[Some(&self.request.results.loci[comparison.locus].name)]),
                Verdict => add(&[Some(comparison.verdict_word())]),
                Conclusion => add(&[Some(conclusion(comparison, finding).into())]),
                Source | Source1 | Source2 => {
                    add(&[Some(&source.name), Some(&source.key), Some(&source.label)])
                }
                Tissue => add(&[
                    tissue,
                    source.member(),
                    finding.and_then(|it| it.tissues[side].as_deref()),
                ]),
                Gene | Feature | Feature1 | Feature2 => {
                    add(&[
                        Some(&own.feature),
                        tissue.map(|_| id),
                        without_version(id),
                        self.symbol(&own.feature),
                    ]);
                }
                Signal1 | Signal2 => {
                    names.push(own.signal.map_or("".into(), |it| it.to_string().into()))
                }
            }
        }
        names
    }
}

fn conclusion(comparison: &Comparison, finding: Option<&Finding>) -> Conclusion {
    finding.map_or_else(|| Conclusion::of(comparison), |it| it.conclusion)
}

fn split_tissue(feature: &str) -> (&str, Option<&str>) {
    feature
        .rsplit_once(Feature::TISSUE_MARK)
        .map_or((feature, None), |(id, tissue)| (id, Some(tissue)))
}

/// `ENSG00000153250` for `ENSG00000153250.17`.
fn without_version(id: &str) -> Option<&str> {
    let (stem, version) = id.rsplit_once('.')?;
    version.bytes().all(|byte| byte.is_ascii_digit()).then_some(stem)
}
