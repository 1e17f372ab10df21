"""Reading and marking HTML and XHTML pages."""

import pickle
import re

import pytest
from benchmarks.visible_words import visible_words
from hypothesis import given
from hypothesis import strategies as st

from langseam.boundaries import EMPHASIS, PARAGRAPH
from langseam.errors import FileError
from langseam.formats import check
from langseam.formats.reading import parse

ENGLISH = "The meeting starts at nine and everyone should bring a copy of the report."
FRENCH = "La réunion commence à neuf heures et chacun doit apporter une copie du rapport."


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<title>t</title><style>p{}</style><script>if(a<b)c()</script><p>seen<!-- not -->", "seen"),
        ("<meta charset=utf-8><main>no body tag</main>", "no body tag"),
        (
            "<p>one\n  <b>t</b>wo &amp; &eacute;&nbsp;x<br>three<ul><li>a<li>b</ul>",
            "one two & é\xa0x\nthree\na\nb",
        ),
        ("<table><tr><td>a<td>b</table>c</body></html>d", "a\nb\ncd"),
        ("<p hidden>a<p>b<span style='display: none'><br>c</span>d<template>e</template>", "bd"),
        ("<pre>a\n  b</pre><ruby>漢<rt>かん</rt></ruby>", "a\n  b\n漢"),
        ("<font>a" * 1000, "a" * 1000),
        ("", ""),
        ("<embed src=a.mid hidden><p>text", "text"),
        ("<ul><li hidden><b>x<li>text", "text"),
        ("<p style='backface-visibility:hidden; --display:none'>text", "text"),
        ("<div style='visibility:hidden'>a<p style='visibility:visible'>b</div>", "b"),
        ("<p>" + "a<wbr>" * 4100, "a" * 4100),
        ("<p><font>a\n" * 2100, "\n".join("a" * 2100)),
        ("<table>before<tr><td>cell</table>", "before\ncell"),
    ],
    ids=range(15),
)
def test_a_page_gives_its_visible_text(read_bytes, markup, text):
    source = read_bytes("Page.HTML", markup)
    assert (source.text, source.editable) == (text, False)


@pytest.mark.parametrize(
    "declaration",
    ['<meta charset="{}">', '<meta http-equiv="Content-Type" content="text/html; charset={}">'],
)
@pytest.mark.parametrize(("word", "charset"), [("я", "koi8-r"), ("я", "windows-1251"), ("ő", "iso-8859-2")])
def test_the_declared_charset_is_honoured(read_bytes, declaration, word, charset):
    markup = f"<script>{'x' * 9000}</script>{declaration.format(charset)}<p>{ENGLISH} {word}"
    assert read_bytes("a.html", markup.encode(charset)).text == f"{ENGLISH} {word}"


def test_a_page_resolves_no_entity(read_bytes, tmp_path):
    (tmp_path / "other.txt").write_text("private")
    markup = f'<!DOCTYPE html [<!ENTITY e SYSTEM "{(tmp_path / "other.txt").as_uri()}">]><p>&e;'
    assert "private" not in read_bytes("a.xhtml", markup).text


def test_deep_nesting_is_refused(read_bytes):
    with pytest.raises(FileError, match="nested deeper"):
        read_bytes("a.html", "<div>" * 100_000)


@pytest.mark.parametrize("name", ["a.xhtml", "a.html"])
def test_xhtml_is_read_as_xml(read_bytes, name):
    markup = '<?xml version="1.0"?><html><script/><body><p>a&nbsp;<![CDATA[<b> & c]]></p></body></html>'
    assert read_bytes(name, markup).text == "a\xa0<b> & c"


@pytest.mark.parametrize(
    "head",
    [
        "<!-- <meta charset=koi8-r> --><meta charset=windows-1251>",
        "<script>'<meta charset=koi8-r>'</script><meta charset=windows-1251>",
        "<meta name=description content='charset=koi8-r'><META CHARSET = 'cp1251'>",
    ],
)
def test_only_a_real_charset_counts(read_bytes, head):
    assert read_bytes("a.html", f"{head}<p>я".encode("cp1251")).text == "я"


def test_a_bad_byte_does_not_overrule_the_charset(read_bytes):
    with pytest.raises(FileError, match="line 2 is not valid utf-8"):
        read_bytes("a.html", "<meta charset=utf-8><p>acabó\n".encode() + b"It\x92s \x93so\x94")


def test_a_page_gives_its_breaks_and_its_marks(read_bytes):
    source = read_bytes("a.html", "<html lang=en-GB><p>One <i lang=fr>deux <b>trois</b></i>\nfour<p>five")
    assert source.text == "One deux trois four\nfive"
    assert [*zip(*source.boundaries, strict=True)] == [
        (4, EMPHASIS),
        (9, EMPHASIS),
        (15, EMPHASIS),
        (20, PARAGRAPH),
    ]
    assert source.declared == (((4, 14, "fr"),), "en-GB")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("<p>Say <i>oui</i>.", '<p>Say <i lang="fr">oui</i>.'),
        ("<p class=a >“Oui, oui.”<p>So", '<p class=a lang="fr" >“Oui, oui.”<p>So'),
        ("<p>“<i>Oui</i>!”<p>So", '<p>“<i lang="fr">Oui</i>!”<p>So'),
        ("<p><b>Oui</b> oui<p>So", '<p lang="fr"><b>Oui</b> oui<p>So'),
        ("<p>Say oui,\n  &#111;ui<!-- > -->.", '<p>Say <span lang="fr">oui,\n  &#111;ui</span><!-- > -->.'),
        (
            "<p>Say oui <b>oui or</b>",
            '<p>Say <span lang="fr">oui</span> <b><span lang="fr">oui</span> or</b>',
        ),
        ("<p>So <b>oui<p>so", '<p>So <b><span lang="fr">oui</span><p>so'),
        ("<p>Say نعم.", '<p>Say <span lang="ar" dir="rtl">نعم</span>.'),
        ("<p>So نعم <b>نعم</b>", '<p>So <span lang="ar">نعم</span> <b lang="ar">نعم</b>'),
        ("<p>So <code>oui</code><p><math><mi>oui", "<p>So <code>oui</code><p><math><mi>oui"),
        ("<p>So <q lang=it>oui</q>", "<p>So <q lang=it>oui</q>"),
        ("<div lang=en><p>So<p>oui</div>", '<div lang=en><p>So<p lang="fr">oui</div>'),
        ("<p lang=fr-CA>Non<p>So <i>oui</i>", '<p lang=fr-CA>Non<p>So <i lang="fr-CA">oui</i>'),
        (
            "<textarea>So oui</textarea><script>oui</script>",
            "<textarea>So oui</textarea><script>oui</script>",
        ),
    ],
)
def test_where_a_mark_goes(mark_as, before, after):
    languages = {r"[Oo]ui(\W+oui)*": "fr", "نعم( نعم)*": "ar"}
    assert mark_as("a.html", f"<html lang=en>{before}", languages) == f"<html lang=en>{after}"


@pytest.mark.parametrize(
    ("phrase", "language"),
    [("नमस्ते", "hi"), ("oui (merci)", "fr"), ("(oui) merci", "fr")],
    ids=["combining mark", "closing bracket", "opening bracket"],
)
def test_a_span_holds_its_last_combining_mark_and_both_brackets(mark_as, phrase, language):
    page = "<html lang=en><p>So it is, and so they said {} and left."
    span = f'<span lang="{language}">{phrase}</span>'
    assert mark_as("a.html", page.format(phrase), {re.escape(phrase): language}) == page.format(span)


def test_marks_stay_in_place_after_text_that_is_moved_out_of_a_table(mark_as):
    # The marker's parse loses the space after each ">", so its offsets differ from the reader's.
    page = "<html lang=en><table>" + "a> </b>" * 4 + "</table><p>So it is {} and so on."
    span = '<span lang="fr">oui</span>'
    assert mark_as("a.html", page.format("oui"), {"oui": "fr"}) == page.format(span)


def test_xhtml_gains_both_attributes(mark_as):
    page = '<html xml:lang="en"><body><p>So <i{0}>oui</i> <br/>and {1}oui{2}</p></body></html>'
    both = ' lang="fr" xml:lang="fr"'
    assert mark_as("a.xhtml", page.format("", "", ""), {"oui": "fr"}) == page.format(
        both, f"<span{both}>", "</span>"
    )


def test_the_authors_marks_give_way_only_if_told_to(mark_as):
    page = "<html lang=de><p>So it is <i lang='it'>oui</i> or <b lang=la class=x>no</b>"
    replaced = '<html lang="en"><p>So it is <i lang="fr">oui</i> or <b class=x>no</b>'
    assert mark_as("a.html", page, {"oui": "fr"}, replace=True) == replaced
    english = page.replace("=de", "=en")
    assert mark_as("a.html", english, {}, corrections={"oui": "fr"}) == english.replace("'it'", '"fr"')


def test_a_page_without_a_language_is_given_its_main_one(mark_as):
    assert mark_as("a.html", "<html><p>So it is<p>oui", {"oui": "fr"}) == (
        '<html lang="en"><p>So it is<p lang="fr">oui'
    )


def test_a_language_without_a_profile_is_not_marked_as_its_neighbour(mark_as):
    assert mark_as("a.html", "<html lang=ang><p>Hwaet we", {}) == "<html lang=ang><p>Hwaet we"


@pytest.mark.parametrize(
    ("head", "encoding"),
    [
        (b"\xef\xbb\xbf", "utf-8"),
        (b"\xfe\xff", "utf-16-be"),
        (b"<meta charset=sjis><!--\x87\x90-->", "cp932"),
    ],
)
def test_the_encoding_stays(mark_as, head, encoding):
    page = "<html lang=en><p>So it is\r\n<i{}>はい</i>"
    before, after = (head + page.format(each).encode(encoding) for each in ("", ' lang="ja"'))
    assert mark_as("a.html", before, {"はい": "ja"}) == after


def test_check_gives_the_line_of_the_file_and_a_missing_language(work_by_pattern):
    page = b"<html>\n<script>\n</script>\n<p>So it is &amp;\nalways was,\noui\n<p lang=de>\nsi"
    comparison = check(work_by_pattern(parse(page, "a.html"), {"oui": "fr", "si": "es"}))
    assert [(each.text, each.declared, each.line) for each in comparison.disagreements] == [
        ("oui", "en", 6),
        ("si", "de", 8),
    ]
    assert "does not declare" in comparison.problems[0]


TAGS = ["p", "div", "i", "b", "a href='>'", "li", "table", "td", "pre", "font", "h1", "q hidden", "textarea"]
WORDS = [
    "ab",
    "😀",
    "é ",
    " cd\n",
    "&amp;",
    "&eacute",
    "a > b",
    "<br>",
    "<!--c-->",
    "نعم",
    "<script>a>b</script>",
]
tag_soup = st.lists(
    st.sampled_from(
        [*WORDS * 3, *(f"<{each}>" for each in TAGS), *(f"</{each.split()[0]}>" for each in TAGS)]
    )
)
well_formed = st.recursive(
    st.sampled_from(
        [each for each in WORDS if each not in ("&eacute", "<br>")] + ["<br/>", "<![CDATA[<x]]>"]
    ),
    lambda inner: st.builds(
        "<{0}>{1}</{0}>".format, st.sampled_from(["p", "i"]), st.lists(inner).map("".join)
    ),
)
ADDED_MARKS = re.compile(rb' (?:xml:lang|lang|dir)="[\w-]+"|</?span[^>]*>')


@given(tag_soup)
def test_the_text_is_that_of_html5libs_tree(pieces):
    markup = "<!DOCTYPE html>" + "".join(pieces)
    assert parse(markup.encode(), "a.html").text.split() == visible_words(markup)


@given(tag_soup, st.randoms())
def test_taking_the_marks_out_of_any_html_gives_the_original(mark_at_random, pieces, random):
    content = f"<html lang=en>{''.join(pieces)}".encode()
    assert ADDED_MARKS.sub(b"", mark_at_random("a.html", content, random, complete=False)) == content


@given(well_formed, st.randoms())
def test_taking_the_marks_out_of_xhtml_gives_the_original(mark_at_random, body, random):
    content = f"<html lang='en'><body>{body}</body></html>".encode()
    assert (
        ADDED_MARKS.sub(b"", mark_at_random("a.xhtml", content, random, complete="CDATA" not in body))
        == content
    )


def test_a_source_reaches_another_process_with_its_marks():
    source = parse(b'<html lang="en"><p>She said <i lang="fr">bonjour</i>.</p></html>', "a.html")
    copy = pickle.loads(pickle.dumps(source))
    assert copy.declared.background == "en"
    assert [(copy.text[mark.start : mark.end], mark.language) for mark in copy.declared.marks] == [
        ("bonjour", "fr")
    ]
