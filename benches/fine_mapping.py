"""Measure the CPU time and memory of fine-mapping, on simulated LD of several shapes.

Usage: python3 benches/fine_mapping.py BINARY [WORD]. It needs numpy. With WORD, only the shapes
whose names hold it are run.
"""

import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from narratives import PRIORS
from numpy.typing import NDArray

Genotypes = NDArray[np.uint8]

FOUNDERS = 60
STUDY_SIZE = 50_000


@dataclass
class Shape:
    name: str
    variants: int
    people: int = 503
    loci: int = 1
    tissues: int = 1
    share_lacking: float = 0
    as_matrix: bool = False
    in_sample: bool = False
    # A matrix of full rank takes the band form. One repeated variant forces the eigendecomposition.
    has_repeat: bool = False


SHAPES = [
    Shape("100 loci of 800 variants", 800, loci=100),
    *(Shape(f"panel, {size:,} variants", size) for size in (2_000, 8_000, 100_000)),
    Shape("panel of 12,000 people, 12,000 variants", 12_000, people=12_000),
    Shape("panel as a matrix, 12,000 variants", 12_000, as_matrix=True),
    *(Shape(f"in-sample, {size:,} variants", size, in_sample=True) for size in (2_000, 8_000)),
    *(
        Shape(f"50 tissues, {kind}, {share:.0%} lacking", 2_000, 503, 1, 50, share, False, exact)
        for kind, exact in (("panel", False), ("in-sample", True))
        for share in (0, 0.02)
    ),
    Shape("exact matrix, band form", 2_000, 5_000, as_matrix=True, in_sample=True),
    Shape(
        "exact matrix, eigenvalues", 2_000, 5_000, as_matrix=True, in_sample=True, has_repeat=True
    ),
    Shape("largest exact matrix", 8_000, as_matrix=True, in_sample=True),
]


def people(rng: np.random.Generator, founders: Genotypes, count: int) -> Genotypes:
    """Variants by people. Each haplotype is a mosaic of the founders', with a few mutations."""
    genotypes = np.empty((len(founders), count), np.uint8)
    copied = rng.integers(FOUNDERS, size=2 * count)
    for variant, alleles in enumerate(founders):
        copied[rng.integers(2 * count, size=count // 100)] = rng.integers(
            FOUNDERS, size=count // 100
        )
        haplotypes = alleles[copied]
        haplotypes[rng.integers(2 * count, size=count // 250)] ^= 1
        genotypes[variant] = haplotypes[:count] + haplotypes[count:]
    return genotypes


def standardised(genotypes: Genotypes) -> NDArray[np.float32]:
    centred = genotypes - genotypes.mean(axis=1, keepdims=True, dtype=np.float32)
    return np.asarray(centred / np.linalg.norm(centred, axis=1, keepdims=True))


def write_ld(folder: Path, shape: Shape, genotypes: Genotypes) -> str:
    """Returns the keys of `ld`."""
    bim = (f"1 v{at} 0 {at + 1} A G\n" for at in range(shape.variants))
    (folder / "panel.bim").write_text("".join(bim))
    if shape.as_matrix:
        standard = standardised(genotypes)
        np.save(folder / "panel.npy", standard @ standard.T)
        return f"file: panel.npy, variants: panel.bim, n: {shape.people}"
    codes = np.pad(np.array([3, 2, 0], np.uint8)[genotypes], ((0, 0), (0, -shape.people % 4)))
    shifted = codes.reshape(shape.variants, -1, 4) << np.array([0, 2, 4, 6], np.uint8)
    (folder / "panel.bed").write_bytes(b"\x6c\x1b\x01" + shifted.sum(2, np.uint8).tobytes())
    (folder / "panel.fam").write_text("".join(f"f p{at} 0 0 0 -9\n" for at in range(shape.people)))
    return "genotypes: panel"


def write_study(folder: Path, shape: Shape) -> None:
    """Each trait has a causal variant of its own, and one that all share."""
    rng = np.random.default_rng(1)
    # Neighbouring variants often mark the same founders, which makes blocks of strong LD.
    patterns = rng.random((shape.variants + 10, FOUNDERS)) < rng.uniform(0.1, 0.5)
    chosen = np.arange(shape.variants) // 50 * 50 + rng.integers(10, size=shape.variants)
    founders = patterns[chosen].astype(np.uint8)
    panel = people(rng, founders, shape.people)
    if shape.has_repeat:
        panel[1] = panel[0]
    ld = write_ld(folder, shape, panel) + f", in_sample: {str(shape.in_sample).lower()}"
    study = standardised(panel if shape.in_sample else people(rng, founders, 2_000))
    (folder / "tissues").mkdir()
    for name in ("disease", *(f"tissues/{number}" for number in range(shape.tissues))):
        causes = 10 * study[shape.variants // 2] + 8 * study[rng.integers(shape.variants)]
        z = study @ (causes + rng.standard_normal(study.shape[1], np.float32))
        kept = np.flatnonzero(rng.random(shape.variants) >= shape.share_lacking)
        rows = (f"v{at} 1 {at + 1} A G {z[at] / 100:.6g} 0.01\n" for at in kept)
        header = "id chromosome position effect_allele other_allele beta se\n"
        (folder / f"{name}.txt").write_text(header + "".join(rows))
    keys = f"type: quantitative, sd: 1, n: {STUDY_SIZE}, ld: {{{ld}}}"
    loci = ", ".join(f"{{name: L{at}, region: '1:1-{10**6 + at}'}}" for at in range(shape.loci))
    (folder / "analysis.yaml").write_text(
        f"sources:\n  disease: {{file: disease.txt, {keys}}}\n"
        f"  tissue: {{file: 'tissues/{{name}}.txt', {keys}}}\n"
        f"pairs: [[disease, tissue]]\nloci: [{loci}]\n{PRIORS}"
    )


def measure(binary: str, folder: Path) -> str:
    # GNU time, since a child of this process would inherit the peak memory of the simulation.
    command = ["time", "-f", "%U %S %M", binary, "build", "analysis.yaml", "--format", "tsv"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    user, system, kilobytes = map(float, run.stderr.splitlines()[-1].split())
    verdicts = (folder / "report/results.tsv").read_text()
    counts = " | ".join(str(verdicts.count(f"\t{word}\t")) for word in ("holds", "withheld"))
    return f"{user + system:.2f} | {kilobytes / 1024:.0f} | {counts}"


def main() -> None:
    binary, word = os.path.abspath(sys.argv[1]), "".join(sys.argv[2:3])
    print("| shape | CPU s | MB | holds | withheld |\n|---|--:|--:|--:|--:|")
    for shape in SHAPES:
        if word in shape.name:
            with tempfile.TemporaryDirectory() as folder:
                write_study(Path(folder), shape)
                print(f"| {shape.name} | {measure(binary, Path(folder))} |", flush=True)


if __name__ == "__main__":
    main()
