"""Each stage of the default tracker alone, on made-up scores, against a plain oracle."""

from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from langseam import weights
from langseam.profiles.lexicon import new_lexicon
from langseam.profiles.table import STEPS
from langseam.text.context import SPACED
from langseam.text.reading import TEXT
from langseam.text.words import WORD
from langseam.trackers.default.cast import MEMBER, Cast, find_cast
from langseam.trackers.default.confidence import find_runs
from langseam.trackers.default.features import FEATURES
from langseam.trackers.default.habits import fit_habits
from langseam.trackers.default.labeller import NO_OPTION, VERDICT, find_doubts
from langseam.trackers.default.network import run_network
from langseam.trackers.default.search import search
from langseam.trackers.default.tracker import DefaultTracker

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
    members = np.zeros(3, MEMBER)
    members["slot"] = stage.slots
    proposed = np.arange(len(costs), dtype=np.int16) % 2  # which opens every word
    members["words"] = np.bincount(proposed, minlength=3)
    cast = Cast(members, np.array([0, 3], np.int32), proposed, stage.rules["prior"].copy(), float(len(costs)))
    rules = np.array([stage.rules])[0]
    rules["regime_weight"] = rules["habit_weight"] = 1e9  # so that the rates stay as they start
    habits = fit_habits(stage.words, stage.texts, stage.scored, cast, stage.memory, stage.lexicon, rules)

    rate, shares, expected = rules["rate"][SPACED], habits.shares, np.zeros((len(costs), 3))
    for path in product(range(3), repeat=len(costs)):
        chance = shares[path[0]] * np.prod(
            [(1 - rate) * (a == b) + rate * shares[b] for a, b in pairwise(path)]
        )
        cost = sum(word[member] for word, member in zip(costs, path, strict=True))
        expected[range(len(costs)), path] += chance * np.exp(-stage.rules["evidence"] * cost / STEPS)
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


@given(st.lists(st.sampled_from([0.0, 1.0]) | st.floats(0.01, 0.99), min_size=1, max_size=8))
def test_the_search_finds_the_best_of_all_paths(stage, french):
    stage.given([ENGLISH] * len(french))
    verdicts, rates = np.zeros(len(french), VERDICT), stage.rules["rate"] / 10
    verdicts["slots"] = NO_OPTION
    options = [
        {slot: p for slot, p in zip(stage.slots, (1 - chance, chance), strict=False) if p}
        for chance in french
    ]
    for verdict, own in zip(verdicts, options, strict=True):
        verdict["slots"][: len(own)], verdict["chances"][: len(own)] = [*own], [*own.values()]

    def worth(path):
        switches = sum(a != b for a, b in pairwise(path))
        return (
            sum(map(dict.get, options, path))
            - switches * stage.rules["search_scale"] * np.log(rates[SPACED]) ** 2
        )

    labels = search(stage.words, stage.texts, verdicts, rates, stage.rules)
    assert worth(labels.tolist()) == pytest.approx(max(map(worth, product(*options))), abs=1e-5)
    runs = find_runs(stage.texts, verdicts, labels)
    assert np.repeat(runs["slot"], runs["last"] - runs["first"]).tolist() == labels.tolist()
    assert runs["least"].min() == pytest.approx(min(map(dict.get, options, labels.tolist())))


def test_the_network_is_its_matrices(stage):
    network, features = weights.shipped().labeller, np.random.default_rng(0).normal(size=(9, FEATURES))
    hidden = np.maximum(
        np.maximum(features @ network.first.T + network.first_bias, 0) @ network.second.T
        + network.second_bias,
        0,
    )
    expected = hidden @ network.last.T + network.last_bias + features @ network.direct.T
    assert run_network(stage.rules["labeller"][0], features.astype(np.float32)) == pytest.approx(
        expected, abs=1e-3
    )
