"""The types that the stages are called with, so that all of them can be compiled at once."""

from typing import Any

import numpy as np
from numba import typeof, types

from langseam.profiles.scoring import detail_words, score_words
from langseam.runtime.parallel_compile import Job
from langseam.text.word_stage import TEXT, read_words
from langseam.text.words import WORD
from langseam.trackers.default.candidates.selection import MEMBER, Cast, find_cast
from langseam.trackers.default.decoding.confidence import RUN, find_runs
from langseam.trackers.default.decoding.emphasis import weigh_emphasis
from langseam.trackers.default.decoding.spans import write_rows
from langseam.trackers.default.decoding.viterbi import search
from langseam.trackers.default.hmm import Habits, fit_habits
from langseam.trackers.default.language_classifier.features import describe_members
from langseam.trackers.default.language_classifier.presence import RATING, discount_verdicts, rate_members
from langseam.trackers.default.language_classifier.statistics import TALLY, tally
from langseam.trackers.default.word_classifier.features import describe_doubts
from langseam.trackers.default.word_classifier.posteriors import DOUBT, VERDICT, find_doubts, settle_doubts


def _array(layout: Any, dimensions: int = 1) -> Any:
    return typeof(np.empty((1,) * dimensions, layout))


def stage_jobs(arguments: tuple[Any, ...]) -> list[Job]:
    """From the types of `decide`'s arguments. The slowest to compile come first."""
    codes, number, _, offsets, kinds, memories, models, table, lexicons, all_rules = arguments
    memory, model, lexicon, rules = (each.dtype for each in (memories, models, lexicons, all_rules))
    words, texts, doubts, verdicts = map(_array, (WORD, TEXT, DOUBT, VERDICT))
    members, tallies, ratings, runs = map(_array, (MEMBER, TALLY, RATING, RUN))
    flags, scored, slots, indices, floats = map(_array, (np.uint8, np.uint16, np.int16, np.int32, np.float32))
    grid = _array(np.float32, 2)
    cast = types.NamedTuple((members, indices, slots, slots, types.float64), Cast)
    habits = types.NamedTuple((flags, grid, floats, floats, floats, types.float64), Habits)
    return [
        (read_words, codes, number, number, offsets, kinds, model),
        (find_cast, words, texts, scored, memory, lexicon, rules),
        (score_words, codes, words, model, table, lexicon),
        (detail_words, codes, words, scored, indices, model, table, lexicon),
        (fit_habits, words, texts, scored, cast, memory, lexicon, rules),
        (describe_doubts, words, texts, scored, cast, habits, doubts, model, lexicon, rules),
        (describe_members, texts, cast, tallies, model, rules),
        (tally, words, texts, scored, cast, verdicts, lexicon),
        (write_rows, codes, number, number, words, texts, runs, number, model, rules),
        (search, words, texts, verdicts, floats, rules),
        (find_doubts, texts, scored, cast, habits, lexicon, rules),
        (settle_doubts, doubts, grid, scored, cast, rules, verdicts),
        (find_runs, texts, cast, ratings, verdicts, slots),
        (weigh_emphasis, words, texts, scored, cast, lexicon, rules, verdicts, slots),
        (discount_verdicts, texts, cast, ratings, verdicts),
        (rate_members, cast, tallies, grid, model, rules),
    ]
