"""Rows of the table, as text that pastes into a spreadsheet."""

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


def in_its_file(switch: Switch, findings: Findings, source: Source) -> Switch:
    """Counted from the start of its file, as a collection's exports are."""
    start = file_start(source, switch.offset)
    return switch._replace(
        offset=switch.offset - start, line=switch.line - findings.line_and_column(start)[0] + 1
    )


class Clipping(NamedTuple):
    """Rows to copy. It refers to nothing that changes, so a worker can write it out."""

    findings: Findings
    rows: NDArray[np.intp]
    source: Source

    def as_tab_separated(self) -> str:
        table = io.StringIO()
        writer = csv.writer(table, "excel-tab", lineterminator="\n")
        writer.writerow([*Switch._fields, "text_before", "text_after", *self.source.fields])
        for switch in map(self.findings.entry, self.rows.tolist()):
            own = in_its_file(switch, self.findings, self.source)
            words = map(safe_cell, words_around(self.source, switch.offset))
            place = (safe_cell(str(value)) for value in self.source.place(switch.offset).values())
            writer.writerow([*own[:-1], f"{switch.confidence:.3f}", *words, *place])
        return table.getvalue()
