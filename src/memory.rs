//! How much memory this process may still take, so that a job too large is refused and not killed.

use std::fs::read_to_string;
use std::path::Path;

use crate::diagnostic::{Diagnostic, Result};

/// One limit on the process's memory, in bytes.
struct MemoryLimit {
    name: &'static str,
    size: u64,
    used: u64,
}

impl MemoryLimit {
    fn free(&self) -> u64 {
        self.size.saturating_sub(self.used)
    }

    /// The limit with the least room under it. Only Linux makes its limits known as files.
    fn tightest() -> Option<Self> {
        let status = read_to_string("/proc/self/status").ok()?;
        let limits = read_to_string("/proc/self/limits").unwrap_or_default();
        let machine = read_to_string("/proc/meminfo").unwrap_or_default();
        let kilobytes = |text: &str, label| number_after(text, label).map(|count| count * 1024);
        let candidates = [
            ("the limit set by `ulimit -v`", number_after(&limits, "Max address space"), "VmSize:"),
            ("the limit set by `ulimit -d`", number_after(&limits, "Max data size"), "VmData:"),
            ("the memory limit of this job or container", control_group_limit(), "VmRSS:"),
            ("this computer's memory", kilobytes(&machine, "MemTotal:"), "VmRSS:"),
        ];
        let known = candidates.into_iter().filter_map(|(name, size, usage)| {
            Some(Self { name, size: size?, used: kilobytes(&status, usage)? })
        });
        known.min_by_key(Self::free)
    }
}

/// The bytes that may still be allocated, as far as is known.
pub fn free_bytes() -> usize {
    let free = MemoryLimit::tightest().and_then(|limit| usize::try_from(limit.free()).ok());
    free.unwrap_or(usize::MAX)
}

/// Refuses a `job` that needs more `bytes` than are left.
pub fn require(bytes: usize, job: &str) -> Result<()> {
    let gigabytes = |bytes: u64| format!("{:.1} GB", bytes as f64 / 1e9);
    let cause = match MemoryLimit::tightest() {
        Some(limit) if limit.free() < bytes as u64 => format!(
            "{job} needs about {} of memory, but {} is {}",
            gigabytes(limit.used + bytes as u64),
            limit.name,
            gigabytes(limit.size)
        ),
        // Reserving touches no page, so the question costs nothing.
        None if Vec::<u8>::new().try_reserve_exact(bytes).is_err() => {
            format!("{job} needs {} of memory, which the system refuses", gigabytes(bytes as u64))
        }
        _ => return Ok(()),
    };
    Err(Diagnostic::new(cause))
}

/// `None` also for "unlimited".
fn number_after(text: &str, label: &str) -> Option<u64> {
    let rest = text.lines().find_map(|line| line.strip_prefix(label))?;
    rest.split_whitespace().next()?.parse().ok()
}

/// Slurm and Docker set their limits on the process's control group, or on a group above it.
fn control_group_limit() -> Option<u64> {
    let groups = read_to_string("/proc/self/cgroup").ok()?;
    let limit = |line: &str| {
        let (root, file, group) = match line.split_once(':')?.1.split_once(':')? {
            ("", group) => ("/sys/fs/cgroup", "memory.max", group),
            ("memory", group) => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => return None,
        };
        let read = |group: &Path| read_to_string(Path::new(root).join(group).join(file)).ok();
        let texts = Path::new(group.trim_start_matches('/')).ancestors().filter_map(read);
        texts.filter_map(|text| text.trim().parse().ok()).min()
    };
    groups.lines().filter_map(limit).min()
}
