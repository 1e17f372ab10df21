"""Telegram Desktop's exports, as JSON or as HTML, of one chat or of a whole account."""

import json
from collections.abc import Iterator
from typing import Any

from lxml import etree

from langseam.formats import plain
from langseam.formats.corpora.chats.messages import Message, source_of
from langseam.formats.errors import Unreadable
from langseam.formats.omissions import OmissionCounter
from langseam.formats.source import Source

_CHAT_LISTS = ("chats", "left_chats")
_HEADINGS = {"poll": "question", "todo_list": "title"}  # the key of each one's heading. Both have "answers".
_READ_KEYS = {"text", "text_entities", *_HEADINGS}
_PROSE_KEYS = {"text", "caption", "bio", "description", "game_description", "gift_text"}

_READ_CLASSES = {"text", "question", "answer"}
# Names, dates, reactions, and the app's descriptions of attachments.
_APP_CLASSES = {"from_name", "details", "userpic_wrap", "media", "reactions", "video_duration", "gif_play"}


def read(content: bytes, encoding: str | None) -> Source:
    """Reads the export in `content`, with a part for each message. `encoding` overrides detection."""
    file, left_out = plain.read(content, encoding), OmissionCounter()
    if file.text.lstrip().startswith("<"):
        return source_of(_from_page(file.text, left_out), left_out, encoding=file.encoding)
    try:
        return source_of(_from_json(json.loads(file.text), left_out), left_out, encoding=file.encoding)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"this Telegram export is damaged ({error})") from error
    except (KeyError, TypeError, AttributeError) as error:
        raise Unreadable("it is not a Telegram export, which holds a list of messages") from error


def _from_json(export: dict[str, Any], left_out: OmissionCounter) -> Iterator[Message]:
    lists = [export[key]["list"] for key in _CHAT_LISTS if key in export]
    for key in export:
        if key not in (*_CHAT_LISTS, "messages"):
            _count_prose(export[key], key, f'"{key}"', left_out)
    for chat in [chat for each in lists for chat in each] if lists else [export]:
        yield Message("", "", "", opens_chat=True)
        for message in chat["messages"]:
            if message.get("type") == "service":
                _count_prose({**message, "text_entities": None}, "", "service messages", left_out)
                continue
            for key, value in message.items():
                if key not in _READ_KEYS and (key in _PROSE_KEYS or isinstance(value, dict | list)):
                    _count_prose(value, key, f'"{key}"', left_out)
            speaker = message.get("from") or message.get("from_id") or ""
            yield Message(
                str(message.get("date", "")), str(speaker), "\n".join(map(_join_pieces, _texts(message)))
            )


def _texts(message: dict[str, Any]) -> Iterator[Any]:
    for key, heading in _HEADINGS.items():
        if key in message:
            yield message[key][heading]
            yield from (answer["text"] for answer in message[key]["answers"])
    yield message.get("text", "")


def _join_pieces(text: Any) -> str:
    """Returns a text as one string. One with links or bold words is stored as a list of pieces."""
    if isinstance(text, str):
        return text
    return "".join([piece if isinstance(piece, str) else piece["text"] for piece in text])


def _count_prose(value: Any, key: str, place: str, left_out: OmissionCounter) -> None:
    """Counts as left out whatever people wrote anywhere within `value`, which is found under `key`."""
    if isinstance(value, dict):
        for inner_key, inner in value.items():
            _count_prose(inner, inner_key, place, left_out)
    elif isinstance(value, list):
        for inner in value:
            _count_prose(inner, key, place, left_out)
    elif isinstance(value, str) and key in _PROSE_KEYS:
        left_out.add_readable_as("text", value, place)


def _from_page(markup: str, left_out: OmissionCounter) -> Iterator[Message]:
    root = etree.fromstring(
        markup.encode(errors="replace"), etree.HTMLParser(encoding="utf-8", huge_tree=True)
    )
    speaker = ""
    for message in () if root is None else root.iter("div"):
        if not message.get("class", "").startswith("message default"):
            continue
        name = message.find("div[@class='body']/div[@class='from_name']")
        speaker = speaker if name is None else (name.text or "").strip()  # a run of messages names it once
        # The first date is the message's own, and any later one is of what it forwards.
        time = next((each.get("title", "") for each in message.iter("div") if "date" in _classes(each)), "")
        yield Message(time, speaker, "\n".join(_page_texts(message, left_out)))


def _page_texts(message: etree._Element, left_out: OmissionCounter) -> Iterator[str]:
    """The text, caption or poll of a message."""
    pending = [message]
    while pending:
        element = pending.pop()
        classes = _classes(element)
        if classes & _READ_CLASSES:
            for inner in element.iter("br", "span"):
                if inner.tag == "br" or "details" in _classes(inner):  # the latter counts an answer's votes
                    inner.text = "\n" if inner.tag == "br" else ""
            text = "".join(map(str, element.itertext())).strip()
            yield text.removeprefix("- ") if "answer" in classes else text
        elif not classes & _APP_CLASSES:
            for unread in filter(None, [element.text, *(child.tail for child in element)]):
                if not unread.isspace():
                    left_out.add_readable_as("html", unread, "buttons and other additions to messages")
            pending += reversed(element.findall("*"))


def _classes(element: etree._Element) -> set[str]:
    return set(element.get("class", "").split())
