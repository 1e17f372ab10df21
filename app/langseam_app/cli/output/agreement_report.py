"""Formats the report of `langseam check --against` as a table, CSV or JSON.

CSV and JSON keep the names of `check`: the first file's label is `declared`, and the other's `detected`.
"""

from collections.abc import Iterator

from langseam.formats.agreement import Agreement, compare_labellings
from langseam.formats.corpora.labels import label_of
from langseam.formats.exports.csv_tables import MAX_CELL, cell, header
from langseam.formats.exports.row_templates import as_json, encode_json
from langseam.formats.parts import FOREIGN, describe_place
from langseam.formats.shared.safe_text import printable, words_after
from langseam.formats.source import Source, Work
from langseam.profiles.names import language_name
from langseam.result import CATEGORIES
from langseam_app.cli.output.check_report import COLUMNS, confusion_lines, excerpt
from langseam_app.counts import format_count, format_percent


def agreement_report(format: str, other: Work, work: Work) -> Iterator[bytes]:
    """Yields the report on how `work` agrees with `other`, in the `format` table, csv, json or jsonl."""
    report = {"table": _table, "csv": _csv}.get(format, _json)
    return report(compare_labellings(work, other), work.source, other.source.path)


def _json(found: Agreement, source: Source, against: str) -> Iterator[bytes]:
    def renamed(fields: dict[str, object]) -> dict[str, object]:
        names = {"label": "declared", "other": "detected"}
        return {names.get(name, name): value for name, value in fields.items()}

    fields = {
        "source": source.path,
        "against": against,
        **found._asdict(),
        "confusions": [renamed(each._asdict()) for each in found.confusions],
        "disagreements": [renamed(each._asdict()) | source.place(each.start) for each in found.disagreements],
        "speakers": [each._asdict() for each in found.speakers],
    }
    yield encode_json(as_json(fields) + "\n")


def _csv(found: Agreement, source: Source, _against: str) -> Iterator[bytes]:
    name = cell(source.path)
    yield header(COLUMNS)
    for problem in found.problems:
        yield f"{name},,,,,,,,{cell(problem)}\r\n".encode()
    for start, end, label, other, text, line in found.disagreements:
        place, words = cell(describe_place(source.place(start))), cell(words_after(text, 0, MAX_CELL))
        yield f"{name},{start},{end},{line},{place},{cell(label)},{cell(other)},,{words}\r\n".encode()


def _table(found: Agreement, source: Source, against: str) -> Iterator[bytes]:
    kappa = "undefined, as all have one label" if found.kappa is None else f"{found.kappa:.3f}"
    lines = [
        f"A: {source.path}",
        f"B: {against}",
        f"{format_count(len(found.disagreements), 'disagreement', zero='no')}; "
        f"agreement {format_percent(found.agreement)} of {format_count(found.words, 'word')}; "
        f"Cohen's kappa {kappa}",
        *(f"Note: {problem}" for problem in found.problems),
    ]
    if found.disagreements:
        pairs = [(_short(label), _short(other), words) for label, other, words, _ in found.confusions]
        lines += ["", *confusion_lines(pairs, "In A", "Words, in B"), "", "  Line  A         B         Text"]
    for start, _, label, other, text, line in found.disagreements:
        lines.append(f"{line:>6}  {_short(label):<9} {_short(other):<9} {excerpt(source, start, text)}")
    yield "".join(printable(line) + "\n" for line in lines).encode()


def _short(label: str) -> str:
    """Returns a `label` as a reader knows it: Name for und-x-name, and fw for und-x-fw."""
    return language_name(label) if label in CATEGORIES else "fw" if label == FOREIGN else label_of(label)
