"""Proofing languages, by which Word and LibreOffice choose a spelling dictionary.

Every run of text has three of them, one for each script family: Western, East Asian and complex (such as
Arabic, Hebrew, Thai and the Indic scripts). A character's script decides which one applies to it.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache

import langcodes
from langcodes.data_dicts import LIKELY_SUBTAGS

from langseam.formats.documents.direction import direction_of
from langseam.formats.parts import Declared, TextBuilder
from langseam.profiles.names import core_language

WESTERN, EAST_ASIAN, COMPLEX = range(3)

_EAST_ASIAN_SCRIPTS = {"Hans", "Hant", "Hani", "Jpan", "Kore", "Yiii"}
_COMPLEX_SCRIPTS = {
    "Beng", "Deva", "Gujr", "Guru", "Khmr", "Knda", "Laoo", "Mlym", "Mymr", "Orya", "Sinh", "Taml", "Telu",
    "Thai", "Tibt",
}  # fmt: skip
_EAST_ASIAN = "\u1100-\u11ff\u2e80-\ua4cf\uac00-\ud7ff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_COMPLEX = "\u0590-\u109f\u1780-\u17ff\ufb1d-\ufdff\ufe70-\ufefc"
# A run of East Asian (group 1) or complex script (group 2), with the spaces, digits and stops after it.
_NOT_WESTERN = re.compile(
    rf"([{_EAST_ASIAN}](?:[{_EAST_ASIAN}\d]|[^\w{_COMPLEX}])*)|([{_COMPLEX}](?:[{_COMPLEX}\d]|[^\w{_EAST_ASIAN}])*)"
)
# Where Windows (in its specification MS-LCID) has another name than the tag with its likeliest region.
_WINDOWS_TAGS = {
    "az": "az-Latn-AZ", "bs": "bs-Latn-BA", "ckb": "ku-Arab-IQ", "ff": "ff-Latn-SN", "gsw": "gsw-FR",
    "ha": "ha-Latn-NG", "iu": "iu-Cans-CA", "kr": "kr-Latn-NG", "ks": "ks-Arab", "pap": "pap-029",
    "qu": "quz-PE", "quc": "quc-Latn-GT", "sd": "sd-Arab-PK", "sr": "sr-Cyrl-RS", "sw": "sw-KE",
    "tg": "tg-Cyrl-TJ", "tl": "fil-PH", "uz": "uz-Latn-UZ", "yi": "yi-001", "zh-Hant": "zh-TW",
}  # fmt: skip


def windows_tag(tag: str) -> str:
    """Returns the name that Windows, and so Word, has for the language `tag`."""
    return _WINDOWS_TAGS.get(tag) or with_region(tag)


def from_windows(tag: str) -> str:
    """Returns the usual tag for Windows's `tag`.

    Only one needs changing: Windows calls Central Kurdish by the code that others keep for Northern Kurdish.
    """
    return "ckb" if tag == _WINDOWS_TAGS["ckb"] else tag


def with_region(tag: str) -> str:
    """Returns `tag` with its likeliest region added if it has none, since dictionaries go by region."""
    region = _script_and_region(tag)[1]
    return f"{tag}-{region}" if region.isalpha() and region not in ("ZZ", *tag.split("-")) else tag


def script_family(tag: str) -> int:
    """Returns WESTERN, EAST_ASIAN or COMPLEX, by the likeliest script of the language `tag`."""
    script = _script_and_region(tag)[0]
    if script in _EAST_ASIAN_SCRIPTS:
        return EAST_ASIAN
    return COMPLEX if script in _COMPLEX_SCRIPTS or direction_of(tag) == "rtl" else WESTERN


@lru_cache(maxsize=1024)
def _script_and_region(tag: str) -> tuple[str, str]:
    # langcodes would place any language that it does not know in the United States.
    if tag.split("-")[0] not in LIKELY_SUBTAGS or not langcodes.tag_is_valid(tag):
        return "", ""
    likeliest = langcodes.Language.get(tag).maximize()
    return likeliest.script or "", likeliest.territory or ""


def split_by_script_family(text: str) -> Iterator[tuple[str, int]]:
    """Yields `text` in pieces, each with its script family."""
    position = 0
    if not text.isascii():
        for found in _NOT_WESTERN.finditer(text):
            if found.start() > position:
                yield text[position : found.start()], WESTERN
            yield found[0], EAST_ASIAN if found[1] else COMPLEX
            position = found.end()
    if position < len(text):
        yield text[position:], WESTERN


def is_written_in(tag: str, text: str) -> bool:
    """Whether `text` has a letter in the script family of the language `tag`.

    A proofing language applies only to its own family, so Japanese has no effect on a name in Latin letters.
    """
    return any(
        each == script_family(tag) and any(map(str.isalpha, piece))
        for piece, each in split_by_script_family(text)
    )


def declared_languages(builder: TextBuilder) -> Declared:
    """Returns the languages that a document declares, from the proofing languages recorded in `builder`.

    All of its text has a language, so the commonest counts as the background and the others as marks.
    """
    sizes: Counter[str] = Counter()
    for start, end, language in builder.marks:
        sizes[language] += end - start
    background = max(sizes, key=sizes.__getitem__, default="")
    return Declared(
        tuple(mark for mark in builder.marks if mark.language not in (background, "")), background
    )


def is_authors_choice(language: str, usual: Iterable[str]) -> bool:
    """Whether the author chose `language` for a passage on purpose.

    `usual` has the document's default and main languages, which text gets merely by being typed.
    """
    return bool(language) and all(not tag or core_language(tag) != core_language(language) for tag in usual)
