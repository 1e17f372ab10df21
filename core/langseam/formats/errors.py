"""The errors with which readers and markers refuse a file, and the choices that they offer the user."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from langseam.errors import FileError

_SAMPLES = 30


class TextOption(NamedTuple):
    """One column, sheet or tier that the user may choose as the text."""

    value: str  # as `read` takes it
    label: str  # as shown to the user
    samples: tuple[str, ...]  # its first texts
    is_likely: bool  # whether it seems to hold text


class TextChoice(NamedTuple):
    """The columns, sheets or tiers that may hold a file's text, for the user to choose among."""

    argument: str  # the keyword of `read` that takes the answer: "column", "sheet" or "tier"
    options: tuple[TextOption, ...]
    several: bool = False  # whether the answer may be several values, with commas between


class Unreadable(Exception):
    """Raised by a reader or marker, with only the cause as its message.

    `as_file_error` turns it into a FileError that names the file.
    """

    text_choice: TextChoice | None = None  # set if choosing where the text is would make it readable


class ChoiceNeeded(FileError):
    """The file cannot be read until the user says which column, sheet or tier holds the text."""

    text_choice: TextChoice


Refusal = TypeVar("Refusal", Unreadable, ChoiceNeeded)


def with_text_choice(refusal: Refusal, text_choice: TextChoice) -> Refusal:
    """Attaches `text_choice` to the error `refusal`, and returns that error."""
    refusal.text_choice = text_choice
    return refusal


def samples_of(texts: Iterable[str]) -> tuple[str, ...]:
    """Returns the starts of the first few `texts` that are not blank, to show with an option."""
    return tuple(islice((text[:200] for text in texts if text.strip()), _SAMPLES))


@contextmanager
def as_file_error(path: str | Path) -> Iterator[None]:
    """Turns an error in reading or parsing into a FileError whose message starts with `path`."""
    try:
        yield
    except OSError as error:
        raise FileError(f"{path}: cannot read: {error.strerror or error}") from error
    except RecursionError as error:
        raise FileError(f"{path}: it is nested too deeply") from error
    except Unreadable as error:
        message = f"{path}: {error}"
        if error.text_choice:
            raise with_text_choice(ChoiceNeeded(message), error.text_choice) from error
        raise FileError(message) from error
