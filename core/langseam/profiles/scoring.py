"""Scores words in every language: quickly for all words, and in detail for the ambiguous ones."""

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import PLACES, STEPS, Entries, pair_at
from langseam.profiles.lookup import BATCH, LOOKUP, Lookup, add_char_model_scores, look_up
from langseam.profiles.model import PADDING, ProfileModel
from langseam.profiles.ngram_sums import padded_size
from langseam.profiles.word_cache import REPEATED, Scored, WordCache, assign_entries
from langseam.profiles.word_costs import fill_costs
from langseam.runtime.jit import as_int, inner, kernel, prefetch, scratch_bytes
from langseam.text.alphabet import HAN
from langseam.text.codes import Codes
from langseam.text.words import Words


@inner
def _merge_extensions(model: ProfileModel, script: int, scores: NDArray[np.int16]) -> None:
    """Gives each shipped language the better of its own score and that of any text taught under its tag."""
    first = as_int(model.script_first[script])
    for place in range(model.script_size[script] if model.extension_count else 0):
        owner = model.owner[first + place] - first
        scores[owner] = max(scores[owner], scores[place])


@inner
def _score_word(
    model: ProfileModel, table: Entries, lookup: Lookup, scores: NDArray[np.int16], costs: NDArray[np.uint8]
) -> int:
    """Fills a word's `costs`. Returns its least negative log frequency, or 0 if no language lists it."""
    scoring = model.scoring
    script, at, end = lookup.script, lookup.first_pair, lookup.end_pair
    first, size = as_int(model.script_first[script]), as_int(model.script_size[script])
    commonest, neg_log_freq = pair_at(table, at) if at < end else (np.uint64(0), 0)
    bias = (
        model.guess_bias[first + min(as_int(commonest), size - 1)]
        if at < end
        else model.char_model_bias[script]
    )
    for place in range(padded_size(size)):
        scores[place] = bias[place]

    if lookup.needs_char_model:
        base = add_char_model_scores(model, table, lookup, scores)
    else:
        # The character models are slow and add little here, so languages that lack the word get an estimate.
        letters = lookup.length * scoring.han_letters if script == HAN else lookup.length
        guess = STEPS * (scoring.unlisted_neg_log_freq + scoring.unlisted_per_letter * letters)
        base = -as_int(
            max(guess + scoring.unlisted_slope * neg_log_freq, neg_log_freq + STEPS * scoring.unlisted_gap)
        )
    while at < end:
        language_place, value = pair_at(table, at)
        if as_int(language_place) < size:
            scores[language_place] = max(
                scores[language_place], model.listed_bias[script, language_place] - value - base
            )
        at += np.uint64(1)
    _merge_extensions(model, script, scores)
    fill_costs(model, lookup, scores, base, costs)
    return neg_log_freq


@kernel
def score_words(codes: Codes, words: Words, model: ProfileModel, table: Entries, cache: WordCache) -> Scored:
    """Scores the words that are not yet cached, and returns each word's entry in the cache.

    The entry indexes the cache's `costs` and `best_neg_log_freq`. It is valid until the next call.

    Args:
        codes: The text.
        words: Its words.
        model: The profiles.
        table: The hash table's entries.
        cache: This thread's word cache.
    """
    scored, new = np.empty(len(words), np.uint16), np.empty(len(words), np.int32)
    lookups, scores = np.empty(BATCH, LOOKUP), scratch_bytes(2 * PLACES).view(np.int16)
    count = assign_entries(words, cache, scored, new)
    for start in range(0, count, BATCH):
        batch = new[start : min(start + BATCH, count)]
        for index in batch:
            for line in range(0, cache.costs.shape[1], 64):
                prefetch(cache.costs[scored[index]], line)
        look_up(codes, words, batch, as_int(0), model, table, lookups)
        for number in range(len(batch)):
            entry = scored[batch[number]]
            cache.best_neg_log_freq[entry] = _score_word(
                model, table, lookups[number], scores, cache.costs[entry]
            )
            cache.name_level[entry], cache.detail[entry] = lookups[number].name_level, 0
    return scored


@inner
def _detail_word(
    model: ProfileModel,
    table: Entries,
    lookup: Lookup,
    scores: NDArray[np.int16],
    cache: WordCache,
    detail: int,
) -> None:
    """Fills the row `detail` of the cache's detailed arrays for one word."""
    script, neg_log_freqs, char_costs = lookup.script, cache.neg_log_freqs[detail], cache.char_costs[detail]
    first, size, bias = (
        model.script_first[script],
        as_int(model.script_size[script]),
        model.char_model_bias[script],
    )
    for place in range(padded_size(size)):
        scores[place], neg_log_freqs[place] = bias[place], 0
    base = add_char_model_scores(model, table, lookup, scores)
    _merge_extensions(model, script, scores)
    top = np.int16(PADDING)
    for place in range(padded_size(size)):
        top = max(top, scores[place])
    for place in range(padded_size(size)):
        char_costs[place] = min(np.int16(np.int16(top - scores[place]) >> 1), np.int16(255))
    cache.best_char_cost[detail] = -(top + base)
    cache.list_count[detail] = lookup.end_pair - lookup.first_pair
    for back in range(lookup.end_pair - lookup.first_pair):  # backwards, so the highest frequency wins
        language_place, value = pair_at(table, lookup.end_pair - np.uint64(back + 1))
        if as_int(language_place) < size:
            neg_log_freqs[model.owner[first + as_int(language_place)] - first] = value


@kernel
def detail_words(
    codes: Codes,
    words: Words,
    scored: Scored,
    chosen: NDArray[np.int32],
    model: ProfileModel,
    table: Entries,
    cache: WordCache,
) -> None:
    """Caches each language's word frequency and character-model cost for the chosen words.

    `score_words` skips the character models for a word that any language lists. This runs them all.

    Args:
        codes: The text.
        words: Its words.
        scored: Each word's entry in the cache, from `score_words`.
        chosen: The indices of the words that need the detail.
        model: The profiles.
        table: The hash table's entries.
        cache: The word cache that `score_words` filled.
    """
    new, count = np.empty(len(chosen), np.int32), 0
    for index in chosen:
        if scored[index] != REPEATED and not cache.detail[scored[index]]:
            cache.last_detail += 1
            cache.detail[scored[index]], new[count] = cache.last_detail, index
            count += 1
    lookups, scores = np.empty(BATCH, LOOKUP), scratch_bytes(2 * PLACES).view(np.int16)
    for start in range(0, count, BATCH):
        batch = new[start : min(start + BATCH, count)]
        look_up(codes, words, batch, as_int(1), model, table, lookups)
        for number in range(len(batch)):
            _detail_word(
                model, table, lookups[number], scores, cache, as_int(cache.detail[scored[batch[number]]])
            )
