"""The door for languages that come in runs: each must gain more than a fee, or its runs go to the others."""

import math

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import STEPS
from langseam.profiles.word_cache import Scored
from langseam.runtime.jit import Struct, as_int, inner, part
from langseam.text.words import Words

# A run's words start at `start`. It spans the rows of `totals` from `edge` to the next run's.
_RUN = np.dtype([(name, np.int32) for name in ("start", "edge", "candidate", "heir", "entry")])
_CANDIDATE = np.dtype([("slot", np.int64), ("gain", np.float64), ("allowance", np.float64)])
_DROPPED = -1


@inner
def _weigh_runs(
    runs: NDArray[np.void], count: int, candidates: NDArray[np.void], totals: NDArray[np.int32]
) -> None:
    """Find the heir that would best take over each run, and credit the run's own with what it saves."""
    for index in range(count):
        run, following = runs[index], runs[index + 1]
        before = runs[index - 1].candidate if index else _DROPPED
        least = own = math.inf
        for each in range(len(candidates)):
            cost = totals[following.edge, each] - totals[run.edge, each]
            cost -= run.entry * (each == before) + following.entry * (each == following.candidate)
            if each == run.candidate:
                own = cost
            elif cost < least and candidates[each].slot != _DROPPED:
                run.heir, least = each, cost
        # Many faint runs, such as those of one stray word, do not add up to a language.
        candidates[run.candidate].gain += max(least - own - candidates[run.candidate].allowance, 0)


@part
def admit(
    words: Words,
    scored: Scored,
    prior: NDArray[np.int16],
    lexicon: Struct,
    rules: Struct,
    path: NDArray[np.int16],
) -> None:
    """Drop languages from `path`, weakest first, while one gains less than its fee."""
    runs, candidates = np.empty(len(words) + 1, _RUN), np.empty(len(prior), _CANDIDATE)
    count = size = 0
    for index in range(len(words)):
        if index == 0 or path[index] != path[index - 1]:
            candidates[size].slot, candidate = path[index], 0
            while candidates[candidate].slot != path[index]:
                candidate += 1
            size += candidate == size
            run = runs[count]
            run.start, run.edge, run.candidate, run.entry = (
                index,
                count,
                candidate,
                rules.switch[words[index].gap],
            )
            count += 1
    runs[count].start, runs[count].edge, runs[count].candidate = len(words), count, _DROPPED
    candidates = candidates[:size]
    totals = np.empty((count + 1, size), np.int32)  # each candidate's cost before each run
    for each in range(size):
        slot, total = np.uint64(candidates[each].slot), 0
        candidates[each].allowance = STEPS * rules.admission_per_run + rules.admission_run_prior * prior[slot]
        for edge in range(count):
            totals[edge, each] = total
            for index in range(np.uint64(runs[edge].start), np.uint64(runs[edge + 1].start)):
                total += lexicon.costs[scored[index], slot]
        totals[count, each] = total

    length = min(len(words), rules.admission_length)
    fee = STEPS * (
        rules.admission_per_length * math.log(length) + rules.admission_beyond * math.log(len(words) / length)
    )
    for _ in range(size - 1):
        for each in range(size):
            own = candidates[each]
            own.gain = math.inf if own.slot == _DROPPED else -fee - rules.admission_prior * prior[own.slot]
        _weigh_runs(runs, count, candidates, totals)
        weakest = 0
        for each in range(size):
            weakest = each if candidates[each].gain < candidates[weakest].gain else weakest
        if candidates[weakest].gain >= 0:
            break
        candidates[weakest].slot, kept = _DROPPED, 0
        for index in range(count + 1):
            if runs[index].candidate == weakest:
                runs[index].candidate = runs[index].heir
            if kept == 0 or runs[index].candidate != runs[kept - 1].candidate:
                runs[kept] = runs[index]
                kept += 1
        count = kept - 1
    for each in range(count):
        for index in range(np.uint64(runs[each].start), np.uint64(runs[each + 1].start)):
            path[index] = as_int(candidates[runs[each].candidate].slot)
