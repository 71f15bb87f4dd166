//! A linear model of a binary trait (BOLT-LMM, the Neale lab) gives changes in risk and not log odds.
//! They are far smaller, so read as log odds they would make every Bayes factor too weak.

use super::format::{Layout, Scale};
use super::study_design::LEAST_SD_OF_LOG_ODDS;
use crate::diagnostic::Result;
use crate::spec::{Role, SourceSpec, TraitType};

/// A trait that is 0 or 1 has an SD of a half at most. This leaves room for a rough n.
const MOST_SD_OF_BINARY: f64 = 0.55;
/// The SD that the standard errors imply may be this many times off that of the case fraction.
const SD_TOLERANCE: f64 = 3.0;

/// For a case-control source with linear effects, what to multiply them by: 1/(s(1 − s)), s being
/// the case fraction.
pub(super) fn to_log_odds(source: &SourceSpec, layout: &Layout) -> Result<Option<f64>> {
    if source.kind != Some(TraitType::CaseControl) || !layout.has_own_betas() {
        return Ok(None);
    }
    let implied_sd = layout.implied_sd(source.n);
    let sign = match implied_sd {
        Some(sd) if sd < LEAST_SD_OF_LOG_ODDS => "its standard errors are too small for log odds",
        None if layout.scale == Scale::Linear => "the program that wrote it fits a linear model",
        _ => return Ok(None),
    };
    let refuse =
        |remedy: &str| {
            let cause = format!("`{}` is declared case-control, but {sign}", source.name);
            Err(source.place.at("type").error(cause).remedy(format!(
                "{remedy}; if the trait is not binary, write `type: quantitative`"
            )))
        };
    let Some(fraction) = case_fraction(source, layout) else {
        return refuse(
            "give `n` and `cases`, and the effects of a linear model will be converted to log odds",
        );
    };
    let variance = fraction * (1.0 - fraction);
    match implied_sd {
        // Log odds look like this when `n` is rough, so they stand, with a remark.
        Some(sd) if sd > MOST_SD_OF_BINARY => Ok(None),
        Some(sd) if !(1.0 / SD_TOLERANCE..SD_TOLERANCE).contains(&(sd / variance.sqrt())) => {
            refuse(
                "check `n` and `cases`, since the standard errors do not fit a linear model with that \
             share of cases either",
            )
        }
        _ => Ok(Some(1.0 / variance)),
    }
}

fn case_fraction(source: &SourceSpec, layout: &Layout) -> Option<f64> {
    let cases = source.cases.or(layout.header.cases).or_else(|| layout.usual(Role::Cases))?;
    let n = source.n.or_else(|| layout.usual_n(None))?;
    Some(cases / n).filter(|fraction| *fraction > 0.0 && *fraction < 1.0)
}
