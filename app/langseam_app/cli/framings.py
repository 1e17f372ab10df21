"""What `track` writes for each input, and how the outputs for several go together in one file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import click

from langseam.formats.exporting import render
from langseam.formats.exports import csv_tables, curves
from langseam.formats.exports.batches import word_batches
from langseam.formats.exports.row_templates import as_json, encoded_json, json_objects
from langseam.formats.source import Work
from langseam_app.cli.terminal_table import TerminalTable

SHARED = ("table", "csv", "json", "jsonl", "conllu")  # the formats that can hold several texts

Objects = Callable[[Work, str], Iterable[str]]  # batches of JSON objects, with this separator within each


class Request(NamedTuple):
    """What the user asked `track` for."""

    format: str
    listed: str  # switches, spans, words, curves or summary
    by: str | None  # what groups the summary
    colour: bool


class Framing(NamedTuple):
    """How a text is written, and what goes round and between several."""

    body: Callable[[Work], Iterable[bytes]]
    opening: bytes = b""
    between: bytes = b""
    closing: bytes = b""
    is_saved_work: bool = False  # so it must be able to find its original


def alone(request: Request) -> Framing:
    """For a file that holds one text."""
    format, listed, by, colour = request
    if format == "table":
        return Framing(partial(_encoded, getattr(TerminalTable(colour, by), listed)))
    if format == "csv" and listed in ("summary", "curves"):
        sheet = _one_sheet(request, ())
        return Framing(partial(_after, sheet.opening, sheet.body))
    if format == "csv":
        return Framing(partial(render, format="csv" if listed == "switches" else listed))
    if listed in ("switches", "spans"):
        return Framing(partial(render, format=format), is_saved_work=format in ("json", "jsonl"))
    if listed == "curves":
        raise click.UsageError(f"--curves comes as csv, not as {format}")
    if format not in ("json", "jsonl"):
        raise click.UsageError(f"--{listed} comes as table, csv, json or jsonl, not as {format}")
    if listed == "summary" and not by:
        return Framing(partial(_lines, partial(_summaries, None)))
    objects: Objects = _words if listed == "words" else partial(_summaries, by)
    return Framing(partial(_array if format == "json" else _lines, objects))


def together(request: Request, fields: Iterable[str]) -> Framing:
    """For a file that holds several texts. `fields` are those that any of them may have."""
    if request.format == "csv":
        return _one_sheet(request, [*fields])
    single = alone(request)
    return {
        "table": single._replace(between=b"\n"),
        "json": single._replace(opening=b"[\n", between=b",", closing=b"]\n"),
    }.get(request.format, single)


def _one_sheet(request: Request, fields: Sequence[str]) -> Framing:
    _, listed, by, _ = request
    if listed == "summary":
        return Framing(partial(csv_tables.summary_rows, by=by), csv_tables.summary_header(by))
    if listed == "curves":
        return Framing(_curves, curves.HEADER)
    if listed == "switches":
        return Framing(partial(_rows, listed, fields), csv_tables.switch_header(fields))
    columns = csv_tables.SPAN_COLUMNS if listed == "spans" else csv_tables.WORD_COLUMNS
    return Framing(partial(_rows, listed, fields), csv_tables.header(columns, fields))


def _rows(listed: str, fields: Sequence[str], work: Work) -> Iterator[bytes]:
    if listed == "switches":
        return csv_tables.switch_rows(work.source, work.corrected, work.kinds, fields)
    if listed == "spans":
        return csv_tables.span_rows(work.source, work.corrected, fields)
    return csv_tables.word_rows(work, fields)


def _curves(work: Work) -> Iterator[bytes]:
    return curves.curve_rows(work.source, work.settings)


def _after(header: bytes, rows: Callable[[Work], Iterable[bytes]], work: Work) -> Iterable[bytes]:
    return [header, *rows(work)]


def _encoded(lines: Callable[[Work], Iterable[str]], work: Work) -> Iterator[bytes]:
    return map(str.encode, lines(work))


def _lines(objects: Objects, work: Work) -> Iterator[bytes]:
    return (encoded_json(batch + "\n") for batch in objects(work, "\n"))


def _array(objects: Objects, work: Work) -> Iterator[bytes]:
    yield b"["
    for index, batch in enumerate(objects(work, ",\n")):
        yield encoded_json((",\n" if index else "\n") + batch)
    yield b"\n]\n"


def _words(work: Work, separator: str) -> Iterator[str]:
    source = work.source
    for batch in word_batches(source.wording, work.corrected):
        names = [source.name] * len(batch.word)
        yield json_objects({"source": names, **batch._asdict(), **source.places(batch.start)}, separator)


def _summaries(by: str | None, work: Work, separator: str) -> Iterator[str]:
    summaries = [
        {
            "source": work.source.name,
            **({"by": by, "group": group} if by else {}),
            "switches": summary.switches,
            "kinds": summary.kinds,
            "shares": [share._asdict() for share in summary.shares],
            "measures": [measure._asdict() for measure in summary.measures],
        }
        for group, summary in work.summaries(by).items()
    ]
    yield separator.join(map(as_json, summaries))
