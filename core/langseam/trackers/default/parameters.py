"""Combines the fitted weights and the user's settings into the one record that the stages read."""

import math
from collections.abc import Collection
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import STEPS
from langseam.profiles.model import UNKNOWN_SLOT, Model
from langseam.profiles.tags import HINDI_AND_URDU
from langseam.runtime.jit import new_record
from langseam.runtime.structs import (
    Array,
    Int64,
    KernelStruct,
    dtype_of,
)
from langseam.text.context import GAPS
from langseam.weights import (
    Classifier,
    Forest,
    LabellingParameters,
    LoanWeights,
    SelectionParameters,
    Weights,
)

UNITS = ("word", "sentence", "paragraph")
NEVER = 10_000  # a cost that no evidence outweighs, and that fits 16 bits three times over
MAX_BEHIND = 255  # the most that a language can trail while runs are proposed, which is done in bytes
MAX_SHARED = 4  # the most languages that are made candidates of every text in a chunk
MAX_LENDERS = 8
MAIN_LENDERS = {"Latn": "en", "Cyrl": "ru"}  # by script; each lends words to nearly all its other languages
_LENDING_COST = 3 * STEPS  # of the other lenders, which are the languages that books quote most
# A sentence cannot tell a group's languages apart, so the tracker switches between them only if the user
# has named the languages.
_ALIKE = (("bs", "hr", "sr-Latn"), HINDI_AND_URDU)
_FEWEST_WRITERS = 300_000  # Latin and Esperanto are written more than their counts of writers suggest
_NAMED_WORDS = 120  # the languages that the user names are together credited with this many words
_NOT_PREFERRED = 0.5  # nats added to the prior cost of each language that is not preferred, if any is
# How far the classifiers' biases move from the default sensitivity to the least and to the most, in nats.
# Most words are their host's, so a bias towards the minority language soon flips many of them.
_BIAS_RANGES = {
    "minority_bias": (5, 2),
    "presence_bias": (3, 3),
    "phrase_bias": (3, 3),
    "switch_margin": (-5, -1.5),
}
# The thresholds of candidate selection that a higher sensitivity lowers.
_SCALED_BY_CAUTION = (
    "runs_per_log_length",
    "run_allowance",
    "frequent_cost_per_word",
    "rare_hinge",
    "scattered_prior_scale",
)


class Parameters(KernelStruct):
    """The fitted weights and the user's settings, as the kernels read them. Costs count STEPS to a nat."""

    prior: Annotated[Array, np.int16, "slots"]  # each language's cost before any word is read, or NEVER
    floor: Annotated[Array, np.uint8, "slots"]  # the least cost of a word; keeps an excluded language behind
    group: Annotated[
        Array, np.int16, "slots"
    ]  # equal for the languages of a group of _ALIKE, and otherwise 0
    named_words: Annotated[Array, np.float32, "slots"]  # words credited to a language that the user named
    quoting_odds: Annotated[Array, np.float32, "slots"]  # of a set-off phrase, as a pseudo-count of phrases
    quoting_cost: Annotated[Array, np.int32, "slots"]  # the same as a cost, or NEVER
    word_forests: Annotated[Array, "word_forest", "word_outputs"]
    language_forests: Annotated[Array, "language_forest", "language_outputs"]
    phrase_forests: Annotated[Array, "phrase_forest", "phrase_outputs"]
    likelihood: Annotated[Array, np.float32, 256]  # the HMM's emission probability for each cost of a word
    switch_costs: Annotated[Array, np.int32, len(GAPS)]  # by kind of gap, for proposing runs
    rates: Annotated[Array, np.float32, len(GAPS)]  # the HMM's prior switch rates, by kind of gap
    named: Annotated[Array, np.int16, MAX_SHARED]  # the named languages' slots, if they fit; 0 for none
    lenders: Annotated[Array, np.int16, MAX_LENDERS]  # the slots that a loan in any text may come from
    lending_cost: Annotated[Array, np.int16, "slots"]  # the prior cost of each as a loan's origin, or NEVER
    loan_weights: Annotated[Array, np.float32, len(LoanWeights._fields)]
    loans_are_switches: Int64
    unit: Int64  # an index into UNITS
    selection: Annotated[SelectionParameters, "selection"]
    labelling: Annotated[LabellingParameters, "labelling"]


def _forest_dtype(forest: Forest) -> np.dtype[np.void]:
    return np.dtype([(name, array.dtype, array.shape) for name, array in forest._asdict().items()])


def forest_records(classifier: Classifier) -> NDArray[np.void]:
    """Returns the `classifier`'s forests as `run_forests` takes them."""
    return np.array([*map(tuple, classifier.forests)], _forest_dtype(classifier.forests[0]))


def _dtype(slots: int, weights: Weights) -> np.dtype[np.void]:
    word_forests, language_forests = weights.word_classifier.forests, weights.language_classifier.forests
    return dtype_of(
        Parameters,
        align=True,
        slots=slots,
        word_forest=_forest_dtype(word_forests[0]),
        word_outputs=len(word_forests),
        language_forest=_forest_dtype(language_forests[0]),
        language_outputs=len(language_forests),
        phrase_forest=_forest_dtype(weights.phrase_classifier.forests[0]),
        phrase_outputs=len(weights.phrase_classifier.forests),
        selection=[(name, np.float32) for name in SelectionParameters._fields],
        labelling=[(name, np.float32) for name in LabellingParameters._fields],
    )


def _priors(
    model: Model, selection: SelectionParameters, named: Collection[str] | None, preferred: Collection[str]
) -> dict[int, float]:
    """Returns each allowed slot's prior cost in nats: how much less likely than the likeliest it is."""
    english = model.profiles[model.tags.index("en")]
    weight = 1 if named is None else selection.named_prior_scale
    costs = {UNKNOWN_SLOT: selection.prior_unknown} | {
        slot: weight
        * (
            selection.prior_per_writers * math.log(english.writers / max(profile.writers, _FEWEST_WRITERS))
            + selection.prior_per_data_deficit * profile.data_deficit * (not profile.taught)
            + selection.prior_not_english * (profile.tag != "en")
        )
        for slot, profile in model.profiles.items()
        if model.struct["owner"][0, slot] == slot and (named is None or profile.tag in named)
    }
    if favoured := {slot for slot in costs if model.tags[slot] in preferred}:
        return {slot: 0 if slot in favoured else cost + _NOT_PREFERRED for slot, cost in costs.items()}
    return costs


def _quoting_odds(model: Model, weights: Weights, priors: dict[int, float]) -> dict[int, float]:
    """Returns how likely each allowed language is to be quoted, from the `priors` for running text.

    Books quote a few languages far more than their numbers of writers suggest, and English is quoted by all.
    """
    numbers, shares = weights.labelling, weights.quoted.shares | {"en": 1}
    return {
        slot: numbers.phrase_pseudo_count
        * (
            shares.get(model.tags[slot], 0)
            + numbers.phrase_other_odds * math.exp(-numbers.phrase_prior_scale * cost)
        )
        for slot, cost in priors.items()
        if slot != UNKNOWN_SLOT
    }


def make_parameters(
    model: Model,
    weights: Weights,
    named: Collection[str] | None = None,
    unit: str = "word",
    sensitivity: float = 0.5,
    preferred: Collection[str] = (),
    loans: str = "host",
) -> NDArray[np.void]:
    """Returns an array of one `Parameters` record.

    Args:
        model: The language profiles.
        weights: The fitted numbers.
        named: The tags that the user has limited the choice to, or None for all.
        unit: The smallest stretch that gets one language: one of UNITS.
        sensitivity: From 0 to 1. A higher one finds fainter switches. The weights were fitted at 0.5.
        preferred: The tags that are expected in the text. One that `named` excludes has no effect.
        loans: "origin" if a loan is a switch, or else "host".
    """
    array = new_record(_dtype(model.slots, weights))
    params = array[0]
    params["selection"], params["labelling"] = weights.selection, weights.labelling
    params["word_forests"], params["language_forests"] = (
        weights.word_classifier.forests,
        weights.language_classifier.forests,
    )
    params["phrase_forests"] = weights.phrase_classifier.forests
    params["likelihood"] = np.exp(-weights.labelling.cost_scale * np.arange(256) / STEPS)
    params["unit"] = UNITS.index(unit)

    priors = _priors(model, weights.selection, named, preferred)
    params["prior"], params["floor"] = NEVER, MAX_BEHIND
    params["prior"][[*priors]], params["floor"][[*priors]] = np.round(STEPS * np.array([*priors.values()])), 0
    quoting = _quoting_odds(model, weights, priors)
    params["quoting_odds"][[*quoting]], params["quoting_cost"] = [*quoting.values()], NEVER
    params["quoting_cost"][[*quoting]] = (
        -STEPS / weights.labelling.phrase_cost_scale * np.log([*quoting.values()])
    )
    most_quoted = sorted(weights.quoted.shares, key=weights.quoted.shares.__getitem__, reverse=True)
    lenders = [
        model.tags.index(tag)
        for tag in dict.fromkeys([*MAIN_LENDERS.values(), *most_quoted])
        if tag in model.tags
    ]
    lenders, params["lending_cost"] = lenders[:MAX_LENDERS], NEVER
    params["lenders"][: len(lenders)] = lenders
    params["lending_cost"][lenders] = [
        _LENDING_COST * (model.tags[slot] not in MAIN_LENDERS.values()) for slot in lenders
    ]
    params["loan_weights"], params["loans_are_switches"] = weights.loans, loans == "origin"
    if named is None:
        for number, tags in enumerate(_ALIKE, 1):
            params["group"][[slot for slot, tag in enumerate(model.tags) if tag in tags]] = number
    elif slots := [*priors][1:]:
        params["named_words"][slots] = _NAMED_WORDS / len(slots)
        if len(slots) <= MAX_SHARED:
            params["named"][: len(slots)] = slots

    costs, caution = np.array(weights.gaps), 4 ** (0.5 - sensitivity)
    params["switch_costs"] = np.round(STEPS * weights.selection.proposal_scale * caution * costs)
    params["rates"] = np.exp(-weights.labelling.rate_scale * costs)
    params["labelling"]["switch_cost_scale"] *= caution**2
    for name in _SCALED_BY_CAUTION:
        params["selection"][name] *= caution
    for name, (down, up) in _BIAS_RANGES.items():
        params["labelling"][name] += np.interp(sensitivity, (0, 0.5, 1), (-down, 0, up))
    for name in ("ambiguity_margin", "collection_ambiguity_margin"):
        params["labelling"][name] += max(
            params["labelling"]["minority_bias"] - weights.labelling.minority_bias, 0
        )
    return array
