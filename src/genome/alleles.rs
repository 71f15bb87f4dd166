use compact_str::CompactString;
use serde::{Deserialize, Serialize};

/// A variant's two alleles, in upper case. One that the source does not give is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Alleles {
    /// The allele whose copies the effect counts.
    pub effect: CompactString,
    pub other: CompactString,
    /// `None` when the source does not say.
    pub reference: Option<Reference>,
}

/// Which of the two alleles is the reference genome's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reference {
    Effect,
    Other,
}

/// Whether two records of one variant count the same allele.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Orientation {
    Same,
    Swapped,
}

impl Orientation {
    /// The factor that carries an effect from one record to the other.
    pub fn sign(self) -> f64 {
        match self {
            Self::Same => 1.0,
            Self::Swapped => -1.0,
        }
    }
}

/// How two records' alleles agree, the most convincing way first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    AsWritten,
    OtherStrand,
    /// One side gives no alleles, or codes them as numbers.
    NothingToCompare,
}

impl Alleles {
    /// Alleles in any letter case.
    pub fn new(effect: &str, other: &str, reference: Option<Reference>) -> Self {
        let upper = |allele: &str| {
            let mut allele = CompactString::from(allele);
            allele.make_ascii_uppercase();
            allele
        };
        Self { effect: upper(effect), other: upper(other), reference }
    }

    pub fn is_indel(&self) -> bool {
        self.is_complete() && self.effect.len() != self.other.len()
    }

    /// A/T and C/G read the same on both strands, so their orientation is only as written.
    pub fn is_palindromic(&self) -> bool {
        self.is_complete() && self.is_bases() && reverse_complement(&self.effect) == self.other
    }

    /// The same alleles as the other strand spells them.
    pub fn on_other_strand(&self) -> Self {
        Self {
            effect: reverse_complement(&self.effect),
            other: reverse_complement(&self.other),
            reference: self.reference,
        }
    }

    /// Reads 1, 2, 3 and 4 as A, C, G and T, as PLINK and METAL code them.
    pub fn decode_numbers(&mut self) {
        for allele in [&mut self.effect, &mut self.other] {
            if let [code @ b'1'..=b'4'] = allele.as_bytes() {
                *allele = ["A", "C", "G", "T"][usize::from(code - b'1')].into();
            }
        }
    }

    /// The reference and the alternative allele, when the source says which is which.
    pub fn reference_and_alternative(&self) -> Option<(&str, &str)> {
        Some(match self.reference? {
            Reference::Effect => (&self.effect, &self.other),
            Reference::Other => (&self.other, &self.effect),
        })
    }

    /// Equal for two rows of one source that describe the same variant at a site.
    /// Order matters only for an indel, since `A`/`AT` and `AT`/`A` may both exist.
    pub fn identity(&self) -> (&str, &str) {
        let written = (self.other.as_str(), self.effect.as_str());
        match self.is_indel() {
            true => self.reference_and_alternative().unwrap_or(written),
            false => written.min((written.1, written.0)),
        }
    }

    /// `None` when the two cannot be the same variant.
    pub(super) fn compare(&self, theirs: &Self) -> Option<(Likeness, Option<Orientation>)> {
        if self.is_uninformative() || theirs.is_uninformative() {
            return Some((Likeness::NothingToCompare, None));
        }
        if let Some(orientation) = self.orientation(theirs) {
            return Some((Likeness::AsWritten, Some(orientation)));
        }
        if self.is_indel_code() != theirs.is_indel_code() {
            let same = self.counts_the_insertion()? == theirs.counts_the_insertion()?;
            return Some((
                Likeness::AsWritten,
                Some(if same { Orientation::Same } else { Orientation::Swapped }),
            ));
        }
        let orientation = self.orientation(&theirs.on_other_strand())?;
        Some((Likeness::OtherStrand, Some(orientation)))
    }

    fn orientation(&self, theirs: &Self) -> Option<Orientation> {
        let fits = |a: &str, b: &str| a.is_empty() || b.is_empty() || a == b;
        let agree = |effect: &str, other: &str| {
            let one_is_equal = self.effect == effect || (!other.is_empty() && self.other == other);
            one_is_equal && fits(&self.effect, effect) && fits(&self.other, other)
        };
        if agree(&theirs.effect, &theirs.other) {
            Some(Orientation::Same)
        } else {
            agree(&theirs.other, &theirs.effect).then_some(Orientation::Swapped)
        }
    }

    /// Older meta-analyses write an indel's alleles as `I` and `D`.
    fn is_indel_code(&self) -> bool {
        matches!(self.effect.as_str(), "I" | "D")
    }

    fn counts_the_insertion(&self) -> Option<bool> {
        match self.is_indel_code() {
            true => Some(self.effect == "I"),
            false => self.is_indel().then_some(self.effect.len() > self.other.len()),
        }
    }

    fn is_complete(&self) -> bool {
        !self.effect.is_empty() && !self.other.is_empty()
    }

    fn is_bases(&self) -> bool {
        self.effect.bytes().chain(self.other.bytes()).all(|base| b"ACGT".contains(&base))
    }

    fn is_uninformative(&self) -> bool {
        self.effect.bytes().all(|byte| byte.is_ascii_digit())
    }
}

fn reverse_complement(allele: &str) -> CompactString {
    let complement = |base| match base {
        'A' => 'T',
        'C' => 'G',
        'G' => 'C',
        'T' => 'A',
        other => other,
    };
    allele.chars().rev().map(complement).collect()
}

#[cfg(test)]
mod tests {
    use super::{Likeness::*, Orientation::*, *};

    fn compare(ours: &str, theirs: &str) -> Option<(Likeness, Option<Orientation>)> {
        let parse = |text: &str| {
            let (effect, other) = text.split_once('/').unwrap();
            Alleles::new(effect, other, None)
        };
        parse(ours).compare(&parse(theirs))
    }

    #[test]
    fn alleles_agree_in_either_order_on_either_strand() {
        assert_eq!(compare("A/G", "a/g"), Some((AsWritten, Some(Same))));
        assert_eq!(compare("A/G", "G/A"), Some((AsWritten, Some(Swapped))));
        assert_eq!(compare("A/G", "C/T"), Some((OtherStrand, Some(Swapped))));
        assert_eq!(compare("A/G", "A/C"), None);
        assert_eq!(compare("A/AT", "A/ATT"), None);
    }

    #[test]
    fn partial_and_coded_alleles() {
        assert_eq!(compare("A/", "G/A"), Some((AsWritten, Some(Swapped))));
        assert_eq!(compare("G/A", "A/"), Some((AsWritten, Some(Swapped))));
        assert_eq!(compare("I/D", "A/AT"), Some((AsWritten, Some(Swapped))));
        assert_eq!(compare("I/D", "A/G"), None);
        assert_eq!(compare("1/2", "A/G"), Some((NothingToCompare, None)));
    }
}
