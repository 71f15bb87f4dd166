//! A small file server that misbehaves on request, and records what it is asked.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use sha2::{Digest, Sha256};

use crate::common::Project;

#[derive(Clone, Debug)]
pub struct Asked {
    pub path: String,
    pub query: String,
    /// By their names in lower case.
    pub headers: BTreeMap<String, String>,
    pub at: Instant,
    /// How many requests came before this one.
    pub number: usize,
    /// Of the file, in the reply.
    pub bytes_sent: usize,
}

pub enum Fault {
    None,
    IgnoreRange,
    NoValidator,
    /// Ends the body by closing the connection, and sends the whole file.
    NoLength,
    /// Promises the whole range, and hangs up after this many bytes.
    CutAfter(usize),
    /// Sends the part that starts one byte later.
    WrongPart,
    /// Sends the file with another validator.
    OtherVersion,
    /// A status with any more headers, and a web page.
    Page(u16, String),
}

pub struct FaultyServer {
    socket: SocketAddr,
    log: Arc<Mutex<Vec<Asked>>>,
    is_stopped: Arc<AtomicBool>,
}

impl FaultyServer {
    pub fn sound(site: &Project) -> Self {
        Self::start(site, |_| Fault::None)
    }

    pub fn start(site: &Project, fault: impl Fn(&Asked) -> Fault + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            socket: listener.local_addr().unwrap(),
            log: Arc::default(),
            is_stopped: Arc::default(),
        };
        let (root, log, is_stopped): (PathBuf, _, _) =
            (site.path(""), server.log.clone(), server.is_stopped.clone());
        std::thread::spawn(move || {
            std::thread::scope(|scope| {
                for stream in listener.incoming().take_while(|_| !is_stopped.load(Ordering::SeqCst))
                {
                    scope.spawn(|| answer(stream.ok()?, &root, &log, &fault));
                }
            })
        });
        server
    }

    pub fn address(&self, path: &str) -> String {
        format!("http://{}/{path}", self.socket)
    }

    /// The requests since this was last called.
    pub fn take_log(&self) -> Vec<Asked> {
        std::mem::take(&mut self.log.lock().unwrap())
    }
}

impl Drop for FaultyServer {
    fn drop(&mut self) {
        self.is_stopped.store(true, Ordering::SeqCst);
        let _ = TcpStream::connect(self.socket);
    }
}

pub fn bytes_sent(log: &[Asked]) -> usize {
    log.iter().map(|asked| asked.bytes_sent).sum()
}

fn answer(
    mut stream: TcpStream,
    root: &Path,
    log: &Mutex<Vec<Asked>>,
    fault: &impl Fn(&Asked) -> Fault,
) -> Option<()> {
    let mut lines =
        BufReader::new(&stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty());
    let target = lines.next()?.split(' ').nth(1)?.to_owned();
    let (path, query) = target.split_once('?').unwrap_or((&target, ""));
    let header = |line: String| {
        line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()))
    };
    let headers = lines.filter_map(header).collect();
    let mut log = log.lock().unwrap();
    let (path, query) = (path[1..].to_owned(), query.to_owned());
    let mut asked =
        Asked { path, query, headers, at: Instant::now(), number: log.len(), bytes_sent: 0 };
    let (head, body) = match (fault(&asked), std::fs::read(root.join(&asked.path))) {
        (Fault::Page(status, headers), _) => page(status, &headers),
        (_, Err(_)) => page(404, ""),
        (fault, Ok(file)) => {
            let reply = part_of(&file, &asked.headers["range"], &fault);
            asked.bytes_sent = reply.1.len();
            reply
        }
    };
    log.push(asked);
    drop(log);
    write!(stream, "HTTP/1.1 {head}Connection: close\r\n\r\n")
        .and_then(|()| stream.write_all(&body))
        .ok()
}

fn page(status: u16, headers: &str) -> (String, Vec<u8>) {
    let body = b"<!DOCTYPE html>\n<html><body>Please log in.</body></html>\n";
    (format!("{status} Status\r\n{headers}Content-Length: {}\r\n", body.len()), body.into())
}

fn part_of(file: &[u8], range: &str, fault: &Fault) -> (String, Vec<u8>) {
    let (first, last) = range.trim_start_matches("bytes=").split_once('-').unwrap();
    let first = first.parse::<usize>().unwrap() + usize::from(matches!(fault, Fault::WrongPart));
    let last = last.parse().unwrap_or(usize::MAX).min(file.len() - 1);
    let digest = Sha256::digest(&file[..file.len().min(4_000)]);
    let validator = match fault {
        Fault::NoValidator => String::new(),
        Fault::OtherVersion => "ETag: \"other\"\r\n".to_owned(),
        _ => format!("ETag: \"v{:02x}{:02x}\"\r\n", digest[0], digest[1]),
    };
    match fault {
        Fault::NoLength => (format!("200 OK\r\n{validator}"), file.into()),
        Fault::IgnoreRange => {
            (format!("200 OK\r\n{validator}Content-Length: {}\r\n", file.len()), file.into())
        }
        _ => {
            let (part, length) = (&file[first..=last], file.len());
            let head = format!(
                "206 Partial Content\r\n{validator}Content-Range: bytes {first}-{last}/{length}\r\nContent-Length: {}\r\n",
                part.len()
            );
            let sent =
                if let Fault::CutAfter(most) = fault { part.len().min(*most) } else { part.len() };
            (head, part[..sent].into())
        }
    }
}
