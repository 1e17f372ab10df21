"""A fitted forest weighs each word that is in doubt between its host, which the habits favour, and a rival.

It knows no language, only how the two compare, so it carries over to pairs that it was never fitted on.
"""

import math

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import STEPS
from langseam.profiles.word_cache import ECHO, Scored
from langseam.runtime.jit import Struct, as_int, kernel
from langseam.text.word_stage import Texts
from langseam.trackers.default.candidates.selection import Cast
from langseam.trackers.default.hmm import Floats, Habits

OPTIONS = 3
NO_OPTION = -1
# A doubt lies between two members, counted within the text. One of them is the word's rival.
DOUBT = np.dtype([(name, np.int32) for name in ("word", "text", "commoner", "rarer", "rival")], align=True)
VERDICT = np.dtype(
    [
        ("chances", np.float32, OPTIONS),
        ("slots", np.int16, OPTIONS + 1),  # the languages that the word may have
        ("surprise", np.float32),  # of a switch before it, in nats; 0 if that was not weighed
    ]
)
RARER, SWITCH_BEFORE, SWITCH_AFTER = range(3)  # the labeller's outputs
Doubts = NDArray[np.void]
Verdicts = NDArray[np.void]
_FEW_TEXTS = 50
_CLEAR_LEAD = 3 * STEPS  # a rival with this lead on the word alone is weighed, whatever its chance


@kernel
def find_doubts(
    texts: Texts, scored: Scored, cast: Cast, habits: Habits, lexicon: Struct, rules: Struct
) -> tuple[Doubts, Verdicts]:
    """The doubts, in the order of their words, and verdicts that give every word to its host."""
    doubts, verdicts = np.empty((OPTIONS - 1) * len(scored), DOUBT), np.empty(len(scored), VERDICT)
    count, chances = 0, habits.chances
    least = math.exp(-(rules.collection_doubt if len(texts) > _FEW_TEXTS else rules.doubt))
    for number in range(len(texts)):
        members = cast.members[cast.firsts[number] : cast.firsts[number + 1]]
        shares = habits.shares[cast.firsts[number] :]
        for index in range(np.uint64(texts[number].first), np.uint64(texts[number].last)):
            host = as_int(cast.proposed[index])
            if habits.is_open[index]:
                for each in range(len(members)):
                    host = each if chances[index, each] > chances[index, host] else host
                costs, best, second = lexicon.costs[scored[index]], NO_OPTION, NO_OPTION
                for each in range(len(members) if scored[index] != ECHO else 0):
                    leads = costs[members[each].slot] + _CLEAR_LEAD < costs[members[host].slot]
                    bar = least if shares[each] < shares[host] else least * least
                    if each == host or not (leads or chances[index, each] > bar * chances[index, host]):
                        continue
                    if best == NO_OPTION or chances[index, each] > chances[index, best]:
                        best, second = each, best
                    elif second == NO_OPTION or chances[index, each] > chances[index, second]:
                        second = each
                for rival in (best, second):
                    if rival != NO_OPTION:
                        doubt = doubts[count]
                        doubt.word, doubt.text, doubt.rival = index, number, rival
                        doubt.commoner, doubt.rarer = (
                            (host, rival) if shares[rival] < shares[host] else (rival, host)
                        )
                        count += 1
            verdict = verdicts[index]
            verdict.surprise = 0
            verdict.slots[0], verdict.slots[1], verdict.chances[0] = (
                members[np.uint64(host)].slot,
                NO_OPTION,
                1,
            )
    return doubts[:count], verdicts


@kernel
def settle_doubts(
    doubts: Doubts, odds: Floats, scored: Scored, cast: Cast, rules: Struct, verdicts: Verdicts
) -> None:
    """Add each rival to its word's verdict, and the surprise of a switch on either side."""
    for row in range(len(doubts)):
        doubt = doubts[row]
        verdict, first = verdicts[doubt.word], cast.firsts[doubt.text]
        lead = min(max(odds[RARER, row] + rules.eagerness, -20), 20)
        chance = verdict.chances[0] * math.exp(lead if doubt.rival == doubt.rarer else -lead)
        option = 1 if verdict.slots[1] == NO_OPTION else 2
        verdict.slots[option], verdict.slots[option + 1] = cast.members[first + doubt.rival].slot, NO_OPTION
        verdict.chances[option] = chance
        for each in range(option + 1):
            verdict.chances[each] /= 1 + chance
        for side in range(min(len(scored) - doubt.word, 2) if option == 1 else 0):
            beside, surprise = (
                verdicts[doubt.word + side],
                math.log(np.float32(1) + math.exp(-odds[SWITCH_BEFORE + side, row])),  # log1p is far slower
            )
            beside.surprise = (beside.surprise + surprise) / 2 if beside.surprise else surprise
        echo = doubt.word + 1
        while echo < len(scored) and scored[echo] == ECHO:
            verdicts[echo] = verdict
            verdicts[echo].surprise = 0
            echo += 1
