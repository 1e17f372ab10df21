"""Decides which stretches of a document need a mark, and with which tag. Every document marker uses it."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from langseam.errors import SettingsError
from langseam.formats.exports.batches import span_ranges
from langseam.formats.parts import Declared, Mark
from langseam.formats.saved.realigning import matching_ranges, move_ranges
from langseam.formats.source import Work
from langseam.profiles.names import core_language, resolve
from langseam.profiles.tags import ANY_TAG
from langseam.ranges import Ranges, spans_as_ranges
from langseam.text.letters import LETTER

# From the first letter or digit to the last, with any opening "¿" or "¡".
_FIRST_TO_LAST_WORD = re.compile(r"[¿¡]*[^\W_](?:.*[^\W_])?", re.DOTALL)
# The punctuation that ends a sentence. French puts a space before "!" and "?".
_SENTENCE_STOP = re.compile(r"[ \xa0\u202f]?[!?]+|[.…。！？؟।۔]+")
_PAIRS = dict(zip("([“«「（", ")]”»」）", strict=True))


class Change(NamedTuple):
    """A range of the text that must be given the tag `language`."""

    start: int
    end: int
    language: str
    stretch: Mark  # the whole stretch in that language, of which this is a piece


class MarkPlan:
    """The marks that a document should have, given the languages that were found in it.

    A language is given the tag that the file already uses for it, such as fr-CA for French. `stretches` lists
    every markable stretch with its tag. `main_language` is the tag of the language with the most text, and
    `background` is the tag of unmarked text: the file's own, or else `main_language`.

    Args:
        work: The tracker's result, the user's corrections, and the ranges that must stay as they are.
        text: The text that the marker extracted from the file. The plan's offsets refer to it.
        declared: The marks and the overall language that the file already has.
        replace: Whether the tracker's result overrules the author's marks.
        also_used: Further tags of the file, such as a word processor's default languages.
    """

    def __init__(
        self, work: Work, text: str, declared: Declared, replace: bool, also_used: Iterable[str] = ()
    ) -> None:
        self.text, background = text, declared.background or ""
        detected = _markable(work, text, span_ranges(work.corrected))
        sizes: Counter[str] = Counter()
        for start, end, language in detected:
            sizes[language] += end - start - text.count(" ", start, end)
        used = Counter(mark.language for mark in declared.marks).most_common()
        self._file_tags = [tag for tag in (background, *dict(used), *also_used) if ANY_TAG.fullmatch(tag)]
        self._tags = {language: self._file_tag_for(language) for language in sizes}
        self.main_language = ""
        for language, _ in sizes.most_common(1):
            # A page in a language that has no profile is detected as a neighbour of that language.
            if background in self._file_tags and core_language(background) and not profiles_for(background):
                self._tags[language] = background
            self.main_language = self._tags[language]
        self.background = background if core_language(background) else self.main_language
        if work.withheld:
            detected = _markable(work, text, spans_as_ranges(work.corrected).inside(work.withheld, False))
        self.stretches = self._with_file_tags(detected)
        # Only the user's corrections overrule an author's mark, unless `replace`.
        self._overruling = (
            self.stretches if replace else self._with_file_tags(_markable(work, text, work.corrections))
        )
        # A tag such as fr-CA, which no tracker gives, is marked even within the same language.
        self._exact_tags = {
            tag for tag in work.corrections.tags if tag not in profiles_for(tag) and "-" in tag
        }
        self._differing: dict[tuple[str, bool], tuple[list[Mark], list[int]]] = {}

    def _file_tag_for(self, language: str) -> str:
        return next((tag for tag in self._file_tags if language in profiles_for(tag)), language)

    def _with_file_tags(self, marks: list[Mark]) -> list[Mark]:
        return [Mark(start, end, self._tags.get(language, language)) for start, end, language in marks]

    def changes(self, start: int, end: int, language: str, by_author: bool) -> list[Change]:
        """Returns the changes that a range of the text needs. Pieces without a letter need none.

        Args:
            start: The range's first offset.
            end: The offset after its last character.
            language: The tag that the range has now.
            by_author: Whether the author set that tag.
        """
        if (key := (language, by_author)) not in self._differing:
            core = core_language(language)
            exact = self._exact_tags - {language}
            others = [
                each
                for each in (self._overruling if by_author else self.stretches)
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

    def trim(self, change: Change) -> tuple[int, int]:
        """Returns the range of `change` from its first word to its last, with its own punctuation.

        That is the stop that ends its sentence, and the other half of any bracket or quotation mark in it.
        """
        text, found = self.text, _FIRST_TO_LAST_WORD.search(self.text, change.start, change.end)
        assert found
        start, end = found.span()
        while end < change.end and unicodedata.category(text[end])[0] == "M":
            end += 1
        # A phrase that only ends another language's sentence does not own the full stop.
        before = text[max(change.stretch.start - 2, 0) : change.stretch.start + 1]
        if not re.match(r"[\w,] \w", before) and (stop := _SENTENCE_STOP.match(text, end, change.end)):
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
    """Returns the tags of the profiles that `tag` stands for, or none if the language has no profile."""
    try:
        return resolve([tag])
    except SettingsError:
        return ()


def _markable(work: Work, text: str, ranges: Iterable[tuple[int, int, str]]) -> list[Mark]:
    """Returns the `ranges` whose tag is well formed and names a language, at their offsets in `text`."""
    named = [Mark(*each) for each in ranges if ANY_TAG.fullmatch(each[2]) and core_language(each[2])]
    return move_to_text(named, work, text)


def move_to_text(marks: list[Mark], work: Work, text: str) -> list[Mark]:
    """Moves `marks` from the text of `work` to `text`, keeping only their parts that lie in both texts.

    The texts rarely differ. Saved work may hold an earlier release's reading of the file. And in a malformed
    HTML table, the parse that finds positions for the marker can lose a space that the reader kept.
    """
    old = work.source.text
    if work.source.editable or text == old:
        return marks
    return [Mark(*each) for each in move_ranges(Ranges.of(marks), matching_ranges(old, text))]
