"""The tables of readers and exporters. It loads none of them, nor NumPy."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import NamedTuple


class Reader(NamedTuple):
    label: str
    extensions: tuple[str, ...]
    # "module:function" in `langseam.formats`. From the file's bytes and an encoding or None to a Source.
    function: str
    editable: bool = False
    anchor: str | None = None


class Exporter(NamedTuple):
    label: str
    extensions: tuple[str, ...]
    # "module:function" in `langseam`. It takes a Work and yields the file's bytes.
    function: str


# Of the JSON export. Every later release must go on reading each earlier version.
SAVED_VERSION = 1

READERS = {
    "text": Reader("Plain text", (".txt", ".text", ".md"), "plain:read", editable=True),
    "docx": Reader("Word document", (".docx",), "word.reading:read"),
    "pdf": Reader("PDF", (".pdf",), "pdf.reading:read", anchor="page"),
    "html": Reader("Web page", (".html", ".htm", ".xhtml"), "webpage:read"),
    "subtitles": Reader("Subtitles", (".srt", ".vtt"), "subtitles:read", anchor="time"),
    "json": Reader("Saved work", (".json", ".jsonl"), "saved.reading:read"),
}

EXPORTERS = {
    "csv": Exporter("CSV of switches", (".csv",), "reports.spreadsheet:switches"),
    "spans": Exporter("CSV of spans", (".csv",), "reports.spreadsheet:spans"),
    "json": Exporter("JSON (saved work)", (".json",), "formats.saved.writing:render"),
    "jsonl": Exporter("JSON Lines", (".jsonl",), "formats.saved.writing:render"),
    "html": Exporter("Web page", (".html", ".htm"), "reports.webpage:render"),
    "docx": Exporter("Word document with proofing languages", (".docx",), "formats.word.writing:render"),
    "ssml": Exporter("SSML for speech synthesis", (".ssml",), "reports.ssml:render"),
    "conllu": Exporter("CoNLL-U", (".conllu",), "reports.conllu:render"),
}


def format_of(path: str | PurePath, table: Mapping[str, Reader | Exporter]) -> str | None:
    """The first key in READERS or EXPORTERS that has the path's extension."""
    extension = PurePath(path).suffix.lower()
    return next((key for key, each in table.items() if extension in each.extensions), None)
