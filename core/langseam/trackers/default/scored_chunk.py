"""The input that most stages share: a chunk's words, with their costs in every language."""

from typing import NamedTuple

from langseam.profiles.word_cache import Scored, WordCache
from langseam.text.word_stage import Texts
from langseam.text.words import Words


class ScoredChunk(NamedTuple):
    """A chunk after the first two stages. Word `i` costs `cache.costs[scored[i], slot]` in a language."""

    words: Words
    texts: Texts  # a range of words for each record of a collection; a plain text has one
    scored: Scored  # each word's entry in the cache
    cache: WordCache
