"""Gives the words of a text the languages that a list has for them."""

import numpy as np

from langseam.ranges import Ranges
from langseam.result import NAME
from langseam.review.evidence import look_up
from langseam.review.features import ReviewFeatures
from langseam.review.fitting import DECISIVE_LETTERS, MOST_PHRASE_WORDS, find_phrases
from langseam.text.context import PLAIN

_ODDS_PER_LETTER = 2  # the log-odds that a short entry gains for each letter after its first
_DECISIVE_ODDS = 30  # what a longer one gains, which wins in any context

Entry = tuple[int, ...]  # the hashes of its words' spellings


class WordList:
    """Words and short phrases with a language each. An entry that is listed with two languages is dropped."""

    def __init__(self, text: str, features: ReviewFeatures, entries: Ranges) -> None:
        """Takes the list's `text`, its `features`, and the range of each of its `entries`."""
        keys = features.evidence.keys[features.guesses.spellings].tolist()
        firsts, lasts = (each.tolist() for each in features.words_in(entries))
        self._tags: dict[Entry, str] = {}
        self._capitalised: set[Entry] = set()
        ambiguous = set()
        for (start, _, tag), first, last in zip(entries, firsts, lasts, strict=True):
            if 0 < len(entry := tuple(keys[first:last])) <= MOST_PHRASE_WORDS:
                listed = self._tags.setdefault(entry, tag)
                if features.language_number(listed) != features.language_number(tag):
                    ambiguous.add(entry)
                if text[start].isupper():
                    self._capitalised.add(entry)
        for entry in ambiguous:
            del self._tags[entry]

    def apply(self, features: ReviewFeatures) -> None:
        """Moves the log-odds before any answer, in the `features` of a text, towards the listed languages."""
        guesses, known = features.guesses, features.evidence.keys
        spellings = dict(zip(known.tolist(), range(len(known)), strict=True))
        entries = [entry for entry in self._tags if all(key in spellings for key in entry)]
        entries.sort(key=len, reverse=True)
        phrases = [tuple(map(spellings.__getitem__, entry)) for entry in entries if len(entry) > 1]
        singles = np.array([spellings[entry[0]] for entry in entries[len(phrases) :]], np.int64)
        single, positions = (
            look_up(singles, np.arange(len(known)))[guesses.spellings],
            find_phrases(features, phrases),
        )
        if not len(words := np.flatnonzero((positions > 0) | (single >= 0))):
            return
        found = np.where(positions > 0, (positions - 1) // MOST_PHRASE_WORDS, len(phrases) + single)[words]

        sizes = (features.ends - features.starts)[features.evidence.firsts]
        letters = np.array([*(sizes[[*phrase]].sum() for phrase in phrases), *sizes[singles]])
        gains = np.where(letters < DECISIVE_LETTERS, _ODDS_PER_LETTER * (letters - 1), _DECISIVE_ODDS)[found]
        # The Name "Rose" is known by its capital, and says nothing of "rose".
        is_name = np.array([self._tags[each] == NAME and each in self._capitalised for each in entries])[
            found
        ]
        is_lower_case = (guesses.roles[words] == PLAIN) & (positions[words] == 0)
        gains[is_name] = np.where(is_lower_case, 0, _DECISIVE_ODDS)[is_name]

        numbers = {
            tag: features.language_number(tag) for tag in dict.fromkeys(map(self._tags.__getitem__, entries))
        }
        listed = np.array([numbers[self._tags[entry]] for entry in entries])[found]
        rivals = features.add_rivals(numbers)
        # Log-odds are relative to the guess, so a listed guess gains by lowering every rival.
        is_listed, has_it = rivals.languages[:, None] == listed, guesses.languages[words] == listed
        priors = features.priors(rivals, words)
        priors = np.where(is_listed, priors + gains, priors - gains * (has_it | (gains == _DECISIVE_ODDS)))
        for language, log_odds in zip(rivals.languages.tolist(), priors, strict=True):
            features.set_priors(language, words, log_odds)
        features.miss_probabilities[words[gains > 0]] = 0
