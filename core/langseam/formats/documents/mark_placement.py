"""Where marks go in text within tags: on an element that holds just the stretch, or else in new ones."""

import re
from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import NamedTuple

from langseam.formats.documents.layout import Edges, Element, Run
from langseam.formats.documents.mark_plan import LETTER, Change, Wanted
from langseam.formats.shared.patching import Edit

LANG = ("lang", "xml:lang")

_REACH = 30
_ATTRIBUTE = re.compile(r"""[\s/]*([^\s/>][^\s/>=]*)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]*))?""")


class Setting(NamedTuple):
    """An element that is to name this language."""

    element: Element
    language: str
    whole: bool  # whether no more of the stretch is left on its line


class Wrap(NamedTuple):
    """A range of the markup, directly inside `element`, that needs a new element round it."""

    element: Element
    language: str
    whole: bool
    start: int
    end: int


def plan(markup: str, runs: list[Run], wanted: Wanted, background: str) -> tuple[list[Setting], list[Wrap]]:
    """`background` is the language of the elements that have none."""
    settings: dict[Element, Setting] = {}
    wraps: list[Wrap] = []
    text, covered = wanted.text, None
    for run in runs:
        element, edges = run.element, None
        if element.technical:
            continue
        language = background if element.language is None else element.language
        for change in wanted.changes(run.start, run.end, language, element.kept):
            if covered and run.end <= covered.end and not _declared_within(element, covered):
                continue
            if holder := _holder(text, element, change):
                whole = _is_whole(text, holder.start, holder.end, change)
                settings[holder] = Setting(holder, change.language, whole)
                covered = covered if covered and run.end <= covered.end else holder
            elif element.wrappable and run.position is not None:
                start, end = wanted.trimmed(change)
                edges = edges or Edges(markup, run, text)
                if found := edges.of(start, end):
                    wraps.append(Wrap(element, change.language, _is_whole(text, start, end, change), *found))
    return [*settings.values()], wraps


def _outwards(element: Element) -> Iterator[Element]:
    """It and its nearer ancestors. Unclosed tags can nest without end."""
    for _ in range(_REACH):
        if element.parent is None:
            return
        yield element
        element = element.parent


def _declared_within(element: Element, outer: Element) -> bool:
    """Whether it takes its language from itself or an ancestor that is inside `outer`."""
    return any(each.declares for each in takewhile(lambda each: each is not outer, _outwards(element)))


def _holder(text: str, innermost: Element, change: Change) -> Element | None:
    """The element that holds the most of the stretch and no other letter, and of several the innermost."""

    def holds_more(element: Element, start: int, end: int) -> bool:
        return bool(LETTER.search(text, element.start, start) or LETTER.search(text, end, element.end))

    best = None
    for element in _outwards(innermost):
        if holds_more(element, change.stretch.start, change.stretch.end):
            break
        if element.declares:
            return element if element.tag_end and element.kept else best
        markable = element.tag_end and not element.holds_blocks
        if markable and (best is None or holds_more(element, best.start, best.end)):
            best = element
    return best


def _is_whole(text: str, start: int, end: int, change: Change) -> bool:
    first, last, _ = change.stretch
    start += text[start] == "\n"
    before = text[max(first, start - 80) : start].rpartition("\n")[2]
    after = text[end : min(last, end + 80)].partition("\n")[0]
    return not LETTER.search(before + after)


def attributes(markup: str, element: Element) -> list[re.Match[str]] | None:
    """Those of its start tag, each with its name and its value as groups, or None if that is not found."""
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


def set_attributes(markup: str, element: Element, values: Mapping[str, str | None]) -> Iterator[Edit]:
    """Give the start tag these attributes, or where the value is None take them away."""
    found = attributes(markup, element)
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
        yield end, end, written(missing)


def written(values: dict[str, str]) -> str:
    return "".join(f' {name}="{value}"' for name, value in values.items())
