"""Chooses the likeliest split of each word that may be mixed, and computes the classifier's features for it.

No feature identifies a word, and the main lenders are the only languages that one identifies.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import STEPS
from langseam.profiles.model import Model
from langseam.profiles.name_levels import GRADE_BITS
from langseam.profiles.scoring import detail_words, score_words
from langseam.profiles.word_cache import ENTRIES, borrow_word_cache
from langseam.runtime.jit import kernel
from langseam.runtime.structs import KernelStruct, dtype_of
from langseam.text.codes import Codes
from langseam.text.words import Words
from langseam.trackers.default.boosted_trees import Feature, TwoFeatures
from langseam.trackers.default.mixed_words.selection import PieceRanges, select_words
from langseam.trackers.default.mixed_words.splits import Splits, affix_table, split_words
from langseam.trackers.default.parameters import MAIN_LENDERS
from langseam.trackers.default.pipeline import StageOutputs
from langseam.trackers.default.word_classifier.features import EVEN, UNLISTED


class MixedFeatures(KernelStruct):
    """A block of the mixed-word classifier's input. `weights.json` lists these names in this order.

    A lead is how much better the origin fits than the host. Leads and gains are halved, and added to EVEN.
    """

    # The stem, then the whole word.
    in_host: TwoFeatures  # the negative log frequency there
    in_origin: TwoFeatures
    frequency_lead: TwoFeatures
    spelling_lead: TwoFeatures  # by the character models
    origin_spelling: TwoFeatures  # the cost in the origin's character model, above the best
    origin_behind: TwoFeatures  # how much rarer it is in the origin than where it is commonest
    name_share: TwoFeatures  # of its name level

    gain_over_host: Feature  # how much less the split costs than the whole word does in the host
    gain_over_origin: Feature
    gain_over_native: Feature  # the same against the best split whose stem is the host's too
    stem_letters: Feature
    affix_letters: Feature
    prefix_rank: Feature  # as a logarithm
    suffix_rank: Feature
    is_marked: Feature
    capitals: Feature
    gap: Feature
    origin_capitals: Feature  # the share of the origin's words that have a capital in mid-sentence
    origin_is_english: Feature
    origin_is_lender: Feature  # whether it is the main lender of its script
    mixing: Feature  # of the two languages in this text
    similarity: Feature
    label: Feature  # 0 if the tracker gave the word to the host, 2 if to the origin, and otherwise 1
    near_host: Feature  # how many of the two words beside it are the host's


MIXED_FEATURES = dtype_of(MixedFeatures)
_AFFIX_COST = 3 * STEPS  # and the logarithm of its rank
_SHORT_STEM_COST = 3 * STEPS  # three letters often spell a common word by chance
_UNLISTED_COST = 3 * STEPS  # added to a character model's cost


class Readings(NamedTuple):
    """Some words, each read as a stem of one language with an affix of another."""

    host: int  # a slot
    origin: int
    firsts: NDArray[np.intp]  # each word's first piece, among the tracker's words
    lasts: NDArray[np.intp]  # exclusive
    features: dict[str, NDArray[Any]]  # the fields of `MixedFeatures`, with a last axis over the words


class _Scores(NamedTuple):
    """What the profiles say of some spellings. The last three are by spelling and by index of a language."""

    name_share: NDArray[np.int64]
    best_neg_log_freq: NDArray[np.int64]
    neg_log_freq: NDArray[np.int64]
    char_cost: NDArray[np.int64]  # above the best character model's
    cost: NDArray[np.int64]  # by the word list if that has it, and otherwise by the character model


def _score(letters: Codes, words: Words, slots: list[int], model: Model) -> _Scores:
    """Scores the `words` in `letters` in the languages `slots`, which all have one script."""
    fields, parts = model.struct[0], []
    places = np.array(slots) - fields["script_first"][words["script"][0]]
    with borrow_word_cache(model) as cache:
        for batch in np.split(words, range(ENTRIES // 2, len(words), ENTRIES // 2)):
            scored = score_words(letters, batch, fields, model.table, cache)
            every = np.arange(len(batch), dtype=np.int32)
            detail_words(letters, batch, scored, every, fields, model.table, cache)
            rows = cache["detail"][scored]
            by_word = (cache[name][scored] for name in ("name_level", "best_neg_log_freq"))
            by_language = (cache[name][rows[:, None], places] for name in ("neg_log_freqs", "char_costs"))
            parts.append((*by_word, cache["best_char_cost"][rows], *by_language))
    levels, best, best_char, listed, behind = (
        np.concatenate(each).astype(np.int64) for each in zip(*parts, strict=True)
    )
    cost = np.where(listed > 0, listed, best_char[:, None] + 2 * behind + _UNLISTED_COST)
    return _Scores(levels >> GRADE_BITS, best, np.where(listed > 0, listed, UNLISTED), 2 * behind, cost)


def describe_mixed(
    codes: Codes, outputs: StageOutputs, model: Model, cache: Any, params: Any
) -> list[Readings]:
    """Returns the readings to judge, for each pair of a host and an origin.

    Args:
        codes: The text.
        outputs: What the stages made of it.
        model: The language profiles.
        cache: The word cache that the stages filled.
        params: The weights and settings.
    """
    found = []
    for (host, origin), ranges in select_words(outputs, model, cache, params):
        profile = model.profiles[host]
        affixes = affix_table(profile.prefixes, False), affix_table(profile.suffixes, True)
        split = split_words(codes, outputs.words, ranges, *affixes, model.struct[0])
        if len(split.splits):
            found.append(_describe(outputs, ranges, split, host, origin, model))
    return found


@kernel
def _cheapest(costs: NDArray[np.float64], groups: NDArray[np.int32]) -> NDArray[np.int64]:
    """Returns the index of the least of the `costs` in each run of equal `groups`."""
    best, count = np.empty(len(costs), np.int64), 0
    for index in range(len(costs)):
        if index == 0 or groups[index] != groups[index - 1]:
            best[count], count = index, count + 1
        elif costs[index] < costs[best[count - 1]]:
            best[count - 1] = index
    return best[:count]


def _describe(
    outputs: StageOutputs, ranges: PieceRanges, split: Splits, host: int, origin: int, model: Model
) -> Readings:
    """Describes the best split of each word that has one. `ranges` holds the words that were `split`."""
    (letters, wholes, stems, splits), fields = split, model.struct[0]
    scores = _score(letters, np.concatenate([stems, wholes]), [host, origin], model)
    ranks, rows = np.array([splits["prefix_rank"], splits["suffix_rank"]]), splits["word"]
    affix_cost = ((ranks > 0) * _AFFIX_COST + STEPS * np.log(ranks.clip(1))).sum(axis=0)
    affix_cost += _SHORT_STEM_COST * (stems["end"] - stems["start"] < 4)
    as_native, as_mixed = scores.cost[: len(stems)].T + affix_cost
    starts = np.flatnonzero(np.append(True, rows[1:] != rows[:-1]))
    best = _cheapest(as_mixed.copy(), rows.copy())
    both, cost = np.array([best, len(stems) + rows[best]]), as_mixed[best]
    in_host, in_origin = scores.neg_log_freq[both, 0], scores.neg_log_freq[both, 1]
    (firsts, lasts), labels = ranges[rows[best]].T, outputs.labels
    word, label, beside = outputs.words.take(firsts), labels[firsts], np.array([firsts - 1, lasts])
    features = {
        "in_host": in_host,
        "in_origin": in_origin,
        "frequency_lead": EVEN + (scores.cost[both, 0] - scores.cost[both, 1]) // 2,
        "spelling_lead": EVEN + (scores.char_cost[both, 0] - scores.char_cost[both, 1]) // 2,
        "origin_spelling": scores.char_cost[both, 1],
        "origin_behind": in_origin - scores.best_neg_log_freq[both],
        "name_share": scores.name_share[both],
        "gain_over_host": EVEN + (scores.cost[both[1], 0] - cost) // 2,
        "gain_over_origin": EVEN + (scores.cost[both[1], 1] - cost) // 2,
        "gain_over_native": EVEN + (np.minimum.reduceat(as_native, starts) - cost) // 2,
        "stem_letters": (stems["end"] - stems["start"])[best],
        "affix_letters": splits["affix_letters"][best],
        "prefix_rank": STEPS * np.log1p(ranks[0, best]),
        "suffix_rank": STEPS * np.log1p(ranks[1, best]),
        "is_marked": splits["is_marked"][best],
        "capitals": word["capitals"],
        "gap": word["gap"],
        "origin_capitals": np.full(len(best), 5 * fields["capitals"][origin] + 0.1),
        "origin_is_english": np.full(len(best), origin == fields["english"]),
        "origin_is_lender": np.full(len(best), model.tags[origin] in MAIN_LENDERS.values()),
        "mixing": np.full(len(best), STEPS * outputs.mixing[[host, origin]].min()),
        "similarity": np.full(len(best), 10 * fields["similarity"][host, origin]),
        "label": 1 + (label == origin) - (label == host).astype(np.int64),
        "near_host": (labels[beside.clip(0, len(labels) - 1)] == host).sum(axis=0),
    }
    return Readings(host, origin, firsts, lasts, features)
