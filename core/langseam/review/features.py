"""A text's words with their guesses, made ready for corrections to teach. See docs/review.md."""

from collections.abc import Iterable
from threading import Lock
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam import weights
from langseam.boundaries import Offsets
from langseam.profiles.hash_table import STEPS
from langseam.profiles.names import core_language
from langseam.ranges import Ranges
from langseam.result import CATEGORIES, NEW_RECORD, NO_LANGUAGE, UNKNOWN, Result
from langseam.review import kernels
from langseam.review.evidence import Evidence, Numbering
from langseam.review.kernels import CAUTION, FEATURES, Flags, Floats, Grams, Guesses, Rivals
from langseam.settings import Settings
from langseam.text.codes import code_points
from langseam.text.context import NAME, OPENING, PLAIN
from langseam.trackers.default.parameters import UNITS
from langseam.trackers.registry import UNIT

_MISSED = 0.15  # the most chance of being foreign that a word has by its spelling alone
_LEADING = 3  # languages that are rivals before any answer names them
_UNHEARD_OF = -2  # a rival with no profile and no word in the text, such as Name
_UNHEARD_ODDS = -6  # low enough that it puts no word in doubt
_SHELVES = 16  # rivals whose features have room at first
_USUAL_LENGTH = 4  # of a word
_NO_PROFILE = 4 * STEPS  # the cost of any word in a language that has none


def by_feature(values: dict[str, float]) -> Floats:
    return np.array([values.get(name, 0) for name in FEATURES], np.float32)


def kin_of(tag: str) -> str:
    """What the tags share that no single word tells apart, such as fr and fr-CA."""
    return "hi" if tag == "ur-Latn" else core_language(tag) or tag


class _Standing(NamedTuple):
    """How well a language suits each spelling or word, in STEPS to a nat."""

    costs: NDArray[np.int16]
    letters: NDArray[np.int16]
    usage: NDArray[np.int16]


class Learner:
    """It keeps nothing of any correction, so that threads can share it."""

    def __init__(
        self, text: str, evidence: Evidence, guess: Result, fixed: Ranges, settings: Settings
    ) -> None:
        """No word that lies in `fixed` will change."""
        unit = str(dict(settings.parameters)[UNIT.name])
        self.evidence, self.guess, self.fixed = evidence, guess, fixed
        self._prior = by_feature(weights.shipped().review._asdict())
        words = evidence.words
        self.starts, self.ends = words["start"].astype(np.int64), words["end"].astype(np.int64)
        self._row_edges = np.append(guess.rows["start"], guess.length)
        self._rows = self._row_edges.searchsorted(self.starts, "right") - 1
        self._lock = Lock()
        self._numbers: dict[str, int] = {}
        self._kin = np.array([*map(self.number, evidence.tags)], np.int16)  # by slot
        self._guessed = np.array([*map(self.number, guess.tags)], np.int16)
        self._is_used = np.bincount(guess.rows["language"], minlength=len(guess.tags)) > 0
        records = (guess.rows["before"] == NEW_RECORD).cumsum()[self._rows]
        self.guesses = Guesses(
            np.ascontiguousarray(words["spelling"]),
            self._guessed[guess.rows["language"]][self._rows],
            np.diff(records, prepend=-1, append=-1) == 0 if len(words) else np.zeros(1, np.bool_),
            np.ascontiguousarray(words["role"]),
        )
        self.counts = np.bincount(self.guesses.spellings)
        self._is_ever_plain = np.zeros(len(self.counts), np.bool_)  # by spelling
        self._is_ever_plain[self.guesses.spellings[self.guesses.roles == PLAIN]] = True
        self.grams = _grams(text, self.starts[evidence.firsts], self.ends[evidence.firsts])
        self.is_open = (self.guesses.languages != self.number(NO_LANGUAGE)) & ~self.touched_by(fixed)
        # Where the settings ask for whole sentences or paragraphs: the first word of each.
        self.units = np.flatnonzero(words["level"] >= UNITS.index(unit)) if UNITS.index(unit) else None

        sureness = guess.rows["confidence"].clip(0.01, 0.999).astype(np.float32)
        self._weighed = self._options()
        sizes = np.bincount(self.guesses.languages, minlength=len(self._numbers))
        self._own = self._own_standing(sizes)
        self._common = {  # the features that are the same for every rival
            "constant": np.array(STEPS, np.int8),
            "guess_cost": (self._own.costs.clip(0, 8 * STEPS) // 2).astype(np.int8),
            "guess_neighbours": STEPS * self._beside(self.guesses.languages),
            "span_confidence": _steps(np.log(sureness / (1 - sureness))).astype(np.int8)[self._rows],
            "is_name": STEPS * (self.guesses.roles == NAME).view(np.int8),
        }
        self._lengths = np.log((self.ends - self.starts).astype(np.float32) / _USUAL_LENGTH)
        sizes[[self.number(UNKNOWN), self.number(NO_LANGUAGE)]] = 0
        self.leading = [int(each) for each in np.argsort(-sizes, kind="stable")[:_LEADING] if sizes[each]]
        self.strangeness = self._strangeness()
        # Memory is claimed only as shelves are filled.
        self._features = np.zeros((_SHELVES, len(FEATURES), len(words)), np.int8)
        self._shelves: dict[int, int] = {}
        self.rivals([self.number(CATEGORIES[0])])

    def number(self, tag: str) -> int:
        """That of the tag's kin."""
        with self._lock:
            return self._numbers.setdefault(kin_of(tag), len(self._numbers))

    def rivals(self, answered: Iterable[int]) -> Rivals:
        languages = [*dict.fromkeys([*self.leading, *answered])]
        with self._lock:
            shelves = np.array([*map(self._shelf_of, languages)], np.int64)
            places = np.full(len(self._numbers), -1, np.int16)
            places[languages] = np.arange(len(languages))
            return Rivals(np.array(languages, np.int16), places, self._features, shelves)

    def words_in(self, ranges: Ranges) -> tuple[Offsets, Offsets]:
        """For each range, the first word that it overlaps and the one after its last."""
        return self.ends.searchsorted(ranges.starts, "right"), self.starts.searchsorted(ranges.ends)

    def touched_by(self, ranges: Ranges) -> Flags:
        touched = np.zeros(len(self.starts), np.bool_)
        touched[members(*self.words_in(ranges))] = True
        return touched

    def extents(self, words: Offsets) -> tuple[Offsets, Offsets]:
        """Each word with the punctuation and spaces that go with it, within its span."""
        edges, rows = self.evidence.words["edge"], self._rows[words]
        following = np.minimum(words + 1, len(edges) - 1)
        opens = (words == 0) | (self._rows[words - 1] != rows)
        # A word can lie across spans, and so can its opening quote.
        starts = np.where(opens, self._row_edges[rows], edges[words])
        starts = np.maximum(starts, self.ends[words - 1] * (words > 0))
        last = self._row_edges.searchsorted(self.ends[words] - 1, "right") - 1
        closes = (following == words) | (self._rows[following] != last)
        return starts, np.where(closes, self._row_edges[last + 1], edges[following])

    def widened(self, start: int, end: int) -> tuple[int, int]:
        """A range from one word's start to another's end, with the punctuation that goes with them."""
        first, last = self.starts.searchsorted(start), self.ends.searchsorted(end, "right") - 1
        if first > last or (start, end) != (self.starts[first], self.ends[last]):
            return start, end
        starts, ends = self.extents(np.array([first, last]))
        return starts.item(0), ends.item(1)

    def tags_for(self, words: Offsets, language: int, answered: Iterable[str]) -> tuple[Offsets, list[str]]:
        """An index of some tags for each word that takes this language. The text's profiles come first."""
        guess, known = self.guess, self.evidence.tags
        present = np.flatnonzero((self._guessed == language) & self._is_used)
        own = [guess.tags[each] for each in present]
        named = [tag for tag in answered if self.number(tag) == language]
        tags = [tag for tag in own if tag in known] or named or own
        if len(profiled := [tag for tag in tags if tag in known]) < 2:
            return np.zeros(len(words), np.int64), profiled or tags[:1]
        costs = self.evidence.costs[self.guesses.spellings[words]][:, [*map(known.index, profiled)]]
        return costs.argmin(axis=1), profiled

    def languages_with(self, ranges: Ranges, words: Offsets) -> Offsets:
        """The language of each of these words, with the ranges laid over the guesses."""
        numbers = np.array([*map(self.number, ranges.tags)], np.int64)[ranges.languages]
        found = np.append(numbers, -1)[ranges.holding(self.starts[words])]
        return np.where(found < 0, self.guesses.languages[words], found)

    def are_written_as_names(self, words: Offsets) -> Flags:
        """A capital at the start of a sentence counts only if the spelling is never written without one."""
        roles, spellings = self.guesses.roles[words], self.guesses.spellings[words]
        return np.asarray((roles == NAME) | ((roles == OPENING) & ~self._is_ever_plain[spellings]))

    def guess_at(self, word: int) -> str:
        return self.guess.tags[int(self.guess.rows["language"][self._rows[word]])]

    def _standing(self, language: int, words: Offsets, *, everywhere: bool) -> tuple[_Standing, Floats]:
        """By spelling, for the language that these words have, and how many of them each spelling is."""
        found = np.bincount(self.guesses.spellings[words], minlength=len(self.counts)).astype(np.float32)
        wanted = np.arange(len(found) * bool(len(words))) if everywhere else np.flatnonzero(found)
        letters = kernels.rate_letters(self.grams, (found / self.counts).astype(np.float32), wanted)
        slots = np.flatnonzero(self._kin == language)
        costs = self._least_costs(slots) if len(slots) else np.full(len(found), _NO_PROFILE)
        return _Standing(costs.astype(np.int16), _steps(letters), _steps(np.log(found + 0.5))), found

    def _least_costs(self, slots: Offsets) -> NDArray[np.uint8]:
        return np.asarray(self.evidence.costs[:, slots].min(axis=1, initial=255))

    def _own_standing(self, sizes: Offsets) -> _Standing:
        """By word, for its guess."""
        order, spellings = np.argsort(self.guesses.languages, kind="stable"), self.guesses.spellings
        own = _Standing(*np.empty((3, len(order)), np.int16))
        for language, words in enumerate(np.split(order, sizes.cumsum()[:-1])):
            if len(words):
                (costs, letters, _), found = self._standing(language, words, everywhere=False)
                spelt = spellings[words]
                own.costs[words], own.letters[words] = costs[spelt], letters[spelt]
                own.usage[words] = _steps(np.log(np.maximum(found - 0.5, 0.5)))[spelt]  # less the word itself
        return own

    def _beside(self, languages: NDArray[np.int16] | int) -> NDArray[np.int8]:
        """For each word, its neighbours that have the language given for it."""
        guesses, (before, after) = self.guesses, np.zeros((2, len(self.starts)), np.bool_)
        wanted = np.broadcast_to(np.asarray(languages, np.int16), len(before))
        before[1:], after[:-1] = guesses.languages[:-1] == wanted[1:], guesses.languages[1:] == wanted[:-1]
        return (before & guesses.linked[:-1]).view(np.int8) + (after & guesses.linked[1:]).view(np.int8)

    def _shelf_of(self, language: int) -> int:
        key = language if language in self._kin or language in self._guessed[self._is_used] else _UNHEARD_OF
        if key not in self._shelves:
            shelf = len(self._shelves)
            if shelf == len(self._features):
                larger = np.zeros((2 * shelf, *self._features.shape[1:]), np.int8)
                larger[:shelf] = self._features
                self._features = larger
            self._fill(shelf, key)
            self._shelves[key] = shelf
        return self._shelves[key]

    def _fill(self, shelf: int, language: int) -> None:
        """Work out each word's FEATURES for a rival."""
        guesses, rows = self.guesses, dict(zip(FEATURES, self._features[shelf], strict=True))
        if language == _UNHEARD_OF:  # the evidence says nothing of it, so only the spelling can
            rows["prior"][:] = _UNHEARD_ODDS * STEPS
            return
        standing, _ = self._standing(language, np.flatnonzero(guesses.languages == language), everywhere=True)
        costs, letters, usage = (each.take(guesses.spellings) for each in standing)
        lead = self._own.costs - costs
        capped = lead.clip(np.int16(-8 * STEPS), np.int16(8 * STEPS))
        near = np.pad(capped * (guesses.languages != language), 1)
        for name, values, low, high in (
            ("lead", lead, -8, 8),
            ("lead_by_length", capped * self._lengths, -12, 12),
            ("neighbour_lead", (near[:-2] * guesses.linked[:-1] + near[2:] * guesses.linked[1:]) // 2, -8, 8),
            ("unweighed_lead", lead, 0, 8),
            ("impossibility", -10 * STEPS - lead, 0, 8),
            ("ngram_lead", letters - self._own.letters, -8, 8),
            ("usage_lead", usage - self._own.usage, -6, 6),
        ):
            rows[name][:] = values.clip(np.int16(low * STEPS), np.int16(high * STEPS))
        words, kin, costs = self._weighed
        listed, options = np.nonzero(kin == language)
        doubted = words[listed]
        rows["was_weighed"][doubted], rows["unweighed_lead"][doubted] = STEPS, 0
        rows["classifier_odds"][doubted] = (-costs[listed, options]).clip(-8 * STEPS, 2 * STEPS)
        rows["rival_neighbours"][:] = STEPS * self._beside(language)
        for name, values in self._common.items():
            rows[name][:] = values
        total = np.zeros(len(lead), np.float32)
        kernels.add_features(self._features[shelf], STEPS * self._prior, 0, total)
        rows["prior"][:] = total.clip(-15 * STEPS, CAUTION * STEPS)
        rows["prior_excess"][:] = (total - CAUTION * STEPS).clip(0, 8 * STEPS)

    def _options(self) -> tuple[Offsets, NDArray[np.int16], NDArray[np.int16]]:
        """The words for which the labeller weighed another language, those languages, and their costs.

        A cost counts from that of the guess, and the language is -1 where there is none.
        """
        slots, guesses = self.evidence.words["slots"], self.guesses.languages
        words = np.flatnonzero((slots[:, 1] >= 0) | (self._kin[slots[:, 0]] != guesses))
        kin = np.where(slots[words] >= 0, self._kin[slots[words]], np.int16(-1))
        costs, is_guess = self.evidence.words["costs"][words].astype(np.int16), kin == guesses[words, None]
        costs -= np.where(is_guess.any(axis=1), (costs * is_guess).max(axis=1, initial=0), STEPS)[:, None]
        return words, np.where(is_guess, np.int16(-1), kin), costs

    def _strangeness(self) -> Floats:
        """About each word's chance of being a foreign one that was missed, by its spelling alone.

        It takes more to suspect a language that is not among the leading ones.
        """
        guesses, (words, kin, costs), own = self.guesses, self._weighed, self._own.costs
        leading = self._least_costs(np.flatnonzero(np.isin(self._kin, self.leading)))[guesses.spellings]
        by_lead = _MISSED / (1 + np.exp(4.8 - 0.6 * np.arange(256, dtype=np.float32) / STEPS))
        found = by_lead[np.maximum(own - np.minimum(leading, 3 * STEPS), 0)] * (guesses.roles != NAME)
        counted = (kin >= 0) & ~np.isin(kin, self.leading)
        weighed = (counted / (1 + np.exp(costs.clip(0) / np.float32(STEPS)))).max(axis=1, initial=0)
        found[words] = np.maximum(found[words], weighed / 2)
        return np.asarray(found, np.float32)


def _steps(nats: Floats) -> NDArray[np.int16]:
    return np.asarray(STEPS * nats.clip(-1000, 1000), np.int16)


def members(firsts: Offsets, lasts: Offsets) -> Offsets:
    """All the numbers from each first up to its last."""
    sizes = np.maximum(lasts - firsts, 0)
    return np.asarray(np.arange(sizes.sum()) + (firsts - sizes.cumsum() + sizes).repeat(sizes))


def _grams(text: str, starts: Offsets, ends: Offsets) -> Grams:
    forms = [text[start:end].lower() for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    edges = np.cumsum([len(form) + 1 for form in forms], dtype=np.int64)
    firsts, keys = kernels.gram_keys(code_points(" ".join(["", *forms, ""])), edges)
    numbering = Numbering()
    parts: list[NDArray[np.int32]] = [numbering.number(each)[0] for each in np.array_split(keys, 32)]
    numbers = np.concatenate(parts)
    return Grams(firsts, numbers, np.bincount(numbers).astype(np.float32))
