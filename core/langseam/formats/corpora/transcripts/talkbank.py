"""CHAT, TalkBank's format: what the speakers say, without codes or dependent tiers.

Marking follows its manual: `[- spa]` for an utterance in another language, and `@s:spa` for a word.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

import langcodes

from langseam.boundaries import PARAGRAPH, TURN
from langseam.formats import plain
from langseam.formats.corpora.labels import token_languages
from langseam.formats.corpora.text_column import quoted_list
from langseam.formats.corpora.transcripts.chat_headers import HEADER_FIELDS, Headers
from langseam.formats.corpora.transcripts.utterance_marks import JOINERS, UtteranceMarker, WordLanguage
from langseam.formats.corpora.transcripts.utterances import (
    FORM_WITHOUT_LANGUAGE,
    LANGUAGES_HEADER,
    SPEAKER,
    TIER_CONTENT,
    TIER_START,
    listed_languages,
    marked_languages,
    utterances,
)
from langseam.formats.errors import Unreadable
from langseam.formats.parts import FOREIGN, TextBuilder
from langseam.formats.shared.patching import Edit, marked_copy, original_text
from langseam.formats.source import Source, Work
from langseam.profiles.names import core_language

_TIER = re.compile(
    rf"{TIER_START}(?:(\*{SPEAKER}|%[^:\s]+|@[^:\r\n]+)" + TIER_CONTENT + r"|([^@\r\n][^\r\n]*))"
)
# Morphology, syntax, phonology, timing and coding. Any other dependent tier may hold prose.
_CODED_TIER = re.compile(r"%x?(?:u?mor|u?gra|grt|trn|syn|cnl|pho\w*|mod\w*|wor|tim|cod|spa|sin|err|snd|mov)")
_PROSE_HEADERS = ("@Activities", "@Bck", "@Bg", "@Comment", "@G", "@Room Layout", "@Situation", "@Warning")
# A comment or an explanation, or anything else in brackets that is not one of CHAT's codes.
_COMMENT = re.compile(r"\[(?![-+/:*?!<>@^&#]|e\]|x ?\d)[^\[\]]*\]")


def read(content: bytes, encoding: str | None) -> Source:
    """Reads the speech in `content`, with a part for each utterance. `encoding` overrides detection."""
    file, builder = plain.read(content, encoding), TextBuilder()
    listed = listed_languages(file.text)
    speaker, line, counted, headers = "", 1, 0, Headers(file.text)
    for utterance in utterances(file.text):
        builder.boundary(PARAGRAPH if utterance.speaker == speaker else TURN)
        speaker = utterance.speaker
        line, counted = line + file.text.count("\n", counted, utterance.start), utterance.start
        builder.part(time=utterance.time, speaker=speaker, file_line=line)
        builder.metadata.add_row(builder.length, HEADER_FIELDS, headers.values(speaker, utterance.start))
        gaps = " " * (len(utterance.words) - 1) + "\n"
        for word, mark, gap in zip(utterance.words, marked_languages(utterance, listed), gaps, strict=True):
            code = utterance.language if mark is None else mark
            builder.token(word.spoken, None if code is None else _marked_language(code), word.after + gap)
    for text, place in _left_out_texts(file.text):
        builder.left_out.add_readable_as("text", text, place, "only the speakers' words are read")
    return Source.from_builder(
        builder, listed[0] if listed else "", encoding=file.encoding, header_languages=tuple(listed)
    )


def mark(work: Work, replace: bool) -> Iterator[bytes | str]:
    """Yields the marked transcript of `work`, and a message if CHAT's rules forbid a correction.

    With `replace`, the detected languages overwrite the transcriber's marks.
    """
    text = original_text(work.source)
    listed = listed_languages(text)
    if not (header := LANGUAGES_HEADER.search(text)) or not listed:
        raise Unreadable("it has no @Languages line, which its marks must refer to: add one")
    detected = [code for tag in work.corrected.shares if (code := _code(tag, listed))]
    marker, word_languages = UtteranceMarker(text, listed, detected, replace), _word_languages(work, listed)
    edits: list[Edit] = []
    new_precodes: dict[str, None] = {}
    for utterance in utterances(text):
        language, own_edits = marker.mark(utterance, [*islice(word_languages, len(utterance.words))])
        edits += own_edits
        if language not in listed and (replace or language != utterance.language):
            new_precodes[language] = None
    # The header must list the language of every precode.
    end = header.start(1) + len(header[1].rstrip())
    edits.append((end, end, "".join(f", {code}" for code in new_precodes)))
    yield marked_copy(work.source, edits)
    if marker.unwritten:
        yield (
            f"the corrections to {quoted_list(marker.unwritten)} are not in the copy: "
            "CHAT allows no such mark on a word with a digit or an @ suffix"
        )


def _marked_language(code: str) -> str:
    """Returns the language of a `Mark` for the `code` of an `@s` or a precode, which may join two."""
    return next((category for category, joiner in JOINERS.items() if joiner in code), code or FOREIGN)


def _left_out_texts(text: str) -> Iterator[tuple[str, str]]:
    """Yields each piece of the transcript that has words but is not speech, and what to call its place."""
    for found in _TIER.finditer(text):
        name, content, stray_line = found.groups()
        if stray_line:
            yield stray_line, "lines that belong to no tier"
        elif name[0] == "*":
            if "[" in content:
                yield " ".join(_COMMENT.findall(content)), "comments"
            if FORM_WITHOUT_LANGUAGE.search(content):
                forms = filter(FORM_WITHOUT_LANGUAGE.search, content.split())
                yield " ".join(forms), "special forms such as babbling"
        elif name in _PROSE_HEADERS:
            yield content, "comments"
        elif name[0] == "%" and not _CODED_TIER.fullmatch(name):
            yield content, f"the tier {name}"


def _word_languages(work: Work, listed: tuple[str, ...]) -> Iterator[WordLanguage]:
    """Yields each word's language.

    A correction to part of a word, as to `ice` in `ice+cream`, applies to the whole word.
    """
    if not (tokens := work.source.tokens):
        return
    corrected = work.corrections.overlap(tokens.starts, tokens.ends).tolist()
    for index, (tag, is_corrected) in enumerate(zip(token_languages(work), corrected, strict=True)):
        if is_corrected:
            corrections = work.corrections.within(tokens.starts[index], tokens.ends[index])
            tags = [each.language for each in corrections]
            tag = tag if tag in tags else tags[0]
        yield WordLanguage(JOINERS.get(tag) or _code(tag, listed), is_corrected)


@lru_cache(maxsize=1024)
def _code(tag: str, listed: tuple[str, ...]) -> str:
    """Returns the tag's ISO 639-3 code, as the header spells it if it is there, or "" for no language."""
    if not (core := core_language(tag)):
        return ""
    if own := [code for code in listed if core_language(code) == core]:
        return own[0]
    try:
        return langcodes.Language.get(tag, normalize=False).to_alpha3()
    except (LookupError, ValueError):
        return ""
