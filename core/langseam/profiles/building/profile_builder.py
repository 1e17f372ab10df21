"""Turns a language's word counts into its profile. Shipped and taught languages both come from here."""

import math
from collections.abc import Mapping, Sequence
from itertools import compress
from operator import itemgetter
from string import digits
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.building.character_model import train_chain
from langseam.profiles.building.respelling import with_respellings
from langseam.profiles.bundle import Trained
from langseam.profiles.hash_table import KEY_SHIFT, STEPS, WORD_SEED, script_seed, stored
from langseam.profiles.store import COMMON, Profile
from langseam.text.alphabet import LAST_CODE, SCRIPT_SHIFT, Alphabet
from langseam.text.codes import code_points
from langseam.text.words import MIX

FULL_SOURCE = 200_000  # words; a larger source weighs no more than this
MOST_WORDS, CHAIN_WORDS = 240_000, 120_000


class Counted(NamedTuple):
    counts: Mapping[str, float]
    size: float  # how many words of running text it is worth


class Vocabulary(NamedTuple):
    words: list[str]  # commonest first
    shares: NDArray[np.float64]
    script: int
    size: int

    def only(self, kept: NDArray[np.bool_]) -> "Vocabulary":
        return self._replace(words=[*compress(self.words, kept.tolist())], shares=self.shares[kept])


class Budget(NamedTuple):
    words: int
    grams: tuple[int, ...]  # of one letter, two letters and so on
    least_count: float = 0.2  # of a listed word, in the text that the language's sources are worth


def script_ids(words: Sequence[str], alphabet: Alphabet) -> NDArray[np.int64]:
    initials = code_points("".join(word.lstrip(digits)[:1] or " " for word in words))
    return (alphabet.entries[np.minimum(initials, LAST_CODE)] >> SCRIPT_SHIFT).astype(np.int64)


def word_keys(words: Sequence[str], script: int) -> NDArray[np.uint64]:
    letters = np.array(words, np.str_)[:, None].view(np.uint32)
    hashes = np.full(len(words), script_seed(WORD_SEED, script))
    for column in letters.T:
        hashes = np.where(column != 0, (hashes + column) * MIX, hashes)
    return hashes >> KEY_SHIFT


def _frequencies(sources: Sequence[Counted], script: int, alphabet: Alphabet) -> dict[str, float]:
    mixed: dict[str, float] = {}
    for counts, size in sources:
        ours = script_ids([*counts], alphabet) == script
        kept = [item for item, is_ours in zip(counts.items(), ours.tolist(), strict=True) if is_ours]
        weight = math.sqrt(min(size, FULL_SOURCE)) / (sum(count for _, count in kept) or 1)
        for word, count in kept:
            mixed[word] = mixed.get(word, 0) + weight * count
    return dict(sorted(mixed.items(), key=itemgetter(1), reverse=True))


def vocabulary(tag: str, sources: Sequence[Counted], script: int, alphabet: Alphabet) -> Vocabulary:
    """The words of `sources` that are in `script`."""
    mixed = with_respellings(tag, _frequencies(sources, script, alphabet))
    spellings, shares = [*mixed], np.array([*mixed.values()])
    order = np.argsort(-shares, kind="stable")[:MOST_WORDS]
    size = round(sum(source.size for source in sources))
    return Vocabulary(
        [spellings[index] for index in order.tolist()], shares[order] / shares.sum(), script, size
    )


def train(described: Profile, known: Vocabulary, budget: Budget, borrowed: Mapping[str, float]) -> Trained:
    """Make the word list and the chain, and complete the profile's description."""
    words, shares, script, size = known
    # Unlisted words are rare ones, so the chain gives common words little extra weight.
    weights = np.maximum(shares * min(size, FULL_SOURCE), 1) ** 0.3
    gram_keys, gram_weights, entropy = train_chain(
        words[:CHAIN_WORDS], weights[:CHAIN_WORDS], script, budget.grams
    )

    listed = min(budget.words, int((shares > budget.least_count / size).sum()))
    rarities = stored(-STEPS * np.log([*shares[:listed], *borrowed.values()]))
    # By Zipf's law each doubling of a list covers as much again, so its rarer half shows what it lacks.
    unlisted = 1 - float(shares[: listed // 2].sum())
    common = float(shares[shares > math.exp(-COMMON)].sum())
    return Trained(
        described._replace(
            size=size, unlisted=round(unlisted, 4), common=round(common, 3), entropy=round(entropy, 2)
        ),
        np.concatenate([gram_keys, word_keys([*words[:listed], *borrowed], script)]),
        np.concatenate([gram_weights, rarities]),
    )
