"""Standard input, tracked as it comes. Each chunk is written once it is final, and then dropped."""

import signal
import sys
import time
from collections.abc import Iterator
from queue import Empty, Queue
from threading import Thread
from typing import NamedTuple

import numpy as np

from langseam.engine import CONTEXT, Chunk, Chunker
from langseam.formats.source import Source
from langseam.mixing import KIND_REACH, Indices, Wording, switch_kinds
from langseam.reports import spreadsheet
from langseam.result import NO_SWITCH, ROW, Result, Rows, merge_continued
from langseam.settings import Settings
from langseam_app.cli.inputs import STDIN, standard_input
from langseam_app.cli.terminal_table import TerminalTable

_PAUSE = 0.05  # seconds that new text waits for more before its provisional switches are shown
_WAITING = ""
_QUOTED = spreadsheet.MAX_CELL + 1  # characters of a span: enough to show that it does not fit its cell
_SIGNALS = (signal.SIGINT, signal.SIGTERM)

Streamed = tuple[bytes, Iterator[bytes]]  # a heading, and the rows as they come


class Arrivals:
    """The pieces of standard input. With `pauses`, _WAITING comes wherever new text has no more behind it.

    A bad byte or Ctrl-C ends the input, and is raised as the block ends, once the rest has been written.
    """

    def __init__(self, encoding: str | None, pauses: bool) -> None:
        self._encoding, self._pauses = encoding, pauses
        self._queue: Queue[str | Exception | None] = Queue(maxsize=4)
        self._error: Exception | None = None
        self._signal = 0

    def __enter__(self) -> "Arrivals":
        self._handlers = [signal.signal(number, self._note) for number in _SIGNALS]
        Thread(target=self._forward, daemon=True).start()
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        for number, handler in zip(_SIGNALS, self._handlers, strict=True):
            signal.signal(number, handler)
        if self._error and not failure:
            raise self._error
        if self._signal:
            sys.exit(128 + self._signal)

    def __iter__(self) -> Iterator[str]:
        unshown_since = None
        while not self._signal:
            try:
                piece = self._queue.get(timeout=_PAUSE)
            except Empty:
                piece = _WAITING
            if not isinstance(piece, str):
                self._error = piece
                return
            if piece:
                yield piece
                unshown_since = unshown_since or time.monotonic()
            due = unshown_since and time.monotonic() >= unshown_since + _PAUSE
            if self._pauses and due and self._queue.empty():
                unshown_since = None
                yield _WAITING

    def _note(self, number: int, _frame: object) -> None:
        if self._signal:  # asked twice, so the output may be blocked
            sys.exit(128 + number)
        self._signal = number

    def _forward(self) -> None:
        try:
            for piece in filter(None, standard_input(self._encoding)):
                self._queue.put(piece)
            self._queue.put(None)
        except Exception as error:
            self._queue.put(error)


def as_csv(settings: Settings, arrivals: Arrivals) -> Streamed:
    found = map(_Switches().taken, _Follower(settings).final(arrivals))
    rows = (
        piece
        for source, result, kinds, base in found
        for piece in spreadsheet.switch_rows(source, result, kinds, (), base)
    )
    return spreadsheet.switch_header(), rows


def spans_as_csv(settings: Settings, arrivals: Arrivals) -> Streamed:
    return spreadsheet.header(spreadsheet.SPAN_COLUMNS), _span_rows(settings, arrivals)


def _span_rows(settings: Settings, arrivals: Arrivals) -> Iterator[bytes]:
    """The last span waits for the next chunk, which may carry it on. Only the start of its text is kept."""
    waiting, head, start = Result(np.empty(0, ROW), (), 0), "", 0

    def cells(text: str, base: int, rows: Rows, end: int) -> Iterator[bytes]:
        return spreadsheet.span_rows(Source(text, STDIN, STDIN), Result(rows, waiting.tags, end), (), base)

    for source, result, base, _ in _Follower(settings).final(arrivals):
        if len(head) < _QUOTED:
            head += source.text[start + len(head) - base : start + _QUOTED - base]
        rows = merge_continued(np.concatenate([waiting.rows, result.rows], dtype=ROW), result.length)
        waiting = Result(rows[-1:], result.tags, result.length)
        if len(rows) > 1:
            yield from cells(head, start, rows[:1], int(rows["start"][1]))
            start = int(rows["start"][-1])
            yield from cells(source.text, base, rows[1:-1], start)
            head = source.text[start - base :][:_QUOTED]
    yield from cells(head, start, waiting.rows, waiting.length)


def as_table(settings: Settings, arrivals: Arrivals, table: TerminalTable) -> Streamed:
    return table.switch_heading(Source("")).encode(), map(str.encode, _table_rows(settings, arrivals, table))


def _table_rows(settings: Settings, arrivals: Arrivals, table: TerminalTable) -> Iterator[str]:
    """Each provisional switch is shown too, once, as soon as the input pauses."""
    follower = _Follower(settings)
    shown: set[tuple[int, int]] = set()
    for piece in arrivals:
        if piece != _WAITING:
            for source, result, base, _ in follower.feed(piece):
                yield from table.switch_rows(source, result, base)
            continue
        source, result, base, _ = follower.tail()
        rows = result.switch_rows
        found = rows[["start", "language"]].tolist()
        new = Result(
            rows[np.array([each not in shown for each in found], np.bool_)], result.tags, result.length
        )
        shown = set(found)
        yield from table.switch_rows(source, new, base, note="(provisional) ")
    yield from table.switch_rows(*follower.tail()[:3])


class _Batch(NamedTuple):
    source: Source  # the text around the rows
    result: Result
    base: int  # the offset of that text
    last: bool


class _Follower:
    """Keeps just enough text to quote and classify the switches still to come."""

    def __init__(self, settings: Settings) -> None:
        self._chunker = Chunker(settings)
        self._text, self._base = "", 0

    def feed(self, piece: str) -> Iterator[_Batch]:
        self._text += piece
        if finished := self._chunker.feed(piece):
            yield self._batch(finished)
            base = finished[-1].end.offset - CONTEXT
            self._text, self._base = self._text[base - self._base :], base

    def tail(self) -> _Batch:
        return self._batch([self._chunker.tail()])

    def final(self, arrivals: Arrivals) -> Iterator[_Batch]:
        for piece in arrivals:
            yield from self.feed(piece)
        yield self.tail()

    def _batch(self, chunks: list[Chunk]) -> _Batch:
        rows = np.concatenate([chunk.rows for chunk in chunks], dtype=ROW)
        result = Result(rows, chunks[-1].tags, chunks[-1].end.offset)
        return _Batch(Source(self._text, STDIN, STDIN), result, self._base, not chunks[-1].final)


class _Switches:
    """Gives each switch its kind. One near a batch's end waits for the next, on which its kind may rest."""

    def __init__(self) -> None:
        self._earlier = np.empty(0, ROW)
        self._written = 0  # the offset up to which switches have been given

    def taken(self, batch: _Batch) -> tuple[Source, Result, Indices, int]:
        source, result, base, last = batch
        first = max(self._earlier["start"].searchsorted(base, "right") - 1, 0)
        rows = self._earlier = np.concatenate([self._earlier[first:], result.rows], dtype=ROW)
        local = Result(rows.copy(), result.tags, result.length - base)
        local.rows["start"] = np.maximum(rows["start"] - base, 0)
        kinds = switch_kinds(Wording(source.text[: local.length]), local)
        end = result.length if last else result.length - KIND_REACH
        switches = rows[rows["before"] > NO_SWITCH]
        due = (switches["start"] >= self._written) & (switches["start"] < end)
        self._written = end
        return source, Result(switches[due], result.tags, result.length), kinds[due], base
