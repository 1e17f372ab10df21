"""Marks a page with `lang`, `xml:lang` and `dir` where they are needed, and changes nothing else."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator

from langseam.formats.documents.direction import direction_of
from langseam.formats.documents.layout import Element
from langseam.formats.documents.mark_placement import (
    LANG,
    Wrap,
    attribute_edits,
    find_attributes,
    format_attributes,
    place_marks,
)
from langseam.formats.documents.mark_plan import MarkPlan
from langseam.formats.documents.templates import TRANSLATED_BLOCK
from langseam.formats.documents.webpage.html_reader import Page, decode
from langseam.formats.parts import Declared
from langseam.formats.shared.patching import Edit, patch_bytes
from langseam.formats.source import Work
from langseam.profiles.names import core_language
from langseam.text.letters import LETTER

_TRIMMED = re.compile(r"\S(?:.*\S)?", re.DOTALL)


def mark(work: Work, replace: bool) -> Iterator[bytes]:
    """Yields a copy of the page of `work` with language marks. `replace` overrules the author's marks."""
    content, encoding, xml = work.source.original, work.source.encoding, work.source.kind == "xhtml"
    assert content is not None
    markup = decode(content, encoding)
    assert markup.encoding
    page = Page.parse(text := markup.text, xml, located=True)
    plan = MarkPlan(work, page.builder.text, Declared(page.builder.marks, page.language), replace)
    if needs_page_language(page, plan, replace):
        content = patch_bytes(content, markup.encoding, page_language_edits(page, plan.main_language))
        text = decode(content, encoding).text
        page = Page.parse(text, xml, located=True, background=plan.main_language)
    yield patch_bytes(content, markup.encoding, _outside_translated_blocks(text, mark_edits(page, plan)))


def needs_page_language(page: Page, plan: MarkPlan, replace: bool) -> bool:
    """Whether `page` declares no language or, with `replace`, another than the main language of `plan`."""
    return bool(plan.main_language) and (
        not page.language or (replace and not _same_language(page.language, plan.main_language))
    )


def page_language_edits(page: Page, language: str) -> Iterator[Edit]:
    """Yields the edits that make `language` the language of the whole `page`.

    A fragment, with no <html> or <body> tag, has no place for it and gets no edit.
    """
    roots = [root for root in page.roots if root.tag_end and find_attributes(page.markup, root) is not None]
    for root in [root for root in roots if root.declares] or roots[:1]:
        yield from attribute_edits(
            page.markup, root, dict.fromkeys(_language_attribute_names(page, root), language)
        )


def mark_edits(page: Page, plan: MarkPlan) -> Iterator[Edit]:
    """Yields the edits that give `page` the marks of `plan`."""
    element_marks, wraps = place_marks(page.markup, page.runs, plan, page.background)
    for element, language, whole in element_marks:
        values: dict[str, str | None] = dict.fromkeys(_language_attribute_names(page, element), language)
        parent = element.parent
        if element.declares and parent and not parent.by_author and _same_language(language, page.language):
            values = dict.fromkeys(LANG)
        direction = _direction_attribute(element, language, whole)
        # The author's own direction stays, even on an element that is given another language.
        own_direction = parent and parent.direction != element.direction
        yield from attribute_edits(page.markup, element, values if own_direction else {**values, **direction})
    for element, language, whole, start, end in (
        piece for wrap in wraps for piece in _split_at_templates(page, wrap)
    ):
        name = element.name[: element.name.find(":") + 1] + "span" if page.xml else "span"
        marks = dict.fromkeys(_language_attribute_names(page, element), language)
        marks |= _direction_attribute(element, language, whole)
        yield start, start, f"<{name}{format_attributes(marks)}>"
        yield end, end, f"</{name}>"


def _split_at_templates(page: Page, wrap: Wrap) -> Iterator[Wrap]:
    """Splits `wrap` at each template tag, since such a tag may start or end a branch or a loop."""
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


def _same_language(one: str, other: str) -> bool:
    return core_language(one) == core_language(other)


def _language_attribute_names(page: Page, element: Element) -> tuple[str, ...]:
    if not page.xml:
        return ("lang",)
    return ("xml:lang",) if _is_svg(element) else LANG


def _is_svg(element: Element | None) -> bool:
    """Whether `element` is part of an SVG image, which has neither `dir` nor, in XML, `lang`."""
    while element and not element.wrappable:
        if element.name.rpartition(":")[2] == "svg":
            return True
        element = element.parent
    return False


def _direction_attribute(element: Element, language: str, whole: bool) -> dict[str, str]:
    """Returns the `dir` attribute if `element` needs one.

    `dir` isolates an element, so it is left off the pieces of a stretch, which it would put out of order.
    """
    direction = direction_of(language)
    needed = element.direction not in (direction, "auto") and whole and not _is_svg(element)
    return {"dir": direction} if needed else {}
