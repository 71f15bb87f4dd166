use std::path::PathBuf;

use coloc_report::Result;

use super::progress::with_progress;
use super::{print, say};

#[derive(clap::Args)]
pub struct CheckArguments {
    /// The YAML spec
    spec: PathBuf,
}

pub fn run(arguments: &CheckArguments) -> Result<()> {
    let checked = with_progress(|_| coloc_report::check(&arguments.spec));
    if !checked.summary.is_empty() {
        print(checked.summary)?;
    }
    checked.problems.map_or(Ok(()), Err)?;
    say("nothing stands in the way of a build");
    Ok(())
}
