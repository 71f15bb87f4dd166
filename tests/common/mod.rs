//! What the tests share: a scratch folder to run the command in, and its tables.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

/// Priors as in R's coloc, with a hundredfold range for p12.
pub const PRIORS: &str = "
priors:
  p1: {value: 1e-4, justification: The usual weight for one trait.}
  p2: {value: 1e-4, justification: The usual weight for one trait.}
  p12: {value: 1e-5, range: [1e-6, 1e-4], justification: A tenfold step to each side.}
";

/// A path in the reference data.
pub fn test_data(path: &str) -> PathBuf {
    let root =
        std::env::var_os("COLOC_REPORT_TEST_DATA").expect("COLOC_REPORT_TEST_DATA is not set");
    std::path::absolute(Path::new(&root).join(path)).unwrap()
}

/// A path in this repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A row of a tab-separated table, by column name.
pub type Row = BTreeMap<String, String>;

pub fn read_table(path: &Path) -> Vec<Row> {
    let text =
        fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let mut lines = text.lines().map(|line| line.split('\t').map(str::to_owned));
    let names: Vec<String> = lines.next().unwrap().collect();
    lines.map(|fields| names.iter().cloned().zip(fields).collect()).collect()
}

#[track_caller]
pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap_or_else(|_| panic!("{column} is {}", row[column]))
}

#[track_caller]
pub fn assert_close(got: f64, expected: f64, relative: f64) {
    assert!(
        got == expected || (got - expected).abs() <= relative * expected.abs() + 1e-300,
        "{got} is not {expected}"
    );
}

/// A folder with an `analysis.yaml` in it, removed when dropped.
pub struct Project(tempfile::TempDir);

impl Project {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with_spec(spec: &str) -> Self {
        let project = Self::empty();
        project.write("analysis.yaml", spec);
        project
    }

    /// A copy of the files directly in a folder.
    pub fn copy_of(folder: &Path) -> Self {
        let project = Self::empty();
        for path in folder
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.is_file())
        {
            project.write(path.file_name().unwrap().to_str().unwrap(), fs::read(&path).unwrap());
        }
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Replaces text that must be there.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) -> &Self {
        let text = self.read(name);
        assert!(text.contains(old), "{name} lacks {old}");
        self.write(name, text.replacen(old, new, 1))
    }

    /// The command with these space-separated arguments, and a fixed clock.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_coloc-report"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .env("SOURCE_DATE_EPOCH", "1800000000");
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    /// Standard output of a command that must succeed.
    #[track_caller]
    pub fn succeed(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Standard error of a command that must refuse its input.
    #[track_caller]
    pub fn refuse(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        let message = String::from_utf8_lossy(&output.stderr).into_owned();
        assert_eq!(output.status.code(), Some(1), "{message}");
        message
    }

    /// Builds `results.tsv` alone, and reads it.
    #[track_caller]
    pub fn results(&self) -> Vec<Row> {
        self.succeed("build analysis.yaml --format tsv");
        self.table("report/results.tsv")
    }

    pub fn table(&self, name: &str) -> Vec<Row> {
        read_table(&self.path(name))
    }

    /// Every file under a folder, by its path from there.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let mut files = BTreeMap::new();
        for entry in self.path(folder).read_dir().unwrap().map(Result::unwrap) {
            let name = entry.file_name().into_string().unwrap();
            if entry.path().is_dir() {
                files.extend(
                    self.files(&format!("{folder}/{name}"))
                        .into_iter()
                        .map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)),
                );
            } else {
                files.insert(name, fs::read(entry.path()).unwrap());
            }
        }
        files
    }
}
