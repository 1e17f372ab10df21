"""Learns which words are names, from their capitals in many languages and from lists of people and places."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.building import corpus
from langseam.profiles.building.counting import count_list, count_text
from langseam.profiles.building.profile_builder import script_ids, word_keys
from langseam.profiles.hash_table import name_postings
from langseam.profiles.name_levels import GRADES
from langseam.profiles.store import MANY_CAPITALS
from langseam.text.alphabet import Alphabet

_MOST_NAMES = 400_000
_INNER_WORD = re.compile(r"(?<=[^\W\d_] )[^\W\d_]{2,}")
_FEWEST_WORDS = 100_000  # a shorter text counts as this long, so that it does not outweigh the others
_LOWER_CASE_LISTS = ("latin-library",)  # sources that count only the words that had no capital
_ZIPF = 0.1  # a word's frequency times its rank
# A ranked list comes from the web, where titles capitalise ordinary words, and some writers no name.
_WEB_CAPITALS, _WEB_LOWER_CASE = 1.5, 0.17
_NOUN_WEIGHT = 0.15  # a capital counts so much against a name, in a language that capitalises its nouns
_LISTED_FREQUENCY, _LISTED_SPREAD = 4e-6, 2  # what a list of people or places adds
# Multiplies the least frequency of a month or the like, which may have a capital and is no name.
_CALENDAR_WEIGHT = 20
_SHARE_GRADES = (0.1, 0.25, 0.45, 0.65, 0.8, 0.9, 0.97)  # the least share of each grade above 0
_CASELESS_SHARE = 0.3  # only the lists speak for a word in a script without capitals

Frequencies = Mapping[str, float]


def _uses(folder: Path, tag: str, alphabet: Alphabet) -> Iterator[tuple[Frequencies, Frequencies]]:
    """Yields how often a language's words have a capital and how often not, for each kind of source."""
    material = corpus.read_material(folder, tag)
    inner = _INNER_WORD.findall("\n".join(chain(*material.texts.values())))
    upper, lower = (
        count_text("\n".join(filter(case, inner)), alphabet) for case in (str.istitle, str.islower)
    )
    size = max(len(inner), _FEWEST_WORDS)
    yield {word: count / size for word, count in upper.items()}, {word: n / size for word, n in lower.items()}

    for counts in (material.lists[source] for source in _LOWER_CASE_LISTS if source in material.lists):
        total = sum(counts.values())
        yield {}, count_list({word: count / total for word, count in counts.items()}, alphabet)

    if ranked := corpus.read_ranked(folder, tag):
        upper, lower = (
            count_list({word: _ZIPF / rank for rank, word in enumerate(ranked, 10) if case(word)}, alphabet)
            for case in (str.istitle, str.islower)
        )
        unlisted = _ZIPF / len(ranked) / 2
        yield (
            {word: share - _WEB_CAPITALS * lower.get(word, unlisted) for word, share in upper.items()},
            {word: share - _WEB_LOWER_CASE * upper.get(word, 0) for word, share in lower.items()},
        )


def learn_names(folder: Path, entries: Sequence[corpus.Entry], alphabet: Alphabet) -> dict[str, int]:
    """Returns the name level of the commonest words that may be names.

    Args:
        folder: The training folder.
        entries: Its languages.
        alphabet: Cuts and spells the words.
    """
    as_name: dict[str, float] = defaultdict(float)
    as_word: dict[str, float] = defaultdict(float)
    spread = Counter[str]()
    lists = {
        kind: count_text("\n".join(names), alphabet) for kind, names in corpus.read_name_lists(folder).items()
    }
    for entry in entries:
        for word, floor in corpus.read_floors(folder, entry.tag, alphabet).items():
            as_word[word] = max(as_word[word], _CALENDAR_WEIGHT * floor)
        named = set()
        for upper, lower in _uses(folder, entry.tag, alphabet):
            for word, share in lower.items():
                as_word[word] += max(share, 0)
            for word, share in upper.items():
                if share > 0 and entry.capitals >= MANY_CAPITALS and word not in lists.get("places", ()):
                    as_word[word] += _NOUN_WEIGHT * share
                elif share > 0:
                    as_name[word] += share
                    named |= {word} if share > lower.get(word, 0) else set()
        spread.update(named)
    for word in chain(*lists.values()):
        as_name[word] += _LISTED_FREQUENCY
        spread[word] += _LISTED_SPREAD

    levels: dict[str, int] = {}
    for word in sorted(spread, key=lambda word: (-as_name[word] * spread[word], word)):
        is_cased = word != word.upper()
        share = as_name[word] / (as_name[word] + as_word[word]) if is_cased else _CASELESS_SHARE
        grade = sum(share >= least for least in _SHARE_GRADES)
        if (grade or spread[word] > 1) and len(word) > 1 and len(levels) < _MOST_NAMES:
            levels[word] = GRADES * grade + min(round(1.4 * math.log2(spread[word])), GRADES - 1)
    return levels


def postings_of(levels: Mapping[str, int], alphabet: Alphabet) -> NDArray[np.int64]:
    """Returns the hash table's postings for the words' name `levels`. `alphabet` gives their scripts."""
    words, scripts = np.array([*levels]), script_ids([*levels], alphabet)
    keys = np.empty(len(words), np.uint64)
    for script in np.unique(scripts).tolist():
        keys[scripts == script] = word_keys(words[scripts == script].tolist(), script)
    return name_postings(keys, np.array([*levels.values()]))
