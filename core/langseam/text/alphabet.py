"""The alphabet: tables that give each code point's script, case-folded form and role as punctuation.

The tables are built once, with the profiles, and are stored in the profile file. So text is read the same way
in training and in use, whichever version of Unicode the running Python has.
"""

import unicodedata
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from langseam.text.sentences import STOPS
from langseam.text.unspaced import UNSPACED_SCRIPTS

LAST_CODE = 0x323FF  # higher code points are looked up as this one, a plain symbol
LONGEST = 40  # only so many of a word's letters are scored

# An entry's top byte is its script. The first ids are fixed; the rest follow in alphabetical order.
SCRIPT_SHIFT = 24
FIXED_SCRIPTS = ("", "Zinh", "Latn", "Cyrl", *UNSPACED_SCRIPTS)
INHERITED, LATIN, CYRILLIC, HAN = map(FIXED_SCRIPTS.index, ("Zinh", "Latn", "Cyrl", "Hani"))
LAST_UNSPACED = len(FIXED_SCRIPTS) - 1
# So entries sort by class: first what is no letter, then combining marks, then letters.
FIRST_MARK = INHERITED << SCRIPT_SHIFT
FIRST_LETTER = LATIN << SCRIPT_SHIFT

# The entry of a letter or mark holds its case-folded code point (0 if it is ignored), and these flags.
FOLDED = (1 << 18) - 1
EXPANDS = 1 << 18  # the folded form is a row of `expansions`
COMPOSES = 1 << 19  # it may compose with the letter before, as a combining accent does
UPPER = 1 << 20
HAS_TWIN = 1 << 21  # it is one of a pair of Latin and Cyrillic homoglyphs
KANA = 1 << 22

# Any other entry holds the character's ASCII form, if it has one, and flags for what it does between words.
ASCII = 127
SPACE, LINE, STOP, PAUSE, BREAK, QUOTE, OPENS, JOINS, DIGIT, SUSPECT, HASH = (
    1 << bit for bit in range(7, 18)
)

# U+FFFD stands for a letter that was lost in decoding, so it does not end a word.
_IGNORED = (
    r"[\p{Default_Ignorable_Code_Point}\p{Cc}\u0640\u0670\u064b-\u0652\u06d6-\u06ed\ufffd]"
    r"|(?=\p{Mn})\p{Hebrew}"
)
# A character that matches none of these, such as a comma, is a PAUSE.
_FLAG_PATTERNS = (
    (r"\p{White_Space}", SPACE),
    (r"[\n\r\v\f\x85\u2028\u2029]", LINE),
    (f"[{STOPS}]", STOP),
    (r"[:;/|\t—–―؛¿¡•]", BREAK),
    (r"[\p{Quotation_Mark}\p{Ps}\p{Pe}]", QUOTE),
    (r"[\p{Quotation_Mark}\p{Ps}¿¡#*_]", OPENS),  # may stand before a sentence's first word
    (r"['’‘ʼʻ`´\-‐‑·་׳״]", JOINS),  # may stand within a word
    (r"\p{N}", DIGIT),
    (r"[0-9@\\_=/.:(\[{}<>$%`;&+\-]", SUSPECT),  # may be part of a link, code or markup
    (r"#", HASH),
)
# Letters that writers use, or once used, for one another.
_VARIANTS = {"ş": "ș", "ţ": "ț", "i̇": "i", "ѣ": "е", "ѳ": "ф", "ѵ": "и"}
_VARIANTS |= zip("ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡʏᴢ", "abcdefghijklmnopqrstuvwyz", strict=True)  # small capitals
# Latin letters and their Cyrillic homoglyphs. The last four are typed for stressed Cyrillic vowels.
TWINS = ("aceijopsxykmthbăĕçÿæëïəáéóý", "асеіјорѕхукмтнвӑӗҫӳӕёїәаеоу")


class Alphabet(NamedTuple):
    """The tables that classify, case-fold and compose characters."""

    entries: NDArray[np.uint32]  # by code point
    expansions: NDArray[np.uint32]  # a row for each letter that folds to several (ß to ss), padded with 0
    compositions: NDArray[np.int64]  # sorted; a letter, a second and what they compose, 18 bits each
    twins: NDArray[np.uint32]  # Latin letters in one row, the Cyrillic ones that look the same in the other


class AlphabetTables(Protocol):
    """Anything that holds the alphabet's tables: an `Alphabet`, or the `ProfileModel` record."""

    @property
    def entries(self) -> NDArray[np.uint32]: ...
    @property
    def expansions(self) -> NDArray[np.uint32]: ...
    @property
    def compositions(self) -> NDArray[np.int64]: ...
    @property
    def twins(self) -> NDArray[np.uint32]: ...


def _fold(text: str) -> str:
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    return _VARIANTS.get(folded, folded)


def _compositions() -> dict[tuple[int, int], int]:
    """Maps each pair of folded code points that Unicode composes to the folded result."""
    pairs = {(ord("i"), 0x307): ord("i")}
    for code in range(LAST_CODE):
        letter = chr(code)
        parts = unicodedata.normalize("NFD", letter)
        if len(parts) > 1 and letter.lower() == letter == unicodedata.normalize("NFC", letter):
            first, merged = _fold(parts[:-1]), _fold(letter)
            if len(first) == len(merged) == 1:
                pairs[ord(first), ord(parts[-1])] = ord(merged)
    return pairs


def build_alphabet() -> tuple[Alphabet, list[str]]:
    """Builds the tables from Unicode's data. Returns them and the ISO 15924 code of each script id."""
    import regex
    from fontTools.unicodedata import script as script_of

    def script(letter: str) -> str:
        code = script_of(letter)
        return "Hani" if code in ("Hira", "Kana", "Bopo") or letter == "ー" else code

    ignored = regex.compile(_IGNORED)
    patterns = [(regex.compile(pattern), flag) for pattern, flag in _FLAG_PATTERNS]
    pairs = _compositions()
    seconds = {second for _, second in pairs}
    found = {script(chr(code)) for code in range(LAST_CODE) if chr(code).isalpha()}
    scripts = [*FIXED_SCRIPTS, *sorted(found - {*FIXED_SCRIPTS, "Zyyy"})]
    expansions: list[list[int]] = []

    def letter_value(letter: str) -> int:
        return 0 if ignored.match(letter) else ord(letter) | COMPOSES * (ord(letter) in seconds)

    def non_letter_entry(character: str) -> int:
        plain = unicodedata.normalize("NFKC", character)
        if len(plain) == 1 and plain.isascii() and not plain.isalpha():
            character = plain
        flags = sum(flag for pattern, flag in patterns if pattern.match(character))
        return (flags or PAUSE) | (ord(character) if character.isascii() else 0)

    def entry(character: str) -> int:
        if ignored.match(character) and character not in "\t\n\r\v\f\x85":
            return FIRST_MARK
        folded = _fold(character).replace(" ", "")
        is_letter = character.isalpha() and character not in "ʼʻªº"
        if not is_letter and unicodedata.category(character)[0] != "M":
            return non_letter_entry(character)
        code = script(folded[0])
        value = letter_value(folded[0])
        if len(folded) > 1:
            value = len(expansions) | EXPANDS
            expansions.append([*map(letter_value, folded), 0, 0][:4])
        value |= HAS_TWIN * (folded in [*"".join(TWINS)])
        value |= KANA * (code == "Hani" and script_of(folded[0]) not in ("Hani", "Bopo"))
        script_id = scripts.index(code) if code in scripts else INHERITED
        return script_id << SCRIPT_SHIFT | value | UPPER * (character.isupper() or character.istitle())

    entries = np.array([entry(chr(code)) for code in range(LAST_CODE + 1)], np.uint32)
    compositions = sorted(first << 36 | second << 18 | merged for (first, second), merged in pairs.items())
    twins = np.array([[*map(ord, letters)] for letters in TWINS], np.uint32)
    return Alphabet(
        entries, np.array(expansions, np.uint32), np.array(compositions, np.int64), twins
    ), scripts
