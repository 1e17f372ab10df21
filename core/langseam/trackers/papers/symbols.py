"""Text as a stream of symbols: its lower-case letters and marks, and one separator for all between them."""

import unicodedata
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from langseam.runtime.jit import inner, lean_kernel
from langseam.text.codes import Codes
from langseam.text.lines import CR, LF

SEPARATOR = 0
# What starts at a symbol.
NOTHING, LETTER, WORD, SENTENCE, PARAGRAPH = range(5)
AFTER_LATIN = 0x370  # the Latin letters and their accents end here, but for one later block
GROUPS = ("a e i o u", "other a–z", "accents", "other scripts", "word gaps")

# An entry is one of these, or a letter's 16-bit code, or that of a mark plus _MARK.
_JOINER, _SPACE, _STOP, _LINE, _END = range(1, 6)
_MARK = 1 << 16
_SMALL_A, _SMALL_Z = b"az"
_IDEOGRAPH_BINS = 16  # each ideograph is too rare to count alone
# Up to four entries a code point, since letters are split from their accents. Filled as they are met.
_ENTRIES = np.zeros((0x110000, 4), np.uint32)


class Symbols(NamedTuple):
    stream: NDArray[np.int64]  # numbered as they first appear
    offsets: NDArray[np.int64]
    starts: NDArray[np.uint8]
    alphabet: int
    numbers: NDArray[np.uint16]  # of each letter's code, or 0

    @property
    def background(self) -> NDArray[np.float64]:
        """How common each symbol is in this text, smoothed."""
        return (np.bincount(self.stream, minlength=self.alphabet) + 0.5) / (
            len(self.stream) + self.alphabet / 2
        )

    @property
    def groups(self) -> NDArray[np.int64]:
        """The stream as indices of GROUPS."""
        group = np.full(self.alphabet, GROUPS.index("other scripts"))
        group[self.numbers[:AFTER_LATIN]] = GROUPS.index("accents")  # with the Latin letters beyond ASCII
        group[self.numbers[:0x80]] = GROUPS.index("other a–z")
        group[self.numbers[list(b"aeiou")]] = GROUPS.index("a e i o u")
        group[SEPARATOR] = GROUPS.index("word gaps")
        return group[self.stream]

    @property
    def labels(self) -> list[str]:
        """How to show each symbol. An accent stands on a dotted circle."""
        labels = ["␣"] * self.alphabet
        for code in np.flatnonzero(self.numbers).tolist():
            category = unicodedata.category(chr(code))[0]
            labels[self.numbers[code]] = {"L": chr(code), "M": f"◌{chr(code)}"}.get(category, "?")
        return labels

    def folded(self, most: int) -> "Symbols":
        """The same with at most `most` symbols: later ones share the numbers of earlier ones."""
        return self if self.alphabet <= most else self._replace(stream=self.stream % most, alphabet=most)


def _entry(character: str) -> int:
    code, category = ord(character), unicodedata.category(character)
    if category[0] in "LM":
        if unicodedata.name(character, "").startswith("CJK"):
            return ord("一") + code % _IDEOGRAPH_BINS
        continues = category[0] == "M" or 0x1160 <= code <= 0x11FF  # the later parts of a Hangul syllable
        return (code if code < _MARK else 0xD800 + code % 0x2000) + _MARK * continues  # no letter lies there
    if character in "\n\r\u2028":
        return _LINE
    if character in "\u2029。！？؟۔।॥։።။។":
        return _END
    if character in ".!?…":
        return _STOP
    return _JOINER if character in "'’-" or category in ("Cf", "Nd") else _SPACE


@inner
def is_latin(code: int) -> bool:
    return code < AFTER_LATIN or 0x1E00 <= code < 0x1F00


@lean_kernel
def _read(codes: Codes, entries: NDArray[np.uint32], out: Symbols) -> tuple[int, int]:
    count, alphabet, between, line_ends = 0, 1, NOTHING, 0
    stopped = latin = False
    for offset in range(len(codes)):
        for part in range(4):
            entry = entries[codes[offset], part]
            if entry == 0:
                break
            if entry <= _END:
                if count and between == NOTHING:
                    out.stream[count], out.offsets[count], out.starts[count] = SEPARATOR, offset, NOTHING
                    count += 1
                gap = entry in (_SPACE, _LINE)
                ends = entry == _END or (stopped and gap)  # not the stop in "3.5" or "e.g"
                between = max(between, SENTENCE if ends else WORD if gap else LETTER)
                stopped = entry == _STOP
                line_ends += entry == _LINE and not (
                    offset and codes[offset - 1] == CR and codes[offset] == LF
                )
                continue
            letter = entry % _MARK
            if out.numbers[letter] == 0:
                out.numbers[letter] = alphabet
                alphabet += 1
            start = NOTHING
            if entry < _MARK and part == 0:
                start = max(between, LETTER if latin == is_latin(codes[offset]) else WORD)
                if line_ends > 1:
                    start = PARAGRAPH
                elif line_ends and not _SMALL_A <= codes[offset] <= _SMALL_Z:  # not a wrapped line
                    start = SENTENCE
                latin = is_latin(codes[offset])
            out.stream[count], out.offsets[count], out.starts[count] = out.numbers[letter], offset, start
            count += 1
            between, stopped, line_ends = NOTHING, False, 0
    return count, alphabet


def _look_up(codes: Codes) -> NDArray[np.uint32]:
    """The first entry of each code point. Those not met before are added to the table."""
    firsts = _ENTRIES.ravel().take(4 * codes)
    if firsts.all():
        return firsts
    for code in set(codes[firsts == 0].tolist()):
        parts = [_entry(part) for part in unicodedata.normalize("NFD", chr(code).lower())]
        _ENTRIES[code, : len(parts)] = parts
    return _look_up(codes)


def letter_offsets(codes: Codes) -> NDArray[np.int64]:
    """Where the letters are, their marks left out."""
    firsts = _look_up(codes)
    return np.flatnonzero((firsts > _END) & (firsts < _MARK))


def symbols(codes: Codes) -> Symbols:
    _look_up(codes)
    room = 4 * len(codes)
    stream, offsets, starts = np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room, np.uint8)
    numbers = np.zeros(_MARK, np.uint16)
    count, alphabet = _read(codes, _ENTRIES, Symbols(stream, offsets, starts, 0, numbers))
    return Symbols(stream[:count], offsets[:count], starts[:count], alphabet, numbers)
