"""Adds informal and unaccented spellings of a language's words, which its training text mostly lacks."""

import re
import unicodedata
from functools import cache
from itertools import islice

_UNACCENTED = 0.04  # the share of text that is typed without its diacritics
_BARE_LETTERS = {"ı": "i", "ł": "l", "đ": "d", "ø": "o", "ħ": "h", "ə": "e", "ɛ": "e", "ɔ": "o", "ё": "е"}
_RESPELT_WORDS = 20_000  # the rules apply to so many of the commonest words

# The share of text that is typed this way, and regex substitutions to apply to words joined by spaces.
SpellingRule = tuple[float, tuple[tuple[str, str], ...]]
_CONSONANT = "[b-df-hj-np-tv-z2-9]"
_SOUTH_ASIAN: tuple[SpellingRule, ...] = (
    (0.12, ((f"(?<={_CONSONANT})a(?={_CONSONANT})", ""),)),  # kar, kr
    (0.04, ((rf"(?<={_CONSONANT})[aeiou]+(?!\b)", ""),)),  # bahut, bht
    (0.15, (("aa", "a"), ("ee", "i"), ("oo", "u"))),
    (0.06, ((rf"\b({_CONSONANT}*)a(?={_CONSONANT})", r"\1aa"),)),
    (0.04, ((r"([aiou])\b", r"\1\1"),)),
    (0.04, ((f"(?<={_CONSONANT})i(?={_CONSONANT})", "ee"), (f"(?<={_CONSONANT})u(?={_CONSONANT})", "oo"))),
    (0.08, (("v", "w"),)),
    (0.05, (("w", "v"), ("ph", "f"), ("chh", "ch"))),
)
_DRAVIDIAN: tuple[SpellingRule, ...] = ((0.12, (("th", "t"), ("dh", "d"))), (0.08, ((r"([a-z])\1", r"\1"),)))
_RULES: dict[str, tuple[SpellingRule, ...]] = {
    **{f"{tag}-Latn": _SOUTH_ASIAN for tag in ("hi", "ur", "bn", "mr", "gu", "pa", "ne", "si")},
    **{f"{tag}-Latn": _SOUTH_ASIAN[2:] + _DRAVIDIAN for tag in ("ta", "te", "ml", "kn")},
    "ar-Latn": (
        (0.25, (("7", "h"), ("9", "k"), ("5", "kh"), ("3", "a"))),
        (0.25, (("ch", "sh"), ("ou", "o"), ("[9q]", "2"))),  # as in Egypt and the Levant
        (0.1, (("i(?=[a-z0-9])", "e"), ("j", "g"))),
        (0.1, (("sh", "ch"), ("(?<!o)[ou](?![ou])", "ou"), ("j", "dj"))),
        (0.08, ((rf"(?<={_CONSONANT})[ae](?={_CONSONANT})", ""),)),
    ),
    "fa-Latn": (
        (0.2, (("aa", "a"), ("oo", "u"), ("ee", "i"))),
        (0.15, ((r"(?<=\w)an\b", "oon"), ("u", "oo"))),
    ),
    "ja-Latn": ((0.15, (("ou|oo", "ō"), ("uu", "ū"))), (0.15, (("ou", "o"), ("uu", "u")))),
    "en": (
        (0.01, ((rf"(?<={_CONSONANT})[aeiou]+(?={_CONSONANT})", ""),)),  # first, frst
        (0.01, ((r"(?<=\w)([a-z])\b", r"\1\1"),)),
        (0.01, ((r"ing\b", "in"), (r"\bwh", "w"), (r"\bth", "d"), ("oo|oul?", "u"), ("ight", "yt"))),
    ),
    # Before 1918. The alphabet already folds the letters that were dropped then.
    "ru": ((0.02, ((r"(?<=[бвгджзклмнпрстфхцчшщ])\b", "ъ"), ("и(?=[аеиоуюяй])", "і"))),),
    # Iraq and the Gulf, and Persian keyboards.
    "ar": ((0.02, (("ق", "گ"),)), (0.01, (("[كج]", "چ"),)), (0.003, (("ف", "ڤ"), ("ب", "پ")))),
}


@cache
def _unaccented() -> dict[int, str]:
    accented = map(chr, [*range(0xC0, 0x400), *range(0x1E00, 0x2000)])
    bare = {letter: unicodedata.normalize("NFD", letter)[0] for letter in accented}
    return str.maketrans(bare | dict.fromkeys(map(chr, range(0x300, 0x370)), "") | _BARE_LETTERS)


def with_respellings(tag: str, shares: dict[str, float]) -> dict[str, float]:
    """Returns the word frequencies `shares`, with other spellings added by the rules for the language `tag`.

    `shares` must list the commonest words first.
    """
    ways = [(_UNACCENTED, " ".join(shares).translate(_unaccented()))]
    for rule_share, substitutions in _RULES.get(tag, ()):
        respelt = " ".join(islice(shares, _RESPELT_WORDS))
        for pattern, replacement in substitutions:
            respelt = re.sub(pattern, replacement, respelt)
        ways.append((rule_share, respelt))
    extended = dict(shares)
    for rule_share, respelt in ways:
        for (word, share), other in zip(shares.items(), respelt.split(" "), strict=False):
            if other and other != word:
                extended[other] = extended.get(other, 0) + rule_share * share
    return extended
