"""Rolling captions, such as YouTube's, in which each cue repeats the last lines of the cue before."""

import re
from collections.abc import Sequence

from langseam.formats.documents.subtitles.cues import Cue

WORD_TIME = re.compile(r"<\d+:[\d:.]+>")

_LONGEST_HOLD = 20  # milliseconds. YouTube shows each finished line alone in a cue of 10.
_LEAST_SCROLLS = 3
_MOST_LINES = 4  # that a roll-up caption shows


def repeated_lines(cues: Sequence[Cue], texts: Sequence[list[str]]) -> list[int]:
    """How many of each cue's first lines are repeats. `texts` has each cue's lines without their tags.

    The counts are all zero unless the file as a whole rolls, since people do repeat themselves.
    """
    counts = [*map(_overlap, cues, [[], *texts], texts)]
    repeating = [(cue, count) for cue, count in zip(cues, counts, strict=True) if count]
    holds = any(0 <= cue.end - cue.start <= _LONGEST_HOLD for cue, _ in repeating)
    scrolls = sum(count < len(cue.lines) for cue, count in repeating)
    rolls = 2 * len(repeating) >= sum(map(bool, texts)) and (holds or scrolls >= _LEAST_SCROLLS)
    return counts if rolls else [0] * len(cues)


def _overlap(cue: Cue, earlier: list[str], lines: list[str]) -> int:
    for count in range(min(len(earlier), len(lines), _MOST_LINES), 0, -1):
        # Words have times of their own only while they are being spoken.
        if earlier[-count:] == lines[:count] and not WORD_TIME.search(cue.lines[count - 1][1]):
            return count
    return 0
