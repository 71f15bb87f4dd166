//! Values that may be typed in two ways. `#[serde(untagged)]` would lose their lines.

use std::fmt;
use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::genome::parse_length;

/// One text, or a list of them.
#[derive(Default, JsonSchema)]
#[schemars(inline, extend("type" = ["array", "string", "integer"], "items" = {"type": ["string", "number"]}))]
pub struct OneOrMany(pub Vec<String>);

/// A number, perhaps in quotes, as programs that take `1e-4` for text write it back.
#[derive(Clone, Copy, JsonSchema)]
#[schemars(inline, extend("type" = ["number", "string"]))]
pub struct Number(pub f64);

/// A number of people: `50000`, `5e4` or `50,000`.
#[derive(JsonSchema)]
#[schemars(inline, extend("type" = ["number", "string"]))]
pub struct Count(pub f64);

#[derive(JsonSchema)]
#[schemars(inline, untagged)]
pub enum ListOrMap<L, M> {
    List(L),
    Map(M),
}

/// Reads one piece of text. If `parse` refuses it, the parser reports the line.
pub(super) struct TextVisitor<F> {
    pub expected: &'static str,
    pub parse: F,
}

/// Why a piece of text was refused.
pub(super) enum TextRefusal {
    NotAsExpected,
    NotAmong(&'static [&'static str]),
    Because(String),
}

impl<'de, T, F: FnOnce(&str) -> Result<T, TextRefusal>> DeserializeSeed<'de> for TextVisitor<F> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<T, D::Error> {
        parser.deserialize_str(self)
    }
}

impl<T, F: FnOnce(&str) -> Result<T, TextRefusal>> Visitor<'_> for TextVisitor<F> {
    type Value = T;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.expected)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        (self.parse)(text).map_err(|refusal| match refusal {
            TextRefusal::NotAsExpected => {
                E::invalid_value(de::Unexpected::Str(text), &self.expected)
            }
            TextRefusal::NotAmong(choices) => E::unknown_variant(text, choices),
            TextRefusal::Because(cause) => E::custom(cause),
        })
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        let parse = |text: &str| {
            // YAML spells infinity `.inf`. Each key says for itself why that will not do.
            let bare =
                text.trim().to_ascii_lowercase().replace(".inf", "inf").replace(".nan", "nan");
            bare.parse().map(Self).or(Err(TextRefusal::NotAsExpected))
        };
        TextVisitor { expected: "a number such as 0.15 or 1e-4", parse }.deserialize(parser)
    }
}

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        let parse = |text: &str| {
            let count = text.parse().ok().or_else(|| parse_length(text).map(f64::from));
            count.filter(|it| (1.0..1e12).contains(it)).map(Self).ok_or(TextRefusal::NotAsExpected)
        };
        TextVisitor { expected: "a number of people, 1 or more", parse }.deserialize(parser)
    }
}

impl<'de> Deserialize<'de> for OneOrMany {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        parser.deserialize_any(OneOrManyVisitor)
    }
}

struct OneOrManyVisitor;

impl<'de> Visitor<'de> for OneOrManyVisitor {
    type Value = OneOrMany;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a name or a list of names")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<OneOrMany, E> {
        Ok(OneOrMany(vec![text.to_owned()]))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<OneOrMany, E> {
        Ok(OneOrMany(vec![number.to_string()]))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<OneOrMany, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(OneOrMany)
    }
}

impl<'de, L: Deserialize<'de>, M: Deserialize<'de>> Deserialize<'de> for ListOrMap<L, M> {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        parser.deserialize_any(ListOrMapVisitor(PhantomData))
    }
}

struct ListOrMapVisitor<L, M>(PhantomData<(L, M)>);

impl<'de, L: Deserialize<'de>, M: Deserialize<'de>> Visitor<'de> for ListOrMapVisitor<L, M> {
    type Value = ListOrMap<L, M>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("`[a, b]` or `{traits: [a, b]}`")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        L::deserialize(SeqAccessDeserializer::new(items)).map(ListOrMap::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Self::Value, A::Error> {
        M::deserialize(MapAccessDeserializer::new(entries)).map(ListOrMap::Map)
    }
}
