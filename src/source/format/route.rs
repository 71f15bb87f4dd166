//! From a file's columns to the way that its Bayes factors are got.

use super::assign::Assigner;
use super::names;
use crate::spec::Role::{self, *};

/// What a file gives for each variant.
#[derive(Clone, Debug, PartialEq)]
pub enum Route {
    /// An effect, and its se from the first of these columns that has a value.
    Estimates { se_from: Vec<Role> },
    /// p or z alone.
    Scores,
    /// One of the `bf`, `ln_bf` and `log10_bf` columns.
    BayesFactors(Role),
    /// The number and the column of each SuSiE effect.
    Signals(Vec<(u16, usize)>),
}

const SE_SOURCES: [Role; 7] = [Se, Variance, CiLower, Z, ChiSquared, P, NegLog10P];
const SCORES: [Role; 4] = [Z, P, NegLog10P, ChiSquared];
const FACTORS: [Role; 3] = [LnBf, Log10Bf, Bf];

impl Route {
    /// Whether a doubt about a role could change the Bayes factors that this route gives.
    /// Frequencies and is_usable are needed only by some analyses, which ask for themselves.
    pub(super) fn depends_on(&self, role: Role) -> bool {
        let is_statistic = SE_SOURCES.contains(&role) || [Beta, OddsRatio, CiUpper].contains(&role);
        match (role, self) {
            (Frequency | CaseFrequency | ControlFrequency | N | Cases | Controls, _) => false,
            (_, Self::BayesFactors(_) | Self::Signals(_)) => !is_statistic,
            (Beta | OddsRatio, _) => true,
            (_, Self::Estimates { se_from }) => !is_statistic || *se_from != [Se],
            (_, Self::Scores) => true,
        }
    }
}

impl Assigner<'_> {
    /// Beta and se come before p. A column that is empty at the top of the file does not count.
    pub fn route(&self) -> Option<Route> {
        let columns = &self.columns;
        let mut signals: Vec<(u16, usize)> = (self.names.iter().enumerate())
            .filter_map(|(column, name)| Some((names::signal_number(name)?, column)))
            .collect();
        signals.sort_unstable();
        signals.dedup_by_key(|(number, _)| *number);
        let is_mapped = |role: &Role| self.mapped(*role).is_some();
        let asks_for_statistics = SE_SOURCES.iter().chain(&[Beta, OddsRatio]).any(is_mapped);
        if let Some(role) = FACTORS.into_iter().find(is_mapped) {
            return Some(Route::BayesFactors(role));
        }
        if !signals.is_empty() && !asks_for_statistics {
            return Some(Route::Signals(signals));
        }
        let is_filled = |role: &Role| self.filled(*role).is_some();
        let sample_is_useless = !SE_SOURCES.iter().chain(&FACTORS).any(is_filled);
        let is_usable = |role: &Role| is_filled(role) || (sample_is_useless && columns.has(*role));
        if let Some(role) = FACTORS.into_iter().find(is_usable).filter(|_| !asks_for_statistics) {
            return Some(Route::BayesFactors(role));
        }
        match SE_SOURCES.iter().position(is_usable) {
            Some(first) if [Beta, OddsRatio].iter().any(is_usable) && !self.effects_are_signs() => {
                let se_from = SE_SOURCES[..=first].iter().copied();
                Some(Route::Estimates {
                    se_from: se_from.filter(|&role| columns.has(role)).collect(),
                })
            }
            _ => SCORES.iter().any(is_usable).then_some(Route::Scores),
        }
    }
}
