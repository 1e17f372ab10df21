"""Lists the argument types of every stage, so that the stages can be compiled in parallel.

A change to a stage's arguments must be repeated here. A test checks that the two agree.
"""

from typing import Any

import numpy as np
from numba import typeof, types

from langseam.profiles.scoring import detail_words, score_words
from langseam.runtime.parallel_compile import Job
from langseam.text.word_stage import TEXT, read_words
from langseam.text.words import WORD
from langseam.trackers.default.candidates.selection import CANDIDATE, Selection, select_candidates
from langseam.trackers.default.chunk_state import update_state
from langseam.trackers.default.decoding.confidence import RUN, find_runs
from langseam.trackers.default.decoding.spans import LabelledText, write_rows
from langseam.trackers.default.decoding.viterbi import decode
from langseam.trackers.default.hmm import HmmFit, fit_hmm
from langseam.trackers.default.language_classifier.features import describe_candidates
from langseam.trackers.default.language_classifier.presence import (
    PRESENCE,
    discount_posteriors,
    estimate_presence,
)
from langseam.trackers.default.language_classifier.statistics import STATISTICS, collect_statistics
from langseam.trackers.default.loans import LOAN, find_loans, judge_loans, measure_mixing, relabel_loans
from langseam.trackers.default.phrase_classifier.features import describe_phrases
from langseam.trackers.default.phrase_classifier.phrases import PHRASE, find_phrases, relabel_phrases
from langseam.trackers.default.scored_chunk import ScoredChunk
from langseam.trackers.default.word_classifier.features import describe_ambiguities
from langseam.trackers.default.word_classifier.posteriors import (
    AMBIGUITY,
    POSTERIOR,
    find_ambiguities,
    update_posteriors,
)


def _array(layout: Any, dimensions: int = 1) -> Any:
    return typeof(np.empty((1,) * dimensions, layout))


def stage_jobs(arguments: tuple[Any, ...]) -> list[Job]:
    """Returns each stage with its argument types, the slowest to compile first.

    Args:
        arguments: The Numba types of the arguments of `pipeline.decide`.
    """
    codes, number, _, offsets, kinds, state_array, model_array, table, cache_array, params_array = arguments
    state, model, cache, params = (
        each.dtype for each in (state_array, model_array, cache_array, params_array)
    )
    words, texts, ambiguities, posteriors = map(_array, (WORD, TEXT, AMBIGUITY, POSTERIOR))
    candidates, statistics, presences, runs = map(_array, (CANDIDATE, STATISTICS, PRESENCE, RUN))
    flags, scored, slots, indices, floats = map(_array, (np.uint8, np.uint16, np.int16, np.int32, np.float32))
    grid, phrases, loans, truths = _array(np.float32, 2), _array(PHRASE), _array(LOAN), _array(np.bool_)
    selection = types.NamedTuple((candidates, indices, slots, slots, types.float64), Selection)
    hmm = types.NamedTuple((flags, grid, floats, floats, floats, types.float64), HmmFit)
    chunk = types.NamedTuple((words, texts, scored, cache), ScoredChunk)
    labelled = types.NamedTuple((codes, words, texts, runs), LabelledText)
    return [
        (read_words, codes, number, number, offsets, kinds, model),
        (select_candidates, chunk, state, params),
        (score_words, codes, words, model, table, cache),
        (detail_words, codes, words, scored, indices, model, table, cache),
        (fit_hmm, chunk, selection, state, params),
        (describe_ambiguities, chunk, selection, hmm, ambiguities, model, params),
        (find_phrases, chunk, selection, slots, state, params),
        (describe_phrases, chunk, phrases, posteriors, slots, types.float64, model, params),
        (describe_candidates, texts, selection, statistics, model, params),
        (collect_statistics, chunk, selection, posteriors, params),
        (write_rows, labelled, number, number, number, model, params),
        (decode, words, texts, posteriors, floats, params),
        (find_ambiguities, chunk, selection, hmm, params),
        (update_posteriors, ambiguities, grid, scored, selection, params, posteriors),
        (find_runs, texts, selection, presences, posteriors, slots, truths),
        (find_loans, chunk, slots, truths, floats, types.bool_, model, params),
        (judge_loans, chunk, loans, model, params),
        (measure_mixing, words, slots, params),
        (relabel_loans, loans, types.bool_, params, posteriors, slots, truths),
        (relabel_phrases, phrases, grid, params, posteriors, slots),
        (update_state, state, words, runs, floats, params),
        (discount_posteriors, texts, selection, presences, posteriors),
        (estimate_presence, selection, statistics, grid, model, params),
    ]
