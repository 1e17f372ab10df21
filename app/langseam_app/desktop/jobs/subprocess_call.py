"""Calls a function in a subprocess.

Parsing a large file, or freeing its tree, holds the GIL for tenths of a second, so even in a thread it would
stall the window. Unlike a process from `multiprocessing`, this one does not load the caller's main module,
and never outlives its call.
"""

import pickle
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from langseam.errors import LangseamError
from langseam.runtime.processes import module_command, start_process

if TYPE_CHECKING:
    from langseam.formats.source import Work

LARGE = 200_000  # bytes to parse or characters to write, above which a process is worth starting
Returned = TypeVar("Returned")


def call_in_subprocess(function: Callable[[], Returned], *, awaited: bool = True) -> Returned:
    """Calls `function` in a subprocess, and returns its result or raises its exception.

    Args:
        function: It must pickle, and so must its result.
        awaited: Whether the user is waiting for it. If not, the process runs at low priority.
    """
    call, pipe = pickle.dumps(function), subprocess.PIPE
    command = module_command(__name__)
    with start_process(command, stdin=pipe, stdout=pipe, stderr=None, low_priority=not awaited) as child:
        answer, _ = child.communicate(call)
    if child.returncode:
        raise LangseamError("The work on this file stopped suddenly, perhaps for want of memory.")
    outcome: Returned | Exception = pickle.loads(answer)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def call_in_subprocess_if_large(
    function: Callable[["Work"], Returned], work: "Work", *, awaited: bool = True
) -> Returned:
    """Calls `function` on `work`, in a subprocess if that is large, at low priority unless `awaited`."""
    long = max(len(work.source.text), len(work.source.original or b"")) > LARGE
    return call_in_subprocess(partial(function, work), awaited=awaited) if long else function(work)


def _run_pickled_call() -> None:
    """Runs in the subprocess: reads the pickled function from stdin, and writes its outcome to stdout."""
    try:
        outcome = pickle.load(sys.stdin.buffer)()
    except Exception as error:
        outcome = error
    pickle.dump(outcome, sys.stdout.buffer)


if __name__ == "__main__":
    _run_pickled_call()
