"""Fits a network: first a logistic regression, then hidden layers for what that leaves, by AdamW."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from langseam.weights import Network

from .examples import Examples

_BATCH, _RATE = 512, 0.006
_SAMPLED, _RIDGE, _NEWTON_STEPS = 100_000, 1e-4, 8


def _chances(odds: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(odds / 2)


def _logistic(features: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """A row of weights for each column of `targets`, with the bias last."""
    inputs = np.column_stack([features, np.ones(len(features), np.float32)])
    rows = np.zeros((targets.shape[1], inputs.shape[1]), np.float32)
    for row, target in zip(rows, targets.T, strict=True):
        for _ in range(_NEWTON_STEPS):
            chances = _chances(inputs @ row)
            curvature = (inputs.T * (chances * (1 - chances))) @ inputs / len(inputs) + _RIDGE * np.eye(
                len(row)
            )
            row -= np.linalg.solve(curvature, inputs.T @ (chances - target) / len(inputs) + _RIDGE * row)
    return rows


def fit_network(
    examples: Examples,
    hidden: tuple[int, int],
    steps: int,
    decay: float,
    blurred: Sequence[int] = (),
    blur: float = 0,
) -> Network:
    """The hidden layers see the `blurred` features through noise, so as not to learn a text by heart."""
    chance, shares = np.random.default_rng(0), examples.weights / examples.weights.sum()
    targets, sample = examples.targets.astype(np.float32), chance.choice(len(shares), _SAMPLED, p=shares)
    linear = _logistic(examples.features[sample], targets[sample])
    odds = examples.features @ linear[:, :-1].T + linear[:, -1]
    mean, spread = examples.features.mean(axis=0), examples.features.std(axis=0).clip(0.25)
    features = (examples.features - mean) / spread
    noise = np.zeros((16 * _BATCH, len(mean)), np.float32)
    noise[:, [*blurred]] = chance.normal(0, blur, (len(noise), len(blurred)))

    parts = []
    for inputs, outputs in pairwise((len(mean), *hidden, targets.shape[1])):
        parts += [
            chance.normal(0, inputs**-0.5, (outputs, inputs)).astype(np.float32),
            np.zeros(outputs, np.float32),
        ]
    parts[4] /= 10
    momenta, squares = ([np.zeros_like(part) for part in parts] for _ in range(2))
    for step, batch in enumerate(chance.choice(len(shares), (steps, _BATCH), p=shares), 1):
        layers = [features[batch] + noise[chance.integers(15 * _BATCH) :][:_BATCH]]
        for matrix, bias in zip(parts[:4:2], parts[1:4:2], strict=True):
            layers.append(np.maximum(layers[-1] @ matrix.T + bias, 0))
        error = (_chances(layers[-1] @ parts[4].T + parts[5] + odds[batch]) - targets[batch]) / _BATCH
        gradients = []
        for depth in (2, 1, 0):
            gradients[:0] = error.T @ layers[depth], error.sum(axis=0)
            error = (error @ parts[2 * depth]) * (layers[depth] > 0) if depth else error
        rate = _RATE * min(step / 200, 0.5 + 0.5 * math.cos(math.pi * step / steps))
        for part, gradient, momentum, square in zip(parts, gradients, momenta, squares, strict=True):
            momentum += 0.1 * (gradient - momentum)
            square += max(0.005, 1 / step) * (gradient**2 + 1e-20 - square)
            part -= rate * (momentum / (np.sqrt(square) + 1e-7) + decay * part * (part.ndim == 2))
    parts[0] /= spread
    parts[1] -= parts[0] @ mean
    parts[5] += linear[:, -1]
    return Network(*(part.round(4) for part in (*parts, linear[:, :-1])))
