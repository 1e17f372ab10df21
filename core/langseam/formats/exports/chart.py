"""Draws a summary as an SVG chart: each group's words by language, and its switches by kind.

The labels stay text, which the viewer shapes in its own fonts, so every script shows and can be edited.
"""

import math
import os
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePath
from types import MappingProxyType
from typing import NamedTuple

from langseam.colours import OKABE_ITO
from langseam.errors import LangseamError
from langseam.formats.exports.escaping import escape
from langseam.formats.registry import FILE
from langseam.formats.shared.safe_text import printable
from langseam.formats.summarising import GroupedSummary, group_name
from langseam.profiles.names import language_name
from langseam.result import AMBIGUOUS, CATEGORIES, MIXED, NAME, UNKNOWN
from langseam.summary import Summary

MOST_GROUPS = 400
_LEAST_SHARE = 0.5  # percent. A language that reaches it in no group would be too thin to see.
_FEWEST_WORDS, _MOST_TIMES_SMALLER = 100, 20  # a group that fails both would set the rates' scale by chance

# In the order of `KINDS`. They differ in lightness, so that they can be told apart in grey too.
_KIND_SERIES = (
    ("Between turns", "#DAD7E8"),
    ("Between sentences", "#B0AAD4"),
    ("Alternations", "#8479BD"),
    ("Insertions", "#56409A"),
)
_GREYS = {NAME: "#D9D9D9", AMBIGUOUS: "#BDBDBD", MIXED: "#969696", UNKNOWN: "#737373"}
_OTHER_LANGUAGES = "#A68A64"

# Sizes are in pixels.
_FONT, _SMALL_FONT = 12, 11
_MARGIN, _GUTTER, _ROW, _BAR, _LEGEND_LINE = 16, 36, 28, 18, 18
_NARROWEST_SIDE_BY_SIDE = 560


class ChartStyle(NamedTuple):
    """How a chart looks."""

    width: int = 940  # in pixels. Below 560, the two panels are stacked.
    colours: Mapping[str, str] = MappingProxyType({})  # as "#RRGGBB" by tag, in place of the usual ones
    ink: str = "#222222"  # the colour of the text and the lines
    paper: str | None = "#FFFFFF"  # the background, or None for none


class _Series(NamedTuple):
    """One colour of a panel's stacked bars."""

    name: str
    colour: str
    values: Sequence[float]  # for each group


class _Panel(NamedTuple):
    title: str
    series: list[_Series]
    ticks: list[float]  # from 0 to the end of the axis
    unit: str  # follows each value
    notes: list[str]  # to the right of each group's bar
    blank_note: str = ""  # stands in for a note that is empty


def chart(summary: GroupedSummary, style: ChartStyle = ChartStyle()) -> bytes:  # noqa: B008 (it is immutable)
    """Returns an SVG file with a row of bars for each group of `summary`, drawn in the given `style`.

    Raises:
        LangseamError: There are more than `MOST_GROUPS` groups.
    """
    if len(summary.groups) > MOST_GROUPS:
        raise LangseamError(
            f"a chart holds at most {MOST_GROUPS} groups, and there are {len(summary.groups):,}: "
            "group by a field with fewer values, or export a table"
        )
    groups = [*summary.groups.values()]
    panels = _language_panel(groups, summary.whole, style.colours), _switch_panel(groups)
    drawing = _Drawing(style, _group_names(summary), printable(", ".join(summary.by)))
    if style.width < _NARROWEST_SIDE_BY_SIDE:
        bottom = drawing.add_row(panels[1:], drawing.add_row(panels[:1], _MARGIN) + _MARGIN)
    else:
        bottom = drawing.add_row(panels, _MARGIN)
    title = "Languages and switches" + (f" by {' and '.join(summary.by)}" if summary.by else "")
    return drawing.svg(printable(title), bottom + _MARGIN / 2)


def _group_names(summary: GroupedSummary) -> list[str]:
    """Where the groups are files, the folder that they share is left out."""
    if not summary.by:
        return [printable(PurePath(summary.name).name)]
    names = [printable(group_name(summary.by, key)) for key in summary.groups]
    if summary.by[0].casefold() != FILE:
        return names
    shared = os.path.commonprefix([str(key[0]) for key in summary.groups])  # noqa: RUF071 (it is cut below)
    return [name[max(map(shared.rfind, "/\\")) + 1 :] for name in names]


def _language_panel(groups: Sequence[Summary], whole: Summary, colours: Mapping[str, str]) -> _Panel:
    """Languages come by their words in all, and then the words of no one language."""
    tags = [share.language for share in sorted(whole.shares, key=lambda share: -share.words) if share.words]
    languages = [tag for tag in tags if tag not in (UNKNOWN, *CATEGORIES)]
    shares = [{share.language: 100 * share.word_share for share in group.shares} for group in groups]

    def series(name: str, colour: str, own: Sequence[str]) -> _Series:
        return _Series(printable(name), colour, [sum(each.get(tag, 0) for tag in own) for each in shares])

    visible = [tag for tag in languages if any(each.get(tag, 0) >= _LEAST_SHARE for each in shares)]
    named = dict(zip(visible, OKABE_ITO, strict=False))
    listed = [series(language_name(tag), colours.get(tag, usual), [tag]) for tag, usual in named.items()]
    if rest := [tag for tag in languages if tag not in named]:
        listed.append(
            series("Other languages" if rest[1:] else language_name(rest[0]), _OTHER_LANGUAGES, rest)
        )
    listed += [series(language_name(tag), grey, [tag]) for tag, grey in _GREYS.items() if tag in tags]
    notes = [f"{group.words:,} word{'' if group.words == 1 else 's'}" for group in groups]
    return _Panel("Share of the words", listed, [0, 25, 50, 75, 100], "%", notes)


def _switch_panel(groups: Sequence[Summary]) -> _Panel:
    fewest = min(_FEWEST_WORDS, max((group.words for group in groups), default=0) / _MOST_TIMES_SMALLER)
    sizes = [group.words if group.words >= fewest else 0 for group in groups]
    rates = [
        [size and 100 * count / size for count in group.kinds.values()]
        for group, size in zip(groups, sizes, strict=True)
    ]
    every = (_Series(*look, [each[index] for each in rates]) for index, look in enumerate(_KIND_SERIES))
    totals = [*map(sum, rates)]
    largest = max(totals, default=0) or 1
    places = max(1 - math.floor(math.log10(largest)), 1)
    return _Panel(
        "Switches per 100 words",
        [series for series in every if any(series.values)],
        _ticks(largest),
        "",
        [f"{total:.{places}f}" if size else "" for total, size in zip(totals, sizes, strict=True)],
        "too few words",
    )


def _ticks(largest: float) -> list[float]:
    """Returns at most six round numbers, evenly spaced from 0 to `largest` or a little more."""
    power = 10.0 ** math.floor(math.log10(largest / 5))
    step = next(each * power for each in (1, 2, 5, 10) if largest <= 5 * each * power)
    return [index * step for index in range(math.ceil(largest / step) + 1)]


class _Drawing:
    """Collects the elements of a chart whose groups have these `names`, under the `heading` of the fields."""

    def __init__(self, style: ChartStyle, names: list[str], heading: str) -> None:
        self._style, self._names = style, names
        self._name_width = min(max(map(_width, [heading, *names])), 0.28 * style.width)
        self._heading = heading
        self._elements: list[str] = []

    def add_row(self, panels: Sequence[_Panel], top: float) -> float:
        """Draws the groups' names and `panels` side by side, from `top` down. Returns where they end."""
        left = _MARGIN + self._name_width + 10
        width = (self._style.width - _MARGIN - left + _GUTTER) / len(panels) - _GUTTER
        lefts = [left + index * (width + _GUTTER) for index in range(len(panels))]
        bars_top = max(self._add_heading(*each, top, width) for each in zip(panels, lefts, strict=True))
        self._text(left - 10, bars_top - 6, _shortened(self._heading, self._name_width), "end", faint=True)
        for row, name in enumerate(self._names):
            self._text(
                left - 10, bars_top + (row + 0.5) * _ROW + 4, _shortened(name, self._name_width), "end"
            )
        for panel, start in zip(panels, lefts, strict=True):
            self._add_bars(panel, start, bars_top, width)
        return bars_top + len(self._names) * _ROW + 22

    def svg(self, title: str, height: float) -> bytes:
        """Returns the file, with the `title` that a screen reader announces."""
        width, _, ink, paper = self._style
        lines = [
            f'<svg xmlns="http://www.w3.org/2000/svg" class="langseam-chart" role="img" width="{width}" '
            f'height="{height:.0f}" viewBox="0 0 {width} {height:.0f}" '
            f'font-family="Helvetica, Arial, sans-serif" font-size="{_FONT}" fill="{ink}">',
            f"<title>{escape(title)}</title>",
            *([f'<rect width="{width}" height="{height:.0f}" fill="{paper}"/>'] if paper else []),
            *self._elements,
            "</svg>\n",
        ]
        return "\n".join(lines).encode()

    def _add_heading(self, panel: _Panel, left: float, top: float, width: float) -> float:
        """Draws the title and the legend of `panel`. Returns where they end."""
        self._elements.append(
            f'<text x="{left:.1f}" y="{top + 11:.1f}" font-size="13" font-weight="bold">{panel.title}</text>'
        )
        sizes = [26 + _width(series.name, _SMALL_FONT) for series in panel.series]
        columns = _legend_columns(sizes, width + 12)
        for index, (name, colour, _) in enumerate(panel.series):
            line, column = divmod(index, len(columns))
            x, y = left + sum(columns[:column]), top + 14 + (line + 1) * _LEGEND_LINE
            self._box(x, y - 9, 10, 10, colour)
            self._text(x + 14, y, name, size=_SMALL_FONT)
        return top + 26 + math.ceil(len(sizes) / len(columns)) * _LEGEND_LINE

    def _add_bars(self, panel: _Panel, left: float, top: float, width: float) -> None:
        note_width = max((_width(note, _SMALL_FONT) for note in panel.notes), default=0)
        scale = (width - note_width - 8) / panel.ticks[-1]
        bottom = top + len(self._names) * _ROW
        is_crowded = scale * panel.ticks[1] < 32
        for index, tick in enumerate(panel.ticks):
            x = left + tick * scale
            self._elements.append(
                f'<path d="M{x:.1f} {top:.1f}V{bottom + 3:.1f}" stroke="{self._style.ink}" '
                f'stroke-opacity="{0.14 if index else 0.5}"/>'
            )
            if not (is_crowded and index % 2):
                self._text(x, bottom + 16, f"{tick:g}{panel.unit}", "middle", faint=True)
        for row, note in enumerate(panel.notes):
            middle, x = top + (row + 0.5) * _ROW, left
            for name, colour, values in panel.series:
                if length := values[row] * scale:
                    tip = f"{self._names[row]}: {name}, {values[row]:.3g}{panel.unit}"
                    self._box(x, middle - _BAR / 2, length, _BAR, colour, tip)
                    label = f"{values[row]:.0f}%" if panel.unit else ""
                    if label and _width(label, _SMALL_FONT) + 4 < length:
                        self._text(x + length / 2, middle + 4, label, "middle", _SMALL_FONT, _ink_on(colour))
                    x += length
            self._text(x + 6, middle + 4, note or panel.blank_note, faint=True)

    def _box(self, x: float, y: float, width: float, height: float, colour: str, tip: str = "") -> None:
        shape = f'<rect x="{x:.2f}" y="{y:.1f}" width="{width:.2f}" height="{height}" fill="{colour}"'
        self._elements.append(f"{shape}><title>{escape(tip)}</title></rect>" if tip else f"{shape}/>")

    def _text(
        self,
        x: float,
        y: float,
        text: str,
        anchor: str = "start",
        size: int = _FONT,
        colour: str = "",
        faint: bool = False,
    ) -> None:
        look = f'font-size="{_SMALL_FONT}" fill-opacity="0.72"' if faint else f'font-size="{size}"'
        fill = f' fill="{colour}"' if colour else ""
        self._elements.append(
            f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {look}{fill}>{escape(text)}</text>'
        )


def _legend_columns(sizes: Sequence[float], width: float) -> list[float]:
    """Returns the widths of the columns that fit entries of these `sizes` into the fewest lines."""
    for lines in range(1, len(sizes)):
        count = math.ceil(len(sizes) / lines)
        if sum(columns := [max(sizes[index::count]) for index in range(count)]) <= width:
            return columns
    return [width]


def _ink_on(colour: str) -> str:
    """Returns black or white, whichever is easier to read on `colour`."""
    red, green, blue = bytes.fromhex(colour[1:7])
    return "#000000" if 0.299 * red + 0.587 * green + 0.114 * blue > 105 else "#FFFFFF"


def _widths(text: str) -> Iterator[float]:
    """Estimates each character's width in ems, on the generous side, since the font is the viewer's."""
    for character in text:
        if unicodedata.category(character) in ("Mn", "Me", "Cf"):
            yield 0
        elif unicodedata.east_asian_width(character) in "WF" or character in "mwMW%@…":
            yield 1
        elif character in " .,:;'/-fijlrt":
            yield 0.34
        else:
            yield 0.58 if character.isascii() and not character.isupper() else 0.72


def _width(text: str, size: int = _FONT) -> float:
    return size * sum(_widths(text))


def _shortened(text: str, width: float) -> str:
    """Returns `text`, less its middle if it is wider than `width`. Paths differ most at their ends."""
    if _width(text) <= width:
        return text
    kept = min(len(text), int(width))
    while kept and _width(text[: kept // 3] + "…" + text[kept // 3 - kept :]) > width:
        kept -= 1
    return text[: kept // 3] + "…" + (text[kept // 3 - kept :] if kept else "")
