"""Reads an e-mail message, or a mailbox of them. Each message is a record: its subject, and then its body."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from email import message_from_bytes
from email.message import Message as Part
from email.policy import default
from email.utils import parseaddr, parsedate_to_datetime

from langseam.formats import plain
from langseam.formats.corpora.chats.messages import Message, source_of
from langseam.formats.corpora.text_column import quoted_list
from langseam.formats.documents.webpage.html_reader import Page
from langseam.formats.errors import Unreadable
from langseam.formats.omissions import OmissionCounter, count_words
from langseam.formats.source import Source

# The line before each message of a mailbox. The `mailbox` module reads only files on a disk, and also cuts a
# message at any line of its text that starts with "From ", so a header must follow here.
_ENVELOPE = re.compile(rb"^From [^\n]*\n(?=>?[!-9;-~]+:|>From )", re.MULTILINE)
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_USUAL_HEADERS = ("from", "to", "subject", "date", "content-type", "message-id", "received")
_TRANSFER = "Content-Transfer-Encoding"
_WORDLESS = ("application/pgp-signature", "application/pkcs7-signature", "application/x-pkcs7-signature")
_REPORTS = ("message/delivery-status", "message/disposition-notification", "message/feedback-report")
# Browsers refuse these charsets, so `plain.detect` does not know them.
_MAIL_ONLY_CODECS = {
    "utf-7": "utf-7",
    "unicode-1-1-utf-7": "utf-7",
    "iso-2022-kr": "iso2022_kr",
    "hz-gb-2312": "hz",
}
_LONGEST_HEADER = 2000  # characters: parsing one takes quadratic time


def read(content: bytes, encoding: str | None) -> Source:
    """Reads the message or the mailbox in `content`. `encoding` overrides the ones that its parts declare."""
    content = content.removeprefix(codecs.BOM_UTF8).lstrip()
    if b"\n" not in content:  # as old Macs wrote it
        content = content.replace(b"\r", b"\n")
    if content.startswith(b"From "):
        messages = [_ESCAPED_FROM.sub(rb"\1", each) for each in _ENVELOPE.split(content) if each]
    else:
        messages = [content]
    reader = _MailReader(encoding)
    source = source_of(map(reader.message, messages), reader.left_out, encoding=encoding)
    return replace(source, notes=tuple(reader.notes()))


class _MailReader:
    """Reads messages, and keeps count of what it cannot read in them. `encoding` is as for `read`."""

    def __init__(self, encoding: str | None) -> None:
        self.left_out = OmissionCounter()
        self._encoding = encoding
        self._count = 0
        self._attachments: list[str] = []
        self._misencoded: dict[str, None] = {}  # the numbers of the messages

    def message(self, content: bytes) -> Message:
        """Returns the next message, whose bytes are `content`. Its speaker is the sender's address."""
        self._count += 1
        mail = message_from_bytes(content)
        if self._count == 1 and not any(name in mail for name in _USUAL_HEADERS):
            raise Unreadable("it has no e-mail header, such as From or Subject: to track it, give --as text")
        time = self._header(mail, "date")
        with suppress(ValueError, OverflowError):
            time = parsedate_to_datetime(time).isoformat(" ")
        sender = self._header(mail, "from")
        text = "\n".join(self._message_texts(mail))
        return Message(time, parseaddr(sender)[1].lower() or sender, text, opens_chat=True)

    def notes(self) -> Iterator[str]:
        """Yields the messages for the user about attachments and about bytes that could not be decoded."""
        if self._attachments:
            names = quoted_list(dict.fromkeys(self._attachments))
            yield f"attachments are not read ({names}): save them, and open them themselves"
        if self._misencoded:
            where = f" of the messages {quoted_list(self._misencoded)}" if self._count > 1 else ""
            yield f"some bytes{where} are not valid in their encoding, and are read as \ufffd: choose another"

    def _header(self, mail: Part, name: str) -> str:
        """Returns a header as text. Old programs wrote other letters than ASCII's without encoding them."""
        raw = next((value for key, value in mail.raw_items() if key.lower() == name), "")
        text = " ".join(raw.split())
        if not text.isascii():
            content = text.encode("ascii", "surrogateescape")
            is_utf8 = "\ufffd" not in content.decode(errors="replace")
            text = self._decode(content, "utf-8" if is_utf8 else mail.get_content_charset(""))
        if "=?" in text and len(text) <= _LONGEST_HEADER:
            text = str(default.header_factory("subject", text))
        return text

    def _message_texts(self, mail: Part) -> Iterator[str]:
        return filter(None, [self._header(mail, "subject"), *self._body_texts(mail)])

    def _body_texts(self, part: Part) -> Iterator[str]:
        kind, inner = part.get_content_type(), part.get_payload() if part.is_multipart() else None
        if kind in (*_WORDLESS, *_REPORTS):
            return
        if isinstance(inner, list):
            parts = [each for each in inner if isinstance(each, Part)]
            if is_alternative := kind == "multipart/alternative":
                parts.sort(key=lambda each: each.get_content_type() != "text/plain")
            read = self._message_texts if kind.startswith("message/") else self._body_texts
            texts = ["\n".join(read(each)) for each in parts]
            yield from filter(None, [_fullest(texts)] if is_alternative else texts)
        elif kind in ("text/plain", "text/html") or kind.startswith("multipart/"):
            if part.get_content_disposition() == "attachment":
                self._attachments.append(part.get_filename() or kind)
            else:
                yield self._text(part).strip()
        else:
            self._attachments.append(part.get_filename() or kind)

    def _text(self, part: Part) -> str:
        if transfer := re.search(r"[\w-]+", str(part.get(_TRANSFER, ""))):
            part.replace_header(_TRANSFER, transfer[0])  # Python decodes nothing if even a space follows it
        content = part.get_payload(decode=True)
        assert isinstance(content, bytes)
        text = plain.LINE_END.sub("\n", self._decode(content, part.get_content_charset("")))
        if part.get_content_subtype() == "html":
            page = Page.parse(text, xml=False)
            for place, hidden in page.left_out_texts:
                self.left_out.add(hidden, place, "only what a message shows is read")
            return page.builder.text
        # With this setting (RFC 3676), a space at the end of a line only says that the line goes on.
        return text.replace(" \n", "") if str(part.get_param("delsp")).lower() == "yes" else text

    def _decode(self, content: bytes, charset: str) -> str:
        """Bad bytes are replaced and reported, so that one message does not make a mailbox unreadable."""
        if not charset.startswith(("utf-16", "utf-32")):
            content = content.replace(b"\0", b"")  # one would make a short text look binary
        try:
            declared = "" if "ascii" in charset else charset  # many programs claim ASCII for anything
            encoding = self._encoding or _MAIL_ONLY_CODECS.get(charset) or plain.detect(content, declared)
            text = content.decode(encoding, "replace")
        except LookupError as error:
            raise Unreadable(f"unknown encoding {self._encoding!r}") from error
        except Unreadable:
            self._attachments.append("binary data that is labelled as text")
            return ""
        if "\ufffd" in text:
            self._misencoded[str(self._count)] = None
        return text.removeprefix("\ufeff")


def _fullest(alternatives: list[str]) -> str:
    """Returns the first of a message's `alternatives`, the plainest, unless it is only a stub for another."""
    counts = [*map(count_words, alternatives)]
    return next(
        (text for text, count in zip(alternatives, counts, strict=True) if 2 * count >= max(counts)), ""
    )
