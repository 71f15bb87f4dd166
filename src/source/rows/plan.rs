//! Which of a row's numbers a pass over a file keeps.

use super::conventions::Conventions;
use crate::source::format::{Layout, Route};
use crate::spec::Role;

/// Which of the optional columns an analysis will use. The others are never parsed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Needs {
    pub frequency: bool,
    pub sample_size: bool,
}

/// A number kept for each row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// Signed for the effect allele where the file allows.
    Z,
    Se,
    LnBf,
    Signal(u16),
    Frequency,
    N,
    Cases,
    Weight,
    LnP,
}

/// What is kept of each row, in order.
#[derive(Clone, Debug)]
pub struct ReadPlan {
    pub quantities: Vec<Quantity>,
    /// Rows with a larger ln p are passed over.
    pub ln_p_threshold: Option<f64>,
    pub conventions: Conventions,
}

impl ReadPlan {
    pub fn statistics(layout: &Layout, needs: Needs) -> Self {
        let mut quantities = match &layout.route {
            Route::Estimates { .. } => vec![Quantity::Z, Quantity::Se],
            Route::Scores => vec![Quantity::Z],
            Route::BayesFactors(_) => vec![Quantity::LnBf, Quantity::Z],
            Route::Signals(signals) => signals
                .iter()
                .map(|&(number, _)| Quantity::Signal(number))
                .chain([Quantity::Z])
                .collect(),
        };
        if !layout.columns.has_any(&[
            Role::Beta,
            Role::OddsRatio,
            Role::Z,
            Role::P,
            Role::NegLog10P,
            Role::ChiSquared,
        ]) {
            quantities.retain(|&quantity| quantity != Quantity::Z);
        }
        let optional = [
            (Quantity::Frequency, needs.frequency && layout.has_frequencies()),
            (Quantity::N, needs.sample_size && layout.has_sample_sizes()),
            (Quantity::Cases, needs.sample_size && layout.has_case_counts()),
            (Quantity::Weight, layout.columns.has(Role::Weight)),
        ];
        quantities
            .extend(optional.iter().filter(|(_, is_kept)| *is_kept).map(|(quantity, _)| quantity));
        Self { quantities, ..Self::sites_only() }
    }

    /// Whether a column that has this role goes into the results or is checked.
    pub fn uses(&self, role: Role, layout: &Layout) -> bool {
        let keeps = |quantity| self.quantities.contains(&quantity);
        match (role, &layout.route) {
            (Role::Frequency, _) => keeps(Quantity::Frequency),
            (Role::CaseFrequency | Role::ControlFrequency, _) => {
                keeps(Quantity::Frequency) && !layout.columns.has(Role::Frequency)
            }
            (
                Role::N | Role::AlleleNumber | Role::AlleleCount | Role::Cases | Role::Controls,
                _,
            ) => keeps(Quantity::N) || keeps(Quantity::Cases),
            (Role::Bf | Role::LnBf | Role::Log10Bf, route) => *route == Route::BayesFactors(role),
            (Role::CiUpper, _) => self.uses(Role::CiLower, layout),
            (
                Role::Variance | Role::CiLower | Role::Z | Role::ChiSquared,
                Route::Estimates { se_from },
            ) => se_from.contains(&role),
            (Role::Locator, _) => {
                !(layout.columns.has(Role::Position)
                    && layout.columns.has_any(&[Role::OtherAllele, Role::AlternativeAllele]))
            }
            _ => true,
        }
    }

    /// Whether the rows become Bayes factors, so that one which is dropped is lost evidence.
    pub fn weighs_evidence(&self) -> bool {
        !matches!(self.quantities.first(), None | Some(Quantity::LnP))
    }

    /// For finding where variants are.
    pub fn sites_only() -> Self {
        Self { quantities: Vec::new(), ln_p_threshold: None, conventions: Conventions::default() }
    }

    /// For finding lead variants.
    pub fn significant(p: f64) -> Self {
        Self { quantities: vec![Quantity::LnP], ln_p_threshold: Some(p.ln()), ..Self::sites_only() }
    }
}
