"""Gathers word lists for what the other sources cover thinly: the manifest's `supplements`, and CLDR."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..clones import Clones
from ..output import write_counts
from .cleaning import clean_counts, count_words
from .languages import letters_in
from .steps import Part
from .word_lists import read_lists

# Uses in a million words. The builder takes them as the least frequency of each word.
_OWN_NAME, _CALENDAR, _UNIT = 100, 30, 3
_CLDR_TAGS = {"tl": "fil"}


def gather(clones: Clones, source: str, parts: list[Part], scripts: dict[str, str], out: Path) -> None:
    """Writes one source of the manifest's `supplements` to `out`. `scripts` gives each tag's script."""
    by_tag: dict[str, Counter[str]] = defaultdict(Counter)
    for part in parts:
        for tag, counts in read_lists(clones, part):
            by_tag[tag].update(counts)
    for tag, counts in by_tag.items():
        kept = clean_counts(+counts, tag, scripts[tag], counts, set())
        write_counts(out / source / f"{tag}.tsv.xz", kept)


def _calendar_names(locale: Any) -> Iterator[str]:
    for names in (locale.months, locale.days):
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated", "short"):
                yield from names[context].get(width, {}).values()


def _unit_names(locale: Any) -> Iterator[str]:
    for unit, widths in locale._data["unit_patterns"].items():
        if unit.startswith(("duration", "length", "mass", "volume")):
            yield from widths.get("long", {}).values()


def gather_cldr(scripts: dict[str, str], out: Path) -> None:
    """Writes each language's own name, months, weekdays and units to `out`. `scripts` is by tag."""
    from babel import Locale, localedata

    for tag, script in scripts.items():
        if not localedata.exists(code := _CLDR_TAGS.get(tag, tag).replace("-", "_")):
            continue
        locale, root = Locale.parse(code), Locale("root")
        counts = Counter(dict.fromkeys(count_words([locale.language_name or ""], tag), _OWN_NAME))
        for names, count in ((_calendar_names, _CALENDAR), (_unit_names, _UNIT)):
            translated = {*names(locale)} - {*names(root)}  # a locale inherits what it lacks
            counts |= Counter(dict.fromkeys(count_words([*translated], tag), count))
        if kept := Counter({word: count for word, count in counts.items() if letters_in(script, word)}):
            write_counts(out / "cldr" / f"{tag}.tsv.xz", kept)
