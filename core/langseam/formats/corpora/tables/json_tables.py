"""JSON and JSON Lines as tables. A column is a dotted path of keys, and a row is a record."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from langseam.formats.corpora.tables import json_records
from langseam.formats.corpora.tables.added_columns import ADDED, NO_TEXT, SPANS, AddedCells
from langseam.formats.corpora.tables.cells import Cells, Tokens
from langseam.formats.corpora.tables.columns import Column, NamedColumns, choose
from langseam.formats.corpora.tables.header import TEXT_NAMES
from langseam.formats.corpora.tables.json_records import KeyPath, Record
from langseam.formats.corpora.tables.left_out import UnreadColumns
from langseam.formats.corpora.tables.line_table import LineTable, TableRow
from langseam.formats.corpora.text_column import SAMPLE_ROWS, is_prose, name_key
from langseam.formats.errors import Unreadable
from langseam.formats.metadata import MOST_FIELDS
from langseam.formats.omissions import Omission
from langseam.formats.parts import format_time

# Whisper's transcripts, and those of the programs that follow its layout.
_SEGMENT_TEXT, _SEGMENT_START = ("segments", "text"), ("segments", "start")
_CONTAINERS = (dict, list)
_BARE_TEXT = ("text",)  # the column of a list of strings, which has no keys of its own


class _JsonTable(LineTable):
    """What JSON and JSON Lines share. A row has cells only for the columns that are used."""

    def _choose(self, values: Iterable[Any], requested: NamedColumns) -> None:
        samples: dict[KeyPath, list[str]] = defaultdict(list)
        for path, cell in chain.from_iterable(map(self._leaves, values)):
            if len(sample := samples[path or _BARE_TEXT]) < SAMPLE_ROWS and cell.strip():
                sample.append(cell)
        paths = [*samples]
        every = choose([Column(*each) for each in samples.items()], requested)
        self._path = paths[every.text]
        lists = [cell.items for cell in samples[self._path] if isinstance(cell, Tokens)]
        self._has_tokens = 2 * len(lists) > len(samples[self._path]) and not is_prose(chain(*lists))
        # Records from several sources may each have their own name for the text.
        self._tries_other_names = not requested.column and name_key(self._path[-1]) in TEXT_NAMES
        fields = {name: paths[index] for name, index in every.fields.items()}
        fields |= {"time": _SEGMENT_START} if self.are_turns else {}
        labels = None if every.labels is None else paths[every.labels]
        # The spans of an earlier marking are the last cell.
        self._used = [*fields.values(), *([labels] if labels and labels[-1] != SPANS else [])]
        self._others = [*self._used, *(self._metadata_paths(samples) if self._with_metadata else [])]
        spans = 1 + len(self._others)
        self.columns = every._replace(
            names=[".".join(path) for path in (self._path, *self._others, (SPANS,))],
            text=0,
            fields={name: index for index, name in enumerate(fields, 1)},
            labels=None if labels is None else spans if labels[-1] == SPANS else len(self._used),
            spans=spans,
        )
        self._unread = UnreadColumns(self.columns)
        self._unread_cells: dict[KeyPath, list[str]] = defaultdict(list)

    def _metadata_paths(self, samples: dict[KeyPath, list[str]]) -> list[KeyPath]:
        """The paths of the other values in the `samples`. If there are too many, the commonest are kept."""
        used = {self._path, *self._used}
        paths = [path for path in samples if path not in used and path[-1] not in ADDED]
        kept = {*sorted(paths, key=lambda path: -len(samples[path]))[:MOST_FIELDS]}
        return [path for path in paths if path in kept]

    def _leaves(self, value: Any) -> Iterator[tuple[KeyPath, str]]:
        return json_records.leaves(value)

    def _cut(self, text: str) -> Iterator[tuple[Cells, str]]:
        """Cuts a JSON text into pieces: each record with its cells, and the text between them with none."""
        value, ranges = json_records.decode_with_ranges(text)
        done = 0
        for record in json_records.records(value, self._path):
            start, end = ranges[id(record.item)]
            if start >= done:  # a repeated key can put a record before the one that it follows
                yield (), text[done:start]
                yield self._cells(record), text[start:end]
                done = end
        yield (), text[done:]
        self._keep_unread(value)

    def _cells(self, record: Record) -> list[str]:
        others = [json_records.cell_of(record, path, self._path) for path in self._others]
        spans = record.item.get(SPANS)
        return [self._text(record), *others, "" if spans is None else json.dumps(spans)]

    def _text(self, record: Record) -> str:
        if len(record.objects) < len(self._path):
            return ""
        holder, name = record.objects[-1], self._path[-1]
        if name not in holder and self._tries_other_names:
            name = next((each for each in holder if name_key(each) in TEXT_NAMES), name)
        if (is_string := isinstance(holder.get(name), str)) and not self._has_tokens:
            return str(holder.pop(name))
        pieces = json_records.take_strings(holder, name) if name in holder else []
        if self._has_tokens:
            return Tokens(pieces[0].split() if is_string else pieces)
        return "\n".join(pieces)

    def _keep_unread(self, value: Any) -> None:
        """Keeps the cells that remain in a value whose texts have been taken, to be counted together."""
        if not self.columns.text_choice:
            return
        if isinstance(value, dict) and not any(isinstance(each, _CONTAINERS) for each in value.values()):
            for name, cell in value.items():  # much quicker, for the usual flat record
                if isinstance(cell, str) and name not in ADDED:
                    self._unread_cells[name,].append(cell)
            return
        for path, cell in self._leaves(value):
            self._unread_cells[path].append(cell)

    def _count_unread(self) -> None:
        for path, cells in self._unread_cells.items():
            if path not in self._used:
                self._unread.add(f'the key "{".".join(path)[:60]}"' if path else "bare strings", cells)
        self._unread_cells.clear()

    @property
    def left_out(self) -> tuple[Omission, ...]:
        self._count_unread()
        return self._unread.omissions

    def _marked_row(self, row: TableRow, found: AddedCells | None, overwrite: bool) -> str:
        _, cells, text = row
        if not cells:
            return text
        if not text:
            raise Unreadable("its texts are bare strings, which have no place for marks: export it instead")
        language, shares, switches, spans = found or NO_TEXT
        added = dict(zip(ADDED, (f'"{language}"', shares, str(switches), spans), strict=True))
        if '"langseam_' in text:
            for name, start, end in reversed([*json_records.members(text)]):
                if (value := added.pop(name, None)) and overwrite:
                    text = text[:start] + value + text[end:]
        end = len(text[: text.rindex("}")].rstrip())
        members = "".join([f', "{name}": {value}' for name, value in added.items()])
        return text[:end] + (members[2:] if text[end - 1] == "{" else members) + text[end:]


class JsonLinesTable(_JsonTable):
    """JSON Lines, with one object on each line. A row's number is that of its line."""

    def _open(self, lines: Iterator[str], requested: NamedColumns) -> None:
        parsed = ((number, _object(line, number), line) for number, line in enumerate(lines, 1))
        first = [*islice(parsed, SAMPLE_ROWS)]
        self._choose([value for _, value, _ in first if value], requested)
        self.rows = self._rows(chain(first, parsed))

    def _rows(self, parsed: Iterable[tuple[int, dict[str, Any] | None, str]]) -> Iterator[TableRow]:
        for number, value, line in parsed:
            if value is None:
                yield number, (), line
                continue
            is_flat = len(self._path) == 1 and self._path[0] in value
            found = [Record(value, [value])] if is_flat else [*json_records.records(value, self._path)]
            if len(found) == 1 and found[0].item is value:  # the usual case, which needs no ranges
                yield number, self._cells(found[0]), line
                self._keep_unread(value)
            else:
                yield from ((number, cells, piece) for cells, piece in self._cut(line))
            if not number % SAMPLE_ROWS:
                self._count_unread()


class JsonDocumentTable(_JsonTable):
    """One JSON value, such as a list of objects. Its records are numbered from 1."""

    longest_line = -1

    def _open(self, lines: Iterator[str], requested: NamedColumns) -> None:
        text = "".join(lines)
        try:
            value = json_records.decode(text)
        except (ValueError, RecursionError) as error:
            cause = error if isinstance(error, json.JSONDecodeError) else "it is too large or too deep"
            raise Unreadable(f"it is not valid JSON ({cause}): to track it as text, use --as text") from error
        self.are_turns = _is_transcript(value) and requested.column in (None, ".".join(_SEGMENT_TEXT))
        self._choose([value], requested)
        is_bare = self._path == _BARE_TEXT and all(path != _BARE_TEXT for path, _ in self._leaves(value))
        self.rows = self._bare_rows(value) if is_bare else self._rows(text)

    def _leaves(self, value: Any) -> Iterator[tuple[KeyPath, str]]:
        """A transcript is read by its segments, which have the times. Other keys only repeat their words."""
        found = json_records.leaves(value)
        return (each for each in found if not _repeats_segments(each[0])) if self.are_turns else found

    def _rows(self, text: str) -> Iterator[TableRow]:
        number = 0
        for cells, piece in self._cut(text):
            number += bool(cells)
            yield number, self._with_time(cells) if cells and self.are_turns else cells, piece

    def _with_time(self, cells: Cells) -> Cells:
        timed, index = [*cells], self.columns.fields["time"]
        if re.fullmatch(r"\d{1,9}(\.\d+)?", seconds := cells[index]):
            timed[index] = format_time(round(1000 * float(seconds)))
        timed[0] = cells[0].strip()
        return timed

    def _bare_rows(self, value: Any) -> Iterator[TableRow]:
        items = (
            value if isinstance(value, list) else [*value.values()] if isinstance(value, dict) else [value]
        )
        for index in range(len(items)):
            yield index + 1, [" ".join(json_records.take_strings(items, index))], ""
        self._keep_unread(items)


def _is_transcript(value: Any) -> bool:
    segments = value.get("segments") if isinstance(value, dict) else None
    first = segments[0] if segments and isinstance(segments, list) else None
    return isinstance(first, dict) and {"start", "text"} <= first.keys()


def _repeats_segments(path: KeyPath) -> bool:
    return path == ("text",) or not {"words", "word_segments", "chars"}.isdisjoint(path)


def _object(line: str, number: int) -> dict[str, Any] | None:
    if not line.strip():
        return None
    try:
        value = json_records.decode(line)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "it is too large or too deep")
        raise Unreadable(
            f"line {number:,} is not valid JSON ({cause}): each line must hold one object"
        ) from error
    if not isinstance(value, dict):
        raise Unreadable(f"line {number:,} is not a JSON object: each line must hold one")
    return value
