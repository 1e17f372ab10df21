"""Formats rows of the table of switches as text that pastes into a spreadsheet."""

import csv
import io
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.formats.shared.safe_text import safe_cell
from langseam.formats.source import Source
from langseam.result import Switch
from langseam_app.desktop.document.findings import Findings
from langseam_app.desktop.document.places import file_start, words_around


def relative_to_file(switch: Switch, findings: Findings, source: Source) -> Switch:
    """Returns `switch` with its offset and line counted from the start of its file, as exports count them.

    `source` is the document or collection, and `findings` is its result.
    """
    start = file_start(source, switch.offset)
    return switch._replace(
        offset=switch.offset - start, line=switch.line - findings.line_and_column(start)[0] + 1
    )


class CopiedRows(NamedTuple):
    """The `rows` of the result in `findings` to copy, and their `source`.

    None of these changes, so a worker thread can format them.
    """

    findings: Findings
    rows: NDArray[np.intp]
    source: Source

    def as_tab_separated(self) -> str:
        """Returns the rows under a header line, with cells that a spreadsheet will not run as formulas."""
        table = io.StringIO()
        writer = csv.writer(table, "excel-tab", lineterminator="\n")
        writer.writerow([*Switch._fields, "text_before", "text_after", *self.source.fields])
        for switch in map(self.findings.entry, self.rows.tolist()):
            in_file = relative_to_file(switch, self.findings, self.source)
            words = map(safe_cell, words_around(self.source, switch.offset))
            place = (safe_cell(str(value)) for value in self.source.place(switch.offset).values())
            writer.writerow([*in_file[:-1], f"{switch.confidence:.3f}", *words, *place])
        return table.getvalue()
