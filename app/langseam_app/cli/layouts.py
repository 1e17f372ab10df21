"""What `track` writes for each input, and how the outputs for several go together in one file."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import click
import numpy as np

from langseam.formats.records import WORD_FIELDS, word_batches
from langseam.formats.saved.writing import encoded
from langseam.formats.source import Work
from langseam.formats.writing import render
from langseam.reports import curves, spreadsheet
from langseam_app.cli.table import Table

SHARED = ("table", "csv", "json", "jsonl", "conllu")  # the formats that can hold several texts

_dumps = json.JSONEncoder(ensure_ascii=False).encode


class Listing(NamedTuple):
    format: str
    listed: str  # switches, spans, words, curves or summary
    by: str | None  # what groups the summary
    colour: bool


class Layout(NamedTuple):
    body: Callable[[Work], Iterable[bytes]]
    opening: bytes = b""
    between: bytes = b""
    closing: bytes = b""


def alone(listing: Listing) -> Layout:
    """For a file that holds one text."""
    format, listed, by, colour = listing
    if format == "table":
        return Layout(partial(_encoded, getattr(Table(colour, by), listed)))
    if format == "csv" and listed in ("summary", "curves"):
        sheet = _one_sheet(listing, ())
        return Layout(partial(_after, sheet.opening, sheet.body))
    if format == "csv":
        return Layout(partial(render, format="csv" if listed == "switches" else listed))
    if listed in ("switches", "spans"):
        return Layout(partial(render, format=format))
    if listed == "curves":
        raise click.UsageError(f"--curves comes as csv, not as {format}")
    if format not in ("json", "jsonl"):
        raise click.UsageError(f"--{listed} comes as table, csv, json or jsonl, not as {format}")
    if listed == "summary" and not by:
        return Layout(partial(_lines, partial(_summaries, None)))
    objects = _words if listed == "words" else partial(_summaries, by)
    return Layout(partial(_array if format == "json" else _lines, objects))


def together(listing: Listing, fields: Iterable[str]) -> Layout:
    """For a file that holds several texts. `fields` are those that any of them may have."""
    if listing.format == "csv":
        return _one_sheet(listing, [*fields])
    single = alone(listing)
    return {
        "table": single._replace(between=b"\n"),
        "json": single._replace(opening=b"[\n", between=b",", closing=b"]\n"),
    }.get(listing.format, single)


def _one_sheet(listing: Listing, fields: Sequence[str]) -> Layout:
    _, listed, by, _ = listing
    if listed == "summary":
        return Layout(partial(spreadsheet.summary_rows, by=by), spreadsheet.summary_header(by))
    if listed == "curves":
        return Layout(_curves, curves.HEADER)
    if listed == "switches":
        return Layout(partial(_rows, listed, fields), spreadsheet.switch_header(fields))
    columns = spreadsheet.SPAN_COLUMNS if listed == "spans" else spreadsheet.WORD_COLUMNS
    return Layout(partial(_rows, listed, fields), spreadsheet.header(columns, fields))


def _rows(listed: str, fields: Sequence[str], work: Work) -> Iterator[bytes]:
    if listed == "switches":
        return spreadsheet.switch_rows(work.source, work.corrected, work.kinds, fields)
    if listed == "spans":
        return spreadsheet.span_rows(work.source, work.corrected, fields)
    return spreadsheet.word_rows(work, fields)


def _curves(work: Work) -> Iterator[bytes]:
    return curves.curve_rows(work.source, work.settings)


def _after(header: bytes, rows: Callable[[Work], Iterable[bytes]], work: Work) -> Iterable[bytes]:
    return [header, *rows(work)]


def _encoded(lines: Callable[[Work], Iterable[str]], work: Work) -> Iterator[bytes]:
    return map(str.encode, lines(work))


def _lines(batches: Callable[[Work], Iterable[list[object]]], work: Work) -> Iterator[bytes]:
    return (encoded("".join([_dumps(each) + "\n" for each in batch])) for batch in batches(work))


def _array(batches: Callable[[Work], Iterable[list[object]]], work: Work) -> Iterator[bytes]:
    yield b"["
    for index, batch in enumerate(batches(work)):
        yield encoded(("," if index else "") + ",".join(["\n" + _dumps(each) for each in batch]))
    yield b"\n]\n"


def _words(work: Work) -> Iterator[list[object]]:
    source = work.source
    names = ("source", *WORD_FIELDS, *source.fields)
    for batch in word_batches(source.wording, work.corrected):
        starts = np.array([word[0] for word in batch], np.int64)
        rows = zip(batch, *(source.parts.values(field, starts) for field in source.fields), strict=True)
        yield [dict(zip(names, (source.name, *word, *place), strict=True)) for word, *place in rows]


def _summaries(by: str | None, work: Work) -> Iterator[list[object]]:
    yield [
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
