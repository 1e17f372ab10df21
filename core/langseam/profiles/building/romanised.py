"""Training material for languages that are typed in Latin letters, though they have a script of their own."""

import math
from collections.abc import Mapping
from functools import cache
from itertools import islice

from langseam.profiles.building.profile_builder import Vocabulary

_LANGUAGES = "hi ur bn ta te ml kn mr gu pa ne si fa ar ru bg el zh ja ko"
TAGS = frozenset(f"{language}-Latn" for language in _LANGUAGES.split())
# These sources are transliterated or translated, so they hold other languages' words only as loans.
UNMIXED = ("romanised", "dakshina", "doda", "flores")
_MIXED_IN = 0.15  # about how much of a post is English or French
_NATS_A_LETTER = 2.6
_OWN_LEAD = (0, 0, 0.05, 0.3, 3, 10, 30)  # by word length: the least ratio of own to foreign frequency
_LISTED = 40_000


@cache
def _frequencies(language: str) -> dict[str, float]:
    import wordfreq

    return dict(islice(wordfreq.get_frequency_dict(language).items(), _LISTED))


def _foreign_share(tag: str, word: str) -> float:
    """Returns the word's frequency in English. For Arabic, its frequency in French counts if higher."""
    languages = ("en", "fr") if tag == "ar-Latn" else ("en",)
    return max(_frequencies(language).get(word, 0) for language in languages)


def own_share(tag: str, word: str, unmixed: Mapping[str, float]) -> float:
    """Returns the probability that `word`, in a post in the language `tag`, is not English or French.

    `unmixed` holds the language's word frequencies in the sources that mix in no other language.
    """
    own = unmixed.get(word, 0) + math.exp(-_NATS_A_LETTER * (len(word) + 1))
    return own / (own + _MIXED_IN * _foreign_share(tag, word))


def without_loans(tag: str, known: Vocabulary) -> Vocabulary:
    """Removes the words that are spelt as in English or French from `known`, the vocabulary of `tag`.

    A loan in its original spelling counts as the original language. Short words are removed less readily,
    since they may match by chance.
    """
    least = [
        _foreign_share(tag, word) * _OWN_LEAD[min(len(word), len(_OWN_LEAD) - 1)] for word in known.words
    ]
    return known.only(known.shares > least)


def pinyin_with_tones() -> dict[str, float]:
    """Returns the frequencies of Chinese words and their syllables, in pinyin with tone marks."""
    from pypinyin import Style, lazy_pinyin

    counts: dict[str, float] = {}
    for word, frequency in _frequencies("zh").items():
        syllables = lazy_pinyin(word, Style.TONE, errors="ignore")
        for spelling in {"".join(syllables), *syllables} - {""}:
            counts[spelling] = counts.get(spelling, 0) + frequency
    return counts
