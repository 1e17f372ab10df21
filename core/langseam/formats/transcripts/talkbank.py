"""CHAT, TalkBank's format: what the speakers say, without codes or dependent tiers.

Marking follows its manual: `[- spa]` for an utterance in another language, and `@s:spa` for a word.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import langcodes

from langseam.boundaries import PARAGRAPH, TURN
from langseam.formats import plain
from langseam.formats.editing import marked_copy, original_text
from langseam.formats.errors import Unreadable
from langseam.formats.labels import token_languages
from langseam.formats.parts import TextBuilder, clock
from langseam.formats.source import Source, Work
from langseam.profiles.names import core_language

# A line that starts with a tab or a space carries on the one before.
_TIER = r":[ \t]*([^\r\n]*+(?:(?:\r\n?|\n)[ \t][^\r\n]*+)*+)"
_UTTERANCE = re.compile(r"(?<![^\r\n])\*([^:\s]+)" + _TIER)
_LANGUAGES = re.compile(r"(?<![^\r\n])@Languages" + _TIER)
_LINKERS = re.compile(r"(?:\+[<^,+\"≈≋]\s+)*")
_PRECODE = re.compile(r"\[- *([^\]\s]+) *\]\s*")
_BULLET = re.compile(r"\x15[^\x15]*?(\d{1,12})_\d+-?\x15")
_ITEM = re.compile(r"\x15[^\x15]*\x15|\[[^\[\]]*\]|([^\s<>\[\]\x15]+)")
_CLOSING = re.compile(r"(?:[,.?!;”\"»„‡›〕↑↓⇗↗→↘⇘∞≈≋°∆∇⁎⁇◉☺∬Ϋ∮§▁▔]|[⌉⌋]\d?){1,12}\Z")
_MARK = re.compile(r"@s(?::([^@$]+))?(?=[@$]|\Z)")
_NOT_LETTERS = re.compile(r"↫[^↫]*↫|[⌈⌊⌉⌋]\d?|[^\w'’+\-\u0300-\u1fff\u3099\u309a]|[ˈˌː]")
# Events, fillers, fragments, words left unsaid, unclear speech and spelt letters.
_NOT_SPEECH = re.compile(r"[^\w&]*[&0]|\+|(?:xxx?|yyy?|www)\b|.*@[lk](?![a-z])")


class _Word(NamedTuple):
    spoken: str
    mark: tuple[int, int]  # where its `@s` is within it, or would go
    language: str | None  # what that says: "" if it is bare
    after: str  # punctuation


class _Utterance(NamedTuple):
    start: int
    speaker: str
    time: str
    precode: tuple[int, int]  # where it is, or would go
    language: str | None  # what that says
    words: list[_Word]
    starts: list[int]  # of each word in the file


def read(content: bytes, encoding: str | None) -> Source:
    file, builder = plain.read(content, encoding), TextBuilder()
    listed = _listed(file.text)
    speaker, line, counted = "", 1, 0
    for utterance in _utterances(file.text):
        builder.boundary(PARAGRAPH if utterance.speaker == speaker else TURN)
        speaker = utterance.speaker
        line, counted = line + file.text.count("\n", counted, utterance.start), utterance.start
        builder.part(time=utterance.time, speaker=speaker, file_line=line)
        for word, gap in zip(utterance.words, " " * (len(utterance.words) - 1) + "\n", strict=True):
            builder.token(word.spoken, _declared(word, utterance, listed), word.after + gap)
    return Source.built(builder, listed[0] if listed else "", encoding=file.encoding)


def mark(work: Work, replace: bool) -> Iterator[bytes]:
    text = original_text(work.source)
    listed = _listed(text)
    if not (header := _LANGUAGES.search(text)) or not listed:
        raise Unreadable("it has no @Languages line, which its marks must refer to: add one")
    languages, edits = token_languages(work), []
    used = dict.fromkeys(listed)
    for utterance in _utterances(text):
        codes = [_code(tag, listed) for tag in islice(languages, len(utterance.words))]
        main = utterance.language or listed[0]
        # A precode would change the meaning of the transcriber's own marks.
        if replace or not (utterance.language or any(word.language is not None for word in utterance.words)):
            counts = Counter([listed[0], *filter(None, codes)])
            counts[listed[0]] -= 1
            main = max(counts, key=counts.__getitem__)
            edits.append((*utterance.precode, "" if main == listed[0] else f"[- {main}] "))
            used[main] = None
        for word, start, code in zip(utterance.words, utterance.starts, codes, strict=True):
            differs = code and code != main
            if differs if word.language is None else replace:
                edits.append((start + word.mark[0], start + word.mark[1], f"@s:{code}" if differs else ""))
    # The header must list the language of every precode.
    end = header.start(1) + len(header[1].rstrip())
    edits.append((end, end, "".join(f", {code}" for code in used if code not in listed)))
    yield marked_copy(work.source, edits)


def _listed(text: str) -> tuple[str, ...]:
    """The transcript's languages, the main one first."""
    header = _LANGUAGES.search(text)
    return tuple(re.findall(r"[^\s,]+", header[1])) if header else ()


def _utterances(text: str) -> Iterator[_Utterance]:
    """Those that have a word."""
    if not _UTTERANCE.search(text) and "@Begin" not in text:
        raise Unreadable("it is not a CHAT transcript: no line starts with a speaker, such as *CHI:")
    for tier in _UTTERANCE.finditer(text):
        start, end = tier.span(2)
        linkers = _LINKERS.match(text, start, end)
        start = linkers.end() if linkers else start
        precode, bullet = _PRECODE.search(text, start, end), _BULLET.search(text, start, end)
        words, starts = _words(text, start, end)
        if words:
            time = clock(int(bullet[1])) if bullet else ""
            place = precode.span() if precode else (start, start)
            yield _Utterance(tier.start(), tier[1], time, place, precode and precode[1], words, starts)


def _words(text: str, start: int, end: int) -> tuple[list[_Word], list[int]]:
    words: list[_Word] = []
    starts = []
    for found in _ITEM.finditer(text, start, end):
        if not (item := found[1]):
            continue
        if (word := _parsed(item)).spoken:
            words.append(word)
            starts.append(found.start())
        elif word.after and words and not words[-1].after:
            words[-1] = _Word(*words[-1][:3], word.after)
    return words, starts


@lru_cache(maxsize=1 << 16)
def _parsed(item: str) -> _Word:
    """Nothing is `spoken` if the item is not speech."""
    closing = _CLOSING.search(item)
    word = item[: closing.start()] if closing else item
    after = next((each for each in reversed(item[len(word) :]) if each in ",.?!"), "")
    spoken = " ".join(re.sub("[+_]", " ", _NOT_LETTERS.sub("", re.split("[@$]", word)[0])).split())
    if _NOT_SPEECH.match(word) or not any(map(str.isalpha, spoken)):
        return _Word("", (0, 0), None, after)
    if found := _MARK.search(word):
        return _Word(spoken, found.span(), found[1] or "", after)
    place = len(word.partition("$")[0])  # a part of speech comes last
    return _Word(spoken, (place, place), None, after)


def _declared(word: _Word, utterance: _Utterance, listed: tuple[str, ...]) -> str | None:
    if word.language is None:
        return utterance.language
    if word.language:
        return "" if "&" in word.language or "+" in word.language else word.language  # either, or both
    # A bare @s is whichever of the first two languages the utterance is not in.
    if len(listed) < 2 or utterance.language not in (None, *listed[:2]):
        return ""
    return listed[0] if utterance.language == listed[1] else listed[1]


@lru_cache(maxsize=1024)
def _code(tag: str, listed: tuple[str, ...]) -> str:
    """The three letters of ISO 639-3, as the header has them if it does. It is "" for no language."""
    if not (core := core_language(tag)):
        return ""
    if own := [code for code in listed if core_language(code) == core]:
        return own[0]
    try:
        return langcodes.Language.get(tag, normalize=False).to_alpha3()
    except (LookupError, ValueError):
        return ""
