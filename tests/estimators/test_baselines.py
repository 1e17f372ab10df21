"""The SLWE, the sliding window and CUSUM."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from langseam.estimators import CUSUM, SLWE, TwoSidedCUSUM, WindowMLE

BITS = [1, 1, 0, 1, 0, 0, 1, 0]


def bits(share, size, seed=0):
    return np.random.default_rng(seed).random(size) < share


def test_slwe_vector():
    expected = [0.625, 0.71875, 0.539063, 0.654297, 0.490723, 0.368042, 0.526031, 0.394524]
    np.testing.assert_allclose(SLWE(2, 0.75).feed(BITS)[:, 1], expected, atol=1e-6)


def test_window_vector():
    np.testing.assert_allclose(3 * WindowMLE(2, 3).feed(BITS)[:, 1], [3, 3, 2, 2, 1, 1, 1, 1])


def test_cusum_vector():
    steps = CUSUM([0.8, 0.2], [0.2, 0.8], 4).feed([0, 1, 0, 1, 1, 1])
    np.testing.assert_allclose(steps.score, [0, 1.386294, 0, 1.386294, 2.772589, 4.158883], atol=1e-6)
    assert steps.switch.tolist() == [-1, -1, -1, -1, -1, 3]


@pytest.mark.parametrize("retention", [1e-250, 1e-6, 0.5, 0.999])
@pytest.mark.parametrize("blank", [False, True])
def test_the_slwe_equals_the_plain_recursion_across_its_rescalings(retention, blank):
    stream = np.random.default_rng(0).integers(3, size=2000)
    plain = np.full(3, 0.0 if blank else 1 / 3)
    expected = []
    for symbol in stream:
        plain = retention * plain + (1 - retention) * (np.arange(3) == symbol)
        expected.append(plain / plain.sum())
    np.testing.assert_allclose(SLWE(3, retention, blank=blank).feed(stream), expected, atol=1e-12)


@given(st.integers(1, 9), st.lists(st.integers(0, 2)))
def test_the_window_equals_a_recount(width, stream):
    for end, row in enumerate(WindowMLE(3, width).feed(stream), 1):
        recent = stream[:end][-width:]
        assert row.tolist() == [recent.count(symbol) / len(recent) for symbol in range(3)]


@pytest.mark.parametrize("make", [lambda: SLWE(2, 0.9), lambda: WindowMLE(2, 19)])
def test_rivals_matched_to_a_resolution_of_10_have_one_stationary_mean_and_variance(make):
    estimates = make().feed(bits(0.3, 500_000))[:, 1]
    assert estimates.mean() == pytest.approx(0.3, abs=0.003)
    assert estimates.var() == pytest.approx(0.3 * 0.7 / 19, rel=0.02)


def test_after_a_jump_the_slwe_closes_in_geometrically_and_the_window_along_a_line():
    runs, t = np.hstack([bits(0.5, (2000, 20), 1), bits(0.9, (2000, 30), 2)]), np.arange(1, 31)
    slwe = np.mean([SLWE(2, 0.9).feed(run)[20:, 1] for run in runs], axis=0)
    window = np.mean([WindowMLE(2, 20).feed(run)[20:, 1] for run in runs], axis=0)
    np.testing.assert_allclose(slwe, 0.9 - 0.4 * 0.9**t, atol=0.008)
    np.testing.assert_allclose(window, 0.5 + 0.4 * np.minimum(t / 20, 1), atol=0.008)


def test_cusum_looks_for_the_change_back():
    switch = CUSUM([0.9, 0.1], [0.1, 0.9], 6).feed([0] * 10 + [1] * 10 + [0] * 10).switch
    assert np.flatnonzero(switch >= 0).tolist() == [12, 22]
    assert switch[switch >= 0].tolist() == [10, 20]


def test_cusum_is_slow_to_a_false_alarm_and_quick_to_a_true_one():
    before, after, threshold = [0.6, 0.4], [0.4, 0.6], 4

    def mean_wait(share, length):
        runs = [CUSUM(before, after, threshold).feed(run) for run in bits(share, (200, length))]
        assert all((steps.score >= 0).all() and (steps.switch >= 0).any() for steps in runs)
        return np.mean([np.argmax(steps.switch >= 0) + 1 for steps in runs])

    assert mean_wait(0.4, 10_000) > np.exp(threshold)
    assert mean_wait(0.6, 500) == pytest.approx(threshold / stats.entropy(after, before), rel=0.25)


def test_two_sided_cusum_finds_rises_and_falls_between_unknown_levels():
    stream = bits(np.repeat([0.1, 0.5, 0.95, 0.4, 0.0], 1000), 5000)
    switch = TwoSidedCUSUM(0.4, 10).feed(stream).switch
    np.testing.assert_allclose(switch[switch >= 0], [1000, 2000, 3000, 4000], atol=20)


def test_after_an_alarm_two_sided_cusum_behaves_like_a_new_one():
    stream = bits(np.repeat([0.1, 0.9], 300), 600)
    steps = TwoSidedCUSUM(0.4, 10).feed(stream)
    after = np.flatnonzero(steps.switch >= 0)[0] + 1
    np.testing.assert_array_equal(steps.score[after:], TwoSidedCUSUM(0.4, 10).feed(stream[after:]).score)
