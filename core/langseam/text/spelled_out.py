"""Joins the pieces of words that are written apart: letter by letter, or in hyphenated syllables."""

import numpy as np
from numpy.typing import NDArray

from langseam.runtime.jit import as_int, inner
from langseam.text.alphabet import ASCII, FIRST_MARK, LINE, UPPER
from langseam.text.codes import Codes
from langseam.text.entries import entry_at
from langseam.text.words import MIX, NO_CAPITALS, PLAIN_SPACE, REJOINED, Words

_FEWEST_LETTERS = 4  # or one fewer, if they are capitals
_LAST_ALPHABETIC = 0x530  # after Latin, Greek and Cyrillic, one character is often a whole word
# A line is in syllables if it has so many hyphens between short pieces, and more of those than spaces.
_FEWEST_HYPHENS, _LONGEST_SYLLABLE = 5, 5
_HYPHEN = ord("-")


@inner
def _join(codes: Codes, entries: NDArray[np.uint32], words: Words, first: int, end: int) -> None:
    """Makes `words[first]` reach to the end of `words[end - 1]`."""
    word, key = words[first], np.uint64(0)
    word.end, word.form = words[end - 1].end, REJOINED
    word.capitals = 1 if word.capitals and not words[end - 1].capitals else word.capitals
    for position in range(word.start, word.end):
        entry = entry_at(codes, entries, position)
        key = (key + np.uint64(entry | UPPER)) * MIX if entry >= FIRST_MARK else key
    word.key = key


@inner
def _end_of_letters(codes: Codes, words: Words, first: int, count: int) -> int:
    """Returns the index after the spaced letters that start at `first`, or `first + 1` if none do."""
    end = first + 1
    while end < count and words[end].end == words[end - 1].end + 2 and words[end].between == PLAIN_SPACE:
        if words[end].script != words[first].script:
            break
        end += 1
    fewest = _FEWEST_LETTERS - (words[end - 1].capitals != NO_CAPITALS)
    return end if end - first >= fewest and codes[words[first].start] < _LAST_ALPHABETIC else first + 1


@inner
def _follows_hyphen(words: Words, index: int) -> bool:
    word, before = words[index], words[index - 1]
    is_adjacent = word.start == before.end + 1 and word.script == before.script
    return bool(is_adjacent and word.between & ASCII == _HYPHEN)


@inner
def _is_in_syllables(words: Words, first: int, count: int) -> tuple[bool, int]:
    """Returns whether the line is in syllables from the word `first` on, and the index after its end."""
    end, hyphens = first + 1, 0
    while end < count and not words[end].between & LINE:
        if _follows_hyphen(words, end):
            is_short = words[end].end - words[end - 1].start <= 2 * _LONGEST_SYLLABLE - 1
            hyphens += 1 if is_short else -1
        end += 1
    return hyphens >= _FEWEST_HYPHENS and 2 * hyphens >= end - first - 1, end


@inner
def join_spelled_out(codes: Codes, entries: NDArray[np.uint32], words: Words, count: int) -> int:
    """Makes one word of "T I T L E" or of "qui-et-ly". Returns how many of `count` of `words` are left.

    `codes` is the text, and `entries` is the alphabet's table.
    """
    kept = index = line_end = as_int(0)
    in_syllables = False
    while index < count:
        word, end = words[np.uint64(index)], index + 1
        if words[np.uint64(end)].start == word.end + 1 and end < count:
            if codes[np.uint64(word.end)] == _HYPHEN:
                if index >= line_end:
                    in_syllables, line_end = _is_in_syllables(words, index, count)
                while in_syllables and end < line_end and _follows_hyphen(words, end):
                    end += 1
            elif word.end - word.start == 1:
                end = _end_of_letters(codes, words, index, count)
            if end > index + 1:
                _join(codes, entries, words, index, end)
        if kept < index:
            words[kept] = word
        kept, index = kept + 1, end
    words[kept] = words[count]
    return kept
