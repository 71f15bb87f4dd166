//! Tells whether some fields have been seen before, without building anything from them.

use std::hash::BuildHasher;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

/// Keys that are each a number and some fields, packed end to end.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Keys {
    /// Each key's number, and where its fields start in `text`.
    starts: Vec<(u64, usize)>,
    /// Every field, after four bytes that give its length.
    #[serde(with = "serde_bytes")]
    text: Vec<u8>,
}

impl Keys {
    pub fn len(&self) -> usize {
        self.starts.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.starts) + self.text.len()
    }

    /// The number, and the packed fields, which [`unpack`] reads.
    #[inline]
    pub fn get(&self, index: usize) -> (u64, &[u8]) {
        let (number, start) = self.starts[index];
        let end = self.starts.get(index + 1).map_or(self.text.len(), |(_, next)| *next);
        (number, &self.text[start..end])
    }

    #[inline]
    pub fn push<'a>(&mut self, number: u64, fields: impl Iterator<Item = &'a [u8]>) -> usize {
        self.starts.push((number, self.text.len()));
        for field in fields {
            self.text.extend_from_slice(&(field.len() as u32).to_le_bytes());
            match *field {
                [] => {}
                [base] => self.text.push(base),
                _ => self.text.extend_from_slice(field),
            }
        }
        self.starts.len() - 1
    }

    #[inline(always)]
    fn starts_with<'a>(
        &self,
        index: usize,
        number: u64,
        fields: impl Iterator<Item = &'a [u8]>,
    ) -> bool {
        let Some(&(_, start)) = self.starts.get(index).filter(|(own, _)| *own == number) else {
            return false;
        };
        let mut rest = &self.text[start..];
        for field in fields {
            match unpack(&mut rest) {
                Some(own) if same_bytes(own, field) => {}
                _ => return false,
            }
        }
        true
    }
}

/// Takes the first of some packed fields.
#[inline(always)]
pub(super) fn unpack<'a>(packed: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (length, rest) = packed.split_first_chunk()?;
    let (field, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    *packed = rest;
    Some(field)
}

/// Numbers keys in order of first sight. Whether a file runs by variant or by feature,
/// a key is nearly always the last one or the one after it, which needs no hashing.
#[derive(Default)]
pub(super) struct Interner {
    pub keys: Keys,
    /// The keys before `hashed`. The others are hashed only once a key has to be looked up.
    by_hash: HashMap<u64, usize>,
    hashed: usize,
    highest_number: u64,
    last: usize,
    /// Whether the key after the last is the better guess.
    is_advancing: bool,
}

impl Interner {
    /// A new key also gets the fields in `extra`, which follow from the others and are seldom compared.
    #[inline(always)]
    pub fn index_of<'a>(
        &mut self,
        number: u64,
        fields: impl Iterator<Item = &'a [u8]> + Clone,
        extra: impl IntoIterator<Item = &'a [u8]>,
    ) -> usize {
        let next = if self.last + 1 < self.keys.len() { self.last + 1 } else { 0 };
        // Features take turns in a file sorted by position, and variants in one sorted by feature.
        let mut guesses = [self.last, next];
        if self.is_advancing {
            guesses.reverse();
        }
        self.last = if self.keys.starts_with(guesses[0], number, fields.clone()) {
            guesses[0]
        } else if self.keys.starts_with(guesses[1], number, fields.clone()) {
            self.is_advancing = !self.is_advancing;
            guesses[1]
        } else {
            self.look_up(number, fields.chain(extra))
        };
        self.last
    }

    pub fn into_keys(mut self) -> Keys {
        self.keys.starts.shrink_to_fit();
        self.keys.text.shrink_to_fit();
        self.keys
    }

    #[inline(never)]
    fn look_up<'a>(&mut self, number: u64, fields: impl Iterator<Item = &'a [u8]>) -> usize {
        let keys = &mut self.keys;
        let new = keys.push(number, fields);
        // In a sorted file, a new position is past all of the others.
        if number > self.highest_number {
            self.highest_number = number;
            return new;
        }
        let mut earliest = new;
        for index in self.hashed..=new {
            let hash = self.by_hash.hasher().hash_one(keys.get(index));
            earliest = *self.by_hash.entry(hash).or_insert(index);
        }
        if earliest < new && keys.get(earliest) == keys.get(new) {
            keys.text.truncate(keys.starts[new].1);
            keys.starts.pop();
        } else {
            earliest = new;
        }
        self.hashed = keys.len();
        earliest
    }
}

/// `==` calls `memcmp`, which costs more than the whole comparison of a short field.
#[inline(always)]
pub(super) fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    a.len() == b.len()
        && match a.len() {
            0..8 => a.iter().zip(b).all(|(a, b)| a == b),
            8..=16 => {
                a.first_chunk::<8>() == b.first_chunk::<8>()
                    && a.last_chunk::<8>() == b.last_chunk::<8>()
            }
            _ => a == b,
        }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_numbered_as_a_plain_list_would_number_them() {
        let mut random = fastrand::Rng::with_seed(1);
        let words = ["", "A", "AT", "rs123456", "rs1234567", "an id of over sixteen bytes"];
        let (mut interner, mut seen) = (Interner::default(), Vec::new());
        for step in 0..5_000 {
            let number = random.u64(..=step / 200);
            let fields = [(); 2].map(|()| words[random.usize(..words.len())].as_bytes());
            let expected =
                seen.iter().position(|&key| key == (number, fields)).unwrap_or_else(|| {
                    seen.push((number, fields));
                    seen.len() - 1
                });
            assert_eq!(interner.index_of(number, fields.into_iter(), []), expected);
        }
    }
}
