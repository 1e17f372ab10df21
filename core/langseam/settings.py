"""The settings of a run: everything besides the text that its result depends on."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from langseam.errors import SettingsError
from langseam.profiles.names import resolve
from langseam.trackers.parameter_specs import Value
from langseam.trackers.registry import DEFAULT_TRACKER, TRACKERS

Paths = Iterable[str | Path] | str | Path

MARKS = ("keep", "only", "ignore")
# One more value of `marks`: "keep" for transcripts and token files, and otherwise "ignore".
BY_FORMAT = "auto"


@dataclass(frozen=True)
class LearntFile:
    """A file whose corrections or labels are learnt from."""

    name: str  # its path as the user gave it, or as saved work has it
    sha256: str
    choices: tuple[tuple[str, str], ...] = ()  # arguments of `formats.read`, in case the file needs them
    path: Path = field(default=Path(), compare=False)  # where it is now


@dataclass(frozen=True)
class Settings:
    """A tracker, its parameters and languages, and what to do with people's labels. Use `Settings.of`."""

    tracker: str
    languages: tuple[str, ...] | None
    parameters: tuple[tuple[str, Value], ...]
    prefer: tuple[str, ...] | None = None
    marks: str = "ignore"
    learn_from: tuple[LearntFile, ...] = ()  # `review.learning_from` sets and applies these

    @classmethod
    def of(
        cls,
        tracker: str = DEFAULT_TRACKER,
        languages: Iterable[str] | None = None,
        *,
        prefer: Iterable[str] | None = None,
        marks: object = "ignore",
        **parameters: object,
    ) -> "Settings":
        """Check the user's settings, and fill in the defaults.

        Args:
            tracker: A key of TRACKERS.
            languages: Tags or English names, or None for all known languages.
            prefer: Tags or English names of the languages that are expected, or None.
            marks: Whether to "keep" a file's labels and guess the rest, use "only" them, or "ignore" them.
                With BY_FORMAT, the file's format decides.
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
        return cls(tracker, _tags("languages", languages), values, _tags("prefer", prefer), _marks(marks))


def _marks(given: object) -> str:
    if given not in (*MARKS, BY_FORMAT):
        raise SettingsError(f"marks must be one of {', '.join(MARKS)}, not {given!r}")
    return str(given)


def _tags(setting: str, given: Iterable[str] | None) -> tuple[str, ...] | None:
    if not isinstance(given, Iterable | None):
        raise SettingsError(f"{setting} must be a list of tags or names, not {given!r}")
    return None if given is None else resolve(given)
