"""Measures how each sentence or utterance mixes its languages."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.boundaries import Offsets
from langseam.result import NO_LANGUAGE, UNKNOWN, Result
from langseam.segmentation import Indices, SegmentedText, WordRuns, firsts_of_runs, is_measured


class Sentences(NamedTuple):
    """The sentences that are not blank, with an item in each array for each."""

    indices: Indices  # among all sentences, as in `WordRuns.sentences`
    starts: Offsets  # without the white space round it
    ends: Offsets
    words: Indices
    cmi: NDArray[np.float64]  # the Code-Mixing Index, from 0 to 100
    languages: list[tuple[str, ...]]  # the one with the most words first; `und` or `zxx` if it has none


def measure_sentences(segmented: SegmentedText, result: Result, runs: WordRuns) -> Sentences:
    """Count the words of each sentence by language. Of two languages with as many, the earlier leads.

    Args:
        segmented: The text.
        result: Its result.
        runs: The runs of its words.
    """
    indices, starts, ends = _trimmed_sentences(segmented)
    runs = runs.selected((np.array(result.tags) != NO_LANGUAGE)[runs.languages])
    words = np.bincount(indices.searchsorted(runs.sentences), runs.words, len(indices)).astype(np.int64)
    languages: list[tuple[str, ...]] = [(UNKNOWN,) if count else (NO_LANGUAGE,) for count in words.tolist()]
    cmi = np.zeros(len(indices))

    runs, stride = runs.selected(is_measured(result)[runs.languages]), len(result.tags)
    if len(runs.starts):
        keys = indices.searchsorted(runs.sentences) * stride + runs.languages
        pairs, earliest, pair_indices = np.unique(keys, return_index=True, return_inverse=True)
        counts = np.bincount(pair_indices, runs.words)
        ranking = np.lexsort((earliest, -counts, pairs // stride))
        owners, counts = pairs[ranking] // stride, counts[ranking]
        firsts = firsts_of_runs(owners)
        cmi[owners[firsts]] = 100 * (1 - counts[firsts] / np.add.reduceat(counts, firsts))
        tags = tuple(map(result.tags.__getitem__, (pairs[ranking] % stride).tolist()))
        edges = pairwise([*firsts.tolist(), len(tags)])
        for owner, (first, last) in zip(owners[firsts].tolist(), edges, strict=True):
            languages[owner] = tags[first:last]
    return Sentences(indices, starts, ends, words, cmi, languages)


def _trimmed_sentences(segmented: SegmentedText) -> tuple[Indices, Offsets, Offsets]:
    """The index, start and end of each sentence that is not blank."""
    text, found = segmented.text, list[int]()
    for index, (start, end) in enumerate(pairwise([0, *segmented.sentence_starts.tolist(), len(text)])):
        if sentence := text[start:end].lstrip():
            first = end - len(sentence)
            found += index, first, first + len(sentence.rstrip())
    indices, starts, ends = np.array(found, np.int64).reshape(-1, 3).T.copy()
    return indices, starts, ends
