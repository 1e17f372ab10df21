"""Learns a language's affixes: the letters that most often turn one of its words into another."""

import math
from collections import Counter
from collections.abc import Sequence

from langseam.profiles.store import LONGEST_PREFIX, LONGEST_SUFFIX

_WORDS = 60_000  # the commonest; rarer ones are often misspelt
_SHORTEST_STEM = 4
_PREFIXES, _SUFFIXES = 30, 400
_FEWEST_STEMS = 4


def _commonest(stems: Counter[str], most: int) -> str:
    return " ".join(affix for affix, count in stems.most_common(most) if count >= _FEWEST_STEMS)


def learn_affixes(words: Sequence[str]) -> tuple[str, str]:
    """Returns the prefixes and the suffixes of a language's `words`, as `Profile` holds them.

    The words come commonest first. An affix does not count on a stem that is far rarer than the whole word.
    """
    prefixes: Counter[str] = Counter()
    suffixes: Counter[str] = Counter()
    ranks = {word: rank for rank, word in enumerate(words[:_WORDS])}
    for word, rank in ranks.items():
        for size in range(1, min(LONGEST_SUFFIX, len(word) - _SHORTEST_STEM) + 1):
            if ranks.get(word[:-size], math.inf) < 2 * rank:
                suffixes[word[-size:]] += 1
            if size <= LONGEST_PREFIX and ranks.get(word[size:], math.inf) < 2 * rank:
                prefixes[word[:size]] += 1
    return _commonest(prefixes, _PREFIXES), _commonest(suffixes, _SUFFIXES)
