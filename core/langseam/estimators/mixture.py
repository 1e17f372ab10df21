"""Recursive estimation of a mixture of Markov chains, after Kárný (2016).

The formulas are reconstructed from the paper's opening pages and from Dirichlet theory.
"""

from collections.abc import Sequence
from math import exp, log
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from langseam.errors import SettingsError
from langseam.estimators.base import Integers, Reals, check_between, check_integer, check_integer_array
from langseam.estimators.projection import KL, PROJECTIONS, project
from langseam.estimators.table_row import TABLE_ROW, entry, forget, learn, learn_by_divergence, pair_sum
from langseam.runtime.jit import kernel

MAX_PARAMETERS = 2**28


class MixtureSteps(NamedTuple):
    """The output of a `MarkovMixture`, with a row for each symbol."""

    predictions: Reals  # the probability of each watched symbol, before this step's symbol was seen
    surprise: Reals  # -ln of the probability that was given to the observed symbol
    weights: Reals  # of the components, after the update


@kernel
def _learn_weights(
    kappa: Reals, responsibilities: Reals, projection: int, kept: float, prior: float, weights: Reals
) -> None:
    """Updates the weights' Dirichlet parameters `kappa`, and writes their means to `weights`.

    The responsibilities are added by the projection. Then `kappa` keeps the share `kept` of its excess over
    `prior`.
    """
    project(kappa, responsibilities, projection)
    total = 0.0
    for c in range(len(kappa)):
        kappa[c] = prior + kept * (kappa[c] - prior)
        total += kappa[c]
    for c in range(len(kappa)):
        weights[c] = kappa[c] / total


class _Model(NamedTuple):
    """The arrays of a `MarkovMixture`, whose components' tables are stacked into one."""

    table: NDArray[np.void]  # a `TableRow` for each row
    counts: Reals  # for each row, the array that `table_row` calls `own`
    kappa: Reals  # the Dirichlet parameters of the weights
    prior: Reals


class _Observations(NamedTuple):
    """The input of one call of `MarkovMixture.feed`."""

    stream: Integers
    rows: Integers  # for each symbol, the row of the table that each component uses
    watch: Integers


@kernel
def _run(
    model: _Model,
    clock: float,
    parameters: tuple[int, float, bool],
    observations: _Observations,
    out: MixtureSteps,
    component_predictions: Reals,
) -> float:
    """Predicts, updates and forgets for each symbol. Returns the new `clock`, which is the sum of ln λ."""
    table, counts, kappa, prior = model
    projection, retention, adaptive = parameters
    stream, rows, watch = observations
    components, responsibilities = len(kappa), np.empty(len(kappa))
    prior_total, prior_pairs = prior.sum(), pair_sum(prior, prior)
    for t in range(len(stream)):
        symbol, kappa_total, predicted = stream[t], kappa.sum(), 0.0
        for c in range(components):
            row, own = table[rows[t, c]], counts[rows[t, c]]
            forget(row, own, prior_total, prior_pairs, clock)
            weight = kappa[c] / kappa_total
            for column in range(len(watch)):
                out.predictions[t, column] += weight / row.total * entry(row, own, prior, watch[column])
            component_predictions[t, c] = entry(row, own, prior, symbol) / row.total
            responsibilities[c] = weight * component_predictions[t, c]
            predicted += responsibilities[c]
        for c in range(components):
            responsibilities[c] /= predicted
            row, own = table[rows[t, c]], counts[rows[t, c]]
            if projection == KL:
                learn_by_divergence(row, own, prior, symbol, responsibilities[c])
            else:
                learn(row, own, prior, prior_total, symbol, responsibilities[c], projection)

        kept = retention
        if adaptive:
            kept *= predicted / (retention * predicted + (1 - retention) * prior[symbol] / prior_total)
        clock += log(kept)
        _learn_weights(kappa, responsibilities, projection, kept, 1.0, out.weights[t])
        out.surprise[t] = -log(predicted)
    return clock


def _check_parameters(projection: str, retention: float) -> tuple[int, float]:
    if projection not in PROJECTIONS:
        raise SettingsError(f"projection must be one of {', '.join(PROJECTIONS)}, not {projection!r}")
    kept = 1.0 if retention == 1 else check_between("retention, unless it is 1,", retention, 0, 1)
    return PROJECTIONS.index(projection), kept


class MarkovMixture:
    """Predicts each symbol by a weighted mean of small tables, each conditioned on one variable.

    The tables and their weights are learnt online. There is a component for each lag, and then one for each
    external variable.

    Args:
        alphabet: The number of symbols.
        lags: How many steps back each component looks. Lag 0 is conditioned on nothing.
        external: The number of levels of each external variable.
        prior: The count for each symbol with which every row starts, and towards which it forgets. By default
            each is 1.
        projection: How the posterior is approximated after each symbol: "moments", "kl" or "quasi-bayes".
        retention: The share λ of what has been learnt that is kept at each step. At 1 nothing is forgotten.
        adaptive: Whether λ depends on the data: it is then lower when the prior predicts better than the
            model.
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
        self.alphabet = check_integer("alphabet", alphabet)
        self._lags = [check_integer("a lag", lag, 0) for lag in lags]
        self._external = [check_integer("an external variable's levels", levels) for levels in external]
        # A lag has one more level, for before the stream starts.
        levels = [self.alphabet + 1 if lag else 1 for lag in self._lags] + self._external
        if not levels:
            raise SettingsError("a mixture needs at least one lag or external variable")
        if sum(levels) * self.alphabet > MAX_PARAMETERS:
            raise SettingsError(f"the tables would hold over {MAX_PARAMETERS:,} numbers: use fewer symbols")
        self._prior = np.ones(self.alphabet) if prior is None else np.array(prior, np.float64)
        if self._prior.shape != (self.alphabet,) or not ((self._prior > 0) & (self._prior < np.inf)).all():
            raise SettingsError(f"prior must hold {self.alphabet} positive numbers")
        self._parameters = *_check_parameters(projection, retention), bool(adaptive)
        self._first_rows = np.cumsum([0, *levels[:-1]])
        self._counts = np.zeros((sum(levels), self.alphabet))  # the system gives a row memory on first use
        self._table = np.zeros(sum(levels), TABLE_ROW)
        self._kappa = np.ones(len(levels))
        self._clock = 0.0
        self._history = np.full(max(self._lags, default=0), self.alphabet)

    @property
    def weights(self) -> Reals:
        """The current weight of each component."""
        return self._kappa / float(self._kappa.sum())

    @property
    def size(self) -> int:
        """The number of parameters in the model."""
        return self._counts.size + self._kappa.size

    def feed(
        self, stream: ArrayLike, *, external: Sequence[ArrayLike] = (), watch: ArrayLike | None = None
    ) -> MixtureSteps:
        """Predicts and learns each of the next symbols, and returns a row for each.

        Args:
            stream: The symbols.
            external: An array for each external variable, with its value at each symbol.
            watch: The symbols whose predicted probabilities are returned. By default, all.
        """
        return self.feed_in_detail(stream, external=external, watch=watch)[0]

    def feed_in_detail(
        self, stream: ArrayLike, *, external: Sequence[ArrayLike] = (), watch: ArrayLike | None = None
    ) -> tuple[MixtureSteps, Reals]:
        """Like `feed`, with the same `stream`, `external` and `watch`, but returns a second array.

        That array has a row for each step, with the probability that each component gave to the observed
        symbol.
        """
        symbols = check_integer_array("the stream", stream, self.alphabet)
        columns = (
            np.arange(self.alphabet) if watch is None else check_integer_array("watch", watch, self.alphabet)
        )
        if len(external) != len(self._external) or any(np.size(each) != len(symbols) for each in external):
            raise SettingsError(f"external must hold {len(self._external)} arrays as long as the stream")
        past = np.concatenate([self._history, symbols])
        rows = np.tile(self._first_rows, (len(symbols), 1))
        for c, lag in enumerate(self._lags):
            if lag:
                rows[:, c] += past[len(self._history) - lag : len(past) - lag]
        for c, (values, levels) in enumerate(zip(external, self._external, strict=True), len(self._lags)):
            rows[:, c] += check_integer_array("an external variable", values, levels)
        self._history = past[len(symbols) :].copy()
        out = MixtureSteps(np.zeros((len(rows), len(columns))), np.empty(len(rows)), np.empty(rows.shape))
        model = _Model(self._table, self._counts, self._kappa, self._prior)
        observations = _Observations(symbols, rows, columns)
        component_predictions = np.empty(rows.shape)
        self._clock = _run(model, self._clock, self._parameters, observations, out, component_predictions)
        return out, component_predictions


@kernel
def _run_weights(
    kappa: Reals, projection: int, retention: float, prior: float, log_table: Reals, weights: Reals
) -> None:
    responsibilities = np.empty(len(kappa))
    for t in range(len(log_table)):
        predicted, highest = 0.0, log_table[t].max()
        for c in range(len(kappa)):
            responsibilities[c] = kappa[c] * exp(log_table[t, c] - highest)
            predicted += responsibilities[c]
        for c in range(len(kappa)):
            responsibilities[c] /= predicted
        _learn_weights(kappa, responsibilities, projection, retention, prior, weights[t])


class MixtureWeights:
    """Learns the weights of a mixture whose components are known, as `MarkovMixture` learns its own.

    Args:
        components: The number of components.
        prior: The count with which each weight starts, and towards which it forgets. A small one favours few
            active components at a time.
        projection: As for `MarkovMixture`.
        retention: As for `MarkovMixture`.
    """

    def __init__(
        self, components: int, *, prior: float = 1.0, projection: str = "moments", retention: float = 1.0
    ) -> None:
        prior = check_between("prior", prior, 0, np.inf)
        self._parameters = *_check_parameters(projection, retention), prior
        self._kappa = np.full(check_integer("components", components), prior)

    def feed(self, log_likelihoods: ArrayLike) -> Reals:
        """Updates the weights with the next observations, and returns the weights after each.

        Args:
            log_likelihoods: A row for each observation, with a column for each component.
        """
        log_table = np.array(log_likelihoods, np.float64, order="C")
        is_table = log_table.ndim == 2 and log_table.shape[1] == len(self._kappa)
        # The first test usually passes, and with few columns is many times quicker than the second.
        if not (is_table and (np.isfinite(log_table).all() or np.isfinite(log_table.max(axis=1)).all())):
            raise SettingsError(f"each row must hold {len(self._kappa)} log-likelihoods, the highest finite")
        weights = np.empty(log_table.shape)
        _run_weights(self._kappa, *self._parameters, log_table, weights)
        return weights
