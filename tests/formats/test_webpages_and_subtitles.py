import pysubs2
import pytest

from langseam.errors import FileError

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
        ("<table><tr><td>a<td>b</table>c</body></html>d", "a\nb\nc\nd"),
        ("<p hidden>a<p>b<span style='display: none'><br>c</span>d<template>e</template>", "bd"),
        ("<pre>a\n  b</pre><ruby>漢<rt>かん</rt></ruby>", "a\n  b\n漢"),
        ("<font>a" * 1000, "a" * 1000),
        ("", ""),
    ],
    ids=range(8),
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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("kind", ["srt", "vtt", "html"])
def test_each_format_gives_the_same_languages(read_bytes, languages_of, kind, ending, encoding):
    subtitles = pysubs2.SSAFile()
    subtitles.append(pysubs2.SSAEvent(1000, 2000, text=rf"{{\i1}}{ENGLISH}{{\i0}}"))
    subtitles.append(pysubs2.SSAEvent(3_723_450, 3_724_000, text=FRENCH))
    content = f"<p>{ENGLISH}</p>\n<p>{FRENCH}</p>" if kind == "html" else subtitles.to_string(kind)
    source = read_bytes(f"a.{kind}", content.replace("\n", ending).encode(encoding))
    assert (source.text, languages_of(source)) == (f"{ENGLISH}\n{FRENCH}", ["en", "fr"])
    if kind != "html":
        assert [source.place(len(ENGLISH) + step)["time"] for step in (0, 1)] == [
            "00:00:01.000",
            "01:02:03.450",
        ]


def test_webvtt_notes_names_and_tags_are_not_speech(read_bytes):
    source = read_bytes(
        "a.vtt",
        "WEBVTT - a title\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nintro\n"
        "00:01.000 --> 00:02.000 align:start\n<v Bob>Fish &amp; <c.red>chips</c> <00:01.500>cost\n42\n\n"
        "NOTE for the editor\n\nsecond cue\n00:03.000 --> 00:04.000\na < b\n",
    )
    assert source.text == "Fish & chips cost\n42\na < b"


def test_srt_as_people_type_it(read_bytes):
    source = read_bytes(
        "a.srt",
        "1\n0:00:01.5 --> 0:00:02\n{\\an8}<font color=red>1984</font>\n2\n"
        "00:00:03,000 --> 00:00:04,000\n\n3 \n00:00:05,000-->00:00:06,000\nC:\\new\n\nmore\n",
    )
    assert source.text == "1984\nC:\\new\nmore"
    assert source.parts.fields["time"] == ["00:00:01.500", "00:00:05.000"]


def test_prose_named_as_subtitles_is_refused(read_bytes):
    with pytest.raises(FileError, match="no subtitles"):
        read_bytes("a.srt", ENGLISH)
