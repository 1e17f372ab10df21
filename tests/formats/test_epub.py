"""Reading and marking EPUB books."""

import io
import re
import shutil
import subprocess
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from langseam.errors import FileError
from langseam.formats import check
from langseam.formats.reading import parse
from langseam.formats.shared import archive

CONTAINER = """<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>
<rootfile full-path="book/package.opf" media-type="application/oebps-package+xml"/></rootfiles></container>"""
PACKAGE = """<package xmlns="http://www.idpf.org/2007/opf" version="2.0" unique-identifier="id">
<metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Tales</dc:title><dc:language>en-GB</dc:language>
<dc:identifier id="id">tales</dc:identifier></metadata><manifest>
<item id="toc" href="toc.ncx" media-type="application/x-dtbncx+xml"/>
<item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>
<item id="z" href="../text/%C3%A9.xhtml" media-type="application/xhtml+xml"/>
</manifest><spine toc="toc"><itemref idref="z"/><itemref idref="a"/></spine></package>"""
CONTENTS = """<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/" version="2005-1">
<head><meta name="dtb:uid" content="tales"/></head><docTitle><text>Tales</text></docTitle><navMap>
<navPoint id="a"><navLabel><text>A</text></navLabel><content src="a.xhtml"/></navPoint></navMap></ncx>"""
CHAPTER = """<?xml version="1.0"?>
<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.1//EN" "http://www.w3.org/TR/xhtml11/DTD/xhtml11.dtd">
<html xmlns="http://www.w3.org/1999/xhtml"><head><title>Tale</title></head>
<body>{}</body></html>"""
FIRST, SECOND = "text/é.xhtml", "book/a.xhtml"
LOCK = '<encryption><EncryptedData><EncryptionMethod Algorithm="{}"/></EncryptedData></encryption>'


def book(first="<p>Once upon a&nbsp;time</p>", second="<p>She said\n<i>oui</i> and نعم</p>", changed=()):
    entries = {"META-INF/container.xml": CONTAINER, "book/package.opf": PACKAGE, "book/toc.ncx": CONTENTS}
    entries |= {SECOND: CHAPTER.format(second), FIRST: CHAPTER.format(first), **dict(changed)}
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as written:
        written.writestr("mimetype", "application/epub+zip")
        for name, content in entries.items():
            if content:
                written.writestr(name, content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def entries(content):
    with zipfile.ZipFile(io.BytesIO(content)) as file:
        return [(each.filename, each.compress_type, file.read(each)) for each in file.infolist()]


def test_a_book_is_one_text_in_the_order_of_its_spine():
    source = parse(book(), "a.epub")
    assert source.text == "Once upon a\xa0time\nShe said oui and نعم"
    assert [source.place(offset)["chapter"] for offset in (16, 17)] == [FIRST, SECOND]
    assert source.declared.background == "en-GB"


def test_a_chapter_that_names_its_books_language_is_no_mark():
    chapter = CHAPTER.replace("<html ", '<html xml:lang="en" ').format("<p>So</p>")
    assert not parse(book(changed={SECOND: chapter}), "a.epub").declared.marks


def test_names_are_utf8_even_if_the_archive_does_not_say_so():
    content = book().replace(b"PK\3\4\x14\0\0\x08", b"PK\3\4\x14\0\0\0")
    content = re.sub(rb"(PK\x01\x02....\0)\x08", rb"\1\0", content)
    assert content != book()
    assert parse(content, "a.epub").text.startswith("Once")


def test_a_class_that_the_style_sheet_slants_is_emphasis():
    sheet = '<item id="s" href="s.css" media-type="text/css"/></manifest>'
    changed = {
        "book/package.opf": PACKAGE.replace("</manifest>", sheet),
        "book/s.css": ".a { color: red } p.x, span.b { font-style: italic }",
    }
    source = parse(
        book('<p>a <span class="a">b</span> <span class="c b">c</span> d</p>', "", changed), "a.epub"
    )
    assert source.boundaries.offsets.tolist() == [4, 6]


def test_check_gives_the_line_within_the_chapter(work_by_pattern):
    [found] = check(work_by_pattern(parse(book(), "a.epub"), {"oui": "fr"})).disagreements
    assert (found.text, found.line) == ("oui", 5)


def test_only_chapters_with_foreign_words_change(mark_as):
    second = '<p>She said\n<i lang="fr" xml:lang="fr">oui</i> and نعم</p>'
    assert entries(mark_as("a.epub", book(), {"oui": "fr"})) == entries(book(second=second))


def test_epubcheck_accepts_the_copy(mark_as, tmp_path):
    if not shutil.which("epubcheck"):
        pytest.skip("EPUBCheck is not installed")
    (tmp_path / "a.epub").write_bytes(mark_as("a.epub", book(), {"oui": "fr", "نعم": "ar"}))
    command = ["java", "-jar", shutil.which("epubcheck"), "--locale", "en", tmp_path / "a.epub"]
    report = subprocess.run(command, capture_output=True, text=True, timeout=180, check=False)
    assert "0 fatals / 0 errors" in report.stdout, report.stderr


@given(
    st.lists(st.lists(st.sampled_from(["ab ", "é", "<i>cd</i>", "&amp;", "<br/>"])), min_size=2, max_size=2),
    st.randoms(),
)
def test_taking_the_marks_out_gives_the_same_entries(mark_at_random, chapters, random):
    content = book(*(f"<p>{''.join(each)}</p>" for each in chapters))
    added_marks = re.compile(rb' (?:xml:lang|lang|dir)="[\w-]+"|</?span[^>]*>')
    copy = entries(mark_at_random("a.epub", content, random))
    assert [(name, method, added_marks.sub(b"", entry)) for name, method, entry in copy] == entries(content)


def test_obfuscated_fonts_are_not_taken_for_drm():
    lock = LOCK.format("http://www.idpf.org/2008/embedding")
    assert parse(book(changed={"META-INF/encryption.xml": lock}), "a.epub").text.startswith("Once")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (book(changed={"META-INF/encryption.xml": LOCK.format("xmlenc#aes128-cbc")}), "DRM"),
        (book()[:-40], "damaged"),
        (book(second="<p>"), "in book/a.xhtml, line 4 is not sound XML"),
        (book(changed={SECOND: None}), "lacks book/a.xhtml"),
        (book(changed={"book/package.opf": PACKAGE.replace("a.xhtml", "../../../a.xhtml")}), "lacks a.xhtml"),
        (book(changed={"../b.xhtml": "b"}), "leads outside"),
        (book(second=" " * 2_000_000), "limit of 1 MB"),
    ],
    ids=[
        "locked",
        "cut short",
        "bad XML",
        "missing chapter",
        "link that leads out",
        "path that leads out",
        "too large",
    ],
)
def test_a_refusal_names_the_cause(monkeypatch, content, cause):
    monkeypatch.setattr(archive, "MAX_MARKUP_BYTES", 1_000_000)
    with pytest.raises(FileError, match=rf"a\.epub: .*{cause}"):
        parse(content, "a.epub")
