"""Fixtures that read files, and that make work with chosen languages without running a tracker."""

import re
from itertools import pairwise

import numpy as np
import pytest

from langseam import track
from langseam.corrections import Corrections
from langseam.formats import Source, Work, check, read
from langseam.formats.marking import render_marked
from langseam.formats.reading import parse
from langseam.result import NO_SWITCH, ROW, Result
from langseam.settings import Settings


@pytest.fixture
def read_bytes(tmp_path):
    """A function that writes `content` to a file called `name`, and reads it as a source."""

    def read_bytes(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read(tmp_path / name, **options)

    return read_bytes


@pytest.fixture(scope="session")
def languages_of():
    """A function that tracks a source, and returns the language of each span."""
    return lambda source: [span.language for span in track(source.text).spans]


@pytest.fixture(scope="session")
def work_of():
    """A function that makes a Work from (language, text) pairs, so that no tracker is involved."""

    def work_of(stretches, source=None):
        text = "".join(stretch for _, stretch in stretches)
        corrections, start = Corrections(), 0
        for language, stretch in stretches:
            corrections = corrections.with_language(start, start := start + len(stretch), language)
        guess = Result(np.array([(0, 1, 1, 0, NO_SWITCH, 0.5, 0, 0)][: len(text)], ROW), ("und",), len(text))
        return Work(source or Source(text, name="sample.txt"), Settings.of(), guess, corrections)

    return work_of


def corrections_for(text, languages, corrections):
    for pattern, language in languages.items():
        for found in re.finditer(pattern, text):
            corrections = corrections.with_language(*found.span(), language)
    return corrections


@pytest.fixture(scope="session")
def work_by_pattern(work_of):
    """A function that makes a Work whose result is English, except where a pattern matches.

    `languages` maps patterns to the result's languages, and `corrections` maps them to the user's.
    """

    def work_by_pattern(source, languages, corrections=None):
        english = work_of([("en", source.text)], source).corrected
        result = corrections_for(source.text, languages, Corrections()).overlay(english, source.text)
        return Work(
            source, Settings.of(), result, corrections_for(source.text, corrections or {}, Corrections())
        )

    return work_by_pattern


@pytest.fixture(scope="session")
def mark_as(work_by_pattern):
    """A function that returns a file marked by patterns, and checks that marking it again changes nothing."""

    def once(name, content, languages, replace, corrections):
        return b"".join(render_marked(work_by_pattern(parse(content, name), languages, corrections), replace))

    def mark_as(name, content, languages, replace=False, corrections=None):
        written = isinstance(content, str)
        copy = once(name, content.encode() if written else content, languages, replace, corrections)
        assert once(name, copy, languages, replace, corrections) == copy
        return copy.decode() if written else copy

    return mark_as


@pytest.fixture(scope="session")
def mark_at_random(work_of):
    """A function that marks random ranges in random languages, and returns the copy.

    It checks that the text is unchanged, that marking again changes nothing and, if `complete`, that `check`
    finds no mark missing.
    """

    def copy_of(source, stretches):
        return b"".join(render_marked(Work(source, Settings.of(), work_of(stretches, source).corrected)))

    def mark_at_random(name, content, random, complete=True, languages=("en", "fr", "ar")):
        source = parse(content, name)
        text = source.text
        cuts = sorted({0, len(text), *(random.randint(0, len(text)) for _ in range(5))})
        stretches = [(random.choice(languages), text[a:b]) for a, b in pairwise(cuts)]
        copy = copy_of(source, stretches)
        again = parse(copy, name)
        assert again.text == text
        assert copy_of(again, stretches) == copy
        if complete and any(map(str.isalpha, again.prose)):  # or there is nothing to compare
            assert not check(work_of(stretches, again)).disagreements
        return copy

    return mark_at_random
