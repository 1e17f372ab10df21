"""Refits the default tracker's weights: `python -m training SETS TRAINING_FOLDER`.

The review's prior is kept as it is. Refit it afterwards, with `python -m training.review_prior`.
"""

import argparse
from pathlib import Path

import numpy as np

from langseam import weights as stored
from langseam.profiles.current import current_model

from . import fitting, trials, unknown_languages
from .markdown_tables import heading, row
from .metrics import FITTED_CASES, read_cases
from .synthetic import SyntheticText
from .trials import ALONE, TOGETHER, TOLD, Trial

_FOLDS = 4  # groups of language pairs, each left out in turn while the parameters are searched
_STEPS = (0.3, 0.15)  # the relative step of each sweep over the parameters, in turn


def main() -> None:
    """Fits the two classifiers and the parameters in turn, saves them, and prints the held-out scores."""
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("sets", type=Path, help="the labelled sets, as KIND/NAME.jsonl.xz")
    parser.add_argument("training_folder", type=Path, help="the text that the profiles were built from")
    parser.add_argument(
        "--sweeps", type=int, default=2, help="passes over the parameters; 0 refits only the forests"
    )
    parser.add_argument("--output", type=Path, default=stored.SHIPPED)
    parser.add_argument(
        "--left-out",
        type=Path,
        help="a folder in which to save, for each mixed set, weights fitted without its pair",
    )
    options = parser.parse_args()

    model, weights = current_model(), stored.shipped()
    if any(profile.taught for profile in model.profiles.values()):
        parser.error("taught languages would take part: point LANGSEAM_HOME at an empty folder")
    labelled = trials.labelled(options.sets, 0)
    mixed = [trial for trial in labelled if trial.name.startswith("mixed/")]
    generator = SyntheticText(options.training_folder, model, 0, labelled)
    synthetic = generator.trials()
    cases = Trial("cases", [case for name in FITTED_CASES for case in read_cases(name)], ALONE, 40)
    everything = [*labelled, *synthetic, cases]

    news = [
        each
        for trial in labelled
        if trial.name in unknown_languages.NEWS and trial.way == ALONE
        for each in trial.documents
    ]
    unknown = unknown_languages.trials(options.training_folder, generator, news, weights.scoring)

    for sweep in range(options.sweeps + 1):
        word_examples = fitting.gather_examples(everything, model, weights, for_languages=False)
        weights = weights._replace(word_classifier=fitting.fit_word_classifier(word_examples))
        language_examples = fitting.gather_examples(
            [*everything, *unknown], model, weights, for_languages=True
        )
        weights = weights._replace(language_classifier=fitting.fit_language_classifier(language_examples))
        if sweep < options.sweeps:  # the parameters should suit a pair that the forests have not seen
            blind, step = (
                fitting.fit_without_each_pair(word_examples, language_examples, mixed, _FOLDS),
                _STEPS[sweep % len(_STEPS)],
            )
            weights = fitting.fit_parameters(fitting.sample_trials(everything), model, weights, blind, step)
    fitting.save(weights, options.output)

    heading("Set, with its pair left out of the fit", *(way.title() for way in (TOGETHER, TOLD, ALONE)))
    table: dict[str, list] = {}
    blind = fitting.fit_without_each_pair(
        word_examples, language_examples, mixed, len({trial.pair for trial in mixed})
    )
    if options.left_out:
        options.left_out.mkdir(exist_ok=True)
        for name, forests in blind.items():
            fitting.save(weights._replace(**forests), options.left_out / f"{Path(name).name}.json")
    for trial, tracker in fitting.make_trackers(mixed, model, weights, blind):
        table.setdefault(trial.name, []).append(trial.score(tracker)[:2])
    table["Mean"] = np.mean([*table.values()], axis=0).tolist()
    for name, scores in table.items():
        row(name.removeprefix("mixed/"), *(f"{error:.2f} / {f1:.1f}" for error, f1 in scores))


if __name__ == "__main__":
    main()
