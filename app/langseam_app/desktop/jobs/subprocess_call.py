"""Calls a function in a process of its own.

Parsing a large file, or freeing its tree, holds the GIL for tenths of a second, so no thread can hide it.
Unlike multiprocessing's, this process does not load the caller's main module, and never outlives its call.
"""

import os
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
_UNAWAITED = "unawaited"
Returned = TypeVar("Returned")


def give_way() -> None:
    """Let every other process go first. On Windows, only the one that starts this can see to that."""
    if sys.platform != "win32":
        os.nice(10)


def giving_way() -> int:
    """The `creationflags` of a process that will `give_way`."""
    if sys.platform == "win32":
        return subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NO_WINDOW
    return 0


def call_apart(function: Callable[[], Returned], *, awaited: bool = True) -> Returned:
    """`function` and its outcome must pickle. What it raises is raised here."""
    child = subprocess.run(
        [sys.executable, "-P", "-m", __name__, *([] if awaited else [_UNAWAITED])],
        input=pickle.dumps(function),
        stdout=subprocess.PIPE,
        check=False,
        creationflags=0 if awaited else giving_way(),
    )
    if child.returncode:
        raise LangseamError("The work on this file stopped suddenly, perhaps for want of memory.")
    outcome: Returned | Exception = pickle.loads(child.stdout)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def call_apart_if_long(
    function: Callable[["Work"], Returned], work: "Work", *, awaited: bool = True
) -> Returned:
    long = max(len(work.source.text), len(work.source.original or b"")) > LARGE
    return call_apart(partial(function, work), awaited=awaited) if long else function(work)


def _answer() -> None:
    if _UNAWAITED in sys.argv:
        give_way()
    try:
        outcome = pickle.load(sys.stdin.buffer)()
    except Exception as error:
        outcome = error
    pickle.dump(outcome, sys.stdout.buffer)


if __name__ == "__main__":
    _answer()
