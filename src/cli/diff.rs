use std::path::PathBuf;

use coloc_report::Result;

use super::print;

#[derive(clap::Args)]
pub struct DiffArguments {
    /// The output folder of the earlier build
    old: PathBuf,
    /// The output folder of the revised build
    new: PathBuf,
    /// The ledger of a report from version 0.1.0, if it is not beside either folder
    #[arg(long, value_name = "PATH")]
    ledger: Option<PathBuf>,
}

pub fn run(arguments: &DiffArguments) -> Result<()> {
    print(coloc_report::diff(&arguments.old, &arguments.new, arguments.ledger.as_deref())?.text)
}
