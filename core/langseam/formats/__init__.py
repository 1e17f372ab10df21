"""Files in and files out, shared by the window and the command line. Nothing here loads Qt or Numba."""

from importlib import import_module
from typing import TYPE_CHECKING

from langseam.formats.registry import EXPORTERS, READERS, format_of

if TYPE_CHECKING:
    from langseam.formats.checking import check
    from langseam.formats.exporting import export, split
    from langseam.formats.marking import mark
    from langseam.formats.reading import read
    from langseam.formats.source import Source, Work

__all__ = ["EXPORTERS", "READERS", "Source", "Work", "check", "export", "format_of", "mark", "read", "split"]

# Imported on first use, so that `--help` can list the formats without loading NumPy.
_HOMES = {
    "check": "checking",
    "mark": "marking",
    "read": "reading",
    "Source": "source",
    "Work": "source",
    "export": "exporting",
    "split": "exporting",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
