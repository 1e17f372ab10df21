"""A page with `lang`, `xml:lang` and `dir` where they are needed, and all else as it was."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator

from langseam.formats.documents.direction import direction_of
from langseam.formats.documents.layout import Element
from langseam.formats.documents.mark_placement import LANG, Wrap, attributes, plan, set_attributes, written
from langseam.formats.documents.mark_plan import LETTER, Wanted
from langseam.formats.documents.templates import TRANSLATED_BLOCK
from langseam.formats.documents.webpage.html_reader import Page, decode
from langseam.formats.parts import Declared
from langseam.formats.shared.patching import Edit, rewritten
from langseam.formats.source import Work
from langseam.profiles.names import core_language

_TRIMMED = re.compile(r"\S(?:.*\S)?", re.DOTALL)


def mark(work: Work, replace: bool) -> Iterator[bytes]:
    content, encoding, xml = work.source.original, work.source.encoding, work.source.kind == "xhtml"
    assert content is not None
    markup = decode(content, encoding)
    assert markup.encoding
    page = Page.of(text := markup.text, xml, located=True)
    wanted = Wanted(work, page.builder.text, Declared(page.builder.marks, page.language), replace)
    if is_misnamed(page, wanted, replace):
        content = rewritten(content, markup.encoding, with_language(page, wanted.main))
        text = decode(content, encoding).text
        page = Page.of(text, xml, located=True, background=wanted.main)
    yield rewritten(content, markup.encoding, _outside_translated_blocks(text, edits(page, wanted)))


def is_misnamed(page: Page, wanted: Wanted, replace: bool) -> bool:
    return bool(wanted.main) and (not page.language or (replace and not _same(page.language, wanted.main)))


def with_language(page: Page, language: str) -> Iterator[Edit]:
    """Set the page's own language. A fragment, with no <html> or <body> tag, has no place for it."""
    roots = [root for root in page.roots if root.tag_end and attributes(page.markup, root) is not None]
    for root in [root for root in roots if root.declares] or roots[:1]:
        yield from set_attributes(page.markup, root, dict.fromkeys(_names(page, root), language))


def edits(page: Page, wanted: Wanted) -> Iterator[Edit]:
    settings, wraps = plan(page.markup, page.runs, wanted, page.background)
    for element, language, whole in settings:
        values: dict[str, str | None] = dict.fromkeys(_names(page, element), language)
        parent = element.parent
        if element.declares and parent and not parent.kept and _same(language, page.language):
            values = dict.fromkeys(LANG)
        direction = _direction(element, language, whole)
        # The author's own direction stays, even on an element that is given another language.
        own_direction = parent and parent.direction != element.direction
        yield from set_attributes(page.markup, element, values if own_direction else {**values, **direction})
    for element, language, whole, start, end in (piece for wrap in wraps for piece in _pieces(page, wrap)):
        name = element.name[: element.name.find(":") + 1] + "span" if page.xml else "span"
        marks = dict.fromkeys(_names(page, element), language) | _direction(element, language, whole)
        yield start, start, f"<{name}{written(marks)}>"
        yield end, end, f"</{name}>"


def _pieces(page: Page, wrap: Wrap) -> Iterator[Wrap]:
    """A span stops at each template tag, which may start or end a branch or a loop."""
    if not (tags := page.templates_in(wrap.start, wrap.end)):
        yield wrap
        return
    edges = [wrap.start, *(edge for tag in tags for edge in tag), wrap.end]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        if (found := _TRIMMED.search(page.markup, start, end)) and LETTER.search(html.unescape(found[0])):
            yield wrap._replace(start=found.start(), end=found.end(), whole=False)


def _outside_translated_blocks(markup: str, edits: Iterator[Edit]) -> Iterator[Edit]:
    edges = [edge for found in TRANSLATED_BLOCK.finditer(markup) for edge in (found.start() + 1, found.end())]
    return (edit for edit in edits if bisect_right(edges, edit[0]) % 2 == 0)


def _same(one: str, other: str) -> bool:
    return core_language(one) == core_language(other)


def _names(page: Page, element: Element) -> tuple[str, ...]:
    if not page.xml:
        return ("lang",)
    return ("xml:lang",) if _is_svg(element) else LANG


def _is_svg(element: Element | None) -> bool:
    """Whether it is SVG, which has neither `dir` nor, in XML, `lang`."""
    while element and not element.wrappable:
        if element.name.rpartition(":")[2] == "svg":
            return True
        element = element.parent
    return False


def _direction(element: Element, language: str, whole: bool) -> dict[str, str]:
    """`dir` isolates an element, so on the pieces of one stretch it would put them in the wrong order."""
    direction = direction_of(language)
    needed = element.direction not in (direction, "auto") and whole and not _is_svg(element)
    return {"dir": direction} if needed else {}
