"""Lines of "Speaker: text", as in interviews and pasted chats. A time may come first."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from langseam.formats import plain
from langseam.formats.chats.messages import Message, source_of
from langseam.formats.choosing import word_count
from langseam.formats.errors import Unreadable
from langseam.formats.source import Source

_TURN = re.compile(
    r"(?:[\[(]?(\d\d?:\d\d(?::\d\d)?(?:\.\d+)?(?: ?[AaPp][Mm])?)[\])]?[ \t]+(?:- )?)?"
    r"([^\W\d_][^\s:：,;!?\"()<>=/]{0,24}(?: [^\s:：,;!?\"()<>=/]{1,24}){0,2})"
    r"(?: [\[(](\d\d?:\d\d(?::\d\d)?)[\])])?(?: ?:(?:[ \t]+|\Z)|：)"
)
# What starts the lines of logs, forms, recipes and letters.
_NOT_NAME = re.compile(
    r"(?i:abstract|address|author|authors|body|category|caution|cc|city|comment|country|critical|date|debug"
    r"|definition|description|e-?mail|err|error|example|fatal|fixme|from|hint|id|important|info|ingredients"
    r"|input|keywords|language|location|main|message|name|note|notes|notice|output|phone|price|result|root|source"
    r"|status|subject|summary|tags|target|text|time|tip|title|to|todo|trace|translation|type|url|value|version"
    r"|warn|warning|year|(?:chapter|day|figure|item|part|step) \d+)"
    r"|.*\b(?:DEBUG|INFO|WARN(?:ING)?|ERROR|CRITICAL)\b.*|.*(?:\[\d+\]| - .*)|[a-z_]+(?:\.[a-z_]+)+"
)


def read(content: bytes, encoding: str | None) -> Source:
    file = plain.read(content, encoding)
    lines = plain.LINE_END.split(file.text)
    if not any(map(_TURN.match, lines)):
        raise Unreadable('no line starts with a speaker and a colon, as in "Ana: hello"')
    return source_of(_messages(lines), encoding=file.encoding)


def are_people(names: Sequence[str]) -> bool:
    return sum(bool(_NOT_NAME.fullmatch(name)) for name in names) < 0.2 * len(names)


def looks_like(head: str) -> bool:
    """Nearly every line or paragraph is a turn, people speak more than once, and they say sentences."""
    lines = [line for line in head.splitlines() if line.strip()]
    paragraphs = re.split(r"\n\s*\n", head.strip())
    turns = [found for line in lines if (found := _TURN.match(line))]
    opening = sum(bool(_TURN.match(each)) for each in paragraphs)
    if len(turns) < 3 or (len(turns) < 0.7 * len(lines) and opening < max(0.8 * len(paragraphs), 4)):
        return False
    names = [found[2] for found in turns]
    counts = Counter(names)
    recurring = sum(count for count in counts.values() if count > 1)
    sentences = sum(word_count(found.string[found.end() :]) not in (1, 2) for found in turns)
    return (
        len(counts) > 1
        and recurring >= 0.6 * len(turns)
        and sentences >= len(turns) / 3
        and are_people(names)
    )


def _messages(lines: Sequence[str]) -> Iterator[Message]:
    """A line without a speaker carries on the turn before.

    So does one such as "Note: ..." or "I said: ...".
    """
    time, speaker = "", ""
    said: list[str] = []
    turns = [*map(_TURN.match, lines)]
    counts = Counter(turn[2] for turn in turns if turn)
    speakers = {name for name, count in counts.items() if _is_speaker(name, count)}
    for line, turn in zip(lines, turns, strict=True):
        if turn and turn[2] in speakers:
            yield Message(time, speaker, "\n".join(said))
            time, speaker, said = turn[1] or turn[3] or "", turn[2], [line[turn.end() :]]
        else:
            said.append(line)
    yield Message(time, speaker, "\n".join(said))


def _is_speaker(name: str, turns: int) -> bool:
    return not _NOT_NAME.fullmatch(name) and (
        turns > 1 or not any(word.islower() for word in name.split()[1:])
    )
