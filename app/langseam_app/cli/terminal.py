"""Standard output and standard error: messages, progress, and text that must stay text."""

import errno
import os
import re
import sys
import time
from collections.abc import Iterator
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
    ProgressBar.clear()
    try:
        click.echo(f"langseam: {printable(message)}", err=True)
    except OSError:  # nobody reads the messages any more, which is no reason to leave the work undone
        _discard(sys.stderr)


def _discard(stream: TextIO) -> None:
    """Python flushes a failed stream again as it exits, and would complain a second time."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def wants_colour() -> bool:
    wanted = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return wanted and (sys.platform != "win32" or _enable_colour_on_windows())


def _enable_colour_on_windows() -> bool:
    """Whether the console obeys ANSI codes. It prints them until it is asked, and an old one cannot."""
    from colorama.winterm import enable_vt_processing

    return bool(enable_vt_processing(sys.stdout.fileno()))


def write_table(content: bytes) -> None:
    """Write text that is already printable, but for its colours."""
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
    write_table(_CONTROLS.sub("\ufffd".encode(), content) if sys.stdout.isatty() else content)


@contextmanager
def announcing_compilation() -> Iterator[None]:
    from langseam.runtime.jit import announce_compiling

    with announce_compiling(
        lambda: say("compiling for this machine, which happens once and takes some seconds")
    ):
        yield


class ProgressBar(ExitStack):
    """A bar that appears on a terminal once work has taken a while, and gives way to any other output."""

    _shown = False

    def __init__(self) -> None:
        super().__init__()
        self._due = time.monotonic() + 1 if sys.stderr.isatty() else float("inf")

    def __enter__(self) -> "ProgressBar":
        self.enter_context(cleaning_up(self.clear))
        return self

    def show(self, done: float) -> None:
        if time.monotonic() >= self._due:
            self._due, ProgressBar._shown = time.monotonic() + 0.1, True
            bar = "#" * int(done * _BAR_WIDTH)
            click.echo(f"\r[{bar:-<{_BAR_WIDTH}}] {done:4.0%}", err=True, nl=False)

    @classmethod
    def clear(cls) -> None:
        if cls._shown:
            cls._shown = False
            click.echo("\r" + " " * (_BAR_WIDTH + 7) + "\r", err=True, nl=False)
