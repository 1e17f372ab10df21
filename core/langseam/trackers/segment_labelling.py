"""Makes a tracker from a change-point detector, which places switches but knows no languages.

The segments between the change points are labelled with the default tracker's selection by runs.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.boundaries import NO_BOUNDARIES, Offsets
from langseam.profiles.model import NO_LANGUAGE_SLOT, UNKNOWN_SLOT
from langseam.profiles.scoring import score_words
from langseam.profiles.word_cache import borrow_word_cache
from langseam.result import NEW_RECORD, NO_SWITCH, ROW, Rows
from langseam.runtime.jit import kernel, lean_kernel
from langseam.text.codes import Codes
from langseam.text.context import find_span_start
from langseam.text.tokens import address_ranges
from langseam.text.word_stage import Texts, read_words
from langseam.text.words import Words
from langseam.trackers.base import ChangePointDetector, ChangePoints, Lane, Passage, State
from langseam.trackers.default.candidates.selection import select_candidates
from langseam.trackers.default.parameters import UNITS
from langseam.trackers.default.pipeline import BEHIND
from langseam.trackers.default.scored_chunk import ScoredChunk
from langseam.trackers.default.tracker import DefaultTracker

_ABSTAINING = 3  # letters added to each vote's total, so that a short segment is never certain


@lean_kernel
def _move_to_openings(codes: Codes, entries: NDArray[np.uint32], offsets: Offsets, first: int) -> None:
    """Moves each offset back before the quotes or list marker that open its word, keeping their order."""
    for index in range(len(offsets)):
        offsets[index], first = find_span_start(codes, entries, offsets[index], first), offsets[index] + 1


def _first_allowed_switch(passage: Passage) -> int:
    """Returns the chunk's start, or one more at the very start of a text, where no language comes before."""
    return passage.start + 1 if passage.offset + passage.start == 0 else passage.start


def _move_out_of_addresses(points: ChangePoints, passage: Passage) -> ChangePoints:
    """Moves each change point inside a link, a handle or an e-mail address to the address's start.

    A point is dropped if that start lies before the chunk, or is the start of the text.
    """
    if not len(points.offsets):
        return points
    offsets = points.offsets.copy()
    for start, end in address_ranges(passage.codes.tobytes().decode("utf-32-le", "surrogatepass")):
        offsets[offsets.searchsorted(start) : offsets.searchsorted(end)] = start
    offsets, firsts = np.unique(offsets, return_index=True)
    inside = offsets >= _first_allowed_switch(passage)
    return ChangePoints(offsets[inside], points.strengths[firsts[inside]], points.state)


def _snap_to_units(points: ChangePoints, passage: Passage, words: Words, unit_rank: int) -> ChangePoints:
    """Moves each change point to the chunk's nearest start of a unit. Where several meet, one is kept."""
    starts = words["start"][1:][words["level"][1:] >= unit_rank].astype(np.int64)
    starts = starts[(starts >= passage.start) & (starts < passage.end)]
    if not len(starts):
        return ChangePoints(starts, points.strengths[:0], points.state)
    nearest = starts[np.searchsorted((starts[1:] + starts[:-1]) / 2, points.offsets)]
    offsets, firsts = np.unique(nearest, return_index=True)
    return ChangePoints(offsets, points.strengths[firsts], points.state)


@kernel
def _label_rows(rows: Rows, words: Words, slots: NDArray[np.int32], end: int) -> None:
    """Gives each row the language of most of its words' letters, with about that share as its confidence.

    The last row runs on past `end`, so the words after it vote too, up to their first change of language.
    """
    votes, index = np.zeros(slots.max() + 1 if len(slots) else 1), 0
    while index < len(words) and words[index].start < rows[0].start:
        index += 1
    for number, row in enumerate(rows):
        votes[:], is_last = 0, number == len(rows) - 1
        while index < len(words) and (is_last or words[index].start < rows[number + 1].start):
            word = words[index]
            if word.start >= end and slots[index] != slots[max(index - 1, 0)]:
                break
            votes[slots[index]] += word.end - word.start
            row.letters += (word.end - word.start) * (word.start < end)
            index += 1
        total = votes.sum()
        row.language = votes.argmax() if total else NO_LANGUAGE_SLOT
        row.confidence = votes.max() / (total + _ABSTAINING) if total else 1


class LabellerState(NamedTuple):
    """The detector's state, with the language and confidence of the segment that is still open."""

    detector: State = None
    language: int = NO_LANGUAGE_SLOT
    confidence: float = 1.0


class SegmentLabeller:
    """A tracker that takes its switches from a change-point detector, and labels the segments between them.

    Args:
        detector: Places the change points.
        languages: The tags to choose among, or None for all.
        unit: "word", or "sentence" or "paragraph" to move each change point to the start of one.
        prefer: The tags that are expected in the text, or None.
    """

    def __init__(
        self,
        detector: ChangePointDetector,
        languages: tuple[str, ...] | None,
        unit: str,
        prefer: tuple[str, ...] | None = None,
    ) -> None:
        self._detector = detector
        self._labeller = DefaultTracker(languages, prefer=prefer)
        self._unit_rank = UNITS.index(unit)
        self.tags = self._labeller.tags

    def decide(self, passage: Passage, state: State) -> tuple[Rows, State]:
        """Returns the rows that tile the `passage`'s chunk and the next state, given the `state` before it.

        The detector starts afresh at each record.
        """
        codes, start, end, offset, boundaries = passage
        records, parts = boundaries.records.tolist(), []
        for first, last in pairwise(sorted({0, *records, len(codes)})):
            if first < end and start < last:
                opens = first >= start and first in records
                inside = max(start - first, 0), min(end, last) - first
                own = boundaries.between(first, last) if self._unit_rank else NO_BOUNDARIES
                text = Passage(codes[first:last], *inside, 0 if opens else offset + first, own)
                rows, state = self._decide_text(text, None if opens else state)
                rows["start"] += first
                if opens:
                    rows["before"][0] = NEW_RECORD
                parts.append(rows)
        return np.concatenate(parts), state

    def _propose_slots(self, passage: Passage, words: Words, texts: Texts) -> NDArray[np.int32]:
        """Returns each word's slot, from the runs that candidate selection proposes."""
        model = self._labeller.model
        with borrow_word_cache(model) as cache:
            scored = score_words(passage.codes, words, model.struct[0], model.table, cache)
            chunk = ScoredChunk(words, texts, scored, cache)
            selection = select_candidates(chunk, self._labeller.initial_state[0], self._labeller.params[0])
        return selection.candidates["slot"].take(selection.proposed)

    def _decide_text(self, passage: Passage, state: State) -> tuple[Rows, State]:
        """Does `decide` for one record: finds the change points, aligns them, and labels the segments."""
        detector_state, language, confidence = state or LabellerState()
        points, model = self._detector.find(passage, detector_state), self._labeller.model.struct[0]
        read_from = max(passage.start - BEHIND, 0)
        words, texts = read_words(passage.codes, read_from, len(passage.codes), *passage.boundaries, model)
        if self._unit_rank:
            points = _snap_to_units(points, passage, words, self._unit_rank)
        points = _move_out_of_addresses(points, passage)
        offsets = points.offsets.copy()
        _move_to_openings(passage.codes, model["entries"], offsets, _first_allowed_switch(passage))
        # Unless a switch opens the chunk, one more row continues the segment that was open.
        continued = int(passage.start not in offsets[:1])
        rows = np.zeros(continued + len(offsets), ROW)
        rows["start"][0], rows["start"][continued:] = passage.start, offsets
        keeps_language = language != NO_LANGUAGE_SLOT and not len(offsets)
        slots = (
            np.full(len(words), language, np.int32)
            if keeps_language
            else self._propose_slots(passage, words, texts)
        )
        _label_rows(rows, words, slots, passage.end)
        if len(offsets):  # a switch has a language on each side
            rows["language"][rows["language"] == NO_LANGUAGE_SLOT] = UNKNOWN_SLOT
        if continued and language != NO_LANGUAGE_SLOT:
            rows["language"][0], rows["confidence"][0] = language, confidence
        rows["before"][1:] = rows["language"][:-1]
        rows["before"][0] = NO_SWITCH if continued or language == NO_LANGUAGE_SLOT else language
        rows["switch_confidence"][continued:] = points.strengths
        return rows, LabellerState(points.state, int(rows["language"][-1]), float(rows["confidence"][-1]))

    def lanes(self, passage: Passage, state: State) -> list[Lane]:
        """Returns the detector's curves for the `passage`'s chunk, given the `state` before it."""
        return self._detector.lanes(passage, state and state.detector)
