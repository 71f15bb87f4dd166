//! Each kind of input at an address gives what the same file gives on disk.

use super::faulty_server::{FaultyServer, bytes_sent};
use super::*;
use crate::common::repository;

/// Builds a spec in which `ROOT/` is the site's folder, and then fetches it with `ROOT/` an address.
#[track_caller]
fn fetch_like_local(site: &Project, server: &FaultyServer, spec: &str) -> Project {
    let [local, remote] = [site.path("").to_str().unwrap(), &server.address("")].map(|root| {
        let project = Project::with_spec(&(spec.replace("ROOT/", root) + PRIORS));
        project.write("qtl.tsv", &*QTL);
        project
    });
    fetch(&remote, "");
    assert_eq!(remote.results(), local.results());
    assert_eq!(remote.read("report/results.tsv"), local.read("report/results.tsv"));
    remote
}

fn pair(keys: &str, loci: &str) -> String {
    format!(
        "sources:\n  gwas: {{type: quantitative, sd: 1, {keys}}}\n  qtl: {{file: qtl.tsv, type: quantitative, sd: 1}}\n\
         pairs: [[gwas, qtl]]\nloci: {loci}"
    )
}

#[test]
fn leads_and_rsids_are_found_in_one_pass_over_the_file() {
    let site = site();
    let server = FaultyServer::sound(&site);
    for loci in ["[{leads: gwas, window: 100kb}]", "[{name: x, around: rs320000000, window: 50kb}]"]
    {
        fetch_like_local(&site, &server, &pair("file: ROOT/indexed.gz", loci));
        let log = server.take_log();
        assert!(log.len() < 8 && bytes_sent(&log) <= GWAS[0].len() + GWAS[1].len(), "{log:?}");
    }
}

#[test]
fn nearby_loci_share_a_request() {
    let site = site();
    let server = FaultyServer::sound(&site);
    let locus = |nth: u32| format!("{{name: l{nth}, region: \"2:{0}000000-{0}100000\"}}", 14 + nth);
    let loci = format!("[{}]", Vec::from_iter((0..12).map(locus)).join(", "));
    fetch_like_local(&site, &server, &pair("file: ROOT/indexed.gz", &loci));
    assert_eq!(server.take_log().len(), 4);
}

#[test]
fn names_come_from_a_list_or_a_table_and_chromosomes_from_the_loci() {
    let site = Project::empty();
    let server = FaultyServer::sound(&site);
    for (seed, path) in [(4, "s1/liver"), (5, "s2/lung")] {
        site.write(
            &format!("{path}.chr2.tsv"),
            table(variants(seed).filter(|it| it.0 == 2 && it.1.abs_diff(20_000_000) < 400_000)),
        );
    }
    site.write(
        "paths.tsv",
        "study\ttissue\tmethod\ns2\tlung\tge\ns1\tliver\tge\ns9\tliver\texon\n",
    );
    let listed = "file: \"ROOT/s1/{name}.chr{chr}.tsv\", names: [liver]";
    assert_eq!(
        fetch_like_local(&site, &server, &pair(listed, LOCUS)).results()[0]["source1"],
        "gwas/liver"
    );

    let tabled = "file: \"ROOT/{study}/{name}.chr{chr}.tsv\", names: {table: \"ROOT/paths.tsv\", name: tissue, where: {method: ge}}";
    let project = fetch_like_local(&site, &server, &pair(tabled, LOCUS));
    let sources = Vec::from_iter(project.results().into_iter().map(|row| row["source1"].clone()));
    assert_eq!(sources, ["gwas/liver", "gwas/lung"]);
    project.succeed("bundle analysis.yaml --out bundle");
    project.succeed("verify bundle/analysis.yaml");

    for (old, new, words) in [
        ("\"2:", "\"3:", "chr3.tsv has not been fetched"),
        ("{study}", "{studdy}", "did you mean `study`?"),
        ("{studdy}/{name}", "{study}/{name}", "chr3.tsv"),
        ("method: ge", "method: [ge, exon]", "gives `liver` twice"),
    ] {
        assert_says(&project.edit("analysis.yaml", old, new).refuse("build analysis.yaml"), words);
    }
    assert_says(
        &study(&server.address("{name}.gz"), "", LOCUS).refuse("check analysis.yaml"),
        "needs the key `names`",
    );
}

#[test]
fn a_chain_genes_and_loci_are_stored_whole() {
    let site = site();
    let server = FaultyServer::sound(&site);
    site.write(
        "shift.chain",
        "chain 1 chr2 50000000 + 0 40000000 chr2 50000000 + 1000 40001000 1\n40000000\n\n",
    );
    site.write("loci.bed", "chr2\t19900000\t20100000\tfirst\n");
    site.write(
        "genes.gtf",
        "2\tx\tgene\t19990000\t20010000\t.\t+\t.\tgene_id \"G1\"; gene_name \"ABC1\";\n",
    );
    let spec = pair("file: ROOT/plain.gz, liftover: ROOT/shift.chain", "[{file: ROOT/loci.bed}]")
        + "\ngenes: ROOT/genes.gtf";
    let project = fetch_like_local(&site, &server, &spec);
    project.succeed("build analysis.yaml");
    assert_says(&project.read("report/report.html"), "ABC1");
}

/// The cohort example's genotypes as a VCF, with every position moved by `shift`.
fn panel_as_vcf(site: &Project, shift: u32) -> String {
    let mut vcf =
        "##fileformat=VCFv4.3\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT".to_owned();
    (0..600).for_each(|person| write!(vcf, "\tp{person}").unwrap());
    let bed = std::fs::read(site.path("cohort.bed")).unwrap();
    for (line, packed) in site.read("cohort.bim").lines().zip(bed[3..].chunks(150)) {
        let [on, id, _, at, a1, a2] = line.split('\t').collect::<Vec<_>>()[..] else { panic!() };
        write!(
            vcf,
            "\n{on}\t{}\t{id}\t{a2}\t{a1}\t.\t.\t.\tGT",
            at.parse::<u32>().unwrap() + shift
        )
        .unwrap();
        vcf.extend((0..600).map(|i| {
            ["\t1/1", "\t./.", "\t0/1", "\t0/0"][usize::from(packed[i / 4] >> (i % 4 * 2) & 3)]
        }));
    }
    vcf + "\n"
}

#[test]
fn a_panel_keeps_its_locis_genotypes_and_a_bundle_does_not_copy_them() {
    let site = Project::copy_of(&repository("analyses/cohort/data"));
    let server = FaultyServer::sound(&site);
    let cohort = |column| {
        format!(
            "{{genotypes: ROOT/cohort, phenotypes: ROOT/phenotypes.tsv, trait: {column}, model: linear}}"
        )
    };
    let loci = "loci: [{name: first, region: \"1:1000000-4000000\"}]";
    let tested = fetch_like_local(
        &site,
        &server,
        &format!("sources: {{a: {}, b: {}}}\n{loci}", cohort("enzyme"), cohort("metabolite")),
    );
    tested.succeed("build analysis.yaml");
    for name in ["a", "b"] {
        site.write(
            &format!("{name}.tsv"),
            tested.read(&format!("report/associations/{name}.tsv")).replace("ln_bf", "unused"),
        );
    }
    index(site.write("panel.vcf", panel_as_vcf(&site, 0)), "panel.vcf", "-pvcf");
    index(site.write("moved.vcf", panel_as_vcf(&site, 700_001)), "moved.vcf", "-pvcf");

    for (panel, stored) in [
        ("cohort", "cohort.bed"),
        ("panel.vcf.gz", "panel.vcf.gz"),
        ("moved.vcf.gz", "moved.vcf.gz"),
    ] {
        let source = |name| {
            format!(
                "{{file: ROOT/{name}.tsv, type: quantitative, ld: {{genotypes: ROOT/{panel}}}}}"
            )
        };
        let project = fetch_like_local(
            &site,
            &server,
            &format!("sources: {{a: {}, b: {}}}\n{loci}", source("a"), source("b")),
        );
        assert!(
            project.table("report/results.tsv").iter().any(|row| row["signal1"] == "1"),
            "{}",
            project.read("report/results.tsv")
        );
        let (_, extract) = project
            .files("analysis.data")
            .into_iter()
            .find(|(name, _)| name.replace(".bgz", ".gz").ends_with(stored))
            .unwrap();
        assert!(extract.len() < std::fs::read(site.path(stored)).unwrap().len() / 3);
        project.succeed("bundle analysis.yaml --out bundle");
        assert!(
            project
                .files("bundle")
                .keys()
                .all(|name| !name.ends_with(stored) && !name.ends_with(".fam"))
        );
        project.succeed("verify bundle/analysis.yaml");
    }

    let plain = "sources: {a: {file: ROOT/a.tsv, type: quantitative}, b: {file: ROOT/b.tsv, type: quantitative}}";
    let project = fetch_like_local(
        &site,
        &server,
        &format!("{plain}\nfigures: {{ld: {{genotypes: ROOT/cohort}}}}\n{loci}"),
    );
    project.succeed("build analysis.yaml --format md");
    assert_says(&project.read("report/report.md"), "r²");
}

#[test]
fn a_panel_with_a_stale_index_is_refused() {
    let site = site();
    let panel = |markers: u32| {
        let record = |at| format!("2\t{at}\t.\tA\tG\t.\t.\t.\tGT\t0/0\t0/1\n");
        "##fileformat=VCFv4.3\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\ta\tb\n"
            .to_owned()
            + &(1..=markers).map(record).collect::<String>()
    };
    index(site.write("old.vcf", panel(10)), "old.vcf", "-pvcf");
    index(site.write("new.vcf", panel(500)), "new.vcf", "-pvcf");
    std::fs::copy(site.path("old.vcf.gz.tbi"), site.path("new.vcf.gz.tbi")).unwrap();
    let server = FaultyServer::sound(&site);
    let ld = format!("n: 900, ld: {{genotypes: {}}}", server.address("new.vcf.gz"));
    let project = study(&server.address("indexed.gz"), &ld, LOCUS);
    assert_says(&refused_fetch(&project), "the index is stale");
}

#[test]
fn init_reads_only_the_head_of_an_address() {
    let site = site();
    let server = FaultyServer::sound(&site);
    let (project, address) = (Project::empty(), server.address("indexed.gz?token=sesame"));
    let output = online(project.write("qtl.tsv", &*QTL), &format!("init {address} qtl.tsv"))
        .output()
        .unwrap();
    let draft = String::from_utf8(output.stdout.clone()).unwrap();
    assert_says(&messages(output, 0), "only the head");
    assert_says(&draft, &format!("  indexed:\n    file: \"{address}\""));
    let log = server.take_log();
    assert!(
        log.iter().all(|asked| asked.path == "indexed.gz") && bytes_sent(&log) <= 400_000,
        "{log:?}"
    );
}
