use std::path::PathBuf;

use coloc_report::{Analysis, BuildOptions, Built, FigureFormat, Format, Result, Shard};

use super::choices::one_of;
use super::progress::with_progress;
use super::{say, watch};

#[derive(clap::Args)]
pub struct BuildArguments {
    /// The YAML spec
    spec: PathBuf,
    #[command(flatten)]
    output: OutputArguments,
    /// Compute only part I of N, for `merge` to join
    #[arg(long, value_name = "I/N", requires = "out", value_parser = shard)]
    shard: Option<Shard>,
    /// Build again whenever the spec, a narrative or a data file is saved
    #[arg(long, conflicts_with = "shard")]
    watch: bool,
    /// Open the report in the browser
    #[arg(long, conflicts_with = "shard")]
    open: bool,
}

/// Where to write, and what.
#[derive(clap::Args)]
pub struct OutputArguments {
    /// The output folder [default: report/ beside the spec]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The audit trail [default: beside the spec, as NAME.ledger.jsonl]
    #[arg(long, value_name = "PATH")]
    ledger: Option<PathBuf>,
    /// What to write
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        ignore_case = true,
        value_parser = one_of::<Format>(),
        default_value = "html,md,tsv,json"
    )]
    format: Vec<Format>,
    /// Also export each figure in these types
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true, value_parser = one_of::<FigureFormat>())]
    figures: Vec<FigureFormat>,
}

fn shard(typed: &str) -> Result<Shard, String> {
    typed.parse::<Shard>().map_err(|error| error.cause().to_owned())
}

impl OutputArguments {
    /// Runs a build or a merge with a progress bar, and says what came of it.
    pub fn write(&self, work: impl FnOnce(&BuildOptions<'_>) -> Result<Built>) -> Result<Built> {
        let built = with_progress(|progress| {
            work(&BuildOptions {
                out: self.out.clone(),
                ledger: self.ledger.clone(),
                formats: self.format.clone(),
                figures: self.figures.clone(),
                progress,
            })
        })?;
        built.warnings.iter().for_each(say);
        let verdicts = built.verdicts;
        if !built.conclusions.is_empty() {
            let counts = built.conclusions.iter().map(|(name, count)| format!("{count} {name}"));
            say(format_args!("findings: {}", counts.collect::<Vec<_>>().join(", ")));
        }
        // A shard counts none.
        if verdicts.total() > 0 {
            say(format_args!(
                "holds: {}, prior-sensitive: {}, fails: {}, withheld: {}",
                verdicts.holds, verdicts.prior_sensitive, verdicts.fails, verdicts.withheld,
            ));
        }
        let page = built.files.iter().find(|file| file.ends_with("report.html"));
        say(format_args!("wrote {}", page.unwrap_or(&built.out).display()));
        Ok(built)
    }
}

pub fn run(arguments: BuildArguments) -> Result<()> {
    let mut is_to_open = arguments.open;
    let mut rebuilder = coloc_report::Rebuilder::default();
    let mut build = |analysis: &Analysis| {
        let built = arguments.output.write(|options| match arguments.shard {
            Some(shard) => coloc_report::build_shard(analysis, shard, options),
            None if arguments.watch => rebuilder.build(analysis, options),
            None => coloc_report::build(analysis, options),
        })?;
        if std::mem::take(&mut is_to_open) {
            watch::open(&built);
        }
        Ok(())
    };
    if arguments.watch {
        watch::rebuild_on_save(&arguments.spec, build);
    }
    build(&Analysis::load(&arguments.spec)?)
}
