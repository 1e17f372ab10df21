"""Training material for languages that are typed in Latin letters, though they have a script of their own."""

import math
from collections.abc import Mapping
from functools import cache
from itertools import islice

from langseam.profiles.building.profile_builder import Vocabulary

_LANGUAGES = "hi ur bn ta te ml kn mr gu pa ne si fa ar ru el zh ja"
TAGS = frozenset(f"{language}-Latn" for language in _LANGUAGES.split())
# These sources are transliterated or translated, so they hold other languages' words only as loans.
UNMIXED = ("romanised", "dakshina", "doda", "flores")
_MIXED_IN = 0.15  # about how much of a post is English or French
_NATS_A_LETTER = 2.6
_OWN_LEAD = (0, 0, 0.05, 0.3, 3, 10, 30)  # by length: how many times commoner a word must be here than there
_LISTED = 40_000


@cache
def _frequencies(language: str) -> dict[str, float]:
    import wordfreq

    return dict(islice(wordfreq.get_frequency_dict(language).items(), _LISTED))


def _lent_share(tag: str, word: str) -> float:
    lenders = ("en", "fr") if tag == "ar-Latn" else ("en",)
    return max(_frequencies(language).get(word, 0) for language in lenders)


def own_share(tag: str, word: str, unmixed: Mapping[str, float]) -> float:
    """The chance that this word, met in a post, is the language's own, given its shares in unmixed text."""
    own = unmixed.get(word, 0) + math.exp(-_NATS_A_LETTER * (len(word) + 1))
    return own / (own + _MIXED_IN * _lent_share(tag, word))


def without_loans(tag: str, known: Vocabulary) -> Vocabulary:
    """A loan in its English or French spelling reads as that language. Short words may match by chance."""
    least = [_lent_share(tag, word) * _OWN_LEAD[min(len(word), len(_OWN_LEAD) - 1)] for word in known.words]
    return known.only(known.shares > least)


def pinyin_with_tones() -> dict[str, float]:
    """Chinese words, and their syllables, as textbooks write them."""
    from pypinyin import Style, lazy_pinyin

    counts: dict[str, float] = {}
    for word, frequency in _frequencies("zh").items():
        syllables = lazy_pinyin(word, Style.TONE, errors="ignore")
        for spelling in {"".join(syllables), *syllables} - {""}:
            counts[spelling] = counts.get(spelling, 0) + frequency
    return counts
