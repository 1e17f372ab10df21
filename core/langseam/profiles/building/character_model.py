"""Trains a language's character model: Markov orders 0 to 3, interpolated by absolute discounting.

The model is stored as one additive weight for each n-gram g = (history h, letter c): ln(P(c|h) / (backoff(h)
P(c|shorter h))) + ln backoff(g). A word's log-probability is then UNSEEN_LETTER for each letter and for its
end, plus the weights of those of its n-grams that are stored.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import (
    GRAM_SEED,
    GRAM_ZERO,
    KEY_SHIFT,
    STEPS,
    UNSEEN_LETTER,
    quantise,
    script_seed,
)
from langseam.text.codes import code_points
from langseam.text.words import MIX

DISCOUNT = 0.85


def train_character_model(
    words: Sequence[str], weights: NDArray[np.float64], script: int, budgets: Sequence[int]
) -> tuple[NDArray[np.uint64], NDArray[np.int64], float]:
    """Returns the n-grams' hash-table keys and values, and the entropy of single letters in nats.

    Args:
        words: The normalised words to train on.
        weights: How many times each word counts.
        script: The id of their script.
        budgets: About how many n-grams to keep with 0, 1, 2 and 3 letters of history. The first is ignored,
            since all single letters are kept.
    """
    letters = code_points("\0" + "\0".join(words) + "\0").astype(np.uint64)
    counted = np.concatenate([[0], np.repeat(weights, [len(word) + 1 for word in words])])
    hashes = np.full(len(letters), script_seed(GRAM_SEED, script))
    probability = np.full(len(letters), np.exp(UNSEEN_LETTER / STEPS))
    ends = np.arange(len(letters))  # where the n-grams of the current order end
    ids = np.zeros(len(letters), np.int64)
    keys: list[NDArray[np.uint64]] = []
    gains: list[NDArray[np.float64]] = []
    for order, budget in enumerate(budgets):
        if order:
            ends = ends[ends + 1 < len(letters)]
            ends = (ends[letters[ends] != 0] if order > 1 else ends) + 1  # no n-gram spans two words
        earlier = ends - 1 if order else ends
        histories = ids[earlier]
        hashes[ends] = (hashes[earlier] + letters[ends]) * MIX
        grams, ids[ends] = np.unique(hashes[ends], return_inverse=True)
        example = np.empty(len(grams), np.int64)
        example[ids[ends]] = np.arange(len(ends))
        history, shorter = histories[example], probability[ends[example]]
        counts = np.bincount(ids[ends], counted[ends])
        share = np.maximum(counts - DISCOUNT, 0.1 * counts) / np.bincount(history, counts)[history]
        if order == 0:
            entropy = float(-(share * np.log(share)).sum())
            backoff = np.ones(1)
        else:
            # Keep the n-grams that add most to what the shorter history predicts.
            worth = counts * np.log((share + shorter) / (2 * shorter)).clip(0.05)
            share[np.argsort(-worth, kind="stable")[budget:]] = 0
            backoff = 1 - np.bincount(history, share, len(keys[-1])).astype(np.float64)
            gains[-1] += np.log(backoff)
        backed_off = backoff[history] * shorter
        probability[ends] = (share + backed_off)[ids[ends]]
        keys.append(grams)
        gains.append(np.log1p(share / backed_off))
    values = quantise(STEPS * np.concatenate(gains) + GRAM_ZERO)
    return (np.concatenate(keys) >> KEY_SHIFT)[values != GRAM_ZERO], values[values != GRAM_ZERO], entropy
