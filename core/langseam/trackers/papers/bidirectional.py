"""A forward estimate notices a switch late and a backward one early, so they disagree most at the switch."""

from functools import lru_cache

import numpy as np

from langseam.estimators import SDWE, SLWE, BinomialSDWE, Estimator, WindowMLE
from langseam.estimators.base import Integers, Reals
from langseam.runtime.jit import kernel


def _estimator(kind: str, alphabet: int, resolution: int, draws: Reals) -> Estimator:
    """The SDWE, or its rival with the same memory. A single urn is the binomial SDWE, from one half."""
    urns = draws.shape[1]
    if kind == "slwe":
        return SLWE(alphabet, 1 - 1 / resolution, blank=urns > 1)
    if kind == "window":
        return WindowMLE(alphabet, 2 * resolution - 1)
    if urns == 1:
        return BinomialSDWE(resolution, draws=draws)
    return SDWE(alphabet, resolution, urns=urns, blank=True, draws=draws)


def estimator_name(kind: str, resolution: int) -> str:
    if kind == "slwe":
        return f"SLWE, λ = {1 - 1 / resolution:.3g}"
    return f"Sliding window, w = {2 * resolution - 1}" if kind == "window" else f"SDWE, N = {resolution}"


def forward_estimator(
    kind: str, resolution: int, alphabet: int, offsets: Integers, origin: int, urns: int = 1
) -> Estimator:
    """For the symbols at `origin` + `offsets`, with draws that belong to those places in the whole text.

    Runs that start at different places then soon agree, as the plot's chunks and the inspector must.
    """
    random = np.random.Generator(np.random.PCG64(0).advance(origin * urns))
    draws = random.random((offsets.max(initial=0) + 1, urns))[offsets]
    accents = np.flatnonzero(offsets[1:] == offsets[:-1]) + 1  # they share their letter's place
    draws[accents] = (draws[accents] + 0.5) % 1
    return _estimator(kind, alphabet, resolution, draws)


@lru_cache(maxsize=32)
def _draws(length: int, urns: int) -> Reals:
    return np.random.default_rng(0).random((length, urns))


def both_ways(
    kind: str, resolution: int, stream: Integers, alphabet: int, watch: Integers, at: Integers, urns: int = 1
) -> tuple[Reals, Reals]:
    """For each t of `at`, the estimates from the symbols before t, and from those from t on."""
    # A draw belongs to a position in both directions, so that added text leaves earlier estimates alone.
    draws = _draws(1 << len(stream).bit_length(), urns)[: len(stream)]
    forward = _estimator(kind, alphabet, resolution, draws).feed(stream, watch=watch, at=at)
    backward = _estimator(kind, alphabet, resolution, draws[::-1])
    return forward, backward.feed(stream[::-1], watch=watch, at=len(stream) - at[::-1])[::-1]


@kernel
def _mark_peaks(score: Reals, threshold: float, gap: int, marks: Integers) -> int:
    found = t = 0
    while t < len(score):
        if not score[t] > threshold:
            t += 1
            continue
        after, last = t + 1, min(t + gap, len(score) - 1)
        while after <= last and score[after] <= score[t]:
            after += 1
        if after > last:
            before = max(t - gap, 0)
            while score[before] < score[t]:
                before += 1
            if before == t:
                marks[found] = t
                found += 1
        t = after
    return found


def peaks(score: Reals, threshold: float, gap: int) -> Integers:
    """Where the score is above the threshold and highest within `gap` on each side. Ties go to the first."""
    marks = np.empty(len(score) // (gap + 1) + 1, np.int64)
    return marks[: _mark_peaks(score, threshold, gap, marks)]
