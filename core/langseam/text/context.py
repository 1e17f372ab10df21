"""Classifies each word's context: the kind of gap before it, and its role, such as being a name."""

import numpy as np
from numpy.typing import NDArray

from langseam.runtime.jit import as_int, inner
from langseam.text.alphabet import (
    ASCII,
    BREAK,
    CYRILLIC,
    DIGIT,
    FIRST_MARK,
    HAS_TWIN,
    HASH,
    JOINS,
    LATIN,
    LINE,
    OPENS,
    PAUSE,
    QUOTE,
    SPACE,
    STOP,
)
from langseam.text.codes import Codes
from langseam.text.entries import entry_at
from langseam.text.lines import CR, LF
from langseam.text.list_markers import item_start
from langseam.text.sentences import WIDEST_WRAP, is_initial, is_wrapped
from langseam.text.words import (
    ALL_CAPITALS,
    EMPHASIS_EDGE,
    HOLDS_CODE,
    IN_KANA,
    NO_CAPITALS,
    PLAIN_SPACE,
    REJOINED,
    TRUE_LINE,
    WITH_DIGITS,
    Word,
    Words,
)

# The kinds of gap before a word. The tracker has a cost for a switch at each.
#   joined: no space, as at an apostrophe or hyphen     pause: a comma, a number or a symbol
#   colon: also a semicolon, slash, dash or tab         quote: also a bracket, or the edge of emphasis
#   line: a line end that is not mere wrapping          script, kana: the script changes, or kana meet Han
GAPS = ("joined", "space", "pause", "colon", "quote", "sentence", "quoted_sentence", "line", "script", "kana")
JOINED, SPACED, PAUSED, BROKEN, QUOTED, SENTENCE, QUOTED_SENTENCE, NEW_LINE, NEW_SCRIPT, KANA_EDGE = range(10)
# The largest unit that starts at a word.
WORD_LEVEL, SENTENCE_LEVEL, PARAGRAPH_LEVEL = range(3)
# A word's role says why it may be weak evidence of the language around it.
#   title: capitalised, as all the words around it are
#   opening: capitalised, but where a sentence or quotation starts
#   name: capitalised within a sentence, or next to program code
#   particle: one or two short words between two names, as in "Ludwig van Beethoven"
#   figure: a few letters and digits, which may be a number with its unit, as in "5km"; or rejoined pieces
#   abbreviation: a few capitals among words that have small letters; or a unit
#   noun: a name whose best language capitalises nouns. Only scoring gives this role.
ROLES = ("plain", "title", "opening", "name", "particle", "hashtag", "figure", "abbreviation", "noun")
PLAIN, TITLE, OPENING, NAME, PARTICLE, HASHTAG, FIGURE, ABBREVIATION, NOUN = range(len(ROLES))

# So many words in a row in all capitals, or capitalised from a sentence's start, are not names.
_UPPER_CASE_RUN, _TITLE_CASE_RUN = 3, 6
_LONGEST_ABBREVIATION, _LONGEST_PARTICLE = 4, 3
SHORT_OPENER = 2  # letters
_CLOSERS = tuple(map(ord, "\"'’”»*_"))
_CLOSING_PUNCTUATION = tuple(map(ord, ".,!?"))
_DOT, _HASH, _SLASH, _OPEN_GUILLEMET = map(ord, ".#/«")

_is_initial, _is_wrapped = inner(is_initial), inner(is_wrapped)


@inner
def _line_edge(codes: Codes, position: int, step: int) -> int:
    """Returns the nearest line end or edge of the text from `position`, in the direction `step`.

    It gives up just beyond the width of the widest wrapped line.
    """
    for _ in range(WIDEST_WRAP + 2):
        if not 0 <= position < len(codes) or codes[position] == LF or codes[position] == CR:
            break
        position += step
    return position


@inner
def _only_wraps(codes: Codes, previous_end: int, word_start: int) -> bool:
    """Whether the line between two words ended only because the next word did not fit on it."""
    forwards = as_int(1)
    end = _line_edge(codes, previous_end, forwards)
    if end >= word_start:
        return False
    start = _line_edge(codes, end - 1, -forwards)
    length = end - start - 1
    following = end + 1 + (codes[end] == CR and codes[end + 1] == LF)
    following_end = _line_edge(codes, following, forwards)
    if length > WIDEST_WRAP or following_end < word_start:
        return False
    next_word_end = following
    while next_word_end < following_end and codes[next_word_end] > 32:
        next_word_end += 1
    above = start - (start > 0 and codes[start] == LF and codes[start - 1] == CR)
    above, below = above - _line_edge(codes, above - 1, -forwards) - 1, following_end - following
    return bool(_is_wrapped(length, above, below, next_word_end - following))


@inner
def fix_homoglyph_words(codes: Codes, entries: NDArray[np.uint32], words: Words, count: int) -> None:
    """Gives the Cyrillic script to short words that were typed with Latin homoglyphs.

    It changes those of the first `count` of `words` that stand between two Cyrillic words, and have up to
    three letters in `codes`, all of which `entries` marks as homoglyphs.
    """
    for index in range(1, count - 1):
        word = words[index]
        if word.script == LATIN and words[index - 1].script == words[index + 1].script == CYRILLIC:
            shared = HAS_TWIN * (word.end - word.start <= 3)
            for position in range(word.start, word.end):
                shared &= entry_at(codes, entries, position)
            if shared:
                word.script, word.key = CYRILLIC, ~word.key


@inner
def read_gaps(codes: Codes, words: Words, count: int) -> None:
    """Sets the `gap` and `level` of the first `count` of `words`, from what precedes each in `codes`.

    A full stop ends no sentence after an initial, or within a number such as "v.2". A line end counts as a
    space if the line was only wrapped.
    """
    words[0].gap, words[0].level = NEW_LINE, PARAGRAPH_LEVEL
    wrapped = False  # whether the previous line end was only wrapping
    for index in range(1, count):
        word, before = words[index], words[np.uint64(index - 1)]
        gap, level, between = SPACED, WORD_LEVEL, word.between
        if between != PLAIN_SPACE:
            if between & STOP and codes[before.end] == _DOT:
                initial = _is_initial(before.end - before.start, before.capitals != NO_CAPITALS)
                if not between & LINE and (initial or (not between & (SPACE | QUOTE) and between & DIGIT)):
                    between &= ~STOP
            if between & LINE:
                could_wrap = (wrapped or not between & STOP) and not between & TRUE_LINE
                wrapped = could_wrap and _only_wraps(codes, as_int(before.end), as_int(word.start))
            if between & LINE and not wrapped:
                gap, level = NEW_LINE, PARAGRAPH_LEVEL
            elif between & STOP:
                gap, level = QUOTED_SENTENCE if between & QUOTE else SENTENCE, SENTENCE_LEVEL
            elif not between & (SPACE | PAUSE | BREAK) and (between & JOINS or not between & QUOTE):
                gap = JOINED if (word.form == IN_KANA) == (before.form == IN_KANA) else KANA_EDGE
            elif between & QUOTE:
                gap = QUOTED
            elif between & (BREAK | JOINS):
                gap = BROKEN
            elif between & (PAUSE | DIGIT | HASH):
                gap = PAUSED
        word.gap, word.level = gap, level
        if word.script != before.script and (gap <= PAUSED or gap == KANA_EDGE):
            word.gap = NEW_SCRIPT


@inner
def _is_unit(above: Word, below: Word) -> bool:
    """Whether two words with a slash between them are the unit of a number, as in "5 km/h"."""
    longest = max(above.end - above.start, below.end - below.start)
    return bool(above.between & DIGIT) and below.start == above.end + 1 and longest <= _LONGEST_ABBREVIATION


@inner
def _mark_particles(words: Words, name: int) -> None:
    """Gives the role of a particle to one or two short words that join the word `name` to an earlier name."""
    for first in range(name - 1, max(name - 3, 0), -1):
        word = words[first]
        is_short = word.end - word.start <= _LONGEST_PARTICLE
        if word.role != PLAIN or not (word.gap == JOINED or (word.gap == SPACED and is_short)):
            return
        if words[first - 1].role == NAME:
            for particle in words[first:name]:
                particle.role = PARTICLE


@inner
def read_roles(codes: Codes, entries: NDArray[np.uint32], words: Words, count: int) -> None:
    """Sets the `role` of the first `count` of `words`, whose gaps are already set.

    A capital marks a name, except in a run of words in all capitals, in a title that capitalises every word,
    and in a short text whose words all have one. `codes` and `entries` are read to find hashtags.
    """
    upper_run = title_run = capitalised = 0
    for index in range(count):
        word = words[index]
        word.role = NAME if (word.between | words[np.uint64(index + 1)].between) & HOLDS_CODE else PLAIN
        if word.between & HASH and codes[word.start - 1] == _HASH:
            follows_letter = word.start > 1 and entry_at(codes, entries, word.start - 2) >= FIRST_MARK
            word.role = (
                word.role if follows_letter and (index == 0 or words[index - 1].role != HASHTAG) else HASHTAG
            )
        elif word.form == REJOINED or (word.form == WITH_DIGITS and word.end - word.start <= 3):
            word.role = FIGURE
        elif word.between & ASCII == _SLASH and index and _is_unit(words[index - 1], word):
            words[index - 1].role = word.role = ABBREVIATION
        if word.capitals == NO_CAPITALS or word.role == HASHTAG:
            upper_run = title_run = 0
            continue
        capitalised += 1
        word.role = NAME if word.gap <= PAUSED or word.gap == NEW_SCRIPT else OPENING
        if word.capitals == ALL_CAPITALS and 1 < word.end - word.start <= _LONGEST_ABBREVIATION:
            word.role = ABBREVIATION
        upper_run = upper_run + (word.gap == SPACED) if upper_run and word.gap <= SPACED else 1
        upper_run *= word.capitals == ALL_CAPITALS
        title_run = 1 if word.level else title_run + 1 if title_run and word.gap <= SPACED else 0
        if upper_run >= _UPPER_CASE_RUN or title_run >= _TITLE_CASE_RUN:
            for each in range(index - min(max(upper_run, title_run), _TITLE_CASE_RUN) + 1, index + 1):
                words[each].role = TITLE
        elif index and word.gap <= SPACED:
            before = words[index - 1]
            if before.role == OPENING and before.end - before.start > _LONGEST_PARTICLE:
                before.role = NAME
            _mark_particles(words, index)
    for index in range(count if capitalised == count < _TITLE_CASE_RUN else 0):
        words[index].role = TITLE if count > 1 else PLAIN
    # A short word that opens a few capitalised ones, as in "Hi Laura", says little of its language.
    if 0 < capitalised == count < _TITLE_CASE_RUN and words[0].end - words[0].start <= SHORT_OPENER:
        words[0].role = OPENING


@inner
def read_emphasised_roles(words: Words, count: int) -> None:
    """Gives the plain role to the capitalised words in each short stretch of italics.

    A foreign title or motto has capitals too. It reads the first `count` of `words`, whose roles are set.
    """
    first = -1
    for index in range(count + 1):
        if words[index].between & EMPHASIS_EDGE:
            is_closed = first >= 0 and index - first <= _TITLE_CASE_RUN
            for word in words[first : index if is_closed else first]:
                word.role = PLAIN if word.role in (TITLE, OPENING, NAME, PARTICLE) else word.role
            first = -1 if is_closed else index
        elif index < count and words[index].level:
            first = -1


@inner
def _opens_french_quote(codes: Codes, entries: NDArray[np.uint32], position: int) -> bool:
    """Whether an opening « is at `position`. In German it closes, directly after a word or punctuation."""
    if codes[position] != _OPEN_GUILLEMET:
        return False
    return position == 0 or not (
        entry_at(codes, entries, position - 1) >= FIRST_MARK or codes[position - 1] in _CLOSING_PUNCTUATION
    )


@inner
def find_span_start(codes: Codes, entries: NDArray[np.uint32], position: int, first: int) -> int:
    """Returns where a span should start if its first word is at `position` in `codes`.

    That is before the word's opening quotes and brackets, and before any list number or bullet of its line,
    but never before the offset `first`. `entries` is the alphabet's table.
    """
    start = position
    while start > first:
        entry = entry_at(codes, entries, start - 1)
        if entry < FIRST_MARK and entry & OPENS:
            start -= 1
        elif (
            entry < FIRST_MARK
            and entry & SPACE
            and start - 2 >= first
            and _opens_french_quote(codes, entries, start - 2)
        ):
            start -= 2  # French leaves a space there
        else:
            break
    before = entry_at(codes, entries, start - 1) if start else SPACE
    if before >= FIRST_MARK or not before & SPACE:  # with no space to go by, a mark that can close does so
        while start < position and codes[start] in _CLOSERS:
            start += 1
    return item_start(codes, entries, start, first)
