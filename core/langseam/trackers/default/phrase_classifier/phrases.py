"""Finds the phrases that are worth judging by themselves, and relabels them as the classifier says.

A phrase's *host* is the language around it. Its *rival* is the likeliest other language for its own words,
under a prior on what writers quote. The rival need not be one of the text's candidates.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.profiles.hash_table import STEPS
from langseam.runtime.jit import as_int, inner, kernel
from langseam.runtime.structs import Float32, Int32, KernelStruct, dtype_of
from langseam.text.context import BROKEN, KANA_EDGE, PARAGRAPH_LEVEL, QUOTED, QUOTED_SENTENCE
from langseam.text.words import EMPHASIS_EDGE, Word, Words
from langseam.trackers.default.candidates.selection import Selection
from langseam.trackers.default.chunk_state import ChunkState
from langseam.trackers.default.decoding.viterbi import Labels
from langseam.trackers.default.hmm import Floats
from langseam.trackers.default.parameters import NEVER, Parameters
from langseam.trackers.default.scored_chunk import ScoredChunk
from langseam.trackers.default.word_classifier.posteriors import Posteriors, set_two_options


class Phrase(KernelStruct):
    """A few words between two edges, such as quotation marks or line ends; or a few that decoding found.

    Costs count STEPS to a nat.
    """

    first: Int32  # its first word
    last: Int32  # exclusive
    text: Int32
    host: Int32  # a slot
    rival: Int32
    rival_prior: Int32  # the rival's cost before any word of the phrase is read
    margin: Int32  # by which the rival beats the next language that is not the host, priors included
    is_emphasised: Int32  # whether it is in italics
    emphases: Float32  # how many foreign phrases the text has had in italics, with older ones fading
    rival_quotes: Float32  # how often the text has used the rival so far; see `_Priors`


PHRASE = dtype_of(Phrase)
Phrases = NDArray[np.void]
# The classifier's outputs: the log-odds that all of a phrase is in its rival, and that all is in its host.
IN_RIVAL, IN_HOST = range(2)
_LONGEST = 12  # words; the other stages do as well on more
_LONGEST_BARE = 4  # words, in a run of another language that nothing sets off
_FAMILIAR_WORDS = 40  # the other stages judge a language well once the text has had so many of its words
_FEWEST_EMPHASES = 1.5  # foreign phrases in italics, which show that the writer sets such phrases off
_WORDS_A_QUOTE = 8  # so many words of running text count as one quotation
_LEAST_MISFIT = 3 * STEPS  # plain phrases whose words all cost less than this as labelled are left alone
_REACH = 4 * STEPS  # a rival that trails the host by more than this, priors included, is not considered


class _Priors(NamedTuple):
    """Arrays by slot, which say what the text is likely to quote."""

    quotes: Floats  # its runs in earlier chunks, its phrases so far, and a share of its words in this chunk
    costs: NDArray[np.int32]  # the prior cost that follows from those
    words_seen: Floats  # set only for the current text's candidates
    totals: NDArray[np.int32]  # scratch


@inner
def is_edge(word: Word) -> bool:
    """Whether a phrase may start at `word`."""
    return BROKEN <= word.gap != KANA_EDGE or word.between & EMPHASIS_EDGE != 0


@inner
def _end_of_phrase(words: Words, first: int, stop: int) -> int:
    """Returns the index after the phrase that starts at `first`. Only a line end divides one in italics."""
    if words[first].between & EMPHASIS_EDGE:
        for end in range(first + 1, min(first + _LONGEST + 1, stop)):
            if words[end].between & EMPHASIS_EDGE:
                return end
            if words[end].level == PARAGRAPH_LEVEL:
                break
    end = first + 1
    while end < stop and not is_edge(words[np.uint64(end)]):
        end += 1
    return end


@inner
def _is_set_off(words: Words, first: int, last: int, stop: int) -> bool:
    """Whether emphasis, quotes or brackets stand on both sides. A line end may be one side."""
    opens = words[first].between & EMPHASIS_EDGE or words[first].gap in (QUOTED, QUOTED_SENTENCE)
    if last == stop or words[last].level == PARAGRAPH_LEVEL:
        return bool(opens or (last < stop and words[last].between & EMPHASIS_EDGE))
    closes = words[last].between & EMPHASIS_EDGE or words[last].gap in (QUOTED, QUOTED_SENTENCE)
    return bool(closes and (opens or words[first].level == PARAGRAPH_LEVEL))


@inner
def _add_quotes(slot: int, number: float, params: Parameters, priors: _Priors) -> None:
    priors.quotes[slot] += number
    if params.quoting_cost[slot] < NEVER:
        odds = params.quoting_odds[slot] + priors.quotes[slot]
        priors.costs[slot] = -STEPS / params.labelling.phrase_cost_scale * math.log(odds)


@inner
def _set_priors(selection: Selection, state: ChunkState, params: Parameters, priors: _Priors) -> None:
    for slot in range(params.prior.shape[0]):
        priors.quotes[slot], priors.costs[slot] = state.runs[slot], params.quoting_cost[slot]
    for candidate in selection.candidates:
        priors.quotes[candidate.slot] += candidate.words / _WORDS_A_QUOTE
    for slot in range(params.prior.shape[0]):
        if priors.quotes[slot]:
            _add_quotes(as_int(slot), 0.0, params, priors)


@inner
def _cheapest(totals: NDArray[np.int32], slots: int) -> int:
    """Returns the slot with the least total. Packing the two into one number lets the loop be vectorised."""
    least = np.int32(2**31 - 1)
    for slot in range(slots):
        least = min(least, np.int32(np.int32(totals[slot] * slots) + np.int32(slot)))
    return as_int(least) % slots


@inner
def _choose_rival(chunk: ScoredChunk, params: Parameters, priors: _Priors, phrase: Phrase) -> int:
    """Sets the phrase's rival. Returns by how much that beats the host, after paying its prior cost."""
    slots, totals, host = params.prior.shape[0], priors.totals, phrase.host
    for slot in range(slots):
        totals[slot] = priors.costs[slot]
    for entry in chunk.scored[phrase.first : phrase.last]:
        costs = chunk.cache.costs[entry]
        for slot in range(slots):
            totals[slot] += costs[slot]
    in_host, totals[host] = totals[host] - priors.costs[host], NEVER
    for slot in range(slots if params.group[host] else 0):
        totals[slot] = NEVER if params.group[slot] == params.group[host] else totals[slot]
    phrase.rival = rival = _cheapest(totals, slots)
    in_rival, totals[rival] = totals[rival], NEVER
    phrase.margin = totals[_cheapest(totals, slots)] - in_rival
    phrase.rival_prior, phrase.rival_quotes = priors.costs[rival], priors.quotes[rival]
    return as_int(in_host - in_rival)


@inner
def _find_bare_runs(
    chunk: ScoredChunk, number: int, labels: Labels, params: Parameters, priors: _Priors, phrases: Phrases
) -> int:
    """Fills `phrases` with the text's short runs in another language that are no whole set-off phrase."""
    words, text, count = chunk.words, chunk.texts[number], 0
    first = as_int(text.first)
    for last in range(text.first + 1, text.last):
        if labels[np.uint64(last)] != labels[np.uint64(last - 1)]:
            is_enclosed = text.first < first and labels[first - 1] == labels[last]
            is_set_off = is_edge(words[first]) and is_edge(words[last])
            if is_enclosed and not is_set_off and last - first <= _LONGEST_BARE:
                phrase = phrases[count]
                phrase.first, phrase.last, phrase.text, phrase.host = first, last, number, labels[last]
                _choose_rival(chunk, params, priors, phrase)
                is_quotable = params.quoting_cost[phrase.rival] < NEVER
                count += is_quotable and priors.words_seen[phrase.host] >= _FAMILIAR_WORDS
            first = last
    return count


@inner
def _find_between_edges(
    chunk: ScoredChunk,
    number: int,
    main: int,
    labels: Labels,
    params: Parameters,
    priors: _Priors,
    phrases: Phrases,
) -> int:
    """Fills `phrases` with those between two edges of the text with this `number` and `main` language."""
    words, texts, scored, cache = chunk
    start, stop = as_int(texts[number].first), as_int(texts[number].last)
    count, last = 0, start
    while last < stop:
        first, last = last, _end_of_phrase(words, last, stop)
        if last - first > _LONGEST or last - first == stop - start:
            continue
        misfit, is_new = 0, False
        for index in range(np.uint64(first), np.uint64(last)):
            slot = np.uint16(labels[index])
            misfit = max(misfit, cache.costs[scored[index], slot])
            is_new |= priors.words_seen[slot] < _FAMILIAR_WORDS
        is_emphasised = words[first].between & EMPHASIS_EDGE != 0
        if not (is_new or is_emphasised or misfit >= _LEAST_MISFIT):
            continue
        phrase = phrases[count]
        is_enclosed = start < first and last < stop and labels[first - 1] == labels[last]
        is_familiar = is_enclosed and priors.words_seen[labels[last]] >= _FAMILIAR_WORDS
        phrase.first, phrase.last, phrase.text = first, last, number
        phrase.host = labels[last] if is_familiar else main
        lead = _choose_rival(chunk, params, priors, phrase)
        if params.quoting_cost[phrase.rival] >= NEVER or not (is_new or lead > -_REACH * (1 + is_emphasised)):
            continue
        is_set_off = _is_set_off(words, first, last, stop)
        if is_new or is_set_off or phrase.rival_quotes * _WORDS_A_QUOTE < _FAMILIAR_WORDS:
            count += 1
            if is_set_off and lead > 0:
                _add_quotes(as_int(phrase.rival), 1 - math.exp(-lead / (4 * STEPS)), params, priors)
    return count


@kernel
def find_phrases(
    chunk: ScoredChunk, selection: Selection, labels: Labels, state: ChunkState, params: Parameters
) -> tuple[Phrases, NDArray[np.int32]]:
    """Returns the phrases to judge, and the indices of all their words.

    A phrase in italics, quotation marks or brackets is judged if another language may fit it. Any other
    cell, line or sentence is judged only if it has, or may have, a language that is new to the text.
    In a text that puts its foreign phrases in italics, each short run that decoding gave to another language
    is judged too. None is judged unless the unit is the word.

    Args:
        chunk: The words and their costs.
        selection: Each text's candidates.
        labels: Each word's slot, from decoding.
        state: What the earlier chunks have shown.
        params: The weights and settings.
    """
    slots, phrases, count = params.prior.shape[0], np.empty(2 * len(labels) + 1, PHRASE), 0
    floats, integers = np.empty((2, slots), np.float32), np.empty((2, slots), np.int32)
    priors = _Priors(floats[0], integers[0], floats[1], integers[1])
    _set_priors(selection, state, params, priors)
    emphases = np.float64(state.emphases)
    for index in range(1, len(labels)):
        if labels[index] != labels[index - 1]:
            emphases += 0.5 * (chunk.words[index].between & EMPHASIS_EDGE != 0)
    for number in range(0 if params.unit else len(chunk.texts)):
        candidates, text = (
            selection.candidates[selection.firsts[number] : selection.firsts[number + 1]],
            chunk.texts[number],
        )
        for candidate in candidates:
            priors.words_seen[candidate.slot], priors.totals[candidate.slot] = candidate.words_seen, 0
        for index in range(text.first, text.last, 1 + (text.last - text.first) // 256):
            priors.totals[labels[index]] += 1
        main = as_int(candidates[0].slot) if len(candidates) else 0
        for candidate in candidates:
            main = as_int(candidate.slot) if priors.totals[candidate.slot] > priors.totals[main] else main
        priors.words_seen[main] = _FAMILIAR_WORDS
        if emphases >= _FEWEST_EMPHASES:
            count += _find_bare_runs(chunk, number, labels, params, priors, phrases[count:])
        count += _find_between_edges(chunk, number, main, labels, params, priors, phrases[count:])
    members, size = np.empty(2 * len(labels), np.int32), 0
    for phrase in phrases[:count]:
        phrase.emphases, closer = emphases, chunk.words[min(phrase.last, len(labels) - 1)]
        phrase.is_emphasised = chunk.words[phrase.first].between & closer.between & EMPHASIS_EDGE != 0
        for index in range(phrase.first, phrase.last):
            members[size], size = index, size + 1
    return phrases[:count], members[:size]


@kernel
def relabel_phrases(
    phrases: Phrases, log_odds: Floats, params: Parameters, posteriors: Posteriors, labels: Labels
) -> NDArray[np.bool_]:
    """Gives each phrase its rival or its host, if all of it is more likely in that language than not.

    Args:
        phrases: From `find_phrases`.
        log_odds: The phrase classifier's, by output and phrase.
        params: The weights and settings.
        posteriors: Each word's posterior, which is changed in place.
        labels: Each word's slot, which is changed in place.

    Returns:
        Whether each word was given its phrase's rival. Its posterior then allows for a spurious language.
    """
    is_relabelled = np.zeros(len(labels), np.bool_)
    for row in range(len(phrases)):
        phrase, in_rival, in_host = phrases[row], log_odds[IN_RIVAL, row], log_odds[IN_HOST, row]
        bias = params.labelling.phrase_bias + params.labelling.emphasis_bias * phrase.is_emphasised
        is_foreign = in_rival + bias > in_host - bias
        if max(in_rival + bias, in_host - bias) <= 0:
            continue
        chosen, other = (phrase.rival, phrase.host) if is_foreign else (phrase.host, phrase.rival)
        for index in range(phrase.first, phrase.last):
            if is_foreign or labels[index] != chosen:
                set_two_options(posteriors[index], chosen, other, in_rival if is_foreign else in_host)
                labels[index], is_relabelled[index] = chosen, is_foreign
    return is_relabelled
