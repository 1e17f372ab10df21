"""Gathers the words into runs of one language, and says how likely each run and switch is to be right."""

import numpy as np
from numpy.typing import NDArray

from langseam.runtime.jit import Struct, as_int, inner, kernel
from langseam.text.word_stage import Texts
from langseam.trackers.default.candidates.selection import Cast
from langseam.trackers.default.decoding.viterbi import Labels
from langseam.trackers.default.language_classifier.presence import Ratings
from langseam.trackers.default.word_classifier.posteriors import NO_OPTION, Verdicts

RUN = np.dtype(
    [
        ("first", np.int32),  # in words
        ("last", np.int32),  # exclusive
        ("text", np.int32),
        ("slot", np.int32),
        ("confidence", np.float32),
        ("switch_confidence", np.float32),  # of the switch into it
    ]
)
Runs = NDArray[np.void]
_SURE = 0.999
_PASSED_OVER = 0.1  # the most confidence that one doubtful word takes from a long run


@inner
def _chance(verdict: Struct, slot: int) -> np.float32:
    option = 0
    while verdict.slots[option] != NO_OPTION:
        if verdict.slots[option] == slot:
            return np.float32(verdict.chances[option])
        option += 1
    return np.float32(0)


@kernel
def find_runs(texts: Texts, cast: Cast, ratings: Ratings, verdicts: Verdicts, labels: Labels) -> Runs:
    """A run's confidence is the share of its words that are expected to be right."""
    runs, count, member_of = np.empty(len(labels), RUN), 0, np.empty(len(cast.prior), np.int32)
    for number in range(len(texts)):
        for each in range(cast.firsts[number], cast.firsts[number + 1]):
            member_of[cast.members[each].slot] = each
        index, last, closing = as_int(texts[number].first), texts[number].last, np.float32(1)
        while index < last:
            run, earlier = runs[count], closing
            run.first, run.text, run.slot = index, number, ratings[member_of[labels[index]]].slot
            total, least, opening = (
                np.float32(0),
                np.float32(1),
                _chance(verdicts[index], as_int(labels[index])),
            )
            while index < last:
                slot = as_int(labels[np.uint64(index)])
                rating = ratings[member_of[np.uint64(slot)]]
                if rating.slot != run.slot:
                    break
                chance = _chance(verdicts[np.uint64(index)], slot)
                total, least, index = total + chance * rating.confidence, min(least, chance), index + 1
                closing = chance
            run.last, ceiling = index, _SURE - _PASSED_OVER * min(np.float64(4 - 4 * least), 1.0)
            run.confidence = min(total / (index - run.first), ceiling)
            before = runs[max(count - 1, 0)]
            run.switch_confidence = min(run.confidence, before.confidence, opening * earlier)
            count += 1
    return runs[:count]
