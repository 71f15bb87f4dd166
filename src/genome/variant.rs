use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::{Alleles, Build, Chromosome};

/// What a source says about which variant a row describes. Any part may be absent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    pub chromosome: Option<Chromosome>,
    pub position: Option<u32>,
    pub alleles: Alleles,
    id: CompactString,
    aliases: Vec<CompactString>,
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

    /// Adds an id, or several rsIDs joined by commas or semicolons. `.` is no id.
    /// One such as `rs123:A:G` or `1:500:rs123:A_G` also counts as the rsID inside it.
    pub fn add_id(&mut self, text: &str) {
        Self::for_each_id(text, |id| self.add_one_id(id));
    }

    /// The ids in a field, as [`Self::add_id`] would keep them.
    pub fn for_each_id(text: &str, mut visit: impl FnMut(&str)) {
        if is_rsid(text) {
            return visit(text);
        }
        if !text.get(..2).is_some_and(|prefix| prefix.eq_ignore_ascii_case("rs")) {
            visit(text);
            return text.split(':').skip(1).filter(|part| is_rsid(part)).for_each(visit);
        }
        for id in text.split([',', ';']).map(str::trim) {
            let lower = id.to_ascii_lowercase();
            visit(if is_rsid(&lower) { &lower } else { id });
            lower
                .split_once(':')
                .into_iter()
                .filter(|(it, _)| is_rsid(it))
                .for_each(|(it, _)| visit(it));
        }
    }

    fn add_one_id(&mut self, id: &str) {
        if id.is_empty() || id == "." || self.has_id(id) {
            return;
        }
        let mut id = CompactString::from(id);
        // The name shown must not depend on the order of the rows: prefer the oldest rsID.
        let preference = |id: &CompactString| (!is_rsid(id), id.len(), id.clone());
        if self.id.is_empty() || preference(&id) < preference(&self.id) {
            std::mem::swap(&mut self.id, &mut id);
        }
        if !id.is_empty() {
            self.aliases.push(id);
        }
    }

    /// Every id that the source gives this variant, the one to show first.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.id)
            .filter(|id| !id.is_empty())
            .chain(&self.aliases)
            .map(CompactString::as_str)
    }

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
    pub fn identity(&self) -> (Option<&Chromosome>, Option<u32>, Option<&str>, (&str, &str)) {
        let id = self.site().is_none().then_some(self.id.as_str());
        (self.chromosome.as_ref(), self.position, id, self.alleles.identity())
    }
}

/// Whether an id is dbSNP's, such as `rs123`.
pub fn is_rsid(id: &str) -> bool {
    id.strip_prefix("rs").is_some_and(|digits| {
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
    })
}

/// The parts of an id that carries its place: `1:123`, `1:123:A:G` or `chr1_123_A_G_b38`.
#[derive(Debug, PartialEq)]
pub struct Locator<'a> {
    /// As spelled; [`Chromosome::parse`] accepts it.
    pub chromosome: &'a str,
    pub position: u32,
    /// In the order written, which by custom is reference and then alternative.
    pub alleles: Option<(&'a str, &'a str)>,
    suffix: &'a str,
}

impl<'a> Locator<'a> {
    pub fn parse(id: &'a str) -> Option<Self> {
        let mut parts = id.split([':', '_', '-', '/', '>']);
        let chromosome = parts.next()?;
        let has_prefix =
            chromosome.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("chr"));
        let bare = if has_prefix { &chromosome[3..] } else { chromosome };
        let is_number = matches!(bare.parse::<u8>(), Ok(1..=99));
        if !(is_number || matches!(bare, "X" | "Y" | "XY" | "M" | "MT" | "x" | "y")) {
            return None;
        }
        let position = parts.next()?.parse().ok()?;
        let is_bases = |part: &&str| {
            !part.is_empty()
                && part.bytes().all(|base| b"ACGTN".contains(&base.to_ascii_uppercase()))
        };
        let alleles = parts.next().filter(is_bases).zip(parts.next().filter(is_bases));
        Some(Self { chromosome, position, alleles, suffix: parts.next().unwrap_or("") })
    }

    /// The build that a GTEx id ends in.
    pub fn build(&self) -> Option<Build> {
        Build::human(self.suffix)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_that_carry_a_place() {
        let gtex = Locator::parse("chr1_13550_G_A_b38").unwrap();
        assert_eq!(
            (gtex.chromosome, gtex.position, gtex.alleles),
            ("chr1", 13550, Some(("G", "A")))
        );
        assert_eq!(gtex.build(), Some(Build::new("hg38")));
        assert_eq!(Locator::parse("X:5:SNP").unwrap().alleles, None);
        for id in ["rs123", "snp_12", "900", "AX-1234"] {
            assert_eq!(Locator::parse(id), None);
        }
    }

    #[test]
    fn a_variant_keeps_every_id() {
        let mut variant = Variant::named("1:5:A:G");
        variant.add_id("RS100;rs99");
        assert_eq!(variant.name(), "rs99");
        assert!(variant.has_id("rs100") && variant.has_id("1:5:A:G"));
        for id in ["rs7:A:G", "1:5:rs7:A_G"] {
            assert_eq!(Variant::named(id).ids().collect::<Vec<_>>(), ["rs7", id]);
        }
    }
}
