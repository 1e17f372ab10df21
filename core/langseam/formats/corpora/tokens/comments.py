"""The comment lines of token files: their keys and values, and which of them hold text."""

import re
from collections.abc import Iterable, Sequence

from langseam.formats.omissions import OmissionCounter, count_words
from langseam.formats.registry import FIELDS, FILE

REASON = "only the tokens are read"

# A key before =, before a colon and a space, or before a number. Otherwise the comment has no key.
_COMMENT = re.compile(r"#+\s*(?:([^\s=]+(?: [^\s=]+)?)\s*=|([^\s=]+):\s|(\w+)\s(?=\S*\d))?(.*)", re.DOTALL)
_TEXT_KEY = re.compile("text|tra[dn]|gloss|note|comment|title")
_METADATA_KEY = re.compile(
    rf"new(?:doc|par)|id\b|sent_|speaker|author|global\.|meta::|source|licen[cs]e|format"
    rf"|(?:{'|'.join([FILE, *FIELDS])})$"
)


def key_and_value(comment: str) -> tuple[str, str]:
    """Splits a `comment` line into its key, in lower case, and its value. A mere remark has the key ""."""
    *keys, value = _COMMENT.findall(comment)[0]
    return "".join(keys).lower(), value.strip()


def count_left_out(
    comments: Iterable[tuple[str, str]], forms: Sequence[str], left_out: OmissionCounter
) -> None:
    """Adds the translations and remarks among a sentence's `comments` to `left_out`.

    `forms` are the sentence's tokens. A comment that only repeats them is not counted.
    """
    for key, value in comments:
        if _METADATA_KEY.match(key) or value in ("newdoc", "newpar"):
            continue
        if key and not _TEXT_KEY.match(key) and count_words(value) < 2:  # an id, a date or a class
            continue
        sentence, words = "".join(forms).replace(" ", ""), value.split()
        if "".join(words) == sentence:
            continue
        if key == "text":
            value = " ".join(word for word in words if word not in sentence)
        elif len(words) <= 2 * len(forms) and _in_order(forms, value):  # the sentence, with markup
            continue
        place = f'the comments "{key}"' if _TEXT_KEY.match(key) else "other comments"
        left_out.add_readable_as("text", value, place, REASON)


def _in_order(forms: Sequence[str], text: str) -> bool:
    position = 0
    return all((position := text.find(form, position) + 1) for form in forms)
