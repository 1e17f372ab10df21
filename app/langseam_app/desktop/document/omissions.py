"""What a reader left out, in the window's words: a button stands for the command line's option."""

import re
from collections.abc import Iterator
from dataclasses import replace

from langseam.formats.omissions import Omission
from langseam.formats.shared.safe_text import printable
from langseam.formats.source import Source

FORMAT = "format"  # the argument of `read` with which a file is read as plain text


def choice_for(omission: Omission) -> str | None:
    """The argument of `read` that would have these words read, if the window can give it."""
    if omission.offer and omission.offer.options:
        return omission.offer.choice
    return FORMAT if "--as text" in omission.remedy else None


def button_label(choice: str) -> str:
    return "Read as Plain Text" if choice == FORMAT else f"Choose {choice.title()}…"


def files_of(source: Source) -> Iterator[tuple[str, Source]]:
    """The source itself, with no label, and then each file of a collection with its own."""
    yield "", source
    yield from ((label, own) for label, _, own in source.members)


def choices_on_offer(source: Source) -> list[str]:
    found = (choice_for(each) for _, own in files_of(source) for each in own.left_out)
    return [*dict.fromkeys(filter(None, found))]


def reading_report(source: Source) -> str:
    """`Source.messages`, one to a line."""
    messages = map(printable, _with_buttons_as_remedies(source).messages)
    return "\n".join(re.sub("^left out", "Left out", each) + "." for each in messages)


def _with_buttons_as_remedies(source: Source) -> Source:
    members = tuple(
        each._replace(source=_with_buttons_as_remedies(each.source)) if each.source.left_out else each
        for each in source.members
    )
    return replace(source, left_out=tuple(map(_reworded, source.left_out)), members=members)


def _reworded(omission: Omission) -> Omission:
    if choice := choice_for(omission):
        return omission._replace(remedy=f"to read this text, click {button_label(choice).rstrip('…')}")
    return omission._replace(remedy="on the command line, " * ("--" in omission.remedy) + omission.remedy)
