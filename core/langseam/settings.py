"""The settings of a run: everything besides the text that its result depends on."""

from collections.abc import Iterable
from dataclasses import dataclass

from langseam.errors import SettingsError
from langseam.profiles.names import resolve
from langseam.trackers.parameter_specs import Value
from langseam.trackers.registry import DEFAULT_TRACKER, TRACKERS


@dataclass(frozen=True)
class Settings:
    """A tracker, the languages that it may choose, and all its parameters. Make one with `Settings.of`."""

    tracker: str
    languages: tuple[str, ...] | None
    parameters: tuple[tuple[str, Value], ...]

    @classmethod
    def of(
        cls, tracker: str = DEFAULT_TRACKER, languages: Iterable[str] | None = None, **parameters: object
    ) -> "Settings":
        """Check the user's settings, and fill in the defaults.

        Args:
            tracker: A key of TRACKERS.
            languages: Tags or English names, or None for all known languages.
            parameters: Any of that tracker's parameters, by name.

        Raises:
            SettingsError: A name is unknown, or a value is out of range.
        """
        if not isinstance(tracker, str) or tracker not in TRACKERS:
            raise SettingsError(f"unknown tracker {tracker!r}: choose from {', '.join(TRACKERS)}")
        known = {parameter.name: parameter for parameter in TRACKERS[tracker].parameters}
        if unknown := sorted(parameters.keys() - known.keys()):
            raise SettingsError(f"the {tracker} tracker has no {unknown[0]!r}: it takes {', '.join(known)}")
        values = tuple(
            (name, each.validate(parameters.get(name, each.default))) for name, each in known.items()
        )
        if not isinstance(languages, Iterable | None):
            raise SettingsError(f"languages must be a list of tags or names, not {languages!r}")
        return cls(tracker, None if languages is None else resolve(languages), values)
