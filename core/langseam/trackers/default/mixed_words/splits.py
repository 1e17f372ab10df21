"""Lists the ways to cut words into a stem and the affixes of a language, as its profile gives them."""

from functools import cache, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.model import ProfileModel
from langseam.profiles.store import LONGEST_PREFIX, LONGEST_SUFFIX
from langseam.runtime.jit import as_int, inner, kernel
from langseam.runtime.structs import Int32, KernelStruct, dtype_of
from langseam.text.alphabet import LONGEST
from langseam.text.codes import Codes
from langseam.text.context import NEW_LINE
from langseam.text.spelling import spell
from langseam.text.words import MIX, WORD, Word, Words


class Split(KernelStruct):
    """A word as a stem and affixes."""

    word: Int32  # its index among those that were split
    prefix_rank: Int32  # from 1 for the commonest; 0 for no affix
    suffix_rank: Int32
    affix_letters: Int32
    is_marked: Int32  # whether a hyphen or an apostrophe stands between the stem and an affix


class Affixes(NamedTuple):
    """A language's prefixes or suffixes, for a binary search."""

    keys: NDArray[np.uint64]  # sorted hashes of their letters, from the word's edge inwards
    ranks: NDArray[np.int64]


class Splits(NamedTuple):
    """Some words and all their splits. The words and the stems lie in `letters`, ready to be scored."""

    letters: Codes
    wholes: Words
    stems: Words  # by split
    splits: NDArray[np.void]


SPLIT = dtype_of(Split)
MOST_PIECES = 3
_SHORTEST_STEM = 3  # letters
_NOT_AN_AFFIX = -1
_UNLISTED_RANK = 1000  # of an affix that only a hyphen or an apostrophe shows


@cache
def affix_table(affixes: str, are_suffixes: bool) -> Affixes:
    """Returns the table of a profile's `affixes`, which `are_suffixes` or else prefixes."""
    inwards = (map(ord, reversed(affix) if are_suffixes else affix) for affix in affixes.split())
    keys = [reduce(lambda key, letter: (key + letter) * int(MIX) % 2**64, each, 0) for each in inwards]
    order = np.argsort(np.array(keys, np.uint64))
    return Affixes(np.array(keys, np.uint64)[order], order + 1)


@inner
def _rank_affixes(inwards: Codes, joint: int, table: Affixes, ranks: NDArray[np.int64]) -> None:
    """Fills `ranks` for each length of affix, given a word's letters from one edge and where a piece ends."""
    key, ranks[0] = np.uint64(0), 0
    for size in range(1, len(ranks)):
        ranks[size] = _NOT_AN_AFFIX
        if size + _SHORTEST_STEM <= len(inwards):
            key = (key + np.uint64(inwards[size - 1])) * MIX
            place = np.searchsorted(table.keys, key)
            if place < len(table.keys) and table.keys[place] == key:
                ranks[size] = table.ranks[place]
            elif size == joint:
                ranks[size] = _UNLISTED_RANK


@inner
def _set_word(letters: Codes, start: int, end: int, script: int, word: Word) -> None:
    word.start, word.end, word.script, word.gap = start, end, script, NEW_LINE
    word.key = np.uint64(script)
    for letter in letters[start:end]:
        word.key = (word.key + np.uint64(letter)) * MIX


@kernel
def split_words(
    codes: Codes,
    pieces: Words,
    ranges: NDArray[np.int64],
    prefixes: Affixes,
    suffixes: Affixes,
    model: ProfileModel,
) -> Splits:
    """Returns each way to cut some words into a stem and at least one affix.

    Args:
        codes: The text.
        pieces: The tracker's words.
        ranges: A row for each word to split: its first piece, and the one after its last.
        prefixes: Those of the language to try.
        suffixes: Likewise.
        model: The language profiles.
    """
    letters, wholes = np.empty(len(ranges) * MOST_PIECES * LONGEST, np.uint32), np.zeros(len(ranges), WORD)
    stems, splits = np.zeros(0, WORD), np.zeros(0, SPLIT)
    by_prefix, by_suffix = np.empty(LONGEST_PREFIX + 1, np.int64), np.empty(LONGEST_SUFFIX + 1, np.int64)
    end = count = as_int(0)
    for row in range(len(ranges)):
        start, first_size, last_size, script = end, 0, 0, as_int(pieces[ranges[row, 0]].script)
        for piece in pieces[ranges[row, 0] : ranges[row, 1]]:
            last_size = spell(codes, piece, model, letters[end:])
            first_size, end = first_size or last_size, end + last_size
        _set_word(letters, start, end, script, wholes[row])
        _rank_affixes(letters[start:end], as_int(first_size), prefixes, by_prefix)
        _rank_affixes(letters[start:end][::-1], as_int(last_size), suffixes, by_suffix)
        if count + len(by_prefix) * len(by_suffix) > len(splits):
            more = len(splits) + 4 * len(ranges) + len(by_prefix) * len(by_suffix)
            stems, splits = (
                np.concatenate((stems, np.zeros(more, WORD))),
                np.concatenate((splits, np.zeros(more, SPLIT))),
            )
        for before, prefix_rank in enumerate(by_prefix):
            for after, suffix_rank in enumerate(by_suffix):
                has_stem = 0 < before + after <= end - start - _SHORTEST_STEM
                if has_stem and prefix_rank != _NOT_AN_AFFIX and suffix_rank != _NOT_AN_AFFIX:
                    split = splits[count]
                    split.word, split.prefix_rank, split.suffix_rank = row, prefix_rank, suffix_rank
                    split.affix_letters, split.is_marked = (
                        before + after,
                        before == first_size or after == last_size,
                    )
                    _set_word(letters, start + before, end - after, script, stems[count])
                    count += 1
    return Splits(letters, wholes, stems[:count], splits[:count])
