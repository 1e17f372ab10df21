"""Fits a forest with LightGBM, and converts its trees to the complete trees that the tracker runs."""

import lightgbm
import numpy as np

from langseam.weights import DEPTH, FORKS, LEAF_STEPS, Forest

from .examples import Examples

_DRAWS = 400_000  # examples are drawn this many times, in proportion to their weights
_SETTINGS = {
    "objective": "binary",
    "boost_from_average": False,
    "max_depth": DEPTH,
    "num_leaves": FORKS + 1,
    "learning_rate": 0.15,
    "feature_fraction": 0.5,
    "min_data_in_leaf": 40,
    "lambda_l2": 5,
    "max_bin": 63,
    "deterministic": True,
    "num_threads": 1,
    "verbose": -1,
}


def _lay_out(node: dict, place: int, tree: Forest) -> None:
    """Writes a LightGBM node and its subtree at `place`. A shallow leaf is copied to all leaves below it."""
    if place >= FORKS:
        tree.leaves[place - FORKS] = np.clip(round(LEAF_STEPS * node["leaf_value"]), -127, 127)
        return
    tree.features[place], tree.thresholds[place] = node.get("split_feature", 0), int(node.get("threshold", 0))
    for side, name in enumerate(("left_child", "right_child"), 1):
        _lay_out(node.get(name, node), 2 * place + side, tree)


def empty_forest(trees: int) -> Forest:
    """Returns a forest of so many `trees` whose leaves are all 0."""
    return Forest(*np.zeros((2, trees, FORKS), np.uint8), np.zeros((trees, FORKS + 1), np.int8))


def as_forest(booster: lightgbm.Booster, trees: int) -> Forest:
    """Returns the `booster` as a forest of so many `trees`. Any that it lacks have leaves of 0."""
    forest = empty_forest(trees)
    for number, tree in enumerate(booster.dump_model()["tree_info"]):
        _lay_out(tree["tree_structure"], 0, Forest(*(array[number] for array in forest)))
    return forest


def fit_forest(examples: Examples, output: int, trees: int, **settings: object) -> Forest:
    """Fits a forest to one output of a classifier. The same examples give the same forest.

    Args:
        examples: The training examples.
        output: The column of their targets to learn.
        trees: The number of trees.
        settings: LightGBM parameters that replace the defaults.
    """
    known = examples.select(~np.isnan(examples.targets[:, output]))
    drawn = np.random.default_rng(0).choice(len(known.weights), _DRAWS, p=known.weights / known.weights.sum())
    rows, counts = np.unique(drawn, return_counts=True)
    data = lightgbm.Dataset(known.features[rows], known.targets[rows, output], weight=counts)
    return as_forest(lightgbm.train(_SETTINGS | settings, data, trees), trees)
