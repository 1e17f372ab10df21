"""Fits a logistic regression by Newton's method."""

import numpy as np

from .examples import Examples

_ROUNDS = 30


def fit_logistic(examples: Examples) -> list[float]:
    """Returns a coefficient for each feature of the `examples`, with a standard normal prior on each."""
    features, targets, weights = examples.features.astype(float), examples.targets[:, 0], examples.weights
    coefficients = np.zeros(features.shape[1])
    for _ in range(_ROUNDS):
        probs = 1 / (1 + np.exp(-features @ coefficients))
        curvature = (features.T * (weights * probs * (1 - probs))) @ features + np.eye(len(coefficients))
        coefficients += np.linalg.solve(curvature, features.T @ (weights * (targets - probs)) - coefficients)
    return coefficients.round(3).tolist()
