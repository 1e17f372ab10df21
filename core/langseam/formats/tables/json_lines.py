"""JSON Lines: an object a line, whose keys are the columns."""

import json
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from langseam.formats.choosing import SAMPLE
from langseam.formats.errors import Unreadable
from langseam.formats.tables.added import ADDED, NO_TEXT, SPANS, AddedCells
from langseam.formats.tables.columns import NamedColumns, choose
from langseam.formats.tables.lines import LineTable, TableRow

_decoder = json.JSONDecoder(strict=False)


class JsonLinesTable(LineTable):
    def _open(self, lines: Iterator[str], wanted: NamedColumns) -> None:
        objects = ((number, _object(line, number), line) for number, line in enumerate(lines, 1))
        first = [*islice(objects, SAMPLE)]
        names = [*dict.fromkeys(name for _, fields, _ in first for name in fields or ())]
        rows = [[_scalar(fields.get(name)) for name in names] for _, fields, _ in first if fields]
        self.columns = columns = choose([names, *rows], wanted, header=0)
        used = [columns.text, *columns.fields.values(), *([] if columns.labels is None else [columns.labels])]

        def cells(fields: dict[str, Any]) -> list[str]:
            found = [""] * len(names)
            for place in used:
                value = fields.get(names[place])
                found[place] = json.dumps(value) if names[place] == SPANS else _scalar(value)
            return found

        self.rows = (
            (number, () if fields is None else cells(fields), line)
            for number, fields, line in chain(first, objects)
        )

    def _rewritten(self, row: TableRow, found: AddedCells | None, replace: bool) -> str:
        _, cells, line = row
        if not cells:
            return line
        language, shares, switches, spans = found or NO_TEXT
        added = dict(zip(ADDED, (f'"{language}"', shares, str(switches), spans), strict=True))
        if '"langseam_' in line:
            for name, start, end in reversed([*_members(line)]):
                if (value := added.pop(name, None)) and replace:
                    line = line[:start] + value + line[end:]
        end = len(line[: line.rindex("}")].rstrip())
        members = "".join([f', "{name}": {value}' for name, value in added.items()])
        return line[:end] + (members[2:] if line[end - 1] == "{" else members) + line[end:]


def _object(line: str, number: int) -> dict[str, Any] | None:
    if not line.strip():
        return None
    try:
        fields = _decoder.decode(line)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "it is too large or too deep")
        raise Unreadable(
            f"line {number:,} is not valid JSON ({cause}): each line must hold one object"
        ) from error
    if not isinstance(fields, dict):
        raise Unreadable(f"line {number:,} is not a JSON object: each line must hold one")
    return fields


def _scalar(value: object) -> str:
    return "" if value is None or isinstance(value, dict | list) else str(value)


def _members(line: str) -> Iterator[tuple[str, int, int]]:
    """The name of each member of a sound object, and where its value is."""
    end = 0
    while (start := line.find('"', end)) >= 0:
        name, end = _decoder.raw_decode(line, start)
        start = len(line) - len(line[line.index(":", end) + 1 :].lstrip())
        _, end = _decoder.raw_decode(line, start)
        yield name, start, end
