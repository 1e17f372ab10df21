"""The estimated histogram of letters, beside that of the stretch before."""

from PySide6.QtCore import QRectF

from langseam.trackers.papers.inspection import HistogramWorkings
from langseam_app.desktop import theme
from langseam_app.desktop.plot.inspector.row_painter import CENTRE, LINE, RowPainter

_BAR_ROOM = 14  # pixels to a pair of bars
_TOP = 0.2  # the share at the top of the scale, unless one is higher


def paint_histogram(
    rows: RowPainter, workings: HistogramWorkings, seen: int, earlier: dict[str, float], its_name: str
) -> str:
    """`earlier` has each symbol's share of the stretch before, if there is one. It returns the gist."""
    painter, now = rows.painter, dict(zip(workings.labels, workings.shares[seen - 1].tolist(), strict=True))
    latest = workings.labels[workings.symbols[seen - 1]]
    _paint_key(rows, its_name if earlier else "")
    chart = rows.rest.adjusted(30, 6, 0, -LINE)
    sizes = {label: max(now.get(label, 0), earlier.get(label, 0)) for label in {*now, *earlier}}
    ranked = sorted((label for label in sorted(sizes) if sizes[label]), key=sizes.__getitem__, reverse=True)
    room = int(chart.width() // _BAR_ROOM)
    top, width = (
        max(_TOP, round(sizes[ranked[0]] + 0.049, 1)),
        chart.width() / min(max(len(ranked), 20), room),
    )
    for share in (0, top / 2, top):
        y = chart.bottom() - share / top * chart.height()
        painter.fillRect(QRectF(chart.left(), y, chart.width(), 1), theme.rule())
        rows.write(QRectF(rows.rest.left(), y - 10, 28, LINE), f"{share:.0%}", colour=theme.muted())
    for place, label in enumerate(sorted(ranked[:room])):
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


def _paint_key(rows: RowPainter, its_name: str) -> None:
    row, keys = rows.row(), [("estimate now", theme.accent())]
    if its_name:
        keys.append((f"stretch before ({its_name})", theme.faded(theme.muted(), 0.5)))
    for label, colour in keys:
        rows.painter.fillRect(QRectF(row.left(), row.center().y() - 5, 10, 10), colour)
        row.setLeft(row.left() + 15)
        rows.write(row, label, colour=theme.muted())
        row.setLeft(row.left() + rows.painter.fontMetrics().horizontalAdvance(label) + 14)
