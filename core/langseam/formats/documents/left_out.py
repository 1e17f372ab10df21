"""Counts the text of a document that is outside its visible body, and so is reported but not tracked."""

import re
from collections.abc import Iterable
from dataclasses import replace

from langseam.formats.omissions import OmissionCounter
from langseam.formats.source import Source

# The places where such text is found, worded as the message to the user names them.
COMMENTS = "comments"
DELETIONS = "tracked deletions"
HIDDEN = "hidden text"
TITLES = "titles and alt text"
RUBY = "ruby text"
OBJECTS = "embedded objects"
TEMPLATES = "strings in template tags"
OUTSIDE_SPINE = "pages outside the reading order"

LeftOutText = tuple[str, str]  # one of the places above, and some text in it

_REMEDY = "copy such text into the body to have it tracked"
# Between the phrases of a title, as in "Page | Site".
_SEPARATOR = re.compile(r"\n|\s[-–—/»]\s|[|·•]|[:.]\s")
_FILE_NAME = re.compile(r"\S+\.[a-z]{3,4}|\w+://\S+")  # such as "logo.png", or a URL
_WORD = re.compile(r"[^\W_]+")
_MAX_SEARCHED = 200_000_000  # characters, over all the searches of one text
_MAX_TITLE_WORDS = 40


def with_left_out(source: Source, left_out_texts: Iterable[LeftOutText]) -> Source:
    """Returns `source` with the words of `left_out_texts` counted in its `left_out`.

    A title is not counted if it is only a file name or repeats words of the prose, since nothing is lost
    then.
    """
    left_out = OmissionCounter()
    titles: dict[str, None] = {}
    for place, words in left_out_texts:
        if place == TITLES:
            titles |= dict.fromkeys(each.strip().casefold() for each in _SEPARATOR.split(words))
        else:
            left_out.add(words, place, _REMEDY)
    if titles:
        body = source.prose.casefold()
        for count, title in enumerate(titles):
            is_repeated = count * len(body) < _MAX_SEARCHED and _occurs(title, body)
            if not is_repeated and not _FILE_NAME.fullmatch(title):
                left_out.add(title, TITLES, _REMEDY)
    return replace(source, left_out=left_out.omissions)


def _occurs(phrase: str, text: str) -> bool:
    """Whether the words of `phrase` stand together in `text`, with any punctuation between them."""
    words = _WORD.findall(phrase)
    if not 0 < len(words) <= _MAX_TITLE_WORDS or max(words, key=len) not in text:
        return False
    first = rf"{words[0]}(?<!\w{words[0]})"  # a pattern that starts with fixed letters is found faster
    return bool(re.search(r"[\W_]+".join([first, *words[1:]]) + r"(?!\w)", text))
