"""The table of experiments, with the papers' parameters as defaults. It loads neither NumPy nor Numba."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from langseam.errors import SettingsError
from langseam.trackers.parameter_specs import Parameter

if TYPE_CHECKING:
    from langseam.experiments.outcome import Outcome


@dataclass(frozen=True)
class Experiment:
    """An experiment's description and parameters. `claim` says what it is meant to show."""

    title: str
    claim: str
    function: str  # "module:function" in this package, imported on first use
    parameters: tuple[Parameter, ...]
    fixed: Mapping[str, int] = field(default_factory=dict)  # arguments that the user cannot change

    def run(self, **changes: object) -> "Outcome":
        """Runs the experiment. `changes` gives parameters by name, and the others take their defaults."""
        values = {each.name: each.validate(changes.pop(each.name, each.default)) for each in self.parameters}
        if changes:
            raise SettingsError(f"this experiment has no {min(changes)!r}: it takes {', '.join(values)}")
        outcome: Outcome = resolve_name(f"{__package__}.{self.function}")(**self.fixed, **values)
        return outcome


_RESOLUTION = Parameter(
    "resolution", "Resolution N", "The SDWE's number of steps. Higher is slower and steadier.", 10, (2, 200)
)
_WIDTH = Parameter("width", "Window w", "How many recent symbols the window estimate counts.", 32, (1, 400))
_RETENTION = Parameter(
    "retention", "Retention λ", "The share of the past that is kept at each step.", 0.99, (0.5, 0.9999)
)
_PERIOD = Parameter("period", "Period", "The number of steps between switches.", 400, (5, 1000))
_RUNS = Parameter("runs", "Runs", "How many independent runs are averaged.", 1000, (1, 10_000))
_LENGTH = Parameter("length", "Symbols", "The length of the stream.", 20_000, (200, 200_000))
_SEED = Parameter("seed", "Seed", "Another seed gives another source and other random draws.", 0, (0, 9999))


def _switching_experiment(
    number: int, alphabet: int, n: int, rival: float, period: int, claim: str
) -> Experiment:
    """Returns the experiment for figure `number`. `rival` is a window's width, or if below 1 an SLWE's λ."""
    rival_parameter, name = (_WIDTH, "a window") if rival >= 1 else (_RETENTION, "the SLWE")
    defaults = {_RESOLUTION: n, rival_parameter: rival, _PERIOD: period, _RUNS: 1000, _SEED: number}
    return Experiment(
        f"Figure {number}: SDWE against {name}, {alphabet} symbols",
        f"The paper: {claim} Lag error is the error of the mean over runs; run error is that of one run.",
        "switching:run_switching",
        tuple(replace(parameter, default=default) for parameter, default in defaults.items()),
        {"alphabet": alphabet},
    )


SWITCHING = {
    f"figure-{row[0]:02}": _switching_experiment(*row)
    for row in (
        (3, 2, 6, 32, 50, "the window follows, but more slowly and less accurately."),
        (4, 2, 8, 57, 50, "the window is good in the first period only."),
        (5, 2, 6, 32, 200, "the SDWE reacts first; the window is steadier after about 40 steps."),
        (6, 2, 8, 57, 200, "the SDWE reacts first, and suits fast change."),
        (7, 3, 6, 67, 50, "the SDWE is faster, except in the first period."),
        (8, 3, 12, 34, 50, "the SDWE is faster; a larger N is slower and steadier."),
        (9, 2, 8, 0.938, 50, "the SDWE is much faster."),
        (10, 2, 12, 0.9623, 50, "the SDWE is much faster."),
        (11, 3, 12, 0.931, 50, "the SDWE is faster and more accurate."),
        (12, 3, 9, 0.942, 50, "the SDWE is faster and more accurate."),
    )
}
NEWS = {
    "figure-13": Experiment(
        "Figure 13: bits of English and Arabic news",
        "The paper: English settles near 0.9 and Arabic near 0.5, more smoothly as N grows."
        " Those levels do not reproduce; the top bit alone does tell the two apart.",
        "news:run_news",
        (_RESOLUTION, _RUNS, _SEED),
    )
}
MIXTURE = {
    "mixture-recovery": Experiment(
        "Mixture: recovery of the source",
        "The weights should find the lags, and the external variable, that drive the source.",
        "mixture:run_recovery",
        (_LENGTH, _SEED),
    ),
    "mixture-projections": Experiment(
        "Mixture: the three projections",
        "Quasi-Bayes takes uncertain assignments as certain, so it is slow to give up a useless lag.",
        "mixture:run_projections",
        (_LENGTH, _SEED),
    ),
    "mixture-forgetting": Experiment(
        "Mixture: forgetting across a switch",
        "Forgetting lets the model follow a switch. The data-dependent rule forgets faster just after one.",
        "mixture:run_forgetting",
        (_RETENTION, _PERIOD, replace(_RUNS, default=50, limits=(1, 1000)), _SEED),
    ),
    "mixture-orders": Experiment(
        "Mixture: against a full chain",
        "A mixture grows in step with the order. A full chain grows exponentially, and soon cannot learn.",
        "mixture:run_orders",
        (replace(_LENGTH, default=10_000), _SEED),
    ),
}
EXPERIMENTS = SWITCHING | NEWS | MIXTURE
