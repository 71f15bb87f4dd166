//! Lets an option take the values of one of the library's enums.

use std::str::FromStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use strum::{EnumMessage, ParseError, VariantArray};

/// Each value's documentation becomes its help.
pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + EnumMessage + FromStr<Err = ParseError> + Copy + Send + Sync,
    &'static str: From<T>,
{
    let described = |&value: &T| {
        PossibleValue::new(<&str>::from(value)).help(value.get_documentation().unwrap_or_default())
    };
    PossibleValuesParser::new(T::VARIANTS.iter().map(described)).try_map(|name| name.parse::<T>())
}
