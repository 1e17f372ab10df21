"""The words of each cue, without its number, times, tags or notes."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from langseam.boundaries import TURN
from langseam.formats import plain
from langseam.formats.documents.layout import Element, Layout
from langseam.formats.errors import Unreadable
from langseam.formats.parts import TextBuilder, clock
from langseam.formats.source import Source
from langseam.result import UNKNOWN

# A file that has been through two conversions for Windows ends its lines with CR CR LF.
LINE = re.compile(r"([^\r\n]*)(\r*\n|\r|\Z)")

# Each cue is found by its timing line. pysubs2 takes WebVTT's notes and cue names for speech.
_TIMING = re.compile(r"\s*(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:[.,:](\d{1,3}))?\s*-+>\s*\d+:\d")
_OTHER_MARKUP = r"|<\d+:[\d:.]+>|\{\\[^{}]*\}"
_WEBVTT_TAG = re.compile(r"<(/?)([A-Za-z]+)(?:\.[^\s<>]*)?([^<>]*)>" + _OTHER_MARKUP)
# SRT has no way to escape "<", so only what players know for a tag is one.
_SRT_TAG = re.compile(
    r"""<(/?)([biusc]|br|em|strong|font|span|ruby|rt|lang|v)(?:\.[\w.-]+)?"""
    r"""((?:\s+[\w-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s<>]+))*\s*/?"""
    r"""|(?<=lang) [\w-]+|(?<!\w<v)(?<=<v) [^<>]+)>""" + _OTHER_MARKUP,
    re.IGNORECASE,
)
_LANGUAGE = re.compile(r"Language:\s*([\w-]+)", re.IGNORECASE)


class Cue(NamedTuple):
    """Each line is a match of `LINE`."""

    name: re.Match[str] | None  # its number, or in WebVTT its identifier
    timing: re.Match[str]
    lines: list[re.Match[str]]


def read(content: bytes, encoding: str | None) -> Source:
    markup = plain.read(content, encoding)
    film = Film(markup.text)
    return Source.built(film.builder, film.language, encoding=markup.encoding)


def lines(source: Source, offsets: list[int]) -> Iterator[int]:
    return Film(plain.read(source.original or b"", source.encoding).text).lines(source.text, offsets)


class Film(Layout):
    """One walk through the file, for its reader, its marker and its splitter."""

    def __init__(self, markup: str) -> None:
        super().__init__(TextBuilder(), markup, Element("", None, None, verbatim=True))
        self.webvtt = markup.lstrip().startswith("WEBVTT")
        self.tag = _WEBVTT_TAG if self.webvtt else _SRT_TAG
        self.cues = [*self._cues()]
        if not self.cues and not self.webvtt and markup.strip():
            raise Unreadable(
                "there are no subtitles in it: no line has times such as 00:00:01,000 --> 00:00:02,000"
            )
        header = _LANGUAGE.search(markup, 0, self.cues[0].timing.start() if self.cues else 0)
        self.language = (header[1] if header else UNKNOWN) if self.webvtt else None
        for cue in self.cues:
            self._add(cue)

    def _cues(self) -> Iterator[Cue]:
        lines: list[re.Match[str]] = []
        in_cue = False
        for line in LINE.finditer(self.markup):
            if _TIMING.match(line[1]):
                named = lines and (not in_cue if self.webvtt else lines[-1][1].strip(" \t\ufeff").isdigit())
                name = lines.pop() if named and not lines[-1][1].lstrip().startswith("WEBVTT") else None
                lines, in_cue = [], True
                yield Cue(name, line, lines)
            elif self.webvtt and not line[1]:
                lines, in_cue = [], False  # what follows belongs to no cue
            elif line[1].strip():
                lines.append(line)

    def _add(self, cue: Cue) -> None:
        timing = _TIMING.match(cue.timing[1])
        assert timing
        hours, minutes, seconds, fraction = timing.groups("0")
        time = clock(
            ((int(hours) * 60 + int(minutes)) * 60 + int(seconds)) * 1000 + int(fraction.ljust(3, "0"))
        )
        root = self.element
        self.end_line()
        self.start_part(time=time)
        for line in cue.lines:
            self.wrap_line()
            if self.tag.sub("", line[1]).lstrip().startswith(("-", "–", "—")):
                self.end_line(TURN)
            position = line.start()
            for tag in self.tag.finditer(self.markup, *line.span(1)):
                self.add(html.unescape(self.markup[position : tag.start()]), position)
                position = tag.end()
                if tag[2]:
                    self._take(tag)
            self.add(html.unescape(self.markup[position : line.end(1)]), position)
        while self.element is not root:
            self.close()

    def _take(self, tag: re.Match[str]) -> None:
        name = tag[2].lower()
        if name == "br":
            self.wrap_line()
        elif tag[1]:
            if name == "ruby" and self.element.name == "rt":
                self.close()
            if name == self.element.name:
                self.close()
        else:
            element = self.element.child(name)
            element.emphatic, element.hidden = name in ("i", "b", "u"), element.hidden or name == "rt"
            if name == "lang":
                element.language, element.tag_end = tag[3].strip(), tag.end()
                element.declares = element.kept = True
            self.open(element)
