"""WebVTT with a `<lang>` span round each stretch that is not in the film's own language."""

from collections.abc import Iterator

from langseam.formats import plain
from langseam.formats.documents.mark_placement import plan
from langseam.formats.documents.mark_plan import Wanted
from langseam.formats.documents.subtitles.subtitle_reader import Film
from langseam.formats.errors import Unreadable
from langseam.formats.parts import Declared
from langseam.formats.shared.patching import Edit, rewritten
from langseam.formats.source import Work


def mark(work: Work, replace: bool) -> Iterator[bytes]:
    assert work.source.original is not None
    markup = plain.read(work.source.original, work.source.encoding)
    film = Film(markup.text)
    if not film.webvtt:
        raise Unreadable("SRT has no place for language marks: split it by language, or convert it to WebVTT")
    wanted = Wanted(work, film.builder.text, Declared(film.builder.marks, film.language), replace)
    yield rewritten(work.source.original, markup.encoding or "utf-8", _edits(film, wanted))


def _edits(film: Film, wanted: Wanted) -> Iterator[Edit]:
    plans = [plan(film.markup, runs, wanted, wanted.background) for runs in (film.runs, *film.repeats)]
    # An element that spans a repeated line and a new one takes the new line's language.
    languages = {each.element: each.language for settings, _ in reversed(plans) for each in settings}
    for element, language in languages.items():
        assert element.tag_end
        tag = film.tag.match(film.markup, film.markup.rindex("<", 0, element.tag_end))
        assert tag
        yield *tag.span(3), f" {language}"
    for wrap in (wrap for _, wraps in plans for wrap in wraps):
        yield wrap.start, wrap.start, f"<lang {wrap.language}>"
        yield wrap.end, wrap.end, "</lang>"
