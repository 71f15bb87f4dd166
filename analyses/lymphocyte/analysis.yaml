# Real data, which are not bundled. README.md in this folder says how to download them.
title: Does T-cell gene expression at 2q24 share a causal variant with lymphocyte count?

sources:
  lymphocytes:
    file: data/LC_GWAS_subset.vcf.gz
    type: quantitative
    sd: 1
    label: Lymphocyte count
    origin: Astle et al. 2016 (GCST004627), through IEU OpenGWAS
    sha256: a197df437e0b83423b9083a7b46d103b55dbc2a0ab1aacd60281a28bef6e0bda
  t_cells:
    file: data/BLUEPRINT_PE.T-cell_ge.nominal.sorted.tsv.gz
    type: quantitative
    sd: 1
    build: GRCh38
    label: T-cell expression
    origin: BLUEPRINT (Chen et al. 2016), through the eQTL Catalogue (Kerimov et al. 2021)
    sha256: 9e6567d9f4a962a0fe20e03b0f5240f417930fd32c15bf6426c46d2630d22328

# For gene symbols and the gene track, download a GRCh37 annotation and remove the next `#`.
# genes: data/gencode.v19.annotation.gtf.gz

loci:
  - name: 2q24
    region: chr2:160,000,000-162,000,000

priors:
  p1:
    value: 1e-4
    justification: About one common variant in 10,000 affects a blood count.
  p2:
    value: 1e-4
    justification: About one tested variant in 10,000 is a cis-eQTL of a given gene.
  p12:
    value: 5e-6
    range: [1e-6, 1e-5]
    justification: >
      Between 1% and 9% of T-cell eQTLs are expected to affect lymphocyte count too.

rule: H4 > 0.8
narrative: narrative.md
