"""What one chunk leaves for the next. It fades towards the priors, so a stream can change its cast."""

import numpy as np
from numpy.typing import NDArray

from langseam.runtime.jit import Struct, inner
from langseam.text.context import GAPS
from langseam.trackers.default.decoding.confidence import Runs
from langseam.trackers.default.hmm import Habits

NOTHING = -1  # the language before a text's first word
_FADING = 0.02  # the share by which the rates go back to their first values


def blank_memory(rules: Struct) -> NDArray[np.void]:
    """An array of one record, for the start of a text."""
    layout = [
        ("words", np.float32, len(rules["prior"])),
        ("rates", np.float32, len(GAPS)),
        ("language", np.int64),
    ]
    memory = np.zeros(1, layout)
    memory["rates"], memory["language"] = rules["rate"], NOTHING
    return memory


@inner
def remember(memory: Struct, runs: Runs, habits: Habits, language: int, rules: Struct) -> None:
    memory.language = language
    for slot in range(memory.words.shape[0]):
        memory.words[slot] = rules.retention * memory.words[slot] if memory.words[slot] > 1 else 0
    for run in runs:
        memory.words[run.slot] += run.last - run.first
    for kind in range(memory.rates.shape[0]):
        memory.rates[kind] = (1 - _FADING) * habits.rates[kind] + _FADING * rules.rate[kind]
