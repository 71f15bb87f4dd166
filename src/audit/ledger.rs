//! The ledger file: one JSON entry a line, each ending in the SHA-256 of all that precedes it on the line.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::entry::{Entry, Event, FORMAT, LedgerPlan};
use crate::checksum::sha256;
use crate::diagnostic::{Diagnostic, Result};
use crate::output::FileLock;

const HASH_KEY: &str = ",\"hash\":\"";
const LINE_END: &str = "\"}";
const LARGEST: u64 = 1 << 30;

/// A chain of entries that has been checked from end to end.
pub struct Ledger {
    path: PathBuf,
    lines: Vec<LedgerLine>,
    /// How many of the lines the file has.
    saved: usize,
}

struct LedgerLine {
    entry: Entry,
    hash: String,
    /// As written, since another version may spell the same entry differently.
    text: String,
}

/// The sole right to add to a ledger.
pub struct LedgerLock {
    /// Where the file really is, so that a symbolic link to it stays one.
    path: PathBuf,
    _lock: FileLock,
}

impl LedgerLock {
    /// Waits for any other command that may write this ledger.
    pub fn acquire(path: &Path) -> Result<Self> {
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let lock =
            FileLock::acquire(&hidden(&path, "lock")).map_err(|error| unwritable(&path, &error))?;
        // A killed command may have left its draft.
        let _ = fs::remove_file(hidden(&path, "new"));
        Ok(Self { path, _lock: lock })
    }
}

impl Ledger {
    /// A file that does not exist is an empty ledger.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = match path.metadata() {
            Ok(file) if file.is_file() && file.len() <= LARGEST => fs::read(path),
            Ok(_) => Err(io::Error::other("a ledger is an ordinary file of at most 1 GiB")),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            Err(error) => Err(error),
        };
        let bytes = bytes.map_err(|error| Diagnostic::io("read", path, &error))?;
        let mut ledger = Self { path: path.to_owned(), lines: Vec::new(), saved: 0 };
        let text = String::from_utf8_lossy(&bytes);
        for (line, text) in (1..).zip(text.lines()) {
            ledger.lines.push(parse(text).map_err(|error| error.in_file(path).at_line(line))?);
        }
        ledger.saved = ledger.lines.len();
        ledger.check_chain()?;
        Ok(ledger)
    }

    fn check_chain(&self) -> Result<()> {
        for (index, LedgerLine { entry, .. }) in self.lines.iter().enumerate() {
            let (number, expected) = (entry.number, index + 1);
            let previous = self.lines[..index].last().map(|line| &line.hash);
            let cause = if number < expected {
                format!("ledger entry {number} appears twice, as when two copies are merged")
            } else if number > expected && self.entries().any(|it| it.number == expected) {
                format!("the ledger is reordered: entry {number} stands before entry {expected}")
            } else if number > expected {
                format!("ledger entry {expected} has been removed")
            } else if entry.previous.as_ref() != previous {
                format!("the ledger entry before entry {number} has been edited or replaced")
            } else {
                continue;
            };
            return Err(damaged(cause).in_file(&self.path).at_line(expected as u64));
        }
        Ok(())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> + Clone {
        self.lines.iter().map(|line| &line.entry)
    }

    /// The hash of an entry of this ledger.
    pub fn hash(&self, entry: &Entry) -> &str {
        &self.lines[entry.number - 1].hash
    }

    /// The hash of the last entry, which vouches for all of them.
    pub fn head(&self) -> Option<&str> {
        self.lines.last().map(|line| line.hash.as_str())
    }

    pub fn find(&self, hash: &str) -> Option<&Entry> {
        self.lines.iter().find(|line| line.hash == hash).map(|line| &line.entry)
    }

    /// The ledger as it was when it had this many entries.
    pub fn rewound(mut self, entries: usize) -> Self {
        self.lines.truncate(entries);
        Self { saved: self.lines.len(), ..self }
    }

    /// Adds an entry in memory.
    pub fn push(&mut self, event: Event, plan: LedgerPlan) -> Result<()> {
        let entry = Entry {
            format: FORMAT,
            number: self.lines.len() + 1,
            time: now()?,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            event,
            plan,
            previous: self.head().map(str::to_owned),
        };
        let mut body = serde_json::json!(entry).to_string();
        body.pop();
        let hash = sha256(body.as_bytes());
        self.lines.push(LedgerLine {
            text: format!("{body}{HASH_KEY}{hash}{LINE_END}"),
            entry,
            hash,
        });
        Ok(())
    }

    pub fn is_saved(&self) -> bool {
        self.saved == self.lines.len()
    }

    /// Replaces the file in one step, so that a kill or a full disk leaves no half entry.
    pub fn save(&self, lock: &LedgerLock) -> Result<()> {
        let text: String = self.lines.iter().flat_map(|line| [&line.text, "\n"]).collect();
        // No command could read the ledger again.
        if text.len() as u64 > LARGEST {
            let error =
                Diagnostic::new("one more entry would take the ledger past its limit of 1 GiB");
            return Err(error
                .in_file(&self.path)
                .remedy("keep it, and start another with --ledger"));
        }
        let draft = hidden(&lock.path, "new");
        let write = || -> io::Result<()> {
            let mut file = File::create_new(&draft)?;
            file.write_all(text.as_bytes())?;
            if let Ok(earlier) = lock.path.metadata() {
                file.set_permissions(earlier.permissions())?;
                // Unlike a report, earlier entries cannot be made again after a power cut.
                file.sync_all()?;
            }
            fs::rename(&draft, &lock.path)
        };
        write().map_err(|error| {
            let _ = fs::remove_file(&draft);
            unwritable(&self.path, &error)
        })
    }
}

fn parse(text: &str) -> Result<LedgerLine> {
    let Some((body, hash)) = text.strip_suffix(LINE_END).and_then(|it| it.rsplit_once(HASH_KEY))
    else {
        return Err(damaged(
            "this line is not a whole ledger entry: it has been edited or cut short",
        ));
    };
    if sha256(body.as_bytes()) != hash {
        return Err(damaged("this ledger entry has been edited: it does not match its hash"));
    }
    let entry = serde_json::from_str::<Entry>(text);
    // An entry of a later format may not be readable as one of this format.
    let format = match &entry {
        Ok(entry) => Some(entry.format.into()),
        Err(_) => serde_json::from_str::<Value>(text).unwrap_or_default()["format"].as_u64(),
    };
    if let Some(format) = format.filter(|&it| it > FORMAT.into()) {
        let cause = format!("this ledger entry has format {format}, which is too new");
        return Err(Diagnostic::new(cause).remedy("install a later version of coloc-report"));
    }
    let entry = entry.map_err(|error| damaged(format!("this is not a ledger entry: {error}")))?;
    Ok(LedgerLine { entry, hash: hash.to_owned(), text: text.to_owned() })
}

fn damaged(cause: impl Into<String>) -> Diagnostic {
    Diagnostic::new(cause).remedy("restore the ledger from version control or a backup")
}

fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    let diagnostic = Diagnostic::io("write the ledger", path, error);
    match error.kind() {
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
            diagnostic.remedy("make its folder writable, or keep it elsewhere with --ledger")
        }
        _ => diagnostic,
    }
}

/// `.NAME.extension`, beside a file.
fn hidden(path: &Path, extension: &str) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    path.with_file_name(format!(".{name}.{extension}"))
}

fn now() -> Result<String> {
    let time = match std::env::var("SOURCE_DATE_EPOCH").ok().filter(|text| !text.is_empty()) {
        Some(text) => {
            let time = text.parse().ok().and_then(|it| jiff::Timestamp::from_second(it).ok());
            time.ok_or_else(|| {
                Diagnostic::new(format!("SOURCE_DATE_EPOCH is `{text}`, which is not a time"))
                    .remedy("unset it, or give whole seconds since 1970")
            })?
        }
        None => jiff::Timestamp::now(),
    };
    Ok(format!("{time:.0}"))
}
