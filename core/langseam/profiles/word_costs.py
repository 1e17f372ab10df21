"""Turns a word's log-probabilities into costs, bounding what any one word can do."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import STEPS
from langseam.profiles.model import PADDING, UNKNOWN_SLOT, ProfileModel
from langseam.profiles.ngram_sums import padded
from langseam.runtime.jit import as_int, inner
from langseam.text.alphabet import HAN, LAST_UNSPACED, LATIN
from langseam.text.context import NAME, NOUN, PLAIN

DEAREST = 255
_LONGEST_NAME = 14  # letters
_ALPHABETIC = 3.6  # nats a letter; a script with more writes syllables or words


@inner
def weigh(
    model: ProfileModel,
    script: int,
    role: int,
    length: int,
    scores: NDArray[np.int16],
    base: int,
    scale: float,
    costs: NDArray[np.uint8],
) -> None:
    """Fill the word's `costs`, by slot. Its log-probabilities are `base` plus `scores`, by place."""
    first, size = as_int(model.script_first[script]), as_int(model.script_size[script])
    scoring = model.scoring
    obscurity, noun_bias = model.obscurity[script], model.noun_bias[script]
    top = familiar = as_noun = np.int16(PADDING)
    for place in range(padded(size)):
        top = max(top, scores[place])
        familiar = max(familiar, np.int16(scores[place] - obscurity[place]))
        as_noun = max(as_noun, np.int16(scores[place] + noun_bias[place]))
    best = as_int(top)
    weight: Any = np.float32(length) * (scoring.han_letters if script == HAN else np.float32(1))
    scale /= 1 + scoring.damping_per_letter * max(weight - 8, 0)
    noise = (length + 1) * (model.script_entropy[script] + scoring.noise_per_letter)
    # Words run together, and pieces cut from them, read worse than words do.
    noise += scoring.noise_per_long_letter * (
        2 * length if HAN <= script <= LAST_UNSPACED else max(length - 10, 0)
    )
    noise = -STEPS * noise - base
    handicap = max(scale * (noise - best), 0)  # what even the best language loses to noise
    fluke = scale * (best - familiar)  # a word that some small language happens to use a lot
    unknown = (
        STEPS * (scoring.unknown + scoring.unknown_per_letter * weight) + scoring.unknown_obscurity * fluke
    )
    unknown = min(unknown, max(scale * (best - noise), 0))

    cap = STEPS * (scoring.cap + scoring.cap_per_letter * weight) + fluke
    abroad = scoring.latin_abroad if script == LATIN else scoring.other_abroad
    abroad = STEPS * (abroad + scoring.abroad_per_letter * weight)
    if script == LATIN:
        english = handicap + scale * (best - scores[model.english - first])
        cap = min(cap, english + STEPS * (scoring.english_cap + scoring.english_cap_per_letter * weight))
    if role != PLAIN and length <= _LONGEST_NAME:
        if role == NAME and as_noun == top:
            role = NOUN
        commonness = max(STEPS * scoring.name_rarity + best + base, 0)
        limit = STEPS * model.role_caps[role] + scoring.name_cap_per_commonness * commonness
        weakening = model.role_scales[role]
        weakening += (1 - weakening) * min(scoring.name_scale_per_commonness * commonness / STEPS, 1)
        scale, handicap = scale * weakening, 0
        unknown, cap = min(unknown * weakening, limit), min(cap, limit)
        abroad = min(
            abroad,
            limit * (scoring.latin_name_abroad if script == LATIN else scoring.other_name_abroad),
        )

    is_symbol = length == 1 and model.script_entropy[script] < _ALPHABETIC  # as in formulas
    elsewhere = np.uint8(min(STEPS * scoring.name_cap if is_symbol else max(abroad, cap), DEAREST))
    for slot in range(model.owner.shape[0]):
        costs[slot] = elsewhere
    # In 16-bit fixed point, which takes half the vector instructions that floats do.
    factor, lift = np.int16(scale * 4096), np.int16(min(handicap, DEAREST))
    ceiling = np.int16(min(cap, DEAREST))
    own = costs[first : first + padded(size)]
    for place in range(len(own)):
        behind = np.int32(np.int16(min(np.int16(top - scores[place]), np.int16(2047)) << 4))
        cost = min(np.int16(np.int16(behind * factor >> 16) + lift), ceiling)
        own[place] = np.uint8(cost) if scores[place] > np.int16(PADDING // 2) else elsewhere
    costs[UNKNOWN_SLOT] = np.uint8(min(unknown, DEAREST)) if size else 0
