//! Addresses, and the parts of them that must never be written down.

use std::collections::BTreeMap;
use std::fmt;

use url::Url;

use crate::checksum::sha256;
use crate::diagnostic::{Diagnostic, Result};

/// Stands where a user's name would, before a digest of a query that selects the file.
const QUERY_MARK: &str = "query-";
const DIGEST_DIGITS: usize = 8;
/// Keys of a query that grant access, in lower case. These are those of Amazon S3 and CloudFront,
/// Google Cloud, Azure and plain tokens. A renewed link changes them, and still means the same file.
const SIGNING_KEYS: [&str; 28] = [
    "access_token",
    "api_key",
    "apikey",
    "auth",
    "awsaccesskeyid",
    "expires",
    "googleaccessid",
    "key-pair-id",
    "password",
    "policy",
    "private_token",
    "se",
    "secret",
    "sig",
    "signature",
    "ske",
    "skoid",
    "sks",
    "skt",
    "sktid",
    "skv",
    "sp",
    "spr",
    "sr",
    "st",
    "sv",
    "token",
    "x-id",
];
const SIGNING_PREFIXES: [&str; 2] = ["x-amz-", "x-goog-"];
/// Keys that only ask for the file in place of a page about it.
const DOWNLOAD_KEYS: [&str; 4] = ["alt", "dl", "download", "raw"];

pub fn is_address(text: &str) -> bool {
    let starts =
        |scheme: &str| text.get(..scheme.len()).is_some_and(|it| it.eq_ignore_ascii_case(scheme));
    starts("https://") || starts("http://")
}

/// An address as typed, which may hold placeholders that `Url` would encode.
struct AddressParts<'a> {
    scheme: &'a str,
    user: Option<&'a str>,
    host_and_path: &'a str,
    query: Option<&'a str>,
}

impl<'a> AddressParts<'a> {
    fn of(address: &'a str) -> Self {
        let (scheme, rest) = address.split_once("://").unwrap_or(("https", address));
        let authority = &rest[..rest.find(['/', '?']).unwrap_or(rest.len())];
        let user = authority.rfind('@').map(|end| &rest[..end]);
        let rest = &rest[user.map_or(0, |user| user.len() + 1)..];
        let rest = rest.split('#').next().unwrap_or_default();
        let (host_and_path, query) =
            rest.split_once('?').map_or((rest, None), |(a, b)| (a, Some(b)));
        Self { scheme, user, host_and_path, query }
    }

    fn query_mark(&self) -> Option<&'a str> {
        let is_digest = |text: &str| text.len() == DIGEST_DIGITS && !text.contains(':');
        self.user.filter(|user| user.strip_prefix(QUERY_MARK).is_some_and(is_digest))
    }

    /// Each `key=value` of the query, after its key in lower case.
    fn parameters(&self) -> impl Iterator<Item = (String, &'a str)> {
        let pairs = self.query.unwrap_or_default().split('&').filter(|pair| !pair.is_empty());
        pairs.map(|pair| (pair.split('=').next().unwrap_or_default().to_ascii_lowercase(), pair))
    }
}

fn is_signing(key: &str) -> bool {
    SIGNING_KEYS.contains(&key) || SIGNING_PREFIXES.iter().any(|prefix| key.starts_with(prefix))
}

/// Refuses an address whose secrets could not be told from the rest, or put back for a request.
pub fn check_address(typed: &str) -> Result<()> {
    let parts = AddressParts::of(typed);
    if parts.query.is_some_and(|query| query.contains('{')) {
        return Err(Diagnostic::new(
            "a placeholder in braces cannot stand after the `?` of an address",
        )
        .remedy("give each of these files a source of its own"));
    }
    let host = parts.host_and_path.split('/').next().unwrap_or_default();
    if !host.contains('{') && Url::parse(&format!("https://{host}")).is_err() {
        return Err(Diagnostic::new("this address has no valid host name").remedy(
            "copy the address again; in a password, write `/` as %2F, `?` as %3F and `#` as %23",
        ));
    }
    Ok(())
}

/// Whether an address plainly holds a password or a signature.
pub fn has_secret(address: &str) -> bool {
    let parts = AddressParts::of(address);
    (parts.user.is_some() && parts.query_mark().is_none())
        || parts.parameters().any(|(key, _)| is_signing(&key))
}

/// The address without its user, password and query, which is how it is shown and stored.
///
/// A query such as `?id=7` says which file is meant, yet could be a secret under a name that is not
/// known here. It leaves a short digest, as in `https://query-1a2b3c4d@example.org/get`.
pub fn redact(address: &str) -> String {
    let parts = AddressParts::of(address);
    let selecting: Vec<&str> = (parts.parameters())
        .filter(|(key, _)| !is_signing(key) && !DOWNLOAD_KEYS.contains(&key.as_str()))
        .map(|(_, pair)| pair)
        .collect();
    let mark = if selecting.is_empty() {
        parts.query_mark().map(|mark| format!("{mark}@")).unwrap_or_default()
    } else {
        format!("{QUERY_MARK}{}@", &sha256(selecting.join("&").as_bytes())[..DIGEST_DIGITS])
    };
    format!("{}://{mark}{}", parts.scheme, parts.host_and_path)
}

/// The addresses as typed, by how their redacted forms begin.
#[derive(Clone, Default)]
pub struct Secrets(BTreeMap<String, String>);

impl Secrets {
    /// Keeps what [`redact`] removes. It also serves the files that the address stands for: those
    /// that its placeholders give, its index, and the rest of a PLINK set.
    pub fn keep(&mut self, typed: &str) {
        let shown = redact(typed);
        let start = shown.split('{').next().unwrap_or_default();
        let prefix = [".bed", ".bim", ".fam"].iter().find_map(|end| start.strip_suffix(end));
        self.0.insert(prefix.unwrap_or(start).to_owned(), typed.to_owned());
    }

    /// Where to send the request for a redacted address.
    pub(super) fn restore(&self, shown: &str) -> Result<Url> {
        let parts = AddressParts::of(shown);
        let host = |text: &'_ str| {
            AddressParts::of(text).host_and_path.split('/').next().map(str::to_owned)
        };
        // Of the beginnings that fit, the last in order is the longest.
        let fits = |(start, _): &(&String, &String)| {
            shown.starts_with(*start) && host(start) == host(shown)
        };
        let typed = self.0.iter().rfind(fits).map(|(_, typed)| AddressParts::of(typed));
        let (user, query) = typed.map_or((None, None), |typed| (typed.user, typed.query));
        if parts.query_mark().is_some() && query.is_none() {
            return Err(Diagnostic::new(format!("the query has been removed from {shown}"))
                .remedy("write the whole address in the spec, as its provider gives it"));
        }
        let user = user.map(|user| format!("{user}@")).unwrap_or_default();
        let query = query.map(|query| format!("?{query}")).unwrap_or_default();
        Url::parse(&format!("{}://{user}{}{query}", parts.scheme, parts.host_and_path)).map_err(
            |error| {
                Diagnostic::new(format!("{shown} is not a valid address: {error}"))
                    .remedy("copy the address again")
            },
        )
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_list().entries(self.0.keys()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_names_the_file_is_left() {
        for typed in [
            "https://ann:p@ss@example.org/a.gz",
            "https://example.org/a.gz?X-Amz-Signature=f00&X-Amz-Date=2027",
            "https://example.org/a.gz?download=1#top",
        ] {
            assert_eq!(redact(typed), "https://example.org/a.gz");
        }
        let [seven, renewed, eight] = ["id=7&sig=a", "id=7&sig=b", "id=8&sig=a"]
            .map(|query| redact(&format!("https://example.org/get?{query}")));
        assert!(seven == renewed && seven != eight && redact(&seven) == seven);
        assert!(!has_secret(&seven) && !seven.contains("id="));
    }

    #[test]
    fn a_secret_goes_only_to_the_files_of_its_address() {
        let mut secrets = Secrets::default();
        secrets.keep("https://ann:pw@example.org/{name}.gz?token=t");
        secrets.keep("https://example.org/open/a.gz");
        let restored = |shown| secrets.restore(shown).unwrap().to_string();
        assert_eq!(
            restored("https://example.org/b.gz.tbi"),
            "https://ann:pw@example.org/b.gz.tbi?token=t"
        );
        for other in ["https://example.org/open/a.gz", "https://example.org.test/b.gz"] {
            assert_eq!(restored(other), other);
        }
    }
}
