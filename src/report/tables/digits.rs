//! A row's numbers as text, formatted once for every format and kept while the next rows repeat them.

use super::bytes::Padded;
use super::row::NUMBERS;

pub(super) struct Digits {
    /// Each number, and its text.
    pub columns: [(f64, Padded); NUMBERS],
    buffers: [zmij::Buffer; NUMBERS],
}

impl Digits {
    pub fn new() -> Self {
        let zero = (0.0, Padded::new(format_number(0.0, &mut zmij::Buffer::new())));
        Self { columns: [zero; NUMBERS], buffers: [(); NUMBERS].map(|()| zmij::Buffer::new()) }
    }

    #[inline]
    pub fn update(&mut self, numbers: &[f64; NUMBERS]) {
        // Digits that are read straight after they are written stall the processor, so format first.
        let mut fresh = [(0, ""); NUMBERS];
        let mut count = 0;
        for (nth, buffer) in self.buffers.iter_mut().enumerate() {
            let held = &mut self.columns[nth].0;
            if numbers[nth].to_bits() != held.to_bits() {
                *held = numbers[nth];
                fresh[count] = (nth, format_number(numbers[nth], buffer));
                count += 1;
            }
        }
        for &(nth, digits) in &fresh[..count] {
            self.columns[nth].1.set(digits);
        }
    }
}

/// The shortest digits that read back as the same double, or `Inf`, `-Inf` or `NA`.
#[inline]
pub(super) fn format_number(number: f64, buffer: &mut zmij::Buffer) -> &str {
    match number {
        _ if number.is_finite() => buffer.format_finite(number),
        f64::INFINITY => "Inf",
        f64::NEG_INFINITY => "-Inf",
        _ => "NA",
    }
}
