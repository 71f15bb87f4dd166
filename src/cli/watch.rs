//! `build --watch` and `build --open`.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use coloc_report::{Analysis, Built, Result};

use super::say;

/// Polling works on the network drives of clusters, where change notifications do not.
const PAUSE: Duration = Duration::from_millis(200);

/// Builds now and whenever an input is saved, until interrupted. A mistake is reported, and waited out.
pub fn rebuild_on_save(spec: &Path, mut build: impl FnMut(&Analysis) -> Result<()>) -> ! {
    let mut files = vec![spec.to_owned()];
    loop {
        // Stamped first, so that a save during the build is not missed.
        let spec_before = stamp(spec);
        let analysis = Analysis::load(spec);
        files = analysis.as_ref().map_or(files, Analysis::files);
        let before: Vec<_> =
            files.iter().map(|file| if file == spec { spec_before } else { stamp(file) }).collect();
        analysis.and_then(|analysis| build(&analysis)).unwrap_or_else(say);
        say("watching for changes; Ctrl-C stops");
        wait_for_a_change(&files, before);
    }
}

type Stamp = Option<(SystemTime, u64)>;

fn stamp(file: &Path) -> Stamp {
    let metadata = file.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Returns once the files have changed and then lain still, since a save may take several writes.
fn wait_for_a_change(files: &[PathBuf], mut seen: Vec<Stamp>) {
    let mut has_changed = false;
    loop {
        std::thread::sleep(PAUSE);
        let now: Vec<Stamp> = files.iter().map(|file| stamp(file)).collect();
        if has_changed && now == seen {
            return;
        }
        has_changed |= now != seen;
        seen = now;
    }
}

/// Shows the report. The build is done either way, so a failure is only mentioned.
pub fn open(built: &Built) {
    let find = |name| built.files.iter().find(|file| file.ends_with(name));
    let page =
        ["report.html", "report.pdf", "report.md"].into_iter().find_map(find).unwrap_or(&built.out);
    if let Err(error) = opener::open_browser(std::path::absolute(page).unwrap_or(page.clone())) {
        say(format_args!("{error}; open {} yourself, or set BROWSER", page.display()));
    }
}
