"""Reads and validates saved work, which is the JSON export. Its spans are restored without tracking."""

import json
import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path, PureWindowsPath
from typing import Any, TypeVar

import numpy as np

from langseam.boundaries import NO_BOUNDARIES, RECORD, Boundaries, Offsets
from langseam.corrections import Corrections
from langseam.errors import SettingsError
from langseam.formats.collection import build_collection
from langseam.formats.errors import Unreadable
from langseam.formats.origin import Origin
from langseam.formats.parts import FILE_LINE, NO_PARTS, Declared, Mark, Parts
from langseam.formats.registry import COLLECTION_KIND, READERS, SAVED_VERSION
from langseam.formats.saved.provenance import Installation
from langseam.formats.source import Saved, Source, UnreadableFile
from langseam.profiles.names import resolve
from langseam.profiles.tags import STORED_TAG
from langseam.ranges import Ranges, advance, spans_as_ranges
from langseam.result import NEUTRAL, NEW_RECORD, NO_SWITCH, ROW, Result, merge_continued
from langseam.settings import LearntFile, Settings
from langseam.text.tokens import OwnTokens, letter_counts

Item = TypeVar("Item")
_NOT_OURS = "this is not work that langseam saved for one text: to track it as text, use --as text"


def read(content: bytes, _encoding: str | None) -> Source:
    """Returns the source that the JSON in `content` describes, with the rest of the work in its `saved`.

    JSON's own rules give the encoding. Damaged work, and work of a newer version, raise Unreadable.
    """
    try:
        saved = json.loads(content)
    except (ValueError, RecursionError) as error:
        damaged = b'"langseam"' in content[:100]
        cause = f"the saved work is damaged, or holds several texts ({error})" if damaged else _NOT_OURS
        raise Unreadable(cause) from error
    if not isinstance(saved, dict) or saved.get("format") != "langseam":
        raise Unreadable(_NOT_OURS)
    try:
        if _expect(int, saved["version"]) > SAVED_VERSION:
            raise Unreadable(
                f"a newer langseam saved this (format version {saved['version']}, and this one reads "
                f"{SAVED_VERSION}): update langseam to open it"
            )
        return _read_work(saved)
    except KeyError as error:
        raise Unreadable(f"the saved work is damaged: it has no {error}") from error
    except (TypeError, ValueError, OverflowError) as error:
        raise Unreadable(f"the saved work is damaged: {error}") from error


def _read_work(saved: dict[str, Any]) -> Source:
    text, spans = _expect(str, saved["text"]), saved["spans"]
    edges = [0, *(span["end"] for span in spans)]
    tiled = edges == [*(_expect(int, span["start"]) for span in spans), len(text)]
    _require(tiled and all(start < end for start, end in pairwise(edges)), "its spans do not cover its text")
    source = (
        _read_collection(saved, text)
        if saved.get("source_format") == COLLECTION_KIND
        else _read_source(saved, text)
    )
    result = _read_result(spans, saved["switches"], text, source.boundaries or NO_BOUNDARIES)
    files = [each.start for each in source.files]
    _require(np.isin(files, result.rows["start"]).all(), "a span runs from one file into the next")
    learnt_from = tuple(map(_read_learnt_file, _expect(list, saved.get("learnt_from", []))))
    rest = Saved(
        replace(_read_settings(_expect(dict, saved["settings"])), learn_from=learnt_from),
        result,
        Corrections.of(_read_ranges(saved.get("corrections", []), result, "corrections")),
        tuple(map(_read_tag, _expect(list, saved.get("legend", [])))),
        _read_ranges(saved.get("learnt", []), result, "learnt ranges"),
        _expect(bool, saved.get("learns", True)),
    )
    return replace(source, saved=rest, made_with=_read_installation(saved.get("made_with")))


def _read_source(fields: dict[str, Any], text: str) -> Source:
    kind = fields.get("source_format", "text")
    _require(kind in READERS, "its source's format is unknown")
    return Source(
        text,
        name=_expect(str, fields["source"]),
        kind=kind,
        encoding=_expect(str, fields.get("encoding") or "") or None,
        parts=_read_parts(_anchors_as_parts(fields) or fields.get("parts"), len(text), [FILE_LINE]),
        metadata=_read_parts(fields.get("metadata"), len(text)),
        boundaries=_read_boundaries(fields["boundaries"], len(text)) if fields.get("boundaries") else None,
        declared=_read_declared(fields["declared"], len(text)) if fields.get("declared") else Declared(),
        tokens=_read_tokens(fields["tokens"], len(text)) if fields.get("tokens") else None,
        choices=_read_strings(fields.get("choices", {})),
        origin=Origin(sha256=_expect(str, fields.get("source_sha256") or "") or None),
        header_languages=tuple(
            _expect(str, tag) for tag in _expect(list, fields.get("header_languages", []))
        ),
    )


def _read_collection(saved: dict[str, Any], text: str) -> Source:
    files: list[tuple[str, Source | UnreadableFile]] = []
    for each in _expect(list, saved["files"]):
        own = _read_source(_expect(dict, each), text[_expect(int, each["start"]) : _expect(int, each["end"])])
        files.append((_read_label(each["label"]), own.with_markup_parsed()))
    _require(len(dict(files)) == len(files) > 0, "two of its files have one label, or it has none")
    for each in _expect(list, saved["unread"]):
        files.append(("", UnreadableFile(_expect(str, each["label"]), _expect(str, each["cause"]))))
    source = build_collection(_expect(str, saved["source"]), files)
    _require(source.text == text, "its files do not cover its text")
    return source


def _read_label(value: object) -> str:
    """Checks a file's label. Its marked copy is written at that path, which must stay inside the folder."""
    path = PureWindowsPath(_expect(str, value))
    is_rooted = path.root or (path.drive and os.name == "nt")
    _require(
        path.parts and not is_rooted and ".." not in path.parts, "a file's label leads out of its folder"
    )
    return str(value)


def _read_settings(fields: dict[str, Any]) -> Settings:
    languages, prefer = (_read_languages(fields.pop(name, None)) for name in ("languages", "prefer"))
    return replace(Settings.of(**fields), languages=languages, prefer=prefer)


def _read_learnt_file(fields: dict[str, Any]) -> LearntFile:
    name, choices = _expect(str, fields["file"]), _read_strings(fields["choices"])
    return LearntFile(name, _expect(str, fields["sha256"]), tuple(choices.items()), Path(name))


def _read_installation(fields: dict[str, Any] | None) -> Installation | None:
    if fields is None:
        return None
    return Installation(_expect(str, fields["version"]), _read_strings(fields["taught"]))


def _read_strings(fields: object) -> dict[str, str]:
    return {name: _expect(str, value) for name, value in _expect(dict, fields).items()}


def _read_languages(listed: object) -> tuple[str, ...] | None:
    if listed is None:
        return None
    tags = tuple(map(_read_tag, _expect(list, listed)))
    try:
        return resolve(tags)
    except SettingsError:  # a language was taught on another machine, and the saved spans do not need it
        return tags


def _read_result(spans: list[Any], switches: list[Any], text: str, boundaries: Boundaries) -> Result:
    """Rebuilds the result. The spans decide where the switches are, since a user may have edited a span."""
    starts = [span["start"] for span in spans]
    used = [span["language"] for span in spans]
    indices = {_read_tag(tag): index for index, tag in enumerate(dict.fromkeys(used))}

    rows = np.zeros(len(spans), ROW)
    rows["start"] = starts
    rows["language"] = [indices[span["language"]] for span in spans]
    rows["confidence"] = [_read_confidence(span) for span in spans]
    place, lines, columns = (0, 1, 1), [], []
    for start in starts:
        place = (start, *advance(text, *place, start))
        lines.append(place[1])
        columns.append(place[2])
    rows["line"], rows["column"] = lines, columns

    rows["letters"] = letter_counts(text, np.append(rows["start"], len(text)), addresses=False)
    rows["before"] = np.where(np.isin(rows["start"], boundaries.records), NEW_RECORD, NO_SWITCH)

    listed = {_expect(int, switch["offset"]): switch for switch in switches}
    before = None
    for index, (start, after, opens) in enumerate(
        zip(starts, used, rows["before"] == NEW_RECORD, strict=True)
    ):
        before = None if opens else before
        if after in NEUTRAL:
            continue
        switch = listed.get(start)
        as_listed = switch is not None and (switch["before"], switch["after"]) == (before, after)
        # Trackers that do not name languages can put a switch between two spans with the same tag.
        if before and (before != after or as_listed):
            rows["before"][index] = indices[before]
            rows["switch_confidence"][index] = _read_confidence(listed[start]) if as_listed else 1
        before = after
    return Result(merge_continued(rows, len(text)), tuple(indices), len(text))


def _read_ranges(items: list[Any], result: Result, name: str) -> Ranges:
    """Reads the corrections or the learnt ranges. Where a span was edited to differ, its language wins."""
    ranges = [
        (_expect(int, each["start"]), _expect(int, each["end"]), _read_tag(each["language"]))
        for each in items
    ]
    edges = [0, *(edge for each in ranges for edge in each[:2]), result.length]
    _require(edges == sorted(edges), f"its {name} overlap or lie outside its text")
    return spans_as_ranges(result).inside(Ranges.of(ranges)) if ranges else Ranges()


def _anchors_as_parts(saved: dict[str, Any]) -> dict[str, Any] | None:
    """Version 1 has no parts but its anchors."""
    if saved.get("version") == 1 and (anchors := saved.get("anchors")):
        return {"starts": anchors["offsets"], "fields": {_expect(str, anchors["kind"]): anchors["labels"]}}
    return None


def _read_parts(parts: dict[str, Any] | None, length: int, numeric: Sequence[str] = ()) -> Parts:
    """`numeric` names the fields whose values must be numbers."""
    if not parts:
        return NO_PARTS
    starts, fields = parts["starts"], _expect(dict, parts["fields"])
    for name, values in fields.items():
        kinds = {int} if name in numeric else {int, str}
        _require(
            len(_expect(list, values)) == len(starts) > 0 and {*map(type, values)} <= kinds,
            "its parts are wrong",
        )
    return Parts(_read_offsets(starts, length), fields)


def _read_boundaries(fields: dict[str, Any], length: int) -> Boundaries:
    offsets, kinds = _read_offsets(fields["offsets"], length), _expect(list, fields["kinds"])
    whole = len(offsets) == len(kinds) and np.diff(offsets).all()
    _require(whole and {*kinds} <= {*range(RECORD + 1)}, "its boundaries are wrong")
    return Boundaries(offsets, np.array(kinds, np.uint8))


def _read_tokens(fields: dict[str, Any], length: int) -> OwnTokens:
    pairs = zip(fields["starts"], fields["ends"], strict=True)
    edges = _read_offsets([edge for pair in pairs for edge in pair], length)
    _require((edges[::2] < edges[1::2]).all(), "a token is empty")
    return OwnTokens(edges[::2].copy(), edges[1::2].copy())


def _read_declared(fields: dict[str, Any], length: int) -> Declared:
    marks = tuple(Mark(start, end, _expect(str, language)) for start, end, language in fields["marks"])
    _read_offsets([edge for mark in marks for edge in mark[:2]], length)
    return Declared(marks, None if fields["background"] is None else _expect(str, fields["background"]))


def _read_offsets(values: object, length: int) -> Offsets:
    """Checks that the values are offsets in a text of this length, in ascending order."""
    _require({*map(type, _expect(list, values))} <= {int}, "an offset is not a whole number")
    offsets = np.array(values, np.int64)
    _require((np.diff(offsets, prepend=0, append=length) >= 0).all(), "its offsets are out of order")
    return offsets


def _read_confidence(fields: dict[str, Any]) -> float:
    _require(0 <= fields["confidence"] <= 1 + 1e-6, "a confidence is not from 0 to 1")
    return float(fields["confidence"])


def _read_tag(value: object) -> str:
    tag = _expect(str, value)
    _require(STORED_TAG.fullmatch(tag), "a language is not a BCP 47 tag")
    return tag


def _expect(kind: type[Item], value: object) -> Item:
    """Returns `value` if it has the type `kind`, and otherwise raises a TypeError."""
    if not isinstance(value, kind):
        raise TypeError(f"it has {value!r:.40} where it needs a value of type {kind.__name__}")
    return value


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(problem)
