"""Time narratives and a published table on a simulated scan of a million comparisons.

Usage: python3 benches/narratives.py BINARY [GENES]. Each of two sources has GENES genes (1,000).
It needs GNU time.
"""

import random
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
"""


def write_scan(folder: Path, genes: int) -> None:
    rng = random.Random(1)
    for source in ("first", "second"):
        rows = (
            f"G{gene}\trs{variant}\t{rng.gauss(0, 4):.4f}\n"
            for gene in range(genes)
            for variant in range(20)
        )
        (folder / f"{source}.tsv").write_text("feature\tid\tln_bf\n" + "".join(rows))
    (folder / "analysis.yaml").write_text(SPEC + PRIORS)


def write_rounded(results: Path, to: Path) -> None:
    """The posteriors of a `results.tsv`, to three decimals, as a paper would print them."""
    with results.open() as lines, to.open("w") as table:
        names = next(lines).split("\t")
        kept = ["feature1", "feature2", "H0", "H1", "H2", "H3", "H4"]
        places = [names.index(name) for name in kept]
        print(*kept, sep="\t", file=table)
        for line in lines:
            fields = line.split("\t")
            first, second, *posteriors = (fields[place] for place in places)
            rounded = (text if text == "NA" else f"{float(text):.3f}" for text in posteriors)
            print(first, second, *rounded, sep="\t", file=table)


def look_ups(count: int, genes: int) -> str:
    pairs = ((number % genes, number * 7 % genes) for number in range(count))
    return "".join(f'{{{{ result(feature1="G{a}", feature2="G{b}").h4 }}}}\n' for a, b in pairs)


def cost(command: list[str], folder: Path) -> str:
    """The CPU time and the peak memory of a command."""
    # A child of this script would count the script's own memory too.
    timed = ["/usr/bin/time", "--format", "%U %S %M", *command]
    done = subprocess.run(timed, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command[:4])} failed:\n{done.stderr}")
    user, system, kilobytes = map(float, done.stderr.splitlines()[-1].split())
    return f"{user + system:.2f} s, {kilobytes / 1000:,.0f} MB"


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
        folder = Path(name)
        write_scan(folder, genes)
        print(f"| no narrative | {cost(build, folder)} |")
        (folder / "analysis.yaml").write_text(SPEC + PRIORS + "narrative: narrative.md\n")
        for task, narrative in narratives.items():
            (folder / "narrative.md").write_text(narrative)
            print(f"| {task} | {cost(build, folder)} |")
        first, again = watched_seconds([*build, "--watch"], folder)
        print(f"| `--watch` | {first:.2f} s, and {again:.2f} s after an edit to the narrative |")
        write_rounded(folder / "report/results.tsv", folder / "rounded.tsv")
        tables = {
            "its `results.tsv`": "file: report/results.tsv",
            "its rounded posteriors": "file: rounded.tsv, priors: {p1: 1e-4, p2: 1e-4, p12: 5e-6}",
        }
        build = [binary, "build", "table.yaml", "--format", "html,tsv", "--out", "again"]
        for task, table in tables.items():
            (folder / "table.yaml").write_text(f"published: {{{table}}}\n" + PRIORS)
            print(f"| {task}, as a published table | {cost(build, folder)} |")


if __name__ == "__main__":
    main()
