"""What the stages are given: the fitted weights and the user's settings, in one record."""

import math
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import STEPS
from langseam.profiles.model import UNKNOWN_SLOT, Model
from langseam.runtime.jit import new_struct
from langseam.text.context import GAPS
from langseam.trackers.default.candidates.run_proposal import FARTHEST
from langseam.weights import Casting, Deciding, Forest, Weights

UNITS = ("word", "sentence", "paragraph")
NEVER = 10_000  # a cost that no evidence outweighs, and that fits 16 bits three times over
MOST_PARTNERS = 4  # languages that join every text of a chunk
# No sentence tells those of a group apart, so no switch is made between them unless the user names them.
_ALIKE = (("bs", "hr", "sr-Latn"), ("hi-Latn", "ur-Latn"))
_FEWEST_WRITERS = 300_000  # Latin and Esperanto are written more than their counts of writers suggest
_NAMED_WORDS = 120  # naming a few languages counts as having met this many of their words
_EAGERNESS = 10  # nats that the rarer language of a word gains, from the least sensitivity to the most
_CREDULITY = 6  # and that a member's trust gains


def _forests_field(name: str, forests: list[Forest]) -> tuple[str, np.dtype[np.void], int]:
    return (
        name,
        np.dtype([(part, array.dtype, array.shape) for part, array in forests[0]._asdict().items()]),
        len(forests),
    )


def _layout(slots: int, weights: Weights) -> np.dtype[np.void]:
    return np.dtype(
        [
            # By slot.
            ("prior", np.int16, slots),
            ("floor", np.uint8, slots),  # keeps a language that was not chosen from ever leading
            ("group", np.int16, slots),  # shared by languages that are alike, and otherwise 0
            ("named_words", np.float32, slots),
            _forests_field("labeller", weights.labeller),
            _forests_field("rater", weights.rater),
            ("likelihood", np.float32, 256),  # by cost
            # By kind of gap.
            ("switch", np.int32, len(GAPS)),
            ("rate", np.float32, len(GAPS)),
            ("named", np.int16, MOST_PARTNERS),  # slots, if the user named so few; 0 for none
            ("unit", np.int64),
            *((name, np.float32) for name in (*Casting._fields, *Deciding._fields)),
        ],
        align=True,
    )


def _priors(model: Model, casting: Casting, named: Collection[str] | None) -> dict[int, float]:
    """How much less likely than English each slot's language is, before any word is read."""
    english = model.profiles[model.tags.index("en")]
    weight = 1 if named is None else casting.named_prior
    return {UNKNOWN_SLOT: casting.prior_unknown} | {
        slot: weight
        * (
            casting.prior_per_writers * math.log(english.writers / max(profile.writers, _FEWEST_WRITERS))
            + casting.prior_per_size * profile.thinness * (not profile.taught)
            + casting.prior_not_english * (profile.tag != "en")
        )
        for slot, profile in model.profiles.items()
        if model.struct["owner"][0, slot] == slot and (named is None or profile.tag in named)
    }


def make_rules(
    model: Model,
    weights: Weights,
    named: Collection[str] | None = None,
    unit: str = "word",
    sensitivity: float = 0.5,
) -> NDArray[np.void]:
    record = new_struct(_layout(model.slots, weights))
    rules = record[0]
    for name, value in (weights.casting._asdict() | weights.deciding._asdict()).items():
        rules[name] = value
    rules["labeller"], rules["rater"] = weights.labeller, weights.rater
    rules["likelihood"] = np.exp(-weights.deciding.evidence * np.arange(256) / STEPS)
    rules["unit"] = UNITS.index(unit)

    priors = _priors(model, weights.casting, named)
    rules["prior"], rules["floor"] = NEVER, FARTHEST
    rules["prior"][[*priors]], rules["floor"][[*priors]] = np.round(STEPS * np.array([*priors.values()])), 0
    if named is None:
        for number, tags in enumerate(_ALIKE, 1):
            rules["group"][[slot for slot, tag in enumerate(model.tags) if tag in tags]] = number
    elif slots := [*priors][1:]:
        rules["named_words"][slots] = _NAMED_WORDS / len(slots)
        if len(slots) <= MOST_PARTNERS:
            rules["named"][: len(slots)] = slots

    costs, caution = np.array(weights.gaps), 4 ** (0.5 - sensitivity)
    rules["switch"] = np.round(STEPS * weights.casting.proposal_scale * caution * costs)
    rules["rate"] = np.exp(-weights.deciding.rate_scale * costs)
    rules["search_scale"] *= caution**2
    for name in ("admission_per_length", "admission_per_run", "common_per_word", "rare_hinge", "guest_prior"):
        rules[name] *= caution
    rules["eagerness"] += _EAGERNESS * (sensitivity - 0.5)
    rules["credulity"] += _CREDULITY * (sensitivity - 0.5)
    for name in ("doubt", "collection_doubt"):
        rules[name] += _EAGERNESS * max(sensitivity - 0.5, 0)
    return record
