"""Finds the `<span>` tags in Markdown, which are removed before tracking so that marks do not sway it."""

import re

SPAN_TAG = re.compile(r"</?span\b[^<>\r\n]*>")


def span_tags(markup: str, prose: str) -> list[tuple[int, int]]:
    """Returns the range of each span tag in `markup`, except those that are quoted in code.

    `prose` is the markup with its syntax blanked. A tag counts only if it is blank there.
    """
    return [tag.span() for tag in SPAN_TAG.finditer(markup) if prose[tag.start() : tag.end()].isspace()]
