use coloc_report::{Analysis, CalibrateOptions, Result, SelectedOn};

use super::choices::one_of;
use super::progress::with_progress;
use super::{print, trail};

#[derive(clap::Args)]
pub struct CalibrateArguments {
    #[command(flatten)]
    trail: trail::TrailArguments,
    /// Print JSON in place of a `priors:` block
    #[arg(long)]
    json: bool,
    /// The trait whose significance chose the listed loci [default: told from the data]
    #[arg(long, value_name = "TRAIT", value_parser = one_of::<SelectedOn>())]
    selected_on: Option<SelectedOn>,
}

pub fn run(CalibrateArguments { trail, json, selected_on }: CalibrateArguments) -> Result<()> {
    let analysis = Analysis::load(&trail.spec)?;
    let calibration = with_progress(|progress| {
        let options = CalibrateOptions { ledger: trail.ledger, selected_on, progress };
        coloc_report::calibrate(&analysis, &options)
    })?;
    if json { print(calibration.to_json()) } else { print(calibration) }
}
