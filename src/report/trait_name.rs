//! What a reader calls one trait of a comparison.

use crate::per_trait::Trait;
use crate::phrases::phrase;
use crate::results::{Annotation, Finding, Side};
use crate::source::Feature;
use crate::spec::{SourceSpec, TraitType};

/// The parts of a name such as `SORT1 in Liver (Expression, signal 2)`.
#[derive(Clone, Copy, PartialEq)]
pub struct TraitName<'a> {
    /// The source's label, less what `{name}` stands for in its path.
    pub label: &'a str,
    /// The feature's id in its file.
    pub id: Option<&'a str>,
    /// The feature's gene symbol, or else its id.
    pub gene: Option<&'a str>,
    /// From a tissue column, or what `{name}` stands for.
    pub tissue: Option<&'a str>,
    pub signal: Option<u16>,
    pub is_case_control: bool,
}

impl<'a> TraitName<'a> {
    pub fn new(
        source: &'a SourceSpec,
        of: &'a Side,
        side: Trait,
        finding: Option<&'a Finding>,
        genes: &'a Annotation,
    ) -> Self {
        let (id, tissue) = match of.feature.rsplit_once(Feature::TISSUE_MARK) {
            Some((id, tissue)) => (id, Some(tissue)),
            None => (&*of.feature, finding.and_then(|it| it.tissues[side].as_deref())),
        };
        // A table with tissues and no genes names each feature after its tissue.
        let id = Some(id).filter(|id| !id.is_empty() && Some(*id) != tissue);
        let symbol = finding.and_then(|it| it.genes[side].as_deref());
        Self {
            label: if tissue.is_some() { &source.label } else { source.family_label() },
            id,
            gene: symbol.or_else(|| genes.symbol(id?)).or(id),
            tissue: tissue.or(source.member()),
            signal: of.signal,
            is_case_control: source.kind == Some(TraitType::CaseControl),
        }
    }

    #[must_use]
    pub fn without_signal(self) -> Self {
        Self { signal: None, ..self }
    }

    /// `SORT1 in Liver`, or the label of a source that is one trait.
    pub fn short(&self) -> String {
        match (self.gene, self.tissue) {
            (Some(gene), Some(tissue)) => phrase!("name.gene-in-tissue", gene, tissue),
            (Some(only), None) | (None, Some(only)) => only.to_owned(),
            (None, None) => self.label.to_owned(),
        }
    }

    pub fn full(&self) -> String {
        let mut rest = Vec::new();
        if self.gene.or(self.tissue).is_some_and(|it| it != self.label) {
            rest.push(self.label.to_owned());
        }
        if let Some(signal) = self.signal {
            rest.push(phrase!("name.signal", signal));
        }
        if rest.is_empty() {
            self.short()
        } else {
            format!("{} ({})", self.short(), rest.join(", "))
        }
    }

    /// Whether an allele must be said to raise "the risk of" it.
    pub fn needs_risk(&self) -> bool {
        let label = self.label.to_lowercase();
        self.is_case_control && !label.contains("risk") && !label.contains("odds")
    }
}
