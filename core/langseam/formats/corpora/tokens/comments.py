"""The comment lines of token files: their keys and values, and which hold text."""

import re
from collections.abc import Iterable, Sequence

from langseam.formats.metadata import MOST_FIELDS, MetadataBuilder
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
_NO_FIELDS = ("text", "sent_id", "speaker")  # the text and its parts have these
_PARAGRAPH = "newpar id"


def key_and_value(comment: str) -> tuple[str, str]:
    """Splits a `comment` line into its key, in lower case, and its value. A mere remark has the key ""."""
    *keys, value = _COMMENT.findall(comment)[0]
    return "".join(keys).lower(), value.strip()


class CommentFields:
    """Collects the sentences' comments, as fields to group by.

    A key that is only ever given where a document starts, as `newdoc id` is, holds for the whole document.
    """

    def __init__(self) -> None:
        self._sentences: list[tuple[int, bool, dict[str, str]]] = []
        self._is_of_sentence: dict[str, bool] = {}

    def add(self, start: int, comments: Iterable[tuple[str, str]], opens_document: bool) -> None:
        """Takes the keys and values of the `comments` on the sentence at the offset `start`."""
        known, values = self._is_of_sentence, {}
        for key, value in comments:
            if key and key not in _NO_FIELDS and (key in known or len(known) < MOST_FIELDS):
                known[key] = known.get(key) or not opens_document
                values[key] = value
        self._sentences.append((start, opens_document, values))

    def copy_to(self, metadata: MetadataBuilder) -> None:
        """Adds a row to `metadata` for each sentence."""
        of_document: dict[str, str] = {}
        paragraph: dict[str, str] = {}
        for start, opens_document, values in self._sentences:
            if opens_document:
                of_document = {key: value for key, value in values.items() if not self._is_of_sentence[key]}
            if opens_document or _PARAGRAPH in values:
                paragraph = {_PARAGRAPH: values[_PARAGRAPH]} if _PARAGRAPH in values else {}
            metadata.add(start, of_document | paragraph | values)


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
