"""Properties that every estimator shares."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from langseam import SettingsError, estimators
from langseam.estimators import (
    CUSUM,
    SDWE,
    SLWE,
    BinomialSDWE,
    DirectScheme,
    Estimator,
    HistogramSDWE,
    MarkovMixture,
    RegimeMixture,
    TwoSidedCUSUM,
    VariableSDWE,
    WindowMLE,
)

GOOD = [
    (BinomialSDWE, {"resolution": 5, "seed": 1}),
    (DirectScheme, {"resolution": 5}),
    (SDWE, {"alphabet": 3, "resolution": 7, "seed": 1}),
    (SDWE, {"alphabet": 3, "resolution": 7, "urns": 4, "blank": True}),
    (VariableSDWE, {"alphabet": 3, "least": 2, "most": 9}),
    (HistogramSDWE, {"edges": [0, 0.5, 1.5, 2], "resolution": 6}),
    (SLWE, {"alphabet": 3, "retention": 0.8}),
    (SLWE, {"alphabet": 3, "retention": 1e-9, "blank": True}),
    (WindowMLE, {"alphabet": 3, "width": 4}),
    (CUSUM, {"before": [0.8, 0.1, 0.1], "after": [0.1, 0.45, 0.45], "threshold": 2}),
    (TwoSidedCUSUM, {"shift": 0.4, "threshold": 1.5, "retention": 0.9}),
    (MarkovMixture, {"alphabet": 3, "lags": (0, 1, 4), "retention": 0.9, "adaptive": True}),
    (MarkovMixture, {"alphabet": 3, "projection": "kl", "prior": [1, 2, 0.1]}),
    (MarkovMixture, {"alphabet": 3, "projection": "quasi-bayes"}),
    (RegimeMixture, {"alphabet": 3, "memory": 5, "retention": 0.4}),
]
BAD = {
    "alphabet": [0, 2.5, "3"],
    "resolution": [0, -1, 2.5, None],
    "width": [0, 1.5],
    "memory": [0, 1025],
    "least": [0],
    "most": [1],
    "urns": [0],
    "seed": [-1, 0.5],
    "retention": [0, 1.5, np.nan, "0.9"],
    "edges": [[0], [1, 0], [0, 0, 1], [0, np.inf], [[0, 1]]],
    "before": [[0.5, 0.5], [1, 0, 0], [0.5, 0.5, 0.5]],
    "shift": [0, 1],
    "threshold": [0, np.nan],
    "lags": [(), (-1,), (1.5,)],
    "projection": ["best"],
    "prior": [[1, 1], [1, 0, 1], [1, np.nan, 1]],
}
every = pytest.mark.parametrize(("kind", "options"), GOOD)
of_shares = pytest.mark.parametrize(
    ("kind", "options"), [each for each in GOOD if issubclass(each[0], Estimator)]
)
streams = st.lists(st.integers(0, 2), max_size=60)


def table(output):
    return np.column_stack(output) if isinstance(output, tuple) else output


def within_alphabet(stream, estimator):
    return np.array(stream, np.int64) % estimator.alphabet


def test_the_suite_covers_every_public_estimator():
    public = {getattr(estimators, name) for name in estimators.__all__}
    others = {Estimator, estimators.MixtureWeights}  # the latter is fed likelihoods, not symbols
    assert {each for each in public if hasattr(each, "feed")} == {kind for kind, _ in GOOD} | others


@every
def test_empty_input_gives_no_rows_and_changes_nothing(kind, options):
    estimator = kind(**options)
    assert len(table(estimator.feed([]))) == 0
    np.testing.assert_array_equal(table(estimator.feed([1, 0, 1])), table(kind(**options).feed([1, 0, 1])))


@every
@given(pieces=st.lists(streams, min_size=1, max_size=5))
def test_rows_repeat_however_the_stream_is_cut(kind, options, pieces):
    estimator = kind(**options)
    pieces = [within_alphabet(piece, estimator) for piece in pieces]
    rows = np.concatenate([table(estimator.feed(piece)) for piece in pieces])
    np.testing.assert_array_equal(rows, table(kind(**options).feed(np.concatenate(pieces))))


@every
def test_a_pickled_estimator_carries_on(kind, options):
    estimator, stream = kind(**options), np.random.default_rng(0).integers(2, size=50)
    estimator.feed(stream)
    copy = pickle.loads(pickle.dumps(estimator))
    np.testing.assert_array_equal(table(copy.feed(stream)), table(estimator.feed(stream)))


@every
@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int32, np.uint64])
def test_any_integer_array_is_taken_and_left_unchanged(kind, options, dtype):
    stream = np.array([1, 1, 0, 0, 0, 1, 1, 0], dtype)
    stream.flags.writeable = False
    rows = table(kind(**options).feed(stream[::2]))
    np.testing.assert_array_equal(rows, table(kind(**options).feed([1, 0, 0, 1])))


@every
def test_bad_parameters_are_refused(kind, options):
    for name in options.keys() & BAD.keys():
        for value in BAD[name]:
            with pytest.raises(SettingsError):
                kind(**options | {name: value})


@every
def test_a_bad_stream_is_refused_and_changes_nothing(kind, options):
    estimator = kind(**options)
    out_of_range = [] if kind is HistogramSDWE else [[0, 3], [-1], [0.5]]
    for stream in ([[0, 1]], "01", [0, np.nan], 1, *out_of_range):
        with pytest.raises(SettingsError, match="the stream"):
            estimator.feed(stream)
    np.testing.assert_array_equal(table(estimator.feed([1, 0])), table(kind(**options).feed([1, 0])))


@of_shares
@given(stream=streams, data=st.data())
def test_watch_and_at_select_from_rows_of_probabilities(kind, options, stream, data):
    whole, part = kind(**options), kind(**options)
    stream = within_alphabet(stream, whole)
    rows = np.vstack([whole.estimate, whole.feed(stream)])
    assert (rows >= 0).all()
    np.testing.assert_allclose(rows.sum(axis=1), 1)
    at = sorted(data.draw(st.lists(st.integers(0, len(stream)))))
    watch = data.draw(st.lists(st.integers(0, whole.alphabet - 1), max_size=4))
    np.testing.assert_array_equal(part.feed(stream, watch=watch, at=at), rows[at][:, watch])
    np.testing.assert_array_equal(part.estimate, rows[-1])


@of_shares
@pytest.mark.parametrize("selection", [{"watch": [3]}, {"at": [3]}, {"at": [2, 1]}, {"at": [-1]}])
def test_a_bad_selection_is_refused(kind, options, selection):
    with pytest.raises(SettingsError):
        kind(**options).feed([0, 1], **selection)


@pytest.mark.parametrize("draws", [[0.5], [0.5, 1.0], [-0.1, 0.5], [np.nan, 0.5]])
def test_too_few_draws_or_ones_out_of_range_are_refused(draws):
    with pytest.raises(SettingsError, match="draws"):
        SDWE(2, 4, draws=draws).feed([0, 1])
