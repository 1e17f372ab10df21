"""Reads the words and the speaker of each cue, without its number, times, tags or notes."""

import html
import re
from collections.abc import Iterator

from langseam.boundaries import TURN
from langseam.formats import plain
from langseam.formats.corpora.chats.speakers import are_people, mostly_recur, speakers_among
from langseam.formats.documents.layout import Element, Layout, Run
from langseam.formats.documents.subtitles.cues import Cue, find_cues
from langseam.formats.documents.subtitles.rolling import WORD_TIME, repeated_lines
from langseam.formats.errors import Unreadable
from langseam.formats.parts import TextBuilder, format_time
from langseam.formats.source import Source
from langseam.result import UNKNOWN

_OTHER_MARKUP = f"|{WORD_TIME.pattern}" + r"|\{\\[^{}]*\}"  # or a word's time, or a code such as {\an8}
# Both patterns give a tag's "/" (group 1), name (2) and annotation or attributes (3), as in <v.loud Ana>.
_WEBVTT_TAG = re.compile(r"<(/?)([A-Za-z]+)(?:\.[^\s<>]*)?([^<>]*)>" + _OTHER_MARKUP)
# SRT has no way to escape "<", so only the tags that players know count, and "a<b and c>d" is text.
_SRT_TAG = re.compile(
    r"""<(/?)([biusc]|br|em|strong|font|span|ruby|rt|lang|v)(?:\.[\w.-]+)?"""
    r"""((?:\s+[\w-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s<>]+))*\s*/?"""
    r"""|(?<=lang) [\w-]+|(?<!\w<v)(?<=<v) [^<>]+)>""" + _OTHER_MARKUP,
    re.IGNORECASE,
)
_LANGUAGE = re.compile(r"Language:\s*([\w-]+)", re.IGNORECASE)
# The inside of a tag that hides no words: a known name alone, or anything with attributes.
_WORDLESS_TAG = re.compile(r"(?i:[biusc]|br|em|strong|font|span|ruby|rt)[\s/]*|[^=]*=.*")
_SPEAKER_LABEL = re.compile(r"([^\W_][^:<>!?]{0,59}): +")  # such as "Ana García: "


def read(content: bytes, encoding: str | None) -> Source:
    """Reads the subtitles whose bytes are `content`. If `encoding` is None, it is detected."""
    markup = plain.read(content, encoding)
    subtitles = SubtitleFile(markup.text)
    return Source.from_builder(subtitles.builder, subtitles.language, encoding=markup.encoding)


def lines(source: Source, offsets: list[int]) -> Iterator[int]:
    """Yields the line number in the file of each of the ascending `offsets` into the text of `source`."""
    return SubtitleFile(plain.read(source.original or b"", source.encoding).text).lines(source.text, offsets)


class _Repeat:
    """A line that a rolling caption shows again. Its runs point to the text of its first showing."""

    def __init__(self, first_showing: list[tuple[int, str]]) -> None:
        offsets = [
            offset
            for start, words in first_showing
            for offset, character in enumerate(words, start)
            if not character.isspace()
        ]
        self.runs: list[Run] = []
        self.offset = offsets[0] if offsets else 0  # how far the walk has come
        self._offsets, self._passed = offsets, 0

    def add(self, text: str, position: int, element: Element) -> None:
        """Adds a run for `text`, which stands at `position` in the markup, inside `element`."""
        start = self._passed
        self._passed += len("".join(text.split()))
        if offsets := self._offsets[start : self._passed]:
            self.offset = offsets[-1] + 1
            self.runs.append(Run(offsets[0], self.offset, position, element))


class SubtitleFile(Layout):
    """The parsed SRT or WebVTT `markup`, for the reader, the marker and the splitter."""

    def __init__(self, markup: str) -> None:
        super().__init__(TextBuilder(), markup, Element("", None, None, verbatim=True))
        self.webvtt = markup.lstrip().startswith("WEBVTT")
        self.tag = _WEBVTT_TAG if self.webvtt else _SRT_TAG
        self.cues = [*find_cues(markup, self.webvtt, self.builder.left_out)]
        if not self.cues and not self.webvtt and markup.strip():
            raise Unreadable(
                "there are no subtitles in it: no line has times such as 00:00:01,000 --> 00:00:02,000"
            )
        header = _LANGUAGE.search(markup, 0, self.cues[0].timing.start() if self.cues else 0)
        self.language = (header[1] if header else UNKNOWN) if self.webvtt else None
        self.repeats: list[list[Run]] = []  # the runs of each line that is shown again, and read only once
        self._time = self._speaker = self._last_speaker = ""
        self._opens_part = False
        self._shown: list[list[tuple[int, str]]] = []  # the offset and text of each run, by line of the cue

        labels = self._speaker_labels()
        texts = [
            [self._strip_tags(line, start) for line, start in _line_starts(cue, label)]
            for cue, label in zip(self.cues, labels, strict=True)
        ]
        counts = repeated_lines(self.cues, texts)
        for each in zip(self.cues, labels, texts, counts, strict=True):
            self._add_cue(*each)

    def _speaker_labels(self) -> list[re.Match[str] | None]:
        """Returns the "Name: " that opens each cue, if most cues have one, as in Zoom's transcripts."""
        found = [
            _SPEAKER_LABEL.match(self.markup, *cue.lines[0].span(1)) if cue.lines else None
            for cue in self.cues
        ]
        names = [label[1] for label in found if label]
        is_transcript = len(names) >= 0.7 * len(found) and mostly_recur(names) and are_people(names)
        speakers = speakers_among(names) if is_transcript else ()
        return [label if label and label[1] in speakers else None for label in found]

    def _strip_tags(self, line: re.Match[str], start: int) -> str:
        return " ".join(html.unescape(self.tag.sub("", self.markup[start : line.end(1)])).split())

    def _add_cue(self, cue: Cue, label: re.Match[str] | None, texts: list[str], repeated: int) -> None:
        """Adds the lines of `cue`, but for the first `repeated`, which only go into `repeats`."""
        root = self.element
        self.end_line()
        self._time, self._speaker, self._opens_part = format_time(cue.start), label[1] if label else "", True
        self._shown = self._shown[-repeated:] if repeated else []
        for index, (line, start) in enumerate(_line_starts(cue, label)):
            if index < repeated:
                repeat = _Repeat(self._shown[index])
                self._add_line(start, line.end(1), repeat)
                self.repeats.append(repeat.runs)
                continue
            self.wrap_line()
            if texts[index].startswith(("-", "–", "—")):
                self.end_line(TURN)
            self._shown.append([])
            self._add_line(start, line.end(1), None)
        while self.element is not root:
            self.close()

    def _add_line(self, position: int, end: int, repeat: _Repeat | None) -> None:
        for tag in self.tag.finditer(self.markup, position, end):
            self._add_text(position, tag.start(), repeat)
            position = tag.end()
            if tag[2]:
                outer = self.element
                self._apply_tag(tag)
                if repeat and self.element.parent is outer:
                    self.element.start = repeat.offset
                elif repeat and self.element is not outer:
                    outer.end = repeat.offset
        self._add_text(position, end, repeat)

    def _add_text(self, start: int, end: int, repeat: _Repeat | None) -> None:
        text = html.unescape(self.markup[start:end])
        if self.element.hidden:
            self.builder.left_out.add_readable_as("text", text, "ruby annotations")
        elif repeat:
            repeat.add(text, start, self.element)
        else:
            if (words := text.strip()) and self._opens_part:
                if self._speaker != self._last_speaker:
                    self.end_line(TURN)
                self.start_part(time=self._time, speaker=self._speaker)
                self._opens_part, self._last_speaker = False, self._speaker
            self.add(text, start)
            if words:
                self._shown[-1].append((self.runs[-1].start, words))

    def _apply_tag(self, tag: re.Match[str]) -> None:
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
                element.declares = element.by_author = True
            elif name == "v":
                speaker = " ".join(html.unescape(tag[3]).split())
                self._opens_part |= speaker != self._speaker
                self._speaker = speaker
            elif not _WORDLESS_TAG.fullmatch(name + tag[3]):
                self.builder.left_out.add_readable_as("text", name + tag[3], "words in angle brackets")
            self.open(element)


def _line_starts(cue: Cue, label: re.Match[str] | None) -> Iterator[tuple[re.Match[str], int]]:
    """Yields each line of the cue, with the position where its words start, after any speaker's label."""
    return ((line, max(line.start(), label.end() if label else 0)) for line in cue.lines)
