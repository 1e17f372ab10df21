"""How a reader or a marker refuses a file."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from langseam.errors import FileError

_SAMPLES = 30


class Option(NamedTuple):
    value: str  # as `read` takes it
    label: str
    samples: tuple[str, ...]
    is_likely: bool


class Offer(NamedTuple):
    """The columns, sheets or tiers that may hold the text."""

    choice: str  # the name of `read`'s argument
    options: tuple[Option, ...]
    several: bool = False  # whether it takes more than one, with commas between


class Unreadable(Exception):
    """The cause alone. `naming` adds the file's name, and raises a FileError."""

    offer: Offer | None = None  # where a choice would mend it


class Unclear(FileError):
    """The user must say where the text is."""

    offer: Offer


Refusal = TypeVar("Refusal", Unreadable, Unclear)


def offering(refusal: Refusal, offer: Offer) -> Refusal:
    refusal.offer = offer
    return refusal


def samples_of(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(islice((text[:200] for text in texts if text.strip()), _SAMPLES))


@contextmanager
def naming(path: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileError(f"{path}: cannot read: {error.strerror or error}") from error
    except RecursionError as error:
        raise FileError(f"{path}: it is nested too deeply") from error
    except Unreadable as error:
        message = f"{path}: {error}"
        raise (offering(Unclear(message), error.offer) if error.offer else FileError(message)) from error
