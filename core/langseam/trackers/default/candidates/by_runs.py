"""Selects candidate languages that occur in runs.

A proposed language stays only if its runs save more than a threshold, compared with giving them to the other
proposed languages. The threshold grows with the text's length and the language's prior cost.
"""

import math

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import STEPS
from langseam.profiles.word_cache import Scored, WordCache
from langseam.runtime.jit import allocating_inner, as_int, inner
from langseam.runtime.structs import (
    Float64,
    Int32,
    Int64,
    KernelStruct,
    dtype_of,
)
from langseam.text.words import Words
from langseam.trackers.default.parameters import Parameters


class _Run(KernelStruct):
    """Consecutive words that the path gives to one language."""

    start: Int32  # its first word
    edge: Int32  # its first row in `totals`; it ends at the next run's
    language: Int32  # an index into the path's languages
    replacement: Int32  # the other language that would cost least here
    switch_cost: Int32  # at its start


class _Language(KernelStruct):
    """A language that has a run in the path."""

    slot: Int64  # or _DROPPED
    gain: Float64  # what its runs save, less its threshold
    allowance: Float64  # the part of each run's saving that does not count


_RUN, _LANGUAGE = dtype_of(_Run), dtype_of(_Language)
_DROPPED = -1


@inner
def _weigh_runs(
    runs: NDArray[np.void], count: int, languages: NDArray[np.void], totals: NDArray[np.int32]
) -> None:
    """Finds each run's best replacement, and adds what the run saves over it to its language's gain."""
    for index in range(count):
        run, following = runs[index], runs[index + 1]
        before = runs[index - 1].language if index else _DROPPED
        least = own = math.inf
        for each in range(len(languages)):
            cost = totals[following.edge, each] - totals[run.edge, each]
            cost -= run.switch_cost * (each == before) + following.switch_cost * (each == following.language)
            if each == run.language:
                own = cost
            elif cost < least and languages[each].slot != _DROPPED:
                run.replacement, least = each, cost
        # Many faint runs, such as those of one stray word, do not add up to a language.
        languages[run.language].gain += max(least - own - languages[run.language].allowance, 0)


@allocating_inner
def drop_weak_languages(
    words: Words,
    scored: Scored,
    prior: NDArray[np.int16],
    cache: WordCache,
    params: Parameters,
    path: NDArray[np.int16],
) -> None:
    """Drops the languages that save less than their thresholds from one text's path, weakest first.

    Args:
        words: The text's words.
        scored: Each word's entry in the cache.
        prior: Each slot's prior cost.
        cache: Holds the words' costs.
        params: The weights and settings.
        path: Each word's slot. A dropped language's runs are given to their best replacements, in place.
    """
    runs, languages = np.empty(len(words) + 1, _RUN), np.empty(len(prior), _LANGUAGE)
    count = size = 0
    for index in range(len(words)):
        if index == 0 or path[index] != path[index - 1]:
            languages[size].slot, language = path[index], 0
            while languages[language].slot != path[index]:
                language += 1
            size += language == size
            run = runs[count]
            run.start, run.edge, run.language = index, count, language
            run.switch_cost = params.switch_costs[words[index].gap]
            count += 1
    runs[count].start, runs[count].edge, runs[count].language = len(words), count, _DROPPED
    languages = languages[:size]
    totals = np.empty((count + 1, size), np.int32)  # each language's total cost up to each run
    for each in range(size):
        slot, total = np.uint64(languages[each].slot), 0
        languages[each].allowance = (
            STEPS * params.selection.run_allowance + params.selection.run_allowance_prior_scale * prior[slot]
        )
        for edge in range(count):
            totals[edge, each] = total
            for index in range(np.uint64(runs[edge].start), np.uint64(runs[edge + 1].start)):
                total += cache.costs[scored[index], slot]
        totals[count, each] = total

    length = min(len(words), params.selection.runs_max_length)
    threshold = STEPS * (
        params.selection.runs_per_log_length * math.log(length)
        + params.selection.runs_per_log_excess * math.log(len(words) / length)
    )
    for _ in range(size - 1):
        for each in range(size):
            own = languages[each]
            own.gain = (
                math.inf
                if own.slot == _DROPPED
                else -threshold - params.selection.runs_prior_scale * prior[own.slot]
            )
        _weigh_runs(runs, count, languages, totals)
        weakest = 0
        for each in range(size):
            weakest = each if languages[each].gain < languages[weakest].gain else weakest
        if languages[weakest].gain >= 0:
            break
        languages[weakest].slot, kept = _DROPPED, 0
        for index in range(count + 1):
            if runs[index].language == weakest:
                runs[index].language = runs[index].replacement
            if kept == 0 or runs[index].language != runs[kept - 1].language:
                runs[kept] = runs[index]
                kept += 1
        count = kept - 1
    for each in range(count):
        for index in range(np.uint64(runs[each].start), np.uint64(runs[each + 1].start)):
            path[index] = as_int(languages[runs[each].language].slot)
