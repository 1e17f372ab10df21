"""Runs the default tracker's stages on one chunk, in order.

1. `read_words` finds the words.
2. `score_words` gives each word's cost in every language.
3. `candidates/` narrows each text's languages down to a few candidates.
4. `hmm.py` fits how the text switches, and gives each word's probability of each candidate.
5. `word_classifier/` refines those probabilities for the ambiguous words.
6. `language_classifier/` discounts the candidates that are probably not in the text at all.
7. `decoding/` picks a language for each word.
8. `phrase_classifier/` judges short set-off phrases by themselves, in any language.
9. `loans.py` finds more single foreign words, in a text that mixes two languages.
10. `decoding/` then writes the spans, with their confidences.

The stages share only the arrays of `StageOutputs` and the word cache, so each can be called and tested alone.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import Entries
from langseam.profiles.model import ProfileModel
from langseam.profiles.scoring import detail_words, score_words
from langseam.profiles.word_cache import Scored, WordCache
from langseam.result import Rows
from langseam.runtime.jit import inlined, kernel_calling
from langseam.text.codes import Codes
from langseam.text.word_stage import Texts, read_words
from langseam.text.words import Words
from langseam.trackers.default.boosted_trees import Blocks, run_forests
from langseam.trackers.default.candidates.selection import Selection, select_candidates
from langseam.trackers.default.chunk_state import ChunkState, update_state
from langseam.trackers.default.decoding.confidence import Runs, find_runs
from langseam.trackers.default.decoding.spans import LabelledText, write_rows
from langseam.trackers.default.decoding.viterbi import Labels, decode
from langseam.trackers.default.hmm import HmmFit, fit_hmm
from langseam.trackers.default.kernel_signatures import stage_jobs
from langseam.trackers.default.language_classifier.features import describe_candidates
from langseam.trackers.default.language_classifier.presence import (
    Presences,
    discount_posteriors,
    estimate_presence,
)
from langseam.trackers.default.language_classifier.statistics import StatisticsArray, collect_statistics
from langseam.trackers.default.loans import (
    Loans,
    Mixing,
    find_loans,
    judge_loans,
    measure_mixing,
    relabel_loans,
)
from langseam.trackers.default.parameters import Parameters
from langseam.trackers.default.phrase_classifier.features import describe_phrases
from langseam.trackers.default.phrase_classifier.phrases import Phrases, find_phrases, relabel_phrases
from langseam.trackers.default.scored_chunk import ScoredChunk
from langseam.trackers.default.word_classifier.features import describe_ambiguities
from langseam.trackers.default.word_classifier.posteriors import (
    Ambiguities,
    Posteriors,
    find_ambiguities,
    update_posteriors,
)

BEHIND, AHEAD = 200, 300  # code points read on either side of a chunk


class StageOutputs(NamedTuple):
    """What each stage made of a chunk. The plots, the review and the fitter read these too."""

    words: Words
    texts: Texts
    scored: Scored
    selection: Selection
    hmm: HmmFit
    ambiguities: Ambiguities
    word_features: Blocks
    statistics: StatisticsArray
    language_features: Blocks
    presences: Presences
    phrases: Phrases
    phrase_features: Blocks
    mixing: Mixing
    posteriors: Posteriors  # after all the classifiers
    labels: Labels
    is_relabelled: NDArray[np.bool_]  # by word: whether a stage after decoding gave it its label
    runs: Runs


@inlined
def run_stages(
    codes: Codes,
    start: int,
    end: int,
    offsets: NDArray[np.int64],
    kinds: NDArray[np.uint8],
    state: ChunkState,
    model: ProfileModel,
    table: Entries,
    cache: WordCache,
    params: Parameters,
) -> StageOutputs:
    """Runs every stage up to grouping the words into same-language runs, and returns all their outputs.

    The arguments are those of `decide`, with each struct taken out of its array. `DefaultTracker` also runs
    this function uncompiled, where a struct's fields can be read only by index.
    """
    first, last = max(start - BEHIND, 0), min(end + AHEAD, len(codes))
    words, texts = read_words(codes, first, last, offsets, kinds, model)
    scored = score_words(codes, words, model, table, cache)
    chunk = ScoredChunk(words, texts, scored, cache)

    selection = select_candidates(chunk, state, params)
    hmm = fit_hmm(chunk, selection, state, params)

    ambiguities, posteriors = find_ambiguities(chunk, selection, hmm, params)
    detail_words(codes, words, scored, ambiguities["word"].copy(), model, table, cache)
    word_features = describe_ambiguities(chunk, selection, hmm, ambiguities, model, params)
    word_log_odds = run_forests(params["word_forests"], word_features)  # type: ignore[index]
    update_posteriors(ambiguities, word_log_odds, scored, selection, params, posteriors)

    statistics = collect_statistics(chunk, selection, posteriors, params)
    language_features = describe_candidates(texts, selection, statistics, model, params)
    language_log_odds = run_forests(params["language_forests"], language_features)  # type: ignore[index]
    presences = estimate_presence(selection, statistics, language_log_odds, model, params)
    discount_posteriors(texts, selection, presences, posteriors)

    labels = decode(words, texts, posteriors, hmm.rates, params)

    phrases, phrase_words = find_phrases(chunk, selection, labels, state, params)
    detail_words(codes, words, scored, phrase_words, model, table, cache)
    phrase_features = describe_phrases(chunk, phrases, posteriors, labels, hmm.switch_density, model, params)
    phrase_log_odds = run_forests(params["phrase_forests"], phrase_features)  # type: ignore[index]
    is_relabelled = relabel_phrases(phrases, phrase_log_odds, params, posteriors, labels)

    mixing = measure_mixing(words, labels, params)
    loans = find_loans(chunk, labels, is_relabelled, mixing, np.bool_(False), model, params)
    detail_words(codes, words, scored, loans["word"].copy(), model, table, cache)
    judge_loans(chunk, loans, model, params)
    relabel_loans(loans, np.bool_(False), params, posteriors, labels, is_relabelled)

    runs = find_runs(texts, selection, presences, posteriors, labels, is_relabelled)
    return StageOutputs(
        words,
        texts,
        scored,
        selection,
        hmm,
        ambiguities,
        word_features,
        statistics,
        language_features,
        presences,
        phrases,
        phrase_features,
        mixing,
        posteriors,
        labels,
        is_relabelled,
        runs,
    )


@inlined
def all_loans(
    codes: Codes,
    outputs: StageOutputs,
    model: ProfileModel,
    table: Entries,
    cache: WordCache,
    params: Parameters,
) -> Loans:
    """Judges the words that the stages left with their hosts, whether or not the text mixes with the origin.

    `outputs` is what `run_stages` returned for the same other arguments.
    """
    chunk = ScoredChunk(outputs.words, outputs.texts, outputs.scored, cache)
    loans = find_loans(
        chunk, outputs.labels, outputs.is_relabelled, outputs.mixing, np.bool_(True), model, params
    )
    detail_words(codes, outputs.words, outputs.scored, loans["word"].copy(), model, table, cache)
    judge_loans(chunk, loans, model, params)
    return loans


@kernel_calling(stage_jobs)
def decide(
    codes: Codes,
    start: int,
    end: int,
    offsets: NDArray[np.int64],
    kinds: NDArray[np.uint8],
    state_array: NDArray[np.void],
    model_array: NDArray[np.void],
    table: Entries,
    cache_array: NDArray[np.void],
    params_array: NDArray[np.void],
) -> tuple[Rows, NDArray[np.void]]:
    """Decides one chunk.

    The arguments are separate, and each struct comes in an array of one, because Python passes those to a
    kernel fastest.

    Args:
        codes: The code points of the chunk and the text on either side.
        start: Where the chunk starts in `codes`.
        end: Where it ends.
        offsets: The positions of the boundaries that a reader found, such as those between records.
        kinds: The kind of each boundary.
        state_array: The `ChunkState` before the chunk, which is not changed.
        model_array: The `ProfileModel`.
        table: The entries of the profiles' hash table.
        cache_array: A `WordCache` that no other thread is using.
        params_array: The `Parameters`.

    Returns:
        The rows that tile the chunk, and the state for the next chunk.
    """
    model, params, state, next_state = model_array[0], params_array[0], state_array[0], state_array.copy()
    outputs = run_stages(codes, start, end, offsets, kinds, state, model, table, cache_array[0], params)
    runs = outputs.runs
    if params.loans_are_switches:  # the next chunk's state does not count them, so no other word changes
        posteriors, labels, is_relabelled = outputs.posteriors, outputs.labels, outputs.is_relabelled
        loans = all_loans(codes, outputs, model, table, cache_array[0], params)
        relabel_loans(loans, np.bool_(True), params, posteriors, labels, is_relabelled)
        runs = find_runs(
            outputs.texts, outputs.selection, outputs.presences, posteriors, labels, is_relabelled
        )
    labelled = LabelledText(codes, outputs.words, outputs.texts, runs)
    rows, next_state[0].language = write_rows(labelled, start, end, state.language, model, params)
    update_state(next_state[0], outputs.words, outputs.runs, outputs.hmm.rates, params)
    return rows, next_state
