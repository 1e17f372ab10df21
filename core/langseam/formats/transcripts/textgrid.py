"""Praat's TextGrid, long or short.

Each chosen tier gains one with the same times, which names the languages.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from langseam.formats import plain
from langseam.formats.editing import marked_copy, original_text
from langseam.formats.errors import Unreadable
from langseam.formats.source import Source, Work
from langseam.formats.transcripts import tiers
from langseam.formats.transcripts.tiers import SUFFIX, Annotation, Tier

# Praat reads only the texts and the numbers that stand alone. All else is comment, and so is what follows
# "!".
_VALUE = re.compile(r'![^\r\n]*|("(?:[^"]++|"")*+"|(?<![^\s=])[-+]?\.?\d[\d.]*+(?:[eE][-+]?\d+)?(?!\S))')
_DAMAGED = "it is damaged, or not a TextGrid: its tiers do not have the sizes that it states"

_Value = re.Match[str]


class _Grid(NamedTuple):
    """A tier, as it stands in the file."""

    start: int  # of its class
    end: int
    name: _Value
    items: list[tuple[int, _Value]]  # each interval or point: its time in milliseconds and its text


def read(content: bytes, encoding: str | None, tier: str | None = None) -> Source:
    if content.startswith(b"ooBinaryFile"):
        raise Unreadable("it is a binary TextGrid: in Praat, save it as a text file")
    file = plain.read(content, encoding)
    chosen = tiers.choose(_tiers(_parsed(file.text)[1]), tier)
    return Source.built(tiers.build(chosen), encoding=file.encoding, choices={"tier": tier} if tier else {})


def mark(work: Work, replace: bool) -> Iterator[bytes]:
    text = original_text(work.source)
    size, grids = _parsed(text)
    every = _tiers(grids)
    chosen = tiers.choose(every, work.source.choices.get("tier"))
    languages = tiers.languages(work, chosen)
    by_name = {tier.name: grid for tier, grid in zip(every, grids, strict=True)}
    edits, count = [], len(grids)
    newline, is_long = "\r\n" if "\r\n" in text[:100] else "\n", "xmin" in text[: size.start()]
    end = len(text.rstrip("\r\n"))
    for tier in chosen:
        if (old := by_name.get(tier.name + SUFFIX)) and not replace:
            continue
        count += not old
        labels = [languages.get((tier.name, each.key), "") for each in tier.annotations]
        copy = _copy(text, by_name[tier.name], tier.name + SUFFIX, labels)
        if old:
            edits.append((old.start, old.end, copy))
        else:
            opening = f"    item [{count}]:{newline}        class = " if is_long else ""
            edits.append((end, end, newline + opening + copy))
    edits.append((*size.span(1), str(count)))
    yield marked_copy(work.source, edits)


def _parsed(text: str) -> tuple[_Value, list[_Grid]]:
    """The number of tiers, and the tiers."""
    values = (found for found in _VALUE.finditer(text) if found[1])
    try:
        if not _text(next(values)).startswith("ooTextFile") or _text(next(values)) != "TextGrid":
            raise Unreadable("it is not a TextGrid in one of Praat's two usual text forms")
        _, _, size = next(values), next(values), next(values)
        grids = []
        for _ in range(int(size[1])):
            kind, name, _, _, last = (next(values), next(values), next(values), next(values), next(values))
            items = []
            for _ in range(int(last[1])):
                time = float(next(values)[1])
                if _text(kind) == "IntervalTier":
                    float(next(values)[1])
                items.append((max(round(1000 * time), 0), last := next(values)))
            grids.append(_Grid(kind.start(), last.end(), name, items))
        if next(values, None):
            raise Unreadable(_DAMAGED)
    except (StopIteration, ValueError, OverflowError) as error:
        raise Unreadable(_DAMAGED) from error
    return size, grids


def _text(value: _Value) -> str:
    if not value[1].startswith('"'):
        raise Unreadable(_DAMAGED)
    return value[1][1:-1].replace('""', '"')


def _tiers(grids: list[_Grid]) -> list[Tier]:
    labels = {_text(grid.name): grid.items for grid in grids}
    found: dict[str, Tier] = {}
    for number, grid in enumerate(grids, 1):
        name = _text(grid.name)
        own = {time: _text(label) for time, label in labels.get(name + SUFFIX, ())}
        annotations = [
            Annotation(str(index), time, _text(value), own.get(time, ""))
            for index, (time, value) in enumerate(grid.items)
        ]
        name = f"{name} ({number})" if name in found else name  # Praat lets tiers share a name
        found[name] = Tier(name, annotations)
    return [*found.values()]


def _copy(text: str, grid: _Grid, name: str, labels: list[str]) -> str:
    """The tier in the file's own layout, with another name and other texts."""
    pieces: list[str] = []
    done = grid.start
    for value, new in zip([grid.name, *(value for _, value in grid.items)], [name, *labels], strict=True):
        pieces += text[done : value.start()], '"', new.replace('"', '""'), '"'
        done = value.end()
    return "".join(pieces) + text[done : grid.end]
