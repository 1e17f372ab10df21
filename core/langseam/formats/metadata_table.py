"""A table that describes speakers or files, with a row for each. Its columns are fields to group by."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from langseam.errors import FileError
from langseam.formats.corpora.text_column import name_key, quoted_list
from langseam.formats.detection import kind_of
from langseam.formats.errors import ChoiceNeeded
from langseam.formats.parts import Value
from langseam.formats.reading import read
from langseam.formats.registry import FILE, READERS
from langseam.formats.source import Source

_USUAL_KEYS = ("speaker", FILE)


class MetadataTable(NamedTuple):
    """The rows of the table, by the values that identify them."""

    path: str
    keys: tuple[str, ...]  # the columns that identify a row: `speaker`, `file`, both, or else the first
    columns: tuple[str, ...]  # the others
    rows: dict[tuple[str, ...], tuple[str, ...]]

    def row(self, values: Sequence[Value]) -> tuple[str, ...] | None:
        """Returns the cells of the row for `values`, of which there is one for each of `keys`, or None."""
        spellings = (
            _file_names(str(value)) if name_key(key) == FILE else [_comparable(str(value))]
            for key, value in zip(self.keys, values, strict=True)
        )
        return next((self.rows[each] for each in product(*spellings) if each in self.rows), None)


def read_metadata_table(path: str | Path) -> MetadataTable:
    """Reads the table at `path`, which is in any format that langseam reads as a table.

    Raises:
        FileError: It cannot be read, it has no header, or two of its rows describe one thing differently.
    """
    key, source = _read_by_key(str(path))
    starts = source.parts.starts.tolist()
    ends = [*starts[1:], len(source.text)]
    columns = {key: [source.text[start:end] for start, end in zip(starts, ends, strict=False)]}
    columns |= {name: [*map(str, values)] for name, values in source.metadata.fields.items()}
    keys = tuple(name for name in columns if name == key or name_key(name) in _USUAL_KEYS)
    others = tuple(name for name in columns if name not in keys)
    if not (others and starts):
        raise FileError(f'{path}: it needs a header, a row for each "{key}", and a column to group by')
    rows: dict[tuple[str, ...], tuple[str, ...]] = {}
    for index in range(len(starts)):
        identity = [columns[name][index] for name in keys]
        cells = tuple(columns[name][index] for name in others)
        if rows.setdefault(tuple(map(_comparable, identity)), cells) != cells:
            raise FileError(f"{path}: two rows for {quoted_list(identity)} differ: keep one")
    return MetadataTable(str(path), keys, others, rows)


def _read_by_key(path: str) -> tuple[str, Source]:
    """Reads the table with its identifying column as the text, so that the others are its metadata."""
    kind = kind_of(path)
    table_format = None if "column" in READERS[kind].choices and kind != "tokens" else "csv"
    try:
        return _USUAL_KEYS[0], read(path, format=table_format, column=_USUAL_KEYS[0])
    except ChoiceNeeded as refusal:
        names = [option.value for option in refusal.text_choice.options]
    if not names or names[0].isdecimal():
        raise FileError(f'{path}: it needs a header, with a column named "speaker" or "file"')
    key = next((name for name in names if name_key(name) == FILE), names[0])
    return key, read(path, format=table_format, column=key)


def _comparable(value: str) -> str:
    """Returns `value` without the differences of case, spacing and slashes that typing it again makes."""
    return name_key(unicodedata.normalize("NFC", value)).replace("\\", "/").removeprefix("./")


def _file_names(path: str) -> Iterator[str]:
    """Yields the names that a table may have for the file at `path`, the fullest first."""
    parts = PurePosixPath(_comparable(path)).parts
    for first in range(len(parts)):
        name = PurePosixPath(*parts[first:])
        yield str(name)
        for _ in name.suffixes[-2:]:  # as in "talk.cha.gz"
            yield str(name := name.with_suffix(""))
