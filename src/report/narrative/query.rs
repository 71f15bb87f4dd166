//! What a narrative asks for, as in `finding(gene="RBMS1")` or `results(verdict="holds")`.

use strum::VariantArray;
use tera::{Error, Kwargs, TeraResult};

use crate::diagnostic::suggest;

/// Which table is searched.
#[derive(Clone, Copy, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum RowKind {
    Comparison,
    Finding,
}

/// A name without a number fits either trait.
#[derive(Clone, Copy, PartialEq, Eq, Hash, strum::Display, strum::EnumString, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Argument {
    Locus,
    Source,
    Source1,
    Source2,
    Gene,
    Feature,
    Feature1,
    Feature2,
    Tissue,
    Signal1,
    Signal2,
    Verdict,
    Conclusion,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Query {
    pub kind: RowKind,
    pub wanted: Vec<(Argument, String)>,
    pub wants_one: bool,
}

/// A function that a narrative can call.
#[derive(Clone, Copy)]
pub struct Function {
    pub name: &'static str,
    pub kind: RowKind,
    /// Whether it gives a single row, and not a list.
    pub wants_one: bool,
}

pub const FUNCTIONS: [Function; 4] = [
    Function { name: "result", kind: RowKind::Comparison, wants_one: true },
    Function { name: "results", kind: RowKind::Comparison, wants_one: false },
    Function { name: "finding", kind: RowKind::Finding, wants_one: true },
    Function { name: "findings", kind: RowKind::Finding, wants_one: false },
];

impl Query {
    pub fn new(kind: RowKind, wants_one: bool, arguments: &Kwargs) -> TeraResult<Self> {
        let mut wanted = Vec::new();
        for (key, value) in arguments.iter() {
            let key = key.as_str().unwrap_or_default();
            let Ok(argument) = key.parse() else {
                let remedy = suggest(key, Argument::VARIANTS.iter().map(Argument::to_string));
                return Err(Error::message(format!("there is no argument `{key}`; {remedy}")));
            };
            wanted.push((argument, value.to_string()));
        }
        Ok(Self { kind, wanted, wants_one })
    }
}
