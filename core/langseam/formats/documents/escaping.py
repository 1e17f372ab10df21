"""Users' text inside HTML and XML."""

import re

_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def escape(text: str) -> str:
    """Text that stays text, and keeps its length when parsed: what XML forbids is replaced one for one."""
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return _FORBIDDEN.sub(_stand_in, text)


def _stand_in(found: re.Match[str]) -> str:
    return " " if found[0].isspace() else "\ufffd"
