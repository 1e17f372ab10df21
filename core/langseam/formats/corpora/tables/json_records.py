"""Finds the records in a JSON value by a path of keys. A list on the way gives a record for each item."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from langseam.formats.corpora.tables.added_columns import ADDED
from langseam.formats.corpora.tables.cells import Tokens

KeyPath = tuple[str, ...]
Object = dict[str, Any]

_decoder = json.JSONDecoder(strict=False)
_STRING_OR_BRACE = re.compile(r'"(?>[^"\\]++|\\.)*+"|[{}]', re.DOTALL)


class Record(NamedTuple):
    """One row of a JSON table."""

    item: Any  # the innermost item of a list on the way to the text. Marking adds its keys here.
    objects: list[Object]  # the object at each step of the path, as far as the record has them


def decode(text: str) -> Any:
    """Returns the JSON value in `text`. Its strings may hold control characters."""
    return _decoder.decode(text)


def decode_with_ranges(text: str) -> tuple[Any, dict[int, tuple[int, int]]]:
    """Returns the JSON value in `text`, and the range in `text` of each object, by the object's `id`."""
    objects: list[Object] = []

    def keep(found: Object) -> Object:
        objects.append(found)
        return found

    value = json.JSONDecoder(strict=False, object_hook=keep).decode(text)
    ranges, opened = [], []
    for found in _STRING_OR_BRACE.finditer(text):
        if found[0] == "{":
            opened.append(found.start())
        elif found[0] == "}":  # the decoder finishes its objects in this order too
            ranges.append((opened.pop(), found.end()))
    return value, dict(zip(map(id, objects), ranges, strict=True))


def members(text: str) -> Iterator[tuple[str, int, int]]:
    """Yields the name of each member of the valid JSON object in `text`, and the range of its value."""
    end = 0
    while (start := text.find('"', end)) >= 0:
        name, end = _decoder.raw_decode(text, start)
        start = text.index(":", end) + 1
        while text[start].isspace():
            start += 1
        _, end = _decoder.raw_decode(text, start)
        yield name, start, end


def _items(value: Any) -> Iterable[Any] | None:
    """The items of a list. An object whose keys are all numbers, as pandas writes one, counts as a list."""
    if isinstance(value, dict):
        return value.values() if value and all(map(str.isdecimal, value)) else None
    return value if isinstance(value, list) else None


def records(value: Any, path: KeyPath, item: Any = None, outer: tuple[Object, ...] = ()) -> Iterator[Record]:
    """Yields the records in `value` that may have a text at `path`, in the order of the file.

    `item` and `outer` are for the recursion: the current item of a list, and the objects that hold `value`.
    """
    if (items := _items(value)) is not None:
        for each in items:
            yield from records(each, path, None, outer)
    elif isinstance(value, dict):
        item, objects = value if item is None else item, (*outer, value)
        if len(objects) < len(path) and isinstance(inner := value.get(path[len(outer)]), dict | list):
            yield from records(inner, path, item, objects)
        else:
            yield Record(item, [*objects])


def leaves(value: Any, path: KeyPath = ()) -> Iterator[tuple[KeyPath, str]]:
    """Yields each string, number or list of strings in `value` as a cell, with its path.

    `path` leads to `value`.
    """
    if (items := _items(value)) is not None:
        items = [*items]
        if path and (strings := [each for each in items if isinstance(each, str)]):
            yield path, Tokens(strings)
        for each in items:
            if isinstance(each, dict | list) or not path:
                yield from leaves(each, path)
    elif isinstance(value, dict):
        for name, inner in value.items():
            if name in ADDED:
                yield (*path, name), ""
            else:
                yield from leaves(inner, (*path, name))
    else:
        yield path, "" if value is None else str(value)


def take_strings(holder: Any, name: Any) -> list[str]:
    """Removes the text under the key or index `name` from `holder`, and returns its pieces.

    What then remains in `holder` was not read. A piece is a string, or an object's "text", as in rich text
    and the parts of a chatbot's message.
    """
    value = holder[name]
    if _items(value) is not None:
        names = [*value] if isinstance(value, dict) else range(len(value))
        return [piece for each in names for piece in take_strings(value, each)]
    if isinstance(value, dict):
        return take_strings(value, "text") if "text" in value else []
    holder[name] = None
    return [] if value is None else [str(value)]


def cell_of(record: Record, path: KeyPath, text_path: KeyPath) -> str:
    """Returns the value at `path`, such as a speaker, for a `record` whose text is at `text_path`."""
    if len(path) == 1 and type(plain := record.objects[0].get(path[0])) in (str, int):  # the usual case
        return str(plain)
    depth = 0
    while depth + 1 < min(len(path), len(record.objects)) and path[depth] == text_path[depth]:
        depth += 1
    value: Any = record.objects[depth]
    for name in path[depth:]:
        value = value.get(name) if isinstance(value, dict) else None
    if isinstance(value, list):
        return Tokens([str(each) for each in value if not isinstance(each, dict | list)])
    return "" if value is None or isinstance(value, dict) else str(value)
