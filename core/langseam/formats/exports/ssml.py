"""Exports SSML 1.1, so that a speech synthesiser says each span in its own language."""

from collections.abc import Iterator

from langseam.formats.exports.batches import captioned_spans
from langseam.formats.exports.escaping import escape
from langseam.formats.source import Work
from langseam.result import NEUTRAL, UNKNOWN
from langseam.summary import character_shares


def render(work: Work) -> Iterator[bytes]:
    """Yields `work` as SSML, with its commonest language as the document's."""
    text, result = work.source.text, work.corrected
    main = next((tag for tag in character_shares(result) if tag not in (UNKNOWN, *NEUTRAL)), UNKNOWN)
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<speak version="1.1" xmlns="http://www.w3.org/2001/10/synthesis" xml:lang="{main}">'
    ).encode()
    for start, end, language, caption in captioned_spans(work):
        if caption:  # a mark is reported to the program that plays it, and is not spoken
            name = escape(caption).replace('"', "&quot;")
            yield f'<mark name="{name}"/>'.encode()
        # No voice speaks these, so the current one should carry on.
        fallback = ' onlangfailure="ignorelang"' if language in (UNKNOWN, *NEUTRAL) else ""
        stretch = escape(text[start:end]).replace("\r", "&#13;")
        yield f'<lang xml:lang="{language}"{fallback}>{stretch}</lang>'.encode()
    yield b"</speak>\n"
