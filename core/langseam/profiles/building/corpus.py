"""Reads a training folder: `coverage.tsv`, `<source>/<tag>.txt.xz`, `<source>/<tag>.tsv.xz` and `names/`."""

import csv
import lzma
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from langseam.profiles.building import romanised
from langseam.profiles.building.counting import count_list, count_text
from langseam.profiles.building.profile_builder import Counted
from langseam.profiles.tags import ROMANISED_HINDI, ROMANISED_URDU
from langseam.text.alphabet import Alphabet

# With less text, a language is known from little but a Bible's word list, and cannot be tested.
_LEAST_TEXT = 10  # kB
_KEPT_FROM_LISTS = {"uz-Cyrl"}  # all the same, since users meet it often
_KEPT_BACK = 0.05  # the share of each text that is held out for testing
_MOST_KEPT_BACK = 100  # lines a source
DRAWN = "drawn"  # the source name for held-out lines that are sampled from a word list
_DRAWN_LINES, _DRAWN_WORDS = 50, 12
# Left out: each either claimed a bigger language's text, or lost a quarter of its own to that language.
_LOOKALIKES = {"abs", "ary", "arz", "bew", "cbk", "ie", "io", "jam", "lfn", "mui", "pcm"}
# Varieties whose text gives a language its informal words, and the most words that each source counts as.
_ALSO_READ = {"ar": ("arz", "ary"), ROMANISED_HINDI: (ROMANISED_URDU,), ROMANISED_URDU: (ROMANISED_HINDI,)}
_ALSO_READ_SIZE = 20_000
_WORDFREQ_CODES = {"tl": "fil", "hr": "sh", "bs": "sh", "sr-Latn": "sh"}
_WORDFREQ_WORDS, _WORDFREQ_SIZE = 240_000, 5_000_000
# Dictionary entries, made-up counts and a program's spellings say little of how often words are used.
_LARGEST_SIZE = {"gatitos": 2_000, "tesseract": 30_000, "romanised": 50_000, "dakshina": 50_000}
_LARGEST_SIZE |= {"latin-terms": 50_000, "tldr": 10_000}  # on subjects that most text is not about
_FLOORS = "cldr"  # this source gives each word's least frequency, in a million words
_INNER_WORD = re.compile(r"(?<=[^\W\d_] )[^\W\d_]")


class Entry(NamedTuple):
    """A language of the training folder, from its row in `coverage.tsv`."""

    tag: str
    name: str
    script: str
    capitals: float  # the share of the words in mid-sentence that are capitalised


class Material(NamedTuple):
    """The texts and word lists that the training folder has for one language."""

    texts: dict[str, list[str]]  # lines, by source
    lists: dict[str, dict[str, float]]  # words and their counts, by source
    kept_back: dict[str, list[str]]  # lines that are held out for testing, by source


def read_entries(folder: Path) -> list[Entry]:
    """Returns the languages of the training `folder` that get a profile."""
    with (folder / "coverage.tsv").open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [
            Entry(
                row["tag"],
                row["name"],
                "Hani" if row["script"] in ("Hans", "Hant", "Jpan") else row["script"],
                _capitalised_share(folder, row["tag"]),
            )
            for row in rows
            if int(row["text_kB"]) >= _LEAST_TEXT or row["tag"] in _KEPT_FROM_LISTS
            if row["tag"] not in _LOOKALIKES
        ]


def _read_lines(path: Path) -> list[str]:
    return lzma.decompress(path.read_bytes()).decode().rstrip("\n").split("\n")


def _read_list(path: Path) -> dict[str, float]:
    return {word: float(count) for word, count in (line.split("\t") for line in _read_lines(path))}


def read_floors(folder: Path, tag: str, alphabet: Alphabet) -> dict[str, float]:
    """Returns words that the language `tag` is sure to have, such as its months, with a least frequency."""
    path = folder / _FLOORS / f"{tag}.tsv.xz"
    counts = count_list(_read_list(path), alphabet) if path.exists() else {}
    return {word: count / 1e6 for word, count in counts.items()}


def _capitalised_share(folder: Path, tag: str) -> float:
    lines = [line for path in sorted(folder.glob(f"*/{tag}.txt.xz")) for line in _read_lines(path)[:500]]
    initials = _INNER_WORD.findall("\n".join(lines))
    return round(sum(map(str.isupper, initials)) / max(len(initials), len(lines), 1), 2)


def _draw_lines(counts: dict[str, float]) -> list[str]:
    """Samples lines of random words from a word list, and subtracts them from its `counts`.

    They are the test text for a language that has too little running text to hold any out.
    """
    words, weights = [*counts], np.array([*counts.values()])
    drawn = np.random.RandomState(0).choice(
        len(words), (_DRAWN_LINES, _DRAWN_WORDS), p=weights / weights.sum()
    )
    for index in drawn.ravel().tolist():
        counts[words[index]] = max(counts[words[index]] - 1, 0)
    return [" ".join(words[index] for index in line) for line in drawn.tolist()]


def _split(path: Path) -> tuple[list[str], list[str]]:
    """Returns the lines of a text that are held out, and the lines to train on."""
    lines = _read_lines(path)
    kept = 0 if path.parent.name == "gatitos" else min(int(_KEPT_BACK * len(lines)), _MOST_KEPT_BACK)
    return lines[:kept], lines[kept:]


def read_kept_back(folder: Path, tag: str) -> dict[str, list[str]]:
    """Returns the lines of running text in `folder` that are held out for the language `tag`, by source."""
    return {path.parent.name: _split(path)[0] for path in sorted(folder.glob(f"*/{tag}.txt.xz"))}


def read_material(folder: Path, tag: str) -> Material:
    """Reads the texts and word lists in `folder` for the language `tag`, and holds out test lines."""
    texts, kept = {}, {}
    for path in sorted(folder.glob(f"*/{tag}.txt.xz")):
        kept[path.parent.name], texts[path.parent.name] = _split(path)
    lists = {
        path.parent.name: _read_list(path)
        for path in sorted(folder.glob(f"*/{tag}.tsv.xz"))
        if path.parent.name != _FLOORS
    }
    if sum(map(len, kept.values())) < 20 and lists:
        kept[DRAWN] = _draw_lines(max(lists.values(), key=len))
    return Material(texts, lists, kept)


def read_ranked(folder: Path, tag: str) -> list[str]:
    """Returns the words of the language `tag` with their capitals, commonest first, if `folder` has them."""
    path = folder / "names" / f"{tag}.ranked.xz"
    return _read_lines(path) if path.exists() else []


def read_name_lists(folder: Path) -> dict[str, list[str]]:
    """Returns the lists of names in `folder`, which are "people" and "places"."""
    return {
        path.name.partition(".")[0]: _read_lines(path) for path in sorted(folder.glob("names/*.names.xz"))
    }


def _count_sources(found: Material, alphabet: Alphabet) -> list[tuple[str, Counted]]:
    counted = [(name, count_text("\n".join(lines), alphabet)) for name, lines in found.texts.items()]
    counted += [(name, count_list(counts, alphabet)) for name, counts in found.lists.items()]
    return [
        (name, Counted(counts, min(sum(counts.values()), _LARGEST_SIZE.get(name, _WORDFREQ_SIZE))))
        for name, counts in counted
    ]


def _without_mixed_in(tag: str, counted: list[tuple[str, Counted]]) -> list[Counted]:
    """Removes the English and French words from social-media sources, which would count as the language's."""
    clean = [source.counts for name, source in counted if name in romanised.UNMIXED]
    unmixed: dict[str, float] = defaultdict(float)
    for counts in clean:
        total = len(clean) * sum(counts.values())
        for word, count in counts.items():
            unmixed[word] += count / total
    cleaned = []
    for name, source in counted:
        if name not in romanised.UNMIXED:
            owned = {word: romanised.own_share(tag, word, unmixed) for word in source.counts}
            kept = {word: count * owned[word] for word, count in source.counts.items() if owned[word] > 0.5}
            source = source._replace(counts=kept)
        cleaned.append(source)
    return cleaned


def read_sources(folder: Path, tag: str, alphabet: Alphabet) -> list[Counted]:
    """Returns the word counts of each source for the language `tag`, as cut by `alphabet`.

    The sources are those in `folder`, those of close varieties, and the wordfreq package's list if it has
    one.
    """
    import wordfreq

    counted = _count_sources(read_material(folder, tag), alphabet)
    for other in _ALSO_READ.get(tag, ()):
        for name, source in _count_sources(read_material(folder, other), alphabet):
            counted.append((name, source._replace(size=min(source.size, _ALSO_READ_SIZE))))
    result = _without_mixed_in(tag, counted) if tag in romanised.TAGS else [source for _, source in counted]
    if tag == "zh-Latn":
        result.append(
            Counted(count_list(romanised.pinyin_with_tones(), alphabet), _LARGEST_SIZE["romanised"])
        )
    if (code := _WORDFREQ_CODES.get(tag, tag)) in (available := wordfreq.available_languages()):
        bands = enumerate(wordfreq.read_cBpack(available[code]))
        listed = [(word, 10 ** (-band / 100)) for band, words in bands for word in words]
        result.append(Counted(count_list(dict(listed[:_WORDFREQ_WORDS]), alphabet), _WORDFREQ_SIZE))
    return result
