//! Tells one version of a file from another without reading it.

use std::fs::Metadata;
use std::time::{Duration, SystemTime};

/// The longest step of a clock that dates files to a fraction of a second.
const FINE_TICK: Duration = Duration::from_millis(16);
/// FAT dates files to two seconds, and some other file systems to one.
const COARSE_TICK: Duration = Duration::from_secs(2);

/// A rename gives a path another `identity`, and a write moves `changed`. On Unix no program can
/// set that time, so `cp -p` and `touch` hide nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct FileVersion {
    identity: (u64, u64),
    length: u64,
    changed: Option<SystemTime>,
}

impl FileVersion {
    #[cfg(unix)]
    pub fn of(file: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;

        let since_1970 = Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32);
        let changed = SystemTime::UNIX_EPOCH.checked_add(since_1970);
        Self { identity: (file.dev(), file.ino()), length: file.len(), changed }
    }

    #[cfg(not(unix))]
    pub fn of(file: &Metadata) -> Self {
        let created =
            file.created().ok().and_then(|it| it.duration_since(SystemTime::UNIX_EPOCH).ok());
        let identity = created.map_or((0, 0), |it| (it.as_secs(), it.subsec_nanos().into()));
        Self { identity, length: file.len(), changed: file.modified().ok() }
    }

    /// Two writes within one tick of the clock get the same time. So a file that has only just
    /// been written is not read until that tick is over, after which any write will show.
    pub fn wait_until_writes_show(&self) {
        let Some(changed) = self.changed else { return };
        let since_1970 = changed.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let tick = if since_1970.subsec_nanos() == 0 { COARSE_TICK } else { FINE_TICK };
        if let Some(left) = changed.elapsed().ok().and_then(|age| tick.checked_sub(age)) {
            std::thread::sleep(left);
        }
    }
}
