"""Rates each run of one language: how likely it is to be right, or in a language with no profile."""

import math

import numpy as np
from numpy.typing import NDArray

from langseam.compiled import Struct, as_int, inner, kernel
from langseam.profiles.lexicon import ECHO, Scored
from langseam.profiles.model import UNKNOWN_SLOT
from langseam.profiles.store import COMMON
from langseam.profiles.table import STEPS
from langseam.text.alphabet import HAN, LAST_UNSPACED
from langseam.text.context import OPENING, WORD_LEVEL
from langseam.text.reading import Texts
from langseam.text.words import EMPHASIS_EDGE, Words
from langseam.trackers.default.cast import Cast
from langseam.trackers.default.habits import Floats
from langseam.trackers.default.labeller import NO_OPTION, Verdicts
from langseam.trackers.default.search import Labels

RUN = np.dtype(
    [
        ("first", np.int32),  # in words
        ("last", np.int32),  # exclusive
        ("text", np.int32),
        ("slot", np.int32),
        # The labeller's chances that its words have that language.
        ("mean", np.float32),
        ("least", np.float32),
        ("opening", np.float32),
        ("closing", np.float32),
        ("confidence", np.float32),
        ("switch_confidence", np.float32),  # of the switch into it
    ]
)
Runs = NDArray[np.void]
OF_LANGUAGE, FEATURES = 18, 28  # the first features are those of the run's language in the whole text
RIGHT, UNKNOWN = range(2)  # the rater's outputs
_SURE = 0.999
_SAMPLE = 96  # words that are enough to tell a language by
_LONG_RUN = 8  # words
_UNKNOWN_ODDS = 2.0  # from which a long run loses its name
_PASSED_OVER = 0.1  # the most confidence that one doubtful word takes from a long run


@kernel
def find_runs(texts: Texts, verdicts: Verdicts, labels: Labels) -> Runs:
    runs, count = np.empty(len(labels), RUN), 0
    for number in range(len(texts)):
        index, last = as_int(texts[number].first), texts[number].last
        while index < last:
            run, slot = runs[count], labels[index]
            run.first, run.text, run.slot, run.opening = index, number, slot, _chance(verdicts[index], slot)
            total, least = np.float32(0), np.float32(1)
            while index < last and labels[np.uint64(index)] == slot:
                chance = _chance(verdicts[np.uint64(index)], slot)
                total, least, index = total + chance, min(least, chance), index + 1
            run.last, run.mean, run.least = index, total / (index - run.first), least
            run.closing = _chance(verdicts[index - 1], slot)
            count += 1
    return runs[:count]


@inner
def _chance(verdict: Struct, slot: int) -> np.float32:
    option = 0
    while verdict.slots[option] != NO_OPTION:
        if verdict.slots[option] == slot:
            return np.float32(verdict.chances[option])
        option += 1
    return np.float32(0)


@inner
def _describe_language(
    words: Words,
    scored: Scored,
    runs: Runs,
    member: Struct,
    prior: NDArray[np.int16],
    model: Struct,
    lexicon: Struct,
    rules: Struct,
    totals: NDArray[np.int16],
    features: Floats,
) -> None:
    """How well a sample of the language's words in `runs` fit it, and the other languages."""
    slot, slots, size = member.slot, rules.prior.shape[0], 0
    for run in runs:
        size += (run.last - run.first) * (run.slot == slot)
    for each in range(slots):
        totals[each] = prior[each] if rules.floor[each] == 0 else 32_767 - 255 * _SAMPLE
    stride, skip = 1 + size // _SAMPLE, 0
    sampled = plain = cost = misfits = unlisted = common = foreign = letters = unspaced = 0
    for run in runs:
        index = run.first + skip if run.slot == slot else run.last
        while index < run.last:
            entry, word = scored[index], words[index]
            costs, rarity = lexicon.costs[entry], lexicon.best_rarity[entry]
            for each in range(slots):
                totals[each] += costs[each]
            sampled += entry != ECHO
            if word.role <= OPENING and entry != ECHO:
                plain, cost, letters = plain + 1, cost + costs[slot], letters + word.end - word.start
                misfits, unlisted = misfits + (costs[slot] > 5 * STEPS), unlisted + (rarity == 0)
                common += rarity > 0 and rarity + costs[slot] < COMMON * STEPS
                foreign += 0 < rarity < COMMON * STEPS and costs[slot] > 6 * STEPS
                unspaced += HAN <= word.script <= LAST_UNSPACED
            index += stride
        skip = index - run.last if run.slot == slot else skip

    own, totals[slot], rival = totals[slot], 32_767, np.int16(32_767)
    near, reach = np.int16(0), np.int16(min(own + 3 * STEPS, 32_767))
    for each in range(slots):
        rival, near = min(rival, totals[each]), np.int16(near + (totals[each] < reach))
    lead, weight = (rival - own) / STEPS, plain + 1
    features[0], features[1] = min(max(lead, -8), 16) / 8, min(max(lead / (sampled + 1), -2), 6) / 3
    features[2], features[3], features[4] = (
        math.log(near + 1) / 2,
        math.log(weight) / 3,
        plain / (sampled + 1),
    )
    features[5], features[6], features[7] = (
        cost / (2 * STEPS * weight),
        3 * misfits / weight,
        2 * unlisted / weight,
    )
    features[8], features[9], features[10] = (
        2 * common / weight,
        8 * foreign / weight,
        min(letters / weight, 12) / 6,
    )
    features[11], features[12] = min(model.thinness[slot], 6) / 4, 4 * model.unlisted[slot]
    features[13], features[14] = 2 * model.common[slot], min(member.prior, 12) / 6
    features[15], features[16], features[17] = (
        slot == UNKNOWN_SLOT,
        unspaced / weight,
        min(member.words, 10) / 10,
    )


@kernel
def describe_runs(
    words: Words, scored: Scored, cast: Cast, runs: Runs, model: Struct, lexicon: Struct, rules: Struct
) -> Floats:
    """A row of features for each run. The fitter uses this same code."""
    described, totals = np.empty((len(runs), FEATURES), np.float32), np.empty(rules.prior.shape[0], np.int16)
    start = 0
    for end in range(1, len(runs) + 1):
        if end < len(runs) and runs[end].text == runs[start].text:
            continue
        size = runs[end - 1].last - runs[start].first
        for member in cast.members[cast.firsts[runs[start].text] : cast.firsts[runs[start].text + 1]]:
            first = -1
            for index in range(start, end):
                run, features = runs[index], described[index]
                if run.slot != member.slot:
                    continue
                if first < 0:
                    first, own = index, runs[index:end]
                    _describe_language(
                        words, scored, own, member, cast.prior, model, lexicon, rules, totals, features
                    )
                for each in range(OF_LANGUAGE):
                    features[each] = described[first, each]
                rest = features[OF_LANGUAGE:]
                rest[0], rest[1] = math.log(min(run.last - run.first, 200)) / 3, math.log(1.01 - run.mean) / 3
                rest[2], rest[3], rest[4] = run.mean, run.least, (run.last - run.first) / size
                rest[5] = min(end - start - 1, 6) / 6
                beside = runs[index - 1 if index > start else min(index + 1, end - 1)]
                rest[6], rest[7] = (
                    2 * model.kinship[run.slot, beside.slot],
                    words[run.first].level == WORD_LEVEL,
                )
                rest[8] = index + 1 < end and words[run.last].level == WORD_LEVEL
                rest[9] = rest[6] * (rest[7] + rest[8])
        start = end
    return described


@inner
def _absorb(run: Struct, other: Struct) -> None:
    """Add the words of a neighbour. If they were in another language, they leave a doubt."""
    size, added = run.last - run.first, other.last - other.first
    chance = other.confidence if other.slot == run.slot else 1 - other.confidence
    run.confidence = (size * run.confidence + added * min(chance, run.confidence)) / (size + added)
    run.least = min(run.least, other.least if other.slot == run.slot else 1 - other.mean)
    run.first, run.last = min(run.first, other.first), max(run.last, other.last)


@kernel
def rate_runs(words: Words, found: Runs, odds: Floats, model: Struct, rules: Struct) -> Runs:
    """The runs with their confidences, given the rater's log-odds.

    A long run that fits no profile loses its name. A short one that is probably wrong joins its neighbour.
    """
    runs, count = np.empty(len(found), RUN), 0
    for index in range(len(found)):
        runs[count] = found[index]
        run, output = runs[count], RIGHT
        is_long = run.last - run.first >= _LONG_RUN
        if odds[index, UNKNOWN] > _UNKNOWN_ODDS and is_long and not model.is_taught[run.slot]:
            run.slot, output = UNKNOWN_SLOT, UNKNOWN
        run.confidence = 1 / (1 + math.exp(min(-odds[index, output], 30)))
        before = runs[max(count - 1, 0)]
        if count == 0 or before.text != run.text:
            count += 1
        elif before.slot == run.slot or _yields(words, run, before, rules):
            _absorb(before, run)
        elif _yields(words, before, run, rules) and (count == 1 or runs[count - 2].text != run.text):
            _absorb(run, before)
            runs[count - 1] = run
        else:
            count += 1
    for index in range(count):
        run, before = runs[index], runs[max(index - 1, 0)]
        run.confidence = min(run.confidence, _SURE - _PASSED_OVER * min(2 - 2 * run.least, 1) ** 2)
        placed = min(before.closing / (before.mean + 1e-6), 1) * min(run.opening / (run.mean + 1e-6), 1)
        run.switch_confidence = min(run.confidence, before.confidence) * placed
    return runs[:count]


@inner
def _yields(words: Words, run: Struct, neighbour: Struct, rules: Struct) -> bool:
    is_short = run.last - run.first < _LONG_RUN and not rules.unit
    # The rater was fitted on plain text, and does not know what italics say.
    if run.last < len(words) and words[run.first].between & words[run.last].between & EMPHASIS_EDGE:
        return False
    return bool(is_short and run.confidence < rules.least_confidence * neighbour.confidence)
