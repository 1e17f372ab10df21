"""Reads the words and the speaker of each line of ASS or SSA subtitles, without its codes or drawings."""

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress

from pysubs2 import SSAEvent, SSAFile

from langseam.boundaries import PARAGRAPH, TURN
from langseam.formats import plain
from langseam.formats.documents.layout import Element, Layout
from langseam.formats.errors import Unreadable
from langseam.formats.omissions import OmissionCounter
from langseam.formats.parts import TextBuilder, format_time
from langseam.formats.source import Source

_EVENT = re.compile(r"\s*(?:Dialogue|Comment):")
_EVENT_FORMAT = re.compile(r"\s*Format:.*\bText\b", re.IGNORECASE)
# pysubs2 ignores a file's "Format:" line, and takes each event to have these ten fields.
_USUAL_FORMAT = re.compile(r"[^,]*, *Start *, *End *,(?:[^,]*,){6} *Text\s*", re.IGNORECASE)
_BRACES = re.compile(r"\{([^{}]*)\}")  # they hold codes such as \i1, or the author's remarks
_DRAWING, _ITALIC = re.compile(r"\\p(\d+)"), re.compile(r"\\i([01]?)(?![a-z])")
_LINE_BREAK = re.compile(r"\\[Nn]")
_TEMPLATE_EFFECTS = ("code", "template")  # such a comment is a program that makes karaoke effects


def read(content: bytes, encoding: str | None) -> Source:
    """Reads the subtitles whose bytes are `content`. If `encoding` is None, it is detected."""
    script = plain.read(content, encoding)
    layout = Layout(TextBuilder(), "", Element("", None, None, verbatim=True))
    shown: dict[str, tuple[int, int]] = {}  # when each text was last on the screen
    speaker = ""
    for event in _events(script.text, layout.builder.left_out):
        pieces = [*_pieces(event.text, layout.builder.left_out)]
        if not (text := _LINE_BREAK.sub(" ", "".join([piece for piece, _ in pieces])).strip()):
            continue
        # A sign or a song is often drawn in several layers, or anew for each frame, but is read only once.
        start, end = shown.get(text, (0, -1))
        if event.start <= end and start <= event.end:
            shown[text] = min(start, event.start), max(end, event.end)
            continue
        shown[text] = event.start, event.end
        layout.end_line(PARAGRAPH if event.name.strip() == speaker else TURN)
        speaker = event.name.strip()
        layout.start_part(time=format_time(max(event.start, 0)), speaker=speaker)
        _add_pieces(layout, pieces)
    return Source.from_builder(layout.builder, encoding=script.encoding)


def _events(script: str, left_out: OmissionCounter) -> Iterator[SSAEvent]:
    """Yields the lines of dialogue, and counts the comments and any stray lines among them in `left_out`.

    Each line is parsed alone, so that a faulty line or style is no obstacle to the rest.
    """
    in_events = has_events = False
    for number, line in enumerate(plain.LINE_END.split(script), 1):
        if event := _parse_event(line):
            has_events = True
            if not event.is_comment:
                yield event
            elif not event.effect.startswith(_TEMPLATE_EFFECTS):
                left_out.add_readable_as("text", event.plaintext, "comments")
        elif line.lstrip().startswith("["):
            in_events = line.strip().lower() == "[events]"
            has_events |= in_events
        elif in_events and _EVENT_FORMAT.match(line):
            if not _USUAL_FORMAT.fullmatch(line):
                raise Unreadable(
                    f"line {number:,} does not list the usual ten fields: save it as standard ASS"
                )
        elif in_events or _EVENT.match(line):
            left_out.add_readable_as("text", line, "malformed lines")
    if not has_events:
        raise Unreadable('there are no subtitles in it: no line starts with "Dialogue:"')


def _parse_event(line: str) -> SSAEvent | None:
    """Returns the event on `line`, or None if it is no event or is malformed, so that players skip it."""
    if _EVENT.match(line) and line.count(",") >= 9:
        with suppress(ValueError), warnings.catch_warnings(action="ignore"):  # of margins and layers
            return SSAFile.from_string(line, "ass").events[0]
    return None


def _pieces(text: str, left_out: OmissionCounter) -> Iterator[tuple[str, bool]]:
    """Yields the pieces of an event's `text` that are shown as words, and whether each is in italics."""
    is_drawing = is_italic = False
    pieces = _BRACES.split(text)
    for codes, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        if codes:
            left_out.add_readable_as("text", codes.partition("\\")[0], "comments")
            for scale in _DRAWING.findall(codes):
                is_drawing = bool(scale.strip("0"))
            for switch in _ITALIC.findall(codes):
                is_italic = switch == "1"
        if piece and not is_drawing:
            yield piece.replace("\\h", " "), is_italic


def _add_pieces(layout: Layout, pieces: list[tuple[str, bool]]) -> None:
    for piece, is_italic in [*pieces, ("", False)]:
        if is_italic and not layout.element.emphatic:
            italics = layout.element.child("i")
            italics.emphatic = True
            layout.open(italics)
        elif layout.element.emphatic and not is_italic:
            layout.close()
        for index, line in enumerate(_LINE_BREAK.split(piece)):
            if index and line.startswith(("-", "–", "—")):
                layout.end_line(TURN)
            elif index:
                layout.wrap_line()
            layout.add(line, None)
