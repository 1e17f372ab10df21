"""The interface between the engine and a tracker."""

from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from langseam.boundaries import NO_BOUNDARIES, Boundaries
from langseam.result import Rows
from langseam.text.codes import Codes

# What a tracker carries from one chunk to the next. It is None at the start of the text.
# A tracker never changes a state that it was given: chunks are decided again from saved states.
State = Any
SCORE_LANE = "switch-score"


class Passage(NamedTuple):
    """A chunk to decide, `codes[start:end]`, with the text on either side of it."""

    codes: Codes
    start: int
    end: int
    offset: int  # of codes[0] in the whole text
    boundaries: Boundaries = NO_BOUNDARIES  # indexing `codes`


class Curve(NamedTuple):
    """Values to plot over a chunk, at rising positions in the whole text."""

    label: str
    positions: NDArray[np.float64]
    values: NDArray[np.float32]
    language: str | None = None  # set where the curve should take that language's colour


class Lane(NamedTuple):
    """Curves that share a vertical axis. The lane of the switch score has a threshold."""

    name: str  # in exports. Unlike the label, it does not change with the settings.
    label: str
    curves: list[Curve]
    threshold: float | None = None
    note: str = ""  # how to read it, in a line
    forward: bool = False  # whether each value rests only on the text before it
    alarms: NDArray[np.float64] | None = None  # where a forward lane's model says that the text has changed
    shown: bool = False  # until the user chooses


class Tracker(Protocol):
    tags: tuple[str, ...]

    def decide(self, passage: Passage, state: State) -> tuple[Rows, State]:
        """Rows that tile the chunk, with starts that index `passage.codes`, and the next state."""

    def lanes(self, passage: Passage, state: State) -> list[Lane]:
        """What to plot for the chunk: the same lanes for every chunk, the switch score last."""


class Seams(NamedTuple):
    offsets: NDArray[np.int64]  # rising, within the chunk, indexing `passage.codes`; never the text's start
    strengths: NDArray[np.float64]  # 0 to 1
    state: State


class SeamFinder(Protocol):
    """Places switches without knowing any language. `NamedSeams` makes a tracker of it."""

    def find(self, passage: Passage, state: State) -> Seams: ...

    def lanes(self, passage: Passage, state: State) -> list[Lane]: ...
