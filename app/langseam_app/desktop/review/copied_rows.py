"""Formats rows of the queue as text that pastes into a spreadsheet."""

import csv
import io

from langseam.boundaries import Offsets
from langseam.formats.shared.safe_text import safe_cell
from langseam.formats.source import Source
from langseam.result import Switch
from langseam_app.desktop.document.findings import Findings
from langseam_app.desktop.document.places import file_start, words_around
from langseam_app.desktop.document.queue_rows import CountedRows, Rows, SwitchRows


def line_in_file(offset: int, findings: Findings, source: Source) -> tuple[int, int]:
    """Returns the line and column of `offset` in its own file of `source`, whose result is `findings`."""
    line, column = findings.line_and_column(offset)
    return line - findings.line_and_column(file_start(source, offset))[0] + 1, column


def as_tab_separated(rows: Rows, items: Offsets, source: Source) -> str:
    """Returns the `items` of `rows` under a header line, with cells that a spreadsheet will not run.

    Offsets and lines count within each file of `source`, as in exports.
    """
    table = io.StringIO()
    writer = csv.writer(table, "excel-tab", lineterminator="\n")
    if are_switches := isinstance(rows, SwitchRows):
        headings = [*Switch._fields, "text_before", "text_after"]
    else:
        headings = ["offset", "line", "column", "language", "other_language", "confidence", "count", "text"]
    writer.writerow([*headings, *source.fields])
    for item in items.tolist():
        start, language, other = rows.starts.item(item), rows.language(item), rows.other(item)
        where = start - file_start(source, start), *line_in_file(start, rows.findings, source)
        confidence = f"{rows.confidences[item]:.3f}"
        if are_switches:
            cells = [other, language, confidence, *words_around(source, start)]
        else:
            count = rows.counts.item(item) if isinstance(rows, CountedRows) else 1
            words = " ".join(source.text[start : rows.ends[item]].split())
            cells = [language, other, confidence, str(count or ""), words]
        writer.writerow([*where, *map(safe_cell, [*cells, *map(str, source.place(start).values())])])
    return table.getvalue()
