"""The `langseam` command. Each subcommand loads NumPy and Numba only when it runs."""

import atexit
import gc
import os
import sys
from pathlib import Path

from langseam.runtime.cleanup import exit_on_signals


def main() -> None:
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
