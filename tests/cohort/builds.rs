//! A cohort on another build gives what it gives on the same one.

use crate::cohort::{example_with, models, source};
use crate::common::{Project, Row};

const SHIFT: u32 = 50_000_000;

/// Trait 2 has its own copy of the genotypes, moved along by `shift`.
fn moved(shift: u32, keeps_ids: bool, keys: &str) -> Project {
    let second = source("b", "metabolite", &format!("genotypes: moved, {keys}"));
    let project = example_with(&(source("a", "enzyme", "") + &second));
    let bim = project.read("data/cohort.bim");
    for (name, shift, keeps_ids) in [("data/cohort", 0, true), ("moved", shift, keeps_ids)] {
        let line = |(number, line): (usize, &str)| {
            let [on, _, _, at, a1, a2] = line.split('\t').collect::<Vec<_>>()[..] else { panic!() };
            let id = if keeps_ids { format!("rs{}", number + 1) } else { format!("m{number}") };
            format!("{on}\t{id}\t0\t{}\t{a1}\t{a2}\n", at.parse::<u32>().unwrap() + shift)
        };
        project
            .write(&format!("{name}.bim"), bim.lines().enumerate().map(line).collect::<String>());
    }
    for extension in ["bed", "fam"] {
        let bytes = std::fs::read(project.path(&format!("data/cohort.{extension}"))).unwrap();
        project.write(&format!("moved.{extension}"), bytes);
    }
    project
}

/// The one comparison, its notes, and trait 2's model check.
fn outcome(project: &Project) -> (Row, String, serde_json::Value) {
    project.succeed("build analysis.yaml");
    let mut row = project.table("report/results.tsv").remove(0);
    let notes = row.remove("notes").unwrap();
    (row, notes, models(project, "b")["loci"].clone())
}

fn chain_back(blocks: &str) -> String {
    let chain = |on| {
        format!(
            "chain 9 {on} 99000000 + {SHIFT} 99000000 {on} 49000000 + 0 49000000 {on}\n{blocks}\n\n"
        )
    };
    (1..=22).map(chain).collect()
}

#[test]
fn by_rsid_the_model_check_follows_the_locus() {
    let (row, notes, check) = outcome(&moved(0, true, ""));
    assert!(
        check[0]["variants"].as_u64().unwrap() > 50 && notes.contains("traits share"),
        "{notes}"
    );
    let found = outcome(&moved(SHIFT, true, ""));
    assert_eq!((found.0, found.2), (row, check));
    assert_eq!(found.1, format!("the builds differ, so variants were matched by rsID; {notes}"));
}

#[test]
fn a_liftover_carries_genotypes_back() {
    let expected = outcome(&moved(0, false, ""));
    let project = moved(SHIFT, false, "liftover: chain");
    assert_eq!(outcome(project.write("chain", chain_back("49000000"))), expected);
    assert!(project.read("report/report.md").contains("did not map: 0."));
}

#[test]
fn markers_that_do_not_map_count_as_lost() {
    let project = moved(SHIFT, false, "liftover: chain");
    let (whole, ..) = outcome(project.write("chain", chain_back("49000000")));
    let bim = project.read("data/cohort.bim");
    let lead = models(&project, "b")["loci"][0]["lead"].as_str().unwrap()[1..].parse().unwrap();
    let at: u32 = bim.lines().nth(lead).unwrap().split('\t').nth(3).unwrap().parse().unwrap();
    let with_gap = format!("{} 1 1\n{}", at - 1, 49_000_000 - at);
    let (row, ..) = outcome(project.write("chain", chain_back(&with_gap)));
    let count = |row: &Row| row["variants"].parse::<usize>().unwrap();
    assert_eq!(count(&row) + 1, count(&whole));
    assert!(row["kept2"].parse::<f64>().unwrap() < 0.99, "{row:?}");
}
