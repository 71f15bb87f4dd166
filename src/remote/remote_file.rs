//! One version of a file on a server, which downloads its bytes as they are read.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use url::Url;

use super::client::{Client, DOWNLOAD, RequestError, WRONG_PART, failed};
use super::download::Download;
use super::reply::{RemoteVersion, Reply};
use crate::diagnostic::Diagnostic;
use crate::parallel::locked;

/// The first request, which holds a header and the first rows.
const HEAD_BYTES: u64 = 128 << 10;
/// The least that is asked for, which is also the size of the largest bgzip block.
const LEAST_BYTES: u64 = 64 << 10;
/// Two ranges this close are one request, since the bytes between them take less time than a pause.
const MERGED_GAP: u64 = 512 << 10;
/// A reader that has come this far from the start, step by step, is reading the whole file.
const STREAMED_AFTER: u64 = 1 << 20;
/// The most that is downloaded from the top only to see a header.
const LONGEST_HEAD: u64 = 64 << 20;

pub struct RemoteFile {
    shown: String,
    url: Url,
    client: Arc<Client>,
    pub version: RemoteVersion,
    /// Parts may be joined only if the server sends parts, and says which version each is of.
    takes_ranges: bool,
    state: Mutex<TransferState>,
}

struct TransferState {
    download: Download,
    /// A reply that has more to give.
    reply: Option<Reply>,
    /// What readers have said that they will read, in order and merged.
    expected: Vec<Range<u64>>,
}

impl RemoteFile {
    /// Makes one request, which tells the file's version. With `wants_data` it also gets the head.
    pub(super) fn open(
        client: Arc<Client>,
        url: Url,
        shown: &str,
        folder: PathBuf,
        wants_data: bool,
    ) -> Result<Self, RequestError> {
        let first_bytes = if !wants_data || Download::version_in(&folder).is_some() {
            // Enough to tell a web page from data.
            32
        } else if is_index(shown) {
            u64::MAX
        } else {
            HEAD_BYTES
        };
        let mut reply = client.get(&url, shown, &(0..first_bytes))?;
        let mut version =
            RemoteVersion { bytes: reply.length.unwrap_or(0), validator: reply.validator.clone() };
        let unwritable = |error| RequestError::Failed(Diagnostic::io("write", &folder, &error));
        let known =
            RemoteVersion { validator: reply.length.and(version.validator.clone()), ..version };
        let mut download = Download::open(folder.clone(), &known).map_err(unwritable)?;
        let takes_ranges = reply.is_partial && reply.validator.is_some();
        // A whole file is left to arrive as it is read, unless only its end can tell its length.
        while takes_ranges || reply.length.is_none() {
            let (position, bytes) = match reply.next_bytes() {
                Ok((_, bytes)) if bytes.is_empty() => break,
                Ok(arrived) => arrived,
                Err(_) if takes_ranges => break,
                Err(error) => {
                    return Err(failed(shown, &error.to_string(), "run the command again"));
                }
            };
            client.count(shown, 0, bytes.len());
            download.write(position, &bytes).map_err(unwritable)?;
        }
        version.bytes = reply.length.unwrap_or(reply.position);
        // A part without a validator cannot be joined to another, so the file is asked for anew.
        let is_whole = !takes_ranges && reply.end >= version.bytes;
        let reply = Some(reply).filter(|_| is_whole && wants_data);
        let state = Mutex::new(TransferState { download, reply, expected: Vec::new() });
        Ok(Self { shown: shown.to_owned(), url, client, version, takes_ranges, state })
    }

    pub fn reader(self: Arc<Self>) -> RemoteReader {
        RemoteReader { file: self, position: 0, has_jumped: false }
    }

    /// Says which bytes will be read, so that those near each other are asked for together.
    pub fn expect(&self, ranges: impl IntoIterator<Item = Range<u64>>) {
        let expected = &mut locked(&self.state).expected;
        expected.extend(ranges);
        expected.sort_by_key(|range| range.start);
        expected.dedup_by(|next, kept| {
            let is_near = next.start <= kept.end.saturating_add(MERGED_GAP);
            if is_near {
                kept.end = kept.end.max(next.end);
            }
            is_near
        });
    }

    pub fn is_complete(&self) -> bool {
        locked(&self.state).download.bytes() == self.version.bytes
    }

    /// Keeps an index and the parts of a large file, which spare a later fetch from asking again.
    pub(super) fn discard_if_whole(&self) -> io::Result<()> {
        let is_worth_keeping = self.takes_ranges && (is_index(&self.shown) || !self.is_complete());
        if is_worth_keeping { Ok(()) } else { locked(&self.state).download.discard() }
    }

    /// What to ask for when a reader wants some missing bytes.
    fn range_for(
        &self,
        state: &TransferState,
        wanted: Range<u64>,
        is_from_top: bool,
    ) -> Range<u64> {
        let (length, at) = (self.version.bytes, wanted.start);
        if !self.takes_ranges {
            return 0..length;
        }
        let range = match state.expected.iter().find(|range| range.contains(&at)) {
            _ if is_from_top && (at >= STREAMED_AFTER || is_index(&self.shown)) => at..length,
            Some(expected) => expected.clone(),
            None if is_from_top => at..(3 * at).max(HEAD_BYTES),
            None => {
                // A reader that looks at a file's end goes on to look just before it, and one that
                // keeps reading on gets twice as much each time.
                let ahead = state.download.run_before(at).max(LEAST_BYTES);
                at.min(length.saturating_sub(LEAST_BYTES))..wanted.end.max(at + ahead)
            }
        };
        let gap = state.download.gap_around(at);
        range.start.max(gap.start)..range.end.min(gap.end).min(length)
    }

    /// Downloads until the first of the `wanted` bytes is on disk.
    fn obtain(
        &self,
        state: &mut TransferState,
        wanted: Range<u64>,
        is_from_top: bool,
    ) -> Result<(), RequestError> {
        let (at, mut failures) = (wanted.start, 0);
        if self.client.reads_only_heads && !self.takes_ranges && at > LONGEST_HEAD {
            let cause = "its header is at its end, and the server does not send parts of a file";
            return Err(failed(&self.shown, cause, DOWNLOAD));
        }
        while !state.download.has(at) {
            let leads_there = |reply: &Reply| {
                let is_near = !self.takes_ranges || at <= reply.position + MERGED_GAP;
                (reply.position..reply.end).contains(&at) && is_near
            };
            let range = self.range_for(state, wanted.clone(), is_from_top);
            let mut reply = match state.reply.take().filter(leads_there) {
                Some(reply) => reply,
                None => self.request(&range)?,
            };
            // A range is taken in full, so that no connection is left waiting. A stream is not.
            let is_stream = !self.takes_ranges || (is_from_top && at >= STREAMED_AFTER);
            let until = if is_stream { wanted.end } else { range.end }.min(reply.end);
            let before = state.download.bytes();
            let Some(cause) = self.receive(&mut reply, until, &mut state.download)? else {
                state.reply = Some(reply).filter(|reply| reply.position < reply.end);
                if state.download.has(at) || state.download.bytes() > before {
                    continue;
                }
                return Err(failed(&self.shown, WRONG_PART, DOWNLOAD));
            };
            let has_advanced = self.version.validator.is_some() && state.download.bytes() > before;
            failures = if has_advanced { 1 } else { failures + 1 };
            self.client.back_off(&self.url, &self.shown, failures, &cause)?;
        }
        Ok(())
    }

    /// Keeps a reply's bytes up to a place. Returns the cause if the reply breaks off before it.
    fn receive(
        &self,
        reply: &mut Reply,
        until: u64,
        download: &mut Download,
    ) -> Result<Option<String>, RequestError> {
        while reply.position < until {
            let (position, bytes) = match reply.next_bytes() {
                Ok((_, bytes)) if bytes.is_empty() => {
                    return Ok(Some("the reply is cut short".to_owned()));
                }
                Ok(arrived) => arrived,
                Err(error) => return Ok(Some(format!("the reply is cut short ({error})"))),
            };
            self.client.count(&self.shown, 0, bytes.len());
            let unkept =
                |error: io::Error| failed(&self.shown, &error.to_string(), "free some disk space");
            // A reply that starts over repeats what is here, which shows whether the file is the same.
            if self.version.validator.is_none()
                && download.contradicts(position, &bytes).map_err(unkept)?
            {
                return Err(self.changed());
            }
            download.write(position, &bytes).map_err(unkept)?;
        }
        Ok(None)
    }

    fn request(&self, range: &Range<u64>) -> Result<Reply, RequestError> {
        let reply = self.client.get(&self.url, &self.shown, range)?;
        let is_same_length = reply.length.is_none_or(|length| length == self.version.bytes);
        if is_same_length && reply.validator == self.version.validator {
            Ok(reply)
        } else {
            Err(self.changed())
        }
    }

    fn changed(&self) -> RequestError {
        let remedy = "run the command again; parts of two versions are never joined";
        failed(&self.shown, "the file changed on the server while it was being read", remedy)
    }
}

/// Whether a path or an address is that of a tabix or CSI index.
pub fn is_index(path: &str) -> bool {
    path.ends_with(".tbi") || path.ends_with(".csi")
}

/// A place in a [`RemoteFile`].
pub struct RemoteReader {
    file: Arc<RemoteFile>,
    position: u64,
    has_jumped: bool,
}

impl Read for RemoteReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.file.version.bytes || buffer.is_empty() {
            return Ok(0);
        }
        let mut state = locked(&self.file.state);
        let wanted = self.position..self.position + buffer.len() as u64;
        if let Err(error) = self.file.obtain(&mut state, wanted, !self.has_jumped) {
            return Err(io::Error::other(
                self.file.client.failure.get_or_init(|| error.into()).clone(),
            ));
        }
        let count = state.download.read(self.position, buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for RemoteReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(step) => self.file.version.bytes.checked_add_signed(step),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
        };
        let position = position.ok_or(io::ErrorKind::InvalidInput)?;
        self.has_jumped = position > 0 && (self.has_jumped || position != self.position);
        self.position = position;
        Ok(position)
    }
}
