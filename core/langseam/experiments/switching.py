"""The SDWE paper's figures 3 to 12: estimators follow a distribution that is redrawn every period."""

from math import sqrt

import numpy as np

from langseam.estimators.base import Integers, Reals
from langseam.estimators.sdwe import run_binomial, run_urns
from langseam.estimators.slwe import run_slwe
from langseam.estimators.window import run_window
from langseam.experiments.outcome import Measurement, Outcome, Panel
from langseam.runtime.jit import kernel

PERIODS = 8
_BATCH = 20  # runs whose draws are made at once: they stay in the processor's cache


@kernel
def _add_runs(
    draws: Reals,
    cumulative: Reals,
    truth: Reals,
    watch: Integers,
    resolution: int,
    width: int,
    retentions: Reals,
    totals: Reals,
    last: Reals,
) -> tuple[float, float, float]:
    """Run the SDWE, its rival and the matched SLWE. Add up their estimates, and return their summed errors.

    The rival is a window, unless `width` is 0. This calls the estimators' kernels directly, since making
    their objects would take longer than a run.
    """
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
            run_binomial(resolution // 2, resolution, draws[run, 1], stream, watch, at, last[0])
        else:
            counts.fill(0)
            for ball in range(resolution):
                balls[0, ball] = ball % alphabet
                counts[ball % alphabet] += 1
            run_urns(balls, resolution, counts, draws[run, 1], stream, watch, at, last[0])
        if width:
            counts.fill(0)
            run_window(ring, 0, counts, stream, watch, at, last[1])
        for which in range(2 if width else 1, 3):
            weights.fill(1 / alphabet)
            retention = retentions[which - 1]
            run_slwe(weights, 1.0, 1 - retention, retention, stream, watch, at, last[which])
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


def switching(
    alphabet: int, resolution: int, period: int, runs: int, seed: int, width: int = 0, retention: float = 0.0
) -> Outcome:
    """The rival is a window of `width` if that is given, and else an SLWE. All runs share one true path.

    Lag error is the error of the mean over runs, which the paper plots. Run error is that of one run.
    """
    random = np.random.default_rng(seed)
    path = np.repeat(random.dirichlet(np.ones(alphabet), PERIODS), period, axis=0)
    watch = np.array([1]) if alphabet == 2 else np.arange(alphabet)
    truth, cumulative = np.ascontiguousarray(path[:, watch]), path.cumsum(axis=1)
    memories = resolution, width, np.array([retention, 1 - 1 / resolution])
    means, last = np.zeros((2, 3, *truth.shape))
    run_errors = np.zeros(3)
    for done in range(0, runs, _BATCH):
        draws = random.random((min(_BATCH, runs - done), 2, len(path)))
        run_errors += _add_runs(draws, cumulative, truth, watch, *memories, means, last)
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
