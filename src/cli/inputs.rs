use std::path::PathBuf;

use coloc_report::{Analysis, Result};

use super::print;

#[derive(clap::Args)]
pub struct InputsArguments {
    /// The YAML spec
    spec: PathBuf,
    /// Leave out the narratives and their images, which a shard does not read
    #[arg(long)]
    no_narratives: bool,
}

pub fn run(arguments: &InputsArguments) -> Result<()> {
    let analysis = Analysis::load(&arguments.spec)?;
    let left_out = if arguments.no_narratives { analysis.narrative_files() } else { Vec::new() };
    let files = analysis.files();
    files.iter().filter(|file| !left_out.contains(file)).try_for_each(|file| print(file.display()))
}
