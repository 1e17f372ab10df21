"""The result of an experiment: curves to draw, and measurements."""

from typing import Any, NamedTuple

from numpy.typing import NDArray


class Panel(NamedTuple):
    """One plot. `curves` maps labels to values, and `reference` does so for the true or ideal values."""

    title: str
    x_label: str
    y_label: str
    x: NDArray[Any]
    curves: dict[str, NDArray[Any]]
    reference: dict[str, NDArray[Any]] | None = None
    limits: tuple[float, float] | None = None  # of the y axis
    logarithmic: bool = False
    shaded: dict[str, list[tuple[int, int]]] | None = None  # ranges of x to shade, by label


class Measurement(NamedTuple):
    """One number from an experiment. `subject` is what was measured, and `name` is the quantity."""

    subject: str
    name: str
    value: float


class Outcome(NamedTuple):
    """The plots and the measurements of one experiment."""

    panels: list[Panel]
    measures: list[Measurement]
