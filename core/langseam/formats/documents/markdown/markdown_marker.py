"""Marks Markdown with a `<span lang>` round each stretch that is not in the text's own language."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby

import pyromark

from langseam.formats.documents.direction import direction_of
from langseam.formats.documents.mark_placement import Wrap, attribute_edits, place_marks
from langseam.formats.documents.mark_plan import MarkPlan
from langseam.formats.documents.markdown.markdown_reader import OPTIONS, MarkdownDocument
from langseam.formats.documents.markdown.strip_spans import SPAN_TAG
from langseam.formats.parts import Declared
from langseam.formats.shared.patching import Edit, apply_edits, patch_bytes
from langseam.formats.source import Source, Work
from langseam.text.letters import LETTER

_BLANK_LINE = re.compile(r"(?>\r\n|\r|\n)[\s>]*[\r\n]")  # also within a block quote


def mark(work: Work, replace: bool) -> Iterator[bytes]:
    """Yields the Markdown of `work` with language marks. `replace` overrules the author's marks."""
    source = work.source
    document = MarkdownDocument(source.text)
    plan = MarkPlan(work, document.builder.text, Declared(document.builder.marks, document.language), replace)
    yield patch_bytes(*_content_and_encoding(source), _edits(document, plan))


def _content_and_encoding(source: Source) -> tuple[bytes, str]:
    """Returns the file's bytes and encoding. That is UTF-8 if an edit added a letter that its own lacks."""
    encoding = source.encoding or "utf-8"
    try:
        return source.original or source.text.encode(encoding), encoding
    except UnicodeError:
        return source.text.encode(errors="replace"), "utf-8"


def _edits(document: MarkdownDocument, plan: MarkPlan) -> Iterator[Edit]:
    element_marks, wraps = place_marks(plan.text, document.runs, plan, plan.background)
    for element, language, whole in element_marks:
        if element.declares:
            yield from attribute_edits(document.markup, element, {"lang": language})
        elif element.parent:
            wraps.append(Wrap(element.parent, language, whole, element.start, element.end))
    ends = [run.end for run in document.runs]
    joined = _join_wraps(sorted(wraps, key=lambda wrap: wrap.start), plan.text, document)
    for block, group in groupby(joined, lambda wrap: document.blocks[bisect_right(ends, wrap.start)]):
        yield from _safe_edits(document.masked, block, [_span_edits(wrap, plan) for wrap in group])


def _join_wraps(wraps: list[Wrap], prose: str, document: MarkdownDocument) -> list[Wrap]:
    """Joins neighbouring wraps, so that one span holds a stretch's emphasis, links, code and formulas."""
    joined: list[Wrap] = []
    for wrap in wraps:
        while prose[wrap.end : wrap.end + 1] == "\xad":  # the rest of a reference such as &eacute;
            wrap = wrap._replace(end=wrap.end + 1)
        last = joined[-1] if joined and joined[-1][:2] == wrap[:2] else None
        if last and not (
            LETTER.search(prose, last.end, wrap.start)
            or _BLANK_LINE.search(document.markup, last.end, wrap.start)
            or any(each.kind != "inline" for each in document.extensions_in(last.end, wrap.start))
        ):
            joined[-1] = last._replace(end=wrap.end)
        else:
            joined.append(wrap)
    return joined


def _span_edits(wrap: Wrap, plan: MarkPlan) -> list[Edit]:
    needs_direction = direction_of(wrap.language) != direction_of(plan.background) and wrap.whole
    direction = f' dir="{direction_of(wrap.language)}"' if needs_direction else ""
    return [
        (wrap.start, wrap.start, f'<span lang="{wrap.language}"{direction}>'),
        (wrap.end, wrap.end, "</span>"),
    ]


def _safe_edits(markup: str, block: tuple[int, int], spans: list[list[Edit]]) -> list[Edit]:
    """Returns the edits of the `spans` that leave the rendering of `block` as it was.

    A tag can undo the "*" or the backslash beside it. The spans that do so are found by bisection.
    """
    start, end = block
    edits = [edit for span in spans for edit in span]
    after = apply_edits(markup[start:end], [(first - start, last - start, new) for first, last, new in edits])
    if _render_without_spans(markup[start:end]) == _render_without_spans(after):
        return edits
    half = len(spans) // 2
    return _safe_edits(markup, block, spans[:half]) + _safe_edits(markup, block, spans[half:]) if half else []


def _render_without_spans(markup: str) -> str:
    return SPAN_TAG.sub("", pyromark.html(markup.encode(errors="replace").decode(), options=OPTIONS))
