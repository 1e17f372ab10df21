"""Formats the listings of `track` as tables for a person to read at a terminal."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import repeat

import click

from langseam.boundaries import Offsets
from langseam.formats.exports.batches import (
    context_batches,
    rows_of,
    span_batches,
    switch_batches,
    word_batches,
)
from langseam.formats.exports.sentence_table import GroupedSentences
from langseam.formats.grouping import Key
from langseam.formats.parts import Parts
from langseam.formats.shared.safe_text import printable, words_after, words_before
from langseam.formats.source import Source, Work
from langseam.formats.summarising import GroupedPhrases, GroupedSummary, group_name
from langseam.profiles.names import language_name
from langseam.result import Result
from langseam.span_context import count_spans
from langseam.summary import Summary, character_shares
from langseam.word_kinds import describe_kind
from langseam_app.counts import format_count

_COLOURS = ("yellow", "cyan", "green", "magenta", "blue", "red")
_WIDEST_FIELD = 24
_ROLE_WIDTH = len("alternation in xxx")


class TerminalTable:
    """Formats the tables. Each is yielded as pieces of text that end in a line break.

    Args:
        colour: Whether to use ANSI colours, one for each language.
    """

    def __init__(self, colour: bool) -> None:
        self._colour = colour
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
        source, result, paint = work.source, work.corrected, self._paint
        yield self._title(work, format_count(len(result.rows), "span", zero="no"))
        columns = f"{'Start':>9} {'End':>9}  {'Language':<{self._width}} Conf.  Words  Position  "
        yield self._heading(f"{_place_heading(source)}{columns}{'Role':<{_ROLE_WIDTH}} Text")
        places = _places(source, result.rows["start"])
        contexts = context_batches(result, count_spans(source.segmented, result))
        for batch, context in zip(span_batches(result), contexts, strict=True):
            yield "".join(
                [
                    f"{next(places)}{start:>9} {end:>9}  {self._label(tag)} {confidence:5.2f} {words:6}  "
                    f"{position:<9} {_role(role, host):<{_ROLE_WIDTH}} "
                    f"{paint(words_after(source.text, start, min(end - start, 48)), tag)}"
                    f"{' …' if end - start > 48 else ''}\n"
                    for start, end, tag, confidence, host, words, position, role in rows_of(
                        (*batch, *context)
                    )
                ]
            )

    def sentences(self, grouped: GroupedSentences) -> Iterator[str]:
        """Yields a title and a row for each sentence of `grouped`."""
        work, heading = grouped.work, ""
        yield self._title(work, format_count(len(work.corrected.switch_rows), "switch", zero="no"))
        columns = f"{'Start':>9}  {'Language':<{self._width}} Words Switches   CMI  Text"
        for source, batch, keys in grouped.batches():
            if heading != (heading := _place_heading(source) + columns):
                yield self._heading(heading)
            places = _places(source, batch.start)
            groups = (printable(f"[{group_name(grouped.by, key)}] ") if key else "" for key in keys)
            yield "".join(
                [
                    f"{next(places)}{start:>9}  {self._label(tag)} {words:5} {switches:8} {cmi:5.1f}  "
                    f"{next(groups)}{words_after(text, 0, 60)}{' …' if len(text) > 60 else ''}\n"
                    for start, _, _, tag, _, words, switches, _, cmi, text in rows_of(batch)
                ]
            )

    def phrases(self, grouped: GroupedPhrases) -> Iterator[str]:
        """Yields a title and a row for each phrase in each group of `grouped`."""
        every = [phrase for phrases in grouped.groups.values() for phrase in phrases]
        self._start_table({phrase.language for phrase in every})
        occurrences = format_count(sum(phrase.times for phrase in every), "occurrence", zero="no")
        yield f"{self._bold(grouped.name)}: {format_count(len(every), 'phrase', zero='no')}; {occurrences}\n"
        for key, phrases in grouped.groups.items():
            if key:
                yield _group_title(grouped.by, key, format_count(len(phrases), "phrase", zero="no"))
            if phrases:
                yield self._heading(f"{'Count':>7}  {'Language':<{self._width}} Phrase")
            yield "".join(
                f"{times:7,}  {self._label(tag)} {self._paint(printable(words), tag)}\n"
                for words, tag, times in phrases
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

    def summary(self, grouped: GroupedSummary) -> Iterator[str]:
        """Yields a title, and the languages, switches and measures of each group of `grouped`."""
        shares = {share.language: share.share for share in grouped.whole.shares}
        switches = format_count(grouped.whole.switches, "switch", zero="no")
        yield self._title_with_shares(grouped.name, switches, shares)
        for index, (key, summary) in enumerate(grouped.groups.items()):
            if key:
                yield _group_title(grouped.by, key, format_count(summary.switches, "switch", zero="no"))
            yield "".join(self._summary(summary, explained=not index))

    def _summary(self, summary: Summary, explained: bool) -> Iterator[str]:
        width = self._width
        yield self._heading(
            f"{'Language':<{width}} {'Words':>9}  % of words  Characters  % of characters  Stretches  "
            "Words a stretch: mean, median, longest"
        )
        for tag, share, words, stretches, mean, median, longest, characters, word_share in summary.shares:
            yield (
                f"{self._label(tag)} {words:9,} {word_share:11.1%} {characters:11,} {share:16.1%} "
                f"{stretches:10,}  {mean:.1f}, {median:g}, {longest}\n"
            )
        yield f"{'All':<{width}} {summary.words:9,} {summary.characters:23,}\n"
        for name, value, meaning, source in summary.measures:
            shown = "n/a" if value is None else f"{value:.3f}"
            yield f"{name:<{width}} {shown:>9}{f'  {meaning} {source}' if explained else ''}\n"
        between_turns, between_sentences, alternations, insertions = summary.kinds.values()
        yield (
            f"Switches: {between_turns:,} between turns, {between_sentences:,} between sentences, "
            f"{format_count(alternations, 'alternation')}, {format_count(insertions, 'insertion')}"
            f"{' (each counted once)' if explained and insertions else ''}\n"
        )

    def _title(self, work: Work, count: str) -> str:
        name = work.source.name or work.source.path
        return self._title_with_shares(name, count, character_shares(work.corrected))

    def _title_with_shares(self, name: str, count: str, shares: dict[str, float]) -> str:
        """Returns the title line, and starts a table for the languages in `shares`."""
        self._start_table(shares)
        parts = [
            self._paint(f"{printable(language_name(tag))} {share:.0%}", tag) for tag, share in shares.items()
        ]
        return f"{self._bold(name)}: {count}; {', '.join(parts) or 'no text'}\n"

    def _start_table(self, tags: Iterable[str]) -> None:
        """Resets the colours, and fits the column of languages to `tags`."""
        self._colours.clear()  # so that a file's colours do not depend on which worker took it
        self._labels.clear()
        self._width = max([len("Language"), *(len(_name(tag)) for tag in tags)])

    def _bold(self, name: str) -> str:
        return click.style(printable(name), bold=True) if self._colour else printable(name)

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


def _role(role: str, host: str) -> str:
    return role if role in ("host", "") else f"{role} in {host}"


def _group_title(by: Sequence[str], key: Key, count: str) -> str:
    values = (f"{name} {'not given' if value == '' else value}" for name, value in zip(by, key, strict=True))
    return f"\n{printable(', '.join(values))}: {count}\n"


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
