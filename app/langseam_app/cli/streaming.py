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
from langseam.segmentation import Indices, SegmentedText
from langseam.settings import Settings
from langseam.span_context import SPAN_COUNTS, count_spans, joined_counts
from langseam.switch_kinds import KIND_REACH, classify_switches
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

    def locally(self, rows: Rows) -> tuple[SegmentedText, Result]:
        """Returns the batch's text and a result with these `rows`, whose offsets count from its start."""
        local = Result(rows.copy(), self.result.tags, self.result.length - self.base)
        local.rows["start"] = np.maximum(rows["start"] - self.base, 0)
        return SegmentedText(self.source.text[: local.length]), local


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
    return csv_tables.span_header(), _span_rows(tracker, pieces)


def _span_rows(tracker: StreamTracker, pieces: Iterable[str]) -> Iterator[bytes]:
    """Yields the CSV rows of the spans.

    A span is held back until `KIND_REACH` characters have followed it, since they may decide its role. Of a
    span that outlasts its batch, only the counts and the start of the text are kept.
    """
    rows, counts = np.empty(0, ROW), np.empty(0, SPAN_COUNTS)
    due = counted_to = 0  # the index of the first row that is not written, and how far words are counted
    due_text = ""
    for batch in tracker.final_batches(pieces):
        source, result, base, is_last = batch
        gone = max(int(rows["start"].searchsorted(base, "right")) - 1, 0)
        rows = merge_continued(np.concatenate([rows[gone:], result.rows], dtype=ROW), result.length)
        if not len(rows):
            continue
        due, counts = due - gone, counts[gone:]
        limit = result.length if is_last else result.length - KIND_REACH
        new = count_spans(*batch.locally(rows), counted_to - base, limit - base)
        counts = np.append(joined_counts(counts, new[: len(counts)]), new[len(counts) :])
        counted_to, edges = limit, np.append(rows["start"], result.length)
        if len(due_text) < _QUOTED:
            due_text += source.text[edges[due] + len(due_text) - base : edges[due] + _QUOTED - base]
        if (held := int(edges.searchsorted(limit, "right")) - 1) > due:
            for first, last, text, offset in (
                (due, due + 1, due_text, edges[due]),
                (due + 1, held, source.text, base),
            ):
                spans = Result(rows[first:last], result.tags, edges[last])
                yield from csv_tables.counted_span_rows(
                    Source(text, name=tracker.name), spans, counts[first:last], (), offset
                )
            due, due_text = held, source.text[edges[held] - base :][:_QUOTED]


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
        rows = np.concatenate([self._earlier[first:], result.rows], dtype=ROW)
        rows = self._earlier = merge_continued(rows, result.length)
        kinds = classify_switches(*batch.locally(rows)).kinds
        end = result.length if is_last else result.length - KIND_REACH
        switches = rows[rows["before"] > NO_SWITCH]
        due = (switches["start"] >= self._written) & (switches["start"] < end)
        self._written = end
        return source, Result(switches[due], result.tags, result.length), kinds[due], base
