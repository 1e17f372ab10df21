"""The default tracker as a `Tracker`, the interface that the engine calls."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from langseam import weights
from langseam.profiles.current import current_model
from langseam.profiles.model import Model
from langseam.profiles.word_cache import borrow_word_cache, take_word_cache
from langseam.result import Rows
from langseam.trackers.base import Lane, Passage, State
from langseam.trackers.default.boosted_trees import as_blocks, feature_names, run_forests, sigmoid
from langseam.trackers.default.chunk_state import initial_state, update_state
from langseam.trackers.default.curves import score_lane, share_lane, weight_lane
from langseam.trackers.default.language_classifier.features import LANGUAGE_FEATURES
from langseam.trackers.default.loans import Loans
from langseam.trackers.default.mixed_words.features import MIXED_FEATURES, Readings, describe_mixed
from langseam.trackers.default.name_classifier import NAME_FEATURES, describe_names, possible_names
from langseam.trackers.default.parameters import forest_records, make_parameters
from langseam.trackers.default.phrase_classifier.features import PHRASE_FEATURES
from langseam.trackers.default.pipeline import StageOutputs, all_loans, decide, run_stages
from langseam.trackers.default.word_classifier.features import WORD_FEATURES

# The features that the code computes, by each classifier's name in `Weights`.
FEATURE_NAMES = {
    "word_classifier": feature_names(WORD_FEATURES),
    "language_classifier": feature_names(LANGUAGE_FEATURES),
    "phrase_classifier": feature_names(PHRASE_FEATURES),
    "mixed_word_classifier": feature_names(MIXED_FEATURES),
    "name_classifier": feature_names(NAME_FEATURES),
}


class DefaultTracker:
    """Labels each word with the help of the language profiles. It may be used from several threads.

    The state that it passes from chunk to chunk is an array of one `ChunkState`.

    Args:
        languages: The tags to choose among, or None for all.
        unit: The smallest stretch that gets one language: "word", "sentence" or "paragraph".
        sensitivity: From 0 to 1. A higher one finds fainter switches.
        loans: "host" leaves a loan with the language around it, and "origin" makes it a switch.
        memory: The resolution N of the plotted shares of words. It does not affect the result.
        retention: The forgetting factor λ of the plotted language weights. Nor does this.
        prefer: The tags that are expected in the text, or None.
        model: The language profiles, if not those in force.
        fitted: The weights, if not the shipped ones.

    Raises:
        FileError: The weights were fitted to other features than the code computes.
    """

    def __init__(
        self,
        languages: tuple[str, ...] | None,
        unit: str = "word",
        sensitivity: float = 0.5,
        loans: str = "host",
        memory: int = 24,
        retention: float = 0.7,
        *,
        prefer: tuple[str, ...] | None = None,
        model: Model | None = None,
        fitted: weights.Weights | None = None,
    ) -> None:
        self.model = model or current_model()
        self.tags = self.model.tags
        fitted = fitted or weights.shipped()
        for classifier, names in FEATURE_NAMES.items():
            getattr(fitted, classifier).check_features(classifier.replace("_", " "), names)
        self.params = make_parameters(self.model, fitted, languages, unit, sensitivity, prefer or (), loans)
        self.initial_state = initial_state(self.params)
        self._name_forests = forest_records(fitted.name_classifier)
        self._mixed_forests = forest_records(fitted.mixed_word_classifier)
        self._plotted_words, self._retention = memory, retention

    def decide(self, passage: Passage, state: State) -> tuple[Rows, State]:
        """Returns the rows of the `passage`'s chunk and the next state, given the `state` before it."""
        codes, start, end, _, (offsets, kinds) = passage
        model, state = self.model, self.initial_state if state is None else state
        cache = take_word_cache(model)
        rows, state = decide(
            codes, start, end, offsets, kinds, state, model.struct, model.table, cache, self.params
        )
        model.idle_caches.append(cache)
        return rows, state

    @contextmanager
    def stage_outputs(self, passage: Passage, state: State) -> Iterator[tuple[StageOutputs, Any]]:
        """Yields what each stage makes of the `passage` from the given `state`, and the word cache.

        The cache holds the words' costs, and may be read only inside the `with` block.
        """
        codes, start, end, _, boundaries = passage
        (record,) = self.initial_state if state is None else state
        stages: Any = run_stages
        with borrow_word_cache(self.model) as cache:
            given = record, self.model.struct[0], self.model.table, cache, self.params[0]
            yield stages.py_func(codes, start, end, *boundaries, *given), cache

    def state_after(self, outputs: StageOutputs, state: State) -> State:
        """Returns the state for the next `stage_outputs`, given the last `outputs` and their `state`."""
        state = (self.initial_state if state is None else state).copy()
        update_state(state[0], outputs.words, outputs.runs, outputs.hmm.rates, self.params[0])
        return state

    def name_probs(self, passage: Passage, outputs: StageOutputs, cache: Any) -> NDArray[np.float32]:
        """Returns each word's probability of being a name, from `stage_outputs` for the `passage`."""
        probs, chosen = (
            np.zeros(len(outputs.words), np.float32),
            possible_names(passage.codes, outputs, cache),
        )
        if len(chosen):
            features = describe_names(passage.codes, outputs, chosen, self.model, cache)
            (log_odds,) = run_forests(self._name_forests, as_blocks(NAME_FEATURES, features))
            probs[chosen] = sigmoid(log_odds[: len(chosen)])
        return probs

    def loans(self, passage: Passage, outputs: StageOutputs, cache: Any) -> Loans:
        """Returns the possible loans with their log-odds, from `stage_outputs` for the `passage`."""
        judge: Any = all_loans
        found: Loans = judge.py_func(
            passage.codes, outputs, self.model.struct[0], self.model.table, cache, self.params[0]
        )
        return found

    def mixed_words(
        self, passage: Passage, outputs: StageOutputs, cache: Any
    ) -> Iterator[tuple[Readings, NDArray[np.float32]]]:
        """Yields possible mixed words with their log-odds, from `stage_outputs` for the `passage`."""
        for readings in describe_mixed(passage.codes, outputs, self.model, cache, self.params[0]):
            (log_odds,) = run_forests(self._mixed_forests, as_blocks(MIXED_FEATURES, readings.features))
            yield readings, log_odds[: len(readings.firsts)]

    def lanes(self, passage: Passage, state: State) -> list[Lane]:
        """Returns the curves to plot for the `passage`'s chunk, given the `state` before it."""
        with self.stage_outputs(passage, state) as (outputs, cache):
            return [
                weight_lane(passage, outputs, self.model, cache, self._retention),
                share_lane(passage, outputs, self.tags, self._plotted_words),
                score_lane(passage, outputs),
            ]
