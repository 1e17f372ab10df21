"""JSON, which is also the saved work. It is one line, so several files make JSON Lines."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from langseam.formats.catalogue import SAVED_VERSION
from langseam.formats.records import span_batches, switch_batches
from langseam.formats.source import Source, Work
from langseam.mixing import KINDS

_PIECE = 1 << 16  # characters. Encoding holds the GIL, and the window saves a copy while the user types.
_dumps = json.JSONEncoder(ensure_ascii=False).encode


def render(work: Work) -> Iterator[bytes]:
    return map(encoded, _pieces(work))


def lines(work: Work) -> Iterator[bytes]:
    """A line for each file of a collection."""
    for each in work.files():
        yield from render(each)


def encoded(piece: str) -> bytes:
    # Some readers of JSON Lines also end a line at these three.
    piece = piece.replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
    return piece.encode(errors="replace")


def _pieces(work: Work) -> Iterator[str]:
    source, settings, result = work.source, work.settings, work.corrected
    head = {
        "format": "langseam",
        "version": SAVED_VERSION,
        **_provenance(source),
        "settings": {
            "tracker": settings.tracker,
            "languages": settings.languages,
            **dict(settings.parameters),
        },
    }
    yield _dumps(head)[:-1]
    for key, ranges in (("corrections", work.corrections), ("learnt", work.learnt)):
        yield f', "{key}": ['
        listed = (each._asdict() for each in ranges)
        yield from _items(iter(lambda: [*islice(listed, _PIECE // 32)], []))  # noqa: B023
        yield "]"
    rest: dict[str, object] = {"learns": work.learns, "legend": work.legend}
    rest |= (
        {"unread": [{"label": label, "cause": cause} for label, cause, _ in source.unread]}
        if source.members
        else _structure(source)
    )
    for key, value in rest.items():
        yield f', "{key}": '
        yield from _value(value)
    for index, (label, start, own) in enumerate(source.members):
        yield ", " if index else ', "files": ['
        place = {"label": label, "start": start, "end": start + len(own.text)}
        yield from _value(place | _provenance(own) | _structure(own))
    yield "]" * bool(source.members)
    yield ', "text": "'
    for start in range(0, len(source.text), _PIECE):
        yield _dumps(source.text[start : start + _PIECE])[1:-1]
    yield '", "spans": ['
    yield from _items(
        [
            {"start": start, "end": end, "language": language, "confidence": confidence}
            for start, end, language, confidence in batch
        ]
        for batch in span_batches(result)
    )
    yield '], "switches": ['
    kinds = iter(work.kinds)
    places = {field: iter(source.parts.values(field, result.switch_rows["start"])) for field in source.fields}
    yield from _items(
        [
            {
                "offset": offset,
                "line": line,
                "column": column,
                "before": before,
                "after": after,
                "confidence": confidence,
                **{field: next(values) for field, values in places.items()},
                "kind": KINDS[next(kinds)],
            }
            for offset, line, column, before, after, confidence in batch
        ]
        for batch in switch_batches(result)
    )
    yield "]}\n"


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
        "parts": {"starts": parts.starts, "fields": dict(parts.fields)} if parts.fields else None,
        "boundaries": source.boundaries and source.boundaries._asdict(),
        "tokens": source.tokens and source.tokens._asdict(),
        "declared": {"background": declared.background, "marks": declared.marks},
    }


def _value(value: object) -> Iterator[str]:
    """A long list comes a piece at a time."""
    if isinstance(value, dict) and value:
        for index, (key, inner) in enumerate(value.items()):
            yield f"{', ' if index else '{'}{_dumps(key)}: "
            yield from _value(inner)
        yield "}"
    elif isinstance(value, np.ndarray | list | tuple):
        yield "["
        yield from _items(
            _listed(value[start : start + _PIECE // 8]) for start in range(0, len(value), _PIECE // 8)
        )
        yield "]"
    else:
        yield _dumps(value)


def _listed(items: Sequence[object] | NDArray[Any]) -> object:
    return items.tolist() if isinstance(items, np.ndarray) else items


def _items(batches: Iterable[object]) -> Iterator[str]:
    for index, batch in enumerate(batches):
        yield (", " if index else "") + _dumps(batch)[1:-1]
