use std::path::PathBuf;

use coloc_report::{Analysis, Result, VerifyOptions};

use super::progress::with_progress;
use super::{say, trail};

#[derive(clap::Args)]
pub struct VerifyArguments {
    #[command(flatten)]
    trail: trail::TrailArguments,
    /// The folder to verify [default: report/ beside the spec]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A published fingerprint that the report's history must contain
    #[arg(long, value_name = "HASH")]
    fingerprint: Option<String>,
    /// For a bundle: a folder with original files, to confirm its extracts against
    #[arg(long, value_name = "DIR")]
    originals: Option<PathBuf>,
}

pub fn run(VerifyArguments { trail, out, fingerprint, originals }: VerifyArguments) -> Result<()> {
    let analysis = Analysis::load(&trail.spec)?;
    let verified = with_progress(|progress| {
        let options = VerifyOptions { out, ledger: trail.ledger, fingerprint, originals, progress };
        coloc_report::verify(&analysis, &options)
    })?;
    verified.remarks.iter().for_each(say);
    say(format_args!("verified: {} is what this spec and these data give", verified.out.display()));
    Ok(())
}
