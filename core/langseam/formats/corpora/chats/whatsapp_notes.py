"""Tells what people typed in a WhatsApp export from the notes that the app adds.

An iPhone puts a direction mark before each note. Android marks nothing, so there a note is known by its
shape, by its wording in the commonest languages, or because the export repeats it.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from langseam.formats.corpora.text_column import estimate_words

_LRM, _RLM = "\u200e", "\u200f"
DIRECTIONS = f"{_LRM}{_RLM}\u061c\u202a-\u202e\u2066-\u2069\ufeff"
QUOTE = re.compile('["“”„«»「」]')
_INVISIBLE = re.compile(f"[{DIRECTIONS}]")

_NO_MEDIA = re.compile(
    r"<(?:[A-Za-z ]{3,30} omitted|(?:Multimedia|Archivo) omitido|Médias omis|Medien ausgeschlossen"
    r"|Arquivo de mídia oculto|Mídia oculta|Ficheiro não revelado|Media (?:omessi|omesso|weggelaten)"
    r"|Media tidak disertakan|Medya dahil edilmedi|Без медиафайлов|تم استبعاد الوسائط)>"
)
_KNOWN = re.compile(
    rf"{_NO_MEDIA.pattern}|null|POLL:|\S+: https://maps\.google\.com/\?q=[-\d.]+,[-\d.]+|<attached: [^<>]*>"
    r"|(?:This message was deleted|You deleted this message|Missed (?:group )?(?:voice|video) call"
    r"|Waiting for this message|(?:image|video|audio|sticker|GIF|document|Contact card) omitted"
    r"|[Ll]ive location shared|Messages and calls are end-to-end encrypted\..*"
    r"|Se eliminó este mensaje|Eliminaste este mensaje|Este mensaje fue eliminado"
    r"|Ce message a été supprimé|Vous avez supprimé ce message"
    r"|Diese Nachricht wurde gelöscht|Du hast diese Nachricht gelöscht"
    r"|Mensagem apagada|Ess?t?a mensagem foi apagada|Você apagou ess?t?a mensagem"
    r"|Questo messaggio è stato eliminato|Hai eliminato questo messaggio"
    r"|Dit bericht is verwijderd|U hebt dit bericht verwijderd|Bu mesaj silindi|Bu mesajı sildiniz"
    r"|Pesan ini (?:telah )?dihapus|Данное сообщение удалено|Вы удалили данное сообщение"
    r"|تم حذف هذه الرسالة)\.?"
)
_EDITED = re.compile(
    r"<(?:This message was edited|Se editó este mensaje|Mensagem editada|Ce message a été modifié"
    r"|Diese Nachricht wurde bearbeitet|Questo messaggio è stato modificato|Dit bericht is bewerkt"
    r"|Pesan ini diedit|Bu mesaj düzenlendi|Сообщение изменено)\.?>"
)
_ATTACHED = ("file attached", "archivo adjunto", "arquivo anexado", "fichier joint", "Datei angehängt")

_BRACKETED = re.compile(r"<[^<>\d=/\n]{2,60}>")
_BRACKETED_FILE = re.compile(r"<[^<>:]+: [^<>]+\.\w+>")
_ATTACHMENT = re.compile(r"(?P<name>(?P<stem>.{1,200})\.\w{1,8}) \((?P<note>[^()]{2,40})\)")
_MEDIA_FILE = re.compile(r"[A-Z]{3}-\d{8}-WA\d+")  # as the app names a picture or a recording
_DOCUMENT = re.compile(
    r"[^\n]+\.(?:3gp|aac|apk|csv|docx?|epub|gif|html|jpe?g|m4a|mp[34]|od[pst]|ogg|opus|pdf|png|pptx?|rar|txt|vcf"
    r"|wav|webp|xlsx?|zip)",
    re.IGNORECASE,
)
_PAGES = re.compile(f" • [{_LRM}{_RLM}][^•\n]{{1,30}}\\Z")
_POLL_OPTION = re.compile(rf"[{DIRECTIONS}]*([^:\n]{{1,20}}): (.*) \([^()]*\d[^()]*\)\s*")
_SIGN_OF_TYPING = re.compile("[?!؟\n\u2600-\u27bf\U0001f300-\U0001faff]|https?://(?!maps\\.google)")
_PHONE_NUMBER = re.compile(r"\+\d[\d\s()‑-]{7}")
_LEAST_REPEATS = 3


@dataclass(slots=True)
class Entry:
    """A timestamp and all that follows it, up to the next one."""

    timestamp: str
    speaker: str  # or "" for a notice, such as that someone joined
    body: str
    from_iphone: bool
    first_character: str  # of its line. On an iPhone, a direction mark there means an attachment.


def visible(text: str) -> str:
    """Returns `text` without direction marks, and with single spaces."""
    return " ".join((text if text.isascii() else _INVISIBLE.sub("", text)).split())


class Notes:
    """Recognises the app's notes in one export, having seen how its entries word and mark them."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        messages = [each for each in entries if each.speaker]
        leading = Counter(each.first_character for each in entries) + Counter(entries[0].body[:1])
        self._mark = _RLM if leading[_RLM] > leading[_LRM] else _LRM  # the direction of the phone's language
        self._marked = Counter(each.body.strip() for each in messages if self._is_marked(each))
        self._typists = {each.speaker for each in messages if not self._is_marked(each)}

        first_lines = [each.body.partition("\n")[0] for each in messages]
        closed = [visible(line) for line in first_lines if ">" in line or ")" in line]
        self._no_media = _repeated_wording(filter(_BRACKETED.fullmatch, closed), _NO_MEDIA)
        self._edited = _repeated_wording((_appended(each.body.rstrip()) for each in messages), _EDITED)
        self._attached = {*_ATTACHED} | {
            found["note"]
            for line in first_lines
            if ")" in line
            and (found := _ATTACHMENT.fullmatch(visible(line)))
            and (
                _MEDIA_FILE.fullmatch(found["stem"])
                or (line.startswith(_LRM) and _DOCUMENT.fullmatch(found["name"]))
            )
        }

    @cached_property
    def prove_export(self) -> bool:
        """Whether the file has a note that only WhatsApp writes."""
        first = self._entries[0].body.partition("\n")[0]
        return bool(
            (len(first) > 100 and "WhatsApp" in first and re.search("end.to.end|[Ee]nde-zu|extremo", first))
            or any(map(self._has_attachment, self._entries))
            or any(_NO_MEDIA.match(each.body) or _MEDIA_FILE.match(each.body) for each in self._entries)
        )

    def is_notice(self, entry: Entry) -> bool:
        """Returns whether an `entry` without a speaker is surely the app's, and not from a diary or a log."""
        line = entry.body.partition("\n")[0]
        return bool(
            self.prove_export
            or entry is self._entries[0]
            or line.startswith(self._mark)
            or QUOTE.search(line)
            or _PHONE_NUMBER.search(line)
            or self._opens_with_name(visible(line))
        )

    def split(self, entry: Entry) -> tuple[str, str]:
        """Returns what was typed in `entry`, and any part that is only probably a note.

        What is certainly a note is in neither.
        """
        body, doubtful = entry.body.strip(), ""
        if appended := _appended(body):
            before = body[: body.rindex("<")]
            is_sure = _EDITED.fullmatch(appended) or before.endswith(self._mark)
            if is_sure or appended == self._edited:
                body, doubtful = before.rstrip(self._mark + " "), "" if is_sure else appended
        if "\n" in body and (poll := _poll(body)):
            return poll, doubtful
        if self._has_attachment(entry) and self._mark in body:
            typed, note = self._split_attachment(body)
        else:
            typed, note = self._split_first_line(entry, body)
        return typed, f"{note} {doubtful}".strip()

    def _has_attachment(self, entry: Entry) -> bool:
        # Old exports have the mark inside the note's brackets instead.
        return entry.from_iphone and (entry.first_character == self._mark or "<" + self._mark in entry.body)

    def _is_marked(self, entry: Entry) -> bool:
        return entry.from_iphone and entry.body.lstrip().startswith(self._mark)

    def _opens_with_name(self, line: str) -> bool:
        words = line.split(" ", 6)
        return any(" ".join(words[:count]) in self._typists for count in range(1, len(words)))

    def _split_attachment(self, body: str) -> tuple[str, str]:
        """Like `split`, for an iPhone's attachment: a caption or a document's name, then a note."""
        before, _, after = body.rpartition(self._mark)
        note, _, below = after.partition("\n")
        caption, has_pages = _PAGES.subn("", before.rstrip(self._mark + " <"))
        if caption.startswith(self._mark + "<"):  # the note has a second mark inside it
            return below, ""
        name = visible(caption)
        if name and note.endswith(f"-{name}>"):
            return below, ""
        if has_pages or _DOCUMENT.fullmatch(caption):
            return below, name if estimate_words(name) > 4 else ""
        return f"{caption}\n{below}", ""

    def _split_first_line(self, entry: Entry, body: str) -> tuple[str, str]:
        line, _, below = body.partition("\n")
        shown = visible(line)
        if _KNOWN.fullmatch(shown):
            return below, ""
        if shown and shown == self._no_media:
            return below, shown
        if shown.endswith(")") and (file := _ATTACHMENT.fullmatch(shown)) and file["note"] in self._attached:
            title, _, caption = below.partition("\n")
            return caption if visible(title) in (file["name"], file["stem"]) else below, ""
        if not self._is_marked(entry):
            return body, ""
        if self._is_sure_note(entry, line):
            return below, ""
        # Pasted text may start with a mark too, and right-to-left text often does when it is dictated.
        if _SIGN_OF_TYPING.search(body) or "," in body or (self._mark == _RLM and not shown.endswith(".")):
            return body, ""
        return "", "" if self._marked[body] > 1 and self._mark == _LRM else shown

    def _is_sure_note(self, entry: Entry, line: str) -> bool:
        """Whether a first line that starts with the mark has a second sign of being the app's."""
        first = self._entries[0]
        is_from_group = entry.speaker == first.speaker and len(self._typists) > 1
        return (
            (entry is first and (len(line) > 100 or line.endswith(".")))  # the notice about encryption
            or (is_from_group and entry.speaker not in self._typists)
            or "://maps.google." in line
            or bool(_BRACKETED_FILE.fullmatch(visible(line)))
            or (
                (visible(line).startswith(entry.speaker + " ") or self._mark in line.lstrip(self._mark))
                and not _SIGN_OF_TYPING.search(line)
                and (self._mark == _LRM or line.endswith("."))
            )
        )


def _appended(body: str) -> str:
    """The words in angle brackets that follow a message's text, if any do."""
    if not body.endswith(">") or (start := body.rfind("<")) <= 0:
        return ""
    follows_space = body[:start].rstrip(_LRM + _RLM).endswith(" ")
    return visible(body[start:]) if follows_space and _BRACKETED.fullmatch(body, start) else ""


def _repeated_wording(candidates: Iterable[str], known: re.Pattern[str]) -> str | None:
    """Guesses a note's wording: the commonest candidate, if it recurs and none matches `known`."""
    counts = Counter(each for each in candidates if estimate_words(each) > 1)
    if not counts or any(map(known.fullmatch, counts)):
        return None
    wording, count = counts.most_common(1)[0]
    return wording if count >= _LEAST_REPEATS else None


def _poll(body: str) -> str | None:
    """The question and options of a poll: "POLL:", a question, and lines like "OPTION: Yes (2 votes)"."""
    heading, *lines = body.split("\n")
    heading = visible(heading)
    if not heading.endswith(":") or heading != heading.upper() or len(heading) > 20:
        return None
    options: list[re.Match[str]] = []
    while lines and (option := _POLL_OPTION.fullmatch(lines[-1])) and option[1] == option[1].upper():
        options.append(option)
        lines.pop()
    if not lines or len(options) < 2 or len({option[1] for option in options}) > 1:
        return None
    return "\n".join([*lines, *(option[2] for option in reversed(options))])
