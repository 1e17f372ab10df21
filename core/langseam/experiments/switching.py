"""The SDWE paper's figures 3 to 12: estimators follow a distribution that is redrawn every period."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from langseam.estimators.base import Feed, Integers, Reals
from langseam.estimators.sdwe import run_binomial, run_urns
from langseam.estimators.slwe import run_slwe
from langseam.estimators.window import run_window
from langseam.experiments.outcome import Measurement, Outcome, Panel
from langseam.runtime.jit import kernel

PERIODS = 8
_BATCH = 20  # runs whose draws are made at once: they stay in the processor's cache


class _TruePath(NamedTuple):
    """The distribution of the source, with a row for each step."""

    cumulative: Reals  # the cumulative probabilities of all symbols
    truth: Reals  # the probabilities of the watched symbols
    watch: Integers  # the symbols whose estimates are measured


class _Memories(NamedTuple):
    """The parameters of the three estimators: the SDWE, its rival, and the SLWE of matched memory."""

    resolution: int
    width: int  # of the rival's window, or 0 if the rival is an SLWE
    retentions: Reals  # of the rival and of the matched SLWE


@kernel
def _add_runs(
    draws: Reals, path: _TruePath, memories: _Memories, totals: Reals, last: Reals
) -> tuple[float, float, float]:
    """Runs the three estimators on a batch of random streams. Returns the summed error of each.

    It calls the estimators' kernels directly, since making their objects would take longer than a run.

    Args:
        draws: For each run, a row of uniform numbers for the source, and one for the SDWE.
        path: The source.
        memories: The estimators' parameters.
        totals: The estimates of each run are added to it, by estimator, step and watched symbol.
        last: Receives the estimates of the last run, in the same shape.
    """
    cumulative, truth, watch = path
    resolution, width, retentions = memories
    steps, alphabet = cumulative.shape
    stream, at = np.empty(steps, np.int64), np.arange(1, steps + 1)
    counts, weights = np.empty(alphabet, np.int64), np.empty(alphabet)
    balls, ring = np.empty((1, resolution), np.int64), np.empty(width, np.int64)
    errors = np.zeros(3)
    for run in range(len(draws)):
        for t in range(steps):
            symbol = 0
            for edge in range(alphabet - 1):
                symbol += draws[run, 0, t] >= cumulative[t, edge]
            stream[t] = symbol
        if alphabet == 2:
            run_binomial(resolution // 2, resolution, draws[run, 1], Feed(stream, watch, at, last[0]))
        else:
            counts.fill(0)
            for ball in range(resolution):
                balls[0, ball] = ball % alphabet
                counts[ball % alphabet] += 1
            run_urns(balls, resolution, counts, draws[run, 1], Feed(stream, watch, at, last[0]))
        if width:
            counts.fill(0)
            run_window(ring, 0, counts, Feed(stream, watch, at, last[1]))
        for which in range(2 if width else 1, 3):
            weights.fill(1 / alphabet)
            retention = retentions[which - 1]
            run_slwe(weights, 1.0, 1 - retention, retention, Feed(stream, watch, at, last[which]))
        for which in range(3):
            error = 0.0
            for t in range(steps):
                squares = 0.0
                for column in range(len(watch)):
                    totals[which, t, column] += last[which, t, column]
                    squares += (last[which, t, column] - truth[t, column]) ** 2
                error += sqrt(squares)
            errors[which] += error
    return errors[0], errors[1], errors[2]


def run_switching(
    alphabet: int, resolution: int, period: int, runs: int, seed: int, width: int = 0, retention: float = 0.0
) -> Outcome:
    """Compares an SDWE with a rival, and with the SLWE that has the same memory.

    It measures the lag error, which is the error of the mean over runs and is what the paper plots, and the
    run error, which is the mean error of a single run. All runs share one path of true distributions.

    Args:
        alphabet: The number of symbols.
        resolution: The SDWE's N.
        period: The number of steps after which the true distribution is redrawn.
        runs: The number of random streams.
        seed: Seeds the path, the streams and the SDWE.
        width: If it is not 0, the rival is a sliding window of this width.
        retention: Otherwise the rival is an SLWE with this λ.
    """
    random = np.random.default_rng(seed)
    path = np.repeat(random.dirichlet(np.ones(alphabet), PERIODS), period, axis=0)
    watch = np.array([1]) if alphabet == 2 else np.arange(alphabet)
    truth = np.ascontiguousarray(path[:, watch])
    true_path = _TruePath(path.cumsum(axis=1), truth, watch)
    memories = _Memories(resolution, width, np.array([retention, 1 - 1 / resolution]))
    means, last = np.zeros((2, 3, *truth.shape))
    run_errors = np.zeros(3)
    for done in range(0, runs, _BATCH):
        draws = random.random((min(_BATCH, runs - done), 2, len(path)))
        run_errors += _add_runs(draws, true_path, memories, means, last)
    means /= runs
    run_errors /= runs * len(path)

    rival = f"MLEW, w = {width}" if width else f"SLWE, λ = {retention:g}"
    names = (f"SDWE, N = {resolution}", rival, "SLWE of matched memory")
    steps = np.arange(1, len(path) + 1)

    def panel(title: str, estimates: Reals) -> Panel:
        if alphabet == 2:
            curves = dict(zip(names, estimates[:, :, 0], strict=False))
            return Panel(title, "Step", "Probability of a 1", steps, curves, {"True": truth[:, 0]}, (0, 1))
        distances = np.linalg.norm(estimates - truth, axis=2)
        return Panel(
            title, "Step", "Distance from the truth", steps, dict(zip(names, distances, strict=False))
        )

    lag_errors = np.linalg.norm(means - truth, axis=2).mean(axis=1)
    return Outcome(
        [panel(f"Mean of {runs:,} runs", means), panel("A single run", last[:2])],
        [
            Measurement(name, kind, error)
            for kind, errors in (("lag error", lag_errors), ("run error", run_errors))
            for name, error in zip(names, errors.tolist(), strict=True)
        ],
    )
