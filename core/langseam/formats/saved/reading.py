"""Saved work: the JSON export, read back with its spans as they were."""

import json
import re
from dataclasses import replace
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from langseam.corrections import Correction, Corrections, advance
from langseam.errors import SettingsError
from langseam.formats.catalogue import READERS, SAVED_VERSION
from langseam.formats.errors import Unreadable
from langseam.formats.source import Anchors, Saved, Source
from langseam.result import NO_SWITCH, ROW, Result
from langseam.settings import Settings

Item = TypeVar("Item")
_TAG = re.compile("[A-Za-z][A-Za-z0-9-]{0,63}")
_NOT_OURS = "this is not work that langseam saved for one text: to track it as text, name it .txt"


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
        return _source(saved)
    except KeyError as error:
        raise Unreadable(f"the saved work is damaged: it has no {error}") from error
    except (TypeError, ValueError, OverflowError) as error:
        raise Unreadable(f"the saved work is damaged: {error}") from error


def _source(saved: dict[str, Any]) -> Source:
    text, kind = _a(str, saved["text"]), saved.get("source_format", "text")
    _require(kind in READERS, "its source's format is unknown")
    return Source(
        text,
        name=_a(str, saved["source"]),
        kind=kind,
        encoding=_a(str, saved.get("encoding") or "") or None,
        anchors=_anchors(saved["anchors"], kind) if saved.get("anchors") else None,
        sha256=_a(str, saved.get("source_sha256") or "") or None,
        saved=Saved(
            _settings(_a(dict, saved["settings"])),
            _result(saved["spans"], saved["switches"], text),
            _corrections(saved.get("corrections", []), len(text)),
        ),
    )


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


def _result(spans: list[Any], switches: list[Any], text: str) -> Result:
    starts = [_a(int, span["start"]) for span in spans]
    edges = [0, *(span["end"] for span in spans)]
    tiled = edges == [*starts, len(text)] and all(start < end for start, end in pairwise(edges))
    _require(tiled, "its spans do not cover its text")
    used = [span["language"] for span in spans] + [switch["before"] for switch in switches]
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

    offsets = [_a(int, switch["offset"]) for switch in switches]
    _require(set(offsets) <= set(starts), "a switch is not at the start of a span")
    switched = np.searchsorted(rows["start"], offsets)
    rows["before"] = NO_SWITCH
    rows["before"][switched] = [indices[switch["before"]] for switch in switches]
    rows["switch_confidence"][switched] = [_confidence(switch) for switch in switches]
    return Result(rows, tuple(indices), len(text))


def _corrections(items: list[Any], length: int) -> Corrections:
    ranges = [
        Correction(_a(int, each["start"]), _a(int, each["end"]), _tag(each["language"])) for each in items
    ]
    edges = [0, *(edge for each in ranges for edge in each[:2]), length]
    _require(edges == sorted(edges), "its corrections overlap or lie outside its text")
    return Corrections(tuple(each for each in ranges if each.start < each.end))


def _anchors(fields: dict[str, Any], kind: str) -> Anchors:
    offsets, labels = tuple(_a(int, offset) for offset in fields["offsets"]), tuple(fields["labels"])
    plain = all(re.fullmatch("[0-9:.]+", str(label)) for label in labels)
    whole = fields["kind"] and fields["kind"] == READERS[kind].anchor and len(offsets) == len(labels) > 0
    _require(plain and whole, "its pages or times are wrong")
    return Anchors(fields["kind"], offsets, labels)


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
