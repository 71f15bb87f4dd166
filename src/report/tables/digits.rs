//! A row's numbers as text, formatted once for every format and kept while the next rows repeat them.

use super::row::NUMBERS;

/// The most characters that a double takes.
const LONGEST: usize = 24;

pub(super) struct Digits {
    numbers: [f64; NUMBERS],
    pub texts: [NumberText; NUMBERS],
    buffers: [zmij::Buffer; NUMBERS],
}

impl Digits {
    pub fn new() -> Self {
        let mut zero = NumberText { bytes: [0; LONGEST], length: 0 };
        zero.set(format_number(0.0, &mut zmij::Buffer::new()));
        Self {
            numbers: [0.0; NUMBERS],
            texts: [zero; NUMBERS],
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
                text.set(digits);
            }
        }
    }
}

/// Is copied in pieces of a fixed size, since a call to `memcpy` costs more than the copy itself.
#[derive(Clone, Copy)]
pub(super) struct NumberText {
    bytes: [u8; LONGEST],
    length: usize,
}

impl NumberText {
    #[inline(always)]
    fn set(&mut self, text: &str) {
        let (text, length) = (text.as_bytes(), text.len());
        if length >= 16 {
            self.bytes[..16].copy_from_slice(&text[..16]);
            self.bytes[length - 8..length].copy_from_slice(&text[length - 8..]);
        } else {
            self.bytes[..length].copy_from_slice(text);
        }
        self.length = length;
    }

    #[inline(always)]
    pub fn append_to(&self, out: &mut Vec<u8>) {
        let end = out.len() + self.length;
        out.extend_from_slice(&self.bytes);
        out.truncate(end);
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
