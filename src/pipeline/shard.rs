//! One part of a large scan, and the join. A shard is its runs as they left the scan, so a
//! merge feeds the same fold as a whole build and gives the same bytes.

use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::build::{BuildOptions, Built, publish};
use super::folder::protected;
use super::writer::{Encoder, Writer};
use crate::audit::{self, Ledger, Trail};
use crate::checksum::sha256;
use crate::diagnostic::{Diagnostic, Result};
use crate::output::Staging;
use crate::parallel::in_order;
use crate::plan::{self, Plan};
use crate::results::{Counts, Input};
use crate::run::{ComparisonBatch, Progress, RunOptions, Shard, SourcesRead, run};
use crate::spec::Analysis;

const RUNS: &str = "shard.runs";
const LABEL: &str = "shard.json";

/// What a shard is a part of.
#[derive(Serialize, Deserialize)]
struct Label {
    version: String,
    shard: Shard,
    spec_sha256: String,
    /// A digest of the ledger's earlier choices, whose verdicts the runs carry.
    earlier: String,
    inputs: Vec<Input>,
    runs_checksum: String,
    sources_read: SourcesRead,
}

/// Computes one part of an analysis, for [`merge`] to join. It writes no ledger entry, so it shows no
/// result: there is no report, and no verdict is counted.
pub fn build_shard(analysis: &Analysis, shard: Shard, options: &BuildOptions<'_>) -> Result<Built> {
    let out = options.out.clone().ok_or_else(|| {
        Diagnostic::new("a shard needs a folder of its own").remedy("give one with --out")
    })?;
    let plan = plan::plan(analysis)?;
    let ledger = audit::ledger_path(&analysis.path, options.ledger.as_deref());
    let earlier = Trail::new(&plan, Ledger::read(&ledger)?)?.earlier.assumptions;
    let mut staging = Staging::protecting(&out, &protected(&plan, &ledger))?;
    let scan = RunOptions {
        makes_details: true,
        makes_findings: true,
        looks_past_edges: true,
        earlier: &earlier,
        shard: Some(shard),
        scratch: staging.scratch().to_owned(),
        progress: options.progress,
    };
    let mut runs = staging.create(RUNS)?;
    let encode = |batch: ComparisonBatch| {
        postcard::to_stdvec(&batch).map_err(|error| Diagnostic::new(error.to_string()))
    };
    let (sources_read, inputs) = run(&plan, &scan, encode, |bytes| {
        runs.write(&(bytes.len() as u64).to_le_bytes()).and_then(|()| runs.write(&bytes))
    })?;
    staging.finish(runs);
    let runs_checksum = staging.checksums()[RUNS].clone();
    let label = Label {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        shard,
        spec_sha256: sha256(analysis.text.as_bytes()),
        earlier: audit::digest(&earlier),
        inputs,
        runs_checksum,
        sources_read,
    };
    staging.add(
        LABEL,
        &serde_json::to_vec_pretty(&label).map_err(|error| Diagnostic::new(error.to_string()))?,
    )?;
    Ok(Built {
        files: staging.commit()?,
        out,
        verdicts: Counts::default(),
        conclusions: Default::default(),
        warnings: Vec::new(),
    })
}

/// Joins every shard of an analysis, in any order, into the report that [`build`](super::build) would write.
pub fn merge(analysis: &Analysis, shards: &[PathBuf], options: &BuildOptions<'_>) -> Result<Built> {
    let labels = read_labels(analysis, shards)?;
    publish(analysis, options, |plan, scan, encoder, writer| {
        let earlier = audit::digest(scan.earlier);
        if let Some((folder, _)) = labels.iter().find(|(_, label)| label.earlier != earlier) {
            return Err(refusal(
                folder,
                "this shard saw other earlier choices than the ledger has",
            )
            .remedy("build that shard again, with the ledger that the merge uses"));
        }
        replay(plan, labels, encoder, writer, scan.progress)
    })
}

/// The labels in order, if they are every part of this analysis exactly once.
fn read_labels<'a>(analysis: &Analysis, folders: &'a [PathBuf]) -> Result<Vec<(&'a Path, Label)>> {
    let spec_sha256 = sha256(analysis.text.as_bytes());
    let read = |folder: &'a PathBuf| {
        let bytes = std::fs::read(folder.join(LABEL))
            .map_err(|error| refusal(folder, format!("this is not a finished shard: {error}")))?;
        let label = serde_json::from_slice::<Label>(&bytes)
            .ok()
            .filter(|label| label.version == env!("CARGO_PKG_VERSION"));
        match label.ok_or_else(|| {
            refusal(folder, "this shard is damaged, or from another version of coloc-report")
        })? {
            label if label.spec_sha256 == spec_sha256 => Ok((folder.as_path(), label)),
            _ => Err(refusal(
                folder,
                "this shard is from another spec, or from before the spec was edited",
            )),
        }
    };
    let mut labels = Diagnostic::gather(folders.iter().map(read))?;
    labels.sort_by_key(|(_, label)| label.shard.index);
    let count = labels.first().map_or(1, |(_, label)| label.shard.count);
    for [(earlier_folder, earlier), (folder, label)] in labels.array_windows() {
        let Shard { index, count: own_count } = label.shard;
        if own_count != count {
            return Err(refusal(
                folder,
                format!("this shard is one of {own_count}, and another is one of {count}"),
            ));
        }
        if index == earlier.shard.index {
            let cause = format!(
                "shard {index}/{count} is repeated: it is also in {}",
                earlier_folder.display()
            );
            return Err(Diagnostic::new(cause).in_file(folder).remedy("give each shard once"));
        }
    }
    match (1..=count).find(|&index| {
        labels.get(index as usize - 1).is_none_or(|(_, label)| label.shard.index != index)
    }) {
        Some(index) => Err(Diagnostic::new(format!("shard {index}/{count} is missing"))
            .remedy(format!("build it with `--shard {index}/{count}`, and give its folder too"))),
        None => Ok(labels),
    }
}

fn refusal(folder: &Path, cause: impl Into<String>) -> Diagnostic {
    Diagnostic::new(cause)
        .in_file(folder)
        .remedy("build that shard again, with this spec and these data")
}

/// Feeds the shards' runs to the fold, once they are known to be whole and from today's data.
fn replay(
    plan: &Plan<'_>,
    labels: Vec<(&Path, Label)>,
    encoder: &Encoder<'_>,
    writer: &mut Writer<'_>,
    progress: Progress<'_>,
) -> Result<(SourcesRead, Vec<Input>)> {
    let inputs = plan::checksums(plan)?;
    let runs_in = |folder: &Path| plan.analysis.folder().related(folder.join(RUNS));
    let check = |(folder, label): &(&Path, Label)| {
        if let Some(input) = inputs.iter().find(|input| !label.inputs.contains(input)) {
            return Err(refusal(
                folder,
                format!("this shard is from other data: {} differs", input.path),
            ));
        }
        if runs_in(folder).output_checksum()? == label.runs_checksum {
            Ok(())
        } else {
            Err(refusal(folder, format!("{RUNS} is truncated or damaged")))
        }
    };
    Diagnostic::gather(labels.par_iter().map(check).collect::<Vec<_>>())?;
    let mut sources_read = SourcesRead::default();
    for (folder, label) in labels {
        let unreadable = |error: io::Error| Diagnostic::io("read", &folder.join(RUNS), &error);
        let mut file = BufReader::new(runs_in(folder).open().map_err(unreadable)?);
        let frames = std::iter::from_fn(|| next_frame(&mut file).transpose());
        let encode = |frame: io::Result<Vec<u8>>| {
            let run =
                frame.and_then(|frame| postcard::from_bytes(&frame).map_err(io::Error::other));
            run.map(|run| encoder.encode(run)).map_err(unreadable)
        };
        in_order(frames, encode, |encoded| writer.write(encoded))?;
        progress(label.shard.index.into(), label.shard.count.into());
        sources_read.absorb(label.sources_read);
    }
    Ok((sources_read, inputs))
}

fn next_frame(file: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    if file.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let (mut length, mut frame) = ([0; 8], Vec::new());
    file.read_exact(&mut length)?;
    file.take(u64::from_le_bytes(length)).read_to_end(&mut frame)?;
    Ok(Some(frame))
}
