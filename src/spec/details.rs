//! `details`: which findings get a section of the report.

use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};

use super::yaml::Place;
use crate::diagnostic::Diagnostic;

const DEFAULT_DETAILS: usize = 20;
pub const MOST_DETAILS: usize = 500;

#[derive(Clone, Debug)]
pub struct Details {
    /// How many findings get a section without being named.
    pub count: usize,
    pub named: Vec<(Selector, Place)>,
}

/// The comparisons that fit every key given.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Selector {
    /// A name typed alone, which may be a locus's, a source's, a tissue's or a feature's.
    #[serde(skip)]
    pub name: Option<String>,
    /// The name of a locus.
    pub locus: Option<String>,
    /// The key or the label of either source.
    pub source: Option<String>,
    /// The id of either feature, with or without its version, or its gene symbol.
    pub feature: Option<String>,
    /// A value of a tissue column, or what `{name}` stands for in a path.
    pub tissue: Option<String>,
    /// The number of a fine-mapped signal of the pair's first source.
    pub signal1: Option<u16>,
    /// The number of a fine-mapped signal of the pair's second source.
    pub signal2: Option<u16>,
}

/// A number, or a list of names and selectors that may hold a number too.
#[derive(JsonSchema)]
#[schemars(untagged, rename = "Details")]
pub enum RawDetails {
    Count(u64),
    Name(String),
    Selector(Selector),
    List(Vec<RawDetails>),
}

impl Default for Details {
    fn default() -> Self {
        Self { count: DEFAULT_DETAILS, named: Vec::new() }
    }
}

pub(super) fn resolve(typed: RawDetails, place: &Place) -> Result<Details, Diagnostic> {
    let entries = match typed {
        RawDetails::List(list) => {
            list.into_iter().enumerate().map(|(index, it)| (it, place.at(index))).collect()
        }
        RawDetails::Name(text) => {
            return Err(place
                .error(format!(
                    "`details` must be a number or a list, but it holds the text {text:?}"
                ))
                .remedy(format!(
                    "to name a gene, a tissue or a locus, write `details: [{text}]`"
                )));
        }
        only => vec![(only, place.clone())],
    };
    let (mut count, mut named) = (None, Vec::new());
    for (entry, place) in entries {
        match entry {
            RawDetails::Count(number) if count.is_none() => count = Some(number),
            RawDetails::Name(name) => {
                named.push((Selector { name: Some(name), ..Selector::default() }, place));
            }
            RawDetails::Selector(selector) => named.push((selector, place)),
            RawDetails::Count(_) | RawDetails::List(_) => {
                return Err(place
                    .error("`details` may hold one number, and otherwise only names")
                    .remedy("write, for example, `details: [5, SORT1, {locus: \"2\"}]`"));
            }
        }
    }
    let count = count.map_or(DEFAULT_DETAILS, |it| it.try_into().unwrap_or(usize::MAX));
    if count > MOST_DETAILS || (count == 0 && named.is_empty()) {
        return Err(place
            .error(format!("`details` must be from 1 to {MOST_DETAILS}"))
            .remedy("every comparison is in results.tsv, whatever this says"));
    }
    Ok(Details { count, named })
}

impl<'de> Deserialize<'de> for RawDetails {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        parser.deserialize_any(DetailsVisitor)
    }
}

/// `#[serde(untagged)]` would lose the line of a mistake.
struct DetailsVisitor;

impl<'de> Visitor<'de> for DetailsVisitor {
    type Value = RawDetails;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a whole number such as 20, or a list of names such as [SORT1, PSRC1]")
    }

    fn visit_u64<E: de::Error>(self, count: u64) -> Result<RawDetails, E> {
        Ok(RawDetails::Count(count))
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<RawDetails, E> {
        Ok(RawDetails::Name(name.to_owned()))
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<RawDetails, A::Error> {
        Selector::deserialize(MapAccessDeserializer::new(entries)).map(RawDetails::Selector)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<RawDetails, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(RawDetails::List)
    }
}
