"""The tracker's first stage: cuts a text into words, and gives each its gap and role."""

import numpy as np
from numpy.typing import NDArray

from langseam.boundaries import EMPHASIS, RECORD
from langseam.runtime.jit import as_int, kernel
from langseam.runtime.structs import Bool, Int32, KernelStruct, dtype_of
from langseam.text.alphabet import BREAK, CYRILLIC, LINE, QUOTE, AlphabetTables
from langseam.text.codes import Codes
from langseam.text.context import HASHTAG, fix_homoglyph_words, read_emphasised_roles, read_gaps, read_roles
from langseam.text.list_markers import drop_enumerators
from langseam.text.non_prose import drop_code_lines, drop_speakers
from langseam.text.spelled_out import join_spelled_out
from langseam.text.symbols import drop_symbols
from langseam.text.words import EMPHASIS_EDGE, HOLDS_CODE, HOLDS_HANDLE, TRUE_LINE, WORD, Words, find_words


class TextRecord(KernelStruct):
    """The text from one record's boundary to the next, such as a post. A plain text is a single one."""

    start: Int32  # in code points
    end: Int32
    first: Int32  # the index of its first word
    last: Int32  # the index after its last word
    trailing: Int32  # the flags of the characters after its last word, as in `Word.between`
    tags: Int32  # how many handles and hashtags it has
    is_record: Bool  # whether a record's boundary lies at its start


TEXT = dtype_of(TextRecord, align=True)
Texts = NDArray[np.void]


@kernel
def read_words(
    codes: Codes,
    start: int,
    end: int,
    offsets: NDArray[np.int64],
    kinds: NDArray[np.uint8],
    alphabet: AlphabetTables,
) -> tuple[Words, Texts]:
    """Returns the words of `codes[start:end]`, and a `TextRecord` for each record in that range.

    Links, markup, lines of code, speakers' names, chords, emoticons and list numbers yield no words.

    Args:
        codes: The text. The characters around the range are read as context.
        start: The offset at which to start.
        end: The offset at which to stop.
        offsets: The sorted offsets of the file's own boundaries: its records, paragraphs and emphasis.
        kinds: The kind of each of those boundaries.
        alphabet: The tables that classify characters.
    """
    words, texts = np.empty(end - start + 1, WORD), np.empty(len(offsets) + 1, TEXT)
    total = count = boundary = 0
    while start < end:
        text = texts[count]
        text.start, text.first, text.is_record, text.tags = start, total, False, 0
        while boundary < len(offsets) and offsets[boundary] <= start:
            text.is_record |= offsets[boundary] == start and kinds[boundary] == RECORD
            boundary += 1
        following = boundary
        while following < len(offsets) and offsets[following] < end and kinds[following] != RECORD:
            following += 1
        text.end = stop = min(offsets[following], end) if following < len(offsets) else end

        own = words[total:]
        size = find_words(codes, start, stop, alphabet.entries, own)
        index = 0
        for each in range(boundary, following):
            while index < size and own[index].start < offsets[each]:
                index += 1
            own[index].between |= QUOTE | EMPHASIS_EDGE if kinds[each] == EMPHASIS else LINE | TRUE_LINE
        flags, has_cyrillic = own[size].between, False
        for index in range(size):
            flags, has_cyrillic = flags | own[index].between, has_cyrillic | (own[index].script == CYRILLIC)
        if has_cyrillic:
            fix_homoglyph_words(codes, alphabet.entries, own, size)
        if flags & HOLDS_CODE:
            size = drop_code_lines(codes, own, size)
        if flags & BREAK:
            size = drop_speakers(codes, own, size)
        size = drop_symbols(codes, alphabet.entries, own, size)
        size = join_spelled_out(codes, alphabet.entries, own, size)
        size = drop_enumerators(codes, alphabet.entries, own, size)
        text.trailing = own[size].between
        read_gaps(codes, own, size)
        read_roles(codes, alphabet.entries, own, size)
        if flags & EMPHASIS_EDGE:
            read_emphasised_roles(own, size)
        for index in range(size):
            text.tags += (own[index].between & HOLDS_HANDLE != 0) + (own[index].role == HASHTAG)
        total += size
        text.last, start, count = total, as_int(stop), count + 1
    return words[:total], texts[:count]
