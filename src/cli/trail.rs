//! `lock`, `amend` and `log`.

use std::path::PathBuf;

use coloc_report::{Analysis, Registration, Result};

use super::{print, say};

#[derive(clap::Args)]
pub struct TrailArguments {
    /// The YAML spec
    pub spec: PathBuf,
    /// The audit trail [default: beside the spec, as NAME.ledger.jsonl]
    #[arg(long, value_name = "PATH")]
    pub ledger: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct AmendArguments {
    #[command(flatten)]
    trail: TrailArguments,
    /// Why the plan changed; the report prints it
    #[arg(long, value_name = "TEXT")]
    reason: String,
}

pub fn lock(TrailArguments { spec, ledger }: TrailArguments) -> Result<()> {
    announce("locked", coloc_report::lock(&Analysis::load(spec)?, ledger.as_deref())?)
}

pub fn amend(AmendArguments { trail, reason }: AmendArguments) -> Result<()> {
    let analysis = Analysis::load(trail.spec)?;
    announce("amended", coloc_report::amend(&analysis, &reason, trail.ledger.as_deref())?)
}

pub fn log(TrailArguments { spec, ledger }: TrailArguments) -> Result<()> {
    let entries = coloc_report::log(spec, ledger.as_deref())?;
    if entries.is_empty() {
        say("the ledger has no entries; `build` or `lock` makes the first");
        return Ok(());
    }
    print(entries.join("\n\n"))
}

/// The fingerprint alone goes to standard output, for scripts.
fn announce(done: &str, registration: Registration) -> Result<()> {
    registration.warnings.iter().for_each(say);
    registration.changes.iter().for_each(say);
    let when = if registration.results_seen { "after results" } else { "before any results" };
    say(format_args!(
        "{done} in {}, {when} had been seen\npublish this fingerprint, in a preregistration for \
         example:",
        registration.ledger.display()
    ));
    print(registration.fingerprint)
}
