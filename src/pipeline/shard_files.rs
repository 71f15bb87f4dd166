//! The two files of a shard: its batches of comparisons as they left the scan, and a label that
//! says what it is a part of.

use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::audit;
use crate::checksum::sha256;
use crate::diagnostic::{Diagnostic, Result};
use crate::output::Staging;
use crate::parallel;
use crate::plan::{self, Plan};
use crate::results::Input;
use crate::run::{ComparisonBatch, RunOptions, Shard, SourcesRead, run};
use crate::spec::Analysis;

/// Each batch is its length in 8 bytes, and then its bytes as `postcard` writes them.
const BATCHES: &str = "shard.runs";
const LABEL: &str = "shard.json";

#[derive(Serialize, Deserialize)]
struct ShardLabel {
    version: String,
    shard: Shard,
    spec_sha256: String,
    /// A digest of the ledger's earlier choices, whose verdicts the batches carry.
    earlier: String,
    inputs: Vec<Input>,
    runs_checksum: String,
    sources_read: SourcesRead,
}

/// Every part of an analysis exactly once, in order, each with its folder.
pub(super) struct FinishedShards<'a>(Vec<(&'a Path, ShardLabel)>);

/// Computes one shard, and stages its files.
pub(super) fn write(
    plan: &Plan<'_>,
    shard: Shard,
    options: RunOptions<'_>,
    staging: &mut Staging,
) -> Result<()> {
    let options = RunOptions { shard: Some(shard), ..options };
    let mut file = staging.create(BATCHES)?;
    let encode = |batch: ComparisonBatch| {
        postcard::to_stdvec(&batch).map_err(|error| Diagnostic::new(error.to_string()))
    };
    let (sources_read, inputs) = run(plan, &options, encode, |bytes| {
        file.write(&(bytes.len() as u64).to_le_bytes())?;
        file.write(&bytes)
    })?;
    staging.finish(file);
    let label = ShardLabel {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        shard,
        spec_sha256: sha256(plan.analysis.text.as_bytes()),
        earlier: audit::digest(options.earlier),
        inputs,
        runs_checksum: staging.checksums()[BATCHES].clone(),
        sources_read,
    };
    let label = serde_json::to_vec_pretty(&label);
    staging.add(LABEL, &label.map_err(|error| Diagnostic::new(error.to_string()))?)
}

impl<'a> FinishedShards<'a> {
    pub fn open(analysis: &Analysis, folders: &'a [PathBuf]) -> Result<Self> {
        let spec_sha256 = sha256(analysis.text.as_bytes());
        let read = |folder: &'a PathBuf| Ok((folder.as_path(), read_label(folder, &spec_sha256)?));
        let mut labels = Diagnostic::gather(folders.iter().map(read))?;
        labels.sort_by_key(|(_, label)| label.shard.index);
        let count = labels.first().map_or(1, |(_, label)| label.shard.count);
        for [(earlier_folder, earlier), (folder, label)] in labels.array_windows() {
            let Shard { index, count: own_count } = label.shard;
            if own_count != count {
                let cause =
                    format!("this shard is one of {own_count}, and another is one of {count}");
                return Err(refusal(folder, cause));
            }
            if index == earlier.shard.index {
                let other = earlier_folder.display();
                let cause = format!("shard {index}/{count} is repeated: it is also in {other}");
                return Err(Diagnostic::new(cause).in_file(folder).remedy("give each shard once"));
            }
        }
        for index in 1..=count {
            if labels.get(index as usize - 1).is_none_or(|(_, label)| label.shard.index != index) {
                let remedy =
                    format!("build it with `--shard {index}/{count}`, and give its folder too");
                return Err(
                    Diagnostic::new(format!("shard {index}/{count} is missing")).remedy(remedy)
                );
            }
        }
        Ok(Self(labels))
    }

    /// Hands on the batches as [`run`] would.
    pub fn replay<T: Send>(
        self,
        plan: &Plan<'_>,
        options: &RunOptions<'_>,
        prepare: impl Fn(ComparisonBatch) -> Result<T> + Sync,
        mut consume: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<(SourcesRead, Vec<Input>)> {
        let inputs = self.checked_inputs(plan, options)?;
        let mut sources_read = SourcesRead::default();
        for (folder, label) in self.0 {
            let path = plan.analysis.folder().related(folder.join(BATCHES));
            let unreadable = |error: io::Error| Diagnostic::io("read", &path, &error);
            let mut file = BufReader::new(path.open().map_err(unreadable)?);
            let batches = std::iter::from_fn(|| next_batch(&mut file).transpose());
            let decode = |bytes: io::Result<Vec<u8>>| {
                let batch =
                    bytes.and_then(|it| postcard::from_bytes(&it).map_err(io::Error::other));
                prepare(batch.map_err(unreadable)?)
            };
            parallel::in_order(batches, decode, &mut consume)?;
            (options.progress)(label.shard.index.into(), label.shard.count.into());
            sources_read.absorb(label.sources_read);
        }
        Ok((sources_read, inputs))
    }

    /// Today's inputs, if every shard is whole and is from today's data and ledger.
    fn checked_inputs(&self, plan: &Plan<'_>, options: &RunOptions<'_>) -> Result<Vec<Input>> {
        let earlier = audit::digest(options.earlier);
        if let Some((folder, _)) = self.0.iter().find(|(_, label)| label.earlier != earlier) {
            let error = refusal(folder, "this shard saw other earlier choices than the ledger has");
            return Err(error.remedy("build that shard again, with the ledger that the merge uses"));
        }
        let inputs = plan::checksums(plan)?;
        let check = |(folder, label): &(&Path, ShardLabel)| {
            let its_inputs = BTreeSet::from_iter(&label.inputs);
            if let Some(input) = inputs.iter().find(|input| !its_inputs.contains(input)) {
                let cause = format!("this shard is from other data: {} differs", input.path);
                return Err(refusal(folder, cause));
            }
            let batches = plan.analysis.folder().related(folder.join(BATCHES));
            if batches.output_checksum()? != label.runs_checksum {
                return Err(refusal(folder, format!("{BATCHES} is truncated or damaged")));
            }
            Ok(())
        };
        Diagnostic::gather(parallel::map(&self.0, check))?;
        Ok(inputs)
    }
}

fn read_label(folder: &Path, spec_sha256: &str) -> Result<ShardLabel> {
    let bytes = std::fs::read(folder.join(LABEL))
        .map_err(|error| refusal(folder, format!("this is not a finished shard: {error}")))?;
    let label = serde_json::from_slice::<ShardLabel>(&bytes).ok();
    let cause = match label.filter(|label| label.version == env!("CARGO_PKG_VERSION")) {
        Some(label) if label.spec_sha256 == spec_sha256 => return Ok(label),
        Some(_) => "this shard is from another spec, or from before the spec was edited",
        None => "this shard is damaged, or from another version of coloc-report",
    };
    Err(refusal(folder, cause))
}

fn refusal(folder: &Path, cause: impl Into<String>) -> Diagnostic {
    Diagnostic::new(cause)
        .in_file(folder)
        .remedy("build that shard again, with this spec and these data")
}

fn next_batch(file: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    if file.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let (mut length, mut bytes) = ([0; 8], Vec::new());
    file.read_exact(&mut length)?;
    file.take(u64::from_le_bytes(length)).read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}
