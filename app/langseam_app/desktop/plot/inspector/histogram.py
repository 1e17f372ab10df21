"""The Inspector's page for the Histogram model: its estimated letter shares, beside the previous span's."""

from PySide6.QtCore import QRectF

from langseam.trackers.papers.inspection import HistogramForwardPass
from langseam_app.desktop import theme
from langseam_app.desktop.plot.inspector.row_painter import CENTRE, LINE, RowPainter

_BAR_ROOM = 14  # the least width of a pair of bars, in pixels
_TOP = 0.2  # the top of the y axis, unless a share is higher


def paint_histogram(
    rows: RowPainter,
    workings: HistogramForwardPass,
    seen: int,
    earlier: dict[str, float],
    earlier_language: str,
) -> str:
    """Paints the Histogram page, and returns a one-sentence description for screen readers.

    Args:
        rows: The painter for the page.
        workings: The model's state after each symbol.
        seen: How many of those symbols the model has read.
        earlier: Each symbol's share of the previous span. It is empty if there is no such span.
        earlier_language: The name of that span's language.
    """
    painter, now = rows.painter, dict(zip(workings.labels, workings.shares[seen - 1].tolist(), strict=True))
    latest = workings.labels[workings.symbols[seen - 1]]
    _paint_key(rows, earlier_language if earlier else "")
    chart = rows.rest.adjusted(30, 6, 0, -LINE)
    sizes = {label: max(now.get(label, 0), earlier.get(label, 0)) for label in {*now, *earlier}}
    ranked = sorted((label for label in sorted(sizes) if sizes[label]), key=sizes.__getitem__, reverse=True)
    capacity = int(chart.width() // _BAR_ROOM)
    top, width = (
        max(_TOP, round(sizes[ranked[0]] + 0.049, 1)),
        chart.width() / min(max(len(ranked), 20), capacity),
    )
    for share in (0, top / 2, top):
        y = chart.bottom() - share / top * chart.height()
        painter.fillRect(QRectF(chart.left(), y, chart.width(), 1), theme.rule())
        rows.write(QRectF(rows.rest.left(), y - 10, 28, LINE), f"{share:.0%}", colour=theme.muted())
    for place, label in enumerate(sorted(ranked[:capacity])):
        left = chart.left() + place * width
        for shares, shift, colour in (
            (earlier, 0.1, theme.faded(theme.muted(), 0.5)),
            (now, 0.5, theme.accent()),
        ):
            height = shares.get(label, 0) / top * chart.height()
            painter.fillRect(
                QRectF(left + shift * width, chart.bottom() - height, 0.4 * width, height), colour
            )
        box = QRectF(left, chart.bottom() + 1, width, LINE)
        if label == latest:
            painter.fillRect(box, theme.faded(theme.accent(), 0.25))
        rows.write(box, label, CENTRE)
    commonest = sorted(now, key=now.__getitem__, reverse=True)[:5]
    return "The commonest symbols now: " + ", ".join(f"{label} {now[label]:.0%}" for label in commonest)


def _paint_key(rows: RowPainter, earlier_language: str) -> None:
    row, keys = rows.row(), [("estimate now", theme.accent())]
    if earlier_language:
        keys.append((f"stretch before ({earlier_language})", theme.faded(theme.muted(), 0.5)))
    for label, colour in keys:
        rows.painter.fillRect(QRectF(row.left(), row.center().y() - 5, 10, 10), colour)
        row.setLeft(row.left() + 15)
        rows.write(row, label, colour=theme.muted())
        row.setLeft(row.left() + rows.painter.fontMetrics().horizontalAdvance(label) + 14)
