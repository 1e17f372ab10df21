"""The fitters in `training/`, and the weights file that they write."""

import json
import lzma
import re
from pathlib import Path

import lightgbm
import numpy as np
import pytest
from training import fitting, review_prior
from training.examples import Examples
from training.forests import as_forest, fit_forest
from training.metrics import UNSEEN_CASES, read_cases, score
from training.review_set import ReviewSet
from training.trials import ALONE, TOGETHER, Trial, labelled

import langseam
from langseam import weights
from langseam.errors import FileError
from langseam.profiles.current import current_model
from langseam.trackers.default.boosted_trees import LANES, run_forests
from langseam.trackers.default.language_classifier.presence import PRESENT
from langseam.trackers.default.phrase_classifier.phrases import IN_RIVAL
from langseam.trackers.default.tracker import DefaultTracker
from langseam.trackers.default.word_classifier.posteriors import MINORITY

CASES = read_cases(UNSEEN_CASES[0])


def odds(forest, features):
    """Returns the forest's log-odds for each row of features, as the tracker's kernel computes them."""
    layout = [(name, array.dtype, array.shape) for name, array in forest._asdict().items()]
    rows = np.pad(features, ((0, -len(features) % LANES), (0, 0)))
    blocks = np.zeros(len(rows) // LANES, [("all", np.uint8, (features.shape[1], LANES))])
    blocks["all"] = rows.reshape(len(blocks), LANES, -1).swapaxes(1, 2)
    return run_forests(np.array([tuple(forest)], layout), blocks)[0, : len(features)]


FEATURES = np.random.default_rng(1).integers(256, size=(4001, 3), dtype=np.uint8)
TARGETS = (FEATURES[:, 0] > 100) ^ (FEATURES[:, 1] > 200)


@pytest.mark.parametrize("leaves", [2, 5, 16])
def test_the_kernel_gives_the_odds_that_lightgbm_does(leaves):
    settings = {"objective": "binary", "max_depth": weights.DEPTH, "num_leaves": leaves, "verbose": -1}
    booster = lightgbm.train(settings | {"num_threads": 1}, lightgbm.Dataset(FEATURES, TARGETS), 10)
    rounding = 10 * 0.5 / weights.LEAF_STEPS
    expected = booster.predict(FEATURES, raw_score=True)
    assert odds(as_forest(booster, 10), FEATURES) == pytest.approx(expected, abs=rounding)


def test_a_forest_learns_a_nonlinear_rule_and_the_same_way_twice():
    examples = Examples(FEATURES, TARGETS[:, None], np.ones(len(TARGETS)), np.zeros((len(TARGETS), 2)))
    first, second = (fit_forest(examples, 0, 10, feature_fraction=1) for _ in range(2))
    assert ((odds(first, FEATURES) > 0) == TARGETS).mean() > 0.95
    assert all(map(np.array_equal, first, second))


@pytest.mark.parametrize("way", [ALONE, TOGETHER])
def test_a_trial_scores_what_users_get(way):
    texts = [case["text"] for case in CASES]
    results = langseam.track_many(texts) if way == TOGETHER else map(langseam.track, texts)
    expected = score(CASES, [result.spans for result in results])
    assert Trial("cases", CASES, way).score(DefaultTracker(None)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("part", "output"),
    [("word_classifier", MINORITY), ("language_classifier", PRESENT), ("phrase_classifier", IN_RIVAL)],
)
def test_the_examples_are_labelled_the_way_that_the_forests_answer(part, output):
    shipped = weights.shipped()
    ((_, found),) = fitting.gather_examples([Trial("cases", CASES)], current_model(), shipped, part)
    targets, answers = (
        found.targets[:, output],
        odds(getattr(shipped, part).forests[output], found.features) > 0,
    )
    assert min(answers[targets == 1].mean(), 1 - answers[targets == 0].mean()) > 0.6


def test_the_weights_are_numbers_and_feature_names_and_are_saved_as_they_were_loaded(tmp_path):
    stored = json.loads(weights.SHIPPED.read_bytes())
    groups = [group for each in stored.values() for group in each.get("forests", [each.get("shares", each)])]
    assert all(np.array(value).dtype.kind in "if" for group in groups for value in group.values())
    fitting.save(weights.shipped(), tmp_path / "weights.json")
    assert json.loads((tmp_path / "weights.json").read_bytes()) == stored


def test_weights_whose_review_features_are_not_those_of_the_code_are_refused(tmp_path):
    stored = json.loads(weights.SHIPPED.read_bytes())
    stored["review"]["renamed"] = stored["review"].pop("lead")
    (tmp_path / "weights.json").write_text(json.dumps(stored))
    with pytest.raises(FileError, match="differ in lead, renamed"):
        weights.load(tmp_path / "weights.json")


def test_the_review_prior_is_fitted_and_written_with_the_trackers_weights_unchanged(tmp_path, monkeypatch):
    path = Path(fitting.__file__).with_name("cases") / "more_cases.jsonl"
    monkeypatch.setattr(review_prior, "ReviewSet", lambda *_: ReviewSet(path))
    monkeypatch.setattr("sys.argv", ["review_prior", "sets", "--output", str(tmp_path / "weights.json")])
    review_prior.main()
    before, after = (json.loads(each.read_bytes()) for each in (weights.SHIPPED, tmp_path / "weights.json"))
    old, new = before.pop("review"), after.pop("review")
    assert after == before
    assert new != old and new.keys() == old.keys() and new["impossibility"] == old["impossibility"]
    assert new["lead"] > 0  # a rival that fits the word better is likelier


def test_training_imports_nothing_from_the_benchmarks_or_the_tests():
    for path in Path(fitting.__file__).parent.rglob("*.py"):
        assert not re.search(r"^\s*(from|import) (benchmarks|tests)\b", path.read_text("utf-8"), re.MULTILINE)


def test_folders_of_sets_that_are_not_fitted_to_are_passed_over(tmp_path):
    for kind in ("web", "kinds"):
        (tmp_path / kind).mkdir()
        (tmp_path / kind / "en.jsonl.xz").write_bytes(lzma.compress(json.dumps(CASES[0]).encode()))
    assert [trial.name for trial in labelled(tmp_path, 0)] == ["web/en"]
