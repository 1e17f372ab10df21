"""Refits every number of the default tracker: `python -m training SETS TRAINING_FOLDER`."""

import argparse
from pathlib import Path

import numpy as np
from benchmarks.report import heading, row
from benchmarks.scoring import read

from langseam import weights as stored
from langseam.profiles.current import current_model

from . import fitting, left_out, trials
from .trials import ALONE, TOGETHER, TOLD, Trial
from .woven import Loom

_CASES = ("cases.jsonl", "more_cases.jsonl", "cases-2.jsonl")
_TESTS = Path(__file__).parents[1] / "tests"
_FOLDS = 4
_STEPS = (0.3, 0.15)  # of the sweeps over the numbers, in turn


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("sets", type=Path, help="the labelled sets, as KIND/NAME.jsonl.xz")
    parser.add_argument("folder", type=Path, help="the text that the profiles were built from")
    parser.add_argument("--sweeps", type=int, default=2, help="over the numbers; 0 refits only the forests")
    parser.add_argument("--output", type=Path, default=stored.SHIPPED)
    parser.add_argument("--left-out", type=Path, help="a folder for the weights without each set's pair")
    given = parser.parse_args()

    model, weights = current_model(), stored.shipped()
    if any(profile.taught for profile in model.profiles.values()):
        parser.error("taught languages would take part: point LANGSEAM_HOME at an empty folder")
    labelled = trials.labelled(given.sets, 0)
    mixed = [trial for trial in labelled if trial.name.startswith("mixed/")]
    loom = Loom(given.folder, model, 0, labelled)
    woven = loom.trials()
    cases = Trial("cases", [case for name in _CASES for case in read(_TESTS / name)], ALONE, 40)
    everything = [*labelled, *woven, cases]

    news = [
        each
        for trial in labelled
        if trial.name in left_out.NEWS and trial.way == ALONE
        for each in trial.documents
    ]
    unknown = left_out.trials(given.folder, loom, news, weights.scoring)

    for sweep in range(given.sweeps + 1):
        doubts = fitting.gather(everything, model, weights, of_members=False)
        weights = weights._replace(labeller=fitting.fit_labeller(doubts))
        members = fitting.gather([*everything, *unknown], model, weights, of_members=True)
        weights = weights._replace(rater=fitting.fit_rater(members))
        if sweep < given.sweeps:  # the numbers should suit a pair that the forests have not seen
            blind, step = fitting.blind_forests(doubts, members, mixed, _FOLDS), _STEPS[sweep % len(_STEPS)]
            weights = fitting.fit_numbers(fitting.thinned(everything), model, weights, blind, step)
    fitting.save(weights, given.output)

    heading("Set, with its pair left out of the fit", *(way.title() for way in (TOGETHER, TOLD, ALONE)))
    table: dict[str, list] = {}
    blind = fitting.blind_forests(doubts, members, mixed, len({trial.pair for trial in mixed}))
    if given.left_out:
        given.left_out.mkdir(exist_ok=True)
        for name, forests in blind.items():
            fitting.save(weights._replace(**forests), given.left_out / f"{Path(name).name}.json")
    for trial, tracker in fitting.trackers(mixed, model, weights, blind):
        table.setdefault(trial.name, []).append(trial.score(tracker)[:2])
    table["Mean"] = np.mean([*table.values()], axis=0).tolist()
    for name, scores in table.items():
        row(name.removeprefix("mixed/"), *(f"{error:.2f} / {f1:.1f}" for error, f1 in scores))


main()
