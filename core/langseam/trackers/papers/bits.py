"""The bits tracker: the SDWE paper's method, on one bit per letter, which says whether it is ASCII."""

import numpy as np

from langseam.estimators.alarms import find_leader_changes
from langseam.estimators.base import Integers, Reals
from langseam.runtime.jit import lean_kernel
from langseam.text.codes import Codes
from langseam.trackers.base import SCORE_LANE, Lane, Passage, State
from langseam.trackers.papers.bidirectional import (
    ESTIMATOR_PARAMETERS,
    estimate_both_ways,
    estimator_name,
    find_peaks,
    forward_estimator,
)
from langseam.trackers.papers.bit_streams import all_bits, starts_word, top_bits
from langseam.trackers.papers.chunk_overlap import OverlapDetector
from langseam.trackers.papers.inspection import BitsForwardPass
from langseam.trackers.plotting import chunk_curve, chunk_positions

ALARM_LEVEL = 0.8  # an alarm is raised when the share of the other bit reaches this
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
    """Moves each of `places` to the word start within `radius` letters that best splits the bits.

    `before` and `after` are the shares of 1s on each side of each place. A place with no word start near it
    becomes 0.
    """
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


class BitsDetector(OverlapDetector):
    """Finds change points where the forward and backward estimates of the share of 1 bits differ most.

    Args:
        resolution: The estimator's memory, in letters.
        sensitivity: From 0 to 1. Higher lowers the difference that a change point needs.
        estimator: "sdwe", "slwe" or "window".
    """

    def __init__(self, resolution: int, sensitivity: float, estimator: str) -> None:
        self._resolution = resolution
        self._threshold = 0.9 - 0.6 * sensitivity
        self._estimator = estimator

    def _estimates(self, bits: Integers) -> tuple[Reals, Reals]:
        forward, backward = estimate_both_ways(
            self._estimator, self._resolution, bits, 2, _ONES, np.arange(len(bits))
        )
        return forward[:, 0], backward[:, 0]

    def detect(self, codes: Codes) -> tuple[Integers, Reals]:
        """Returns the offsets and the strengths of the change points in `codes`."""
        bits, offsets = top_bits(codes)
        forward, backward = self._estimates(bits)
        score = np.abs(forward - backward)
        places = find_peaks(score, self._threshold, self._resolution)
        strengths = score[places]
        _place(codes, offsets, bits, places, forward[places], backward[places], 2 * self._resolution)
        places, firsts = np.unique(places, return_index=True)
        inner = (places > 0) & (places < len(bits))
        return offsets[places[inner]], strengths[firsts[inner]]

    def forward_pass(self, passage: Passage, state: State) -> BitsForwardPass:
        """Returns each step of the forward estimate over all of `passage`. It does not depend on `state`."""
        (bits, offsets), origin = top_bits(passage.codes), passage.offset
        estimator = forward_estimator(self._estimator, self._resolution, 2, offsets, origin)
        return BitsForwardPass(offsets + origin, bits, estimator.feed(bits, watch=_ONES)[:, 0])

    def lanes(self, passage: Passage, state: State) -> list[Lane]:
        """Returns the lanes to plot for the chunk of `passage`. They do not depend on `state`."""
        name = estimator_name(self._estimator, self._resolution, "bits")
        offsets, bits, shares = self.forward_pass(passage, state)
        offsets = offsets - passage.offset
        alarms = find_leader_changes(np.column_stack([1 - shares, shares]), ALARM_LEVEL)
        forward, backward = self._estimates(bits)
        return [
            Lane(
                "top-bit",
                f"{name}: share of letters outside a–z",
                [chunk_curve("forward", passage, offsets, shares)],
                note="High in other scripts. In Latin script, only accents lift it.",
                forward=True,
                alarms=chunk_positions(passage, offsets[alarms]),
                parameters=ESTIMATOR_PARAMETERS,
                shown=True,
            ),
            Lane(
                "top-bit-backward",
                f"{name}: the same share, read backwards",
                [chunk_curve("backward", passage, offsets, backward)],
                note="It moves just before a change to or from Latin script.",
                parameters=ESTIMATOR_PARAMETERS,
            ),
            self._all_bits_lane(passage, name),
            Lane(
                SCORE_LANE,
                f"{name}: switch score",
                [chunk_curve("score", passage, offsets, np.abs(forward - backward))],
                threshold=self._threshold,
                note="The gap between the shares read forwards and backwards.",
                parameters=(*ESTIMATOR_PARAMETERS, "sensitivity"),
                shown=True,
            ),
        ]

    def _all_bits_lane(self, passage: Passage, name: str) -> Lane:
        stream, starts = all_bits(passage.codes)
        places = np.arange(len(stream))
        estimator = forward_estimator(self._estimator, self._resolution, 2, places, 8 * passage.offset)
        shares = estimator.feed(stream, watch=_ONES, at=starts)[:, 0]
        return Lane(
            "all-bits",
            f"{name}: share of 1s in all bits",
            [chunk_curve("forward", passage, np.arange(len(starts)), shares)],
            note="The paper's curve. It is noise around one half, in any script.",
            parameters=ESTIMATOR_PARAMETERS,
            forward=True,
        )
