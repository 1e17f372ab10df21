"""Helps to choose the column, sheet or tier that holds the text, and to name the choices."""

import re
from collections.abc import Iterable

SAMPLE = 1000  # the rows that a choice rests on

_WORD = re.compile(r"(?<!\S)[^\w\s]{0,3}[^\W\d_]")
_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]{5}")


def word_count(text: str) -> int:
    return len(_WORD.findall(text, 0, 400)) + 3 * bool(_UNSPACED.search(text, 0, 400))


def is_prose(texts: Iterable[str]) -> bool:
    """Whether these are sentences, and not names, dates or codes."""
    counts = [word_count(text) for text in texts if text.strip()]
    return sum(count >= 3 for count in counts) >= 0.3 * len(counts) > 0


def key(name: str) -> str:
    return " ".join(name.split()).casefold()


def listed(names: Iterable[str]) -> str:
    shown = [f'"{name.strip()[:40]}"' for name in names]
    return ", ".join(shown[:30]) + (f" and {len(shown) - 30:,} more" if len(shown) > 30 else "")
