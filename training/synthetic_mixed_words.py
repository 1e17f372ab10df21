"""Generates the text that the mixed-word classifier learns from, besides the labelled sets."""

from collections.abc import Iterator
from itertools import count

import wordfreq

from langseam.profiles.store import MANY_CAPITALS
from langseam.trackers.default.loans import RELATED
from langseam.trackers.default.parameters import MAIN_LENDERS

from .metrics import pooled
from .synthetic import Piece, SyntheticText, document
from .trials import TOGETHER, Trial

_PAIRS, _LINES = 400, 50
_LIST_WEIGHT = 0.1  # of a word from a list, which has far more rare words than text has


def _affix(generator: SyntheticText, affixes: str) -> str:
    """Draws one of a profile's `affixes`, favouring the commonest."""
    listed = affixes.split()
    return generator.random.choices(listed, [1 / (rank + 8) for rank in range(len(listed))])[0]


def _mixed_word(generator: SyntheticText, host: str, origin: str) -> str:
    """Draws a word of the language `origin` with an affix of the language `host`, or "" if none is found."""
    random, profile, stem = generator.random, generator.profiles[host], generator.insertion(origin, 1)
    if not stem.isalpha():
        return ""
    joiner, kind = random.choice(("", "", "", "", "-", "'")), random.random()
    prefix = _affix(generator, profile.prefixes) + random.choice(("", "-")) if kind < 0.25 else ""
    suffix = joiner * (not prefix) + _affix(generator, profile.suffixes) if kind > 0.18 else ""
    keeps_capital = generator.profiles[origin].capitals > MANY_CAPITALS and not prefix
    return prefix + (stem if keeps_capital else stem.lower()) + suffix


def _synthetic_trial(generator: SyntheticText) -> Trial:
    """Draws a pair of languages, and returns lines that mix it more or less, some with a mixed word."""
    random, profiles = generator.random, generator.profiles
    hosts = (
        generator.pick_common_tag() if random.random() < 0.6 else random.choice(generator.tags)
        for _ in count()
    )
    pairs = (
        (host, generator.pick_embedded(host)) for host in hosts if host != "en" and profiles[host].prefixes
    )
    host, origin = next(
        pair
        for pair in pairs
        if profiles[pair[0]].script == profiles[pair[1]].script and profiles[pair[0]].suffixes
        if profiles[pair[0]].similarity.get(pair[1], 0) < RELATED  # relatives share their affixes
    )
    rate, documents = random.choice((0, 0.03, 0.1) if origin in ("en", "ru") else (0.03, 0.1)), []
    for _ in range(_LINES):
        languages = (origin, host) if rate > 0.05 and random.random() < 0.3 else (host, origin)
        pieces: list[Piece] = generator.mixed_line(*languages, rate)
        word = (
            _mixed_word(generator, host, origin)
            if languages[0] == host and random.random() < 3 * rate + 0.05
            else ""
        )
        places = [place for place, (piece, _) in enumerate(pieces, 1) if piece.endswith(" ")]
        place = random.choice(places or [0])
        start = sum(len(piece) for piece, _ in pieces[:place])
        pieces[place:place] = [(word, None), (" " * bool(word), None)]
        documents.append(document(pieces) | {"kinds": [[start, start + len(word), "mixed"]]})
    return Trial(
        f"synthetic/{host}/{origin}", documents, TOGETHER, pair=frozenset(map(pooled, (host, origin)))
    )


def _plain_trial(generator: SyntheticText, tag: str) -> Trial:
    """Returns unmixed text in the language `tag`, which has a few mixed words of its own.

    It is a list of the language's rarer words if wordfreq has one, since formal text has few such words.
    """
    lender, lines, weight = MAIN_LENDERS[generator.profiles[tag].script], generator.lines[tag], 1.0
    if (code := tag.replace("tl", "fil")) in wordfreq.available_languages():
        words, weight = wordfreq.top_n_list(code, 50_000)[3000::2], _LIST_WEIGHT
        lines = [
            " ".join([*words[first : first + 5], *generator.random.choice(lines).split()[:3]])
            for first in range(0, len(words), 5)
        ]
    documents = [document(generator.words(tag, line)) for line in lines]
    return Trial(f"synthetic/{tag}/{lender}", documents, TOGETHER, weight, frozenset((pooled(tag), lender)))


def trials(generator: SyntheticText) -> Iterator[Trial]:
    """Yields trials that `generator` draws. Each is named "synthetic/HOST/ORIGIN"."""
    for _ in range(_PAIRS):
        yield _synthetic_trial(generator)
    for tag in generator.tags:
        if MAIN_LENDERS.get(generator.profiles[tag].script, tag) != tag:
            yield _plain_trial(generator, tag)
