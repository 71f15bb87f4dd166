use compact_str::CompactString;
use serde::{Deserialize, Serialize};

/// Ensembl and ANNOVAR write an indel's shorter allele as a dash.
pub(super) const NO_BASES: &str = "-";

/// A variant's two alleles, in upper case. One that the source does not give is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Alleles {
    /// The allele whose copies the effect counts.
    pub effect: CompactString,
    /// The allele that it is compared with.
    pub other: CompactString,
    /// `None` when the source does not say.
    pub reference: Option<Reference>,
}

/// Which of the two alleles is the reference genome's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reference {
    /// The effect allele.
    Effect,
    /// The other allele.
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
    /// Once the bases that both alleles share are trimmed away.
    Trimmed,
    OtherStrand,
    /// One side gives no alleles, or codes them as numbers.
    NothingToCompare,
}

impl Alleles {
    /// Alleles in any letter case. A placeholder such as `?` becomes an empty allele.
    pub fn new(effect: &str, other: &str, reference: Option<Reference>) -> Self {
        if let (Some(effect), Some(other)) = (single_base(effect), single_base(other)) {
            return Self { effect: effect.clone(), other: other.clone(), reference };
        }
        let [effect, other] =
            [effect, other].map(|it| CompactString::from(it).to_ascii_uppercase());
        let mut alleles = Self { effect, other, reference };
        alleles.tidy_codes();
        alleles
    }

    /// Older meta-analyses code an indel as `I` and `D`, as `INS` and `DEL`, as `I3` and `D` with
    /// its length, or with `R` for whichever of the two is the reference.
    fn tidy_codes(&mut self) {
        let code = |allele: &str| match allele.trim_end_matches(|c: char| c.is_ascii_digit()) {
            "I" | "INS" => Some(("I", "D")),
            "D" | "DEL" => Some(("D", "I")),
            _ => None,
        };
        let tidy = |own: &str, partner: &str| -> CompactString {
            match (code(own), code(partner)) {
                (Some((code, _)), _) => code.into(),
                (None, Some((_, opposite))) if own == "R" => opposite.into(),
                // A dash beside bases is an allele with no bases.
                _ if own == NO_BASES && is_bases(partner) && !partner.is_empty() => own.into(),
                _ if own == NO_BASES || Self::is_placeholder(own) => "".into(),
                _ => own.into(),
            }
        };
        (self.effect, self.other) =
            (tidy(&self.effect, &self.other), tidy(&self.other, &self.effect));
    }

    /// Whether a field says that the allele is not known. PLINK writes `0` or `?`, and deCODE `!`.
    /// Several alleles joined by commas name no single allele either.
    pub(crate) fn is_placeholder(field: &str) -> bool {
        const WORDS: [&str; 9] = ["0", "?", "!", ".", "N", "--", "NR", "UNKNOWN", "<NON_REF>"];
        single_base(field).is_none()
            && (field.contains(',') || WORDS.iter().any(|word| word.eq_ignore_ascii_case(field)))
    }

    /// Whether the two differ in length.
    pub fn is_indel(&self) -> bool {
        self.is_complete() && self.lengths()[0] != self.lengths()[1]
    }

    /// The number of bases in the effect allele and in the other.
    pub(crate) fn lengths(&self) -> [usize; 2] {
        [&self.effect, &self.other].map(|allele| if allele == NO_BASES { 0 } else { allele.len() })
    }

    /// A/T and C/G read the same on both strands, so their orientation is only as written.
    pub fn is_palindromic(&self) -> bool {
        let reversed = self.effect.chars().rev().map(complement);
        self.is_complete() && self.is_bases() && reversed.eq(self.other.chars())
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
    pub(crate) fn decode_numbers(&mut self) {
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
    pub(crate) fn identity(&self) -> (&str, &str) {
        let written = (self.other.as_str(), self.effect.as_str());
        if self.is_indel() {
            return self.reference_and_alternative().unwrap_or(written);
        }
        written.min((written.1, written.0))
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

    fn is_indel_code(&self) -> bool {
        matches!(self.effect.as_str(), "I" | "D")
    }

    fn counts_the_insertion(&self) -> Option<bool> {
        if self.is_indel_code() {
            return Some(self.effect == "I");
        }
        self.is_indel().then_some(self.lengths()[0] > self.lengths()[1])
    }

    fn is_complete(&self) -> bool {
        !self.effect.is_empty() && !self.other.is_empty()
    }

    fn is_bases(&self) -> bool {
        is_bases(&self.effect) && is_bases(&self.other)
    }

    fn is_uninformative(&self) -> bool {
        self.effect.bytes().all(|byte| byte.is_ascii_digit())
    }
}

pub(super) fn is_bases(allele: &str) -> bool {
    allele.bytes().all(|base| matches!(base, b'A' | b'C' | b'G' | b'T'))
}

/// Most alleles are one base, which is copied from a table faster than it is built.
#[inline]
fn single_base(allele: &str) -> Option<&'static CompactString> {
    const fn base(letter: &'static str) -> CompactString {
        CompactString::const_new(letter)
    }
    static BASES: [CompactString; 4] = [base("A"), base("C"), base("T"), base("G")];
    let &[letter] = allele.as_bytes() else { return None };
    // The second and third bits of these four letters count from 0 to 3.
    let place = usize::from(letter >> 1 & 3);
    (letter.to_ascii_uppercase() == b"ACTG"[place]).then_some(&BASES[place])
}

fn complement(base: char) -> char {
    match base {
        'A' => 'T',
        'C' => 'G',
        'G' => 'C',
        'T' => 'A',
        other => other,
    }
}

fn reverse_complement(allele: &str) -> CompactString {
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
        for insertion in ["R/D", "I/R", "ins/del", "I2/D"] {
            assert_eq!(compare(insertion, "AT/A"), Some((AsWritten, Some(Same))), "{insertion}");
        }
        assert_eq!(compare("1/2", "A/G"), Some((NothingToCompare, None)));
    }
}
