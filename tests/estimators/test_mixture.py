"""The Markov mixture, its projections, and the weights of known components."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from langseam import SettingsError
from langseam.estimators import MarkovMixture, MixtureWeights
from langseam.estimators.projection import PROJECTIONS, polygamma, project

each_projection = pytest.mark.parametrize("projection", PROJECTIONS)
streams = st.lists(st.integers(0, 2), min_size=1, max_size=40)


def projected(v, gained, projection):
    v = np.array(v, float)
    project(v, np.array(gained, float), PROJECTIONS.index(projection))
    return v


@st.composite
def posteriors(draw):
    """Draws Dirichlet parameters, each one's chance of gaining a count, and the exact posterior's mixture."""
    v = np.array(draw(st.lists(st.floats(0.01, 500), min_size=2, max_size=5)))
    chances = np.array(draw(st.lists(st.floats(0, 1), min_size=len(v), max_size=len(v))))
    gained = chances / max(chances.sum(), 1)
    return v, gained, np.append(gained, 1 - gained.sum()), np.vstack([v + np.eye(len(v)), v])


def eager(stream, lags, prior, projection, retention, adaptive):
    """A plain implementation of the recursion, as an oracle. It forgets in every row at every step."""
    tables, kappa, rows = np.tile(prior, (len(lags), 4, 1)), np.ones(len(lags)), []
    for t, symbol in enumerate(stream):
        active = [tables[c, stream[t - lag] if 0 < lag <= t else 3] for c, lag in enumerate(lags)]
        parts = np.array(
            [weight * row / row.sum() for weight, row in zip(kappa / kappa.sum(), active, strict=True)]
        )
        prediction = parts.sum(axis=0)
        shares = parts[:, symbol] / prediction[symbol]
        for row, share in zip(active, shares, strict=True):
            row[:] = projected(row, share * np.eye(3)[symbol], projection)
        kept, held = retention, retention * prediction[symbol]
        if adaptive:
            kept = held / (held + (1 - retention) * prior[symbol] / prior.sum())
        tables = prior + kept * (tables - prior)
        kappa = 1 + kept * (projected(kappa, shares, projection) - 1)
        rows.append([*prediction, -np.log(prediction[symbol]), *kappa / kappa.sum()])
    return rows


@pytest.mark.parametrize(
    ("projection", "kappa", "first", "second"),
    [
        ("quasi-bayes", (2.75, 1.25), (3.75, 1), (1.25, 1)),
        ("moments", (2.134328, 0.970149), (3.628272, 0.979058), (1.106383, 0.936170)),
        ("kl", (2.143746, 0.978320), (3.652234, 0.987620), (1.097939, 0.942098)),
    ],
)
def test_one_step_vector(projection, kappa, first, second):
    model = MarkovMixture(2, (0, 0), projection=projection, retention=0.9, adaptive=True)
    model._kappa[0], model._counts[0, 0] = 2, 2
    model._table[0] = 1, 1, 4, 6, 4, 0  # the row (3, 1)
    assert model.feed([0]).predictions[0, 0] == pytest.approx(2 / 3)
    kept = np.exp(model._clock)
    assert kept == pytest.approx(0.923077, abs=1e-6)
    np.testing.assert_allclose(1 + (model._kappa - 1) / kept, kappa, atol=1e-6)
    rows = model._table["of_prior"][:, None] + model._table["of_own"][:, None] * model._counts
    np.testing.assert_allclose(rows, [first, second], atol=1e-6)


def test_run_vector():
    surprise = MarkovMixture(2, (0, 1), retention=0.9).feed([0, 1, 0, 1, 1, 0]).surprise
    np.testing.assert_allclose(
        np.exp(-surprise), [0.5, 0.462185, 0.496489, 0.507542, 0.465555, 0.455844], atol=1e-6
    )


@given(st.floats(1e-4, 1e8))
def test_polygamma_agrees_with_scipy(x):
    assert polygamma(x) == pytest.approx(
        (special.digamma(x), float(special.polygamma(1, x))), rel=1e-10, abs=1e-12
    )


@given(posteriors())
def test_moment_matching_keeps_the_means_and_the_summed_second_moments(posterior):
    v, gained, chances, branches = posterior
    result = stats.dirichlet(projected(v, gained, "moments"))
    laws = [stats.dirichlet(branch) for branch in branches]
    np.testing.assert_allclose(result.mean(), chances @ [law.mean() for law in laws], rtol=1e-9)
    spread = chances @ [(law.var() + (law.mean() - result.mean()) ** 2).sum() for law in laws]
    assert result.var().sum() == pytest.approx(spread, rel=1e-7)


@given(posteriors())
def test_the_kl_projection_keeps_the_expected_logarithms(posterior):
    v, gained, chances, branches = posterior
    result = projected(v, gained, "kl")
    exact = chances @ (special.digamma(branches) - special.digamma(branches.sum(axis=1, keepdims=True)))
    assert (result > 0).all()
    np.testing.assert_allclose(special.digamma(result) - special.digamma(result.sum()), exact, atol=1e-8)


@each_projection
def test_a_row_with_no_responsibility_is_unchanged(projection):
    np.testing.assert_allclose(projected([3, 0.2, 40], [0, 0, 0], projection), [3, 0.2, 40])


@each_projection
@given(stream=streams)
def test_one_component_is_plain_counting(projection, stream):
    counts = 1 + np.eye(3)[stream].cumsum(axis=0) - np.eye(3)[stream]
    predictions = MarkovMixture(3, (0,), projection=projection).feed(stream).predictions
    np.testing.assert_allclose(predictions, counts / counts.sum(axis=1, keepdims=True), rtol=1e-6)


@each_projection
@given(stream=streams, retention=st.sampled_from([0.5, 0.95, 1]), adaptive=st.booleans())
def test_lazy_forgetting_equals_eager(projection, stream, retention, adaptive):
    lags, prior = (0, 1, 3), np.array([0.3, 1, 2])
    model = MarkovMixture(3, lags, prior=prior, projection=projection, retention=retention, adaptive=adaptive)
    steps = model.feed(stream)
    np.testing.assert_allclose(
        np.column_stack(steps), eager(stream, lags, prior, projection, retention, adaptive), rtol=1e-6
    )
    np.testing.assert_allclose(steps.predictions.sum(axis=1), 1)
    np.testing.assert_allclose(model.weights, steps.weights[-1])


@each_projection
@pytest.mark.parametrize("retention", [1, 0.999])
def test_everything_stays_positive_on_a_long_stream_with_no_variety(projection, retention):
    model = MarkovMixture(3, (0, 1, 2), prior=[0.01] * 3, projection=projection, retention=retention)
    steps = model.feed([0] * 50_000 + [1, 2, 0])
    assert (np.column_stack(steps) > 0).all()
    assert steps.predictions[50_000, 0] > 0.999


def test_an_external_variable_that_copies_a_lag_acts_as_that_lag():
    stream = np.random.default_rng(0).integers(3, size=200)
    copied = MarkovMixture(3, (0,), external=[4]).feed(stream, external=[[3, 3, *stream[:-2]]])
    np.testing.assert_array_equal(
        np.column_stack(copied), np.column_stack(MarkovMixture(3, (0, 2)).feed(stream))
    )


@pytest.mark.parametrize("external", [[], [[0]], [[0, 2]], [[0, 1], [0, 1]]])
def test_external_values_that_do_not_fit_are_refused(external):
    with pytest.raises(SettingsError, match="external"):
        MarkovMixture(2, external=[2]).feed([0, 1], external=external)


def test_tables_too_large_to_hold_are_refused():
    with pytest.raises(SettingsError, match="fewer symbols"):
        MarkovMixture(65_536)


def test_the_components_own_predictions_mix_to_the_models():
    stream = np.random.default_rng(0).integers(4, size=200)
    steps, own = MarkovMixture(4, (0, 1, 2), retention=0.9).feed_in_detail(stream)
    np.testing.assert_allclose((steps.weights[:-1] * own[1:]).sum(axis=1), np.exp(-steps.surprise[1:]))


def test_weights_of_known_components_are_counts_when_each_observation_is_certain():
    chosen = np.random.default_rng(0).integers(3, size=50)
    certain = np.eye(3)[chosen]
    weights = MixtureWeights(3, prior=0.5).feed(np.where(certain, -700, -np.inf))
    counts = certain.cumsum(axis=0) + 0.5
    np.testing.assert_allclose(weights, counts / counts.sum(axis=1, keepdims=True))


def test_weights_of_known_components_follow_a_change_however_the_stream_is_cut():
    random, means = np.random.default_rng(0), np.array([-1.0, 1.0])
    values = random.normal(means[(random.random(4000) < np.repeat([0.1, 0.7], 2000)).astype(int)])
    logs = -((values[:, None] - means) ** 2) / 2
    whole, model = (MixtureWeights(2, retention=0.998) for _ in range(2))
    weights = whole.feed(logs)
    assert weights[[1999, -1], 1] == pytest.approx([0.1, 0.7], abs=0.07)
    np.testing.assert_array_equal(np.vstack([model.feed(part) for part in np.split(logs, [0, 7])]), weights)
