"""Time each way of reading at a usual size and at ten times it, or at its stated limit and past it.

Usage: python3 benches/reading_sizes.py BINARY [--limits] [SHAPE...]
It needs numpy, polars, bgzip, tabix and GNU time. It gives CPU seconds, on simulated data.
"""

import http.server
import io
import itertools
import shutil
import subprocess
import sys
import tempfile
import threading
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import polars as pl
from narratives import PRIORS

MIB = 1 << 20
VARIANTS_A_LOCUS = 1_000
LOCUS_LENGTH = 100 * VARIANTS_A_LOCUS
BUILD = ["build", "analysis.yaml", "--format", "tsv"]

# A shape writes a study of a given size into a folder, and returns the command's arguments.
Shape = Callable[[Path, int], list[str]]


def trait(loci: int, seed: int = 1, variants: int = VARIANTS_A_LOCUS) -> pl.DataFrame:
    """Noise on chromosome 1, with one peak in the middle of each locus."""
    z = np.random.default_rng(seed).standard_normal((loci, variants))
    z[:, variants // 2] = 9
    rows = {"pos": np.arange(1, z.size + 1) * 100, "beta": (z.ravel() * 0.02).round(6)}
    constants = {"ref": pl.lit("A"), "alt": pl.lit("G"), "se": pl.lit(0.02)}
    table = pl.DataFrame(rows).with_columns(rsid=pl.format("rs{}", "pos"), **constants)
    return table.select(pl.lit(1).alias("chr"), pl.all())


def save(table: pl.DataFrame, path: Path, header: bool = True) -> None:
    table.write_csv(path, separator="\t", include_header=header, quote_style="never")


def study(
    folder: Path,
    loci: int = 1,
    first: str = "file: first.tsv",
    entries: str = "[{file: loci.bed}]",
    rest: str = "",
) -> list[str]:
    """Writes two traits and their spec. `first` holds the keys of the first source."""
    save(trait(loci, 1), folder / "first.tsv")
    save(trait(loci, 2), folder / "second.tsv")
    bed = (f"1\t{i * LOCUS_LENGTH}\t{(i + 1) * LOCUS_LENGTH}\n" for i in range(loci))
    (folder / "loci.bed").write_text("".join(bed))
    (folder / "analysis.yaml").write_text(
        f"sources:\n  first: {{{first}, type: case-control, n: 9000}}\n"
        "  second: {file: second.tsv, type: case-control}\n"
        f"loci: {entries}\n{PRIORS}{rest}"
    )
    return BUILD


def liftover(folder: Path, loci: int) -> list[str]:
    length = loci * LOCUS_LENGTH + 2_000
    header = f"chain 9 chr1 {length} + 0 {length} chr1 {length} + 0 {length} 1\n"
    (folder / "lift.chain").write_text(header + "1990 10 10\n" * (length // 2_000 - 1) + "2000\n")
    return study(folder, loci, "file: first.tsv, liftover: lift.chain")


def files(folder: Path, count: int) -> list[str]:
    for number in range(count):
        save(trait(1, number), folder / f"qtl_{number}.tsv")
    return study(folder, 1, "file: 'qtl_{name}.tsv'")


def tissues_by_chromosome(folder: Path, count: int) -> list[str]:
    rows = trait(1, variants=200)
    for number in range(1, 23):
        text = rows.with_columns(chr=number).write_csv()
        for tissue in range(count):
            (folder / f"t{tissue}.chr{number}.csv").write_text(text)
    return study(folder, 1, "file: '{name}.chr{chr}.csv'")


def listed_features(folder: Path, count: int) -> list[str]:
    """The spec lists half of a file's genes."""
    names = [f"ENSG{gene:011}" for gene in range(2 * count)]
    study(folder, 1, f"file: qtl.tsv, features: [{', '.join(names[::2])}]")
    save(
        pl.DataFrame({"gene_id": names}).join(trait(1, variants=200), how="cross"),
        folder / "qtl.tsv",
    )
    return BUILD


def around_rsids(folder: Path, loci: int) -> list[str]:
    middles = (i * LOCUS_LENGTH + LOCUS_LENGTH // 2 for i in range(loci))
    entries = ", ".join(f"{{around: rs{middle}, window: 40kb}}" for middle in middles)
    return study(folder, loci, entries=f"[{entries}]")


def rsids_only(folder: Path, loci: int) -> list[str]:
    study(folder, loci)
    save(trait(loci, 2).drop("chr", "pos"), folder / "second.tsv")
    return BUILD


def leads(folder: Path, loci: int) -> list[str]:
    return study(folder, loci, entries="[{leads: first, window: 40kb}]")


def gwas_vcf(folder: Path, loci: int) -> list[str]:
    calls = {"FORMAT": pl.lit("ES:SE"), "study": pl.format("{}:{}", "beta", "se")}
    save(vcf_sites(loci).with_columns(**calls).drop("beta", "se"), folder / "first.vcf")
    return study(folder, loci, "file: first.vcf")


def vcf_sites(loci: int) -> pl.DataFrame:
    names = {"#CHROM": "chr", "POS": "pos", "ID": "rsid", "REF": "ref", "ALT": "alt"}
    empty = {name: pl.lit(".") for name in ("QUAL", "FILTER", "INFO")}
    return trait(loci).select("beta", "se", **names, **empty)


def plink_panel(folder: Path, loci: int) -> list[str]:
    """One panel of 100 people holds the markers of every locus."""
    rows = trait(loci).select("chr", "rsid", pl.lit(0), "pos", "alt", "ref")
    save(rows, folder / "panel.bim", header=False)
    (folder / "panel.fam").write_text("".join(f"f p{i} 0 0 0 -9\n" for i in range(100)))
    calls = np.random.default_rng(1).choice([0, 2, 3], (len(rows), 25, 4)).astype(np.uint8)
    packed = (calls << np.array([0, 2, 4, 6], np.uint8)).sum(axis=2, dtype=np.uint8)
    (folder / "panel.bed").write_bytes(b"\x6c\x1b\x01" + packed.tobytes())
    return study(folder, loci, "file: first.tsv, ld: {genotypes: panel}")


def vcf_panel(folder: Path, loci: int) -> list[str]:
    sites = vcf_sites(loci).drop("beta", "se")
    calls = np.random.default_rng(1).choice(["0|0", "0|1", "1|1"], (VARIANTS_A_LOCUS, 100))
    people = {"\t".join(f"p{i}" for i in range(100)): pl.Series(list(map("\t".join, calls)) * loci)}
    save(sites.with_columns(FORMAT=pl.lit("GT"), **people), folder / "panel.vcf")
    return study(folder, loci, "file: first.tsv, ld: {genotypes: panel.vcf}")


def genes(folder: Path, count: int) -> list[str]:
    with (folder / "genes.gtf").open("w") as out:
        for gene in range(count):
            names = f'gene_id "G{gene}"; transcript_id "T{gene}"; gene_name "S{gene}";'
            for start in range(3_000 * gene + 1, 3_000 * gene + 5_000, 100):
                out.write(f"chr1\tx\texon\t{start}\t{start + 50}\t.\t+\t.\t{names}\n")
    study(folder, rest="genes: genes.gtf\n")
    return ["build", "analysis.yaml", "--format", "md"]


def write_workbook(path: Path, rows: Iterable[str]) -> None:
    main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationships><Relationship Id="r" Type="{}/{}" Target="{}"/></Relationships>'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("_rels/.rels", link.format(kinds, "officeDocument", "xl/workbook.xml"))
        book.writestr("xl/_rels/workbook.xml.rels", link.format(kinds, "worksheet", "sheet.xml"))
        book.writestr(
            "xl/workbook.xml",
            f'<workbook xmlns="{main}" xmlns:r="{kinds}"><sheets>'
            '<sheet name="table" sheetId="1" r:id="r"/></sheets></workbook>',
        )
        with io.TextIOWrapper(book.open("xl/sheet.xml", "w", force_zip64=True)) as sheet:
            sheet.write(f'<worksheet xmlns="{main}"><sheetData>')
            sheet.writelines(f"<row>{row}</row>" for row in rows)
            sheet.write("</sheetData></worksheet>")


def text_cells(*texts: str) -> str:
    return "".join(f'<c t="inlineStr"><is><t>{text}</t></is></c>' for text in texts)


def workbook(folder: Path, loci: int, more_cells: str = "", more_columns: int = 0) -> list[str]:
    rows = trait(loci).select("pos", "beta").iter_rows()
    rest = f"<c><v>0.02</v></c><c><v>1</v></c>{more_cells}"
    cells = (f"<c><v>{pos}</v></c><c><v>{beta}</v></c>{rest}" for pos, beta in rows)
    header = text_cells("pos", "beta", "se", "chr", *(f"x{i}" for i in range(more_columns)))
    write_workbook(folder / "first.xlsx", itertools.chain([header], cells))
    return study(folder, loci, "file: first.xlsx")


class Ranges(http.server.SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        path = Path(self.translate_path(self.path))
        if not path.is_file():
            return self.send_error(404)
        length = path.stat().st_size
        first, _, last = self.headers["Range"].removeprefix("bytes=").partition("-")
        start, end = int(first), min(int(last or length) + 1, length)
        self.send_response(206)
        self.send_header("ETag", '"1"')
        self.send_header("Content-Range", f"bytes {start}-{end - 1}/{length}")
        self.send_header("Content-Length", str(end - start))
        self.end_headers()
        with path.open("rb") as file:
            file.seek(start)
            self.wfile.write(file.read(end - start))

    def log_message(self, format: str, *arguments: object) -> None:
        pass


def fetch(folder: Path, loci: int, is_indexed: bool = False) -> list[str]:
    """The file on the server is four times as long as the loci."""
    server = http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), lambda *request: Ranges(*request, directory=str(folder))
    )
    threading.Thread(target=server.serve_forever, daemon=True).start()
    save(trait(4 * loci), folder / "remote.tsv")
    subprocess.run(["bgzip", "-l1", folder / "remote.tsv"], check=True)
    if is_indexed:
        subprocess.run(["tabix", "-S1", "-s1", "-b2", "-e2", folder / "remote.tsv.gz"], check=True)
    study(folder, loci, f"file: 'http://127.0.0.1:{server.server_port}/remote.tsv.gz'")
    return ["fetch", "analysis.yaml"]


def parquet_row_groups(folder: Path, groups: int) -> list[str]:
    rows = trait(10_000).drop("rsid")
    rows.write_parquet(folder / "first.parquet", row_group_size=len(rows) // groups)
    return study(folder, 1, "file: first.parquet")


def mistakes_in_spec(folder: Path, count: int) -> list[str]:
    return study(folder, entries="\n" + "".join(f"- region: x{i}\n" for i in range(count)))


def spec_bytes(folder: Path, size: int) -> list[str]:
    entries = "".join(
        f"\n- region: 1:{20 * i:07}k-{20 * i + 9:07}k" for i in range(size // 30 - 20)
    )
    study(folder, 200, entries=entries)
    spec = folder / "analysis.yaml"
    spec.write_text(spec.read_text().ljust(size, "#"))
    return BUILD


def spec_expansion(folder: Path, size: int) -> list[str]:
    """Aliases repeat one author's name of 10,000 letters."""
    return study(folder, rest=f"authors: [&a {'x' * 9_968}{', *a' * (size // 10_000 - 1)}]\n")


def pairs(folder: Path, count: int) -> list[str]:
    text = trait(1, variants=10).write_csv()
    for number in range(count // 1_000):
        (folder / f"a{number}.csv").write_text(text)
    for number in range(1_000):
        (folder / f"b{number}.csv").write_text(text)
    study(folder, 1, "file: 'a{name}.csv'")
    spec = folder / "analysis.yaml"
    spec.write_text(spec.read_text().replace("second.tsv", "'b{name}.csv'"))
    return BUILD


def listed_pairs(folder: Path, count: int) -> list[str]:
    """The spec names each source, and each pair."""
    source = "\n  s{}: {{bayes_factors: [1, 2]}}"
    sources = "".join(source.format(i) for i in range(count + 1))
    entries = "".join(f"\n- [s{i}, s{i + 1}]" for i in range(count))
    spec = f"sources:{sources}\npairs:{entries}\nloci: [{{name: all}}]\n{PRIORS}"
    (folder / "analysis.yaml").write_text(spec)
    return BUILD


def with_first(folder: Path, text: str) -> list[str]:
    study(folder)
    (folder / "first.tsv").write_text(text)
    return BUILD


def line_bytes(folder: Path, size: int) -> list[str]:
    rows = trait(1).with_columns(note=pl.lit("x")).write_csv().splitlines()
    rows[500] = rows[500].ljust(size, "x")
    return with_first(folder, "\n".join(rows) + "\n")


def title_lines(folder: Path, count: int) -> list[str]:
    return with_first(folder, "A title\n" * (count - 1) + trait(1).write_csv())


def comment_bytes(folder: Path, size: int) -> list[str]:
    return with_first(folder, ("##".ljust(63, "x") + "\n") * (size // 64) + trait(1).write_csv())


def columns(folder: Path, count: int) -> list[str]:
    header, *rows = trait(1).write_csv().splitlines()
    extra = range(count - len(header.split(",")))
    lines = [
        header + "".join(f",x_{i}" for i in extra),
        *(row + ",0.5" * len(extra) for row in rows),
    ]
    return with_first(folder, "\n".join(lines) + "\n")


def phenotype_columns(folder: Path, count: int) -> list[str]:
    """At the limit of columns, these 200 rows also reach the limits of cells and of text."""
    plink_panel(folder, 1)
    header = "IID,y" + "".join(f",x{i}" for i in range(count - 2))
    rows = (f"\np{i},{i * 37 % 101}" + ",0.1234567890123456789" * (count - 2) for i in range(200))
    with (folder / "traits.csv").open("w") as out:
        out.writelines(itertools.chain([header], rows))
    study(folder)
    spec = folder / "analysis.yaml"
    cohort = "genotypes: panel, phenotypes: traits.csv, trait: y, model: linear"
    spec.write_text(spec.read_text().replace("file: second.tsv, type: case-control", cohort))
    return BUILD


def worksheet_bytes(folder: Path, size: int) -> list[str]:
    """A million rows, each with a long note."""
    return workbook(folder, 1_000, text_cells("x" * (size // 1_000_000 - 28)), 1)


def workbook_bytes(folder: Path, size: int) -> list[str]:
    """A million rows, each with as many more numbers as make the sheet's XML this long."""
    number = '<c s="1"><v>0.1234</v></c>'.ljust(40)
    count = (size // 1_000_000 - 100) // len(number)
    return workbook(folder, 1_000, number * count, count)


def variants_in_locus(folder: Path, count: int) -> list[str]:
    study(folder, entries="[{name: all}]")
    for seed, name in enumerate(("first.tsv", "second.tsv")):
        save(trait(1, seed, count), folder / name)
    return BUILD


def variants_in_ld_file(folder: Path, count: int) -> list[str]:
    """The locus has the first 1,000. The file is sparse, so its zeros take no room on disk."""
    rows = trait(1, variants=count).select("chr", "rsid", pl.lit(0), "pos", "alt", "ref")
    save(rows, folder / "ld.bim", header=False)
    matrix = np.lib.format.open_memmap(folder / "ld.npy", "w+", np.float32, (count, count))
    matrix[range(VARIANTS_A_LOCUS), range(VARIANTS_A_LOCUS)] = 1
    matrix.flush()
    return study(folder, 1, "file: first.tsv, ld: {file: ld.npy, variants: ld.bim}")


def fetch_indexed(folder: Path, loci: int) -> list[str]:
    return fetch(folder, loci, is_indexed=True)


GROWTH: dict[Shape, tuple[int, int]] = {
    study: (100, 1_000),
    liftover: (100, 1_000),
    files: (200, 2_000),
    tissues_by_chromosome: (50, 500),
    listed_features: (300, 3_000),
    around_rsids: (100, 1_000),
    rsids_only: (100, 1_000),
    leads: (100, 1_000),
    gwas_vcf: (100, 1_000),
    plink_panel: (10, 100),
    vcf_panel: (10, 100),
    genes: (6_000, 60_000),
    workbook: (50, 500),
    fetch: (50, 500),
    fetch_indexed: (50, 500),
    parquet_row_groups: (80, 20_000),
    listed_pairs: (3_000, 30_000),
    mistakes_in_spec: (200, 2_000),
}
LIMITS: dict[Shape, tuple[int, int]] = {
    spec_bytes: (4 * MIB, 4 * MIB + 1),
    spec_expansion: (64 * MIB - 10_000, 65 * MIB),
    pairs: (1_000_000, 1_001_000),
    line_bytes: (64 * MIB, 65 * MIB),
    title_lines: (200, 201),
    comment_bytes: (32 * MIB, 33 * MIB),
    columns: (20_000, 20_001),
    phenotype_columns: (500_000, 500_001),
    worksheet_bytes: (512 * MIB, 520 * MIB),
    workbook_bytes: (2_048 * MIB, 2_100 * MIB),
    variants_in_locus: (1_000_000, 1_000_001),
    variants_in_ld_file: (100_000, 100_001),
}


def measure(binary: str, shape: Shape, size: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        command = ["time", "--format", "%U %S %M", binary, *shape(Path(folder), size)]
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    lines = run.stderr.splitlines()
    user, system, kibibytes = map(float, lines[-1].split())
    refusal = f" ({lines[0][:100]})" if run.returncode else ""
    return f"{size:,}: {user + system:.2f} s, {kibibytes / 1024:.0f} MB{refusal}"


def main() -> None:
    binary = str(Path(shutil.which(sys.argv[1]) or sys.argv[1]).resolve())
    chosen = [name for name in sys.argv[2:] if name != "--limits"]
    for shape, sizes in (LIMITS if "--limits" in sys.argv else GROWTH).items():
        if not chosen or shape.__name__ in chosen:
            cells = (measure(binary, shape, size) for size in sizes)
            print(f"| {shape.__name__} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
