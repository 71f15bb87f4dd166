//! The columns that describe a row's gene or protein: its symbol and its tissue.

use foldhash::HashMap;

use super::assign::Assigner;
use super::names;
use crate::spec::Role::*;

impl Assigner<'_> {
    /// A symbol must stay the same while the feature does. Otherwise it is the variant's nearest gene.
    pub fn choose_symbol(&mut self) {
        let Some(feature) = self.columns.get(Feature) else { return };
        let header = self.header;
        let follows_feature = |column: &usize| {
            let mut symbols = HashMap::default();
            let mut rows = header.cells(feature).zip(header.cells(*column));
            rows.all(|(id, symbol)| *symbols.entry(id).or_insert(symbol) == symbol)
        };
        let holds_ids = |column: usize| header.values(column).all(|it| it.starts_with("ENS"));
        // A table of several diseases has no gene of its own, whatever genes it names.
        let is_molecular =
            !self.is_called(Feature, "phenotype pheno trait") || self.has_qtl_marks();
        let candidates = names::SYMBOLS.split_ascii_whitespace().filter_map(|name| {
            let is_the_feature = self.names[feature] == name && name != "gene";
            if is_the_feature { Some(feature) } else { self.free_called(name) }
        });
        let mut candidates = candidates.filter(|&column| is_molecular && !holds_ids(column));
        let symbol = candidates.find(follows_feature);
        self.settle(Symbol, symbol);
    }

    /// Returns whether it took a column such as `context`, which only each locus's rows can confirm.
    pub fn choose_vague_tissue(&mut self) -> bool {
        if self.columns.has(Feature) {
            self.settle(Tissue, self.free_called(names::VAGUE_TISSUES));
        }
        self.is_called(Tissue, names::VAGUE_TISSUES)
    }

    pub fn has_qtl_marks(&self) -> bool {
        self.names.iter().any(|name| names::is_in(names::QTL_MARKS, name))
    }
}
