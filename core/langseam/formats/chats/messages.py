"""From messages to a Source, and to a marked table."""

import csv
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import pairwise
from typing import Any, NamedTuple

from langseam.boundaries import PARAGRAPH, RECORD, TURN
from langseam.formats.parts import TextBuilder
from langseam.formats.snippets import printable, safe_cell
from langseam.formats.source import Source, Work
from langseam.formats.tables.columns import ADDED
from langseam.formats.tables.rows import results_of_parts, verdict
from langseam.result import Result


class Message(NamedTuple):
    time: str  # as the file has it, since 01/02 may be either day
    speaker: str
    text: str
    opens_chat: bool = False


def source_of(messages: Iterable[Message], **rest: Any) -> Source:
    builder, earlier = TextBuilder(), None
    opens = False
    for time, speaker, text, opens_chat in messages:
        opens |= opens_chat
        if text := text.strip():
            builder.boundary(RECORD if opens else PARAGRAPH if speaker == earlier else TURN)
            builder.part(time=time, speaker=speaker)
            builder.add(text + "\n")
            earlier, opens = speaker, False
    return Source.built(builder, **rest)


def mark(work: Work, _replace: bool) -> Iterator[bytes]:
    """CSV, with a row for each message."""
    source, table = work.source, StringIO()
    writer = csv.writer(table, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow([*source.fields, "text", *ADDED])
    ranges = pairwise([*source.parts.starts.tolist(), len(source.text)])
    for index, ((start, end), result) in enumerate(zip(ranges, results_of_parts(work), strict=True)):
        place = (safe_cell(printable(str(source.parts.fields[field][index]))) for field in source.fields)
        cell = safe_cell(text := source.text[start : end - 1])
        if cell != text:  # the spans count within the cell, which has gained an apostrophe
            result.rows["start"][1:] += 1
            result = Result(result.rows, result.tags, len(cell))
        writer.writerow([*place, cell, *verdict(result)])
    yield table.getvalue().encode("utf-8-sig", "replace")
