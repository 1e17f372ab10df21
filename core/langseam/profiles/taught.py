"""Stores the user's taught languages: one JSON file each, which holds the taught text itself."""

import json
import os
from functools import cache
from pathlib import Path
from typing import NamedTuple

from langseam.errors import LangseamError
from langseam.profiles.store import SHIPPED, read_header
from langseam.profiles.tags import ANY_TAG
from langseam.runtime.user_folder import HOME_VARIABLE, home
from langseam.text.letters import LETTER

FORMAT, VERSION = "langseam-language", 1
_changes = 0


class Taught(NamedTuple):
    """The contents of one taught language's file."""

    tag: str
    name: str
    script: str
    texts: list[str]


def folder() -> Path:
    """Returns the folder of the taught languages, which may not exist yet."""
    return home() / "languages"


def files() -> list[Path]:
    """Returns the taught languages' files, sorted by name."""
    return sorted(folder().glob("*.json"))


def revision() -> object:
    """Returns a cache key that changes when this process teaches, forgets or moves to another user folder."""
    return _changes, os.environ.get(HOME_VARIABLE)


def note_change() -> None:
    """Records that a language was taught or forgotten, so that `revision` changes."""
    global _changes
    _changes += 1


def encode(taught: Taught) -> bytes:
    """Returns the contents of the file for `taught`."""
    return json.dumps({"format": FORMAT, "version": VERSION, **taught._asdict()}, indent=1).encode()


@cache
def _scripts() -> frozenset[str]:
    with SHIPPED.open("rb") as file:
        return frozenset(read_header(file).scripts)


def read(path: Path) -> Taught:
    """Reads the taught language at `path`. Raises `LangseamError` if it is unreadable, damaged or too new."""
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] > VERSION:
            raise LangseamError(
                f"{path}: this language was taught to a newer langseam: upgrade, or forget it"
            )
        tag, name, script, texts = taught = Taught(*(stored[field] for field in Taught._fields))
        are_strings = isinstance(texts, list) and all(
            isinstance(each, str) for each in (name, script, *texts)
        )
        if not (
            are_strings and ANY_TAG.fullmatch(tag) and script in _scripts() and any(map(LETTER.search, texts))
        ):
            raise ValueError
        return taught
    except OSError as error:
        raise LangseamError(f"{path}: cannot read this taught language: {error.strerror}") from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise LangseamError(f"{path}: this taught language is damaged: restore it, or forget it") from error
