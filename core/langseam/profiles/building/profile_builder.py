"""Turns a language's word counts into its profile. Shipped and taught languages both come from here."""

import math
from collections.abc import Mapping, Sequence
from itertools import compress
from operator import itemgetter
from string import digits
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.building.affixes import learn_affixes
from langseam.profiles.building.character_model import train_character_model
from langseam.profiles.building.respelling import with_respellings
from langseam.profiles.bundle import Trained
from langseam.profiles.hash_table import KEY_SHIFT, STEPS, WORD_SEED, quantise, script_seed
from langseam.profiles.store import COMMON, Profile
from langseam.text.alphabet import LAST_CODE, SCRIPT_SHIFT, Alphabet
from langseam.text.codes import code_points
from langseam.text.unspaced import UNSPACED_SCRIPTS
from langseam.text.words import MIX

FULL_SOURCE = 200_000  # words; a larger source weighs no more than this
MOST_WORDS, _CHAR_MODEL_WORDS = 240_000, 120_000


class Counted(NamedTuple):
    """The word counts of one source of training text."""

    counts: Mapping[str, float]
    size: float  # how many words of running text it is worth


class Vocabulary(NamedTuple):
    """A language's words and their frequencies, from all its sources together."""

    words: list[str]  # commonest first
    shares: NDArray[np.float64]  # each word's relative frequency
    script: int  # its id
    size: int  # how many words of running text the sources are worth together
    loans: frozenset[str] = frozenset()  # words that the character model does not learn from

    def only(self, kept: NDArray[np.bool_]) -> "Vocabulary":
        """Returns the vocabulary with only the words for which `kept` is true."""
        return self._replace(words=[*compress(self.words, kept.tolist())], shares=self.shares[kept])

    def with_shares(self, shares: NDArray[np.float64]) -> "Vocabulary":
        """Returns the vocabulary with other frequencies, sorted again, and without the words that have 0."""
        order = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]
        return self._replace(words=[self.words[index] for index in order.tolist()], shares=shares[order])

    def with_floors(self, floors: Mapping[str, float]) -> "Vocabulary":
        """Returns the vocabulary with each word of `floors` at least as frequent as that says."""
        shares = dict(zip(self.words, self.shares.tolist(), strict=True))
        shares |= {word: max(floor, shares.get(word, 0)) for word, floor in floors.items()}
        return self._replace(words=[*shares]).with_shares(np.array([*shares.values()]))


class Budget(NamedTuple):
    """The most words and n-grams that a profile keeps."""

    words: int
    grams: tuple[int, ...]  # of one letter, two letters and so on
    least_count: float = 0.2  # a word is listed only if its share times the vocabulary's size is higher


def script_ids(words: Sequence[str], alphabet: Alphabet) -> NDArray[np.int64]:
    """Returns the script id that `alphabet` gives to the first letter of each of `words`."""
    initials = code_points("".join(word.lstrip(digits)[:1] or " " for word in words))
    return (alphabet.entries[np.minimum(initials, LAST_CODE)] >> SCRIPT_SHIFT).astype(np.int64)


def word_keys(words: Sequence[str], script: int) -> NDArray[np.uint64]:
    """Returns the hash-table keys of the normalised `words`, which are in the script with the id `script`."""
    letters = np.array(words, np.str_)[:, None].view(np.uint32)
    hashes = np.full(len(words), script_seed(WORD_SEED, script))
    for column in letters.T:
        hashes = np.where(column != 0, (hashes + column) * MIX, hashes)
    return hashes >> KEY_SHIFT


def _mix_frequencies(sources: Sequence[Counted], script: int, alphabet: Alphabet) -> dict[str, float]:
    """Averages the sources' frequencies, each weighted by the root of its size. The commonest come first."""
    mixed: dict[str, float] = {}
    for counts, size in sources:
        ours = script_ids([*counts], alphabet) == script
        kept = [item for item, is_ours in zip(counts.items(), ours.tolist(), strict=True) if is_ours]
        weight = math.sqrt(min(size, FULL_SOURCE)) / (sum(count for _, count in kept) or 1)
        for word, count in kept:
            mixed[word] = mixed.get(word, 0) + weight * count
    return dict(sorted(mixed.items(), key=itemgetter(1), reverse=True))


def build_vocabulary(tag: str, sources: Sequence[Counted], script: int, alphabet: Alphabet) -> Vocabulary:
    """Merges a language's sources into one vocabulary, with informal spellings added.

    Args:
        tag: The language, which decides the informal spellings.
        sources: The word counts of its sources.
        script: The id of its script. Words in other scripts are left out.
        alphabet: Gives each word's script.
    """
    mixed = with_respellings(tag, _mix_frequencies(sources, script, alphabet))
    spellings, shares = [*mixed], np.array([*mixed.values()])
    order = np.argsort(-shares, kind="stable")[:MOST_WORDS]
    size = round(sum(source.size for source in sources))
    return Vocabulary(
        [spellings[index] for index in order.tolist()], shares[order] / shares.sum(), script, size
    )


def train(described: Profile, known: Vocabulary, budget: Budget, borrowed: Mapping[str, float]) -> Trained:
    """Makes a language's word list and character model.

    Args:
        described: The language's description. Its statistics are filled in.
        known: Its vocabulary.
        budget: How many words and n-grams to keep.
        borrowed: More words to list, from a related language, with their frequencies.
    """
    words, shares, script, size, loans = known
    native = known.only(np.array([word not in loans for word in words]))
    # Unlisted words are rare ones, so the character model gives common words little extra weight.
    weights = np.maximum(native.shares * min(size, FULL_SOURCE), 1) ** 0.3
    gram_keys, gram_weights, entropy = train_character_model(
        native.words[:_CHAR_MODEL_WORDS], weights[:_CHAR_MODEL_WORDS], script, budget.grams
    )

    listed = min(budget.words, int((shares > budget.least_count / size).sum()))
    neg_log_freqs = quantise(-STEPS * np.log([*shares[:listed], *borrowed.values()]))
    # By Zipf's law each doubling of a list covers as much again, so its rarer half shows what it lacks.
    unlisted = 1 - float(shares[: listed // 2].sum())
    common = float(shares[shares > math.exp(-COMMON)].sum())
    if described.script not in UNSPACED_SCRIPTS:
        prefixes, suffixes = learn_affixes(native.words)
        described = described._replace(prefixes=prefixes, suffixes=suffixes)
    return Trained(
        described._replace(
            size=size, unlisted=round(unlisted, 4), common=round(common, 3), entropy=round(entropy, 2)
        ),
        np.concatenate([gram_keys, word_keys([*words[:listed], *borrowed], script)]),
        np.concatenate([gram_weights, neg_log_freqs]),
    )
