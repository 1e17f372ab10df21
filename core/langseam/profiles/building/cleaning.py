"""Takes from a vocabulary what is no evidence of its language: other languages' words, and names.

Training text quotes and borrows from big languages, the donors. A word counts as a donor's if that leak
explains its frequency.
"""

from collections.abc import Mapping, Set

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.building.profile_builder import Vocabulary

_DONOR_WORDS = 100_000
_ORDINARY = 1500  # the leak is measured on this many of the donor's commonest words
_ORDINARY_LETTERS = 5  # shorter words match by chance
_SHARED = 0.3  # a word with this much of its frequency in the donor is shared, and not leaked
_MOST_LEAK = 0.15  # and far less from a relative, whose words may be rare here and yet belong
_LEAK_SPREAD = 8  # a word may leak in so many times more often than the average one
_LEAST_LEAK = 1e-4
_MOST_ODDS = 3  # a word is removed if its odds of being a donor's are higher


def _reduced(known: Vocabulary, shares: NDArray[np.float64]) -> Vocabulary:
    """Returns `known` with the lower `shares`, scaled up as if the text had never held what they lack."""
    return known.with_shares(shares / (1 - (known.shares - shares).sum()))


def _measure_leak(ratios: NDArray[np.float64]) -> tuple[float, float]:
    """Returns the leak from a donor, and the share of its ordinary words that the language does not share.

    `ratios` holds each such word's frequency in the language over that in the donor.
    """
    unshared = np.sort(ratios[ratios < _SHARED])
    usual = unshared[: len(unshared) * 9 // 10]  # the rest are loans and names
    return usual.sum() / max(len(usual), 1), len(unshared) / max(len(ratios), 1)


class Donors:
    """The big languages of one script, whose `vocabularies` are given by tag."""

    def __init__(self, vocabularies: Mapping[str, Vocabulary]) -> None:
        self._tags = [*vocabularies]
        self._rows = {"": 0}  # by word; the first is for those that no donor has
        for known in vocabularies.values():
            for word in known.words[:_DONOR_WORDS]:
                self._rows.setdefault(word, len(self._rows))
        self._shares = np.zeros((len(self._rows), len(self._tags)), np.float32)  # by row and donor
        self._ordinary = []
        for donor, known in enumerate(vocabularies.values()):
            self._shares[self._find(known.words[:_DONOR_WORDS]), donor] = known.shares[:_DONOR_WORDS]
            self._ordinary.append(
                self._find([word for word in known.words[:_ORDINARY] if len(word) >= _ORDINARY_LETTERS])
            )

    def _find(self, words: list[str]) -> NDArray[np.int64]:
        return np.array([self._rows.get(word, 0) for word in words], np.int64)

    def without_leaks(self, known: Vocabulary, tags: Set[str]) -> Vocabulary:
        """Returns `known` with each word's frequency cut to the part that is not from the donors `tags`."""
        known = known.only(known.shares > 0)
        rows, own = self._find(known.words), np.zeros(len(self._rows))
        own[rows] = known.shares
        leaks, unshared = np.transpose(
            [
                _measure_leak(own[ordinary] / self._shares[ordinary, donor]) if tag in tags else (0, 0)
                for donor, (tag, ordinary) in enumerate(zip(self._tags, self._ordinary, strict=True))
            ]
        )
        # The more words two languages share, the commoner a word must be in the donor to be in doubt.
        leads = self._shares[rows] / known.shares[:, None]
        by_donor = (
            np.minimum(_LEAK_SPREAD * leaks, _MOST_LEAK * unshared**2)
            * leads
            * (leads * unshared**2 > _SHARED)
        )
        odds = by_donor.max(axis=1)
        is_loan = ((leads * unshared**2 > 1) & (leaks > _LEAST_LEAK)).any(axis=1)
        known = known._replace(loans=frozenset(known.only(is_loan).words))
        return _reduced(known, known.shares / (1 + odds) * (odds < _MOST_ODDS))

    def with_names_capped(self, known: Vocabulary, names: Set[str]) -> Vocabulary:
        """Returns `known` with none of `names` more frequent than in the donor that uses it most.

        A name that no donor has is left as it is, since it does tell the language.
        """
        is_name = np.array([word in names for word in known.words])
        caps = self._shares[self._find(known.only(is_name).words)].max(axis=1)
        shares = known.shares.copy()
        shares[is_name] = np.where(caps > 0, np.minimum(shares[is_name], caps), shares[is_name])
        return _reduced(known, shares)
