//! How often each host is asked. Archives block an address that sends frequent partial requests.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use url::{Host, Url};

use crate::parallel::locked;

/// What the eQTL Catalogue asks of its users.
const PUBLIC_PAUSE: Duration = Duration::from_secs(2);
const SHORTEST_BACK_OFF: Duration = Duration::from_millis(50);

pub struct Pace {
    /// For every host, in place of the default.
    pause: Option<Duration>,
    /// When each host may next be asked.
    turns: Mutex<BTreeMap<String, Arc<Mutex<Instant>>>>,
}

impl Pace {
    pub fn new(pause: Option<Duration>) -> Self {
        Self { pause, turns: Mutex::default() }
    }

    fn pause_for(&self, url: &Url) -> Duration {
        self.pause.unwrap_or(if is_public(url) { PUBLIC_PAUSE } else { Duration::ZERO })
    }

    /// Runs a request in its host's turn. The request returns its outcome, and any wait that the
    /// host has earned beyond the usual pause.
    pub fn in_turn<T>(&self, url: &Url, request: impl FnOnce() -> (T, Duration)) -> T {
        let mut turns = locked(&self.turns);
        let turn = turns.entry(url.host_str().unwrap_or_default().to_owned());
        let turn = turn.or_insert_with(|| Arc::new(Mutex::new(Instant::now()))).clone();
        drop(turns);
        let mut next = locked(&turn);
        std::thread::sleep(next.saturating_duration_since(Instant::now()));
        let (outcome, wait) = request();
        *next = Instant::now() + wait.max(self.pause_for(url));
        outcome
    }

    /// The wait after this many failures in a row, which doubles with each.
    pub fn back_off(&self, url: &Url, failures: u32) -> Duration {
        self.pause_for(url).max(SHORTEST_BACK_OFF).saturating_mul(1 << failures.saturating_sub(1))
    }
}

/// Whether the address is this computer's own.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
        Some(Host::Ipv6(address)) => address.to_canonical().is_loopback(),
        None => false,
    }
}

pub fn is_public(url: &Url) -> bool {
    let is_private = match url.host() {
        Some(Host::Ipv4(address)) => address.is_private() || address.is_link_local(),
        Some(Host::Ipv6(address)) => address.is_unique_local() || address.is_unicast_link_local(),
        _ => false,
    };
    !is_private && !is_loopback(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn public_hosts_are_paced_and_ones_own_are_not() {
        let pause = |address| Pace::new(None).pause_for(&Url::parse(address).unwrap()).as_secs();
        assert_eq!(
            ["https://example.org/a", "http://localhost/a", "http://[::1]/a"].map(pause),
            [2, 0, 0]
        );
    }
}
