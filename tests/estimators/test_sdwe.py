"""The SDWEs, against worked examples and their theoretical distributions."""

from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from langseam.estimators import (
    SDWE,
    SLWE,
    BinomialSDWE,
    DirectScheme,
    HistogramSDWE,
    VariableSDWE,
    equal_depth,
    equal_width,
)

BITS = [1, 1, 0, 1, 0, 0, 1, 0]
SYMBOLS, U, V = [0, 0, 2, 1, 0, 2], [0.1, 0.9, 0.4, 0.2, 0.45, 0.75], [0.7, 0.1, 0.3, 0.9, 0.2, 0.6]
SHARES = np.array([0.5, 0.3, 0.2])


def sample(shares, size, seed=7):
    return np.random.default_rng(seed).choice(len(shares), size, p=shares)


def levels(estimator, bits):
    return np.rint(estimator.feed(bits)[:, 1] * estimator.resolution).astype(int)


def partner_step(counts, symbol, u, v):
    """The paper's multinomial update, as the oracle for the urn."""
    counts, total = list(counts), sum(counts)
    if u < 1 - Fraction(counts[symbol], total):
        others = [other for other, count in enumerate(counts) if other != symbol for _ in range(count)]
        counts[others[int(v * len(others))]] -= 1
        counts[symbol] += 1
    return tuple(counts)


def test_binomial_vector():
    draws = [0.10, 0.80, 0.90, 0.30, 0.20, 0.55, 0.70, 0.05]
    assert levels(BinomialSDWE(4, draws=draws), BITS).tolist() == [3, 3, 3, 3, 2, 2, 2, 1]


def test_direct_scheme_vector():
    assert levels(DirectScheme(4), BITS).tolist() == [3, 4, 3, 4, 3, 2, 3, 2]


def test_partner_form_vector():
    states = [(2, 2, 2)]
    for step in zip(SYMBOLS, U, V, strict=True):
        states.append(partner_step(states[-1], *step))
    assert states[1:] == [(3, 2, 1), (3, 2, 1), (2, 2, 2), (2, 3, 1), (3, 2, 1), (3, 1, 2)]


def test_urn_vector():
    expected = [(2, 2, 2), (3, 2, 1), (3, 2, 1), (3, 2, 1), (4, 2, 0), (4, 1, 1)]
    np.testing.assert_allclose(6 * SDWE(3, 6, draws=U).feed(SYMBOLS), expected)


def test_an_uneven_start_favours_the_first_symbols():
    assert BinomialSDWE(5).estimate[1] == 2 / 5
    np.testing.assert_allclose(8 * SDWE(3, 8).estimate, [3, 3, 2])


@given(st.integers(1, 12), st.lists(st.integers(0, 1)), st.integers(0, 99))
def test_the_level_stays_in_range_and_never_moves_against_the_bit(resolution, bits, seed):
    path = levels(BinomialSDWE(resolution, seed=seed), bits)
    assert set(path) <= set(range(resolution + 1))
    assert set(np.diff(path, prepend=resolution // 2) * (2 * np.array(bits) - 1)) <= {0, 1}


def test_the_transition_matrix_has_the_binomial_law_and_evenly_spaced_eigenvalues():
    n, share = 8, 0.3
    matrix = np.zeros((n + 1, n + 1))
    for level, bit, cell in product(range(n + 1), (0, 1), range(n)):
        lead = [0] * n + [1] * level  # draws of 0 walk down to 0, and then up to the level
        estimator = BinomialSDWE(n, draws=[0] * len(lead) + [(cell + 0.5) / n])
        matrix[level, levels(estimator, [*lead, bit])[-1]] += (share if bit else 1 - share) / n
    law = stats.binom.pmf(range(n + 1), n, share)
    np.testing.assert_allclose(law @ matrix, law)
    np.testing.assert_allclose(np.sort(np.linalg.eigvals(matrix).real), np.arange(n + 1) / n, atol=1e-9)


def test_binomial_stationary_law_moments_and_autocorrelation():
    path = levels(BinomialSDWE(10), sample([0.7, 0.3], 500_000))
    np.testing.assert_allclose(
        np.bincount(path, minlength=11) / len(path), stats.binom.pmf(range(11), 10, 0.3), atol=0.005
    )
    assert path.mean() / 10 == pytest.approx(0.3, abs=0.003)
    assert path.var() / 100 == pytest.approx(0.3 * 0.7 / 10, rel=0.02)
    for lag in (1, 5, 20):
        assert np.corrcoef(path[lag:], path[:-lag])[0, 1] == pytest.approx(0.9**lag, abs=0.015)


def test_the_mean_covers_a_jump_geometrically():
    runs = [
        BinomialSDWE(10, seed=run).feed(sample([0.1, 0.9], 30, 10_000 + run))[:, 1] for run in range(2000)
    ]
    np.testing.assert_allclose(np.mean(runs, axis=0), 0.9 - 0.4 * 0.9 ** np.arange(1, 31), atol=0.01)


def test_the_urn_has_the_transition_table_of_the_partner_form():
    states = [counts for counts in product(range(7), repeat=3) if sum(counts) == 6]
    assert len(states) == 28
    us, vs = ([Fraction(2 * cell + 1, 2 * cells) for cell in range(cells)] for cells in (6, 60))
    for counts, symbol in product(states, range(3)):
        balls, urn = np.repeat(range(3), counts).tolist(), Counter()
        for u in us:
            after = SDWE(3, 6, draws=[*us, u]).feed([*balls, symbol])[-1]
            urn[tuple(np.rint(6 * after))] += len(vs)
        assert urn == Counter(partner_step(counts, symbol, u, v) for u in us for v in vs)


@given(st.integers(1, 12), st.lists(st.integers(0, 3)))
def test_an_urn_step_moves_one_ball_to_the_symbol_or_none(resolution, stream):
    counts = np.rint(resolution * SDWE(4, resolution).feed(stream, at=range(len(stream) + 1)))
    assert (counts.sum(axis=1) == resolution).all()
    for change, symbol in zip(np.diff(counts, axis=0), stream, strict=True):
        assert (change[symbol], np.abs(change).sum()) in ((0, 0), (1, 2))


def test_multinomial_stationary_law_and_covariance():
    estimates = SDWE(3, 6).feed(sample(SHARES, 500_000))
    np.testing.assert_allclose(estimates.mean(axis=0), SHARES, atol=0.003)
    np.testing.assert_allclose(
        np.cov(estimates.T), (np.diag(SHARES) - np.outer(SHARES, SHARES)) / 6, atol=7e-4
    )
    codes, times = np.unique(np.rint(6 * estimates).astype(int) @ [49, 7, 1], return_counts=True)
    law = stats.multinomial.pmf(np.column_stack(np.unravel_index(codes, (7, 7, 7))), 6, SHARES)
    np.testing.assert_allclose(times / len(estimates), law, atol=0.003)


def test_the_mean_over_draws_is_the_matched_slwe():
    stream = sample(SHARES, 60)
    np.testing.assert_allclose(SDWE(3, 6, urns=20_000).feed(stream), SLWE(3, 5 / 6).feed(stream), atol=0.007)


def test_averaging_urns_divides_only_the_excess_over_the_slwe():
    single, smooth = 0.21 / 10, 0.21 / 19
    variance = SDWE(2, 10, urns=8).feed(sample([0.7, 0.3], 300_000))[:, 1].var()
    assert variance == pytest.approx(smooth + (single - smooth) / 8, rel=0.03)


@pytest.mark.parametrize(
    ("share", "resolution", "mean", "variance"),
    [
        (0.6, 10, 0.812866, 0.045682),
        (0.6, 100, 0.98, 0.0006),
        (0.3, 10, 0.074901, 0.013017),
        (0.5, 10, 0.5, 0.1),
    ],
)
def test_the_direct_scheme_finds_the_majority_and_not_the_share(share, resolution, mean, variance):
    law = (share / (1 - share)) ** np.arange(resolution + 1)
    chain = stats.rv_discrete(values=(np.arange(resolution + 1), law / law.sum()))
    assert (chain.mean() / resolution, chain.var() / resolution**2) == pytest.approx(
        (mean, variance), abs=1e-6
    )
    estimates = DirectScheme(resolution).feed(sample([1 - share, share], 1_000_000), watch=[1])[2000:]
    assert estimates.mean() == pytest.approx(mean, abs=0.005)
    assert estimates.var() == pytest.approx(variance, rel=0.06)


def test_a_value_on_an_edge_goes_up_and_one_out_of_range_to_the_end():
    rows = HistogramSDWE(equal_width(0, 3, 3), 1).feed([-np.inf, -5, 0, 0.99, 1, 2, 3, 99])
    assert rows.argmax(axis=1).tolist() == [0, 0, 0, 0, 1, 2, 2, 2]


def test_bins_of_equal_depth_share_the_mass_and_the_density_integrates_to_one():
    values = np.random.default_rng(3).exponential(size=300_000)
    histogram = HistogramSDWE(equal_depth(values[:50_000], 4), 20)
    rows = histogram.feed(values)
    np.testing.assert_allclose(rows.mean(axis=0), 0.25, atol=0.01)
    np.testing.assert_allclose(rows.var(axis=0), 0.25 * 0.75 / 20, rtol=0.06)
    assert histogram.density @ np.diff(histogram.edges) == pytest.approx(1)


def test_ties_in_the_sample_leave_fewer_bins():
    assert equal_depth([0, 0, 0, 0, 1], 4).tolist() == [0, 1]


def test_a_growing_urn_is_the_plain_mle_until_it_is_full():
    stream, urn = sample(SHARES, 40), VariableSDWE(3, 4, 25)
    plain = np.eye(3)[stream].cumsum(axis=0) / np.arange(1, 41)[:, None]
    np.testing.assert_allclose(urn.feed(stream)[:25], plain[:25])
    assert urn.resolution == 25


def test_shrinking_keeps_the_expected_estimate_and_draws_without_replacement():
    shrunk = []
    for seed in range(2000):
        urn = VariableSDWE(2, 4, 10, seed=seed)
        urn.feed([1] * 3 + [0] * 7)
        urn.shrink()
        assert urn.resolution == 4
        shrunk.append(4 * urn.estimate[1])
    assert (np.mean(shrunk), np.var(shrunk)) == pytest.approx(stats.hypergeom.stats(10, 3, 4), abs=0.05)


def test_a_shrunk_urn_has_the_variance_of_its_size_as_it_grows_again():
    urn, rows = VariableSDWE(2, 3, 12), []
    for stream in sample([0.7, 0.3], (3000, 60)):
        urn.feed(stream[9:])
        urn.shrink()
        rows.append(urn.feed(stream[:9])[:, 1])
    np.testing.assert_allclose(np.mean(rows, axis=0), 0.3, atol=0.015)
    np.testing.assert_allclose(np.var(rows, axis=0), 0.21 / np.arange(4, 13), rtol=0.08)


def test_doubling_keeps_the_estimate_and_then_halves_the_variance():
    urn = VariableSDWE(3, 2, 10)
    before = urn.feed(sample(SHARES, 50))[-1]
    urn.double()
    assert (urn.resolution, urn.estimate.tolist()) == (20, before.tolist())
    assert urn.feed(sample(SHARES, 300_000))[:, 0].var() == pytest.approx(0.25 / 20, rel=0.05)
