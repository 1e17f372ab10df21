"""Starts helper processes: for compiling kernels, and for the window's slow reading and writing.

Only the command line's workers start otherwise, by forking, so that they share the loaded profiles.
"""

import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress

Process = subprocess.Popen[bytes]

_NICENESS = 10


def cores() -> int:
    """The number of processor cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def module_command(name: str, *arguments: str) -> tuple[str, ...]:
    """The command that runs the module `name` with `arguments`. The packaged application knows it too."""
    return sys.executable, "-P", "-m", name, *arguments


def start_process(
    command: Sequence[str],
    *,
    stdin: int = subprocess.DEVNULL,
    stdout: int = subprocess.DEVNULL,
    stderr: int | None = subprocess.DEVNULL,
    low_priority: bool = False,
) -> Process:
    """Start a Python process that imports modules from the same places as this one.

    Args:
        command: The command, usually from `module_command`.
        stdin: As for `subprocess.Popen`. By default the process has no input.
        stdout: Likewise. By default its output is discarded.
        stderr: Likewise.
        low_priority: Whether it gives way to other processes, as nobody is waiting for it.
    """
    flags = 0
    if sys.platform == "win32" and low_priority:
        flags = subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NO_WINDOW
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    process = subprocess.Popen(
        command, stdin=stdin, stdout=stdout, stderr=stderr, env=environment, creationflags=flags
    )
    if sys.platform != "win32" and low_priority:
        with suppress(OSError):  # it has ended already
            os.setpriority(os.PRIO_PROCESS, process.pid, os.getpriority(os.PRIO_PROCESS, 0) + _NICENESS)
    return process
