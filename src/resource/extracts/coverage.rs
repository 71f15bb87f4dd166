//! Which rows of a file are asked for, or are in an extract.

use std::collections::{BTreeMap, BTreeSet};

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use crate::genome::{Chromosome, Region};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Coverage {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub everything: bool,
    /// After any liftover. They are sorted, and no two touch.
    #[serde(skip_serializing_if = "Vec::is_empty", with = "as_text")]
    regions: Vec<Region>,
    /// Every row with a p-value under this one, wherever it lies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub p: Option<f64>,
    /// Names that were looked for, whether or not the file has them, by their chromosome.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    ids: BTreeMap<String, BTreeSet<CompactString>>,
}

const ANY_CHROMOSOME: &str = "anywhere";

impl Coverage {
    pub fn of_everything() -> Self {
        Self { everything: true, ..Self::default() }
    }

    pub fn of_significant(p: f64) -> Self {
        Self { p: Some(p), ..Self::default() }
    }

    pub fn of_regions(regions: impl IntoIterator<Item = Region>) -> Self {
        let mut regions = Vec::from_iter(regions);
        Region::join_near(&mut regions, 1);
        Self { regions, ..Self::default() }
    }

    pub fn of_ids(ids: impl IntoIterator<Item = CompactString>, on: Option<&Chromosome>) -> Self {
        let chromosome = on.map_or(ANY_CHROMOSOME.to_owned(), Chromosome::to_string);
        Self { ids: [(chromosome, ids.into_iter().collect())].into(), ..Self::default() }
    }

    pub fn regions(&self) -> &[Region] {
        &self.regions
    }

    pub fn ids(&self) -> impl Iterator<Item = (Option<Chromosome>, &BTreeSet<CompactString>)> {
        let parse = |name: &str| Chromosome::parse(name).filter(|_| name != ANY_CHROMOSOME);
        self.ids.iter().map(move |(chromosome, ids)| (parse(chromosome), ids))
    }

    pub fn add(&mut self, other: Self) {
        self.everything |= other.everything;
        if !other.regions.is_empty() {
            self.regions.extend(other.regions);
            Region::join_near(&mut self.regions, 1);
        }
        self.p = self.p.into_iter().chain(other.p).reduce(f64::max);
        for (chromosome, ids) in other.ids {
            self.ids.entry(chromosome).or_default().extend(ids);
        }
    }

    /// The first thing in `wanted` that this does not cover, in words.
    pub fn lacks(&self, wanted: &Self) -> Option<String> {
        if self.everything {
            return None;
        }
        if wanted.everything {
            return Some("every row".to_owned());
        }
        if let Some(p) = wanted.p.filter(|&p| self.p.is_none_or(|own| own < p)) {
            return Some(format!("every row with p < {p:e}"));
        }
        if let Some(region) = wanted.regions.iter().find(|region| !self.holds(region)) {
            return Some(format!("the region {region}"));
        }
        for (chromosome, ids) in &wanted.ids {
            let held = [chromosome, ANY_CHROMOSOME].map(|chromosome| self.ids.get(chromosome));
            let is_held = |id: &CompactString| held.iter().flatten().any(|own| own.contains(id));
            if let Some(id) = ids.iter().find(|id| !is_held(id)) {
                return Some(format!("`{id}`"));
            }
        }
        None
    }

    pub fn holds(&self, region: &Region) -> bool {
        let start = (region.chromosome(), region.start());
        let after = self.regions.partition_point(|own| (own.chromosome(), own.start()) <= start);
        let last = self.regions[..after].last();
        last.is_some_and(|own| own.contains(region.chromosome(), region.end()))
    }
}

/// Regions are stored as a spec writes them.
mod as_text {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::genome::Region;

    pub fn serialize<S: Serializer>(regions: &[Region], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(regions.iter().map(Region::to_string))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Region>, D::Error> {
        let parse = |text: &String| text.parse().map_err(D::Error::custom);
        Vec::<String>::deserialize(from)?.iter().map(parse).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn regions(texts: &[&str]) -> Coverage {
        Coverage::of_regions(texts.iter().map(|text| text.parse().unwrap()))
    }

    #[test]
    fn touching_regions_cover_what_spans_them_and_no_more() {
        let held = regions(&["1:201-300", "2:1-50", "1:100-200", "1:302-400"]);
        assert_eq!(held.lacks(&regions(&["1:100-300", "1:400-400", "2:5-6"])), None);
        for beyond in ["1:99-100", "1:300-302", "1:390-401", "2:51-51", "3:1-1"] {
            assert_eq!(held.lacks(&regions(&[beyond])), Some(format!("the region {beyond}")));
        }
    }
}
