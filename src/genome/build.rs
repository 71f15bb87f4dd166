use std::fmt;

use serde::{Deserialize, Serialize};

use super::Chromosome;

/// The lengths of chromosomes 1 to 22 and X, by which a human build can be told.
#[rustfmt::skip]
const LENGTHS: [(&str, &[u32]); 4] = [
    ("NCBI36", &[
        247_249_719, 242_951_149, 199_501_827, 191_273_063, 180_857_866, 170_899_992,
        158_821_424, 146_274_826, 140_273_252, 135_374_737, 134_452_384, 132_349_534,
        114_142_980, 106_368_585, 100_338_915, 88_827_254, 78_774_742, 76_117_153,
        63_811_651, 62_435_964, 46_944_323, 49_691_432, 154_913_754,
    ]),
    ("GRCh37", &[
        249_250_621, 243_199_373, 198_022_430, 191_154_276, 180_915_260, 171_115_067,
        159_138_663, 146_364_022, 141_213_431, 135_534_747, 135_006_516, 133_851_895,
        115_169_878, 107_349_540, 102_531_392, 90_354_753, 81_195_210, 78_077_248,
        59_128_983, 63_025_520, 48_129_895, 51_304_566, 155_270_560,
    ]),
    ("GRCh38", &[
        248_956_422, 242_193_529, 198_295_559, 190_214_555, 181_538_259, 170_805_979,
        159_345_973, 145_138_636, 138_394_717, 133_797_422, 135_086_622, 133_275_309,
        114_364_328, 107_043_718, 101_991_189, 90_338_345, 83_257_441, 80_373_285,
        58_617_616, 64_444_167, 46_709_983, 50_818_468, 156_040_895,
    ]),
    ("CHM13", &[
        248_387_328,
    ]),
];

/// A genome build. The usual names of one human build are equal: `hg19` is `GRCh37`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Build(String);

impl Build {
    /// A build with any label.
    pub fn new(label: &str) -> Self {
        Self::human(label).unwrap_or_else(|| Self(label.trim().to_owned()))
    }

    /// The human build that `label` names, if it names one.
    pub fn human(label: &str) -> Option<Self> {
        let lower = label.trim().to_ascii_lowercase();
        let without_patch = lower.split(".p").next()?;
        let name = match without_patch {
            "ncbi36" | "hg18" | "b36" | "36" => "NCBI36",
            "grch37" | "hg19" | "b37" | "37" | "hg19/grch37" | "hg19b37" => "GRCh37",
            "grch38" | "hg38" | "b38" | "38" | "hg38/grch38" | "hg38b38" => "GRCh38",
            _ => return None,
        };
        Some(Self(name.to_owned()))
    }

    /// The human build in which a chromosome has this length.
    pub fn with_length(chromosome: &Chromosome, length: u32) -> Option<Self> {
        LENGTHS.iter().find_map(|(name, lengths)| {
            let number = 1 + lengths.iter().position(|&own| own == length)?;
            (Chromosome::parse(&number.to_string())? == *chromosome).then(|| Self::new(name))
        })
    }

    /// Whether this is NCBI36, GRCh37 or GRCh38. Any other label may mean anything.
    pub fn is_human(&self) -> bool {
        Self::human(&self.0).is_some()
    }
}

impl PartialEq for Build {
    fn eq(&self, other: &Self) -> bool {
        self.0.eq_ignore_ascii_case(&other.0)
    }
}

impl fmt::Display for Build {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}
