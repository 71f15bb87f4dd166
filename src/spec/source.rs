//! A checked source: where one trait's Bayes factors come from.

use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::de::DeserializeSeed;
use serde::{Deserialize, Deserializer, Serialize};

use super::shapes::{TextRefusal, TextVisitor};
use super::{FeatureList, InputPath, Place, Role};
use crate::genome::{Build, Chromosome};
use crate::prior::Prior;

#[derive(Clone, Debug)]
pub struct SourceSpec {
    /// `SOURCE`, or `SOURCE/NAME` for one match of a `{name}` path.
    pub name: String,
    /// The key under `sources`, which several matches share.
    pub key: String,
    pub label: String,
    pub origin: Option<String>,
    pub data: Data,
    pub kind: Option<TraitType>,
    pub sd: Option<f64>,
    pub n: Option<f64>,
    pub cases: Option<f64>,
    /// `None` where the conventional value applies.
    pub effect_sd: Option<Prior>,
    /// The build of the file, before any `liftover`.
    pub build: Option<Build>,
    pub liftover: Option<InputPath>,
    pub ld: Option<Ld>,
    pub ld_sample: LdSample,
    pub place: Place,
}

impl SourceSpec {
    /// What `{name}` stands for in its path.
    pub fn member(&self) -> Option<&str> {
        self.name.strip_prefix(&self.key)?.strip_prefix('/')
    }

    /// The label that all of the files of a `{name}` path have in common.
    pub fn family_label(&self) -> &str {
        let stem = self.member().and_then(|member| self.label.strip_suffix(member));
        stem.and_then(|it| it.strip_suffix(": ").or(it.strip_suffix('/'))).unwrap_or(&self.label)
    }

    /// A trait that a table of published posteriors names.
    pub fn without_data(name: String, key: String, label: String, place: Place) -> Self {
        Self {
            name,
            key,
            label,
            origin: None,
            data: Data::Inline(Inline { bayes_factors: Vec::new(), variants: Some(Vec::new()) }),
            kind: None,
            sd: None,
            n: None,
            cases: None,
            effect_sd: None,
            build: None,
            liftover: None,
            ld: None,
            ld_sample: LdSample::default(),
            place,
        }
    }

    /// The declared `effect_sd`, or the conventional one for the trait's type.
    pub fn effect_sd_value(&self) -> f64 {
        self.effect_sd.as_ref().map_or(self.conventional_effect_sd(), Prior::value)
    }

    pub fn conventional_effect_sd(&self) -> f64 {
        if self.kind == Some(TraitType::CaseControl) { 0.2 } else { 0.15 }
    }
}

#[derive(Clone, Debug)]
pub enum Data {
    Inline(Inline),
    Table(TableSpec),
    Cohort(CohortSpec),
}

#[derive(Clone, Debug)]
pub struct Inline {
    pub bayes_factors: Vec<f64>,
    pub variants: Option<Vec<String>>,
}

#[derive(Clone, Debug)]
pub struct TableSpec {
    /// One file, or one for each chromosome.
    pub files: Vec<(Option<Chromosome>, InputPath)>,
    pub columns: IndexMap<Role, String>,
    pub sheet: Option<String>,
    pub features: Arc<FeatureList>,
    /// In lower case.
    pub sha256: Option<String>,
    /// The table that its name and path were taken from.
    pub name_table: Option<InputPath>,
}

#[derive(Clone, Debug)]
pub struct CohortSpec {
    pub genotypes: InputPath,
    pub phenotypes: Vec<InputPath>,
    pub trait_column: String,
    pub covariates: Vec<String>,
    pub model: CohortModel,
    pub kinship: Option<InputPath>,
    pub partition: bool,
    pub families: Option<String>,
}

/// Paths as typed, since they may hold `{locus}` and `{chr}`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Ld {
    Matrix { file: String, variants: Option<String> },
    Genotypes(String),
}

/// The people that a source's LD comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LdSample {
    pub n: Option<f64>,
    /// Whether they are the study's own, which makes the LD exact.
    pub in_sample: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum TraitType {
    Quantitative,
    CaseControl,
}

impl<'de> Deserialize<'de> for TraitType {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        let parse = |text: &str| match &*text.to_ascii_lowercase().replace(['_', ' ', '/'], "-") {
            // The short forms are those of R's coloc.
            "quantitative" | "quant" => Ok(Self::Quantitative),
            "case-control" | "cc" => Ok(Self::CaseControl),
            _ => Err(TextRefusal::NotAmong(&["case-control", "quantitative"])),
        };
        TextVisitor { expected: "`quantitative` or `case-control`", parse }.deserialize(parser)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CohortModel {
    #[default]
    Mixed,
    Linear,
}
