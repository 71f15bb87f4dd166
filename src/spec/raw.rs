//! The spec as typed. The comments on its fields are the JSON Schema's descriptions.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Role;
use super::details::RawDetails;
use super::presentation::RawTheme;
use super::published::RawPublished;
use super::shapes::{Count, ListOrMap, Number, OneOrMany};
use super::yaml::Place;
use crate::diagnostic::Result;

/// A colocalization analysis for coloc-report.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a spec with `sources`, `loci` and `priors`")]
#[schemars(rename = "Analysis")]
#[schemars(extend("oneOf" = [{"required": ["sources", "loci"]}, {"required": ["published"]}]))]
pub struct RawSpec {
    /// The report's title; best written as the question that it answers.
    pub title: Option<String>,
    /// Names to print under the title.
    pub authors: Option<OneOrMany>,
    /// The date to print. The clock is never used.
    #[schemars(extend("type" = ["string", "number", "null"]))]
    pub date: Option<String>,
    /// The data, by name. With two sources and no `pairs`, the first is trait 1.
    pub sources: Option<IndexMap<String, RawSource>>,
    /// Where to compare them.
    pub loci: Option<Vec<RawLocus>>,
    /// Which sources to compare: `[a, b]`, or `{traits: [a, b], priors: …}`.
    pub pairs: Option<Vec<ListOrMap<Vec<String>, RawPair>>>,
    /// A table of posteriors that somebody has computed, in place of `sources`, `loci` and `pairs`.
    pub published: Option<RawPublished>,
    /// Per-configuration weights, each with its justification.
    pub priors: RawPriors,
    /// What counts as colocalization. The default is `H4 > 0.8`.
    pub rule: Option<String>,
    /// A Markdown file with Tera expressions, placed inside the report's frame.
    pub narrative: Option<String>,
    /// A GTF or GFF3 file on the build of the loci, for gene symbols and the gene track.
    pub genes: Option<String>,
    /// How many findings get a section with figures, or a list of names that get one as well.
    pub details: Option<RawDetails>,
    /// Settings that change the figures and no result.
    pub figures: Option<RawFigures>,
    /// The look of the HTML page.
    pub theme: Option<RawTheme>,
}

impl RawSpec {
    /// A spec has either `sources` and `loci`, or `published`.
    pub fn check_kind_of_data(&self, root: &Place) -> Result<()> {
        let (sources, loci, pairs) =
            (self.sources.is_some(), self.loci.is_some(), self.pairs.is_some());
        for (key, is_given) in [("sources", sources), ("loci", loci), ("pairs", pairs)] {
            if is_given && self.published.is_some() {
                let error = root.at(key).error(format!("`published` stands in place of `{key}`"));
                return Err(error.remedy(format!("remove `{key}`; the table's rows give them")));
            }
            if !is_given && self.published.is_none() && key != "pairs" {
                let error = root.error(format!("missing key `{key}`"));
                return Err(error.remedy("add it; `coloc-report init` prints a complete spec"));
            }
        }
        Ok(())
    }
}

/// Exactly one of `file`, `bayes_factors` and `genotypes`.
#[derive(Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    expecting = "a source, such as `{file: gwas.tsv, type: case-control}`"
)]
#[schemars(rename = "Source")]
pub struct RawSource {
    /// Summary statistics, Bayes factors or SuSiE columns, as a path or an https:// address. It may
    /// hold `{chr}` and `{name}`.
    pub file: Option<String>,
    /// The values of `{name}` in `file`: a list, or the rows of a table. An address needs them.
    pub names: Option<ListOrMap<Vec<String>, RawNameTable>>,
    /// The values of `{chr}` in an address. The default is the loci's chromosomes, or else 1 to 22.
    #[schemars(extend("items" = {"type": ["string", "number"]}))]
    pub chromosomes: Option<Vec<String>>,
    /// Bayes factors (not logs), paired by order unless `variants` names them.
    pub bayes_factors: Option<Vec<Number>>,
    /// A PLINK 1 prefix or a VCF with individual-level genotypes.
    pub genotypes: Option<String>,
    /// The ids of the inline Bayes factors.
    #[schemars(extend("items" = {"type": ["string", "number"]}))]
    pub variants: Option<Vec<String>>,
    /// The file's own name for each column whose header is not recognised.
    pub columns: Option<IndexMap<Role, String>>,
    /// The worksheet of a workbook that holds more than one table.
    #[schemars(extend("type" = ["string", "number", "null"]))]
    pub sheet: Option<String>,
    /// Required for summary statistics.
    #[serde(rename = "type")]
    pub kind: Option<super::TraitType>,
    /// A quantitative trait's standard deviation; estimated from frequency and n when absent.
    pub sd: Option<Number>,
    /// The sample size, where the file lacks it.
    pub n: Option<Count>,
    /// The number of cases, where the file lacks it.
    pub cases: Option<Count>,
    /// The prior SD of a true effect. The default is 0.15 trait SDs, or 0.2 in log odds.
    pub effect_sd: Option<RawPrior>,
    /// `GRCh37`, `GRCh38` or any other label.
    #[schemars(extend("type" = ["string", "number", "null"]))]
    pub build: Option<String>,
    /// A chain file that carries this source's coordinates to the others' build.
    pub liftover: Option<String>,
    /// The genes, proteins or probes to use. The default is every one in the locus.
    pub features: Option<OneOrMany>,
    /// The name to show in the report.
    pub label: Option<String>,
    /// A citation or accession.
    pub origin: Option<String>,
    /// The checksum that the file must have.
    pub sha256: Option<String>,
    /// Signed LD, for fine-mapping with SuSiE.
    pub ld: Option<RawLd>,
    /// One or more tables of phenotypes and covariates, joined by sample id.
    pub phenotypes: Option<OneOrMany>,
    /// The phenotype column to analyse.
    #[serde(rename = "trait")]
    #[schemars(extend("type" = ["string", "number", "null"]))]
    pub trait_column: Option<String>,
    /// Phenotype columns to adjust for, numeric or categorical.
    pub covariates: Option<OneOrMany>,
    /// `mixed` (the default) or `linear`.
    pub model: Option<super::CohortModel>,
    /// A kinship matrix to use in place of one from the other chromosomes.
    pub kinship: Option<String>,
    /// Whether to split the heritability by chromosome.
    pub partition: Option<bool>,
    /// The phenotype column that keeps relatives in one cross-validation fold.
    pub families: Option<String>,
}

/// A table with a row for each file. In `file`, any column's name in braces stands for its value.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "`{table: paths.tsv, name: tissue}`")]
#[schemars(rename = "Names")]
pub struct RawNameTable {
    /// A tab- or comma-separated table with a header.
    pub table: String,
    /// The column that names each source, and that `{name}` stands for.
    pub name: String,
    /// Keeps only the rows that have one of these values in each of these columns.
    #[serde(rename = "where", default)]
    pub filter: IndexMap<String, OneOrMany>,
}

/// Exactly one of `file` and `genotypes`. Paths may hold `{locus}` and `{chr}`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "`{file: ld.tsv}` or `{genotypes: prefix}`")]
#[schemars(rename = "Ld")]
pub struct RawLd {
    /// A square matrix of signed correlations, as text or `.npy`.
    pub file: Option<String>,
    /// A `.bim` or table that lists the matrix's variants in order.
    pub variants: Option<String>,
    /// A PLINK 1 prefix or a VCF from which to compute the LD.
    pub genotypes: Option<String>,
    /// How many people the LD comes from. Those in `genotypes` are counted.
    pub n: Option<Count>,
    /// `true` when those people are the study's own. Only then is the LD taken as exact.
    pub in_sample: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "settings such as `{ld: {genotypes: panel}}`")]
#[schemars(rename = "Figures")]
pub struct RawFigures {
    /// LD by which to colour the variants. Unlike a source's `ld`, it starts no fine-mapping.
    pub ld: Option<RawLd>,
}

/// `{name, region}`, `{name, around, window}`, `{name}`, `{file}` or `{leads, p, window}`.
#[derive(Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    expecting = "a locus, such as `{name: 2q24, region: \"2:160000000-162000000\"}`"
)]
#[schemars(rename = "Locus")]
pub struct RawLocus {
    /// The name in the report and in `results.tsv`.
    #[schemars(extend("type" = ["string", "number", "null"]))]
    pub name: Option<String>,
    /// `chromosome:start-end`, 1-based, ends included, in trait 1's coordinates.
    pub region: Option<String>,
    /// The id of the variant at the centre.
    #[schemars(extend("type" = ["string", "number", "null"]))]
    pub around: Option<String>,
    /// How far to each side, such as `500kb`.
    #[schemars(extend("type" = ["string", "number", "null"]))]
    pub window: Option<String>,
    /// A BED file with one locus a line.
    pub file: Option<String>,
    /// The source whose lead variants each get a locus.
    pub leads: Option<String>,
    /// The p-value that a lead variant must reach. The default is 5e-8.
    pub p: Option<Number>,
    /// A Markdown file to place in this locus's section.
    pub narrative: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Pair")]
pub struct RawPair {
    /// Trait 1 and trait 2.
    pub traits: Vec<String>,
    /// Priors that replace the spec's for this pair.
    pub priors: Option<RawPriors>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "`p1`, `p2` and `p12`")]
#[schemars(rename = "Priors")]
pub struct RawPriors {
    /// The weight of a variant that affects trait 1 only.
    pub p1: Option<RawPrior>,
    /// The weight of a variant that affects trait 2 only.
    pub p2: Option<RawPrior>,
    /// The weight of a variant that affects both. It needs a range.
    pub p12: Option<RawPrior>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "`{value: …, range: […, …], justification: …}`")]
#[schemars(rename = "Prior", extend("required" = ["value", "justification"]))]
pub struct RawPrior {
    /// The number that the report leads with.
    pub value: Option<Number>,
    /// The lowest and the highest that you would defend.
    #[schemars(length(equal = 2))]
    pub range: Option<Vec<Number>>,
    /// Where the numbers come from. The report prints it.
    pub justification: Option<String>,
}
