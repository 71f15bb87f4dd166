//! The one fold from batches of comparisons to staged tables, for a whole build and for merged
//! shards alike.

use std::collections::BTreeSet;

use compact_str::CompactString;

use super::build_options::BuildOptions;
use super::folder::narratives;
use super::shard_files::FinishedShards;
use super::used::Used;
use crate::audit::{FindingPicker, FindingRecorder, PickedFinding, Trail};
use crate::compare;
use crate::diagnostic::Result;
use crate::output::{StagedFile, Staging};
use crate::plan::Plan;
use crate::report::tables::{
    Row, association_files, encode_findings, encode_rows, findings_header, json_closing,
    json_opening, tsv_header,
};
use crate::report::{self, Format};
use crate::results::{KeptRows, Results};
use crate::run::{ComparisonBatch, Digest, Fold, run};
use crate::spec::Analysis;

pub(super) enum BuildKind<'a> {
    Single,
    /// Under `--watch`, the next draft of a narrative may ask for any row.
    Watched,
    /// The batches are read from shards, and not computed.
    Merge(FinishedShards<'a>),
}

pub(super) struct Scanned {
    pub results: Results,
    /// Empty unless the analysis records what it asks of its files.
    pub used: Used,
}

/// What any thread can make of one batch, for the fold to take in order.
struct EncodedBatch {
    tsv: Vec<u8>,
    /// Each row starts with a comma.
    json: Vec<u8>,
    findings: Vec<u8>,
    picked: Vec<PickedFinding>,
    features: BTreeSet<CompactString>,
    digest: Digest,
}

/// The files that grow by a row for each comparison or finding. One that is not wanted is absent.
#[derive(Default)]
struct StreamedTables {
    tsv: Option<StagedFile>,
    json: Option<StagedFile>,
    findings: Option<StagedFile>,
    has_rows: bool,
}

/// Stages the tables, adds the build to the ledger in memory, and returns what the report needs.
pub(super) fn scan(
    plan: &Plan<'_>,
    trail: &mut Trail,
    options: &BuildOptions<'_>,
    kind: BuildKind<'_>,
    staging: &mut Staging,
) -> Result<Scanned> {
    let (analysis, formats, has_report) = (plan.analysis, &options.formats, options.has_report());
    let details = has_report.then_some(analysis.details.count);
    let (digester, mut fold) = Fold::new(details, kept_rows(analysis, options, &kind)?);
    let picker = FindingPicker::new(plan, trail.last_findings());
    let encode = |batch: ComparisonBatch| {
        let [tsv, json] = encode_rows(Row::new(analysis, &plan.loci), &batch.comparisons, formats);
        let mut findings = Vec::new();
        if has_report {
            findings = encode_findings(analysis, &plan.loci, &batch.findings);
        }
        let (picked, features) = (picker.pick(&batch), Used::features_of(analysis, &batch));
        Ok(EncodedBatch { tsv, json, findings, picked, features, digest: digester.digest(batch) })
    };

    let mut tables = StreamedTables::open(analysis, options, staging)?;
    let (mut recorder, mut features) = (FindingRecorder::default(), BTreeSet::new());
    let write = |batch: EncodedBatch| {
        tables.write(&batch)?;
        recorder.add(batch.picked, &picker);
        features.extend(batch.features);
        fold.add(batch.digest);
        if formats.contains(&Format::Xlsx) {
            report::check_workbook_room(fold.count())?;
        }
        Ok(())
    };
    let run_options = options.run_options(trail, staging, has_report);
    let (sources_read, inputs) = match kind {
        BuildKind::Merge(shards) => shards.replay(plan, &run_options, encode, write)?,
        BuildKind::Single | BuildKind::Watched => run(plan, &run_options, encode, write)?,
    };

    let mut results = fold.finish(sources_read.into_results(plan, inputs)?);
    tables.close(&results, staging)?;
    if has_report {
        for (name, bytes) in association_files(analysis, &plan.cohorts) {
            staging.add(&name, &bytes)?;
        }
    }
    compare::add_linkage(plan, &mut results.details)?;
    trail.record_build(&results, recorder.finish(plan))?;
    Ok(Scanned { used: Used::new(plan, &results, features)?, results })
}

fn kept_rows(
    analysis: &Analysis,
    options: &BuildOptions<'_>,
    kind: &BuildKind<'_>,
) -> Result<KeptRows> {
    let may_be_redrafted =
        matches!(kind, BuildKind::Watched) && narratives(analysis).next().is_some();
    if !options.has_report() {
        Ok(KeptRows::default())
    } else if may_be_redrafted || options.formats.contains(&Format::Xlsx) {
        Ok(KeptRows { comparisons: true, findings: true })
    } else {
        report::check_narratives(analysis)
    }
}

impl StreamedTables {
    fn open(analysis: &Analysis, options: &BuildOptions<'_>, staging: &Staging) -> Result<Self> {
        let start = |name: &str, opening: Vec<u8>| -> Result<StagedFile> {
            let mut file = staging.create(name)?;
            file.write(&opening)?;
            Ok(file)
        };
        let mut tables = Self::default();
        if options.formats.contains(&Format::Tsv) {
            tables.tsv = Some(start("results.tsv", tsv_header())?);
        }
        if options.has_report() {
            tables.findings = Some(start("findings.tsv", findings_header())?);
        }
        if options.formats.contains(&Format::Json) {
            tables.json = Some(start("results.json", json_opening(analysis))?);
        }
        Ok(tables)
    }

    fn write(&mut self, batch: &EncodedBatch) -> Result<()> {
        let mut json = &batch.json[..];
        if !self.has_rows {
            json = json.strip_prefix(b",").unwrap_or_default();
            self.has_rows = !json.is_empty();
        }
        let parts = [
            (&mut self.tsv, &batch.tsv[..]),
            (&mut self.json, json),
            (&mut self.findings, &batch.findings),
        ];
        for (file, rows) in parts {
            if let Some(file) = file {
                file.write(rows)?;
            }
        }
        Ok(())
    }

    fn close(mut self, results: &Results, staging: &mut Staging) -> Result<()> {
        if let Some(file) = &mut self.json {
            file.write(&json_closing(results))?;
        }
        for file in [self.tsv, self.json, self.findings].into_iter().flatten() {
            staging.finish(file);
        }
        Ok(())
    }
}
