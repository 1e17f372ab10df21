"""Decides the language marks of a CHAT utterance, within the rules of TalkBank's validator.

A precode, such as `[- spa]`, gives the language of a whole utterance, and `@s` that of a word. The rules are:

- E203: a word has at most one `@` suffix.
- E220: only some languages may have digits in a word.
- E255: an utterance whose words are all in one other language has a precode, not a mark on each word.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from langseam.formats.corpora.transcripts.utterances import (
    Utterance,
    Word,
    marked_languages,
    other_language,
    unmarkable_digits,
    words_within,
)
from langseam.formats.shared.patching import Edit
from langseam.result import AMBIGUOUS, MIXED, UNKNOWN

JOINERS = {MIXED: "+", AMBIGUOUS: "&"}  # as in @s:eng+spa and @s:eng&spa

_WITH_DIGITS = frozenset(["cym", "hak", "min", "nan", "tha", "vie", "yue", "zho"])  # mostly for tones
_ANY_MARK = re.compile(r"@s(?![a-z])(:?)")
_DIGIT = re.compile("[0-9]")
_REPLACEMENT = re.compile(r"\s+\[::? [^\[\]]*\]")


class WordLanguage(NamedTuple):
    """A word's language, as the tracker found it or the user corrected it."""

    code: str  # a language's three letters, one of JOINERS' values, or "" for no language
    is_correction: bool


class UtteranceMarker:
    """Marks the utterances of one transcript.

    `listed` has the languages of its header, and `detected` those found in it, the commonest first.
    With `replace`, the tracker outranks the transcriber's marks. A correction always does.
    """

    def __init__(self, text: str, listed: tuple[str, ...], detected: Sequence[str], replace: bool) -> None:
        self._text, self._listed, self._detected, self._replace = text, listed, detected, replace
        self.unwritten: list[str] = []  # the corrected words whose mark would break a rule

    def mark(self, utterance: Utterance, word_languages: Sequence[WordLanguage]) -> tuple[str, list[Edit]]:
        """Returns the language of `utterance` in the copy, and the edits. `word_languages` are its words'."""
        old_main = utterance.language or self._listed[0]
        old = marked_languages(utterance, self._listed)
        codes = [
            self._code(word, word_language, mark or old_main, old_main, word_languages)
            for word, word_language, mark in zip(utterance.words, word_languages, old, strict=True)
        ]
        has_marks = utterance.language or _ANY_MARK.search(self._text, utterance.start, utterance.end)
        new: Sequence[str | None]
        if self._replace or not has_marks:
            main, new = self._commonest(codes), codes
        else:
            main, new = _merge_with_existing_marks(utterance, old_main, old, codes, word_languages)
        has_scope_or_digits = utterance.scopes or _allows_digits(old_main)
        digits = unmarkable_digits(self._text, utterance) if has_scope_or_digits else []
        if digits and _allows_digits(old_main) and not _allows_digits(main):
            main = old_main
        edits = [*self._word_edits(utterance, main, old, new, word_languages, digits)]
        if main != old_main:
            edits += self._bare_marks_spelt_out(utterance, edits)
            edits.append((*utterance.precode, "" if main == self._listed[0] else f"[- {main}] "))
        return main, sorted(edits)  # an insertion goes before a removal that starts at its place

    def _code(
        self,
        word: Word,
        word_language: WordLanguage,
        declared: str,
        main: str,
        word_languages: Sequence[WordLanguage],
    ) -> str:
        """What would follow the word's `@s:`. `declared` is its language in the original."""
        code = word_language.code
        if code in JOINERS.values():
            languages = re.split("[+&]", declared)
            if len(languages) < 2:
                nearby = [each.code for each in word_languages if each.code.isalpha()]
                likely = dict.fromkeys([main, declared, *nearby, *self._listed, *self._detected, UNKNOWN])
                languages = [*likely][:2]
            code = code.join(languages)
        if _DIGIT.search(word.spoken) and not _allows_digits(code) and _allows_digits(declared):
            if word_language.is_correction and code:
                self.unwritten.append(word.spoken)
            return declared
        return code

    def _commonest(self, codes: Sequence[str]) -> str:
        counts = Counter({self._listed[0]: 0})  # it wins a tie
        counts.update(filter(str.isalpha, codes))
        return max(counts, key=counts.__getitem__)

    def _word_edits(
        self,
        utterance: Utterance,
        main: str,
        old: Sequence[str | None],
        new: Sequence[str | None],
        word_languages: Sequence[WordLanguage],
        digits: Sequence[int],
    ) -> Iterator[Edit]:
        """`new` has each word's code, or None where its mark is to stay as it is."""
        unmarked = [main] * len(new)  # the language that each word has without a mark of its own
        for scope in reversed(utterance.scopes):
            covered = words_within(scope, utterance)
            language = scope.language or other_language(utterance, self._listed)
            is_needed = any(
                new[index] is None or (new[index] == language != unmarked[index]) for index in covered
            )
            if is_needed or not covered or any(scope.start <= place < scope.end for place in digits):
                unmarked[covered.start : covered.stop] = [language] * len(covered)
            else:
                yield from scope.removal
        for index, (word, start, code) in enumerate(zip(utterance.words, utterance.starts, new, strict=True)):
            if code is None:
                continue
            mark = f"@s:{code}" if code not in ("", unmarked[index]) else ""
            if word.has_form_marker:
                # Older CHAT programs do not read the bracketed mark, so only a correction is given one.
                if mark and word_languages[index].is_correction and code.isalpha():
                    replacement = _REPLACEMENT.match(self._text, start + word.length)
                    place = replacement.end() if replacement else start + word.length
                    yield place, place, f" [{mark}]"
                elif mark and word_languages[index].is_correction:
                    self.unwritten.append(word.spoken)
            elif bool(mark) != (word.language is not None) or (mark and code != old[index]):
                yield start + word.mark[0], start + word.mark[1], mark

    def _bare_marks_spelt_out(self, utterance: Utterance, edits: Sequence[Edit]) -> list[Edit]:
        """A new precode would change the meaning of each bare `@s` that `edits` leave in place."""
        if not (language := other_language(utterance, self._listed)):
            return []
        edited = {end for start, end, _ in edits if start < end}
        return [
            (found.start(), found.end(), f"@s:{language}")
            for found in _ANY_MARK.finditer(self._text, utterance.start, utterance.end)
            if not found[1] and found.end() + self._text.startswith("]", found.end()) not in edited
        ]


def _merge_with_existing_marks(
    utterance: Utterance,
    main: str,
    old: Sequence[str | None],
    codes: Sequence[str],
    word_languages: Sequence[WordLanguage],
) -> tuple[str, list[str | None]]:
    """For an utterance with marks: its language, and each word's code, or None to leave the word alone."""

    def languages(new: Sequence[str | None]) -> set[str]:
        return {(mark if code is None else code) or main for code, mark in zip(new, old, strict=True)}

    corrected = [
        code if each.is_correction else None for code, each in zip(codes, word_languages, strict=True)
    ]
    added = [code if mark is None else own for code, mark, own in zip(codes, old, corrected, strict=True)]
    # The tracker may mark single words, but may not overturn the language of the whole utterance.
    if main in (found := languages(added)) or (len(found) > 1 and not utterance.language):
        return main, added
    only, *others = languages(corrected)
    if not others and only.isalpha() and any(each.is_correction for each in word_languages):
        return only, [only] * len(codes)
    return main, corrected


def _allows_digits(code: str) -> bool:
    return not _WITH_DIGITS.isdisjoint(re.split("[+&]", code))
