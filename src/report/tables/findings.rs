//! `findings.tsv`: one row for each locus, pair and pair of features.

use super::row::{Cell, write_notes};
use super::tsv::Tsv;
use crate::results::{Effect, Finding, Locus, Side};
use crate::spec::Analysis;

#[rustfmt::skip]
pub const FINDING_COLUMNS: [&str; 25] = [
    "locus", "source1", "feature1", "source2", "feature2", "gene1", "gene2",
    "signal1", "signal2", "verdict", "H4", "H4_min", "H4_max", "p12_tipping",
    "conclusion",
    "shared_variant", "effect_allele", "beta1", "se1", "beta2", "se2",
    "direction", "ratio", "ratio_se",
    "notes",
];

pub fn findings_header() -> Vec<u8> {
    (FINDING_COLUMNS.join("\t") + "\n").into_bytes()
}

pub fn encode_findings(analysis: &Analysis, loci: &[Locus], findings: &[Finding]) -> Vec<u8> {
    let mut table = Tsv::default();
    for finding in findings {
        with_finding_cells(analysis, loci, finding, |cells| table.push(cells.into_iter()));
    }
    table.into_bytes()
}

/// Lends one cell for each of [`FINDING_COLUMNS`].
pub fn with_finding_cells<T>(
    analysis: &Analysis,
    loci: &[Locus],
    finding: &Finding,
    write: impl FnOnce([Cell<'_>; FINDING_COLUMNS.len()]) -> T,
) -> T {
    use Cell::{Count, Number, Text};
    let comparison = &finding.comparison;
    let [source1, source2] = analysis.traits(comparison.pair).map(|source| Text(&source.name));
    let [side1, side2] = &comparison.sides;
    let signal = |side: &Side| side.signal.map_or(Text(""), |signal| Count(signal.into()));
    let [gene1, gene2] = finding.genes.each_ref().map(|it| Text(it.as_deref().unwrap_or_default()));
    let sensitivity = comparison.sensitivity();
    let h4 = sensitivity.map(|it| it.h4()).map_or([f64::NAN; 3], |h4| [h4.value, h4.min, h4.max]);
    let tipping = sensitivity.and_then(|it| it.tipping_point()).unwrap_or(f64::NAN);

    let shared = finding.shared.as_deref();
    let variant = shared.map(|it| it.variant.name()).unwrap_or_default();
    let allele = shared.and_then(|it| it.effect_allele.as_deref()).unwrap_or_default();
    let numbers =
        |effect: Option<Effect>| effect.map_or([f64::NAN; 2], |it| [it.beta, it.se]).map(Number);
    let [[beta1, se1], [beta2, se2]] = shared.map_or([None; 2], |it| it.effects).map(numbers);
    let [ratio, ratio_se] = numbers(shared.and_then(|it| it.ratio()));
    // A table of published posteriors can claim sharing, and has no variants to give a direction.
    let without_variant = if finding.conclusion.claims_sharing() { "unknown" } else { "" };
    let direction = shared.map_or(without_variant, |it| it.direction.as_str());
    let mut notes = String::new();
    write_notes(&mut notes, comparison, &finding.notes);

    #[rustfmt::skip]
    let cells = [
        Text(&loci[comparison.locus].name),
        source1, Text(&side1.feature), source2, Text(&side2.feature), gene1, gene2,
        signal(side1), signal(side2), Text(comparison.verdict_word()),
        Number(h4[0]), Number(h4[1]), Number(h4[2]), Number(tipping),
        Text(finding.conclusion.into()),
        Text(&variant), Text(allele), beta1, se1, beta2, se2,
        Text(direction), ratio, ratio_se,
        Text(&notes),
    ];
    write(cells)
}
