"""Computes the language classifier's features, for both tracking and fitting."""

import numpy as np

from langseam.profiles.model import UNKNOWN_SLOT, ProfileModel
from langseam.runtime.jit import as_int, inner, kernel
from langseam.runtime.structs import (
    KernelStruct,
    dtype_of,
)
from langseam.text.word_stage import Texts
from langseam.trackers.default.boosted_trees import (
    LANES,
    Blocks,
    Feature,
    TwoFeatures,
    clip_level,
    log_level,
)
from langseam.trackers.default.candidates.selection import Candidate, Selection
from langseam.trackers.default.language_classifier.statistics import STATISTICS, Statistics, StatisticsArray
from langseam.trackers.default.parameters import Parameters


class LanguageFeatures(KernelStruct):
    """A block of the language classifier's input. `weights.json` lists these names in this order.

    A feature with no comment is the field of that name in `Statistics` or `Candidate`, scaled to a byte.
    """

    # The candidate, then its host. From `cost` to `letters`, they are means over the plain words.
    margin: TwoFeatures
    margin_per_word: TwoFeatures
    near_rivals: TwoFeatures
    plain: TwoFeatures
    cost: TwoFeatures
    misfits: TwoFeatures
    unlisted: TwoFeatures
    common: TwoFeatures
    foreign: TwoFeatures
    letters: TwoFeatures
    lead: TwoFeatures
    lead_per_word: TwoFeatures
    share: TwoFeatures  # of the text's words
    data_deficit: TwoFeatures
    prior: TwoFeatures
    words_seen: TwoFeatures  # as a share of those in all languages
    is_english: TwoFeatures

    # The candidate.
    own_margin: Feature
    own_prior: Feature  # its prior cost before any word is read
    unlisted_excess: Feature  # unlisted words beyond what is usual in the language's own text
    common_excess: Feature  # the same for common words
    common_words: Feature
    plain_share: Feature  # of the sample, as are the next two
    names: Feature
    capitalised: Feature
    unspaced: Feature
    peers: Feature
    is_unknown: Feature  # whether it is `und`
    is_shared: Feature
    is_named: Feature  # by the user
    run_words: Feature  # in its proposed runs
    similarity: Feature  # to its host
    has_host: Feature

    # Its claims.
    words: Feature
    longest: Feature
    claims: Feature
    peak: Feature
    certainty: Feature
    top_lead: Feature
    spellings: Feature
    spellings_per_word: Feature
    bare_edges: Feature
    paused_edges: Feature
    quoted_edges: Feature

    # The text.
    text_words: Feature
    tags: Feature  # handles and hashtags, per word
    texts: Feature  # in the chunk

    # The language, over all the chunk's texts in which it has fewer words than its host.
    pooled_words: Feature
    pooled_certainty: Feature
    pooled_spellings: Feature
    pooled_lead: Feature
    pooled_cost: Feature
    pooled_common: Feature


LANGUAGE_FEATURES = dtype_of(LanguageFeatures)


@inner
def _count_bits(bits: np.uint64) -> int:
    count = 0
    while bits:
        bits, count = bits & bits - np.uint64(1), count + 1
    return count


@inner
def _variety(stats: Statistics) -> float:
    """Returns a factor of at most 1 that discounts a candidate whose words have few distinct spellings.

    One dialect word that is said a hundred times is no evidence of another language.
    """
    return min((_count_bits(stats.spellings) ** 2 + 1) / max(np.float64(stats.words), 1.0), 1.0)


@inner
def _to_level(number: float) -> int:
    return clip_level(as_int(number))


@inner
def _describe_fit(
    candidate: Candidate,
    stats: Statistics,
    words: int,
    words_seen: float,
    model: ProfileModel,
    cell: tuple[LanguageFeatures, int, int],
) -> None:
    """Writes how well a candidate fits its words into `cell`, which is a block, a side and a lane."""
    block, side, lane = cell
    sampled, plain = 1 / (stats.sampled + 1), 1 / (stats.plain + 1)
    variety = _variety(stats)
    block.margin[side, lane] = _to_level(64 + 4 * variety * stats.margin)
    block.margin_per_word[side, lane] = _to_level(64 + 32 * stats.margin * sampled)
    block.near_rivals[side, lane], block.plain[side, lane] = (
        _to_level(stats.near_rivals),
        _to_level(stats.plain),
    )
    block.cost[side, lane] = _to_level(32 * stats.cost * plain)
    block.misfits[side, lane] = _to_level(255 * stats.misfits * plain)
    block.unlisted[side, lane] = _to_level(255 * stats.unlisted * plain)
    block.common[side, lane] = _to_level(255 * stats.common * plain)
    block.foreign[side, lane] = _to_level(255 * stats.foreign * plain)
    block.letters[side, lane] = _to_level(8 * stats.letters * plain)
    block.lead[side, lane] = _to_level(32 + 2 * variety * stats.lead)
    block.lead_per_word[side, lane] = _to_level(32 + 8 * stats.lead / max(stats.sampled, 1))
    block.share[side, lane] = clip_level(log_level(np.float32(stats.words / words)))
    block.data_deficit[side, lane] = _to_level(2 * model.data_deficit[candidate.slot])
    block.prior[side, lane] = _to_level(2 * candidate.prior)
    block.words_seen[side, lane] = clip_level(
        log_level(np.float32((candidate.words_seen + 1) / (words_seen + 2)))
    )
    block.is_english[side, lane] = candidate.slot == model.english


@inner
def _describe_candidate(
    candidate: Candidate,
    stats: Statistics,
    model: ProfileModel,
    params: Parameters,
    block: LanguageFeatures,
    lane: int,
) -> None:
    slot, edges, spellings = candidate.slot, 100 / stats.claims, _count_bits(stats.spellings)
    # The excess over the count expected in the language's own text, relative to its sampling error.
    spread = 24 / np.sqrt(stats.plain + 1)
    block.unlisted_excess[lane] = _to_level(
        128 + spread * (stats.unlisted - stats.plain * model.unlisted[slot])
    )
    block.common_excess[lane] = _to_level(128 + spread * (stats.common - stats.plain * model.common[slot]))
    block.own_margin[lane] = _to_level(64 + 4 * stats.own_margin)
    block.own_prior[lane] = clip_level(params.prior[slot] // 4)
    block.common_words[lane] = _to_level(stats.common)
    block.plain_share[lane] = _to_level(255 * stats.plain / (stats.sampled + 1))
    block.names[lane] = _to_level(16 * stats.names / max(stats.sampled, 1))
    block.capitalised[lane] = _to_level(16 * stats.capitalised / max(stats.sampled, 1))
    block.unspaced[lane] = _to_level(8 * stats.unspaced / (stats.plain + 1))
    block.peers[lane] = _to_level(stats.peers)
    block.is_unknown[lane], block.is_shared[lane] = slot == UNKNOWN_SLOT, candidate.is_shared
    variety = _variety(stats)
    block.is_named[lane], block.run_words[lane] = (
        params.named_words[slot] > 0,
        _to_level(variety * candidate.words),
    )
    block.words[lane], block.longest[lane] = _to_level(variety * stats.words), _to_level(stats.longest)
    block.claims[lane] = _to_level(variety * stats.claims + 0.5)
    block.peak[lane] = clip_level(log_level(np.float32(1.001 - stats.peak)))
    block.certainty[lane] = clip_level(log_level(variety * stats.certainty) - 64)
    block.top_lead[lane] = _to_level(8 * stats.top_lead)
    block.spellings[lane] = spellings
    block.spellings_per_word[lane] = _to_level(100 * spellings / min(stats.sampled + 1, 40))
    block.bare_edges[lane] = _to_level(stats.bare_edges * edges)
    block.paused_edges[lane] = _to_level(stats.paused_edges * edges)
    block.quoted_edges[lane] = _to_level(stats.quoted_edges * edges)


@inner
def _pool(stats: Statistics, pooled: Statistics) -> None:
    pooled.words += stats.words
    pooled.certainty += stats.certainty
    pooled.spellings |= stats.spellings
    pooled.sampled += stats.sampled
    pooled.lead += stats.lead
    pooled.plain += stats.plain
    pooled.cost += stats.cost
    pooled.common += stats.common


@inner
def _describe_pooled(pooled: Statistics, block: LanguageFeatures, lane: int) -> None:
    variety = _variety(pooled)
    block.pooled_words[lane] = _to_level(variety * pooled.words)
    block.pooled_spellings[lane] = _count_bits(pooled.spellings)
    block.pooled_certainty[lane] = clip_level(log_level(variety * pooled.certainty) - 64)
    block.pooled_lead[lane] = _to_level(32 + 8 * pooled.lead / (pooled.sampled + 1))
    block.pooled_cost[lane] = _to_level(32 * pooled.cost / (pooled.plain + 1))
    block.pooled_common[lane] = _to_level(255 * pooled.common / (pooled.plain + 1))


@kernel
def describe_candidates(
    texts: Texts, selection: Selection, statistics: StatisticsArray, model: ProfileModel, params: Parameters
) -> Blocks:
    """Returns blocks of `LanguageFeatures`, with a row for each candidate that claims a word.

    Args:
        texts: The chunk's texts.
        selection: Each text's candidates.
        statistics: Each candidate's statistics.
        model: The language profiles.
        params: The weights and settings.
    """
    as_minority, row = np.empty(len(selection.prior), STATISTICS), 0
    for candidate in selection.candidates:
        stats = as_minority[candidate.slot]
        stats.words = stats.certainty = stats.spellings = stats.sampled = 0
        stats.lead = stats.plain = stats.cost = stats.common = 0
    for each in range(len(statistics)):
        row += statistics[each].words > 0
        if statistics[each].words < statistics[statistics[each].host].words:
            _pool(statistics[each], as_minority[selection.candidates[each].slot])
    blocks, row = np.empty((row + LANES - 1) // LANES, LANGUAGE_FEATURES), 0
    for number in range(len(texts)):
        text = texts[number]
        words = as_int(text.last - text.first)
        for each in range(selection.firsts[number], selection.firsts[number + 1]):
            candidate, stats = selection.candidates[each], statistics[each]
            if stats.words:
                block, lane, row = blocks[row // LANES], row % LANES, row + 1
                for side in range(2):
                    whose = stats.host if side else each
                    _describe_fit(
                        selection.candidates[whose],
                        statistics[whose],
                        words,
                        selection.words_seen,
                        model,
                        (block, side, lane),
                    )
                _describe_candidate(candidate, stats, model, params, block, lane)
                _describe_pooled(as_minority[candidate.slot], block, lane)
                block.has_host[lane] = stats.host != each
                block.similarity[lane] = as_int(
                    20 * model.similarity[candidate.slot, selection.candidates[stats.host].slot]
                )
                block.text_words[lane] = log_level(np.float32(min(words, 2000)))
                block.texts[lane] = min(len(texts), 20)
                block.tags[lane] = _to_level(255 * text.tags / words)
    return blocks
