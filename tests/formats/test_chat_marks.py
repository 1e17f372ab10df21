"""Marked copies of CHAT transcripts: corrections reach them, and they keep TalkBank's rules."""

import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from langseam import track
from langseam.corrections import Corrections
from langseam.formats.marking import render_marked
from langseam.formats.reading import parse
from langseam.formats.source import Work
from langseam.result import AMBIGUOUS, MIXED, NAME
from langseam.settings import Settings

SETTINGS = Settings.of()
TONAL = {"zho", "cym", "vie", "tha", "nan", "yue", "min", "hak"}


def transcript(line, languages="eng, spa"):
    return (
        f"@UTF8\n@Begin\n@Languages:\t{languages}\n@Participants:\tMOT Mother\n"
        f"@ID:\t{languages}|test|MOT|||||Mother|||\n*MOT:\t{line} .\n@End\n"
    )


def words_of(content):
    """The source, and the range of each of its words."""
    source = parse(content.encode(), "a.cha")
    return source, [*zip(source.tokens.starts.tolist(), source.tokens.ends.tolist(), strict=True)]


def copy_of(content, detected, corrected, replacing=False):
    """`detected` has the tracker's tag for each word, and `corrected` the user's or None."""
    source, words = words_of(content)
    result, corrections = (
        Corrections.of((*word, tag) for word, tag in zip(words, tags, strict=True) if tag)
        for tags in (detected, corrected)
    )
    work = Work(source, SETTINGS, result.overlay(track(source.text, languages=["en"]), source.text))
    return b"".join(render_marked(replace(work, corrections=corrections), replacing)).decode()


def broken_rules(content):
    """TalkBank's errors E203, E220, E255 and E755, for a transcript without bracketed marks on groups."""
    listed = re.search("@Languages:\t(.*)", content)[1].split(", ")
    broken = set()
    for line in re.findall(r"(?m)^\*\w+:\t(.*) [.?]$", content):
        main = precode[1] if (precode := re.match(r"\[- (\w+)\]", line)) else listed[0]
        if main not in listed:
            broken.add("E755")
        languages = []
        for word in re.sub(r"\[[-/][^\]]*\]|\[@s:\w+\]|&=\S+|\[:|[<>\]]", "", line).split():
            form, has_mark, code = word.partition("@s")
            code = code[1:] or (has_mark and listed[main == listed[0]])
            languages.append(code)
            if word.count("@") > 1:
                broken.add("E203")
            if re.search(r"\d", form) and TONAL.isdisjoint(re.split("[+&]", code or main)):
                broken.add("E220")
        if len(set(languages)) == 1 and languages[0].isalpha():
            broken.add("E255")
    return broken


@pytest.mark.parametrize(
    ("line", "corrected", "expected"),
    [
        ("the casa@s is roja@s:spa", {"casa": "pt"}, "the casa@s:por is roja@s:spa"),
        ("the casa@s is roja@s:spa", {"casa": "es"}, "the casa@s is roja@s:spa"),
        ("the casa@s is roja@s:spa", {"roja": "en"}, "the casa@s is roja"),
        ("the casa@s is roja@s:spa", {"roja": NAME}, "the casa@s is roja"),
        ("the casa@s is roja@s:fra", {"roja": MIXED}, "the casa@s is roja@s:eng+fra"),
        ("the casa@s is red", {"red": AMBIGUOUS}, "the casa@s is red@s:eng&spa"),
        ("the casa@s:cym&spa is red", {"casa": MIXED}, "the casa@s:cym+spa is red"),
        ("the casa is red", {"casa": MIXED}, "the casa@s:eng+spa is red"),
        ("the ice+cream@s is red", {"ice": "fr"}, "the ice+cream@s:fra is red"),
        ("[- spa] la casa@s:fra roja", {"roja": "en"}, "[- spa] la casa@s:fra roja@s:eng"),
        ("[- spa] no", {"no": "en"}, "no"),
        ("[- spa] &-um@s oui", {"oui": "fr"}, "[- fra] &-um@s:eng oui"),
        ("hola@s amiga", {"amiga": "es"}, "[- spa] hola amiga"),
        ("see <la casa> [@s] now", {"la": "en"}, "see <la@s:eng casa> [@s] now"),
        ("see <la casa> [@s] now", {"la casa": "en"}, "see la casa now"),
        ("see <la casa> [@s] now", {"la casa": "fr"}, "see la@s:fra casa@s:fra now"),
        ("see <la casa> [@s] [/] now", {"la casa": "fr"}, "see <la@s:fra casa@s:fra> [/] now"),
        ("he rompido@n [: roto] it", {"rompido": "es"}, "he rompido@n [: roto] [@s:spa] it"),
    ],
)
def test_a_correction_changes_only_its_own_mark(line, corrected, expected):
    source = parse(transcript(line).encode(), "a.cha")
    starts = {words: source.text.index(words) for words in corrected}
    corrections = Corrections.of(
        (start, start + len(words), corrected[words]) for words, start in starts.items()
    )
    result = track(source.text, languages=["es" if line.startswith("[-") else "en"])
    copy = b"".join(render_marked(Work(source, SETTINGS, result, corrections))).decode()
    assert re.search(r"\*MOT:\t(.*) \.", copy)[1] == expected


def test_the_tracker_changes_no_mark_without_replace():
    content = transcript("see <la casa> [@s] roja@s now")
    assert copy_of(content, ["en", "fr", "fr", "fr", "en"], [None] * 5) == content
    replaced = copy_of(content, ["en", "en", "en", "fr", "en"], [None] * 5, replacing=True)
    assert replaced == transcript("see la casa roja@s:fra now")


def test_a_word_with_a_tone_number_keeps_a_language_that_allows_it():
    content = transcript("the red one aa3", "yue, eng")
    assert copy_of(content, ["en"] * 4, [None] * 4) == transcript("[- eng] the red one aa3@s:yue", "yue, eng")


ITEMS = ["dog", "casa", "dog@s", "casa@s:spa", "oh@s:eng&spa", "goed@n", "aa3", "aa3@s:yue", "aa3@i"]
ITEMS += ["&-um", "&-um@s", "&-aa3", "guau@o", "xxx", "&=laughs", "goed [: went]", "<la casa> [/]"]
TAGS = ["en", "es", "yue", "fr", "und"]


@st.composite
def cases(draw, items=ITEMS):
    """A transcript, and for each word the tracker's tag and the user's."""
    line = [draw(st.sampled_from(ITEMS[:9])), *draw(st.lists(st.sampled_from(items), max_size=3))]
    precode = draw(st.sampled_from(["", "", "[- eng] "]))
    content = transcript(precode + " ".join(line), draw(st.sampled_from(["spa, eng", "yue, eng"])))
    count = len(words_of(content)[1])
    detected = draw(st.lists(st.sampled_from(TAGS), min_size=count, max_size=count))
    users = st.none() | st.sampled_from([*TAGS, MIXED, AMBIGUOUS, NAME])
    return content, detected, draw(st.lists(users, min_size=count, max_size=count))


@settings(max_examples=300)
@given(cases(), st.booleans())
def test_a_copy_breaks_no_rule_that_its_original_kept(case, replacing):
    content, detected, corrected = case
    copy = copy_of(content, detected, corrected, replacing)
    assert broken_rules(content) or not broken_rules(copy)
    source, words = words_of(copy)
    assert source.text == words_of(content)[0].text
    marks = {start: language for start, _, language in source.declared.marks}
    for (start, end), tag in zip(words, corrected, strict=True):
        if tag in ("en", "es", "fr") and source.text[start:end].isalpha():
            assert (
                marks.get(start, source.declared.background) == {"en": "eng", "es": "spa", "fr": "fra"}[tag]
            )
