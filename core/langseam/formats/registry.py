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
    # "module:function" in `langseam.formats`. It takes a Work and yields the file's bytes.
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
    return _timed(label, (), module)._replace(marker="corpora.chats.messages:mark", marked_as=".csv")


READERS = {
    "text": Reader("Plain text", (".txt", ".text"), "plain:read", editable=True),
    "markdown": Reader(
        "Markdown",
        (".md", ".markdown"),
        "documents.markdown.markdown_reader:read",
        "documents.markdown.markdown_marker:mark",
        editable=True,
        outliner="documents.markdown.markdown_reader:outlined",
    ),
    "docx": Reader(
        "Word document", (".docx",), "documents.word.word_reader:read", "documents.word.word_marker:mark"
    ),
    "odt": Reader(
        "OpenDocument text", (".odt",), "documents.odt.odt_reader:read", "documents.odt.odt_marker:mark"
    ),
    "pdf": Reader("PDF", (".pdf",), "documents.pdf.pdf_reader:read", fields=("page",)),
    "html": Reader(
        "Web page",
        (".html", ".htm"),
        "documents.webpage.html_reader:read",
        "documents.webpage.html_marker:mark",
        locator="documents.webpage.html_reader:lines",
    ),
    "xhtml": Reader(
        "XHTML page",
        (".xhtml",),
        "documents.webpage.html_reader:read_xhtml",
        "documents.webpage.html_marker:mark",
        locator="documents.webpage.html_reader:lines",
    ),
    "epub": Reader(
        "EPUB book",
        (".epub",),
        "documents.epub:read",
        "documents.epub:mark",
        fields=("chapter",),
        locator="documents.epub:lines",
    ),
    "subtitles": Reader(
        "Subtitles",
        (".srt", ".vtt"),
        "documents.subtitles.subtitle_reader:read",
        "documents.subtitles.subtitle_marker:mark",
        fields=("time", "speaker"),
        locator="documents.subtitles.subtitle_reader:lines",
        splitter="documents.subtitles.subtitle_splitter:split",
    ),
    "csv": _line_table("CSV table", (".csv",), "corpora.tables.delimited:CommaTable"),
    "tsv": _line_table("TSV table", (".tsv", ".tab"), "corpora.tables.delimited:TabTable"),
    "jsonl": _line_table("JSON Lines", (".jsonl", ".ndjson"), "corpora.tables.json_tables:JsonLinesTable"),
    "json-table": Reader(
        "JSON table or transcript",
        (),  # it shares .json with saved work
        "corpora.tables.json_tables:JsonDocumentTable.read",
        "corpora.tables.json_tables:JsonDocumentTable.mark",
        fields=("time", "speaker", "row"),
        choices=_COLUMNS,
    ),
    "xlsx": Reader(
        "Excel workbook",
        (".xlsx", ".xlsm"),
        "corpora.tables.workbook:read",
        "corpora.tables.workbook:mark",
        fields=("speaker", "sheet", "row"),
        choices=(*_COLUMNS, "sheet"),
    ),
    "conllu": Reader(
        "CoNLL-U",
        (".conllu",),
        "corpora.tokens.conllu:read",
        "corpora.tokens.conllu:mark",
        fields=("speaker", "sent_id"),
    ),
    "tokens": Reader(
        "A token a line",
        (".conll", ".vrt", ".iob", ".bio"),
        "corpora.tokens.token_per_line:read",
        "corpora.tokens.token_per_line:mark",
        fields=("row",),
        choices=("column", "labels"),
    ),
    "chat": _timed("CHAT transcript", (".cha",), "corpora.transcripts.talkbank"),
    "elan": _timed("ELAN file", (".eaf",), "corpora.transcripts.elan", ("tier",)),
    "textgrid": _timed("Praat TextGrid", (".textgrid",), "corpora.transcripts.textgrid", ("tier",)),
    "whatsapp": _chat("WhatsApp chat", "corpora.chats.whatsapp"),
    "telegram": _chat("Telegram chat", "corpora.chats.telegram"),
    "dialogue": _chat("Dialogue", "corpora.chats.dialogue"),
    "json": Reader("Saved work", (".json",), "saved.saved_reader:read"),
}

# Several files. No one file is read as this, so it is not among READERS.
COLLECTION_KIND = "collection"
COLLECTION = Reader("Collection", (), "", fields=(FILE, *FIELDS))

EXPORTERS = {
    "csv": Exporter("CSV of switches", (".csv",), "exports.csv_tables:switches"),
    "spans": Exporter("CSV of spans", (".csv",), "exports.csv_tables:spans"),
    "words": Exporter("CSV of words", (".csv",), "exports.csv_tables:words"),
    "json": Exporter("JSON (saved work)", (".json",), "saved.saved_writer:render"),
    "jsonl": Exporter("JSON Lines", (".jsonl",), "saved.saved_writer:lines"),
    "html": Exporter("Web page", (".html", ".htm"), "exports.html_page:render"),
    "docx": Exporter("Word document with proofing languages", (".docx",), "exports.word_document:render"),
    "ssml": Exporter("SSML for speech synthesis", (".ssml",), "exports.ssml:render"),
    "conllu": Exporter("CoNLL-U", (".conllu",), "exports.conllu:render"),
}


def format_of(path: str | PurePath, table: Mapping[str, Reader | Exporter]) -> str | None:
    """The first key in READERS or EXPORTERS that has the path's extension."""
    extension = PurePath(path).suffix.lower()
    return next((key for key, each in table.items() if extension in each.extensions), None)
