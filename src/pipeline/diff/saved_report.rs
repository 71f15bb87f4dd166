//! What an output folder says of the analysis behind it.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::audit::saved_findings::{SavedFinding, of_findings, of_results};
use crate::audit::{self, BuildRecord, Ledger, LedgerPlan, PlannedPriors, on_one_line};
use crate::diagnostic::{Diagnostic, Result};
use crate::output::{Manifest, Origin};
use crate::results::Input;

pub struct SavedReport {
    pub folder: PathBuf,
    pub version: String,
    pub origin: Origin,
    has_findings: bool,
    has_results: bool,
}

/// The parts of `results.json` that describe the analysis.
#[derive(Deserialize)]
struct JsonContext {
    rule: String,
    priors: PlannedPriors,
    inputs: Vec<Input>,
}

impl SavedReport {
    /// A bundle, or the folder of a spec, stands for the `report` folder in it.
    pub fn open(folder: &Path) -> Result<Self> {
        let (inner, mut folder) = (folder.join("report"), folder.to_owned());
        if Manifest::read(&folder).is_err() && inner.is_dir() {
            folder = inner;
        }
        let remedy = "name two folders that `coloc-report build` wrote";
        let manifest = Manifest::read(&folder).map_err(|error| error.remedy(remedy))?;
        let [has_findings, has_results] =
            ["findings.tsv", "results.tsv"].map(|it| manifest.files.contains_key(it));
        let Some(origin) = manifest.origin.filter(|_| has_findings || has_results) else {
            let error = Diagnostic::new("this folder has neither findings.tsv nor results.tsv");
            return Err(error
                .in_file(folder)
                .remedy("build it again with `tsv` among the formats"));
        };
        Ok(Self { folder, version: manifest.version, origin, has_findings, has_results })
    }

    /// Where it can, it reads the same kind of table as the `other` report, so that like meets like.
    pub fn findings(&self, other: &Self) -> Result<Vec<SavedFinding>> {
        let of_findings = || of_findings(&self.folder.join("findings.tsv"));
        if self.has_findings && (other.has_findings || !self.has_results) {
            return of_findings();
        }
        let mut findings = of_results(&self.folder.join("results.tsv"))?;
        if self.has_findings {
            for (own, named) in findings.iter_mut().zip(of_findings()?) {
                if own.recorded.key() == named.recorded.key() {
                    own.recorded.genes = named.recorded.genes;
                }
            }
        }
        Ok(findings)
    }

    /// The whole plan. Version 0.1.0 left it only in the ledger, which may be any of `ledgers`.
    pub fn record(&self, ledgers: &[PathBuf]) -> Option<BuildRecord> {
        if let Some(record) = &self.origin.record {
            return BuildRecord::deserialize(record).ok();
        }
        ledgers.iter().find_map(|path| {
            let ledger = Ledger::read(path).ok()?;
            let shown = ledger.find(&self.origin.ledger_head)?.number;
            BuildRecord::of(&ledger.rewound(shown), Default::default())
        })
    }

    /// Where the ledger is if the report lies beside its spec.
    pub fn usual_ledger(&self) -> PathBuf {
        let name = Path::new(&self.origin.spec).file_name().unwrap_or_default();
        audit::ledger_path(&self.folder.join("..").join(name), None)
    }

    /// The priors, the rule and the data alone, which `results.json` has.
    pub fn partial_record(&self) -> Option<BuildRecord> {
        let file = BufReader::new(File::open(self.folder.join("results.json")).ok()?);
        let JsonContext { rule, mut priors, inputs } = serde_json::from_reader(file).ok()?;
        for prior in [&mut priors.p1, &mut priors.p2, &mut priors.p12] {
            prior.justification = on_one_line(&prior.justification);
        }
        let (sources, pairs, loci, labels, amendments) = Default::default();
        let plan = LedgerPlan { priors, rule, sources, pairs, loci };
        Some(BuildRecord { plan, inputs: audit::inputs(&inputs), labels, amendments })
    }
}
