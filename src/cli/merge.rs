use std::path::PathBuf;

use coloc_report::{Analysis, Result};

use super::build::OutputArguments;

#[derive(clap::Args)]
pub struct MergeArguments {
    /// The YAML spec
    spec: PathBuf,
    /// The folder of each shard, in any order
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArguments,
}

pub fn run(arguments: &MergeArguments) -> Result<()> {
    let analysis = Analysis::load(&arguments.spec)?;
    arguments
        .output
        .write(|options| coloc_report::merge(&analysis, &arguments.shards, options))
        .map(drop)
}
