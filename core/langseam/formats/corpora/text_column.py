"""Helps to choose the column, sheet or tier that holds the text, and to name the choices."""

import re
from collections.abc import Iterable

from langseam.text.unspaced import UNSPACED_PHRASE

SAMPLE_ROWS = 1000  # how many rows a choice is based on

_WORD = re.compile(r"(?<!\S)[^\w\s]{0,3}[^\W\d_]")


def estimate_words(text: str) -> int:
    """Estimates the words in the start of `text`. A run in a script without spaces adds three."""
    return len(_WORD.findall(text, 0, 400)) + 3 * bool(UNSPACED_PHRASE.search(text, 0, 400))


def is_prose(texts: Iterable[str]) -> bool:
    """Returns whether `texts` are sentences, and not names, dates or codes."""
    counts = [estimate_words(text) for text in texts if text.strip()]
    return sum(count >= 3 for count in counts) >= 0.3 * len(counts) > 0


def name_key(name: str) -> str:
    """Returns `name` in the form in which names are compared: case-folded, with single spaces."""
    return " ".join(name.split()).casefold()


def quoted_list(names: Iterable[str]) -> str:
    """Returns the first few `names`, quoted and with commas between, for a message."""
    shown = [f'"{name.strip()[:40]}"' for name in names]
    return ", ".join(shown[:30]) + (f" and {len(shown) - 30:,} more" if len(shown) > 30 else "")
