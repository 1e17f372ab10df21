"""The leading languages of a single word, alone and in its context, for showing to a user."""

from collections.abc import Iterable
from itertools import takewhile

import numpy as np

from langseam.boundaries import NO_BOUNDARIES
from langseam.profiles.hash_table import STEPS
from langseam.profiles.names import resolve
from langseam.profiles.scoring import score_words
from langseam.profiles.word_cache import borrowed
from langseam.text.codes import code_points
from langseam.text.context import PLAIN
from langseam.text.word_stage import read_words
from langseam.trackers.base import Passage, State
from langseam.trackers.default.tracker import DefaultTracker
from langseam.trackers.default.word_classifier.posteriors import NO_OPTION

_AROUND = 200
_SHOWN, _LEAST_SHOWN = 5, 0.005


def leading_languages(
    text: str, offset: int, languages: Iterable[str] | None = None
) -> tuple[str, list[tuple[str, float]]] | None:
    """The word at `offset`, and its likeliest languages if it stood alone. None if no word is there."""
    tracker = DefaultTracker(None if languages is None else resolve(languages))
    model, first = tracker.model, max(offset - _AROUND, 0)
    around = text[first : offset + _AROUND]
    codes = code_points(around)
    words, _ = read_words(codes, 0, len(codes), *NO_BOUNDARIES, model.struct[0])
    found = words[(words["start"] <= offset - first) & (offset - first < words["end"])]
    if not len(found):
        return None
    found["role"] = PLAIN  # it is judged in full, though it may be a name
    with borrowed(model) as lexicon:
        (entry,) = score_words(codes, found, model.struct[0], model.table, lexicon)
        costs = lexicon["costs"][entry] + tracker.rules["prior"][0]
    odds = np.exp((costs.min() - costs) / STEPS)
    shares = odds / odds.sum()
    leading = np.argsort(-shares)[:_SHOWN]
    return around[found["start"][0] : found["end"][0]], [
        (tracker.tags[slot], float(shares[slot])) for slot in leading if shares[slot] > _LEAST_SHOWN
    ]


def chances_in_context(
    tracker: DefaultTracker, passage: Passage, state: State, offset: int
) -> list[tuple[str, float]]:
    """What the labeller makes of the word at `offset` of the whole text, which the search may overrule."""
    place = offset - passage.offset
    with tracker.workings(passage, state) as (work, _):
        verdicts = work.verdicts[(work.words["start"] <= place) & (place < work.words["end"])]
    options = [
        each for verdict in verdicts for each in zip(verdict["slots"], verdict["chances"], strict=False)
    ]
    named = [
        (tracker.tags[slot], float(chance))
        for slot, chance in takewhile(lambda each: each[0] != NO_OPTION, options)
    ]
    return sorted((each for each in named if each[1] > _LEAST_SHOWN), key=lambda each: -each[1])
