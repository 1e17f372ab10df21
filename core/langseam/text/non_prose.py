"""Removes words that are not prose: lines of program code, and speakers' names in a chat.

The words that remain are moved up in place, and so is the extra record that follows the last word.
"""

import numpy as np

from langseam.runtime.jit import allocating_inner, as_int, inner
from langseam.text.alphabet import BREAK, LATIN, LINE, PAUSE, STOP
from langseam.text.codes import Codes
from langseam.text.entries import is_digit
from langseam.text.lines import CR, LF
from langseam.text.words import HOLDS_LINK, HOLDS_SYNTAX, NO_CAPITALS, TRUE_LINE, Words

_COLON, _DOT, _TAB = b":.\t"
_LONGEST_NAME, _LONGEST_TIMESTAMP = 5, 40  # in words, and in characters
_NEARBY = 12  # how many earlier names a name is compared with


@inner
def _keep(words: Words, first: int, end: int, kept: int) -> int:
    """Moves `words[first:end]` up to the index `kept`, and returns the index after them."""
    for index in range(first, end if kept < first else first):
        words[kept + index - first] = words[index]
    return kept + end - first


@inner
def drop_code_lines(codes: Codes, words: Words, count: int) -> int:
    """Removes the lines of program code from the first `count` of `words`. Returns how many are left.

    A line of `codes` is code if its identifiers and operators outweigh its words, or if it is short or
    indented, starts in lower case and follows code.
    """
    kept = first = weight = as_int(0)
    after_code = False
    for index in range(1, count + 1):
        weight += words[index - 1].code_after
        if not words[index].between & LINE:
            continue
        size, start = index - first, words[first].start
        starts_lower_case = words[first].capitals == NO_CAPITALS and words[first].script == LATIN
        has_stop = words[index].between & STOP != 0 and words[index - 1].code_after < 2
        is_indented = start > 1 and (codes[start - 1] == _TAB or codes[start - 1] == codes[start - 2] == 32)
        after_code |= words[first].between & HOLDS_SYNTAX != 0
        if starts_lower_case and not has_stop:
            after_code = weight * (1 + 2 * is_indented) > size or (after_code and (is_indented or size <= 2))
        else:
            after_code = weight > size and not has_stop and weight >= 3
        if after_code:
            words[index].between = (words[index].between | words[first].between | PAUSE) & ~HOLDS_LINK
        else:
            kept = _keep(words, first, index, kept)
        first, weight = index, 0
    words[kept] = words[count]
    return kept


@inner
def _name_length(codes: Codes, words: Words, first: int, count: int) -> int:
    """Returns how many words, from the index `first`, stand before a colon with more words after it.

    It returns 0 if the line has no such colon among its first few words.
    """
    for index in range(first + 1, min(first + _LONGEST_NAME + 1, count)):
        between, end = words[index].between, words[index - 1].end
        if between & LINE:
            break
        if between & BREAK and codes[end + (codes[end] == _DOT)] == _COLON:
            return index - first
    return 0


@inner
def _has_time(codes: Codes, end: int) -> bool:
    """Whether a time of day stands just before `end`, on its line."""
    for position in range(end - 3, max(end - _LONGEST_TIMESTAMP, 0), -1):
        if codes[position + 2] == LF or codes[position + 2] == CR:
            break
        if codes[position] == _COLON and is_digit(codes[position - 1]) and is_digit(codes[position + 2]):
            return True
    return False


@allocating_inner
def drop_speakers(codes: Codes, words: Words, count: int) -> int:
    """Removes speakers' names from the first `count` of `words`. Returns how many are left.

    Words that start a line of `codes` and end at a colon are a speaker's name if a time of day precedes them,
    or if their first word is capitalised and starts such a name on a nearby line too.
    """
    names = np.empty((count // 2 + 1, 3), np.int32)  # first word, number of words, is a speaker's
    found = 0
    for index in range(count):
        size = _name_length(codes, words, index, count) if index == 0 or words[index].between & LINE else 0
        if size:
            names[found, 0], names[found, 1] = index, size
            names[found, 2] = _has_time(codes, as_int(words[index].start))
            for earlier in range(max(found - _NEARBY, 0), found if words[index].capitals else 0):
                if words[names[earlier, 0]].key == words[index].key:
                    names[earlier, 2] = names[found, 2] = True
            found += 1
    kept = first = as_int(0)
    for name in range(found):
        if names[name, 2]:
            index, size = as_int(names[name, 0]), names[name, 1]
            words[index + size].between = words[index].between | LINE | TRUE_LINE
            kept, first = _keep(words, first, index, kept), index + size
    return _keep(words, first, count + 1, kept) - 1
