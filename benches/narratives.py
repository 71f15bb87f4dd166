"""Time narratives and a published table on a simulated scan of a million comparisons.

Usage: python3 benches/narratives.py BINARY [GENES]. Each of two sources has GENES genes (1,000).
"""

import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PRIORS = """\
priors:
  p1: {value: 1e-4, justification: For timing.}
  p2: {value: 1e-4, justification: For timing.}
  p12: {value: 5e-6, range: [1e-6, 1e-5], justification: For timing.}
"""
SPEC = """\
sources:
  first: {file: first.tsv}
  second: {file: second.tsv}
loci: [{name: locus}]
narrative: narrative.md
"""


def write_source(path: Path, genes: int, rng: random.Random) -> None:
    rows = (
        f"G{gene}\trs{variant}\t{rng.gauss(0, 4):.4f}\n"
        for gene in range(genes)
        for variant in range(20)
    )
    path.write_text("feature\tid\tln_bf\n" + "".join(rows))


def look_ups(count: int, genes: int) -> str:
    pairs = ((number % genes, number * 7 % genes) for number in range(count))
    return "".join(f'{{{{ result(feature1="G{a}", feature2="G{b}").h4 }}}}\n' for a, b in pairs)


def cpu_seconds(command: list[str], folder: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def watched_seconds(command: list[str], folder: Path) -> list[float]:
    """The time on the clock for the first build, and for the one after an edit to the narrative."""
    seconds = []
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as watch:
        assert watch.stderr is not None
        for draft in range(2):
            start = time.perf_counter()
            next(line for line in watch.stderr if line.startswith("watching"))
            seconds.append(time.perf_counter() - start)
            (folder / "narrative.md").write_text(f"Draft {draft}.")
        watch.kill()
    return seconds


def main() -> None:
    binary = str(Path(shutil.which(sys.argv[1]) or sys.argv[1]).resolve())
    genes = int(sys.argv[2]) if len(sys.argv) > 2 else 1_000
    narratives = {
        "3 look-ups": look_ups(3, genes),
        "300 look-ups": look_ups(300, genes),
        "a slice of all results": "{% for r in results[:20] %}{{ r.h4 }} {% endfor %}",
    }
    build = [binary, "build", "analysis.yaml", "--format", "html,tsv"]
    with tempfile.TemporaryDirectory() as name:
        folder, rng = Path(name), random.Random(1)
        for source in ("first", "second"):
            write_source(folder / f"{source}.tsv", genes, rng)
        (folder / "analysis.yaml").write_text(SPEC + PRIORS)
        for task, narrative in narratives.items():
            (folder / "narrative.md").write_text(narrative)
            print(f"| {task} | {cpu_seconds(build, folder):.2f} s of CPU |")
        first, again = watched_seconds([*build, "--watch"], folder)
        print(f"| `--watch` | {first:.2f} s, and {again:.2f} s after an edit to the narrative |")
        (folder / "table.yaml").write_text("published: {file: report/results.tsv}\n" + PRIORS)
        table = [binary, "build", "table.yaml", "--format", "html,tsv", "--out", "again"]
        print(f"| its `results.tsv` as a published table | {cpu_seconds(table, folder):.2f} s |")


if __name__ == "__main__":
    main()
