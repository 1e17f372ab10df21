"""Precomputed sums of weights, for the n-grams that many languages share.

Such an n-gram has so many pairs in the hash table that adding them one by one would be most of the work of
scoring. Its sum is a vector with a byte for each language of its script: the n-gram's weight plus those of
all its suffixes.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import (
    GRAM_SEED,
    GRAM_ZERO,
    KEY_SHIFT,
    ORDERS,
    Entries,
    find,
    kernel_script_seed,
    pair_at,
    script_seed,
)
from langseam.runtime.jit import as_int, inner, lean_kernel
from langseam.text.alphabet import FOLDED, INHERITED, SCRIPT_SHIFT, Alphabet
from langseam.text.words import MIX

INDEX_BITS = 18
SUM_BYTES = 1 << 25
ZERO = 96  # the byte that stands for a sum of 0
_BLOCK = 32  # bytes in a vector register
_NO_LETTER = 0xFFFF
# By order: an n-gram is summed if it has this many pairs, and this share of its script's languages.
_FEWEST_PAIRS = (1, 1, 5, 10)
_LEAST_SHARE = (0, 0.02, 0.07, 0.14)
_LARGE_ALPHABET = 5000
_OFFSET_MASK = np.uint64(SUM_BYTES - 1)


@inner
def padded_size(size: int) -> int:
    """Returns `size` rounded up to whole vector registers."""
    return (size + _BLOCK - 1) & -_BLOCK


@inner
def index_position(hashed: np.uint64) -> np.uint64:
    """Returns where the search of the index of sums starts, for an n-gram whose hash is `hashed`."""
    return hashed >> np.uint64(64 - INDEX_BITS)


@inner
def _probe(index: NDArray[np.uint64], hashed: np.uint64) -> np.uint64:
    """Returns the position of `hashed` in `index`, or else the free position where it belongs."""
    position = index_position(hashed)
    while index[position] and index[position] ^ hashed > _OFFSET_MASK:
        position = (position + np.uint64(1)) & np.uint64((1 << INDEX_BITS) - 1)
    return position


@inner
def find_sum(index: NDArray[np.uint64], hashed: np.uint64) -> int:
    """Returns the offset of the sum for the n-gram hash `hashed`, or 0 if `index` has none for it."""
    return as_int(index[_probe(index, hashed)] & _OFFSET_MASK)


@lean_kernel
def make_sums(grams: NDArray[np.uint16], models: NDArray[np.void], table: Entries) -> None:
    """Computes the sums, as many as fit.

    Args:
        grams: A row for each n-gram: its script, then its letters padded on the left. Shorter ones come
            first.
        models: An array of one `ProfileModel`, whose `sums` and `sum_index` are filled.
        table: The hash table's entries.
    """
    model = models[0]
    used = 2 * _BLOCK
    for gram in range(min(len(grams), 1 << INDEX_BITS - 1)):  # the index needs free places
        script = as_int(grams[gram, 0])
        width = padded_size(as_int(model.script_size[script]))
        if used + width > SUM_BYTES:
            return
        whole = suffix = seed = kernel_script_seed(GRAM_SEED, script)
        for position in range(1, ORDERS + 1):
            if grams[gram, position] != _NO_LETTER:
                if whole != seed:
                    suffix = (suffix + np.uint64(grams[gram, position])) * MIX
                whole = (whole + np.uint64(grams[gram, position])) * MIX
        shorter = find_sum(model.sum_index, suffix)
        sums, inherited = model.sums[used:], model.sums[shorter:]
        for place in range(width):
            sums[place] = inherited[place] if shorter else ZERO
        at, end = find(model.buckets, table, whole >> KEY_SHIFT)
        while at < end:
            language_place, value = pair_at(table, at)
            if language_place < width:
                sums[language_place] = min(max(sums[language_place] + value - GRAM_ZERO, 0), 255)
            at += np.uint64(1)
        model.sum_index[_probe(model.sum_index, whole)] = whole & ~_OFFSET_MASK | np.uint64(used)
        used += width


def choose_summed_ngrams(
    known: NDArray[np.int64], alphabet: Alphabet, sizes: Mapping[int, int]
) -> NDArray[np.uint16]:
    """Returns the n-grams that enough languages share to be worth a sum, as rows for `make_sums`.

    Args:
        known: The postings of all the profiles.
        alphabet: Gives the letters of each script.
        sizes: The number of languages, by script id.
    """
    keys, counts = np.unique(known >> 16, return_counts=True)
    scripts = alphabet.entries >> SCRIPT_SHIFT
    found = []
    for script, size in sorted(sizes.items()):
        letters = np.unique([0, *alphabet.entries[(scripts == script) | (scripts == INHERITED)] & FOLDED])
        letters = letters[letters < _NO_LETTER]
        grams = np.empty((1, 0), np.int64)
        for order in range(ORDERS if len(letters) < _LARGE_ALPHABET else 1):
            grams = np.column_stack([np.tile(letters, len(grams)), np.repeat(grams, len(letters), axis=0)])
            hashes = np.full(len(grams), script_seed(GRAM_SEED, script))
            for column in grams.T.astype(np.uint64):
                hashes = (hashes + column) * MIX
            sought = (hashes >> KEY_SHIFT).astype(np.int64)
            places = np.searchsorted(keys, sought).clip(max=len(keys) - 1)
            fewest = max(_FEWEST_PAIRS[order], size * _LEAST_SHARE[order])
            grams = grams[(keys[places] == sought) & (counts[places] >= fewest)]
            letters = letters if order else grams[:, 0]
            padding = np.full((len(grams), ORDERS - 1 - order), _NO_LETTER)
            found.append(np.column_stack([np.full(len(grams), script), padding, grams]))
    return np.concatenate(found).astype(np.uint16)
