"""Reads files and writes results, for the library, the command line and the window alike.

`read` turns a file into a `Source`: its text, and what the file says about that text. Tracking a source
(`langseam.file_tracking`) gives a `Work`, which adds the settings, the result and the user's corrections.
These functions take a work:

- `export` writes the result as a new file, such as a CSV table or saved work.
- `mark` writes a copy of the user's own file, with the languages added in that format's way.
  `preview_marks` says what it would change, and `MarkLimits` limits both.
- `split` writes one file for each language.
- `summarise` gives the words, switches and measures of each group, such as each speaker.
- `check` compares the detected languages with those that the file declares.
- `compare_labellings` compares its labels with those of another work on the same text.

`registry` lists every format, and says how to add one. The formats themselves are in `documents` (Word, HTML,
subtitles and others), `corpora` (tables, token files, transcripts and chats), `exports` and `saved`.
Importing any of these loads neither Qt nor Numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from langseam.formats.registry import EXPORTERS, READERS, format_of

if TYPE_CHECKING:
    from langseam.formats.agreement import compare_labellings
    from langseam.formats.checking import check
    from langseam.formats.exporting import export, split
    from langseam.formats.mark_limits import MarkLimits
    from langseam.formats.marking import mark, preview_marks
    from langseam.formats.reading import read
    from langseam.formats.source import Source, Work
    from langseam.formats.summarising import summarise

__all__ = [
    "EXPORTERS",
    "READERS",
    "MarkLimits",
    "Source",
    "Work",
    "check",
    "compare_labellings",
    "export",
    "format_of",
    "mark",
    "preview_marks",
    "read",
    "split",
    "summarise",
]

# The module of each name. It is imported on first use, so that `--help` need not load NumPy.
_MODULES = {
    "check": "checking",
    "compare_labellings": "agreement",
    "mark": "marking",
    "MarkLimits": "mark_limits",
    "preview_marks": "marking",
    "read": "reading",
    "Source": "source",
    "Work": "source",
    "export": "exporting",
    "split": "exporting",
    "summarise": "summarising",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
