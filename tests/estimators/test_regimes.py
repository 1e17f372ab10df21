"""The mixture that discovers its own regimes."""

from collections import Counter
from copy import copy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from langseam import SettingsError
from langseam.estimators import RegimeMixture, regimes
from langseam.estimators.character_models import CAPACITY


def source(rng, symbols, length=400):
    """Draws from a Markov chain on `symbols`, in which each is mostly followed by the next."""
    return np.array(symbols)[np.cumsum(rng.choice(3, length, p=[0.1, 0.8, 0.1])) % len(symbols)]


def predictions(trigrams, trigram, base, priors):
    """Interpolates orders 0 to 2 from a plain list of trigrams."""
    found = [base]
    for order, prior in enumerate(priors):
        followers = Counter(each[2] for each in trigrams if each[2 - order : 2] == trigram[2 - order : 2])
        found.append((followers[trigram[2]] + prior * found[-1]) / (followers.total() + prior))
    return found[1:]


def two_component_steps(stream, alphabet, memory, retention, importance):
    """Yields the leader's weight and the surprise, straight from the manual, until the first takeover."""
    leader, new, learnt, recent = 1.0, 0.0, [], []
    context_gain = origin_share = 0
    for trigram in zip([0, 0, *stream], [0, *stream], stream, strict=False):
        origin_share *= retention * new / (retention * new + 1 - retention)
        if 1 - retention > retention * new or origin_share < regimes._LEAST_ORIGIN_SHARE:
            recent, origin_share = [], 1
        leader, new = (
            retention * leader + (1 - retention) * regimes._REGIME_ODDS,
            retention * new + 1 - retention,
        )
        orders = predictions(learnt[-CAPACITY:], trigram, 1 / alphabet, regimes._REGIME_PRIORS)
        order = 2 if context_gain > regimes._LEAST_CONTEXT_GAIN else 0
        known = orders[order]
        fresh = predictions(recent[-memory:], trigram, orders[0], regimes._NEW_PRIORS)[order]
        context_gain = context_gain * (1 - 1 / CAPACITY) + np.log(orders[1] / orders[0])
        fresh = (1 - regimes._UNIFORM_SHARE) * fresh + regimes._UNIFORM_SHARE / alphabet
        surprise = -np.log((leader * known + new * fresh) / (leader + new))
        new *= (fresh / known / np.exp(regimes._NEW_HANDICAP)) ** importance
        leader, new = leader / (leader + new), new / (leader + new)
        if leader < regimes.TAKEOVER:
            return
        learnt, recent = [*learnt, trigram], [*recent, trigram]
        yield leader, surprise


def assert_as_in_the_manual(stream, memory, retention, importance):
    expected = np.reshape([*two_component_steps(stream, 1024, memory, retention, importance)], (-1, 2))
    steps = RegimeMixture(1024, memory=memory, retention=retention).feed(stream, importance=importance)
    np.testing.assert_allclose(
        np.column_stack([steps.weights[:, 0], steps.surprise])[: len(expected)], expected
    )
    assert not steps.alarm[: len(expected)].any()


@given(
    st.lists(st.sampled_from([0, 1, 2, 1023]), max_size=80),
    st.integers(1, 20),
    st.sampled_from([0.61, 0.9, 0.999]),
    st.sampled_from([0.3, 1]),
)
def test_weights_and_surprise_follow_the_manuals_formulas(stream, memory, retention, importance):
    assert_as_in_the_manual(stream, memory, retention, importance)


def test_a_regime_forgets_all_but_its_latest_symbols():
    assert_as_in_the_manual(
        source(np.random.default_rng(0), range(9), CAPACITY + 200).tolist(), 50, 0.9999, 1
    )


def test_regimes_with_the_same_symbols_are_discovered_placed_and_recognised():
    rng, orders = (
        np.random.default_rng(0),
        ([0, 1, 2, 3, 4, 5, 6], [0, 3, 6, 2, 5, 1, 4], [6, 5, 4, 3, 2, 1, 0]),
    )
    sequence = [0, 1, 0, 2, 1, 2]
    steps = RegimeMixture(7).feed(np.concatenate([source(rng, orders[each]) for each in sequence]))
    assert steps.leader[399::400].tolist() == sequence
    assert np.abs(steps.origin[steps.alarm] - np.arange(400, 2400, 400)).max() <= 10
    np.testing.assert_allclose(steps.weights.sum(axis=1), 1)


def test_the_beaten_regime_gives_up_what_it_learnt_after_the_change():
    mixture = RegimeMixture(20)
    mixture.feed([0, 1, 2] * 100 + [*range(10, 20)] * 9)
    assert mixture.pairs(0).max() == 2 and len(mixture.pairs(1)) == 90


def test_a_ninth_regime_replaces_the_one_that_led_longest_ago():
    rng, sequence = np.random.default_rng(0), [0, 1, 2, 3, 4, 5, 6, 7, 0, 8]
    stream = np.concatenate([source(rng, range(5 * each, 5 * each + 5)) for each in sequence])
    assert RegimeMixture(45).feed(stream).leader[399::400].tolist() == [*sequence[:-1], 1]


def test_a_regime_that_was_started_in_error_is_merged_back_without_an_alarm():
    rng = np.random.default_rng(0)
    stream = np.concatenate([source(rng, range(12), 600), [12], source(rng, range(12), 600)])
    retention = np.full(len(stream), 0.999)
    retention[600] = 0  # with the stray symbol, this forces a takeover
    steps = RegimeMixture(13).feed(stream, retention=retention)
    assert steps.leader[[599, 600, -1]].tolist() == [0, 1, 0]
    assert steps.alarm.sum() == 1 and steps.weights[-1, 1] == 0


def test_the_first_regime_is_not_replaced_while_it_is_still_being_learnt():
    assert not RegimeMixture(20).feed([0, 1, 2] * 100).alarm.any()


def test_independent_symbols_raise_few_alarms():
    stream = np.random.default_rng(0).zipf(1.5, 20_000) % 15
    assert RegimeMixture(15).feed(stream).alarm.sum() <= 2


@given(st.lists(st.integers(0, 4000), max_size=5).map(sorted))
def test_cutting_changes_no_row_with_full_queues_and_many_regimes(cuts):
    rng = np.random.default_rng(1)
    stream = np.concatenate([source(rng, rng.permutation(9), size) for size in (1300, *[150] * 10, 1200)])
    whole, mixture = RegimeMixture(9).feed(stream), RegimeMixture(9)
    assert whole.leader.max() == regimes.REGIMES - 1
    parts = [np.column_stack(mixture.feed(part)) for part in np.split(stream, cuts)]
    np.testing.assert_array_equal(np.vstack(parts), np.column_stack(whole))


def test_a_copy_is_a_snapshot():
    mixture = RegimeMixture(4)
    mixture.feed([0, 1] * 50)
    snapshot = copy(mixture)
    later = mixture.feed([2, 3] * 50)
    np.testing.assert_array_equal(snapshot.feed([2, 3] * 50).weights, later.weights)


@pytest.mark.parametrize("name", ["retention", "importance"])
@pytest.mark.parametrize("value", [[1], [0.5, 1.5], -0.1, np.nan, "1"])
def test_a_bad_retention_or_importance_is_refused(name, value):
    with pytest.raises(SettingsError, match=name):
        RegimeMixture(2).feed([0, 1], **{name: value})
