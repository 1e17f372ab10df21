"""Draws an experiment's panels with Matplotlib, for files and for the window. It needs no display."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator
from numpy.typing import NDArray

from langseam.experiments.outcome import Panel
from langseam.runtime.safe_write import atomic_write

# The curves differ in lightness and form, so that they can be told apart in grey and where they coincide.
_STYLES: tuple[dict[str, Any], ...] = (
    {"color": "#08467F", "linewidth": 1.1},
    {"color": "#F0A830", "linewidth": 2.2},
    {
        "color": "#00855F",
        "linewidth": 0.7,
        "marker": "o",
        "markersize": 4,
        "markevery": 0.03,
        "fillstyle": "none",
    },
)
_REFERENCE: dict[str, Any] = {"color": "black", "linewidth": 1, "dashes": (1, 1.5), "zorder": 5}
_LEGEND: dict[str, Any] = {"frameon": False, "fontsize": 9, "borderpad": 0}
# Inches around each panel. Fixed margins draw much faster than a layout engine's.
_LEFT, _RIGHT, _ABOVE, _BELOW, _HEADING = 0.9, 0.25, 0.65, 0.5, 0.3


def _draw_panel(axes: Axes, panel: Panel, with_legend: bool) -> None:
    for artist in filter(None, (*axes.lines, *axes.patches, axes.get_legend())):
        artist.remove()
    axes.relim()
    axes.set_autoscale_on(True)
    axes.set_yscale("log" if panel.logarithmic else "linear")
    for label, values in (panel.reference or {}).items():
        axes.plot(panel.x, values, label=label, **_REFERENCE)
    for (label, values), style in zip(panel.curves.items(), _STYLES, strict=False):
        axes.plot(panel.x, values, label=label, **style)
    for label, ranges in (panel.shaded or {}).items():
        for index, (start, end) in enumerate(ranges):
            axes.axvspan(start, end, color="#ECECEC", label=None if index else label, zorder=0)
    if panel.logarithmic:
        axes.yaxis.set_minor_locator(NullLocator())
        axes.yaxis.set_major_formatter("{x:,.0f}")
    else:
        axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
    if panel.limits:
        axes.set_ylim(panel.limits[0] - 0.03, panel.limits[1] + 0.03)
    axes.margins(x=0.01)
    # Placed by hand, since Matplotlib would measure every tick label again to place them.
    width, height = axes.bbox.width / axes.figure.dpi, axes.bbox.height / axes.figure.dpi
    axes.xaxis.set_label_coords(0.5, -0.27 / height)
    axes.yaxis.set_label_coords((0.22 - _LEFT) / width, 0.5)
    wide = width > 7  # enough for a legend of one line
    axes.xaxis.set_major_locator(MaxNLocator(8 if wide else 5, steps=[1, 2, 5, 10], integer=True))
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_title(
        panel.title,
        loc="left",
        y=1,
        pad=(21 if wide else 35) if with_legend else 6,
        fontsize=10,
        fontweight="bold",
    )
    axes.set_xlabel(panel.x_label)
    axes.set_ylabel(panel.y_label)
    if with_legend:
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=4 if wide else 2, **_LEGEND)


def draw(
    title: str, panels: Sequence[Panel], size: tuple[float, float] | None = None, figure: Figure | None = None
) -> Figure:
    """Returns a figure of the panels: in one column for up to two, and otherwise in two columns.

    Args:
        title: The heading of the figure.
        panels: The plots.
        size: The width and height in inches. By default they follow from the number of panels.
        figure: An earlier figure to draw over, which is faster. It is used if it has as many panels.
    """
    columns = 1 if len(panels) <= 2 else 2
    rows = -(-len(panels) // columns)
    width, height = size or (3 + 5.5 * columns, _HEADING + 3 * rows)
    if figure is None or len(figure.axes) != len(panels):
        figure = Figure(dpi=110)
        FigureCanvasAgg(figure)
        for _ in panels:
            figure.add_axes((0, 0, 1, 1))
    figure.set_size_inches(width, height)
    figure.suptitle(title, y=1 - 0.1 / height, fontsize=12)
    cell_width, cell_height = width / columns, (height - _HEADING) / rows
    inner_width, inner_height = cell_width - _LEFT - _RIGHT, cell_height - _ABOVE - _BELOW
    for index, (axes, panel) in enumerate(zip(figure.axes, panels, strict=True)):
        row, column = divmod(index, columns)
        left, bottom = column * cell_width + _LEFT, (rows - 1 - row) * cell_height + _BELOW
        axes.set_position((left / width, bottom / height, inner_width / width, inner_height / height))
        _draw_panel(axes, panel, index == 0 or panel.curves.keys() != panels[index - 1].curves.keys())
    return figure


def render_pixels(figure: Figure, dpi: float) -> NDArray[np.uint8]:
    """Renders `figure` at `dpi` dots per inch, and returns its rows of RGBA pixels."""
    figure.set_dpi(dpi)
    canvas: Any = figure.canvas
    canvas.draw()
    return np.array(canvas.buffer_rgba())


def save_picture(figure: Figure, path: Path, kind: str = "png") -> None:
    """Writes `figure` to `path` in the format `kind`: png, svg or pdf."""
    with atomic_write(path) as file:
        figure.savefig(file, format=kind)
