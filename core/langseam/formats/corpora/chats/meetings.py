"""Transcripts in which a speaker and a time head each turn, as Otter, Teams, Zoom and Word write them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from langseam.formats.corpora.chats.messages import Message
from langseam.formats.corpora.chats.speakers import are_people, mostly_recur, speakers_among

_TIME = r"(?P<time>\d{1,3}:\d\d(?::\d\d)?)"
_NAME = r"(?P<name>[^\W\d_](?:[^:：!?\t]{0,58}[^\s:：!?])?)"
# Each form of heading, and whether ordinary text is unlikely to have it.
_FORMS = (
    (re.compile(rf"{_NAME}(?:\s\s+|\t){_TIME}"), True),  # Otter and Teams
    (re.compile(rf"\[(?P<name>[^\[\]]{{1,60}})\] {_TIME}"), True),  # Zoom
    (re.compile(rf"{_NAME} [\[(]{_TIME}[\])]:?"), False),
    (re.compile(rf"{_NAME} {_TIME}"), False),
    (re.compile(rf"\[?{_TIME}\]? {_NAME}"), False),  # Word
)
_TIME_ALONE = re.compile(rf"[\[(]?{_TIME}[\])]?:?")
_TIME_RANGE = re.compile(r"(\d+:\d+:\d+\.\d+) --> [\d:.]+")  # Teams has the name on the next line
_ANY_TIME = re.compile(r"\d:\d")
_NUMBER = re.compile(r"\d+")
_FOOTER = "Transcribed by https://otter.ai"


class Heading(NamedTuple):
    """The line or lines that give a turn's speaker and time."""

    start: int  # the index of its first line
    end: int  # and that of the turn's first line
    time: str
    speaker: str
    is_distinctive: bool  # whether ordinary text is unlikely to have its form


def headings(lines: Sequence[str]) -> list[Heading]:
    """Returns the headings among `lines` that have the file's commonest form.

    A line in another form, such as "Come at 10:30", is speech.
    """
    timed = [
        (index, line.strip()) for index, line in enumerate(lines) if len(line) < 90 and _ANY_TIME.search(line)
    ]
    candidates = [
        [
            Heading(index, index + 1, found["time"], found["name"], is_distinctive)
            for index, line in timed
            if (found := form.fullmatch(line))
        ]
        for form, is_distinctive in _FORMS
    ]
    ranges = [
        Heading(index, index + 2, found[1], lines[index + 1].strip(), False)
        for index, line in timed
        if (found := _TIME_RANGE.fullmatch(line)) and index + 2 < len(lines) and lines[index + 2].strip()
    ]
    commonest = max(*candidates, ranges, key=len)
    # Where blank lines part the turns, a line within a turn is no heading.
    parted = [each for each in commonest if each.is_distinctive or opens_paragraph(lines, each.start)]
    commonest = parted if 2 * len(parted) > len(commonest) else commonest
    speakers = speakers_among([each.speaker for each in commonest])
    return [each for each in commonest if each.is_distinctive or each.speaker in speakers]


def looks_like(lines: Sequence[str], found: Sequence[Heading]) -> bool:
    """Returns whether `lines` are a meeting's transcript, given the headings `found` in them.

    The headings must start early, have text under them and ascending times, and name people who take turns.
    """
    if len(found) < 2:
        return False
    names = [each.speaker for each in found]
    times = [_seconds(each.time) for each in found]
    ends = [*(each.start for each in found[1:]), len(lines)]
    spoken = sum(any(map(str.strip, lines[each.end : end])) for each, end in zip(found, ends, strict=True))
    someone_returns = len([*groupby(names)]) > len(set(names))
    return (
        sum(bool(line.strip()) for line in lines[: found[0].start]) <= 12
        and spoken >= 0.8 * len(found)
        and sum(earlier > later for earlier, later in pairwise(times)) <= 0.05 * len(found)
        and (someone_returns or (found[0].is_distinctive and (times[0] < 60 or len(set(names)) == 1)))
        and (mostly_recur(names) or (found[0].is_distinctive and someone_returns))
        and are_people(names)
    )


def messages(lines: Sequence[str], found: Sequence[Heading]) -> Iterator[Message]:
    """Yields the turns in `lines`, given the headings `found` in them.

    A time alone, in brackets or after a blank line, starts the same speaker's next part.
    """
    preamble = Heading(0, 0, "", "", False)
    for heading, end in zip([preamble, *found], [*(each.start for each in found), len(lines)], strict=True):
        time = heading.time
        said: list[str] = []
        for line in lines[heading.end : end]:
            alone = _TIME_ALONE.fullmatch(line.strip())
            if alone and (line.startswith(("(", "[")) or (said and not said[-1].strip())):
                yield Message(time, heading.speaker, "\n".join(said))
                time, said = alone["time"], []
            elif line.strip() != _FOOTER:
                said.append(line)
        yield Message(time, heading.speaker, "\n".join(said))


def opens_paragraph(lines: Sequence[str], index: int) -> bool:
    """Returns whether the one of `lines` at `index` is the first, or follows a blank one."""
    return not index or not lines[index - 1].strip()


def _seconds(time: str) -> int:
    numbers = _NUMBER.findall(time.partition(".")[0])
    return sum(int(number[:9]) * 60**power for power, number in enumerate(reversed(numbers)))
