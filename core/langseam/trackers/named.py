"""Makes a tracker of a seam finder: the finder places the switches, and the profiles name the stretches."""

import numpy as np
from numpy.typing import NDArray

from langseam.compiled import Struct, lean_kernel
from langseam.profiles.model import NO_LANGUAGE_SLOT, UNKNOWN_SLOT
from langseam.result import NO_SWITCH, ROW, Rows
from langseam.text.codes import Codes
from langseam.text.context import opening
from langseam.trackers.base import Lane, Passage, SeamFinder, Seams, State
from langseam.trackers.profiles.tracker import ProfilesTracker
from langseam.trackers.profiles.workspace import UNITS

Offsets = NDArray[np.int64]


@lean_kernel
def _move_to_openings(codes: Codes, entries: NDArray[np.uint32], offsets: Offsets, first: int) -> None:
    for index in range(len(offsets)):
        offsets[index], first = opening(codes, entries, offsets[index], first), offsets[index] + 1


def _snapped(seams: Seams, passage: Passage, work: Struct, level: int) -> Seams:
    """Move each seam to the chunk's nearest start of a unit. Of those that meet, the first stays."""
    words = work["words"][1 : work["word_count"]]
    starts = words["start"][words["level"] >= level].astype(np.int64)
    starts = starts[(starts >= passage.start) & (starts < passage.end)]
    if not len(starts):
        return Seams(starts, seams.strengths[:0], seams.state)
    nearest = starts[np.searchsorted((starts[1:] + starts[:-1]) / 2, seams.offsets)]
    offsets, firsts = np.unique(nearest, return_index=True)
    return Seams(offsets, seams.strengths[firsts], seams.state)


def _name(rows: Rows, named: Rows, end: int) -> None:
    """Give each row the language that `named` finds in most of it, with that share as its confidence."""
    starts = np.sort(np.concatenate([rows["start"], named["start"]]), kind="stable")
    row = np.searchsorted(rows["start"], starts, "right") - 1
    piece = np.searchsorted(named["start"], starts, "right") - 1
    languages = np.flatnonzero(np.bincount(named["language"]))
    language = named["language"][piece]
    sizes = np.diff(starts, append=end) * np.where(language == NO_LANGUAGE_SLOT, 1e-6, 1)
    cells = row * len(languages) + np.searchsorted(languages, language)
    votes = np.bincount(cells, sizes * named["confidence"][piece], len(rows) * len(languages))
    winners = votes.reshape(len(rows), -1).argmax(axis=1)
    rows["language"] = languages[winners]
    rows["confidence"] = votes[np.arange(len(rows)) * len(languages) + winners] / np.bincount(row, sizes)


class NamedSeams:
    """Its state is the finder's, with the language and confidence of the stretch that is still open."""

    def __init__(self, finder: SeamFinder, languages: tuple[str, ...] | None, unit: str) -> None:
        self._finder = finder
        self._profiles = ProfilesTracker(languages)
        self._level = UNITS.index(unit)
        self.tags = self._profiles.tags

    def decide(self, passage: Passage, state: State) -> tuple[Rows, State]:
        finder_state, language, confidence = state or (None, NO_LANGUAGE_SLOT, 1.0)
        seams = self._finder.find(passage, finder_state)
        if language != NO_LANGUAGE_SLOT and not len(seams.offsets):
            rows = np.array(
                [(passage.start, 0, 0, language, NO_SWITCH, confidence, 0, passage.end - passage.start)], ROW
            )
            return rows, (seams.state, language, confidence)

        # The last stretch runs on, so the text after the chunk helps to name it.
        with self._profiles.workings(passage._replace(end=len(passage.codes)), None) as (named, work):
            if self._level:
                seams = _snapped(seams, passage, work, self._level)
        offsets = seams.offsets.copy()
        first = passage.start + (passage.offset + passage.start == 0)
        _move_to_openings(passage.codes, self._profiles.model.struct["entries"][0], offsets, first)
        continued = int(passage.start not in offsets[:1])
        rows = np.zeros(continued + len(offsets), ROW)
        rows["start"][0], rows["start"][continued:] = passage.start, offsets
        next_switches = named["start"][(named["start"] >= passage.end) & (named["before"] != NO_SWITCH)]
        end = int(next_switches.min(initial=len(passage.codes)))
        _name(rows, named[: np.searchsorted(named["start"], end)], end)
        if len(offsets):  # a switch has a language on each side
            rows["language"][rows["language"] == NO_LANGUAGE_SLOT] = UNKNOWN_SLOT
        if continued and language != NO_LANGUAGE_SLOT:
            rows["language"][0], rows["confidence"][0] = language, confidence
        rows["letters"] = np.diff(rows["start"], append=passage.end)
        rows["before"][1:] = rows["language"][:-1]
        rows["before"][0] = NO_SWITCH if continued or language == NO_LANGUAGE_SLOT else language
        rows["switch_confidence"][continued:] = seams.strengths
        return rows, (seams.state, int(rows["language"][-1]), float(rows["confidence"][-1]))

    def lanes(self, passage: Passage, state: State) -> list[Lane]:
        return self._finder.lanes(passage, state and state[0])
