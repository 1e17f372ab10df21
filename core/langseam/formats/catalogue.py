"""The tables of readers and exporters. It loads none of them, nor NumPy."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import NamedTuple


class Reader(NamedTuple):
    label: str
    extensions: tuple[str, ...]
    # "module:function" in `langseam.formats`. From the file's bytes and an encoding or None to a Source.
    function: str
    # Likewise. It takes a Work and whether to replace the author's marks, and yields the marked file's bytes.
    # Any str that it yields is a message for the user.
    marker: str | None = None
    editable: bool = False
    fields: tuple[str, ...] = ()  # those of its parts that exports carry, from FIELDS
    choices: tuple[str, ...] = ()  # what else `function` takes, by name
    marked_as: str | None = None  # the extension of the marked copy, where that is in another format
    # Likewise "module:function", for the few formats that need them.
    table: str | None = None  # its LineTable, with which it can be marked in constant memory
    locator: str | None = None  # from a Source and rising offsets to the lines of the file that hold them
    splitter: str | None = None  # from a Work to each language's file in this format
    outliner: str | None = None  # from a Source whose text is its markup to one that knows its prose


class Exporter(NamedTuple):
    label: str
    extensions: tuple[str, ...]
    # "module:function" in `langseam`. It takes a Work and yields the file's bytes.
    function: str


MAX_FILE_BYTES = 2_000_000_000

# Of the JSON export. Every later release must go on reading each earlier version.
SAVED_VERSION = 2

# In the order of their columns.
FIELDS = ("page", "time", "speaker", "sheet", "row", "sent_id", "chapter")
FILE = "file"  # which a collection has too
_COLUMNS = ("column", "labels", "by")


def _line_table(label: str, extensions: tuple[str, ...], table: str) -> Reader:
    """One that can be marked as it is read. `table` is its class."""
    return Reader(
        label,
        extensions,
        f"{table}.read",
        f"{table}.mark",
        fields=("speaker", "row"),
        choices=_COLUMNS,
        table=table,
    )


def _timed(label: str, extensions: tuple[str, ...], module: str, choices: tuple[str, ...] = ()) -> Reader:
    return Reader(
        label, extensions, f"{module}:read", f"{module}:mark", fields=("time", "speaker"), choices=choices
    )


def _chat(label: str, module: str) -> Reader:
    """It is known by its looks, and marked as a table."""
    return _timed(label, (), module)._replace(marker="chats.messages:mark", marked_as=".csv")


READERS = {
    "text": Reader("Plain text", (".txt", ".text"), "plain:read", editable=True),
    "markdown": Reader(
        "Markdown",
        (".md", ".markdown"),
        "markdown.reading:read",
        "markdown.marking:mark",
        editable=True,
        outliner="markdown.reading:outlined",
    ),
    "docx": Reader("Word document", (".docx",), "word.reading:read", "word.marking:mark"),
    "odt": Reader("OpenDocument text", (".odt",), "odt.reading:read", "odt.marking:mark"),
    "pdf": Reader("PDF", (".pdf",), "pdf.reading:read", fields=("page",)),
    "html": Reader(
        "Web page",
        (".html", ".htm"),
        "webpage.reading:read",
        "webpage.marking:mark",
        locator="webpage.reading:lines",
    ),
    "xhtml": Reader(
        "XHTML page",
        (".xhtml",),
        "webpage.reading:read_xhtml",
        "webpage.marking:mark",
        locator="webpage.reading:lines",
    ),
    "epub": Reader(
        "EPUB book", (".epub",), "epub:read", "epub:mark", fields=("chapter",), locator="epub:lines"
    ),
    "subtitles": Reader(
        "Subtitles",
        (".srt", ".vtt"),
        "subtitles.reading:read",
        "subtitles.marking:mark",
        fields=("time", "speaker"),
        locator="subtitles.reading:lines",
        splitter="subtitles.splitting:split",
    ),
    "csv": _line_table("CSV table", (".csv",), "tables.delimited:CommaTable"),
    "tsv": _line_table("TSV table", (".tsv", ".tab"), "tables.delimited:TabTable"),
    "jsonl": _line_table("JSON Lines", (".jsonl", ".ndjson"), "tables.json_tables:JsonLinesTable"),
    "json-table": Reader(
        "JSON table or transcript",
        (),  # it shares .json with saved work
        "tables.json_tables:JsonDocumentTable.read",
        "tables.json_tables:JsonDocumentTable.mark",
        fields=("time", "speaker", "row"),
        choices=_COLUMNS,
    ),
    "xlsx": Reader(
        "Excel workbook",
        (".xlsx", ".xlsm"),
        "tables.workbook:read",
        "tables.workbook:mark",
        fields=("speaker", "sheet", "row"),
        choices=(*_COLUMNS, "sheet"),
    ),
    "conllu": Reader(
        "CoNLL-U", (".conllu",), "tokens.treebank:read", "tokens.treebank:mark", fields=("speaker", "sent_id")
    ),
    "tokens": Reader(
        "A token a line",
        (".conll", ".vrt", ".iob", ".bio"),
        "tokens.vertical:read",
        "tokens.vertical:mark",
        fields=("row",),
        choices=("column", "labels"),
    ),
    "chat": _timed("CHAT transcript", (".cha",), "transcripts.talkbank"),
    "elan": _timed("ELAN file", (".eaf",), "transcripts.elan", ("tier",)),
    "textgrid": _timed("Praat TextGrid", (".textgrid",), "transcripts.textgrid", ("tier",)),
    "whatsapp": _chat("WhatsApp chat", "chats.whatsapp"),
    "telegram": _chat("Telegram chat", "chats.telegram"),
    "dialogue": _chat("Dialogue", "chats.dialogue"),
    "json": Reader("Saved work", (".json",), "saved.reading:read"),
}

# Several files. No one file is read as this, so it is not among READERS.
COLLECTION_KIND = "collection"
COLLECTION = Reader("Collection", (), "", fields=(FILE, *FIELDS))

EXPORTERS = {
    "csv": Exporter("CSV of switches", (".csv",), "reports.spreadsheet:switches"),
    "spans": Exporter("CSV of spans", (".csv",), "reports.spreadsheet:spans"),
    "words": Exporter("CSV of words", (".csv",), "reports.spreadsheet:words"),
    "json": Exporter("JSON (saved work)", (".json",), "formats.saved.writing:render"),
    "jsonl": Exporter("JSON Lines", (".jsonl",), "formats.saved.writing:lines"),
    "html": Exporter("Web page", (".html", ".htm"), "reports.webpage:render"),
    "docx": Exporter("Word document with proofing languages", (".docx",), "formats.word.writing:render"),
    "ssml": Exporter("SSML for speech synthesis", (".ssml",), "reports.ssml:render"),
    "conllu": Exporter("CoNLL-U", (".conllu",), "reports.conllu:render"),
}


def format_of(path: str | PurePath, table: Mapping[str, Reader | Exporter]) -> str | None:
    """The first key in READERS or EXPORTERS that has the path's extension."""
    extension = PurePath(path).suffix.lower()
    return next((key for key, each in table.items() if extension in each.extensions), None)
