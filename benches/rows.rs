//! What the hand-written row buffer saves over a plain `Vec`, for the million rows that an
//! all-against-all scan writes: `cargo bench --bench rows`.

#[allow(unused, reason = "only the usual path is timed")]
#[path = "../src/report/tables/bytes.rs"]
mod bytes;

use bytes::{Padded, RowBuffer, is_plain};
use divan::black_box;

const BATCHES: usize = 1_000;
const ROWS_A_BATCH: usize = 1_000;
const WORDS: [&str; 7] = ["atlas", "first", "gene417", "second", "gene2291", "fails", "H3"];

fn main() {
    divan::main();
}

/// As many numbers as a row has, and of as many lengths.
fn numbers() -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..22).map(|nth| if nth % 3 == 0 { 1e-4 } else { random.f64() }.to_string()).collect()
}

#[divan::bench(sample_count = 5, sample_size = 1)]
fn with_the_row_buffer() {
    let numbers: Vec<Padded> = numbers().iter().map(|text| Padded::new(text)).collect();
    for _ in 0..BATCHES {
        let mut buffer = RowBuffer::with_capacity(512 * ROWS_A_BATCH);
        for _ in 0..ROWS_A_BATCH {
            buffer.write(2_048, |out| {
                for word in black_box(WORDS).into_iter().filter(|word| is_plain(word)) {
                    out.text(word);
                    out.byte(b'\t');
                }
                for number in black_box(&numbers) {
                    out.padded_then(number, b'\t');
                }
            });
        }
        black_box(buffer.into_bytes());
    }
}

#[divan::bench(sample_count = 5, sample_size = 1)]
fn with_a_plain_vec() {
    let numbers = numbers();
    let is_plain = |word: &&str| word.bytes().all(|it| it >= b' ' && it != b'"' && it != b'\\');
    for _ in 0..BATCHES {
        let mut buffer = Vec::with_capacity(512 * ROWS_A_BATCH);
        for _ in 0..ROWS_A_BATCH {
            let words = black_box(WORDS).into_iter().filter(is_plain);
            for field in words.chain(black_box(&numbers).iter().map(String::as_str)) {
                buffer.extend_from_slice(field.as_bytes());
                buffer.push(b'\t');
            }
        }
        black_box(buffer);
    }
}
