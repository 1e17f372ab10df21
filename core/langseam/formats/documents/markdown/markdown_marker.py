"""Markdown with a `<span lang>` round each stretch that is not in the text's own language."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby

import pyromark

from langseam.formats.documents.direction import direction_of
from langseam.formats.documents.mark_placement import Wrap, plan, set_attributes
from langseam.formats.documents.mark_plan import LETTER, Wanted
from langseam.formats.documents.markdown.markdown_reader import OPTIONS, Outline
from langseam.formats.documents.markdown.strip_spans import SPAN_TAG
from langseam.formats.parts import Declared
from langseam.formats.shared.patching import Edit, edited, rewritten
from langseam.formats.source import Source, Work

_BLANK_LINE = re.compile(r"(?>\r\n|\r|\n)[\s>]*[\r\n]")


def mark(work: Work, replace: bool) -> Iterator[bytes]:
    source = work.source
    outline = Outline(source.text)
    wanted = Wanted(work, outline.builder.text, Declared(outline.builder.marks, outline.language), replace)
    yield rewritten(*_file(source), _edits(outline, wanted))


def _file(source: Source) -> tuple[bytes, str]:
    """Its bytes and their encoding. An edit may have brought in a letter that the encoding lacks."""
    encoding = source.encoding or "utf-8"
    try:
        return source.original or source.text.encode(encoding), encoding
    except UnicodeError:
        return source.text.encode(errors="replace"), "utf-8"


def _edits(outline: Outline, wanted: Wanted) -> Iterator[Edit]:
    settings, wraps = plan(wanted.text, outline.runs, wanted, wanted.background)
    for element, language, whole in settings:
        if element.declares:
            yield from set_attributes(outline.markup, element, {"lang": language})
        elif element.parent:
            wraps.append(Wrap(element.parent, language, whole, element.start, element.end))
    ends = [run.end for run in outline.runs]
    joined = _joined(sorted(wraps, key=lambda wrap: wrap.start), wanted.text, outline)
    for block, group in groupby(joined, lambda wrap: outline.blocks[bisect_right(ends, wrap.start)]):
        yield from _harmless(outline.masked, block, [_span(wrap, wanted) for wrap in group])


def _joined(wraps: list[Wrap], prose: str, outline: Outline) -> list[Wrap]:
    """One span holds the emphasis, links, code and inline formulas within its stretch."""
    joined: list[Wrap] = []
    for wrap in wraps:
        while prose[wrap.end : wrap.end + 1] == "\xad":  # the rest of a reference such as &eacute;
            wrap = wrap._replace(end=wrap.end + 1)
        last = joined[-1] if joined and joined[-1][:2] == wrap[:2] else None
        if last and not (
            LETTER.search(prose, last.end, wrap.start)
            or _BLANK_LINE.search(outline.markup, last.end, wrap.start)
            or any(each.kind != "inline" for each in outline.extensions_in(last.end, wrap.start))
        ):
            joined[-1] = last._replace(end=wrap.end)
        else:
            joined.append(wrap)
    return joined


def _span(wrap: Wrap, wanted: Wanted) -> list[Edit]:
    against = direction_of(wrap.language) != direction_of(wanted.background) and wrap.whole
    direction = f' dir="{direction_of(wrap.language)}"' if against else ""
    return [
        (wrap.start, wrap.start, f'<span lang="{wrap.language}"{direction}>'),
        (wrap.end, wrap.end, "</span>"),
    ]


def _harmless(markup: str, block: tuple[int, int], spans: list[list[Edit]]) -> list[Edit]:
    """The spans with which the block renders as it did. A tag can undo the "*" or the backslash beside it."""
    start, end = block
    edits = [edit for span in spans for edit in span]
    after = edited(markup[start:end], [(first - start, last - start, new) for first, last, new in edits])
    if _rendered(markup[start:end]) == _rendered(after):
        return edits
    half = len(spans) // 2
    return _harmless(markup, block, spans[:half]) + _harmless(markup, block, spans[half:]) if half else []


def _rendered(markup: str) -> str:
    return SPAN_TAG.sub("", pyromark.html(markup.encode(errors="replace").decode(), options=OPTIONS))
