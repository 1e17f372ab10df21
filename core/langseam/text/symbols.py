"""Removes the letters that serve as symbols: chords above a song's words, and parts of emoticons."""

import numpy as np
from numpy.typing import NDArray

from langseam.runtime.jit import as_int, inner
from langseam.text.alphabet import BREAK, DIGIT, FIRST_MARK, HAN, LATIN, LINE, QUOTE, SPACE, STOP
from langseam.text.codes import Codes
from langseam.text.entries import entry_at, is_digit
from langseam.text.words import HOLDS_LINK, IN_KANA, Words

_FIRST_NOTE, _LAST_NOTE, _FLAT = b"AHb"
_SHARPS = tuple(map(ord, "#♯♭"))
# The letters that may follow a note's name, each packed into a number.
_QUALITIES = tuple(
    int.from_bytes(each) for each in (b"", b"m", b"maj", b"min", b"dim", b"aug", b"sus", b"add")
)
_LONGEST_CHORD = 6
_PUNCTUATION = tuple(map(ord, ",-'’、，"))
_REACH = 2  # how far from its letter an emoticon's other characters are sought


@inner
def _is_chord(codes: Codes, start: int, end: int) -> bool:
    """Whether the word `codes[start:end]` is a chord, or the part of one after its sharp sign."""
    if end - start > _LONGEST_CHORD:
        return False
    if _FIRST_NOTE <= codes[start] <= _LAST_NOTE:
        start += 1 + (start + 1 < end and codes[start + 1] == _FLAT)
    elif not (start and codes[start - 1] in _SHARPS):
        return False
    quality = 0
    for position in range(start, end):
        quality = quality if is_digit(codes[position]) else quality << 8 | min(as_int(codes[position]), 255)
    return quality in _QUALITIES


@inner
def _end_of_chords(codes: Codes, words: Words, first: int) -> int:
    """Returns the index after a line of chords that starts at the word `first`, or else `first`."""
    end = first
    while _is_chord(codes, as_int(words[end].start), as_int(words[end].end)):
        end += 1
        if words[end].between & LINE:
            return end if end - first > 1 else first
    return first


@inner
def _is_in_emoticon(codes: Codes, entries: NDArray[np.uint32], words: Words, index: int, count: int) -> bool:
    """Whether a word of one letter has a symbol beside it, and no longer word of its script."""
    word = words[index]
    for other in words[max(index - 1, 0) : min(index + 2, count)]:
        if other.script == word.script and other.end - other.start > 1:
            return False
    for step in (-1, 1):
        for position in range(word.start + step, word.start + step * (_REACH + 1), step):
            entry = entry_at(codes, entries, position) if 0 <= position < len(codes) else SPACE
            if entry >= FIRST_MARK or entry & SPACE:
                break
            if not entry & (STOP | BREAK | QUOTE | DIGIT) and codes[position] not in _PUNCTUATION:
                return True
    return False


@inner
def drop_symbols(codes: Codes, entries: NDArray[np.uint32], words: Words, count: int) -> int:
    """Removes lines of chords, and the letters in emoticons such as (・ω・). Returns how many words are left.

    It reads the first `count` of `words`. `codes` is the text, and `entries` is the alphabet's table.
    """
    kept = index = as_int(0)
    while index < count:
        word, end = words[np.uint64(index)], index
        if index == 0 or word.between & LINE:
            end = _end_of_chords(codes, words, index)
        if (
            word.script != LATIN
            and word.end - word.start == 1
            and (word.script != HAN or word.form == IN_KANA)
        ):
            end = index + _is_in_emoticon(codes, entries, words, index, count)
        if end > index:
            words[end].between |= (
                word.between | HOLDS_LINK
            )  # like a link, it leaves no stretch of no language
        else:
            if kept < index:
                words[kept] = word
            kept += 1
        index = max(end, index + 1)
    words[kept] = words[count]
    return kept
