"""Finds a file's format: by its extension, and by its content where several formats share one."""

import os
import re
from contextlib import suppress
from pathlib import Path, PurePath

from langseam.formats import plain
from langseam.formats.corpora.chats.detection import kind_of_chat
from langseam.formats.errors import Unreadable
from langseam.formats.registry import READERS, format_of
from langseam.formats.shared.compression import inner_name, open_decompressed

_SAMPLE_BYTES = 1 << 15
_SAVED = re.compile(r'\s*(?:\[\s*)?\{.*?"format"\s*:\s*"langseam"', re.DOTALL)
_SAVED_FORMAT = re.compile(rb'"format"\s*:\s*"langseam"')
_TELEGRAM_JSON = re.compile(
    r'\s*\{\s*"about"\s*:\s*"[^"]*Telegram|\s*\{.*?"messages"\s*:\s*\[\s*\{'
    r'(?:[^{}]*?"type"\s*:\s*"(?:message|service)"|.*?"date_unixtime")',
    re.DOTALL,
)
_TELEGRAM_PAGE = re.compile(r'<div class="message (?:default|service)[^"]*" id="message-?\d')
_TWO_OBJECTS = re.compile(r"\s*\{.*\}[ \t\r]*\n\s*\{")
_TOKEN_LINE = re.compile(r"(?:[\r\n][^ \r\n]+| (?:O|[BI]-\w+|[a-z]{2}))(?=[\r\n])")
_TREEBANK = re.compile(r"^1(?:-\d)?(?:\t[^\t\n]+){9}$", re.MULTILINE)
_XML = re.compile(r"\s*(?:<\?xml\s|<(?:TEI|teiCorpus|tmx|alto)[\s>])")
# A comment, a quoted value of the DOCTYPE, or a start tag, whose name without its prefix is group 1.
_XML_OPENING = re.compile(
    r"""<!--.*?(?:-->|\Z)|<!ENTITY[^"'>]*(?:"[^"]*"|'[^']*')|<(?:[\w.-]+:)?([\w.-]+)""", re.DOTALL
)
_XML_KINDS = {
    **dict.fromkeys(("TEI", "teiCorpus", "TEI.2", "teiCorpus.2"), "tei"),
    "tmx": "tmx",
    "alto": "alto",
    "html": "xhtml",
    "ANNOTATION_DOCUMENT": "elan",
}
# Headers, up to one that only mail programs write. A mailbox has a line before them.
_MAIL = re.compile(
    r"(?:From .*\n)?(?:[A-Za-z][\w-]*:.*\n(?:[ \t].*\n)*)*?"
    r"(?i:MIME-Version|Content-Transfer-Encoding|Message-ID|Return-Path): "
)


def kind_of(path: str | Path, content: bytes | None = None) -> str:
    """Returns the key in READERS for the file at `path`.

    The file is opened only if its extension does not settle the format, and its `content` is not given.
    """
    kind = format_of(inner_name(path), READERS) or "text"
    if kind not in ("text", "csv", "tsv", "tokens", "json", "jsonl", "html", "xml"):
        return kind
    start = _read_start(path) if content is None else content[:_SAMPLE_BYTES]
    if PurePath(path).suffix.lower() == ".zip":
        return "whatsapp" if "whatsapp" in PurePath(path).name.lower() or b"_chat.txt" in start else kind
    if kind == "text" and start.startswith(b"PAR1\x15"):
        return "parquet"
    head = _decode_start(start)
    if kind == "xml" or (kind == "text" and _XML.match(head)):
        root = next((found[1] for found in _XML_OPENING.finditer(head) if found[1]), "")
        return _XML_KINDS.get(root, "xml")
    if kind == "html":
        return "telegram" if _TELEGRAM_PAGE.search(head) else kind
    if kind in ("json", "jsonl"):
        # Another program may have sorted the keys of saved work, which puts "format" far down.
        is_saved = _SAVED.match(head) or (kind == "json" and _SAVED_FORMAT.search(content or b""))
        return "json" if is_saved else _kind_of_json(head, kind)
    if kind in ("csv", "tsv") and _has_a_token_a_row(head):
        return "tokens"
    return kind if kind == "csv" else _kind_of_lines(head, kind)


def _has_a_token_a_row(head: str) -> bool:
    from langseam.formats.corpora.tokens.token_per_line import is_table_of_tokens  # late, as below

    return is_table_of_tokens(head)


def _kind_of_json(head: str, kind: str) -> str:
    if _TELEGRAM_JSON.match(head):
        return "telegram"
    if _TWO_OBJECTS.match(head):
        return "jsonl"
    return "json-table" if kind == "json" or head.lstrip().startswith(("[", "{\n", "{\r")) else kind


def _kind_of_lines(head: str, kind: str) -> str:
    """Tells apart the formats that are lines of text.

    A reader is imported only after a cheap test suggests it, so that plain text does not wait for them all.
    """
    if head.startswith(("#", "1\t", "1-")) and _TREEBANK.search(head.replace("\r", "")):
        return "conllu"
    if kind == "text" and head.startswith(("@UTF8", "@Begin", "@Font")):
        return "chat"
    if kind == "text" and head.lstrip().startswith("[Script Info]"):
        return "ass"
    if kind == "text" and _MAIL.match(head.lstrip()):
        return "email"
    if kind == "text" and (chat := kind_of_chat(head)):
        return chat
    if kind != "tokens" and len(_TOKEN_LINE.findall("\n" + head[:4000])) >= 3:
        from langseam.formats.corpora.tokens.token_per_line import looks_like

        return "tokens" if looks_like(head) else kind
    return kind


def _read_start(path: str | Path) -> bytes:
    if os.path.isfile(path):  # noqa: PTH113 (it never raises, and a pipe can be read only once)
        with suppress(OSError, Unreadable), open_decompressed(path) as file:
            return file.read(_SAMPLE_BYTES)
    return b""


def _decode_start(start: bytes) -> str:
    """Decodes the start of a file. Only its layout matters, so a guess at the encoding will do."""
    try:
        text = start.decode(plain.detect(start), "replace").removeprefix("\ufeff")
    except Unreadable:
        return ""
    return text if len(start) < _SAMPLE_BYTES else text[: text.rfind("\n") + 1] or text
