"""The state that one chunk passes to the next. It fades, so that a stream can change its languages."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from langseam.runtime.jit import lean_kernel
from langseam.runtime.structs import (
    Array,
    Float64,
    Int64,
    KernelStruct,
    dtype_of,
)
from langseam.text.context import GAPS
from langseam.text.words import EMPHASIS_EDGE, Words
from langseam.trackers.default.parameters import Parameters

NO_SLOT = -1  # stands for the language before a text's first word
_FADING = 0.02  # after each chunk, the share of the runs and of the fitted switch rates that is forgotten
_FEWEST_RUNS = 0.1


class ChunkState(KernelStruct):
    """What the text so far has shown about its languages and its switching."""

    words: Annotated[Array, np.float32, "slots"]  # seen in each language; older chunks count for less
    runs: Annotated[Array, np.float32, "slots"]  # the same for runs, each weighted by its confidence
    rates: Annotated[Array, np.float32, len(GAPS)]  # the HMM's switch rate at each kind of gap
    emphases: Float64  # how many of those runs were in italics
    language: Int64  # the slot of the last word, or NO_SLOT. Only the writing of spans uses it.


def initial_state(params: NDArray[np.void]) -> NDArray[np.void]:
    """Returns the state at the start of a text, given the `params`. Both are arrays of one record."""
    state = np.zeros(1, dtype_of(ChunkState, slots=params["prior"].shape[1]))
    state["rates"], state["language"] = params["rates"], NO_SLOT
    return state


@lean_kernel
def update_state(
    state: ChunkState, words: Words, runs: NDArray[np.void], rates: NDArray[np.float32], params: Parameters
) -> None:
    """Adds what a chunk has shown to the state.

    Args:
        state: The state before the chunk, which is changed in place.
        words: The chunk's words.
        runs: The chunk's decided runs.
        rates: The switch rates that the HMM fitted to the chunk.
        params: The weights and settings.
    """
    state.emphases *= 1 - _FADING
    for slot in range(state.words.shape[0]):
        state.words[slot] = params.selection.retention * state.words[slot] if state.words[slot] > 1 else 0
        state.runs[slot] = (1 - _FADING) * state.runs[slot] if state.runs[slot] > _FEWEST_RUNS else 0
    for run in runs:
        state.words[run.slot] += run.last - run.first
        state.runs[run.slot] += run.confidence**2
        state.emphases += 0.5 * (words[run.first].between & EMPHASIS_EDGE != 0)  # one starts, and one follows
    for kind in range(state.rates.shape[0]):
        state.rates[kind] = (1 - _FADING) * rates[kind] + _FADING * params.rates[kind]
