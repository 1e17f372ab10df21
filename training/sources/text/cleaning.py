"""Removes from lines and word lists what is not of their language, and cuts lines to a size."""

import html
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator

import regex

from .languages import TABLES, letters_in
from .steps import WORD

WHOLE_WORD = regex.compile(r"['’]?[\p{L}\p{M}][\p{L}\p{M}'’\-\u200c\u200d·]*")
NOISE = regex.compile(r"""(?ix)
      \S+@\S+\.\w+ | (?:https?|www\.)\S* | \S+\.(?:com|net|org|in|pk|bd|ly|me|de|br|id|co)\b\S*  # addresses
    | \brt\b(?=\s*@) | ^rt\b | [@\#]\s?\w+:? | /?\b[ru]/\w+  # handles and hashtags
    | \+?\d(?:[\s().\-]{0,2}\d){6,}  # telephone numbers
    | \[[A-Z]+\] | xxx\w+xxx | \|LBR\| | <[^>]*> | \\n  # placeholders
    | [\p{So}\p{Sk}\p{Cc}\p{Cn}\ufe0f\ufeff\u200b\u200e\u200f\u202a-\u202e]
""")
_INVISIBLE = regex.compile(r"[\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\u00ad\x00-\x08\x0e-\x1f\x7f]")
_WRONGLY_DECODED = regex.compile(r"[\ufffd\p{Co}]|Ã[\x80-\xbf]|â€")
_NOISE_LEFT = regex.compile(r"ðŸ|@|\w\.com")
_NOT_LETTERS = regex.compile(r"[^\p{L}\p{M}]+")
_ENGLISH = {group: set(words.split()) for group, words in TABLES["english"].items()}


def shuffled(lines: Iterable[str]) -> list[str]:
    """Returns `lines` in a pseudo-random order that does not depend on the order given."""
    return sorted(lines, key=lambda line: (zlib.crc32(line.encode()), line))


def size(lines: Iterable[str]) -> int:
    return sum(len(line.encode()) + 1 for line in lines)


def take(lines: list[str], budget: int) -> list[str]:
    """Returns the leading lines that fit in `budget` bytes."""
    for index, line in enumerate(lines):
        if (budget := budget - len(line.encode()) - 1) < 0:
            return lines[:index]
    return lines


def letters_of(line: str) -> str:
    """Returns what two lines share if one counts as a repeat of the other."""
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFC", line).lower())


def lower(text: str, tag: str) -> str:
    return (text.replace("I", "ı") if tag in ("tr", "az", "crh", "gag") else text).replace("İ", "i").lower()


def count_words(lines: list[str], tag: str) -> Counter[str]:
    return Counter(WORD.findall(lower(" ".join(lines), tag)))


def _is_english(line: str) -> bool:
    words = WORD.findall(line.lower())
    hits = [word for word in words if word in _ENGLISH["common"]]
    return len(set(hits) - _ENGLISH["shared"]) >= 2 and len(hits) >= 0.2 * len(words)


def clean_prose(lines: list[str], tag: str, script: str, seen: set[str], held_out: set[str]) -> Iterator[str]:
    """Yields the sound lines whose letters are in neither `seen` nor `held_out`, and adds them to `seen`."""
    checks_english = script == "Latn" and tag not in _ENGLISH["relatives"]
    for line in lines:
        line = unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", line).split()))
        key = letters_of(line)
        if not key or key in seen or key in held_out or _WRONGLY_DECODED.search(line):
            continue
        if letters_in(script, key) >= 0.7 * len(key) and not (checks_english and _is_english(line)):
            seen.add(key)
            yield line


def clean_posts(lines: list[str], script: str) -> list[str]:
    """Returns `lines` shuffled, without noise, repeats or lines in another script."""
    kept: dict[str, str] = {}
    for line in lines:
        line = unicodedata.normalize("NFC", " ".join(NOISE.sub(" ", html.unescape(line)).split()))
        line = regex.sub(r"(\D)\1{3,}", r"\1\1\1", line).lstrip(":,.;- ")
        letters = regex.sub(r"[\p{M}\p{Lm}]", "", key := letters_of(line))
        in_script = letters_in(script, letters) >= (0.98 if script == "Latn" else 0.7) * len(letters)
        is_sound = not (_WRONGLY_DECODED.search(line) or _NOISE_LEFT.search(line))
        if in_script and is_sound and len(letters) >= 2 and len(line) <= 600:
            kept.setdefault(key, line)
    return shuffled(kept.values())


def clean_counts(
    counts: Counter[str], tag: str, script: str, own: Counter[str], banned: set[str]
) -> Counter[str]:
    """Returns `counts` in lower case, without non-words, other scripts or words with `banned` letters.

    Common English words go too, unless they are frequent in `own`, the counts of the language's own text.
    """
    kept: Counter[str] = Counter()
    for word, count in counts.items():
        word = unicodedata.normalize("NFC", lower(word, tag))
        in_script = 2 * letters_in(script, word) >= len(word) and (
            script == "Latn" or not letters_in("Latn", word)
        )
        if in_script and WHOLE_WORD.fullmatch(word) and banned.isdisjoint(word):
            kept[word] += count
    if script == "Latn" and tag not in _ENGLISH["relatives"]:
        for word in _ENGLISH["common"]:
            if word in _ENGLISH["only"] or (own[word] < 10 and own.total() > 10_000):
                del kept[word]
    return kept
