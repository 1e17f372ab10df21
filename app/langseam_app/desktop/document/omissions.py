"""Builds the window's report of text that a reader left out. It names buttons, not command-line options."""

import re
from collections.abc import Iterator
from dataclasses import replace

from langseam.formats.omissions import Omission
from langseam.formats.shared.safe_text import printable
from langseam.formats.source import Source

FORMAT = "format"  # the argument of `formats.read` that makes it read a file as plain text


def choice_for(omission: Omission) -> str | None:
    """Returns the argument of `formats.read` that would include `omission`, if the window can set it."""
    if omission.text_choice and omission.text_choice.options:
        return omission.text_choice.argument
    return FORMAT if omission.format == "text" else None


def button_label(choice: str) -> str:
    """Returns the label of the button that sets `choice`, an argument of `formats.read`."""
    return "Read as Plain Text" if choice == FORMAT else f"Choose {choice.title()}…"


def files_of(source: Source) -> Iterator[tuple[str, Source]]:
    """Yields `source` with an empty label, and then, if it is a collection, each file with its label."""
    yield "", source
    yield from ((label, own) for label, _, own in source.files)


def choices_on_offer(source: Source) -> list[str]:
    """Returns the distinct arguments of `formats.read` that would include text left out of `source`."""
    found = (choice_for(each) for _, own in files_of(source) for each in own.left_out)
    return [*dict.fromkeys(filter(None, found))]


def reading_report(source: Source) -> str:
    """Returns the reader's messages about `source`, one to a line, naming buttons in place of options."""
    messages = map(printable, _with_buttons_as_remedies(source).messages)
    return "\n".join(re.sub("^left out", "Left out", each) + "." for each in messages)


def _with_buttons_as_remedies(source: Source) -> Source:
    files = tuple(
        each._replace(source=_with_buttons_as_remedies(each.source)) if each.source.left_out else each
        for each in source.files
    )
    return replace(source, left_out=tuple(map(_reword_remedy, source.left_out)), files=files)


def _reword_remedy(omission: Omission) -> Omission:
    if choice := choice_for(omission):
        return omission._replace(remedy=f"to read this text, click {button_label(choice).rstrip('…')}")
    if omission.format or omission.text_choice:
        return omission._replace(remedy=f"on the command line, {omission.remedy}")
    return omission
