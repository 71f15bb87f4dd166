use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Chromosome;
use crate::diagnostic::{Diagnostic, Result};

/// A stretch of one chromosome: 1-based, with both ends included.
///
/// ```
/// let region: coloc_report::Region = "chr2:160,000,000-162,000,000".parse()?;
/// assert_eq!(region.to_string(), "2:160000000-162000000");
/// # Ok::<(), coloc_report::Diagnostic>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Region {
    chromosome: Chromosome,
    start: u32,
    end: u32,
}

impl Region {
    /// `None` when the end comes before the start. A start of 0 is taken as 1.
    pub fn new(chromosome: Chromosome, start: u32, end: u32) -> Option<Self> {
        let start = start.max(1);
        (start <= end).then_some(Self { chromosome, start, end })
    }

    /// Everything within `window` base pairs of a position.
    pub fn around(chromosome: Chromosome, position: u32, window: u32) -> Self {
        let start = position.saturating_sub(window).max(1);
        Self { chromosome, start, end: position.saturating_add(window).max(start) }
    }

    /// A chromosome from end to end.
    pub fn whole(chromosome: Chromosome) -> Self {
        Self { chromosome, start: 1, end: u32::MAX }
    }

    /// The chromosome.
    pub fn chromosome(&self) -> &Chromosome {
        &self.chromosome
    }

    /// The first position inside.
    pub fn start(&self) -> u32 {
        self.start
    }

    /// The last position inside.
    pub fn end(&self) -> u32 {
        self.end
    }

    /// Whether a position lies inside.
    pub fn contains(&self, chromosome: &Chromosome, position: u32) -> bool {
        (self.start..=self.end).contains(&position) && *chromosome == self.chromosome
    }

    /// Grows the region to take in a position on its chromosome.
    pub(crate) fn extend_to(&mut self, position: u32) {
        self.start = self.start.min(position.max(1));
        self.end = self.end.max(position);
    }

    /// Sorts regions, and joins each to the one before if it starts within `gap` of that one's end.
    pub(crate) fn join_near(regions: &mut Vec<Self>, gap: u32) {
        regions.sort();
        regions.dedup_by(|next, kept| {
            let is_near =
                next.chromosome == kept.chromosome && next.start <= kept.end.saturating_add(gap);
            if is_near {
                kept.extend_to(next.end);
            }
            is_near
        });
    }
}

impl FromStr for Region {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        let parts = text.rsplit_once(':').and_then(|(chromosome, span)| {
            let (start, end) = span.split_once(['-', '–']).or_else(|| span.split_once(".."))?;
            // In 160-162Mb the unit belongs to both ends.
            let unit = end.trim_start_matches(|c: char| !c.is_alphabetic() || c == 'e' || c == 'E');
            let shares_unit = !start.contains(char::is_alphabetic);
            let with_unit = parse_length(&format!("{start}{unit}")).filter(|_| shares_unit);
            Some((
                Chromosome::parse(chromosome)?,
                with_unit.or_else(|| parse_length(start))?,
                parse_length(end)?,
            ))
        });
        let (chromosome, start, end) = parts.ok_or_else(|| {
            Diagnostic::new(format!("`{text}` is not a region"))
                .remedy("write it as chromosome:start-end, such as `2:160000000-162000000`")
        })?;
        Self::new(chromosome, start, end).ok_or_else(|| {
            Diagnostic::new(format!("the region `{text}` ends before it starts"))
                .remedy("put the lower position first")
        })
    }
}

impl fmt::Display for Region {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}-{}", self.chromosome, self.start, self.end)
    }
}

/// A whole number of base pairs: `500000`, `500,000`, `500kb` or `0.5 Mb`.
pub fn parse_length(text: &str) -> Option<u32> {
    let bare = text.to_ascii_lowercase().replace([',', '_', ' '], "");
    let units = [
        ("kbp", 1e3),
        ("mbp", 1e6),
        ("kb", 1e3),
        ("mb", 1e6),
        ("bp", 1.0),
        ("k", 1e3),
        ("m", 1e6),
        ("", 1.0),
    ];
    let (digits, scale) =
        units.iter().find_map(|(unit, scale)| Some((bare.strip_suffix(unit)?, scale)))?;
    // 0,5 Mb has a decimal comma, and must not be read as 5 Mb.
    let grouped_by_three = text
        .split(',')
        .skip(1)
        .all(|group| group.bytes().take_while(u8::is_ascii_digit).count() == 3);
    let length = digits.parse::<f64>().ok()? * scale;
    let is_whole = (length - length.round()).abs() < 1e-4;
    (grouped_by_three && is_whole && (0.0..=f64::from(u32::MAX)).contains(&length))
        .then(|| length.round() as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regions_as_people_type_them() {
        for text in [
            "2:160000000-162000000",
            "chr2: 160,000,000 – 162,000,000",
            "2:160-162Mb",
            "2:1.6e8-162000kb",
        ] {
            assert_eq!(
                text.parse::<Region>().unwrap().to_string(),
                "2:160000000-162000000",
                "{text}"
            );
        }
        for text in ["2", "2:5", "2:9-5", ":1-2", "2:1.5-9", "2:1-99999999999", "2:0,5Mb-9Mb"] {
            assert!(text.parse::<Region>().is_err(), "{text}");
        }
    }
}
