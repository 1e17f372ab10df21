"""JSON, which is also the saved work. It is one line, so several files make JSON Lines."""

import json
from collections.abc import Iterable, Iterator

from langseam.formats.catalogue import SAVED_VERSION
from langseam.formats.records import span_batches, switch_batches
from langseam.formats.source import Work

_PIECE = 1 << 16  # characters. Encoding holds the GIL, and the window saves a copy while the user types.
_dumps = json.JSONEncoder(ensure_ascii=False).encode


def render(work: Work) -> Iterator[bytes]:
    return (piece.encode(errors="replace") for piece in _pieces(work))


def _pieces(work: Work) -> Iterator[str]:
    source, settings, result = work.source, work.settings, work.corrected
    anchors = source.anchors
    head = {
        "format": "langseam",
        "version": SAVED_VERSION,
        "source": source.name,
        "source_format": source.kind,
        "source_sha256": source.sha256,
        "encoding": source.encoding,
        "settings": {
            "tracker": settings.tracker,
            "languages": settings.languages,
            **dict(settings.parameters),
        },
        "corrections": [each._asdict() for each in work.corrections],
        "anchors": anchors and anchors._asdict(),
    }
    yield _dumps(head)[:-1] + ', "text": "'
    for start in range(0, len(source.text), _PIECE):
        # Some readers of JSON Lines also end a line at these three.
        piece = _dumps(source.text[start : start + _PIECE])[1:-1]
        yield piece.replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
    yield '", "spans": ['
    yield from _items(
        [
            {"start": start, "end": end, "language": language, "confidence": confidence}
            for start, end, language, confidence in batch
        ]
        for batch in span_batches(result)
    )
    yield '], "switches": ['
    yield from _items(
        [
            {
                "offset": offset,
                "line": line,
                "column": column,
                "before": before,
                "after": after,
                "confidence": confidence,
                **({anchors.kind: anchors.at(offset)} if anchors else {}),
            }
            for offset, line, column, before, after, confidence in batch
        ]
        for batch in switch_batches(result)
    )
    yield "]}\n"


def _items(batches: Iterable[object]) -> Iterator[str]:
    for index, batch in enumerate(batches):
        yield (", " if index else "") + _dumps(batch)[1:-1]
