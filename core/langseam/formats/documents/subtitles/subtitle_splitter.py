"""A subtitle file for each language, which holds its words with their cues' times and styling."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, groupby

from langseam.formats import plain
from langseam.formats.documents.layout import Edges
from langseam.formats.documents.mark_plan import LETTER, as_now_read
from langseam.formats.documents.subtitles.cues import LINE, Cue
from langseam.formats.documents.subtitles.rolling import WORD_TIME
from langseam.formats.documents.subtitles.subtitle_reader import Film
from langseam.formats.exports.batches import stretches
from langseam.formats.parts import Mark
from langseam.formats.shared.patching import Edit, edited, rewritten
from langseam.formats.source import Work
from langseam.result import NEUTRAL

_EMPTY = re.compile(r"<([A-Za-z]+)[^<>]*>(\s*)(?:<rt>[^<]*</rt>)*</\1>")


def split(work: Work) -> dict[str, bytes]:
    content = work.source.original
    assert content is not None
    markup = plain.read(content, work.source.encoding)
    film = Film(markup.text)
    starts = [cue.timing.start() for cue in film.cues]
    shown: dict[str, list[tuple[Cue, list[Mark]]]] = defaultdict(list)
    for index, group in groupby(_pieces(work, film), lambda piece: bisect_right(starts, piece.start) - 1):
        pieces = [*group]
        for language in dict.fromkeys(piece.language for piece in pieces):
            shown[language].append((film.cues[index], [each for each in pieces if each.language != language]))
    encoding = markup.encoding or "utf-8"
    return {tag: rewritten(content, encoding, _edits(film, cues)) for tag, cues in shown.items()}


def _pieces(work: Work, film: Film) -> Iterator[Mark]:
    """Ranges of the markup. What has no letter goes with the words after it on its line, or else before."""
    text = film.builder.text
    named = [Mark(*each) for each in stretches(work.corrected)]
    named = as_now_read([each for each in named if each.language not in NEUTRAL] or named, work, text)
    cuts = [_cut(text, each.start) for each in named]
    runs = sorted(chain(film.runs, *film.repeats), key=lambda run: run.position or 0)
    for run in runs if named else ():
        edges, start = Edges(film.markup, run, text), run.start
        while start < run.end:
            index = bisect_right(cuts, start)
            end = min(cuts[index], run.end) if index < len(cuts) else run.end
            if found := edges.of(start, end):
                yield Mark(*found, named[max(index - 1, 0)].language)
            start = end


def _cut(text: str, offset: int) -> int:
    line_start = text.rfind("\n", 0, offset) + 1
    return offset if LETTER.search(text, line_start, offset) else line_start


def _edits(film: Film, shown: list[tuple[Cue, list[Mark]]]) -> Iterator[Edit]:
    """`shown` has each cue that stays, with the other languages' pieces of it."""
    others = {cue.timing.start(): pieces for cue, pieces in shown}
    number = 0
    for cue in film.cues:
        if cue.timing.start() not in others:
            end = (cue.lines or [cue.timing])[-1].end()
            while (blank := LINE.match(film.markup, end)) and blank[0] and not blank[1].strip():
                end = blank.end()
            yield (cue.name or cue.timing).start(), end, ""
            continue
        number += 1
        if cue.name and not film.webvtt:
            yield *cue.name.span(1), str(number)
        if pieces := others[cue.timing.start()]:
            start, end = cue.lines[0].start(), cue.lines[-1].end(1)
            rest = edited(film.markup[start:end], [(a - start, b - start, "") for a, b, _ in pieces])
            yield start, end, cue.timing[2].join(_tidied(film, rest))


def _tidied(film: Film, rest: str) -> list[str]:
    """A line that has lost its words goes, since an empty one would end the cue. Its open tags stay."""
    count = 1
    while count:
        rest, count = _EMPTY.subn(r"\2", rest)
    lines: list[str] = []
    carried = ""
    for line in (each[1].strip() for each in LINE.finditer(rest)):
        if film.tag.sub("", line).strip():
            lines.append(carried + re.sub("  +", " ", line))
            carried = ""
        else:
            carried += WORD_TIME.sub("", line).strip()
    return [*lines[:-1], "".join(lines[-1:]) + carried]
