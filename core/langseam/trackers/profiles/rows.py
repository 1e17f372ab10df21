"""Writes the runs of words as rows of text, with the stretches of no language between them."""

import numpy as np
from numpy.typing import NDArray

from langseam.compiled import Struct, as_int, inner
from langseam.profiles.model import NO_LANGUAGE_SLOT
from langseam.result import NO_SWITCH
from langseam.text.alphabet import FIRST_MARK, SPACE
from langseam.text.codes import Codes
from langseam.text.context import opening
from langseam.text.entries import entry_at
from langseam.text.words import HOLDS_LINK

NOTHING = -1  # the language before the text's first word
# Printed characters between two words that make a stretch of no language. Links are often long.
_WORDLESS, _WORDLESS_WITH_LINK = 60, 250
_LONGEST_TRAIL = 10  # of punctuation that stays with the word before


@inner
def _wordless_start(codes: Codes, entries: NDArray[np.uint32], first: int, word: Struct) -> int:
    """Where a stretch of no language starts between `first` and the word, or -1 if there is none."""
    printed, start = 0, -1
    for position in range(first, word.start):
        entry = entry_at(codes, entries, position)
        if entry >= FIRST_MARK or not entry & SPACE:
            if start < 0 and position and codes[position - 1] <= 32:
                start = position
            printed += 1
    if printed < (_WORDLESS_WITH_LINK if word.between & HOLDS_LINK else _WORDLESS):
        return -1
    return start if first and 0 <= start < first + _LONGEST_TRAIL else first


@inner
def _add_row(work: Struct, start: int, language: int, confidence: float) -> None:
    """Add a row that starts with no switch, in place of the last if that would be left empty."""
    work.row_count += work.row_count == 0 or work.found[work.row_count - 1].start < start
    row = work.found[work.row_count - 1]
    row.start, row.language, row.confidence = start, language, confidence
    row.before, row.switch_confidence, row.letters = NO_SWITCH, 0, 0


@inner
def write_rows(
    codes: Codes,
    entries: NDArray[np.uint32],
    start: int,
    end: int,
    read_from: int,
    language: int,
    work: Struct,
) -> int:
    """Fill `found` for the chunk, given the language before it. Return the chunk's last language."""
    no_language = as_int(NO_LANGUAGE_SLOT)
    work.row_count = 0
    if not work.runs:
        _add_row(work, start, no_language, 1.0)
        return language
    first_language = as_int(work.slots[work.run_candidate[0]])
    _add_row(work, start, first_language if language == NOTHING else language, work.run_confidence[0])
    words = work.words[work.first_word :]
    previous_end = as_int(work.words[work.first_word - 1].end) if work.first_word else read_from
    for run in range(work.runs):
        slot, is_last = as_int(work.slots[work.run_candidate[run]]), run + 1 == work.runs
        # The entry after the last word holds what follows it.
        for index in range(np.uint64(work.run_start[run]), np.uint64(work.run_start[run + 1] + is_last)):
            word = words[index]
            is_far = word.start - previous_end >= _WORDLESS
            if word.start >= start and (is_far or slot != language):
                wordless = _wordless_start(codes, entries, previous_end, word) if is_far else -1
                if 0 <= wordless < end and word.start > start:
                    _add_row(work, max(wordless, start), no_language, 1.0)
                if word.start >= end:
                    return language
                switches = slot != language and language != NOTHING
                if switches or wordless >= 0:
                    place = opening(codes, entries, as_int(word.start), max(previous_end, start))
                    _add_row(work, place, slot, work.run_confidence[run])
                    if switches:
                        row = work.found[work.row_count - 1]
                        row.before, row.switch_confidence = language, work.switch_confidence[run]
                language = slot
            if start <= word.start < end:
                work.found[work.row_count - 1].letters += word.end - word.start
            previous_end = as_int(word.end)
    return language
