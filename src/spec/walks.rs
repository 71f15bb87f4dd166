//! Passes over a document that keep nothing: one enforces the limits, and one stops at a key.

use std::cell::Cell;
use std::fmt;

use foldhash::HashSet;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::shapes::{TextRefusal, TextVisitor};

/// What aliases may expand to, counting each value as its text plus [`NODE_COST`].
pub(super) const LARGEST_EXPANSION: usize = 64 << 20;
const NODE_COST: usize = 32;
const A_KEY: &str = "a key; put quotes around a path that starts with `{`";

/// Walks everything once, to find repeated keys and to stop aliases that multiply.
#[derive(Clone, Copy)]
pub(super) struct Inspect<'a>(pub &'a Cell<usize>);

impl Inspect<'_> {
    fn spend<E: de::Error>(self, bytes: usize) -> Result<(), E> {
        let left = self.0.get().checked_sub(bytes + NODE_COST);
        self.0.set(left.ok_or_else(|| {
            E::custom(format!("the spec expands past the limit of {} MiB", LARGEST_EXPANSION >> 20))
        })?);
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Inspect<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

macro_rules! spend_on_scalars {
    ($($visit:ident($($scalar:ty)?)),*) => {
        $(fn $visit<E: de::Error>(self $(, _: $scalar)?) -> Result<(), E> { self.spend(0) })*
    };
}

impl<'de> Visitor<'de> for Inspect<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("plain YAML without tags")
    }

    spend_on_scalars!(
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_i128(i128),
        visit_u128(u128),
        visit_f64(f64),
        visit_unit(),
        visit_none()
    );

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.spend(text.len())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(self)?.is_some() {}
        self.spend(0)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let mut seen = HashSet::default();
        let mut parse = |key: &str| {
            if seen.insert(key.to_owned()) {
                return Ok(key.len());
            }
            Err(TextRefusal::Because(format!("the key `{key}` is repeated")))
        };
        while let Some(length) =
            entries.next_key_seed(TextVisitor { expected: A_KEY, parse: &mut parse })?
        {
            self.spend(length)?;
            entries.next_value_seed(self)?;
        }
        self.spend(0)
    }
}

/// Follows the steps, and fails where they end or meet a scalar.
pub(super) struct StopAt<'a>(pub &'a [String]);

impl<'de> DeserializeSeed<'de> for StopAt<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for StopAt<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a list or a mapping")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let (step, rest) = self.0.split_first().ok_or_else(|| de::Error::custom("here"))?;
        for _ in 0..step.parse().unwrap_or(0) {
            items.next_element::<IgnoredAny>()?;
        }
        items.next_element_seed(StopAt(rest))?;
        IgnoredAny.visit_seq(items).map(drop)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let (step, rest) = self.0.split_first().ok_or_else(|| de::Error::custom("here"))?;
        let parse = |key: &str| {
            if key == step && rest.is_empty() {
                return Err(TextRefusal::NotAsExpected);
            }
            Ok(key == step)
        };
        while let Some(is_the_step) =
            entries.next_key_seed(TextVisitor { expected: A_KEY, parse })?
        {
            if is_the_step {
                entries.next_value_seed(StopAt(rest))?;
            } else {
                entries.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}
