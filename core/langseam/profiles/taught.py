"""The user's taught languages: one JSON file each, holding the taught text itself."""

import json
import os
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from langseam.errors import LangseamError
from langseam.profiles.store import SHIPPED, read_header
from langseam.runtime.user_folder import HOME_VARIABLE, home

FORMAT, VERSION = "langseam-language", 1
TAG = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8}){0,4}|[xX](-[A-Za-z0-9]{1,8}){1,4}")
_LETTER = re.compile(r"[^\W\d_]")
_changes = 0


class Taught(NamedTuple):
    tag: str
    name: str
    script: str
    texts: list[str]


def folder() -> Path:
    return home() / "languages"


def files() -> list[Path]:
    return sorted(folder().glob("*.json"))


def stamp() -> object:
    """Differs whenever this process has taught or forgotten a language, or moved to another user folder."""
    return _changes, os.environ.get(HOME_VARIABLE)


def note_change() -> None:
    global _changes
    _changes += 1


def encode(taught: Taught) -> bytes:
    return json.dumps({"format": FORMAT, "version": VERSION, **taught._asdict()}, indent=1).encode()


@cache
def _scripts() -> frozenset[str]:
    with SHIPPED.open("rb") as file:
        return frozenset(read_header(file).scripts)


def read(path: Path) -> Taught:
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] > VERSION:
            raise LangseamError(
                f"{path}: this language was taught to a newer langseam: upgrade, or forget it"
            )
        tag, name, script, texts = taught = Taught(*(stored[field] for field in Taught._fields))
        worded = isinstance(texts, list) and all(isinstance(each, str) for each in (name, script, *texts))
        if not (worded and TAG.fullmatch(tag) and script in _scripts() and any(map(_LETTER.search, texts))):
            raise ValueError
        return taught
    except OSError as error:
        raise LangseamError(f"{path}: cannot read this taught language: {error.strerror}") from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise LangseamError(f"{path}: this taught language is damaged: restore it, or forget it") from error
