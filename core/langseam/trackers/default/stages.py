"""The stages in their order. They meet in the arrays of `Workings`, and share nothing else."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.compiled import Struct, inlined, kernel
from langseam.profiles.lexicon import Scored
from langseam.profiles.scoring import detail_words, score_words
from langseam.profiles.table import Entries
from langseam.result import Rows
from langseam.text.codes import Codes
from langseam.text.reading import Texts, read_words
from langseam.text.words import Words
from langseam.trackers.default.cast import Cast, find_cast
from langseam.trackers.default.confidence import Runs, describe_runs, find_runs, rate_runs
from langseam.trackers.default.emphasis import weigh_emphasis
from langseam.trackers.default.features import describe_doubts
from langseam.trackers.default.habits import Floats, Habits, fit_habits
from langseam.trackers.default.labeller import Doubts, Verdicts, find_doubts, settle_doubts
from langseam.trackers.default.memory import remember
from langseam.trackers.default.network import run_network
from langseam.trackers.default.rows import write_rows
from langseam.trackers.default.search import Labels, search

BEHIND, AHEAD = 200, 300  # code points read on either side of a chunk


class Workings(NamedTuple):
    words: Words
    texts: Texts
    scored: Scored
    cast: Cast
    habits: Habits
    doubts: Doubts
    doubt_features: Floats
    verdicts: Verdicts
    labels: Labels
    found: Runs
    run_features: Floats
    runs: Runs  # as decided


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
    settle_doubts(doubts, run_network(rules["labeller"][0], doubt_features), scored, cast, rules, verdicts)
    labels = search(words, texts, verdicts, habits.rates, rules)
    if len(offsets):
        weigh_emphasis(words, texts, scored, cast, lexicon, rules, verdicts, labels)
    found = find_runs(texts, verdicts, labels)
    run_features = describe_runs(words, scored, cast, found, model, lexicon, rules)
    runs = rate_runs(words, found, run_network(rules["rater"][0], run_features), model, rules)
    return Workings(
        words,
        texts,
        scored,
        cast,
        habits,
        doubts,
        doubt_features,
        verdicts,
        labels,
        found,
        run_features,
        runs,
    )


@kernel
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
