use std::path::PathBuf;

use coloc_report::{Analysis, BundleOptions, FigureFormat, Format, Result};
use indicatif::DecimalBytes;

use super::choices::one_of;
use super::progress::with_progress;
use super::{say, trail};

#[derive(clap::Args)]
pub struct BundleArguments {
    #[command(flatten)]
    trail: trail::TrailArguments,
    /// A new folder, or a name that ends in .zip
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Formats to add to html, md, tsv and json
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true, value_parser = one_of::<Format>())]
    format: Vec<Format>,
    /// Also export each figure in these types
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true, value_parser = one_of::<FigureFormat>())]
    figures: Vec<FigureFormat>,
    /// The licence to state, such as CC-BY-4.0
    #[arg(long, value_name = "ID", alias = "licence")]
    license: Option<String>,
}

pub fn run(
    BundleArguments { trail, out, format, figures, license }: BundleArguments,
) -> Result<()> {
    let analysis = Analysis::load(&trail.spec)?;
    let bundled = with_progress(|progress| {
        let options =
            BundleOptions { ledger: trail.ledger, formats: format, figures, license, progress };
        coloc_report::bundle(&analysis, &out, &options)
    })?;
    bundled.warnings.iter().for_each(say);
    if !bundled.stored_steps.is_empty() {
        say(
            "No genotypes or phenotypes were copied. The bundle holds the results that were derived from them.",
        );
    }
    say(format_args!("wrote {} ({} of files)", out.display(), DecimalBytes(bundled.bytes)));
    Ok(())
}
