"""Time every command but the plain build, at a usual size and at ten times that. All is simulated.

Usage: python3 benches/commands.py BINARY [SHAPE...]. The shapes are loci, scan, files, sections and
ledger; the default is all of them. It needs numpy, polars, bgzip, tabix, GNU time and Chromium.
"""

import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import features
import narratives
from narratives import PRIORS, cost

# What to time, and the arguments of the command that does it.
Tasks = Iterator[tuple[str, str]]


class FileServer(BaseHTTPRequestHandler):
    """Serves the files of a folder, whole or by ranges of bytes, as the servers of archives do."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    folder: Path

    def do_GET(self) -> None:
        path = self.folder / Path(self.path).name
        if not path.is_file():
            self.send_error(404)
            return
        size = path.stat().st_size
        first, _, last = self.headers.get("Range", "0-").removeprefix("bytes=").partition("-")
        start, end = int(first), min(int(last or size), size - 1)
        self.send_response(206)
        self.send_header("Content-Range", f"bytes {start}-{end}/{size}")
        self.send_header("Content-Length", str(end - start + 1))
        self.send_header("ETag", '"1"')
        self.end_headers()
        with path.open("rb") as file:
            file.seek(start)
            self.wfile.write(file.read(end - start + 1))

    def log_message(self, format: str, *args: object) -> None:
        pass


def reviewing() -> Tasks:
    """What authors and reviewers do with any analysis."""
    yield "`check`", "check analysis.yaml"
    yield "`build`", "build analysis.yaml"
    yield "`verify`", "verify analysis.yaml"
    yield "`bundle`", "bundle analysis.yaml --out bundle"
    yield "`verify` of the bundle", "verify bundle/analysis.yaml"
    yield "`verify --originals`", "verify bundle/analysis.yaml --originals ."
    yield "`diff`", "diff report bundle/report"
    for shard in (1, 2):
        yield "", f"build analysis.yaml --shard {shard}/2 --out shard{shard}"
    yield "`merge`", "merge analysis.yaml shard1 shard2"


def loci(folder: Path, times: int) -> Tasks:
    """25 loci of 2,000 variants, in indexed files."""
    count, length = 25 * times, features.VARIANTS_A_LOCUS * 100
    for seed, name in enumerate(("first", "second")):
        rows = features.trait(count, seed).select("chr", "pos", "rsid", "ref", "alt", "beta", "se")
        rows.write_csv(folder / f"{name}.tsv", separator="\t")
        subprocess.run(["bgzip", f"{name}.tsv"], cwd=folder, check=True)
        subprocess.run(f"tabix -S1 -s1 -b2 -e2 {name}.tsv.gz".split(), cwd=folder, check=True)
    bed = (f"1\t{i * length}\t{(i + 1) * length}\n" for i in range(count))
    (folder / "loci.bed").write_text("".join(bed))
    spec = features.SPEC.replace("second.parquet", "second.tsv.gz")
    (folder / "analysis.yaml").write_text(spec.format(file="first.tsv.gz"))
    yield "`init`", "init first.tsv.gz second.tsv.gz"
    yield from reviewing()
    FileServer.folder = folder
    with ThreadingHTTPServer(("127.0.0.1", 0), FileServer) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/first.tsv.gz"
        (folder / "remote.yaml").write_text(spec.format(file=f'"{address}"'))
        yield "`fetch`", "fetch remote.yaml"
        yield "`fetch` again", "fetch remote.yaml"
        server.shutdown()


def scan(folder: Path, times: int) -> Tasks:
    """20,000 comparisons at one locus."""
    narratives.write_scan(folder, round((20_000 * times) ** 0.5))
    yield from reviewing()
    yield "`--format xlsx`", "build analysis.yaml --format xlsx"


def files(folder: Path, times: int) -> Tasks:
    """One file against 200 others, each of 2,000 variants."""
    (folder / "traits").mkdir()
    names = ["first.tsv", *(f"traits/T{number}.tsv" for number in range(200 * times))]
    for seed, name in enumerate(names):
        features.trait(1, seed).write_csv(folder / name, separator="\t")
    (folder / "loci.bed").write_text("1\t0\t200000\n")
    spec = features.SPEC.format(file="first.tsv").replace("second.parquet", '"traits/{name}.tsv"')
    (folder / "analysis.yaml").write_text(spec)
    yield "`init`", " ".join(["init", *names])
    yield from reviewing()


def sections(folder: Path, times: int) -> Tasks:
    """A report with a section for each of 5 findings."""
    features.trait(5 * times, 1).write_parquet(folder / "second.parquet")
    length = features.VARIANTS_A_LOCUS * 100
    bed = (f"1\t{i * length}\t{(i + 1) * length}\n" for i in range(5 * times))
    (folder / "loci.bed").write_text("".join(bed))
    spec = features.SPEC.format(file="second.parquet") + f"details: {5 * times}\n"
    (folder / "analysis.yaml").write_text(spec)
    for output in ("html", "docx", "xlsx", "pdf"):
        yield f"`--format {output}`", f"build analysis.yaml --format {output}"


def ledger(folder: Path, times: int) -> Tasks:
    """A ledger of 30 builds, each of 900 comparisons under another p12."""
    narratives.write_scan(folder, 30)
    for number in range(30 * times):
        p12 = f"value: {5 + number / 1000}e-6"
        (folder / "analysis.yaml").write_text(narratives.SPEC + PRIORS.replace("value: 5e-6", p12))
        yield "", "build analysis.yaml --format tsv"
    yield "`build`", "build analysis.yaml"
    yield "`verify`", "verify analysis.yaml"
    yield "`log`", "log analysis.yaml"
    yield "`lock`", "lock analysis.yaml"


def main() -> None:
    binary = str(Path(shutil.which(sys.argv[1]) or sys.argv[1]).resolve())
    shapes: list[Callable[[Path, int], Tasks]] = [loci, scan, files, sections, ledger]
    for shape in shapes:
        if sys.argv[2:] and shape.__name__ not in sys.argv[2:]:
            continue
        costs: dict[str, list[str]] = {}
        for times in (1, 10):
            with tempfile.TemporaryDirectory() as name:
                for task, arguments in shape(Path(name), times):
                    costs.setdefault(task, []).append(
                        cost([binary, *arguments.split()], Path(name))
                    )
        print(f"\n| {shape.__doc__} | usual | ten times |\n|---|--:|--:|")
        for task, both in costs.items():
            if task:
                print(f"| {task} | {' | '.join(both)} |", flush=True)


if __name__ == "__main__":
    main()
