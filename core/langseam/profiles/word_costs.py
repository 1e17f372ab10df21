"""Turns a word's log-probabilities into costs, which are capped so that no one word decides too much."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import STEPS
from langseam.profiles.lookup import Lookup
from langseam.profiles.model import PADDING, UNKNOWN_SLOT, ProfileModel
from langseam.profiles.name_levels import kernel_name_strength
from langseam.profiles.ngram_sums import padded_size
from langseam.runtime.jit import as_int, inner
from langseam.text.alphabet import HAN, LATIN
from langseam.text.context import ABBREVIATION, NAME, NOUN, OPENING, PLAIN, SHORT_OPENER, TITLE
from langseam.text.entries import is_unspaced

_HIGHEST_COST = 255
_LONGEST_NAME = 14  # letters
_FIRST_IDEOGRAPH = 0x3400  # the kana come before it
_ALPHABETIC = 3.6  # nats a letter; a script with more writes syllables or words


@inner
def fill_costs(
    model: ProfileModel, lookup: Lookup, scores: NDArray[np.int16], base: int, costs: NDArray[np.uint8]
) -> None:
    """Computes a word's cost in every language, in eighths of a nat.

    A cost is how far a language's log-probability falls short of the best one, scaled and capped. Scale and
    cap are lower for a word that may be a name. Languages of other scripts all get one cost, and the unknown
    language gets one of its own.

    Args:
        model: The profiles and the scoring parameters.
        lookup: The word's script, role and length.
        scores: Its log-probability in each language of its script, less `base`.
        base: The constant that the scores lack.
        costs: Receives the cost for each slot.
    """
    scoring, script, role, length = model.scoring, lookup.script, lookup.role, lookup.length
    scale: float = np.float64(scoring.char_scale if lookup.needs_char_model else scoring.scale)
    first, size = as_int(model.script_first[script]), as_int(model.script_size[script])
    deficit_penalty, noun_bias = model.deficit_penalty[script], model.noun_bias[script]
    top = well_trained = as_noun = np.int16(PADDING)
    for place in range(padded_size(size)):
        top = max(top, scores[place])
        well_trained = max(well_trained, np.int16(scores[place] - deficit_penalty[place]))
        as_noun = max(as_noun, np.int16(scores[place] + noun_bias[place]))
    best = as_int(top)
    letters: Any = np.float32(length) * (scoring.han_letters if script == HAN else np.float32(1))
    scale /= 1 + scoring.damping_per_letter * max(letters - 8, 0)
    # The word's log-probability as random letters, with which the best language is compared.
    noise = (length + 1) * (model.script_entropy[script] + scoring.noise_per_letter)
    # Words run together, and pieces cut from them, are less probable than true words.
    noise += scoring.noise_per_long_letter * (2 * length if is_unspaced(script) else max(length - 10, 0))
    noise = -STEPS * noise - base
    lead_of_noise = max(scale * (noise - best), 0)
    # Positive for a word that a language with little training text happens to use a lot.
    small_language_lead = scale * (best - well_trained)
    unknown = (
        STEPS * (scoring.unknown + scoring.unknown_per_letter * letters)
        + scoring.unknown_per_data_deficit * small_language_lead
    )
    unknown = min(unknown, max(scale * (best - noise), 0))

    cap = STEPS * (scoring.cap + scoring.cap_per_letter * letters) + small_language_lead
    other_script_cost = scoring.latin_cross_script if script == LATIN else scoring.other_cross_script
    other_script_cost = STEPS * (other_script_cost + scoring.cross_script_per_letter * letters)
    if script == LATIN:  # English words turn up in every language
        english = lead_of_noise + scale * (best - scores[model.english - first])
        cap = min(cap, english + STEPS * (scoring.english_cap + scoring.english_cap_per_letter * letters))
    as_name = kernel_name_strength(lookup.name_level) * (scoring.lower_case_name if role == PLAIN else 1.0)
    if as_name or (role > TITLE and length <= _LONGEST_NAME):
        limit, weakening = max(cap, other_script_cost), 1.0
        if role > TITLE:
            role = NOUN if role == NAME and as_noun == top else role
            may_be_ordinary = role != ABBREVIATION and (role != OPENING or length > SHORT_OPENER)
            commonness = max(STEPS * scoring.name_neg_log_freq + best + base, 0) * may_be_ordinary
            limit = STEPS * model.role_caps[role] + scoring.name_cap_per_commonness * commonness
            weakening = np.float64(model.role_scales[role])
            weakening += (1 - weakening) * min(scoring.name_scale_per_commonness * commonness / STEPS, 1)
        limit += as_name * min(STEPS * scoring.name_cap - limit, 0)
        weakening += as_name * min(scoring.name_scale - weakening, 0)
        scale, lead_of_noise = scale * weakening, 0
        unknown, cap = min(unknown * weakening, limit), min(cap, limit)
        other_script_cost = min(
            other_script_cost,
            limit * (scoring.latin_name_cross_script if script == LATIN else scoring.other_name_cross_script),
        )

    is_symbol = length == 1 and model.script_entropy[script] < _ALPHABETIC  # as in formulas
    elsewhere = np.uint8(
        min(STEPS * scoring.name_cap if is_symbol else max(other_script_cost, cap), _HIGHEST_COST)
    )
    for slot in range(model.owner.shape[0]):
        costs[slot] = elsewhere
    # In 16-bit fixed point, which takes half the vector instructions that floats do.
    factor, lift = np.int16(scale * 4096), np.int16(min(lead_of_noise, _HIGHEST_COST))
    ceiling = np.int16(min(cap, _HIGHEST_COST))
    own = costs[first : first + padded_size(size)]
    for place in range(len(own)):
        behind = np.int32(np.int16(min(np.int16(top - scores[place]), np.int16(2047)) << 4))
        cost = min(np.int16(np.int16(behind * factor >> 16) + lift), ceiling)
        own[place] = np.uint8(cost) if scores[place] > np.int16(PADDING // 2) else elsewhere
    if script == HAN and lookup.letters[0] >= _FIRST_IDEOGRAPH:  # Korean has a few words in Han characters
        costs[model.korean] = min(elsewhere, np.uint8(STEPS * scoring.hanja))
    costs[UNKNOWN_SLOT] = np.uint8(min(unknown, _HIGHEST_COST)) if size else 0
