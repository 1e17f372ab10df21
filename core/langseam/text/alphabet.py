"""What each code point is to the tokeniser.

The tables are built once, by the trainer, and travel in the profile file. So text is read the same
way in training and in use, whichever version of Unicode the running Python has.
"""

import unicodedata
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

LAST_CODE = 0x323FF  # higher code points are looked up as this one, a plain symbol
LONGEST = 40  # letters of a word that are looked at

# An entry's top byte is its script. The first ids are fixed; the rest follow in alphabetical order.
SCRIPT_SHIFT = 24
FIXED_SCRIPTS = ("", "Zinh", "Latn", "Cyrl", "Hani", "Thai", "Laoo", "Khmr", "Mymr")
_, INHERITED, LATIN, CYRILLIC, HAN, _, _, _, LAST_UNSPACED = range(len(FIXED_SCRIPTS))
FIRST_MARK = INHERITED << SCRIPT_SHIFT
FIRST_LETTER = LATIN << SCRIPT_SHIFT

# A letter or mark holds its folded form, which is 0 for one that is passed over.
FOLDED = (1 << 18) - 1
EXPANDS = 1 << 18  # the folded form is a row of `expansions`
COMPOSES = 1 << 19  # it may merge with the letter before
UPPER = 1 << 20
HAS_TWIN = 1 << 21  # it looks the same in Latin and Cyrillic
KANA = 1 << 22

# Anything else holds its ASCII form, if it has one, and says what it does between words.
ASCII = 127
SPACE, LINE, STOP, PAUSE, BREAK, QUOTE, OPENS, JOINS, DIGIT, SUSPECT, HASH = (
    1 << bit for bit in range(7, 18)
)

_PASSED_OVER = (
    r"[\p{Default_Ignorable_Code_Point}\p{Cc}\u0640\u0670\u064b-\u0652\u06d6-\u06ed]|(?=\p{Mn})\p{Hebrew}"
)
_ROLES = (
    (r"\p{White_Space}", SPACE),
    (r"[\n\r\v\f\x85\u2028\u2029]", LINE),
    (r"[\p{Sentence_Terminal}…།។]", STOP),
    (r"[:;/|\t—–―؛¿¡•]", BREAK),
    (r"[\p{Quotation_Mark}\p{Ps}\p{Pe}]", QUOTE),
    (r"[\p{Quotation_Mark}\p{Ps}¿¡#*_]", OPENS),
    (r"['’‘ʼʻ`´\-‐‑·་׳״]", JOINS),
    (r"\p{N}", DIGIT),
    (r"[0-9@\\_=/.:(\[{}<>$`;&+\-]", SUSPECT),
    (r"#", HASH),
)
# Letters that writers use, or once used, for one another.
_SAME = {"ş": "ș", "ţ": "ț", "i̇": "i", "ѣ": "е", "ѳ": "ф", "ѵ": "и"}
# The last four are typed for stressed Cyrillic vowels.
TWINS = ("aceijopsxykmthbăĕçÿæëïəáéóý", "асеіјорѕхукмтнвӑӗҫӳӕёїәаеоу")


class Alphabet(NamedTuple):
    entries: NDArray[np.uint32]
    expansions: NDArray[np.uint32]  # up to four entries a row, padded with 0
    compositions: NDArray[np.int64]  # rising: first letter, second letter and their merger, 18 bits each
    twins: NDArray[np.uint32]  # Latin letters in one row, the Cyrillic ones that look the same in the other


class AlphabetTables(Protocol):
    """What holds the alphabet's tables for a kernel: an `Alphabet`, or the `ProfileModel` record."""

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
    return _SAME.get(folded, folded)


def _compositions() -> dict[tuple[int, int], int]:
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
    """The tables, and the ISO 15924 code of each script id."""
    import regex
    from fontTools.unicodedata import script as script_of

    def script(letter: str) -> str:
        code = script_of(letter)
        return "Hani" if code in ("Hira", "Kana", "Bopo") or letter == "ー" else code

    passed_over = regex.compile(_PASSED_OVER)
    roles = [(regex.compile(pattern), role) for pattern, role in _ROLES]
    pairs = _compositions()
    seconds = {second for _, second in pairs}
    found = {script(chr(code)) for code in range(LAST_CODE) if chr(code).isalpha()}
    scripts = [*FIXED_SCRIPTS, *sorted(found - {*FIXED_SCRIPTS, "Zyyy"})]
    expansions: list[list[int]] = []

    def spelt(letter: str) -> int:
        return 0 if passed_over.match(letter) else ord(letter) | COMPOSES * (ord(letter) in seconds)

    def between_words(character: str) -> int:
        plain = unicodedata.normalize("NFKC", character)
        if len(plain) == 1 and plain.isascii() and not plain.isalpha():
            character = plain
        role = sum(role for pattern, role in roles if pattern.match(character))
        return (role or PAUSE) | (ord(character) if character.isascii() else 0)

    def entry(character: str) -> int:
        if passed_over.match(character) and character not in "\t\n\r\v\f\x85":
            return FIRST_MARK
        folded = _fold(character).replace(" ", "")
        is_letter = character.isalpha() and character not in "ʼʻªº"
        if not is_letter and unicodedata.category(character)[0] != "M":
            return between_words(character)
        code = script(folded[0])
        value = spelt(folded[0])
        if len(folded) > 1:
            value = len(expansions) | EXPANDS
            expansions.append([*map(spelt, folded), 0, 0][:4])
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
