//! The last look at a finished page: every fixed section is there, and every range is in it.

use indexmap::IndexSet;

use super::Request;
use super::document::Text;
use super::numbers::{extremes, percent};
use crate::diagnostic::{Diagnostic, Result};

const SECTIONS: [&str; 5] = ["summary", "priors", "data", "methods", "provenance"];

/// `print` is how the page writes a text.
pub fn check(
    request: &Request<'_>,
    name: &str,
    page: &str,
    print: fn(&Text) -> String,
) -> Result<()> {
    let findings = &request.results.findings;
    let mut expected: IndexSet<String> =
        SECTIONS.iter().map(|id| format!(" id=\"{id}\"")).collect();
    if !findings.is_empty() {
        expected.insert(" id=\"tbl-results\"".to_owned());
    }
    for sensitivity in findings.iter().filter_map(|it| it.comparison.sensitivity()) {
        expected.insert(print(&extremes(sensitivity.h4(), percent).into()));
    }
    for part in expected {
        if memchr::memmem::find(page.as_bytes(), part.as_bytes()).is_none() {
            let cause = format!("{name} would lack `{}`, so it is not written", part.trim());
            return Err(Diagnostic::new(cause)
                .remedy("this is a fault in coloc-report; please report it with the spec"));
        }
    }
    Ok(())
}
