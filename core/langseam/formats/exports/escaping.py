"""Escapes the user's text for HTML and XML."""

import re

# What XML 1.0 forbids: most control characters, lone surrogates and two noncharacters.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def escape(text: str) -> str:
    """Returns `text` escaped for use between tags.

    Each character that XML forbids is replaced by a space or U+FFFD, so the parsed text keeps its length.
    """
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return _FORBIDDEN.sub(_replacement, text)


def _replacement(found: re.Match[str]) -> str:
    return " " if found[0].isspace() else "\ufffd"
