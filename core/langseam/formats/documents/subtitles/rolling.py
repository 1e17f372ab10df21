"""Detects rolling captions, such as YouTube's, in which each cue repeats the last lines of the cue before."""

import re
from collections.abc import Sequence

from langseam.formats.documents.subtitles.cues import Cue

WORD_TIME = re.compile(r"<\d+:[\d:.]+>")  # a word's own time, such as <00:00:01.500>

_MAX_HOLD_MS = 20  # YouTube shows each finished line alone, in a cue of 10 ms
_MIN_SCROLLS = 3  # cues that repeat a line and add another
_MAX_LINES = 4  # that a roll-up caption shows


def repeated_lines(cues: Sequence[Cue], texts: Sequence[list[str]]) -> list[int]:
    """Returns, for each of `cues`, how many of its first lines repeat the cue before.

    `texts` has each cue's lines without their tags. The counts are all zero unless the file as a whole has
    rolling captions, since people do repeat themselves.
    """
    counts = [*map(_overlap, cues, [[], *texts], texts)]
    repeating = [(cue, count) for cue, count in zip(cues, counts, strict=True) if count]
    holds = any(0 <= cue.end - cue.start <= _MAX_HOLD_MS for cue, _ in repeating)
    scrolls = sum(count < len(cue.lines) for cue, count in repeating)
    rolls = 2 * len(repeating) >= sum(map(bool, texts)) and (holds or scrolls >= _MIN_SCROLLS)
    return counts if rolls else [0] * len(cues)


def _overlap(cue: Cue, earlier: list[str], lines: list[str]) -> int:
    for count in range(min(len(earlier), len(lines), _MAX_LINES), 0, -1):
        # Words have times of their own only while they are being spoken.
        if earlier[-count:] == lines[:count] and not WORD_TIME.search(cue.lines[count - 1][1]):
            return count
    return 0
