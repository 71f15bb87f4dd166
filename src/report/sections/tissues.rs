//! One trait against the same genes in several tissues: a sentence and a row for each gene, and a grid.

use indexmap::{IndexMap, IndexSet};
use serde_json::json;

use super::outline::Outline;
use crate::per_trait::Trait;
use crate::phrases::phrase;
use crate::report::document::{Block, DASH, Table, TableCell, TableRow, Text, row, text};
use crate::report::numbers::{count, extremes, percent};
use crate::report::sentences;
use crate::report::subject::{Subject, badge};
use crate::report::wording::template;
use crate::results::{Conclusion, Direction};

/// More columns than this do not fit a page.
const GENES_A_GRID: usize = 6;
const MOST_GRIDS: usize = 6;
const MOST_ROLLED_UP: usize = 50;
/// Sources that the spec lists one by one are set side by side like tissues from this many.
const FEWEST_SOURCES: usize = 3;

/// The findings of one gene with one other trait at one locus, in two or more tissues.
pub struct GeneAcrossTissues<'o, 'a> {
    /// The side that the gene is on.
    side: Trait,
    /// The best first.
    findings: Vec<&'o Subject<'a>>,
}

/// The gene with the best finding first.
pub fn genes<'o, 'a>(outline: &'o Outline<'a>) -> Vec<GeneAcrossTissues<'o, 'a>> {
    let mut genes: IndexMap<_, GeneAcrossTissues<'_, '_>> = IndexMap::new();
    for finding in &outline.findings {
        let with_genes = Trait::BOTH.into_iter().filter(|&side| finding.names[side].id.is_some());
        let Some(side) = with_genes.max_by_key(|&side| finding.names[side].tissue.is_some()) else {
            continue;
        };
        let key = (grid_key(finding, side), finding.names[side].id);
        genes
            .entry(key)
            .or_insert(GeneAcrossTissues { side, findings: Vec::new() })
            .findings
            .push(finding);
    }
    let is_wide = |gene: &GeneAcrossTissues<'_, '_>| {
        gene.findings.len() >= if gene.label().is_some() { 2 } else { FEWEST_SOURCES }
    };
    genes.into_values().filter(is_wide).collect()
}

/// What the genes of one grid have in common: the locus, their source and the other trait.
fn grid_key<'a>(finding: &Subject<'a>, side: Trait) -> impl Eq + std::hash::Hash + use<'a> {
    let source = finding.names[side].tissue.map(|_| &finding.traits[side].key);
    (finding.comparison.locus, side, source, finding.trait_key(side.other()))
}

impl<'o, 'a> GeneAcrossTissues<'o, 'a> {
    pub fn best(&self) -> &'o Subject<'a> {
        self.findings[0]
    }

    pub fn claims(&self) -> impl Iterator<Item = &'o Subject<'a>> {
        self.findings.iter().copied().filter(|it| it.conclusion().claims_sharing())
    }

    fn name(&self) -> &'a str {
        self.best().names[self.side].gene.unwrap_or_default()
    }

    fn tissue(&self, finding: &Subject<'a>) -> &'a str {
        finding.names[self.side].tissue.unwrap_or(finding.names[self.side].label)
    }

    /// The label of its one source. `None` where each of its findings has a source of its own.
    fn label(&self) -> Option<&'a str> {
        let name = self.best().names[self.side];
        name.tissue.map(|_| name.label)
    }

    fn unit(&self) -> &'static str {
        if self.label().is_some() { "tissue" } else { "source" }
    }

    fn tissues_with(&self, conclusion: Conclusion) -> Vec<&'a str> {
        let findings = self.findings.iter().filter(|it| it.conclusion() == conclusion);
        findings.map(|it| self.tissue(it)).collect()
    }

    fn claims_with(&self, direction: Direction) -> impl Iterator<Item = &'o Subject<'a>> {
        self.claims().filter(move |it| it.shared().is_some_and(|it| it.direction == direction))
    }

    /// One sentence for all of its tissues. Its best finding must claim a shared variant.
    pub fn statement(&self, outline: &Outline<'_>) -> Text {
        let best = self.best();
        let reversed = match best.shared().map(|it| it.direction) {
            Some(Direction::Same) => self.claims_with(Direction::Opposite).collect(),
            Some(Direction::Opposite) => self.claims_with(Direction::Same).collect(),
            _ => Vec::new(),
        };
        let mut without_tissue = *best;
        without_tissue.names[self.side].tissue = None;
        let facts = json!({
            "other": best.stated_name(self.side.other()),
            "gene": self.name(),
            "label": self.label(),
            "unit": self.unit(),
            "locus": best.locus_name(),
            "shared": self.tissues_with(Conclusion::Shared),
            "prior_dependent": self.tissues_with(Conclusion::PriorDependent),
            // How many were tested, which is known only if every finding is listed.
            "tissues": outline.is_complete().then_some(self.findings.len()),
            "are_all_claims_listed": outline.claims <= outline.findings.len() as u64,
            "best": self.tissue(best),
            "h4": best.h4_with_range(),
            "variant": sentences::variant_clause(&without_tissue),
            "reversed": Vec::from_iter(reversed.into_iter().map(|it| self.tissue(it))),
            "caveats": sentences::caveats(best),
        });
        let sentence = template!("sections/tissues.md", "statement").fill(&facts).text();
        text![badge(best.conclusion()), " ", sentence]
    }

    /// In how many tissues it has each conclusion, and its best tissue.
    fn row(&self, outline: &Outline<'_>, names_the_other_trait: bool) -> TableRow {
        let best = self.best();
        let mut name = Text::from(self.name());
        if names_the_other_trait {
            let label = self.label().map(|label| format!("{label}, ")).unwrap_or_default();
            let other = best.names[self.side.other()].short();
            name.push(Text::aside(label + &phrase!("genes.with", other, locus = best.locus.name)));
        }
        match [Direction::Same, Direction::Opposite].map(|it| self.claims_with(it).count()) {
            [0, 0] => {}
            [_, 0] => name.push(Text::aside(Direction::Same.in_words())),
            [0, _] => name.push(Text::aside(Direction::Opposite.in_words())),
            [same, opposite] => name.push(Text::aside(phrase!("direction.mixed", same, opposite))),
        }
        let counted = [Conclusion::Shared, Conclusion::PriorDependent, Conclusion::Distinct]
            .map(|it| self.tissues_with(it).len());
        let rest = self.findings.len() - counted.iter().sum::<usize>();
        let mut row = row![name];
        for tissues in counted.into_iter().chain([rest]) {
            row.push(TableCell::keyed(count(tissues), tissues as f64));
        }
        row.push(outline.link(best, self.tissue(best)).into());
        row.push(match best.h4() {
            Some(h4) => {
                let range = Text::aside(extremes(h4, percent));
                TableCell::keyed(text![percent(h4.value), range], h4.value)
            }
            None => TableCell::without_number(),
        });
        row
    }

    fn grid_cell(&self, outline: &Outline<'_>, tissue: &str) -> Text {
        let Some(finding) = self.findings.iter().find(|it| self.tissue(it) == tissue) else {
            return DASH.into();
        };
        let badge = badge(finding.conclusion());
        let Some(h4) = finding.h4() else { return badge };
        let value = outline.link(finding, percent(h4.value));
        text![badge, " ", value, Text::aside(extremes(h4, percent))]
    }
}

/// The summary's table with a row for each gene.
pub fn roll_up(outline: &Outline<'_>) -> Vec<Block> {
    let genes = genes(outline);
    let Some(first) = genes.first() else { return Vec::new() };
    let grids_differ =
        genes.iter().any(|it| grid_key(it.best(), it.side) != grid_key(first.best(), first.side));
    let rows = genes.iter().take(MOST_ROLLED_UP).map(|gene| gene.row(outline, grids_differ));
    let facts = json!({
        "unit": first.unit(),
        "genes": genes.len(),
        "shown": rows.len(),
        "is_complete": outline.is_complete(),
    });
    let table = Table::new("by-gene", rows.collect()).sortable();
    template!("sections/tissues.md", "roll-up").fill(&facts).table("table", table).blocks()
}

/// The grids of genes by tissues, those with the best findings first.
pub fn section(outline: &Outline<'_>) -> Vec<Block> {
    let genes = genes(outline);
    let mut by_locus: IndexMap<_, Vec<&GeneAcrossTissues<'_, '_>>> = IndexMap::new();
    for gene in &genes {
        by_locus.entry(grid_key(gene.best(), gene.side)).or_default().push(gene);
    }
    let mut grids: Vec<_> =
        by_locus.values().flat_map(|genes| genes.chunks(GENES_A_GRID)).collect();
    if grids.is_empty() {
        return Vec::new();
    }
    grids.sort_by_key(|genes| genes[0].best().conclusion());
    let with_signal =
        grids.iter().filter(|it| it[0].best().conclusion() != Conclusion::NoSignal).count();
    grids.truncate(with_signal.clamp(1, MOST_GRIDS));
    let facts = json!({
        "unit": genes[0].unit(),
        "left_out": genes.len() - grids.iter().map(|it| it.len()).sum::<usize>(),
        "is_complete": outline.is_complete(),
    });
    let tables = grids.iter().zip(1..).flat_map(|(genes, number)| grid(outline, genes, number));
    template!("sections/tissues.md").fill(&facts).place("grids", tables).blocks()
}

fn grid(outline: &Outline<'_>, genes: &[&GeneAcrossTissues<'_, '_>], number: usize) -> Vec<Block> {
    let mut tissues: IndexSet<&str> =
        genes.iter().flat_map(|gene| gene.findings.iter().map(|it| gene.tissue(it))).collect();
    let sharing: IndexSet<&str> =
        genes.iter().flat_map(|gene| gene.claims().map(|it| gene.tissue(it))).collect();
    tissues.sort_by_key(|tissue| (!sharing.contains(tissue), tissue.to_lowercase()));
    let mut table =
        Table { is_grid: true, ..Table::new(&format!("by-tissue-{number}"), Vec::new()) };
    for tissue in tissues {
        let mut row = row![tissue];
        row.extend(genes.iter().map(|gene| gene.grid_cell(outline, tissue).into()));
        table.rows.push(row);
    }
    let (best, side) = (genes[0].best(), genes[0].side);
    let facts = json!({
        "other": best.stated_name(side.other()),
        "label": genes[0].label(),
        "unit": genes[0].unit(),
        "locus": best.locus_name(),
        "genes": Vec::from_iter(genes.iter().map(|gene| gene.name())),
    });
    template!("sections/tissues.md", "grid").fill(&facts).table("table", table).blocks()
}
