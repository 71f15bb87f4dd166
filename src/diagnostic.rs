//! The one error type: where the problem is, what caused it, and what to do about it.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

/// A result whose error is a [`Diagnostic`].
pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// Lines longer than this are named by number and not quoted.
const LONGEST_EXCERPT: usize = 2_000;

/// A problem with the user's input, printed in the style of a compiler error.
///
/// ```
/// use coloc_report::Diagnostic;
///
/// let error = Diagnostic::new("p is 1.5").in_file("gwas.tsv").at_line(47);
/// assert!(error.to_string().contains("gwas.tsv:47"));
/// ```
#[derive(Clone, PartialEq)]
pub struct Diagnostic(Box<Parts>);

/// What sort of problem a [`Diagnostic`] reports, for a program that must react to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A data file, a narrative or an argument holds something that cannot be used.
    #[default]
    Input,
    /// The columns of a table are not understood, which a `columns` map in the spec can mend.
    Header,
    /// The spec is malformed, or does not fit its data.
    Spec,
    /// A locus has no region, and the data span several chromosomes.
    SeveralChromosomes,
    /// A file could not be read or written.
    Io,
    /// The spec has an address whose data have not been fetched.
    NotFetched,
    /// The analysis is locked, and has been changed without an amendment.
    Locked,
    /// A report is not what its spec and data give.
    Verification,
}

#[derive(Clone, Default, PartialEq)]
struct Parts {
    kind: ErrorKind,
    cause: String,
    file: Option<String>,
    line: Option<u64>,
    excerpt: Option<(String, Range<usize>)>,
    remedy: Option<String>,
    is_warning: bool,
    /// Further problems, found in the same run.
    others: Vec<Diagnostic>,
}

impl Diagnostic {
    /// An error with this cause, and no place yet.
    pub fn new(cause: impl Into<String>) -> Self {
        Self(Box::new(Parts { cause: cause.into(), ..Parts::default() }))
    }

    /// A failure to `action` (read, write, create) a file.
    pub(crate) fn io(action: &str, path: &Path, error: &std::io::Error) -> Self {
        use std::io::ErrorKind::*;
        // A remote file's error comes through `Read` with its own cause and remedy.
        if let Some(own) = error.get_ref().and_then(|inner| inner.downcast_ref::<Self>()) {
            return own.clone();
        }
        let remedy = match error.kind() {
            NotFound => "check the path; paths in a spec are relative to the spec's folder",
            PermissionDenied | ReadOnlyFilesystem => {
                "check the permissions of the file and its folder"
            }
            StorageFull | QuotaExceeded | FileTooLarge => {
                "free some disk space and run the command again"
            }
            UnexpectedEof | InvalidData | InvalidInput => {
                "the file is truncated or damaged; download or write it again"
            }
            _ => "check the file and run the command again",
        };
        Self::new(format!("cannot {action} {}: {error}", path.display()))
            .remedy(remedy)
            .of_kind(ErrorKind::Io)
    }

    #[must_use]
    pub(crate) fn of_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Names the file, unless one is named already.
    #[must_use]
    pub fn in_file(mut self, path: impl AsRef<Path>) -> Self {
        self.0.file.get_or_insert_with(|| path.as_ref().display().to_string());
        self
    }

    /// Names the line, counted from 1.
    #[must_use]
    pub fn at_line(mut self, line: u64) -> Self {
        self.0.line = Some(line);
        self
    }

    /// For an error in a part of a file, whose lines were not counted from the top.
    #[must_use]
    pub(crate) fn without_line(mut self) -> Self {
        self.0.line = None;
        self
    }

    /// Quotes the line's text and underlines the `culprit` bytes.
    #[must_use]
    pub(crate) fn quoting(mut self, line: &str, culprit: Range<usize>) -> Self {
        let line = line.trim_end_matches(['\r', '\n']);
        if line.len() <= LONGEST_EXCERPT {
            let start = line.floor_char_boundary(culprit.start);
            let end = line.ceil_char_boundary(culprit.end).max(start);
            self.0.excerpt = Some((line.to_owned(), start..end));
        }
        self
    }

    /// Opens the cause with what it concerns.
    #[must_use]
    pub(crate) fn about(mut self, subject: &str) -> Self {
        self.0.cause = format!("{subject}: {}", self.0.cause);
        self
    }

    /// Says what to do about it.
    #[must_use]
    pub fn remedy(mut self, remedy: impl Into<String>) -> Self {
        self.0.remedy = Some(remedy.into());
        self
    }

    /// Adds a second remedy, if there is one.
    #[must_use]
    pub(crate) fn and_remedy(mut self, remedy: Option<String>) -> Self {
        self.0.remedy = match (self.0.remedy.take(), remedy) {
            (Some(first), Some(second)) => Some(format!("{first}. Also, {second}")),
            (first, second) => first.or(second),
        };
        self
    }

    /// Prints as a warning, for a problem that does not stop the build.
    #[must_use]
    pub(crate) fn into_warning(mut self) -> Self {
        self.0.is_warning = true;
        self
    }

    /// All of the values, or else the first distinct errors. No more results are asked for after
    /// those, since finding an error's line may cost a pass over its file.
    pub(crate) fn gather<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
        const MOST_SHOWN: usize = 20;
        let (mut values, mut errors) = (Vec::new(), Vec::new());
        for result in results {
            match result {
                Ok(value) => values.push(value),
                Err(error) if !errors.contains(&error) => errors.push(error),
                Err(_) => {}
            }
            if errors.len() == MOST_SHOWN {
                break;
            }
        }
        let mut errors = errors.into_iter();
        let Some(mut first) = errors.next() else { return Ok(values) };
        first.0.others.extend(errors);
        Err(first)
    }

    /// Fails with all of these errors together, if there are any.
    pub(crate) fn refuse_any(errors: impl IntoIterator<Item = Self>) -> Result<()> {
        Self::gather(errors.into_iter().map(Err::<(), _>)).map(drop)
    }

    pub(crate) fn has_file(&self) -> bool {
        self.0.file.is_some()
    }

    /// What sort of problem this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What went wrong, without the place or the remedy.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// The line, where one is known.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = &*self.0;
        let level = if parts.is_warning { Level::WARNING } else { Level::ERROR };
        let mut group = Group::with_title(level.primary_title(&parts.cause));
        match (&parts.file, parts.line, &parts.excerpt) {
            (Some(file), Some(line), Some((text, culprit))) => {
                let underline = AnnotationKind::Primary.span(culprit.clone());
                group = group.element(
                    Snippet::source(text)
                        .path(file)
                        .line_start(line as usize)
                        .annotation(underline),
                );
            }
            (Some(file), Some(line), None) => {
                group = group.element(Origin::path(file).line(line as usize))
            }
            (Some(file), None, _) => group = group.element(Origin::path(file)),
            (None, ..) => {}
        }
        if let Some(remedy) = &parts.remedy {
            group = group.element(Level::HELP.message(remedy));
        }
        out.write_str(&Renderer::plain().render(&[group]))?;
        parts.others.iter().try_for_each(|other| write!(out, "\n\n{other}"))
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for Diagnostic {}

/// The remedy for a name that is not among the `known` ones: the nearest, or else a list.
pub(crate) fn suggest<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> String {
    const LISTED: usize = 24;
    let known: Vec<S> = known.into_iter().collect();
    let names = || known.iter().map(AsRef::as_ref);
    let typed: String = typed.to_lowercase().chars().take(100).collect();
    let nearest = names()
        .map(|name| (strsim::jaro_winkler(&typed, &name.to_lowercase()), name))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    let list: Vec<String> = names().take(LISTED).map(|name| format!("`{name}`")).collect();
    let more = if known.len() > LISTED { ", …" } else { "" };
    match nearest {
        Some((likeness, name)) if likeness > 0.8 => format!("did you mean `{name}`?"),
        Some((_, name)) => {
            format!("the nearest is `{name}`; the choices are {}{more}", list.join(", "))
        }
        None => "there are none to choose from".to_owned(),
    }
}

/// `a`, `a and b`, or `a, b and c`.
pub(crate) fn listed<S: std::borrow::Borrow<str>>(items: &[S]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => {
            format!("{} and {}", most.join(", "), last.borrow())
        }
        _ => items.concat(),
    }
}
