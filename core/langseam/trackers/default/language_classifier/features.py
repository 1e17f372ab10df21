"""Describes each member of a cast to the rater. The fitter uses this same code."""

import numpy as np

from langseam.profiles.model import UNKNOWN_SLOT
from langseam.runtime.jit import Struct, as_int, inner, kernel
from langseam.text.word_stage import Texts
from langseam.trackers.default.boosted_trees import LANES, Blocks, block_of, level, magnitude
from langseam.trackers.default.candidates.selection import Cast
from langseam.trackers.default.language_classifier.statistics import TALLY, Tallies

MEMBER_FEATURES = block_of(
    # Of the member, and of its host.
    *(
        (name, 2)
        for name in (
            *("margin", "margin_a_word", "near_rivals", "plain", "cost", "misfits", "unlisted", "common"),
            *("foreign", "letters", "lead", "lead_a_word", "share", "thinness", "prior", "met", "is_english"),
        )
    ),
    *("unlisted_excess", "common_excess", "common_words", "plain_share", "unspaced", "peers"),
    *("is_unknown", "is_partner", "named", "run_words", "kinship", "has_host"),
    # Of its claims.
    *("words", "longest", "claims", "peak", "certainty", "top_lead", "spellings", "spellings_a_word"),
    *("bare_edges", "paused_edges", "quoted_edges"),
    # Of the text.
    *("text_words", "tags", "texts"),
    # Of all the texts in which it is a guest.
    *(f"guest_{name}" for name in ("words", "certainty", "spellings", "lead", "cost", "common")),
)


@inner
def _count_bits(bits: np.uint64) -> int:
    count = 0
    while bits:
        bits, count = bits & bits - np.uint64(1), count + 1
    return count


@inner
def _variety(own: Struct) -> float:
    """The share of the words that count. One word of a dialect, said a hundred times, makes no language."""
    return min((_count_bits(own.spellings) ** 2 + 1) / max(np.float64(own.words), 1.0), 1.0)


@inner
def _steps(number: float) -> int:
    return level(as_int(number))


@inner
def _describe_fit(
    member: Struct, own: Struct, words: int, met: float, model: Struct, block: Struct, side: int, lane: int
) -> None:
    sampled, plain = 1 / (own.sampled + 1), 1 / (own.plain + 1)
    variety = _variety(own)
    block.margin[side, lane] = _steps(64 + 4 * variety * own.margin)
    block.margin_a_word[side, lane] = _steps(64 + 32 * own.margin * sampled)
    block.near_rivals[side, lane], block.plain[side, lane] = _steps(own.near_rivals), _steps(own.plain)
    block.cost[side, lane], block.misfits[side, lane] = (
        _steps(32 * own.cost * plain),
        _steps(255 * own.misfits * plain),
    )
    block.unlisted[side, lane] = _steps(255 * own.unlisted * plain)
    block.common[side, lane] = _steps(255 * own.common * plain)
    block.foreign[side, lane] = _steps(255 * own.foreign * plain)
    block.letters[side, lane] = _steps(8 * own.letters * plain)
    block.lead[side, lane] = _steps(32 + 2 * variety * own.lead)
    block.lead_a_word[side, lane] = _steps(32 + 8 * own.lead / max(own.sampled, 1))
    block.share[side, lane] = level(magnitude(np.float32(own.words / words)))
    block.thinness[side, lane], block.prior[side, lane] = (
        _steps(2 * model.thinness[member.slot]),
        _steps(2 * member.prior),
    )
    block.met[side, lane] = level(magnitude(np.float32((member.met + 1) / (met + 2))))
    block.is_english[side, lane] = member.slot == model.english


@inner
def _describe_member(
    member: Struct, own: Struct, model: Struct, rules: Struct, block: Struct, lane: int
) -> None:
    slot, edges, spellings = member.slot, 100 / own.claims, _count_bits(own.spellings)
    # How many more words than in the language's own text, over how many chance would explain.
    spread = 24 / np.sqrt(own.plain + 1)
    block.unlisted_excess[lane] = _steps(128 + spread * (own.unlisted - own.plain * model.unlisted[slot]))
    block.common_excess[lane] = _steps(128 + spread * (own.common - own.plain * model.common[slot]))
    block.common_words[lane], block.plain_share[lane] = (
        _steps(own.common),
        _steps(255 * own.plain / (own.sampled + 1)),
    )
    block.unspaced[lane] = _steps(8 * own.unspaced / (own.plain + 1))
    block.peers[lane] = _steps(own.peers)
    block.is_unknown[lane], block.is_partner[lane] = slot == UNKNOWN_SLOT, member.is_partner
    variety = _variety(own)
    block.named[lane], block.run_words[lane] = rules.named_words[slot] > 0, _steps(variety * member.words)
    block.words[lane], block.longest[lane] = _steps(variety * own.words), _steps(own.longest)
    block.claims[lane], block.peak[lane] = (
        _steps(variety * own.claims + 0.5),
        level(magnitude(np.float32(1.001 - own.peak))),
    )
    block.certainty[lane], block.top_lead[lane] = (
        level(magnitude(variety * own.certainty) - 64),
        _steps(8 * own.top_lead),
    )
    block.spellings[lane], block.spellings_a_word[lane] = (
        spellings,
        _steps(100 * spellings / min(own.sampled + 1, 40)),
    )
    block.bare_edges[lane], block.paused_edges[lane] = (
        _steps(own.bare_edges * edges),
        _steps(own.paused_edges * edges),
    )
    block.quoted_edges[lane] = _steps(own.quoted_edges * edges)


@inner
def _pool(own: Struct, pooled: Struct) -> None:
    pooled.words += own.words
    pooled.certainty += own.certainty
    pooled.spellings |= own.spellings
    pooled.sampled += own.sampled
    pooled.lead += own.lead
    pooled.plain += own.plain
    pooled.cost += own.cost
    pooled.common += own.common


@inner
def _describe_guest(pooled: Struct, block: Struct, lane: int) -> None:
    variety = _variety(pooled)
    block.guest_words[lane], block.guest_spellings[lane] = (
        _steps(variety * pooled.words),
        _count_bits(pooled.spellings),
    )
    block.guest_certainty[lane] = level(magnitude(variety * pooled.certainty) - 64)
    block.guest_lead[lane] = _steps(32 + 8 * pooled.lead / (pooled.sampled + 1))
    block.guest_cost[lane] = _steps(32 * pooled.cost / (pooled.plain + 1))
    block.guest_common[lane] = _steps(255 * pooled.common / (pooled.plain + 1))


@kernel
def describe_members(texts: Texts, cast: Cast, tallies: Tallies, model: Struct, rules: Struct) -> Blocks:
    """A row for each member that claims a word."""
    as_guest, row = np.empty(len(cast.prior), TALLY), 0
    for member in cast.members:
        own = as_guest[member.slot]
        own.words = own.certainty = own.spellings = own.sampled = own.lead = own.plain = own.cost = (
            own.common
        ) = 0
    for each in range(len(tallies)):
        row += tallies[each].words > 0
        if tallies[each].words < tallies[tallies[each].host].words:
            _pool(tallies[each], as_guest[cast.members[each].slot])
    blocks, row = np.empty((row + LANES - 1) // LANES, MEMBER_FEATURES), 0
    for number in range(len(texts)):
        text = texts[number]
        words = as_int(text.last - text.first)
        for each in range(cast.firsts[number], cast.firsts[number + 1]):
            member, own = cast.members[each], tallies[each]
            if own.words:
                block, lane, row = blocks[row // LANES], row % LANES, row + 1
                for side in range(2):
                    whose = own.host if side else each
                    _describe_fit(
                        cast.members[whose], tallies[whose], words, cast.met, model, block, side, lane
                    )
                _describe_member(member, own, model, rules, block, lane)
                _describe_guest(as_guest[member.slot], block, lane)
                block.has_host[lane] = own.host != each
                block.kinship[lane] = as_int(20 * model.kinship[member.slot, cast.members[own.host].slot])
                block.text_words[lane], block.texts[lane] = (
                    magnitude(np.float32(min(words, 2000))),
                    min(len(texts), 20),
                )
                block.tags[lane] = _steps(255 * text.tags / words)
    return blocks
