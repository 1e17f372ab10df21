"""Each stage of the default tracker alone, on made-up costs, against a plain oracle."""

from itertools import groupby, pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from langseam.profiles.hash_table import STEPS
from langseam.profiles.word_cache import new_word_cache
from langseam.text.codes import code_points
from langseam.text.context import SPACED
from langseam.text.word_stage import TEXT
from langseam.text.words import EMPHASIS_EDGE, WORD
from langseam.trackers.base import Passage
from langseam.trackers.default.candidates.selection import CANDIDATE, Selection, select_candidates
from langseam.trackers.default.decoding.confidence import find_runs
from langseam.trackers.default.decoding.viterbi import decode
from langseam.trackers.default.hmm import fit_hmm
from langseam.trackers.default.language_classifier.presence import (
    PRESENCE,
    discount_posteriors,
    estimate_presence,
)
from langseam.trackers.default.language_classifier.statistics import collect_statistics
from langseam.trackers.default.phrase_classifier.phrases import find_phrases, relabel_phrases
from langseam.trackers.default.scored_chunk import ScoredChunk
from langseam.trackers.default.tracker import DefaultTracker
from langseam.trackers.default.word_classifier.posteriors import NO_OPTION, POSTERIOR, find_ambiguities

FOREIGN = 12 * STEPS


class MadeUpChunk:
    """Words that cost what a test says in English, French and German, and much in every other language."""

    def __init__(self):
        tracker = DefaultTracker(None)
        self.tags, self.params, self.state = tracker.tags, tracker.params[0], tracker.initial_state[0]
        self.slots = [tracker.tags.index(tag) for tag in ("en", "fr", "de")]
        self.model, self.cache = tracker.model.struct[0], new_word_cache(tracker.model.slots)[0]

    def given(self, costs, sizes=None):
        count, edges = len(costs), np.cumsum([0, *(sizes or [len(costs)])])
        self.words, self.texts = np.zeros(count, WORD), np.zeros(len(edges) - 1, TEXT)
        self.words["gap"], self.words["key"] = SPACED, np.random.default_rng(0).integers(2**63, size=count)
        self.texts["first"], self.texts["last"], self.texts["is_record"] = edges[:-1], edges[1:], True
        self.scored = np.arange(1, count + 1, dtype=np.uint16)
        self.cache["costs"][self.scored] = FOREIGN
        self.cache["costs"][self.scored[:, None], self.slots] = costs
        self.chunk = ScoredChunk(self.words, self.texts, self.scored, self.cache)

    def selection(self):
        return select_candidates(self.chunk, self.state, self.params)

    def candidates(self):
        selection = self.selection()
        return [
            [self.tags[slot] for slot in selection.candidates["slot"][a:b]]
            for a, b in pairwise(selection.firsts)
        ]

    def selection_of_three(self, proposed):
        candidates = np.zeros(3, CANDIDATE)
        candidates["slot"], candidates["words"] = self.slots, np.bincount(proposed, minlength=3)
        firsts, prior = np.array([0, 3], np.int32), self.params["prior"].copy()
        return Selection(candidates, firsts, np.array(proposed, np.int16), prior, float(len(proposed)))

    def posteriors(self, french):
        """Returns posteriors from each word's probability of French against English, and a dict for each."""
        self.given([ENGLISH] * len(french))
        posteriors = np.zeros(len(french), POSTERIOR)
        posteriors["slots"] = NO_OPTION
        options = [
            {slot: p for slot, p in zip(self.slots, (1 - each, each), strict=False) if p} for each in french
        ]
        for posterior, own in zip(posteriors, options, strict=True):
            posterior["slots"][: len(own)], posterior["probs"][: len(own)] = [*own], [*own.values()]
        return posteriors, options

    def presences(self, probs_present=(1, 1, 1), confidences=(1, 1, 1)):
        return np.array([*zip(probs_present, confidences, self.slots, strict=True)], PRESENCE)

    def hmm(self, selection):
        return fit_hmm(self.chunk, selection, self.state, self.params)


@pytest.fixture(scope="module")
def stage():
    return MadeUpChunk()


ENGLISH, FRENCH, GERMAN = FOREIGN * (1 - np.eye(3, dtype=int))
FAINTLY_FRENCH = (4 * STEPS, 0, FOREIGN)


def test_a_language_is_selected_by_one_run_or_by_many_scattered_words(stage):
    stage.given([ENGLISH] * 400 + [GERMAN] * 12 + [ENGLISH] * 400)
    assert stage.candidates() == [["en", "de"]]
    stage.given(([ENGLISH] * 5 + [FAINTLY_FRENCH]) * 130)
    assert stage.candidates() == [["en", "fr"]]
    stage.given(([ENGLISH] * 260 + [FAINTLY_FRENCH]) * 3)
    assert stage.candidates() == [["en"]]


def test_a_collections_shared_language_is_a_candidate_in_a_text_that_shows_nothing_of_it(stage):
    stage.given(([ENGLISH] * 5 + [FAINTLY_FRENCH]) * 130 + [ENGLISH] * 6, [6] * 131)
    assert stage.candidates()[-1] == ["en", "fr"]


@given(st.lists(st.tuples(*[st.integers(0, 40)] * 3), min_size=2, max_size=6))
def test_the_hmm_gives_the_probabilities_of_summing_over_every_path(stage, costs):
    stage.given(costs)
    selection = stage.selection_of_three(np.arange(len(costs)) % 2)  # so that every word is uncertain
    params = np.array([stage.params])[0]
    params["labelling"]["overall_rate_prior"] = params["labelling"]["gap_rate_prior"] = (
        1e9  # so that the rates stay as they start
    )
    hmm = fit_hmm(stage.chunk, selection, stage.state, params)

    rate, shares, expected = params["rates"][SPACED], hmm.shares, np.zeros((len(costs), 3))
    switch_probs = np.zeros(len(costs) - 1)
    for path in product(range(3), repeat=len(costs)):
        prob = shares[path[0]] * np.prod(
            [(1 - rate) * (a == b) + rate * shares[b] for a, b in pairwise(path)]
        )
        cost = sum(word[candidate] for word, candidate in zip(costs, path, strict=True))
        prob *= np.exp(-stage.params["labelling"]["cost_scale"] * cost / STEPS)
        expected[range(len(costs)), path] += prob
        switch_probs += prob * (np.diff(path) != 0)
    assert hmm.switch_probs[1 : len(costs)] == pytest.approx(switch_probs / expected[0].sum(), abs=1e-4)
    assert hmm.probs == pytest.approx(expected / expected.sum(axis=1, keepdims=True), abs=1e-4)


def test_the_hmm_learns_how_often_a_text_switches(stage):
    densities = []
    for run in (40, 2):
        stage.given(([ENGLISH] * run + [FRENCH] * run) * (400 // run))
        densities.append(stage.hmm(stage.selection()).switch_density)
    assert densities == pytest.approx([1 / 40, 1 / 2], rel=0.1)


def test_only_words_at_an_unclear_switch_are_ambiguous(stage):
    stage.given([ENGLISH] * 30 + [(0, 0, FOREIGN)] + [FRENCH] * 30)
    selection = stage.selection()
    ambiguities, _ = find_ambiguities(stage.chunk, selection, stage.hmm(selection), stage.params)
    assert {30} <= set(ambiguities["word"]) <= {29, 30, 31}


CHANCES = st.lists(
    st.sampled_from([0.0, 1.0]) | st.integers(0, 63).map(lambda n: n / 64), min_size=1, max_size=8
)


@given(CHANCES, st.lists(st.sampled_from([0, 0.5, 3]), min_size=8, max_size=8))
def test_decoding_finds_the_best_of_all_paths(stage, french, surprisals):
    (posteriors, options), rates = stage.posteriors(french), stage.params["rates"] / 10
    posteriors["surprisal"] = surprisals[: len(french)]
    costs = [
        stage.params["labelling"]["switch_cost_scale"] * (each or np.log(rates[SPACED])) ** 2
        for each in surprisals[1:]
    ]

    def score(path):
        switches = (cost for cost, (a, b) in zip(costs, pairwise(path), strict=False) if a != b)
        return sum(map(dict.get, options, path)) - sum(switches)

    labels = decode(stage.words, stage.texts, posteriors, rates, stage.params)
    assert score(labels.tolist()) == pytest.approx(max(map(score, product(*options))), abs=1e-5)


@given(CHANCES)
def test_a_candidate_claims_the_words_on_which_it_is_probable(stage, french):
    (posteriors, _), selection = stage.posteriors(french), stage.selection_of_three([0] * len(french))
    own = collect_statistics(stage.chunk, selection, posteriors, stage.params)[1]
    claims = [len([*words]) for is_claimed, words in groupby(each >= 0.3 for each in french) if is_claimed]
    assert (own["words"], own["claims"], own["longest"]) == (sum(claims), len(claims), max(claims, default=0))


@given(CHANCES, st.floats(0, 1))
def test_what_a_possibly_spurious_candidate_loses_goes_to_the_certain_one(stage, french, prob_present):
    (posteriors, _), selection = stage.posteriors(french), stage.selection_of_three([0] * len(french))
    discount_posteriors(
        stage.texts, selection, stage.presences(probs_present=(1, prob_present, 0)), posteriors
    )
    for slot, expected in zip(
        stage.slots, (1 - prob_present * np.array(french), prob_present * np.array(french)), strict=False
    ):
        assert (posteriors["probs"] * (posteriors["slots"][:, :-1] == slot)).sum(axis=1) == pytest.approx(
            expected, abs=1e-6
        )


def test_a_runs_confidence_is_its_words_mean_probability_times_its_languages_confidence(stage):
    (posteriors, _), selection = (
        stage.posteriors([0, 0, 0.9, 0.7, 0, 0.4, 0]),
        stage.selection_of_three([0] * 7),
    )
    labels = np.array(stage.slots, np.int16)[[0, 0, 1, 1, 0, 0, 0]]
    runs = find_runs(
        stage.texts, selection, stage.presences(confidences=(1, 0.5, 1)), posteriors, labels, labels < 0
    )
    assert runs[["first", "last"]].tolist() == [(0, 2), (2, 4), (4, 7)]
    assert runs["confidence"] == pytest.approx([0.999, 0.5 * (0.9 + 0.7) / 2, 2.6 / 3])


def test_a_switchs_confidence_is_the_product_of_the_probabilities_on_its_two_sides(stage):
    (posteriors, _), selection = stage.posteriors([0, 0, 0.2, 0.7, 1, 1]), stage.selection_of_three([0] * 6)
    labels = np.array(stage.slots, np.int16)[[0, 0, 0, 1, 1, 1]]
    runs = find_runs(stage.texts, selection, stage.presences(), posteriors, labels, labels < 0)
    assert runs["switch_confidence"][1] == pytest.approx(0.8 * 0.7)


def emphasised(stage, length):
    """Returns the phrases, posteriors and labels of French words in italics, all labelled as English."""
    posteriors, _ = stage.posteriors([0] * (length + 2))
    stage.given([ENGLISH, *[FRENCH] * length, ENGLISH])
    stage.words["between"][[1, -1]] = EMPHASIS_EDGE
    labels = np.full(length + 2, stage.slots[0], np.int16)
    selection = stage.selection_of_three([0] * len(labels))
    return find_phrases(stage.chunk, selection, labels, stage.state, stage.params)[0], posteriors, labels


@pytest.mark.parametrize(("length", "is_judged"), [(1, True), (12, True), (13, False)])
def test_only_a_short_emphasised_phrase_is_judged(stage, length, is_judged):
    phrases, _, _ = emphasised(stage, length)
    found = phrases[["first", "last", "host", "rival"]].tolist()
    assert ((1, length + 1, *stage.slots[:2]) in found) == is_judged


@pytest.mark.parametrize(("in_rival", "in_host", "language"), [(5, -5, 1), (-5, 5, 0), (-5, -5, 0)])
def test_a_phrase_gets_its_rival_only_if_that_is_more_likely_than_not(stage, in_rival, in_host, language):
    phrases, posteriors, labels = emphasised(stage, 2)
    log_odds = np.array([[in_rival], [in_host]], np.float32)
    relabel_phrases(phrases[phrases["first"] == 1], log_odds, stage.params, posteriors, labels)
    assert labels.tolist() == [stage.slots[each] for each in (0, language, language, 0)]


@pytest.mark.parametrize(("words", "tag"), [(7, "fr"), (8, "und")])
def test_a_candidate_needs_eight_words_to_be_reported_as_unknown(stage, words, tag):
    (posteriors, _), selection = stage.posteriors([1] * words), stage.selection_of_three([1] * words)
    statistics = collect_statistics(stage.chunk, selection, posteriors, stage.params)
    log_odds = np.full((3, 1), 10, np.float32)
    presences = estimate_presence(selection, statistics, log_odds, stage.model, stage.params)
    assert stage.tags[presences["slot"][1]] == tag


def test_the_words_of_earlier_chunks_count_for_less_with_each_chunk():
    tracker = DefaultTracker(None)
    french, english = (
        Passage(code_points(text), 0, len(text), 0)
        for text in ("Je ne sais pas pourquoi vous êtes venus.", "I do not know why you came.")
    )
    _, first = tracker.decide(french, None)
    _, second = tracker.decide(english, first)
    retention, slot = tracker.params["selection"]["retention"][0], tracker.tags.index("fr")
    assert retention < 1
    assert [state["words"][0, slot] for state in (first, second)] == pytest.approx([8, 8 * retention])
