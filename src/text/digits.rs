//! The two shapes that nearly all numbers in summary statistics have, read eight digits at a time.
//! `benches/reading.rs` shows what this saves over a library's parser.

use std::hint::select_unpredictable;

const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// A position such as `160201709`.
#[inline]
pub fn plain_integer(field: &[u8]) -> Option<u32> {
    last_digits(field, field.len()).and_then(|value| value.try_into().ok())
}

/// A number such as `-0.0511802`. The result is the nearest double, since both the digits and
/// the power of ten are exact.
#[inline(always)]
pub fn plain_fraction(field: &[u8]) -> Option<f64> {
    const POWERS: [f64; 16] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let opening = u32::from_le_bytes(*field.first_chunk()?);
    // Half of all effects are negative, so a branch on the sign would be missed half of the time.
    let is_negative = opening as u8 == b'-';
    if select_unpredictable(is_negative, opening >> 8, opening) as u16 != u16::from_le_bytes(*b"0.")
    {
        return None;
    }
    let decimals = field.len() - 2 - usize::from(is_negative);
    let magnitude = last_digits(field, decimals)? as i64 as f64 / POWERS[decimals];
    Some(f64::from_bits(magnitude.to_bits() | u64::from(is_negative) << 63))
}

/// Whether a field is `0.` and then digits, which takes no arithmetic to tell.
#[inline]
pub fn is_plain_fraction(field: &[u8]) -> bool {
    field.strip_prefix(b"0.").is_some_and(|decimals| last_digits(field, decimals.len()).is_some())
}

/// The value of the field's last `count` bytes, if they are from 1 to 15 digits.
#[inline(always)]
fn last_digits(field: &[u8], count: usize) -> Option<u64> {
    /// For each count, ones in that many of the last bytes of sixteen.
    static MASKS: [[u64; 2]; 16] = {
        let (mut masks, mut count) = ([[0; 2]; 16], 1);
        while count < 16 {
            let mask = u128::MAX << (8 * (16 - count));
            masks[count] = [mask as u64, (mask >> 64) as u64];
            count += 1;
        }
        masks
    };
    if count == 0 || field.len() > 16 {
        return None;
    }
    let [high_mask, low_mask] = *MASKS.get(count)?;
    let (Some(first), Some(last)) = (field.first_chunk(), field.last_chunk()) else {
        return field[field.len() - count..].iter().try_fold(0, |sum, byte| {
            byte.is_ascii_digit().then(|| sum * 10 + u64::from(byte - b'0'))
        });
    };
    let before_last = u64::from_le_bytes(*first).wrapping_shl(8 * (16 - field.len() as u32));
    let (high, low) =
        ((before_last ^ ZEROS) & high_mask, (u64::from_le_bytes(*last) ^ ZEROS) & low_mask);
    let over_nine = |word: u64| word | word.wrapping_add(0x7676_7676_7676_7676);
    if (over_nine(high) | over_nine(low)) & 0x8080_8080_8080_8080 != 0 {
        return None;
    }
    Some(eight_digits(high) * 100_000_000 + eight_digits(low))
}

/// Joins neighbours into numbers of two, four and then eight digits.
#[inline]
fn eight_digits(word: u64) -> u64 {
    let pairs = word.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whatever_is_read_is_what_the_standard_library_reads() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut read = 0;
        for _ in 0..100_000 {
            let mut text = ["", "0.", "-0."][random.usize(..3)].to_owned();
            text.extend((0..random.usize(..18)).map(|_| {
                if random.u8(..30) == 0 {
                    b"e.-/: "[random.usize(..6)] as char
                } else {
                    random.digit(10)
                }
            }));
            let (fraction, integer) =
                (plain_fraction(text.as_bytes()), plain_integer(text.as_bytes()));
            assert!(
                fraction.is_none()
                    || fraction.map(f64::to_bits) == text.parse().ok().map(f64::to_bits),
                "{text}"
            );
            assert!(integer == text.parse().ok() || text.len() > 15, "{text}");
            let is_below_one = text.parse().is_ok_and(|number| (0.0..1.0).contains(&number));
            assert!(!is_plain_fraction(text.as_bytes()) || is_below_one, "{text}");
            read += usize::from(fraction.is_some());
        }
        assert!(read > 30_000);
    }
}
