"""Write the simulated study in this folder. Usage: python3 simulate.py

One disease is compared with six genes in 48 tissues at one locus. LD decays with distance, and a
trait's z-scores are the LD shadow of its causal variant, plus noise with that LD.
"""

import gzip
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Floats = NDArray[np.float64]

VARIANTS, HAPLOTYPES, FOUNDERS = 90, 3000, 14
START, LENGTH = 74_000_000, 300_000
CASES, CONTROLS = 31_000, 88_000
DISEASE_VARIANT, DISEASE_Z = 44, 9.0
NOTICE = "# Simulated data: no real people, genes or variants.\n"

TISSUE_NAMES = """
Adrenal gland, Amygdala, Aorta, Bladder, Blood, Bone marrow, Breast, Caudate, Cerebellum, Cervix,
Colon, Coronary artery, Cortex, Duodenum, Fibroblasts, Gallbladder, Heart atrium, Heart ventricle,
Hippocampus, Hypothalamus, Ileum, Kidney, Liver, Lung, Lymph node, Monocytes, Muscle, Nerve,
Oesophagus, Ovary, Pancreas, Pituitary, Placenta, Prostate, Putamen, Retina, Salivary gland, Skin,
Spinal cord, Spleen, Stomach, Subcutaneous fat, T cells, Testis, Thyroid, Tibial artery, Uterus,
Visceral fat
"""
TISSUES = [name.strip() for name in TISSUE_NAMES.split(",")]


@dataclass(frozen=True)
class Gene:
    symbol: str
    start: int
    strand: str
    causal: int
    # The z-score at the causal variant, in each tissue where the gene has an eQTL.
    peaks: dict[str, float] = field(default_factory=dict)


GENES = (
    Gene("GENE_A", 20_000, "+", 12, dict.fromkeys(TISSUES[::3], 7.0)),
    Gene("GENE_B", 75_000, "-", 0),
    Gene(
        "GENE_C",
        125_000,
        "+",
        DISEASE_VARIANT,
        {
            "Liver": -11.0,
            "Ileum": -8.0,
            "Duodenum": -7.5,
            "Gallbladder": -7.0,
            "Pancreas": -6.5,
            "Kidney": -2.8,
        },
    ),
    Gene("GENE_D", 170_000, "-", DISEASE_VARIANT, {"Visceral fat": 6.5}),
    Gene("GENE_E", 215_000, "+", 76, dict.fromkeys(("Blood", "Monocytes", "Spleen"), -8.0)),
    Gene("GENE_F", 260_000, "-", 0),
)


def haplotypes(rng: Generator) -> Floats:
    """Rows of 0 and 1, mosaics of a few founders, with a column for each variant."""
    founders = rng.random((FOUNDERS, VARIANTS)) < rng.uniform(0.25, 0.55, VARIANTS)
    for variant in range(1, VARIANTS):
        is_copied = rng.random(FOUNDERS) < 0.8
        founders[is_copied, variant] = founders[is_copied, variant - 1]
    founders[:2], founders[2:4] = True, False
    stretch = (rng.random((HAPLOTYPES, VARIANTS)) < 0.04).cumsum(axis=1)
    choices = rng.choice(FOUNDERS, (HAPLOTYPES, stretch.max() + 1))
    copied = founders[np.take_along_axis(choices, stretch, axis=1), np.arange(VARIANTS)]
    return np.asarray(copied ^ (rng.random(copied.shape) < 0.01), dtype=np.float64)


def z_scores(rng: Generator, alleles: Floats, causal: int, peak_z: float) -> Floats:
    unit = alleles - alleles.mean(axis=0)
    unit /= np.linalg.norm(unit, axis=0)
    return np.asarray((peak_z * unit[:, causal] + rng.standard_normal(HAPLOTYPES)) @ unit)


def gene_id(gene: Gene) -> str:
    return f"SIMG{GENES.index(gene) + 1:05}.1"


def annotation() -> str:
    """A GTF file in which each gene has three exons."""
    lines = []
    for gene in GENES:
        names = f'gene_id "{gene_id(gene)}"; gene_name "{gene.symbol}";'
        spans = [("gene", 0, 28_000), *(("exon", at, at + 2_000) for at in (0, 9_000, 26_000))]
        for kind, first, last in spans:
            place = f"{START + gene.start + first}\t{START + gene.start + last}"
            lines.append(f"5\tsimulated\t{kind}\t{place}\t.\t{gene.strand}\t.\t{names}\n")
    return NOTICE + "".join(lines)


def main() -> None:
    rng = np.random.default_rng(48)
    alleles = haplotypes(rng)
    spread = np.sqrt(2 * alleles.mean(axis=0) * (1 - alleles.mean(axis=0)))
    positions = START + np.sort(rng.choice(LENGTH, VARIANTS, replace=False)) + 1
    pairs = rng.choice(["A\tG", "G\tA", "C\tT", "T\tC"], VARIANTS)
    header = "chromosome\tposition\teffect_allele\tother_allele\tbeta\tse"
    variants = [f"5\t{position}\t{pair}" for position, pair in zip(positions, pairs, strict=True)]

    se = 1 / (spread * np.sqrt(CASES * CONTROLS / (CASES + CONTROLS)))
    z = z_scores(rng, alleles, DISEASE_VARIANT, DISEASE_Z)
    disease = [f"id\t{header}"]
    for i, variant in enumerate(variants):
        disease.append(f"sim{i + 1}\t{variant}\t{z[i] * se[i]:.4g}\t{se[i]:.4g}")

    expression = [f"tissue\tgene_id\t{header}"]
    for tissue in TISSUES:
        se = 1 / (spread * np.sqrt(rng.integers(150, 700)))
        for gene in GENES:
            z = z_scores(rng, alleles, gene.causal, gene.peaks.get(tissue, 0.0))
            for i, variant in enumerate(variants):
                numbers = f"{z[i] * se[i]:.3f}\t{se[i]:.4f}"
                expression.append(f"{tissue}\t{gene_id(gene)}\t{variant}\t{numbers}")

    folder = Path(__file__).parent
    for name, lines in (("disease.tsv.gz", disease), ("expression.tsv.gz", expression)):
        text = NOTICE + "\n".join(lines) + "\n"
        (folder / name).write_bytes(gzip.compress(text.encode(), mtime=0))
    (folder / "genes.gtf").write_bytes(annotation().encode())


if __name__ == "__main__":
    main()
