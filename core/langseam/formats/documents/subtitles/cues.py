"""Finds the cues of an SRT or WebVTT file, and counts the text outside them."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from langseam.formats.omissions import OmissionCounter

# A line's text (group 1) and its end (2). A file that was converted for Windows twice has CR CR LF.
LINE = re.compile(r"([^\r\n]*)(\r*\n|\r|\Z)")

# Each cue is found by its timing line, such as "00:00:01,500 --> 00:00:02,000". The groups of a time are its
# hours, minutes, seconds and fraction. pysubs2 is not used, as it takes WebVTT's notes and cue names for
# speech.
_TIME = r"(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:[.,:](\d{1,3}))?"
_TIMING = re.compile(rf"\s*{_TIME}\s*-+>\s*(?=\d+:\d)(?:{_TIME})?")
_NOTE = re.compile(r"NOTE(?:\s|\Z)")
_SETTING = re.compile(r"[\w-]+ ?[:=].*")  # in the header, such as "Kind: captions"
_MACHINE_NOTE = re.compile(r"""\s*\w+: ?(?:["\d]\S*|[a-z]{2}-\w\w)\s*""")  # such as "Confidence: 0.9"


class Cue(NamedTuple):
    """One subtitle: its name, its timing line and its lines of text. Each of these is a match of `LINE`."""

    name: re.Match[str] | None  # its number, or in WebVTT its identifier
    timing: re.Match[str]
    lines: list[re.Match[str]]
    start: int  # in milliseconds
    end: int


def find_cues(markup: str, webvtt: bool, left_out: OmissionCounter) -> Iterator[Cue]:
    """Yields the cues in order. A cue's `lines` are complete only once the next cue has been yielded.

    Args:
        markup: The file's text.
        webvtt: Whether it is WebVTT, and not SRT.
        left_out: Counts the words that are outside any cue.
    """
    block: list[re.Match[str]] = []
    in_cue = after_spaces = last_follows_spaces = False
    for line in LINE.finditer(markup):
        if timing := _TIMING.match(line[1]):
            last = block[-1][1].strip(" \t\ufeff") if block else ""
            # A line of spaces does not end a WebVTT cue, but people leave one between cues.
            is_name = not in_cue or (last_follows_spaces and not after_spaces and len(block) > 1)
            named = last and (is_name and not last.startswith("WEBVTT") if webvtt else last.isdigit())
            name = block.pop() if named else None
            if not in_cue:
                _count_outside(block, webvtt, left_out)
            block, in_cue, times = [], True, timing.groups("0")
            yield Cue(name, line, block, _milliseconds(*times[:4]), _milliseconds(*times[4:]))
        elif webvtt and (not line[1] or (not in_cue and line[1].isspace())):
            if not in_cue:
                _count_outside(block, webvtt, left_out)
            block, in_cue = [], False
        elif line[1].strip():
            if webvtt and in_cue and after_spaces and _NOTE.match(line[1]):
                block, in_cue = [], False
            block.append(line)
            last_follows_spaces = after_spaces
        after_spaces = line[1].isspace()
    if not in_cue:
        _count_outside(block, webvtt, left_out)


def _milliseconds(hours: str, minutes: str, seconds: str, fraction: str) -> int:
    return ((int(hours) * 60 + int(minutes)) * 60 + int(seconds)) * 1000 + int(fraction.ljust(3, "0"))


def _count_outside(block: list[re.Match[str]], webvtt: bool, left_out: OmissionCounter) -> None:
    """Counts the words of a `block` of lines that is not a cue, unless they are settings or styles."""
    lines = [line[1].strip() for line in block]
    if not lines or (webvtt and lines[0] in ("STYLE", "REGION")):
        return
    if webvtt and _NOTE.match(lines[0]):
        if not _MACHINE_NOTE.fullmatch(note := " ".join(lines).removeprefix("NOTE")):
            left_out.add_readable_as("text", note, "NOTE comments")
        return
    if webvtt and lines[0].startswith("WEBVTT"):
        header = takewhile("Style:".__ne__, lines[1:])  # YouTube's older files end it with a style sheet
        lines = [line for line in header if not _SETTING.fullmatch(line)]
    left_out.add_readable_as("text", " ".join(lines), "lines outside any cue")
