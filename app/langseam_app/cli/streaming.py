"""Plain text, tracked as it comes. Each chunk is written once it is final, and then dropped."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from langseam.engine import CONTEXT, Chunk, Chunker
from langseam.formats.exports import csv_tables
from langseam.formats.source import Source
from langseam.result import NO_SWITCH, ROW, Result, Rows, merge_continued
from langseam.segmentation import KIND_REACH, Indices, Wording, switch_kinds
from langseam.settings import Settings
from langseam_app.cli.arrivals import WAITING
from langseam_app.cli.overlapping import overlapped
from langseam_app.cli.terminal_table import TerminalTable

_QUOTED = csv_tables.MAX_CELL + 1  # characters of a span: enough to show that it does not fit its cell

Streamed = tuple[bytes, Iterator[bytes]]  # a heading, and the rows as they come


class _Batch(NamedTuple):
    source: Source  # the text around the rows
    result: Result
    base: int  # the offset of that text
    last: bool


class Follower:
    """Keeps just enough text to quote and classify the switches still to come."""

    def __init__(self, settings: Settings, name: str, jobs: int | None) -> None:
        self.name, self._jobs = name, jobs
        self._chunker = Chunker(settings)
        self._text, self._base = "", 0

    def feed(self, piece: str) -> _Batch | None:
        self._text += piece
        if not (finished := self._chunker.feed(piece)):
            return None
        batch, base = self._batch(finished), finished[-1].end.offset - CONTEXT
        self._text, self._base = self._text[base - self._base :], base
        return batch

    def tail(self) -> _Batch:
        return self._batch([self._chunker.tail()])

    def final(self, pieces: Iterable[str]) -> Iterator[_Batch]:
        yield from filter(None, overlapped(partial(map, self.feed), pieces, self._jobs))
        yield self.tail()

    def _batch(self, chunks: list[Chunk]) -> _Batch:
        rows = np.concatenate([chunk.rows for chunk in chunks], dtype=ROW)
        result = Result(rows, chunks[-1].tags, chunks[-1].end.offset)
        return _Batch(Source(self._text, name=self.name), result, self._base, not chunks[-1].final)


def switches_as_csv(follower: Follower, pieces: Iterable[str]) -> Streamed:
    rows = (
        piece
        for source, result, kinds, base in map(_Switches().taken, follower.final(pieces))
        for piece in csv_tables.switch_rows(source, result, kinds, (), base)
    )
    return csv_tables.switch_header(), rows


def spans_as_csv(follower: Follower, pieces: Iterable[str]) -> Streamed:
    return csv_tables.header(csv_tables.SPAN_COLUMNS), _span_rows(follower, pieces)


def _span_rows(follower: Follower, pieces: Iterable[str]) -> Iterator[bytes]:
    """The last span waits for the next chunk, which may carry it on. Only the start of its text is kept."""
    waiting, head, start = Result(np.empty(0, ROW), (), 0), "", 0

    def cells(text: str, base: int, rows: Rows, end: int) -> Iterator[bytes]:
        return csv_tables.span_rows(
            Source(text, name=follower.name), Result(rows, waiting.tags, end), (), base
        )

    for source, result, base, _ in follower.final(pieces):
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


def as_table(follower: Follower, pieces: Iterable[str], table: TerminalTable) -> Streamed:
    return table.switch_heading(Source("")).encode(), map(str.encode, _table_rows(follower, pieces, table))


def _table_rows(follower: Follower, pieces: Iterable[str], table: TerminalTable) -> Iterator[str]:
    """Each provisional switch is shown too, once, as soon as the input pauses."""
    shown: set[tuple[int, int]] = set()
    is_new = False
    for piece in pieces:
        if batch := follower.feed(piece):
            yield from table.switch_rows(*batch[:3])
        if piece == WAITING and is_new:
            source, result, base, _ = follower.tail()
            rows = result.switch_rows
            found = rows[["start", "language"]].tolist()
            unshown = rows[np.array([each not in shown for each in found], np.bool_)]
            shown = set(found)
            yield from table.switch_rows(
                source, Result(unshown, result.tags, result.length), base, "(provisional) "
            )
        is_new = piece != WAITING
    yield from table.switch_rows(*follower.tail()[:3])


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
