//! Which column of a published table holds what.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::number::whole_number;
use crate::diagnostic::{Diagnostic, Result, listed, suggest};
use crate::source::normalised;
use crate::spec::Published;
use crate::spec::PublishedColumn::{self, *};
use crate::text::WholeTable;

/// Headers without case or punctuation, the most trusted first. `a+b` is one name made of two
/// columns. They are those of coloc, gpu-coloc, Open Targets, the eQTL Catalogue and `results.tsv`.
#[rustfmt::skip]
const KNOWN: [(PublishedColumn, &str); 13] = [
    (Signal1, "signal1 idx1"),
    (Signal2, "signal2 idx2"),
    (Locus, "locus locusname locusid region gwaslocus leadvariant leadsnp indexsnp indexvariant \
        sentinel gwaslead gwassnp variant variantid snp rsid lead1 leftstudylocusid \
        leftchrom+leftpos chromosome+position chr+pos"),
    (Source1, "source1 trait1 gwasid gwas gwastrait leftstudy leftstudyid disease outcome trait"),
    (Source2, "source2 trait2 qtlsubset rightstudy+rightbiofeature rightstudy rightstudyid tissue \
        celltype qtlgroup qtldataset qtl exposure rightstudytype"),
    (Feature1, "feature1 signal1"),
    (Gene1, "gene1"),
    (Gene2, "gene2 genesymbol symbol hgncsymbol genename"),
    (Feature2, "feature2 signal2 feature moleculartraitid phenotypeid rightphenotype rightgeneid \
        rightstudylocusid geneid ensemblid gene protein probe"),
    (Variants, "variants nsnps nsnp nvariants nvars colocnvars numbercolocalisingvariants \
        numberofsnps numberofvariants"),
    (P1, "p1 priorp1"),
    (P2, "p2 priorp2"),
    (P12, "p12 priorp12"),
];

/// The places of the columns that hold each thing.
pub type ColumnPlaces = BTreeMap<PublishedColumn, Vec<usize>>;

/// Whether a header is one of those that tell the header line from a title.
pub fn is_known(header: &str, mapped: &IndexMap<PublishedColumn, Vec<String>>) -> bool {
    let name = normalised(header);
    hypothesis_named(header).is_some()
        || KNOWN.iter().any(|(_, names)| names.split([' ', '+']).any(|known| known == name))
        || mapped.values().flatten().any(|own| normalised(own) == name)
}

/// The number of the hypothesis in a header such as `PP.H4.abf`, `PP4`, `coloc_h4` or `PP (H4)`.
fn hypothesis_named(header: &str) -> Option<usize> {
    const AROUND: [&str; 9] =
        ["posterior", "probability", "prob", "coloc", "susie", "abf", "percent", "for", "of"];
    // `H4/H3` and `H3+H4` have two digits, and `log(H4)` a word that is left over.
    let mut name = normalised(header);
    for word in AROUND {
        name = name.replace(word, "");
    }
    let digit = ["pph", "pp", "ph", "h"].into_iter().find_map(|stem| name.strip_prefix(stem))?;
    let digit = digit.strip_suffix("pp").unwrap_or(digit);
    ["0₀", "1₁", "2₂", "3₃", "4₄"]
        .iter()
        .position(|it| digit.chars().count() == 1 && it.contains(digit))
}

/// The spec's own `columns` come first, then the posteriors, and then the other known headers.
pub fn assign(table: &WholeTable, published: &Published) -> Result<ColumnPlaces> {
    let names: Vec<String> = table.names.iter().map(|name| normalised(name)).collect();
    let mut columns = ColumnPlaces::new();
    for (&column, headers) in &published.columns {
        for header in headers {
            let exact = table.place_of(header);
            let Some(place) =
                exact.or_else(|| names.iter().position(|it| *it == normalised(header)))
            else {
                let cause = format!("{} has no column `{header}`", published.file.shown);
                let error = published.place.at("columns").at(column).error(cause);
                return Err(error.remedy(suggest(header, &table.names)));
            };
            columns.entry(column).or_default().push(place);
        }
    }
    assign_posteriors(table, &names, &mut columns)?;
    if !columns.contains_key(&H4) {
        return Err(no_h4(table));
    }

    for (column, alternatives) in KNOWN {
        let place_of = |name: &str| {
            let place = names.iter().position(|own| own == name)?;
            (is_free(&columns, place) && can_hold(table, place, column)).then_some(place)
        };
        let places_of = |name: &str| name.split('+').map(place_of).collect::<Option<Vec<_>>>();
        if let Some(places) = alternatives.split(' ').find_map(places_of) {
            columns.entry(column).or_insert(places);
        }
    }
    // A symbol with no id beside it is the only name that its gene has.
    for (gene, feature) in [(Gene1, Feature1), (Gene2, Feature2)] {
        if let Some(places) = columns.get(&gene).cloned() {
            columns.entry(feature).or_insert(places);
        }
    }
    // In a paper's table, `P1` and `P2` are usually the p-values of the two traits.
    if !columns.contains_key(&P12) {
        columns.retain(|it, _| ![P1, P2].contains(it) || published.columns.contains_key(it));
    }
    Ok(columns)
}

/// `names` are the table's headers without case or punctuation.
fn assign_posteriors(
    table: &WholeTable,
    names: &[String],
    columns: &mut ColumnPlaces,
) -> Result<()> {
    // With H4 named by hand, `PP.H3.abf` may belong to another analysis than `PP.H4.susie` does.
    let chosen_h4 = columns.get(&H4).map(|places| places[0]);
    let holds = |place: usize, hypothesis: usize| {
        let is_named = hypothesis_named(&table.names[place]) == Some(hypothesis);
        let Some(h4) = chosen_h4 else { return is_named };
        if without_digits(&names[place]) == without_digits(&names[h4]) {
            is_named || names[place].contains(&hypothesis.to_string())
        } else {
            is_named && hypothesis_named(&table.names[h4]).is_none()
        }
    };
    for (hypothesis, column) in PublishedColumn::POSTERIORS.into_iter().enumerate().rev() {
        let fits = |&place: &usize| is_free(columns, place) && holds(place, hypothesis);
        let found: Vec<usize> = (0..names.len()).filter(fits).collect();
        if columns.contains_key(&column) || found.is_empty() {
            continue;
        }
        if let [first, _, ..] = found[..] {
            let rivals: Vec<String> =
                found.iter().map(|&it| format!("`{}`", table.names[it])).collect();
            let cause = format!("{} could each be {column}", listed(&rivals));
            let example = format!("columns: {{{column}: \"{}\"}}", table.names[first]);
            let remedy = format!("say which to read, as `{example}` under `published`");
            return Err(table.header_error(cause).remedy(remedy));
        }
        columns.insert(column, found);
    }
    Ok(())
}

/// Whether a column of the table is not yet read as anything.
pub fn is_free(columns: &ColumnPlaces, place: usize) -> bool {
    !columns.values().flatten().any(|&used| used == place)
}

fn without_digits(name: &str) -> String {
    name.replace(|it: char| it.is_numeric(), "")
}

/// gpu-coloc's `signal1` is a name, and that of `results.tsv` a number.
fn can_hold(table: &WholeTable, place: usize, column: PublishedColumn) -> bool {
    ![Signal1, Signal2, Variants].contains(&column)
        || table.column(place).flatten().all(|cell| whole_number(cell).is_some())
}

fn no_h4(table: &WholeTable) -> Diagnostic {
    let headers: Vec<String> = table.names.iter().take(30).map(|it| format!("`{it}`")).collect();
    let cause = format!(
        "no column is known to hold H4, the probability of a shared variant; the columns are {}",
        listed(&headers)
    );
    table.header_error(cause).remedy("name that column, as `columns: {H4: …}` under `published`")
}
