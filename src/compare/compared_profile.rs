//! Which of a source's profiles are compared, given the prior of its trait in one pair.

use std::sync::OnceLock;

use compact_str::CompactString;

use super::source_at_locus::SourceAtLocus;
use crate::evidence::{Profile, credible_set};
use crate::genome::Link;
use crate::per_trait::Trait;
use crate::plan::Edge;
use crate::results::{DIFFUSE, Method, Note};
use crate::source::LocusData;

/// A lead this close to an end of its rows, as a share of their span and in base pairs, may not
/// be the top of its peak.
const NEAR_AN_END_SHARE: f64 = 0.05;
const NEAR_AN_END_BASES: f64 = 100_000.0;
/// With fewer variants than this, the lead is near an end by chance too often.
const FEWEST_FOR_AN_END: usize = 20;

pub struct ComparedProfile {
    /// Its place among the source's profiles.
    pub(super) profile: usize,
    /// Empty where the source has no features, or no rows here.
    pub feature: CompactString,
    pub has_signal: bool,
    pub notes: Vec<Note>,
    /// The edge that its lead variant is close to, with that variant's name.
    pub(super) lead_near_end: Option<(Edge, CompactString)>,
    /// Each is worked out by the pair, when a comparison first needs it.
    pub(super) strongest_score: OnceLock<f64>,
    pub(super) associated: OnceLock<Vec<Link>>,
}

/// Every profile, except SuSiE columns without a signal. Of a feature with no signal at all, the
/// first column stands in.
pub(super) fn compared_profiles(
    side: Trait,
    source: &SourceAtLocus,
    prior: f64,
) -> Vec<ComparedProfile> {
    let compare = |place: usize| {
        let profile = &source.profiles[place];
        let feature = source.data.features.get(profile.feature);
        let has_signal = profile.has_signal(prior);
        ComparedProfile {
            profile: place,
            feature: feature.map(|it| it.name.clone()).unwrap_or_default(),
            has_signal,
            notes: notes(side, profile, has_signal),
            lead_near_end: if has_signal { lead_near_end(profile, &source.data) } else { None },
            strongest_score: OnceLock::new(),
            associated: OnceLock::new(),
        }
    };
    let mut compared = Vec::new();
    let mut first = 0;
    for of_feature in source.profiles.chunk_by(|a, b| a.feature == b.feature) {
        let count_before = compared.len();
        for (place, profile) in (first..).zip(of_feature) {
            if profile.method != Method::GivenSignal || profile.has_signal(prior) {
                compared.push(compare(place));
            }
        }
        if compared.len() == count_before {
            compared.push(compare(first));
        }
        first += of_feature.len();
    }
    compared
}

fn notes(side: Trait, profile: &Profile, has_signal: bool) -> Vec<Note> {
    let mut notes = profile.notes.clone();
    if profile.method == Method::GivenSignal && !has_signal {
        notes.push(Note::NoFineMappedSignal { side });
    } else if profile.signal.is_some() && profile.withheld.is_none() {
        let credible_set = credible_set(&profile.factors).len();
        if credible_set > DIFFUSE {
            notes.push(Note::DiffuseSignal { side, credible_set });
        }
    }
    notes
}

fn lead_near_end(profile: &Profile, data: &LocusData) -> Option<(Edge, CompactString)> {
    // A published signal was fitted over a region of its own, whatever the locus.
    if profile.variants.len() < FEWEST_FOR_AN_END || profile.method == Method::GivenSignal {
        return None;
    }
    let variant = |row: usize| &data.variants[profile.variants[row] as usize];
    let (first, last) = (variant(0).position?, variant(profile.variants.len() - 1).position?);
    let lead = variant(profile.lead()?);
    let reach = (NEAR_AN_END_SHARE * f64::from(last.abs_diff(first))).min(NEAR_AN_END_BASES);
    for (edge, end) in [(Edge::Start, first), (Edge::End, last)] {
        if f64::from(lead.position?.abs_diff(end)) < reach {
            return Some((edge, lead.name().into()));
        }
    }
    None
}
