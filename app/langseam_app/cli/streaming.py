"""Standard input, tracked as it comes. Each chunk is written once it is final, and then dropped."""

import time
from collections.abc import Iterator
from queue import Empty, Queue
from threading import Thread

import numpy as np

from langseam.engine import Chunk, Chunker
from langseam.formats.snippets import WIDTH
from langseam.formats.source import Source
from langseam.reports import spreadsheet
from langseam.result import ROW, Result, Rows, merge_continued
from langseam.settings import Settings
from langseam_app.cli.inputs import STDIN, standard_input
from langseam_app.cli.table import Table

_PAUSE = 0.05  # seconds that new text waits for more before its provisional switches are shown
_WAITING = ""


def as_csv(settings: Settings, encoding: str | None) -> Iterator[bytes]:
    yield spreadsheet.header(spreadsheet.SWITCH_COLUMNS)
    follower = _Follower(settings)
    for source, result, base in follower.final(standard_input(encoding)):
        yield from spreadsheet.switch_rows(source, result, (), base)


def spans_as_csv(settings: Settings, encoding: str | None) -> Iterator[bytes]:
    """The last span waits for the next chunk, which may carry it on. Only the start of its text is kept."""
    yield spreadsheet.header(spreadsheet.SPAN_COLUMNS)
    waiting, head, start = Result(np.empty(0, ROW), (), 0), "", 0

    def cells(text: str, base: int, rows: Rows, end: int) -> Iterator[bytes]:
        return spreadsheet.span_rows(Source(text, STDIN, STDIN), Result(rows, waiting.tags, end), (), base)

    for source, result, base in _Follower(settings).final(standard_input(encoding)):
        if len(head) < spreadsheet.MAX_CELL:
            head += source.text[start + len(head) - base : start + spreadsheet.MAX_CELL - base]
        rows = merge_continued(np.concatenate([waiting.rows, result.rows], dtype=ROW), result.length)
        waiting = Result(rows[-1:], result.tags, result.length)
        if len(rows) > 1:
            yield from cells(head, start, rows[:1], int(rows["start"][1]))
            start = int(rows["start"][-1])
            yield from cells(source.text, base, rows[1:-1], start)
            head = source.text[start - base :][: spreadsheet.MAX_CELL]
    yield from cells(head, start, waiting.rows, waiting.length)


def as_table(settings: Settings, encoding: str | None, table: Table, live: bool) -> Iterator[bytes]:
    """A `live` table also shows each provisional switch, once, as soon as the input pauses."""
    yield table.switch_heading(Source("")).encode()
    follower = _Follower(settings)
    shown: set[tuple[int, int]] = set()
    for piece in _with_pauses(standard_input(encoding)) if live else filter(None, standard_input(encoding)):
        if piece != _WAITING:
            for batch in follower.feed(piece):
                yield from map(str.encode, table.switch_rows(*batch))
            continue
        source, result, base = follower.tail()
        rows = result.switch_rows
        found = rows[["start", "language"]].tolist()
        new = Result(
            rows[np.array([each not in shown for each in found], np.bool_)], result.tags, result.length
        )
        shown = set(found)
        yield from map(str.encode, table.switch_rows(source, new, base, note="(provisional) "))
    yield from map(str.encode, table.switch_rows(*follower.tail()))


Batch = tuple[Source, Result, int]  # switches, with the text around them and its offset


class _Follower:
    """Keeps just enough text to quote the words on each side of the switches still to come."""

    def __init__(self, settings: Settings) -> None:
        self._chunker = Chunker(settings)
        self._text, self._base = "", 0

    def feed(self, piece: str) -> Iterator[Batch]:
        self._text += piece
        if finished := self._chunker.feed(piece):
            yield self._batch(finished)
            base = finished[-1].end.offset - WIDTH - 1
            self._text, self._base = self._text[base - self._base :], base

    def tail(self) -> Batch:
        return self._batch([self._chunker.tail()])

    def final(self, pieces: Iterator[str]) -> Iterator[Batch]:
        for piece in pieces:
            yield from self.feed(piece)
        yield self.tail()

    def _batch(self, chunks: list[Chunk]) -> Batch:
        rows = np.concatenate([chunk.rows for chunk in chunks], dtype=ROW)
        return (
            Source(self._text, STDIN, STDIN),
            Result(rows, chunks[-1].tags, chunks[-1].end.offset),
            self._base,
        )


def _with_pauses(pieces: Iterator[str]) -> Iterator[str]:
    """The pieces, with _WAITING wherever there is new text and no more has arrived."""
    queue: Queue[str | Exception | None] = Queue(maxsize=4)
    Thread(target=_forward, args=(pieces, queue), daemon=True).start()
    due = None
    while True:
        try:
            piece = queue.get(timeout=None if due is None else max(due - time.monotonic(), 0))
        except Empty:
            due = None
            yield _WAITING
            continue
        if piece is None:
            return
        if isinstance(piece, Exception):
            raise piece
        yield piece
        due = due or time.monotonic() + _PAUSE


def _forward(pieces: Iterator[str], queue: Queue[str | Exception | None]) -> None:
    try:
        for piece in filter(None, pieces):
            queue.put(piece)
        queue.put(None)
    except Exception as error:
        queue.put(error)
