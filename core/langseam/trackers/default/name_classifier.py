"""Says how likely each word is to be a name: a person, place, organisation, brand or title.

Tracking does not need this, so it runs only for callers that ask about words, on the stages' outputs. No
feature identifies a word.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import STEPS
from langseam.profiles.model import Model
from langseam.profiles.name_levels import GRADE_BITS, GRADES
from langseam.profiles.scoring import detail_words
from langseam.profiles.word_cache import without_repeats
from langseam.runtime.structs import KernelStruct, dtype_of
from langseam.text.codes import Codes
from langseam.text.context import NEW_LINE, SPACED
from langseam.text.words import NO_CAPITALS
from langseam.trackers.default.boosted_trees import Feature, FourFeatures, TwoFeatures
from langseam.trackers.default.pipeline import StageOutputs
from langseam.trackers.default.word_classifier.features import EVEN, UNLISTED

Indices = NDArray[np.intp]


class NameFeatures(KernelStruct):
    """A block of the name classifier's input. `weights.json` lists these names in this order.

    A word's own language is the one that the tracker gave it.
    """

    role: Feature
    capitals: Feature
    length: Feature
    form: Feature  # as in `Word`, or 4 for katakana
    has_case: Feature  # whether its script has capitals
    name_share: Feature  # the two grades of its name level
    name_spread: Feature
    best_neg_log_freq: Feature  # in the language that uses it most
    neg_log_freq: Feature  # in its own language
    english_lead: Feature  # how much commoner it is in English, added to EVEN
    listing_languages: Feature  # how many languages' word lists have it
    cost: Feature  # in its own language
    char_cost: Feature  # in its own language, above the best character model's
    best_char_cost: Feature  # per letter
    data_deficit: Feature  # of its own language
    usual_capitals: Feature  # the share of that language's words that have a capital in mid-sentence
    text_capitals: Feature  # the share of its text's words that have one

    # Its other occurrences in the chunk.
    in_lower_case: Feature
    with_inner_capital: Feature

    gap: TwoFeatures  # the kind of gap before it, then after it

    # The two words before and the two words after, in the text's order.
    near_capitals: FourFeatures  # 3 where the text has no such word
    near_role: FourFeatures
    near_length: FourFeatures
    near_name_share: FourFeatures
    near_name_spread: FourFeatures
    near_neg_log_freq: FourFeatures  # in the language that uses it most


NAME_FEATURES = dtype_of(NameFeatures)
_ORDINARY = 11 * STEPS  # a commoner word is no name, unless a capital or its name level says so
_KATAKANA = (0x30A0, 0x30FF)
_NEAR = np.array([[-2], [-1], [1], [2]])


def _has_case(codes: Codes) -> NDArray[np.bool_]:
    """Whether each letter is of the Latin, Greek, Cyrillic or Armenian script."""
    return np.asarray((codes < 0x590) | ((codes >= 0x1E00) & (codes < 0x2000)))


def possible_names(codes: Codes, outputs: StageOutputs, cache: Any) -> Indices:
    """Returns the words worth classifying, given the stages' `outputs` for `codes` and the `cache`."""
    words, scored = outputs.words, without_repeats(outputs.scored)
    capitalised, rarity = words["capitals"] != NO_CAPITALS, cache["best_neg_log_freq"][scored]
    is_possible = capitalised | (cache["name_level"][scored] > 0) | (rarity == 0) | (rarity > _ORDINARY)
    is_possible[1:] |= capitalised[:-1] & (words["gap"][1:] <= SPACED)
    return np.flatnonzero(is_possible | ~_has_case(codes[words["start"]]))


def describe_names(
    codes: Codes, outputs: StageOutputs, chosen: Indices, model: Model, cache: Any
) -> dict[str, NDArray[Any]]:
    """Returns each field of `NameFeatures`, with a last axis over the chosen words.

    Args:
        codes: The text.
        outputs: What the stages made of it.
        chosen: The indices of the words to describe.
        model: The language profiles.
        cache: The word cache that the stages filled.
    """
    words, scored, fields = outputs.words, without_repeats(outputs.scored), model.struct[0]
    detail_words(codes, words, scored, chosen.astype(np.int32), fields, model.table, cache)
    lengths, levels, capitals = words["end"] - words["start"], cache["name_level"][scored], words["capitals"]
    rarities = _or_unlisted(cache["best_neg_log_freq"][scored])
    sizes = outputs.texts["last"] - outputs.texts["first"]
    text_of = np.arange(len(sizes)).repeat(sizes)
    spellings = np.unique(words["key"], return_inverse=True)[1]

    def other_uses(counted: NDArray[np.bool_]) -> NDArray[np.float64]:
        return np.asarray(np.bincount(spellings, counted)[spellings[chosen]] - counted[chosen])

    own, slots, details = words.take(chosen), outputs.labels[chosen], cache["detail"][scored[chosen]]

    def in_language(array: str, slot: Any) -> NDArray[np.int64]:
        place = slot - fields["script_first"][own["script"]]
        has_script = (place >= 0) & (place < fields["script_size"][own["script"]])
        return np.where(has_script, cache[array][details, place * has_script].astype(np.int64), UNLISTED)

    neg_log_freqs, in_english = (
        _or_unlisted(in_language("neg_log_freqs", at)) for at in (slots, fields["english"])
    )
    near = (chosen + _NEAR).clip(0, len(words) - 1)
    is_there = (near == chosen + _NEAR) & (text_of[near] == text_of[chosen])
    initials = codes[own["start"]]
    return {
        "role": own["role"],
        "capitals": own["capitals"],
        "length": lengths[chosen],
        "form": np.where((initials >= _KATAKANA[0]) & (initials <= _KATAKANA[1]), 4, own["form"]),
        "has_case": _has_case(initials),
        "name_share": levels[chosen] >> GRADE_BITS,
        "name_spread": levels[chosen] % GRADES,
        "best_neg_log_freq": rarities[chosen],
        "neg_log_freq": neg_log_freqs,
        "english_lead": EVEN + neg_log_freqs - in_english,
        "listing_languages": cache["list_count"][details],
        "cost": cache["costs"][scored[chosen], slots],
        "char_cost": in_language("char_costs", slots),
        "best_char_cost": cache["best_char_cost"][details] // (lengths[chosen] + 1),
        "data_deficit": fields["data_deficit"][slots],
        "usual_capitals": 5 * fields["capitals"][slots] + 0.1,  # 1 for a language that capitalises its nouns
        "text_capitals": 32 * (np.bincount(text_of, capitals > 0, len(sizes)) / (sizes + 1))[text_of[chosen]],
        "in_lower_case": other_uses(capitals == NO_CAPITALS),
        "with_inner_capital": other_uses((capitals != NO_CAPITALS) & (words["gap"] <= SPACED)),
        "gap": np.array([own["gap"], np.where(is_there[2], words["gap"][near[2]], NEW_LINE)]),
        "near_capitals": np.where(is_there, capitals[near], 3),
        "near_role": is_there * words["role"][near],
        "near_length": is_there * lengths[near],
        "near_name_share": is_there * (levels[near] >> GRADE_BITS),
        "near_name_spread": is_there * (levels[near] % GRADES),
        "near_neg_log_freq": is_there * rarities[near],
    }


def _or_unlisted(neg_log_freqs: NDArray[Any]) -> NDArray[np.int64]:
    return np.where(neg_log_freqs > 0, neg_log_freqs.astype(np.int64), UNLISTED)
