"""Reads word lists. Each reader yields a language label and its words' counts, on the source's own scale."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator

import regex

from ..clones import Clones
from .cleaning import WHOLE_WORD, count_words
from .steps import WORD, Part, all_rows, extract

Lists = Iterator[tuple[str, Counter[str]]]


def _counted(clones: Clones, part: Part) -> Lists:
    """Reads rows of a word and its count."""
    for label, rows in extract(clones, part):
        counts: Counter[str] = Counter()
        for word, count in (row.split("\t") for row in rows):
            counts[word] += int(count)
        yield label, counts


def _text(clones: Clones, part: Part) -> Lists:
    """Counts the words of running text."""
    return ((label, count_words(lines, label)) for label, lines in extract(clones, part))


def _ranked(clones: Clones, part: Part) -> Lists:
    """Reads words in order of frequency, and gives each the count that Zipf's law gives its rank."""
    for label, lines in extract(clones, part):
        words = [word for word in dict.fromkeys(lines) if WHOLE_WORD.fullmatch(word) and word == word.lower()]
        yield label, Counter({word: 10**6 // (rank + 2) for rank, word in enumerate(words[:30_000], 1)})


def _unilex(clones: Clones, part: Part) -> Lists:
    """Turns frequencies back into counts, less those of the UDHR if the crawl took it in: it is test text."""
    udhr = dict(extract(clones, part["udhr"]))
    crawled = {label.replace("_", "-"): names for label, names in extract(clones, part["crawlers"])}
    for label, lines in extract(clones, part):
        total = int(regex.search(r"Corpus-Size: (\d+)", "\n".join(lines))[1])
        rows = (unicodedata.normalize("NFC", line).split("\t") for line in lines[1:] if "\t" in line)
        counts = Counter({row[0]: max(1, round(int(row[1]) * total / 1e9)) for row in rows})
        least = min(counts.values())
        for name in [f"roh_{label[3:]}"] if label.startswith("rm-") else crawled.get(label, []):
            text = unicodedata.normalize("NFC", " ".join(udhr.get(name, [])))
            is_unspaced = label in part["unspaced"]
            counts.subtract(
                {word: text.count(word) for word in counts} if is_unspaced else WORD.findall(text)
            )
        del counts["Sputnik"]  # the name of a site that was crawled for many languages
        yield label, Counter({word: count for word, count in counts.items() if count >= least})


def _spellings(clones: Clones, part: Part) -> Lists:
    """Shares out each native word's count over the spellings that annotators gave it."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for roman, word, votes in all_rows(clones, part):
        spellings[word][roman] += int(votes)
    native = sum(
        (counts for each in part["counts"] for _, counts in read_lists(clones, each)), Counter[str]()
    )
    counts: Counter[str] = Counter()
    for word, romans in spellings.items():
        for roman, votes in romans.items():
            counts[roman] += max(1, round(native[word] * votes / romans.total()))
    yield part["label"], counts


def read_lists(clones: Clones, part: Part) -> Lists:
    readers = {
        "counted": _counted,
        "text": _text,
        "ranked": _ranked,
        "unilex": _unilex,
        "spellings": _spellings,
    }
    return readers[part["reader"]](clones, part)
