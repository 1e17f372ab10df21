"""Scores words in every language: quickly for all words, and closely for those that are in doubt."""

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import PLACES, STEPS, Entries, pair_at
from langseam.profiles.lookup import BATCH, LOOKUP, Lookup, add_chains, look_up
from langseam.profiles.model import PADDING, ProfileModel
from langseam.profiles.ngram_sums import padded
from langseam.profiles.word_cache import ECHO, Scored, WordCache, enter
from langseam.profiles.word_costs import weigh
from langseam.runtime.jit import as_int, inner, kernel, prefetch, scratch_bytes
from langseam.text.alphabet import HAN
from langseam.text.codes import Codes
from langseam.text.words import Words


@inner
def _lend(model: ProfileModel, script: int, scores: NDArray[np.int16]) -> None:
    first = as_int(model.script_first[script])
    for place in range(model.script_size[script] if model.lenders else 0):
        owner = model.owner[first + place] - first
        scores[owner] = max(scores[owner], scores[place])


@inner
def _score(
    model: ProfileModel,
    table: Entries,
    lookup: Lookup,
    role: int,
    scores: NDArray[np.int16],
    costs: NDArray[np.uint8],
) -> int:
    """Fill the word's `costs`, and return its least rarity."""
    scoring = model.scoring
    script, at, end = lookup.script, lookup.first_pair, lookup.end_pair
    first, size = as_int(model.script_first[script]), as_int(model.script_size[script])
    commonest, rarity = pair_at(table, at) if at < end else (np.uint64(0), 0)
    bias = (
        model.guess_bias[first + min(as_int(commonest), size - 1)] if at < end else model.chain_bias[script]
    )
    for place in range(padded(size)):
        scores[place] = bias[place]

    if lookup.needs_chains:
        base, scale = add_chains(model, table, lookup, scores), np.float64(scoring.spelt_scale)
    else:
        # The chains are slow, and add little here: the languages that do not list the word get a guess.
        letters = lookup.length * scoring.han_letters if script == HAN else lookup.length
        guess = STEPS * (scoring.unlisted_rarity + scoring.unlisted_rarity_per_letter * letters)
        base = -as_int(max(guess + scoring.unlisted_slope * rarity, rarity + STEPS * scoring.unlisted_gap))
        scale = np.float64(scoring.scale)
    while at < end:
        lister, value = pair_at(table, at)
        if as_int(lister) < size:
            scores[lister] = max(scores[lister], model.listed_bias[script, lister] - value - base)
        at += np.uint64(1)
    _lend(model, script, scores)
    weigh(model, script, role, lookup.length, scores, base, scale, costs)
    return rarity


@kernel
def score_words(
    codes: Codes, words: Words, model: ProfileModel, table: Entries, lexicon: WordCache
) -> Scored:
    """Each word's entry in the lexicon, where its `costs` and `best_rarity` then are."""
    scored, new = np.empty(len(words), np.uint16), np.empty(len(words), np.int32)
    lookups, scores = np.empty(BATCH, LOOKUP), scratch_bytes(2 * PLACES).view(np.int16)
    count = enter(words, lexicon, scored, new)
    for start in range(0, count, BATCH):
        batch = new[start : min(start + BATCH, count)]
        for index in batch:
            for line in range(0, lexicon.costs.shape[1], 64):
                prefetch(lexicon.costs[scored[index]], line)
        look_up(codes, words, batch, as_int(0), model, table, lookups)
        for member in range(len(batch)):
            entry, role = scored[batch[member]], as_int(words[batch[member]].role)
            lexicon.best_rarity[entry] = _score(
                model, table, lookups[member], role, scores, lexicon.costs[entry]
            )
            lexicon.detail[entry] = 0
    return scored


@inner
def _detail(
    model: ProfileModel,
    table: Entries,
    lookup: Lookup,
    scores: NDArray[np.int16],
    lexicon: WordCache,
    detail: int,
) -> None:
    script, rarities, spellings = lookup.script, lexicon.rarities[detail], lexicon.spellings[detail]
    first, size, bias = (
        model.script_first[script],
        as_int(model.script_size[script]),
        model.chain_bias[script],
    )
    for place in range(padded(size)):
        scores[place], rarities[place] = bias[place], 0
    base = add_chains(model, table, lookup, scores)
    _lend(model, script, scores)
    top = np.int16(PADDING)
    for place in range(padded(size)):
        top = max(top, scores[place])
    for place in range(padded(size)):
        spellings[place] = min(np.int16(np.int16(top - scores[place]) >> 1), np.int16(255))
    lexicon.best_spelling[detail] = -(top + base)
    lexicon.listers[detail] = lookup.end_pair - lookup.first_pair
    for back in range(lookup.end_pair - lookup.first_pair):  # the commonest use comes last, and stays
        lister, value = pair_at(table, lookup.end_pair - np.uint64(back + 1))
        if as_int(lister) < size:
            rarities[model.owner[first + as_int(lister)] - first] = value


@kernel
def detail_words(
    codes: Codes,
    words: Words,
    scored: Scored,
    chosen: NDArray[np.int32],
    model: ProfileModel,
    table: Entries,
    lexicon: WordCache,
) -> None:
    """Give the chosen words their `detail`: what each language's list and chain say, with no guess."""
    new, count = np.empty(len(chosen), np.int32), 0
    for index in chosen:
        if scored[index] != ECHO and not lexicon.detail[scored[index]]:
            lexicon.last_detail += 1
            lexicon.detail[scored[index]], new[count] = lexicon.last_detail, index
            count += 1
    lookups, scores = np.empty(BATCH, LOOKUP), scratch_bytes(2 * PLACES).view(np.int16)
    for start in range(0, count, BATCH):
        batch = new[start : min(start + BATCH, count)]
        look_up(codes, words, batch, as_int(1), model, table, lookups)
        for member in range(len(batch)):
            _detail(
                model, table, lookups[member], scores, lexicon, as_int(lexicon.detail[scored[batch[member]]])
            )
