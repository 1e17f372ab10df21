"""The text of a document that is outside its visible body, and so is reported instead of tracked."""

import re
from collections.abc import Iterable
from dataclasses import replace

from langseam.formats.omissions import OmissionCounter
from langseam.formats.source import Source

# Places, as messages name them.
COMMENTS = "comments"
DELETIONS = "tracked deletions"
HIDDEN = "hidden text"
TITLES = "titles and alt text"
RUBY = "ruby text"
OBJECTS = "embedded objects"
TEMPLATES = "strings in template tags"
OUTSIDE_SPINE = "pages outside the reading order"

Unread = tuple[str, str]  # a place, and some text in it

_REMEDY = "copy such text into the body to have it tracked"
_SEPARATOR = re.compile(r"\n|\s[-–—/»]\s|[|·•]|[:.]\s")  # as in "Page | Site"
_FILE_NAME = re.compile(r"\S+\.[a-z]{3,4}|\w+://\S+")
_WORD = re.compile(r"[^\W_]+")
_MOST_SEARCHED = 200_000_000  # characters, over all the searches of one text
_LONGEST_TITLE = 40  # words


def with_unread(source: Source, unread: Iterable[Unread]) -> Source:
    """The source with `unread` counted as left out, except for titles that repeat words of its prose."""
    left_out = OmissionCounter()
    titles: dict[str, None] = {}
    for place, words in unread:
        if place == TITLES:
            titles |= dict.fromkeys(each.strip().casefold() for each in _SEPARATOR.split(words))
        else:
            left_out.add(words, place, _REMEDY)
    if titles:
        body = source.prose.casefold()
        for count, title in enumerate(titles):
            is_repeated = count * len(body) < _MOST_SEARCHED and _occurs(title, body)
            if not is_repeated and not _FILE_NAME.fullmatch(title):
                left_out.add(title, TITLES, _REMEDY)
    return replace(source, left_out=left_out.omissions)


def _occurs(phrase: str, text: str) -> bool:
    """Whether the words of `phrase` stand together in `text`, with any punctuation between them."""
    words = _WORD.findall(phrase)
    if not 0 < len(words) <= _LONGEST_TITLE or max(words, key=len) not in text:
        return False
    first = rf"{words[0]}(?<!\w{words[0]})"  # a pattern that starts with fixed letters is found faster
    return bool(re.search(r"[\W_]+".join([first, *words[1:]]) + r"(?!\w)", text))
