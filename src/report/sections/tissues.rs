//! One trait against the same genes in several tissues: a sentence and a row for each gene, and a grid.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::findings_table::direction_words;
use super::outline::Outline;
use crate::per_trait::Trait;
use crate::report::document::{Block, Cell, Style, Table, Text, text};
use crate::report::numbers::{count, extremes, percent, with_range};
use crate::report::sentences;
use crate::report::subject::Subject;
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
    let other = side.other();
    let (comparison, traits) = (finding.comparison, finding.traits);
    (
        comparison.locus,
        side,
        finding.names[side].tissue.map(|_| &traits[side].key),
        &traits[other].name,
        &comparison.sides[other].feature,
    )
}

#[derive(Serialize)]
struct GeneFacts<'a> {
    other: String,
    gene: &'a str,
    label: Option<&'a str>,
    unit: &'static str,
    locus: String,
    shared: Vec<&'a str>,
    prior_dependent: Vec<&'a str>,
    /// How many tissues were tested, if every finding is listed.
    tissues: Option<usize>,
    are_all_claims_listed: bool,
    best: &'a str,
    h4: Option<String>,
    variant: Option<String>,
    /// The tissues in which the direction is the reverse of that in the best.
    reversed: Vec<&'a str>,
    caveats: Vec<String>,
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
        let facts = GeneFacts {
            other: best.stated_name(self.side.other()),
            gene: self.name(),
            label: self.label(),
            unit: self.unit(),
            locus: best.locus_name(),
            shared: self.tissues_with(Conclusion::Shared),
            prior_dependent: self.tissues_with(Conclusion::PriorDependent),
            tissues: outline.is_complete().then_some(self.findings.len()),
            are_all_claims_listed: outline.claims <= outline.findings.len() as u64,
            best: self.tissue(best),
            h4: best.sensitivity().map(|it| with_range(it.h4(), percent)),
            variant: sentences::variant_clause(&without_tissue),
            reversed: reversed.into_iter().map(|it| self.tissue(it)).collect(),
            caveats: sentences::caveats(best),
        };
        text![best.badge(), " ", template!("sections/tissues.md", "statement").fill(&facts).text()]
    }
}

/// A row for each gene: in how many tissues it has each conclusion, and its best tissue.
pub fn roll_up(outline: &Outline<'_>) -> Vec<Block> {
    let genes = genes(outline);
    let Some(first) = genes.first() else { return Vec::new() };
    let grids_differ =
        genes.iter().any(|it| grid_key(it.best(), it.side) != grid_key(first.best(), first.side));
    let rows = genes.iter().take(MOST_ROLLED_UP).map(|gene| {
        let best = gene.best();
        let mut name = Text::from(gene.name());
        if grids_differ {
            let other = best.names[gene.side.other()].short();
            let label = gene.label().map(|label| format!("{label}, ")).unwrap_or_default();
            name.push(Text::styled(
                Style::Aside,
                format!("{label}with {other} at {}", best.locus.name),
            ));
        }
        let counted = [Conclusion::Shared, Conclusion::PriorDependent, Conclusion::Distinct]
            .map(|it| gene.tissues_with(it).len());
        let rest = gene.findings.len() - counted.iter().sum::<usize>();
        let [same, opposite] =
            [Direction::Same, Direction::Opposite].map(|it| gene.claims_with(it).count());
        if same + opposite > 0 {
            let directions = match (same, opposite) {
                (_, 0) => direction_words(Direction::Same).to_owned(),
                (0, _) => direction_words(Direction::Opposite).to_owned(),
                _ => format!("same direction in {same}, opposite in {opposite}"),
            };
            name.push(Text::styled(Style::Aside, directions));
        }
        let mut row: Vec<Cell> = vec![name.into()];
        row.extend(counted.into_iter().chain([rest]).map(|it| Cell::keyed(count(it), it as f64)));
        row.push(outline.link(best, gene.tissue(best)).into());
        row.push(match best.sensitivity().map(|it| it.h4()) {
            Some(h4) => {
                let range = Text::styled(Style::Aside, extremes(h4, percent));
                Cell::keyed(text![percent(h4.value), range], h4.value)
            }
            None => Cell::keyed("–", f64::NAN),
        });
        row
    });
    let table =
        Table::new("by-gene", "").column("Gene").numbers("Shared").numbers("Prior-dependent");
    let table = table.numbers("Distinct").numbers("Other").column(format!("Best {}", first.unit()));
    let table = table.numbers("H4 and its range").sortable().rows(rows);
    let facts = serde_json::json!({
        "unit": first.unit(),
        "genes": genes.len(),
        "shown": genes.len().min(MOST_ROLLED_UP),
        "is_complete": outline.is_complete(),
    });
    template!("sections/tissues.md", "roll-up").fill(&facts).place("table", [table]).blocks()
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
    let facts = serde_json::json!({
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
    let cell = |gene: &GeneAcrossTissues<'_, '_>, tissue: &str| {
        let Some(finding) = gene.findings.iter().find(|it| gene.tissue(it) == tissue) else {
            return Text::from("–");
        };
        let Some(h4) = finding.sensitivity().map(|it| it.h4()) else { return finding.badge() };
        let value = outline.link(finding, percent(h4.value));
        text![finding.badge(), " ", value, Text::styled(Style::Aside, extremes(h4, percent))]
    };
    let rows = tissues.iter().map(|&tissue| {
        [Text::from(tissue)].into_iter().chain(genes.iter().map(move |gene| cell(gene, tissue)))
    });
    let mut table = Table::new(&format!("by-tissue-{number}"), "")
        .column(if genes[0].label().is_some() { "Tissue" } else { "Source" });
    table.is_grid = true;
    for gene in genes {
        table = table.column(gene.name());
    }
    let (best, side) = (genes[0].best(), genes[0].side);
    let facts = serde_json::json!({
        "other": best.stated_name(side.other()),
        "label": genes[0].label(),
        "unit": genes[0].unit(),
        "locus": best.locus_name(),
    });
    template!("sections/tissues.md", "grid")
        .fill(&facts)
        .place("table", [table.rows(rows)])
        .blocks()
}
