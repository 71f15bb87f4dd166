use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use coloc_report::{Diagnostic, Result};

use super::say;

#[derive(clap::Args)]
pub struct ExampleArguments {
    /// Which example
    name: Example,
    /// The folder to write it to
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Example {
    /// Three variants, small enough to check by hand
    #[value(name = "worked-example")]
    Worked,
    /// A GWAS against five genes at three loci, with a narrative
    Simulated,
    /// A GWAS against six genes in 48 tissues
    Tissues,
    /// A shared signal that only fine-mapping finds
    TwoSignals,
    /// From genotypes and phenotypes, with a mixed model
    Cohort,
    /// A range that was narrowed after a lock, with its audit trail
    Amended,
}

macro_rules! bundled {
    ($folder:literal: $($file:literal),*) => {
        &[$(($file, include_bytes!(concat!("../../analyses/", $folder, "/", $file)))),*]
    };
}

impl Example {
    #[rustfmt::skip]
    fn files(self) -> &'static [(&'static str, &'static [u8])] {
        match self {
            Self::Worked => bundled!("worked-example": "analysis.yaml"),
            Self::Simulated => bundled!("simulated":
                "analysis.yaml", "narrative.md", "simulate.py", "disease.tsv.gz", "expression.tsv.gz"),
            Self::Tissues => bundled!("tissues":
                "analysis.yaml", "simulate.py", "disease.tsv.gz", "expression.tsv.gz", "genes.gtf"),
            Self::TwoSignals => bundled!("two-signals":
                "analysis.yaml", "narrative.md", "simulate.py",
                "data/biomarker.tsv", "data/protein.tsv", "data/ld.tsv.gz", "data/ld_variants.tsv"),
            Self::Cohort => bundled!("cohort":
                "analysis.yaml", "simulate.py",
                "data/cohort.bed", "data/cohort.bim", "data/cohort.fam", "data/phenotypes.tsv"),
            Self::Amended => bundled!("amended": "analysis.yaml", "analysis.ledger.jsonl"),
        }
    }
}

pub fn run(ExampleArguments { name, folder }: &ExampleArguments) -> Result<()> {
    let files: Vec<_> =
        name.files().iter().map(|(file, bytes)| (folder.join(file), bytes)).collect();
    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(Diagnostic::new(format!("{} already exists", path.display()))
            .remedy("name a new folder; nothing is overwritten"));
    }
    for (path, bytes) in files {
        let written = fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| File::create_new(&path)?.write_all(bytes));
        written.map_err(|error| {
            Diagnostic::new(format!("cannot write {}: {error}", path.display()))
                .remedy("name a folder that you can write to")
        })?;
    }
    say(format_args!("now run: coloc-report build {}", folder.join("analysis.yaml").display()));
    Ok(())
}
