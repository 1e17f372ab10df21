"""The other language identifiers that langseam is compared with, as functions from a text to its spans.

Each has its default settings and all its languages.
"""

from collections.abc import Callable
from functools import cache, partial
from itertools import pairwise

import langcodes
import regex

Spans = list[tuple[int, int, str]]
_SENTENCE_END = regex.compile(r"\p{STerm}+[\p{Pe}\p{Pf}\"']*\s+|[。！？\n]")
_REFUSED = regex.compile(r"[[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}]--[\t\n\r]]", regex.V1)
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_OWN_CODES = {
    "un": "und",
    "xx": "und",
    "hbs": "hr",
    "sh": "hr",
    "cmn": "zh",
    "tgl": "tl",
    "tl": "tl",
    "pbt": "ps",
}


@cache
def _tag(code: str) -> str:
    language = code.partition("-")[0]
    return _OWN_CODES.get(language) or langcodes.standardize_tag(language, macro=True)


def fit_for_cld2(text: str) -> str:
    """Returns `text` with spaces for the control characters and noncharacters, which CLD2 refuses."""
    return _REFUSED.sub(" ", text)


def cld2_chunks(text: str) -> tuple:
    """Returns CLD2's own answer for `text`, whose offsets are in bytes."""
    import pycld2

    return pycld2.detect(text, isPlainText=True, returnVectors=True, bestEffort=True)[3]


def cld2(text: str) -> Spans:
    """Returns CLD2's spans for `text`."""
    text = fit_for_cld2(text)
    raw = text.encode()
    return [
        (*(len(raw[:byte].decode(errors="ignore")) for byte in (offset, offset + size)), _tag(code))
        for offset, size, _, code in cld2_chunks(text)
    ]


@cache
def _heliport_identifier():
    from heliport import Identifier

    return Identifier()


def heliport(text: str) -> Spans:
    """Returns heliport's spans for `text`. It gives one label a call, so each sentence has a call."""
    cuts = sorted({0, len(text), *(found.end() for found in _SENTENCE_END.finditer(text))})
    return [
        (start, end, _tag(_heliport_identifier().identify(text[start:end], ignore_confidence=True)))
        for start, end in pairwise(cuts)
    ]


@cache
def _lingua_detector():
    from lingua import LanguageDetectorBuilder

    return LanguageDetectorBuilder.from_all_languages().with_preloaded_language_models().build()


def lingua(text: str, detector=None) -> Spans:
    """Returns Lingua's spans for `text`, from `detector` or else from one with all its languages."""
    found = (detector or _lingua_detector()).detect_multiple_languages_of(text)
    return [(each.start_index, each.end_index, each.language.iso_code_639_1.name.lower()) for each in found]


def lingua_whole(text: str, detector=None) -> Spans:
    """Returns one span with Lingua's language for all of `text`, if any. `detector` is as for `lingua`."""
    language = (detector or _lingua_detector()).detect_language_of(text)
    return [(0, len(text), language.iso_code_639_1.name.lower())] if language else []


def lingua_told(tags: list[str]) -> tuple[Callable[[str], Spans], ...] | None:
    """Returns two functions that run Lingua among the languages `tags`, or None if it lacks one.

    The first uses Lingua's own spans, and the second calls it once a word.
    """
    from lingua import Language, LanguageDetectorBuilder

    known = {each.iso_code_639_1.name.lower(): each for each in Language.all()}
    if not known.keys() >= {*tags}:
        return None
    detector = LanguageDetectorBuilder.from_languages(*map(known.get, tags)).build()

    def by_word(text: str) -> Spans:
        return [
            (*word.span(), span[2])
            for word in _WORD.finditer(text)
            for span in lingua_whole(word[0], detector)
        ]

    return partial(lingua, detector=detector), by_word


PEERS: dict[str, Callable[[str], Spans]] = {"CLD2": cld2, "heliport": heliport, "Lingua": lingua}
