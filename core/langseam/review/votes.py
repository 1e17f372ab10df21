"""Counts the languages that a labelled text gives to each spelling, separately for each guess."""

from typing import NamedTuple

import numpy as np

from langseam.boundaries import Offsets
from langseam.review.evidence import look_up
from langseam.review.features import ReviewFeatures
from langseam.review.fitting import CONFIRMING_ANSWERS, DECISIVE_LETTERS, Answers
from langseam.review.kernels import Flags

_SYSTEMATIC = 30  # spellings
_BITS = 16  # of a language's number


class Support(NamedTuple):
    """What a labelled text says for giving one language to some words, with an entry for each word."""

    votes: Offsets  # how often its spelling had its guess and was given that language
    is_undisputed: Flags  # whether there are such votes, and none for another language
    is_settled: Flags  # whether, moreover, it is a long word that enough corrections have covered alone
    is_shown: Flags  # whether any word with its guess was given that language
    is_systematic: Flags  # whether _SYSTEMATIC spellings with its guess were labelled so


class Votes:
    """The votes of a labelled text. Spellings and languages have the numbers of that text's features.

    Attributes:
        shown: By guess and language, whether any word with that guess was given that language.
    """

    def __init__(
        self, features: ReviewFeatures, labelled: Answers, corrected: Answers, languages: int
    ) -> None:
        """Counts the `labelled` and `corrected` words of a text. Its `features` have so many `languages`."""
        guesses, corrected = features.guesses, corrected.select(corrected.is_whole)

        def keys_of(answers: Answers) -> Offsets:
            return _keys(
                guesses.spellings[answers.words], guesses.languages[answers.words], answers.languages
            )

        every = np.append(keys_of(corrected.voters(guesses.spellings)), keys_of(labelled))
        self._keys, votes = np.unique(every, return_counts=True)
        # A spelling that occurs only once cannot be confirmed by a second answer.
        is_only = features.counts[self._keys >> 2 * _BITS] == 1
        votes[is_only] = CONFIRMING_ANSWERS
        _, groups, answers = np.unique(self._keys >> _BITS, return_inverse=True, return_counts=True)
        is_undisputed = answers[groups] == 1
        is_long = (features.ends - features.starts)[corrected.words] >= DECISIVE_LETTERS
        is_alone = np.isin(self._keys, keys_of(corrected.select((corrected.sizes == 1) & is_long)))
        is_settled = is_undisputed & is_alone & (votes >= CONFIRMING_ANSWERS)
        # Each array gains a last entry for a key that is not found.
        self._votes, self._is_undisputed, self._is_settled = (
            np.pad(each, (0, 1)) for each in (votes, is_undisputed, is_settled)
        )
        self.shown = _count_spellings(self._keys, languages) > 0
        self._is_systematic = _count_spellings(np.unique(keys_of(labelled)), languages) >= _SYSTEMATIC

    def support(self, spellings: Offsets, guesses: Offsets, language: int) -> Support:
        """Returns the support for `language` at words with these `spellings` (-1 if new) and `guesses`."""
        found = look_up(self._keys, _keys(spellings, guesses, language))
        return Support(
            self._votes[found],
            self._is_undisputed[found],
            self._is_settled[found],
            self.shown[guesses, language],
            self._is_systematic[guesses, language],
        )


def _keys(spellings: np.ndarray, guesses: np.ndarray, languages: np.ndarray | int) -> Offsets:
    """Returns one number for each spelling with its guess and the language that it was given."""
    return np.asarray((spellings.astype(np.int64) << _BITS | guesses) << _BITS | languages)


def _count_spellings(keys: Offsets, languages: int) -> Offsets:
    """Counts distinct `keys` by guess and language."""
    counts, mask = np.zeros((languages, languages), np.int64), (1 << _BITS) - 1
    np.add.at(counts, (keys >> _BITS & mask, keys & mask), 1)
    return counts
