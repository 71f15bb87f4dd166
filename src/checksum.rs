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
    sha256_while(bytes, &|| true)
}

/// As [`sha256_of`], but gives up with an error once the checksum is no longer wanted.
pub fn sha256_while(bytes: impl Read, is_wanted: &dyn Fn() -> bool) -> io::Result<(String, u64)> {
    let (mut hasher, mut length) = (Sha256::new(), 0);
    let mut bytes = BufReader::with_capacity(256 << 10, bytes);
    while let part @ [_, ..] = bytes.fill_buf()? {
        if !is_wanted() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let size = part.len();
        hasher.update(part);
        bytes.consume(size);
        length += size as u64;
    }
    Ok((hexadecimal(&hasher.finalize()), length))
}

/// The checksum of an output, taken as it is written.
#[derive(Default)]
pub struct OutputChecksum(blake3::Hasher);

impl OutputChecksum {
    pub fn of(bytes: impl Read) -> io::Result<String> {
        let mut checksum = Self::default();
        checksum.0.update_reader(bytes)?;
        Ok(checksum.finish())
    }

    pub fn add(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    pub fn finish(&self) -> String {
        hexadecimal(self.0.finalize().as_bytes())
    }
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
