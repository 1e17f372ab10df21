"""What an experiment gives: curves to draw and figures to quote."""

from typing import Any, NamedTuple

from numpy.typing import NDArray


class Panel(NamedTuple):
    """One plot. `curves` and `reference`, which is what they should come near, map labels to values."""

    title: str
    x_label: str
    y_label: str
    x: NDArray[Any]
    curves: dict[str, NDArray[Any]]
    reference: dict[str, NDArray[Any]] | None = None
    limits: tuple[float, float] | None = None
    logarithmic: bool = False
    shaded: dict[str, list[tuple[int, int]]] | None = None  # ranges of x, by label


class Measurement(NamedTuple):
    subject: str
    name: str
    value: float


class Outcome(NamedTuple):
    panels: list[Panel]
    measures: list[Measurement]
