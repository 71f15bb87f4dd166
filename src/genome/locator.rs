use super::{Build, is_rsid};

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
        // A VCF may join it to an rsID with a semicolon, and MetaBrain puts the rsID in the middle.
        let id = id.split(';').find(|part| !is_rsid(part))?;
        let mut parts = id.split([':', '_', '-', '/', '>']).peekable();
        let chromosome = parts.next()?;
        let has_prefix =
            chromosome.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("chr"));
        let bare = if has_prefix { &chromosome[3..] } else { chromosome };
        let is_number = matches!(bare.parse::<u8>(), Ok(1..=99));
        if !(is_number || matches!(bare, "X" | "Y" | "XY" | "M" | "MT" | "x" | "y")) {
            return None;
        }
        let position = parts.next()?.parse().ok()?;
        parts.next_if(|part| is_rsid(part) || *part == "nors");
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
        for id in ["1:5:rs7:A_G", "rs7;1:5:A:G", "1:5:A:G;rs7"] {
            assert_eq!(Locator::parse(id).unwrap().alleles, Some(("A", "G")), "{id}");
        }
        for id in ["rs123_1_2", "rs123", "snp_12", "900", "AX-1234"] {
            assert_eq!(Locator::parse(id), None);
        }
    }
}
