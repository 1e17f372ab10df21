"""Reads lines of "Speaker: text", as in interviews and pasted chats. A time may come first."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from unicodedata import normalize

from langseam.formats import plain
from langseam.formats.corpora.chats import meetings
from langseam.formats.corpora.chats.messages import Message, source_of
from langseam.formats.corpora.chats.speakers import are_people, mostly_recur, speakers_among
from langseam.formats.corpora.text_column import estimate_words
from langseam.formats.errors import Unreadable
from langseam.formats.omissions import OmissionCounter
from langseam.formats.source import Source

_TURN = re.compile(
    r"(?:[\[(]?(\d\d?:\d\d(?::\d\d)?(?:\.\d+)?(?: ?[AaPp][Mm])?)[\])]?[ \t]+(?:- )?)?"
    r"([^\W\d_][^\s:：,;!?\"()<>=/]{0,24}(?: (?!- )[^\s:：,;!?\"()<>=/]{1,24}){0,2})"
    r"(?: [\[(](\d\d?:\d\d(?::\d\d)?)[\])])?(?:[ \xa0\u202f]?:(?:\s+|\Z)|：)"
)


def read(content: bytes, encoding: str | None) -> Source:
    """Reads the dialogue or meeting in `content`, a part for each turn. `encoding` overrides detection."""
    file = plain.read(content, encoding)
    lines = plain.LINE_END.split(file.text)
    turns = [*map(_TURN.match, lines)]
    headings = meetings.headings(lines)
    if meetings.looks_like(lines, headings) or (headings and not any(turns)):
        return source_of(meetings.messages(lines, headings), encoding=file.encoding)
    if not any(turns):
        raise Unreadable('no line starts with a speaker, as in "Ana: hello" or "Ana  0:05"')
    left_out = OmissionCounter()
    return source_of(_messages(lines, turns, left_out), left_out, encoding=file.encoding)


def looks_like(head: str) -> bool:
    """Whether a file that starts with `head` is a dialogue, or the transcript of a meeting."""
    lines = plain.LINE_END.split(head)
    return _has_labelled_turns(lines, [*map(_TURN.match, lines)]) or meetings.looks_like(
        lines, meetings.headings(lines)
    )


def _has_labelled_turns(lines: Sequence[str], matches: Sequence[re.Match[str] | None]) -> bool:
    """Whether nearly every line or paragraph is a turn, speakers recur, and they say sentences."""
    turns = [turn for turn in matches if turn]
    filled = [index for index, line in enumerate(lines) if line.strip()]
    paragraphs = [index for index in filled if meetings.opens_paragraph(lines, index)]
    opening = sum(bool(matches[index]) for index in paragraphs)
    if len(turns) < 3 or (len(turns) < 0.7 * len(filled) and opening < max(0.8 * len(paragraphs), 4)):
        return False
    names = [*map(_label, turns)]
    sentences = sum(estimate_words(turn.string[turn.end() :]) not in (1, 2) for turn in turns)
    return sentences >= len(turns) / 3 and mostly_recur(names) and are_people(names) and _take_turns(names)


def _label(turn: re.Match[str]) -> str:
    """Returns the name before the colon, with its accents encoded in one way."""
    return normalize("NFC", turn[2])


def _take_turns(names: Sequence[str]) -> bool:
    """Whether the labels alternate as speakers do, and not in one fixed order as a form's fields do."""
    runs = [name for name, _ in groupby(names)]
    distinct = len(set(runs))
    in_one_order = distinct > 2 and len(runs) >= 4 * distinct and len(set(pairwise(runs))) <= distinct
    return distinct > 1 and not in_one_order and (distinct <= 4 or len(runs) >= 1.25 * distinct)


def _messages(
    lines: Sequence[str], turns: Sequence[re.Match[str] | None], left_out: OmissionCounter
) -> Iterator[Message]:
    """Yields the turns. A line without a speaker continues the turn before.

    So does one such as "Note: ..." or "I said: ...", and one whose label occurs once and is not laid out like
    any that recurs.
    """
    labels = [_label(turn) for turn in turns if turn]
    counts, speakers = Counter(labels), speakers_among(labels)

    def layout(index: int, turn: re.Match[str]) -> tuple[bool, ...]:
        return bool(turn[1] or turn[3]), turn[2].islower(), meetings.opens_paragraph(lines, index)

    usual = {layout(index, turn) for index, turn in enumerate(turns) if turn and counts[_label(turn)] > 1}
    time, speaker = "", ""
    said: list[str] = []
    for index, (line, turn) in enumerate(zip(lines, turns, strict=True)):
        is_unusual = turn and usual and speaker and layout(index, turn) not in usual
        if not turn or is_unusual or _label(turn) not in speakers:
            said.append(line)
            continue
        yield Message(time, speaker, "\n".join(said))
        time, speaker, said = turn[1] or turn[3] or "", _label(turn), [line[turn.end() :]]
        if usual and counts[speaker] == 1 and not time:
            left_out.add_readable_as("text", speaker, "labels that occur once and were taken for speakers")
    yield Message(time, speaker, "\n".join(said))
