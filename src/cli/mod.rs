//! CommandLine, progress and printing. The work is all in the library.

mod build;
mod bundle;
mod calibrate;
mod check;
mod choices;
mod diff;
mod example;
mod fetch;
mod init;
mod inputs;
mod manual;
mod merge;
mod progress;
mod terminal;
mod trail;
mod verify;
mod watch;

use std::num::NonZeroUsize;
use std::panic;
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};

use clap::{Parser, Subcommand};
use coloc_report::{Analysis, Diagnostic, Result};

use self::terminal::{print, say};

/// Colocalization reports that show the whole range of a justified prior
#[derive(Parser)]
#[command(name = "coloc-report", version)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
    /// Threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

#[derive(Subcommand)]
enum Command {
    /// Print a commented spec for your files
    Init(init::InitArguments),
    /// Store what the loci need of each https:// address, for the other commands to use offline
    Fetch(fetch::FetchArguments),
    /// Read the spec and its data and report every problem, without showing a result
    Check(check::CheckArguments),
    /// Compute everything and write the report
    Build(build::BuildArguments),
    /// Join the shards of a scan into its report
    Merge(merge::MergeArguments),
    /// Register the priors, rule and settings, and print a fingerprint to publish
    Lock(trail::TrailArguments),
    /// Record why the plan or the data of a locked analysis have changed
    Amend(trail::AmendArguments),
    /// Print the history of the priors, rule, settings and data
    Log(trail::TrailArguments),
    /// Recompute a report, and name whatever differs
    Verify(verify::VerifyArguments),
    /// Write a report with all that a reviewer needs to reproduce it
    Bundle(bundle::BundleArguments),
    /// Say which findings changed between two reports, and what else differs
    Diff(diff::DiffArguments),
    /// Estimate the priors from all of the comparisons
    Calibrate(calibrate::CalibrateArguments),
    /// List the files that a build reads, for a workflow manager
    Inputs(inputs::InputsArguments),
    /// Print the spec's JSON Schema, for editors
    Schema,
    /// Write a bundled example, with simulated data, to start from
    Example(example::ExampleArguments),
    /// Print completions for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    Man,
}

/// What the last panic said, and where.
static LAST_PANIC: Mutex<String> = Mutex::new(String::new());

/// The library turns the panics of other libraries over a damaged file into errors, so a panic is
/// printed only once it has got this far.
pub fn run() -> ExitCode {
    let last_panic = || LAST_PANIC.lock().unwrap_or_else(PoisonError::into_inner);
    panic::set_hook(Box::new(move |details| *last_panic() = details.to_string()));
    panic::catch_unwind(run_command).unwrap_or_else(|_| {
        say(format!("error: this is a bug in coloc-report, which {}", last_panic()));
        ExitCode::from(101)
    })
}

fn run_command() -> ExitCode {
    let CommandLine { command, threads } = CommandLine::parse();
    keep_freed_memory();
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads.map_or(0, |threads| threads.get().min(1024)))
        .build();
    let pool = pool.map_err(|error| {
        Diagnostic::new(format!("cannot start threads: {error}"))
            .remedy("try fewer, with --threads")
    });
    match pool.and_then(|pool| pool.install(|| command.run())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            say(error);
            ExitCode::FAILURE
        }
    }
}

/// glibc returns free memory to the system once it is twice the largest block freed so far
/// (`M_MMAP_THRESHOLD` in `man mallopt`). A scan would soon ask for it again, a page at a time.
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(8 << 20)));
}

impl Command {
    fn run(self) -> Result<()> {
        match self {
            Self::Init(arguments) => init::run(&arguments),
            Self::Fetch(arguments) => fetch::run(&arguments),
            Self::Check(arguments) => check::run(&arguments),
            Self::Build(arguments) => build::run(arguments),
            Self::Merge(arguments) => merge::run(&arguments),
            Self::Example(arguments) => example::run(&arguments),
            Self::Completions { shell } => print(manual::completions(shell)),
            Self::Man => print(manual::page()),
            Self::Lock(arguments) => trail::lock(arguments),
            Self::Amend(arguments) => trail::amend(arguments),
            Self::Log(arguments) => trail::log(arguments),
            Self::Verify(arguments) => verify::run(arguments),
            Self::Bundle(arguments) => bundle::run(arguments),
            Self::Diff(arguments) => diff::run(&arguments),
            Self::Calibrate(arguments) => calibrate::run(arguments),
            Self::Inputs(arguments) => inputs::run(&arguments),
            Self::Schema => print(Analysis::json_schema()),
        }
    }
}
