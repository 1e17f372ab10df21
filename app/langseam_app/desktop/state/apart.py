"""Calls a function in a process of its own.

Parsing a large file, or freeing its tree, holds the GIL for tenths of a second, so no thread can hide it.
Unlike multiprocessing's, this process does not load the caller's main module, and never outlives its call.
"""

import pickle
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from langseam.errors import LangseamError

if TYPE_CHECKING:
    from langseam.formats.source import Work

LARGE = 200_000  # bytes to parse or characters to write, above which a process is worth starting
Returned = TypeVar("Returned")


def call_apart(function: Callable[[], Returned]) -> Returned:
    """`function` and its outcome must pickle. What it raises is raised here."""
    command = [sys.executable, "-P", "-m", __name__]
    child = subprocess.run(command, input=pickle.dumps(function), stdout=subprocess.PIPE, check=False)
    if child.returncode:
        raise LangseamError("The work on this file stopped suddenly, perhaps for want of memory.")
    outcome: Returned | Exception = pickle.loads(child.stdout)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def call_apart_if_long(function: Callable[["Work"], Returned], work: "Work") -> Returned:
    long = max(len(work.source.text), len(work.source.original or b"")) > LARGE
    return call_apart(partial(function, work)) if long else function(work)


def _answer() -> None:
    try:
        outcome = pickle.load(sys.stdin.buffer)()
    except Exception as error:
        outcome = error
    pickle.dump(outcome, sys.stdout.buffer)


if __name__ == "__main__":
    _answer()
