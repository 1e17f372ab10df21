"""Computes the features that the review's regression uses, for every word of a text. See docs/review.md."""

from collections.abc import Iterable
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from langseam import weights
from langseam.boundaries import Offsets
from langseam.profiles.hash_table import STEPS
from langseam.profiles.names import core_language
from langseam.profiles.tags import urdu_as_hindi
from langseam.ranges import Ranges, indices_in_ranges
from langseam.result import CATEGORIES, NEW_RECORD, NO_LANGUAGE, UNKNOWN, Result
from langseam.review import kernels
from langseam.review.evidence import Evidence, Numbering
from langseam.review.kernels import FEATURES, Flags, Floats, Guesses, Leads, NGrams, Rivals, Scores
from langseam.settings import Settings
from langseam.text.codes import code_points
from langseam.trackers.default.parameters import UNITS
from langseam.trackers.registry import UNIT

LEAST_UNCERTAINTY = 0.05  # a word that is less likely than this to be wrong is certain, and not asked about
_MOST_MISS_PROBABILITY = 0.15  # of being a missed foreign word, for a word judged by its spelling alone
_LEADING = 3  # how many of the text's commonest languages are rivals before any answer
_NO_EVIDENCE = -2  # stands for any rival with no profile and no word in the text, such as Name
_NO_EVIDENCE_ODDS = -6  # the prior log-odds of such a rival: low enough that it makes no word uncertain
_FIRST_TABLES = 16  # how many rivals' features there is room for at first
_USUAL_LENGTH = 4  # of a word, in letters
_NO_PROFILE = 4 * STEPS  # the cost of any word in a language that has no profile


def by_feature(values: dict[str, float]) -> Floats:
    """Returns `values`, which are keyed by feature name, in the order of FEATURES. A missing one is 0."""
    return np.array([values.get(name, 0) for name in FEATURES], np.float32)


def language_group(tag: str) -> str:
    """Returns a key that `tag` shares with the tags that no single word tells apart, such as fr and fr-CA."""
    return core_language(urdu_as_hindi(tag)) or tag


class ReviewFeatures:
    """A text's words, the tracker's guess for each, and the features of each rival language at each word.

    It is built once for a text and its settings, and then given whatever was learnt from other files. It
    holds nothing of the text's own corrections, so threads can share it. A `ReviewModel` is fitted to each
    set of those. Words are identified by their index.

    Attributes:
        starts, ends: Each word's offsets in the text.
        guesses: Each word's spelling, guessed language and role.
        counts: By spelling, how many words have it.
        ngrams: The letter n-grams of each spelling.
        ngram_keys: By n-gram, a hash of it, which is the same in every text.
        name_probs: Each word's probability of being a name.
        is_open: Whether each word may change its language.
        units: The first word of each sentence or paragraph, if the settings allow switches only between
            those. Otherwise None.
        leading: The text's commonest languages, which are always rivals.
        miss_probabilities: Each word's rough probability of being a foreign word that the tracker missed.
        trust: From 0 to 1, how well any labelled files support the log-odds before any answer.
    """

    def __init__(
        self, text: str, evidence: Evidence, guess: Result, fixed: Ranges, settings: Settings
    ) -> None:
        """Computes the features of the text's leading languages. Those of other rivals wait until needed.

        Args:
            text: The whole text.
            evidence: What the default tracker knows of each word.
            guess: The result that the review starts from.
            fixed: Ranges whose words never change, such as those that a file's author marked.
            settings: The settings that gave `guess`.
        """
        unit = str(dict(settings.parameters)[UNIT.name])
        self.evidence, self.guess, self.fixed = evidence, guess, fixed
        self._prior = by_feature(weights.shipped().review._asdict())
        words = evidence.words
        self.starts, self.ends = words["start"].astype(np.int64), words["end"].astype(np.int64)
        self._row_edges = np.append(guess.rows["start"], guess.length)
        self._rows = self._row_edges.searchsorted(self.starts, "right") - 1
        self._lock = Lock()
        self._language_numbers: dict[str, int] = {}
        self._slot_languages = np.array([*map(self.language_number, evidence.tags)], np.int16)  # by slot
        self._guessed = np.array([*map(self.language_number, guess.tags)], np.int16)
        self._is_used = np.bincount(guess.rows["language"], minlength=len(guess.tags)) > 0
        records = (guess.rows["before"] == NEW_RECORD).cumsum()[self._rows]
        self.guesses = Guesses(
            np.ascontiguousarray(words["spelling"]),
            self._guessed[guess.rows["language"]][self._rows],
            np.diff(records, prepend=-1, append=-1) == 0 if len(words) else np.zeros(1, np.bool_),
            np.ascontiguousarray(words["role"]),
        )
        self.counts = np.bincount(self.guesses.spellings)
        self.name_probs = words["name_percent"] / np.float32(100)
        self.ngrams, self.ngram_keys = _index_ngrams(
            text, self.starts[evidence.firsts], self.ends[evidence.firsts]
        )
        self.is_open = (self.guesses.languages != self.language_number(NO_LANGUAGE)) & ~self.touched_by(fixed)
        self.units = np.flatnonzero(words["level"] >= UNITS.index(unit)) if UNITS.index(unit) else None

        confidence = guess.rows["confidence"].clip(0.01, 0.999).astype(np.float32)
        self._options = self._classifier_options()
        sizes = np.bincount(self.guesses.languages, minlength=len(self._language_numbers))
        self._of_guess = self._guess_scores(sizes)
        self._shared_features = {  # the features that are the same for every rival
            "constant": np.array(STEPS, np.int8),
            "guess_cost": (self._of_guess.costs.clip(0, 8 * STEPS) // 2).astype(np.int8),
            "guess_neighbours": STEPS * self._neighbours_in(self.guesses.languages),
            "span_confidence": _in_steps(np.log(confidence / (1 - confidence))).astype(np.int8)[self._rows],
            "is_name": (STEPS * self.name_probs + 0.5).astype(np.int8),
        }
        self._lengths = np.log((self.ends - self.starts).astype(np.float32) / _USUAL_LENGTH)
        sizes[[self.language_number(UNKNOWN), self.language_number(NO_LANGUAGE)]] = 0
        self.leading = [int(each) for each in np.argsort(-sizes, kind="stable")[:_LEADING] if sizes[each]]
        self.miss_probabilities = self._miss_probabilities()
        # The system gives this array memory only as its tables are filled.
        self._features = np.zeros((_FIRST_TABLES, len(FEATURES), len(words)), np.int8)
        self.trust = 0.0
        self._tables: dict[int, int] = {}  # by language
        self._given_tags: dict[int, str] = {}  # by language: the tags that `add_rivals` was given
        self.rivals([self.language_number(CATEGORIES[0])])

    def language_number(self, tag: str) -> int:
        """Returns the number of the language of `tag`. Varieties such as fr and fr-CA share a number."""
        with self._lock:
            return self._language_numbers.setdefault(language_group(tag), len(self._language_numbers))

    def rivals(self, answered: Iterable[int]) -> Rivals:
        """Returns the usual rivals and the `answered` languages, computing any missing features."""
        languages = [*dict.fromkeys([*self.leading, *self._given_tags, *answered])]
        with self._lock:
            tables = np.array([*map(self._table_of, languages)], np.int64)
            indices = np.full(len(self._language_numbers), -1, np.int16)
            indices[languages] = np.arange(len(languages))
            return Rivals(np.array(languages, np.int16), indices, self._features, tables)

    def add_rivals(self, tags: Iterable[str]) -> Rivals:
        """Makes the languages of `tags` rivals for good, each with its own table. Returns all the rivals."""
        self._given_tags |= {self.language_number(tag): tag for tag in tags}
        return self.rivals(())

    def given_tag(self, language: int) -> str:
        """Returns the tag that `add_rivals` was given for a `language`, or else the one that names it."""
        return self._given_tags.get(language) or [*self._language_numbers][language]

    def priors(self, rivals: Rivals, words: Offsets) -> Floats:
        """Returns the log-odds of the `rivals` before any answer, by rival and each of the `words`."""
        priors = rivals.features[rivals.tables[:, None], FEATURES.index("prior"), words] / np.float32(STEPS)
        return np.where(rivals.languages[:, None] == self.guesses.languages[words], np.float32(0), priors)

    def set_priors(self, language: int, words: Offsets, log_odds: Floats) -> None:
        """Replaces the `log_odds` before any answer of a `language` from `add_rivals`, at some `words`."""
        rows = dict(zip(FEATURES, self._features[self._tables[language]], strict=True))
        rows["prior"][words], rows["prior_excess"][words] = _in_steps(log_odds.clip(-15, 15)), 0

    def words_in(self, ranges: Ranges) -> tuple[Offsets, Offsets]:
        """Returns, for each of the `ranges`, the first word that it overlaps and the word after the last."""
        return self.ends.searchsorted(ranges.starts, "right"), self.starts.searchsorted(ranges.ends)

    def touched_by(self, ranges: Ranges) -> Flags:
        """Returns whether each word overlaps any of the `ranges`."""
        touched = np.zeros(len(self.starts), np.bool_)
        touched[indices_in_ranges(*self.words_in(ranges))] = True
        return touched

    def extents(self, words: Offsets) -> tuple[Offsets, Offsets]:
        """Returns the starts and ends of `words`, with the punctuation and spaces that go with each.

        An extent does not reach into a span of the guess that the word does not overlap.
        """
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
        """Returns the range from `start` to `end`, widened by the punctuation and spaces of its words.

        A range that does not run from a word's start to a word's end is returned unchanged.
        """
        first, last = self.starts.searchsorted(start), self.ends.searchsorted(end, "right") - 1
        if first > last or (start, end) != (self.starts[first], self.ends[last]):
            return start, end
        starts, ends = self.extents(np.array([first, last]))
        return starts.item(0), ends.item(1)

    def tags_for(self, words: Offsets, language: int, answered: Iterable[str]) -> tuple[Offsets, list[str]]:
        """Chooses the tag for each word that changes to a language, which may have several tags.

        Returns an index for each word, and the list of tags that it indexes. Tags that the text already has
        and that have a profile are preferred, then those of the answers. Among several tags with profiles, a
        word takes the one in which it costs least.

        Args:
            words: The words that change.
            language: The number of their new language.
            answered: The tags of the corrections.
        """
        guess, known = self.guess, self.evidence.tags
        present = np.flatnonzero((self._guessed == language) & self._is_used)
        own = [guess.tags[each] for each in present]
        named = [tag for tag in answered if self.language_number(tag) == language]
        tags = [tag for tag in own if tag in known] or named or own or [self._given_tags[language]]
        if len(profiled := [tag for tag in tags if tag in known]) < 2:
            return np.zeros(len(words), np.int64), profiled or tags[:1]
        costs = self.evidence.costs[self.guesses.spellings[words]][:, [*map(known.index, profiled)]]
        return costs.argmin(axis=1), profiled

    def languages_with(self, ranges: Ranges, words: Offsets) -> Offsets:
        """Returns the language number of each of `words`, once `ranges` are laid over the guesses."""
        numbers = np.array([*map(self.language_number, ranges.tags)], np.int64)[ranges.languages]
        found = np.append(numbers, -1)[ranges.holding(self.starts[words])]
        return np.where(found < 0, self.guesses.languages[words], found)

    def guess_at(self, word: int) -> str:
        """Returns the tag that the tracker gave to `word`."""
        return self.guess.tags[int(self.guess.rows["language"][self._rows[word]])]

    def _language_scores(self, language: int, words: Offsets, *, everywhere: bool) -> tuple[Scores, Floats]:
        """Returns a language's scores by spelling, and how many of `words` have each spelling.

        `words` are those guessed to be in the language. N-grams are scored only for their spellings, unless
        `everywhere` is set.
        """
        found = np.bincount(self.guesses.spellings[words], minlength=len(self.counts)).astype(np.float32)
        to_score = np.arange(len(found)) if everywhere and len(words) else np.flatnonzero(found)
        ngram_scores = kernels.score_ngrams(self.ngrams, (found / self.counts).astype(np.float32), to_score)
        slots = np.flatnonzero(self._slot_languages == language)
        costs = self._least_costs(slots) if len(slots) else np.full(len(found), _NO_PROFILE)
        return Scores(costs.astype(np.int16), _in_steps(ngram_scores), _in_steps(np.log(found + 0.5))), found

    def _least_costs(self, slots: Offsets) -> NDArray[np.uint8]:
        return np.asarray(self.evidence.costs[:, slots].min(axis=1, initial=255))

    def _guess_scores(self, sizes: Offsets) -> Scores:
        """Returns each word's scores in its guessed language. `sizes` counts each language's words."""
        order, spellings = np.argsort(self.guesses.languages, kind="stable"), self.guesses.spellings
        own = Scores(*np.empty((3, len(order)), np.int16))
        for language, words in enumerate(np.split(order, sizes.cumsum()[:-1])):
            if len(words):
                (costs, ngram_scores, _), found = self._language_scores(language, words, everywhere=False)
                spelt = spellings[words]
                own.costs[words], own.ngram_scores[words] = costs[spelt], ngram_scores[spelt]
                others = np.maximum(found - 1, 0)  # without the word itself
                own.usage[words] = _in_steps(np.log(others + 0.5))[spelt]
        return own

    def _neighbours_in(self, languages: NDArray[np.int16] | int) -> NDArray[np.int8]:
        """Counts each word's neighbours that are guessed to be in a language: one for all, or one a word."""
        guesses, (before, after) = self.guesses, np.zeros((2, len(self.starts)), np.bool_)
        sought = np.broadcast_to(np.asarray(languages, np.int16), len(before))
        before[1:], after[:-1] = guesses.languages[:-1] == sought[1:], guesses.languages[1:] == sought[:-1]
        return (before & guesses.linked[:-1]).view(np.int8) + (after & guesses.linked[1:]).view(np.int8)

    def _table_of(self, language: int) -> int:
        """Returns the index of a language's table of features, which is filled on first use."""
        has_evidence = language in self._slot_languages or language in self._guessed[self._is_used]
        key = language if has_evidence or language in self._given_tags else _NO_EVIDENCE
        if key not in self._tables:
            table = len(self._tables)
            if table == len(self._features):
                larger = np.zeros((2 * table, *self._features.shape[1:]), np.int8)
                larger[:table] = self._features
                self._features = larger
            self._fill_table(table, language if has_evidence else _NO_EVIDENCE)
            self._tables[key] = table
        return self._tables[key]

    def _fill_table(self, table: int, language: int) -> None:
        """Computes a rival's FEATURES at every word. `weights.ReviewPrior` says what each one is."""
        guesses, rows = self.guesses, dict(zip(FEATURES, self._features[table], strict=True))
        if language == _NO_EVIDENCE:  # only the weights that answers give it can make it win
            rows["prior"][:] = _NO_EVIDENCE_ODDS * STEPS
            return
        scores, _ = self._language_scores(
            language, np.flatnonzero(guesses.languages == language), everywhere=True
        )
        leads = Leads(*(rows[name] for name in Leads._fields))
        kernels.fill_leads(guesses, language, scores, self._of_guess, self._lengths, leads)
        words, option_languages, costs = self._options
        listed, options = np.nonzero(option_languages == language)
        weighed = words[listed]
        rows["was_weighed"][weighed], rows["unweighed_lead"][weighed] = STEPS, 0
        rows["classifier_odds"][weighed] = (-costs[listed, options]).clip(-8 * STEPS, 2 * STEPS)
        rows["rival_neighbours"][:] = STEPS * self._neighbours_in(language)
        for name, values in self._shared_features.items():
            rows[name][:] = values
        kernels.fill_prior(self._features[table], STEPS * self._prior)

    def _classifier_options(self) -> tuple[Offsets, NDArray[np.int16], NDArray[np.int16]]:
        """Returns the words for which the word classifier weighed another language than the guess.

        With them come those languages, padded with -1, and their costs relative to the guess's.
        """
        slots, guesses = self.evidence.words["slots"], self.guesses.languages
        words = np.flatnonzero((slots[:, 1] >= 0) | (self._slot_languages[slots[:, 0]] != guesses))
        option_languages = np.where(slots[words] >= 0, self._slot_languages[slots[words]], np.int16(-1))
        costs, is_guess = (
            self.evidence.words["costs"][words].astype(np.int16),
            option_languages == guesses[words, None],
        )
        costs -= np.where(is_guess.any(axis=1), (costs * is_guess).max(axis=1, initial=0), STEPS)[:, None]
        return words, np.where(is_guess, np.int16(-1), option_languages), costs

    def _miss_probabilities(self) -> Floats:
        """Estimates each word's probability of being a foreign word that the tracker missed.

        It grows with how much better another language suits the spelling. A language that is not among the
        leading ones needs a greater lead.
        """
        guesses, (words, option_languages, costs), own = self.guesses, self._options, self._of_guess.costs
        leading = self._least_costs(np.flatnonzero(np.isin(self._slot_languages, self.leading)))[
            guesses.spellings
        ]
        by_lead = _MOST_MISS_PROBABILITY / (1 + np.exp(4.8 - 0.6 * np.arange(256, dtype=np.float32) / STEPS))
        found = by_lead[np.maximum(own - np.minimum(leading, 3 * STEPS), 0)] * (1 - self.name_probs) ** 2
        counted = (option_languages >= 0) & ~np.isin(option_languages, self.leading)
        weighed = (counted / (1 + np.exp(costs.clip(0) / np.float32(STEPS)))).max(axis=1, initial=0)
        found[words] = np.maximum(found[words], weighed / 2)
        return np.asarray(found, np.float32)


def _in_steps(nats: Floats) -> NDArray[np.int16]:
    return np.asarray(STEPS * nats.clip(-1000, 1000), np.int16)


def _index_ngrams(text: str, starts: Offsets, ends: Offsets) -> tuple[NGrams, NDArray[np.uint64]]:
    """Numbers the letter n-grams of the spellings at these offsets, in lower case. Returns their keys too."""
    forms = [text[start:end].lower() for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    edges = np.cumsum([len(form) + 1 for form in forms], dtype=np.int64)
    firsts, keys = kernels.ngram_keys(code_points(" ".join(["", *forms, ""])), edges)
    numbering = Numbering()
    parts: list[NDArray[np.int32]] = [numbering.number(each)[0] for each in np.array_split(keys, 32)]
    numbers = np.concatenate(parts)
    return NGrams(firsts, numbers, np.bincount(numbers).astype(np.float32)), numbering.keys
