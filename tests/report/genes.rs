//! `genes:` as GENCODE and Ensembl write it.

use crate::common::{PRIORS, Project};

const GENCODE_GTF: &str = r#"##description: evidence-based annotation of the human genome (GRCh38), version 44 (Ensembl 110), mapped to GRCh37 with gencode-backmap
chr1	HAVANA	gene	1000	3000	.	-	.	gene_id "ENSG00000000001.5_2"; gene_type "protein_coding"; gene_name "ALPHA1";
chr1	HAVANA	transcript	1000	3000	.	-	.	gene_id "ENSG00000000001.5_2"; transcript_id "ENST00000000011.1"; gene_name "ALPHA1";
chr1	HAVANA	exon	2500	3000	.	-	.	gene_id "ENSG00000000001.5_2"; transcript_id "ENST00000000011.1"; gene_name "ALPHA1";
chr1	HAVANA	exon	1000	1200	.	-	.	gene_id "ENSG00000000001.5_2"; transcript_id "ENST00000000011.1"; gene_name "ALPHA1";
chr1	HAVANA	exon	4000	4500	.	+	.	gene_id "ENSG00000000002.1"; transcript_id "ENST00000000022.3"; gene_name "BETA2";
chr1	HAVANA	gene	4600	4700	.	+	.	gene_id "ENSG00000000003.1"; gene_name "ENSG00000000003";
"#;

const ENSEMBL_GFF3: &str = "##gff-version 3
#!genome-build Genome Reference Consortium GRCh37.p13
1\tGRCh37\tchromosome\t1\t249250621\t.\t.\t.\tID=chromosome:1
1\thavana\texon\t2500\t3000\t.\t-\t.\tParent=transcript:ENST00000000011;Name=ENSE1
1\thavana\tgene\t1000\t3000\t.\t-\t.\tID=gene:ENSG00000000001;Name=ALPHA1;biotype=protein_coding;gene_id=ENSG00000000001
1\thavana\tmRNA\t1000\t3000\t.\t-\t.\tID=transcript:ENST00000000011;Parent=gene:ENSG00000000001;Name=ALPHA1-201;transcript_id=ENST00000000011
1\thavana\texon\t1000\t1200\t.\t-\t.\tParent=transcript:ENST00000000011;Name=ENSE2
###
1\thavana\tncRNA_gene\t4000\t4500\t.\t+\t.\tID=gene:ENSG00000000002;Name=BETA2;gene_id=ENSG00000000002
1\thavana\tlnc_RNA\t4000\t4500\t.\t+\t.\tID=transcript:ENST00000000022;Parent=gene:ENSG00000000002;transcript_id=ENST00000000022
1\thavana\texon\t4000\t4500\t.\t+\t.\tParent=transcript:ENST00000000022
1\thavana\tgene\t4600\t4700\t.\t+\t.\tID=gene:ENSG00000000003;gene_id=ENSG00000000003
##FASTA
>1
ACGT
";

const FEATURES: [(&str, &str); 6] = [
    ("ENSG00000000001.9", "ALPHA1"),
    ("ENSG00000000002", "BETA2"),
    ("ENST00000000022.7", "BETA2"),
    ("1:5:9:clu_7:ENSG00000000001.2", "ALPHA1"),
    ("ENSG00000000003", ""),
    ("ENSG00000000004", ""),
];

/// Two traits with one shared variant. `builds` are keys for the first and for the second source.
fn study(genes: &str, [first, second]: [&str; 2]) -> Project {
    let project = Project::with_spec(&format!(
        "sources:
  gwas: {{file: gwas.tsv, type: quantitative, sd: 1, {first}}}
  eqtl: {{file: eqtl.tsv, type: quantitative, sd: 1, {second}}}
loci: [{{name: here, region: '1:1-6000'}}]
genes: genes.txt
{PRIORS}"
    ));
    let rows = |feature: &str| -> String {
        let row = |at: u32| {
            let beta = if at == 25 { 0.2 } else { f64::from(at % 7) * 0.005 - 0.014 };
            format!("{feature}rs{at}\t1\t{}\tA\tG\t{beta}\t0.02\n", 100 * at)
        };
        (1..=55).map(row).collect()
    };
    let header = "rsid\tchromosome\tposition\teffect_allele\tother_allele\tbeta\tse\n";
    let features: String = FEATURES.iter().map(|(name, _)| rows(&format!("{name}\t"))).collect();
    project.write("gwas.tsv", format!("{header}{}", rows("")));
    project.write("eqtl.tsv", format!("gene_id\t{header}{features}"));
    project.write("genes.txt", genes);
    project
}

#[test]
fn features_get_their_symbols() {
    for genes in [GENCODE_GTF, ENSEMBL_GFF3, &GENCODE_GTF.replace('\n', "\r\n")] {
        let project = study(genes, ["", ""]);
        project.succeed("build analysis.yaml --format md");
        let findings = project.table("report/findings.tsv");
        for (feature, symbol) in FEATURES {
            let finding = findings.iter().find(|row| row["feature2"] == feature).unwrap();
            assert_eq!(finding["gene2"].replace("NA", ""), symbol, "{feature}");
        }
    }
}

#[test]
fn genes_on_another_build_are_refused() {
    for genes in [GENCODE_GTF, ENSEMBL_GFF3] {
        study(genes, ["build: hg19", ""]).results();
        for builds in [["build: GRCh38", ""], ["", "build: GRCh38"]] {
            let message = study(genes, builds).refuse("build analysis.yaml --format tsv");
            assert!(message.contains("are on GRCh37, but the loci are on GRCh38"), "{message}");
        }
    }
}

#[test]
fn a_damaged_gene_file_is_refused_at_its_line() {
    for (genes, expected) in [
        (
            GENCODE_GTF.replace("2500", "25x0"),
            ["genes.txt:4", "the start `25x0` is not a position"],
        ),
        ("chr1\t5\t9\tALPHA1\n".to_owned(), ["genes.txt:1", "9 columns"]),
        ("##gff-version 3\n".to_owned(), ["genes.txt", "has no genes"]),
    ] {
        let message = study(&genes, ["", ""]).refuse("build analysis.yaml --format tsv");
        assert!(expected.iter().all(|part| message.contains(part)), "{message}");
    }
}
