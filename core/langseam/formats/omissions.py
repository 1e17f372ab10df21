"""Counts the words that a reader leaves out of a file, and builds the messages about them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from langseam.formats.errors import TextChoice

_WORD = re.compile(r"[^\W\d_]\S*")
_MOST_NAMED = 8  # places in one message
_MOST_SEPARATE = 3  # with more files than this for one remedy, they share a message


class Omission(NamedTuple):
    """Words of a file that are not in the text that was read."""

    place: str  # where they are, such as 'the column "title"' or "comments"
    words: int
    remedy: str  # how to have them read, such as "give --column"
    text_choice: TextChoice | None = None  # the columns, sheets or tiers, if the remedy is to choose one
    format: str | None = None  # a key of READERS, if the remedy is to read the file in that format


class OmissionCounter:
    """Adds up the words that a reader passes over, by place."""

    def __init__(self) -> None:
        self._words: Counter[tuple[str, str, TextChoice | None, str | None]] = Counter()

    def add(self, text: str, place: str, remedy: str, text_choice: TextChoice | None = None) -> None:
        """Counts the words of `text` as left out. See `Omission` for `place`, `remedy`, `text_choice`."""
        if words := count_words(text):
            self._words[place, remedy, text_choice, None] += words

    def add_readable_as(self, format: str, text: str, place: str, reason: str = "") -> None:
        """Counts the words of `text` in `place` as left out, where the reader of `format` would read them.

        `reason` tells the user why this reader does not.
        """
        if words := count_words(text):
            advice = f"give --as {format} to read the whole file"
            self._words[place, f"{reason}; {advice}" if reason else advice, None, format] += words

    @property
    def omissions(self) -> tuple[Omission, ...]:
        """One omission for each place and remedy, in the order in which they were first added."""
        return tuple(
            Omission(place, words, remedy, text_choice, format)
            for (place, remedy, text_choice, format), words in self._words.items()
        )


def count_words(text: str) -> int:
    """Returns the number of pieces of `text`, between spaces, that have a letter."""
    return len(_WORD.findall(text))


def describe(omissions: Iterable[Omission]) -> list[str]:
    """Returns a message for each remedy among `omissions`. It names the places with the most words first."""
    by_remedy: dict[str, list[Omission]] = {}
    for each in sorted(omissions, key=lambda each: -each.words):
        by_remedy.setdefault(each.remedy, []).append(each)
    messages = []
    for remedy, group in by_remedy.items():
        places = [f"{each.place} ({each.words:,} {'word' if each.words == 1 else 'words'})" for each in group]
        if len(places) > _MOST_NAMED:
            places[_MOST_NAMED:] = [f"{len(places) - _MOST_NAMED:,} more"]
        listed = " and ".join(filter(None, [", ".join(places[:-1]), places[-1]]))
        messages.append(f"left out {listed}: {remedy}")
    return messages


def describe_files(files: Iterable[tuple[str, Sequence[Omission]]]) -> list[str]:
    """Returns the messages for several `files`, each given as its name and its omissions.

    Omissions whose remedy many files share are added up. Those that offer a choice of column, sheet or tier
    stay with their own file.
    """
    files = [*files]
    names: dict[str, dict[str, None]] = defaultdict(dict)  # of the files that have each remedy
    for name, omissions in files:
        for each in (each for each in omissions if not each.text_choice):
            names[each.remedy][name] = None
    words: dict[str, Counter[str]] = {
        remedy: Counter() for remedy in names if len(names[remedy]) > _MOST_SEPARATE
    }
    messages = []
    for name, omissions in files:
        own = []
        for each in omissions:
            if each.remedy in words and not each.text_choice:
                words[each.remedy][each.place] += each.words
            else:
                own.append(each)
        messages += [f"{name}: {message}" for message in describe(own)]
    for remedy, counts in words.items():
        first, *others = names[remedy]
        (message,) = describe(Omission(place, count, remedy) for place, count in counts.items())
        messages.append(f"{first} and {len(others):,} more files: {message}")
    return messages
