"""Hands the search for seams on from one chunk to the next.

Chunks end where switches are likeliest, and two searches may place one switch on different sides of that
end. So a chunk also decides the start of the next, whose own search begins at the last seam decided.
"""

from abc import ABC, abstractmethod
from functools import cached_property
from hashlib import blake2b

import numpy as np

from langseam.estimators.base import Integers, Reals
from langseam.text.codes import Codes
from langseam.trackers.base import Passage, Seams, State

OVERLAP = 600  # code points of the next chunk that a chunk decides
_WORTH_KEEPING, _MOST_KEPT = 4000, 4096  # code points of a passage, and passages


class RelayFinder(ABC):
    """Its state is a chunk's last seam and those in the overlap, counted from the chunk's end."""

    @abstractmethod
    def seams(self, codes: Codes) -> tuple[Integers, Reals]:
        """The rising offsets and the strengths of the seams in a whole text. None is at its start."""

    @cached_property
    def _kept(self) -> dict[bytes, tuple[Integers, Reals]]:
        return {}

    def _kept_seams(self, codes: Codes, recall: bool) -> tuple[Integers, Reals]:
        if len(codes) < _WORTH_KEEPING:
            return self.seams(codes)
        key = blake2b(codes.data).digest()
        if not (found := self._kept.get(key) if recall else None):
            if len(self._kept) >= _MOST_KEPT:
                self._kept.clear()
            found = self._kept[key] = self.seams(codes)
        return found

    def _decided(self, passage: Passage, state: State, *, recall: bool = False) -> tuple[Integers, Reals]:
        """The seams of the whole passage: those handed on, and those found after them.

        The plot of a chunk may `recall` what was found when it was decided.
        """
        handed = np.array([offset for offset, _ in state or ()], np.int64) + passage.start
        first = max(int(handed[-1]), 0) if len(handed) else 0
        found, strengths = self._kept_seams(passage.codes[first:], recall)
        offsets = np.concatenate([handed, found + first])
        return offsets, np.concatenate([[strength for _, strength in state or ()], strengths])

    def find(self, passage: Passage, state: State) -> Seams:
        offsets, strengths = self._decided(passage, state)
        start, end, reach = np.searchsorted(offsets, [passage.start, passage.end, passage.end + OVERLAP])
        onward = slice(max(end - 1, start), reach)
        state = tuple(zip((offsets[onward] - passage.end).tolist(), strengths[onward].tolist(), strict=True))
        return Seams(offsets[start:end], strengths[start:end], state)
