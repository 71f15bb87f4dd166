# All data here are simulated, by simulate.py. The disease's causal variant lowers GENE_C in six
# tissues, one of them weakly, and raises GENE_D in one. GENE_A and GENE_E have causal variants of
# their own, and GENE_B and GENE_F have none.
title: Which gene, in which tissue? A simulated study

sources:
  disease:
    file: disease.tsv.gz
    type: case-control
    label: Disease
    origin: Simulated GWAS of 31,000 cases and 88,000 controls
  expression:
    file: expression.tsv.gz    # one long table, with a column for the tissue
    type: quantitative
    sd: 1
    label: Expression
    origin: Simulated cis-eQTLs of 150 to 700 donors for each tissue

genes: genes.gtf

loci:
  - {name: 5q13, region: "5:74,000,001-74,300,000"}

priors:
  p1:
    value: 1e-4
    justification: About one common variant in 10,000 affects a complex disease.
  p2:
    value: 1e-4
    justification: About one tested variant in 10,000 affects a given gene in a given tissue.
  p12:
    value: 5e-6
    range: [1e-6, 1e-5]
    justification: >
      Between 1% and 9% of the variants that affect expression are expected to affect the disease too.

rule: H4 > 0.8
