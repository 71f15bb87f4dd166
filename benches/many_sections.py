"""Time a report with `details: 500` on 12 genes in 49 tissues, all simulated.

Usage: python3 benches/many_sections.py BINARY [N]. One finding in N has a signal; the default is 8.
It needs numpy and polars.
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from numpy.random import Generator

VARIANTS, GENES, TISSUES, PEAK = 3_500, 12, 49, 1_700
SPEC = """\
sources:
  gwas: {file: gwas.tsv, type: case-control}
  eqtl: {file: "T{name}.tsv", type: quantitative, sd: 1}
loci: [{name: X, region: "1:1000000-2000000"}]
details: 500
priors:
  p1: {value: 1e-4, justification: For timing.}
  p2: {value: 1e-4, justification: For timing.}
  p12: {value: 5e-6, range: [1e-6, 1e-5], justification: For timing.}
"""


def trait(rng: Generator, peak: int, height: float, se: float) -> pl.DataFrame:
    """Noise that neighbours have in common, with one peak."""
    places = np.arange(VARIANTS)
    noise = np.convolve(rng.standard_normal(VARIANTS + 9), np.ones(10) / 10**0.5, "valid")
    z = noise + height * np.exp(-np.abs(places - peak) / 25)
    rows = pl.DataFrame({"position": 1_000_000 + 280 * places, "beta": (z * se).round(5)})
    return rows.with_columns(
        id=pl.format("rs{}", "position"), chr=1, ref=pl.lit("G"), alt=pl.lit("A"), se=se
    )


def write_study(folder: Path, one_in: int) -> None:
    rng = np.random.default_rng(1)
    trait(rng, PEAK, 12, 0.01).write_csv(folder / "gwas.tsv", separator="\t")
    for tissue in range(TISSUES):
        genes = []
        for gene in range(GENES):
            peak = PEAK if gene < 2 else 300 + 230 * gene
            height = 9 if (7 * gene + tissue) % one_in == 0 else 0
            genes.append(trait(rng, peak, height, 0.05).with_columns(feature=pl.lit(f"G{gene}")))
        pl.concat(genes).write_csv(folder / f"T{tissue}.tsv", separator="\t")
    (folder / "analysis.yaml").write_text(SPEC)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_study(Path(folder), int(sys.argv[2]) if len(sys.argv) > 2 else 8)
        subprocess.run([sys.argv[1], "build", f"{folder}/analysis.yaml"], check=True)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{used.ru_utime + used.ru_stime:.1f} s of CPU, {used.ru_maxrss / 1000:.0f} MB")


if __name__ == "__main__":
    main()
