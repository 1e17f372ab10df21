"""The likeliest languages of a single word, alone and in its context, for showing to a user."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

import numpy as np

from langseam.boundaries import NO_BOUNDARIES
from langseam.profiles.hash_table import STEPS
from langseam.profiles.names import resolve
from langseam.profiles.scoring import score_words
from langseam.profiles.word_cache import borrow_word_cache
from langseam.text.codes import code_points
from langseam.text.context import PLAIN
from langseam.text.word_stage import read_words
from langseam.trackers.default.pipeline import StageOutputs
from langseam.trackers.default.tracker import DefaultTracker
from langseam.trackers.default.word_classifier.posteriors import NO_OPTION

_AROUND = 200  # code points that are read on either side of the offset
_MAX_SHOWN, _MIN_PROB = 5, 0.005


def leading_languages(
    text: str, offset: int, languages: Iterable[str] | None = None, prefer: tuple[str, ...] | None = None
) -> tuple[str, list[tuple[str, float]]] | None:
    """Identifies the language of one word, out of context.

    Args:
        text: The whole text.
        offset: The position of any of the word's letters.
        languages: Tags or names to choose among, or None for all.
        prefer: The tags that are expected in the text, or None.

    Returns:
        The word and its likeliest tags with their probabilities, best first. None if no word is there.
    """
    tracker = DefaultTracker(None if languages is None else resolve(languages), prefer=prefer)
    model, first = tracker.model, max(offset - _AROUND, 0)
    around = text[first : offset + _AROUND]
    codes = code_points(around)
    words, _ = read_words(codes, 0, len(codes), *NO_BOUNDARIES, model.struct[0])
    found = words[(words["start"] <= offset - first) & (offset - first < words["end"])]
    if not len(found):
        return None
    found["role"] = PLAIN  # so that its evidence is not weakened, even if it may be a name
    with borrow_word_cache(model) as cache:
        (entry,) = score_words(codes, found, model.struct[0], model.table, cache)
        costs = cache["costs"][entry] + tracker.params["prior"][0]
    odds = np.exp((costs.min() - costs) / STEPS)
    shares = odds / odds.sum()
    leading = np.argsort(-shares)[:_MAX_SHOWN]
    return around[found["start"][0] : found["end"][0]], [
        (tracker.tags[slot], float(shares[slot])) for slot in leading if shares[slot] > _MIN_PROB
    ]


def posterior_in_context(outputs: StageOutputs, tags: Sequence[str], place: int) -> list[tuple[str, float]]:
    """Returns a word's posterior as tags with their probabilities, best first. Decoding may overrule it.

    The list is empty if no word is at the place.

    Args:
        outputs: What the stages made of the passage that holds the word.
        tags: The tracker's.
        place: The position of any of the word's letters in that passage.
    """
    posteriors = outputs.posteriors[(outputs.words["start"] <= place) & (place < outputs.words["end"])]
    options = [
        each for posterior in posteriors for each in zip(posterior["slots"], posterior["probs"], strict=False)
    ]
    named = [
        (tags[slot], float(prob)) for slot, prob in takewhile(lambda each: each[0] != NO_OPTION, options)
    ]
    return sorted((each for each in named if each[1] > _MIN_PROB), key=lambda each: -each[1])
