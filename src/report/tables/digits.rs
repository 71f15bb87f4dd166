//! A row's numbers as text, formatted once for every format and kept while the next rows repeat them.

use super::row::NUMBERS;

pub(super) struct Digits {
    numbers: [f64; NUMBERS],
    pub texts: [String; NUMBERS],
    buffers: [zmij::Buffer; NUMBERS],
}

impl Digits {
    pub fn new() -> Self {
        Self {
            numbers: [0.0; NUMBERS],
            texts: [(); NUMBERS].map(|()| format_number(0.0, &mut zmij::Buffer::new()).into()),
            buffers: [(); NUMBERS].map(|()| zmij::Buffer::new()),
        }
    }

    #[inline]
    pub fn update(&mut self, numbers: &[f64; NUMBERS]) {
        // Digits that are read straight after they are written stall the processor, so format first.
        let mut fresh = [None; NUMBERS];
        for (nth, buffer) in self.buffers.iter_mut().enumerate() {
            if numbers[nth].to_bits() != self.numbers[nth].to_bits() {
                fresh[nth] = Some(format_number(numbers[nth], buffer));
            }
        }
        self.numbers = *numbers;
        for (text, fresh) in self.texts.iter_mut().zip(fresh) {
            if let Some(digits) = fresh {
                text.clear();
                text.push_str(digits);
            }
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
