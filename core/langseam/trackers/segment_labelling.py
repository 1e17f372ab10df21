"""Makes a tracker of a seam finder: the finder places the switches, and the profiles name the stretches."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from langseam.boundaries import NO_BOUNDARIES, Offsets
from langseam.profiles.model import NO_LANGUAGE_SLOT, UNKNOWN_SLOT
from langseam.profiles.scoring import score_words
from langseam.profiles.word_cache import borrowed
from langseam.result import NEW_RECORD, NO_SWITCH, ROW, Rows
from langseam.runtime.jit import lean_kernel
from langseam.text.codes import Codes
from langseam.text.context import opening
from langseam.text.tokens import address_ranges
from langseam.text.word_stage import read_words
from langseam.text.words import Words
from langseam.trackers.base import Lane, Passage, SeamFinder, Seams, State
from langseam.trackers.default.candidates.selection import find_cast
from langseam.trackers.default.parameters import UNITS
from langseam.trackers.default.pipeline import BEHIND
from langseam.trackers.default.tracker import DefaultTracker

_DOUBT = 3  # letters that vote for no language, so that a short stretch is never sure


@lean_kernel
def _move_to_openings(codes: Codes, entries: NDArray[np.uint32], offsets: Offsets, first: int) -> None:
    for index in range(len(offsets)):
        offsets[index], first = opening(codes, entries, offsets[index], first), offsets[index] + 1


def _outside_addresses(seams: Seams, passage: Passage) -> Seams:
    """Move each seam inside a link, a handle or an e-mail address to its start, or drop it if it cannot."""
    if not len(seams.offsets):
        return seams
    offsets = seams.offsets.copy()
    for start, end in address_ranges(passage.codes.tobytes().decode("utf-32-le", "surrogatepass")):
        offsets[offsets.searchsorted(start) : offsets.searchsorted(end)] = start
    offsets, firsts = np.unique(offsets, return_index=True)
    inside = offsets >= passage.start + (passage.offset + passage.start == 0)
    return Seams(offsets[inside], seams.strengths[firsts[inside]], seams.state)


def _snapped(seams: Seams, passage: Passage, words: Words, level: int) -> Seams:
    """Move each seam to the chunk's nearest start of a unit. Of those that meet, the first stays."""
    starts = words["start"][1:][words["level"][1:] >= level].astype(np.int64)
    starts = starts[(starts >= passage.start) & (starts < passage.end)]
    if not len(starts):
        return Seams(starts, seams.strengths[:0], seams.state)
    nearest = starts[np.searchsorted((starts[1:] + starts[:-1]) / 2, seams.offsets)]
    offsets, firsts = np.unique(nearest, return_index=True)
    return Seams(offsets, seams.strengths[firsts], seams.state)


def _name(rows: Rows, words: Words, slots: NDArray[np.int32], end: int) -> None:
    """Give each row the language of most of its words' letters, with that share as its confidence.

    The last row runs on past `end`, so the words after it vote too, up to their first change of language.
    """
    first, last = np.searchsorted(words["start"], [rows["start"][0], end])
    changes = np.flatnonzero(slots[last:] != slots[max(last - 1, 0) :][:1])
    voting = slice(first, last + changes[0] if len(changes) else len(words))
    row = np.searchsorted(rows["start"], words["start"][voting], "right") - 1
    sizes = (words["end"] - words["start"])[voting]
    languages, language = np.unique(np.append(slots[voting], NO_LANGUAGE_SLOT), return_inverse=True)
    votes = np.bincount(row * len(languages) + language[:-1], sizes, len(rows) * len(languages))
    votes = votes.reshape(len(rows), -1)
    totals = votes.sum(axis=1)
    rows["language"] = np.where(totals, languages[votes.argmax(axis=1)], NO_LANGUAGE_SLOT)
    rows["confidence"] = np.where(totals, votes.max(axis=1) / (totals + _DOUBT), 1)
    rows["letters"] = np.bincount(row[: last - first], sizes[: last - first], len(rows))


class NamedSeams:
    """Its state is the finder's, with the language and confidence of the stretch that is still open."""

    def __init__(self, finder: SeamFinder, languages: tuple[str, ...] | None, unit: str) -> None:
        self._finder = finder
        self._namer = DefaultTracker(languages)
        self._level = UNITS.index(unit)
        self.tags = self._namer.tags

    def decide(self, passage: Passage, state: State) -> tuple[Rows, State]:
        """The finder starts afresh at each record."""
        codes, start, end, offset, boundaries = passage
        records, parts = boundaries.records.tolist(), []
        for first, last in pairwise(sorted({0, *records, len(codes)})):
            if first < end and start < last:
                opens = first >= start and first in records
                inside = max(start - first, 0), min(end, last) - first
                own = boundaries.between(first, last) if self._level else NO_BOUNDARIES
                text = Passage(codes[first:last], *inside, 0 if opens else offset + first, own)
                rows, state = self._decide_text(text, None if opens else state)
                rows["start"] += first
                if opens:
                    rows["before"][0] = NEW_RECORD
                parts.append(rows)
        return np.concatenate(parts), state

    def _proposed(self, passage: Passage, words: Words, texts: NDArray[np.void]) -> NDArray[np.int32]:
        """Each word's slot, by the runs of the cast."""
        model = self._namer.model
        with borrowed(model) as lexicon:
            scored = score_words(passage.codes, words, model.struct[0], model.table, lexicon)
            cast = find_cast(words, texts, scored, self._namer.blank[0], lexicon, self._namer.rules[0])
        return cast.members["slot"].take(cast.proposed)

    def _decide_text(self, passage: Passage, state: State) -> tuple[Rows, State]:
        finder_state, language, confidence = state or (None, NO_LANGUAGE_SLOT, 1.0)
        seams, model = self._finder.find(passage, finder_state), self._namer.model.struct[0]
        read_from = max(passage.start - BEHIND, 0)
        words, texts = read_words(passage.codes, read_from, len(passage.codes), *passage.boundaries, model)
        if self._level:
            seams = _snapped(seams, passage, words, self._level)
        seams = _outside_addresses(seams, passage)
        offsets = seams.offsets.copy()
        first = passage.start + (passage.offset + passage.start == 0)
        _move_to_openings(passage.codes, model["entries"], offsets, first)
        continued = int(passage.start not in offsets[:1])
        rows = np.zeros(continued + len(offsets), ROW)
        rows["start"][0], rows["start"][continued:] = passage.start, offsets
        is_named = language != NO_LANGUAGE_SLOT and not len(offsets)
        slots = np.full(len(words), language, np.int32) if is_named else self._proposed(passage, words, texts)
        _name(rows, words, slots, passage.end)
        if len(offsets):  # a switch has a language on each side
            rows["language"][rows["language"] == NO_LANGUAGE_SLOT] = UNKNOWN_SLOT
        if continued and language != NO_LANGUAGE_SLOT:
            rows["language"][0], rows["confidence"][0] = language, confidence
        rows["before"][1:] = rows["language"][:-1]
        rows["before"][0] = NO_SWITCH if continued or language == NO_LANGUAGE_SLOT else language
        rows["switch_confidence"][continued:] = seams.strengths
        return rows, (seams.state, int(rows["language"][-1]), float(rows["confidence"][-1]))

    def lanes(self, passage: Passage, state: State) -> list[Lane]:
        return self._finder.lanes(passage, state and state[0])
