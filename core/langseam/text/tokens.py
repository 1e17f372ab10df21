"""Cuts text into words, numbers and punctuation, for the summary and the exports. It loads no Numba.

These tokens cover every character but white space. The trackers cut their own words (words.py), which leave
out numbers, punctuation and links.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.text.codes import code_points
from langseam.text.unspaced import CJK_BLOCKS, is_han_or_kana

_UNSEEN, _SPACE, _LETTER, _DIGIT, _MARK, _JOINER, _IDEOGRAPH, _OTHER = range(8)
_BLOCK = 1 << 18
_LINK_END = rf"[^\s\0-\x1f\x7f-\x9f\u200b\ufeff{CJK_BLOCKS}\uff00-\uffef<>\"]*[A-Za-z0-9/=_]"
# Each pattern starts with fixed characters, so that the search for it is quick.
_ADDRESSES = [
    re.compile(each) for each in (f"https?://{_LINK_END}", rf"www\.{_LINK_END}", r"@\w+(?:[.-]\w+)*")
]
_HASHTAG = re.compile(rf"#(?<!\w#)[^\W{CJK_BLOCKS}]+")
_MAILBOX = re.compile(r"(?<![\w.+-])\w[\w.+-]*+\Z", re.ASCII)
_SPACES = re.compile(r"\s")


class Tokens(NamedTuple):
    """Consecutive tokens of a text, as parallel arrays. Offsets count code points."""

    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    is_word: NDArray[np.bool_]  # it starts with a letter, or with # and a letter, and is no address


class OwnTokens(NamedTuple):
    """The tokens of a file that is already tokenised, such as a treebank. They are used as they are."""

    starts: NDArray[np.int64]
    ends: NDArray[np.int64]

    def blocks(self, text: str) -> Iterator[Tokens]:
        """Yields these tokens a block at a time, judging from `text` which of them are words."""
        for first in range(0, len(self.starts), _BLOCK):
            starts, ends = self.starts[first : first + _BLOCK], self.ends[first : first + _BLOCK]
            forms = (text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True))
            yield Tokens(starts, ends, np.fromiter(map(is_word, forms), np.bool_))


def is_word(form: str) -> bool:
    """Whether `form`, a token from a tokenised file, has a letter and is no link or address."""
    return form.isalpha() or (
        any(map(str.isalpha, form)) and not any(each.match(form) for each in _ADDRESSES)
    )


def tokens(text: str, breaks: NDArray[np.int64]) -> Iterator[Tokens]:
    """Yields the tokens of `text`, a block at a time. None runs across one of the sorted offsets `breaks`.

    An apostrophe or hyphen between letters is part of the word. Each Han or kana character is a word. A link,
    a handle, an e-mail address or a hashtag is one token.
    """
    start = 0
    while start < len(text):
        end = min(start + _BLOCK, len(text))
        while True:
            if space := _SPACES.search(text, end, end + 4096):  # so that no link is cut
                end = space.start()
            inside = breaks[np.searchsorted(breaks, start) : np.searchsorted(breaks, end)]
            found = _tokens(text[start:end], inside - start)
            if end == len(text) or len(found.starts) > 2:
                break
            end = min(2 * end - start, len(text))
        # The last two may be a word and an apostrophe that the next block carries on.
        count = len(found.starts) - (0 if end == len(text) else 2)
        yield Tokens(found.starts[:count] + start, found.ends[:count] + start, found.is_word[:count])
        start = end if end == len(text) else start + int(found.starts[count])


def letter_counts(text: str, edges: NDArray[np.int64], *, addresses: bool = True) -> NDArray[np.int64]:
    """Returns how many letters of `text` lie between each of the sorted offsets `edges` and the next.

    The letters of links, handles and e-mail addresses count only if `addresses` is true.
    """
    before, total = np.zeros(len(edges), np.int64), 0
    for start in range(0, len(text), _BLOCK):
        kinds = _kinds(block := text[start : start + _BLOCK])
        for first, last in () if addresses else address_ranges(block):
            kinds[first:last] = _OTHER
        sums = total + ((kinds == _LETTER) | (kinds == _IDEOGRAPH)).cumsum()
        inside = slice(*edges.searchsorted([start, start + _BLOCK], "right"))
        before[inside], total = sums[edges[inside] - start - 1], sums[-1]
    return np.diff(before)


def _tokens(text: str, breaks: NDArray[np.int64]) -> Tokens:
    kinds = _kinds(text)
    joined = (kinds == _LETTER) | (kinds == _DIGIT) | (kinds == _MARK)
    joiners = kinds == _JOINER
    joiners[breaks] = False
    joined[1:-1] |= joiners[1:-1] & joined[:-2] & (kinds[2:] == _LETTER)
    is_printed = kinds != _SPACE
    continues = np.zeros(len(kinds) + 1, np.bool_)
    continues[1:-1] = (joined[1:] & joined[:-1]) | ((kinds[1:] == _MARK) & is_printed[:-1])
    starts_word = (kinds == _LETTER) | (kinds == _IDEOGRAPH)
    for found in _HASHTAG.finditer(text):
        continues[found.start() + 1 : found.end()] = True
        starts_word[found.start()] = starts_word[found.start() + 1]
    for start, end in address_ranges(text):
        continues[start + 1 : end], starts_word[start] = True, False
    continues[breaks] = False
    starts = np.flatnonzero(is_printed & ~continues[:-1])
    ends = np.flatnonzero(is_printed & ~continues[1:]) + 1
    return Tokens(starts, ends, starts_word[starts])


def address_ranges(text: str) -> Iterator[tuple[int, int]]:
    """Yields the start and end of each link, handle and e-mail address in `text`. They may overlap."""
    for pattern in _ADDRESSES:
        for found in pattern.finditer(text):
            start, end = found.span()
            mailbox = text[start] == "@" and _MAILBOX.search(text, max(start - 64, 0), start)
            yield mailbox.start() if mailbox else start, end


@cache
def _table() -> NDArray[np.uint8]:
    """The kind of each code point. `_kinds` fills it in as it meets them."""
    return np.zeros(0x110000, np.uint8)


def _kinds(text: str) -> NDArray[np.uint8]:
    codes, table = code_points(text), _table()
    kinds = table.take(codes)
    if kinds.all():
        return kinds
    for code in np.unique(codes[kinds == _UNSEEN]).tolist():
        table[code] = _kind(chr(code))
    return table.take(codes)


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if character.isspace() or category == "Cc" or character in "\u200b\ufeff":
        return _SPACE
    if character in "'’-":
        return _JOINER
    if is_han_or_kana(character):
        return _IDEOGRAPH
    if category[0] == "M" or category == "Cf":
        return _MARK
    return {"L": _LETTER, "N": _DIGIT}.get(category[0], _OTHER)
