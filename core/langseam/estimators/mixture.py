"""Recursive estimation of a mixture of Markov chains, after Kárný (2016).

The formulas are reconstructed from the paper's opening pages and from Dirichlet theory.
"""

from collections.abc import Sequence
from math import exp, log
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from langseam.errors import SettingsError
from langseam.estimators.base import Integers, Reals, between, integers, whole
from langseam.estimators.projection import KL, PROJECTIONS, project
from langseam.estimators.rows import TABLE_ROW, entry, forget, learn, learn_by_divergence, pair_sum
from langseam.runtime.jit import kernel

MOST_PARAMETERS = 2**28


class MixtureSteps(NamedTuple):
    """A row for each symbol."""

    predictions: Reals  # of each watched symbol, made before this one was seen
    surprise: Reals  # -ln of the prediction for the symbol that came
    weights: Reals  # of the components, after the update


@kernel
def _learn_weights(
    kappa: Reals, shares: Reals, projection: int, kept: float, prior: float, weights: Reals
) -> None:
    """Add the components' responsibilities to the weights' counts, and forget towards `prior`."""
    project(kappa, shares, projection)
    total = 0.0
    for c in range(len(kappa)):
        kappa[c] = prior + kept * (kappa[c] - prior)
        total += kappa[c]
    for c in range(len(kappa)):
        weights[c] = kappa[c] / total


@kernel
def _run(
    table: NDArray[np.void],
    counts: Reals,
    kappa: Reals,
    clock: float,
    prior: Reals,
    projection: int,
    retention: float,
    adaptive: bool,
    stream: Integers,
    rows: Integers,
    watch: Integers,
    out: MixtureSteps,
    own: Reals,
) -> float:
    """`table` has each row's record, and `counts` its `own`. The clock is Σ ln λ."""
    components, shares = len(kappa), np.empty(len(kappa))
    prior_total, prior_pairs = prior.sum(), pair_sum(prior, prior)
    for t in range(len(stream)):
        symbol, kappa_total, predicted = stream[t], kappa.sum(), 0.0
        for c in range(components):
            row, held = table[rows[t, c]], counts[rows[t, c]]
            forget(row, held, prior_total, prior_pairs, clock)
            weight = kappa[c] / kappa_total
            for column in range(len(watch)):
                out.predictions[t, column] += weight / row.total * entry(row, held, prior, watch[column])
            own[t, c] = entry(row, held, prior, symbol) / row.total
            shares[c] = weight * own[t, c]
            predicted += shares[c]
        for c in range(components):
            shares[c] /= predicted
            row, held = table[rows[t, c]], counts[rows[t, c]]
            if projection == KL:
                learn_by_divergence(row, held, prior, symbol, shares[c])
            else:
                learn(row, held, prior, prior_total, symbol, shares[c], projection)

        kept = retention
        if adaptive:
            kept *= predicted / (retention * predicted + (1 - retention) * prior[symbol] / prior_total)
        clock += log(kept)
        _learn_weights(kappa, shares, projection, kept, 1.0, out.weights[t])
        out.surprise[t] = -log(predicted)
    return clock


def _rule(projection: str, retention: float) -> tuple[int, float]:
    if projection not in PROJECTIONS:
        raise SettingsError(f"projection must be one of {', '.join(PROJECTIONS)}, not {projection!r}")
    kept = 1.0 if retention == 1 else between("retention, unless it is 1,", retention, 0, 1)
    return PROJECTIONS.index(projection), kept


class MarkovMixture:
    """Predicts a symbol as a weighted mean of small tables, each conditioned on one variable.

    There is a component for each of `lags`, where lag 0 is conditioned on nothing, and then one for each
    external variable; `external` gives their numbers of levels. Each row of each table starts as `prior`,
    a count for each symbol, by default 1. Forgetting keeps the share `retention` of what was learnt at
    each step. If it is `adaptive` it keeps less when the prior predicts better than the model.
    """

    def __init__(
        self,
        alphabet: int,
        lags: Sequence[int] = (0, 1),
        *,
        external: Sequence[int] = (),
        prior: ArrayLike | None = None,
        projection: str = "moments",
        retention: float = 1.0,
        adaptive: bool = False,
    ) -> None:
        self.alphabet = whole("alphabet", alphabet)
        self._lags = [whole("a lag", lag, 0) for lag in lags]
        self._external = [whole("an external variable's levels", levels) for levels in external]
        # A lag has one more level, for before the stream starts.
        levels = [self.alphabet + 1 if lag else 1 for lag in self._lags] + self._external
        if not levels:
            raise SettingsError("a mixture needs at least one lag or external variable")
        if sum(levels) * self.alphabet > MOST_PARAMETERS:
            raise SettingsError(f"the tables would hold over {MOST_PARAMETERS:,} numbers: use fewer symbols")
        self._prior = np.ones(self.alphabet) if prior is None else np.array(prior, np.float64)
        if self._prior.shape != (self.alphabet,) or not ((self._prior > 0) & (self._prior < np.inf)).all():
            raise SettingsError(f"prior must hold {self.alphabet} positive numbers")
        self._rule = *_rule(projection, retention), bool(adaptive)
        self._first_rows = np.cumsum([0, *levels[:-1]])
        self._counts = np.zeros((sum(levels), self.alphabet))  # the system gives a row memory on first use
        self._table = np.zeros(sum(levels), TABLE_ROW)
        self._kappa = np.ones(len(levels))
        self._clock = 0.0
        self._history = np.full(max(self._lags, default=0), self.alphabet)

    @property
    def weights(self) -> Reals:
        """The weight of each component now."""
        return self._kappa / float(self._kappa.sum())

    @property
    def size(self) -> int:
        """How many parameters the model holds."""
        return self._counts.size + self._kappa.size

    def feed(
        self, stream: ArrayLike, *, external: Sequence[ArrayLike] = (), watch: ArrayLike | None = None
    ) -> MixtureSteps:
        """Take in more of the stream, with each external variable's value for each symbol.

        `watch` keeps only those symbols' predictions.
        """
        return self.feed_in_detail(stream, external=external, watch=watch)[0]

    def feed_in_detail(
        self, stream: ArrayLike, *, external: Sequence[ArrayLike] = (), watch: ArrayLike | None = None
    ) -> tuple[MixtureSteps, Reals]:
        """As `feed`, and also each component's own prediction for each symbol that came."""
        symbols = integers("the stream", stream, self.alphabet)
        columns = np.arange(self.alphabet) if watch is None else integers("watch", watch, self.alphabet)
        if len(external) != len(self._external) or any(np.size(each) != len(symbols) for each in external):
            raise SettingsError(f"external must hold {len(self._external)} arrays as long as the stream")
        past = np.concatenate([self._history, symbols])
        rows = np.tile(self._first_rows, (len(symbols), 1))
        for c, lag in enumerate(self._lags):
            if lag:
                rows[:, c] += past[len(self._history) - lag : len(past) - lag]
        for c, (values, levels) in enumerate(zip(external, self._external, strict=True), len(self._lags)):
            rows[:, c] += integers("an external variable", values, levels)
        self._history = past[len(symbols) :].copy()
        out = MixtureSteps(np.zeros((len(rows), len(columns))), np.empty(len(rows)), np.empty(rows.shape))
        state = self._table, self._counts, self._kappa, self._clock
        own = np.empty(rows.shape)
        self._clock = _run(*state, self._prior, *self._rule, symbols, rows, columns, out, own)
        return out, own


@kernel
def _run_weights(
    kappa: Reals, projection: int, retention: float, prior: float, logs: Reals, weights: Reals
) -> None:
    shares = np.empty(len(kappa))
    for t in range(len(logs)):
        predicted, highest = 0.0, logs[t].max()
        for c in range(len(kappa)):
            shares[c] = kappa[c] * exp(logs[t, c] - highest)
            predicted += shares[c]
        for c in range(len(kappa)):
            shares[c] /= predicted
        _learn_weights(kappa, shares, projection, retention, prior, weights[t])


class MixtureWeights:
    """The weights of a mixture whose components are known, learnt as `MarkovMixture` learns its own.

    Each weight starts as, and is forgotten towards, a count of `prior`. A small one says that few
    components are at work at any time.
    """

    def __init__(
        self, components: int, *, prior: float = 1.0, projection: str = "moments", retention: float = 1.0
    ) -> None:
        prior = between("prior", prior, 0, np.inf)
        self._rule = *_rule(projection, retention), prior
        self._kappa = np.full(whole("components", components), prior)

    def feed(self, log_likelihoods: ArrayLike) -> Reals:
        """Take a row for each observation, with a column a component. Return the weights after each."""
        logs = np.array(log_likelihoods, np.float64, order="C")
        is_table = logs.ndim == 2 and logs.shape[1] == len(self._kappa)
        # The first test is many times quicker, with so few columns.
        if not (is_table and (np.isfinite(logs).all() or np.isfinite(logs.max(axis=1)).all())):
            raise SettingsError(f"each row must hold {len(self._kappa)} log-likelihoods, the highest finite")
        weights = np.empty(logs.shape)
        _run_weights(self._kappa, *self._rule, logs, weights)
        return weights
