//! Sends requests: paced, repeated after a passing failure, and with the program's name on them.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use base64::Engine;
use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};
use url::Url;

use super::pace::{Pace, is_loopback, is_public};
use super::reply::Reply;
use crate::diagnostic::{Diagnostic, ErrorKind};
use crate::parallel::locked;

const USER_AGENT: &str = concat!(env!("CARGO_PKG_NAME"), "/", env!("CARGO_PKG_VERSION"));
const MOST_FAILURES: u32 = 6;
const MOST_REDIRECTS: usize = 10;
const LONGEST_SILENCE: Duration = Duration::from_secs(60);
const LONGEST_WAIT: Duration = Duration::from_secs(600);
const RESUME: &str = "run the command again later; what has arrived is kept";
pub(super) const DOWNLOAD: &str = "download the file, and give its path";
pub(super) const WRONG_PART: &str =
    "the server does not send the part of the file that is asked for";

/// How much has been asked for and received so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Transferred {
    /// HTTP requests, with those that failed or were redirected.
    pub requests: u64,
    /// Bytes of the files.
    pub bytes: u64,
}

/// Is told the address that is being read, and the totals.
pub type OnTransfer = Arc<dyn Fn(&str, Transferred) + Send + Sync>;

pub struct Client {
    agent: Agent,
    pace: Pace,
    transferred: Mutex<Transferred>,
    on_transfer: Option<OnTransfer>,
    /// For `init`, which needs no more of a file than its header and first rows.
    pub reads_only_heads: bool,
    /// The first transfer that failed. No server is asked for more after it.
    pub(super) failure: OnceLock<Diagnostic>,
}

/// Why a request gave no bytes.
#[derive(Clone)]
pub enum RequestError {
    /// The server has no such file, or will not show it. For an index that is no error.
    Absent(Diagnostic),
    Failed(Diagnostic),
}

impl From<RequestError> for Diagnostic {
    fn from((RequestError::Absent(error) | RequestError::Failed(error)): RequestError) -> Self {
        error
    }
}

/// What one request led to.
enum Attempt {
    Reply(Box<Reply>),
    Redirect(Url),
    /// With the cause, and any wait that the server asks for.
    TryAgain(String, Duration),
    Stop(RequestError),
}

impl Client {
    /// `pause` is the time between two requests to one host, in place of the default.
    pub fn new(pause: Option<Duration>, on_transfer: Option<OnTransfer>) -> Self {
        #[expect(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but is quick to build"
        )]
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let config = Agent::config_builder()
            .user_agent(USER_AGENT)
            .accept_encoding("identity")
            .tls_config(tls.build())
            .http_status_as_error(false)
            // Each step of a redirect is paced and checked here.
            .max_redirects(0)
            .timeout_connect(Some(LONGEST_SILENCE))
            .timeout_per_read(Some(LONGEST_SILENCE));
        let (agent, pace) = (config.build().new_agent(), Pace::new(pause));
        Self {
            agent,
            pace,
            transferred: Mutex::default(),
            on_transfer,
            reads_only_heads: false,
            failure: OnceLock::new(),
        }
    }

    pub fn transferred(&self) -> Transferred {
        *locked(&self.transferred)
    }

    pub(super) fn count(&self, shown: &str, requests: u64, bytes: usize) {
        let mut total = locked(&self.transferred);
        total.requests += requests;
        total.bytes += bytes as u64;
        if let Some(tell) = &self.on_transfer {
            tell(shown, *total);
        }
    }

    /// Asks for a range of bytes, which may reach past the file's end. `shown` names it in errors.
    pub(super) fn get(
        &self,
        first: &Url,
        shown: &str,
        range: &Range<u64>,
    ) -> Result<Reply, RequestError> {
        let (mut url, mut failures, mut redirects) = (first.clone(), 0, 0);
        loop {
            // Asked before the wait for the host's turn, and again after it.
            if let Some(failure) = self.failure.get() {
                return Err(RequestError::Failed(failure.clone()));
            }
            let attempt = self.pace.in_turn(&url, || {
                if let Some(failure) = self.failure.get() {
                    return (Attempt::Stop(RequestError::Failed(failure.clone())), Duration::ZERO);
                }
                self.count(shown, 1, 0);
                let attempt = self.attempt(&url, first, shown, range);
                let wait = match &attempt {
                    Attempt::TryAgain(_, asked) => {
                        self.pace.back_off(&url, failures + 1).max(*asked)
                    }
                    _ => Duration::ZERO,
                };
                (attempt, wait)
            });
            match attempt {
                Attempt::Reply(reply) => return Ok(*reply),
                Attempt::Stop(error) => return Err(error),
                Attempt::Redirect(_) if redirects == MOST_REDIRECTS => {
                    let cause =
                        format!("it is redirected more than the limit of {MOST_REDIRECTS} times");
                    return Err(failed(shown, &cause, "check the address in a browser"));
                }
                Attempt::Redirect(next) => (url, redirects) = (next, redirects + 1),
                Attempt::TryAgain(cause, _) => {
                    failures += 1;
                    give_up_after(failures, shown, &cause)?;
                }
            }
        }
    }

    /// Waits before a reply that broke off is asked for again.
    pub(super) fn back_off(
        &self,
        url: &Url,
        shown: &str,
        failures: u32,
        cause: &str,
    ) -> Result<(), RequestError> {
        give_up_after(failures, shown, cause)?;
        std::thread::sleep(self.pace.back_off(url, failures));
        Ok(())
    }

    fn attempt(&self, url: &Url, first: &Url, shown: &str, range: &Range<u64>) -> Attempt {
        let stop = |cause: &str, remedy: &str| Attempt::Stop(failed(shown, cause, remedy));
        let absent = |cause: &str, remedy| {
            Attempt::Stop(RequestError::Absent(diagnostic(shown, cause, remedy)))
        };
        let response = match self.send(url, first, range) {
            Ok(response) => response,
            Err(error) if is_certificate_error(&error) => {
                let remedy = "if your institution signs its own certificates, name its file in SSL_CERT_FILE";
                return stop(&format!("the connection is not secure ({error})"), remedy);
            }
            // This error would quote the address, with its secrets.
            Err(ureq::Error::BadUri(_)) => {
                return stop("the address is not valid", "copy it again");
            }
            Err(error) => return Attempt::TryAgain(error.to_string(), Duration::ZERO),
        };
        let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
        let answer = format!("the server answers {}", response.status());
        match response.status().as_u16() {
            200 | 206 => {}
            301..=303 | 307 | 308 => {
                return match header("location").and_then(|next| url.join(next).ok()) {
                    Some(next) if may_redirect(url, &next) => Attempt::Redirect(next),
                    _ => stop(
                        "the server redirects to an unencrypted, private or invalid address",
                        "if you trust that address, write it in the spec",
                    ),
                };
            }
            408 | 425 | 429 | 500 | 502..=504 => {
                let wait = header("retry-after").and_then(retry_after).unwrap_or_default();
                if wait <= LONGEST_WAIT {
                    return Attempt::TryAgain(answer, wait);
                }
                let minutes = [wait, LONGEST_WAIT].map(|time| time.as_secs().div_ceil(60));
                let cause = format!(
                    "{answer} and asks for a wait of {} minutes, which is over the limit of {}",
                    minutes[0], minutes[1]
                );
                return stop(&cause, RESUME);
            }
            401 | 403 => {
                return absent(&answer, "check the password; a signed link may have expired");
            }
            416 if range.start == 0 => return absent("the file is empty", "check the address"),
            416 => {
                return stop("the file on the server has become shorter", "run the command again");
            }
            400..=499 => return absent(&answer, "check the address"),
            _ => return stop(&answer, RESUME),
        }
        let Some(mut reply) = Reply::new(response) else { return stop(WRONG_PART, DOWNLOAD) };
        match reply.is_web_page() {
            Ok(true) if reply.position == 0 => absent(
                "the server sends a web page in place of the data",
                "open the address in a browser; it may report an error or ask you to log in",
            ),
            Ok(_) if (reply.position..reply.end).contains(&range.start) => {
                Attempt::Reply(Box::new(reply))
            }
            Ok(_) => stop(WRONG_PART, DOWNLOAD),
            Err(error) => Attempt::TryAgain(error.to_string(), Duration::ZERO),
        }
    }

    fn send(
        &self,
        url: &Url,
        first: &Url,
        range: &Range<u64>,
    ) -> Result<Response<Body>, ureq::Error> {
        let mut bare = url.clone();
        let _ = (bare.set_username(""), bare.set_password(None));
        let last = if range.end == u64::MAX { String::new() } else { (range.end - 1).to_string() };
        let mut request =
            self.agent.get(bare.as_str()).header("range", format!("bytes={}-{last}", range.start));
        // A password is for its own server, and does not follow a redirect to another.
        if url.origin() == first.origin()
            && (!first.username().is_empty() || first.password().is_some())
        {
            let typed = format!("{}:{}", first.username(), first.password().unwrap_or_default());
            let decoded: Vec<u8> = percent_encoding::percent_decode_str(&typed).collect();
            let encoded = base64::engine::general_purpose::STANDARD.encode(decoded);
            request = request.header("authorization", format!("Basic {encoded}"));
        }
        // To a proxy, a loopback address would mean the proxy's own computer.
        if is_loopback(url) {
            request = request.config().proxy(None).build();
        }
        request.call()
    }
}

fn diagnostic(shown: &str, cause: &str, remedy: &str) -> Diagnostic {
    Diagnostic::new(format!("cannot fetch {shown}: {cause}")).remedy(remedy).of_kind(ErrorKind::Io)
}

pub(super) fn failed(shown: &str, cause: &str, remedy: &str) -> RequestError {
    RequestError::Failed(diagnostic(shown, cause, remedy))
}

fn give_up_after(failures: u32, shown: &str, cause: &str) -> Result<(), RequestError> {
    if failures < MOST_FAILURES {
        return Ok(());
    }
    Err(failed(shown, &format!("{cause}, after the limit of {MOST_FAILURES} tries"), RESUME))
}

fn is_certificate_error(error: &ureq::Error) -> bool {
    match error {
        ureq::Error::Io(error) => error.get_ref().is_some_and(|inner| inner.is::<rustls::Error>()),
        other => matches!(other, ureq::Error::Rustls(_) | ureq::Error::Tls(_)),
    }
}

/// A redirect may not drop the encryption, nor lead from the internet into a private network.
fn may_redirect(from: &Url, to: &Url) -> bool {
    (to.scheme() == "https" || to.scheme() == from.scheme()) && (is_public(to) || !is_public(from))
}

/// The header holds seconds or a date.
fn retry_after(header: &str) -> Option<Duration> {
    if let Ok(seconds) = header.trim().parse() {
        return Some(Duration::from_secs(seconds));
    }
    let date = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(header).ok()?;
    date.duration_since(jiff::Timestamp::now()).try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_redirect_keeps_the_encryption_and_stays_public() {
        let from = Url::parse("https://example.org/a").unwrap();
        let allowed = ["https://example.net/a", "http://example.org/a", "https://localhost/a"]
            .map(|to| may_redirect(&from, &Url::parse(to).unwrap()));
        assert_eq!(allowed, [true, false, false]);
    }
}
