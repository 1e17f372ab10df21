"""Reads WhatsApp's exports, from Android and iPhone, with timestamps in any locale's style."""

import re
from collections.abc import Iterator, Sequence

from langseam.formats import plain
from langseam.formats.corpora.chats.messages import Message, source_of
from langseam.formats.corpora.chats.speakers import are_people
from langseam.formats.corpora.chats.whatsapp_notes import DIRECTIONS, QUOTE, Entry, Notes, visible
from langseam.formats.errors import Unreadable
from langseam.formats.omissions import OmissionCounter
from langseam.formats.shared.archive import open_archive
from langseam.formats.source import Source

_PART = rf"[{DIRECTIONS}]?[./\-年月][ {DIRECTIONS}]?"
_MONTH = r"[^\W\d_]{3,9}\.?"
_DATE = (
    rf"(?:\d{{1,4}}{_PART}\d\d?{_PART}[HR]?\d{{1,4}}"  # H and R are Japanese eras
    rf"|{_MONTH} \d\d?(?:, \d{{4}})?|\d\d?\.? {_MONTH}(?: \d{{4}})?)"
)
_TIME = r"\d\d?(?:[:.]| ?h ?)\d\d(?:[:.]\d\d)?"
_WORDS = r"[^\d\[\]:–-]"  # such as "at", "PM" or "in the evening"
_TIMESTAMP = rf"(?:{_DATE}{_WORDS}{{1,16}}{_TIME}|{_TIME}{_WORDS}{{1,12}}{_DATE}){_WORDS}{{0,20}}?"
_OPENING = re.compile(
    rf"[{DIRECTIONS}]*(?:\[[{DIRECTIONS}]*({_TIMESTAMP})\]:?\s|({_TIMESTAMP})(?:\s[-–]\s|:\s))"
)
_SPEAKER = re.compile(r"(.{1,100}?):(?:\s|\Z)|([^:]{1,60}):")
_NUMBER, _NOT_STYLE = re.compile(r"\d+"), re.compile(r"[^\d\[/:-]")
_SECONDS = re.compile(r"\d:\d\d:\d\d")
_PROGRAM = re.compile(r"[a-z][a-z\d_./-]*|.* - .*")
_LONGEST_PREAMBLE = 10  # lines


def read(content: bytes, encoding: str | None) -> Source:
    """Reads the text or zip file in `content`, a part for each message. `encoding` overrides detection."""
    file = plain.read(_unzip(content) if content.startswith(b"PK\x03\x04") else content, encoding)
    preamble, entries = _entries(plain.LINE_END.split(file.text))
    if not entries:
        raise Unreadable("it is not a WhatsApp export: no line starts with a date and a time")
    left_out = OmissionCounter()
    return source_of(_messages(preamble, entries, left_out), left_out, encoding=file.encoding)


def looks_like(head: str) -> bool:
    """Returns whether a file that starts with `head` is a WhatsApp export.

    A timestamp must come within the first lines, and most must open a message or one of the app's notices.
    """
    preamble, entries = _entries(plain.LINE_END.split(head.lstrip()))
    if not entries or len(preamble) > min(_LONGEST_PREAMBLE, len(entries) - 1):
        return False
    notes = Notes(entries)
    if notes.prove_export:
        return True
    names = [each.speaker for each in entries if each.speaker]
    timestamps = [each.timestamp for each in entries]  # a log's level may pass for a word such as "PM"
    unexplained = sum(not each.speaker and not notes.is_notice(each) for each in entries)
    programs = sum(bool(_PROGRAM.fullmatch(name)) for name in names)
    is_log = _SECONDS.search(entries[0].timestamp) and 2 * programs > len(names)
    return len(names) >= max(2, unexplained) and not is_log and are_people(names) and are_people(timestamps)


def _unzip(content: bytes) -> bytes:
    with open_archive(content, "a WhatsApp export") as archive:
        texts = [name for name in archive.names if name.endswith(".txt") and not name.startswith("__MACOSX")]
        chats = [name for name in texts if "_chat" in name or "WhatsApp" in name] or texts
        if len(chats) != 1:
            raise Unreadable("this archive does not hold just one WhatsApp chat: unpack it first")
        return archive.markup(chats[0])


def _entries(lines: Sequence[str]) -> tuple[list[str], list[Entry]]:
    """Returns the lines before the first timestamp, and an entry for each timestamp that the app wrote."""
    timestamped = [
        (index, _style(opening[0]), _entry(opening))
        for index, line in enumerate(lines)
        if (opening := _OPENING.match(line))
    ]
    styles = _own_styles([(style, entry.speaker) for _, style, entry in timestamped])
    starts = [index for index, style, _ in timestamped if style in styles]
    entries = [entry for _, style, entry in timestamped if style in styles]
    for entry, start, end in zip(entries, starts, [*starts[1:], len(lines)], strict=False):
        if end > start + 1:
            entry.body = "\n".join([entry.body, *lines[start + 1 : end]])
    return [*lines[: starts[0] if starts else None]], entries


def _own_styles(timestamps: Sequence[tuple[str, str]]) -> set[str]:
    """Returns the styles of timestamp that the app wrote, given each timestamp's style and speaker.

    A message may list dates, or quote a chat in brackets. Old exports drop the year from recent timestamps.
    """
    if not timestamps:
        return set()
    first = next((style for style, speaker in timestamps if speaker), timestamps[0][0])
    speakers = {speaker for style, speaker in timestamps if style == first and speaker}
    return {timestamps[0][0], first} | {
        style for style, speaker in timestamps if speaker in speakers and ("[" in style) == ("[" in first)
    }


def _entry(opening: re.Match[str]) -> Entry:
    line, speaker, start = opening.string, "", opening.end()
    if named := _SPEAKER.match(line, start):
        name = named[1] or named[2]
        # A notice may quote a group's name, colons and all.
        if not (len(QUOTE.findall(name)) % 2 and QUOTE.search(line, named.end())):
            speaker, start = visible(name).removeprefix("~ ") or "?", named.end()
    from_iphone = opening[0][-2] not in "-–"
    return Entry(visible(opening[1] or opening[2]), speaker, line[start:], from_iphone, line[0])


def _messages(preamble: list[str], entries: list[Entry], left_out: OmissionCounter) -> Iterator[Message]:
    yield Message("", "", "\n".join(preamble))
    notes = Notes(entries)
    for entry in entries:
        if entry.speaker:
            typed, doubtful = notes.split(entry)
            if doubtful:
                left_out.add_readable_as("text", doubtful, "what seem to be WhatsApp's own notes")
            yield Message(entry.timestamp, entry.speaker, typed)
        else:
            unread = entry.body.partition("\n")[2] if notes.is_notice(entry) else entry.body
            left_out.add_readable_as("text", unread, "lines without a speaker")


def _style(timestamp: str) -> str:
    return _NOT_STYLE.sub("", _NUMBER.sub("0", timestamp))
