"""Writes and reads the compressed files of lines that make up the output."""

import lzma
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

_MOST_WORDS = 60_000


def write_lines(path: Path, lines: Iterable[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(lzma.compress("".join(line + "\n" for line in lines).encode()))


def read_lines(path: Path) -> list[str]:
    """Returns the lines of the file at `path`, or none if there is no such file."""
    return lzma.decompress(path.read_bytes()).decode().split("\n")[:-1] if path.exists() else []


def commonest(counts: Counter[str]) -> list[tuple[str, int]]:
    """Returns the words that a word list keeps, with their counts."""
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:_MOST_WORDS]


def write_counts(path: Path, counts: Counter[str]) -> None:
    write_lines(path, (f"{word}\t{count}" for word, count in commonest(counts)))


def read_counts(path: Path) -> Counter[str]:
    return Counter({word: int(count) for word, count in (line.split("\t") for line in read_lines(path))})
