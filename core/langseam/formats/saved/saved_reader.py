"""Saved work: the JSON export, read back with its spans as they were."""

import json
import os
import re
from dataclasses import replace
from itertools import pairwise
from pathlib import PureWindowsPath
from typing import Any, TypeVar

import numpy as np

from langseam.boundaries import NO_BOUNDARIES, RECORD, Boundaries, Offsets
from langseam.corrections import Corrections
from langseam.errors import SettingsError
from langseam.formats.collection import gathered
from langseam.formats.errors import Unreadable
from langseam.formats.origin import Origin
from langseam.formats.parts import FILE_LINE, NO_PARTS, Declared, Mark, Parts
from langseam.formats.registry import COLLECTION_KIND, READERS, SAVED_VERSION
from langseam.formats.source import Saved, Source, Unread
from langseam.ranges import Ranges, advance, spans_as_ranges
from langseam.result import NEUTRAL, NEW_RECORD, NO_SWITCH, ROW, Result, merge_continued
from langseam.settings import Settings
from langseam.text.tokens import OwnTokens, letter_counts

Item = TypeVar("Item")
_TAG = re.compile("[A-Za-z][A-Za-z0-9-]{0,63}")
_NOT_OURS = "this is not work that langseam saved for one text: to track it as text, use --as text"


def read(content: bytes, _encoding: str | None) -> Source:
    try:
        saved = json.loads(content)
    except (ValueError, RecursionError) as error:
        damaged = b'"langseam"' in content[:100]
        cause = f"the saved work is damaged, or holds several texts ({error})" if damaged else _NOT_OURS
        raise Unreadable(cause) from error
    if not isinstance(saved, dict) or saved.get("format") != "langseam":
        raise Unreadable(_NOT_OURS)
    try:
        if _a(int, saved["version"]) > SAVED_VERSION:
            raise Unreadable(
                f"a newer langseam saved this (format version {saved['version']}, and this one reads "
                f"{SAVED_VERSION}): update langseam to open it"
            )
        return _work(saved)
    except KeyError as error:
        raise Unreadable(f"the saved work is damaged: it has no {error}") from error
    except (TypeError, ValueError, OverflowError) as error:
        raise Unreadable(f"the saved work is damaged: {error}") from error


def _work(saved: dict[str, Any]) -> Source:
    text, spans = _a(str, saved["text"]), saved["spans"]
    edges = [0, *(span["end"] for span in spans)]
    tiled = edges == [*(_a(int, span["start"]) for span in spans), len(text)]
    _require(tiled and all(start < end for start, end in pairwise(edges)), "its spans do not cover its text")
    source = (
        _collection(saved, text) if saved.get("source_format") == COLLECTION_KIND else _source(saved, text)
    )
    result = _result(spans, saved["switches"], text, source.boundaries or NO_BOUNDARIES)
    files = [each.start for each in source.members]
    _require(np.isin(files, result.rows["start"]).all(), "a span runs from one file into the next")
    rest = Saved(
        _settings(_a(dict, saved["settings"])),
        result,
        Corrections.of(_ranges(saved.get("corrections", []), result, "corrections")),
        tuple(map(_tag, _a(list, saved.get("legend", [])))),
        _ranges(saved.get("learnt", []), result, "learnt ranges"),
        _a(bool, saved.get("learns", True)),
    )
    return replace(source, saved=rest)


def _source(fields: dict[str, Any], text: str) -> Source:
    kind = fields.get("source_format", "text")
    _require(kind in READERS, "its source's format is unknown")
    return Source(
        text,
        name=_a(str, fields["source"]),
        kind=kind,
        encoding=_a(str, fields.get("encoding") or "") or None,
        parts=_parts(fields, len(text)),
        boundaries=_boundaries(fields["boundaries"], len(text)) if fields.get("boundaries") else None,
        declared=_declared(fields["declared"], len(text)) if fields.get("declared") else Declared(),
        tokens=_tokens(fields["tokens"], len(text)) if fields.get("tokens") else None,
        choices={name: _a(str, value) for name, value in _a(dict, fields.get("choices", {})).items()},
        origin=Origin(sha256=_a(str, fields.get("source_sha256") or "") or None),
    )


def _collection(saved: dict[str, Any], text: str) -> Source:
    files: list[tuple[str, Source | Unread]] = []
    for each in _a(list, saved["files"]):
        own = _source(_a(dict, each), text[_a(int, each["start"]) : _a(int, each["end"])])
        files.append((_label(each["label"]), own.outlined()))
    _require(len(dict(files)) == len(files) > 0, "two of its files have one label, or it has none")
    for each in _a(list, saved["unread"]):
        files.append(("", Unread(_a(str, each["label"]), _a(str, each["cause"]))))
    source = gathered(_a(str, saved["source"]), files)
    _require(source.text == text, "its files do not cover its text")
    return source


def _label(value: object) -> str:
    """Marked copies are written under it, so it must lead nowhere but down."""
    path = PureWindowsPath(_a(str, value))
    is_rooted = path.root or (path.drive and os.name == "nt")
    _require(
        path.parts and not is_rooted and ".." not in path.parts, "a file's label leads out of its folder"
    )
    return str(value)


def _settings(fields: dict[str, Any]) -> Settings:
    languages = fields.pop("languages", None)
    settings = Settings.of(**fields)
    if languages is None:
        return settings
    tags = tuple(map(_tag, _a(list, languages)))
    try:
        return Settings.of(languages=tags, **fields)
    except SettingsError:  # one was taught on another machine, and the saved spans do not need it
        return replace(settings, languages=tags)


def _result(spans: list[Any], switches: list[Any], text: str, boundaries: Boundaries) -> Result:
    """The spans decide where the switches are, so that the two agree after a span has been edited."""
    starts = [span["start"] for span in spans]
    used = [span["language"] for span in spans]
    indices = {_tag(tag): index for index, tag in enumerate(dict.fromkeys(used))}

    rows = np.zeros(len(spans), ROW)
    rows["start"] = starts
    rows["language"] = [indices[span["language"]] for span in spans]
    rows["confidence"] = [_confidence(span) for span in spans]
    place, lines, columns = (0, 1, 1), [], []
    for start in starts:
        place = (start, *advance(text, *place, start))
        lines.append(place[1])
        columns.append(place[2])
    rows["line"], rows["column"] = lines, columns

    rows["letters"] = letter_counts(text, np.append(rows["start"], len(text)), addresses=False)
    rows["before"] = np.where(np.isin(rows["start"], boundaries.records), NEW_RECORD, NO_SWITCH)

    listed = {_a(int, switch["offset"]): switch for switch in switches}
    before = None
    for index, (start, after, opens) in enumerate(
        zip(starts, used, rows["before"] == NEW_RECORD, strict=True)
    ):
        before = None if opens else before
        if after in NEUTRAL:
            continue
        switch = listed.get(start)
        as_listed = switch is not None and (switch["before"], switch["after"]) == (before, after)
        # The trackers that know no language also place switches within one.
        if before and (before != after or as_listed):
            rows["before"][index] = indices[before]
            rows["switch_confidence"][index] = _confidence(listed[start]) if as_listed else 1
        before = after
    return Result(merge_continued(rows, len(text)), tuple(indices), len(text))


def _ranges(items: list[Any], result: Result, name: str) -> Ranges:
    """The spans were saved with these applied. Where the two now differ, the span was edited."""
    ranges = [(_a(int, each["start"]), _a(int, each["end"]), _tag(each["language"])) for each in items]
    edges = [0, *(edge for each in ranges for edge in each[:2]), result.length]
    _require(edges == sorted(edges), f"its {name} overlap or lie outside its text")
    return spans_as_ranges(result).inside(Ranges.of(ranges)) if ranges else Ranges()


def _parts(saved: dict[str, Any], length: int) -> Parts:
    if saved.get("version") == 1 and (anchors := saved.get("anchors")):
        starts, fields = anchors["offsets"], {_a(str, anchors["kind"]): anchors["labels"]}
    elif parts := saved.get("parts"):
        starts, fields = parts["starts"], _a(dict, parts["fields"])
    else:
        return NO_PARTS
    for name, values in fields.items():
        kinds = {int} if name == FILE_LINE else {int, str}
        _require(
            len(_a(list, values)) == len(starts) > 0 and {*map(type, values)} <= kinds, "its parts are wrong"
        )
    return Parts(_offsets(starts, length), fields)


def _boundaries(fields: dict[str, Any], length: int) -> Boundaries:
    offsets, kinds = _offsets(fields["offsets"], length), _a(list, fields["kinds"])
    whole = len(offsets) == len(kinds) and np.diff(offsets).all()
    _require(whole and {*kinds} <= {*range(RECORD + 1)}, "its boundaries are wrong")
    return Boundaries(offsets, np.array(kinds, np.uint8))


def _tokens(fields: dict[str, Any], length: int) -> OwnTokens:
    pairs = zip(fields["starts"], fields["ends"], strict=True)
    edges = _offsets([edge for pair in pairs for edge in pair], length)
    _require((edges[::2] < edges[1::2]).all(), "a token is empty")
    return OwnTokens(edges[::2].copy(), edges[1::2].copy())


def _declared(fields: dict[str, Any], length: int) -> Declared:
    marks = tuple(Mark(start, end, _a(str, language)) for start, end, language in fields["marks"])
    _offsets([edge for mark in marks for edge in mark[:2]], length)
    return Declared(marks, None if fields["background"] is None else _a(str, fields["background"]))


def _offsets(values: object, length: int) -> Offsets:
    _require({*map(type, _a(list, values))} <= {int}, "an offset is not a whole number")
    offsets = np.array(values, np.int64)
    _require((np.diff(offsets, prepend=0, append=length) >= 0).all(), "its offsets are out of order")
    return offsets


def _confidence(fields: dict[str, Any]) -> float:
    _require(0 <= fields["confidence"] <= 1 + 1e-6, "a confidence is not from 0 to 1")
    return float(fields["confidence"])


def _tag(value: object) -> str:
    tag = _a(str, value)
    _require(_TAG.fullmatch(tag), "a language is not a BCP 47 tag")
    return tag


def _a(kind: type[Item], value: object) -> Item:
    if not isinstance(value, kind):
        raise TypeError(f"it has {value!r:.40} where it needs a value of type {kind.__name__}")
    return value


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(problem)
