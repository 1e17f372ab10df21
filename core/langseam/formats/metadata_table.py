"""A table that describes speakers or files, with a row for each. Its columns are fields to group by."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, product
from pathlib import Path, PurePosixPath

from langseam.errors import FileError
from langseam.formats.corpora.text_column import name_key, quoted_list
from langseam.formats.detection import kind_of
from langseam.formats.errors import ChoiceNeeded
from langseam.formats.parts import Value
from langseam.formats.reading import read
from langseam.formats.registry import FILE, READERS

_USUAL_KEYS = ("speaker", FILE)

_Index = dict[tuple[str, ...], dict[str, str]]  # each row's cells, by the values that identify it


class MetadataTable:
    """The table at `path`, which is in any format that langseam reads as a table.

    Raises:
        FileError: It cannot be read, it has no header, or two of its rows describe one thing differently.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = str(path)
        kind = kind_of(path)
        self._format = None if "column" in READERS[kind].choices and kind != "tokens" else "csv"
        self._cells = self._read_any()
        self._distinct = {name: len({*map(comparable, cells)}) for name, cells in self._cells.items()}
        self._indexes: dict[tuple[str, ...], _Index] = {}
        self._usual_keys = tuple(name for name in self._cells if name_key(name) in _USUAL_KEYS)
        self.columns = tuple(name for name in self._cells if name not in self._usual_keys)
        if not self.columns:
            raise FileError(
                f"{path}: it needs a header, a row for each speaker or file, and a column to group by"
            )
        if self._usual_keys:
            self._index(self._usual_keys)

    def keys(self, fields: Iterable[str]) -> tuple[str, ...]:
        """Returns the columns by which to match rows to a text that has these `fields`.

        They are `speaker`, `file` or both, or else the column with the most distinct values. Of several such
        columns, one that is among `fields` is taken.
        """
        known = {*map(name_key, fields)}
        best = max(self.columns, key=lambda name: (self._distinct[name], name_key(name) in known))
        return self._usual_keys or (best,)

    def row(self, keys: tuple[str, ...], values: Sequence[Value]) -> dict[str, str] | None:
        """Returns the cells, by column, of the row that has these `values` in the columns `keys`, or None."""
        rows = self._index(keys)
        spellings = (
            _file_names(str(value)) if name_key(key) == FILE else [comparable(str(value))]
            for key, value in zip(keys, values, strict=True)
        )
        return next((rows[each] for each in product(*spellings) if each in rows), None)

    def _index(self, keys: tuple[str, ...]) -> _Index:
        if keys not in self._indexes:
            columns = self._cells if keys[0] == next(iter(self._cells)) else self._read(keys[0])
            rows: _Index = {}
            for cells in zip(*columns.values(), strict=True):
                row = dict(zip(columns, cells, strict=True))
                identity = tuple(
                    _file_path(row[key]) if name_key(key) == FILE else comparable(row[key]) for key in keys
                )
                earlier = rows.setdefault(identity, row)
                if any(
                    comparable(row[name]) != comparable(earlier[name]) for name in row if name not in keys
                ):
                    named = quoted_list(row[key] for key in keys)
                    raise FileError(f"{self.path}: two rows for {named} differ: keep one")
            self._indexes[keys] = rows
        return self._indexes[keys]

    def _read_any(self) -> dict[str, list[str]]:
        """Reads the table by `speaker`, by `file` or by its first column."""
        try:
            return self._read(_USUAL_KEYS[0])
        except ChoiceNeeded as refusal:
            names = [option.value for option in refusal.text_choice.options]
        if not names or names[0].isdecimal():
            raise FileError(f'{self.path}: it needs a header such as "speaker,sex", and rows below it')
        return self._read(next((name for name in names if name_key(name) == FILE), names[0]))

    def _read(self, key: str) -> dict[str, list[str]]:
        """Returns each column's cells, in the rows that have a `key`. That column is read as the text."""
        source = read(self.path, format=self._format, column=key)
        edges = pairwise([*source.parts.starts.tolist(), len(source.text)])
        columns = {key: [source.text[start:end].strip() for start, end in edges]}
        return columns | {name: [*map(str, values)] for name, values in source.metadata.fields.items()}


def comparable(value: str) -> str:
    """Returns `value` without the differences that typing it again makes: case, spacing and a final stop."""
    return name_key(unicodedata.normalize("NFKC", value)).removesuffix(".") or value


def _file_path(path: str) -> str:
    return str(PurePosixPath(comparable(path).replace("\\", "/")))


def _file_names(path: str) -> Iterator[str]:
    """Yields the names that a table may have for the file at `path`, the fullest first."""
    parts = PurePosixPath(_file_path(path)).parts
    for first in range(len(parts)):
        name = PurePosixPath(*parts[first:])
        yield str(name)
        for _ in name.suffixes[-2:]:  # as in "talk.cha.gz"
            yield str(name := name.with_suffix(""))
