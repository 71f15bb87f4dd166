//! The last look at a finished page: the frame is whole, and every range is in it.

use super::Request;
use super::document::Text;
use super::numbers::{extremes, percent};
use crate::diagnostic::{Diagnostic, Result};

const SECTIONS: [&str; 6] = ["summary", "tbl-results", "priors", "data", "methods", "provenance"];

/// `print` is how the page writes a text.
pub fn check(
    request: &Request<'_>,
    name: &str,
    page: &str,
    print: fn(&Text) -> String,
) -> Result<()> {
    let is_expected = |id: &&str| *id != "tbl-results" || !request.results.findings.is_empty();
    let anchors = SECTIONS.into_iter().filter(is_expected).map(|id| format!(" id=\"{id}\""));
    let findings = request.results.findings.iter().filter_map(|it| it.comparison.sensitivity());
    let mut ranges: Vec<_> = findings.map(|it| print(&extremes(it.h4(), percent).into())).collect();
    ranges.sort();
    ranges.dedup();
    match anchors
        .chain(ranges)
        .find(|part| memchr::memmem::find(page.as_bytes(), part.as_bytes()).is_none())
    {
        None => Ok(()),
        Some(part) => Err(Diagnostic::new(format!(
            "{name} would lack `{}`, so it is not written",
            part.trim()
        ))
        .remedy("this is a fault in coloc-report; please report it with the spec")),
    }
}
