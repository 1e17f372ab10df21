"""The Inspector's page for the Bits model: the latest letters, their bits and the estimator's level."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from langseam.settings import Settings
from langseam.trackers.papers.inspection import BitsForwardPass
from langseam_app.desktop import theme
from langseam_app.desktop.plot.inspector.row_painter import CENTRE, RowPainter

_LABEL_ROOM = 26  # the least distance between the levels' labels, in pixels


def paint_bits(rows: RowPainter, workings: BitsForwardPass, seen: int, text: str, settings: Settings) -> str:
    """Paints the Bits page, and returns a one-sentence description for screen readers.

    Args:
        rows: The painter for the page.
        workings: The model's state after each letter.
        seen: How many of those letters the model has read.
        text: The document's text.
        settings: The model's settings, which name its estimator.
    """
    parameters, recent = dict(settings.parameters), rows.recent(seen)
    rows.caption("Each letter gives a bit: 0 for a–z, and 1 for any other")
    rows.cells([text[offset : offset + 1] for offset in workings.offsets[recent]])
    for index, box in zip(recent, rows.cells([str(workings.bits[index]) for index in recent]), strict=True):
        if workings.bits[index]:
            rows.painter.fillRect(box, theme.faded(theme.accent(), 0.25))
    before, now = (
        float(workings.estimates[seen - 2]) if seen > 1 else None,
        float(workings.estimates[seen - 1]),
    )
    rows.row(6)
    if parameters["estimator"] == "sdwe":
        steps = int(parameters["resolution"])
        description = f"The SDWE is at level {round(now * steps)} of 0 to {steps}, so it estimates {now:.2f}"
        rows.caption(description)
        _paint_levels(rows, now, before, [str(level) for level in range(steps + 1)])
        if before is not None:
            rows.caption(
                _describe_step(int(workings.bits[seen - 1]), round(before * steps), round(now * steps), steps)
            )
    else:
        description = f"This estimator has no fixed levels. It estimates {now:.2f}"
        rows.caption(description)
        _paint_levels(rows, now, before, ["0", "0.5", "1"])
    return description


def _describe_step(bit: int, before: int, now: int, steps: int) -> str:
    """Says how likely the SDWE (stochastic discretised weak estimator) was to move, and whether it did."""
    numerator, way = (steps - before, "up") if bit else (before, "down")
    outcome = "it stayed" if now == before else "it moved"
    return f"A {bit} steps {way} with chance {numerator}/{steps}: {outcome}"


def _paint_levels(rows: RowPainter, now: float, before: float | None, labels: list[str]) -> None:
    """Draws a scale with `labels`, with a dot at the estimate `now` and a faint one at the one `before`."""
    painter, row = rows.painter, rows.row(46).adjusted(10, 0, -10, 0)
    y, gap = row.top() + 14, row.width() / (len(labels) - 1)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(theme.muted(), 1))
    painter.setBrush(theme.background())
    painter.drawLine(QPointF(row.left(), y), QPointF(row.right(), y))
    every = int(np.ceil(_LABEL_ROOM / gap))
    for level, label in enumerate(labels):
        x = row.left() + level * gap
        if gap > 12:
            painter.drawEllipse(QPointF(x, y), 4, 4)
        else:
            painter.drawLine(QPointF(x, y - 3), QPointF(x, y + 3))
        if level == len(labels) - 1 or (level % every == 0 and level + every < len(labels)):
            rows.write(QRectF(x - 20, y + 10, 40, 18), label, CENTRE, theme.muted())
    painter.setPen(Qt.PenStyle.NoPen)
    for share, opacity in ((before, 0.3), (now, 1)):
        if share is not None:
            painter.setBrush(theme.faded(theme.accent(), opacity))
            painter.drawEllipse(QPointF(row.left() + share * row.width(), y), 8, 8)
    painter.restore()
