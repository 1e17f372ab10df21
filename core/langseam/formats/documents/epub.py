"""Reads EPUB 2 and 3 books as one text, in the order of the spine, and marks each chapter as a web page."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple, cast
from urllib.parse import unquote

from langseam.formats.documents.epub_contents import chapter_depths
from langseam.formats.documents.left_out import OUTSIDE_SPINE, TITLES, LeftOutText, with_left_out
from langseam.formats.documents.mark_plan import MarkPlan
from langseam.formats.documents.webpage import html_marker
from langseam.formats.documents.webpage.html_reader import Page, decode, italic_classes
from langseam.formats.errors import Unreadable
from langseam.formats.parts import DEPTH, Declared, TextBuilder
from langseam.formats.shared.archive import Archive, Node, entry_name, open_archive
from langseam.formats.shared.patching import patch_bytes
from langseam.formats.source import Source, Work

_KIND = "an EPUB book"
_PAGE_TYPES = ("application/xhtml+xml", "image/svg+xml", "text/html", "text/x-oeb1-document")
_CONTENTS_TYPE = "application/x-dtbncx+xml"
_ENCRYPTION = "META-INF/encryption.xml"
# These only scramble fonts, and any reading system undoes them.
_OBFUSCATIONS = ("http://www.idpf.org/2008/embedding", "http://ns.adobe.com/pdf/enc#RC")


class Chapter(NamedTuple):
    """A page of the spine: its bytes, their encoding and the parsed page."""

    content: bytes
    encoding: str
    page: Page


class Book:
    """A parsed book, for both the reader and the marker.

    Args:
        archive: The book's zip file.
        rewrites: Contents to read in place of the archive's chapters of the same names.
    """

    def __init__(self, archive: Archive, rewrites: dict[str, bytes] | None = None) -> None:
        _refuse_drm(archive)
        roots = archive.tree("META-INF/container.xml").iterfind(".//{*}rootfile")
        package_name = entry_name("", next((root.get("full-path", "") for root in roots), ""))
        package = archive.tree(package_name)
        self.builder = TextBuilder()
        self.language = package.findtext(".//{*}language", "").strip()
        self.chapters: dict[str, Chapter] = {}  # by the name of the archive's entry
        self.skipped_chapters = 0  # those in a format other than XHTML, images aside
        self._items = [
            (_entry(package_name, item), dict(item.attrib)) for item in package.iterfind(".//{*}item")
        ]
        self._titles = [each.text or "" for each in package.iterfind(".//{*}title")]
        items = {item.get("id"): item for item in package.iterfind(".//{*}item")}
        self._depths, self._depth = self._read_depths(archive), 0
        self._italics: set[str] = set()
        for item in items.values():
            if item.get("media-type") == "text/css" and (name := _entry(package_name, item)) in archive:
                self._italics |= italic_classes(archive.markup(name).decode(errors="replace"))
        for key in (each.get("idref") for each in package.iterfind(".//{*}itemref")):
            if key not in items:
                raise Unreadable(f"it is damaged (its reading order names {key!r}, which it does not list)")
            item = items[key]
            if item.get("media-type") not in _PAGE_TYPES:
                item = items.get(item.get("fallback"), item)
            if (kind := item.get("media-type", "")) not in _PAGE_TYPES:
                self.skipped_chapters += not kind.startswith("image/")
                continue
            name = _entry(package_name, item)
            if name not in archive:
                raise Unreadable(f"it is damaged (it lacks {name})")
            if name not in self.chapters:
                self._add_chapter(
                    name, (rewrites or {}).get(name) or archive.markup(name), kind != "text/html"
                )

    def find_left_out(self, archive: Archive) -> Iterator[LeftOutText]:
        """Yields the untracked text of `archive`: hidden text, titles and pages outside the spine."""
        for chapter in self.chapters.values():
            yield from chapter.page.left_out_texts
        yield from ((TITLES, each) for each in self._titles)
        for name, item in self._items:
            kind = item.get("media-type")
            if (
                kind in (*_PAGE_TYPES, _CONTENTS_TYPE)
                and kind != "image/svg+xml"
                and name not in self.chapters
            ):
                with suppress(Unreadable, KeyError):  # such a page may be damaged or missing
                    page = Page.parse(decode(archive.markup(name), None).text, kind != "text/html")
                    yield TITLES if _is_contents(item) else OUTSIDE_SPINE, page.builder.text
                    yield from page.left_out_texts

    def _read_depths(self, archive: Archive) -> dict[str, int]:
        depths: dict[str, int] = {}
        for name, item in self._items:
            with suppress(
                Unreadable, KeyError, SyntaxError
            ):  # the book can be read without its table of contents
                depths = (_is_contents(item) and chapter_depths(archive.tree(name), name)) or depths
        return depths

    def _add_chapter(self, name: str, content: bytes, xml: bool) -> None:
        self._depth = self._depths.get(name, self._depth)  # a page that is not listed continues the last
        try:
            markup = decode(content, None)
            page = Page(self.builder, markup.text, xml, self.language)
            page.italics |= self._italics
            page.start_part(chapter=name, **{DEPTH: self._depth})
            page.walk()
        except Unreadable as error:
            raise Unreadable(f"it is damaged: in {name}, {error}") from error
        self.language = self.language or page.language
        self.chapters[name] = Chapter(content, markup.encoding or "utf-8", page)


def _is_contents(item: dict[str, str]) -> bool:
    return item.get("media-type") == _CONTENTS_TYPE or "nav" in item.get("properties", "").split()


def _entry(package_name: str, item: Node) -> str:
    return entry_name(package_name, unquote(item.get("href", "").partition("#")[0]))


def _refuse_drm(archive: Archive) -> None:
    if _ENCRYPTION in archive:
        methods = archive.tree(_ENCRYPTION).iterfind(".//{*}EncryptionMethod")
        if any(method.get("Algorithm") not in _OBFUSCATIONS for method in methods):
            raise Unreadable("it is locked with DRM: use a copy without it")


def read(content: bytes, _encoding: str | None) -> Source:
    """Reads the book whose bytes are `content`. Each chapter declares its own encoding."""
    with open_archive(content, _KIND) as archive:
        book = Book(archive)
        left_out_texts = [*book.find_left_out(archive)]
    skipped = book.skipped_chapters
    notes = (f"{skipped:,} of its chapters are not XHTML, and were not read",) if skipped else ()
    return with_left_out(
        Source.from_builder(book.builder, book.language, notes=notes, reader_cache={"book": book}),
        left_out_texts,
    )


def _book_of(source: Source) -> Book:
    """Returns the book that the reader parsed, or parses it again if `source` no longer holds it."""
    if book := source.reader_cache.get("book"):
        return cast(Book, book)
    with open_archive(source.original or b"", _KIND) as archive:
        return Book(archive)


def lines(source: Source, offsets: list[int]) -> Iterator[int]:
    """Yields the line number, within its chapter's file, of each of the ascending `offsets` into `source`."""
    chapters = _book_of(source).chapters
    for name, held in groupby(offsets, lambda offset: source.place(offset)["chapter"]):
        yield from chapters[str(name)].page.lines(source.text, held)


def mark(work: Work, replace: bool) -> Iterator[bytes]:
    """Yields a copy of the book of `work` with language marks. `replace` overrules the author's marks."""
    assert work.source.original is not None
    with open_archive(work.source.original, _KIND) as archive:
        book = _book_of(work.source)
        plan = MarkPlan(work, book.builder.text, Declared(book.builder.marks, book.language), replace)
        changed = {}
        for name, (content, encoding, page) in book.chapters.items():
            if page.runs and html_marker.needs_page_language(page, plan, replace):
                changed[name] = patch_bytes(
                    content, encoding, html_marker.page_language_edits(page, plan.main_language)
                )
        if changed:
            book = Book(archive, changed)
        for name, (content, encoding, page) in book.chapters.items():
            if edits := [*html_marker.mark_edits(page, plan)]:
                changed[name] = patch_bytes(content, encoding, edits)
        yield archive.copy(changed)
