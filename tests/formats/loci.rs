//! The forms of a locus, placeholders in paths, and pairs.

use crate::common::{Row, assert_close, number};
use crate::formats::study::{
    HEADER, QUANTITATIVE, assert_is, bayes_factor, ln_sum, project, set_loci, table,
};

fn rows_for(entries: &[&str]) -> Vec<Row> {
    let project = project(table(), QUANTITATIVE);
    project.write("loci.bed", "track name=mine\nchr1\t100.100\t100,400\tfrom bed\n");
    set_loci(&project, entries);
    project.results()
}

#[test]
fn all_five_forms() {
    let rows = rows_for(&[
        "{name: region, region: 'chr1:100,200-100,500'}",
        "{name: around, around: rs2, window: 100}",
        "{name: everything}",
        "{file: loci.bed}",
        "{leads: gwas, p: 5e-8, window: 0.2kb}",
    ]);
    let expected = [
        ("region", 1..5),
        ("around", 0..3),
        ("everything", 0..6),
        ("from bed", 1..4),
        ("rs3", 0..5),
    ];
    assert_eq!(rows.len(), expected.len());
    for (row, (name, variants)) in rows.iter().zip(expected) {
        assert_eq!(row["locus"], name);
        assert_is(row, variants);
    }
}

#[test]
fn one_empty_locus_among_many_is_withheld() {
    let rows =
        rows_for(&["{name: empty, region: '2:1-500'}", "{name: full, region: '1:1-200000'}"]);
    assert_eq!([&rows[0]["verdict"], &rows[0]["H4"]], ["withheld", "NA"]);
    assert_is(&rows[1], 0..6);
}

#[test]
fn a_file_for_each_chromosome_and_each_name() {
    let on = |chromosome: &str, rows: usize| {
        let lines: Vec<String> =
            table().lines().take(rows + 1).map(|line| format!("{line}\n")).collect();
        lines
            .concat()
            .replace("\t1\t", &format!("\t{chromosome}\t"))
            .replace("rs", &format!("rs{}0", chromosome.len()))
    };
    let project = project(on("1", 6) + &on("23", 6), QUANTITATIVE);
    for (name, chromosome, rows) in
        [("blood", "1", 6), ("blood", "X", 4), ("liver", "1", 3), ("liver", "X", 5)]
    {
        let text = on(if chromosome == "X" { "23" } else { chromosome }, rows);
        project.write(&format!("tissues/{name}.chr{chromosome}.tsv"), text);
    }
    project.edit("analysis.yaml", "file: qtl", "file: 'tissues/{name}.chr{chr}.tsv'");
    set_loci(&project, &["{name: one, region: '1:1-200000'}", "{name: x, region: 'X:1-200000'}"]);
    let rows = project.results();
    let expected = [("qtl/blood", 6), ("qtl/liver", 3), ("qtl/blood", 4), ("qtl/liver", 5)];
    assert_eq!(rows.len(), expected.len());
    for (row, (source, count)) in rows.iter().zip(expected) {
        assert_eq!(row["source2"], source);
        assert_is(row, 0..count);
    }
}

#[test]
fn a_pair_may_have_its_own_priors() {
    let project = project(table(), QUANTITATIVE);
    let own = "{p12: {value: 1e-7, range: [1e-8, 1e-6], justification: These two seldom share.}}";
    project.edit(
        "analysis.yaml",
        "loci:",
        &format!("pairs:\n  - [gwas, qtl]\n  - {{traits: [qtl, gwas], priors: {own}}}\nloci:"),
    );
    let rows = project.results();
    for (row, p12) in rows.iter().zip([1e-5, 1e-7]) {
        assert_eq!([number(row, "p1"), number(row, "p12")], [1e-4, p12]);
        let factors = (0..6).map(|index| ln_sum(index..index + 1, 0.15).exp());
        let (sum, shared): (f64, f64) = (factors.clone().sum(), factors.map(|it| it * it).sum());
        let all = 1.0 + 2e-4 * sum + 1e-8 * (sum * sum - shared) + p12 * shared;
        assert_close(number(row, "H4"), p12 * shared / all, 1e-9);
    }
    assert_eq!(rows.len(), 2);
}

#[test]
fn chromosome_23_is_x_unless_a_source_has_both() {
    let project = project(table().replace("\t1\t", "\t23\t"), QUANTITATIVE);
    project.write("qtl", table().replace("\t1\t", "\tchrX\t"));
    set_loci(&project, &["region: '23:1-200000'"]);
    assert_is(&project.results()[0], 0..6);
    project.edit("gwas", "rs6\t23", "rs6\tX");
    let message = project.refuse("build analysis.yaml");
    assert!(message.contains("both chromosome 23 and X") && message.contains("23a"), "{message}");
}

/// Each row takes some 70 bytes to hold, so together they pass the 32 MiB that stay in memory.
#[test]
fn rows_that_wait_on_disk_are_the_rows_of_the_file() {
    const ROWS: usize = 600_000;
    let z = |row: usize| (row % 13) as f64 / 4.0;
    let line = |row| format!("rs{row}\t1\t{row}\tA\tG\t{}\t0.25\n", z(row) / 4.0);
    let scattered = (0..ROWS).map(|row| row * 7 % ROWS + 1);
    let project =
        project(format!("{HEADER}\n{}", scattered.map(line).collect::<String>()), QUANTITATIVE);
    project.write(
        "qtl",
        format!("{HEADER}\n{}", (1..=ROWS).step_by(10).map(line).collect::<String>()),
    );
    set_loci(&project, &["region: '1:1-300000'", "region: '1:300001-600000'"]);
    for (row, first) in project.results().iter().zip([1, 300_001]) {
        let shared = (first..first + 300_000).step_by(10);
        let sum: f64 = shared.map(|row| bayes_factor(z(row), 0.0625, 0.15)).sum();
        assert_eq!(row["variants"], "30000");
        assert_close(number(row, "ln_L1"), sum.ln(), 1e-9);
    }
}
