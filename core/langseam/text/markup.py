"""Recognises the markup that is pasted along with text: HTML, Markdown, LaTeX, placeholders and the like.

Each function whose name ends in `_end` returns the end of the markup at `start`, or 0 if none starts there.
"""

import numpy as np
from numpy.typing import NDArray

from langseam.runtime.jit import as_int, inner
from langseam.text.alphabet import LATIN, SCRIPT_SHIFT
from langseam.text.codes import Codes
from langseam.text.entries import entry_at, is_digit, is_spaced_letter
from langseam.text.lines import CR, LF

_BACKTICK, _BACKSLASH, _DOLLAR, _AMPERSAND, _SEMICOLON, _EQUALS, _SLASH, _ESCAPE = b"`\\$&;=/\x1b"
_LESS, _GREATER, _OPEN_ROUND, _CLOSE_ROUND, _OPEN_SQUARE, _CLOSE_SQUARE = b"<>()[]"
_OPEN_BRACE, _CLOSE_BRACE, _DOT, _COLON, _PERCENT, _UNDERSCORE = b"{}.:%_"
_CONVERSIONS = tuple(b"sdif")
_LONGEST_INLINE, _LONGEST_BLOCK = 300, 4000
# The starts of the LaTeX commands whose argument is a label or a file, and not text.
_NAMING_COMMANDS = np.frombuffer(
    b"begin end label ref eqref pageref autoref cref cite parencite textcite usepackage documentclass"
    b" input include bibliography url href selectlanguage foreignlanguage ",
    np.uint8,
)


@inner
def _find(codes: Codes, code: int, start: int, limit: int) -> int:
    """Returns the position after the first `code` from `start` to `limit` on this line, or else 0."""
    for position in range(start, limit):
        if codes[position] == code:
            return position + 1
        if codes[position] == LF or codes[position] == CR:
            break
    return 0


@inner
def _after_small_letters(codes: Codes, position: int, limit: int) -> int:
    while position < limit and 97 <= codes[position] <= 122:
        position += 1
    return position


@inner
def _fenced_end(codes: Codes, start: int, last: int, fence: int) -> int:
    """For a block between two runs of `fence` equal characters, such as ``` or $$."""
    run = 0
    for position in range(start + fence + 1, min(last, start + _LONGEST_BLOCK)):
        run = run + 1 if codes[position] == codes[start] else 0
        if run == fence:
            return position + 1
    return 0


@inner
def _tag_end(codes: Codes, start: int, limit: int) -> int:
    """For an HTML tag: one name, or a name and attributes. A chat log's <nickname> counts as one too."""
    spaced = assigns = False
    for position in range(start + 1, limit):
        code = codes[position]
        if code == _GREATER:
            return position + 1 if position > start + 1 and (assigns or not spaced) else 0
        if code == _LESS or (position == start + 1 and (code <= 32 or code == _EQUALS or is_digit(code))):
            break
        spaced |= code <= 32 and position + 1 < limit and codes[position + 1] != _SLASH
        assigns |= code == _EQUALS
        if code >= 0x2E80 and not assigns:  # Chinese and Japanese put titles in these brackets
            break
    return 0


@inner
def _command_end(codes: Codes, start: int, limit: int, after_word: bool) -> int:
    """For a LaTeX command or bracketed formula. An argument is included only if it is not prose."""
    if codes[start + 1] == _OPEN_SQUARE or codes[start + 1] == _OPEN_ROUND:
        closer = _CLOSE_SQUARE if codes[start + 1] == _OPEN_SQUARE else _CLOSE_ROUND
        for position in range(start + 2, limit - 1):
            if codes[position] == _BACKSLASH and codes[position + 1] == closer:
                return position + 2
    end = _after_small_letters(codes, start + 1, limit)
    following = codes[end] if end < limit else 32
    if end == start + 1 or (following != _OPEN_BRACE and (after_word or following == _BACKSLASH)):
        return 0  # part of a path
    matched = 0
    for code in _NAMING_COMMANDS:
        if code != 32:
            fits = matched >= 0 and start + 1 + matched < end and codes[start + 1 + matched] == code
            matched = matched + 1 if fits else -1
        elif matched > 0:
            return max(end, _find(codes, as_int(_CLOSE_BRACE), end, limit))
        else:
            matched = 0
    return end


@inner
def _after_identifier(codes: Codes, position: int, limit: int) -> int:
    while position < limit and (
        97 <= codes[position] | 32 <= 122 or is_digit(codes[position]) or codes[position] == _UNDERSCORE
    ):
        position += 1
    return position


@inner
def _placeholder_end(codes: Codes, start: int, limit: int) -> int:
    """For {name}, {{ name }}, %s, %(name)s or an emoji's :name:."""
    code, following = codes[start], codes[start + 1]
    if code == _OPEN_BRACE and following == code:
        end = _find(codes, as_int(_CLOSE_BRACE), start, limit - 1)
        return end + 1 if end and codes[end] == _CLOSE_BRACE else 0
    first = start + 1 + (code == _PERCENT and following == _OPEN_ROUND)
    end = _after_identifier(codes, first, limit)
    if code == _PERCENT and first == start + 1:
        return end if end == first + 1 and following in _CONVERSIONS else 0
    closer = _CLOSE_BRACE if code == _OPEN_BRACE else _CLOSE_ROUND if code == _PERCENT else _COLON
    if end in (first, limit) or codes[end] != closer or (code == _COLON and is_digit(following)):
        return 0
    return min(end + 1 + (code == _PERCENT), limit)


@inner
def _forum_tag_end(codes: Codes, start: int, last: int) -> int:
    """For BBCode: a closing tag such as [/quote], or a tag that such a one follows."""
    first, limit = start + 1 + (codes[start + 1] == _SLASH), min(last, start + _LONGEST_BLOCK)
    named = _after_identifier(codes, first, limit)
    if named in (first, limit) or is_digit(codes[first]) or codes[named] not in (_CLOSE_SQUARE, _EQUALS):
        return 0
    end = _find(codes, as_int(_CLOSE_SQUARE), named, limit)
    if first > start + 1:
        return end
    for position in range(end + 2, limit - (named - first) if end else 0):
        if codes[position - 1] == _SLASH and codes[position - 2] == _OPEN_SQUARE:
            size = 0
            while first + size < named and codes[position + size] == codes[first + size]:
                size += 1
            if first + size == named:
                return end
    return 0


@inner
def markup_end(codes: Codes, entries: NDArray[np.uint32], start: int, last: int) -> int:
    """Returns the end of the markup that starts at `codes[start]`, or 0 if none does.

    The markup must end by the offset `last`. `entries` is the alphabet's table.
    """
    if start + 2 >= last + (codes[start] == _PERCENT):
        return 0
    code, following, limit = codes[start], codes[start + 1], min(last, start + _LONGEST_INLINE)
    before = as_int(codes[start - 1]) if start else 32
    after_word = start > 0 and (is_spaced_letter(entry_at(codes, entries, start - 1)) or is_digit(before))
    if code == _LESS:
        return _tag_end(codes, start, limit)
    if code == _BACKSLASH:
        return _command_end(codes, start, limit, after_word or before in (_COLON, _DOT, _BACKSLASH))
    if code == _OPEN_ROUND and before == _CLOSE_SQUARE:  # a link's target
        end = _find(codes, as_int(_CLOSE_ROUND), start, limit)
        return 0 if _find(codes, as_int(32), start, end) else end
    if code == _OPEN_SQUARE and before == _ESCAPE:
        for position in range(start + 1, limit):
            if codes[position] >= 64:
                return position + 1
    if code == _OPEN_SQUARE:
        return _forum_tag_end(codes, start, last)
    if code in (_OPEN_BRACE, _PERCENT, _COLON):
        return 0 if after_word or before == _CLOSE_BRACE else _placeholder_end(codes, start, limit)
    if code == _AMPERSAND:
        end = _after_small_letters(codes, start + 1, limit - 1)
        return end + 1 if end > start + 2 and codes[end] == _SEMICOLON else 0
    if after_word or (code != _BACKTICK and code != _DOLLAR):
        return 0
    if following == code:
        fence = 2 if code == _DOLLAR else 3
        return _fenced_end(codes, start, last, fence) if codes[start + fence - 1] == code else 0
    end = _find(codes, as_int(code), start + 2, limit)
    if not end or before == code:
        return 0
    after = entry_at(codes, entries, end) if end < last else 0
    if code == _DOLLAR:  # prices are not formulas
        is_tight = following > 32 and codes[end - 2] > 32 and not is_digit(following)
        return end if is_tight and (end == last or not is_digit(codes[end])) else 0
    return 0 if after >> SCRIPT_SHIFT == LATIN else end
