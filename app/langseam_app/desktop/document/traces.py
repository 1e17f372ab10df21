"""The trackers' curves in a form that is cheap to shift, join and downsample to the pixels on screen."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.trackers.base import Lane

LOW, MEAN, HIGH = range(3)
Positions = NDArray[np.float64]
Values = NDArray[np.float32]


class Trace(NamedTuple):
    """One curve. Each point holds the minimum, mean and maximum of the original points that it stands for.

    A NaN value breaks the line.
    """

    language: str | None
    positions: Positions
    values: Values  # rows LOW, MEAN and HIGH

    def between(self, start: float, end: float, margin: int = 0) -> "Trace":
        """Returns the points from `start` up to `end`, and `margin` more points on each side."""
        first, last = self.positions.searchsorted((start, end)).tolist()
        kept = slice(max(first - margin, 0), last + margin)
        return Trace(self.language, self.positions[kept], self.values[:, kept])

    def at(self, offset: float) -> float | None:
        """Returns the mean of the last point at or before `offset`, or None if there is no value there."""
        index = int(self.positions.searchsorted(offset, "right")) - 1
        return None if index < 0 or np.isnan(value := self.values[MEAN, index]) else float(value)

    def downsample(self, step: float) -> "Trace":
        """Returns the curve with at most one point for every `step` characters."""
        return Trace(self.language, *_downsample(self.positions, self.values, step))


class Strip(NamedTuple):
    """A tracker's `Lane` as the plot uses it. Its curves are traces, keyed by language or else by label."""

    name: str
    label: str
    note: str
    forward: bool
    shown: bool
    stacked: bool
    parameters: tuple[str, ...]
    threshold: float | None
    traces: dict[str, Trace]
    alarms: Positions | None

    def cut(self, start: int, end: int) -> "Strip":
        """Returns the part from `start` to `end`, with positions counted from `start`."""
        parts = {label: trace.between(start, end) for label, trace in self.traces.items()}
        alarms = self.alarms
        return self._replace(
            traces={label: part._replace(positions=part.positions - start) for label, part in parts.items()},
            alarms=None if alarms is None else alarms[(start <= alarms) & (alarms < end)] - start,
        )


_GAP = Trace(None, np.zeros(1), np.full((3, 1), np.nan, np.float32))


def strip_of(lane: Lane, origin: int, step: float | None = None) -> Strip:
    """Converts `lane`, with positions counted from `origin`, and one point per `step` characters if given."""
    traces: dict[str, Trace] = {}
    # A lane may hold dozens of curves with the same positions. These are processed as one array.
    for _, group in groupby(lane.curves, key=lambda curve: curve.positions.tobytes()):
        curves = list(group)
        positions = curves[0].positions - origin
        values = np.stack([curve.values for curve in curves])[:, None]
        values = np.broadcast_to(values, (len(curves), 3, len(positions)))
        if step:
            positions, values = _downsample(positions, values, step)
        traces |= {
            curve.language or curve.label: Trace(curve.language, positions, rows)
            for curve, rows in zip(curves, values, strict=True)
        }
    alarms = None if lane.alarms is None else lane.alarms - origin
    return Strip(
        lane.name,
        lane.label,
        lane.note,
        lane.forward,
        lane.shown,
        lane.stacked,
        lane.parameters,
        lane.threshold,
        traces,
        alarms,
    )


def join_traces(parts: Iterable[tuple[int, int, Trace]]) -> Trace | None:
    """Joins `parts`, each (start, end, trace) and in order, into one trace that breaks at any gap.

    Each trace's positions count from its own start. Returns None if there are no parts.
    """
    starts: list[int] = []
    traces: list[Trace] = []
    reached = 0
    for start, end, trace in parts:
        if traces and reached < start:
            starts.append(reached)
            traces.append(_GAP)
        starts.append(start)
        traces.append(trace)
        reached = end
    if not traces:
        return None
    positions = np.concatenate([trace.positions for trace in traces])
    positions += np.repeat(starts, [len(trace.positions) for trace in traces])
    return Trace(traces[0].language, positions, np.concatenate([trace.values for trace in traces], axis=1))


def _downsample(positions: Positions, values: Values, step: float) -> tuple[Positions, Values]:
    """Keeps at most one point per `step`. The grid is fixed, so that a curve does not shimmer as it pans."""
    if len(positions) < 2:
        return positions, values
    cells = (positions * (1 / step)).astype(np.int64)
    edges = np.concatenate([[0], np.flatnonzero(cells[1:] != cells[:-1]) + 1, [len(cells)]])
    firsts, counts = edges[:-1], edges[1:] - edges[:-1]
    thin = np.empty((*values.shape[:-1], len(firsts)), np.float32)
    for row, combine in ((LOW, np.minimum), (MEAN, np.add), (HIGH, np.maximum)):
        thin[..., row, :] = combine.reduceat(values[..., row, :], firsts, axis=-1)
    thin[..., MEAN, :] /= counts
    return positions[firsts + counts // 2], thin
