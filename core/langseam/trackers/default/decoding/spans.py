"""Turns runs of words into the rows of a result, which cover every character of the chunk.

A long stretch without words, such as a table of numbers, gets a row of no language (`zxx`).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.model import NO_LANGUAGE_SLOT, ProfileModel
from langseam.result import NEW_RECORD, NO_SWITCH, ROW, Rows
from langseam.runtime.jit import as_int, inner, kernel
from langseam.text.alphabet import FIRST_MARK, SPACE
from langseam.text.codes import Codes
from langseam.text.context import find_span_start
from langseam.text.entries import entry_at
from langseam.text.word_stage import TextRecord, Texts
from langseam.text.words import HOLDS_LINK, Words
from langseam.trackers.default.chunk_state import NO_SLOT
from langseam.trackers.default.decoding.confidence import Runs
from langseam.trackers.default.parameters import Parameters

# Printed characters between two words that make a stretch of no language. Links are often long.
_WORDLESS, _WORDLESS_WITH_LINK = 60, 250
_LONGEST_TRAIL = 10  # of punctuation that stays with the word before


class LabelledText(NamedTuple):
    """The characters, the words and the decided runs that rows are written from."""

    codes: Codes
    words: Words
    texts: Texts
    runs: Runs


@inner
def _wordless_start(
    codes: Codes, entries: NDArray[np.uint32], first: int, last: int, flags: int, after_word: bool
) -> int:
    """Returns where a stretch of no language starts in `codes[first:last]`, or -1 if there is none."""
    printed, start = 0, -1
    for position in range(first, last):
        entry = entry_at(codes, entries, position)
        if entry >= FIRST_MARK or not entry & SPACE:
            if start < 0 and position and codes[position - 1] <= 32:
                start = position
            printed += 1
    if printed < (_WORDLESS_WITH_LINK if flags & HOLDS_LINK else _WORDLESS):
        return -1
    return start if after_word and 0 <= start < first + _LONGEST_TRAIL else first


@inner
def _add_row(rows: Rows, count: int, start: int, language: int, confidence: float) -> int:
    """Adds a row with no switch, or overwrites the last if it would be empty. Returns the new count."""
    if count == 0 or rows[count - 1].start < start:
        rows[count].before, rows[count].switch_confidence, rows[count].letters = NO_SWITCH, 0, 0
        count += 1
    row = rows[count - 1]
    row.start, row.language, row.confidence = start, language, confidence
    return count


@inner
def _write_text(
    labelled: LabelledText,
    entries: NDArray[np.uint32],
    text: TextRecord,
    bounds: tuple[int, int],
    language: int,
    carried_level: int,
    rows: Rows,
) -> tuple[int, int]:
    """Writes the rows of one text between the offsets `bounds`. Returns their number and the last slot.

    `language` is the slot before the bounds. It is kept until a word starts a unit of `carried_level`.
    """
    (codes, words, _, runs), (start, end) = labelled, bounds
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
            slot = language if carried_level and language != NO_SLOT else as_int(run.slot)
            if rows[np.uint64(count - 1)].language == no_language and count == 1:
                _add_row(
                    rows, count, start, slot if language == NO_SLOT else language, np.float64(run.confidence)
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
            switches = slot != language and language != NO_SLOT
            if switches or wordless >= 0:
                place = find_span_start(codes, entries, as_int(word.start), max(reached, start))
                count = _add_row(rows, count, place, slot, np.float64(run.confidence))
                if switches:
                    rows[count - 1].before = language
                    rows[count - 1].switch_confidence = run.switch_confidence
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
    labelled: LabelledText,
    start: int,
    end: int,
    language: int,
    model: ProfileModel,
    params: Parameters,
    rows: Rows,
) -> tuple[int, int]:
    codes, words, texts, runs = labelled
    count = last = 0
    for number in range(len(texts)):
        text, first = texts[number], last
        while last < len(runs) and runs[last].text == number:
            last += 1
        if text.end <= start or text.start >= end:
            continue
        opens = text.is_record and text.start >= start
        own = LabelledText(codes, words, texts, runs[first:last])
        bounds = max(as_int(text.start), start), min(as_int(text.end), end)
        before = as_int(NO_SLOT) if opens else language
        added, language = _write_text(own, model.entries, text, bounds, before, params.unit, rows[count:])
        if opens:
            rows[count].before = NEW_RECORD
        count += added
    return count, language


@kernel
def write_rows(
    labelled: LabelledText, start: int, end: int, language: int, model: ProfileModel, params: Parameters
) -> tuple[Rows, int]:
    """Returns the rows that tile the chunk, and the slot of its last word.

    Args:
        labelled: The chunk with the text on either side, and its runs.
        start: Where the chunk starts in the code points.
        end: Where it ends.
        language: The slot of the last word before the chunk, or NO_SLOT.
        model: The language profiles.
        params: The weights and settings.
    """
    codes, _, texts, runs = labelled
    rows = np.empty(len(runs) + 2 * len(texts) + 2 * (len(codes) // _WORDLESS) + 2, ROW)
    count, language = _write_texts(labelled, start, end, language, model, params, rows)
    return rows[:count].copy(), language
