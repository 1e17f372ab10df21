"""Redraws the SDWE paper's figures and the mixture study, and tabulates what they measure."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from langseam.experiments.csv_export import write_csv
from langseam.experiments.drawing import draw, save_picture
from langseam.experiments.outcome import Outcome
from langseam.experiments.registry import EXPERIMENTS, MIXTURE, SWITCHING
from langseam.formats.exporting import make_folder

PATHS = 40  # errors vary with the source's random path of distributions, so results.csv averages over many


def _result_rows(name: str, outcome: Outcome) -> Iterator[tuple[object, ...]]:
    if name not in SWITCHING:
        yield from ((name, *measure, "") for measure in outcome.measures)
        return
    values = np.array(
        [[measure.value for measure in SWITCHING[name].run(seed=seed).measures] for seed in range(PATHS)]
    )
    errors = values.std(axis=0, ddof=1) / np.sqrt(PATHS)
    for measure, mean, error in zip(outcome.measures, values.mean(axis=0), errors, strict=True):
        yield name, measure.subject, measure.name, mean, error


def reproduce(folder: Path) -> list[Path]:
    """Writes figure-03.png to figure-13.png, mixture.png and results.csv in `folder`. Returns their paths."""
    make_folder(folder)
    outcomes = {name: experiment.run() for name, experiment in EXPERIMENTS.items()}
    pictures = {
        name: (EXPERIMENTS[name].title, outcomes[name].panels) for name in outcomes if name not in MIXTURE
    }
    study = [panel for name in MIXTURE for panel in outcomes[name].panels]
    pictures["mixture"] = "The mixture of Markov chains", study
    written = []
    for name, (title, panels) in pictures.items():
        written.append(folder / f"{name}.png")
        save_picture(draw(title, panels), written[-1])
    written.append(folder / "results.csv")
    rows = [row for name, outcome in outcomes.items() for row in _result_rows(name, outcome)]
    write_csv(written[-1], ("experiment", "subject", "measure", "value", "standard_error"), rows)
    return written
