"""Finds Markdown's span tags, which the tracker is not given."""

import re

SPAN_TAG = re.compile(r"</?span\b[^<>\r\n]*>")


def span_tags(markup: str, prose: str) -> list[tuple[int, int]]:
    """The start and end of each span tag of `markup` that is blank in `prose`, and so is not quoted code."""
    return [tag.span() for tag in SPAN_TAG.finditer(markup) if prose[tag.start() : tag.end()].isspace()]
