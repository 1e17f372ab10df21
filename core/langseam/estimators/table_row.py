"""One row of a mixture's table: Dirichlet parameters that are updated in constant time on any alphabet.

Forgetting, quasi-Bayes and moment matching only scale a row, and add to one entry or add some of the prior.
So the parameters are held as `row.of_prior * prior + row.of_own * own`. Here `row` is a `TableRow`, `prior`
is the model's array of prior counts, and `own` is an array of counts that belongs to the row.
"""

from math import exp

import numpy as np

from langseam.estimators.base import Reals
from langseam.estimators.projection import MOMENTS, minimise_divergence, moment_factors
from langseam.runtime.jit import allocating_inner, inner
from langseam.runtime.structs import Float64, KernelStruct, dtype_of


class TableRow(KernelStruct):
    """The two factors of a row's parameters, and the sums over them."""

    of_prior: Float64
    of_own: Float64
    total: Float64  # the sum of the parameters; 0 until the row is first used
    pairs: Float64  # `pair_sum` of the parameters with themselves
    across: Float64  # `pair_sum` of the parameters with the prior
    clock: Float64  # the model's clock when the row last forgot


TABLE_ROW = dtype_of(TableRow)
_MIN_FACTOR = 1e-100  # below this, `of_own` is multiplied into `own`, so that it cannot underflow


@inner
def pair_sum(one: Reals, other: Reals) -> float:
    """Returns Σ one[i] * other[j] over i ≠ j, without the rounding error of a difference of products."""
    pairs = ones = others = 0.0
    for j in range(len(one)):
        pairs += one[j] * others + other[j] * ones
        ones, others = ones + one[j], others + other[j]
    return pairs


@inner
def entry(row: TableRow, own: Reals, prior: Reals, symbol: int) -> float:
    """Returns the Dirichlet parameter of `symbol` in the row that `row`, `own` and `prior` make up."""
    value: float = row.of_prior * prior[symbol] + row.of_own * own[symbol]
    return value


@inner
def forget(row: TableRow, own: Reals, prior_total: float, prior_pairs: float, clock: float) -> None:
    """Moves a row towards the prior, by all the forgetting that it has missed since it was last used.

    Args:
        row: The row's record.
        own: The row's counts.
        prior_total: The sum of the prior.
        prior_pairs: `pair_sum` of the prior with itself.
        clock: The sum of ln λ over all steps so far, where λ is the share kept at a step.
    """
    kept = exp(clock - row.clock) if row.total else 0.0
    lost = 1 - kept
    row.pairs = lost * lost * prior_pairs + 2 * lost * kept * row.across + kept * kept * row.pairs
    row.across = lost * prior_pairs + kept * row.across
    row.total = lost * prior_total + kept * row.total
    row.of_prior, row.of_own, row.clock = lost + kept * row.of_prior, kept * row.of_own, clock
    if row.of_own < _MIN_FACTOR:
        for j in range(len(own)):
            own[j] *= row.of_own
        row.of_own = 1


@inner
def learn(
    row: TableRow, own: Reals, prior: Reals, prior_total: float, symbol: int, share: float, projection: int
) -> None:
    """Adds an observation to a row, in constant time.

    Args:
        row: The row's record.
        own: The row's counts.
        prior: The prior counts.
        prior_total: Their sum.
        symbol: The observed symbol.
        share: The probability that this row produced it.
        projection: `QUASI_BAYES` or `MOMENTS`.
    """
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


@allocating_inner
def learn_by_divergence(row: TableRow, own: Reals, prior: Reals, symbol: int, share: float) -> None:
    """Like `learn`, with the same `row`, `own`, `prior`, `symbol` and `share`, but by the KL projection.

    That changes each entry differently, so it takes time in proportion to the alphabet.
    """
    gained = np.zeros(len(own))
    gained[symbol] = share
    for j in range(len(own)):
        own[j] = entry(row, own, prior, j)
    minimise_divergence(own, gained)
    row.of_prior, row.of_own, row.total = 0, 1, own.sum()
    row.pairs, row.across = pair_sum(own, own), pair_sum(own, prior)
