"""Writes the runs of words as rows of text, with the stretches of no language between them."""

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.model import NO_LANGUAGE_SLOT
from langseam.result import NEW_RECORD, NO_SWITCH, ROW, Rows
from langseam.runtime.jit import Struct, as_int, inner, kernel
from langseam.text.alphabet import FIRST_MARK, SPACE
from langseam.text.codes import Codes
from langseam.text.context import opening
from langseam.text.entries import entry_at
from langseam.text.word_stage import Texts
from langseam.text.words import HOLDS_LINK, Words
from langseam.trackers.default.chunk_state import NOTHING
from langseam.trackers.default.decoding.confidence import Runs

# Printed characters between two words that make a stretch of no language. Links are often long.
_WORDLESS, _WORDLESS_WITH_LINK = 60, 250
_LONGEST_TRAIL = 10  # of punctuation that stays with the word before


@inner
def _wordless_start(
    codes: Codes, entries: NDArray[np.uint32], first: int, last: int, roles: int, after_word: bool
) -> int:
    """Where a stretch of no language starts in `codes[first:last]`, or -1 if there is none."""
    printed, start = 0, -1
    for position in range(first, last):
        entry = entry_at(codes, entries, position)
        if entry >= FIRST_MARK or not entry & SPACE:
            if start < 0 and position and codes[position - 1] <= 32:
                start = position
            printed += 1
    if printed < (_WORDLESS_WITH_LINK if roles & HOLDS_LINK else _WORDLESS):
        return -1
    return start if after_word and 0 <= start < first + _LONGEST_TRAIL else first


@inner
def _add_row(rows: Rows, count: int, start: int, language: int, confidence: float) -> int:
    """Add a row that starts with no switch, in place of the last if that would be left empty."""
    if count == 0 or rows[count - 1].start < start:
        rows[count].before, rows[count].switch_confidence, rows[count].letters = NO_SWITCH, 0, 0
        count += 1
    row = rows[count - 1]
    row.start, row.language, row.confidence = start, language, confidence
    return count


@inner
def _write_text(
    codes: Codes,
    entries: NDArray[np.uint32],
    words: Words,
    text: Struct,
    runs: Runs,
    start: int,
    end: int,
    language: int,
    carried_level: int,
    rows: Rows,
) -> tuple[int, int]:
    """Write the rows of the text within `start:end`. Return their number, and its last language there."""
    no_language = as_int(NO_LANGUAGE_SLOT)
    count, reached = _add_row(rows, as_int(0), start, no_language, 1.0), as_int(text.start)
    for run in runs:
        for index in range(np.uint64(run.first), np.uint64(run.last)):
            word = words[index]
            if word.start < start:
                reached = as_int(word.end)
                continue
            # A unit that began before the chunk keeps its language.
            carried_level *= word.level < carried_level
            slot = language if carried_level and language != NOTHING else as_int(run.slot)
            if rows[np.uint64(count - 1)].language == no_language and count == 1:
                _add_row(
                    rows, count, start, slot if language == NOTHING else language, np.float64(run.confidence)
                )
            wordless = -1
            if word.start - reached >= _WORDLESS and word.start > start:
                wordless = _wordless_start(
                    codes, entries, reached, as_int(word.start), as_int(word.between), index > text.first
                )
                if 0 <= wordless < end:
                    count = _add_row(rows, count, max(wordless, start), no_language, 1.0)
            if word.start >= end:
                return count, language
            switches = slot != language and language != NOTHING
            if switches or wordless >= 0:
                place = opening(codes, entries, as_int(word.start), max(reached, start))
                count = _add_row(rows, count, place, slot, np.float64(run.confidence))
                if switches:
                    rows[count - 1].before, rows[count - 1].switch_confidence = (
                        language,
                        run.switch_confidence,
                    )
            rows[np.uint64(count - 1)].letters += word.end - word.start
            language, reached = slot, as_int(word.end)
    if text.end - reached >= _WORDLESS and rows[count - 1].language != no_language:
        wordless = _wordless_start(
            codes, entries, reached, as_int(text.end), as_int(text.trailing), len(runs) > 0
        )
        if 0 <= wordless < end:
            count = _add_row(rows, count, max(wordless, start), no_language, 1.0)
    return count, language


@inner
def _write_texts(
    codes: Codes,
    start: int,
    end: int,
    words: Words,
    texts: Texts,
    runs: Runs,
    language: int,
    model: Struct,
    rules: Struct,
    rows: Rows,
) -> tuple[int, int]:
    count = last = 0
    for number in range(len(texts)):
        text, first = texts[number], last
        while last < len(runs) and runs[last].text == number:
            last += 1
        if text.end <= start or text.start >= end:
            continue
        opens = text.is_record and text.start >= start
        added, language = _write_text(
            codes, model.entries, words, text, runs[first:last], max(as_int(text.start), start),
            min(as_int(text.end), end), as_int(NOTHING) if opens else language, rules.unit, rows[count:],
        )  # fmt: skip
        if opens:
            rows[count].before = NEW_RECORD
        count += added
    return count, language


@kernel
def write_rows(
    codes: Codes,
    start: int,
    end: int,
    words: Words,
    texts: Texts,
    runs: Runs,
    language: int,
    model: Struct,
    rules: Struct,
) -> tuple[Rows, int]:
    """The rows that tile `codes[start:end]`, given the language before it, and its last language."""
    rows = np.empty(len(runs) + 2 * len(texts) + 2 * (len(codes) // _WORDLESS) + 2, ROW)
    count, language = _write_texts(codes, start, end, words, texts, runs, language, model, rules, rows)
    return rows[:count].copy(), language
