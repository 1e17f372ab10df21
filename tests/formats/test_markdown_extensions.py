"""Markdown's extensions survive marking, and its comments and front matter reach no export."""

import io
import re
import zipfile

import markdown
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from langseam import track_file
from langseam.formats import Work, split
from langseam.formats.collection import build_collection
from langseam.formats.exporting import render
from langseam.formats.exports.batches import quotable_text
from langseam.formats.marking import render_marked
from langseam.formats.reading import parse

SPANS = re.compile(r"</?span\b(?: lang=[^>]*)?>")
MARKDOWN_IT = (
    MarkdownIt("commonmark")
    .enable("table")
    .use(front_matter_plugin)
    .use(admon_plugin)
    .use(container_plugin, "warning")
    .use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
)
PRIVATE = """---
author: secret
---
<!-- secret

secret -->
The meeting starts at nine <!-- secret --> and everyone should bring a copy of the report. %% secret %%
La réunion commence à neuf heures {# secret #} et chacun doit apporter une copie du rapport.

[//]: # (secret)

!!! note

    Bring {% comment %} secret {% endcomment %} a pen. <!-- secret -->

It costs $5 <!-- secret 6$ secret --> now.

Write `<!-- example -->` for a comment.
"""


def renderings(text):
    by_python_markdown = markdown.markdown(text, extensions=["extra", "admonition", "wikilinks"])
    return [SPANS.sub("", each) for each in (MARKDOWN_IT.render(text), by_python_markdown)]


@pytest.mark.parametrize("name", ["notes.md", "wikilink.md", "collapsed-link.md"])
def test_a_marked_copy_renders_as_before(faults, name):
    work = track_file(faults / name)
    copy = b"".join(render_marked(work)).decode()
    assert '<span lang="fr">' in copy
    assert renderings(copy) == renderings(work.source.text)
    assert not re.search(r"\[\[[^]]*<|^(!!!|:::).*<", copy, re.MULTILINE)


@pytest.mark.parametrize(
    "copy",
    [
        "so $oui$ so $$oui$$ so $ \\text{oui} $ so \\(\\text{oui}\\)",
        "«oui $a_1$ oui $b_2$ oui»",
        "«oui»\n$$\noui\n\n- oui\n$$\n«oui»",
        "\\[\n\\text{oui}\n\\]\n\n\\begin{align}\noui\n\\end{align}",
        "so $5 «oui $6 oui» so",
        "so 5$ «oui» so 6 $",
        "so `$` «oui» so `$`",
        '!!! note "oui"\n    «oui»\n\n    «oui»\n\n        oui\n\n«oui»',
        '??? oui\n\n    === "oui"\n\n        «oui»\n\n        ```\n        oui\n        ```',
        "«oui»\n::: oui oui\n«oui»\n:::\n«oui»",
        ":::{oui}\n:class: oui\n«oui»\n:::",
        "> [!NOTE]\n> «oui»\n\n> [!oui]- «oui»\n> «oui»",
        "so «[[oui]]» so «[[so|oui]]» so [[so oui]] ![[oui]]",
        "so «[oui][]» so\n\n[oui]: a",
        "so [«oui»](a){ .oui } so :oui: so «#oui»",
        "«oui» {% if oui %} «oui» {% endif %} {{< oui\n  oui >}}",
        "import oui from 'oui';\n\n*[oui]: oui",
        "«oui»\n: «oui»",
    ],
)
def test_where_a_span_goes(work_by_pattern, copy):
    def once(text):
        source = parse(f"So it is, and so it always was, and will be, and so on.\n\n{text}".encode(), "a.md")
        work = work_by_pattern(source.with_text(source.prose), {r"#?oui([\W\d]+oui)*": "fr"})
        return b"".join(render_marked(Work(source, work.settings, work.result))).decode().partition("\n\n")[2]

    copy = copy.replace("«", '<span lang="fr">').replace("»", "</span>")
    assert once(SPANS.sub("", copy)) == once(copy) == copy


INLINE = ["ab", "cd ef", "$a_1 b$", "$5", "[[ab cd]]", "[ab][]", "*ab cd*", "`ab`"]
BLOCKS = ["{}", '!!! note "ab cd"\n    {}', "::: warning ab\n{}\n:::", "$$\nab cd\n$$\n\n{}", "> {}", "- {}"]


@given(
    st.lists(st.tuples(st.sampled_from(BLOCKS), st.lists(st.sampled_from(INLINE), min_size=1)), max_size=5),
    st.randoms(),
)
def test_any_marks_leave_the_rendering_of_extensions_as_it_was(work_of, blocks, random):
    text = "".join(block.format(" ".join(words)) + "\n\n" for block, words in blocks) + "[ab]: /url\n"
    stretches = [(random.choice(["en", "fr"]), each) for each in re.findall(r"(?s).{1,6}", text)]
    copy = b"".join(render_marked(work_of(stretches, parse(text.encode(), "a.md")))).decode()
    assert SPANS.sub("", copy) == text
    assert renderings(copy) == renderings(text)


@pytest.mark.parametrize(
    "layout", ["- {}\n- {}", "1. {}\n2. {}", "| 1. {} | 2. {} |\n|-|-|", "## 1. {}\n\n2.1 {}"]
)
def test_a_switch_goes_before_a_bullet_or_a_number(tmp_path, layout):
    text = layout.format("The meeting starts at nine, as it always does", "La réunion commence à neuf heures")
    (tmp_path / "a.md").write_text(text, encoding="utf-8")
    [switch] = track_file(tmp_path / "a.md").result.switches
    assert re.match(r"(-|2\.1?) La", text[switch.offset :])


@pytest.mark.parametrize("format", ["html", "ssml", "docx", "conllu", "words", "spans"])
@pytest.mark.parametrize("collected", [False, True])
def test_comments_and_front_matter_are_in_no_export(work_by_pattern, format, collected):
    source = parse(PRIVATE.encode(), "a.md")
    source = build_collection("notes", [("a.md", source), ("b.md", source)]) if collected else source
    exported = b"".join(render(work_by_pattern(source, {"La réunion.*rapport": "fr"}), format))
    if format == "docx":
        exported = zipfile.ZipFile(io.BytesIO(exported)).read("word/document.xml")
    assert b"secret" not in exported
    assert all(word in exported for word in (b"meeting", b"everyone", b"chacun", b"pen"))


def test_the_words_quoted_round_a_switch_hold_no_comment(work_by_pattern):
    exported = b"".join(render(work_by_pattern(parse(PRIVATE.encode(), "a.md"), {"La réunion": "fr"}), "csv"))
    assert b"report." in exported and b"secret" not in exported


def test_comments_are_not_split_or_quoted_but_are_saved(work_by_pattern, tmp_path):
    work = work_by_pattern(parse(PRIVATE.encode(), "a.md"), {"La réunion.*rapport": "fr"})
    texts = "".join(path.read_text(encoding="utf-8") for path in split(work, tmp_path))
    for text in (texts, quotable_text(work.source)):
        assert "secret" not in text and "chacun" in text and "<!-- example -->" in text
    assert len(quotable_text(work.source)) == len(PRIVATE)
    assert b"".join(render(work, "json")).count(b"secret") >= PRIVATE.count("secret")
