"""Writes to standard output and standard error: results, messages and progress.

Control characters in a file's name or text are never passed to a terminal, which would obey them.
"""

import errno
import os
import re
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TextIO

import click

from langseam.errors import FileError
from langseam.formats.shared.safe_text import printable
from langseam.runtime.cleanup import cleaning_up

# The control characters that an export may hold raw, in UTF-8. A terminal obeys them.
_CONTROLS = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]|\r(?!\n)|\xc2[\x80-\x9f]")
_BAR_WIDTH = 30


def say(message: str) -> None:
    """Prints `message` on standard error, after the program's name."""
    ProgressBar.clear()
    try:
        click.echo(f"langseam: {printable(message)}", err=True)
    except OSError:  # standard error is closed, but the work can still be finished
        _discard(sys.stderr)


def _discard(stream: TextIO) -> None:
    """Points a failed stream at the null device, or Python would report the failure again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def wants_colour() -> bool:
    """Returns whether standard output is a terminal that shows colours, and NO_COLOR is not set."""
    is_allowed = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return is_allowed and (sys.platform != "win32" or _enable_colour_on_windows())


def _enable_colour_on_windows() -> bool:
    """Asks the console to obey ANSI codes, and returns whether it does. An old console cannot."""
    from colorama.winterm import enable_vt_processing

    return bool(enable_vt_processing(sys.stdout.fileno()))


def write_table(content: bytes) -> None:
    """Writes `content` to standard output unchanged. It must hold no control codes but for our colours."""
    ProgressBar.clear()
    try:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
    except OSError as error:
        _discard(sys.stdout)
        # Windows reports a closed pipe as an invalid argument.
        if error.errno == errno.EPIPE or (error.errno == errno.EINVAL and sys.platform == "win32"):
            raise BrokenPipeError from error
        raise FileError(f"standard output: cannot write: {error.strerror}") from error


def write_export(content: bytes) -> None:
    """Writes `content` to standard output. For a terminal, control characters are replaced by U+FFFD."""
    write_table(_CONTROLS.sub("\ufffd".encode(), content) if sys.stdout.isatty() else content)


@contextmanager
def announcing_compilation() -> Iterator[None]:
    """Prints a message, once, if a kernel has to be compiled within the `with` block."""
    from langseam.runtime.jit import announce_compiling

    with announce_compiling(
        lambda: say("compiling for this machine, which happens once and takes some seconds")
    ):
        yield


class ProgressBar(ExitStack):
    """A bar on standard error that appears after a second, if that is a terminal. Other output erases it."""

    _shown = False

    def __init__(self) -> None:
        super().__init__()
        self._due = time.monotonic() + 1 if sys.stderr.isatty() else float("inf")

    def __enter__(self) -> "ProgressBar":
        self.enter_context(cleaning_up(self.clear))
        return self

    def show(self, done: float) -> None:
        """Draws the bar at the fraction `done`, from 0 to 1, at most ten times a second."""
        if time.monotonic() >= self._due:
            self._due, ProgressBar._shown = time.monotonic() + 0.1, True
            bar = "#" * int(done * _BAR_WIDTH)
            click.echo(f"\r[{bar:-<{_BAR_WIDTH}}] {done:4.0%}", err=True, nl=False)

    @classmethod
    def clear(cls) -> None:
        """Erases the bar, if one is shown."""
        if cls._shown:
            cls._shown = False
            click.echo("\r" + " " * (_BAR_WIDTH + 7) + "\r", err=True, nl=False)


def print_lines(lines: Iterable[object]) -> None:
    """Writes each of `lines` to standard output, with its control characters replaced."""
    write_table("".join(printable(str(line)) + "\n" for line in lines).encode())
