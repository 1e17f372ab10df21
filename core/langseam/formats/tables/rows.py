"""From a table's rows to a Source, and from a result to the four cells that each row gains."""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np

from langseam.boundaries import RECORD, union
from langseam.formats.labels import declared_language
from langseam.formats.parts import Offsets, TextBuilder, Value
from langseam.formats.source import Work
from langseam.formats.tables.columns import ADDED, Cells, Columns, key
from langseam.result import NEUTRAL, NO_LANGUAGE, NO_SWITCH, Result, Rows
from langseam.text.tokens import letter_counts


class Verdict(NamedTuple):
    """The cells of ADDED. None can be taken for a formula."""

    language: str
    shares: str  # JSON, as are the spans
    switches: int
    spans: str


NO_TEXT = Verdict(NO_LANGUAGE, "{}", 0, "[]")


def cell_at(cells: Cells, place: int) -> str:
    return cells[place] if place < len(cells) else ""


def text_of(cells: Cells, columns: Columns) -> str:
    """It is "" for a row that is no part of the text."""
    text = cells[columns.text] if columns.text < len(cells) else ""
    return "" if text.isspace() else text


def add_rows(
    builder: TextBuilder, rows: Iterable[tuple[int, Cells]], columns: Columns, **fixed: Value
) -> None:
    """Each row comes with its number. Its text is followed by a line end, as in `track_many`."""
    labels = columns.labels
    spanned = labels is not None and key(cell_at(columns.names, labels)) == ADDED[3]
    for number, cells in rows:
        if not (text := text_of(cells, columns)):
            continue
        builder.boundary(RECORD)
        own: Mapping[str, Value] = {
            name: cell_at(cells, place).strip() for name, place in columns.fields.items()
        }
        builder.part(**{**fixed, "row": number, **own})
        label = "" if labels is None else cell_at(cells, labels)
        if spanned:
            for start, end, language in _marked_spans(label, len(text)):
                builder.add(text[start:end], language)
        else:
            builder.add(text, declared_language(label, text) if label else None)
        builder.add("\n")


def _marked_spans(cell: str, length: int) -> list[tuple[int, int, str | None]]:
    """Those of an earlier marking, if they still tile the text."""
    try:
        spans = [(each["start"], each["end"], each["language"]) for each in json.loads(cell)]
        edges = [0, *(int(end) for _, end, _ in spans)]
        if [span[:2] for span in spans] == [*pairwise(sorted(edges))] and edges[-1] == length:
            return [(int(start), int(end), str(language)) for start, end, language in spans]
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        pass
    return [(0, length, None)]


def verdict(result: Result) -> Verdict:
    rows = result.rows
    if (
        len(rows) == 1
        and rows["letters"].item()
        and (tag := result.tags[rows["language"].item()]) not in NEUTRAL
    ):
        # Most rows are in one language, and the general way takes about as long as tracking one.
        return Verdict(
            tag, f'{{"{tag}": 1.0}}', 0, f"[{_span(0, result.length, tag, rows['confidence'].item())}]"
        )
    shares = result.shares
    portions = ", ".join([f'"{tag}": {round(share, 3)}' for tag, share in shares.items()])
    spans = ", ".join(starmap(_span, result.spans_of(0, len(rows))))
    switches = sum([before > NO_SWITCH for before in rows["before"].tolist()])
    return Verdict(next(iter(shares), NO_LANGUAGE), f"{{{portions}}}", switches, f"[{spans}]")


def _span(start: int, end: int, language: str, confidence: float) -> str:
    return f'{{"start": {start}, "end": {end}, "language": "{language}", "confidence": {confidence:.3f}}}'


def results_of_parts(work: Work) -> Iterator[Result]:
    """The result within each part, without the character that ends it, and with offsets from its start."""
    whole, text, starts = work.corrected, work.source.text, work.source.parts.starts
    if not len(starts):
        return
    ends = np.append(starts[1:], len(text)) - 1
    edges = np.setdiff1d(union(whole.rows["start"], starts), ends, assume_unique=True)
    rows = whole.rows[whole.rows["start"].searchsorted(edges, "right") - 1]
    rows["start"] = edges
    if len(edges) > len(whole.rows) or work.corrections:  # a span runs on from one turn to the next
        rows["letters"] = letter_counts(text, np.append(edges, len(text)), addresses=False)
        rows = _without_leftovers(rows, starts)
    firsts = rows["start"].searchsorted(starts)
    rows["before"][firsts] = NO_SWITCH
    rows["start"] -= starts.repeat(np.diff(firsts, append=len(rows)))
    for (first, last), length in zip(
        pairwise([*firsts.tolist(), len(rows)]), (ends - starts).tolist(), strict=True
    ):
        yield Result(rows[first:last], whole.tags, length)


def _without_leftovers(rows: Rows, starts: Offsets) -> Rows:
    """A part that opens with an emoji or the like, left over from the span before, starts in its own
    language.
    """
    opens = np.isin(rows["start"], starts)
    leftovers = np.flatnonzero(opens[:-1] & ~opens[1:] & (rows["letters"][:-1] == 0))
    rows["start"][leftovers + 1] = rows["start"][leftovers]
    return np.delete(rows, leftovers)
