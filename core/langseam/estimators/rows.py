"""A row of a mixture's table: Dirichlet parameters that learn and forget at a cost that the alphabet does
not set.

Forgetting and two of the projections only scale a row, and add to one entry or add some of the prior. So a
row is held as `of_prior * prior + of_own * own`, with the sums that those projections need.
"""

from math import exp

import numpy as np

from langseam.estimators.base import Reals
from langseam.estimators.projection import MOMENTS, minimise_divergence, moment_factors
from langseam.runtime.jit import Struct, inner, part

TABLE_ROW = np.dtype(
    [
        ("of_prior", np.float64),
        ("of_own", np.float64),
        ("total", np.float64),  # 0 until the row is first used
        ("pairs", np.float64),  # the sum of the products of its different entries
        ("across", np.float64),  # the same between it and the prior
        ("stamp", np.float64),  # the clock, Σ ln λ, when it last forgot
    ]
)
_FAINTEST = 1e-100


@inner
def pair_sum(one: Reals, other: Reals) -> float:
    """Σ one[i] * other[j] over i ≠ j, without the cancellation in a difference of products."""
    pairs = ones = others = 0.0
    for j in range(len(one)):
        pairs += one[j] * others + other[j] * ones
        ones, others = ones + one[j], others + other[j]
    return pairs


@inner
def entry(row: Struct, own: Reals, prior: Reals, symbol: int) -> float:
    value: float = row.of_prior * prior[symbol] + row.of_own * own[symbol]
    return value


@inner
def forget(row: Struct, own: Reals, prior_total: float, prior_pairs: float, clock: float) -> None:
    """Move towards the prior by all that was forgotten since the row's stamp."""
    kept = exp(clock - row.stamp) if row.total else 0.0
    lost = 1 - kept
    row.pairs = lost * lost * prior_pairs + 2 * lost * kept * row.across + kept * kept * row.pairs
    row.across = lost * prior_pairs + kept * row.across
    row.total = lost * prior_total + kept * row.total
    row.of_prior, row.of_own, row.stamp = lost + kept * row.of_prior, kept * row.of_own, clock
    if row.of_own < _FAINTEST:
        for j in range(len(own)):
            own[j] *= row.of_own
        row.of_own = 1


@inner
def learn(
    row: Struct, own: Reals, prior: Reals, prior_total: float, symbol: int, share: float, projection: int
) -> None:
    """Add `share` of a count for `symbol`, by quasi-Bayes or by the moments."""
    count, scale, step = entry(row, own, prior, symbol), 1.0, 1.0
    if projection == MOMENTS:
        if len(own) == 1:
            return
        scale, step = moment_factors(row.total, row.pairs, share, share * count, share * share)
    added = step * share
    row.pairs = scale * (scale * row.pairs + 2 * added * max(row.total - count, 0))
    row.across = scale * row.across + added * (prior_total - prior[symbol])
    row.total = scale * row.total + added
    row.of_prior *= scale
    row.of_own *= scale
    own[symbol] += added / row.of_own


@part
def learn_by_divergence(row: Struct, own: Reals, prior: Reals, symbol: int, share: float) -> None:
    """This projection moves every entry in its own way."""
    gained = np.zeros(len(own))
    gained[symbol] = share
    for j in range(len(own)):
        own[j] = entry(row, own, prior, j)
    minimise_divergence(own, gained)
    row.of_prior, row.of_own, row.total = 0, 1, own.sum()
    row.pairs, row.across = pair_sum(own, own), pair_sum(own, prior)
