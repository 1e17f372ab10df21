"""The store of the words that a thread has scored. An entry depends on a word's letters and role alone."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.model import Model
from langseam.runtime.jit import inner, new_struct, prefetch
from langseam.runtime.records import Array, Int64, Record, dtype_of
from langseam.text.context import PAUSED
from langseam.text.words import MIX, Word, Words

ENTRIES = 40_960  # twice the most words that a passage can hold
ECHO = 0  # the entry of a word that is said again at once, and so is no new evidence
_KEPT_DETAILS = 3_000  # more would not stay in the processor's cache
_INDEX_BITS = 16
_ENTRY_MASK = np.uint64(0xFFFF)

# Each word's entry in the lexicon.
Scored = NDArray[np.uint16]


class WordCache(Record):
    """The scores of the words that one thread has seen lately. Values count eighths of a nat."""

    # By entry.
    costs: Annotated[Array, np.uint8, ENTRIES, "slots"]  # in each language, above its best one
    best_rarity: Annotated[Array, np.uint8, ENTRIES]  # its least negative log frequency; 0 if no list has it
    detail: Annotated[Array, np.uint16, ENTRIES]  # its row in the arrays below; 0 until `detail_words` runs

    # By detail, and place within the word's script.
    rarities: Annotated[Array, np.uint8, ENTRIES, "slots"]  # negative log frequency; 0 where it is not listed
    spellings: Annotated[Array, np.uint8, ENTRIES, "slots"]  # half its character-model cost above the least
    best_spelling: Annotated[Array, np.int16, ENTRIES]  # its least character-model cost
    listers: Annotated[Array, np.uint16, ENTRIES]  # how many languages list it

    index: Annotated[Array, np.uint64, 1 << _INDEX_BITS]  # a word's key, with its entry in the low bits
    last_entry: Int64
    last_detail: Int64


def new_lexicon(slots: int) -> NDArray[np.void]:
    """Values count eighths of a nat. The memory that most texts need is claimed now, in one go."""
    lexicon = new_struct(dtype_of(WordCache, slots=slots))
    lexicon["costs"] = lexicon["rarities"][0, :_KEPT_DETAILS] = lexicon["spellings"][0, :_KEPT_DETAILS] = 0
    return lexicon


def borrow(model: Model) -> NDArray[np.void]:
    """A lexicon for one thread, to be put back in `model.idle`."""
    try:
        return model.idle.pop()
    except IndexError:
        return new_lexicon(model.slots)


@contextmanager
def borrowed(model: Model) -> Iterator[WordCache]:
    lexicon = borrow(model)
    yield lexicon[0]
    model.idle.append(lexicon)


@inner
def _key(word: Word) -> np.uint64:
    return np.uint64((word.key ^ word.key >> np.uint64(29) ^ np.uint64(word.role)) * MIX | _ENTRY_MASK)


@inner
def enter(words: Words, lexicon: WordCache, scored: Scored, new: NDArray[np.int32]) -> int:
    """Fill `scored`. List in `new` the words whose entry is still empty, and count them."""
    index, shift = lexicon.index, np.uint64(64 - _INDEX_BITS)
    if lexicon.last_entry + len(words) >= ENTRIES:
        lexicon.last_entry = 0
        for place in range(len(index)):
            index[place] = 0
    if lexicon.last_detail > _KEPT_DETAILS:
        lexicon.last_detail = 0
        for entry in range(ENTRIES):
            lexicon.detail[entry] = 0
    for each in range(len(words)):
        prefetch(index, _key(words[each]) >> shift)
    count, last_key = 0, np.uint64(0)
    for each in range(len(words)):
        key = _key(words[each])
        position = key >> shift
        while index[position] | _ENTRY_MASK != key:
            if not index[position]:
                new[count] = each
                count += 1
                index[position] = key & ~_ENTRY_MASK | np.uint64(lexicon.last_entry + count)
                break
            position = (position + np.uint64(1)) & np.uint64((1 << _INDEX_BITS) - 1)
        is_echo = (key == last_key) & (words[each].gap <= PAUSED)
        scored[each], last_key = np.uint64(ECHO) if is_echo else index[position] & _ENTRY_MASK, key
    lexicon.last_entry += count
    return count
