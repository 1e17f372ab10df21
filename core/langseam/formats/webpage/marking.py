"""A page with `lang`, `xml:lang` and `dir` where they are needed, and all else as it was."""

from collections.abc import Iterator

from langseam.formats.documents.direction import direction_of
from langseam.formats.documents.layout import Element
from langseam.formats.documents.placing import LANG, attributes, plan, set_attributes, written
from langseam.formats.documents.wanted import Wanted
from langseam.formats.editing import Edit, rewritten
from langseam.formats.parts import Declared
from langseam.formats.source import Work
from langseam.formats.webpage.reading import Page, decode
from langseam.profiles.names import core_language


def mark(work: Work, replace: bool) -> Iterator[bytes]:
    content, encoding, xml = work.source.original, work.source.encoding, work.source.kind == "xhtml"
    assert content is not None
    markup = decode(content, encoding)
    assert markup.encoding
    page = Page.of(markup.text, xml, located=True)
    wanted = Wanted(work, page.builder.text, Declared(page.builder.marks, page.language), replace)
    if is_misnamed(page, wanted, replace):
        content = rewritten(content, markup.encoding, with_language(page, wanted.main))
        page = Page.of(decode(content, encoding).text, xml, located=True, background=wanted.main)
    yield rewritten(content, markup.encoding, edits(page, wanted))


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
    for element, language, whole, start, end in wraps:
        name = element.name[: element.name.find(":") + 1] + "span" if page.xml else "span"
        marks = dict.fromkeys(_names(page, element), language) | _direction(element, language, whole)
        yield start, start, f"<{name}{written(marks)}>"
        yield end, end, f"</{name}>"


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
