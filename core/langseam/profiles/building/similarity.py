"""What the languages' word lists can tell one another."""

from collections.abc import Mapping
from itertools import islice
from statistics import median

import numpy as np

from langseam.profiles.building.profile_builder import Vocabulary

_ORDINARY_ENGLISH = 1500  # its commonest words
_LEAST_LEAK, _LEAK_SPREAD = 0.04, 12
_COMPARED = 30_000  # a language's commonest words
_UNRELATED = 0.1  # the share of words that languages have in common through names and loans alone
_LEAST_KINSHIP = 0.3  # for borrowing words
_COMMON, _SAMPLE = 500, 1500


def without_english(known: Vocabulary, english: Mapping[str, float]) -> Vocabulary:
    """Drop the words that are listed only because the training text had some English in it."""
    own = dict(zip(known.words, known.shares.tolist(), strict=True))
    ordinary = [word for word in islice(english, _ORDINARY_ENGLISH) if len(word) >= 5]
    leak = median(own.get(word, 0) / english[word] for word in ordinary)
    least = min(max(_LEAST_LEAK, _LEAK_SPREAD * leak), 0.5)
    return known.only(known.shares > least * np.array([english.get(word, 0) for word in known.words]))


def commonest(known: Vocabulary) -> dict[str, float]:
    return dict(zip(known.words[:_COMPARED], known.shares.tolist(), strict=False))


def kinships(known: Vocabulary, others: Mapping[str, Mapping[str, float]]) -> dict[str, float]:
    """For each related language, the share of this one's rarer words that it has too."""
    sample = known.words[_COMMON : _COMMON + _SAMPLE]
    shares = {tag: round(len(words.keys() & sample) / _SAMPLE, 2) for tag, words in others.items()}
    return {tag: share for tag, share in shares.items() if share > _UNRELATED}


def borrowed_words(
    known: Vocabulary, kin: Mapping[str, float], big: Mapping[str, Mapping[str, float]]
) -> dict[str, float]:
    """Words that a thinly trained language probably shares with its nearest big relative, with their shares.

    Otherwise the relative wins every ordinary word that the small sample happened to lack.
    """
    relative = max((tag for tag in kin if tag in big), key=kin.__getitem__, default=None)
    if relative is None or kin[relative] < _LEAST_KINSHIP:
        return {}
    own, ceiling = set(known.words), 0.3 / known.size  # a commoner word would have been seen
    return {
        word: min(kin[relative] * share, ceiling) for word, share in big[relative].items() if word not in own
    }
