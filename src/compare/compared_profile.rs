//! Which of a source's profiles are compared, given the prior of its trait in one pair.

use compact_str::CompactString;

use super::source_at_locus::SourceAtLocus;
use crate::evidence::{Profile, credible_set};
use crate::per_trait::Trait;
use crate::results::{DIFFUSE, Method, Note};
use crate::source::LocusData;

/// A lead variant this close to an end, as a share of the locus, may have its peak outside.
const EDGE: f64 = 0.05;

pub struct ComparedProfile {
    /// Its place among the source's profiles.
    pub(super) profile: usize,
    /// Empty where the source has no features, or no rows here.
    pub feature: CompactString,
    pub has_signal: bool,
    pub notes: Vec<Note>,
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
            notes: notes(side, profile, has_signal, &source.data),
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

fn notes(side: Trait, profile: &Profile, has_signal: bool, data: &LocusData) -> Vec<Note> {
    let mut notes = profile.notes.clone();
    if profile.method == Method::GivenSignal && !has_signal {
        notes.push(Note::NoFineMappedSignal { side });
    } else if profile.signal.is_some() && profile.withheld.is_none() {
        let credible_set = credible_set(&profile.factors).len();
        if credible_set > DIFFUSE {
            notes.push(Note::DiffuseSignal { side, credible_set });
        }
    }
    if let Some(region) = data.region.as_ref().filter(|_| has_signal)
        && let Some(lead) = profile.lead().map(|row| &data.variants[profile.variants[row] as usize])
        && let Some(position) =
            lead.position.filter(|position| (region.start()..=region.end()).contains(position))
    {
        let to_an_end = (region.end() - position).min(if region.start() > 1 {
            position - region.start()
        } else {
            u32::MAX
        });
        if f64::from(to_an_end) < (EDGE * f64::from(region.end() - region.start())).min(100_000.0) {
            notes.push(Note::LeadAtEdge { side, lead: lead.name().into() });
        }
    }
    notes
}
