"""Decides where marks go in the markup: on an element that holds just the stretch, or else on new ones."""

import re
from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import NamedTuple

from langseam.formats.documents.layout import Element, Run, RunLocator
from langseam.formats.documents.mark_plan import Change, MarkPlan
from langseam.formats.shared.patching import Edit
from langseam.text.letters import LETTER

LANG = ("lang", "xml:lang")

_MAX_ANCESTORS = 30
# An attribute's name (group 1) and any value with its quotes (group 2), as in lang="fr", lang=fr or hidden.
_ATTRIBUTE = re.compile(r"""[\s/]*([^\s/>][^\s/>=]*)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]*))?""")


class ElementMark(NamedTuple):
    """An existing element whose start tag is to declare `language`."""

    element: Element
    language: str
    whole: bool  # whether it holds all of the stretch that is on its line


class Wrap(NamedTuple):
    """A range of the markup, directly inside `element`, that needs a new element round it."""

    element: Element
    language: str
    whole: bool  # as in `ElementMark`
    start: int
    end: int


def place_marks(
    markup: str, runs: list[Run], plan: MarkPlan, background: str
) -> tuple[list[ElementMark], list[Wrap]]:
    """Returns the existing elements to mark, and the ranges of the markup to wrap in new elements.

    Args:
        markup: The document's source.
        runs: Its runs of text, in order.
        plan: The marks that the text should have.
        background: The language of the elements that neither declare nor inherit one.
    """
    element_marks: dict[Element, ElementMark] = {}
    wraps: list[Wrap] = []
    text, covered = plan.text, None
    for run in runs:
        element, locator = run.element, None
        if element.technical:
            continue
        language = background if element.language is None else element.language
        for change in plan.changes(run.start, run.end, language, element.by_author):
            if covered and run.end <= covered.end and not _declared_within(element, covered):
                continue
            if holder := _element_to_mark(text, element, change):
                whole = _is_whole(text, holder.start, holder.end, change)
                element_marks[holder] = ElementMark(holder, change.language, whole)
                covered = covered if covered and run.end <= covered.end else holder
            elif element.wrappable and run.position is not None:
                start, end = plan.trim(change)
                locator = locator or RunLocator(markup, run, text)
                if found := locator.locate(start, end):
                    wraps.append(Wrap(element, change.language, _is_whole(text, start, end, change), *found))
    return [*element_marks.values()], wraps


def _self_and_ancestors(element: Element) -> Iterator[Element]:
    """Yields `element` and its nearest ancestors. Their number is limited, as unclosed tags nest deeply."""
    for _ in range(_MAX_ANCESTORS):
        if element.parent is None:
            return
        yield element
        element = element.parent


def _declared_within(element: Element, outer: Element) -> bool:
    """Whether `element` takes its language from itself or from an ancestor that is inside `outer`."""
    return any(
        each.declares for each in takewhile(lambda each: each is not outer, _self_and_ancestors(element))
    )


def _element_to_mark(text: str, innermost: Element, change: Change) -> Element | None:
    """Returns the element that holds the most of the stretch and no other letter, or None if none can.

    Of several that hold the same letters, the innermost is chosen.
    """

    def holds_more(element: Element, start: int, end: int) -> bool:
        return bool(LETTER.search(text, element.start, start) or LETTER.search(text, end, element.end))

    best = None
    for element in _self_and_ancestors(innermost):
        if holds_more(element, change.stretch.start, change.stretch.end):
            break
        if element.declares:
            return element if element.tag_end and element.by_author else best
        markable = element.tag_end and not element.holds_blocks
        if markable and (best is None or holds_more(element, best.start, best.end)):
            best = element
    return best


def _is_whole(text: str, start: int, end: int, change: Change) -> bool:
    """Whether the stretch has no letter on the same line near either side of the range `start` to `end`."""
    first, last, _ = change.stretch
    start += text[start] == "\n"
    before = text[max(first, start - 80) : start].rpartition("\n")[2]
    after = text[end : min(last, end + 80)].partition("\n")[0]
    return not LETTER.search(before + after)


def find_attributes(markup: str, element: Element) -> list[re.Match[str]] | None:
    """Returns the attributes of the start tag of `element` in `markup`, or None if the tag is not found.

    In each match, group 1 is the name and group 2 is the value with its quotes.
    """
    assert element.tag_end
    opening, start = "<" + element.name.lower(), element.tag_end
    for _ in range(20):  # a value may hold a "<"
        if (start := markup.rfind("<", 0, start)) < 0:
            break
        position, found = start + len(opening), []
        if markup[start:position].lower() == opening and markup[position] in " \t\n\r\f/>":
            while attribute := _ATTRIBUTE.match(markup, position, element.tag_end):
                found.append(attribute)
                position = attribute.end()
            if markup[position : element.tag_end].strip(" \t\n\r\f/") == ">":
                return found
    return None


def attribute_edits(markup: str, element: Element, values: Mapping[str, str | None]) -> Iterator[Edit]:
    """Yields the edits to `markup` that give the start tag of `element` the attributes in `values`.

    An existing `lang` or `xml:lang` is overwritten, or removed if `values` gives no language. Any other
    existing attribute stays as it is.
    """
    found = find_attributes(markup, element)
    if found is None or element.tag_end is None:
        return
    language = values.get("lang", values.get("xml:lang"))
    missing = {name: value for name, value in values.items() if value}
    for attribute in found:
        if (name := attribute[1].lower()) in LANG:
            if language is None:
                yield *attribute.span(), ""
            elif (attribute[2] or "").strip("\"'") != language:
                yield attribute.end(1), attribute.end(), f'="{language}"'
        missing.pop(name, None)
    if missing:
        # After the last attribute, unless that lacks its value and would take the new one for it.
        end = found[-1].end() if found else markup.rindex("<", 0, element.tag_end) + len(element.name) + 1
        end = found[-1].start() if found and found[-1][2] == "" else end
        yield end, end, format_attributes(missing)


def format_attributes(values: dict[str, str]) -> str:
    """Returns the attributes in `values` as they are written in a start tag, each after a space."""
    return "".join(f' {name}="{value}"' for name, value in values.items())
