"""Gathers standard prose and word lists. A language's sources are cleaned together, and share one cap."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from ..clones import Clones
from ..output import commonest, write_counts, write_lines
from .cleaning import clean_counts, clean_prose, count_words, letters_of, lower, shuffled, size, take
from .languages import TABLES, Languages
from .steps import Part, all_lines, extract
from .word_lists import read_lists

_TEXT_CAP = 1_200_000  # bytes a language, over all its sources
_READ_CAP = 3_000_000  # bytes considered, for each source and language
_LEAST_TEXT, _LEAST_WORDS = 20_000, 3_000  # a language needs one or the other
_LEAST_SPEAKERS = 500_000  # for a language with no text and no two-letter code

Texts = dict[str, list[str]]  # one language's lines, by source
Lists = dict[str, Counter[str]]  # one language's word counts, by source


def gather(clones: Clones, manifest: dict[str, Any], languages: Languages, out: Path) -> None:
    """Writes the manifest's `prose` and `lists` to the folder `out`."""
    held_out = all_lines(clones, *manifest["held_out"])
    texts = _read_texts(clones, manifest["prose"], languages, {*map(letters_of, held_out)})
    lists = _read_lists(clones, manifest["lists"], languages, texts)
    for tag in sorted({*texts, *lists}):
        _write(out, tag, languages.scripts[tag], texts.get(tag, {}), lists[tag])


def _read_texts(
    clones: Clones, sources: dict[str, list[Part]], languages: Languages, held_out: set[str]
) -> dict[str, Texts]:
    texts: dict[str, Texts] = defaultdict(dict)
    seen: dict[str, set[str]] = defaultdict(set)
    for source, parts in sources.items():
        by_label, by_tag = defaultdict(set), defaultdict(set)
        for label, lines in (each for part in parts for each in extract(clones, part)):
            by_label[languages.parse(label)].update(lines)
        for (language, script), lines in by_label.items():
            if language:
                by_tag[languages.tag(language, script, shuffled(lines))] |= lines
        for tag, lines in by_tag.items():
            considered = take(shuffled(lines), _READ_CAP)
            kept = [*clean_prose(considered, tag, languages.scripts[tag], seen[tag], held_out)]
            if size(kept) >= 2_000:
                texts[tag][source] = kept
    return dict(texts)


def _read_lists(
    clones: Clones, sources: dict[str, list[Part]], languages: Languages, texts: dict[str, Texts]
) -> dict[str, Lists]:
    def joined(tag: str) -> list[str]:
        return [line for lines in texts.get(tag, {}).values() for line in lines]

    def foreign_letters(tag: str, part: Part, counts: Counter[str]) -> set[str]:
        """Returns the other form of Chinese's characters, or a noisy list's letters that the prose lacks."""
        if other := {"zh": "zh-Hant", "zh-Hant": "zh"}.get(tag):
            ours, theirs = Counter("".join(joined(tag))), Counter("".join(joined(other)))
            return {
                han
                for han in map(chr, range(0x3400, 0xA000))
                if not ours[han] or theirs[han] > 30 * ours[han]
            }
        if (
            part.get("is_noisy")
            and languages.scripts[tag] in ("Latn", "Cyrl")
            and size(joined(tag)) > 200_000
        ):
            return set(lower("".join(counts), tag)) - set(lower("".join(joined(tag)), tag) + "'’-")
        return set()

    lists: dict[str, Lists] = defaultdict(lambda: defaultdict(Counter))
    for source, part in ((source, part) for source, parts in sources.items() for part in parts):
        for label, counts in read_lists(clones, part):
            language, script = languages.parse(label)
            if not language or not counts:
                continue
            tag = languages.tag(language, script, [word for word, _ in counts.most_common(400)])
            if tag in texts or len(language) == 2 or languages.speakers(language) >= _LEAST_SPEAKERS:
                text = texts.get(tag, {})
                own = count_words(text.get("flores", []) + text.get("tatoeba", []) or joined(tag), tag)
                banned = foreign_letters(tag, part, counts)
                lists[tag][source].update(clean_counts(counts, tag, languages.scripts[tag], own, banned))
    return lists


def share_cap(sizes: dict[str, int]) -> dict[str, int]:
    """Returns each source's bytes of a language's cap. What a small source cannot use goes to the rest."""
    weights = {source: TABLES["shares"].get(source, 1) for source in sizes}
    left, budgets = _TEXT_CAP, {}
    for source in sorted(sizes, key=lambda source: sizes[source] / weights[source]):
        share = left * weights[source] / sum(weights[other] for other in sizes if other not in budgets)
        budgets[source] = min(sizes[source], int(share))
        left -= budgets[source]
    return budgets


def _write(out: Path, tag: str, script: str, texts: Texts, lists: Lists) -> None:
    """Writes one language's files, if it has enough. With few word lists, text over the cap becomes one."""
    needs_words = len(lists.keys() - {"tesseract"}) < 2 and script not in TABLES["unspaced_scripts"]
    kept = {}
    for source, budget in share_cap({source: size(lines) for source, lines in texts.items()}).items():
        kept[source] = take(texts[source], budget)
        rest = texts[source][len(kept[source]) :]
        if needs_words and size(rest) >= 100_000 and source not in ("flores", "gatitos"):
            counts = count_words(rest, tag)
            lists[source] = clean_counts(counts, tag, script, counts, set())
    lists = {source: counts for source, counts in lists.items() if len(counts) >= 500}
    words = {word for counts in lists.values() for word, _ in commonest(counts)}
    running = sum(size(lines) for source, lines in kept.items() if source != "gatitos")  # a dictionary
    if running >= _LEAST_TEXT or len(words) >= _LEAST_WORDS:
        for source, lines in kept.items():
            write_lines(out / source / f"{tag}.txt.xz", lines)
        for source, counts in lists.items():
            write_counts(out / source / f"{tag}.tsv.xz", counts)
