"""Looks up a batch of words in the word lists and character models of all their script's languages.

Nearly every lookup misses the processor's caches. So each step runs over the whole batch, and prefetches the
memory that the next step reads.
"""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import (
    GRAM_SEED,
    GRAM_ZERO,
    KEY_SHIFT,
    ORDERS,
    UNSEEN_LETTER,
    WORD_SEED,
    Entries,
    find,
    kernel_script_seed,
    name_level,
    pair_at,
    prefetch_bucket,
    prefetch_entries,
)
from langseam.profiles.model import ProfileModel
from langseam.profiles.ngram_sums import ZERO, find_sum, index_position, padded_size
from langseam.runtime.jit import as_int, inner, prefetch
from langseam.runtime.structs import Array, Int64, KernelStruct, UInt64, dtype_of
from langseam.text.alphabet import LONGEST
from langseam.text.codes import Codes
from langseam.text.spelling import spell
from langseam.text.words import MIX, Words

BATCH = 32  # words whose lookups overlap
_POSITIONS = LONGEST + 8


class Lookup(KernelStruct):
    """One word's spelling, and where the tables hold what is known of it."""

    script: Int64
    role: Int64
    length: Int64  # of its spelling
    key: UInt64  # in the hash table
    first_pair: UInt64  # the range of the table's entries for the languages that list it
    end_pair: UInt64
    name_level: Int64
    needs_char_model: Int64  # whether the character models score it, so that its n-grams are needed
    sum_count: Int64  # how much of `sum_starts` is filled
    gram_count: Int64  # how much of `gram_keys` is filled
    letters: Annotated[Array, np.uint32, _POSITIONS]
    hashes: Annotated[Array, np.uint64, _POSITIONS, ORDERS]  # of the n-grams that end at each position
    sum_starts: Annotated[Array, np.int64, _POSITIONS]  # where its sums are in `ProfileModel.sums`
    gram_keys: Annotated[Array, np.uint64, _POSITIONS * ORDERS]  # of the n-grams that no sum covers


LOOKUP = dtype_of(Lookup)


@inner
def _hash_ngrams(model: ProfileModel, lookup: Lookup) -> None:
    """Fills `lookup.hashes`. The letter 0 marks the word's start, at position 0, and its end."""
    seed, hashes, letters = kernel_script_seed(GRAM_SEED, lookup.script), lookup.hashes, lookup.letters
    hashes[0, 0], letters[lookup.length] = seed * MIX, 0
    for before in range(lookup.length + 1):
        letter, shorter, grams = np.uint64(letters[before]), hashes[before], hashes[np.uint64(before + 1)]
        for order in range(ORDERS):
            grams[order] = ((shorter[order - 1] if order else seed) + letter) * MIX
        for order in range(ORDERS - 2, ORDERS):
            prefetch(model.sum_index, index_position(grams[order]))


@inner
def _find_sums(model: ProfileModel, lookup: Lookup) -> None:
    """At each position, notes the longest n-gram that has a sum, and the keys of any longer ones."""
    sums = grams = 0
    for position in range(1, lookup.length + 2):
        for order in range(min(position, ORDERS - 1), -1, -1):
            hashed = lookup.hashes[position, order]
            start = find_sum(model.sum_index, hashed)
            if start:
                lookup.sum_starts[sums] = start
                sums += 1
                for line in range(0, model.script_size[lookup.script], 64):
                    prefetch(model.sums, start + line)
                break
            lookup.gram_keys[grams] = hashed >> KEY_SHIFT
            prefetch_bucket(model.buckets, hashed >> KEY_SHIFT)
            grams += 1
    lookup.sum_count, lookup.gram_count = sums, grams


@inner
def look_up(
    codes: Codes,
    words: Words,
    chosen: NDArray[np.int32],
    always_char_model: int,
    model: ProfileModel,
    table: Entries,
    lookups: NDArray[np.void],
) -> None:
    """Finds where the tables hold each chosen word, and its n-grams if they are needed.

    Args:
        codes: The text.
        words: Its words.
        chosen: The indices of the words to look up, at most BATCH.
        always_char_model: 1 to find the n-grams of every word; 0 for only the words that no language lists.
        model: The profiles.
        table: The hash table's entries.
        lookups: Receives a `Lookup` for each chosen word.
    """
    for number in range(len(chosen)):
        word, lookup = words[chosen[number]], lookups[number]
        lookup.script, lookup.length = word.script, spell(codes, word, model, lookup.letters)
        lookup.role = word.role
        hashed = kernel_script_seed(WORD_SEED, lookup.script)
        for position in range(lookup.length):
            hashed = (hashed + np.uint64(lookup.letters[position])) * MIX
        lookup.key = hashed >> KEY_SHIFT
        prefetch_bucket(model.buckets, lookup.key)
    for number in range(len(chosen)):
        prefetch_entries(model.buckets, table, lookups[number].key)
    for number in range(len(chosen)):
        lookup = lookups[number]
        lookup.first_pair, lookup.end_pair = find(model.buckets, table, lookup.key)
        lookup.name_level = name_level(table, lookup.first_pair, lookup.end_pair)
        lookup.end_pair -= np.uint64(lookup.name_level > 0)
        lookup.needs_char_model, lookup.gram_count = (
            always_char_model or lookup.first_pair == lookup.end_pair,
            0,
        )
        if lookup.needs_char_model:
            _hash_ngrams(model, lookup)
    for number in range(len(chosen)):
        if lookups[number].needs_char_model:
            _find_sums(model, lookups[number])
    for number in range(len(chosen)):
        for gram in range(lookups[number].gram_count):
            prefetch_entries(model.buckets, table, lookups[number].gram_keys[gram])


@inner
def add_char_model_scores(
    model: ProfileModel, table: Entries, lookup: Lookup, scores: NDArray[np.int16]
) -> int:
    """Adds the weights of a word's n-grams to `scores`, which has an item for each language of its script.

    Returns a constant that must be added to every score to make it a log-probability. `lookup` says where the
    weights are in `model` and `table`.
    """
    width = padded_size(as_int(model.script_size[lookup.script]))
    for each in range(lookup.sum_count):
        summed = model.sums[lookup.sum_starts[each] :]
        for place in range(width):
            scores[place] += summed[place]
    for each in range(lookup.gram_count):
        at, end = find(model.buckets, table, lookup.gram_keys[each])
        while at < end:
            language_place, value = pair_at(table, at)
            scores[language_place] += value - GRAM_ZERO
            at += np.uint64(1)
    return as_int(UNSEEN_LETTER * (lookup.length + 1) - ZERO * lookup.sum_count)
