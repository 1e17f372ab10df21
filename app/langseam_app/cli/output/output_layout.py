"""Chooses what `track` writes for each input, and how the outputs of several inputs are joined in a file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import click

from langseam.formats import EXPORTERS, format_of
from langseam.formats.exporting import render
from langseam.formats.exports import csv_tables, curves, sentence_table, summary_tables, token_list
from langseam.formats.exports.batches import word_batches
from langseam.formats.exports.chart import chart
from langseam.formats.exports.row_templates import encode_json, json_objects
from langseam.formats.grouping import Grouping
from langseam.formats.source import Work
from langseam.formats.summarising import GroupedSummary
from langseam_app.cli.output.grouped_output import GROUPED_LISTINGS, Grouped, group, grouped_objects
from langseam_app.cli.output.terminal_table import TerminalTable

# The formats that can hold several texts.
MULTI_TEXT_FORMATS = ("table", "csv", "json", "jsonl", "conllu", "tokens", "lince")
CHART = "svg"

Subject = Any  # what is written: a `Work`, or for a listing that is grouped, a `Grouped`
Body = Callable[[Subject], Iterable[bytes]]
JsonBatches = Callable[[Subject, str], Iterable[str]]  # yields batches of objects, joined by the separator


class Request(NamedTuple):
    """The kind of output that the user asked `track` for."""

    format: str
    listing: str  # switches, spans, words, curves, or one of `GROUPED_LISTINGS`
    grouping: Grouping
    colour: bool
    languages: tuple[str, ...] | None = None  # lang1 and lang2, for the format lince


class OutputLayout(NamedTuple):
    """The parts of an output file: a body for each text, and the bytes before, between and after them."""

    body: Body
    opening: bytes = b""
    between: bytes = b""
    closing: bytes = b""
    is_saved_work: bool = False  # if so, the path of the original must be valid from the output's folder
    group: Callable[[Work], Grouped] | None = None  # makes what `body` takes, if that is not the work itself


def for_one_text(request: Request) -> OutputLayout:
    """Returns the layout of a file with one text. Raises `UsageError` if the `request` has no such form."""
    format, listing, grouping, colour, languages = request
    if listing in GROUPED_LISTINGS:
        return OutputLayout(_grouped_body(request), group=partial(group, listing, grouping))
    if format == "table":
        return OutputLayout(partial(_encode, getattr(TerminalTable(colour), listing)))
    if format == "csv" and listing == "curves":
        return OutputLayout(partial(_with_header, curves.HEADER, _curve_rows))
    if format == "csv":
        return OutputLayout(partial(render, format="csv" if listing == "switches" else listing))
    if listing == "curves":
        raise click.UsageError(f"--curves comes as csv, not as {format}")
    if format == CHART:
        raise click.UsageError(f"a chart shows the summary, and not --{listing}")
    if format == "lince" and listing == "switches":
        return OutputLayout(partial(token_list.with_lince_labels, languages=languages))
    if listing in ("switches", "spans"):
        return OutputLayout(partial(render, format=format), is_saved_work=format in ("json", "jsonl"))
    return OutputLayout(_json_body(request, _word_objects))


def _grouped_body(request: Request) -> Body:
    format, listing, grouping, colour, _ = request
    if format == "table":
        return partial(_encode, getattr(TerminalTable(colour), listing))
    if format == "csv" and listing == "sentences":
        return sentence_table.sentence_table
    if format == "csv":
        layout = _csv_layout(request, ())
        return partial(_with_header, layout.opening, layout.body)
    if listing == "summary" and format == CHART:
        return _chart
    if listing == "summary" and format == "json" and not grouping.by:
        return partial(_json_lines, grouped_objects)
    return _json_body(request, grouped_objects)


def _json_body(request: Request, objects: JsonBatches) -> Body:
    if request.format not in ("json", "jsonl"):
        forms = (
            "table, csv, json, jsonl or svg" if request.listing == "summary" else "table, csv, json or jsonl"
        )
        raise click.UsageError(f"--{request.listing} comes as {forms}, not as {request.format}")
    return partial(_json_array if request.format == "json" else _json_lines, objects)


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
    _, listing, grouping, *_ = request
    if listing in GROUPED_LISTINGS:
        by = grouping.by
        grouped: dict[str, tuple[Body, bytes]] = {
            "summary": (summary_tables.summary_rows, summary_tables.summary_header(by)),
            "phrases": (summary_tables.phrase_rows, summary_tables.phrase_header(by)),
            "sentences": (
                partial(sentence_table.sentence_rows, fields=fields),
                sentence_table.sentence_header(fields, by),
            ),
        }
        return OutputLayout(*grouped[listing], group=partial(group, listing, grouping))
    if listing == "curves":
        return OutputLayout(_curve_rows, curves.HEADER)
    headers = {
        "switches": csv_tables.switch_header,
        "spans": csv_tables.span_header,
        "words": csv_tables.word_header,
    }
    return OutputLayout(partial(_csv_rows, listing, fields), headers[listing](fields))


def _csv_rows(listing: str, fields: Sequence[str], work: Work) -> Iterator[bytes]:
    if listing == "switches":
        return csv_tables.switch_rows(work.source, work.corrected, work.kinds, fields)
    if listing == "spans":
        return csv_tables.span_rows(work, fields)
    return csv_tables.word_rows(work, fields)


def _curve_rows(work: Work) -> Iterator[bytes]:
    return curves.curve_rows(work.source, work.settings)


def _chart(summary: GroupedSummary) -> list[bytes]:
    return [chart(summary)]


def _with_header(header: bytes, rows: Body, subject: Subject) -> Iterable[bytes]:
    return [header, *rows(subject)]


def _encode(lines: Callable[[Subject], Iterable[str]], subject: Subject) -> Iterator[bytes]:
    return map(str.encode, lines(subject))


def _json_lines(objects: JsonBatches, subject: Subject) -> Iterator[bytes]:
    return (encode_json(batch + "\n") for batch in objects(subject, "\n"))


def _json_array(objects: JsonBatches, subject: Subject) -> Iterator[bytes]:
    yield b"["
    for index, batch in enumerate(objects(subject, ",\n")):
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


def extension_of(format: str) -> str:
    """Returns the extension of a file in the output `format`."""
    return EXPORTERS[format].extensions[0] if format in EXPORTERS else ".svg" if format == CHART else ".txt"


def infer_format(output: str | None, formats: set[str]) -> str:
    """Returns the format that the output's extension implies, or raises `UsageError`.

    Args:
        output: The output file, or None for standard output. That, a text file and a name with no extension
            get "table".
        formats: Those that the command can write: keys of `EXPORTERS`, and perhaps `CHART`.
    """
    if output is None or Path(output).suffix.lower() in ("", ".txt", ".text"):
        return "table"
    if (
        format := CHART if Path(output).suffix.lower() == ".svg" else format_of(output, EXPORTERS)
    ) in formats:
        return format
    known = dict.fromkeys(extension_of(key) for key in (*EXPORTERS, CHART) if key in formats)
    raise click.UsageError(
        f"{output}: unknown kind of file: end its name with one of .txt, {', '.join(known)}, or give --format"
    )
