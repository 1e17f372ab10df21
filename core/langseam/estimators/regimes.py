"""A mixture whose components are the regimes that a stream has shown so far, and one for anything new.

The weights follow Bayes' rule with stabilised forgetting, as in Kárný (2016). Starting, swapping and merging
components is this project's own. `docs/methods.md` gives the method.
"""

from math import exp, log
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from langseam.errors import SettingsError
from langseam.estimators.base import Integers, Reals, check_between, check_integer, check_integer_array
from langseam.estimators.character_models import (
    CAPACITY,
    EMPTY_QUEUE,
    LARGEST_ALPHABET,
    Models,
    add,
    drop_newest,
    last_pairs,
    models_of,
    move_newest,
    next_trigram,
    predict,
    queues_of,
    slots_of,
)
from langseam.runtime.jit import as_int, inner, lean_kernel
from langseam.runtime.structs import Bool, Float64, Int64, KernelStruct, dtype_of

REGIMES = 8  # the most that are kept
NEW = REGIMES  # the index of the component for anything new
TAKEOVER = 0.1  # the leader loses its place when its weight falls below this

# The pseudo-counts of orders 0, 1 and 2 (see `predict`), for a regime and for NEW.
_REGIME_PRIORS, _NEW_PRIORS = (6.0, 15.0, 0.6), (5.0, 4.7, 3.9)
_UNIFORM_SHARE = 0.024  # of NEW's prediction, for symbols that the leader has never seen
_NEW_HANDICAP = 0.17  # nats a symbol by which NEW must beat the leader before it gains weight
_REGIME_ODDS = 0.1  # a regime's prior weight, against 1 for NEW
_LEAST_CONTEXT_GAIN = -2  # nats; a regime with less predicts without context
_LEAST_REGIME = 10  # symbols; a leader that would keep fewer is not replaced
_LEAST_ORIGIN_SHARE = 0.01
_MERGE_SLACK = 8  # nats by which a regime may have trailed the leader, and still be the same regime


class RegimeSteps(NamedTuple):
    """The output of a `RegimeMixture`, with a row for each symbol."""

    weights: Reals  # after the symbol: a column for each of the REGIMES, and a last one for NEW
    surprise: Reals  # -ln of the probability that the mixture gave to the symbol
    leader: Integers  # the regime that has learnt the symbol
    origin: Integers  # the index in the whole stream at which the lead of the strongest challenger began
    alarm: NDArray[np.bool_]  # whether that challenger has just taken over as a different regime


class _Component(KernelStruct):
    """A regime, or NEW. Its model has the same index."""

    weight: Float64
    context_gain: Float64  # nats by which its order 1 has beaten its order 0, with older symbols fading
    lead: Float64  # the sum of its log-likelihood ratios against the leader, over the leader's stretch
    lead_at_origin: Float64
    origin: Int64  # the index at which its challenge began; see `_forget`
    origin_share: Float64  # the share of its weight that it already had there
    discovered: Int64  # the index at which its regime first began
    last_led: Int64
    is_used: Bool


class _Progress(KernelStruct):
    seen: Int64  # symbols
    trigram: Int64  # the last one
    leader: Int64
    since: Int64  # the index from which the leader has learnt every symbol


class _State(NamedTuple):
    models: Models
    components: NDArray[np.void]
    progress: _Progress


class _Input(NamedTuple):
    """The arguments of `RegimeMixture.feed`, with an entry for each symbol."""

    stream: Integers
    retention: Reals
    importance: Reals


@inner
def _forget(state: _State, retention: float) -> None:
    """Moves the weights towards their priors.

    A component's origin moves here if it gains most of its weight now, or has gained nearly all of it since
    its old origin. NEW then starts afresh.
    """
    for index in range(NEW + 1):
        component = state.components[index]
        if component.is_used:
            kept = retention * component.weight
            added = (1 - retention) * (1 if index == NEW else _REGIME_ODDS)
            component.weight = kept + added
            component.origin_share *= kept / component.weight if added else 1
            if added > kept or component.origin_share < _LEAST_ORIGIN_SHARE:
                component.origin, component.origin_share = state.progress.seen, 1
                component.lead_at_origin = component.lead
                if index == NEW:
                    drop_newest(state.models, NEW, state.models.sizes[NEW])


@inner
def _prediction(regime: _Component, order_0: float, order_2: float) -> float:
    """Chooses an order. Where symbols are independent, order 2 is so overconfident that NEW would beat it."""
    return order_2 if regime.context_gain > _LEAST_CONTEXT_GAIN else order_0


@inner
def _weigh(state: _State, alphabet: int, importance: float) -> float:
    """Updates the weights by the last trigram's likelihoods. Returns the mixture's probability of it."""
    models, components, progress = state
    slots, uniform = slots_of(models, progress.trigram), 1 / alphabet
    leader = components[progress.leader]
    order_0, order_1, order_2 = predict(models, progress.leader, slots, uniform, _REGIME_PRIORS)
    expected = _prediction(leader, order_0, order_2)
    before = after = mixed = 0.0
    for index in range(NEW + 1):
        component = components[index]
        if not component.is_used:
            continue
        likelihood = expected
        if index == NEW:
            low, _, high = predict(models, NEW, slots, order_0, _NEW_PRIORS)
            likelihood = _prediction(leader, low, high)
            likelihood += _UNIFORM_SHARE * (uniform - likelihood)
        elif index != progress.leader:
            low, _, high = predict(models, index, slots, uniform, _REGIME_PRIORS)
            likelihood = _prediction(component, low, high)
        before, mixed = before + component.weight, mixed + component.weight * likelihood
        if index != progress.leader:
            evidence = importance * (log(likelihood / expected) - (_NEW_HANDICAP if index == NEW else 0))
            component.lead += evidence
            component.weight *= exp(evidence)
        after += component.weight
    for component in components:
        component.weight *= 1 / after
    leader.context_gain += log(order_1 / order_0) - leader.context_gain / CAPACITY
    return mixed / before


@inner
def _strongest_challenger(state: _State) -> int:
    strongest = as_int(NEW)
    for index in range(REGIMES):
        if (
            index != state.progress.leader
            and state.components[index].weight > state.components[strongest].weight
        ):
            strongest = index
    return strongest


@inner
def _vacate(state: _State, index: int, heir: int) -> None:
    """Frees the component at `index`, and gives its weight to `heir`."""
    drop_newest(state.models, index, state.models.sizes[index])
    state.components[heir].weight += state.components[index].weight
    state.components[index].weight, state.components[index].is_used = 0, index == NEW


@inner
def _discover(state: _State, origin: int) -> int:
    """Makes a regime of NEW, in the first free place or else that of the regime that led longest ago."""
    components, chosen = state.components, as_int(0)
    for index in range(REGIMES):
        if not components[index].is_used:
            chosen = index
            break
        if components[index].last_led < components[chosen].last_led:
            chosen = index
    _vacate(state, chosen, as_int(NEW))
    components[chosen].is_used, components[chosen].discovered = True, origin
    components[chosen].context_gain = 0
    return chosen


@inner
def _take_over(state: _State, challenger: int) -> bool:
    """Makes `challenger` the leader. Returns False if it proves to be the leader's own regime."""
    models, components, progress = state
    beaten, origin = progress.leader, max(components[challenger].origin, progress.since)
    if challenger == NEW and models.sizes[beaten] - (progress.seen - origin) < _LEAST_REGIME:
        _vacate(state, challenger, beaten)
        return False
    components[beaten].last_led = progress.seen
    margin = components[challenger].lead - components[challenger].lead_at_origin
    # A regime that kept up with the leader all along is the same one, so the two are merged.
    is_same = challenger != NEW and components[challenger].lead_at_origin > -_MERGE_SLACK
    if is_same:
        is_older = components[challenger].discovered < components[beaten].discovered
        older, younger = (challenger, beaten) if is_older else (beaten, challenger)
        move_newest(models, younger, older, models.sizes[younger])
        _vacate(state, younger, older)
        progress.leader = older
    else:
        progress.leader = _discover(state, origin) if challenger == NEW else challenger
        move_newest(models, beaten, progress.leader, min(progress.seen - origin, models.sizes[beaten]))
    _vacate(state, as_int(NEW), progress.leader)
    progress.since = progress.seen if is_same else origin
    for component in components:
        component.lead = component.lead_at_origin = 0
    if not is_same:  # the new stretch began at `origin`, so the beaten regime already trails in it
        components[beaten].lead = components[beaten].lead_at_origin = -margin
    return not is_same


@lean_kernel
def _run(
    models: Models,
    components: NDArray[np.void],
    progress_array: NDArray[np.void],
    sizes: tuple[int, int],
    given: _Input,
    out: RegimeSteps,
) -> None:
    (alphabet, memory), progress = sizes, progress_array[0]
    state = _State(models, components, progress)
    for t in range(len(given.stream)):
        _forget(state, given.retention[t])
        progress.trigram = next_trigram(progress.trigram, given.stream[t])
        out.surprise[t] = -log(_weigh(state, alphabet, given.importance[t]))
        add(models, progress.leader, progress.trigram, as_int(CAPACITY))
        add(models, as_int(NEW), progress.trigram, memory)
        progress.seen += 1
        challenger = _strongest_challenger(state)
        out.origin[t] = max(components[challenger].origin, progress.since)
        out.alarm[t] = components[progress.leader].weight < TAKEOVER and _take_over(state, challenger)
        out.leader[t] = progress.leader
        for index in range(NEW + 1):
            out.weights[t, index] = components[index].weight


def _per_symbol(name: str, values: ArrayLike, length: int) -> Reals:
    array = np.asarray(values)
    if array.dtype.kind not in "biuf" or array.shape not in ((), (length,)):
        raise SettingsError(f"{name} must be a number, or hold one for each symbol")
    if not ((array >= 0) & (array <= 1)).all():
        raise SettingsError(f"{name} must be from 0 to 1")
    return np.full(length, array, np.float64)


class RegimeMixture:
    """Discovers the regimes of a stream as it reads, and raises an alarm when one gives way to another.

    Each regime is an order-2 Markov model, and only the leading one learns. `copy.copy` gives a snapshot
    that later feeding leaves alone.

    Args:
        alphabet: The number of symbols, at most 1,024.
        memory: The most symbols that the component for anything new remembers, at most 1,024.
        retention: The share λ of each weight that is kept before a symbol. The rest returns to the prior.

    >>> steps = RegimeMixture(4).feed([0, 1] * 100 + [2, 3] * 100 + [0, 1] * 100)
    >>> steps.leader[[199, 399, 599]].tolist(), int(steps.alarm.sum())
    ([0, 1, 0], 2)
    """

    def __init__(self, alphabet: int, *, memory: int = 200, retention: float = 0.999) -> None:
        self.alphabet, self._memory = check_integer("alphabet", alphabet), check_integer("memory", memory)
        if self.alphabet > LARGEST_ALPHABET or self._memory > CAPACITY:
            raise SettingsError(f"alphabet must be at most {LARGEST_ALPHABET}, and memory at most {CAPACITY}")
        self._retention = check_between("retention", retention, 0, 1)
        self._queues = [EMPTY_QUEUE] * (NEW + 1)
        self._components = np.zeros(NEW + 1, dtype_of(_Component, align=True))
        self._components["is_used"][[0, NEW]] = True
        self._components["weight"][0] = 1
        self._progress = np.zeros(1, dtype_of(_Progress))

    @property
    def weights(self) -> Reals:
        """The current weight of each regime, and last that of anything new. An unused regime has 0."""
        return np.array(self._components["weight"], np.float64)

    def pairs(self, component: int) -> NDArray[np.int32]:
        """Returns the pairs of consecutive symbols that a `component` has counted, a row each."""
        return last_pairs(self._queues[component])

    def feed(
        self, stream: ArrayLike, *, retention: ArrayLike | None = None, importance: ArrayLike = 1
    ) -> RegimeSteps:
        """Takes the next symbols, and returns a row for each.

        Args:
            stream: The symbols.
            retention: λ before each symbol, in place of the usual one. Lower it where a change is likely.
            importance: The power, from 0 to 1, to which each symbol's likelihoods are raised. Lower it for
                a stream that is far from Markov, as text is, or for symbols that say little.
        """
        symbols = check_integer_array("the stream", stream, self.alphabet)
        length = len(symbols)
        given = _Input(
            symbols,
            _per_symbol("retention", self._retention if retention is None else retention, length),
            _per_symbol("importance", importance, length),
        )
        out = RegimeSteps(
            np.empty((length, NEW + 1)),
            np.empty(length),
            np.empty(length, np.int64),
            np.empty(length, np.int64),
            np.empty(length, np.bool_),
        )
        models, components, progress = (
            models_of(self._queues, length),
            self._components.copy(),
            self._progress.copy(),
        )
        _run(models, components, progress, (self.alphabet, self._memory), given, out)
        self._queues, self._components, self._progress = queues_of(models), components, progress
        return out
