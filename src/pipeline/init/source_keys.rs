//! What a file's header tells about the keys of its source.

use std::hash::Hash;

use serde::Serialize;

use super::yaml::one_line;
use crate::source::{Layout, Needs, ReadPlan, Route, Scale};
use crate::spec::{Role, TraitType};

const COLUMNS_A_LINE: usize = 4;

#[derive(PartialEq, Eq, Hash, Serialize)]
pub struct SourceKeys {
    format: &'static str,
    /// Lines of `role: column`.
    columns: Vec<String>,
    susie_effects: usize,
    doubts: Vec<String>,
    remarks: Vec<String>,
    has_estimates: bool,
    has_only_scores: bool,
    kind: Option<&'static str>,
    reason_for_kind: Option<&'static str>,
    is_standardised: bool,
    has_n: bool,
    /// Only where the draft would use it, since it keeps files of different sizes from being folded.
    implied_n: Option<u64>,
    has_cases: bool,
    has_frequencies: bool,
    has_features: bool,
}

impl SourceKeys {
    pub fn of(layout: &Layout) -> Self {
        let plan = ReadPlan::statistics(layout, Needs { frequency: true, sample_size: true });
        let used = layout.columns.iter().filter(|&(role, _)| plan.uses(role, layout));
        let roles: Vec<String> =
            used.map(|(role, column)| format!("{role}: {}", layout.name(column))).collect();
        let (kind, reason_for_kind) = layout.trait_type().unzip();
        let has_estimates = matches!(layout.route, Route::Estimates { .. });
        let has_n = layout.has_sample_sizes() || layout.header.n.is_some();
        let is_standardised = layout.scale == Scale::Standardised;
        let needs_n = !(has_n || (has_estimates && is_standardised));
        Self {
            format: layout.format,
            columns: roles.chunks(COLUMNS_A_LINE).map(|line| one_line(&line.join(", "))).collect(),
            susie_effects: if let Route::Signals(all) = &layout.route { all.len() } else { 0 },
            doubts: layout.undecided.iter().map(|(_, doubt)| one_line(doubt.cause())).collect(),
            remarks: layout.remarks.iter().map(|remark| one_line(&remark.to_string())).collect(),
            has_estimates,
            has_only_scores: layout.route == Route::Scores,
            kind: kind.map(|kind| match kind {
                TraitType::Quantitative => "quantitative",
                TraitType::CaseControl => "case-control",
            }),
            reason_for_kind,
            is_standardised,
            has_n,
            implied_n: layout.implied_n().filter(|_| needs_n).map(|n| n as u64),
            has_cases: layout.has_case_counts() || layout.header.cases.is_some(),
            has_frequencies: layout.has_frequencies(),
            has_features: layout.columns.has(Role::Feature),
        }
    }

    /// Equal for two files if one set of keys would suit both.
    pub fn likeness(layout: &Layout) -> impl Eq + Hash {
        let deciding = Self { reason_for_kind: None, remarks: Vec::new(), ..Self::of(layout) };
        (deciding, &layout.header.names, layout.build.as_ref().map(ToString::to_string))
    }
}
