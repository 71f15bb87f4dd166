//! Checksums, in the lower-case hexadecimal that `sha256sum` and `b3sum` print.
//!
//! Inputs get SHA-256, which data providers publish. Outputs get BLAKE3, because for a large
//! scan SHA-256 would cost as much as computing the results.

use std::io::{self, BufRead, BufReader, Read};

use sha2::{Digest, Sha256};

pub fn sha256(bytes: &[u8]) -> String {
    hexadecimal(&Sha256::digest(bytes))
}

/// The checksum and the length.
pub fn sha256_of(bytes: impl Read) -> io::Result<(String, u64)> {
    let mut hasher = Sha256::new();
    let length = read_in_parts(bytes, |part| hasher.update(part))?;
    Ok((hexadecimal(&hasher.finalize()), length))
}

/// The checksum of an output, taken as it is written.
#[derive(Default)]
pub struct OutputChecksum(blake3::Hasher);

impl OutputChecksum {
    pub fn of(bytes: impl Read) -> io::Result<String> {
        let mut checksum = Self::default();
        read_in_parts(bytes, |part| checksum.add(part))?;
        Ok(checksum.finish())
    }

    pub fn add(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    pub fn finish(&self) -> String {
        hexadecimal(self.0.finalize().as_bytes())
    }
}

/// Returns the length.
fn read_in_parts(bytes: impl Read, mut visit: impl FnMut(&[u8])) -> io::Result<u64> {
    let (mut bytes, mut length) = (BufReader::with_capacity(256 << 10, bytes), 0);
    while let part @ [_, ..] = bytes.fill_buf()? {
        let size = part.len();
        visit(part);
        bytes.consume(size);
        length += size as u64;
    }
    Ok(length)
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
