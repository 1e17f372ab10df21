"""Reads standard input: all at once, or piece by piece as it arrives."""

import codecs
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from queue import Empty, Queue
from threading import Thread
from typing import AnyStr

from langseam.errors import FileError
from langseam.formats.registry import MAX_FILE_BYTES
from langseam.runtime.cleanup import exit_now

WAITING = ""

_PAUSE = 0.05  # seconds to wait for more text before reporting a pause
_READ_SIZE = 1 << 20  # bytes
_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class StdinReader:
    """Iterates over standard input in pieces of text, which a background thread reads.

    The empty piece `WAITING` is yielded repeatedly while no more text is available. Use the reader in a
    `with` block. An undecodable byte, Ctrl-C or SIGTERM ends the iteration normally, so that the caller can
    write its last rows. The error or the exit then follows at the end of the block.

    Args:
        encoding: The encoding of the input. None means UTF-8.
    """

    def __init__(self, encoding: str | None) -> None:
        self._encoding = encoding
        self._queue: Queue[str | Exception | None] = Queue(maxsize=4)
        self._error: Exception | None = None
        self._signal = 0

    def __enter__(self) -> "StdinReader":
        self._handlers = [signal.signal(number, self._on_signal) for number in _SIGNALS]
        Thread(target=self._read_into_queue, daemon=True).start()
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        for number, handler in zip(_SIGNALS, self._handlers, strict=True):
            signal.signal(number, handler)
        if self._error and not failure:
            raise self._error
        if self._signal:
            sys.exit(128 + self._signal)

    def __iter__(self) -> Iterator[str]:
        unshown_since = None  # when the first text since the last `WAITING` came
        while not self._signal:
            try:
                piece = self._queue.get(timeout=_PAUSE)
            except Empty:
                piece = WAITING
            if not isinstance(piece, str):
                self._error = piece
                return
            if piece:
                yield piece
                unshown_since = unshown_since or time.monotonic()
            due = not unshown_since or time.monotonic() >= unshown_since + _PAUSE
            if due and self._queue.empty():
                unshown_since = None
                yield WAITING

    def _on_signal(self, number: int, _frame: object) -> None:
        if self._signal:  # a second signal: the output may be blocked, so do not wait for it
            exit_now(128 + number)
        self._signal = number

    def _read_into_queue(self) -> None:
        try:
            for piece in filter(None, decode_pieces(self._encoding)):
                self._queue.put(piece)
            self._queue.put(None)
        except Exception as error:
            self._queue.put(error)


def read_bytes() -> bytes:
    """Returns all of standard input, undecoded. Raises `FileError` past the size limit for files."""
    return b"".join(_within_limit(_blocks()))


def read_text(encoding: str | None) -> str:
    """Returns all of standard input, decoded from `encoding` or UTF-8. Raises `FileError` past the limit."""
    return "".join(_within_limit(decode_pieces(encoding)))


def decode_pieces(encoding: str | None) -> Iterator[str]:
    """Yields the text of standard input as it arrives, decoded from `encoding`, or from UTF-8 if it is None.

    A character may be split between two reads. At an undecodable byte, the text before it is yielded, and
    then `FileError` is raised.
    """
    name = codecs.lookup(encoding or "utf-8").name
    decoder = codecs.getincrementaldecoder("utf-8-sig" if name == "utf-8" else name)()
    line = 1
    for block in chain(_blocks(), [b""]):
        state = decoder.getstate()
        try:
            piece = decoder.decode(block, final=not block)
        except UnicodeError as error:
            decoder.setstate(state)
            yield (piece := "".join(_decode_until_error(decoder, block)))
            line += piece.count("\n")
            raise FileError(
                f"standard input: line {line:,} is not valid {name}: give its encoding with --encoding"
            ) from error
        line += piece.count("\n")
        yield piece


def _decode_until_error(decoder: codecs.IncrementalDecoder, block: bytes) -> Iterator[str]:
    with suppress(UnicodeError):
        for index in range(len(block)):
            yield decoder.decode(block[index : index + 1])


def _blocks() -> Iterator[bytes]:
    try:
        while block := os.read(sys.stdin.fileno(), _READ_SIZE):
            yield block
    except OSError as error:
        raise FileError(f"standard input: cannot read: {error.strerror}") from error


def _within_limit(pieces: Iterator[AnyStr]) -> Iterator[AnyStr]:
    size = 0
    for piece in pieces:
        if (size := size + len(piece)) > MAX_FILE_BYTES:
            raise FileError(
                f"standard input: past the limit of {MAX_FILE_BYTES / 1e6:,.0f} MB: "
                "for plain text of any length, use --format csv"
            )
        yield piece
