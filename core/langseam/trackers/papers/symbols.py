"""Turns text into a stream of symbols: lower-case letters, combining marks, and a separator for each gap."""

import unicodedata
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.runtime.jit import inner, lean_kernel
from langseam.text.codes import Codes
from langseam.text.lines import CR, LF
from langseam.text.sentences import possible_ends

SEPARATOR = 0
# The largest unit of text that starts at a symbol. A WRAPPED_LINE starts no sentence.
NOTHING, LETTER, WORD, WRAPPED_LINE, SENTENCE, PARAGRAPH = range(6)
AFTER_LATIN = 0x370  # the Latin letters and their accents end here, but for one later block
NO_LETTERS = np.empty(0, np.int64)
GROUPS = ("a e i o u", "other a–z", "accents", "other scripts", "word gaps")

# An entry of _ENTRIES is one of these kinds of gap, or a letter's 16-bit code, or a mark's code plus _MARK.
# A letter that was a capital also has _CAPITAL.
_JOINER, _SPACE, _LINE = range(1, 4)
_MARK, _CAPITAL = 1 << 16, 1 << 17
_IDEOGRAPH_BINS = 16  # each ideograph is too rare to count alone
# Up to four entries a code point, since letters are split from their accents. Filled as they are met.
_ENTRIES = np.zeros((0x110000, 4), np.uint32)


class Symbols(NamedTuple):
    """A text as symbols. The first four arrays have an entry for each symbol in the text."""

    stream: NDArray[np.int64]  # 0 is the separator, and the others are numbered as they first appear
    offsets: NDArray[np.int64]  # in the code points that were read
    starts: NDArray[np.uint8]  # from NOTHING to PARAGRAPH
    in_name: NDArray[np.bool_]  # whether its word has a capital, though it starts no sentence or line
    alphabet: int  # the number of different symbols
    numbers: NDArray[np.uint16]  # the symbol for each 16-bit letter code, or 0 if it does not occur

    @property
    def background(self) -> NDArray[np.float64]:
        """The smoothed relative frequency of each symbol in this text."""
        return (np.bincount(self.stream, minlength=self.alphabet) + 0.5) / (
            len(self.stream) + self.alphabet / 2
        )

    @property
    def groups(self) -> NDArray[np.int64]:
        """The stream, with each symbol replaced by the index of its group in `GROUPS`."""
        group = np.full(self.alphabet, GROUPS.index("other scripts"))
        group[self.numbers[:AFTER_LATIN]] = GROUPS.index("accents")  # with the Latin letters beyond ASCII
        group[self.numbers[:0x80]] = GROUPS.index("other a–z")
        group[self.numbers[list(b"aeiou")]] = GROUPS.index("a e i o u")
        group[SEPARATOR] = GROUPS.index("word gaps")
        return group[self.stream]

    @property
    def letters(self) -> NDArray[np.int64]:
        """The letter code of each symbol but the separator, in the order of their numbers."""
        codes = np.flatnonzero(self.numbers > 0)
        return codes[np.argsort(self.numbers[codes])]

    @property
    def labels(self) -> list[str]:
        """The text that shows each symbol of the alphabet. An accent is shown on a dotted circle."""
        labels = ["␣"] * self.alphabet
        for code in np.flatnonzero(self.numbers).tolist():
            category = unicodedata.category(chr(code))[0]
            labels[self.numbers[code]] = {"L": chr(code), "M": f"◌{chr(code)}"}.get(category, "?")
        return labels

    def fold(self, size: int) -> "Symbols":
        """Returns the text with at most `size` different symbols, by taking their numbers modulo `size`."""
        return self if self.alphabet <= size else self._replace(stream=self.stream % size, alphabet=size)


def _entry(character: str) -> int:
    """Returns the entry of `_ENTRIES` for a character that is already lower-cased and decomposed."""
    code, category = ord(character), unicodedata.category(character)
    if category[0] in "LM":
        if unicodedata.name(character, "").startswith("CJK"):
            return ord("一") + code % _IDEOGRAPH_BINS
        continues = category[0] == "M" or 0x1160 <= code <= 0x11FF  # the later parts of a Hangul syllable
        return (code if code < _MARK else 0xD800 + code % 0x2000) + _MARK * continues  # among the surrogates
    if character in "\n\r\u2028\u2029":
        return _LINE
    return _JOINER if character in "'’-." or category in ("Cf", "Nd") else _SPACE


@inner
def is_latin(code: int) -> bool:
    """Returns whether the letter with the code point `code` is Latin."""
    return code < AFTER_LATIN or 0x1E00 <= code < 0x1F00


@lean_kernel
def _read_symbols(codes: Codes, entries: NDArray[np.uint32], out: Symbols) -> tuple[int, int]:
    """Fills the arrays of `out`, and adds to its alphabet. Returns the sizes of the two.

    It knows no sentence ends. So it sets `in_name` only at a word's first letter, for any capital.
    """
    count, alphabet, between, line_ends = 0, out.alphabet, NOTHING, 0
    latin = False
    for offset in range(len(codes)):
        for part in range(4):
            entry = entries[codes[offset], part]
            if entry == 0:
                break
            if entry <= _LINE:
                if count and between == NOTHING:
                    out.stream[count], out.offsets[count], out.starts[count] = SEPARATOR, offset, NOTHING
                    count += 1
                between = max(between, LETTER if entry == _JOINER else WORD)
                line_ends += entry == _LINE and not (
                    offset and codes[offset - 1] == CR and codes[offset] == LF
                )
                continue
            letter = entry % _MARK
            if out.numbers[letter] == 0:
                out.numbers[letter] = alphabet
                alphabet += 1
            start = NOTHING
            if not entry & _MARK and part == 0:
                start = max(between, LETTER if latin == is_latin(codes[offset]) else WORD)
                if line_ends:
                    start = PARAGRAPH if line_ends > 1 else WRAPPED_LINE
                latin = is_latin(codes[offset])
            out.stream[count], out.offsets[count], out.starts[count] = out.numbers[letter], offset, start
            out.in_name[count] = count and start == WORD and entry & _CAPITAL
            count += 1
            between, line_ends = NOTHING, 0
    return count, alphabet


def _look_up(codes: Codes) -> NDArray[np.uint32]:
    """Returns the first entry of each code point, after adding those that are new to `_ENTRIES`."""
    firsts = _ENTRIES.ravel().take(4 * codes)
    if firsts.all():
        return firsts
    for code in set(codes[firsts == 0].tolist()):
        parts = [_entry(part) for part in unicodedata.normalize("NFD", chr(code).lower())]
        parts[0] |= _CAPITAL if parts[0] > _LINE and chr(code).istitle() else 0
        _ENTRIES[code, : len(parts)] = parts
    return _look_up(codes)


def letter_offsets(codes: Codes) -> NDArray[np.int64]:
    """Returns the offsets of the letters in `codes`, without their combining marks."""
    firsts = _look_up(codes)
    return np.flatnonzero((firsts > _LINE) & (firsts & _MARK == 0))


@lean_kernel
def _mark_sentences_and_names(text: Symbols, ends: NDArray[np.int64]) -> None:
    """Sets `starts` at the first letter after each of the sorted `ends`, and extends `in_name` over words."""
    passed, in_name = 0, False
    for index in range(len(text.stream)):
        if text.starts[index] != NOTHING:
            while passed < len(ends) and ends[passed] <= text.offsets[index]:
                passed += 1
                text.starts[index] = max(text.starts[index], SENTENCE)
            if text.starts[index] >= WORD:
                in_name = text.starts[index] == WORD and text.in_name[index]
        text.in_name[index] = in_name


def symbols(codes: Codes, letters: NDArray[np.int64] = NO_LETTERS) -> Symbols:
    """Returns the symbols of the text whose code points are `codes`.

    The `letters` of an earlier part of the text keep their numbers.
    """
    _look_up(codes)
    most = 4 * len(codes)
    stream, offsets = np.empty(most, np.int64), np.empty(most, np.int64)
    starts, in_name = np.empty(most, np.uint8), np.empty(most, np.bool_)
    numbers = np.zeros(_MARK, np.uint16)
    numbers[letters] = np.arange(1, len(letters) + 1)
    room = Symbols(stream, offsets, starts, in_name, len(letters) + 1, numbers)
    count, alphabet = _read_symbols(codes, _ENTRIES, room)
    text = Symbols(stream[:count], offsets[:count], starts[:count], in_name[:count], alphabet, numbers)
    # An end after the last word starts nothing, and most short posts have no other.
    last_word_end = offsets[count - 1] + (stream[count - 1] != SEPARATOR) if count else 0
    _mark_sentences_and_names(text, np.sort(possible_ends(codes[:last_word_end])))
    return text
