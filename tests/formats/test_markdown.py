"""Reading and marking CommonMark."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from langseam import track
from langseam.engine import track_text
from langseam.formats import Work, check, export, read
from langseam.formats.marking import render_marked
from langseam.formats.reading import parse
from langseam.settings import Settings

README = """---
title: unseen
---
# Caf&eacute; `unseen`

See [this](unseen "unseen"), ![unseen](unseen) or https://unseen.org <!-- unseen -->

```unseen
unseen
```

<p title="unseen">Last <kbd>unseen</kbd></p>

[unseen]: unseen
"""
SPANS = re.compile(r"</?span[^>]*>")


def test_the_text_is_the_file_and_only_its_prose_is_tracked(read_bytes):
    source = read_bytes("a.md", README)
    assert (source.text, source.editable) == (README, True)
    assert re.findall(r"[^\W_]+", source.prose) == ["Café", "See", "this", "or", "Last"]
    assert [*map(len, source.prose.split("\n"))] == [*map(len, README.split("\n"))]


def test_a_block_of_code_is_in_no_language(read_bytes):
    code = "```\n" + "Dies ist ein ganz normaler deutscher Satz.\n" * 3 + "```"
    source = read_bytes("a.md", f"Run this when you start.\n\n{code}\n\nThat is all there is to it.")
    assert [span.language for span in track(source.prose).spans] == ["en", "zxx", "en"]


def test_span_tags_shift_the_switches_and_do_not_reach_the_tracker():
    def tracked(text):
        def decide(settings, prose, boundaries):
            shown.append((prose, boundaries.offsets.tolist()))
            return track_text(prose, settings, boundaries)

        return parse(text.encode(), "a.md").run_tracker(Settings.of(), decide)

    shown = []
    text = (
        '<span lang="de">Das ist ein ganz normaler deutscher Satz.</span> And this one is in English.\n\n'
        '<span>She said</span> that <span lang="fr">*je ne sais pas pourquoi il est parti*</span> at last.'
    )
    switches = tracked(text).switches
    tracked(SPANS.sub("", text))
    assert shown[0] == shown[1]
    assert [text[each.offset :][:2] for each in switches] == ["An", "je", "at"]
    assert [text.split("\n")[each.line - 1][each.column - 1 :][:2] for each in switches] == ["An", "je", "at"]


def test_it_is_still_markdown_after_an_edit_and_in_saved_work(read_bytes, work_by_pattern, tmp_path):
    edited = read_bytes("a.md", "Say\n").with_text("Say `no` oui\n").with_markup_parsed()
    export(work_by_pattern(edited, {"no|oui": "fr"}), tmp_path / "a.json")
    source = read(tmp_path / "a.json")
    assert source.prose.split() == ["Say", "oui"]
    assert b"".join(render_marked(Work(source, *source.saved))) == b'Say `no` <span lang="fr">oui</span>\n'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("so *oui* so", "so {*oui*} so"),
        ("so oui **oui** `x` [oui](a)\noui so", "so {oui **oui** `x` [oui](a)\noui} so"),
        ("so *so oui* oui", "so *so {oui}* {oui}"),
        ("so [oui]\n\n[oui]: a", "so {[oui]}\n\n[oui]: a"),
        ("so [so oui]\n\n[so oui]: a", "so [so oui]\n\n[so oui]: a"),
        ("# oui\n\n> oui\n> oui\n\n- oui\n- oui", "# {oui}\n\n> {oui\n> oui}\n\n- {oui}\n- {oui}"),
        ("| so | oui |\n|-|-|\n| oui | oui |", "| so | {oui} |\n|-|-|\n| {oui} | {oui} |"),
        ("so\\oui so oui", "so\\oui so {oui}"),
        ("so ou&iuml; so", "so {ou&iuml;} so"),
        ('<div lang="it">\n\noui\n\n</div>\n\noui', '<div lang="it">\n\noui\n\n</div>\n\n{oui}'),
    ],
)
def test_where_a_span_goes(work_by_pattern, before, after):
    def once(text):
        source = parse(f"So it is, and so it always was, and will be.\n\n{text}".encode(), "a.md")
        work = work_by_pattern(
            source.with_text(source.prose).with_markup_parsed(), {r"ou[iï](\W+oui)*": "fr"}
        )
        return b"".join(render_marked(Work(source, work.settings, work.result))).decode().partition("\n\n")[2]

    after = after.replace("{", '<span lang="fr">').replace("}", "</span>")
    assert once(before) == once(after) == after


def test_check_lists_what_is_unmarked_and_asks_for_no_page_language(work_by_pattern):
    source = parse(b'So it is, `oui`,\n<span lang="fr">oui</span>\nor oui', "a.md")
    comparison = check(work_by_pattern(source, {"oui": "fr"}))
    assert ([each.line for each in comparison.disagreements], comparison.problems) == ([3], ())


@given(
    st.lists(st.sampled_from([*"ab *_`[]\\\né", "cd", "](u)", "**", "\n\n", "> ", "- ", "&amp;"])),
    st.randoms(),
)
def test_taking_the_spans_out_gives_the_original_and_it_renders_the_same(work_of, pieces, random):
    text = "".join(pieces)
    stretches = [(random.choice(["en", "fr", "ar"]), each) for each in re.findall(r"(?s).{1,4}", text)]
    copy = b"".join(render_marked(work_of(stretches, parse(text.encode(), "a.md")))).decode()
    assert SPANS.sub("", copy) == text
    assert SPANS.sub("", MarkdownIt().render(copy)) == MarkdownIt().render(text)
