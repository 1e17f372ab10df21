"""Interrupts the `langseam` command many times, and counts what goes wrong. It needs Linux.

python -m benchmarks.interrupts [--runs 100] [--load N] [--start-method spawn] [--compiling]

Each run is `track`, `mark` or `check` on a folder of large files. It is ended at a random moment by Ctrl-C
(SIGINT to its process group), by SIGTERM, or by a reader that closes its pipe after one line.
"""

import argparse
import os
import random
import select
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, suppress
from itertools import cycle, islice
from pathlib import Path

from langseam_app.samples import SAMPLES

FAULTS = ("hangs", "tracebacks", "wrong exit statuses", "leftover files", "leftover processes")
CASES = (
    ("track texts -f conllu", "pipe"),
    ("track texts -f json -o out/all.json", "SIGINT"),
    ("mark tables -o out/", "SIGINT"),
    ("check pages -o out/all.json", "SIGINT"),
    ("track texts -f json -o out/", "SIGTERM"),
    ("check pages -f jsonl", "pipe"),
    ("mark pages -o out/", "SIGTERM"),
    ("track texts -f conllu", "SIGINT"),
    ("check pages -o out/all.csv", "SIGTERM"),
)
WARM_UP = ("track texts/0.txt -f conllu", "check pages/0.html", "mark tables/0.csv -o a.csv")
# The line on standard error says that Python is up. Until then, no program can handle a signal.
LAUNCHER = """
import multiprocessing, os, sys
from langseam_app.cli import main
if method := sys.argv.pop(1):
    multiprocessing.set_start_method(method)
os.write(2, b"\\n")
main()
"""
# A busy process ends when its input does, so it cannot outlive this one.
BUSY = "import select\nwhile not select.select([0], [], [], 0)[0]: sum(range(10**6))"
FILES, FILE_BYTES = 60, 350_000
PATIENCE = 30  # seconds that a run may take to end
COMPILING = 15  # the most seconds before a run that compiles is interrupted
LONGEST_START = 600  # seconds until the first line, which may have to wait for the compiler


def write_inputs(folder: Path) -> None:
    """Fills `folder` with the texts, tables and pages that the commands read."""
    lines = [line for line in SAMPLES[2].path.read_text("utf-8").replace('"', "").splitlines() if line]
    lines *= FILE_BYTES // len("".join(lines).encode()) + 1
    contents = {
        "texts/{}.txt": "\n".join(lines),
        "tables/{}.csv": "text\n" + "".join(f'"{line}"\n' for line in lines),
        "pages/{}.html": '<html lang="en"><meta charset="utf-8">' + "".join(f"<p>{line}" for line in lines),
    }
    for name, content in contents.items():
        (folder / name).parent.mkdir()
        for number in range(FILES):
            (folder / name.format(number)).write_text(content, "utf-8")


def duration(folder: Path, arguments: str) -> float:
    """Returns the seconds that `langseam` takes with these `arguments` in `folder`, uninterrupted."""
    command, start = [sys.executable, "-m", "langseam_app.cli", *arguments.split()], time.monotonic()
    (folder / "out").mkdir(exist_ok=True)
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True, timeout=LONGEST_START)
    return time.monotonic() - start


def live_processes(group: int) -> list[str]:
    """Returns the ids of the processes in a process `group`, apart from zombies."""
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, _, its_group = path.read_text().rpartition(")")[2].split()[:3]
            found += [path.parent.name] * (int(its_group) == group and state != "Z")
    return found


def interrupt_run(
    folder: Path, command: str, how: str, delay: float, options: argparse.Namespace
) -> list[str] | None:
    """Starts one run and interrupts it. Returns its FAULTS, or None if it finished before its signal.

    Args:
        folder: The working folder, which holds the inputs.
        command: The arguments of `langseam`.
        how: "SIGINT", "SIGTERM" or "pipe".
        delay: The seconds from Python's start until the signal.
        options: This benchmark's command line.
    """
    for name in ("out", "tmp", "kernels"):
        shutil.rmtree(folder / name, ignore_errors=True)
        (folder / name).mkdir()
    environment = os.environ | {"TMPDIR": str(folder / "tmp"), "LANGSEAM_HOME": str(folder / "home")}
    environment |= {"LANGSEAM_KERNELS": str(folder / "kernels")} if options.compiling else {}
    errors, faults = folder / "errors", []
    with errors.open("wb") as log:
        process = subprocess.Popen(
            [sys.executable, "-c", LAUNCHER, options.start_method, *command.split()],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE if how == "pipe" else subprocess.DEVNULL,
            stderr=log,
            process_group=0,
            # A shell's background job ignores Ctrl-C, and would pass that on.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
    try:
        if process.stdout:
            select.select([process.stdout], [], [], LONGEST_START)
            process.stdout.close()
        else:
            while not errors.stat().st_size and process.poll() is None:
                time.sleep(0.005)
            time.sleep(delay)
            if process.poll() == 0:
                return None
            os.killpg(process.pid, signal.SIGINT) if how == "SIGINT" else process.terminate()
        # A process that is already shutting down is ended by the signal itself. A shell shows no difference.
        expected = (0,) if how == "pipe" else (128 + signal.Signals[how], -signal.Signals[how])
        faults += ["wrong exit statuses"] * (process.wait(PATIENCE) not in expected)
        deadline = time.monotonic() + 3
        while live_processes(process.pid) and time.monotonic() < deadline:
            time.sleep(0.05)
        faults += ["leftover processes"] * bool(live_processes(process.pid))
    except subprocess.TimeoutExpired:
        faults.append("hangs")
    finally:
        if live_processes(process.pid):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    leftovers = [*folder.glob("tmp/*"), *folder.glob("out/**/*.tmp"), *folder.glob("kernels/*.tmp*")]
    return (
        faults + ["leftover files"] * bool(leftovers) + ["tracebacks"] * (b"Traceback" in errors.read_bytes())
    )


def main() -> None:
    """Interrupts the runs, prints the counts of faults, and exits with 1 if there were any."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--load", type=int, default=os.cpu_count(), help="busy processes to run meanwhile")
    parser.add_argument("--start-method", choices=["fork", "spawn"], default="")
    parser.add_argument("--compiling", action="store_true", help="start each run with no compiled kernels")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng, counts, done = random.Random(options.seed), Counter[str](), 0
    cases = [case for case in CASES if not (options.compiling and case[1] == "pipe")]
    with tempfile.TemporaryDirectory() as name, ExitStack() as busy:
        write_inputs(Path(name))
        for arguments in () if options.compiling else WARM_UP:
            duration(Path(name), arguments)
        for _ in range(options.load):
            busy.enter_context(subprocess.Popen([sys.executable, "-c", BUSY], stdin=subprocess.PIPE))
        latest = {
            each: COMPILING if options.compiling else duration(Path(name), each) for each in dict(cases)
        }
        for arguments, how in islice(cycle(cases), 2 * options.runs):  # some finish before their signal
            delay = rng.uniform(0.02, 0.8 * latest[arguments])
            faults = interrupt_run(Path(name), arguments, how, delay, options)
            if faults is None:
                latest[arguments] = delay  # the load has fallen
                continue
            if faults:
                print(f"{arguments}, {how}: {', '.join(faults)}", flush=True)
            counts.update(faults)
            if (done := done + 1) == options.runs:
                break
    print(f"{done} runs interrupted, at a load average of {os.getloadavg()[1]:.1f}")
    print(", ".join(f"{fault}: {counts[fault]}" for fault in FAULTS))
    sys.exit(any(counts[fault] for fault in FAULTS))


if __name__ == "__main__":
    main()
