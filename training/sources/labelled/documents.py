"""Turns labelled pieces of text into a document of a set, in the format of `training/metrics.py`."""

from collections.abc import Iterable, Iterator
from typing import Any

import regex

Entry = dict[str, Any]  # a set's table in the manifest
# Some text and its label. That is a tag, one of KINDS, a kind and a tag as in "loan en", or "" if not judged.
Piece = tuple[str, str]
Converted = Iterator[tuple[str, list[Piece]]]  # each document's id and pieces

KINDS = ("name", "loan", "mixed")
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+(?:['’·\-][\p{L}\p{M}\p{N}]+)*")


def label_of(line: str, entry: Entry, default: str = "") -> str:
    """Returns the label that the first matching rule in the `labels` of `entry` gives `line`."""
    for pattern, label in entry["labels"]:
        if match := regex.search(pattern, line):
            return match.expand(label)
    return default


def as_lines(lines: Iterable[list[Piece]]) -> list[Piece]:
    return [piece for pieces in lines for piece in [("\n", ""), *pieces]][1:]


def _anonymous(piece: str, label: str) -> Piece:
    """Returns the piece without its e-mail addresses, handles and telephone numbers."""
    changed = regex.sub(r"[\w.+-]+@[a-z][\w.-]*\w", "user@example.com", piece)
    changed = regex.sub(r"(?<!\w)@\w+", "@user", changed)
    changed = regex.sub(r"(?<![\w/=])\d{10,}\b", lambda number: "0" * len(number[0]), changed)
    return changed, label if changed == piece else ""


def document(name: str, pieces: Iterable[Piece], entry: Entry, judged: list[str]) -> dict[str, Any]:
    """Returns the document with its spans, and with its words of the `judged` kinds if there are any."""
    text, tags, spans, kinds = "", [], [], []
    for piece, label in (_anonymous(*each) for each in pieces):
        kind = label.split() or [""]
        words = [word for word in _WORD.finditer(piece) if any(map(str.isalpha, word[0]))]
        kinds += [
            [len(text) + word.start(), len(text) + word.end(), *kind] for word in words if kind[0] in judged
        ]
        text += piece
        tags += ["" if kind[-1] in KINDS else kind[-1]] * len(piece)
    for word in regex.finditer(entry.get("word", _WORD), text):
        # A word has a language only if all its letters agree.
        found = {tags[index] for index in range(*word.span()) if text[index].isalpha()}
        if len(found) == 1 and (tag := found.pop()) and not regex.match(entry.get("unjudged", "$"), word[0]):
            continues = spans and spans[-1][2] == tag and text[spans[-1][1] : word.start()] in ("", " ")
            spans.append([spans.pop()[0] if continues else word.start(), word.end(), tag])
    return {"id": name, "text": text, "spans": spans} | ({"kinds": kinds, "judged": judged} if judged else {})
