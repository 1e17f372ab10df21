"""The Inspector's page for the Mixture model: each component's weight and its prediction."""

from math import log2

from PySide6.QtCore import QRectF

from langseam.trackers.papers.inspection import MixtureForwardPass
from langseam_app.desktop import theme
from langseam_app.desktop.plot.inspector.row_painter import LINE, RIGHT, RowPainter

_NAMES, _FIGURE = 104, 44  # the widths of a component's name and of a percentage, in pixels


def paint_mixture(rows: RowPainter, workings: MixtureForwardPass, seen: int) -> str:
    """Paints the Mixture page, and returns a one-sentence description for screen readers.

    Args:
        rows: The painter for the page.
        workings: The model's state after each symbol.
        seen: How many of those symbols the model has read.
    """

    def symbol(index: int) -> str:
        return workings.labels[workings.symbols[index]] if index >= 0 else "the start"

    def columns() -> tuple[QRectF, QRectF, QRectF]:
        row = rows.row()
        width = (row.width() - _NAMES - 12) / 2
        weight = QRectF(row.left() + _NAMES, row.top(), width, LINE)
        return row, weight, weight.translated(width + 12, 0)

    def bar(box: QRectF, value: float) -> None:
        track = box.adjusted(0, 5, -_FIGURE, -5)
        rows.painter.fillRect(track, theme.faded(theme.rule(), 0.5))
        track.setWidth(track.width() * value)
        rows.painter.fillRect(track, theme.accent())
        rows.write(
            box, f"{value:.0%}" if value >= 0.1 else f"{value:.1%}" if value >= 0.001 else "<0.1%", RIGHT
        )

    rows.cells([symbol(index) for index in rows.recent(seen)])
    rows.row(4)
    weights, predictions = workings.weights[seen - 1], workings.predictions[seen - 1]
    for box, heading in zip(columns(), ("Component", "Weight", f"Chance of {symbol(seen - 1)}"), strict=True):
        rows.write(box, heading, colour=theme.muted())
    for lag, weight, prediction in zip(workings.lags, weights.tolist(), predictions.tolist(), strict=True):
        name, first, second = columns()
        rows.write(name, f"lag {lag}: {symbol(seen - 1 - lag)}" if lag else "no context")
        bar(first, weight)
        bar(second, prediction)
    mixed = float(weights @ predictions)
    name, _, second = columns()
    rows.write(name, "the mixture")
    bar(second, mixed)
    description = f"The surprise at {symbol(seen - 1)}\u200e is {-log2(mixed):.1f} bits"
    rows.caption(description)
    return description
