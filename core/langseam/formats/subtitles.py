"""SRT and WebVTT: the words of each cue, without its number, times, tags or notes."""

import html
import re

from langseam.formats import plain
from langseam.formats.errors import Unreadable
from langseam.formats.parts import NO_PARTS, Parts
from langseam.formats.source import Source

# Each cue is found by its timing line. pysubs2 takes WebVTT's notes and cue names for speech.
_TIMING = re.compile(r"\s*(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:[.,:](\d{1,3}))?\s*-+>\s*\d+:\d")
_MARKUP = re.compile(r"<rt>[^<]*|</?[A-Za-z][^<>]*>|<\d[\d:.]*>|\{\\[^{}]*\}")


def read(content: bytes, encoding: str | None) -> Source:
    source = plain.read(content, encoding)
    webvtt = source.text.lstrip().startswith("WEBVTT")
    cues: list[tuple[str, list[str]]] = []
    lines: list[str] = []
    for line in source.text.splitlines():
        if timing := _TIMING.match(line):
            if lines and not webvtt and lines[-1].strip(" \t\ufeff").isdigit():
                del lines[-1]  # the number of the cue that starts here
            lines = []
            cues.append((_time(*timing.groups("0")), lines))
        elif webvtt and not line:
            lines = []  # what follows belongs to no cue
        else:
            lines.append(line)
    if not cues and not webvtt and source.text.strip():
        raise Unreadable(
            "there are no subtitles in it: no line has times such as 00:00:01,000 --> 00:00:02,000"
        )

    texts, offsets, times, offset = [], [], [], 0
    for time, lines in cues:
        spoken = html.unescape(_MARKUP.sub("", "\n".join(lines)))
        if text := "\n".join(filter(None, map(str.strip, spoken.splitlines()))):
            texts.append(text)
            offsets.append(offset)
            times.append(time)
            offset += len(text) + 1
    parts = Parts.of(offsets, time=times) if texts else NO_PARTS
    return Source("\n".join(texts), encoding=source.encoding, parts=parts)


def _time(hours: str, minutes: str, seconds: str, fraction: str) -> str:
    return f"{int(hours):02}:{int(minutes):02}:{int(seconds):02}.{int(fraction.ljust(3, '0')):03}"
