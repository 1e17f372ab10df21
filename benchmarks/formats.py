"""Times every reader and exporter on 1 MB and 10 MB of text, and the refusal of an oversized Word file.

python -m benchmarks.formats [--pdf]
"""

import argparse
import io
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import pypdfium2
from PySide6.QtGui import QGuiApplication, QPdfWriter, QTextDocument
from training.markdown_tables import heading, row

from langseam import track
from langseam.formats import EXPORTERS, Source, Work, export, read
from langseam.formats.exporting import render
from langseam.settings import Settings
from langseam_app.samples import SAMPLES

Job = Callable[[], object]
SIZES = (1_000_000, 10_000_000)
ARABIC, LATIN = (SAMPLES[index].path.read_text(encoding="utf-8") for index in (0, 2))
REFUSE = """
import re, sys
from langseam.formats import read
try:
    read(sys.argv[1])
except Exception as error:
    print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1], str(error).split(": ")[-1])
"""


def seconds(job: Job, runs: int) -> float:
    """Returns the mean processor time of `job` over so many `runs`, or those that start in five seconds."""
    start, done = time.process_time(), 0
    while done < runs and time.process_time() - start < 5:
        job()
        done += 1
    return (time.process_time() - start) / done


def both_sizes(small: Job, large: Job) -> tuple[float, float]:
    """Returns the least times of the `small` and `large` jobs, which alternate since speed drifts."""
    small()
    rounds = [(seconds(small, 10), seconds(large, 1))]
    while len(rounds) < 3 and rounds[0][1] < 1:
        rounds.append((seconds(small, 10), seconds(large, 1)))
    return min(each[0] for each in rounds), min(each[1] for each in rounds)


def write_pdf(path: Path, page: str, size: int) -> None:
    """Writes a PDF to `path` that repeats the text of one `page` up to about `size` bytes."""
    QTextDocument(page).print_(QPdfWriter(str(path)))
    document = pypdfium2.PdfDocument.new()
    document.import_pages(pypdfium2.PdfDocument(path.read_bytes()), [0] * round(size / len(page.encode())))
    document.save(path)


def pdf_jobs(folder: Path, size: int) -> dict[str, Job]:
    """Writes PDFs with `size` bytes of text in `folder`, and returns jobs that read them, by label."""
    write_pdf(folder / "a.pdf", LATIN, size)
    write_pdf(folder / "b.pdf", ARABIC, size)
    return {
        "Read PDF": partial(read, folder / "a.pdf"),
        "Read PDF with Arabic": partial(read, folder / "b.pdf"),
    }


def jobs(folder: Path, size: int) -> dict[str, Job]:
    """Writes files with `size` bytes of text in `folder`. Returns the reading and export jobs, by label."""
    text = ARABIC * (size // len(ARABIC.encode()))
    work = Work(Source(text), Settings.of(), track(text))
    lines = [line for line in text.splitlines() if line]
    (folder / "a.txt").write_text(text, encoding="utf-8")
    (folder / "b.txt").write_text(text, encoding="cp1256")
    (folder / "a.srt").write_text(
        "".join(f"{number}\n00:00:01,000 --> 00:00:02,000\n{line}\n\n" for number, line in enumerate(lines)),
        encoding="utf-8",
    )
    for name in ("a.html", "a.docx", "a.json"):
        export(work, folder / name)
    files = {
        "UTF-8": "a.txt",
        "cp1256": "b.txt",
        "HTML": "a.html",
        "DOCX": "a.docx",
        "SRT": "a.srt",
        "saved JSON": "a.json",
    }
    opened = replace(work, source=read(folder / "a.docx"))
    return {
        **{f"Read {label}": partial(read, folder / name) for label, name in files.items()},
        **{f"Write {key}": lambda key=key: list(render(work, key)) for key in EXPORTERS if key != "jsonl"},
        "Write docx, as a copy": lambda: list(render(opened, "docx")),
    }


def time_refusal(folder: Path) -> str:
    """Writes an oversized Word file in `folder`, and describes the time and memory of its refusal."""
    file = io.BytesIO()
    with (
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("word/document.xml", "w") as part,
    ):
        for _ in range(500):
            part.write(b" " * 1_000_000)
    (folder / "large.docx").write_bytes(file.getvalue())
    start = time.perf_counter()
    output = subprocess.check_output([sys.executable, "-c", REFUSE, folder / "large.docx"], text=True)
    kilobytes, cause = output.strip().split(" ", 1)
    took = time.perf_counter() - start
    return (
        f"A DOCX of 500 MB unpacked is refused in {took:.2f} s and {int(kilobytes) / 1e3:.0f} MB ({cause})."
    )


def main() -> None:
    """Runs the benchmark that the command line describes."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--pdf", action="store_true", help="time PDF instead, which alone takes over a minute"
    )
    pdf = parser.parse_args().pdf
    _application = QGuiApplication(["formats", "-platform", "offscreen"])
    with tempfile.TemporaryDirectory() as folder:
        small, large = (
            (pdf_jobs if pdf else jobs)(Path(tempfile.mkdtemp(dir=folder)), size) for size in SIZES
        )
        heading("Job", "1 MB of text", "10 MB", "Growth", "MB/s")
        for name in small:
            short, long = both_sizes(small[name], large[name])
            times = f"{short * 1e3:,.1f} ms", f"{long * 1e3:,.0f} ms"
            row(name, *times, f"{long / short:.1f}×", f"{SIZES[1] / 1e6 / long:.1f}")
        if not pdf:
            print(f"\n{time_refusal(Path(folder))}")


if __name__ == "__main__":
    main()
