"""The Inspector's page for the Mixture model: each component's weight and its likeliest pairs of letters."""

from PySide6.QtCore import QRectF

from langseam.trackers.base import NEW_COMPONENT
from langseam.trackers.papers.inspection import PAIRS_SHOWN, MixtureForwardPass
from langseam_app.desktop import theme
from langseam_app.desktop.plot.inspector.row_painter import CENTRE, LINE, RIGHT, RowPainter

# The widths of a component's name, of its percentage and of one pair of letters, in pixels.
_NAME, _FIGURE, _PAIR = 36, 44, 28


def paint_mixture(rows: RowPainter, workings: MixtureForwardPass, seen: int) -> str:
    """Paints the Mixture page, and returns a one-sentence description for screen readers.

    Args:
        rows: The painter for the page.
        workings: The model's state after each symbol.
        seen: How many of those symbols the model has read.
    """

    def columns(row: QRectF) -> tuple[QRectF, QRectF, QRectF]:
        pairs = row.adjusted(row.width() - PAIRS_SHOWN * _PAIR, 0, 0, 0)
        return (
            row.adjusted(0, 1, _NAME - row.width(), -1),
            row.adjusted(_NAME + 8, 0, -pairs.width() - 12, 0),
            pairs,
        )

    rows.cells([workings.labels[workings.symbols[index]] for index in rows.recent(seen)])
    weights = workings.weights[seen - 1].tolist()
    pairs = workings.pairs_after(seen)
    # A component that is not yet discovered has no weight.
    shown = [index for index, name in enumerate(workings.names) if weights[index] or name == NEW_COMPONENT]
    height = min(LINE, rows.rest.height() / (len(shown) + 1))
    for box, heading in zip(columns(rows.row(height))[1:], ("Weight", "Likeliest pairs"), strict=True):
        rows.write(box, heading, colour=theme.muted())
    for index in shown:
        name, (chip, weight, cell) = workings.names[index], columns(rows.row(height))
        colour = theme.component_colour(None if name == NEW_COMPONENT else index)
        rows.painter.fillRect(chip, colour)
        rows.write(chip, name, CENTRE, theme.COMPONENT_NAME)
        track = weight.adjusted(0, height / 4, -_FIGURE, -height / 4)
        rows.painter.fillRect(track, theme.faded(theme.rule(), 0.5))
        track.setWidth(track.width() * weights[index])
        rows.painter.fillRect(track, colour)
        rows.write(weight, f"{weights[index]:.0%}", RIGHT)
        cell.setWidth(_PAIR)
        for place, pair in enumerate(pairs[index]):  # apart, so that none is reordered
            rows.write(cell.translated(place * _PAIR, 0), pair)
    heaviest = max(shown, key=weights.__getitem__)
    return (
        f"Component {workings.names[heaviest]} has {weights[heaviest]:.0%} of the weight."
        f" Its likeliest pairs are {', '.join(pairs[heaviest])}"
    )
