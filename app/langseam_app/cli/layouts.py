"""How the outputs for several inputs go together in one file."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import click

from langseam.formats import READERS, format_of
from langseam.formats.source import Work
from langseam.formats.writing import render
from langseam.reports import spreadsheet
from langseam.summary import summarise
from langseam_app.cli.table import Table


class Layout(NamedTuple):
    body: Callable[[Work], Iterable[bytes]]
    opening: bytes = b""
    between: bytes = b""
    closing: bytes = b""


def alone(format: str, listed: str, colour: bool) -> Layout:
    """For a file that holds one text. `listed` is switches, spans or summary."""
    if format == "table":
        return Layout(partial(_encoded, getattr(Table(colour), listed)))
    if listed != "summary":
        return Layout(partial(render, format="spans" if (format, listed) == ("csv", "spans") else format))
    if format == "csv":
        return Layout(
            partial(_after, spreadsheet.header(spreadsheet.SUMMARY_COLUMNS), spreadsheet.summary_rows)
        )
    if format in ("json", "jsonl"):
        return Layout(_summary_json)
    raise click.UsageError(f"--summary comes as table, csv, json or jsonl, not as {format}")


def together(format: str, listed: str, colour: bool, paths: Sequence[str]) -> Layout | None:
    """For a file that holds all of `paths`, or None if the format cannot."""
    single = alone(format, listed, colour)
    if format == "csv":
        return _one_sheet(listed, paths)
    return {
        "table": single._replace(between=b"\n"),
        "json": single._replace(opening=b"[\n", between=b",", closing=b"]\n"),
        "jsonl": single,
        "conllu": single,
    }.get(format)


def _one_sheet(listed: str, paths: Sequence[str]) -> Layout:
    if listed == "summary":
        return Layout(spreadsheet.summary_rows, spreadsheet.header(spreadsheet.SUMMARY_COLUMNS))
    kinds = {format_of(path, READERS) for path in paths}
    # Saved work may have come from any format, and the header is written before it is read.
    anchors = [each.anchor for kind, each in READERS.items() if each.anchor and kinds & {kind, "json"}]
    columns = spreadsheet.SPAN_COLUMNS if listed == "spans" else spreadsheet.SWITCH_COLUMNS
    return Layout(partial(_rows, listed, anchors), spreadsheet.header(columns, anchors))


def _rows(listed: str, anchors: Sequence[str], work: Work) -> Iterator[bytes]:
    rows = spreadsheet.span_rows if listed == "spans" else spreadsheet.switch_rows
    return rows(work.source, work.corrected, anchors)


def _after(header: bytes, rows: Callable[[Work], Iterable[bytes]], work: Work) -> Iterable[bytes]:
    return [header, *rows(work)]


def _encoded(lines: Callable[[Work], Iterable[str]], work: Work) -> Iterator[bytes]:
    return map(str.encode, lines(work))


def _summary_json(work: Work) -> Iterator[bytes]:
    summary = summarise(work.corrected, work.source.text)
    fields = {
        "source": work.source.name,
        "switches": summary.switches,
        "shares": [share._asdict() for share in summary.shares],
        "measures": [measure._asdict() for measure in summary.measures],
    }
    yield json.dumps(fields).encode() + b"\n"
