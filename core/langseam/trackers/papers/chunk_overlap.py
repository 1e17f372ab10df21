"""Carries the search for change points across the border between two chunks.

Chunks end where switches are likeliest, and two searches may place one switch on different sides of the
border. So a chunk also fixes the change points at the start of the next, whose own search begins at the last
of them.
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


class OverlapDetector(ABC):
    """A base class that makes a `ChangePointDetector` of a search over a whole text.

    Its state holds the offset and strength of a chunk's last change point, and of those in the overlap. These
    offsets count from the chunk's end.
    """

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
        inherited = np.array([offset for offset, _ in state or ()], np.int64) + passage.start
        first = max(int(inherited[-1]), 0) if len(inherited) else 0
        found, strengths = self._detect_cached(passage.codes[first:], use_cache)
        offsets = np.concatenate([inherited, found + first])
        return offsets, np.concatenate([[strength for _, strength in state or ()], strengths])

    def find(self, passage: Passage, state: State) -> ChangePoints:
        """Returns the change points in the chunk of `passage`, given the `state` at its start."""
        offsets, strengths = self._passage_points(passage, state)
        start, end, reach = np.searchsorted(offsets, [passage.start, passage.end, passage.end + OVERLAP])
        onward = slice(max(end - 1, start), reach)
        state = tuple(zip((offsets[onward] - passage.end).tolist(), strengths[onward].tolist(), strict=True))
        return ChangePoints(offsets[start:end], strengths[start:end], state)
