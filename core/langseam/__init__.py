"""Find where mixed-language text switches language."""

from importlib import import_module
from typing import TYPE_CHECKING

from langseam.runtime.fork_lock import loading

if TYPE_CHECKING:
    from langseam.collection_tracking import label, track_many
    from langseam.engine import Stream, track
    from langseam.errors import LangseamError, SettingsError
    from langseam.file_tracking import track_file
    from langseam.profiles.names import Language, languages
    from langseam.result import Result, Span, Switch
    from langseam.review import Question, Review
    from langseam.teaching import forget, teach
    from langseam.word_labels import Word, words

__all__ = [
    "LangseamError",
    "Language",
    "Question",
    "Result",
    "Review",
    "SettingsError",
    "Span",
    "Stream",
    "Switch",
    "Word",
    "forget",
    "label",
    "languages",
    "teach",
    "track",
    "track_file",
    "track_many",
    "words",
]

# Imported on first use, so that the window and `--help` appear before Numba loads.
_HOMES = {
    "collection_tracking": ("label", "track_many"),
    "engine": ("Stream", "track"),
    "errors": ("LangseamError", "SettingsError"),
    "file_tracking": ("track_file",),
    "profiles.names": ("Language", "languages"),
    "result": ("Result", "Span", "Switch"),
    "review": ("Question", "Review"),
    "teaching": ("forget", "teach"),
    "word_labels": ("Word", "words"),
}


def __getattr__(name: str) -> object:
    for module, names in _HOMES.items():
        if name in names:
            with loading:
                globals()[name] = getattr(import_module(f"langseam.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module 'langseam' has no attribute {name!r}")
