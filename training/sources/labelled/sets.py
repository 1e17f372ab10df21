"""Writes one entry of the manifest's labelled sets: converts its files, and selects the documents."""

import hashlib
import json
import zipfile
from pathlib import Path
from typing import Any

from ..clones import Clones
from ..output import write_lines
from . import markup, spliced, tokens
from .documents import Entry, document

_CONVERTERS = {
    "treebank": tokens.treebank,
    "token_lines": tokens.token_lines,
    "token_table": tokens.token_table,
    "token_stream": tokens.token_stream,
    "tagged_messages": tokens.tagged_messages,
    "transcript": tokens.transcript,
    "chapters": markup.chapters,
    "word_document": markup.word_document,
}


def _documents(clones: Clones, entry: Entry, judged: list[str]) -> list[dict[str, Any]]:
    """Returns the documents that the set's `ids` name, or else those that its other keys select."""
    ids, converted = entry.get("ids", "").split(), []
    for match, content in clones.files(entry["repository"], entry["files"]):
        prefix = match.expand(entry.get("id", ""))
        if other := entry.get("entities"):
            [(_, entities)] = clones.files(other["repository"], other["files"])
            content = tokens.with_entities(content, entities)
        if not ids or any(name.startswith(prefix) for name in ids):
            converted += _CONVERTERS[entry["converter"]](prefix, content, entry)
    if ids:
        return [document(name, dict(converted)[name], entry, judged) for name in ids]
    documents = [document(name, pieces, entry, judged) for name, pieces in converted]
    if entry.get("distinct"):
        documents = [*{each["text"]: each for each in reversed(documents)}.values()]
    if entry.get("shuffled"):
        documents = sorted(documents, key=lambda each: hashlib.sha256(each["id"].encode()).digest())
    return [each for each in documents if each["spans"]][:: entry.get("step", 1)][: entry.get("most")]


def _write_set(path: Path, documents: list[dict[str, Any]]) -> None:
    write_lines(path.with_suffix(".jsonl.xz"), (json.dumps(each, ensure_ascii=False) for each in documents))


def _write_book(clones: Clones, repository: str, path: Path) -> None:
    """Packs a Standard Ebooks source folder as an EPUB, without its images and fonts."""
    path.parent.mkdir(parents=True, exist_ok=True)
    files = clones.files(repository, r"src/(mimetype|.+\.(?:xml|opf|css|xhtml))")
    with zipfile.ZipFile(path.with_suffix(".epub"), "w") as book:
        # EPUB wants `mimetype` first and uncompressed. A bare ZipInfo has a fixed date.
        for match, content in sorted(files, key=lambda file: file[0][1] != "mimetype"):
            method = zipfile.ZIP_STORED if match[1] == "mimetype" else zipfile.ZIP_DEFLATED
            book.writestr(zipfile.ZipInfo(match[1]), content, method)


def gather(clones: Clones, name: str, entry: Entry, out: Path) -> None:
    """Writes the set `name`, such as "mixed/talk-tr-de", to the folder `out`."""
    if entry["converter"] == "book":
        _write_book(clones, entry["repository"], out / name)
    elif entry["converter"] == "spliced":
        for stem, documents in spliced.sets(clones, entry).items():
            _write_set(out / name / stem, [{"id": f"{stem}-{n}"} | each for n, each in enumerate(documents)])
    else:
        if not name.startswith("kinds/"):
            _write_set(out / name, _documents(clones, entry, []))
        if "judged" in entry:
            _write_set(out / "kinds" / Path(name).name, _documents(clones, entry, entry["judged"]))
