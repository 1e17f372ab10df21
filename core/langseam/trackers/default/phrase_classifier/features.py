"""Computes the phrase classifier's features, for both tracking and fitting."""

import numpy as np

from langseam.profiles.model import ProfileModel
from langseam.profiles.name_levels import kernel_name_strength
from langseam.runtime.jit import as_int, inner, kernel
from langseam.runtime.structs import KernelStruct, dtype_of
from langseam.text.context import GAPS, NAME, PARTICLE
from langseam.text.entries import is_unspaced
from langseam.text.words import ALL_CAPITALS, EMPHASIS_EDGE, HOLDS_CODE, HOLDS_LINK
from langseam.trackers.default.boosted_trees import (
    LANES,
    Blocks,
    Feature,
    TwoFeatures,
    clip_level,
    log_level,
)
from langseam.trackers.default.decoding.confidence import prob_of
from langseam.trackers.default.decoding.viterbi import Labels
from langseam.trackers.default.parameters import Parameters
from langseam.trackers.default.phrase_classifier.phrases import Phrase, Phrases
from langseam.trackers.default.scored_chunk import ScoredChunk
from langseam.trackers.default.word_classifier.features import EVEN, UNLISTED, uncapped_costs
from langseam.trackers.default.word_classifier.posteriors import Posteriors


class PhraseFeatures(KernelStruct):
    """A block of the phrase classifier's input. `weights.json` lists these names in this order.

    A lead is how much less the words cost in the rival than in the host, added to EVEN. A share is of the
    phrase's words.
    """

    lead: Feature  # by the capped costs that the other stages use
    lead_after_prior: Feature
    lead_per_word: Feature
    least_lead: Feature  # of any one word
    greatest_lead: Feature
    exact_lead: Feature  # by listed frequency, or else by character model, with no cap
    char_lead_per_letter: Feature  # by the character models alone

    # The words.
    words: Feature
    letters: Feature
    capitalised: Feature  # a share, as are the next four
    all_capitals: Feature
    names: Feature  # by their roles
    known_names: Feature  # by the profiles
    unlisted: Feature  # in every language
    listing_languages: Feature  # how many word lists have the word that fewest have
    is_unspaced: Feature
    repeats: Feature  # how often its longest word occurs nearby

    # The rival. The first three are those of `Phrase`.
    rival_prior: Feature
    margin: Feature
    rival_quotes: Feature
    is_named: Feature  # by the user
    similarity: Feature  # to the host

    # The text.
    text_words: Feature
    switch_density: Feature
    emphases: Feature  # as in `Phrase`
    texts: Feature  # in the chunk

    # The host, then the rival.
    cost_per_word: TwoFeatures
    char_cost_per_letter: TwoFeatures  # above the best character model's
    listed: TwoFeatures  # a share
    rarest: TwoFeatures  # the greatest negative log frequency of any word
    labelled: TwoFeatures  # the share that decoding gave to the language
    posterior: TwoFeatures  # the words' mean
    neighbours: TwoFeatures  # how many of the two words beside the phrase have the language
    own_script: TwoFeatures  # whether the phrase starts in the language's script
    prior: TwoFeatures  # the language's prior cost in running text
    data_deficit: TwoFeatures
    is_english: TwoFeatures

    # The edge before the phrase, then the edge after it.
    gap: TwoFeatures  # its kind, or one more than the last kind at an end of the text
    is_emphasis: TwoFeatures
    has_code: TwoFeatures  # or a link


PHRASE_FEATURES = dtype_of(PhraseFeatures)
_NEARBY = 1000  # words


@inner
def _describe_words(chunk: ScoredChunk, phrase: Phrase, block: PhraseFeatures, lane: int) -> int:
    """Writes the features that depend on no one language. Returns the number of letters."""
    words, _, scored, cache = chunk
    letters = capitalised = all_capitals = names = unlisted = 0
    listing, least, greatest, known_names, longest = 255, 255, -255, 0.0, as_int(phrase.first)
    for index in range(phrase.first, phrase.last):
        word, entry = words[index], scored[index]
        letters, names = letters + word.end - word.start, names + (word.role in (NAME, PARTICLE))
        known_names += kernel_name_strength(as_int(cache.name_level[entry]))
        longest = index if word.end - word.start > words[longest].end - words[longest].start else longest
        capitalised += word.capitals > 0
        all_capitals += word.capitals == ALL_CAPITALS
        unlisted += cache.best_neg_log_freq[entry] == 0
        listing = min(listing, as_int(cache.list_count[cache.detail[entry]]))
        lead = as_int(cache.costs[entry, phrase.host]) - as_int(cache.costs[entry, phrase.rival])
        least, greatest = min(least, lead), max(greatest, lead)
    size, repeats = phrase.last - phrase.first, 0
    for index in range(
        np.uint64(max(phrase.first - _NEARBY, 0)), np.uint64(min(phrase.last + _NEARBY, len(words)))
    ):
        repeats += scored[index] == scored[np.uint64(longest)]
    block.repeats[lane] = min(repeats, 255)
    block.words[lane], block.letters[lane], block.listing_languages[lane] = size, min(letters, 255), listing
    block.capitalised[lane], block.all_capitals[lane] = 12 * capitalised // size, 12 * all_capitals // size
    block.names[lane], block.unlisted[lane] = 12 * names // size, 12 * unlisted // size
    block.least_lead[lane], block.greatest_lead[lane] = clip_level(EVEN + least), clip_level(EVEN + greatest)
    block.known_names[lane] = as_int(12 * known_names / size)
    block.is_unspaced[lane] = is_unspaced(words[phrase.first].script)
    return letters


@inner
def _describe_in_language(
    chunk: ScoredChunk,
    phrase: Phrase,
    slot: int,
    decoded: tuple[Posteriors, Labels],
    model: ProfileModel,
    cell: tuple[PhraseFeatures, int, int],
) -> tuple[int, int, int]:
    """Writes the phrase's features in one language into `cell`, which is a block, a side and a lane.

    Returns its capped cost, its uncapped cost and its cost above the best character models'.
    """
    (words, texts, scored, cache), (posteriors, labels), (block, side, lane) = chunk, decoded, cell
    capped = exact = by_spelling = listed = rarest = labelled = 0
    prob, size, text = np.float32(0), phrase.last - phrase.first, texts[phrase.text]
    for index in range(phrase.first, phrase.last):
        neg_log_freq, behind, cost = uncapped_costs(words[index], as_int(scored[index]), slot, model, cache)
        capped += cache.costs[scored[index], slot]
        exact, by_spelling = exact + cost, by_spelling + behind
        listed, rarest = listed + (neg_log_freq > 0), max(rarest, neg_log_freq or UNLISTED)
        labelled, prob = labelled + (labels[index] == slot), prob + prob_of(posteriors[index], slot)
    block.cost_per_word[side, lane], block.rarest[side, lane] = capped // size, rarest
    block.listed[side, lane], block.labelled[side, lane] = 12 * listed // size, 12 * labelled // size
    block.posterior[side, lane] = clip_level(as_int(255 * prob / size))
    block.neighbours[side, lane] = (phrase.first > text.first and labels[phrase.first - 1] == slot) + (
        phrase.last < text.last and labels[phrase.last] == slot
    )
    script = words[phrase.first].script
    block.own_script[side, lane] = 0 <= slot - model.script_first[script] < model.script_size[script]
    block.data_deficit[side, lane] = as_int(2 * model.data_deficit[slot])
    block.is_english[side, lane] = slot == model.english
    return capped, exact, by_spelling


@kernel
def describe_phrases(
    chunk: ScoredChunk,
    phrases: Phrases,
    posteriors: Posteriors,
    labels: Labels,
    switch_density: float,
    model: ProfileModel,
    params: Parameters,
) -> Blocks:
    """Returns blocks of `PhraseFeatures`, with a row for each phrase.

    Args:
        chunk: The words and their costs.
        phrases: From `find_phrases`. `detail_words` must have been run on their words.
        posteriors: Each word's posterior.
        labels: Each word's slot, from decoding.
        switch_density: The HMM's expected switches per word.
        model: The language profiles.
        params: The weights and settings.
    """
    blocks = np.empty((len(phrases) + LANES - 1) // LANES, PHRASE_FEATURES)
    for row in range(len(phrases)):
        phrase, block, lane = phrases[row], blocks[row // LANES], row % LANES
        text, letters = chunk.texts[phrase.text], _describe_words(chunk, phrase, block, lane)
        lead = exact_lead = char_lead = 0
        # One loop fills two pairs: the host and the rival, and the edges before and after.
        for side in range(2):
            slot, sign = (as_int(phrase.rival), -1) if side else (as_int(phrase.host), 1)
            capped, exact, by_spelling = _describe_in_language(
                chunk, phrase, slot, (posteriors, labels), model, (block, side, lane)
            )
            lead, exact_lead = lead + sign * capped, exact_lead + sign * exact
            char_lead += sign * by_spelling
            block.char_cost_per_letter[side, lane] = clip_level(4 * by_spelling // letters)
            block.prior[side, lane] = clip_level(params.prior[slot] // 4)

            edge = phrase.last if side else phrase.first
            between = chunk.words[edge].between if edge < text.last else text.trailing
            block.gap[side, lane] = chunk.words[edge].gap if text.first < edge < text.last else len(GAPS)
            block.is_emphasis[side, lane] = between & EMPHASIS_EDGE != 0
            block.has_code[side, lane] = between & (HOLDS_CODE | HOLDS_LINK) != 0

        block.lead[lane], block.exact_lead[lane] = (
            clip_level(EVEN + lead // 2),
            clip_level(EVEN + exact_lead // 2),
        )
        block.lead_after_prior[lane] = clip_level(EVEN + (lead - phrase.rival_prior) // 2)
        block.lead_per_word[lane] = clip_level(EVEN + lead // (phrase.last - phrase.first))
        block.char_lead_per_letter[lane] = clip_level(EVEN + 4 * char_lead // letters)
        block.rival_prior[lane], block.margin[lane] = (
            clip_level(EVEN + phrase.rival_prior // 2),
            clip_level(phrase.margin),
        )
        block.rival_quotes[lane] = clip_level(log_level(np.float32(phrase.rival_quotes + 0.25)))
        block.is_named[lane] = params.named_words[phrase.rival] > 0
        block.similarity[lane] = as_int(10 * model.similarity[phrase.host, phrase.rival])
        block.text_words[lane] = log_level(np.float32(min(text.last - text.first, 1000)))
        block.switch_density[lane] = clip_level(log_level(np.float32(switch_density)))
        block.emphases[lane] = clip_level(log_level(np.float32(phrase.emphases + 0.25)))
        block.texts[lane] = min(len(chunk.texts), 20)
    return blocks
