"""Times every reader and exporter on 1 MB and 10 MB of text, and the refusal of an oversized Word file.

python -m benchmarks.formats [--pdf | --memory]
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
from xml.sax.saxutils import escape, quoteattr

import pyarrow
import pypdfium2
from pyarrow import parquet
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
MEASURE = """
import re, sys, time
from langseam.formats import read
read(sys.argv[1])
start = time.process_time()
read(sys.argv[2])
print(time.process_time() - start, re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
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


def write_structured(folder: Path, size: int) -> list[Path]:
    """Writes `size` bytes of text in `folder` as XML, e-mail, ASS and Parquet, and returns the paths."""
    lines = [line for line in (LATIN * (size // len(LATIN.encode()))).splitlines() if line]

    def each(pattern: str) -> str:
        return "".join(pattern.format(escape(line), number) for number, line in enumerate(lines))

    words = ("".join(f"<String CONTENT={quoteattr(word)}/><SP/>" for word in line.split()) for line in lines)
    contents = {
        "tei.xml": f"<TEI><text>{each('<p>{}</p>')}</text></TEI>",
        "memory.tmx": f"<tmx>{each('<tu><tuv><seg>{}</seg></tuv></tu>')}</tmx>",
        "alto.xml": f"<alto><TextBlock>{'</TextBlock><TextBlock>'.join(words)}</TextBlock></alto>",
        "posts.xml": f"<posts>{each('<post><text>{}</text><id>{}</id></post>')}</posts>",
        "film.ass": each("Dialogue: 0,0:00:01.00,0:00:02.00,,,0,0,0,,{} {}\n"),
        "mail.mbox": each("From a\nFrom: a@example.org\nDate: 5 Mar 2024 09:30 +0100\n\n{}\n\n"),
    }
    for name, content in contents.items():
        (folder / name).write_text(content, encoding="utf-8")
    parquet.write_table(pyarrow.table({"id": range(len(lines)), "text": lines}), folder / "posts.parquet")
    return [folder / name for name in (*contents, "posts.parquet")]


def print_time_and_memory(folder: Path) -> None:
    """Prints the cost of reading each file of `write_structured`, in a process of its own."""
    files = (write_structured(Path(tempfile.mkdtemp(dir=folder)), size) for size in (10_000, *SIZES))
    heading("Read", "1 MB of text", "10 MB", "Growth", "Peak memory for 1 MB", "For 10 MB")
    for tiny, *paths in zip(*files, strict=True):  # the first only loads the reader
        outputs = (subprocess.check_output([sys.executable, "-c", MEASURE, tiny, path]) for path in paths)
        (short, small), (long, large) = (map(float, output.split()) for output in outputs)
        times = f"{short * 1e3:,.0f} ms", f"{long * 1e3:,.0f} ms", f"{long / short:.1f}×"
        row(f"`{tiny.name}`", *times, f"{small / 1e3:.0f} MB", f"{large / 1e3:.0f} MB")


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
    parser.add_argument("--memory", action="store_true", help="measure XML, e-mail, ASS and Parquet instead")
    arguments = parser.parse_args()
    pdf = arguments.pdf
    _application = QGuiApplication(["formats", "-platform", "offscreen"])
    with tempfile.TemporaryDirectory() as folder:
        if arguments.memory:
            print_time_and_memory(Path(folder))
            return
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
