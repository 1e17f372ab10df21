"""Refits the review's prior, and writes it to the `review` section of the weights.

    python -m training.review_prior SETS [--left-out FOLDER] [--output FILE]

Run it after each refit of the tracker, whose errors the prior describes. With `--left-out`, it learns from
the errors that the tracker makes on a pair of languages that it was not fitted to.
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from langseam import weights
from langseam.profiles.hash_table import STEPS
from langseam.weights import ReviewPrior

from . import fitting
from .review_set import TUNED, ReviewSet

_SETS = (
    *(f"mixed/{name}" for name in TUNED),
    *("real/novel-en-fr", "real/novels-es", "real/parliament-ca-es", "real/speech-en-es"),
)
_RIVALS = 3  # a set's commonest languages are its rivals...
_FEW_WORDS = 50  # ...if they have more words than this
_PENALTY = 2  # the strength of the L2 penalty
_NEWTON_STEPS = 15


def _examples(labelled: ReviewSet) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Yields, for each rival, the features of some words, whether the rival is right, and their weights.

    The words are those where either the rival or the tracker's guess is right.
    """
    features = labelled.start_review()._features
    labels = np.full(labelled.starts[-1], -1)
    for start, end, tag in labelled.whole["spans"]:
        labels[start:end] = features.language_number(tag)
    labels, guesses = labels[features.starts], features.guesses.languages
    counts = Counter(labels[labels >= 0].tolist())
    common = [language for language, count in counts.most_common(_RIVALS) if count > _FEW_WORDS]
    rivals = features.rivals(common)
    # Without this, the sets with the most errors would decide the fit.
    weight = (np.sum((labels >= 0) & (labels != guesses)) + 30) ** -0.5
    for language in common:
        kept = (guesses != language) & ((labels == language) | (labels == guesses))
        table = rivals.features[rivals.tables[rivals.indices[language]], : len(ReviewPrior._fields)]
        yield table[:, kept].T / STEPS, labels[kept] == language, np.full(kept.sum(), weight)


def fit_prior(sets: Iterable[ReviewSet], present: ReviewPrior) -> ReviewPrior:
    """Fits a logistic regression, by Newton's method, of whether a rival is right and the guess wrong.

    Args:
        sets: The labelled sets to learn from.
        present: The prior until now. Its `impossibility` is kept: sets in one script cannot fit that.
    """
    examples = (each for labelled in sets for each in _examples(labelled))
    x, y, weight = map(np.concatenate, zip(*examples, strict=True))
    slopes, penalty = np.zeros(x.shape[1]), _PENALTY * np.eye(x.shape[1])
    for _ in range(_NEWTON_STEPS):
        predicted = 1 / (1 + np.exp(-x @ slopes))
        gradient = x.T @ (weight * (predicted - y)) + penalty @ slopes
        slopes -= np.linalg.solve((x.T * weight * predicted * (1 - predicted)) @ x + penalty, gradient)
    return ReviewPrior(*slopes.round(2).tolist())._replace(impossibility=present.impossibility)


def main() -> None:
    """Fits the prior, saves it with the rest of the shipped weights, and prints it."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", type=Path, help="the labelled sets, as KIND/NAME.jsonl.xz")
    parser.add_argument("--left-out", type=Path, help="the folder that `python -m training` filled")
    parser.add_argument("--output", type=Path, default=weights.SHIPPED)
    options = parser.parse_args()
    shipped = weights.shipped()
    sets = (ReviewSet(options.sets / f"{name}.jsonl.xz", options.left_out) for name in _SETS)
    prior = fit_prior(sets, shipped.review)
    fitting.save(shipped._replace(review=prior), options.output)
    for name, value in prior._asdict().items():
        print(f"review.{name} = {value}")


if __name__ == "__main__":
    main()
