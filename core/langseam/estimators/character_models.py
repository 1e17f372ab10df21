"""Several order-2 Markov models over one alphabet, each of which counts a bounded stretch of a stream.

A model holds a queue of *trigrams*: each is a symbol packed with the two before it. It can drop its oldest
trigram or its newest, so it can forget, and can hand recent text to another model.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.runtime.jit import as_int, inner, lean_kernel

SYMBOL_BITS = 10
LARGEST_ALPHABET = 1 << SYMBOL_BITS
CAPACITY = 1024  # trigrams in a model's queue
EMPTY_QUEUE = np.empty(0, np.int32)

_SYMBOL, _PAIR = LARGEST_ALPHABET - 1, LARGEST_ALPHABET**2 - 1  # masks
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

# The rows of `Models.counts` for a trigram's symbol; its last pair, and that pair's context; the whole
# trigram, and its context.
Slots = tuple[np.uint64, np.uint64, np.uint64, np.uint64, np.uint64]


class Models(NamedTuple):
    """The models' queues, and the counts that follow from them."""

    queues: NDArray[np.int32]  # by model: a ring of CAPACITY trigrams
    firsts: NDArray[np.int64]  # by model: the place of its oldest trigram in the ring
    sizes: NDArray[np.int64]  # by model
    keys: NDArray[np.uint32]  # a hash table of the pairs and trigrams that any model has met, or 0
    counts: NDArray[np.int16]  # by slot and model. The slots of single symbols follow those of `keys`.


def models_of(queues: list[NDArray[np.int32]], coming: int) -> Models:
    """Returns models that hold these `queues` of trigrams, with room to meet `coming` more trigrams."""
    number, keys = len(queues), 1 << (3 * (sum(map(len, queues)) + coming + 1)).bit_length()
    models = Models(
        np.empty((number, CAPACITY), np.int32),
        np.zeros(number, np.int64),
        np.zeros(number, np.int64),
        np.zeros(keys, np.uint32),
        np.zeros((keys + 2 * LARGEST_ALPHABET, number), np.int16),
    )
    for model, queue in enumerate(queues):
        if len(queue):
            _add_all(models, model, queue)
    return models


def queues_of(models: Models) -> list[NDArray[np.int32]]:
    """Returns the queues of the `models`, each with its oldest trigram first."""
    extents = zip(models.queues, models.firsts.tolist(), models.sizes.tolist(), strict=True)
    return [
        np.concatenate([ring[first : first + size], ring[: max(first + size - CAPACITY, 0)]])
        if size
        else EMPTY_QUEUE
        for ring, first, size in extents
    ]


@inner
def next_trigram(trigram: int, symbol: int) -> int:
    """Returns the trigram that follows `trigram` when `symbol` comes."""
    return (trigram & _PAIR) << SYMBOL_BITS | symbol


def last_pairs(trigrams: NDArray[np.int32]) -> NDArray[np.int32]:
    """Returns a row for each of the `trigrams`, with its last two symbols."""
    return np.column_stack([trigrams >> SYMBOL_BITS & _SYMBOL, trigrams & _SYMBOL])


@inner
def _slot(keys: NDArray[np.uint32], gram: int, kind: int) -> np.uint64:
    """Finds or adds a key. `kind` is from 1 to 3, and keeps a pair apart from the same pair as a context."""
    key, mask = np.uint32(kind << 3 * SYMBOL_BITS | gram), np.uint64(len(keys) - 1)
    slot = np.uint64(key) * _MULTIPLIER >> np.uint64(40) & mask
    while keys[slot] != key and keys[slot]:
        slot = (slot + np.uint64(1)) & mask
    keys[slot] = key
    return slot


@inner
def slots_of(models: Models, trigram: int) -> Slots:
    """Returns the `Slots` in which the `models` count a `trigram`."""
    keys, context = models.keys, trigram >> SYMBOL_BITS
    return (
        np.uint64(len(keys) + (trigram & _SYMBOL)),
        _slot(keys, trigram & _PAIR, 1),
        np.uint64(len(keys) + LARGEST_ALPHABET + (context & _SYMBOL)),
        _slot(keys, trigram, 2),
        _slot(keys, context, 3),
    )


@inner
def _count(models: Models, model: int, trigram: int, change: int) -> None:
    for slot in slots_of(models, trigram):
        models.counts[slot, np.uint64(model)] += change
    models.sizes[model] += change


@inner
def trigram_at(models: Models, model: int, place: int) -> int:
    """Returns the trigram at `place` in the queue of one `model` of `models`. The oldest is at 0."""
    return as_int(models.queues[model, (models.firsts[model] + place) & (CAPACITY - 1)])


@inner
def add(models: Models, model: int, trigram: int, limit: int) -> None:
    """Adds a `trigram` to one `model` of `models`, which drops its oldest if it holds `limit` already."""
    if models.sizes[model] >= limit:
        _count(models, model, trigram_at(models, model, 0), -1)
        models.firsts[model] = (models.firsts[model] + 1) & (CAPACITY - 1)
    models.queues[model, (models.firsts[model] + models.sizes[model]) & (CAPACITY - 1)] = trigram
    _count(models, model, trigram, 1)


@lean_kernel
def _add_all(models: Models, model: int, trigrams: NDArray[np.int32]) -> None:
    for trigram in trigrams:
        add(models, model, as_int(trigram), CAPACITY)


@inner
def drop_newest(models: Models, model: int, number: int) -> None:
    """Removes the newest `number` trigrams from one `model` of `models`."""
    for _ in range(number):
        _count(models, model, trigram_at(models, model, models.sizes[model] - 1), -1)


@inner
def move_newest(models: Models, source: int, target: int, number: int) -> None:
    """Moves the newest `number` trigrams of the model `source` to the model `target`, keeping their order."""
    for place in range(models.sizes[source] - number, models.sizes[source]):
        add(models, target, trigram_at(models, source, place), CAPACITY)
    drop_newest(models, source, number)


@inner
def predict(
    models: Models, model: int, slots: Slots, base: float, priors: tuple[float, float, float]
) -> tuple[float, float, float]:
    """Returns the probability of a trigram's last symbol at orders 0, 1 and 2.

    Args:
        models: The models.
        model: The one that predicts.
        slots: Those of the trigram.
        base: The symbol's probability before anything is counted.
        priors: For orders 0, 1 and 2, the pseudo-count that is shared out by the order below.
    """
    counts, column = models.counts, np.uint64(model)
    symbol, pair, after_one, trigram, after_two = slots
    order_0 = (counts[symbol, column] + priors[0] * base) / (models.sizes[model] + priors[0])
    order_1 = (counts[pair, column] + priors[1] * order_0) / (counts[after_one, column] + priors[1])
    order_2 = (counts[trigram, column] + priors[2] * order_1) / (counts[after_two, column] + priors[2])
    return order_0, order_1, order_2
