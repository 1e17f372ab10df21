"""Times the `langseam` command as a whole process, start-up included.

python benchmarks/command_line.py SETS [--large {outputs,files,100MB,1GB}]

SETS is the folder of labelled sets, whose texts are repeated only where a size needs more than they hold.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from report import heading, row
from scoring import read

import langseam
from langseam.runtime.parallel_compile import cores
from langseam.trackers.registry import TRACKERS

LANGSEAM = Path(sys.executable).with_name("langseam")
SIZES = {"Tweet": 140, "Page": 3_000, "10 MB": 10_000_000}
OUTPUTS = (
    "FILE -f csv",
    "- -f csv",
    "FILE",
    "FILE -f json",
    "FILE -f csv --spans",
    "FILE -f csv --words",
    "FILE --summary",
)


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s"


def run(*arguments: object, stdin: object = subprocess.DEVNULL) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(
        [LANGSEAM, *map(str, arguments)], stdin=stdin, stdout=subprocess.DEVNULL
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"langseam {arguments} failed")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def best(*arguments: object) -> Cost:
    return min(run(*arguments) for _ in range(2))


def write(path: Path, text: bytes, size: int) -> Path:
    with path.open("wb") as file:
        file.writelines([text] * (size // len(text)))
        file.write(text[: size % len(text)].decode(errors="ignore").encode())
    return path


def by_tracker(folder: Path, text: bytes, sizes: dict[str, int]) -> None:
    heading("Tracker", *sizes, "Peak memory")
    paths = [write(folder / f"{size}.txt", text, size) for size in sizes.values()]
    for tracker in TRACKERS:
        costs = [
            (best if size < 1e6 else run)("track", path, "-f", "csv", "--tracker", tracker)
            for path, size in zip(paths, sizes.values(), strict=True)
        ]
        row(tracker, *costs, f"{costs[-1].megabytes:.0f} MB")


def beside_library(folder: Path, text: bytes, size: int) -> None:
    path, costs = write(folder / "large.txt", text, size), []
    for output in OUTPUTS:  # first, since a child's peak memory starts from its parent's
        with path.open("rb") as file:
            costs.append(
                run("track", *(path if each == "FILE" else each for each in output.split()), stdin=file)
            )
    whole = path.read_text(encoding="utf-8")
    langseam.track(whole[:1000])
    start = time.perf_counter()
    switches = len(langseam.track(whole).switch_rows)
    floor = time.perf_counter() - start
    heading(
        f"{size / 1e6:.0f} MB with {switches:,} switches",
        "Time",
        "MB/s",
        "Times the library's",
        "Peak memory",
    )
    row("`langseam.track`, after start-up", f"{floor:.2f} s", f"{size / 1e6 / floor:.1f}", "1", "")
    for output, cost in zip(OUTPUTS, costs, strict=True):
        speed, ratio = f"{size / 1e6 / cost.seconds:.1f}", f"{cost.seconds / floor:.2f}"
        row(f"`track {output}`", cost, speed, ratio, f"{cost.megabytes:,.0f} MB")


def many_files(folder: Path, text: bytes, count: int, size: int) -> None:
    (folder := folder / str(size)).mkdir()
    for number, start in zip(range(count), cycle(range(0, len(text) - size, size))):
        (folder / f"{number}.txt").write_bytes(text[start : start + size].decode(errors="ignore").encode())
    one, every = (run("track", folder, "-f", "csv", "--jobs", jobs) for jobs in (1, cores()))
    gain = one.seconds / every.seconds
    row(f"{count:,} files of {size // 1000:,} kB", f"{one} on one core, {every} on {cores()}: {gain:.2f}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path)
    parser.add_argument(
        "--large", choices=("outputs", "files", "100MB", "1GB"), help="time one job of minutes instead"
    )
    options = parser.parse_args()
    paths = sorted(options.sets.glob("*/*.jsonl.xz"))
    text = "\n\n".join(
        each["text"] for path in paths if "scrambled" not in path.name for each in read(path)
    ).encode()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run("track", write(folder / "warm.txt", text, 100_000))
        if options.large == "outputs":
            beside_library(folder, text, 100_000_000)
            return
        if options.large == "100MB":
            by_tracker(folder, text, {"100 MB": 100_000_000})
            return
        heading("Job", "Cost")
        if options.large == "1GB":
            with write(folder / "huge.txt", text, 1_000_000_000).open("rb") as file:
                cost = run("track", "-", "-f", "csv", stdin=file)
            row("1 GB from standard input", f"{cost}, {cost.megabytes:.0f} MB")
        elif options.large == "files":
            many_files(folder, text, 1000, 300_000)
        else:
            row("`langseam --help`", best("--help"))
            many_files(folder, text, 1000, 3_000)
            many_files(folder, text, 1000, 100_000)
            by_tracker(folder, text, SIZES)


if __name__ == "__main__":
    main()
