use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::{Alleles, Chromosome};

/// What a source says about which variant a row describes. Any part may be absent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    /// The chromosome that it lies on.
    pub chromosome: Option<Chromosome>,
    /// In base pairs, counted from 1.
    pub position: Option<u32>,
    /// Empty where the source gives none.
    pub alleles: Alleles,
    /// The frequency of the effect allele, where a column is known to hold that allele's.
    pub effect_frequency: Option<f32>,
    id: CompactString,
    aliases: Box<[CompactString]>,
}

impl Variant {
    /// A variant with no id yet.
    pub fn new(chromosome: Option<Chromosome>, position: Option<u32>, alleles: Alleles) -> Self {
        Self { chromosome, position, alleles, ..Self::default() }
    }

    /// A variant that is known by its id alone.
    pub fn named(id: &str) -> Self {
        let mut variant = Self::default();
        variant.add_id(id);
        variant
    }

    /// Adds the ids in a field. One such as `rs123:A:G` or `GSA-rs123` also counts as the rsID in it.
    pub fn add_id(&mut self, text: &str) {
        Self::for_each_id(text, |id| self.add_one_id(id));
    }

    /// The ids in a field, as [`Self::add_id`] would keep them.
    pub(crate) fn for_each_id(text: &str, mut visit: impl FnMut(&str)) {
        if is_rsid(text) {
            return visit(text);
        }
        if memchr::memchr3(b's', b'S', b';', text.as_bytes()).is_none() {
            if !Self::is_placeholder_id(text) {
                visit(text);
            }
            return;
        }
        // A comma joins two ids in `rs1,rs2`, but two alleles in `1:5:A:G,T`.
        let has_rsid = rsids_in(text).next().is_some();
        let separators: &[char] = if has_rsid { &[';', ',', '|', '&', ' '] } else { &[';'] };
        for id in text.split(separators).map(str::trim).filter(|id| !Self::is_placeholder_id(id)) {
            if !rsids_in(id).any(|rsid| rsid.len() == id.len()) {
                visit(id);
            }
            for rsid in rsids_in(id) {
                visit(&rsid);
            }
        }
    }

    /// Whether a field says that the variant has no id, as `.`, `-` and `novel` do.
    pub(crate) fn is_placeholder_id(text: &str) -> bool {
        const WORDS: [&str; 16] = [
            "-9", "-1", "na", "nr", "rs", "rs0", "rsna", "nors", "norsid", "no_rs", "no_rsid",
            "none", "null", "novel", "missing", "unknown",
        ];
        !text.chars().any(char::is_alphanumeric)
            || (text.len() < 8 && WORDS.iter().any(|word| word.eq_ignore_ascii_case(text)))
    }

    fn add_one_id(&mut self, id: &str) {
        // Beside a position, `0` and `rs0` are placeholders too.
        if id == "rs0" || (id == "0" && self.position.is_some()) || self.has_id(id) {
            return;
        }
        let mut id = CompactString::from(id);
        // The name shown must not depend on the order of the rows: prefer the oldest rsID.
        let preference = |id: &CompactString| (!is_rsid(id), id.len(), id.clone());
        if self.id.is_empty() || preference(&id) < preference(&self.id) {
            std::mem::swap(&mut self.id, &mut id);
        }
        if !id.is_empty() {
            self.aliases = std::mem::take(&mut self.aliases).into_iter().chain([id]).collect();
        }
    }

    /// Every id that the source gives this variant, the one to show first.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.id)
            .filter(|id| !id.is_empty())
            .chain(&self.aliases)
            .map(CompactString::as_str)
    }

    /// Whether this is one of its ids.
    pub fn has_id(&self, id: &str) -> bool {
        self.ids().any(|own| own == id)
    }

    /// The chromosome and position, when both are known.
    pub fn site(&self) -> Option<(&Chromosome, u32)> {
        self.chromosome.as_ref().zip(self.position)
    }

    /// The id, or else the place and alleles.
    pub fn name(&self) -> String {
        if !self.id.is_empty() {
            return self.id.to_string();
        }
        let (first, second) = self.alleles.identity();
        let (first, second) = self.alleles.reference_and_alternative().unwrap_or((first, second));
        let parts = [
            self.chromosome.as_ref().map(ToString::to_string),
            self.position.map(|at| at.to_string()),
            Some(first.to_owned()),
            Some(second.to_owned()),
        ];
        parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(":")
    }

    /// Equal for two rows of one source that describe the same variant, and ordered along the genome.
    pub(crate) fn identity(
        &self,
    ) -> (Option<&Chromosome>, Option<u32>, Option<&str>, (&str, &str)) {
        // `rs1:A:G` and `rs1:A:T` are two variants, though both are shown as `rs1`.
        let fullest_id =
            || self.aliases.iter().find(|alias| holds(alias, &self.id)).unwrap_or(&self.id);
        let id = self.site().is_none().then(|| fullest_id().as_str());
        (self.chromosome.as_ref(), self.position, id, self.alleles.identity())
    }
}

/// The rsIDs inside a text, in lower case.
fn rsids_in(text: &str) -> impl Iterator<Item = CompactString> {
    let words = text.split(|character: char| !character.is_ascii_alphanumeric());
    words.map(|word| CompactString::from(word).to_ascii_lowercase()).filter(|word| is_rsid(word))
}

fn holds(alias: &str, rsid: &str) -> bool {
    rsids_in(alias).any(|own| own == rsid)
}

/// Whether an id is dbSNP's, such as `rs123`.
pub fn is_rsid(id: &str) -> bool {
    id.strip_prefix("rs").is_some_and(|digits| {
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variant_keeps_every_id() {
        let mut variant = Variant::named("1:5:A:G");
        variant.add_id("RS100;rs99");
        assert_eq!(variant.name(), "rs99");
        assert!(variant.has_id("rs100") && variant.has_id("1:5:A:G"));
        for id in ["rs7:A:G", "1:5:rs7:A_G", "rs7_A", "GSA-rs7"] {
            assert_eq!(Variant::named(id).ids().collect::<Vec<_>>(), ["rs7", id]);
        }
    }
}
