"""Refits the default tracker's weights: `python -m training SETS TRAINING_FOLDER`.

The fit starts from `starting_values.toml`. Fit the review's prior afterwards, with
`python -m training.review_prior`.
"""

import argparse
from pathlib import Path

import numpy as np

from langseam import weights as stored
from langseam.profiles.building import corpus
from langseam.profiles.current import current_model
from langseam.profiles.model import Model

from . import books, fitting, synthetic_pages, trials, unknown_languages, word_kinds
from .markdown_tables import heading, row
from .metrics import FITTED_CASES, read_cases
from .synthetic import SyntheticText
from .trials import ALONE, BOOKS, TOGETHER, TOLD, Trial

_FOLDS = 4  # groups of language pairs, each left out in turn while the parameters are searched
_STEPS = (0.3, 0.15)  # the relative step of each sweep over the parameters, in turn
_CASE_WEIGHT = 40


def make_trials(sets: Path, training_folder: Path, model: Model, scoring: stored.Scoring) -> list[Trial]:
    """Returns all that the tracker is fitted to.

    Args:
        sets: The folder of the labelled sets.
        training_folder: The text that the profiles were built from.
        model: The profiles.
        scoring: The numbers to score words with, where languages are left out.
    """
    labelled = trials.labelled(sets, 0)
    generator = SyntheticText(training_folder, model, 0, labelled)
    news = [
        each
        for trial in labelled
        if trial.name in unknown_languages.NEWS and trial.way == ALONE
        for each in trial.documents
    ]
    return [
        *labelled,
        *generator.trials(),
        *synthetic_pages.trials(generator, corpus.read_name_lists(training_folder).values()),
        *books.trials(sets),
        Trial("cases", [case for name in FITTED_CASES for case in read_cases(name)], ALONE, _CASE_WEIGHT),
        *unknown_languages.trials(training_folder, generator, news, scoring),
    ]


def print_pairs(mixed: list[Trial], model: Model, weights: stored.Weights, blind: fitting.Blind) -> None:
    """Prints the scores of the `mixed` sets, by the `model` and `weights` with their `blind` classifiers."""
    heading("Set, with its pair left out of the fit", *(way.title() for way in (TOGETHER, TOLD, ALONE)))
    table: dict[str, list] = {}
    for trial, tracker in fitting.make_trackers(mixed, model, weights, blind):
        table.setdefault(trial.name, []).append(trial.score(tracker)[:2])
    table["Mean"] = np.mean([*table.values()], axis=0).tolist()
    for name, scores in table.items():
        row(name.removeprefix("mixed/"), *(f"{error:.2f} / {f1:.1f}" for error, f1 in scores))


def main() -> None:
    """Fits the classifiers and the parameters in turn, saves them, and prints the held-out scores."""
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("sets", type=Path, help="the labelled sets, as KIND/NAME.jsonl.xz")
    parser.add_argument("training_folder", type=Path, help="the text that the profiles were built from")
    parser.add_argument(
        "--sweeps", type=int, default=0, help="passes over the parameters; 0 fits only the forests"
    )
    parser.add_argument("--output", type=Path, default=stored.SHIPPED)
    parser.add_argument(
        "--left-out",
        type=Path,
        help="a folder in which to save, for each mixed set, weights fitted without its pair",
    )
    options = parser.parse_args()

    model, weights = current_model(), fitting.starting_weights()
    if any(profile.taught for profile in model.profiles.values()):
        parser.error("taught languages would take part: point LANGSEAM_HOME at an empty folder")
    everything = make_trials(options.sets, options.training_folder, model, weights.scoring)
    mixed = [trial for trial in everything if trial.name.startswith("mixed/")]
    shares = books.quoted_shares(
        trial.documents[0]
        for trial in everything
        if trial.name == BOOKS and "boundaries" in trial.documents[0]
    )
    weights = weights._replace(quoted=stored.QuotedLanguages(shares))

    # Each classifier's examples depend a little on the others, so a quick first round gives them a start.
    sample = fitting.sample_trials(everything)
    weights, _ = fitting.fit_classifiers(sample, model, weights)
    for sweep in range(options.sweeps + 1):
        weights, examples = fitting.fit_classifiers(everything, model, weights)
        if sweep < options.sweeps:  # the parameters should suit a pair that the forests have not seen
            blind = fitting.fit_without_each_pair(examples, mixed, _FOLDS)
            weights = fitting.fit_parameters(sample, model, weights, blind, _STEPS[sweep % len(_STEPS)])
    blind = fitting.fit_without_each_pair(examples, mixed, len({trial.pair for trial in mixed}))
    weights, blind = word_kinds.fit_loans(options.sets, model, weights, blind)
    generator = SyntheticText(options.training_folder, model, 0, trials.labelled(options.sets, 0))
    weights = word_kinds.fit_names_and_mixed_words(options.sets, generator, model, weights, blind)
    fitting.save(weights, options.output)

    if options.left_out:
        options.left_out.mkdir(exist_ok=True)
        for name, forests in blind.items():
            fitting.save(weights._replace(**forests), options.left_out / f"{Path(name).name}.json")
    print_pairs(mixed, model, weights, blind)


if __name__ == "__main__":
    main()
