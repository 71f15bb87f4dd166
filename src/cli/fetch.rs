use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use coloc_report::{FetchOptions, Result, Transferred};
use indicatif::{DecimalBytes, ProgressBar};

use super::say;

const LONGEST_PAUSE: f64 = 3_600.0;

#[derive(clap::Args)]
pub struct FetchArguments {
    /// The spec
    spec: PathBuf,
    /// Replace stored data that have changed on the server
    #[arg(long)]
    refresh: bool,
    /// Time between two requests to one host [default: 2 for a public host, 0 for your own network]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pause: Option<Duration>,
}

fn seconds(typed: &str) -> Result<Duration, String> {
    let seconds = typed.parse().ok().filter(|it| (0.0..=LONGEST_PAUSE).contains(it));
    seconds.map(Duration::from_secs_f64).ok_or(format!("give a number from 0 to {LONGEST_PAUSE}"))
}

pub fn totals(transferred: Transferred) -> String {
    let plural = if transferred.requests == 1 { "" } else { "s" };
    format!("{} in {} request{plural}", DecimalBytes(transferred.bytes), transferred.requests)
}

pub fn run(arguments: &FetchArguments) -> Result<()> {
    // The spinner is drawn only on a terminal. A log gets the line for each file.
    let spinner = ProgressBar::new_spinner();
    spinner.enable_steady_tick(Duration::from_millis(100));
    let (shown, announced) = (spinner.clone(), Mutex::new(BTreeSet::new()));
    let progress = move |address: &str, transferred: Transferred| {
        if announced.lock().unwrap_or_else(PoisonError::into_inner).insert(address.to_owned()) {
            shown.suspend(|| say(format_args!("asking for {address}")));
        }
        shown.set_message(totals(transferred));
    };
    let options = FetchOptions {
        refresh: arguments.refresh,
        pause: arguments.pause,
        progress: Some(Arc::new(progress)),
    };
    let fetched = coloc_report::fetch(&arguments.spec, &options);
    spinner.finish_and_clear();
    let fetched = fetched?;
    fetched.warnings.iter().for_each(say);
    if fetched.stored.is_empty() && fetched.kept.is_empty() {
        say("The spec uses no https:// address, so there is nothing to fetch.");
    } else {
        say(format_args!(
            "Received {}. Files in {}: {} newly stored, {} already there.",
            totals(fetched.transferred),
            fetched.folder.display(),
            fetched.stored.len(),
            fetched.kept.len()
        ));
    }
    Ok(())
}
