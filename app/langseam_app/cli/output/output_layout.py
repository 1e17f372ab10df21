"""Chooses what `track` writes for each input, and how the outputs of several inputs are joined in a file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click

from langseam.formats import EXPORTERS, format_of
from langseam.formats.exporting import render
from langseam.formats.exports import csv_tables, curves
from langseam.formats.exports.batches import word_batches
from langseam.formats.exports.row_templates import as_json, encode_json, json_objects
from langseam.formats.source import Work
from langseam_app.cli.output.terminal_table import TerminalTable

MULTI_TEXT_FORMATS = ("table", "csv", "json", "jsonl", "conllu")  # the formats that can hold several texts

JsonBatches = Callable[[Work, str], Iterable[str]]  # yields batches of JSON objects, joined by the separator


class Request(NamedTuple):
    """The kind of output that the user asked `track` for."""

    format: str
    listing: str  # switches, spans, words, curves or summary
    by: str | None  # the field by which the summary is grouped
    colour: bool


class OutputLayout(NamedTuple):
    """The parts of an output file: a body for each text, and the bytes before, between and after them."""

    body: Callable[[Work], Iterable[bytes]]
    opening: bytes = b""
    between: bytes = b""
    closing: bytes = b""
    is_saved_work: bool = False  # if so, the path of the original must be valid from the output's folder


def for_one_text(request: Request) -> OutputLayout:
    """Returns the layout of a file with one text. Raises `UsageError` if the `request` has no such form."""
    format, listing, by, colour = request
    if format == "table":
        return OutputLayout(partial(_encode, getattr(TerminalTable(colour, by), listing)))
    if format == "csv" and listing in ("summary", "curves"):
        layout = _csv_layout(request, ())
        return OutputLayout(partial(_with_header, layout.opening, layout.body))
    if format == "csv":
        return OutputLayout(partial(render, format="csv" if listing == "switches" else listing))
    if listing in ("switches", "spans"):
        return OutputLayout(partial(render, format=format), is_saved_work=format in ("json", "jsonl"))
    if listing == "curves":
        raise click.UsageError(f"--curves comes as csv, not as {format}")
    if format not in ("json", "jsonl"):
        raise click.UsageError(f"--{listing} comes as table, csv, json or jsonl, not as {format}")
    if listing == "summary" and not by:
        return OutputLayout(partial(_json_lines, partial(_summary_objects, None)))
    objects: JsonBatches = _word_objects if listing == "words" else partial(_summary_objects, by)
    return OutputLayout(partial(_json_array if format == "json" else _json_lines, objects))


def for_several_texts(request: Request, fields: Iterable[str]) -> OutputLayout:
    """Returns the layout of a file that combines several texts.

    Args:
        request: Its format must be one of `MULTI_TEXT_FORMATS`.
        fields: The fields, such as speaker or time, that any of the texts may have. CSV has a column for
            each.
    """
    if request.format == "csv":
        return _csv_layout(request, [*fields])
    single = for_one_text(request)
    return {
        "table": single._replace(between=b"\n"),
        "json": single._replace(opening=b"[\n", between=b",", closing=b"]\n"),
    }.get(request.format, single)


def _csv_layout(request: Request, fields: Sequence[str]) -> OutputLayout:
    _, listing, by, _ = request
    if listing == "summary":
        return OutputLayout(partial(csv_tables.summary_rows, by=by), csv_tables.summary_header(by))
    if listing == "curves":
        return OutputLayout(_curve_rows, curves.HEADER)
    if listing == "switches":
        return OutputLayout(partial(_csv_rows, listing, fields), csv_tables.switch_header(fields))
    opening = (
        csv_tables.header(csv_tables.SPAN_COLUMNS, fields)
        if listing == "spans"
        else csv_tables.word_header(fields)
    )
    return OutputLayout(partial(_csv_rows, listing, fields), opening)


def _csv_rows(listing: str, fields: Sequence[str], work: Work) -> Iterator[bytes]:
    if listing == "switches":
        return csv_tables.switch_rows(work.source, work.corrected, work.kinds, fields)
    if listing == "spans":
        return csv_tables.span_rows(work.source, work.corrected, fields)
    return csv_tables.word_rows(work, fields)


def _curve_rows(work: Work) -> Iterator[bytes]:
    return curves.curve_rows(work.source, work.settings)


def _with_header(header: bytes, rows: Callable[[Work], Iterable[bytes]], work: Work) -> Iterable[bytes]:
    return [header, *rows(work)]


def _encode(lines: Callable[[Work], Iterable[str]], work: Work) -> Iterator[bytes]:
    return map(str.encode, lines(work))


def _json_lines(objects: JsonBatches, work: Work) -> Iterator[bytes]:
    return (encode_json(batch + "\n") for batch in objects(work, "\n"))


def _json_array(objects: JsonBatches, work: Work) -> Iterator[bytes]:
    yield b"["
    for index, batch in enumerate(objects(work, ",\n")):
        yield encode_json((",\n" if index else "\n") + batch)
    yield b"\n]\n"


def _word_objects(work: Work, separator: str) -> Iterator[str]:
    source = work.source
    for batch in word_batches(work):
        names = [source.name] * len(batch.word)
        origins = [each or None for each in batch.origin]
        yield json_objects(
            {"source": names, **batch._asdict(), "origin": origins, **source.places(batch.start)}, separator
        )


def _summary_objects(by: str | None, work: Work, separator: str) -> Iterator[str]:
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


def infer_format(output: str | None, formats: set[str]) -> str:
    """Returns the format that the output's extension implies, or raises `UsageError`.

    Args:
        output: The output file, or None for standard output. That, a text file and a name with no extension
            get "table".
        formats: The keys of `EXPORTERS` that the command can write.
    """
    if output is None or Path(output).suffix.lower() in ("", ".txt", ".text"):
        return "table"
    if (format := format_of(output, EXPORTERS)) in formats:
        return format
    known = dict.fromkeys(each.extensions[0] for key, each in EXPORTERS.items() if key in formats)
    raise click.UsageError(
        f"{output}: unknown kind of file: end its name with one of .txt, {', '.join(known)}, or give --format"
    )
