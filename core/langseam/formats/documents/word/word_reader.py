"""Reads a Word (.docx) file, a line for each paragraph.

The order is headers, the body with its tables and text boxes, notes and footers. It uses lxml directly, since
python-docx reaches neither notes nor text boxes, and rewrites every part.
"""

import posixpath
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import NamedTuple

from lxml import etree

from langseam.boundaries import EMPHASIS, PARAGRAPH
from langseam.formats.documents.left_out import (
    COMMENTS,
    DELETIONS,
    HIDDEN,
    OBJECTS,
    RUBY,
    TITLES,
    LeftOutText,
    with_left_out,
)
from langseam.formats.documents.proofing import COMPLEX, WESTERN, declared_languages, split_by_script_family
from langseam.formats.documents.word.inserts import inserted_text
from langseam.formats.documents.word.word_styles import RunFormat, WordStyles, value_of
from langseam.formats.errors import Unreadable
from langseam.formats.parts import TextBuilder
from langseam.formats.shared.archive import COMPOUND_FILE, Archive, Node, entry_name, open_archive
from langseam.formats.source import Source

MAX_INSERT_DEPTH = 4

_READING_ORDER = ("header", "document", "footnotes", "endnotes", "footer")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "‑", "softHyphen": "\xad"}
# Elements whose text is not read, with the place that it is reported under. Moved text is not reported, since
# it is read where it was moved to.
_HIDDEN_ELEMENTS = {"del": DELETIONS, "moveFrom": "", "rt": RUBY}
_NOT_TEXT = ("pPr", *_HIDDEN_ELEMENTS)  # a paragraph's properties hold tab stops
# The attributes that hold alt text, WordArt and links' tips, by element.
_TITLE_ATTRIBUTES = {
    "docPr": ("title", "descr"),
    "shape": ("alt",),
    "textpath": ("string",),
    "hyperlink": ("tooltip",),
    "tblCaption": ("val",),
    "tblDescription": ("val",),
}
# The second copy of a text box, for older programs.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"

# A paragraph's pieces of text, each with its node (None if it cannot be marked) and its format.
_Paragraph = list[tuple[Node | None, str, RunFormat]]


class Piece(NamedTuple):
    """A range of the extracted text that comes from one XML node and is in one script family."""

    node: Node | None
    start: int
    end: int
    language: str
    format: RunFormat


def read(content: bytes, _encoding: str | None) -> Source:
    """Reads the Word file whose bytes are `content`. The format fixes its encoding."""
    with open_package(content) as archive:
        document = WordDocument(archive)
        left_out_texts = [*document.find_left_out()]
    note = f"{document.skipped_inserts:,} inserted files in it were not read: open and save it in Word first"
    source = Source.from_builder(document.builder, notes=(note,) if document.skipped_inserts else ())
    return with_left_out(replace(source, declared=document.declared), left_out_texts)


def open_package(content: bytes, outer: Archive | None = None) -> AbstractContextManager[Archive]:
    """Opens the Word file whose bytes are `content` as a zip archive. `outer` is the file that embeds it."""
    if content.startswith(COMPOUND_FILE):
        raise Unreadable("it is password-protected, or in the old .doc format: save a plain .docx copy")
    return open_archive(content, "a Word file", outer)


def namespace(node: Node) -> str:
    """Returns the "{namespace}" of the tag of `node`, which differs between transitional and strict files."""
    return node.tag[: node.tag.find("}") + 1]


class WordDocument:
    """A parsed Word file, for both the reader and the marker.

    Args:
        archive: The file's zip archive.
        depth: The number of Word files that this one is embedded in.
    """

    def __init__(self, archive: Archive, depth: int = 0) -> None:
        self._archive, self._depth = archive, depth
        self.builder = TextBuilder()
        self.pieces: list[Piece] = []
        self.trees: dict[str, Node] = {}  # the parts that hold text
        self.skipped_inserts = 0  # embedded files that could not be read
        self._started = False
        self._hidden_texts: list[LeftOutText] = []
        self._hidden_notes: dict[tuple[str, str | None], str] = {}  # with the place of each one's reference
        main = (self._related("").get("officeDocument") or ["word/document.xml"])[0]
        related = self._related(main) | {"document": [main]}
        self._comment_parts = related.get("comments", [])
        self.trees[main] = self._tree(main)
        self._w = namespace(self.trees[main])
        if self.trees[main].tag != self._w + "document":
            raise Unreadable("it is not a Word file, but another kind of Office file")
        styles = [name for name in related.get("styles", ["word/styles.xml"]) if name in archive]
        self._styles = WordStyles(self._tree(styles[0]) if styles else None, self._w)
        self.defaults = self._styles.plain.languages
        for name in dict.fromkeys(name for kind in _READING_ORDER for name in related.get(kind, [])):
            if name != main:
                self.trees[name] = self._tree(name)
            for paragraph in self._paragraphs(name):
                # Unused headers and the rules above notes are empty paragraphs that no reader sees.
                if paragraph or name == main:
                    self._add_paragraph(paragraph)
        self.declared = declared_languages(self.builder)

    def find_left_out(self) -> Iterator[LeftOutText]:
        """Yields the text that is not tracked, such as deletions, comments, titles and alt text."""
        yield from self._hidden_texts
        for name in filter(self._archive.__contains__, self._comment_parts):
            yield COMMENTS, _all_text(self._tree(name))
        for name in filter(self._archive.__contains__, self._related("").get("core-properties", [])):
            yield TITLES, self._tree(name).findtext("{*}title", "")
        for root in self.trees.values():
            for node in root.iter(*(f"{{*}}{name}" for name in _TITLE_ATTRIBUTES)):
                for name in _TITLE_ATTRIBUTES[etree.QName(node).localname]:
                    yield TITLES, node.get(name) or node.get(self._w + name, "")
            labels = root.iterfind(".//{*}strCache//{*}v") if root.tag.endswith("}chartSpace") else ()
            yield OBJECTS, " ".join(dict.fromkeys(each.text or "" for each in labels))

    def _tree(self, name: str) -> Node:
        root = self._archive.tree(name)
        if root.getroottree().docinfo.internalDTD is not None:
            raise Unreadable("it declares XML entities, which no Word file does")
        return root

    def _links(self, part: str) -> Iterator[tuple[str, str, str]]:
        """Yields the id, kind and target of each relationship from `part` to another part of the file."""
        folder, name = posixpath.split(part)
        if (listing := posixpath.join(folder, "_rels", name + ".rels")) in self._archive:
            for link in self._tree(listing):
                if link.get("TargetMode") != "External":
                    kind = link.get("Type", "").rpartition("/")[2]
                    yield link.get("Id", ""), kind, entry_name(part, link.get("Target", ""))

    def _related(self, part: str) -> dict[str, list[str]]:
        """Returns the parts that `part` links to, by kind, with header2.xml before header10.xml."""
        related: dict[str, list[str]] = {}
        for _, kind, target in sorted(self._links(part), key=lambda link: (len(link[2]), link[2])):
            related.setdefault(kind, []).append(target)
        return related

    def _add_paragraph(self, paragraph: _Paragraph) -> None:
        builder, emphasis = self.builder, None
        if self._started:
            builder.add("\n")
            builder.boundary(PARAGRAPH)
        self._started = True
        for node, text, format in paragraph:
            if emphasis not in (None, format.emphasis):
                builder.boundary(EMPHASIS)
            emphasis = format.emphasis
            for piece, family in ((text, COMPLEX),) if format.complex else split_by_script_family(text):
                # Word uses the complex-script language only if the run is flagged complex or has its own.
                applies = (
                    family != COMPLEX or format.complex or format.languages[COMPLEX] != self.defaults[COMPLEX]
                )
                language, start = format.languages[family if applies else WESTERN], builder.length
                builder.add(piece, language)
                self.pieces.append(Piece(node, start, builder.length, language, format))
            if text == "\n":
                builder.boundary(PARAGRAPH)

    def _paragraphs(self, part: str) -> Iterator[_Paragraph]:
        """Yields the paragraphs of `part`. Those of a text box or diagram follow the one that holds it."""
        w, format = self._w, self._styles.plain
        targets = {key: target for key, _, target in self._links(part)}
        names = ("p", "r", "t", "sym", "tbl", "altChunk", "footnote", "endnote", *_CHARACTERS, *_NOT_TEXT)
        walk = etree.iterwalk(
            self.trees[part],
            ("start", "end"),
            tag=[_FALLBACK, "{*}relIds", "{*}chart", *(w + n for n in names)],
        )
        found: list[_Paragraph] = []
        nested: list[tuple[_Paragraph, str | None, RunFormat]] = []
        tables: list[str | None] = [None]
        for event, node in walk:
            name = node.tag[node.tag.find("}") + 1 :]
            if event == "end":
                if name == "tbl":
                    tables.pop()
                elif name == "p":
                    format = nested.pop()[2]
                if not nested and found:
                    yield from found
                    found = []
            elif name == "r":
                properties = next(node.iterchildren(w + "rPr"), None)
                format = self._styles.format(tables[-1], nested[-1][1] if nested else None, properties)
                if format.hidden:
                    self._skip(walk, node, HIDDEN)
            elif name == "p":
                found.append([])
                nested.append(
                    (found[-1], value_of(next(node.iterchildren(w + "pPr"), None), w, "pStyle"), format)
                )
            elif name in ("t", "sym") or name in _CHARACTERS:
                text = _symbol(node, w) if name == "sym" else _CHARACTERS.get(name) or node.text
                if nested and text:
                    nested[-1][0].append((node, text, format))
            elif name == "tbl":
                tables.append(value_of(node.find(w + "tblPr"), w, "tblStyle"))
            elif name in ("relIds", "chart", "altChunk"):
                key = next((value for each, value in node.items() if str(each).endswith(("}dm", "}id"))), "")
                if (target := targets.pop(str(key), "")) in self._archive:
                    found += (
                        self._inserted_paragraphs(target)
                        if name == "altChunk"
                        else self._drawing_paragraphs(target)
                    )
            elif name in ("footnote", "endnote"):
                if (note := (name, node.get(w + "id"))) in self._hidden_notes:
                    self._skip(walk, node, self._hidden_notes[note])
            elif name in _HIDDEN_ELEMENTS:
                self._skip(walk, node, _HIDDEN_ELEMENTS[name])
            else:
                walk.skip_subtree()

    def _skip(self, walk: etree.iterwalk, node: Node, place: str) -> None:
        """Skips `node`, and later the notes that it refers to. Their text is reported under any `place`."""
        walk.skip_subtree()
        if place:
            self._hidden_texts.append((place, _all_text(node)))
        for kind in ("footnote", "endnote"):
            references = node.iter(f"{self._w}{kind}Reference")
            self._hidden_notes |= {(kind, each.get(self._w + "id")): place for each in references}

    def _drawing_paragraphs(self, part: str) -> Iterator[_Paragraph]:
        """Yields the paragraphs of SmartArt, or the titles of a chart."""
        if part in self.trees:
            return
        self.trees[part] = self._tree(part)
        for paragraph in self.trees[part].iter("{*}p"):
            pieces: _Paragraph = []
            for node in paragraph.iter("{*}t", "{*}br"):
                properties = node.getprevious()
                language = None if properties is None else properties.get("lang")
                format = RunFormat((language,) * 3) if language else self._styles.plain
                if text := "\n" if node.tag.endswith("}br") else node.text:
                    pieces.append((node, text, format))
            if pieces:
                yield pieces

    def _inserted_paragraphs(self, part: str) -> Iterator[_Paragraph]:
        """Yields the paragraphs of an embedded file, which Word merges in when it opens the document."""
        content = self._archive.markup(part)
        if not content.startswith(b"PK"):
            text = inserted_text(part, content)
        elif self._depth < MAX_INSERT_DEPTH:
            with open_package(content, self._archive) as archive:
                inner = WordDocument(archive, self._depth + 1)
                self._hidden_texts += inner.find_left_out()
            text = inner.builder.text
            self.skipped_inserts += inner.skipped_inserts
        else:
            text = None
        self.skipped_inserts += text is None
        for line in (text or "").splitlines():
            yield [(None, line, self._styles.plain)]


def _all_text(node: Node) -> str:
    pieces = node.iter("{*}t", "{*}delText", "{*}p", "{*}tab", "{*}br")
    return "".join(each.text or " " for each in pieces)


def _symbol(node: Node, w: str) -> str:
    """Returns the character of a `sym` element.

    A symbol font's codes are not Unicode's, so they are put in the private use area, as Word does.
    """
    try:
        code = int(node.get(w + "char", ""), 16)
    except ValueError:
        return "\ufffd"
    if code < 0x100:
        code += 0xF000
    return chr(code) if 0x100 <= code < 0xD800 or 0xE000 <= code < 0xFFFE else "\ufffd"
