//! Tells whether some fields have been seen before, without building anything from them.

use std::hash::BuildHasher;

use foldhash::HashMap;

/// Numbers keys in order of first sight. Whether a file runs by variant or by feature,
/// a key is nearly always the last one or the one after it, which needs no hashing.
#[derive(Default)]
pub(super) struct Recogniser {
    /// Each key's number part, and where its fields start in `text`.
    keys: Vec<(u64, usize)>,
    /// Every field, each followed by a line feed.
    text: Vec<u8>,
    /// The keys before `hashed`. The others are hashed only once a key has to be looked up.
    by_hash: HashMap<u64, usize>,
    hashed: usize,
    highest_number: u64,
    last: usize,
}

impl Recogniser {
    #[inline(always)]
    pub fn index_of<'a>(
        &mut self,
        number: u64,
        fields: impl Iterator<Item = &'a [u8]> + Clone,
    ) -> usize {
        if self.is_at(self.last, number, fields.clone()) {
            return self.last;
        }
        self.last = if self.last + 1 < self.keys.len() { self.last + 1 } else { 0 };
        if !self.is_at(self.last, number, fields.clone()) {
            self.last = self.look_up(number, fields);
        }
        self.last
    }

    #[inline(never)]
    fn look_up<'a>(&mut self, number: u64, fields: impl Iterator<Item = &'a [u8]>) -> usize {
        let new = self.keys.len();
        self.keys.push((number, self.text.len()));
        for field in fields {
            self.text.extend_from_slice(field);
            self.text.push(b'\n');
        }
        // In a sorted file, a new position is past all of the others.
        if number > self.highest_number {
            self.highest_number = number;
            return new;
        }
        let mut earliest = new;
        for index in self.hashed..=new {
            let hash = self.by_hash.hasher().hash_one(self.key(index));
            earliest = *self.by_hash.entry(hash).or_insert(index);
        }
        if earliest < new && self.key(earliest) == self.key(new) {
            self.text.truncate(self.keys[new].1);
            self.keys.pop();
        } else {
            earliest = new;
        }
        self.hashed = self.keys.len();
        earliest
    }

    fn key(&self, index: usize) -> (u64, &[u8]) {
        let (number, start) = self.keys[index];
        let end = self.keys.get(index + 1).map_or(self.text.len(), |(_, next)| *next);
        (number, &self.text[start..end])
    }

    #[inline(always)]
    fn is_at<'a>(&self, index: usize, number: u64, fields: impl Iterator<Item = &'a [u8]>) -> bool {
        let Some(&(_, start)) = self.keys.get(index).filter(|(own, _)| *own == number) else {
            return false;
        };
        let mut rest = &self.text[start..];
        for field in fields {
            match rest.split_at_checked(field.len()) {
                Some((own, [b'\n', after @ ..])) if same_bytes(own, field) => rest = after,
                _ => return false,
            }
        }
        true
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
        let (mut recogniser, mut seen) = (Recogniser::default(), Vec::new());
        for step in 0..5_000 {
            let number = random.u64(..=step / 200);
            let fields = [(); 2].map(|()| words[random.usize(..words.len())].as_bytes());
            let expected =
                seen.iter().position(|&key| key == (number, fields)).unwrap_or_else(|| {
                    seen.push((number, fields));
                    seen.len() - 1
                });
            assert_eq!(recogniser.index_of(number, fields.into_iter()), expected);
        }
    }
}
