"""What the default tracker knows of each word of a text. The review takes nothing else from it."""

from collections.abc import Callable, Generator, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam import engine
from langseam.boundaries import Boundaries
from langseam.engine import CONTEXT, Chunk, tracker_for
from langseam.profiles.hash_table import STEPS
from langseam.profiles.word_cache import ECHO, Scored
from langseam.runtime.jit import Struct, as_int, inner, kernel
from langseam.settings import Settings
from langseam.text.codes import Codes, code_points
from langseam.text.context import JOINED, opening
from langseam.text.words import MIX, Words
from langseam.trackers.base import Passage
from langseam.trackers.default.tracker import DefaultTracker
from langseam.trackers.default.word_classifier.posteriors import NO_OPTION, Verdicts
from langseam.trackers.registry import DEFAULT_TRACKER

OPTIONS = 3
# Unlike the tracker's, such a word runs on over hyphens and apostrophes.
WORD = np.dtype(
    [
        ("start", np.int32),
        ("end", np.int32),
        ("edge", np.int32),  # where a switch to it would stand: before its opening quote
        ("spelling", np.int32),
        ("slots", np.int16, OPTIONS),  # the languages that the labeller weighed, up to any NO_OPTION
        ("costs", np.uint8, OPTIONS),  # of those, in the word's context
        ("gap", np.uint8),
        ("level", np.uint8),
        ("role", np.uint8),
    ],
    align=True,
)
_MOST_JOINED = 4  # of the tracker's words


class Evidence(NamedTuple):
    """Costs count STEPS to a nat. A slot is a place in `tags`."""

    words: NDArray[np.void]
    firsts: NDArray[np.int32]  # by spelling: its first word
    costs: NDArray[np.uint8]  # by spelling and slot: out of context, above its best language
    tags: tuple[str, ...]
    priors: NDArray[np.int16]  # by slot: its cost before any word is read

    def move(self, offsets_of: Callable[[NDArray[np.int32]], NDArray[np.int32]]) -> None:
        """Place the words in another text, given the offset there of each of this text's characters."""
        words = self.words
        words["start"], words["edge"] = offsets_of(words["start"]), offsets_of(words["edge"])
        words["end"] = offsets_of(words["end"] - 1) + 1


@inner
def _weigh(verdict: Struct, word: Struct) -> None:
    for option in range(OPTIONS):
        word.slots[option] = NO_OPTION
    for option in range(OPTIONS):
        if verdict.slots[option] == NO_OPTION:
            break
        word.slots[option] = verdict.slots[option]
        word.costs[option] = min(-STEPS * np.log(verdict.chances[option] + 1e-13) + 0.5, 255)


@kernel
def _join(
    codes: Codes,
    entries: NDArray[np.uint32],
    pieces: Words,
    verdicts: Verdicts,
    words: NDArray[np.void],
    keys: NDArray[np.uint64],
    longest: NDArray[np.int32],
) -> int:
    """Fill `words`, with each one's key and longest piece, which speaks for it. Return their number."""
    count = joined = reached = 0
    for index in range(len(pieces)):
        piece = pieces[index]
        if count and piece.gap == JOINED and piece.start == reached + 1 and joined < _MOST_JOINED:
            word, leader = words[count - 1], pieces[longest[count - 1]]
            keys[count - 1], joined = (keys[count - 1] + np.uint64(1)) * MIX ^ piece.key, joined + 1
            if piece.end - piece.start > leader.end - leader.start:
                longest[count - 1] = index
        else:
            word, keys[count], longest[count], joined = words[count], piece.key, index, 1
            word.start, word.gap, word.level, word.role = piece.start, piece.gap, piece.level, piece.role
            word.edge = opening(codes, entries, as_int(piece.start), as_int(reached))
            count += 1
        word.end = reached = as_int(piece.end)
    for index in range(count):
        _weigh(verdicts[longest[index]], words[index])
    return count


@kernel
def _number(
    keys: NDArray[np.uint64], table: NDArray[np.uint64], numbers: NDArray[np.int32], known: int
) -> NDArray[np.int32]:
    """Each key's number in a hash table that holds `known` keys. New ones are numbered in turn."""
    found, mask = np.empty(len(keys), np.int32), np.uint64(len(table) - 1)
    for index in range(len(keys)):
        key = keys[index] | np.uint64(1)
        place = (key >> np.uint64(32)) & mask
        while table[place] != key:
            if table[place]:
                place = (place + np.uint64(1)) & mask
            else:
                table[place], numbers[place], known = key, known, known + 1
        found[index] = numbers[place]
    return found


class Numbering:
    """Numbers keys in the order in which they come."""

    def __init__(self) -> None:
        self._keys: list[NDArray[np.uint64]] = []
        self._table, self._numbers = np.zeros(0, np.uint64), np.zeros(0, np.int32)
        self._count = 0

    def number(self, keys: NDArray[np.uint64]) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
        """Each key's number, and where each new one first comes."""
        if 2 * (needed := self._count + len(keys)) >= len(self._table):
            size = 4 << needed.bit_length()
            self._table, self._numbers = np.zeros(size, np.uint64), np.zeros(size, np.int32)
            _number(np.concatenate([keys[:0], *self._keys]), self._table, self._numbers, 0)
        numbers = _number(keys, self._table, self._numbers, self._count)
        new = np.flatnonzero(np.diff(np.maximum.accumulate(np.append(self._count - 1, numbers))))
        self._keys.append(keys[new])
        self._count += len(new)
        return numbers, new


def gather(
    text: str, boundaries: Boundaries, settings: Settings, chunks: Iterable[Chunk]
) -> Generator[None, None, Evidence]:
    """`chunks` are those of the text and settings. It yields for each, as a place to cancel."""
    if settings.tracker != DEFAULT_TRACKER:  # only that one weighs words
        settings = Settings(DEFAULT_TRACKER, settings.languages, Settings.of().parameters)
        chunks = engine.chunks(text, settings, boundaries=boundaries)
    tracker = tracker_for(settings)
    assert isinstance(tracker, DefaultTracker)
    spellings, entries = Numbering(), tracker.model.struct[0]["entries"]
    parts, firsts, costs, count = [], [], [], 0
    for chunk in chunks:
        start, end = chunk.start.offset, chunk.end.offset
        first, last = max(start - CONTEXT, 0), end + CONTEXT
        codes = code_points(text[first:last])
        passage = Passage(codes, start - first, end - first, first, boundaries.between(first, last))
        with tracker.workings(passage, chunk.start.state) as (work, lexicon):
            size = len(work.words)
            words, keys, longest = np.zeros(size, WORD), np.empty(size, np.uint64), np.empty(size, np.int32)
            size = _join(codes, entries, work.words, work.verdicts, words, keys, longest)
            own = slice(*words["start"][:size].searchsorted((passage.start, passage.end)))
            words = words[own]
            words["spelling"], new = spellings.number(keys[own])
            costs.append(lexicon["costs"][_unechoed(work.scored)[longest[own][new]]])
        for field in ("start", "end", "edge"):
            words[field] += first
        parts.append(words.view(np.uint8))
        firsts.append(new + count)
        count += len(words)
        yield None
    return Evidence(
        np.concatenate(parts).view(WORD),
        np.concatenate(firsts).astype(np.int32),
        np.concatenate(costs),
        tracker.tags,
        tracker.rules["prior"][0, : len(tracker.tags)],
    )


def _unechoed(scored: Scored) -> Scored:
    """A word that is said again has the entry of its first saying."""
    return scored[np.maximum.accumulate(np.where(scored == ECHO, 0, np.arange(len(scored))))]
