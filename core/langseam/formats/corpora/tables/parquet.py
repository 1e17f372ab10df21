"""Reads and marks Parquet tables, through the optional package pyarrow.

Parquet nests lists and records as JSON does, so its rows are read and marked as JSON Lines.
"""

import dataclasses
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

from langseam.formats.corpora.tables.added_columns import ADDED
from langseam.formats.corpora.tables.json_tables import JsonLinesTable
from langseam.formats.errors import Unreadable
from langseam.formats.receipt import Changes
from langseam.formats.shared.archive import MAX_UNPACKED_BYTES, check_unpacked_size
from langseam.formats.source import Source, Work

_BATCH_ROWS = 1000
_CONTROL = re.compile(rb"[\0-\x08]")


def read(content: bytes, _encoding: str | None, **requested: str) -> Source:
    """Reads the table in `content`, with a record for each row. `requested` has NamedColumns' fields."""
    source = JsonLinesTable.read(_as_json_lines(content), "utf-8", **requested)
    return dataclasses.replace(source, encoding=None)


def mark(work: Work, replace: bool) -> Iterator[bytes | Changes]:
    """Yields the table of `work` with four columns added. `replace` overwrites earlier marks."""
    content = work.source.original or b""
    as_lines = dataclasses.replace(work.source, original=_as_json_lines(content), encoding="utf-8")
    *pieces, changes = JsonLinesTable.mark(dataclasses.replace(work, source=as_lines), replace)
    added = []
    for line in (line for piece in pieces if isinstance(piece, bytes) for line in piece.splitlines()):
        if ADDED[0] not in (row := json.loads(line)):
            raise Unreadable("its texts are items of lists, which have no place for marks: export it instead")
        language, shares, switches, spans = (row[name] for name in ADDED)
        added.append((language, shares if isinstance(shares, str) else json.dumps(shares), switches, spans))
    with _opened(content) as file:
        import pyarrow
        from pyarrow.parquet import write_table

        table = file.read()
        for name, cells in zip(ADDED, zip(*added, strict=True), strict=False):
            if name in table.column_names:
                table = table.set_column(table.column_names.index(name), name, pyarrow.array(cells))
            else:
                table = table.append_column(name, pyarrow.array(cells))
        write_table(table, copy := BytesIO())
    yield copy.getvalue()
    yield changes


@contextmanager
def _opened(content: bytes) -> Iterator[Any]:
    """Opens `content` as a `pyarrow.parquet.ParquetFile`, and turns pyarrow's errors into Unreadable."""
    try:
        from pyarrow import ArrowException, BufferReader
        from pyarrow.parquet import ParquetFile
    except ImportError as error:
        raise Unreadable(
            "Parquet needs the package pyarrow: install langseam[parquet], or save it as .csv or .jsonl"
        ) from error
    try:
        yield ParquetFile(BufferReader(content))
    except (ArrowException, OSError, ValueError, OverflowError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise Unreadable(f"it is damaged or encrypted, or not a Parquet table ({cause})") from error


def _as_json_lines(content: bytes) -> bytes:
    lines, encode = BytesIO(), json.JSONEncoder(ensure_ascii=False, default=_as_text).encode
    with _opened(content) as file:
        groups = [*map(file.metadata.row_group, range(file.num_row_groups))]
        chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
        stated = sum(max(each.total_uncompressed_size, each.num_values) for each in chunks)
        check_unpacked_size(stated, MAX_UNPACKED_BYTES)
        # A value is stored once however many rows repeat it, so each row may be as large as its group.
        largest = max((group.total_byte_size for group in groups), default=0)
        batch_rows = min(_BATCH_ROWS, 1 + MAX_UNPACKED_BYTES // (1 + largest))
        for batch in file.iter_batches(batch_rows, use_threads=False):
            check_unpacked_size(lines.tell() + batch.nbytes, MAX_UNPACKED_BYTES)
            lines.write("".join([encode(row) + "\n" for row in batch.to_pylist()]).encode())
    return lines.getvalue()


def _as_text(value: object) -> str:
    """Returns a date or a decimal as text. Bytes are text too in older files, but pictures are dropped."""
    if not isinstance(value, bytes):
        return str(value)
    try:
        return "" if _CONTROL.search(value) else value.decode()
    except UnicodeDecodeError:
        return ""
