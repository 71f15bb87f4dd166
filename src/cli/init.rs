use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use coloc_report::{Diagnostic, Result};

use super::fetch::totals;
use super::{print, say};

/// The first bytes of a table, and the extension that it is saved under.
const EXTENSIONS: [(&[u8], &str); 6] = [
    (b"PAR1", "parquet"),
    (b"ARROW1", "arrow"),
    (b"\xff\xff\xff\xff", "arrows"),
    (b"PK\x03\x04", "xlsx"),
    (b"\x1f\x8b", "txt.gz"),
    (b"\x28\xb5\x2f\xfd", "txt.zst"),
];

#[derive(clap::Args)]
pub struct InitArguments {
    /// Summary statistics or Bayes factors; the first file is compared with each of the others.
    /// A single file is a table of published posteriors. With `-`, a table is read from standard
    /// input and saved in the current folder
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn run(arguments: &InitArguments) -> Result<()> {
    let mut files = arguments.files.clone();
    let mut saved = Vec::new();
    let outcome =
        save_piped_tables(&mut files, &mut saved).and_then(|()| coloc_report::init(&files));
    for path in saved {
        if outcome.is_ok() {
            say(format!("Saved the piped table as {}, which the spec reads.", path.display()));
        } else {
            let _ = fs::remove_file(path);
        }
    }
    let draft = outcome?;
    if draft.transferred.requests > 0 {
        say(format_args!("Read only the head of each address: {}.", totals(draft.transferred)));
    }
    print(draft.spec.trim_end())?;
    draft.problems.map_or(Ok(()), Err)
}

/// A pipe can be read only once, and the spec needs a file that stays.
fn save_piped_tables(files: &mut [PathBuf], saved: &mut Vec<PathBuf>) -> Result<()> {
    let is_stdin = |path: &Path| path == "-" || path == "/dev/stdin";
    if files.iter().filter(|path| is_stdin(path)).count() > 1 {
        return Err(Diagnostic::new("`-` is given twice, but only one table can be piped")
            .remedy("save the other table as a file"));
    }
    for path in files {
        let is_pipe = path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir());
        let copy = if is_stdin(path) {
            if io::stdin().is_terminal() {
                return Err(Diagnostic::new("`-` stands for a piped table, but nothing is piped")
                    .remedy(
                        "write, for example, `zcat gwas.tsv.gz | coloc-report init - qtl.tsv`",
                    ));
            }
            save(io::stdin(), saved)
        } else if is_pipe && path.starts_with("/dev/fd") {
            File::open(&path).and_then(|pipe| save(pipe, saved))
        } else {
            continue;
        };
        *path = copy.map_err(|error| {
            Diagnostic::new(format!("cannot save the piped table in the current folder: {error}"))
                .remedy("run the command in a folder that you can write to")
        })?;
    }
    Ok(())
}

/// Never overwrites a file.
fn save(mut pipe: impl Read, saved: &mut Vec<PathBuf>) -> io::Result<PathBuf> {
    let mut start = Vec::new();
    pipe.by_ref().take(8).read_to_end(&mut start)?;
    let known = EXTENSIONS.iter().find(|(magic, _)| start.starts_with(magic));
    let extension = known.map_or("txt", |(_, extension)| extension);
    let mut path = PathBuf::from(format!("piped.{extension}"));
    let mut number = 1;
    while path.symlink_metadata().is_ok() {
        number += 1;
        path = format!("piped_{number}.{extension}").into();
    }
    let mut file = File::create_new(&path)?;
    saved.push(path.clone());
    io::copy(&mut start.chain(pipe), &mut file)?;
    Ok(path)
}
