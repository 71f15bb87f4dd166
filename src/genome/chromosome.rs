use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

/// A chromosome, however it was spelled: `chr1` is `1`, and `23` equals `X`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Chromosome(Name);

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
enum Name {
    Number(u16, Lettered),
    Other(CompactString),
}

/// Whether 23 or 24 was written as X or Y. It counts in no comparison.
#[derive(Clone, Copy, Debug, Eq, Serialize, Deserialize)]
struct Lettered(bool);

impl PartialEq for Lettered {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Ord for Lettered {
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl PartialOrd for Lettered {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Lettered {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

const X: u16 = 23;
const Y: u16 = 24;
const X_SPELLINGS: [&str; 9] =
    ["X", "0X", "XY", "PAR1", "PAR2", "X_PAR", "X_PAR1", "X_PAR2", "X_NONPAR"];

impl Chromosome {
    /// `None` for a blank name, and for PLINK's `0`, which means unplaced.
    pub fn parse(text: &str) -> Option<Self> {
        let upper = CompactString::from(text.trim()).to_ascii_uppercase();
        let prefixes = ["CHROMOSOME", "CHR_", "CHR"];
        let bare = prefixes.iter().find_map(|it| upper.strip_prefix(it)).unwrap_or(&upper).trim();
        let bare = human_accession(bare).unwrap_or(bare);
        // pandas writes 1.0 when the column has a missing value, and NumPy 1.0e+00.
        let as_float = || {
            let number: f64 = bare.parse().ok().filter(|_| bare.contains(['.', '+']))?;
            Some(number as u16).filter(|&whole| f64::from(whole) == number)
        };
        let name = match (bare, bare.parse().ok().or_else(as_float)) {
            ("", _) | (_, Some(0)) => return None,
            (_, Some(number)) => Name::Number(number, Lettered(false)),
            // PLINK sets the pseudo-autosomal regions apart, but gives them X's positions.
            _ if X_SPELLINGS.contains(&bare) => Name::Number(X, Lettered(true)),
            ("Y" | "0Y", _) => Name::Number(Y, Lettered(true)),
            ("M" | "0M", _) => Name::Other("MT".into()),
            _ => Name::Other(bare.into()),
        };
        Some(Self(name))
    }

    /// The ways in which files write this chromosome, for searching text that is not parsed.
    pub(crate) fn spellings(&self) -> Vec<String> {
        let bare: Vec<String> = match &self.0 {
            Name::Number(number, _) => {
                let letters: &[&str] = match *number {
                    X => &X_SPELLINGS,
                    Y => &["Y", "0Y"],
                    _ => &[],
                };
                let digits = [format!("{number}"), format!("{number:02}"), format!("{number}.0")];
                letters.iter().map(ToString::to_string).chain(digits).collect()
            }
            Name::Other(name) if name == "MT" => vec!["MT".into(), "M".into()],
            Name::Other(name) => vec![name.to_string()],
        };
        let cased = bare.iter().flat_map(|name| [name.clone(), name.to_ascii_lowercase()]);
        cased.flat_map(|name| ["", "chr", "Chr", "CHR"].map(|it| format!("{it}{name}"))).collect()
    }

    /// Its number, which is 23 for X and 24 for Y.
    pub(crate) fn number(&self) -> Option<u16> {
        if let Name::Number(number, _) = self.0 { Some(number) } else { None }
    }

    /// Whether it was written as a number.
    pub(crate) fn is_numbered(&self) -> bool {
        matches!(self.0, Name::Number(_, Lettered(false)))
    }

    /// Whether it was written as X or Y. A source that also has it by number is not human.
    pub(crate) fn is_lettered(&self) -> bool {
        matches!(self.0, Name::Number(_, Lettered(true)))
    }
}

/// dbSNP names human chromosomes as RefSeq does: `NC_000007.14` is 7.
fn human_accession(name: &str) -> Option<&str> {
    match name.strip_prefix("NC_")?.split('.').next()? {
        "000023" => Some("X"),
        "000024" => Some("Y"),
        "012920" => Some("MT"),
        digits => matches!(digits.parse(), Ok(1..=22_u32)).then_some(digits),
    }
}

impl fmt::Display for Chromosome {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Name::Number(X, Lettered(true)) => out.write_str("X"),
            Name::Number(Y, Lettered(true)) => out.write_str("Y"),
            Name::Number(number, _) => number.fmt(out),
            Name::Other(name) => name.fmt(out),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_agree() {
        for (typed, shown) in [
            ("chr7", "7"),
            ("07", "7"),
            ("7.0", "7"),
            ("1.7e+01", "17"),
            ("23", "23"),
            ("Chrx", "X"),
            ("PAR1", "X"),
            ("chrM", "MT"),
            ("0X", "X"),
            ("NC_000007.14", "7"),
        ] {
            assert_eq!(Chromosome::parse(typed).unwrap().to_string(), shown);
        }
        assert_eq!(Chromosome::parse("23"), Chromosome::parse("X"));
        assert!(Chromosome::parse("2") < Chromosome::parse("10"));
    }
}
