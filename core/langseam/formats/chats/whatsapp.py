"""WhatsApp's exports, from Android and iPhone, in any locale's style of date."""

import re
from collections.abc import Iterator

from langseam.formats import plain
from langseam.formats.archive import open_archive
from langseam.formats.chats.dialogue import are_people
from langseam.formats.chats.messages import Message, source_of
from langseam.formats.errors import Unreadable
from langseam.formats.source import Source

_LRM = "\u200e"  # an iPhone puts it before all that nobody typed
_DIRECTIONS = "\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069\ufeff"
_INVISIBLE = re.compile(f"[{_DIRECTIONS}]")
_PART = rf"[{_DIRECTIONS}]?[./\-年月][ {_DIRECTIONS}]?"
_MONTH = r"[^\W\d_]{3,9}\.?"
_DATE = (
    rf"(?:\d{{1,4}}{_PART}\d\d?{_PART}\d{{1,4}}|{_MONTH} \d\d?(?:, \d{{4}})?|\d\d?\.? {_MONTH}(?: \d{{4}})?)"
)
_TIME = r"\d\d?(?:[:.]| ?h ?)\d\d(?:[:.]\d\d)?"
_WORDS = r"[^\d\[\]:–-]"  # such as "at", "PM" or "in the evening"
_STAMP = rf"(?:{_DATE}{_WORDS}{{1,16}}{_TIME}|{_TIME}{_WORDS}{{1,12}}{_DATE}){_WORDS}{{0,20}}?"
_OPENING = re.compile(rf"[{_DIRECTIONS}]*(?:\[({_STAMP})\]:? |({_STAMP})(?: [-–] |: ))")
# A system line may quote a group's name, colons and all.
_SPEAKER = re.compile(r'([^:"“„«「]{1,60}): ?')
_PLACEHOLDER = re.compile(
    r"<[^<>]{1,80}>|null|.{1,20}: https://maps\.google\.com/\S+"
    r"|.{1,200}\.(?:3gp|aac|apk|docx?|gif|jpe?g|m4a|mp[34]|ogg|opus|pdf|png|pptx?|txt|vcf|wav|webp|xlsx?|zip)"
    r" [(<][^()<>]{2,40}[)>]"
    r"|(?:This message was deleted|You deleted this message|Missed (?:group )?(?:voice|video) call"
    r"|Waiting for this message|(?:image|video|audio|sticker|GIF|document|Contact card) omitted"
    r"|Live location shared|Messages and calls are end-to-end encrypted\..*"
    r"|Se eliminó este mensaje|Eliminaste este mensaje|Este mensaje fue eliminado"
    r"|Ce message a été supprimé|Vous avez supprimé ce message"
    r"|Diese Nachricht wurde gelöscht|Du hast diese Nachricht gelöscht"
    r"|Mensagem apagada|Ess?t?a mensagem foi apagada|Você apagou ess?t?a mensagem"
    r"|Questo messaggio è stato eliminato|Hai eliminato questo messaggio"
    r"|Dit bericht is verwijderd|U hebt dit bericht verwijderd|Bu mesaj silindi|Bu mesajı sildiniz"
    r"|Pesan ini (?:telah )?dihapus|Данное сообщение удалено|Вы удалили данное сообщение"
    r"|تم حذف هذه الرسالة)\.?"
)
# Such as <This message was edited>. It has several words and no punctuation, unlike "<3" or a tag.
_APPENDED = re.compile(rf" {_LRM}?<[^\W\d_]+(?: [^\W\d_]+){{1,6}}\.?>\Z")
_NUMBER, _NOT_STYLE = re.compile(r"\d+"), re.compile(r"[^\d\[/:-]")


def read(content: bytes, encoding: str | None) -> Source:
    file = plain.read(_unzipped(content) if content.startswith(b"PK\x03\x04") else content, encoding)
    lines = plain.LINE_END.split(file.text)
    if not any(map(_OPENING.match, lines)):
        raise Unreadable("it is not a WhatsApp export: no line starts with a date and a time")
    return source_of(_messages(lines), encoding=file.encoding)


def looks_like(head: str) -> bool:
    """It opens with a stamp, and most stamps are followed by someone's name."""
    lines = plain.LINE_END.split(head.lstrip())
    if not _OPENING.match(lines[0]):
        return False
    stamped = [_SPEAKER.match(line, found.end()) for line in lines if (found := _OPENING.match(line))]
    names = [found[1] for found in stamped if found]
    return len(names) >= max(2, len(stamped) / 4) and are_people(names)


def _unzipped(content: bytes) -> bytes:
    with open_archive(content, "a WhatsApp export") as archive:
        texts = [name for name in archive.names if name.endswith(".txt") and not name.startswith("__MACOSX")]
        chats = [name for name in texts if "_chat" in name or "WhatsApp" in name] or texts
        if len(chats) != 1:
            raise Unreadable("this archive does not hold just one WhatsApp chat: unpack it first")
        return archive.markup(chats[0])


def _messages(written: list[str]) -> Iterator[Message]:
    stamp, speaker, style = "", "", ""
    lines: list[str] = []
    for line in written:
        opening = _OPENING.match(line)
        style = style or (_style(opening[0]) if opening else "")
        if not opening or _style(opening[0]) != style:  # a message may list dates in a style of its own
            lines.append(line)
            continue
        if speaker:
            yield _message(stamp, speaker, lines)
        named = _SPEAKER.match(line, opening.end())
        stamp, speaker = opening[1] or opening[2], named[1] if named else ""
        first = line[named.end() :] if named else ""
        if opening[1] and first.startswith(_LRM):
            speaker = ""
        # A caption may come before the note of its picture.
        lines = [first.partition(_LRM)[0] if opening[1] and line.startswith(_LRM) else first]
    if speaker:
        yield _message(stamp, speaker, lines)


def _message(stamp: str, speaker: str, lines: list[str]) -> Message:
    if _PLACEHOLDER.fullmatch(_visible(lines[0])):
        del lines[0]
    return Message(
        _visible(stamp), _visible(speaker).removeprefix("~ "), _APPENDED.sub("", "\n".join(lines).strip())
    )


def _style(stamp: str) -> str:
    return _NOT_STYLE.sub("", _NUMBER.sub("0", stamp))


def _visible(text: str) -> str:
    return " ".join(_INVISIBLE.sub("", text).split())
