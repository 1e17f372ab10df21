"""Writes the JSON export, which is also saved work. It is one line, so several together are JSON Lines."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from langseam.formats.exports.batches import kind_batches, span_batches, switch_batches
from langseam.formats.exports.row_templates import as_json, as_list, encode_json, json_objects
from langseam.formats.parts import Parts
from langseam.formats.registry import SAVED_VERSION
from langseam.formats.saved.provenance import Installation
from langseam.formats.source import Source, Work

_PIECE = 1 << 16  # characters. Encoding holds the GIL, and the window saves while the user types.


def render(work: Work) -> Iterator[bytes]:
    """Returns the JSON of `work`, a piece at a time."""
    return map(encode_json, _pieces(work))


def lines(work: Work) -> Iterator[bytes]:
    """Yields `work` as JSON Lines: one line of saved work for each of its files."""
    for each in work.per_file():
        yield from render(each)


def _pieces(work: Work) -> Iterator[str]:
    source, settings, result = work.source, work.settings, work.corrected
    is_as_saved = source.saved and work.result is source.saved.result
    made_with = source.made_with if is_as_saved else Installation.current()
    head = {
        "format": "langseam",
        "version": SAVED_VERSION,
        "made_with": made_with and made_with._asdict(),
        **_provenance(source),
        "settings": {
            "tracker": settings.tracker,
            "languages": settings.languages,
            "prefer": settings.prefer,
            "marks": settings.marks,
            **dict(settings.parameters),
        },
        "learnt_from": [
            {"file": each.name, "sha256": each.sha256, "choices": dict(each.choices)}
            for each in settings.learn_from
        ],
    }
    yield as_json(head)[:-1]
    for key, ranges in (("corrections", work.corrections), ("learnt", work.learnt)):
        yield f', "{key}": ['
        listed = (each._asdict() for each in ranges)
        yield from _items(iter(lambda: [*islice(listed, _PIECE // 32)], []))  # noqa: B023
        yield "]"
    rest: dict[str, object] = {"learns": work.learns, "legend": work.legend}
    rest |= (
        {"unread": [{"label": label, "cause": cause} for label, cause, _ in source.unreadable_files]}
        if source.files
        else _structure(source)
    )
    for key, value in rest.items():
        yield f', "{key}": '
        yield from _value(value)
    for index, (label, start, own) in enumerate(source.files):
        yield ", " if index else ', "files": ['
        place = {"label": label, "start": start, "end": start + len(own.text)}
        yield from _value(place | _provenance(own) | _structure(own))
    if source.files:
        yield "]"
    yield ', "text": "'
    for start in range(0, len(source.text), _PIECE):
        yield as_json(source.text[start : start + _PIECE])[1:-1]
    yield '", "spans": ['
    yield from _joined(json_objects(batch._asdict(), ", ") for batch in span_batches(result))
    yield '], "switches": ['
    yield from _joined(_switches(work))
    yield "]}\n"


def _switches(work: Work) -> Iterator[str]:
    for batch, kinds in zip(switch_batches(work.corrected), kind_batches(work.kinds), strict=True):
        yield json_objects({**batch._asdict(), **work.source.places(batch.offset), "kind": kinds}, ", ")


def _provenance(source: Source) -> dict[str, Any]:
    return {
        "source": source.name,
        "source_format": source.kind,
        "source_sha256": source.origin.sha256,
        "encoding": source.encoding,
    }


def _structure(source: Source) -> dict[str, Any]:
    parts, declared = source.parts, source.declared
    anchor = next((field for field in source.fields if field in ("page", "time")), None)
    return {
        "choices": dict(source.choices),
        "anchors": anchor and {"kind": anchor, "offsets": parts.starts, "labels": parts.fields[anchor]},
        "parts": _parts(parts),
        "metadata": _parts(source.metadata),
        "boundaries": source.boundaries and source.boundaries._asdict(),
        "tokens": source.tokens and source.tokens._asdict(),
        "declared": {"background": declared.background, "marks": declared.marks},
        "header_languages": source.header_languages,
    }


def _parts(parts: Parts) -> dict[str, Any] | None:
    return {"starts": parts.starts, "fields": dict(parts.fields)} if parts.fields else None


def _value(value: object) -> Iterator[str]:
    """Yields the JSON of a value, with long lists in several pieces."""
    if isinstance(value, dict) and value:
        for index, (key, inner) in enumerate(value.items()):
            yield f"{', ' if index else '{'}{as_json(key)}: "
            yield from _value(inner)
        yield "}"
    elif isinstance(value, np.ndarray | list | tuple):
        yield "["
        yield from _items(
            as_list(value[start : start + _PIECE // 8]) for start in range(0, len(value), _PIECE // 8)
        )
        yield "]"
    else:
        yield as_json(value)


def _items(batches: Iterable[object]) -> Iterator[str]:
    return _joined(as_json(batch)[1:-1] for batch in batches)


def _joined(pieces: Iterable[str]) -> Iterator[str]:
    return ((", " if index else "") + piece for index, piece in enumerate(pieces))
