"""One hash table for all languages, from a word or n-gram to its (profile, value) pairs.

A word's value is its negative log frequency, and an n-gram's is its weight in the character model.

A key has 35 bits. The top 20 choose a bucket, a run of entries in one array of 16-bit numbers. An entry is
the key's low 15 bits, then the number of pairs if the top bit says that there are several, then the pairs,
lowest value first. A pair is 7 bits of value and 9 for the profile's place, which is its index among the
profiles of its script. About one lookup in 5,000 of an absent key finds another key's entry.

A word that may be a name has one more pair, which comes last. It has the highest value, and holds the word's
name level in place of a profile's place.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.name_levels import NAME_LEVELS
from langseam.runtime.jit import as_int, inner, prefetch

KEY_SHIFT = np.uint64(29)  # from a 64-bit hash to a key
BUCKETS = 1 << 20
WORD_SEED, GRAM_SEED = np.uint64(0x243F6A8885A308D3), np.uint64(0x13198A2E03707344)
ORDERS = 4  # n-grams have one to four letters
STEPS = 8  # scores count eighths of a nat
UNSEEN_LETTER = -14 * STEPS  # the log-probability to which a letter's n-grams add their weights
GRAM_ZERO = 128  # an n-gram's value is its weight plus this
PLACE_BITS, _LOW_BITS = 9, 15
PLACES = 1 << PLACE_BITS
MOST_PROFILES = PLACES - NAME_LEVELS  # of one script
_SEVERAL = 1 << _LOW_BITS
_FIRST_NAME_PAIR = (1 << 16) - NAME_LEVELS

Entries = NDArray[np.uint16]


class Table(NamedTuple):
    """The hash table as the profile file stores it."""

    sizes: NDArray[np.uint16]  # how many entries each bucket has
    entries: Entries

    @property
    def buckets(self) -> NDArray[np.uint32]:
        """Where each bucket starts, and where the last ends."""
        return np.append(np.uint32(0), self.sizes.cumsum(dtype=np.uint32))


def quantise(steps: NDArray[np.float64]) -> NDArray[np.int64]:
    """Rounds `steps`, in eighths of a nat, to the values that a pair can hold: even numbers up to 254."""
    return 2 * np.round(steps / 2).clip(0, 127).astype(np.int64)


def postings(keys: NDArray[np.uint64], place: int, values: NDArray[np.int64]) -> NDArray[np.int64]:
    """Returns one profile's postings: numbers that each hold a key and a pair, and sort in table order.

    Args:
        keys: The keys of the profile's words and n-grams. Of equal keys, only the first is kept.
        place: The profile's index within its script.
        values: The quantised value for each key.
    """
    firsts = np.unique(keys, return_index=True)[1]  # keys may collide within a profile
    return np.asarray((keys.astype(np.int64) << 16 | values >> 1 << PLACE_BITS | place)[firsts], np.int64)


def name_postings(keys: NDArray[np.uint64], levels: NDArray[np.int64]) -> NDArray[np.int64]:
    """Returns the postings that give the words with these `keys` their name `levels`."""
    firsts = np.unique(keys, return_index=True)[1]
    return np.asarray((keys.astype(np.int64) << 16 | _FIRST_NAME_PAIR + levels)[firsts], np.int64)


def pack(unsorted: NDArray[np.int64]) -> Table:
    """Builds the table from `unsorted`, the postings of all the profiles in any order."""
    pairs = np.sort(unsorted)
    firsts = np.flatnonzero(np.diff(pairs >> 16, prepend=-1))
    keys, counts = pairs[firsts] >> 16, np.diff(firsts, append=len(pairs))
    several = counts > 1
    sizes = 1 + several + counts
    heads = sizes.cumsum() - sizes
    entries = np.empty(sizes.sum(), np.uint16)
    entries[heads] = keys & _SEVERAL - 1 | several * _SEVERAL
    entries[heads + 1] = counts
    entries[np.repeat(heads + 1 + several - firsts, counts) + np.arange(len(pairs))] = pairs & 0xFFFF
    return Table(np.bincount(keys >> _LOW_BITS, sizes, BUCKETS).astype(np.uint16), entries)


def unpack(table: Table) -> NDArray[np.int64]:
    """Returns the postings that `table` was built from, in no particular order."""
    buckets, bounds = np.arange(BUCKETS), table.buckets.astype(np.int64)
    heads, found = bounds[:-1], []
    while (live := heads < bounds[buckets + 1]).any():  # one entry of every bucket a round
        buckets, heads = buckets[live], heads[live]
        low = table.entries[heads].astype(np.int64)
        several = low >> _LOW_BITS
        counts = np.where(several, table.entries[heads + 1], 1).astype(np.int64)
        at = np.repeat(heads + 1 + several - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())
        found.append(np.repeat(buckets << _LOW_BITS | low & _SEVERAL - 1, counts) << 16 | table.entries[at])
        heads = heads + 1 + several + counts
    return np.concatenate(found)


def script_seed(seed: np.uint64, script: int) -> np.uint64:
    """Returns the first value of a hash, from WORD_SEED or GRAM_SEED as `seed` and the id `script`.

    Scripts share combining marks and the end-of-word symbol, so each needs keys of its own.
    """
    return seed + np.uint64(script << 32)


kernel_script_seed = inner(script_seed)


@inner
def pair_at(entries: Entries, at: np.uint64) -> tuple[np.uint64, int]:
    """Returns the place and the value of the pair at `entries[at]`."""
    return np.uint64(entries[at] & PLACES - 1), as_int(entries[at] >> PLACE_BITS << 1)


@inner
def name_level(entries: Entries, first: np.uint64, end: np.uint64) -> int:
    """Returns the name level in the last of the pairs `entries[first:end]`, or 0 if it holds none."""
    return max(as_int(entries[end - np.uint64(1)]) - _FIRST_NAME_PAIR, 0) if first < end else 0


@inner
def prefetch_bucket(buckets: NDArray[np.uint32], key: np.uint64) -> None:
    """Starts loading the item of `buckets` for `key` into the processor's cache."""
    prefetch(buckets, key >> np.uint64(_LOW_BITS))


@inner
def prefetch_entries(buckets: NDArray[np.uint32], entries: Entries, key: np.uint64) -> None:
    """Starts loading the `entries` that `buckets` gives for `key` into the processor's cache."""
    head = np.uint64(buckets[key >> np.uint64(_LOW_BITS)])
    prefetch(entries, head)
    prefetch(entries, head + np.uint64(32))


@inner
def find(buckets: NDArray[np.uint32], entries: Entries, key: np.uint64) -> tuple[np.uint64, np.uint64]:
    """Returns where the pairs of `key` start and end in `entries`. The range is empty if it is absent.

    `buckets` holds the offset at which each bucket starts.
    """
    bucket, low, one = key >> np.uint64(_LOW_BITS), key & np.uint64(_SEVERAL - 1), np.uint64(1)
    head, end = np.uint64(buckets[bucket]), np.uint64(buckets[bucket + one])
    while head < end:
        several = np.uint64(entries[head] >> _LOW_BITS)
        first = head + one + several
        following = first + (np.uint64(entries[head + one]) if several else one)
        if np.uint64(entries[head] & _SEVERAL - 1) == low:
            return first, following
        head = following
    return end, end
