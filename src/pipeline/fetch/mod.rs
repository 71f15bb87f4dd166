//! `fetch`: stores what the loci need of each remote file, so that every other command is offline.
//!
//! The analysis is run on the stored extracts where there are any, and otherwise on the servers'
//! files, while it records what it asks of them. That is then cut out and stored. A round may show
//! that more is needed, as when an extract lacks a new locus, so rounds repeat until none does.

mod round;
mod store;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use self::round::Round;
use self::store::DataFolder;
use crate::diagnostic::{Diagnostic, Result};
use crate::remote::{Client, Connection, OnTransfer, RemoteVersion, Transferred};
use crate::spec;

/// How [`fetch`] runs.
#[derive(Clone, Default)]
pub struct FetchOptions {
    /// Whether to replace stored data that have changed on the server.
    pub refresh: bool,
    /// The time between two requests to one host. The default is 2 seconds for a public host.
    pub pause: Option<Duration>,
    /// Is told the address that is being read, and the totals so far, from any thread.
    pub progress: Option<OnTransfer>,
}

/// What [`fetch`] did.
#[derive(Debug)]
#[non_exhaustive]
pub struct Fetched {
    /// Where the extracts are.
    pub folder: PathBuf,
    /// The addresses whose extracts were written, without any password or query.
    pub stored: BTreeSet<String>,
    /// The addresses whose extracts were there already.
    pub kept: BTreeSet<String>,
    /// What went over the network.
    pub transferred: Transferred,
    /// Stored data that have changed on the server, or could not be compared with it.
    pub warnings: Vec<Diagnostic>,
}

/// Stores what the loci need of each `https://` or `http://` path of a spec, in `NAME.data/` beside
/// `NAME.yaml`. The priors may still be blank.
///
/// ```
/// let fetched = coloc_report::fetch("analyses/worked-example/analysis.yaml", &Default::default())?;
/// assert_eq!(fetched.transferred.requests, 0);
/// # Ok::<(), coloc_report::Diagnostic>(())
/// ```
pub fn fetch(spec: impl AsRef<Path>, options: &FetchOptions) -> Result<Fetched> {
    let path = spec.as_ref();
    let (text, secrets) = spec::without_secrets(spec::read_text(path)?, path)?;
    let mut folder = DataFolder::open(path)?;
    let client = Client::new(options.pause, options.progress.clone());
    let connection = Arc::new(Connection::new(client, secrets, folder.downloads()));
    let (mut stored, mut warnings) = (BTreeSet::new(), Vec::new());
    // Stored files that the next round reads from their servers instead.
    let mut read_again = BTreeSet::new();
    // One recording serves all rounds, so that an extract only ever grows.
    let recording = Arc::default();
    let used = loop {
        let round = Round::run(&text, path, folder.without(&read_again), &recording, &connection)?;
        let lacking =
            Vec::from_iter(round.lacking().into_iter().filter(|it| !read_again.contains(it)));
        if !lacking.is_empty() {
            for address in lacking {
                if !options.refresh {
                    refuse_change(&folder, &connection, &address)?;
                }
                read_again.insert(address);
            }
            continue;
        }
        let written = connection.confirming(folder.store(&round))?;
        stored.extend(written.addresses);
        read_again.clear();
        match round.outcome {
            // The loci that need a panel could not be compared before it was stored.
            Err(_) if written.has_panel => continue,
            outcome => outcome?,
        }
        warnings.clear();
        for address in round.addresses.difference(&stored) {
            match change_on_server(&folder, &connection, address) {
                Ok(None) => {}
                Ok(Some(_)) if options.refresh => {
                    read_again.insert(address.clone());
                }
                Ok(Some(change)) => warnings.push(change.remedy(KEPT).into_warning()),
                Err(error) => {
                    warnings.push(error.remedy("the stored data are kept").into_warning())
                }
            }
        }
        if read_again.is_empty() {
            break round.addresses;
        }
    };
    connection.tidy()?;
    let kept = used.difference(&stored).cloned().collect();
    Ok(Fetched {
        folder: folder.path.clone(),
        stored,
        kept,
        transferred: connection.transferred(),
        warnings,
    })
}

const KEPT: &str = "the stored data are kept; to replace them, run `coloc-report fetch --refresh`";

fn refuse_change(folder: &DataFolder, connection: &Connection, address: &str) -> Result<()> {
    let Some(change) = change_on_server(folder, connection, address)? else { return Ok(()) };
    let reason = "the spec needs more of this file, and two versions are never mixed";
    Err(change.remedy(format!("{reason}; {KEPT}")))
}

fn change_on_server(
    folder: &DataFolder,
    connection: &Connection,
    address: &str,
) -> Result<Option<Diagnostic>> {
    let Some(original) = folder.list.originals.get(address) else { return Ok(None) };
    let then = RemoteVersion { bytes: original.bytes, validator: original.validator.clone() };
    let now = connection.version(address)?;
    let cause =
        format!("{address} has changed since it was fetched: it was {then}, and is now {now}");
    Ok((now != then).then(|| Diagnostic::new(cause)))
}
