"""The tables of file formats. Importing this module loads no reader or exporter, nor NumPy.

To add a format that can be read:

1. Write a module in `documents` or `corpora` with `read(content: bytes, encoding: str | None) -> Source`.
   Collect the text in a `parts.TextBuilder`, count any words that you skip in its `left_out`, and return
   `Source.from_builder(builder)`. Raise `errors.Unreadable` for a bad file. `corpora/tokens/conllu.py` is an
   example.
2. If the format has a place for languages, add `mark(work: Work, replace: bool) -> Iterator[bytes | str]`,
   as `Reader` describes. For a text format, `shared.patching` applies your edits and keeps every other byte.
3. Add an entry to `READERS`. The command line and the window take their lists of formats from it.
4. If the format has no extension of its own, add a test of the content to `detection.kind_of`. If its
   extension is in `unsupported`, remove it there.
5. Add a valid file of the format to `tests/formats/test_any_bytes.py`, which damages it at random.

To add an export, write `render(work: Work) -> Iterator[bytes]` in `exports`, and add an entry to `EXPORTERS`.
"""

from collections.abc import Mapping
from pathlib import PurePath
from typing import NamedTuple


class Reader(NamedTuple):
    """A format that can be read, and the functions that handle it.

    Each function is named as "module:function" within `langseam.formats`, and is imported when first used.

    Attributes:
        label: The format's name, as shown to the user.
        extensions: In lower case, with the dot. It is empty if the format is recognised only by its content.
        function: The reader. It takes the file's bytes, an encoding or None, and the `choices` by name, and
            returns a Source.
        marker: Writes a marked copy. It takes a Work and whether to replace the file's own marks. It yields
            the copy's bytes, and a str for each message to the user. If its marks go in columns of their own,
            it also yields its `receipt.Changes`. Otherwise those are found by reading the copy.
        editable: Whether the text is the whole file, so that the window may edit it.
        fields: The fields of its parts that exports show, from `FIELDS`.
        choices: The reader's keyword arguments, such as "column" or "tier".
        marked_as: The extension of the marked copy, if that is in another format.
        table: Its `LineTable` class, if it can be marked row by row in constant memory.
        locator: Takes a Source and ascending offsets in its text, and gives the file's line number for each.
        splitter: Takes a Work, and returns a file in this format for each language, by tag.
        markup_parser: For a format whose text includes its markup. It takes a Source, and returns it with its
            prose, boundaries and marks filled in.
    """

    label: str
    extensions: tuple[str, ...]
    function: str
    marker: str | None = None
    editable: bool = False
    fields: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    marked_as: str | None = None
    table: str | None = None
    locator: str | None = None
    splitter: str | None = None
    markup_parser: str | None = None


class Exporter(NamedTuple):
    """A format that results can be exported in."""

    label: str
    extensions: tuple[str, ...]
    # "module:function" in `langseam.formats`. It takes a Work and yields the file's bytes.
    function: str


MAX_FILE_BYTES = 2_000_000_000

# The version of the saved work's format. Every later release must go on reading each earlier version.
SAVED_VERSION = 3

# The fields that a part of a text can have, in the order of their columns in exports.
FIELDS = ("page", "time", "speaker", "sheet", "row", "sent_id", "chapter")
FILE = "file"  # one more field, which only a collection has
_COLUMNS = ("column", "labels")


def _line_table(label: str, extensions: tuple[str, ...], table: str) -> Reader:
    """Returns the entry for a table that can be marked row by row. `table` names its class."""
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
    """Returns the entry for a format whose parts have a time and a speaker."""
    return Reader(
        label, extensions, f"{module}:read", f"{module}:mark", fields=("time", "speaker"), choices=choices
    )


def _conversation(label: str, module: str) -> Reader:
    """Returns the entry for a chat, which is recognised by its content and marked as a CSV table."""
    return _timed(label, (), module)._replace(marker="corpora.chats.messages:mark", marked_as=".csv")


READERS = {
    "text": Reader("Plain text", (".txt", ".text"), "plain:read", editable=True),
    "markdown": Reader(
        "Markdown",
        (".md", ".markdown"),
        "documents.markdown.markdown_reader:read",
        "documents.markdown.markdown_marker:mark",
        editable=True,
        markup_parser="documents.markdown.markdown_reader:with_prose",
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
    "ass": Reader(
        "ASS file", (".ass", ".ssa"), "documents.subtitles.substation:read", fields=("time", "speaker")
    ),
    "xml": Reader(
        "XML",
        (".xml", ".xlf", ".xliff", ".ttml", ".dfxp", ".fb2", ".exb", ".trs"),
        "documents.xml.other_xml:read",
        fields=("row",),
        choices=("column",),
    ),
    "tei": Reader(
        "TEI document",
        (".tei",),  # most end with .xml
        "documents.xml.tei_reader:TeiDocument.read",
        "documents.xml.tei_marker:mark",
        fields=("page", "speaker"),
        locator="documents.xml.tei_reader:lines",
    ),
    "tmx": Reader(
        "Translation memory", (".tmx",), "documents.xml.tmx:TranslationMemory.read", fields=("row",)
    ),
    "alto": Reader("ALTO page", (".alto",), "documents.xml.alto:read", fields=("page",)),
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
        fields=("speaker", "sheet", "row", "sent_id"),
        choices=(*_COLUMNS, "sheet"),
    ),
    "parquet": Reader(
        "Parquet table",
        (".parquet",),
        "corpora.tables.parquet:read",
        "corpora.tables.parquet:mark",
        fields=("speaker", "row"),
        choices=_COLUMNS,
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
        fields=("speaker", "row", "sent_id"),
        choices=("column", "labels"),
    ),
    "chat": _timed("CHAT transcript", (".cha",), "corpora.transcripts.talkbank"),
    "elan": _timed("ELAN file", (".eaf",), "corpora.transcripts.elan", ("tier",)),
    "textgrid": _timed("Praat TextGrid", (".textgrid",), "corpora.transcripts.textgrid", ("tier",)),
    "whatsapp": _conversation("WhatsApp chat", "corpora.chats.whatsapp"),
    "telegram": _conversation("Telegram chat", "corpora.chats.telegram"),
    "dialogue": _conversation("Dialogue", "corpora.chats.dialogue"),
    "email": _conversation("E-mail", "corpora.chats.mail")._replace(extensions=(".eml", ".mbox")),
    "json": Reader("Saved work", (".json",), "saved.saved_reader:read"),
}

# A collection is several files opened together. No single file has this format, so it is not in READERS.
COLLECTION_KIND = "collection"
COLLECTION = Reader("Collection", (), "", fields=(FILE, *FIELDS))

EXPORTERS = {
    "csv": Exporter("CSV of switches", (".csv",), "exports.csv_tables:switches"),
    "spans": Exporter("CSV of spans", (".csv",), "exports.csv_tables:spans"),
    "words": Exporter("CSV of words", (".csv",), "exports.csv_tables:words"),
    "sentences": Exporter("CSV of sentences", (".csv",), "exports.sentence_table:sentences"),
    "phrases": Exporter("CSV of phrases", (".csv",), "exports.summary_tables:phrases"),
    "json": Exporter("JSON (saved work)", (".json",), "saved.saved_writer:render"),
    "jsonl": Exporter("JSON Lines", (".jsonl",), "saved.saved_writer:lines"),
    "html": Exporter("Web page", (".html", ".htm"), "exports.html_page:render"),
    "docx": Exporter("Word document with proofing languages", (".docx",), "exports.word_document:render"),
    "ssml": Exporter("SSML for speech synthesis", (".ssml",), "exports.ssml:render"),
    "conllu": Exporter("CoNLL-U", (".conllu",), "exports.conllu:render"),
    "tokens": Exporter("A token a line", (".conll",), "exports.token_list:with_tags"),
    "lince": Exporter(
        "A token a line, with LinCE's labels", (".conll",), "exports.token_list:with_lince_labels"
    ),
}


def format_of(path: str | PurePath, table: Mapping[str, Reader | Exporter]) -> str | None:
    """Returns the first key of `table` (READERS or EXPORTERS) with the extension of `path`, or None."""
    extension = PurePath(path).suffix.lower()
    return next((key for key, each in table.items() if extension in each.extensions), None)
