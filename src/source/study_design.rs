//! What a file's first rows tell of the study behind it, which `init` writes down and
//! against which the spec is checked.

use super::format::{FEWEST_ROWS, Layout, Route, Scale};
use super::rows::frequencies_and_ses;
use crate::bayes::approximate::information;
use crate::numeric::median;
use crate::results::SourceRemark;
use crate::spec::{Role, SourceSpec, TraitType};

/// Log odds imply an SD of 1/√(s(1 − s)), which is 2 or more. This leaves room for a rough n.
pub(super) const LEAST_SD_OF_LOG_ODDS: f64 = 1.3;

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

    /// What the spec says that the file seems to contradict.
    pub fn contradictions(
        &self,
        source: &SourceSpec,
        to_log_odds: Option<f64>,
    ) -> Vec<SourceRemark> {
        let mut found = Vec::new();
        if let Some(factor) = to_log_odds {
            found.push(SourceRemark::LinearEffects { factor });
        } else if source.kind == Some(TraitType::CaseControl)
            && self.is_too_precise_for_log_odds(source.n)
        {
            found.push(SourceRemark::TooPreciseForLogOdds);
        } else if source.kind.zip(self.header.kind).is_some_and(|(declared, own)| declared != own) {
            found.push(SourceRemark::OtherTraitType);
        }
        if let Some((declared, own)) =
            source.build.as_ref().zip(self.build.as_ref()).filter(|(a, b)| a != b)
        {
            found
                .push(SourceRemark::OtherBuild { stated: own.clone(), declared: declared.clone() });
        }
        found
    }

    fn is_too_precise_for_log_odds(&self, declared_n: Option<f64>) -> bool {
        self.has_own_betas()
            && self.implied_sd(declared_n).is_some_and(|sd| sd < LEAST_SD_OF_LOG_ODDS)
    }

    /// Whether the Bayes factors come from effects that are not given as odds ratios.
    pub(super) fn has_own_betas(&self) -> bool {
        matches!(self.route, Route::Estimates { .. }) && !self.has_only_odds_ratios()
    }

    /// The median of a column's first rows.
    pub(super) fn usual(&self, role: Role) -> Option<f64> {
        median(self.header.numbers(self.columns.get(role)?))
    }

    pub(super) fn usual_n(&self, declared_n: Option<f64>) -> Option<f64> {
        let counted = || Some(self.usual(Role::Cases)? + self.usual(Role::Controls)?);
        self.usual(Role::N).or_else(counted).or(declared_n).or(self.header.n)
    }

    /// The trait's SD, going by the standard errors of the first rows. Without frequencies every
    /// variant is taken to be common, which can only make the SD too large.
    pub(super) fn implied_sd(&self, declared_n: Option<f64>) -> Option<f64> {
        let n = self.usual_n(declared_n)?;
        let Route::Estimates { se_from } = &self.route else { return None };
        let has_frequencies = self.columns.has(Role::Frequency);
        let mut sds = Vec::new();
        for (frequency, se) in frequencies_and_ses(self, se_from) {
            let frequency = if has_frequencies { frequency.unwrap_or(0.0) } else { 0.5 };
            if (0.01..0.99).contains(&frequency) {
                sds.push(se * information(n, frequency).sqrt());
            }
        }
        // One stray standard error must not decide it, so this is a median and not a regression.
        sds.sort_unstable_by(f64::total_cmp);
        let place = if has_frequencies { sds.len() / 2 } else { sds.len() / 5 };
        (sds.len() >= FEWEST_ROWS).then(|| sds[place])
    }
}
