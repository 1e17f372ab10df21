"""Formats switches, spans, words and the summary as tables for a person to read at a terminal."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import repeat

import click

from langseam.boundaries import Offsets
from langseam.formats.exports.batches import rows_of, span_batches, switch_batches, word_batches
from langseam.formats.parts import Parts
from langseam.formats.shared.safe_text import printable, words_after, words_before
from langseam.formats.source import Source, Work
from langseam.profiles.names import language_name
from langseam.result import Result
from langseam.summary import Summary, character_shares
from langseam.word_kinds import describe_kind
from langseam_app.counts import format_count

_COLOURS = ("yellow", "cyan", "green", "magenta", "blue", "red")
_WIDEST_FIELD = 24


class TerminalTable:
    """Formats the tables. Each is yielded as pieces of text that end in a line break.

    Args:
        colour: Whether to use ANSI colours, one for each language.
        by: The field by which the summary is grouped, if any.
    """

    def __init__(self, colour: bool, by: str | None = None) -> None:
        self._colour, self._by = colour, by
        self._colours: dict[str, str] = {}
        self._labels: dict[str, str] = {}
        self._width = 16  # of a language's label

    def switches(self, work: Work) -> Iterator[str]:
        """Yields a title and a row for each switch of `work`."""
        result = work.corrected
        yield self._title(work, format_count(len(result.switch_rows), "switch", zero="no"))
        if len(result.switch_rows):
            yield self.switch_heading(work.source)
            yield from self.switch_rows(work.source, result)

    def switch_heading(self, source: Source) -> str:
        """Returns the heading for `switch_rows`, with a column for each field of `source`."""
        names = f"{'From':<{self._width}} {'To':<{self._width}}"
        return self._heading(f"{_place_heading(source)}{'Line:col':>10} {'Offset':>8}  {names} Conf.  Text")

    def switch_rows(self, source: Source, result: Result, base: int = 0, note: str = "") -> Iterator[str]:
        """Yields a row for each switch, with the words on each side of it.

        Args:
            source: Holds the text, from the offset `base` on.
            result: The switches, with offsets in the whole text.
            base: The offset of `source.text` in the whole text. It is not 0 when streaming.
            note: Is put before the quoted words of each row.
        """
        text, paint = source.text, self._paint
        places = _places(source, result.switch_rows["start"])
        for batch in switch_batches(result):
            yield "".join(
                [
                    f"{next(places)}{f'{line}:{column}':>10} {offset:>8}  "
                    f"{self._label(before)} {self._label(after)} {confidence:5.2f}  "
                    f"{note}{paint(words_before(text, offset - base, 24), before)} | "
                    f"{paint(words_after(text, offset - base, 24), after)}\n"
                    for offset, line, column, before, after, confidence in rows_of(batch)
                ]
            )

    def spans(self, work: Work) -> Iterator[str]:
        """Yields a title and a row for each span of `work`."""
        source, paint = work.source, self._paint
        yield self._title(work, format_count(len(work.corrected.rows), "span", zero="no"))
        columns = f"{'Start':>9} {'End':>9}  {'Language':<{self._width}} Conf.  Text"
        yield self._heading(_place_heading(source) + columns)
        places = _places(source, work.corrected.rows["start"])
        for batch in span_batches(work.corrected):
            yield "".join(
                [
                    f"{next(places)}{start:>9} {end:>9}  {self._label(tag)} {confidence:5.2f}  "
                    f"{paint(words_after(source.text, start, min(end - start, 48)), tag)}"
                    f"{' …' if end - start > 48 else ''}\n"
                    for start, end, tag, confidence in rows_of(batch)
                ]
            )

    def words(self, work: Work) -> Iterator[str]:
        """Yields a title and a row for each word of `work`."""
        source = work.source
        yield self._title(work, format_count(len(work.corrected.switch_rows), "switch", zero="no"))
        columns = f"{'Start':>9} {'End':>9}  {'Language':<{self._width}} Conf.  Word"
        yield self._heading(_place_heading(source) + columns)
        for batch in word_batches(work):
            places = _places(source, batch.start)
            yield "".join(
                [
                    f"{next(places)}{start:>9} {end:>9}  {self._label(tag)} {confidence:5.2f}  "
                    f"{self._paint(printable(word), tag)}{_kind_note(kind, origin)}\n"
                    for start, end, _, word, tag, confidence, kind, origin, _ in rows_of(batch)
                ]
            )

    def summary(self, work: Work) -> Iterator[str]:
        """Yields a title, and the language shares and code-switching measures of each group in `work`."""
        summaries = work.summaries(self._by)
        yield self._title(work, format_count(len(work.corrected.switch_rows), "switch", zero="no"))
        for index, (group, summary) in enumerate(summaries.items()):
            if self._by:
                name = printable(f"{self._by} {group}")
                yield f"\n{name}: {format_count(summary.switches, 'switch', zero='no')}\n"
            yield from self._summary(summary, explained=not index)

    def _summary(self, summary: Summary, explained: bool) -> Iterator[str]:
        yield self._heading(
            f"{'Language':<{self._width}} {'Share':>6} {'Words':>9} {'Stretches':>10}  Words a stretch: "
            "mean, median, longest"
        )
        for tag, share, words, stretches, mean, median, longest in summary.shares:
            yield (
                f"{self._label(tag)} {share:6.1%} {words:9,} {stretches:10,}  "
                f"{mean:.1f}, {median:g}, {longest}\n"
            )
        for name, value, meaning, source in summary.measures:
            shown = "n/a" if value is None else f"{value:.3f}"
            yield f"{name:<{self._width}} {shown:>6}{f'  {meaning} {source}' if explained else ''}\n"
        yield f"Switches: {', '.join(f'{count:,} {kind}' for kind, count in summary.kinds.items())}\n"

    def _title(self, work: Work, count: str) -> str:
        """Returns the title line. It also resets the colours and the column width for a new text."""
        self._colours.clear()  # so that a file's colours do not depend on which worker took it
        self._labels.clear()
        language_shares = character_shares(work.corrected)
        self._width = max([len("Language"), *(len(_name(tag)) for tag in language_shares)])
        parts = [
            self._paint(f"{printable(language_name(tag))} {share:.0%}", tag)
            for tag, share in language_shares.items()
        ]
        name = printable(work.source.name or work.source.path)
        name = click.style(name, bold=True) if self._colour else name
        return f"{name}: {count}; {', '.join(parts) or 'no text'}\n"

    def _heading(self, line: str) -> str:
        return (click.style(line, dim=True) if self._colour else line) + "\n"

    def _label(self, tag: str) -> str:
        if tag not in self._labels:
            self._labels[tag] = self._paint(_name(tag).ljust(self._width), tag)
        return self._labels[tag]

    def _paint(self, text: str, tag: str) -> str:
        if not self._colour:
            return text
        return click.style(text, self._colours.setdefault(tag, _COLOURS[len(self._colours) % len(_COLOURS)]))


@cache
def _name(tag: str) -> str:
    return f"{printable(language_name(tag))} ({tag})"


@lru_cache(maxsize=1)
def _widths(parts: Parts, fields: tuple[str, ...]) -> dict[str, int]:
    return {
        field: min(max(len(field), *(len(str(each)) for each in parts.fields[field])), _WIDEST_FIELD)
        for field in fields
    }


def _place_heading(source: Source) -> str:
    return "".join(
        f"{field.title():<{width}} " for field, width in _widths(source.parts, source.fields).items()
    )


def _places(source: Source, offsets: Offsets) -> Iterator[str]:
    """Returns the padded cells of the source's fields, such as speaker or time, for each offset."""
    columns = [
        [printable(f"{value!s:<{width}.{width}} ") for value in source.parts.values(field, offsets)]
        for field, width in _widths(source.parts, source.fields).items()
    ]
    return map("".join, zip(*columns, strict=True)) if columns else repeat("")


def _kind_note(kind: str, origin: str) -> str:
    """Returns what follows a word of this `kind` and `origin`. An ordinary word has nothing."""
    return "" if kind in ("word", "") else f"  ({describe_kind(kind, origin)})"
