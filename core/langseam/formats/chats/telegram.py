"""Telegram Desktop's exports, as JSON or as HTML, of one chat or of a whole account."""

import json
from collections.abc import Iterator
from typing import Any

from lxml import etree

from langseam.formats import plain
from langseam.formats.chats.messages import Message, source_of
from langseam.formats.errors import Unreadable
from langseam.formats.source import Source


def read(content: bytes, encoding: str | None) -> Source:
    file = plain.read(content, encoding)
    if file.text.lstrip().startswith("<"):
        return source_of(_from_page(file.text), encoding=file.encoding)
    try:
        return source_of(_from_json(json.loads(file.text)), encoding=file.encoding)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"this Telegram export is damaged ({error})") from error
    except (KeyError, TypeError, AttributeError) as error:
        raise Unreadable("it is not a Telegram export, which holds a list of messages") from error


def _from_json(export: dict[str, Any]) -> Iterator[Message]:
    lists = [export[key]["list"] for key in ("chats", "left_chats") if key in export]
    for chat in [chat for each in lists for chat in each] if lists else [export]:
        yield Message("", "", "", opens_chat=True)
        for message in chat["messages"]:
            if message.get("type", "message") == "message":
                # A text with links or bold words is a list of its pieces.
                pieces = [text] if isinstance(text := message.get("text", ""), str) else text
                text = "".join([piece if isinstance(piece, str) else piece["text"] for piece in pieces])
                speaker = message.get("from") or message.get("from_id") or ""
                yield Message(str(message.get("date", "")), str(speaker), text)


def _from_page(markup: str) -> Iterator[Message]:
    root = etree.fromstring(
        markup.encode(errors="replace"), etree.HTMLParser(encoding="utf-8", huge_tree=True)
    )
    speaker = ""
    for message in () if root is None else root.iter("div"):
        if not message.get("class", "").startswith("message default"):
            continue
        # The first of each is the message's own, and any later one is of what it forwards.
        found = {each.get("class", ""): each for each in reversed([*message.iter("div")])}
        name, text = message.find("div[@class='body']/div[@class='from_name']"), found.get("text")
        speaker = speaker if name is None else (name.text or "").strip()  # a run of messages names it once
        time = next((each.get("title", "") for kind, each in found.items() if "date" in kind.split()), "")
        if text is not None:
            for line_end in text.iter("br"):
                line_end.text = "\n"
            yield Message(time, speaker, "".join(map(str, text.itertext())))
