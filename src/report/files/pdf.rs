//! `report.pdf`: the page, printed by a browser that the user already has.

use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::diagnostic::{Diagnostic, Result};

/// A variable and not a key of the spec, so that somebody else's spec cannot name a program to run.
const SETTING: &str = "COLOC_REPORT_BROWSER";
/// Names on the PATH, and then where installers put a browser that is not on it.
const BROWSERS: [&str; 13] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "microsoft-edge-stable",
    "msedge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
];
const BROWSER_OPTIONS: [&str; 8] = [
    "--headless",
    "--disable-gpu",
    "--no-first-run",
    "--disable-extensions",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-pdf-header-footer",
    "--generate-pdf-document-outline",
];
const PATIENCE: Duration = Duration::from_secs(600);

pub fn find_browser() -> Result<PathBuf> {
    if let Some(chosen) = std::env::var_os(SETTING).filter(|chosen| !chosen.is_empty()) {
        return which::which(&chosen).map_err(|_| {
            let chosen = chosen.display();
            Diagnostic::new(format!("{SETTING} is `{chosen}`, but there is no such program"))
                .remedy("set it to the path of Chrome, Chromium or Edge")
        });
    }
    // A relative folder on the PATH could lead to a program that came with somebody else's spec.
    let mut found = BROWSERS.iter().flat_map(which::which_all_global).flatten();
    found.find(|program| program.is_absolute()).ok_or_else(|| {
        Diagnostic::new("a PDF is printed by Chrome, Chromium or Edge, and none was found").remedy(
            format!(
                "install one, or set {SETTING} to its path, or print report.html from any browser"
            ),
        )
    })
}

pub fn print(html: &str, scratch: &Path) -> Result<Vec<u8>> {
    let browser = find_browser()?;
    let unwritable = |error| Diagnostic::io("write in", scratch, &error);
    // Its name starts with no dot, which a browser that is confined as a snap may not read.
    let folder = std::path::absolute(scratch)
        .and_then(|scratch| tempfile::TempDir::with_prefix_in("print-", scratch))
        .map_err(unwritable)?;
    let [page, pdf, log, profile] =
        ["report.html", "report.pdf", "log", "profile"].map(|name| folder.path().join(name));
    std::fs::write(&page, without_links_to_files(html)).map_err(unwritable)?;
    let address = url::Url::from_file_path(&page).map_err(|()| {
        Diagnostic::new(format!("a browser cannot open {}", page.display()))
            .remedy("choose an ordinary folder with --out")
    })?;
    let option = |name: &str, path: &Path| {
        [name.as_ref(), path.as_os_str()].into_iter().collect::<OsString>()
    };
    let mut command = Command::new(&browser);
    command.args(BROWSER_OPTIONS);
    if is_root(&page) {
        command.arg("--no-sandbox");
    }
    command.args([option("--user-data-dir=", &profile), option("--print-to-pdf=", &pdf)]);
    command.arg(address.as_str()).stdin(Stdio::null()).stdout(Stdio::null());
    command.stderr(File::create(&log).map_err(unwritable)?);
    run(command).map_err(|error| Diagnostic::io("run", &browser, &error))?;
    let printed =
        std::fs::read(&pdf).ok().filter(|bytes| bytes.trim_ascii_end().ends_with(b"%%EOF"));
    printed.map(without_the_clock).ok_or_else(|| {
        let log = std::fs::read_to_string(&log).unwrap_or_default();
        Diagnostic::new(format!(
            "{} printed no PDF: {}",
            browser.display(),
            log.lines().last().unwrap_or("it gave no reason")
        ))
        .remedy(format!(
            "set {SETTING} to another Chrome, Chromium or Edge, or print report.html from any \
             browser"
        ))
    })
}

/// The browser would make a relative link absolute, and so put a path of this computer in the PDF.
fn without_links_to_files(html: &str) -> String {
    const LINK: &str = "<a href=\"";
    let mut pieces = html.split(LINK);
    let mut page = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let lower = piece[..piece.floor_char_boundary(8)].to_ascii_lowercase();
        let is_kept = ["#", "http:", "https:", "mailto:"].iter().any(|it| lower.starts_with(it));
        page.extend([if is_kept { LINK } else { "<a data-file=\"" }, piece]);
    }
    page
}

fn run(mut command: Command) -> std::io::Result<()> {
    let (mut child, started) = (command.spawn()?, Instant::now());
    while child.try_wait()?.is_none() {
        if started.elapsed() > PATIENCE {
            child.kill()?;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    Ok(())
}

/// Chromium refuses to start its sandbox as root, as in most containers.
#[cfg(unix)]
fn is_root(own_file: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    // A shared drive may show every file as root's, so Linux is asked about the process itself.
    Path::new("/proc/self")
        .metadata()
        .or_else(|_| own_file.metadata())
        .is_ok_and(|metadata| metadata.uid() == 0)
}

#[cfg(not(unix))]
fn is_root(_own_file: &Path) -> bool {
    false
}

/// Overwrites the browser's two timestamps in place, so that the same page gives the same bytes.
fn without_the_clock(mut pdf: Vec<u8>) -> Vec<u8> {
    const FIXED: &[u8] = b"20000101000000";
    for key in [b"/CreationDate (D:".as_slice(), b"/ModDate (D:"] {
        let start = memchr::memmem::find(&pdf, key).map(|at| at + key.len());
        if let Some(digits) = start.and_then(|start| pdf.get_mut(start..start + FIXED.len())) {
            digits.copy_from_slice(FIXED);
        }
    }
    pdf
}
