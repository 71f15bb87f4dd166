//! The bundled two-signal example, as it is and with its inputs altered.

use std::io::Read;

use crate::common::{Project, Row, number, repository};
use crate::signals::row;

const LD: &str = "{file: data/ld.tsv.gz, variants: data/ld_variants.tsv}";

/// The example without its narrative, and with its matrix as `data/ld.tsv` too.
fn example() -> Project {
    let folder = repository("analyses/two-signals");
    let project = Project::copy_of(&folder);
    for name in ["protein.tsv", "biomarker.tsv", "ld.tsv.gz", "ld_variants.tsv"] {
        project
            .write(&format!("data/{name}"), std::fs::read(folder.join("data").join(name)).unwrap());
    }
    let (packed, mut matrix) = (std::fs::read(project.path("data/ld.tsv.gz")).unwrap(), Vec::new());
    flate2::read::GzDecoder::new(&packed[..]).read_to_end(&mut matrix).unwrap();
    project.write("data/ld.tsv", matrix).edit("analysis.yaml", "narrative: narrative.md", "");
    project
}

/// The example with its LD taken as exact, as susieR 0.14.2 takes it.
fn exact_example() -> Project {
    let project = example();
    use_ld(&project, &LD.replace('}', ", in_sample: true}"));
    project
}

fn use_ld(project: &Project, ld: &str) {
    project.edit("analysis.yaml", LD, ld).edit("analysis.yaml", LD, ld);
}

/// Rewrites each line's fields, given the line's index.
fn rewrite(project: &Project, file: &str, change: impl Fn(usize, &mut Vec<String>)) {
    let line = |(index, line): (usize, &str)| {
        let mut fields = line.split('\t').map(str::to_owned).collect();
        change(index, &mut fields);
        fields.join("\t") + "\n"
    };
    project.write(file, project.read(file).lines().enumerate().map(line).collect::<String>());
}

fn negate(field: &mut String) {
    *field = (-field.parse::<f64>().unwrap()).to_string();
}

#[track_caller]
fn assert_as_in_r(rows: &[Row]) {
    // From coloc.susie 5.2.3 with susieR 0.14.2, at p12 = 5e-6.
    assert!((number(row(rows, ["2", "2"]), "H4") - 0.99899272).abs() < 1e-6);
    assert!((number(row(rows, ["1", "2"]), "H3") - 0.99863467).abs() < 1e-6);
}

#[test]
fn fine_mapping_finds_what_the_single_signal_model_misses() {
    let rows = exact_example().results();
    assert_eq!(rows.len(), 5);
    assert_as_in_r(&rows);
    let (single, shared) = (row(&rows, ["", ""]), row(&rows, ["2", "2"]));
    assert_eq!(
        [&single["verdict"], &single["leading"], &shared["verdict"]],
        ["fails", "H3", "holds"]
    );
    assert!(single["notes"].contains("disagree") && shared["notes"].contains("disagree"));
}

#[test]
fn the_report_shows_the_signals_and_is_the_same_at_any_thread_count() {
    let project = example();
    project.write(
        "analysis.yaml",
        std::fs::read(repository("analyses/two-signals/analysis.yaml")).unwrap(),
    );
    for threads in [1, 3] {
        project.succeed(&format!("build analysis.yaml --threads {threads} --out {threads}"));
    }
    let files = project.files("1");
    assert!(files == project.files("3"));
    let report = project.read("1/report.md");
    for expected in ["give another verdict", "Zou et al. 2022", "data/ld.tsv.gz", "r² with"] {
        assert!(report.contains(expected), "{expected}");
    }
    for figure in ["credible-sets", "signal-pairs", "ld-residuals"] {
        let (_, svg) = files.iter().find(|(name, _)| name.contains(figure)).unwrap();
        insta::assert_binary_snapshot!(&*format!("{figure}.svg"), svg.clone());
    }
}

#[test]
fn a_source_may_count_either_allele() {
    let project = exact_example();
    rewrite(&project, "data/protein.tsv", |index, fields| {
        if index % 3 == 1 {
            fields.swap(3, 4);
            negate(&mut fields[5]);
        }
    });
    assert_as_in_r(&project.results());
}

#[test]
fn a_flipped_variant_is_named_and_withholds_only_the_signals() {
    let project = example();
    rewrite(&project, "data/protein.tsv", |_, fields| {
        if fields[0] == "sim34" {
            negate(&mut fields[5]);
        }
    });
    project.succeed("build analysis.yaml");
    let rows = project.table("report/results.tsv");
    assert_eq!(rows[0]["verdict"], "fails");
    assert!(
        rows.len() > 1
            && rows[1..].iter().all(|row| row["verdict"] == "withheld" && row["H4"] == "NA")
    );
    assert!(rows.iter().all(|row| row["notes"].contains("sim34")));
    assert!(project.read("report/report.md").contains("cannot be trusted"));
}

#[test]
fn ld_of_other_variants_is_inconsistent() {
    let project = example();
    rewrite(&project, "data/ld_variants.tsv", |index, fields| {
        if index > 0 {
            *fields = vec![format!("sim{}", index * 7 % 180 + 1)];
        }
        fields.truncate(1);
    });
    let rows = project.results();
    assert!(rows.len() > 1);
    assert!(
        rows[1..]
            .iter()
            .all(|row| row["verdict"] == "withheld" && row["notes"].contains("inconsistent"))
    );
}

#[test]
fn ld_that_links_nothing_is_inconsistent() {
    let project = example();
    use_ld(&project, "{file: data/ld.tsv, variants: data/ld_variants.tsv}");
    rewrite(&project, "data/ld.tsv", |at, row| {
        row.fill("0".to_owned());
        row[at] = "1".to_owned();
    });
    assert!(project.results()[1..].iter().all(|row| row["notes"].contains("inconsistent")));
}

#[test]
fn a_matrix_whose_names_hold_alleles_may_be_signed_for_those_or_for_the_source() {
    for is_signed_for_names in [true, false] {
        let project = example();
        let mut header = Vec::new();
        for (index, line) in project.read("data/ld_variants.tsv").lines().enumerate().skip(1) {
            let fields: Vec<&str> = line.split('\t').collect();
            let swap = usize::from(!is_signed_for_names && index % 3 == 1);
            header.push([fields[0], fields[3 + swap], fields[4 - swap]].join("_"));
        }
        project.write("data/ld.tsv", header.join("\t") + "\n" + &project.read("data/ld.tsv"));
        use_ld(&project, "{file: data/ld.tsv, in_sample: true}");
        rewrite(&project, "data/protein.tsv", |index, fields| {
            if is_signed_for_names && index % 3 == 1 {
                fields.swap(3, 4);
                negate(&mut fields[5]);
            }
        });
        assert_as_in_r(&project.results());
    }
}

#[test]
fn ld_that_lacks_the_lead_variant_is_not_enough() {
    let project = example();
    project.edit("data/ld_variants.tsv", "sim151\t1\t", "other\t2\t");
    let rows = project.results();
    assert!(rows[1]["verdict"] == "withheld" && rows[1]["notes"].contains("lack sim151"));
}

#[test]
fn with_ld_for_one_trait_the_other_has_its_strongest_signal() {
    let project = example();
    project.edit("analysis.yaml", &format!("ld: {LD}"), "");
    let rows = project.results();
    assert_eq!(rows.len(), 3);
    assert!(row(&rows, ["", "2"])["notes"].contains("only its strongest signal"));
}

#[test]
fn a_trait_without_a_credible_set_says_so() {
    let project = example();
    rewrite(&project, "data/protein.tsv", |index, fields| {
        if index > 0 {
            fields[5] = "0".to_owned();
        }
    });
    project.succeed("build analysis.yaml");
    let rows = project.table("report/results.tsv");
    assert_eq!(rows.len(), 3);
    assert!(rows.iter().all(|row| row["notes"].contains("no credible set for protein")));
}

#[test]
fn each_locus_takes_its_own_ld() {
    let project = example();
    let file = "\"data/{chr}.{locus}.ld\"";
    use_ld(&project, &format!("{{file: {file}, variants: data/ld_variants.tsv, in_sample: true}}"));
    project.edit(
        "analysis.yaml",
        "loci:\n",
        "loci:\n  - {name: again, region: \"1:1000000-1250000\"}\n",
    );
    project.write("data/1.simulated.ld", project.read("data/ld.tsv"));
    assert!(project.refuse("build analysis.yaml").contains("data/1.again.ld"));
    project.write("data/1.again.ld", project.read("data/ld.tsv"));
    rewrite(&project, "data/1.again.ld", |_, fields| fields.fill("nan".to_owned()));
    let (again, simulated): (Vec<Row>, Vec<Row>) =
        project.results().into_iter().partition(|row| row["locus"] == "again");
    assert_as_in_r(&simulated);
    assert!(again[1]["verdict"] == "withheld" && again[1]["notes"].contains("has LD"));
}

#[test]
fn reference_genotypes_give_what_their_matrix_gives() {
    let project = example();
    // Three founders' alleles, copied with errors, make LD of both signs.
    let mut random = fastrand::Rng::with_seed(3);
    let founders: Vec<[bool; 3]> = (0..400).map(|_| [(); 3].map(|()| random.bool())).collect();
    let mut counts = |variant: usize| -> Vec<f64> {
        let allele = |it: &[bool; 3]| {
            f64::from(it[variant % 3] ^ variant.is_multiple_of(2) ^ (random.f64() < 0.1))
        };
        founders
            .iter()
            .map(allele)
            .collect::<Vec<_>>()
            .chunks(2)
            .map(|two| two[0] + two[1])
            .collect()
    };
    let counts: Vec<Vec<f64>> = (0..30).map(&mut counts).collect();
    let covariance = |a: usize, b: usize| {
        let sum = |variant: usize| counts[variant].iter().sum::<f64>();
        counts[a].iter().zip(&counts[b]).map(|(a, b)| a * b).sum::<f64>() - sum(a) * sum(b) / 200.0
    };
    let r = |a: usize, b: usize| covariance(a, b) / (covariance(a, a) * covariance(b, b)).sqrt();
    let samples: Vec<String> = (0..200).map(|sample| format!("s{sample}")).collect();
    let mut vcf = format!(
        "##fileformat=VCFv4.2\n#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT {}\n",
        samples.join(" ")
    );
    let mut matrix = (0..30).map(|at| format!("v{at} ")).collect::<String>() + "\n";
    let mut table = "id chr pos ea oa beta se n\n".to_owned();
    for (at, counts) in counts.iter().enumerate() {
        // The panel counts the other allele of every fourth variant.
        let (alleles, calls) = if at % 4 == 0 {
            ("A G", ["1/1", "0/1", "0/0"])
        } else {
            ("G A", ["0/0", "0/1", "1/1"])
        };
        let calls: Vec<&str> = counts.iter().map(|&count| calls[count as usize]).collect();
        vcf += &format!("1 {} . {alleles} . . . GT {}\n", 1_100_000 + at, calls.join(" "));
        matrix += &((0..30).map(|other| format!("{} ", r(at, other))).collect::<String>() + "\n");
        table += &format!(
            "v{at} 1 {} A G {} 0.01 10000\n",
            1_100_000 + at,
            0.09 * r(at, 4) - 0.07 * r(at, 11)
        );
    }
    project.write("panel.vcf", vcf.replace(' ', "\t")).write("panel.ld", matrix);
    project.write("data/protein.tsv", &table).write("data/biomarker.tsv", &table);
    project.edit("analysis.yaml", LD, "{genotypes: panel.vcf}").edit(
        "analysis.yaml",
        LD,
        "{file: panel.ld, n: 200}",
    );
    project.succeed("build analysis.yaml");
    let rows = project.table("report/results.tsv");
    assert_eq!(rows.len(), 5);
    for signal in ["1", "2"] {
        let row = row(&rows, [signal, signal]);
        assert!(
            row["verdict"] == "holds" && (number(row, "ln_L1") - number(row, "ln_L2")).abs() < 1e-5
        );
    }
    assert!(project.read("report/report.md").contains("panel.vcf"));
}

#[test]
fn ld_that_cannot_be_used_is_refused() {
    let refusal = |file: &str, change: &dyn Fn(usize, &mut Vec<String>)| {
        let project = example();
        use_ld(&project, "{file: data/ld.tsv, variants: data/ld_variants.tsv}");
        rewrite(&project, file, change);
        project.refuse("build analysis.yaml")
    };
    let square = |field: &mut String| *field = field.parse::<f64>().unwrap().powi(2).to_string();
    assert!(refusal("data/ld.tsv", &|_, row| row.iter_mut().for_each(square)).contains("r²"));
    assert!(
        refusal("data/ld.tsv", &|at, row| row[at + 1..].fill("0".into())).contains("not symmetric")
    );
    assert!(refusal("data/ld.tsv", &|_, row| row.truncate(179)).contains("wrong size"));
    assert!(refusal("data/protein.tsv", &|_, row| row.truncate(8)).contains("a sample size"));
    let elsewhere = |at: usize, row: &mut Vec<String>| {
        *row = vec![if at == 0 { "id".into() } else { format!("x{at}") }; row.len().min(1)]
    };
    assert!(refusal("data/ld_variants.tsv", &elsewhere).contains("none of the variants"));
}
