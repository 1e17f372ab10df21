"""Runs an estimator forwards and backwards over a stream, and finds the peaks of a score.

A forward estimate notices a change late and a backward one early, so they disagree most at the change. The
`kind` of estimator is "sdwe", "slwe" or "window". The last two get the memory of an SDWE of the given
`resolution`.
"""

from functools import lru_cache

import numpy as np

from langseam.estimators import SDWE, SLWE, BinomialSDWE, Estimator, WindowMLE
from langseam.estimators.base import Integers, Reals
from langseam.runtime.jit import kernel

ESTIMATOR_PARAMETERS = ("resolution", "estimator")  # the names under which trackers offer these two


def _make_estimator(kind: str, alphabet: int, resolution: int, draws: Reals) -> Estimator:
    """Returns the estimator. `draws` has a column for each urn. One urn means bits, estimated from 1/2."""
    urns = draws.shape[1]
    if kind == "slwe":
        return SLWE(alphabet, 1 - 1 / resolution, blank=urns > 1)
    if kind == "window":
        return WindowMLE(alphabet, 2 * resolution - 1)
    if urns == 1:
        return BinomialSDWE(resolution, draws=draws)
    return SDWE(alphabet, resolution, urns=urns, blank=True, draws=draws)


def estimator_name(kind: str, resolution: int, symbols: str = "letters") -> str:
    """Returns the start of a lane's title: the estimator of this `kind`, and its memory in `symbols`."""
    return f"{'Sliding window' if kind == 'window' else kind.upper()}, memory {resolution} {symbols}"


def forward_estimator(
    kind: str, resolution: int, alphabet: int, offsets: Integers, origin: int, urns: int = 1
) -> Estimator:
    """Returns an estimator whose random draws depend only on the symbols' positions in the whole text.

    Runs that start at different places then soon agree, as the plot's chunks and the window's inspector must.

    Args:
        kind: The kind of estimator.
        resolution: Its memory, in symbols.
        alphabet: The number of different symbols.
        offsets: The position of each symbol that it will be fed, counted from `origin`.
        origin: The position of offset 0 in the whole text.
        urns: The number of urns that an SDWE averages over. It must be above 1 unless the symbols are bits.
    """
    random = np.random.Generator(np.random.PCG64(0).advance(origin * urns))
    draws = random.random((offsets.max(initial=0) + 1, urns))[offsets]
    accents = np.flatnonzero(offsets[1:] == offsets[:-1]) + 1  # an accent may have its letter's offset
    draws[accents] = (draws[accents] + 0.5) % 1
    return _make_estimator(kind, alphabet, resolution, draws)


@lru_cache(maxsize=32)
def _fixed_draws(length: int, urns: int) -> Reals:
    return np.random.default_rng(0).random((length, urns))


def estimate_both_ways(
    kind: str,
    resolution: int,
    stream: Integers,
    alphabet: int,
    watch: Integers | None,
    at: Integers,
    urns: int = 1,
) -> tuple[Reals, Reals]:
    """Returns the forward and the backward estimates at chosen places in a stream.

    Args:
        kind: The kind of estimator.
        resolution: Its memory, in symbols.
        stream: The symbols.
        alphabet: The number of different symbols.
        watch: The symbols whose probabilities are returned, a column each, or None for all.
        at: Rising indices t, a row each. The forward estimate uses `stream[:t]`, and the backward one
            `stream[t:]`.
        urns: As for `forward_estimator`.
    """
    # A draw belongs to a position in both directions, so that added text leaves earlier estimates alone.
    draws = _fixed_draws(1 << len(stream).bit_length(), urns)[: len(stream)]
    forward = _make_estimator(kind, alphabet, resolution, draws).feed(stream, watch=watch, at=at)
    backward = _make_estimator(kind, alphabet, resolution, draws[::-1])
    return forward, backward.feed(stream[::-1], watch=watch, at=len(stream) - at[::-1])[::-1]


@kernel
def _find_peaks(score: Reals, threshold: float, gap: int, peaks: Integers) -> int:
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
                peaks[found] = t
                found += 1
        t = after
    return found


def find_peaks(score: Reals, threshold: float, gap: int) -> Integers:
    """Returns the indices at which `score` is above `threshold` and highest within `gap` on each side.

    Of equal values, the first wins.
    """
    peaks = np.empty(len(score) // (gap + 1) + 1, np.int64)
    return peaks[: _find_peaks(score, threshold, gap, peaks)]
