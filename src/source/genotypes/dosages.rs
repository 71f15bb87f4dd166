//! One marker's allele counts, held as compactly as they allow.

/// What PLINK's two-bit codes count of allele A1.
const CALLS: [f64; 4] = [2.0, f64::NAN, 1.0, 0.0];
/// Fixed point keeps nine decimals of a dosage exactly, where a 32-bit float would keep none.
const UNITS_PER_COPY: f64 = 1e9;
const MISSING_UNITS: u32 = u32::MAX;

/// Each sample's copies of an allele, from 0 to 2. A missing value is NaN.
#[derive(Clone, Debug)]
pub struct Dosages(Storage);

#[derive(Clone, Debug)]
enum Storage {
    /// Four samples a byte, the first in the lowest bits.
    Calls {
        packed: Box<[u8]>,
        samples: usize,
    },
    Fractions(Box<[u32]>),
}

impl Dosages {
    /// From one marker's bytes of a `.bed` file.
    pub(super) fn from_packed(packed: Box<[u8]>, samples: usize) -> Self {
        debug_assert_eq!(packed.len(), samples.div_ceil(4));
        Self(Storage::Calls { packed, samples })
    }

    pub(super) fn from_values(values: &[f64]) -> Self {
        let code = |value: f64| {
            if value.is_nan() { Some(1) } else { CALLS.iter().position(|&call| call == value) }
        };
        let pack = |four: &[f64]| {
            four.iter().rev().try_fold(0, |byte, &value| Some(byte << 2 | code(value)? as u8))
        };
        let units = |value: &f64| {
            if value.is_nan() { MISSING_UNITS } else { (value * UNITS_PER_COPY + 0.5) as u32 }
        };
        match values.chunks(4).map(pack).collect() {
            Some(packed) => Self::from_packed(packed, values.len()),
            None => Self(Storage::Fractions(values.iter().map(units).collect())),
        }
    }

    /// The memory that the values take.
    pub fn bytes(&self) -> usize {
        match &self.0 {
            Storage::Calls { packed, .. } => packed.len(),
            Storage::Fractions(units) => size_of_val(&**units),
        }
    }

    /// One sample's dosage.
    #[inline]
    pub fn get(&self, sample: usize) -> f64 {
        match &self.0 {
            Storage::Calls { packed, .. } => {
                CALLS[usize::from(packed[sample / 4] >> (sample % 4 * 2) & 3)]
            }
            Storage::Fractions(units) if units[sample] == MISSING_UNITS => f64::NAN,
            Storage::Fractions(units) => f64::from(units[sample]) / UNITS_PER_COPY,
        }
    }

    /// The mean of the dosages that are not missing, and the sum of their squared deviations.
    pub fn mean_and_sum_of_squares(&self) -> (f64, f64) {
        let Storage::Calls { packed, samples } = &self.0 else {
            let called = self.iter().filter(|dosage| !dosage.is_nan());
            let mean = called.clone().sum::<f64>() / called.clone().count() as f64;
            return (mean, called.map(|dosage| (dosage - mean).powi(2)).sum());
        };
        let mut counts = [0.0; 4];
        for (index, bytes) in packed.chunks(8).enumerate() {
            let word = bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
            let held = (samples - 32 * index).min(32);
            let low_bits = 0x5555_5555_5555_5555_u64 >> (64 - 2 * held);
            let (low, high) = (word, word >> 1);
            let codes = [!high & !low, !high & low, high & !low, high & low];
            for (count, code) in counts.iter_mut().zip(codes) {
                *count += f64::from((code & low_bits).count_ones());
            }
        }
        let [two, _, one, none] = counts;
        let mean = (2.0 * two + one) / (two + one + none);
        (mean, two * (2.0 - mean).powi(2) + one * (1.0 - mean).powi(2) + none * mean * mean)
    }

    /// Fills `target` with a function of the dosages from sample `first` on, a multiple of 4.
    pub fn fill(&self, target: &mut [f64], first: usize, value: impl Fn(f64) -> f64) {
        let mut done = 0;
        if let Storage::Calls { packed, .. } = &self.0 {
            let values = CALLS.map(&value);
            for (four, byte) in target.as_chunks_mut::<4>().0.iter_mut().zip(&packed[first / 4..]) {
                *four = [0, 2, 4, 6].map(|shift| values[usize::from(byte >> shift & 3)]);
                done += 4;
            }
        }
        for (offset, entry) in target.iter_mut().enumerate().skip(done) {
            *entry = value(self.get(first + offset));
        }
    }

    /// Every sample's dosage.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = f64> + Clone {
        let samples = match &self.0 {
            Storage::Calls { samples, .. } => *samples,
            Storage::Fractions(units) => units.len(),
        };
        (0..samples).map(|sample| self.get(sample))
    }
}
