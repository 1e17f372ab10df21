"""Marks WebVTT with a `<lang>` span round each stretch that is not in the file's own language."""

from collections.abc import Iterator

from langseam.formats import plain
from langseam.formats.documents.mark_placement import place_marks
from langseam.formats.documents.mark_plan import MarkPlan
from langseam.formats.documents.subtitles.subtitle_reader import SubtitleFile
from langseam.formats.errors import Unreadable
from langseam.formats.parts import Declared
from langseam.formats.shared.patching import Edit, patch_bytes
from langseam.formats.source import Work


def mark(work: Work, replace: bool) -> Iterator[bytes]:
    """Yields a copy of the WebVTT file of `work` with language marks.

    `replace` overrules the author's marks.
    """
    assert work.source.original is not None
    markup = plain.read(work.source.original, work.source.encoding)
    subtitles = SubtitleFile(markup.text)
    if not subtitles.webvtt:
        raise Unreadable("SRT has no place for language marks: split it by language, or convert it to WebVTT")
    plan = MarkPlan(
        work, subtitles.builder.text, Declared(subtitles.builder.marks, subtitles.language), replace
    )
    yield patch_bytes(work.source.original, markup.encoding or "utf-8", _edits(subtitles, plan))


def _edits(subtitles: SubtitleFile, plan: MarkPlan) -> Iterator[Edit]:
    placements = [
        place_marks(subtitles.markup, runs, plan, plan.background)
        for runs in (subtitles.runs, *subtitles.repeats)
    ]
    # An element that spans a repeated line and a new one takes the new line's language.
    languages = {
        each.element: each.language for element_marks, _ in reversed(placements) for each in element_marks
    }
    for element, language in languages.items():
        assert element.tag_end
        tag = subtitles.tag.match(subtitles.markup, subtitles.markup.rindex("<", 0, element.tag_end))
        assert tag
        yield *tag.span(3), f" {language}"
    for wrap in (wrap for _, wraps in placements for wrap in wraps):
        yield wrap.start, wrap.start, f"<lang {wrap.language}>"
        yield wrap.end, wrap.end, "</lang>"
