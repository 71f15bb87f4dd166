//! What a file's first rows tell of the study behind it, which `init` writes down and
//! against which the spec is checked.

use super::format::{Layout, Route, Scale};
use crate::bayes::approximate::{estimate_sd, information};
use crate::numeric::median;
use crate::spec::{Role, SourceSpec, TraitType};

/// Log odds imply an SD of 1/√(s(1 − s)), which is 2 or more. This leaves room for a rough n.
const LEAST_SD_OF_LOG_ODDS: f64 = 1.3;
const FEWEST_ROWS: usize = 10;

impl Layout {
    /// The trait's type and the reason, where the file tells.
    pub fn trait_type(&self) -> Option<(TraitType, &'static str)> {
        let counts = [Role::Cases, Role::CaseFrequency, Role::ControlFrequency];
        let has_cases = self.columns.has_any(&counts) || self.header.cases.is_some();
        let names_any =
            |names: &str| names.split(' ').any(|name| self.header.column(name).is_some());
        let is_molecular = self.columns.has(Role::Feature)
            && !self.may_be_annotation
            && !names_any("trait phenotype pheno");
        Some(match self.header.kind {
            Some(kind) => (kind, "the file says so"),
            _ if self.has_only_odds_ratios() => {
                (TraitType::CaseControl, "the file has odds ratios")
            }
            _ if self.scale == Scale::Linear => {
                (TraitType::Quantitative, "its effects are from a linear model, and no log odds")
            }
            _ if self.is_too_precise_for_log_odds(None) => {
                (TraitType::Quantitative, "its standard errors are too small for log odds")
            }
            _ if has_cases => (TraitType::CaseControl, "the file counts cases"),
            _ if names_any("isspa pnospa firth") => {
                (TraitType::CaseControl, "the file is from a logistic model")
            }
            _ if is_molecular => (TraitType::Quantitative, "the file has molecular traits"),
            _ if self.format == "PLINK 2" && names_any("tstat") => {
                (TraitType::Quantitative, "the file is from a linear model")
            }
            _ => return None,
        })
    }

    /// The sample size that a QTL file's count of minor alleles implies.
    pub fn implied_n(&self) -> Option<f64> {
        let pairs = self
            .header
            .number_pairs(self.header.column("macount")?, self.columns.get(Role::Frequency)?);
        let sizes = pairs.map(|(count, frequency)| count / (2.0 * frequency.min(1.0 - frequency)));
        median(sizes.filter(|n| n.is_finite() && *n >= 1.0)).map(f64::round)
    }

    /// Whole sentences on what the spec says that the file seems to contradict.
    pub fn contradictions(&self, source: &SourceSpec) -> Vec<String> {
        let mut found = Vec::new();
        if source.kind == Some(TraitType::CaseControl) && self.is_too_precise_for_log_odds(source.n)
        {
            found.push(
                "The trait is declared case-control, but its standard errors are too small for \
                 log odds; effects from a linear model need type quantitative."
                    .to_owned(),
            );
        } else if source.kind.zip(self.header.kind).is_some_and(|(declared, own)| declared != own) {
            found.push("The file states another type of trait than the spec does.".to_owned());
        }
        if let Some((declared, own)) =
            source.build.as_ref().zip(self.build.as_ref()).filter(|(a, b)| a != b)
        {
            found.push(format!("The file states build {own}, but the spec's {declared} was used."));
        }
        found
    }

    fn is_too_precise_for_log_odds(&self, declared_n: Option<f64>) -> bool {
        let implied_sd = || {
            let per_row = self.columns.get(Role::N).and_then(|at| median(self.header.numbers(at)));
            let n = per_row.or(declared_n).or(self.header.n)?;
            let rows: Vec<(f64, f64)> = (self.header)
                .number_pairs(self.columns.get(Role::Frequency)?, self.columns.get(Role::Se)?)
                .filter(|&(frequency, se)| (0.01..0.99).contains(&frequency) && se > 0.0)
                .map(|(frequency, se)| (information(n, frequency), se))
                .collect();
            (rows.len() >= FEWEST_ROWS).then(|| estimate_sd(rows.into_iter()))?
        };
        matches!(self.route, Route::Estimates { .. })
            && !self.has_only_odds_ratios()
            && implied_sd().is_some_and(|sd| sd < LEAST_SD_OF_LOG_ODDS)
    }
}
