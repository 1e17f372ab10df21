"""The stages in their order. They meet in the arrays of `Workings`, and share nothing else."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import Entries
from langseam.profiles.scoring import detail_words, score_words
from langseam.profiles.word_cache import Scored
from langseam.result import Rows
from langseam.runtime.jit import Struct, inlined, kernel_calling
from langseam.text.codes import Codes
from langseam.text.word_stage import Texts, read_words
from langseam.text.words import Words
from langseam.trackers.default.boosted_trees import Blocks, run_forests
from langseam.trackers.default.candidates.selection import Cast, find_cast
from langseam.trackers.default.chunk_state import remember
from langseam.trackers.default.decoding.confidence import Runs, find_runs
from langseam.trackers.default.decoding.emphasis import weigh_emphasis
from langseam.trackers.default.decoding.spans import write_rows
from langseam.trackers.default.decoding.viterbi import Labels, search
from langseam.trackers.default.hmm import Habits, fit_habits
from langseam.trackers.default.kernel_signatures import stage_jobs
from langseam.trackers.default.language_classifier.features import describe_members
from langseam.trackers.default.language_classifier.presence import Ratings, discount_verdicts, rate_members
from langseam.trackers.default.language_classifier.statistics import Tallies, tally
from langseam.trackers.default.word_classifier.features import describe_doubts
from langseam.trackers.default.word_classifier.posteriors import Doubts, Verdicts, find_doubts, settle_doubts

BEHIND, AHEAD = 200, 300  # code points read on either side of a chunk


class Workings(NamedTuple):
    words: Words
    texts: Texts
    scored: Scored
    cast: Cast
    habits: Habits
    doubts: Doubts
    doubt_features: Blocks
    tallies: Tallies
    member_features: Blocks
    ratings: Ratings
    verdicts: Verdicts
    labels: Labels
    runs: Runs


@inlined
def work_through(
    codes: Codes,
    start: int,
    end: int,
    offsets: NDArray[np.int64],
    kinds: NDArray[np.uint8],
    memory: Struct,
    model: Struct,
    table: Entries,
    lexicon: Struct,
    rules: Struct,
) -> Workings:
    first, last = max(start - BEHIND, 0), min(end + AHEAD, len(codes))
    words, texts = read_words(codes, first, last, offsets, kinds, model)
    scored = score_words(codes, words, model, table, lexicon)
    cast = find_cast(words, texts, scored, memory, lexicon, rules)
    habits = fit_habits(words, texts, scored, cast, memory, lexicon, rules)
    doubts, verdicts = find_doubts(texts, scored, cast, habits, lexicon, rules)
    detail_words(codes, words, scored, doubts["word"].copy(), model, table, lexicon)
    doubt_features = describe_doubts(words, texts, scored, cast, habits, doubts, model, lexicon, rules)
    settle_doubts(doubts, run_forests(rules["labeller"], doubt_features), scored, cast, rules, verdicts)
    tallies = tally(words, texts, scored, cast, verdicts, lexicon)
    member_features = describe_members(texts, cast, tallies, model, rules)
    ratings = rate_members(cast, tallies, run_forests(rules["rater"], member_features), model, rules)
    discount_verdicts(texts, cast, ratings, verdicts)
    labels = search(words, texts, verdicts, habits.rates, rules)
    if len(offsets):
        weigh_emphasis(words, texts, scored, cast, lexicon, rules, verdicts, labels)
    runs = find_runs(texts, cast, ratings, verdicts, labels)
    return Workings(
        words,
        texts,
        scored,
        cast,
        habits,
        doubts,
        doubt_features,
        tallies,
        member_features,
        ratings,
        verdicts,
        labels,
        runs,
    )


@kernel_calling(stage_jobs)
def decide(
    codes: Codes,
    start: int,
    end: int,
    offsets: NDArray[np.int64],
    kinds: NDArray[np.uint8],
    memories: NDArray[np.void],
    models: NDArray[np.void],
    table: Entries,
    lexicons: NDArray[np.void],
    all_rules: NDArray[np.void],
) -> tuple[Rows, NDArray[np.void]]:
    """The chunk's rows, and the memory that it leaves. Arrays of one record are quick to pass."""
    model, rules, memory, left = models[0], all_rules[0], memories[0], memories.copy()
    work = work_through(codes, start, end, offsets, kinds, memory, model, table, lexicons[0], rules)
    rows, language = write_rows(
        codes, start, end, work.words, work.texts, work.runs, memory.language, model, rules
    )
    remember(left[0], work.runs, work.habits, language, rules)
    return rows, left
