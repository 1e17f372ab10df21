"""Divides a text into groups by its fields, such as speaker, sex or month."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from langseam.boundaries import Offsets, union
from langseam.errors import FileError, SettingsError
from langseam.formats.corpora.text_column import name_key, quoted_list
from langseam.formats.dates import DATE_ORDERS, PERIODS, periods_of
from langseam.formats.errors import as_file_error
from langseam.formats.metadata_table import MetadataTable, comparable
from langseam.formats.parts import DEPTH, FILE_LINE, INHERITED, Parts, Value
from langseam.formats.registry import FILE
from langseam.formats.source import Source
from langseam.segmentation import Division

Key = tuple[Value, ...]  # a group's value of each field. "" stands for none.


class GroupedText(NamedTuple):
    """One file's text, divided into groups."""

    division: Division
    keys: list[Key]  # of each group, by its number
    lacking: list[str]  # the fields that the file does not have
    messages: list[str]


class _Field(NamedTuple):
    """A field's values. Each holds from its start up to the next."""

    parts: Parts
    name: str

    @classmethod
    def of(cls, starts: Iterable[int], values: Sequence[Value]) -> "_Field":
        return cls(Parts(np.fromiter(starts, np.int64), {"": values}), "")

    @property
    def values(self) -> Sequence[Value]:
        return self.parts.fields[self.name]


_BLANK = _Field.of([0], [""])


def group_fields(source: Source) -> list[str]:
    """Returns the names of the fields by which `source`, or any of its files, can be grouped."""
    sources = [each.source for each in source.all_files]
    names = (name for own in sources for name in (*own.parts.fields, *own.metadata.fields))
    return [name for name in dict.fromkeys([FILE, *names]) if name not in (FILE_LINE, DEPTH, INHERITED)]


class Grouping:
    """The fields by which texts are to be grouped.

    Args:
        by: The fields' names, in any case. One that holds dates may end in `:day`, `:month` or `:year`.
        metadata: The paths of tables that describe speakers or files. Their columns are fields too, and
            override a text's own.
        date_order: How to read a date such as 01/02/03: "dmy", "mdy" or "ymd". By default the dates decide.

    Raises:
        FileError: A table cannot be read, or has none of the fields.
    """

    def __init__(
        self, by: Iterable[str] = (), metadata: Iterable[str | Path] = (), date_order: str | None = None
    ) -> None:
        if date_order not in (None, *DATE_ORDERS):
            raise SettingsError(f"unknown date order {date_order!r}: choose from {', '.join(DATE_ORDERS)}")
        self.by = tuple({name_key(name): name.strip() for name in by}.values())
        self.tables = [*map(MetadataTable, metadata)]
        self._date_order = date_order
        names = [each for name in self.by for each in (name, name.rpartition(":")[0])]
        for table in self.tables:
            if not any(_matching(name, table.columns) for name in names):
                columns = quoted_list(table.columns)
                raise FileError(f"{table.path}: none of its columns is grouped by: choose from {columns}")

    def choices(self, source: Source) -> list[str]:
        """Returns the names of all the fields that `source` has, with those of the tables."""
        return [*group_fields(source), *(name for table in self.tables for name in table.columns)]

    def divide(self, source: Source) -> dict[str, GroupedText]:
        """Divides each file of `source` into groups. Returns them by the file's value of the field `file`.

        Raises:
            FileError: A field that is grouped by period has no dates, or ambiguous ones, or a table's rows
                cannot be matched.
        """
        files = {label: own for label, _, own in source.files} or {source.name: source}
        return {label: self._divide_file(own, label) for label, own in files.items()}

    def _divide_file(self, source: Source, label: str) -> GroupedText:
        messages: list[str] = []
        found = {name: self._field(name, source, label, messages) for name in self.by}
        starts, keys = _combined([field or _BLANK for field in found.values()])
        spelt, joined = first_spellings(self.by, keys)
        messages += [f"{label}: {message}" for message in joined]
        numbers = {key: number for number, key in enumerate(dict.fromkeys(spelt.values()))}
        groups = np.array([numbers[spelt[key]] for key in keys], np.int64)
        lacking = [name for name, field in found.items() if not field]
        return GroupedText(Division(starts, groups), [*numbers], lacking, [*dict.fromkeys(messages)])

    def _field(self, name: str, source: Source, label: str, messages: list[str]) -> _Field | None:
        for table in self.tables:
            column = _matching(name, table.columns)
            if column is not None and column not in table.keys(group_fields(source)):
                return _looked_up(table, column, source, label, messages)
        if own := _own_field(name, source, label):
            return own
        base, _, period = name.rpartition(":")
        if name_key(period) in PERIODS and (dates := self._field(base, source, label, messages)):
            return self._periods(dates, base, name_key(period), label, messages)
        return None

    def _periods(self, dates: _Field, name: str, period: str, label: str, messages: list[str]) -> _Field:
        """Returns the field `dates`, which is called `name`, with each date replaced by its `period`."""
        values = [*map(str, dates.values)]
        with as_file_error(label):
            periods = periods_of(values, period, self._date_order)
        if unread := [value for value in dict.fromkeys(values) if value and value not in periods]:
            shown = quoted_list(unread[:3]) + (f" and {len(unread) - 3:,} more" if unread[3:] else "")
            if not periods:
                raise FileError(
                    f'{label}: "{name}" holds no date with a {period}, such as 2024-05-31: {shown}'
                )
            messages.append(
                f'{label}: no {period} can be read from {shown} in "{name}", so that is left blank'
            )
        return _Field.of(dates.parts.starts, [periods.get(value, "") for value in values])


def first_spellings(by: Sequence[str], keys: Iterable[Key]) -> tuple[dict[Key, Key], list[str]]:
    """Joins values of the fields `by` that were only typed differently, such as "Female" and "female".

    Returns:
        Each of `keys` with its values spelt as they first occur, and messages that name the joined ones.
    """
    distinct, columns, messages = [*dict.fromkeys(keys)], [], []
    for name, values in zip(by, zip(*distinct, strict=True), strict=False):
        firsts: dict[Value, Value] = {}
        spelt = {
            value: firsts.setdefault(value if name_key(name) == FILE else comparable(str(value)), value)
            for value in dict.fromkeys(values)
        }
        columns.append([spelt[value] for value in values])
        if joined := [(value, first) for value, first in spelt.items() if str(value) != str(first)]:
            more = f", and {len(joined) - 1:,} more likewise" if joined[1:] else ""
            messages.append(f'in "{name}", "{joined[0][0]}" is counted as "{joined[0][1]}"{more}')
    return dict(zip(distinct, zip(*columns, strict=True) if by else distinct, strict=True)), messages


def no_such_field(file: str, name: str, choices: Iterable[str]) -> FileError:
    """Returns the error for a `file` that has the fields `choices`, but not the field `name`."""
    return FileError(f'{file}: there is no field "{name}" to group by: choose from {quoted_list(choices)}')


def _matching(name: str, names: Iterable[str]) -> str | None:
    """Returns the one of `names` that is `name`, or else the first that differs only in case or spacing."""
    matches = [each for each in names if name_key(each) == name_key(name)]
    return name if name in matches else next(iter(matches), None)


def _own_field(name: str, source: Source, label: str) -> _Field | None:
    for parts in (source.metadata, source.parts):
        if (found := _matching(name, parts.fields)) is not None:
            return _Field(parts, found)
    return _Field.of([0], [label]) if name_key(name) == FILE else None


def _looked_up(table: MetadataTable, column: str, source: Source, label: str, messages: list[str]) -> _Field:
    """Returns the values that a `column` of `table` gives to the parts of `source`."""
    identifying = table.keys(group_fields(source))
    fields = {key: _own_field(key, source, source.name) for key in identifying}
    if missing := [key for key, field in fields.items() if not field]:
        raise FileError(
            f"{label}: it has no field {quoted_list(missing)} by which to match the rows of {table.path}: "
            f"name that column after one of {quoted_list(group_fields(source))}"
        )
    starts, keys = _combined([field or _BLANK for field in fields.values()])
    rows = {key: table.row(identifying, key) for key in dict.fromkeys(keys)}
    if unknown := [", ".join(map(str, key)) for key, row in rows.items() if not row and "" not in key]:
        messages.append(f"{label}: {table.path} has no row for {quoted_list(unknown)}")
    return _Field.of(starts, [row[column] if (row := rows[key]) else "" for key in keys])


def _combined(fields: Sequence[_Field]) -> tuple[Offsets, list[Key]]:
    """Returns the offsets at which any of `fields` may change, from 0 on, and all their values at each."""
    starts = union(_BLANK.parts.starts, *(field.parts.starts for field in fields))
    columns = [field.parts.values(field.name, starts) for field in fields]
    return starts, [*zip(*columns, strict=True)] or [()]
