//! Takes passwords and signatures out of a spec before anything else reads it. The spec's text is
//! printed in the report and stored in the ledger and in a bundle, and only `fetch` needs them.

use std::path::Path;

use super::{LARGEST_SPEC, Place};
use crate::diagnostic::Result;
use crate::remote::{Secrets, check_address, has_secret, is_address, redact};

/// The keys whose values are paths of data.
const PATH_KEYS: [&str; 8] =
    ["file", "genes", "genotypes", "kinship", "liftover", "phenotypes", "table", "variants"];

/// The spec with every address redacted, and what was taken out.
pub(crate) fn without_secrets(mut text: String, path: &Path) -> Result<(String, Secrets)> {
    let mut secrets = Secrets::default();
    if !text.contains("://") || text.len() as u64 > LARGEST_SPEC {
        return Ok((text, secrets));
    }
    let addresses_in = |text: &str| {
        let mut values = Place::root(path, text).texts_under(&PATH_KEYS);
        values.retain(|(value, _)| is_address(value));
        values
    };
    let mut addresses = addresses_in(&text);
    // One address may be the beginning of another.
    addresses.sort_by_key(|(typed, _)| std::cmp::Reverse(typed.len()));
    for (typed, place) in &addresses {
        check_address(typed).map_err(|error| place.locate(error))?;
        secrets.keep(typed);
        let shown = redact(typed);
        if shown != *typed {
            text = text.replace(typed, &shown);
        }
    }
    if let Some((_, place)) = addresses_in(&text).iter().find(|(it, _)| redact(it) != *it) {
        return Err(place
            .error("the password or query of this address cannot be kept out of the report")
            .remedy("write the address on one line, without `\\` escapes"));
    }
    Ok((redact_in_prose(&text), secrets))
}

/// A comment or a citation may hold a signed link too. Any other link there keeps its query.
fn redact_in_prose(text: &str) -> String {
    let mut redacted = String::with_capacity(text.len());
    for word in text.split_inclusive(|it: char| it.is_whitespace() || "\"'".contains(it)) {
        let end =
            word.trim_end_matches(|it: char| it.is_whitespace() || "\"',}])>.".contains(it)).len();
        let start = word
            .char_indices()
            .map(|(at, _)| at)
            .find(|&at| at < end && is_address(&word[at..end]));
        match start.filter(|&start| has_secret(&word[start..end])) {
            Some(start) => {
                redacted.extend([&word[..start], &redact(&word[start..end]), &word[end..]])
            }
            None => redacted.push_str(word),
        }
    }
    redacted
}
