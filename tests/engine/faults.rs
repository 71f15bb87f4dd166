//! Studies that each show one quirk of real files. `tests/studies/faults/README.md` explains
//! `accept.txt`.

use crate::common::{Project, Row, number, repository};
use crate::engine::cases::agrees_with_expected;

#[test]
fn every_fault_is_mended() {
    let entries = repository("tests/studies/faults").read_dir().unwrap();
    let mut cases: Vec<_> = entries.map(|it| it.unwrap().path()).filter(|it| it.is_dir()).collect();
    cases.sort();
    assert!(cases.len() >= 30);
    let mut failures = Vec::new();
    for case in cases {
        let accepted = std::fs::read_to_string(case.join("accept.txt")).unwrap();
        let mut reasons = Vec::new();
        let passes = accepted.lines().any(|line| {
            let outcome = meets(&Project::copy_of(&case), line);
            outcome.map_err(|reason| reasons.push(format!("  not `{line}`: {reason}"))).is_ok()
        });
        if !passes {
            failures.push(format!(
                "{}\n{}",
                case.file_name().unwrap().display(),
                reasons.join("\n")
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn meets(project: &Project, line: &str) -> Result<(), String> {
    let (kind, wanted) = line.split_once(' ').unwrap_or((line, ""));
    let holds_if = |is_true: bool, got: String| if is_true { Ok(()) } else { Err(got) };
    match kind {
        "verdicts" => {
            let rows = results(project, "analysis.yaml")?;
            let mut got: Vec<&str> = rows.iter().map(|row| row["verdict"].as_str()).collect();
            let mut wanted: Vec<&str> = wanted.split_whitespace().collect();
            got.sort_unstable();
            wanted.sort_unstable();
            holds_if(got == wanted, got.join(" "))
        }
        "expected" => agrees_with_expected(project, &results(project, "analysis.yaml")?, |_| 1e-6),
        "like" => {
            let (got, control) = (results(project, "analysis.yaml")?, results(project, wanted)?);
            let is_alike = got.len() == control.len() && got.iter().zip(&control).all(are_alike);
            holds_if(is_alike, format!("{got:?}"))
        }
        "error" => {
            let output = project.run("build analysis.yaml --format tsv");
            let message = String::from_utf8_lossy(&output.stderr).to_lowercase();
            let is_named = message.contains(&wanted.to_lowercase());
            holds_if(output.status.code() == Some(1) && is_named, message)
        }
        "direction" => {
            build(project, "analysis.yaml --format md")?;
            if !project.path("report/findings.tsv").exists() {
                return Err("findings.tsv is missing".to_owned());
            }
            let got = project.table("report/findings.tsv")[0]["direction"].clone();
            holds_if(got == wanted, got)
        }
        "init" => {
            let spec = project.read("analysis.yaml");
            let chromosome = spec.split("region: \"").nth(1).unwrap().split(':').next().unwrap();
            let draft = project.succeed(&format!("init {wanted}"));
            let is_right = |line: &str| {
                let line =
                    line.split('#').next().unwrap().replace(['"', '\''], "").replace("chr", "");
                line.contains("leads:") || line.contains(&format!("region: {chromosome}:"))
            };
            holds_if(draft.lines().any(is_right), draft.clone())
        }
        "same-at-threads" => {
            let mut tables = Vec::new();
            for threads in wanted.split_whitespace() {
                build(project, &format!("analysis.yaml --format tsv --threads {threads}"))?;
                tables.push(project.read("report/results.tsv"));
            }
            holds_if(tables.iter().all(|table| *table == tables[0]), "they differ".to_owned())
        }
        _ => panic!("accept.txt has the unknown line `{line}`"),
    }
}

fn build(project: &Project, arguments: &str) -> Result<(), String> {
    let output = project.run(&format!("build {arguments}"));
    if output.status.success() {
        Ok(())
    } else {
        Err(String::from_utf8_lossy(&output.stderr).into_owned())
    }
}

fn results(project: &Project, spec: &str) -> Result<Vec<Row>, String> {
    build(project, &format!("{spec} --format tsv"))?;
    Ok(project.table("report/results.tsv"))
}

fn are_alike((got, control): (&Row, &Row)) -> bool {
    let is_close = |column: &str| {
        let is_number = got[column] != "NA" && control[column] != "NA";
        got[column] == control[column]
            || (is_number && (number(got, column) / number(control, column) - 1.0).abs() <= 1e-3)
    };
    ["variants", "verdict"].iter().all(|&column| got[column] == control[column])
        && ["ln_L1", "H4"].into_iter().all(is_close)
}
