"""What a set of corrections teaches, and what is best asked next. See docs/review.md."""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import numpy as np

from langseam.boundaries import Offsets, union
from langseam.profiles.hash_table import STEPS
from langseam.ranges import Ranges
from langseam.result import CATEGORIES, NO_LANGUAGE, UNKNOWN
from langseam.result import NAME as NAME_TAG
from langseam.review import kernels
from langseam.review.features import Learner, by_feature, kin_of, members
from langseam.review.kernels import FEATURES, Answers, Coefficients, Flags, Floats, Variances
from langseam.text.context import NAME, PLAIN, ROLES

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
    grams=4.0,
    phrase=40.0,
)
LEAST_DOUBT = 0.05  # the chance of being wrong below which a word is not asked about
_PHRASE = 6  # words. A longer correction is of a passage, and says little of each word in it.
_FEW = 30  # answers
_FIRST_BAR = 0.3  # log-odds
_NO_DOUBT = STEPS * np.log(LEAST_DOUBT / (1 - LEAST_DOUBT))  # LEAST_DOUBT, as a rival's "prior" feature
_CONFIRMING = 2  # answers that must agree on a spelling before they change its words that were in no doubt
_ALIKE = 3  # examples of one spelling with one answer
_MOST_EXAMPLES = 1500
_OPTIONS, _LEAST_OPTION = 4, 0.001
_BEYOND_SWAY = -5.5  # log-odds that no neighbour can turn into a win
_RULED_OUT = -50  # log-odds
_LONG_WORD = 12  # letters


class Doubt(NamedTuple):
    """A word to ask about, or its sentence or paragraph if the settings switch only at those."""

    start: int
    end: int
    extent: tuple[int, int]  # what the answer covers: its punctuation too
    guess: str
    options: tuple[str, ...]  # the likeliest first
    alike: int  # other words with its spelling
    left: int  # spellings that are in doubt, with this one


class Lesson:
    """`learnt` holds the words that the corrections change elsewhere.

    `unconfirmed` holds the numbers of the words that are asked about instead, since they were in no doubt.
    """

    def __init__(self, learner: Learner, corrections: Ranges, *, learns: bool = True) -> None:
        """One that never `learns` only finds what to ask."""
        self.learner, self.corrections, self.learns = learner, corrections, learns
        guesses = learner.guesses
        firsts, lasts = learner.words_in(corrections)
        sizes = np.maximum(lasts - firsts, 0)
        words, ranges = members(firsts, lasts), np.arange(len(sizes)).repeat(sizes)
        self._is_open = learner.is_open.copy()
        self._is_open[words] = False
        # Whoever corrects several words has also chosen where they end.
        self._is_open[firsts[(sizes > 1) & guesses.linked[firsts]] - 1] = False
        self._is_open[lasts[(sizes > 1) & guesses.linked[lasts]]] = False
        self._answered = guesses.spellings[words[sizes[ranges] <= _PHRASE]]

        numbers = np.array([*map(learner.number, corrections.tags)], np.int16)
        self._rivals = learner.rivals(numbers.tolist() if learns else ())
        self._weights = self._blank()
        self._around = guesses.languages.copy()  # each word's language, as its neighbours take it
        # The first few answers may all lean one way by chance, so they teach little beyond words like them.
        self._trust = 1 - _FEW / (int(np.count_nonzero(sizes)) + _FEW)
        answers = numbers[corrections.languages[ranges]]
        # A correction has one vote for each spelling in it, however often that occurs there.
        _, voters = np.unique(ranges << 32 | guesses.spellings[words], return_index=True)
        self._votes = np.sort(_pair_keys(guesses.spellings[words[voters]], answers[voters]))
        if learns and len(words):
            self._fit(words, answers, ranges, sizes[ranges])
            self._around[words], self._weights.answered[words] = answers, True
        won, held_back = self._contest()
        self.learnt = self._changes(won)
        spellings, counts = np.unique(self._answered, return_counts=True)
        self.unconfirmed = held_back[~np.isin(guesses.spellings[held_back], spellings[counts >= _CONFIRMING])]

    def changes_since(self, earlier: Ranges) -> tuple[Offsets, Offsets]:
        """The starts and ends of the open words whose language is not what it was with `earlier` learnt."""
        learner = self.learner
        differing = _unlike(earlier, self.learnt), _unlike(self.learnt, earlier)
        words = union(*(members(*learner.words_in(each)) for each in differing))
        before, after = (learner.languages_with(each, words) for each in (earlier, self.learnt))
        words = words[(before != after) & (self.corrections.holding(learner.starts[words]) < 0)]
        return learner.starts[words], learner.ends[words]

    def doubt(self, passed: Collection[int] = ()) -> Doubt | None:
        """What would teach most, but for the spellings of the words at the offsets `passed`."""
        learner, (worths, words) = self.learner, self._worths
        worths, skipped = worths.copy(), learner.ends.searchsorted(np.array([*passed], np.int64), "right")
        skipped = skipped[skipped < len(learner.ends)]
        worths[learner.guesses.spellings[skipped]] = 0
        if learner.units is not None:
            worths[np.isin(self._unit_of(words), self._unit_of(skipped))] = 0
        if not (left := int(np.count_nonzero(worths))):
            return None
        word = words[worths.argmax()][None]
        asked = word if learner.units is None else self._words_of(self._unit_of(word))
        starts, ends = learner.extents(asked)
        start, end = learner.starts.item(asked[0]), learner.ends.item(asked[-1])
        learnt = self.learnt.within(start, start + 1)
        guess = learnt[0].language if learnt else learner.guess_at(word.item())
        alike = learner.counts.item(worths.argmax()) - 1
        return Doubt(
            start, end, (starts.item(0), ends.item(-1)), guess, self._options(word, guess), alike, left
        )

    def _blank(self) -> Coefficients:
        sizes = len(self._rivals.places), len(ROLES), len(self.learner.counts), 1 + _PHRASE * _MOST_EXAMPLES
        by_guess, by_role, by_spelling, by_place = (
            np.zeros((size, len(self._rivals.languages)), np.float32) for size in sizes
        )
        places = np.zeros(len(self._is_open), np.int32)
        return Coefficients(
            by_feature({"prior": 1}),
            by_guess,
            by_role,
            by_spelling,
            by_place,
            places,
            np.zeros(len(places), np.bool_),
        )

    def _find_phrases(self, firsts: Offsets, lasts: Offsets) -> None:
        """Number the words of each of these phrases alike, wherever it recurs."""
        spellings, counts = self.learner.guesses.spellings, self.learner.counts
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
            self._weights.places[found[(spellings[found] == phrase).all(axis=1)]] = (
                1 + _PHRASE * number + steps
            )

    def _fit(self, words: Offsets, answers: np.ndarray, ranges: Offsets, sizes: Offsets) -> None:
        """Each word comes with its answer, its range, and that range's number of words."""
        learner, guesses, grams = self.learner, self.learner.guesses, self.learner.grams
        around = guesses.languages.copy()
        around[words[sizes > _PHRASE]] = answers[sizes > _PHRASE]
        # Part of a word says nothing of the whole.
        whole = self.corrections.starts[ranges] <= learner.starts[words]
        whole &= learner.ends[words] <= self.corrections.ends[ranges]
        chosen = np.flatnonzero(whole)[
            np.argsort(np.minimum(sizes[whole], 255).astype(np.uint8), kind="stable")
        ]
        chosen = chosen[: 20 * _MOST_EXAMPLES]
        chosen = chosen[_first_few(_pair_keys(guesses.spellings[words[chosen]], answers[chosen]))]
        chosen = chosen[:_MOST_EXAMPLES]
        words, ranges, sizes = words[chosen], ranges[chosen], sizes[chosen]
        if len(phrases := np.unique(ranges[(sizes > 1) & (sizes <= _PHRASE)])):
            firsts, lasts = learner.words_in(self.corrections)
            self._find_phrases(firsts[phrases], lasts[phrases])
        # A long word is seldom in two languages, so what corrects it counts for more.
        letters = np.minimum(learner.ends[words] - learner.starts[words], _LONG_WORD)
        weights = np.where(answers[chosen] == guesses.languages[words], 1, 0.5 + 0.12 * letters)
        weights = np.where(sizes <= _PHRASE, weights, 2 / sizes).astype(np.float32)
        # The less anything else explains a correction, the more it is put down to the spelling.
        places = self._rivals.places[answers[chosen]]
        priors = self._rivals.features[self._rivals.shelves[places], FEATURES.index("prior"), words] / STEPS
        surprises = (-priors - 2).clip(0) * (answers[chosen] != guesses.languages[words])
        variances = (1.5 + 0.06 * letters**2 + surprises).astype(np.float32)
        examples = Answers(words, places, weights, variances)
        (slopes, guess, role, *rest), trust = VARIANCES, self._trust
        prior = Variances(slopes * np.float32(trust), guess * trust, role * trust, *rest)
        by_gram = kernels.fit(examples, guesses, around, grams, self._rivals, prior, self._weights)
        spellings, taught = guesses.spellings[words], np.zeros(len(by_gram), np.bool_)
        taught[grams.numbers[members(grams.firsts[spellings], grams.firsts[spellings + 1])]] = True
        kernels.spread(grams, by_gram, taught, self._weights.spellings)
        # "Will" says nothing of "will", unless this text writes its names without capitals.
        is_named = answers[chosen] == (name := learner.number(NAME_TAG))
        if is_named.any() and PLAIN not in guesses.roles[words[is_named]]:
            self._weights.roles[PLAIN, self._rivals.places[name]] = _RULED_OUT

    def _contest(self) -> tuple[Offsets, Offsets]:
        """Find each word's best rival, and return what `_won` does. A changed word sways its neighbours."""
        guesses, weights = self.learner.guesses, self._weights
        given = guesses, self._rivals, weights
        self._best, self._odds = kernels.contest(*given)
        if weights.phrases.any():
            kernels.reconsider(
                np.flatnonzero(weights.places), *given, guesses.languages, self._best, self._odds
            )
        won, _ = self._won()
        self._around[won] = self._best[won]
        moved = np.flatnonzero(self._around != guesses.languages)
        # A Name or the like says nothing of the words beside it.
        aside = moved[np.isin(self._around[moved], [*map(self.learner.number, CATEGORIES)])]
        self._around[aside] = guesses.languages[aside]
        beside = np.append(moved[guesses.linked[moved]] - 1, moved[guesses.linked[moved + 1]] + 1)
        beside = beside[self._is_open[beside] & (self._odds[beside] > _BEYOND_SWAY)]
        kernels.reconsider(beside, *given, self._around, self._best, self._odds)
        return self._won()

    def _won(self) -> tuple[Offsets, Offsets]:
        """The words whose best rival wins: those that change, and those that are held back."""
        words = np.flatnonzero((self._odds > 0) & self._is_open)
        # While answers are few, a word that none was about needs more than a chance likeness to change.
        is_answered = np.isin(self.learner.guesses.spellings[words], self._answered)
        words = words[is_answered | (self._odds[words] > _FIRST_BAR * (1 - self._trust))]
        may_change = self._may_change(words)
        return words[may_change], words[~may_change]

    def _may_change(self, words: Offsets) -> Flags:
        """Whether each may take its best rival. One answer may be a slip, so it needs a word in doubt."""
        learner, rivals, languages = self.learner, self._rivals, self._best[words]
        keys = _pair_keys(learner.guesses.spellings[words], languages)
        votes = self._votes.searchsorted(keys, "right") - self._votes.searchsorted(keys)
        priors = rivals.features[rivals.shelves[:, None], FEATURES.index("prior"), words]
        were_possible = (priors >= _NO_DOUBT) & (
            rivals.languages[:, None] != learner.guesses.languages[words]
        )
        were_in_doubt = were_possible.any(axis=0) | (learner.strangeness[words] >= LEAST_DOUBT)
        return np.asarray(
            were_possible[rivals.places[languages], np.arange(len(words))]
            | (votes >= np.where(were_in_doubt, 1, _CONFIRMING))
            # The tracker never judges whether a word is a name, so there it has nothing to overturn.
            | ((languages == learner.number(NAME_TAG)) & learner.are_written_as_names(words))
        )

    def _changes(self, words: Offsets) -> Ranges:
        learner, languages, sureness = self.learner, self._best[words], 1 / (1 + np.exp(-self._odds[words]))
        if learner.units is not None:
            words, languages, sureness = self._by_units(words, languages, sureness)
        numbers, tags = np.zeros(len(words), np.int64), list[str]()
        for language in np.unique(languages).tolist():
            which, named = learner.tags_for(words[languages == language], language, self.corrections.tags)
            numbers[languages == language] = which + len(tags)
            tags += named
        confidences = sureness.astype(np.float64).round(3).clip(0.5, 0.999)
        return Ranges.tidied(*learner.extents(words), numbers, confidences, tuple(tags))

    def _by_units(
        self, words: Offsets, languages: np.ndarray, sureness: Floats
    ) -> tuple[Offsets, np.ndarray, Floats]:
        """A sentence or paragraph changes as a whole, once most of its letters would."""
        learner = self.learner
        keys, firsts, groups = np.unique(self._unit_of(words) << 16 | languages, True, True)
        sizes = learner.ends - learner.starts
        assert learner.units is not None
        totals = np.add.reduceat(sizes, learner.units) if len(words) else sizes
        won = np.flatnonzero(2 * np.bincount(groups, sizes[words], len(keys)) > totals[keys >> 16])
        changed = self._words_of(keys[won] >> 16)
        changed = changed[self._is_open[changed]]
        speakers = firsts[won][(keys[won] >> 16).searchsorted(self._unit_of(changed))]
        return changed, languages[speakers], sureness[speakers]

    def _unit_of(self, words: Offsets) -> Offsets:
        assert self.learner.units is not None
        return self.learner.units.searchsorted(words, "right") - 1

    def _words_of(self, units: Offsets) -> Offsets:
        assert self.learner.units is not None
        edges = np.append(self.learner.units, len(self._is_open))
        return members(edges[units], edges[units + 1])

    def _chances(self, words: Offsets) -> Floats:
        return kernels.chances(words, self.learner.guesses, self._rivals, self._weights, self._around)

    @cached_property
    def _worths(self) -> tuple[Floats, Offsets]:
        """By spelling: about how many letters an answer would put right, and the word to ask about."""
        learner, odds = self.learner, self._odds.copy()
        odds[self.unconfirmed] = 0
        given = learner.guesses.spellings, len(learner.counts), odds, learner.strangeness, self._is_open
        sums, greatest, words = kernels.tally_doubts(*given)
        letters, counts = np.minimum(learner.ends[words] - learner.starts[words], _LONG_WORD), learner.counts
        # Part of the word itself is left out: it is put right in any case, and teaches nothing.
        worths = sums * (1 - 0.7 / counts) * (sums / counts) ** 0.8 * letters * (greatest >= LEAST_DOUBT)
        worths[learner.guesses.roles[words] == NAME] *= 0.65
        worths[np.setdiff1d(self._answered, learner.guesses.spellings[self.unconfirmed])] = 0
        return worths, words

    def _options(self, word: Offsets, guess: str) -> tuple[str, ...]:
        learner, (found,) = self.learner, self._chances(word)
        evidence, spoken = learner.evidence, learner.evidence.words[word.item()]
        chances = {learner.guess_at(word.item()): float(found[-1])}
        for language, chance in zip(self._rivals.languages.tolist(), found.tolist(), strict=False):
            (which,), tags = learner.tags_for(word, language, self.corrections.tags)
            chances[tags[which]] = chance
        for slot, cost in zip(spoken["slots"].tolist(), spoken["costs"].tolist(), strict=True):
            if slot >= 0:
                chances.setdefault(evidence.tags[slot], np.exp(-cost / STEPS) / 2)
        if (strangeness := learner.strangeness.item(word.item())) >= LEAST_DOUBT:
            costs = evidence.costs[spoken["spelling"], : len(evidence.priors)] + evidence.priors
            for slot in np.argsort(costs, kind="stable")[:2]:
                chances.setdefault(evidence.tags[slot], strangeness)
        likeliest = sorted(chances.keys() - CATEGORIES, key=lambda tag: (-chances[tag], tag))
        ranked = [guess, *likeliest[:2], *(tag for tag in likeliest if chances[tag] > _LEAST_OPTION)]
        by_kin = {kin_of(tag): tag for tag in reversed(ranked)}
        named = (by_kin[kin_of(tag)] for tag in ranked if tag not in (UNKNOWN, NO_LANGUAGE))
        return tuple(dict.fromkeys(named))[:_OPTIONS]


def _unlike(ranges: Ranges, others: Ranges) -> Ranges:
    """Those that `others` do not have just so. One answer leaves most of what was learnt as it was."""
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
    """One number for each pair of a spelling and a language."""
    return np.asarray(spellings.astype(np.int64) << 16 | languages)


def _first_few(keys: Offsets) -> np.ndarray:
    """Whether each is among the first _ALIKE of its value."""
    order, kept = np.argsort(keys, kind="stable"), np.ones(len(keys), np.bool_)
    kept[order[_ALIKE:]] = keys[order[_ALIKE:]] != keys[order[:-_ALIKE]]
    return kept
