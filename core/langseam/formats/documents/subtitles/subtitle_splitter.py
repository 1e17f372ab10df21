"""Splits subtitles into a file for each language, with the times and styling of the cues."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, groupby

from langseam.formats import plain
from langseam.formats.documents.layout import RunLocator
from langseam.formats.documents.mark_plan import move_to_text
from langseam.formats.documents.subtitles.cues import LINE, Cue
from langseam.formats.documents.subtitles.rolling import WORD_TIME
from langseam.formats.documents.subtitles.subtitle_reader import SubtitleFile
from langseam.formats.exports.batches import span_ranges
from langseam.formats.parts import Mark
from langseam.formats.shared.patching import Edit, apply_edits, patch_bytes
from langseam.formats.source import Work
from langseam.result import NEUTRAL
from langseam.text.letters import LETTER

# An element that holds only white space (group 2) and ruby annotations, such as "<i> </i>".
_EMPTY_ELEMENT = re.compile(r"<([A-Za-z]+)[^<>]*>(\s*)(?:<rt>[^<]*</rt>)*</\1>")


def split(work: Work) -> dict[str, bytes]:
    """Returns the bytes of a subtitle file for each language of `work`, by its tag."""
    content = work.source.original
    assert content is not None
    markup = plain.read(content, work.source.encoding)
    subtitles = SubtitleFile(markup.text)
    starts = [cue.timing.start() for cue in subtitles.cues]
    shown: dict[str, list[tuple[Cue, list[Mark]]]] = defaultdict(list)
    for index, group in groupby(
        _markup_ranges(work, subtitles), lambda piece: bisect_right(starts, piece.start) - 1
    ):
        pieces = [*group]
        for language in dict.fromkeys(piece.language for piece in pieces):
            shown[language].append(
                (subtitles.cues[index], [each for each in pieces if each.language != language])
            )
    encoding = markup.encoding or "utf-8"
    return {tag: patch_bytes(content, encoding, _edits(subtitles, cues)) for tag, cues in shown.items()}


def _markup_ranges(work: Work, subtitles: SubtitleFile) -> Iterator[Mark]:
    """Yields the ranges of the markup that hold text, each with its language.

    Text without a letter goes with the words after it on its line, or else with those before.
    """
    text = subtitles.builder.text
    named = [Mark(*each) for each in span_ranges(work.corrected)]
    named = move_to_text([each for each in named if each.language not in NEUTRAL] or named, work, text)
    cuts = [_cut_offset(text, each.start) for each in named]
    runs = sorted(chain(subtitles.runs, *subtitles.repeats), key=lambda run: run.position or 0)
    for run in runs if named else ():
        locator, start = RunLocator(subtitles.markup, run, text), run.start
        while start < run.end:
            index = bisect_right(cuts, start)
            end = min(cuts[index], run.end) if index < len(cuts) else run.end
            if found := locator.locate(start, end):
                yield Mark(*found, named[max(index - 1, 0)].language)
            start = end


def _cut_offset(text: str, offset: int) -> int:
    """Returns `offset`, or the start of its line if no letter precedes it there."""
    line_start = text.rfind("\n", 0, offset) + 1
    return offset if LETTER.search(text, line_start, offset) else line_start


def _edits(subtitles: SubtitleFile, shown: list[tuple[Cue, list[Mark]]]) -> Iterator[Edit]:
    """Yields the edits that leave one language. `shown` has its cues, with the other languages' ranges."""
    others = {cue.timing.start(): pieces for cue, pieces in shown}
    number = 0
    for cue in subtitles.cues:
        if cue.timing.start() not in others:
            end = (cue.lines or [cue.timing])[-1].end()
            while (blank := LINE.match(subtitles.markup, end)) and blank[0] and not blank[1].strip():
                end = blank.end()
            yield (cue.name or cue.timing).start(), end, ""
            continue
        number += 1
        if cue.name and not subtitles.webvtt:
            yield *cue.name.span(1), str(number)
        if pieces := others[cue.timing.start()]:
            start, end = cue.lines[0].start(), cue.lines[-1].end(1)
            rest = apply_edits(
                subtitles.markup[start:end], [(a - start, b - start, "") for a, b, _ in pieces]
            )
            yield start, end, cue.timing[2].join(_tidy_lines(subtitles, rest))


def _tidy_lines(subtitles: SubtitleFile, rest: str) -> list[str]:
    """Returns the lines of a cue from `rest`, its markup after other languages were cut out.

    A line that has lost its words is dropped, since an empty one would end the cue. Its unpaired tags stay.
    """
    count = 1
    while count:
        rest, count = _EMPTY_ELEMENT.subn(r"\2", rest)
    lines: list[str] = []
    carried = ""
    for line in (each[1].strip() for each in LINE.finditer(rest)):
        if subtitles.tag.sub("", line).strip():
            lines.append(carried + re.sub("  +", " ", line))
            carried = ""
        else:
            carried += WORD_TIME.sub("", line).strip()
    return [*lines[:-1], "".join(lines[-1:]) + carried]
