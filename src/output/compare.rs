//! Whether two text files agree, but for the last digits in which processors differ.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

const RELATIVE: f64 = 1e-6;
/// For logs and differences that should be zero.
const ABSOLUTE: f64 = 1e-12;

/// The first line, counted from 1, on which they disagree.
pub fn first_difference(a: &Path, b: &Path) -> io::Result<Option<u64>> {
    let lines = |path| File::open(path).map(|file| BufReader::new(file).split(b'\n'));
    let (mut a, mut b, mut line) = (lines(a)?, lines(b)?, 1);
    loop {
        match (a.next().transpose()?, b.next().transpose()?) {
            (None, None) => return Ok(None),
            (Some(a), Some(b)) if agree(&a, &b) => line += 1,
            _ => return Ok(Some(line)),
        }
    }
}

/// Whether two texts are the same but for the last digits of their numbers.
pub fn agree(a: &[u8], b: &[u8]) -> bool {
    if a == b {
        return true;
    }
    let is_numeric = |byte: &u8| b"0123456789.e+-".contains(byte);
    let is_one_token = |a: &u8, b: &u8| is_numeric(a) == is_numeric(b);
    let [a, b] = [a, b].map(|line| line.chunk_by(is_one_token).collect::<Vec<_>>());
    a.len() == b.len() && a.into_iter().zip(b).all(|(a, b)| a == b || are_close(a, b))
}

fn are_close(a: &[u8], b: &[u8]) -> bool {
    // Counts and positions are exact.
    let are_whole = a.iter().chain(b).all(u8::is_ascii_digit);
    match [a, b].map(fast_float2::parse::<f64, _>) {
        [Ok(a), Ok(b)] => !are_whole && (a - b).abs() <= RELATIVE * a.abs().min(b.abs()) + ABSOLUTE,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rounding_is_forgiven() {
        let row = b"holds\t160000000\t0.8123456789012\t1";
        assert!(agree(row, b"holds\t160000000\t0.8123456789013\t0.9999999999999999"));
        assert!(!agree(row, b"holds\t160000000\t0.8124456789012\t1"));
        assert!(!agree(row, b"holds\t160000001\t0.8123456789012\t1"));
        assert!(!agree(row, b"fails\t160000000\t0.8123456789012\t1"));
        assert!(!agree(row, b"holds\t160000000\t0.8123456789012"));
    }
}
