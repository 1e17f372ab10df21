"""Tells a chat from plain text. A reader is imported only once a quick test suggests it."""

import re
from pkgutil import resolve_name

_STAMPED = re.compile(r"\s*.{0,40}\d[:.h ]+\d\d")
_LABELLED = re.compile(r"[\r\n][^\r\n]{1,60}[:：]")


def kind_of_chat(head: str) -> str | None:
    """The key in READERS for a text file that starts with `head`, if it is a chat."""
    likely = {"whatsapp": _STAMPED.match(head), "dialogue": len(_LABELLED.findall("\n" + head[:4000])) >= 2}
    kinds = (kind for kind, is_likely in likely.items() if is_likely)
    return next((kind for kind in kinds if resolve_name(f"{__package__}.{kind}:looks_like")(head)), None)
