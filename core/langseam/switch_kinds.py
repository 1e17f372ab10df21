"""Finds the host language of each run of words, which runs are insertions, and each switch's kind."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.boundaries import NO_BOUNDARIES, TURN, Offsets, union
from langseam.result import NO_LANGUAGE, NO_SWITCH, Result
from langseam.segmentation import Indices, SegmentedText, WordRuns, firsts_of_runs, is_measured, word_runs
from langseam.text.sentences import REACH

KINDS = ("between-turns", "between-sentences", "within-sentence", "insertion")
BETWEEN_TURNS, BETWEEN_SENTENCES, WITHIN_SENTENCE, INSERTION = range(4)

# All are in characters. They are limited so that a stream's switches can be classified as it arrives.
_HOST_REACH = 250  # on each side of a run's start, the words of its sentence that decide the main language
_LONGEST_INSERTION = 200
_LONGEST_NESTED = 40  # of an insertion into a language other than the main one
# The text on each side of a switch that decides its kind: three stretches, the last one's host, and a word.
KIND_REACH = 2 * _LONGEST_INSERTION + _LONGEST_NESTED + _HOST_REACH + REACH + 30
_CUT = "\n\n"  # stands in for the text that `_near_switches` cuts out


class HostedRuns(NamedTuple):
    """The runs of a text's words, and how each relates to its sentence."""

    runs: WordRuns
    hosts: Indices  # the language into which it is inserted, or else its sentence's main one
    is_inserted: NDArray[np.bool_]


class ClassifiedSwitches(NamedTuple):
    """An item in each array for each switch."""

    kinds: Indices  # an index of KINDS
    insertions: Indices  # how many count at this switch. Each counts at its first switch inside its sentence.


def hosted_runs(
    segmented: SegmentedText, result: Result, cuts: Offsets = NO_BOUNDARIES.offsets
) -> HostedRuns:
    """Find the runs of words outside `zxx` spans, with their host languages, and which are insertions.

    Args:
        segmented: The text.
        result: Its result.
        cuts: Further offsets at which a run must end.
    """
    edges = np.concatenate([[0], segmented.sentence_starts, [result.length]])
    anchors = union(result.rows["start"], segmented.sentence_starts)
    sentences = segmented.sentence_starts.searchsorted(anchors, "right")
    lows = np.maximum(anchors - _HOST_REACH, edges[sentences])
    highs = np.minimum(anchors + _HOST_REACH, edges[sentences + 1])
    runs = word_runs(segmented, result, union(lows, highs, cuts))
    runs = runs.selected((np.array(result.tags) != NO_LANGUAGE)[runs.languages])
    own = anchors.searchsorted(runs.starts, "right") - 1
    hosts = _main_languages(result, runs, *(runs.starts.searchsorted(each[own]) for each in (lows, highs)))

    spoken = np.flatnonzero(result.is_language[runs.languages])
    firsts = firsts_of_runs(_stretch_numbers(result)[runs.spans[spoken]], runs.sentences[spoken])
    is_inserted = np.zeros(len(hosts), np.bool_)
    if len(firsts):
        heads = spoken[firsts]
        stretches = runs.selected(heads)._replace(
            starts=anchors[own[heads]], words=np.add.reduceat(runs.words[spoken], firsts)
        )
        found = _find_insertions(stretches, hosts[heads]).repeat(np.diff(firsts, append=len(spoken)))
        is_inserted[spoken] = found >= 0
        hosts[is_inserted] = found[found >= 0]
    return HostedRuns(runs, hosts, is_inserted)


def classify_switches(segmented: SegmentedText, result: Result) -> ClassifiedSwitches:
    """Give each switch of `result` its kind, and count the insertions. `segmented` is the text."""
    count = len(result.switch_rows)
    kinds, insertions = np.full(count, BETWEEN_SENTENCES), np.zeros(count, np.int64)
    if not count:
        return ClassifiedSwitches(kinds, insertions)
    if not segmented.own_tokens:
        segmented, result = _near_switches(segmented, result)
    runs, _, is_inserted = hosted_runs(segmented, result)
    spoken = result.is_language[runs.languages]
    runs, is_inserted = runs.selected(spoken), is_inserted[spoken]
    stretches = _stretch_numbers(result)[runs.spans]
    firsts = firsts_of_runs(stretches, runs.sentences)
    stretches, is_inserted = stretches[firsts], is_inserted[firsts]

    boundaries = segmented.boundaries or NO_BOUNDARIES
    turns = boundaries.offsets[boundaries.kinds >= TURN].searchsorted(runs.starts[firsts], "right")
    opens_sentence = np.diff(runs.sentences[firsts], prepend=-1) > 0
    steps = np.select(
        [np.diff(turns) > 0, opens_sentence[1:], is_inserted[1:] | is_inserted[:-1]],
        [BETWEEN_TURNS, BETWEEN_SENTENCES, INSERTION],
        WITHIN_SENTENCE,
    )
    counted = (is_inserted & ~opens_sentence)[1:].astype(np.int64) + (is_inserted & opens_sentence)[:-1]
    is_switch = np.diff(stretches) > 0
    switches = stretches[1:][is_switch] - 1
    kinds[switches], insertions[switches] = steps[is_switch], counted[is_switch]
    return ClassifiedSwitches(kinds, insertions)


def _stretch_numbers(result: Result) -> Indices:
    """For each row of `result`, how many switches lie at or before its start."""
    return np.asarray((result.rows["before"] > NO_SWITCH).cumsum())


def _main_languages(result: Result, runs: WordRuns, firsts: Indices, lasts: Indices) -> Indices:
    """For each run, the language with the most words in the runs from `firsts` up to `lasts`.

    Of two with as many, the earlier wins. Where no language has a word, the run keeps its own tag.
    """
    hosts = runs.languages.copy()
    asked = np.flatnonzero(lasts - firsts > 1)
    best = np.zeros(len(asked), np.int64)
    for language in np.unique(runs.languages[is_measured(result)[runs.languages]]):
        own = np.flatnonzero(runs.languages == language)
        totals = np.append(0, runs.words[own].cumsum())
        low, high = own.searchsorted(firsts[asked]), own.searchsorted(lasts[asked])
        scores = (totals[high] - totals[low]) * len(hosts) - own.take(low, mode="clip")
        hosts[asked[scores > best]] = language
        best = np.maximum(best, scores)
    return hosts


def _find_insertions(stretches: WordRuns, mains: Indices) -> Indices:
    """For each stretch, the language into which it is inserted, or -1.

    `stretches` are the words from one switch or sentence start to the next, and `mains` has the main language
    of each one's sentence.
    """
    starts, words, _, languages, sentences = stretches
    around, sizes = np.full(len(mains), -1), np.diff(starts, append=starts[-1])
    is_enclosed = (sentences[:-2] == sentences[2:]) & (languages[:-2] == languages[2:])
    around[1:-1] = np.where(is_enclosed & (languages[2:] != languages[1:-1]), languages[2:], -1)
    is_in_main = (languages != mains) & ((words == 1) | ((around == mains) & (sizes <= _LONGEST_INSERTION)))

    # In "llegué tarde al meeting otra vez, my boss is going to kill me", the insertion is not "otra vez".
    is_nested = (around >= 0) & (around != mains) & (sizes <= _LONGEST_NESTED)
    is_nested[1:-1] &= (words[1:-1] <= np.minimum(words[:-2], words[2:])) & ~(
        is_in_main[:-2] & is_in_main[2:]
    )
    is_in_main[1:] &= ~is_nested[:-1]
    is_in_main[:-1] &= ~is_nested[1:]
    return np.select([is_nested, is_in_main], [around, mains], -1)


def _near_switches(segmented: SegmentedText, result: Result) -> tuple[SegmentedText, Result]:
    """Cut out the text that is far from any switch, since tokenising it all is slower than tracking."""
    offsets = result.switch_rows["start"]
    apart = np.diff(offsets) > 3 * KIND_REACH
    starts = np.maximum(offsets[np.append(True, apart)] - KIND_REACH, 0)
    ends = np.minimum(offsets[np.append(apart, True)] + KIND_REACH, result.length)
    sizes = ends - starts + len(_CUT)
    places = sizes.cumsum() - sizes

    def moved(offsets: Indices) -> Indices:
        excerpts = np.minimum(ends.searchsorted(offsets), len(ends) - 1)
        return np.asarray(places[excerpts] + np.clip(offsets - starts[excerpts], 0, sizes[excerpts] - 1))

    text = "".join(
        [segmented.text[start:end] + _CUT for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    )
    boundaries = segmented.boundaries and segmented.boundaries._replace(
        offsets=moved(segmented.boundaries.offsets)
    )
    rows = result.rows.copy()
    rows["start"] = moved(rows["start"])
    return SegmentedText(text, boundaries), Result(rows, result.tags, len(text))
