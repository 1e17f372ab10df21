"""Carries the search for change points across the border between two chunks.

Chunks end where switches are likeliest, and two searches may place one switch on different sides of the
border. So a chunk also fixes the change points at the start of the next, whose own search begins at the last
of them. The state that it passes on holds the offset and strength of its own last change point, and of those
in the overlap. These offsets count from the chunk's end.
"""

from abc import ABC, abstractmethod
from functools import cached_property
from hashlib import blake2b

import numpy as np

from langseam.estimators.base import Integers, Reals
from langseam.text.codes import Codes
from langseam.trackers.base import ChangePoints, Passage, State

OVERLAP = 600  # the code points at the start of the next chunk in which a chunk fixes the change points
_MIN_CACHED_LENGTH, _MAX_CACHED = 4000, 4096  # in code points, and in passages


def inherited_points(passage: Passage, state: State) -> tuple[Integers, Reals, int]:
    """Returns the points of `state`, as offsets in `passage` and strengths, and where to search from."""
    offsets = np.array([offset for offset, _ in state or ()], np.int64) + passage.start
    strengths = np.array([strength for _, strength in state or ()], np.float64)
    return offsets, strengths, int(offsets.max(initial=0))


def chunk_points(passage: Passage, offsets: Integers, strengths: Reals) -> ChangePoints:
    """Cuts the `offsets` and `strengths` of a whole `passage` down to its chunk, and makes the next state."""
    start, end, reach = np.searchsorted(offsets, [passage.start, passage.end, passage.end + OVERLAP])
    onward = slice(max(end - 1, start), reach)
    state = tuple(zip((offsets[onward] - passage.end).tolist(), strengths[onward].tolist(), strict=True))
    return ChangePoints(offsets[start:end], strengths[start:end], state)


class OverlapDetector(ABC):
    """A base class that makes a `ChangePointDetector` of a search that needs nothing but its text."""

    @abstractmethod
    def detect(self, codes: Codes) -> tuple[Integers, Reals]:
        """Returns the rising offsets and the strengths of the change points in `codes`, never offset 0."""

    @cached_property
    def _cache(self) -> dict[bytes, tuple[Integers, Reals]]:
        return {}

    def _detect_cached(self, codes: Codes, use_cache: bool) -> tuple[Integers, Reals]:
        if len(codes) < _MIN_CACHED_LENGTH:
            return self.detect(codes)
        key = blake2b(codes.data).digest()
        if not (found := self._cache.get(key) if use_cache else None):
            if len(self._cache) >= _MAX_CACHED:
                self._cache.clear()
            found = self._cache[key] = self.detect(codes)
        return found

    def _passage_points(
        self, passage: Passage, state: State, *, use_cache: bool = False
    ) -> tuple[Integers, Reals]:
        """Returns the change points of the whole passage: those in `state`, and those found after them.

        The plot of a chunk sets `use_cache`, to reuse the search that was made when the chunk was tracked.
        """
        inherited, strengths, first = inherited_points(passage, state)
        found, found_strengths = self._detect_cached(passage.codes[first:], use_cache)
        return np.append(inherited, found + first), np.append(strengths, found_strengths)

    def find(self, passage: Passage, state: State) -> ChangePoints:
        """Returns the change points in the chunk of `passage`, given the `state` at its start."""
        return chunk_points(passage, *self._passage_points(passage, state))
