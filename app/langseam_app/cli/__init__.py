"""The `langseam` command.

`commands/` has a file for each subcommand. A subcommand finds its files with `input/`, reads and tracks each
one with `pipeline`, and formats the results with `output/`, for `writers` to write. `batch` does that for
many files, in worker processes. `streaming` does it for one plain text, which it writes while still tracking.

NumPy and Numba are loaded only when a subcommand runs, so that `--help` is quick.
"""

import atexit
import gc
import os
import sys
from pathlib import Path

from langseam.runtime.cleanup import exit_on_signals


def main() -> None:
    """Runs the command that `sys.argv` names, and exits with its status."""
    exit_on_signals()
    # Loading Numba makes many objects and no garbage. Collecting then, and at exit, would slow every run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    from langseam_app.cli.commands import langseam

    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # the caller closed it
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    # Nothing here multiplies large matrices, and starting BLAS's threads slows every run.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    langseam(prog_name="langseam")
