"""Fits the review's regression to a set of corrections, and chooses the next question. See docs/review.md."""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import numpy as np

from langseam.boundaries import Offsets, union
from langseam.profiles.hash_table import STEPS
from langseam.ranges import Ranges, indices_in_ranges
from langseam.result import CATEGORIES, NO_LANGUAGE, UNKNOWN
from langseam.result import NAME as NAME_TAG
from langseam.review import kernels
from langseam.review.features import ReviewFeatures, by_feature, language_group
from langseam.review.kernels import FEATURES, Coefficients, Examples, Flags, Floats, Variances
from langseam.text.context import PLAIN, ROLES

# These hyperparameters are not fitted: they were chosen by the learning curves of benchmarks/review.py.
VARIANCES = Variances(
    by_feature(
        {
            "constant": 0.27,
            "was_weighed": 0.45,
            "classifier_odds": 0.0108,
            "lead": 0.0225,
            "guess_cost": 0.05,
            "ngram_lead": 0.027,
            "usage_lead": 0.063,
            "guess_neighbours": 0.045,
            "rival_neighbours": 0.18,
            "prior_excess": 0.27,
        }
    ),
    guess=0.1,
    role=0.45,
    ngrams=4.0,
    phrase=40.0,
)
LEAST_UNCERTAINTY = 0.05  # a word that is less likely than this to be wrong is certain, and not asked about
_LEAST_PRIOR = STEPS * np.log(LEAST_UNCERTAINTY / (1 - LEAST_UNCERTAINTY))  # the same, as a "prior" feature
_LONGEST_PHRASE = 6  # words. A longer correction says little of each word in it.
_FEW_ANSWERS = 30  # at this many answers, the weights that all words share have half of their VARIANCES
_EARLY_THRESHOLD = 0.3  # the log-odds that an unanswered spelling needs to change, falling as answers come
_CONFIRMING_ANSWERS = 2  # how many must agree on a spelling before they change its words that were certain
_MOST_REPEATS = 3  # examples of one spelling with one answer
_MOST_EXAMPLES = 1500
_OPTIONS, _LEAST_OPTION = 4, 0.001  # the most languages that a question offers, and their least probability
_BEYOND_PULL = -5.5  # a rival with lower log-odds cannot win, whatever the word's neighbours change to
_RULED_OUT = -50  # log-odds
# These three and _LONG_WORD rank the spellings for the next question.
_OWN_WORD_DISCOUNT = 0.7  # correcting the word that is asked about is no gain from learning
_MEAN_UNCERTAINTY_POWER = 0.8  # prefers a spelling whose words are all doubtful to one that is merely common
_POSSIBLE_NAME = 0.2  # a word that is this likely to be a name becomes one after a single answer
_SURE_NAME = 0.8  # a word that is this likely to be a name is not asked about, and a possible one less
_LONG_WORD = 12  # letters. A longer word counts as this long.


class NextQuestion(NamedTuple):
    """A word to ask about, or its sentence or paragraph if the settings allow switches only between those."""

    start: int
    end: int
    extent: tuple[int, int]  # what the answer covers: the word with its punctuation and spaces
    guess: str  # the tag that it has now
    options: tuple[str, ...]  # tags to offer: the present one, and then the likeliest
    alike: int  # how many other words have its spelling
    left: int  # how many spellings are still worth asking about, this one included


class ReviewModel:
    """What one set of corrections implies for the other words of a text, and what to ask next.

    A model never changes: a new one is fitted after each answer.

    Attributes:
        learnt: The ranges outside the corrections whose language the model changes.
        unconfirmed: The indices of the words that the model would change, but that were certain before any
            answer. They are asked about instead.
    """

    def __init__(self, features: ReviewFeatures, corrections: Ranges, *, learns: bool = True) -> None:
        """Fits the model.

        Args:
            features: The text's words and their features.
            corrections: The ranges whose language the user has set.
            learns: Whether to learn from the corrections. If not, the model only chooses questions.
        """
        self.features, self.corrections, self.learns = features, corrections, learns
        guesses = features.guesses
        firsts, lasts = features.words_in(corrections)
        sizes = np.maximum(lasts - firsts, 0)
        words, ranges = indices_in_ranges(firsts, lasts), np.arange(len(sizes)).repeat(sizes)
        self._is_open = features.is_open.copy()
        self._is_open[words] = False
        # A correction of several words also says where they end, so the words beside it must not change.
        self._is_open[firsts[(sizes > 1) & guesses.linked[firsts]] - 1] = False
        self._is_open[lasts[(sizes > 1) & guesses.linked[lasts]]] = False
        self._answered = guesses.spellings[words[sizes[ranges] <= _LONGEST_PHRASE]]

        numbers = np.array([*map(features.language_number, corrections.tags)], np.int16)
        self._rivals = features.rivals(numbers.tolist() if learns else ())
        self._weights = self._initial_weights()
        self._context = guesses.languages.copy()  # each word's language, as its neighbours see it
        # The first few answers may all lean one way by chance, so they mostly affect words like their own.
        self._trust = 1 - _FEW_ANSWERS / (int(np.count_nonzero(sizes)) + _FEW_ANSWERS)
        answers = numbers[corrections.languages[ranges]]
        # A correction has one vote for each spelling in it, however often that occurs there.
        _, voters = np.unique(ranges << 32 | guesses.spellings[words], return_index=True)
        self._votes = np.sort(_pair_keys(guesses.spellings[words[voters]], answers[voters]))
        if learns and len(words):
            self._fit(words, answers, ranges, sizes[ranges])
            self._context[words], self._weights.answered[words] = answers, True
        won, held_back = self._decide()
        self.learnt = self._changes(won)
        spellings, counts = np.unique(self._answered, return_counts=True)
        settled = spellings[counts >= _CONFIRMING_ANSWERS]
        self.unconfirmed = held_back[~np.isin(guesses.spellings[held_back], settled)]

    def changes_since(self, earlier: Ranges) -> tuple[Offsets, Offsets]:
        """Returns the starts and ends of the words whose language differs from an earlier model's.

        `earlier` is that model's `learnt`. Words that are now corrected are left out.
        """
        features = self.features
        differing = _difference(earlier, self.learnt), _difference(self.learnt, earlier)
        words = union(*(indices_in_ranges(*features.words_in(each)) for each in differing))
        before, after = (features.languages_with(each, words) for each in (earlier, self.learnt))
        words = words[(before != after) & (self.corrections.holding(features.starts[words]) < 0)]
        return features.starts[words], features.ends[words]

    def next_question(self, passed: Collection[int] = ()) -> NextQuestion | None:
        """Returns the question whose answer should correct the most letters, or None if none is left.

        `passed` holds the offsets of words that the user has passed over. Their spellings are skipped.
        """
        features, (utilities, words) = self.features, self._utilities_without(passed)
        if not (left := int(np.count_nonzero(utilities))):
            return None
        word = words[utilities.argmax()][None]
        asked = word if features.units is None else self._words_of(self._unit_of(word))
        starts, ends = features.extents(asked)
        start, end = features.starts.item(asked[0]), features.ends.item(asked[-1])
        learnt = self.learnt.within(start, start + 1)
        guess = learnt[0].language if learnt else features.guess_at(word.item())
        alike = features.counts.item(utilities.argmax()) - 1
        return NextQuestion(
            start, end, (starts.item(0), ends.item(-1)), guess, self._options(word, guess), alike, left
        )

    def doubtful_words(self, passed: Collection[int] = ()) -> Offsets:
        """Returns a word of each spelling that is worth asking about, the most useful first.

        `passed` is as for `next_question`.
        """
        utilities, words = self._utilities_without(passed)
        spellings = np.flatnonzero(utilities)
        return words[spellings[np.argsort(-utilities[spellings], kind="stable")]]

    def uncertainties(self, words: Offsets) -> Floats:
        """Returns the probability that each of `words` has the wrong language, or 0 if it cannot change."""
        by_rival = 1 / (1 + np.exp(np.abs(self._odds[words]).clip(max=50)))
        by_rival[np.isin(words, self.unconfirmed)] = 0.5
        return np.asarray(
            np.maximum(by_rival, self.features.miss_probabilities[words]) * self._is_open[words]
        )

    def best_rivals(self, words: Offsets) -> tuple[Offsets, tuple[str, ...]]:
        """Returns each of `words`' likeliest other language, as an index of the tags that come with it.

        The index is -1 for a word that has no rival.
        """
        languages = np.where(np.isfinite(self._odds[words]), self._best[words], -1)
        numbers, tags = np.full(len(words), -1), list[str]()
        for language in np.unique(languages[languages >= 0]).tolist():
            which, named = self.features.tags_for(
                words[languages == language], language, self.corrections.tags
            )
            numbers[languages == language] = which + len(tags)
            tags += named
        return numbers, tuple(tags)

    def _utilities_without(self, passed: Collection[int]) -> tuple[Floats, Offsets]:
        """Returns `_utilities`, with none for the spellings of the words at the offsets `passed`."""
        features, (utilities, words) = self.features, self._utilities
        utilities = utilities.copy()
        skipped = features.ends.searchsorted(np.array([*passed], np.int64), "right")
        skipped = skipped[skipped < len(features.ends)]
        utilities[features.guesses.spellings[skipped]] = 0
        if features.units is not None:
            utilities[np.isin(self._unit_of(words), self._unit_of(skipped))] = 0
        return utilities, words

    def _initial_weights(self) -> Coefficients:
        """Returns the weights before any answer, under which a rival's log-odds are its "prior" feature."""
        sizes = (
            len(self._rivals.indices),
            len(ROLES),
            len(self.features.counts),
            1 + _LONGEST_PHRASE * _MOST_EXAMPLES,
        )
        by_guess, by_role, by_spelling, by_position = (
            np.zeros((size, len(self._rivals.languages)), np.float32) for size in sizes
        )
        places = np.zeros(len(self._is_open), np.int32)
        return Coefficients(
            by_feature({"prior": 1}),
            by_guess,
            by_role,
            by_spelling,
            by_position,
            places,
            np.zeros(len(places), np.bool_),
        )

    def _find_phrases(self, firsts: Offsets, lasts: Offsets) -> None:
        """Sets `phrase_positions` wherever a corrected phrase occurs in the text.

        Each phrase runs from a word of `firsts` up to one of `lasts`, and is searched for by its rarest word.
        """
        spellings, counts = self.features.guesses.spellings, self.features.counts
        phrases = {tuple(spellings[first:last].tolist()) for first, last in zip(firsts, lasts, strict=True)}
        rarest = {
            phrase: min(phrase, key=counts.item)
            for phrase in sorted(phrases, key=lambda each: (len(each), each))
        }
        is_wanted = np.zeros(len(counts), np.bool_)
        is_wanted[[*rarest.values()]] = True
        words = np.flatnonzero(is_wanted.take(spellings))
        words = words[np.argsort(spellings[words], kind="stable")]
        spelt = spellings[words]
        for number, (phrase, rare) in enumerate(rarest.items()):
            steps = np.arange(len(phrase))
            found = (
                words[slice(*spelt.searchsorted(np.array([rare, rare + 1], np.int32))), None]
                + steps
                - phrase.index(rare)
            )
            found = found[(found[:, 0] >= 0) & (found[:, -1] < len(spellings))]
            self._weights.phrase_positions[found[(spellings[found] == phrase).all(axis=1)]] = (
                1 + _LONGEST_PHRASE * number + steps
            )

    def _fit(self, words: Offsets, answers: np.ndarray, ranges: Offsets, sizes: Offsets) -> None:
        """Fits the weights to the corrected words, preferring those of short corrections.

        The arrays have an entry for each corrected word: its index, the language given to it, the index of
        its correction, and the number of words in that correction.
        """
        features, guesses, ngrams = self.features, self.features.guesses, self.features.ngrams
        context = guesses.languages.copy()
        context[words[sizes > _LONGEST_PHRASE]] = answers[sizes > _LONGEST_PHRASE]
        # Part of a word says nothing of the whole.
        whole = self.corrections.starts[ranges] <= features.starts[words]
        whole &= features.ends[words] <= self.corrections.ends[ranges]
        chosen = np.flatnonzero(whole)[
            np.argsort(np.minimum(sizes[whole], 255).astype(np.uint8), kind="stable")
        ]
        chosen = chosen[: 20 * _MOST_EXAMPLES]
        chosen = chosen[_first_few(_pair_keys(guesses.spellings[words[chosen]], answers[chosen]))]
        chosen = chosen[:_MOST_EXAMPLES]
        words, ranges, sizes = words[chosen], ranges[chosen], sizes[chosen]
        if len(phrases := np.unique(ranges[(sizes > 1) & (sizes <= _LONGEST_PHRASE)])):
            firsts, lasts = features.words_in(self.corrections)
            self._find_phrases(firsts[phrases], lasts[phrases])
        # A long word seldom belongs to two languages, so a correction of one counts for more.
        letters = np.minimum(features.ends[words] - features.starts[words], _LONG_WORD)
        weights = np.where(answers[chosen] == guesses.languages[words], 1, 0.5 + 0.12 * letters)
        weights = np.where(sizes <= _LONGEST_PHRASE, weights, 2 / sizes).astype(np.float32)
        # The less likely the prior found an answer, the more freely its spelling's own weight may move.
        places = self._rivals.indices[answers[chosen]]
        priors = self._rivals.features[self._rivals.tables[places], FEATURES.index("prior"), words] / STEPS
        surprises = (-priors - 2).clip(0) * (answers[chosen] != guesses.languages[words])
        variances = (1.5 + 0.06 * letters**2 + surprises).astype(np.float32)
        examples = Examples(words, places, weights, variances)
        (slopes, guess, role, *rest), trust = VARIANCES, self._trust
        prior = Variances(slopes * np.float32(trust), guess * trust, role * trust, *rest)
        by_ngram = kernels.fit(examples, guesses, context, ngrams, self._rivals, prior, self._weights)
        spellings, has_weight = guesses.spellings[words], np.zeros(len(by_ngram), np.bool_)
        has_weight[
            ngrams.numbers[indices_in_ranges(ngrams.firsts[spellings], ngrams.firsts[spellings + 1])]
        ] = True
        kernels.add_ngram_weights(ngrams, by_ngram, has_weight, self._weights.spellings)
        # Calling "Will" a Name says nothing of "will", unless a word without a capital was called one too.
        is_named = answers[chosen] == (name := features.language_number(NAME_TAG))
        if is_named.any() and PLAIN not in guesses.roles[words[is_named]]:
            self._weights.roles[PLAIN, self._rivals.indices[name]] = _RULED_OUT

    def _decide(self) -> tuple[Offsets, Offsets]:
        """Finds each word's best rival, then rescores the neighbours of changed words. Returns `_winners`."""
        guesses, weights = self.features.guesses, self._weights
        given = guesses, self._rivals, weights
        self._best, self._odds = kernels.best_rivals(*given)
        if weights.phrases.any():
            kernels.reconsider(
                np.flatnonzero(weights.phrase_positions), *given, guesses.languages, self._best, self._odds
            )
        won, _ = self._winners()
        self._context[won] = self._best[won]
        moved = np.flatnonzero(self._context != guesses.languages)
        # Name, Mixed and Ambiguous say nothing of the language of the words beside them.
        aside = moved[np.isin(self._context[moved], [*map(self.features.language_number, CATEGORIES)])]
        self._context[aside] = guesses.languages[aside]
        beside = np.append(moved[guesses.linked[moved]] - 1, moved[guesses.linked[moved + 1]] + 1)
        beside = beside[self._is_open[beside] & (self._odds[beside] > _BEYOND_PULL)]
        kernels.reconsider(beside, *given, self._context, self._best, self._odds)
        return self._winners()

    def _winners(self) -> tuple[Offsets, Offsets]:
        """Returns the words whose best rival beats the guess: those that change, and those held back."""
        words = np.flatnonzero((self._odds > 0) & self._is_open)
        # While answers are few, a spelling with no answer of its own needs a clear win to change.
        is_answered = np.isin(self.features.guesses.spellings[words], self._answered)
        words = words[is_answered | (self._odds[words] > _EARLY_THRESHOLD * (1 - self._trust))]
        may_change = self._may_change(words)
        return words[may_change], words[~may_change]

    def _may_change(self, words: Offsets) -> Flags:
        """Returns whether each word may change to its best rival.

        One answer may be a slip. So a word changes only if that rival was plausible before any answer, or if
        enough answers about its own spelling agree: one if the word was uncertain, and otherwise two.
        """
        features, rivals, languages = self.features, self._rivals, self._best[words]
        keys = _pair_keys(features.guesses.spellings[words], languages)
        votes = self._votes.searchsorted(keys, "right") - self._votes.searchsorted(keys)
        priors = rivals.features[rivals.tables[:, None], FEATURES.index("prior"), words]
        were_possible = (priors >= _LEAST_PRIOR) & (
            rivals.languages[:, None] != features.guesses.languages[words]
        )
        were_uncertain = were_possible.any(axis=0) | (features.miss_probabilities[words] >= LEAST_UNCERTAINTY)
        return np.asarray(
            were_possible[rivals.indices[languages], np.arange(len(words))]
            | (votes >= np.where(were_uncertain, 1, _CONFIRMING_ANSWERS))
            | (
                (languages == features.language_number(NAME_TAG))
                & (features.name_probs[words] >= _POSSIBLE_NAME)
            )
        )

    def _changes(self, words: Offsets) -> Ranges:
        """Returns the ranges in which these words have their best rivals' tags."""
        features, languages, confidence = (
            self.features,
            self._best[words],
            1 / (1 + np.exp(-self._odds[words])),
        )
        if features.units is not None:
            words, languages, confidence = self._by_units(words, languages, confidence)
        numbers, tags = np.zeros(len(words), np.int64), list[str]()
        for language in np.unique(languages).tolist():
            which, named = features.tags_for(words[languages == language], language, self.corrections.tags)
            numbers[languages == language] = which + len(tags)
            tags += named
        confidences = confidence.astype(np.float64).round(3).clip(0.5, 0.999)
        return Ranges.from_arrays(*features.extents(words), numbers, confidences, tuple(tags))

    def _by_units(
        self, words: Offsets, languages: np.ndarray, confidence: Floats
    ) -> tuple[Offsets, np.ndarray, Floats]:
        """Turns changes of words into changes of whole sentences or paragraphs.

        A unit changes if most of its letters would change to one language. Returns the open words of those
        units, each with the new language and its confidence.
        """
        features = self.features
        keys, firsts, groups = np.unique(self._unit_of(words) << 16 | languages, True, True)
        sizes = features.ends - features.starts
        assert features.units is not None
        totals = np.add.reduceat(sizes, features.units) if len(words) else sizes
        won = np.flatnonzero(2 * np.bincount(groups, sizes[words], len(keys)) > totals[keys >> 16])
        changed = self._words_of(keys[won] >> 16)
        changed = changed[self._is_open[changed]]
        deciding = firsts[won][(keys[won] >> 16).searchsorted(self._unit_of(changed))]
        return changed, languages[deciding], confidence[deciding]

    def _unit_of(self, words: Offsets) -> Offsets:
        assert self.features.units is not None
        return self.features.units.searchsorted(words, "right") - 1

    def _words_of(self, units: Offsets) -> Offsets:
        assert self.features.units is not None
        edges = np.append(self.features.units, len(self._is_open))
        return indices_in_ranges(edges[units], edges[units + 1])

    def _probabilities(self, words: Offsets) -> Floats:
        return kernels.probabilities(words, self.features.guesses, self._rivals, self._weights, self._context)

    @cached_property
    def _utilities(self) -> tuple[Floats, Offsets]:
        """By spelling: a score for how many letters an answer would correct, and the word to ask about."""
        features, odds = self.features, self._odds.copy()
        odds[self.unconfirmed] = 0
        given = (
            features.guesses.spellings,
            len(features.counts),
            odds,
            features.miss_probabilities,
            self._is_open,
        )
        sums, greatest, words = kernels.sum_uncertainty(*given)
        letters, counts = (
            np.minimum(features.ends[words] - features.starts[words], _LONG_WORD),
            features.counts,
        )
        utilities = (
            sums
            * (1 - _OWN_WORD_DISCOUNT / counts)
            * (sums / counts) ** _MEAN_UNCERTAINTY_POWER
            * letters
            * (greatest >= LEAST_UNCERTAINTY)
        )
        utilities *= (1 - features.name_probs[words] / _SURE_NAME).clip(0)
        utilities[np.setdiff1d(self._answered, features.guesses.spellings[self.unconfirmed])] = 0
        return utilities, words

    def _options(self, word: Offsets, guess: str) -> tuple[str, ...]:
        """Returns the tags to offer for a word: `guess`, and then the likeliest, one for each language."""
        features, (found,) = self.features, self._probabilities(word)
        evidence, record = features.evidence, features.evidence.words[word.item()]
        probabilities = {features.guess_at(word.item()): float(found[-1])}
        for language, probability in zip(self._rivals.languages.tolist(), found.tolist(), strict=False):
            (which,), tags = features.tags_for(word, language, self.corrections.tags)
            probabilities[tags[which]] = probability
        for slot, cost in zip(record["slots"].tolist(), record["costs"].tolist(), strict=True):
            if slot >= 0:
                probabilities.setdefault(evidence.tags[slot], np.exp(-cost / STEPS) / 2)
        if (missed := features.miss_probabilities.item(word.item())) >= LEAST_UNCERTAINTY:
            costs = evidence.costs[record["spelling"], : len(evidence.priors)] + evidence.priors
            for slot in np.argsort(costs, kind="stable")[:2]:
                probabilities.setdefault(evidence.tags[slot], missed)
        likeliest = sorted(probabilities.keys() - CATEGORIES, key=lambda tag: (-probabilities[tag], tag))
        ranked = [guess, *likeliest[:2], *(tag for tag in likeliest if probabilities[tag] > _LEAST_OPTION)]
        by_group = {language_group(tag): tag for tag in reversed(ranked)}
        named = (by_group[language_group(tag)] for tag in ranked if tag not in (UNKNOWN, NO_LANGUAGE))
        return tuple(dict.fromkeys(named))[:_OPTIONS]


def _difference(ranges: Ranges, others: Ranges) -> Ranges:
    """Returns the `ranges` that `others` do not hold with the same offsets and tag."""
    if not others:
        return ranges
    match = np.minimum(others.starts.searchsorted(ranges.starts), len(others) - 1)
    theirs = np.array([others.tags.index(tag) if tag in others.tags else -1 for tag in ranges.tags], np.int64)
    kept = (others.starts[match] != ranges.starts) | (others.ends[match] != ranges.ends)
    kept |= others.languages[match] != theirs[ranges.languages]
    return Ranges(
        ranges.starts[kept], ranges.ends[kept], ranges.languages[kept], ranges.confidences[kept], ranges.tags
    )


def _pair_keys(spellings: np.ndarray, languages: np.ndarray) -> Offsets:
    """Returns one number for each pair of a spelling and a language."""
    return np.asarray(spellings.astype(np.int64) << 16 | languages)


def _first_few(keys: Offsets) -> np.ndarray:
    """Returns whether each key is among the first _MOST_REPEATS with its value."""
    order, kept = np.argsort(keys, kind="stable"), np.ones(len(keys), np.bool_)
    kept[order[_MOST_REPEATS:]] = keys[order[_MOST_REPEATS:]] != keys[order[:-_MOST_REPEATS]]
    return kept
