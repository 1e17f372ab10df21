"""Reads and marks Praat's TextGrid files, in the long or the short text form.

Marking gives each tier that is read a tier with the same times, which names the languages.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from langseam.formats import plain
from langseam.formats.corpora.transcripts import tiers
from langseam.formats.corpora.transcripts.tier_choice import build_chosen, choose
from langseam.formats.corpora.transcripts.tiers import SUFFIX, Annotation, Label, Tier
from langseam.formats.errors import Unreadable
from langseam.formats.shared.patching import Edit, marked_copy, original_text
from langseam.formats.source import Source, Work

# Praat reads only quoted texts and free-standing numbers. All else is comment, as is anything after "!".
_VALUE = re.compile(r'![^\r\n]*|("(?>[^"]++|"")*+"|(?<![^\s=])[-+]?\.?\d[\d.]*+(?:[eE][-+]?\d+)?(?!\S))')
_DAMAGED = "it is damaged, or not a TextGrid: its tiers do not have the sizes that it states"

_Value = re.Match[str]


class _Grid(NamedTuple):
    """A tier, as it stands in the file."""

    start: int  # of its class
    end: int
    kind: str  # its class: "IntervalTier", or "TextTier" for points
    name: _Value
    # Each interval or point: its start and end in milliseconds, and its text.
    items: list[tuple[int, int, _Value]]


def read(content: bytes, encoding: str | None, tier: str | None = None) -> Source:
    """Reads the speech in `content`.

    `encoding` overrides detection, and `tier` is as for `tier_choice.choose`.
    """
    if content.startswith(b"ooBinaryFile"):
        raise Unreadable("it is a binary TextGrid: in Praat, save it as a text file")
    file = plain.read(content, encoding)
    builder = build_chosen(_tiers(_parse(file.text)[1]), tier)
    return Source.from_builder(builder, encoding=file.encoding, choices={"tier": tier} if tier else {})


def mark(work: Work, replace: bool) -> Iterator[bytes]:
    """Yields the file of `work` with a language tier for each tier that was read.

    A language tier that is already there takes only the user's corrections, unless `replace` is set.
    """
    text = original_text(work.source)
    size, grids = _parse(text)
    every = _tiers(grids)
    chosen = choose(every, work.source.choices.get("tier"))
    labels = tiers.labels(work, chosen)
    by_name = {tier.name: grid for tier, grid in zip(every, grids, strict=True)}
    edits: list[Edit] = []
    count = len(grids)
    newline = "\r\n" if "\r\n" in text[:100] else "\n"
    is_long = "xmin" in text[: size.start()]  # the long form names each value
    end = len(text.rstrip("\r\n"))
    for tier in chosen:
        if (old := by_name.get(tier.name + SUFFIX)) and not replace:
            edits += _amendments(old, tier, labels[tier.name])
            continue
        languages = {label.annotation.key: label.language for label in labels[tier.name]}
        texts = [languages.get(each.key, "") for each in tier.annotations]
        copy = _copy(text, by_name[tier.name], tier.name + SUFFIX, texts)
        if old:
            edits.append((old.start, old.end, copy))
        else:
            count += 1
            opening = f"    item [{count}]:{newline}        class = " if is_long else ""
            edits.append((end, end, newline + opening + copy))
    edits.append((*size.span(1), str(count)))
    yield marked_copy(work.source, edits)


def _parse(text: str) -> tuple[_Value, list[_Grid]]:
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
                start = _milliseconds(next(values))
                end = _milliseconds(next(values)) if _text(kind) == "IntervalTier" else start
                items.append((start, end, last := next(values)))
            grids.append(_Grid(kind.start(), last.end(), _text(kind), name, items))
        if next(values, None):
            raise Unreadable(_DAMAGED)
    except (StopIteration, ValueError, OverflowError) as error:
        raise Unreadable(_DAMAGED) from error
    return size, grids


def _milliseconds(value: _Value) -> int:
    return max(round(1000 * float(value[1])), 0)


def _text(value: _Value) -> str:
    if not value[1].startswith('"'):
        raise Unreadable(_DAMAGED)
    return value[1][1:-1].replace('""', '"')


def _tiers(grids: list[_Grid]) -> list[Tier]:
    labels = {_text(grid.name): grid.items for grid in grids}
    found: dict[str, Tier] = {}
    for number, grid in enumerate(grids, 1):
        name = _text(grid.name)
        name = f"{name} ({number})" if name in found else name  # Praat lets tiers share a name
        own = {start: _text(label) for start, _, label in labels.get(name + SUFFIX, ())}
        annotations = [
            Annotation(str(index), start, end, _text(value), own.get(start, ""))
            for index, (start, end, value) in enumerate(grid.items)
        ]
        found[name] = Tier(name, annotations, type=grid.kind)
    return [*found.values()]


def _amendments(language_tier: _Grid, tier: Tier, labels: list[Label]) -> Iterator[Edit]:
    """The edits that write the user's corrections into a language tier that the file already has."""
    values = {(start, end): value for start, end, value in language_tier.items}
    for annotation, _, language in labels:
        if language:
            if not (value := values.pop((annotation.start, annotation.end), None)):
                raise tiers.misaligned(tier, annotation)
            yield *value.span(), _quoted(language)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _copy(text: str, grid: _Grid, name: str, labels: list[str]) -> str:
    """The tier in the file's own layout, with another name and other texts."""
    pieces: list[str] = []
    done = grid.start
    for value, new in zip([grid.name, *(value for *_, value in grid.items)], [name, *labels], strict=True):
        pieces += text[done : value.start()], _quoted(new)
        done = value.end()
    return "".join(pieces) + text[done : grid.end]
