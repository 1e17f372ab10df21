"""The table of experiments, with the papers' parameters as defaults. It loads neither NumPy nor Numba."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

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


class _Figure(NamedTuple):
    """One of the SDWE paper's figures 3 to 12."""

    number: int
    alphabet: int
    resolution: int
    rival: float  # a window's width, or if below 1 an SLWE's λ
    period: int
    title: str  # what the SDWE is set against
    difference: str  # from the figure that is most like it
    claim: str


def _switching_experiment(figure: _Figure) -> Experiment:
    rival = _WIDTH if figure.rival >= 1 else _RETENTION
    defaults = {
        _RESOLUTION: figure.resolution,
        rival: figure.rival,
        _PERIOD: figure.period,
        _RUNS: 1000,
        _SEED: figure.number,
    }
    return Experiment(
        f"Figure {figure.number}: SDWE against {figure.title}",
        f"{figure.difference} The paper: {figure.claim}"
        " Lag error is the error of the mean over runs; run error is that of one run.",
        "switching:run_switching",
        tuple(replace(parameter, default=default) for parameter, default in defaults.items()),
        {"alphabet": figure.alphabet},
    )


_FIGURES = (
    _Figure(
        3,
        2,
        6,
        32,
        50,
        "a short window, fast switches",
        "The source switches every 50 steps, and the window (MLEW) holds 32, which is less than a period.",
        "the window follows, but more slowly and less accurately.",
    ),
    _Figure(
        4,
        2,
        8,
        57,
        50,
        "a long window, fast switches",
        "As figure 3, but N is 8 and the window holds 57 steps, which is more than a period.",
        "the window is good in the first period only.",
    ),
    _Figure(
        5,
        2,
        6,
        32,
        200,
        "a short window, slow switches",
        "As figure 3, but the source switches every 200 steps, so the window has time to settle.",
        "the SDWE reacts first; the window is steadier after about 40 steps.",
    ),
    _Figure(
        6,
        2,
        8,
        57,
        200,
        "a long window, slow switches",
        "As figure 4, but the source switches every 200 steps, so even the window of 57 settles.",
        "the SDWE reacts first, and suits fast change.",
    ),
    _Figure(
        7,
        3,
        6,
        67,
        50,
        "a long window, 3 symbols",
        "As figure 4, but with three symbols, N = 6 and a window of 67.",
        "the SDWE is faster, except in the first period.",
    ),
    _Figure(
        8,
        3,
        12,
        34,
        50,
        "a short window, 3 symbols",
        "As figure 7, but N is 12 and the window holds 34 steps.",
        "the SDWE is faster; a larger N is slower and steadier.",
    ),
    _Figure(
        9,
        2,
        8,
        0.938,
        50,
        "the SLWE, smaller N",
        "As figure 4, but the rival is an SLWE with the memory of N = 16.",
        "the SDWE is much faster.",
    ),
    _Figure(
        10,
        2,
        12,
        0.9623,
        50,
        "the SLWE, larger N",
        "As figure 9, but N is 12 and the SLWE has the memory of N = 27.",
        "the SDWE is much faster.",
    ),
    _Figure(
        11,
        3,
        12,
        0.931,
        50,
        "the SLWE, 3 symbols, larger N",
        "As figure 10, but with three symbols, and the SLWE has the memory of N = 14.",
        "the SDWE is faster and more accurate.",
    ),
    _Figure(
        12,
        3,
        9,
        0.942,
        50,
        "the SLWE, 3 symbols, smaller N",
        "As figure 11, but N is 9 and the SLWE has the memory of N = 17.",
        "the SDWE is faster and more accurate.",
    ),
)
SWITCHING = {f"figure-{figure.number:02}": _switching_experiment(figure) for figure in _FIGURES}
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
