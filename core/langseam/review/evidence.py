"""Collects the default tracker's costs and posteriors for every word of a text, for the review to use."""

from collections.abc import Callable, Generator
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.boundaries import Boundaries, Offsets
from langseam.profiles.hash_table import STEPS
from langseam.profiles.word_cache import without_repeats
from langseam.replay import default_tracker, replay
from langseam.runtime.jit import as_int, inner, kernel
from langseam.runtime.structs import (
    Array,
    Int32,
    KernelStruct,
    UInt8,
    dtype_of,
)
from langseam.settings import Settings
from langseam.text.codes import Codes
from langseam.text.context import JOINED, find_span_start
from langseam.text.words import MIX, Words
from langseam.trackers.default.word_classifier.posteriors import NO_OPTION, Posterior, Posteriors

OPTIONS = 3


class ReviewWord(KernelStruct):
    """A word as the review sees it. Unlike the tracker's words, it runs on over hyphens and apostrophes."""

    start: Int32
    end: Int32
    edge: Int32  # where a switch to it would be placed: before any opening quote
    spelling: Int32  # a number that all words with the same letters share
    slots: Annotated[Array, np.int16, OPTIONS]  # the languages of its posterior, ended by any NO_OPTION
    costs: Annotated[Array, np.uint8, OPTIONS]  # minus the logarithm of each one's probability
    name_percent: UInt8  # its probability of being a name
    gap: UInt8  # this and the rest are as in the tracker's `Word`
    level: UInt8
    role: UInt8


WORD = dtype_of(ReviewWord, align=True)
_MAX_PIECES = 4  # the most of the tracker's words that are joined into one


class Evidence(NamedTuple):
    """The tracker's evidence on a whole text. Costs count STEPS to a nat, and a slot indexes `tags`."""

    words: NDArray[np.void]  # of WORD
    firsts: NDArray[np.int32]  # by spelling: its first word
    keys: NDArray[np.uint64]  # by spelling: a hash of it, which is the same in every text
    costs: NDArray[np.uint8]  # by spelling and slot: out of context, above its best language
    tags: tuple[str, ...]
    priors: NDArray[np.int16]  # by slot: its cost before any word is read

    def move(self, offsets_of: Callable[[NDArray[np.int32]], NDArray[np.int32]]) -> None:
        """Moves the words to another text. `offsets_of` maps offsets in this text to offsets in that one."""
        words = self.words
        words["start"], words["edge"] = offsets_of(words["start"]), offsets_of(words["edge"])
        words["end"] = offsets_of(words["end"] - 1) + 1


@inner
def _copy_posterior(posterior: Posterior, word: ReviewWord) -> None:
    for option in range(OPTIONS):
        word.slots[option] = NO_OPTION
    for option in range(OPTIONS):
        if posterior.slots[option] == NO_OPTION:
            break
        word.slots[option] = posterior.slots[option]
        word.costs[option] = min(-STEPS * np.log(posterior.probs[option] + 1e-13) + 0.5, 255)


@kernel
def _join_pieces(
    codes: Codes,
    entries: NDArray[np.uint32],
    pieces: Words,
    posteriors: Posteriors,
    words: NDArray[np.void],
    keys: NDArray[np.uint64],
    longest: NDArray[np.int32],
) -> int:
    """Joins the tracker's words (`pieces`) across hyphens and apostrophes, and returns the new count.

    For each joined word it fills `words`, `keys` with a hash of the spelling, and `longest` with the index of
    the longest piece, whose posterior the word takes.
    """
    count = joined = reached = 0
    for index in range(len(pieces)):
        piece = pieces[index]
        if count and piece.gap == JOINED and piece.start == reached + 1 and joined < _MAX_PIECES:
            word, leader = words[count - 1], pieces[longest[count - 1]]
            keys[count - 1], joined = (keys[count - 1] + np.uint64(1)) * MIX ^ piece.key, joined + 1
            if piece.end - piece.start > leader.end - leader.start:
                longest[count - 1] = index
        else:
            word, keys[count], longest[count], joined = words[count], piece.key, index, 1
            word.start, word.gap, word.level, word.role = piece.start, piece.gap, piece.level, piece.role
            word.edge = find_span_start(codes, entries, as_int(piece.start), as_int(reached))
            count += 1
        word.end = reached = as_int(piece.end)
    for index in range(count):
        _copy_posterior(posteriors[longest[index]], words[index])
    return count


@kernel
def _number_keys(
    keys: NDArray[np.uint64], table: NDArray[np.uint64], numbers: NDArray[np.int32], known: int
) -> NDArray[np.int32]:
    """Returns each key's number in a hash table that holds `known` keys. New keys get the next numbers."""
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
    """Gives consecutive numbers to distinct hash keys, in the order in which they are first seen."""

    def __init__(self) -> None:
        self._keys: list[NDArray[np.uint64]] = []
        self._table, self._numbers = np.zeros(0, np.uint64), np.zeros(0, np.int32)
        self._count = 0

    @property
    def keys(self) -> NDArray[np.uint64]:
        """The key that has each number."""
        return np.concatenate([self._table[:0], *self._keys])

    def number(self, keys: NDArray[np.uint64]) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
        """Returns the number of each of the `keys`, and the index at which each new key first occurs."""
        if 2 * (needed := self._count + len(keys)) >= len(self._table):
            size = 4 << needed.bit_length()
            self._table, self._numbers = np.zeros(size, np.uint64), np.zeros(size, np.int32)
            _number_keys(self.keys, self._table, self._numbers, 0)
        numbers = _number_keys(keys, self._table, self._numbers, self._count)
        new = np.flatnonzero(np.diff(np.maximum.accumulate(np.append(self._count - 1, numbers))))
        self._keys.append(keys[new])
        self._count += len(new)
        return numbers, new


def look_up(known: np.ndarray, sought: np.ndarray) -> Offsets:
    """Returns the index in `known` of each of the values `sought`, or -1 if it is not there."""
    if not len(known):
        return np.full(len(sought), -1)
    order = np.argsort(known, kind="stable")
    found = order[np.minimum(known[order].searchsorted(sought), len(known) - 1)]
    return np.where(known[found] == sought, found, -1)


def gather_evidence(text: str, boundaries: Boundaries, settings: Settings) -> Generator[None, None, Evidence]:
    """Runs the default tracker's stages over a `text`, and returns the evidence.

    This generator yields after each chunk, so that the caller can cancel it. `boundaries` and `settings` are
    those that the text was tracked with.
    """
    spellings, parts, firsts, costs, count = Numbering(), [], [], [], 0
    for tracker, passage, outputs, cache in replay(default_tracker(settings), text, boundaries):
        size, entries = len(outputs.words), tracker.model.struct[0]["entries"]
        words, keys, longest = np.zeros(size, WORD), np.empty(size, np.uint64), np.empty(size, np.int32)
        size = _join_pieces(passage.codes, entries, outputs.words, outputs.posteriors, words, keys, longest)
        own = slice(*words["start"][:size].searchsorted((passage.start, passage.end)))
        words = words[own]
        words["spelling"], new = spellings.number(keys[own])
        words["name_percent"] = 100 * tracker.name_probs(passage, outputs, cache)[longest[own]]
        costs.append(cache["costs"][without_repeats(outputs.scored)[longest[own][new]]])
        for field in ("start", "end", "edge"):
            words[field] += passage.offset
        parts.append(words.view(np.uint8))
        firsts.append(new + count)
        count += len(words)
        yield None
    return Evidence(
        np.concatenate(parts).view(WORD),
        np.concatenate(firsts).astype(np.int32),
        spellings.keys,
        np.concatenate(costs),
        tracker.tags,
        tracker.params["prior"][0, : len(tracker.tags)],
    )
