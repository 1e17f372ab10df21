"""Writes an experiment's numbers as CSV."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from langseam.experiments.outcome import Outcome
from langseam.runtime.safe_write import atomic_write


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Writes `header` and `rows` to the CSV file `path`, with seven significant digits for floats."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    writer.writerows([f"{cell:.7g}" if isinstance(cell, float) else cell for cell in row] for row in rows)
    with atomic_write(path) as file:
        file.write(text.getvalue().encode("utf-8-sig"))  # the BOM makes spreadsheets read λ right


def save_numbers(outcome: Outcome, path: Path) -> None:
    """Writes `outcome` to the CSV file `path`: a row for each measurement, and for each plotted point."""
    measures = [(name, subject, "", value) for subject, name, value in outcome.measures]
    points = [
        (panel.title, label, x, y)
        for panel in outcome.panels
        for label, values in ((panel.reference or {}) | panel.curves).items()
        for x, y in zip(panel.x.tolist(), values.tolist(), strict=True)
    ]
    write_csv(path, ("quantity", "subject", "x", "value"), [*measures, *points])
