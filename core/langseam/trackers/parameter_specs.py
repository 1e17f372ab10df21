"""Descriptions of a tracker and its parameters, from which the front ends build options and controls."""

from dataclasses import dataclass

from langseam.errors import SettingsError

Value = int | float | str


@dataclass(frozen=True)
class Parameter:
    """A parameter of a tracker or an experiment: a number within `limits`, or one of `choices`.

    Its type is that of its default.
    """

    name: str
    label: str
    help: str
    default: Value
    limits: tuple[float, float] = (0, 0)
    choices: tuple[str, ...] = ()
    measured_in: str = ""  # such as "letters". Its control and the titles of its lanes show this word.
    moves_switches: bool = True  # False if it changes only what is plotted

    def validate(self, value: object) -> Value:
        """Returns `value` in the parameter's type, or raises `SettingsError` if it is not allowed."""
        if self.choices:
            if isinstance(value, str) and value in self.choices:
                return value
            raise SettingsError(f"{self.name} must be one of {', '.join(self.choices)}, not {value!r}")
        low, high = self.limits
        whole = isinstance(self.default, int)
        if isinstance(value, int | float) and low <= value <= high and not (whole and value % 1):
            return int(value) if whole else float(value)
        kind = "a whole number" if whole else "a number"
        raise SettingsError(f"{self.name} must be {kind} from {low:g} to {high:g}, not {value!r}")


@dataclass(frozen=True)
class TrackerInfo:
    """A tracker's entry in the registry, with the `label` and `summary` that users see."""

    label: str
    summary: str
    # "module:Class", imported on first use. It takes the parameters by name.
    factory: str
    parameters: tuple[Parameter, ...]
    # False for a `ChangePointDetector`. `segment_labelling` applies `languages` and `unit` for it.
    names_languages: bool = False
