"""Tells a chat from plain text. A reader is imported only once a quick test suggests it."""

import re
from pkgutil import resolve_name

_TIME_NEAR_START = re.compile(r"[\r\n].{0,80}?\d(?:[:.]| ?h ?)\d\d")
_LABELLED = re.compile(r"[\r\n][^\r\n]{1,70}[:：]")


def kind_of_chat(head: str) -> str | None:
    """Returns the key in READERS for a text file that starts with `head`, or None if it is no chat."""
    start = "\n" + head.lstrip()[:4000]
    likely = {
        "whatsapp": _TIME_NEAR_START.search(start, 0, 1000),
        "dialogue": len(_LABELLED.findall(start)) >= 2,
    }
    kinds = (kind for kind, is_likely in likely.items() if is_likely)
    return next((kind for kind in kinds if resolve_name(f"{__package__}.{kind}:looks_like")(head)), None)
