"""What all chats share: turning their messages into a Source, and marking them as a CSV table."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import pairwise
from typing import Any, NamedTuple

from langseam.boundaries import PARAGRAPH, RECORD, TURN
from langseam.formats.corpora.part_results import results_of_parts
from langseam.formats.corpora.tables.added_columns import ADDED, added_cells, changed_spans
from langseam.formats.omissions import OmissionCounter
from langseam.formats.parts import TextBuilder
from langseam.formats.receipt import Changes
from langseam.formats.shared.safe_text import printable, safe_cells
from langseam.formats.source import Source, Work
from langseam.result import Result


class Message(NamedTuple):
    """One message of a chat, or one turn of a dialogue."""

    time: str  # as the file has it, since 01/02 may be either day
    speaker: str
    text: str
    opens_chat: bool = False  # whether another chat starts here, in an export of several


def source_of(messages: Iterable[Message], left_out: OmissionCounter | None = None, **rest: Any) -> Source:
    """Returns a source with a part for each of `messages` that has text.

    `left_out` may still be filled while `messages` is iterated. `rest` has other fields of the Source.
    """
    builder, earlier = TextBuilder(), None
    builder.left_out = left_out or builder.left_out
    opens = False
    for time, speaker, text, opens_chat in messages:
        opens |= opens_chat
        if text := text.strip():
            builder.boundary(RECORD if opens else PARAGRAPH if speaker == earlier else TURN)
            builder.part(time=time, speaker=speaker)
            builder.add(text + "\n")
            earlier, opens = speaker, False
    return Source.from_builder(builder, **rest)


def mark(work: Work, _replace: bool) -> Iterator[bytes | Changes]:
    """Yields the chat of `work` as CSV, with a row for each message. A chat has no marks to replace."""
    source, table = work.source, StringIO()
    writer = csv.writer(table, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow([*source.fields, "text", *ADDED])
    texts = [
        source.text[start : end - 1] for start, end in pairwise([*source.parts.starts, len(source.text)])
    ]
    cells = safe_cells(texts)
    added = added_cells(map(_within_cell, results_of_parts(work), cells))
    places = (source.parts.fields[field] for field in source.fields)
    changes: Changes = Counter()
    for cell, found, *place in zip(cells, added, *places, strict=True):
        writer.writerow([*safe_cells(printable(str(each)) for each in place), cell, *found])
        changes.update(changed_spans("", found, cell))
    yield table.getvalue().encode("utf-8-sig", "replace")
    yield changes


def _within_cell(result: Result, cell: str) -> Result:
    """Shifts the spans to count within the cell, which may have gained an apostrophe."""
    if len(cell) > result.length:
        result.rows["start"][1:] += 1
    return Result(result.rows, result.tags, len(cell))
