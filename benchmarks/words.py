"""Measures the word-level result: single foreign words, claimed kinds, confidence and sensitivity.

    python -m benchmarks.words SETS TRAINING_FOLDER LEFT_OUT

LEFT_OUT holds the weights that `python -m training --left-out` saved. The kinds claimed in `web/` are listed
on standard error, to be read.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
from training import trials
from training.markdown_tables import heading, row
from training.metrics import judged_letters, pooled
from training.synthetic import SyntheticText, document
from training.trials import ALONE, TOGETHER, TOLD, Trial
from training.word_kinds import words_of

import langseam
from langseam import weights
from langseam.profiles.current import current_model
from langseam.trackers.default.tracker import DefaultTracker

# No labelled corpus has these pairs. The first language is the host.
PAIRS = "de-en id-en tl-en nl-en sw-en pt-en vi-en gn-es eu-es qu-es ht-fr wo-fr kk-ru et-fi"
LINES, INSERTIONS_PER_WORD = 300, 0.06
ONLY_SINGLE_WORDS = (1, 0, 0, 0)
BANDS = ((0, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 0.99), (0.99, 1))


def print_single_words(generator: SyntheticText) -> None:
    """Prints how many are found of the single foreign words that the `generator` puts into lines."""
    heading("Pair", "Found, %", "Host's letters switched, %", 'With `loans="origin"`')
    table = []
    for host, guest in (pair.split("-") for pair in PAIRS.split()):
        lines = (
            generator.mixed_line(host, guest, INSERTIONS_PER_WORD, shares=ONLY_SINGLE_WORDS)
            for _ in range(LINES)
        )
        documents, figures = [*map(document, lines)], []
        for loans in ("host", "origin"):
            results = langseam.track_many((each["text"] for each in documents), loans=loans)
            letters = (
                judged_letters(each, result.spans)[1:]
                for each, result in zip(documents, results, strict=True)
            )
            is_guest, is_called_so = (
                np.concatenate(each) == pooled(guest).encode() for each in zip(*letters, strict=True)
            )
            figures += 100 * is_called_so[is_guest].mean(), 100 * is_called_so[~is_guest].mean()
        table.append(figures)
        row(
            f"{host}-{guest}", f"{figures[0]:.0f}", f"{figures[1]:.1f}", "{:.0f}; {:.1f}".format(*figures[2:])
        )
    means = np.mean(table, axis=0)
    row("Mean", f"{means[0]:.0f}", f"{means[1]:.1f}", "{:.0f}; {:.1f}".format(*means[2:]))


def print_claims(web: list[Trial]) -> None:
    """Prints how many loans and mixed words are claimed in each of the one-language sets `web`."""
    heading("Per 10,000 words", "Loans", "Mixed words")
    for trial in web:
        found = [
            (word.kind, f"{each['text'][word.start : word.end]} ({word.origin})")
            for each, words in zip(trial.documents, words_of(trial, DefaultTracker(None)), strict=True)
            for word in words
        ]
        counts = Counter(kind for kind, _ in found)
        row(trial.name, *(f"{1e4 * counts[kind] / len(found):.0f}" for kind in ("loan", "mixed")))
        for kind in ("loan", "mixed"):
            print(trial.name, kind, *sorted({word for own, word in found if own == kind}), file=sys.stderr)


def _outcomes(trial: Trial, tracker: DefaultTracker) -> list[tuple[float, bool]]:
    """Returns the confidence of each labelled word of the `trial`, and whether its language is right."""
    return [
        (word.confidence, truth == trials.language_number(word.language))
        for offset, words in zip(trial.starts.tolist(), words_of(trial, tracker), strict=False)
        for word in words
        if (truth := trial.truth[offset + word.start])
    ]


def print_calibration(blind: list[tuple[Trial, weights.Weights]], others: list[Trial]) -> None:
    """Prints how often words are right by their confidence, in the `blind` mixed sets and in the `others`."""
    heading("Word's confidence", "Words in `mixed/`", "Right, %", "Words in the other sets", "Right, %")
    groups = (
        [each for trial, fitted in blind for each in _outcomes(trial, DefaultTracker(None, fitted=fitted))],
        [each for trial in others for each in _outcomes(trial, DefaultTracker(None))],
    )
    for low, high in BANDS:
        chosen = [found[(low <= found[:, 0]) & (found[:, 0] < high), 1] for found in map(np.array, groups)]
        row(f"{low} to {high}", *(f"{len(right):,} | {100 * right.mean():.1f}" for right in chosen))


def print_sensitivity(blind: list[tuple[Trial, weights.Weights]]) -> None:
    """Prints the mean scores of the `blind` mixed sets, each with its weights, at several sensitivities."""
    heading("Sensitivity", "Together", "Told", "Alone")
    for sensitivity in (0.1, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9):
        cells = []
        for way in (TOGETHER, TOLD, ALONE):
            scores = [
                trial.score(DefaultTracker(trial.named, sensitivity=sensitivity, fitted=fitted))
                for trial, fitted in blind
                if trial.way == way
            ]
            cells.append("{:.2f} / {:.1f}".format(*np.mean(scores, axis=0)))
        row(sensitivity, *cells)


def main(sets: Path, training_folder: Path, left_out: Path) -> None:
    """Prints all the tables, from the odd halves of the `sets` and the `training_folder`'s kept-back lines.

    The mixed sets are tracked with the weights in `left_out`.
    """
    odd = trials.labelled(sets, 1)
    mixed = [trial for trial in odd if trial.name.startswith("mixed/")]
    blind = [(trial, weights.load(left_out / f"{Path(trial.name).name}.json")) for trial in mixed]
    print_single_words(SyntheticText(training_folder, current_model(), 1, odd))
    print_claims([trial for trial in odd if trial.name.startswith("web/") and trial.way == TOGETHER])
    others = [trial for trial in odd if trial not in mixed and trial.way == ALONE]
    print_calibration([each for each in blind if each[0].way == TOGETHER], others)
    print_sensitivity(blind)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
