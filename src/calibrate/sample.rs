//! The comparisons that a calibration learns from, and what their selection already tells.

use crate::ids::LocusId;
use crate::per_trait::{PerTrait, Trait};
use crate::results::{Comparison, Locus, Note};
use crate::spec::{Analysis, LocusForm};
use crate::sums::Evidence;

/// A trait shows an association when its mean Bayes factor passes this. No prior is involved.
const CLEAR_EVIDENCE: f64 = 10.0;
/// Loci that were not chosen for it never show a trait's association this often.
const SHARE_THAT_BETRAYS_SELECTION: f64 = 0.9;

/// The trait for whose significance the loci were chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(strum::EnumMessage, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum SelectedOn {
    /// p1 is kept as declared
    Trait1,
    /// p2 is kept as declared
    Trait2,
    /// Only p12 is estimated
    Both,
    /// All three are estimated
    Neither,
}

pub struct Sample {
    pub locus: LocusId,
    pub evidence: Evidence,
    /// Whether this comparison exists only because the trait is associated.
    pub known_associated: PerTrait<bool>,
}

impl Sample {
    pub fn of(comparison: &Comparison, analysis: &Analysis, loci: &[Locus]) -> Option<Self> {
        let evidence = *comparison.sensitivity()?.evidence();
        let is_signal = comparison.sides.each_ref().map(|side| side.signal.is_some());
        // Signals that were fine-mapped here repeat the data of their single-signal row.
        let is_repeat =
            |side: Trait| is_signal[side] && analysis.traits(comparison.pair)[side].ld.is_some();
        let is_stand_in = |note: &Note| matches!(note, Note::NoFineMappedSignal { .. });
        if Trait::BOTH.into_iter().any(is_repeat) || comparison.notes.iter().any(is_stand_in) {
            return None;
        }
        let leads = match &analysis.loci[loci[comparison.locus].entry].form {
            LocusForm::Leads { sources, .. } => sources.as_slice(),
            _ => &[],
        };
        let sources = analysis.pairs[comparison.pair].sources;
        let is_lead = sources.map(|source| leads.contains(&source));
        let sample = Self { locus: comparison.locus, evidence, known_associated: [false; 2] };
        // With leads from a group of sources, a locus was chosen for only some of them.
        let is_chosen =
            Trait::BOTH.map(|side| is_lead[side] && (leads.len() == 1 || sample.shows(side)));
        let known_associated = Trait::BOTH.map(|side| is_signal[side] || is_chosen[side]);
        if is_lead.contains(&true) && !is_chosen.contains(&true) {
            return None;
        }
        Some(Self { known_associated, ..sample })
    }

    pub fn shows(&self, side: Trait) -> bool {
        let ln_mean =
            self.evidence.ln_sums()[side as usize] - (self.evidence.variants() as f64).ln();
        ln_mean > CLEAR_EVIDENCE.ln()
    }
}

/// Applies what the user says of the selection or else, for loci that the spec merely lists, what
/// the data betray of it.
pub fn condition(samples: &mut [Sample], stated: Option<SelectedOn>) {
    for (side, alone) in [(Trait::One, SelectedOn::Trait1), (Trait::Two, SelectedOn::Trait2)] {
        let open = || samples.iter().filter(|sample| !sample.known_associated[side]);
        let is_selected = match stated {
            Some(stated) => stated == alone || stated == SelectedOn::Both,
            None => {
                let showing = open().filter(|sample| sample.shows(side)).count();
                showing as f64 >= SHARE_THAT_BETRAYS_SELECTION * open().count() as f64
            }
        };
        for sample in samples.iter_mut() {
            sample.known_associated[side] |= is_selected;
        }
    }
}

/// How many loci have a comparison that passes a test. The samples are in order of locus.
pub fn loci_where(samples: &[Sample], test: impl Fn(&Sample) -> bool) -> usize {
    samples.chunk_by(|a, b| a.locus == b.locus).filter(|locus| locus.iter().any(&test)).count()
}
