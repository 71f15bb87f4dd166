//! A server's answer to a request for some of a file's bytes.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read};

use serde::{Deserialize, Serialize};
use ureq::Body;
use ureq::http::{Response, StatusCode};

const BUFFER_BYTES: usize = 256 << 10;

/// What tells one version of a file on a server from another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RemoteVersion {
    pub bytes: u64,
    /// The file's `ETag`, or else its `Last-Modified` date.
    pub validator: Option<String>,
}

impl fmt::Display for RemoteVersion {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} bytes", self.bytes)?;
        self.validator.iter().try_for_each(|validator| write!(out, ", version {validator}"))
    }
}

pub struct Reply {
    /// Of the whole file. `None` when the server does not say.
    pub length: Option<u64>,
    pub validator: Option<String>,
    /// False when the server has ignored the range, and sends the file from its start.
    pub is_partial: bool,
    /// The place in the file of the next byte, and of the one after the last.
    pub position: u64,
    pub end: u64,
    body: BufReader<Box<dyn Read + Send>>,
}

impl Reply {
    /// From a response with status 200 or 206. `None` for a part that is not placed in the file.
    pub fn new(response: Response<Body>) -> Option<Self> {
        let header = |name| Some(response.headers().get(name)?.to_str().ok()?.trim().to_owned());
        let validator = header("etag").or_else(|| header("last-modified"));
        let is_partial = response.status() == StatusCode::PARTIAL_CONTENT;
        let (position, end, length) = if is_partial {
            let (first, last, length) = content_range(&header("content-range")?)?;
            (first, last + 1, Some(length))
        } else {
            let length = response.body().content_length();
            (0, length.unwrap_or(u64::MAX), length)
        };
        let body: Box<dyn Read + Send> = Box::new(response.into_body().into_reader());
        let body = BufReader::with_capacity(BUFFER_BYTES, body);
        Some(Self { length, validator, is_partial, position, end, body })
    }

    /// Whether the body starts like HTML, as a page that reports an error or asks for a login does.
    pub fn is_web_page(&mut self) -> io::Result<bool> {
        let start = self.body.fill_buf()?;
        let start = start.strip_prefix(b"\xef\xbb\xbf").unwrap_or(start).trim_ascii_start();
        let begins = |tag: &str| {
            start.get(..tag.len()).is_some_and(|it| it.eq_ignore_ascii_case(tag.as_bytes()))
        };
        Ok(["<!doctype html", "<html", "<head", "<body", "<?xml", "<!--"].into_iter().any(begins))
    }

    /// The next bytes that have arrived, after their place in the file. None are left at the end.
    pub fn next_bytes(&mut self) -> io::Result<(u64, Vec<u8>)> {
        let (start, left) = (self.position, self.end - self.position);
        let arrived = self.body.fill_buf()?;
        let bytes = arrived[..(arrived.len() as u64).min(left) as usize].to_vec();
        self.body.consume(bytes.len());
        self.position += bytes.len() as u64;
        Ok((start, bytes))
    }
}

/// The three numbers of `bytes 0-99/1234`.
fn content_range(header: &str) -> Option<(u64, u64, u64)> {
    let (range, length) =
        header.strip_prefix("bytes")?.trim_start_matches([' ', '=']).split_once('/')?;
    let (first, last) = range.split_once('-')?;
    let (first, last, length) = (first.parse().ok()?, last.parse().ok()?, length.parse().ok()?);
    (first <= last && last < length).then_some((first, last, length))
}
