"""Selects the words that may be mixed, and the pairs of a host and an origin to try them in."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import STEPS
from langseam.profiles.model import Model
from langseam.profiles.word_cache import without_repeats
from langseam.text.context import JOINED
from langseam.text.words import ORDINARY
from langseam.trackers.default.loans import MAX_PARTNERS
from langseam.trackers.default.mixed_words.splits import MOST_PIECES
from langseam.trackers.default.parameters import NEVER
from langseam.trackers.default.pipeline import StageOutputs

Pair = tuple[int, int]  # the slots of a host and an origin
PieceRanges = NDArray[np.intp]  # a row for each word: its first piece among the tracker's words, and its end
_SHORTEST = 5  # letters
_COMMON = 8 * STEPS  # a word with a lower negative log frequency in any language is not mixed
_GOOD_FIT = STEPS  # a listed word that costs no more in the origin is wholly the origin's
_LEAST_SHARE = 0.1  # of a chunk's words


def _main_languages(outputs: StageOutputs, model: Model) -> list[int]:
    """Returns the slots of the languages that the chunk mixes, or that have many of its words."""
    counts = np.bincount(outputs.labels, minlength=len(outputs.mixing))
    counts *= (outputs.mixing > 0) | (counts > max(_LEAST_SHARE * len(outputs.labels), 1))
    return [
        slot
        for slot in np.argsort(-counts)[:MAX_PARTNERS].tolist()
        if counts[slot] and slot in model.profiles
    ]


def _pairs(label: int, main: Sequence[int], lenders: Sequence[int], model: Model) -> Iterator[Pair]:
    """Yields the pairs to try for a word with this `label`. One outside the `main` languages may be wrong."""
    for host, origin in dict.fromkeys([*permutations(main, 2), *product((label, *main), lenders)]):
        is_one_script = len({model.profiles[slot].script for slot in (label, host, origin)}) == 1
        is_plausible = label in (host, origin) or label not in main
        # English has too few affixes to tell a mixed word from a foreign one.
        has_affixes = model.profiles[host].suffixes and model.tags[host] != "en"
        if host != origin and is_one_script and is_plausible and has_affixes:
            yield host, origin


def _long_and_uncommon(outputs: StageOutputs, cache: Any) -> PieceRanges:
    words, rarity = outputs.words, cache["best_neg_log_freq"][without_repeats(outputs.scored)]
    firsts = np.flatnonzero(words["gap"] != JOINED)
    lasts = np.append(firsts[1:], len(words))[: len(firsts)]
    is_uncommon = (lasts - firsts > 1) | (rarity[firsts] == 0) | (rarity[firsts] > _COMMON)
    is_long = words["end"][lasts - 1] - words["start"][firsts] >= _SHORTEST
    is_ordinary = (lasts - firsts <= MOST_PIECES) & (words["form"][firsts] == ORDINARY)
    return np.column_stack([firsts, lasts]).compress(is_uncommon & is_long & is_ordinary, axis=0)


def select_words(
    outputs: StageOutputs, model: Model, cache: Any, params: Any
) -> Iterator[tuple[Pair, PieceRanges]]:
    """Yields each pair of languages with the words to try in it.

    Args:
        outputs: What the stages made of a chunk.
        model: The language profiles.
        cache: The word cache that the stages filled.
        params: The weights and settings.
    """
    lenders = np.flatnonzero((params["lending_cost"] == 0) & (params["prior"] < NEVER)).tolist()
    ranges, main = _long_and_uncommon(outputs, cache), _main_languages(outputs, model)
    labels, scripts = outputs.labels[ranges[:, 0]], outputs.words["script"][ranges[:, 0]]
    labels_by_pair = defaultdict(list)
    for label in sorted(model.profiles.keys() & set(labels.tolist())):
        for pair in _pairs(label, main, lenders, model):
            labels_by_pair[pair].append(label)
    entries = without_repeats(outputs.scored)[ranges[:, 0]]
    is_listed = (cache["best_neg_log_freq"][entries] > 0) & (ranges[:, 1] - ranges[:, 0] == 1)
    for (host, origin), own_labels in labels_by_pair.items():
        is_tried = np.bincount(own_labels, minlength=len(outputs.mixing)) > 0
        has_script = scripts == model.scripts.index(model.profiles[host].script)
        is_origins = is_listed & (cache["costs"][entries, origin] <= _GOOD_FIT) & (labels == origin)
        yield (host, origin), ranges[is_tried[labels] & has_script & ~is_origins]
