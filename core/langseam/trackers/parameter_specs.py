"""How a tracker describes itself, so that the front ends need no knowledge of any one tracker."""

from dataclasses import dataclass

from langseam.errors import SettingsError

Value = int | float | str


@dataclass(frozen=True)
class Parameter:
    """A setting. Its type is that of its default: a number within `limits`, or one of `choices`."""

    name: str
    label: str
    help: str
    default: Value
    limits: tuple[float, float] = (0, 0)
    choices: tuple[str, ...] = ()

    def checked(self, value: object) -> Value:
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
    label: str
    summary: str
    # "module:Class", imported on first use. It takes the parameters by name.
    factory: str
    parameters: tuple[Parameter, ...]
    # False for a SeamFinder, which is spared `languages` and `unit`: NamedSeams sees to both.
    names_languages: bool = False
