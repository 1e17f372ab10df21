import json
from pathlib import Path

import numpy as np
import pytest
from scoring import read, score
from training import fitting
from training.examples import Examples
from training.networks import fit_network
from training.trials import ALONE, TOGETHER, Trial

import langseam
from langseam import weights
from langseam.profiles.current import current_model
from langseam.trackers.default.tracker import DefaultTracker

CASES = read(Path(__file__).parent / "unseen_cases.jsonl")


def odds(network, features):
    hidden = np.maximum(features @ network.first.T + network.first_bias, 0)
    hidden = np.maximum(hidden @ network.second.T + network.second_bias, 0)
    return hidden @ network.last.T + network.last_bias + features @ network.direct.T


def test_a_network_learns_what_no_line_can_and_the_same_way_twice():
    features = np.random.default_rng(1).normal(3, 2, (4000, 3)).astype(np.float32)
    targets = (features[:, :1] > 3) ^ (features[:, 1:2] > 3)
    examples = Examples(features, targets, np.ones(len(targets)), np.zeros((len(targets), 2)))
    first, second = (fit_network(examples, (8, 8), 800, 0.01) for _ in range(2))
    assert ((odds(first, features) > 0) == targets).mean() > 0.95
    assert all(map(np.array_equal, first, second))


@pytest.mark.parametrize("way", [ALONE, TOGETHER])
def test_a_trial_scores_what_users_get(way):
    texts = [case["text"] for case in CASES]
    results = langseam.track_many(texts) if way == TOGETHER else map(langseam.track, texts)
    expected = score(CASES, [result.spans for result in results])
    assert Trial("cases", CASES, way).score(DefaultTracker(None)) == pytest.approx(expected)


def test_the_examples_are_labelled_the_way_that_the_labeller_answers():
    shipped = weights.shipped()
    ((_, found),) = fitting.gather([Trial("cases", CASES)], current_model(), shipped, of_runs=False)
    assert 0.1 < found.targets.mean() < 0.9
    assert ((odds(shipped.labeller, found.features) > 0) == found.targets).mean() > 0.8


def test_the_weights_are_numbers_alone_and_are_saved_as_they_were_loaded(tmp_path):
    stored = json.loads(weights.SHIPPED.read_bytes())
    assert all(np.array(value).dtype == float for group in stored.values() for value in group.values())
    fitting.save(weights.shipped(), tmp_path / "weights.json")
    assert json.loads((tmp_path / "weights.json").read_bytes()) == stored
