"""Experiments with the Markov mixture, on synthetic sources whose structure is known.

Each takes a `seed` for its source.
"""

from collections.abc import Mapping

import numpy as np

from langseam.estimators import MarkovMixture
from langseam.estimators.base import Integers, Reals
from langseam.experiments.outcome import Measurement, Outcome, Panel
from langseam.runtime.jit import kernel

FIDELITY = 0.85
EXTERNAL = 0  # as a lag, it stands for the external variable
TRUE_LAGS = {1: 0.7, 3: 0.3}
_POINTS = 200  # on a curve
_WEIGHT = "Component weight"
_BITS = "Surprise, bits a symbol"


@kernel
def _copy_successors(stream: Integers, lags: Integers, alphabet: int) -> None:
    """Replaces each symbol that has a positive lag by the cyclic successor of the symbol that far back."""
    for t in range(len(stream)):
        if 0 < lags[t] <= t:
            stream[t] = (stream[t - lags[t]] + 1) % alphabet


def sample_source(
    random: np.random.Generator, length: int, lags: Mapping[int, float], alphabet: int = 3
) -> tuple[Integers, Integers]:
    """Returns a synthetic stream, and the values of a uniform external variable.

    Each step picks a lag. With probability `FIDELITY` it emits the cyclic successor of the symbol at that
    lag, and otherwise a uniform symbol.

    Args:
        random: The random generator.
        length: The number of symbols.
        lags: The probability of each lag, or of `EXTERNAL`.
        alphabet: The number of different symbols.
    """
    stream, external = random.integers(alphabet, size=(2, length))
    picked = random.choice(list(lags), length, p=list(lags.values()))
    faithful = random.random(length) < FIDELITY
    stream = np.where(faithful & (picked == EXTERNAL), (external + 1) % alphabet, stream)
    _copy_successors(stream, picked * faithful, alphabet)
    return stream, external


def _plotted_steps(length: int) -> Integers:
    return np.linspace(0, length - 1, _POINTS).astype(np.int64)


def run_recovery(length: int, seed: int) -> Outcome:
    """Tests whether the weights find the lags, and an external variable, that drive a source.

    Args:
        length: The number of symbols from each source.
        seed: Seeds the sources.
    """
    random, at = np.random.default_rng(seed), _plotted_steps(length)
    lagged = MarkovMixture(3, (1, 2, 3)).feed(sample_source(random, length, TRUE_LAGS)[0], watch=[])
    stream, external = sample_source(random, length, {1: 0.4, EXTERNAL: 0.6})
    driven = MarkovMixture(3, (1, 2), external=[3]).feed(stream, external=[external], watch=[])
    studies = (
        ("known lags", lagged, {"Lag 1": 0.7, "Lag 2": 0, "Lag 3": 0.3}),
        ("an external variable", driven, {"Lag 1": 0.4, "Lag 2": 0, "External": 0.6}),
    )
    panels, measures = [], []
    for what, steps, truth in studies:
        labels = [f"{name} (true {weight})" for name, weight in truth.items()]
        curves = dict(zip(labels, steps.weights[at].T, strict=True))
        panels.append(Panel(f"Recovery of {what}", "Symbols seen", _WEIGHT, at + 1, curves, limits=(0, 1)))
        final = zip(truth, steps.weights[-1].tolist(), strict=True)
        measures += [
            Measurement(f"Source with {what}", f"weight of {name.lower()}", each) for name, each in final
        ]
    return Outcome(panels, measures)


def run_projections(length: int, seed: int) -> Outcome:
    """Compares the weights that the three projections learn from `length` symbols, drawn with `seed`."""
    stream, at = sample_source(np.random.default_rng(seed), length, TRUE_LAGS)[0], _plotted_steps(length)
    names = {"Moment matching": "moments", "Quasi-Bayes": "quasi-bayes", "KL projection": "kl"}
    weights = {
        name: MarkovMixture(3, (1, 2, 3), projection=projection).feed(stream, watch=[]).weights[at]
        for name, projection in names.items()
    }
    panels = [
        Panel(
            f"Projections: weight of {what}",
            "Symbols seen",
            _WEIGHT,
            at + 1,
            {name: each[:, lag - 1] for name, each in weights.items()},
            {"True": np.full(len(at), TRUE_LAGS.get(lag, 0.0))},
        )
        for lag, what in ((1, "the main lag"), (2, "a lag with no effect"))
    ]
    final = [(name, lag, each[-1, lag - 1]) for name, each in weights.items() for lag in (1, 2, 3)]
    return Outcome(
        panels, [Measurement(name, f"weight of lag {lag}", float(each)) for name, lag, each in final]
    )


def run_forgetting(retention: float, period: int, runs: int, seed: int) -> Outcome:
    """Compares the surprise under three kinds of forgetting, when the source's cycle of symbols reverses.

    Args:
        retention: λ, for the fixed and the data-dependent forgetting.
        period: The number of steps before the reversal, and after it.
        runs: The number of streams to average over.
        seed: Seeds the streams.
    """
    random = np.random.default_rng(seed)
    schemes = {
        "Data-dependent": (retention, True),
        "No forgetting": (1.0, False),
        f"Fixed, λ = {retention:g}": (retention, False),
    }
    bits = np.empty((len(schemes), runs, 2 * period))
    for run in range(runs):
        stream = sample_source(random, 2 * period, {1: 1.0})[0]
        stream[period:] = 2 - stream[period:]
        for index, (kept, adaptive) in enumerate(schemes.values()):
            model = MarkovMixture(3, (0, 1), retention=kept, adaptive=adaptive)
            bits[index, run] = model.feed(stream, watch=[]).surprise / np.log(2)
    starts = np.arange(0, 2 * period, max(period // 40, 1))
    sizes = np.diff(starts, append=2 * period)

    def panel(title: str, values: Reals) -> Panel:
        curves = dict(zip(schemes, np.add.reduceat(values, starts, axis=1) / sizes, strict=True))
        shaded = {"After the switch": [(period, 2 * period)]}
        return Panel(f"Forgetting: {title}", "Step", _BITS, starts + sizes / 2, curves, shaded=shaded)

    halves = bits.reshape(len(schemes), runs, 2, period).mean(axis=(1, 3))
    return Outcome(
        [panel(f"mean of {runs:,} runs", bits.mean(axis=1)), panel("a single run", bits[:, 0])],
        [
            Measurement(name, f"bits {when} the switch", value)
            for name, pair in zip(schemes, halves.tolist(), strict=True)
            for when, value in zip(("before", "after"), pair, strict=True)
        ],
    )


def run_orders(length: int, seed: int) -> Outcome:
    """Compares a mixture of lags 1 to n with a full Markov chain of order n, for n from 1 to 8.

    Args:
        length: The number of symbols from each source, which depends on lags 1 and n.
        seed: Seeds the sources.
    """
    random, alphabet, each_order = np.random.default_rng(seed), 4, np.arange(1, 9)
    names = ("Mixture", "Full chain")
    bits, sizes = np.empty((2, len(names), len(each_order)))
    ideal = np.empty(len(each_order))
    for index, order in enumerate(each_order.tolist()):
        stream = sample_source(random, length, {1: 0.5, order: 0.5} if order > 1 else {1: 1.0}, alphabet)[0]
        past = np.stack([np.pad(stream, (lag, 0))[:length] for lag in range(1, order + 1)])
        mixture = MarkovMixture(alphabet, range(1, order + 1))
        # A single component, conditioned on the whole context, is plain counting.
        chain = MarkovMixture(alphabet, (), external=[alphabet**order], projection="quasi-bayes")
        contexts = alphabet ** np.arange(order) @ past
        steps = mixture.feed(stream, watch=[]), chain.feed(stream, external=[contexts], watch=[])
        bits[:, index] = [each.surprise.mean() / np.log(2) for each in steps]
        sizes[:, index] = mixture.size, chain.size
        followed = ((past[[0, -1]] + 1) % alphabet == stream).mean(axis=0)
        ideal[index] = -np.log2(FIDELITY * followed + (1 - FIDELITY) / alphabet).mean()
    predictions, memory = (dict(zip(names, values, strict=True)) for values in (bits, sizes))
    return Outcome(
        [
            Panel(
                f"Prediction over {length:,} symbols",
                "Order",
                _BITS,
                each_order,
                predictions,
                {"True model": ideal},
            ),
            Panel("Memory", "Order", "Parameters", each_order, memory, logarithmic=True),
        ],
        [
            Measurement(name, f"{what} at order {order}", float(values[name][order - 1]))
            for name in names
            for what, values in (("bits", predictions), ("parameters", memory))
            for order in (2, 8)
        ],
    )
