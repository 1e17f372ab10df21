"""Cuts lines of text out of a source's files, by the steps that the manifest lists.

A step turns one string into any number of strings. The first is given the whole file.
"""

import csv
import html
import io
import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import openpyxl
import regex

from ..clones import Clones

Part = dict[str, Any]  # some files of one repository, and how to read them: see docs/training.md

WORD = regex.compile(r"[\p{L}\p{M}]+(?:['’\-\u200c\u200d·][\p{L}\p{M}]+)*")
_SENTENCE_END = regex.compile(
    r"(?<=\p{Ll}{3}[.!?;])\s+(?=[\p{Lu}“\"«])|(?<=\p{Lo}\p{M}*[.!?।።؟۔။])\s+|(?<=[。！？])"
)


def pairs(text: str) -> dict[str, str]:
    """Returns the table that `text` gives as "key=value key=value"."""
    return dict(item.split("=") for item in text.split())


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(" ".join(text.split()))


def _csv_rows(text: str) -> list[str]:
    rows = csv.reader(io.StringIO(text.replace("\r", "")))
    return ["\t".join(cell.replace("\t", " ") for cell in row) for row in rows if len(row) > 1]


def _json_values(text: str, *keys: str) -> list[str]:
    values = [json.loads(text)]
    for key in keys:
        if key[0] == ":":
            values = [item for value in values for item in value[: int(key[1:]) if key[1:] else None]]
        else:
            values = [value[key] for value in values]
    return values


def _respelt(text: str, letters: str) -> list[str]:
    capitals = {old.upper(): new.title() for old, new in pairs(letters).items()}
    return [text.translate(str.maketrans(capitals | pairs(letters)))]


def _words(text: str) -> set[str]:
    return set(WORD.findall(text.lower()))


STEPS: dict[str, Callable[..., Iterable[str]]] = {
    "lines": lambda text: text.split("\n"),
    "sentences": sentences,
    "split": lambda text, pattern: regex.split(pattern, text),
    "find": lambda text, pattern: regex.findall(pattern, text),
    "no_header": lambda text: [text.partition("\n")[2]],
    # Both give a row a string, with tabs between its cells.
    "tsv": lambda text: [row for row in text.split("\n") if "\t" in row and row[0] != "#"],
    "csv": _csv_rows,
    "cells": lambda row, *columns: ["\t".join(row.split("\t")[int(column)] for column in columns)],
    "longest_cell": lambda row: [max(row.split("\t"), key=len)],
    "json": _json_values,  # follows the keys, where ":" is all the items of a list and ":2" the first two
    "keep": lambda text, pattern: [text] if regex.search(pattern, text) else [],
    "drop": lambda text, pattern: [] if regex.search(pattern, text) else [text],
    "least_words": lambda text, least: [text] if len(_words(text)) >= least else [],
    "drop_words": lambda text, words: [text] if _words(text).isdisjoint(words.split()) else [],
    "replace": lambda text, pattern, new: [regex.sub(pattern, new, text)],
    "respell": _respelt,
    "unescape": lambda text: [html.unescape(text)],
    "lower": lambda text: [text.lower()],
}


def _first_strings(path: str, content: bytes) -> list[str]:
    """Returns the file's text, or for a workbook the cells of its first column below the header."""
    if not path.endswith(".xlsx"):
        return [content.decode(errors="replace")]
    _, *rows = openpyxl.load_workbook(io.BytesIO(content), read_only=True).active.values
    return [str(row[0]) for row in rows if row[0]]


def extract(clones: Clones, part: Part) -> Iterator[tuple[str, list[str]]]:
    """Yields the language label and the lines of each file of `part`, once for every key of its `each`."""
    for key, label in pairs(part.get("each", "=")).items():
        one = json.loads(json.dumps(part).replace("$each", key))
        for match, content in clones.files(one["repository"], one["files"]):
            lines = _first_strings(match[0], content)
            for step in one.get("steps", ["lines"]):
                name, *arguments = [step] if isinstance(step, str) else step
                lines = [made for line in lines for made in STEPS[name](line, *arguments)]
            yield label or match.expand(one.get("label", r"\1" if match.groups() else "")), lines


def all_lines(clones: Clones, *parts: Part) -> list[str]:
    return [line for part in parts for _, lines in extract(clones, part) for line in lines]


def all_rows(clones: Clones, *parts: Part) -> list[list[str]]:
    return [line.replace("\r", "").split("\t") for line in all_lines(clones, *parts)]
