"""Approximates a mixture of Dirichlet densities, the exact posterior after a symbol, by a single one.

Each projection changes the Dirichlet parameters `v` in place. `gained[j]` is the probability that entry j
gained one count. With the remaining probability, none did.
"""

from math import log

import numpy as np

from langseam.estimators.base import Reals
from langseam.runtime.jit import inner, kernel

PROJECTIONS = ("quasi-bayes", "moments", "kl")
QUASI_BAYES, MOMENTS, KL = range(3)


@inner
def add_fractions(v: Reals, gained: Reals) -> None:
    """Quasi-Bayes: adds `gained` to `v`. It treats uncertain counts as certain, and grows overconfident."""
    for j in range(len(v)):
        v[j] += gained[j]


@inner
def moment_factors(
    total: float, pairs: float, weight: float, overlap: float, squares: float
) -> tuple[float, float]:
    """Returns the factors a and b for which `a * v + b * gained` is the result of `match_moments`.

    Args:
        total: Σv.
        pairs: (Σv)² - Σv².
        weight: Σgained.
        overlap: Σ(gained * v).
        squares: Σgained².
    """
    per_total, per_next = 1 / total, 1 / (total + 1)  # divisions are most of the cost
    # E Σθ(1 - θ) over each branch, which is a Dirichlet's total times the sum of its variances.
    kept = (1 - weight) * pairs * per_total * per_next
    raised = (weight * (pairs + 2 * total) - 2 * overlap) * per_next / (total + 2)
    between = (
        weight - squares + (1 - weight) * (weight * (1 - pairs * per_total**2) - 2 * overlap * per_total)
    )
    variance = kept * per_total + (raised + between * per_next) * per_next
    new_total = (kept + raised) / variance
    step = new_total * per_next
    return new_total * (1 - weight) * per_total + weight * step, step


@inner
def match_moments(v: Reals, gained: Reals) -> None:
    """Updates `v` by `gained` so as to keep the exact posterior's means, and the sum of its variances."""
    if len(v) == 1:
        return
    total = pairs = weight = overlap = squares = 0.0
    for j in range(len(v)):
        pairs += 2 * v[j] * total  # total² - Σv², without the cancellation
        total += v[j]
        weight += gained[j]
        overlap += gained[j] * v[j]
        squares += gained[j] * gained[j]
    scale, step = moment_factors(total, pairs, weight, overlap, squares)
    for j in range(len(v)):
        v[j] = scale * v[j] + step * gained[j]


@kernel
def polygamma(x: float) -> tuple[float, float]:
    """Returns the digamma and trigamma of `x` > 0, by recurrence up to 10 and then by asymptotic series."""
    di = tri = 0.0
    while x < 10:
        di -= 1 / x
        tri += 1 / (x * x)
        x += 1
    z = 1 / (x * x)
    di += log(x) - 0.5 / x - z * (1 / 12 - z * (1 / 120 - z * (1 / 252 - z * (1 / 240 - z / 132))))
    tri += (1 + 0.5 / x + z * (1 / 6 - z * (1 / 30 - z * (1 / 42 - z * (1 / 30 - z * 5 / 66))))) / x
    return di, tri


@kernel
def minimise_divergence(v: Reals, gained: Reals) -> None:
    """Updates `v` by `gained` so as to minimise KL(exact ‖ approximation).

    That means matching each E ln θ. Newton's method does it, starting from the result of `match_moments`.
    """
    if len(v) == 1:
        return
    work = np.empty((3, len(v)))
    target, gap, slope = work[0], work[1], work[2]
    total = v.sum()
    shared = polygamma(total)[0] + gained.sum() / total
    for j in range(len(v)):
        target[j] = polygamma(v[j])[0] + gained[j] / v[j] - shared
    match_moments(v, gained)
    for _ in range(50):
        di_total, tri_total = polygamma(v.sum())
        worst = pull = 0.0
        room = 1 / tri_total
        for j in range(len(v)):
            di, slope[j] = polygamma(v[j])
            gap[j] = di - di_total - target[j]
            worst = max(worst, abs(gap[j]))
            pull += gap[j] / slope[j]
            room -= 1 / slope[j]
        if worst < 1e-9:
            return
        step = 1.0
        for j in range(len(v)):
            gap[j] = (gap[j] + pull / room) / slope[j]
            while step * gap[j] >= v[j]:
                step /= 2
        for j in range(len(v)):
            v[j] -= step * gap[j]


@kernel
def project(v: Reals, gained: Reals, projection: int) -> None:
    """Updates `v` by `gained`, with the method whose index in `PROJECTIONS` is `projection`."""
    if projection == QUASI_BAYES:
        add_fractions(v, gained)
    elif projection == MOMENTS:
        match_moments(v, gained)
    else:
        minimise_divergence(v, gained)
