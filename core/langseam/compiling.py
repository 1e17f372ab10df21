"""Compiles kernels on several cores. Numba does one at a time, so other processes fill its cache."""

import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from typing import Any

Job = tuple[Any, ...]  # a kernel, and then the types of its arguments
_MOST_HELPERS = 5


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def start_module(name: str, *arguments: str) -> "subprocess.Popen[bytes]":
    """Run a module of this library in a silent process, which finds it where this one did."""
    silence, environment = subprocess.DEVNULL, os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-P", "-m", name, *arguments]
    return subprocess.Popen(command, stdin=silence, stdout=silence, stderr=silence, env=environment)


def _take_jobs(folder: str) -> None:
    """Do each job that no other process has claimed."""
    for number, (name, types) in enumerate(pickle.loads(Path(folder, "jobs").read_bytes())):
        with suppress(FileExistsError):
            Path(folder, str(number)).mkdir()
            resolve_name(name).compile(types)


def compile_together(jobs: Sequence[Job]) -> None:
    """Give the longest first. Whatever fails here is left to be compiled when it is called."""
    named = [(f"{kernel.__module__}:{kernel.__name__}", tuple(types)) for kernel, *types in jobs]
    with suppress(OSError), TemporaryDirectory() as folder, ExitStack() as helpers:
        Path(folder, "jobs").write_bytes(pickle.dumps(named))
        for _ in range(min(cores() - 1, _MOST_HELPERS)):
            helpers.enter_context(start_module(__name__, folder))
        _take_jobs(folder)


if __name__ == "__main__":
    _take_jobs(sys.argv[1])
