//! A trait and its covariates, from tables that are joined to the genotypes by id.

mod column;
mod join;
mod kinship_matrix;
mod levels;
#[cfg(test)]
mod tests;

use super::genotypes::Individual;
use crate::diagnostic::{Diagnostic, Result};
use crate::resource::Resource;
use crate::results::SampleCounts;
use column::{Covariate, PhenotypeColumn};
use join::JoinedTable;
pub use join::SampleIndex;
pub use kinship_matrix::KinshipMatrix;

/// Columns of the design, once categories have a column for each level.
const MOST_COVARIATES: usize = 500;
/// Where relatives are looked for when neither the spec nor the genotypes name them.
const FAMILY_COLUMNS: [&str; 3] = ["FID", "family", "family_id"];

/// Which columns to take, from which tables.
pub struct PhenotypeRequest<'a> {
    pub tables: &'a [Resource],
    pub trait_name: &'a str,
    /// `factor(NAME)` makes categories of a column of numbers.
    pub covariates: &'a [String],
    pub families: Option<&'a str>,
}

/// The individuals who have genotypes, the trait and every covariate.
#[derive(Debug)]
pub struct Phenotypes {
    /// Places among the genotyped samples, in increasing order.
    pub samples: Vec<usize>,
    pub values: Vec<f64>,
    /// Each with its name. A category has one for each level but the first.
    pub covariates: Vec<(String, Vec<f64>)>,
    pub families: Vec<Option<String>>,
    pub counts: SampleCounts,
    /// The levels that only one of these individuals has, each as `covariate = level`.
    pub singleton_levels: Vec<String>,
}

impl Phenotypes {
    pub fn read(request: &PhenotypeRequest, samples: &[Individual]) -> Result<Self> {
        let covariate_names = request.covariates.iter().map(|typed| parse_factor(typed).0);
        let wanted: Vec<&str> =
            covariate_names.chain([request.trait_name]).chain(request.families).collect();
        let read = |path: &Resource| JoinedTable::read(path, &wanted, samples);
        let tables = request.tables.iter().map(read).collect::<Result<Vec<_>>>()?;

        let response = PhenotypeColumn::find(&tables, request.trait_name)?;
        let (values, missing_codes) = response.as_trait()?;
        let mut counts = SampleCounts {
            genotyped: samples.len(),
            without_row: response.samples_without_row(),
            rows_without_genotypes: response.rows_without_genotypes(),
            missing_codes,
            ..SampleCounts::default()
        };
        let mut kept: Vec<usize> = (0..samples.len()).filter(|&i| !values[i].is_nan()).collect();
        counts.missing_trait = samples.len() - counts.without_row - kept.len();

        let mut covariates = Vec::new();
        for (name, is_factor) in request.covariates.iter().map(|typed| parse_factor(typed)) {
            let (covariate, codes) =
                PhenotypeColumn::find(&tables, name)?.as_covariate(is_factor)?;
            if !kept.is_empty() && kept.iter().all(|&i| covariate.lacks(i)) {
                let cause =
                    format!("the covariate `{name}` is missing for everyone who is analysed");
                return Err(
                    Diagnostic::new(cause).remedy("fill it in, or take it out of `covariates`")
                );
            }
            counts.missing_covariate += kept.extract_if(.., |i| covariate.lacks(*i)).count();
            counts.missing_codes += codes;
            covariates.push((name, covariate));
        }
        counts.analysed = kept.len();
        let families = families(request.families, &tables, samples)?;
        let mut singleton_levels = Vec::new();
        for (name, covariate) in &covariates {
            let levels = covariate.level_counts(&kept);
            singleton_levels.extend(levels.singletons().map(|level| format!("{name} = {level}")));
        }
        Ok(Self {
            singleton_levels,
            values: kept.iter().map(|&i| values[i]).collect(),
            covariates: design(&covariates, &kept)?,
            families: kept.iter().map(|&i| families[i].clone()).collect(),
            samples: kept,
            counts,
        })
    }
}

/// The column's name, and whether it was wrapped in `factor(…)`.
fn parse_factor(typed: &str) -> (&str, bool) {
    let inner = typed.strip_prefix("factor(").and_then(|rest| rest.strip_suffix(')'));
    (inner.map_or(typed, str::trim), inner.is_some())
}

fn design(covariates: &[(&str, Covariate)], kept: &[usize]) -> Result<Vec<(String, Vec<f64>)>> {
    let mut columns = Vec::new();
    for (name, covariate) in covariates {
        let room = MOST_COVARIATES + 1 - columns.len();
        columns.extend(covariate.columns(name, kept, room));
        if columns.len() > MOST_COVARIATES {
            return Err(Diagnostic::new(format!(
                "with `{name}` the covariates need more than the limit of {MOST_COVARIATES} \
                 columns"
            ))
            .remedy("a covariate of categories needs one column for each category; merge its rare categories"));
        }
    }
    Ok(columns)
}

fn families(
    name: Option<&str>,
    tables: &[JoinedTable],
    samples: &[Individual],
) -> Result<Vec<Option<String>>> {
    if let Some(name) = name {
        return Ok(PhenotypeColumn::find(tables, name)?.labels());
    }
    let mut labels: Vec<_> = samples.iter().map(|sample| sample.family.clone()).collect();
    if samples.iter().all(|own| own.family.as_ref().is_none_or(|id| id == "0" || *id == own.id))
        && let Some(column) =
            FAMILY_COLUMNS.iter().find_map(|own| PhenotypeColumn::find(tables, own).ok())
    {
        labels = column.labels();
    }
    // PLINK writes 0 for "no family".
    Ok(labels.into_iter().map(|label| label.filter(|label| label != "0")).collect())
}
