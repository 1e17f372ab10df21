"""Reading and marking ODT files."""

import io
import re
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from langseam.errors import FileError
from langseam.formats import read
from langseam.formats.reading import parse

NAMES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name or prefix}:1.0"'
    for prefix, name in {
        "office": "",
        "style": "",
        "text": "",
        "draw": "drawing",
        "fo": "xsl-fo-compatible",
    }.items()
)
COMMON = """<office:styles><style:default-style style:family="paragraph">
<style:text-properties fo:language="en" fo:country="GB"/></style:default-style></office:styles>"""
AUTOMATIC = """<office:automatic-styles><style:page-layout style:name="page"/>
<style:style style:name="secret" style:family="text">
<style:text-properties text:display="none"/></style:style>
<style:style style:name="it" style:family="text"><style:text-properties fo:language="it" fo:country="IT"/>
</style:style></office:automatic-styles>"""
BODY = """<office:body><office:text><text:p>She said oui<text:note text:note-class="footnote">
<text:note-citation>1</text:note-citation>
<text:note-body><text:p>Footnote</text:p></text:note-body></text:note>
and<text:s text:c="2"/>left <text:span text:style-name="secret">unseen </text:span>with
はい<office:annotation>
<text:p>Comment</text:p></office:annotation></text:p>
<text:h>Then <text:span text:style-name="it">hola</text:span>
</text:h></office:text></office:body>"""
FLAT = f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.text" {NAMES}>
{COMMON}{AUTOMATIC}<office:master-styles>
<style:master-page style:name="Standard" style:page-layout-name="page">
<style:header><text:p>Header oui</text:p></style:header></style:master-page></office:master-styles>{BODY}
</office:document>"""


def package(body, manifest=""):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as written:
        written.writestr(
            "content.xml", f"<office:document-content {NAMES}>{AUTOMATIC}{body}</office:document-content>"
        )
        written.writestr("styles.xml", f"<office:document-styles {NAMES}>{COMMON}</office:document-styles>")
        written.writestr("META-INF/manifest.xml", manifest)
    return file.getvalue()


@pytest.fixture(scope="module")
def from_writer(libreoffice, tmp_path_factory):
    path = tmp_path_factory.mktemp("writer") / "a.fodt"
    path.write_text(FLAT, encoding="utf-8")
    return libreoffice("odt", path) / "a.odt"


def marks_of(source):
    return [(source.text[start:end].strip(), language) for start, end, language in source.declared.marks]


def test_a_file_from_libreoffice_is_read_in_reading_order(from_writer):
    source = read(from_writer)
    assert source.text.split("\n") == [
        "Header oui",
        "She said oui and left with はい",
        "Then hola",
        "Footnote",
    ]
    assert source.declared.background == "en-GB"
    assert ("hola", "it-IT") in marks_of(source)


def test_libreoffice_takes_up_the_marks(from_writer, mark_as, libreoffice, tmp_path):
    languages = {"oui": "fr", "はい": "ja", "hola": "es", "Footnote": "sr-Latn"}
    (tmp_path / "b.odt").write_bytes(mark_as("a.odt", from_writer.read_bytes(), languages))
    assert marks_of(read(libreoffice("docx", tmp_path / "b.odt") / "b.docx")) == [
        ("oui", "fr-FR"),
        ("oui", "fr-FR"),
        ("はい", "ja-JP"),
        ("hola", "it-IT"),
        ("Footnote", "sr-Latn-RS"),
    ]


def test_replace_overrules_the_author(mark_as):
    assert marks_of(parse(mark_as("a.odt", package(BODY), {"hola": "es"}, True), "a.odt")) == [
        ("hola", "es-ES")
    ]


@given(
    st.lists(
        st.sampled_from(["ab ", "é", "&amp;", "<text:tab/>", "<text:a>cd e</text:a>", "</text:p><text:p>"])
    ),
    st.randoms(),
)
def test_taking_the_marks_out_gives_the_same_markup(mark_at_random, pieces, random):
    def markup(content):
        return zipfile.ZipFile(io.BytesIO(content)).read("content.xml")

    content = package(
        f"<office:body><office:text><text:p>{''.join(pieces)}</text:p></office:text></office:body>"
    )
    ours = re.compile(rb'<style:style style:name="langseam.*?</style:style>|</?text:span[^>]*>')
    assert ours.sub(
        b"", markup(mark_at_random("a.odt", content, random, languages=["en", "fr", "de"]))
    ) == markup(content)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (package(BODY, "<manifest:encryption-data/>"), "password-protected"),
        (package("<office:body><office:spreadsheet/></office:body>"), "not a text document"),
        (package("<text:p>"), "damaged"),
    ],
    ids=["encrypted", "spreadsheet", "bad XML"],
)
def test_a_refusal_names_the_cause(content, cause):
    with pytest.raises(FileError, match=rf"a\.odt: .*{cause}"):
        parse(content, "a.odt")
