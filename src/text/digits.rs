//! The two shapes that nearly all numbers in summary statistics have, read eight digits at a time.
//! `benches/reading.rs` shows what this saves over a library's parser.
//!
//! Each function is given the text from the start of a field onwards, and the field's `length`. It
//! loads sixteen bytes whatever that length, since a branch on the length would often be missed.
//! So it also gives up on a field near the end of the text.

const ZEROS: u128 = u128::from_le_bytes([b'0'; 16]);

/// A position such as `160201709`.
#[inline(always)]
pub fn plain_integer(text: &[u8], length: usize) -> Option<u32> {
    value_of(digits(text, length)?).try_into().ok()
}

/// A number with one digit before its point, such as `-0.0511802`. The result is the nearest
/// double, since both the digits and the power of ten are exact.
#[inline(always)]
pub fn plain_decimal(text: &[u8], length: usize) -> Option<f64> {
    const POWERS: [f64; 15] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];
    // Half of all effects are negative, so the sign is dealt with by arithmetic too.
    let is_negative = *text.first()? == b'-';
    let [whole @ b'0'..=b'9', b'.', rest @ ..] = &text[usize::from(is_negative)..] else {
        return None;
    };
    let decimals = length.checked_sub(2 + usize::from(is_negative))?;
    let power = *POWERS.get(decimals)?;
    let fraction = value_of(digits(rest, decimals)?) as i64 as f64;
    let divisor = f64::from_bits(power.to_bits() | u64::from(is_negative) << 63);
    Some((f64::from(whole - b'0') * power + fraction) / divisor)
}

/// Whether a field is `0.` and then digits, which takes no arithmetic to tell.
#[inline(always)]
pub fn is_plain_fraction(text: &[u8], length: usize) -> bool {
    text.strip_prefix(b"0.").is_some_and(|rest| digits(rest, length.wrapping_sub(2)).is_some())
}

/// The first `count` bytes as sixteen digits with zeros in front, if they are from 1 to 16 digits.
#[inline(always)]
fn digits(text: &[u8], count: usize) -> Option<[u64; 2]> {
    if !(1..=16).contains(&count) {
        return None;
    }
    let aligned = (u128::from_le_bytes(*text.first_chunk()?) ^ ZEROS) << (8 * (16 - count));
    let [high, low] = [aligned as u64, (aligned >> 64) as u64];
    let over_nine = |word: u64| word | word.wrapping_add(0x7676_7676_7676_7676);
    ((over_nine(high) | over_nine(low)) & 0x8080_8080_8080_8080 == 0).then_some([high, low])
}

#[inline(always)]
fn value_of([high, low]: [u64; 2]) -> u64 {
    eight_digits(high) * 100_000_000 + eight_digits(low)
}

/// Joins neighbours into numbers of two, four and then eight digits.
#[inline(always)]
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
            let mut field = ["", "0.", "-0.", "9.", "-1."][random.usize(..5)].to_owned();
            for _ in 0..random.usize(..18) {
                let is_odd = random.u8(..30) == 0;
                field.push(if is_odd {
                    b"e.-/: "[random.usize(..6)] as char
                } else {
                    random.digit(10)
                });
            }
            // Not even digits that follow the field may count.
            let text = format!("{field}{}", ["\t1.5", "0.", "7"][random.usize(..3)].repeat(20));
            let (text, length) = (text.as_bytes(), field.len());
            if let Some(decimal) = plain_decimal(text, length) {
                assert_eq!(Ok(decimal.to_bits()), field.parse().map(f64::to_bits), "{field}");
                read += 1;
            }
            assert!(plain_integer(text, length) == field.parse().ok() || length > 16, "{field}");
            let is_probability = field.parse().is_ok_and(|number| (0.0..=1.0).contains(&number));
            assert!(!is_plain_fraction(text, length) || is_probability, "{field}");
        }
        assert!(read > 40_000);
    }
}
