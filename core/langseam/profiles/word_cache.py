"""The word cache, which saves scoring a word twice. An entry depends only on a word's letters and role."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.model import Model
from langseam.runtime.jit import inner, new_record, prefetch
from langseam.runtime.structs import Array, Int64, KernelStruct, dtype_of
from langseam.text.context import PAUSED
from langseam.text.words import MIX, Word, Words

ENTRIES = 40_960  # twice the most words that a passage can hold
REPEATED = 0  # the entry of a word that repeats the one before it, and so is no new evidence
_KEPT_DETAILS = 3_000  # more would not stay in the processor's cache
_INDEX_BITS = 16
_ENTRY_MASK = np.uint64(0xFFFF)

# Each word's entry in the word cache.
Scored = NDArray[np.uint16]


class WordCache(KernelStruct):
    """The scores of the words that one thread has seen lately. Values count eighths of a nat."""

    # By entry.
    costs: Annotated[Array, np.uint8, ENTRIES, "slots"]  # in each language, above its best one
    best_neg_log_freq: Annotated[Array, np.uint8, ENTRIES]  # the least in any list, or 0
    name_level: Annotated[Array, np.uint8, ENTRIES]  # see name_levels.py
    detail: Annotated[Array, np.uint16, ENTRIES]  # its row in the arrays below; 0 until `detail_words` runs

    # By detail, and place within the word's script.
    neg_log_freqs: Annotated[Array, np.uint8, ENTRIES, "slots"]  # 0 where it is not listed
    char_costs: Annotated[Array, np.uint8, ENTRIES, "slots"]  # by character model: half the excess
    best_char_cost: Annotated[Array, np.int16, ENTRIES]  # the least, which that excess is over
    list_count: Annotated[Array, np.uint16, ENTRIES]  # how many languages list it

    index: Annotated[Array, np.uint64, 1 << _INDEX_BITS]  # a word's key, with its entry in the low bits
    last_entry: Int64
    last_detail: Int64


def new_word_cache(slots: int) -> NDArray[np.void]:
    """Returns an array of one empty `WordCache`, for a model with this many `slots`.

    The memory that most texts need is touched now, so that the system provides it in one go.
    """
    cache = new_record(dtype_of(WordCache, slots=slots))
    cache["costs"] = cache["neg_log_freqs"][0, :_KEPT_DETAILS] = cache["char_costs"][0, :_KEPT_DETAILS] = 0
    return cache


def take_word_cache(model: Model) -> NDArray[np.void]:
    """Takes an idle word cache from `model`, or makes one. The caller puts it back in `model.idle_caches`."""
    try:
        return model.idle_caches.pop()
    except IndexError:
        return new_word_cache(model.slots)


@contextmanager
def borrow_word_cache(model: Model) -> Iterator[Any]:
    """Lends the calling thread one of the word caches of `model`, for the length of a `with` block.

    It yields a NumPy record. Kernels take it as a `WordCache`, and Python reads its fields by subscript.
    """
    cache = take_word_cache(model)
    yield cache[0]
    model.idle_caches.append(cache)


def without_repeats(scored: Scored) -> Scored:
    """Returns `scored`, with each immediately repeated word given the entry of its first occurrence."""
    return scored[np.maximum.accumulate(np.where(scored == REPEATED, 0, np.arange(len(scored))))]


@inner
def _key(word: Word) -> np.uint64:
    return np.uint64((word.key ^ word.key >> np.uint64(29) ^ np.uint64(word.role)) * MIX | _ENTRY_MASK)


@inner
def assign_entries(words: Words, cache: WordCache, scored: Scored, new: NDArray[np.int32]) -> int:
    """Finds or makes each word's entry in the cache, and returns how many entries are new.

    The cache is emptied first if the words might not fit.

    Args:
        words: The words.
        cache: The word cache.
        scored: Receives each word's entry.
        new: Receives the index of the first word of each new entry, which is still to be scored.
    """
    index, shift = cache.index, np.uint64(64 - _INDEX_BITS)
    if cache.last_entry + len(words) >= ENTRIES:
        cache.last_entry = 0
        for place in range(len(index)):
            index[place] = 0
    if cache.last_detail > _KEPT_DETAILS:
        cache.last_detail = 0
        for entry in range(ENTRIES):
            cache.detail[entry] = 0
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
                index[position] = key & ~_ENTRY_MASK | np.uint64(cache.last_entry + count)
                break
            position = (position + np.uint64(1)) & np.uint64((1 << _INDEX_BITS) - 1)
        is_repeat = (key == last_key) & (words[each].gap <= PAUSED)
        scored[each], last_key = np.uint64(REPEATED) if is_repeat else index[position] & _ENTRY_MASK, key
    cache.last_entry += count
    return count
