"""Compiles kernels in parallel. Numba compiles one at a time, so other processes fill its cache."""

import pickle
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from tempfile import gettempdir
from typing import Any

from langseam.runtime.cleanup import GRACE, cleaning_up, exit_on_signals
from langseam.runtime.processes import Process, cores, module_command, start_process

Job = tuple[Any, ...]  # a kernel, and then the types of its arguments
_MOST_HELPERS = 5


def _take_jobs(folder: str) -> None:
    """Compile each job in `folder` that no other process has claimed. Making a folder claims a job."""
    for number, (name, types) in enumerate(pickle.loads(Path(folder, "jobs").read_bytes())):
        with suppress(FileExistsError):
            Path(folder, str(number)).mkdir()
            resolve_name(name).compile(types)


def compile_together(jobs: Sequence[Job]) -> None:
    """Compile `jobs`, the slowest of which should come first, in this process and in helper processes.

    A job that fails is compiled later, when its kernel is called.
    """
    with suppress(OSError):
        _compile_with_helpers(
            [(f"{kernel.__module__}:{kernel.__name__}", tuple(types)) for kernel, *types in jobs]
        )


def _compile_with_helpers(named: list[tuple[str, tuple[Any, ...]]]) -> None:
    folder = Path(gettempdir(), f"langseam-{secrets.token_hex(8)}")
    helpers: list[Process] = []

    def clean_up() -> None:
        _stop(helpers)
        shutil.rmtree(folder, ignore_errors=True)

    with cleaning_up(clean_up):
        folder.mkdir(0o700)
        (folder / "jobs").write_bytes(pickle.dumps(named))
        for _ in range(min(cores() - 1, _MOST_HELPERS)):
            helpers.append(start_process(module_command(__name__, str(folder))))
        _take_jobs(str(folder))
        # A plain wait holds a lock, and `_stop` could then not see from a signal handler that a helper ended.
        while any(helper.poll() is None for helper in helpers):
            time.sleep(0.01)


def _stop(helpers: Sequence[Process]) -> None:
    for helper in helpers:
        helper.terminate()
    deadline = time.monotonic() + GRACE
    for helper in helpers:
        with suppress(subprocess.TimeoutExpired):
            helper.wait(max(deadline - time.monotonic(), 0))
        helper.kill()


if __name__ == "__main__":
    exit_on_signals()
    _take_jobs(sys.argv[1])
