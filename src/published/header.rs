//! Which column of a published table holds what.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use crate::diagnostic::{Diagnostic, Result, listed, suggest};
use crate::source::{WholeTable, normalised};
use crate::spec::Published;
use crate::spec::PublishedColumn::{self, *};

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
pub type Columns = BTreeMap<PublishedColumn, Vec<usize>>;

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

pub fn assign(table: &WholeTable, published: &Published) -> Result<Columns> {
    let names: Vec<String> = table.names.iter().map(|name| normalised(name)).collect();
    let mut columns = Columns::new();
    for (&column, headers) in &published.columns {
        let find = |header: &String| {
            let exact = table.names.iter().position(|name| name == header);
            exact.or_else(|| names.iter().position(|name| *name == normalised(header))).ok_or_else(
                || {
                    let cause = format!("{} has no column `{header}`", published.file.shown);
                    let error = published.place.at("columns").at(column).error(cause);
                    error.remedy(suggest(header, &table.names))
                },
            )
        };
        columns.insert(column, headers.iter().map(find).collect::<Result<_>>()?);
    }
    let is_free =
        |columns: &Columns, place: usize| !columns.values().flatten().any(|&it| it == place);

    // With H4 named by hand, `PP.H3.abf` may belong to another analysis than `PP.H4.susie` does.
    let model = columns.get(&H4).map(|places| without_digits(&names[places[0]]));
    let is_unusual =
        columns.get(&H4).is_some_and(|it| hypothesis_named(&table.names[it[0]]).is_none());
    for (number, column) in PublishedColumn::POSTERIORS.into_iter().enumerate().rev() {
        let fits = |&place: &usize| {
            let is_alike = model.as_ref().is_none_or(|it| *it == without_digits(&names[place]));
            let is_named = hypothesis_named(&table.names[place]) == Some(number);
            let is_sibling =
                model.is_some() && is_alike && names[place].contains(&number.to_string());
            is_free(&columns, place) && (is_sibling || (is_named && (is_alike || is_unusual)))
        };
        let found: Vec<usize> = (0..names.len()).filter(fits).collect();
        if columns.contains_key(&column) || found.is_empty() {
            continue;
        }
        if let [first, _, ..] = found[..] {
            let rivals: Vec<String> =
                found.iter().map(|&it| format!("`{}`", table.names[it])).collect();
            let error = table.header_error(format!("{} could each be {column}", listed(&rivals)));
            let example = format!("columns: {{{column}: \"{}\"}}", table.names[first]);
            return Err(
                error.remedy(format!("say which to read, as `{example}` under `published`"))
            );
        }
        columns.insert(column, found);
    }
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

fn without_digits(name: &str) -> String {
    name.replace(|it: char| it.is_numeric(), "")
}

/// gpu-coloc's `signal1` is a name, and that of `results.tsv` a number.
fn can_hold(table: &WholeTable, place: usize, column: PublishedColumn) -> bool {
    let is_count = |cell: &str| cell.parse::<f64>().is_ok_and(|it| it.fract() == 0.0);
    ![Signal1, Signal2, Variants].contains(&column)
        || table.column(place).flatten().all(|cell| is_count(&cell.replace(',', "")))
}

fn no_h4(table: &WholeTable) -> Diagnostic {
    let headers: Vec<String> = table.names.iter().take(30).map(|it| format!("`{it}`")).collect();
    let cause = format!(
        "no column is known to hold H4, the probability of a shared variant; the columns are {}",
        listed(&headers)
    );
    table.header_error(cause).remedy("name that column, as `columns: {H4: …}` under `published`")
}
