"""Which stretches of a document need a mark, and with which tag. Every document's marker asks here."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from langseam.errors import SettingsError
from langseam.formats.exports.batches import stretches
from langseam.formats.parts import Declared, Mark
from langseam.formats.saved.realigning import matching_ranges, moved
from langseam.formats.source import Work
from langseam.profiles.names import core_language, resolve
from langseam.ranges import Ranges

LETTER = re.compile(r"[^\W\d_]")

_TAG = re.compile("[A-Za-z]{1,3}(?:-[A-Za-z0-9]{1,8})*")
_WORDING = re.compile(r"[¿¡]*[^\W_](?:.*[^\W_])?", re.DOTALL)
_STOP = re.compile(r"[ \xa0\u202f]?[!?]+|[.…。！？؟।۔]+")
_PAIRS = dict(zip("([“«「（", ")]”»」）", strict=True))


class Change(NamedTuple):
    start: int
    end: int
    language: str
    stretch: Mark  # the whole stretch in that language, of which this is a piece


class Wanted:
    """The languages of `work`, as tags for a file that now reads as `text` and declares `declared`."""

    def __init__(
        self, work: Work, text: str, declared: Declared, replace: bool, also_used: Iterable[str] = ()
    ) -> None:
        self.text, background = text, declared.background or ""
        detected = _named(work, text, stretches(work.corrected))
        sizes: Counter[str] = Counter()
        for start, end, language in detected:
            sizes[language] += end - start - text.count(" ", start, end)
        used = Counter(mark.language for mark in declared.marks).most_common()
        self.used = [tag for tag in (background, *dict(used), *also_used) if _TAG.fullmatch(tag)]
        self._tags = {language: self._regional(language) for language in sizes}
        self.main = ""
        for language, _ in sizes.most_common(1):
            # A page in a language that has no profile is detected as a neighbour of that language.
            if background in self.used and core_language(background) and not profiles_for(background):
                self._tags[language] = background
            self.main = self._tags[language]
        self.background = background if core_language(background) else self.main
        self.stretches = self._tagged(detected)
        over_marks = self.stretches if replace else self._tagged(_named(work, text, work.corrections))
        # A tag such as fr-CA, which no tracker gives, is marked even within the same language.
        self._exact = {tag for tag in work.corrections.tags if tag not in profiles_for(tag) and "-" in tag}
        self._choices = (self.stretches, over_marks)
        self._differing: dict[tuple[str, bool], tuple[list[Mark], list[int]]] = {}

    def _regional(self, language: str) -> str:
        return next((tag for tag in self.used if language in profiles_for(tag)), language)

    def _tagged(self, marks: list[Mark]) -> list[Mark]:
        return [Mark(start, end, self._tags.get(language, language)) for start, end, language in marks]

    def changes(self, start: int, end: int, language: str, kept: bool) -> list[Change]:
        """What must change in a range that now has `language`, which is `kept` if its author set it."""
        if (key := (language, kept)) not in self._differing:
            core = core_language(language)
            exact = self._exact - {language}
            others = [
                each
                for each in self._choices[kept]
                if core_language(each.language) != core or each.language in exact
            ]
            self._differing[key] = others, [each.end for each in others]
        differing, ends = self._differing[key]
        found, index = [], bisect_right(ends, start)
        while index < len(differing) and (stretch := differing[index]).start < end:
            first, last = max(start, stretch.start), min(end, stretch.end)
            if LETTER.search(self.text, first, last):
                found.append(Change(first, last, stretch.language, stretch))
            index += 1
        return found

    def trimmed(self, change: Change) -> tuple[int, int]:
        """From its first word to its last, with the punctuation that is its own."""
        text, found = self.text, _WORDING.search(self.text, change.start, change.end)
        assert found
        start, end = found.span()
        while end < change.end and unicodedata.category(text[end])[0] == "M":
            end += 1
        # A phrase that only ends another language's sentence does not own the full stop.
        before = text[max(change.stretch.start - 2, 0) : change.stretch.start + 1]
        if not re.match(r"[\w,] \w", before) and (stop := _STOP.match(text, end, change.end)):
            end = stop.end()
        for opening, closing in _PAIRS.items():
            excess = text.count(opening, start, end) - text.count(closing, start, end)
            if excess > 0:
                end = max(end, text.find(closing, end, change.end) + 1)
            elif excess < 0 and (found_at := text.rfind(opening, change.start, start)) >= 0:
                start = found_at
        return start, end


@lru_cache(maxsize=256)
def profiles_for(tag: str) -> tuple[str, ...]:
    try:
        return resolve([tag])
    except SettingsError:
        return ()


def _named(work: Work, text: str, ranges: Iterable[tuple[int, int, str]]) -> list[Mark]:
    named = [Mark(*each) for each in ranges if _TAG.fullmatch(each[2]) and core_language(each[2])]
    return as_now_read(named, work, text)


def as_now_read(marks: list[Mark], work: Work, text: str) -> list[Mark]:
    """Saved work may hold the text as an earlier release read it. Then only the parts that agree count."""
    old = work.source.text
    if work.source.editable or text == old:
        return marks
    return [Mark(*each) for each in moved(Ranges.of(marks), matching_ranges(old, text))]
