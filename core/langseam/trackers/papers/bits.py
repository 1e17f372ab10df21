"""The SDWE paper's tracker, on one bit a letter. It tells ASCII letters from all others, and nothing more."""

import numpy as np

from langseam.compiled import lean_kernel
from langseam.estimators import BinomialSDWE
from langseam.estimators.base import Integers, Reals
from langseam.text.codes import Codes
from langseam.trackers.base import Lane, Passage, State
from langseam.trackers.papers.bit_streams import all_bits, starts_word, top_bits
from langseam.trackers.papers.relay import RelayFinder, curve
from langseam.trackers.papers.two_way import both_ways, peaks

PAPER_RESOLUTIONS = (10, 20, 40)
_ONES = np.array([1])


@lean_kernel
def _place(
    codes: Codes,
    offsets: Integers,
    bits: Integers,
    places: Integers,
    before: Reals,
    after: Reals,
    radius: int,
) -> None:
    """Move each place to the word start where the bits split best into its two levels, or to 0 if none."""
    for index in range(len(places)):
        middle = (before[index] + after[index]) / 2
        sign = 1.0 if before[index] > after[index] else -1.0
        first, last = max(places[index] - radius, 0), min(places[index] + radius, len(bits))
        places[index] = 0
        total, best = 0.0, -np.inf
        for t in range(first, last + 1):
            if total > best and (t in (0, len(bits)) or starts_word(codes, offsets[t - 1], offsets[t])):
                best, places[index] = total, t
            if t < last:
                total += sign * (bits[t] - middle)


class BitsFinder(RelayFinder):
    def __init__(self, resolution: int, sensitivity: float, estimator: str) -> None:
        self._resolution = resolution
        self._threshold = 0.9 - 0.6 * sensitivity
        self._estimator = estimator

    def _estimates(self, bits: Integers) -> tuple[Reals, Reals]:
        forward, backward = both_ways(self._estimator, self._resolution, bits, 2, _ONES, np.arange(len(bits)))
        return forward[:, 0], backward[:, 0]

    def seams(self, codes: Codes) -> tuple[Integers, Reals]:
        bits, offsets = top_bits(codes)
        forward, backward = self._estimates(bits)
        score = np.abs(forward - backward)
        places = peaks(score, self._threshold, self._resolution)
        strengths = score[places]
        _place(codes, offsets, bits, places, forward[places], backward[places], 2 * self._resolution)
        places, firsts = np.unique(places, return_index=True)
        inner = (places > 0) & (places < len(bits))
        return offsets[places[inner]], strengths[firsts[inner]]

    def lanes(self, passage: Passage, state: State) -> list[Lane]:
        stream, starts = all_bits(passage.codes)
        characters = np.arange(len(starts))
        paper = [
            curve(f"N = {n}", passage, characters, BinomialSDWE(n).feed(stream, watch=_ONES, at=starts)[:, 0])
            for n in PAPER_RESOLUTIONS
        ]
        bits, offsets = top_bits(passage.codes)
        forward, backward = self._estimates(bits)
        top = [curve("forward", passage, offsets, forward), curve("backward", passage, offsets, backward)]
        score = curve("score", passage, offsets, np.abs(forward - backward))
        return [
            Lane("Share of 1 bits", paper, (0, 1)),
            Lane("Top bit of letters", top, (0, 1)),
            Lane("Switch score", [score], (0, 1), self._threshold),
        ]
