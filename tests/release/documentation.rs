//! Runs the code blocks of the README and the book, each page in a folder of its own.

use std::path::{Path, PathBuf};
use std::process::Command;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use serde_yaml::Value;

use crate::common::{PRIORS, Project, repository};

/// The README's `cargo run` is the binary under test, and its `cargo test` is this very run.
const CARGO: &str = r#"cargo() {
  if [ "$1" = run ]; then while [ "$1" != -- ]; do shift; done; shift; coloc-report "$@"; fi
}
"#;

/// What runs a block in each language. R Markdown is saved for a later block to render.
const INTERPRETERS: [(&str, &str); 3] =
    [("r", "Rscript -"), ("python", "python3 -"), ("rmd", "cat > paper.Rmd")];

fn has_recipes(page: &Path) -> bool {
    blocks(page).iter().any(|(language, _)| INTERPRETERS.iter().any(|(own, _)| own == language))
}

fn pages() -> Vec<PathBuf> {
    let chapters = repository("book/src").read_dir().unwrap().map(|entry| entry.unwrap().path());
    chapters
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([repository("README.md")])
        .collect()
}

/// The language and the text of each fenced block.
fn blocks(page: &Path) -> Vec<(String, String)> {
    let text = std::fs::read_to_string(page).unwrap();
    let events: Vec<Event> = Parser::new(&text).collect();
    let block = |pair: &[Event; 2]| match pair {
        [Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))), Event::Text(code)] => {
            Some((language.to_string(), code.to_string()))
        }
        _ => None,
    };
    events.array_windows().filter_map(block).collect()
}

/// Runs a page's shell blocks in order, with those in these other languages between them.
fn run_page(page: &Path, interpreters: &[(&str, &str)]) {
    let step = |(language, code): (String, String)| match interpreters
        .iter()
        .find(|(own, _)| *own == language)
    {
        Some((_, program)) => format!("{program} <<'END_OF_BLOCK'\n{code}END_OF_BLOCK\n"),
        // `set -e` overlooks a negated command that succeeds.
        None if language == "sh" => code
            .lines()
            .map(|line| {
                if line.starts_with("! ") {
                    format!("{line} || exit 1\n")
                } else {
                    format!("{line}\n")
                }
            })
            .collect(),
        None => String::new(),
    };
    let script: String = blocks(page).into_iter().map(step).collect();
    let project = Project::empty();
    if page.ends_with("README.md") {
        project.succeed("example simulated analyses/simulated");
    }
    let binaries = Path::new(env!("CARGO_BIN_EXE_coloc-report")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let output = Command::new("bash")
        .args(["-ec", &format!("{CARGO}{script}")])
        .env("PATH", path)
        .current_dir(project.path(""))
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}: {}",
        page.display(),
        String::from_utf8_lossy(&output.stderr)
    );
}

#[test]
fn every_command_runs() {
    assert!(
        blocks(&repository("book/src/tutorial.md")).iter().any(|(language, _)| language == "sh")
    );
    for page in pages().iter().filter(|page| !has_recipes(page)) {
        run_page(page, &[]);
    }
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs R and Python, which .ci/run installs")]
fn every_recipe_in_r_or_python_runs() {
    assert!(has_recipes(&repository("book/src/r-and-python.md")));
    for page in pages().iter().filter(|page| has_recipes(page)) {
        run_page(page, &INTERPRETERS);
    }
}

#[test]
fn every_spec_loads() {
    let inline = "{bayes_factors: [1], variants: [a]}";
    let base = format!(
        "sources: {{first: {inline}, second: {inline}}}\npairs: [[first, second]]\nloci: [{{name: all}}]{PRIORS}"
    );
    let mut loaded = 0;
    for page in pages() {
        for (_, code) in blocks(&page).into_iter().filter(|(language, _)| language == "yaml") {
            let project = Project::empty();
            let (mut spec, part): (Value, Value) =
                (serde_yaml::from_str(&base).unwrap(), serde_yaml::from_str(&code).unwrap());
            make_files(&part, "", &project);
            for (key, value) in part.as_mapping().unwrap().clone() {
                match (spec.get_mut(&key).and_then(Value::as_mapping_mut), value) {
                    (Some(own), Value::Mapping(more)) => own.extend(more),
                    (_, value) => spec[key] = value,
                }
            }
            project.write("analysis.yaml", serde_yaml::to_string(&spec).unwrap());
            coloc_report::Analysis::load(project.path("analysis.yaml"))
                .unwrap_or_else(|error| panic!("{}: {error}", page.display()));
            loaded += 1;
        }
    }
    assert!(loaded > 5);
}

/// An empty file for each path in a part of a spec.
fn make_files(value: &Value, key: &str, project: &Project) {
    match value {
        Value::Mapping(entries) => entries
            .iter()
            .for_each(|(key, value)| make_files(value, key.as_str().unwrap_or(""), project)),
        Value::Sequence(items) => items.iter().for_each(|item| make_files(item, key, project)),
        Value::String(path)
            if ["file", "genes", "liftover", "narrative", "phenotypes"].contains(&key) =>
        {
            project.write(&path.replace("{chr}", "1").replace("{name}", "liver"), "");
        }
        _ => {}
    }
}
