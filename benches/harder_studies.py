#!/usr/bin/env python3
"""Repeats the reference data's study of known causal variants, with one complication at a time.

It writes a study for each complication, builds it with and without an LD panel, and prints the
counts that the book's page "How often a verdict is wrong" gives.
"""

import argparse
import importlib
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Effects = dict[int, float]
# For one trait: each variant's z, and the share of the sample in which it was tested.
Observed = tuple[Floats, Floats]

COMPLICATIONS = ("none", "absent", "uneven", "ancestries", "case-control", "overlap")
TRAITS = {"disease": 500_000, "protein": 50_000}
HEADER = "chromosome\tposition\tid\teffect_allele\tother_allele\tbeta\tse\tfrequency\tn\n"
COHORTS = 5
CASE_FRACTION = 0.1
SHARED_NOISE = 0.5


def meta_analysis(
    rng: np.random.Generator, draw: Callable[[Effects], Floats], effects: Effects
) -> Observed:
    """Five equal cohorts, of which all but the first lack a random quarter of the variants."""
    in_one_cohort = {variant: z / COHORTS**0.5 for variant, z in effects.items()}
    scores = np.array([draw(in_one_cohort) for _ in range(COHORTS)])
    is_tested = rng.random(scores.shape) > 0.25
    is_tested[0] = True
    count = is_tested.sum(axis=0)
    return (scores * is_tested).sum(axis=0) / np.sqrt(count), count / COHORTS


def observe(
    rng: np.random.Generator, complication: str, loci: list[Any], causes: list[Effects]
) -> list[Observed]:
    if complication == "uneven":
        return [meta_analysis(rng, loci[0].observe, effects) for effects in causes]
    everybody = np.ones(len(loci[0].frequency))
    first, second = (locus.observe(own) for locus, own in zip(loci, causes, strict=True))
    if complication == "overlap":
        first_noise = first - sum(z * loci[0].r(variant) for variant, z in causes[0].items())
        signal = sum(z * loci[1].r(variant) for variant, z in causes[1].items())
        own_noise = (1 - SHARED_NOISE**2) ** 0.5 * (second - signal)
        second = signal + SHARED_NOISE * first_noise + own_noise
    return [(first, everybody), (second, everybody)]


def write_specs(folder: Path, priors: str) -> None:
    for spec in ("no-ld", "panel"):
        sources = ""
        for trait in TRAITS:
            is_binary = folder.name == "case-control" and trait == "disease"
            is_foreign = folder.name == "ancestries" and trait == "protein"
            keys = "type: case-control" if is_binary else "type: quantitative, sd: 1"
            if spec == "panel":
                keys += f', ld: {{genotypes: "../panel{1 + is_foreign}/{{locus}}"}}'
            sources += f"  {trait}: {{file: {trait}.tsv, build: GRCh37, {keys}}}\n"
        text = f"sources:\n{sources}loci: [{{file: ../loci.bed}}]\ndetails: 1\n{priors}"
        (folder / f"{spec}.yaml").write_text(text)


def simulate(study: ModuleType, out: Path, seed: int, each: int) -> None:
    rng, founders = np.random.default_rng(seed), study.Founders.load()
    # The second ancestry descends from 80 of the 600 founding haplotypes.
    populations = [founders.people(rng, study.POPULATION, count) for count in (600, 80)]
    panels = [founders.people(rng, 503, count) for count in (600, 80)]
    tables = {(name, trait): [HEADER] for name in COMPLICATIONS for trait in TRAITS}
    truth, bed = ["locus\tscenario\tshared\tdirection\n"], []
    width = study.VARIANTS + 2 * study.MARGIN
    scenarios = [name for name in study.SHARED + study.DISTINCT for _ in range(each)]
    for number, scenario in enumerate(scenarios):
        while True:
            start = int(rng.integers(len(populations[0]) - width))
            rows = slice(start, start + width)
            home = study.Locus(rng, populations[0][rows])
            try:
                causes = list(home.causes(scenario))
                break
            except LookupError:
                continue
        abroad = study.Locus(rng, populations[1][rows])
        name, chromosome = f"locus{number + 1}", str(1 + number // 40)
        positions = founders.position[rows] + number % 40 * 5_000_000
        alleles = [pair.decode() for pair in founders.alleles[rows]]
        variants = [
            [chromosome, str(positions[k]), f"v{number + 1}_{k}", alleles[k][1], alleles[k][0]]
            for k in range(width)
        ]
        for nth, panel in enumerate(panels):
            study.write_plink(out / f"panel{nth + 1}" / name, panel[rows], variants)
        for complication in COMPLICATIONS:
            loci = [home, abroad if complication == "ancestries" else home]
            absent = causes[0].keys() | causes[1].keys() if complication == "absent" else set()
            observed = observe(rng, complication, loci, causes)
            for trait, locus, (z, share) in zip(TRAITS, loci, observed, strict=True):
                n, frequency = TRAITS[trait] * share, locus.frequency
                information = 2 * n * frequency * (1 - frequency)
                if complication == "case-control" and trait == "disease":
                    information *= CASE_FRACTION * (1 - CASE_FRACTION)
                for k in range(width):
                    if k not in absent and information[k] > 0:
                        se = information[k] ** -0.5
                        numbers = f"\t{z[k] * se:.6g}\t{se:.6g}\t{frequency[k]:.5f}\t{n[k]:.0f}\n"
                        tables[complication, trait].append("\t".join(variants[k]) + numbers)
        both = causes[0].keys() & causes[1].keys()
        signs = {"same" if causes[0][v] * causes[1][v] > 0 else "opposite" for v in both}
        direction = signs.pop() if len(signs) == 1 else ""
        truth.append(f"{name}\t{scenario}\t{int(bool(both))}\t{direction}\n")
        first, last = positions[study.MARGIN], positions[study.MARGIN + study.VARIANTS - 1]
        bed.append(f"{chromosome}\t{first - 1}\t{last}\t{name}\n")
    (out / "truth.tsv").write_text("".join(truth))
    (out / "loci.bed").write_text("".join(bed))
    for (complication, trait), lines in tables.items():
        (out / complication).mkdir(exist_ok=True)
        (out / complication / f"{trait}.tsv").write_text("".join(lines))
        write_specs(out / complication, study.PRIORS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("truth", type=Path, help="the reference data's folder `truth`")
    parser.add_argument("out", type=Path, help="the studies are simulated if it does not exist")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--each", type=int, default=20, help="loci for each scenario")
    args = parser.parse_args()
    sys.path.insert(0, str(args.truth))
    if not args.out.exists():
        args.out.mkdir(parents=True)
        simulate(importlib.import_module("make_study"), args.out, args.seed, args.each)
    score = importlib.import_module("score").score
    print("complication\tspec\tfalse holds\ttrue holds\tshared, called distinct\twrong direction")
    for complication in COMPLICATIONS:
        for spec in ("no-ld", "panel"):
            path = args.out / complication / f"{spec}.yaml"
            report = path.with_suffix("")
            command = [args.binary, "build", path, "--out", report, "--format", "md,tsv"]
            subprocess.run(command, check=True, stderr=subprocess.DEVNULL)
            counts: dict[str, Counter[str]] = score(args.out, report)
            shared, distinct = counts["all shared"], counts["all distinct"]
            cells = (shared["holds"], shared["called distinct"], shared["wrong sign"])
            print(complication, spec, distinct["holds"], *cells, sep="\t")


if __name__ == "__main__":
    main()
