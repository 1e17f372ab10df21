"""Parses CHAT's main tiers into words, and finds their language marks."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from langseam.formats.errors import Unreadable
from langseam.formats.parts import format_time
from langseam.formats.shared.patching import Edit

_STRAY_INDENT = r" ++(?=\*[^:\s]++: ?\t)"  # spaces that were typed before a speaker
TIER_START = rf"(?<![^\r\n])(?:{_STRAY_INDENT})?"
# Any other line that starts with a tab or a space carries on the one before.
TIER_CONTENT = rf":[ \t]*([^\r\n]*+(?>(?:\r\n?|\n)(?!{_STRAY_INDENT})[ \t][^\r\n]*+)*+)"
# CHAT forbids a space in a speaker's name, but some files have one.
SPEAKER = r"[^:\s]++(?:[^:\t\r\n]{1,30}(?=: ?\t))?"
LANGUAGES_HEADER = re.compile(r"(?<![^\r\n])@Languages" + TIER_CONTENT)
# Forms that belong to no language: babbling, invented and family forms, filled pauses, letters, onomatopoeia,
# singing, test words, phonetic spellings, word play and excluded words.
FORM_WITHOUT_LANGUAGE = re.compile(r"@(?:[bcfklopt]|fp|ls|si|u|wp|x)(?![a-z])")

_UTTERANCE = re.compile(rf"{TIER_START}\*({SPEAKER})" + TIER_CONTENT)
_LINKERS = re.compile(r"(?:\+[<^,+\"≈≋]\s+)*")
_PRECODE = re.compile(r"\[- *([^\]\s]+) *\]\s*")
_BULLET = re.compile(r"\x15[^\x15]*?(\d{1,12})_\d+-?\x15")
_ITEM = re.compile(r"\x15[^\x15]*\x15|\[[^\[\]]*\]|([^\s<>\[\]\x15]+)")
_ITEM_OR_ANGLE = re.compile(_ITEM.pattern + "|[<>]")
_SCOPED_MARK = re.compile(r"\[@s(?::([^\]\s]+))?\]")
_CLOSING = re.compile(r"(?:[,.?!;”\"»„‡›〕↑↓⇗↗→↘⇘∞≈≋°∆∇⁎⁇◉☺∬Ϋ∮§▁▔]|[⌉⌋]\d?){1,12}\Z")
_MARK = re.compile(r"@s(?::([^@$]+))?(?=[@$]|\Z)")
_NOT_LETTERS = re.compile(r"↫[^↫]*↫|[⌈⌊⌉⌋]\d?|[^\w'’+\-\u0300-\u1fff\u3099\u309a]|[ˈˌːΫ]")
_NOT_SPEECH = re.compile(r"[^\w&]*[&0]|\+")  # events, fillers, fragments, words left unsaid and terminators
_UNCLEAR = re.compile(r"(?:xxx?|yyy?|www)\b")
_PART_OF_SPEECH = re.compile(r"(?<=.)\$.*")  # as in dog$n
_LETTER_AND_DIGIT = re.compile(r"(?!0|&[={}*])(?=.*[^\W\d_]).*(?<![⌈⌊⌉⌋])\d")


class Word(NamedTuple):
    """One item of an utterance, and its language mark."""

    spoken: str  # empty if the item is not speech
    after: str  # the punctuation that follows it
    mark: tuple[int, int] = (0, 0)  # where its `@s` is within the item, or would go
    language: str | None = None  # what follows `@s:`. It is "" for a bare `@s`, and None for no mark.
    has_form_marker: bool = False  # such as `@n`
    length: int = 0  # of the item, without closing punctuation


class Scope(NamedTuple):
    """A mark on a group of words, as in `<la casa> [@s:spa]`."""

    start: int  # of the group in the file
    end: int
    language: str  # as in `Word`
    removal: list[Edit]  # the edits that take the mark away


class Utterance(NamedTuple):
    """One main tier: a line such as `*CHI:` and what was said, with any lines that continue it."""

    start: int  # in the file
    end: int
    speaker: str
    time: str
    precode: tuple[int, int]  # the range of its language code, such as `[- spa]`, or where one would go
    language: str | None  # what the precode says
    words: list[Word]
    starts: list[int]  # of each word in the file
    scopes: list[Scope]  # inner ones first


def listed_languages(text: str) -> tuple[str, ...]:
    """Returns the codes in the `@Languages` header of the transcript `text`, the main one first."""
    header = LANGUAGES_HEADER.search(text)
    return tuple(re.findall(r"[^\s,]+", header[1])) if header else ()


def utterances(text: str) -> Iterator[Utterance]:
    """Yields the utterances of the transcript `text` that have a spoken word."""
    if not _UTTERANCE.search(text) and "@Begin" not in text:
        raise Unreadable("it is not a CHAT transcript: no line starts with a speaker, such as *CHI:")
    for tier in _UTTERANCE.finditer(text):
        start, end = tier.span(2)
        linkers = _LINKERS.match(text, start, end)
        start = linkers.end() if linkers else start
        precode, bullet = _PRECODE.search(text, start, end), _BULLET.search(text, start, end)
        words, starts = _words(text, start, end)
        if words:
            time = format_time(int(bullet[1])) if bullet else ""
            place, language = (precode.span(), precode[1]) if precode else ((start, start), None)
            scopes = _scopes(text, start, end) if "[@s" in tier[2] else []
            yield Utterance(tier.start(), end, tier[1], time, place, language, words, starts, scopes)


def marked_languages(utterance: Utterance, listed: tuple[str, ...]) -> list[str | None]:
    """Returns the language of each word of `utterance`, by its own mark or its group's, or else None.

    `listed` has the header's languages, which say what a bare `@s` means.
    """
    marks = [word.language for word in utterance.words]
    for scope in utterance.scopes:
        for index in words_within(scope, utterance):
            if marks[index] is None:
                marks[index] = scope.language
    if "" not in marks:
        return marks
    return [other_language(utterance, listed) if mark == "" else mark for mark in marks]


def other_language(utterance: Utterance, listed: tuple[str, ...]) -> str:
    """Returns what a bare `@s` means in `utterance`, or "" if that is undefined.

    It is whichever of the first two `listed` languages the utterance is not in.
    """
    if len(listed) < 2 or utterance.language not in (None, *listed[:2]):
        return ""
    return listed[0] if utterance.language == listed[1] else listed[1]


def words_within(scope: Scope, utterance: Utterance) -> range:
    """Returns the indices of the words of `utterance` that `scope` covers."""
    return range(bisect_left(utterance.starts, scope.start), bisect_left(utterance.starts, scope.end))


def unmarkable_digits(text: str, utterance: Utterance) -> list[int]:
    """Returns the offsets in `text` of the items of `utterance` that have a digit and take no `@s`.

    The filler `&-aa3` is one.
    """
    pairs = zip(utterance.words, utterance.starts, strict=True)
    markable = {start for word, start in pairs if not word.has_form_marker}
    return [
        found.start()
        for found in _ITEM.finditer(text, utterance.precode[1], utterance.end)
        if found.start() not in markable and (found[1] or found[0].startswith("[:"))
        if any(_LETTER_AND_DIGIT.match(item) and not _MARK.search(item) for item in found[0].split())
    ]


def _words(text: str, start: int, end: int) -> tuple[list[Word], list[int]]:
    words: list[Word] = []
    starts = []
    for found in _ITEM.finditer(text, start, end):
        if not (item := found[1]):
            continue
        if (word := _parse_word(item)).spoken:
            words.append(word)
            starts.append(found.start())
        elif word.after and words and not words[-1].after:
            words[-1] = Word(words[-1].spoken, word.after, *words[-1][2:])
    return words, starts


@lru_cache(maxsize=1 << 16)
def _parse_word(item: str) -> Word:
    closing = _CLOSING.search(item)
    word = item[: closing.start()] if closing else item
    after = next((each for each in reversed(item[len(word) :]) if each in ",.?!"), "")
    place = len(_PART_OF_SPEECH.sub("", word))  # a mark goes before it
    letters = _NOT_LETTERS.sub("", word[:place].partition("@")[0])
    spoken = " ".join(re.sub("[+_]", " ", letters).split())
    is_speech = not (_NOT_SPEECH.match(word) or _UNCLEAR.match(letters) or FORM_WITHOUT_LANGUAGE.search(word))
    if not (is_speech and any(map(str.isalpha, spoken))):
        return Word("", after)
    if found := _MARK.search(word):
        return Word(spoken, after, found.span(), found[1] or "", length=len(word))
    return Word(spoken, after, (place, place), None, "@" in word, len(word))


def _scopes(text: str, start: int, end: int) -> list[Scope]:
    """Finds the marks on groups. A code applies to the `<group>` or word before it, past other codes."""
    items = [*_ITEM_OR_ANGLE.finditer(text, start, end)]
    scopes, openings = [], []
    first = last = start  # of the latest word or group
    for previous, item, following in zip(items[:1] + items, items, [*items[1:], None], strict=False):
        if item[0] == "<":
            openings.append(item.start())
        elif item[0] == ">" and openings:
            first, last = openings.pop(), item.end()
        elif item[1]:
            first, last = item.span()
        elif mark := _SCOPED_MARK.fullmatch(item[0]):
            removal = [(previous.end(), item.end(), "")]
            # CHAT allows angle brackets only before a code.
            if previous[0] == ">" and text[first] == "<" and not (following and following[0][0] == "["):
                removal += [(first, first + 1, ""), (last - 1, last, "")]
            scopes.append(Scope(first, last, mark[1] or "", removal))
    return scopes
