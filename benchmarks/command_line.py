"""Times the `langseam` command as a whole process, start-up included.

python -m benchmarks.command_line SETS [--large {outputs,files,100MB,1GB}]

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

from training.markdown_tables import heading, row
from training.metrics import read

import langseam
from langseam.runtime.processes import cores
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
    """The wall-clock time and the peak memory of one process."""

    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s"


def run(*arguments: object, stdin: object = subprocess.DEVNULL) -> Cost:
    """Runs `langseam` with the `arguments`, reading from `stdin`, and returns its cost."""
    start = time.perf_counter()
    with subprocess.Popen(
        [LANGSEAM, *map(str, arguments)], stdin=stdin, stdout=subprocess.DEVNULL
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"langseam {arguments} failed")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def best_of_two(*arguments: object) -> Cost:
    """Returns the cost of the faster of two runs with these `arguments`."""
    return min(run(*arguments) for _ in range(2))


def write_repeated(path: Path, text: bytes, size: int) -> Path:
    """Fills the file at `path` with `size` bytes by repeating `text`, and returns the path."""
    with path.open("wb") as file:
        file.writelines([text] * (size // len(text)))
        file.write(text[: size % len(text)].decode(errors="ignore").encode())
    return path


def time_trackers(folder: Path, text: bytes, sizes: dict[str, int]) -> None:
    """Prints each tracker's time on `text` at the named `sizes`, with files written in `folder`."""
    heading("Tracker", *sizes, "Peak memory")
    paths = [write_repeated(folder / f"{size}.txt", text, size) for size in sizes.values()]
    for tracker in TRACKERS:
        costs = [
            (best_of_two if size < 1e6 else run)("track", path, "-f", "csv", "--tracker", tracker)
            for path, size in zip(paths, sizes.values(), strict=True)
        ]
        row(tracker, *costs, f"{costs[-1].megabytes:.0f} MB")


def time_outputs(folder: Path, text: bytes, size: int) -> None:
    """Prints the cost of each of OUTPUTS beside the library's, on `size` bytes of `text` in `folder`."""
    path, costs = write_repeated(folder / "large.txt", text, size), []
    for output in OUTPUTS:  # before this process grows: a child's peak memory includes its parent's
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


def time_many_files(folder: Path, text: bytes, count: int, size: int) -> None:
    """Prints the time on one core and on all, for `count` files in `folder` of `size` bytes of `text`."""
    (folder := folder / str(size)).mkdir()
    for number, start in zip(range(count), cycle(range(0, len(text) - size, size))):
        (folder / f"{number}.txt").write_bytes(text[start : start + size].decode(errors="ignore").encode())
    one, every = (run("track", folder, "-f", "csv", "--jobs", jobs) for jobs in (1, cores()))
    gain = one.seconds / every.seconds
    row(f"{count:,} files of {size // 1000:,} kB", f"{one} on one core, {every} on {cores()}: {gain:.2f}×")


def main() -> None:
    """Runs the benchmark that the command line describes."""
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
        run("track", write_repeated(folder / "warm.txt", text, 100_000))
        if options.large == "outputs":
            time_outputs(folder, text, 100_000_000)
            return
        if options.large == "100MB":
            time_trackers(folder, text, {"100 MB": 100_000_000})
            return
        heading("Job", "Cost")
        if options.large == "1GB":
            with write_repeated(folder / "huge.txt", text, 1_000_000_000).open("rb") as file:
                cost = run("track", "-", "-f", "csv", stdin=file)
            row("1 GB from standard input", f"{cost}, {cost.megabytes:.0f} MB")
        elif options.large == "files":
            time_many_files(folder, text, 1000, 300_000)
        else:
            row("`langseam --help`", best_of_two("--help"))
            time_many_files(folder, text, 1000, 3_000)
            time_many_files(folder, text, 1000, 100_000)
            time_trackers(folder, text, SIZES)


if __name__ == "__main__":
    main()
