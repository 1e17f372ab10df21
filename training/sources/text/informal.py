"""Gathers posts and comments, each source with a cap of its own."""

from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import regex

from ..clones import Clones
from ..output import read_counts, write_counts, write_lines
from .cleaning import NOISE, clean_posts, take
from .languages import TABLES, main_script
from .steps import WORD, Part, all_rows, extract

_TEXT_CAP = 600_000  # bytes a file
_MOST_FOREIGN = 0.3  # the share of a line's words


@cache
def common_words(out: Path, language: str) -> set[str]:
    """Returns frequent words that are too long to be look-alikes by chance, and some function words."""
    frequent = read_counts(out / "subtitles" / f"{language}.tsv.xz").most_common(8_000)
    return {word for word, _ in frequent if len(word) >= 5} | set(TABLES["function_words"][language].split())


def _foreign_share(line: str, foreign: set[str]) -> float:
    words = regex.findall(r"[\w']+", NOISE.sub(" ", line).lower())
    return sum(word in foreign for word in words) / max(1, len(words))


def write_posts(folder: Path, tag: str, lines: list[str]) -> None:
    script = tag.partition("-")[2] or main_script(" ".join(lines[::10]))
    write_lines(folder / f"{tag}.txt.xz", take(clean_posts(lines, script), _TEXT_CAP))


def gather_posts(clones: Clones, source: str, parts: list[Part], out: Path) -> None:
    """Writes one source of the manifest's `posts` to `out`, which must hold the word lists already."""
    by_tag = defaultdict(list)
    for part in parts:
        foreign = {word for language in part.get("mixed_with", []) for word in common_words(out, language)}
        for tag, lines in extract(clones, part):
            by_tag[tag] += [line for line in lines if _foreign_share(line, foreign) <= _MOST_FOREIGN]
    for tag, lines in by_tag.items():
        write_posts(out / source, tag, lines)


def gather_translated_words(clones: Clones, source: str, part: Part, out: Path) -> None:
    """Counts the words of mixed translations that their English originals lack, and writes them to `out`."""
    counts: Counter[str] = Counter()
    for english, mixed in all_rows(clones, part):
        shared = set(WORD.findall(english.lower())) - set(part["look_alikes"].split())
        words = (word for word in WORD.findall(mixed.lower()) if len(word) > 1 and word not in shared)
        counts.update(word for word in words if word not in common_words(out, "en"))
    write_counts(out / source / f"{part['label']}.tsv.xz", counts)
