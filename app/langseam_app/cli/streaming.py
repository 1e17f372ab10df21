"""Tracks plain text as it arrives. Each chunk's rows are written once they are final, and then dropped."""

import os
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from langseam.engine import CONTEXT, Chunk, Chunker
from langseam.formats.exports import csv_tables
from langseam.formats.source import Source
from langseam.result import NO_SWITCH, ROW, Result, Rows, merge_continued
from langseam.runtime.safe_write import growing_file
from langseam.segmentation import KIND_REACH, Indices, SegmentedText, switch_kinds
from langseam.settings import Settings
from langseam_app.cli.batch import JobResult
from langseam_app.cli.input.files import STDIN, Input, load
from langseam_app.cli.input.stdin import WAITING, StdinReader
from langseam_app.cli.output.output_layout import Request
from langseam_app.cli.output.terminal_table import TerminalTable
from langseam_app.cli.overlapping import run_overlapped
from langseam_app.cli.pipeline import Pipeline
from langseam_app.cli.terminal import ProgressBar
from langseam_app.cli.writers import stdout_writer

_PIECE = 1 << 19  # characters of a file that are tracked at a time
_QUOTED = csv_tables.MAX_CELL + 1  # characters kept of a span: one more than a CSV cell holds

HeadingAndRows = tuple[bytes, Iterator[bytes]]  # a heading, and the rows as they come


def stream_stdin(pipeline: Pipeline, request: Request, output: str | None, jobs: int | None) -> None:
    """Tracks standard input until it ends, and writes the rows as they become known.

    Args:
        pipeline: Gives the settings and the encoding.
        request: Switches as a table or CSV, or spans as CSV.
        output: The file, or None for standard output.
        jobs: The most cores to use.
    """
    with growing_file(output) if output else nullcontext(stdout_writer(request.format)) as write:
        pipeline.warm_up()
        tracker = StreamTracker(pipeline.settings, STDIN, jobs)
        with StdinReader(pipeline.reading.get("encoding")) as reader:
            if request.listing == "spans":
                heading, rows = _spans_as_csv(tracker, reader)
            elif request.format == "csv":
                heading, rows = _switches_as_csv(tracker, reader)
            else:
                pieces = filter(None, reader) if output else reader  # a file gets no provisional rows
                heading, rows = _as_table(tracker, pieces, TerminalTable(request.colour))
            # An existing file is not replaced until there is a row, or the input has ended without error.
            if not (output and os.path.isfile(output)):  # noqa: PTH113
                write(heading)
                heading = b""
            for piece in rows:
                write(heading + piece)
                heading = b""
        write(heading)


def stream_file(pipeline: Pipeline, jobs: int | None, input_file: Input, _is_only_input: bool) -> JobResult:
    """Reads a plain text file, and returns its switches as CSV rows that are tracked as they are written.

    With its first two arguments bound, this is a `batch.Job`.

    Args:
        pipeline: Gives the settings and the reading options.
        jobs: The most cores to use.
        input_file: The file.
    """
    source = load(input_file.path, **pipeline.reading)
    pipeline.warm_up()

    def pieces() -> Iterator[str]:
        with ProgressBar() as progress:
            for start in range(0, len(source.text), _PIECE):
                yield source.text[start : start + _PIECE]
                progress.show(start / len(source.text))

    heading, rows = _switches_as_csv(StreamTracker(pipeline.settings, source.name, jobs), pieces())
    return JobResult(chain([heading], rows), [], source.origin)


class _Batch(NamedTuple):
    """The rows of one or more chunks. `is_last` is true for the rest of the text, after the final chunks."""

    source: Source  # the text around the rows
    result: Result
    base: int  # the offset of that text
    is_last: bool


class StreamTracker:
    """Tracks a text that comes in pieces, and keeps only enough of it to quote and classify new switches.

    Args:
        settings: The tracker and its parameters.
        name: The text's name in the output.
        jobs: The most cores to use.
    """

    def __init__(self, settings: Settings, name: str, jobs: int | None) -> None:
        self.name, self._jobs = name, jobs
        self._chunker = Chunker(settings)
        self._text, self._base = "", 0

    def feed(self, piece: str) -> _Batch | None:
        """Adds `piece` to the text. Returns the rows of the chunks that it made final, or None."""
        self._text += piece
        if not (finished := self._chunker.feed(piece)):
            return None
        batch, base = self._batch(finished), finished[-1].end.offset - CONTEXT
        self._text, self._base = self._text[base - self._base :], base
        return batch

    def tail(self) -> _Batch:
        """Returns the rows after the last final chunk, as they would be if the text ended here."""
        return self._batch([self._chunker.tail()])

    def final_batches(self, pieces: Iterable[str]) -> Iterator[_Batch]:
        """Feeds all `pieces`, and yields each batch as it becomes final, with the tail last."""
        yield from filter(None, run_overlapped(partial(map, self.feed), pieces, self._jobs))
        yield self.tail()

    def _batch(self, chunks: list[Chunk]) -> _Batch:
        rows = np.concatenate([chunk.rows for chunk in chunks], dtype=ROW)
        result = Result(rows, chunks[-1].tags, chunks[-1].end.offset)
        return _Batch(Source(self._text, name=self.name), result, self._base, not chunks[-1].final)


def _switches_as_csv(tracker: StreamTracker, pieces: Iterable[str]) -> HeadingAndRows:
    rows = (
        piece
        for source, result, kinds, base in map(_SwitchClassifier().classify, tracker.final_batches(pieces))
        for piece in csv_tables.switch_rows(source, result, kinds, (), base)
    )
    return csv_tables.switch_header(), rows


def _spans_as_csv(tracker: StreamTracker, pieces: Iterable[str]) -> HeadingAndRows:
    return csv_tables.header(csv_tables.SPAN_COLUMNS), _span_rows(tracker, pieces)


def _span_rows(tracker: StreamTracker, pieces: Iterable[str]) -> Iterator[bytes]:
    """Yields the CSV rows of the spans.

    The last span of a batch is held back, since the next batch may continue it. Only the start of its text is
    kept.
    """
    open_span, span_text, start = Result(np.empty(0, ROW), (), 0), "", 0

    def csv_rows(text: str, base: int, rows: Rows, end: int) -> Iterator[bytes]:
        return csv_tables.span_rows(
            Source(text, name=tracker.name), Result(rows, open_span.tags, end), (), base
        )

    for source, result, base, _ in tracker.final_batches(pieces):
        if len(span_text) < _QUOTED:
            span_text += source.text[start + len(span_text) - base : start + _QUOTED - base]
        rows = merge_continued(np.concatenate([open_span.rows, result.rows], dtype=ROW), result.length)
        open_span = Result(rows[-1:], result.tags, result.length)
        if len(rows) > 1:
            yield from csv_rows(span_text, start, rows[:1], int(rows["start"][1]))
            start = int(rows["start"][-1])
            yield from csv_rows(source.text, base, rows[1:-1], start)
            span_text = source.text[start - base :][:_QUOTED]
    yield from csv_rows(span_text, start, open_span.rows, open_span.length)


def _as_table(tracker: StreamTracker, pieces: Iterable[str], table: TerminalTable) -> HeadingAndRows:
    return table.switch_heading(Source("")).encode(), map(str.encode, _table_rows(tracker, pieces, table))


def _table_rows(tracker: StreamTracker, pieces: Iterable[str], table: TerminalTable) -> Iterator[str]:
    """Yields the rows of the final switches, and each provisional switch once, when the input pauses."""
    shown: set[tuple[int, int]] = set()
    is_new = False
    for piece in pieces:
        if batch := tracker.feed(piece):
            yield from table.switch_rows(batch.source, batch.result, batch.base)
        if piece == WAITING and is_new:
            source, result, base, _ = tracker.tail()
            rows = result.switch_rows
            found = rows[["start", "language"]].tolist()
            unshown = rows[np.array([each not in shown for each in found], np.bool_)]
            shown = set(found)
            yield from table.switch_rows(
                source, Result(unshown, result.tags, result.length), base, "(provisional) "
            )
        is_new = piece != WAITING
    tail = tracker.tail()
    yield from table.switch_rows(tail.source, tail.result, tail.base)


class _SwitchClassifier:
    """Finds the kind of each switch in a stream of batches.

    A switch's kind depends on up to `KIND_REACH` characters after it. So a switch that is nearer than that to
    the end of its batch is held back until the next batch.
    """

    def __init__(self) -> None:
        self._earlier = np.empty(0, ROW)
        self._written = 0  # the offset up to which switches have been returned

    def classify(self, batch: _Batch) -> tuple[Source, Result, Indices, int]:
        """Takes the next `batch`. Returns its text, the switches now due, their kinds and its offset."""
        source, result, base, is_last = batch
        first = max(self._earlier["start"].searchsorted(base, "right") - 1, 0)
        rows = self._earlier = np.concatenate([self._earlier[first:], result.rows], dtype=ROW)
        local = Result(rows.copy(), result.tags, result.length - base)
        local.rows["start"] = np.maximum(rows["start"] - base, 0)
        kinds = switch_kinds(SegmentedText(source.text[: local.length]), local)
        end = result.length if is_last else result.length - KIND_REACH
        switches = rows[rows["before"] > NO_SWITCH]
        due = (switches["start"] >= self._written) & (switches["start"] < end)
        self._written = end
        return source, Result(switches[due], result.tags, result.length), kinds[due], base
