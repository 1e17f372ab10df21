"""Each stage of the default tracker alone, on made-up scores, against a plain oracle."""

from itertools import groupby, pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from langseam.profiles.hash_table import STEPS
from langseam.profiles.word_cache import new_lexicon
from langseam.text.context import SPACED
from langseam.text.word_stage import TEXT
from langseam.text.words import WORD
from langseam.trackers.default.candidates.selection import MEMBER, Cast, find_cast
from langseam.trackers.default.decoding.confidence import find_runs
from langseam.trackers.default.decoding.viterbi import search
from langseam.trackers.default.hmm import fit_habits
from langseam.trackers.default.language_classifier.presence import RATING, discount_verdicts
from langseam.trackers.default.language_classifier.statistics import tally
from langseam.trackers.default.tracker import DefaultTracker
from langseam.trackers.default.word_classifier.posteriors import NO_OPTION, VERDICT, find_doubts

FOREIGN = 12 * STEPS


class Stage:
    """Words that cost what a test says in English, French and German, and much in every other language."""

    def __init__(self):
        tracker = DefaultTracker(None)
        self.tags, self.rules, self.memory = tracker.tags, tracker.rules[0], tracker.blank[0]
        self.slots = [tracker.tags.index(tag) for tag in ("en", "fr", "de")]
        self.lexicon = new_lexicon(tracker.model.slots)[0]

    def given(self, costs, sizes=None):
        count, edges = len(costs), np.cumsum([0, *(sizes or [len(costs)])])
        self.words, self.texts = np.zeros(count, WORD), np.zeros(len(edges) - 1, TEXT)
        self.words["gap"], self.words["key"] = SPACED, np.random.default_rng(0).integers(2**63, size=count)
        self.texts["first"], self.texts["last"], self.texts["is_record"] = edges[:-1], edges[1:], True
        self.scored = np.arange(1, count + 1, dtype=np.uint16)
        self.lexicon["costs"][self.scored] = FOREIGN
        self.lexicon["costs"][self.scored[:, None], self.slots] = costs

    def cast(self):
        return find_cast(self.words, self.texts, self.scored, self.memory, self.lexicon, self.rules)

    def members(self):
        cast = self.cast()
        return [[self.tags[slot] for slot in cast.members["slot"][a:b]] for a, b in pairwise(cast.firsts)]

    def cast_of_three(self, proposed):
        members = np.zeros(3, MEMBER)
        members["slot"], members["words"] = self.slots, np.bincount(proposed, minlength=3)
        firsts, prior = np.array([0, 3], np.int32), self.rules["prior"].copy()
        return Cast(members, firsts, np.array(proposed, np.int16), prior, float(len(proposed)))

    def verdicts(self, french):
        """From each word's chance of French, as against English. Also as a dictionary a word."""
        self.given([ENGLISH] * len(french))
        verdicts = np.zeros(len(french), VERDICT)
        verdicts["slots"] = NO_OPTION
        options = [
            {slot: p for slot, p in zip(self.slots, (1 - each, each), strict=False) if p} for each in french
        ]
        for verdict, own in zip(verdicts, options, strict=True):
            verdict["slots"][: len(own)], verdict["chances"][: len(own)] = [*own], [*own.values()]
        return verdicts, options

    def ratings(self, trusts=(1, 1, 1), confidences=(1, 1, 1)):
        return np.array([*zip(trusts, confidences, self.slots, strict=True)], RATING)

    def habits(self, cast):
        return fit_habits(self.words, self.texts, self.scored, cast, self.memory, self.lexicon, self.rules)


@pytest.fixture(scope="module")
def stage():
    return Stage()


ENGLISH, FRENCH, GERMAN = FOREIGN * (1 - np.eye(3, dtype=int))
FAINTLY_FRENCH = (4 * STEPS, 0, FOREIGN)


def test_a_language_joins_the_cast_by_one_run_or_by_many_scattered_words(stage):
    stage.given([ENGLISH] * 400 + [GERMAN] * 12 + [ENGLISH] * 400)
    assert stage.members() == [["en", "de"]]
    stage.given(([ENGLISH] * 5 + [FAINTLY_FRENCH]) * 130)
    assert stage.members() == [["en", "fr"]]
    stage.given(([ENGLISH] * 260 + [FAINTLY_FRENCH]) * 3)
    assert stage.members() == [["en"]]


def test_a_collections_partner_joins_a_text_that_shows_nothing_of_it(stage):
    stage.given(([ENGLISH] * 5 + [FAINTLY_FRENCH]) * 130 + [ENGLISH] * 6, [6] * 131)
    assert stage.members()[-1] == ["en", "fr"]


@given(st.lists(st.tuples(*[st.integers(0, 40)] * 3), min_size=2, max_size=6))
def test_the_chances_are_those_of_summing_over_every_path(stage, costs):
    stage.given(costs)
    cast = stage.cast_of_three(np.arange(len(costs)) % 2)  # which opens every word
    rules = np.array([stage.rules])[0]
    rules["regime_weight"] = rules["habit_weight"] = 1e9  # so that the rates stay as they start
    habits = fit_habits(stage.words, stage.texts, stage.scored, cast, stage.memory, stage.lexicon, rules)

    rate, shares, expected = rules["rate"][SPACED], habits.shares, np.zeros((len(costs), 3))
    seams = np.zeros(len(costs) - 1)
    for path in product(range(3), repeat=len(costs)):
        chance = shares[path[0]] * np.prod(
            [(1 - rate) * (a == b) + rate * shares[b] for a, b in pairwise(path)]
        )
        cost = sum(word[member] for word, member in zip(costs, path, strict=True))
        chance *= np.exp(-stage.rules["evidence"] * cost / STEPS)
        expected[range(len(costs)), path] += chance
        seams += chance * (np.diff(path) != 0)
    assert habits.seams[1 : len(costs)] == pytest.approx(seams / expected[0].sum(), abs=1e-4)
    assert habits.chances == pytest.approx(expected / expected.sum(axis=1, keepdims=True), abs=1e-4)


def test_the_habits_learn_how_often_a_text_switches(stage):
    densities = []
    for run in (40, 2):
        stage.given(([ENGLISH] * run + [FRENCH] * run) * (400 // run))
        densities.append(stage.habits(stage.cast()).density)
    assert densities == pytest.approx([1 / 40, 1 / 2], rel=0.1)


def test_only_words_at_an_unclear_switch_are_in_doubt(stage):
    stage.given([ENGLISH] * 30 + [(0, 0, FOREIGN)] + [FRENCH] * 30)
    cast = stage.cast()
    doubts, _ = find_doubts(stage.texts, stage.scored, cast, stage.habits(cast), stage.lexicon, stage.rules)
    assert {30} <= set(doubts["word"]) <= {29, 30, 31}


CHANCES = st.lists(
    st.sampled_from([0.0, 1.0]) | st.integers(0, 63).map(lambda n: n / 64), min_size=1, max_size=8
)


@given(CHANCES, st.lists(st.sampled_from([0, 0.5, 3]), min_size=8, max_size=8))
def test_the_search_finds_the_best_of_all_paths(stage, french, surprises):
    (verdicts, options), rates = stage.verdicts(french), stage.rules["rate"] / 10
    verdicts["surprise"] = surprises[: len(french)]
    costs = [stage.rules["search_scale"] * (each or np.log(rates[SPACED])) ** 2 for each in surprises[1:]]

    def worth(path):
        switches = (cost for cost, (a, b) in zip(costs, pairwise(path), strict=False) if a != b)
        return sum(map(dict.get, options, path)) - sum(switches)

    labels = search(stage.words, stage.texts, verdicts, rates, stage.rules)
    assert worth(labels.tolist()) == pytest.approx(max(map(worth, product(*options))), abs=1e-5)


@given(CHANCES)
def test_a_member_is_credited_with_the_words_that_it_may_well_have(stage, french):
    (verdicts, _), cast = stage.verdicts(french), stage.cast_of_three([0] * len(french))
    own = tally(stage.words, stage.texts, stage.scored, cast, verdicts, stage.lexicon)[1]
    claims = [len([*words]) for is_claimed, words in groupby(each >= 0.3 for each in french) if is_claimed]
    assert (own["words"], own["claims"], own["longest"]) == (sum(claims), len(claims), max(claims, default=0))


@given(CHANCES, st.floats(0, 1))
def test_what_a_doubted_member_loses_goes_to_the_trusted_one(stage, french, trust):
    (verdicts, _), cast = stage.verdicts(french), stage.cast_of_three([0] * len(french))
    discount_verdicts(stage.texts, cast, stage.ratings(trusts=(1, trust, 0)), verdicts)
    for slot, expected in zip(
        stage.slots, (1 - trust * np.array(french), trust * np.array(french)), strict=False
    ):
        assert (verdicts["chances"] * (verdicts["slots"][:, :-1] == slot)).sum(axis=1) == pytest.approx(
            expected, abs=1e-6
        )


def test_a_runs_confidence_is_its_words_chances_times_that_of_its_name(stage):
    (verdicts, _), cast = stage.verdicts([0, 0, 0.9, 0.7, 0, 0.4, 0]), stage.cast_of_three([0] * 7)
    labels = np.array(stage.slots, np.int16)[[0, 0, 1, 1, 0, 0, 0]]
    runs = find_runs(stage.texts, cast, stage.ratings(confidences=(1, 0.5, 1)), verdicts, labels)
    assert runs[["first", "last"]].tolist() == [(0, 2), (2, 4), (4, 7)]
    assert runs["confidence"] == pytest.approx([0.999, 0.5 * (0.9 + 0.7) / 2, 2.6 / 3])
