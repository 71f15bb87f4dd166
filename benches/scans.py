"""Time scans whose shape is awkward, each beside a plain one of the same size.

Usage: python3 benches/scans.py BINARY. It needs numpy, polars and GNU time.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from narratives import PRIORS, cost

STEP = 250
GENOME = 1_000_000
LOCUS = 2_000
SOURCES = """\
sources:
  first: {{file: first.{format}, type: quantitative, sd: 1}}
  second: {{file: second.{format}, type: quantitative, sd: 1}}
loci: [{{file: loci.bed}}]
"""


def statistics(features: int, variants: int, seed: int) -> pl.DataFrame:
    """Noise, with a peak at one of 20 places in most stretches of 2,000 variants."""
    rng = np.random.default_rng(seed)
    z = rng.standard_normal((features * variants // LOCUS, LOCUS))
    peaks = 50 + 100 * rng.integers(20, size=len(z))
    z[np.arange(len(z)), peaks] += rng.choice([0, 8, 8], len(z))
    columns = {
        "feature": np.arange(features).repeat(variants),
        "pos": np.tile(np.arange(1, variants + 1) * STEP, features),
        "beta": (z.ravel() * 0.02).round(6),
    }
    constants = {"chr": pl.lit(1), "ref": pl.lit("A"), "alt": pl.lit("G"), "se": pl.lit(0.02)}
    return pl.DataFrame(columns).with_columns(feature=pl.format("G{}", "feature"), **constants)


def build(binary: str, folder: Path, file_format: str, loci: list[range], output: str) -> str:
    """Each locus is a range of variants."""
    (folder / "loci.bed").write_text(
        "".join(f"1\t{locus.start * STEP}\t{locus.stop * STEP}\n" for locus in loci)
    )
    (folder / "analysis.yaml").write_text(SOURCES.format(format=file_format) + PRIORS)
    (folder / "analysis.ledger.jsonl").unlink(missing_ok=True)
    shutil.rmtree(folder / "report", ignore_errors=True)
    return cost([binary, "build", "analysis.yaml", "--format", output], folder)


def main() -> None:
    binary = str(Path(shutil.which(sys.argv[1]) or sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for seed, source in enumerate(("first", "second")):
            table = statistics(1, GENOME, seed).drop("feature")
            table.write_csv(folder / f"{source}.tsv", separator="\t")
            table.sample(fraction=1, shuffle=True, seed=seed).write_csv(folder / f"{source}.csv")
        for shape, file_format, apart in (
            ("250 loci with gaps between them", "tsv", 2 * LOCUS),
            ("500 loci end to end", "tsv", LOCUS),
            ("The same, with the rows shuffled", "csv", LOCUS),
            ("5,000 loci, with ten over each variant", "tsv", LOCUS // 10),
        ):
            loci = [range(start, start + LOCUS) for start in range(0, GENOME, apart)]
            print(f"| {shape} | {build(binary, folder, file_format, loci, 'tsv')} |", flush=True)
        for features in (300, 1_000):
            for seed, source in enumerate(("first", "second")):
                statistics(features, LOCUS, seed).write_parquet(folder / f"{source}.parquet")
            for output in ("tsv", "html"):
                measured = build(binary, folder, "parquet", [range(LOCUS)], output)
                print(f"| {features} × {features} features, {output} | {measured} |", flush=True)


if __name__ == "__main__":
    main()
