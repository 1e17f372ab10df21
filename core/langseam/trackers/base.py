"""The interface between the engine and a tracker. The engine gives a tracker one chunk of text at a time."""

from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from langseam.boundaries import NO_BOUNDARIES, Boundaries
from langseam.result import Rows
from langseam.text.codes import Codes

# What a tracker carries from one chunk to the next. It is None at the start of the text.
# A tracker must not modify a state that it is given, since chunks are tracked again from saved states.
State = Any
SCORE_LANE = "switch-score"
NEW_COMPONENT = "new"  # the label of the curve, in a stacked lane, for text that no known component fits


class Passage(NamedTuple):
    """A chunk to track, `codes[start:end]`, with the code points of its context on either side."""

    codes: Codes
    start: int
    end: int
    offset: int  # of codes[0] in the whole text
    boundaries: Boundaries = NO_BOUNDARIES  # where records, turns and paragraphs start, in `codes`


class Curve(NamedTuple):
    """Values to plot over a chunk, at rising positions in the whole text."""

    label: str
    positions: NDArray[np.float64]
    values: NDArray[np.float32]
    language: str | None = None  # set where the curve should take that language's colour


class Lane(NamedTuple):
    """One strip of the plot: curves that share a vertical axis. The switch score's lane has a threshold."""

    name: str  # identifies the lane in exports. Unlike the label, it does not change with the settings.
    label: str  # "The model, its settings: what is plotted". The first part opens the controls.
    curves: list[Curve]
    threshold: float | None = None
    note: str = ""  # a short hint on how to read it
    forward: bool = False  # whether each value depends only on the text before it
    alarms: NDArray[np.float64] | None = None  # where a forward lane's model detects a change
    shown: bool = False  # whether the window shows the lane by default
    # Whether the curves are weights that sum to 1, to be drawn filled and stacked. Every chunk must then
    # have the same curves in the same order, and a chunk's curves must share their positions.
    stacked: bool = False
    parameters: tuple[str, ...] = ()  # the names of the tracker's parameters that drive the lane


class Tracker(Protocol):
    """Divides each chunk into spans, and gives each span a language as an index of `tags`."""

    tags: tuple[str, ...]

    def decide(self, passage: Passage, state: State) -> tuple[Rows, State]:
        """Tracks the chunk of `passage`, given the `state` at its start.

        Returns:
            Rows that tile the chunk, whose starts index `passage.codes`, and the state for the next chunk.
        """

    def lanes(self, passage: Passage, state: State) -> list[Lane]:
        """Returns the lanes to plot for the chunk of `passage`, given the `state` at its start.

        Every chunk has the same lanes, with the switch score last.
        """


class ChangePoints(NamedTuple):
    """The change points that were found in a chunk, and the detector's state for the next chunk."""

    offsets: NDArray[np.int64]  # rising, within the chunk, indexing `passage.codes`; never the text's start
    strengths: NDArray[np.float64]  # 0 to 1
    state: State


class ChangePointDetector(Protocol):
    """Finds where a text changes, without knowing any language. `segment_labelling` makes it a tracker."""

    def find(self, passage: Passage, state: State) -> ChangePoints:
        """Returns the change points in the chunk of `passage`, given the `state` at its start."""

    def lanes(self, passage: Passage, state: State) -> list[Lane]:
        """Returns the lanes to plot for `passage` and `state`, as `Tracker.lanes` does."""
