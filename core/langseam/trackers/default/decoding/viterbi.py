"""Chooses each word's language from its verdict, with a small cost for each switch (Viterbi, 1967)."""

import math

import numpy as np
from numpy.typing import NDArray

from langseam.runtime.jit import Struct, as_int, inner, kernel
from langseam.text.word_stage import Texts
from langseam.text.words import Words
from langseam.trackers.default.hmm import Floats
from langseam.trackers.default.word_classifier.posteriors import NO_OPTION, OPTIONS, Verdicts

Labels = NDArray[np.int16]  # each word's slot


@inner
def _best_path(verdicts: Verdicts, switches: Floats, worths: Floats, labels: Labels) -> None:
    """The path with the most words expected right, less its switches. `worths` is scratch."""
    for index in range(len(labels)):
        verdict, option = verdicts[index], 0
        while verdict.slots[option] != NO_OPTION:
            best = (
                _best_before(verdicts, index, as_int(verdict.slots[option]), switches, worths)[1]
                if index
                else 0.0
            )
            worths[index, option] = best + verdict.chances[option]
            option += 1
    slot = as_int(NO_OPTION)
    for index in range(len(labels), 0, -1):
        slot = _best_before(verdicts, index, slot, switches, worths)[0]
        labels[index - 1] = slot


@inner
def _best_before(
    verdicts: Verdicts, index: int, slot: int, switches: Floats, worths: Floats
) -> tuple[int, float]:
    """The best slot for the word before `index`, if that one has `slot`, and its path's worth."""
    verdict, chosen, best, option = verdicts[index - 1], 0, -np.inf, 0
    switch = switches[index] if slot != NO_OPTION else 0
    while verdict.slots[option] != NO_OPTION:
        worth = worths[index - 1, option] - switch * (verdict.slots[option] != slot)
        if worth > best:
            chosen, best = as_int(verdict.slots[option]), worth
        option += 1
    return chosen, best


@inner
def _vote(words: Words, letters: NDArray[np.int32], labels: Labels) -> None:
    """Give all the words the language of most of their letters. `letters` is zeroed scratch."""
    winner = labels[0]
    for index in range(len(labels)):
        letters[labels[index]] += words[index].end - words[index].start
        winner = labels[index] if letters[labels[index]] > letters[winner] else winner
    for index in range(len(labels)):
        letters[labels[index]], labels[index] = 0, winner


@kernel
def search(words: Words, texts: Texts, verdicts: Verdicts, rates: Floats, rules: Struct) -> Labels:
    """A switch costs by the square of its surprise, which `rates` give where the labeller has not."""
    switches = np.empty(len(words), np.float32)
    labels, worths = np.empty(len(words), np.int16), np.empty((len(words), OPTIONS), np.float32)
    for text in texts:
        start = as_int(text.first)
        for index in range(start, text.last):  # words in no doubt cut the text into short searches
            verdict = verdicts[np.uint64(index)]
            labels[np.uint64(index)], is_sure = verdict.slots[0], verdict.slots[1] == NO_OPTION
            if is_sure or index + 1 == text.last:
                if not is_sure or (start < index and verdicts[np.uint64(index - 1)].slots[1] != NO_OPTION):
                    for each in range(start, index + 1):
                        surprise = verdicts[each].surprise or -math.log(rates[words[each].gap])
                        switches[each - start] = rules.search_scale * surprise**2
                    _best_path(verdicts[start:], switches, worths, labels[start : index + 1])
                start = index
    if rules.unit:
        letters, start = np.zeros(rules.prior.shape[0], np.int32), 0
        for index in range(1, len(words) + 1):
            if index == len(words) or words[index].level >= rules.unit:
                _vote(words[start:], letters, labels[start:index])
                start = index
    return labels
