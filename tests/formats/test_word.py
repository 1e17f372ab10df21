"""Reading, marking and exporting Word files."""

import io
import struct
import tracemalloc
import zipfile
from dataclasses import replace

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from langseam import track
from langseam.errors import FileError
from langseam.formats import Work, export, read
from langseam.formats.exporting import render
from langseam.formats.shared import archive
from langseam.settings import Settings

ENGLISH = "The meeting starts at nine and everyone should bring a copy of the report. "
FRENCH = "La réunion commence à neuf heures et chacun doit apporter une copie du rapport."
ARABIC = "يبدأ الاجتماع في الساعة التاسعة وعلى الجميع إحضار نسخة من التقرير."
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

WRITER_DOCUMENT = f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.text"
 xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:style="urn:oasis:names:tc:opendocument:xmlns:style:1.0"
 xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"
 xmlns:draw="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0"
 xmlns:svg="urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0"
 xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0">
<office:automatic-styles><style:page-layout style:name="page"/></office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="page">
<style:header><text:p>Header</text:p></style:header><style:footer><text:p>Footer</text:p></style:footer>
</style:master-page></office:master-styles>
<office:body><office:text>
<text:p>{ENGLISH}{FRENCH}<text:note text:note-class="footnote"><text:note-citation>1</text:note-citation>
<text:note-body><text:p>Footnote</text:p></text:note-body></text:note></text:p>
<table:table><table:table-column table:number-columns-repeated="2"/><table:table-row>
<table:table-cell><text:p>Left</text:p></table:table-cell>
<table:table-cell><text:p>Right</text:p></table:table-cell></table:table-row></table:table>
<text:p>Last<draw:frame text:anchor-type="paragraph" svg:width="3cm" svg:height="1cm"><draw:text-box>
<text:p>Box</text:p></draw:text-box></draw:frame></text:p>
</office:text></office:body></office:document>"""


def package(body, prologue="", **parts):
    """Returns a Word file. Each of `parts` is linked under its name, which is also its kind and its id."""
    file = io.BytesIO()
    names = f'xmlns:w="{W[1:-1]}" xmlns:r="relationships"'
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as written:
        links = "".join(f'<link Id="{name}" Type="a/{name}" Target="a.{name}"/>' for name in parts)
        written.writestr("word/_rels/document.xml.rels", f"<links>{links}</links>")
        for name, content in parts.items():
            own = name in ("styles", "footnotes")
            written.writestr(f"word/a.{name}", f"<w:{name} {names}>{content}</w:{name}>" if own else content)
        written.writestr(
            "word/document.xml", f"{prologue}<w:document {names}><w:body>{body}</w:body></w:document>"
        )
    return file.getvalue()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def runs_of(content):
    """Returns each run's text, and its properties with their values."""
    root = etree.fromstring(zipfile.ZipFile(io.BytesIO(content)).read("word/document.xml"))
    return [
        (
            "".join(each.itertext()),
            {one.tag.removeprefix(W): one.values() for one in each.iterfind(f"{W}rPr/*")},
        )
        for each in root.iter(W + "r")
    ]


def marked_runs(path):
    """Returns each run's text and proofing language, as python-docx sees them."""
    runs = docx.Document(path).element.xpath("//w:r[w:t]")
    return [(run.text, "".join(run.xpath("w:rPr/w:lang/@w:val"))) for run in runs]


def track_work(source):
    return Work(source, Settings.of(), track(source.text))


@pytest.fixture(scope="module")
def from_writer(libreoffice, tmp_path_factory):
    path = tmp_path_factory.mktemp("writer") / "Board Minutes.fodt"
    path.write_text(WRITER_DOCUMENT, encoding="utf-8")
    return libreoffice("docx", path) / "Board Minutes.docx"


def test_a_file_from_libreoffice_is_read_in_reading_order(from_writer, languages_of):
    source = read(from_writer)
    lines = ["Header", ENGLISH + FRENCH, "Left", "Right", "Last", "Box", "Footnote", "Footer"]
    assert [line.strip() for line in source.text.split("\n")] == lines
    assert languages_of(source)[:2] == ["en", "fr"]


def test_deletions_field_codes_and_tab_stops_are_not_text(read_bytes):
    body = (
        "<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>a</w:t><w:tab/><w:t>b</w:t><w:br/></w:r>"
        "<w:del><w:r><w:delText>x</w:delText><w:tab/></w:r></w:del><w:ins><w:r><w:t>c</w:t></w:r></w:ins>"
        "<w:moveFrom><w:r><w:t>x</w:t></w:r></w:moveFrom><w:r><w:instrText>PAGE</w:instrText></w:r>"
        "<w:hyperlink><w:r><w:t>d</w:t></w:r></w:hyperlink></w:p><w:p/><w:p><w:r><w:t>e</w:t></w:r></w:p>"
    )
    assert read_bytes("a.docx", package(body)).text == "a\tb\ncd\n\ne"


def test_the_copy_gains_languages_and_loses_nothing(tmp_path):
    document = docx.Document()
    document.add_paragraph().add_run(f"{ENGLISH}\t{FRENCH}").bold = True
    document.add_table(1, 1).cell(0, 0).text = ARABIC
    document.styles.element.xpath("//w:lang")[0].set(W + "val", "en-GB")
    document.save(tmp_path / "a.docx")
    source = read(tmp_path / "a.docx")
    export(track_work(source), tmp_path / "b.docx")

    assert marked_runs(tmp_path / "b.docx") == [
        (ENGLISH + "\t", "en-GB"),
        (FRENCH, "fr-FR"),
        (ARABIC, "ar-SA"),
    ]
    assert [run.bold for run in docx.Document(tmp_path / "b.docx").paragraphs[0].runs] == [True, True]
    with zipfile.ZipFile(tmp_path / "a.docx") as before, zipfile.ZipFile(tmp_path / "b.docx") as after:
        assert before.namelist() == after.namelist()
        assert [name for name in before.namelist() if before.read(name) != after.read(name)] == [
            "word/document.xml"
        ]


def test_a_run_is_split_at_every_switch_inside_it(tmp_path, work_of):
    stretches = [("de", "a"), ("fr", "b "), ("de", " c\t"), ("zxx", "1"), ("ja", "d\ne")]
    document = docx.Document()
    document.add_paragraph("ab  c\t1d\ne")
    document.save(tmp_path / "a.docx")
    export(work_of(stretches, read(tmp_path / "a.docx")), tmp_path / "b.docx")
    expected = [("a", "de-DE"), ("b ", "fr-FR"), (" c\t", "de-DE"), ("1", ""), ("d\ne", "ja-JP")]
    assert marked_runs(tmp_path / "b.docx") == expected


def test_libreoffice_reads_both_kinds_of_export(from_writer, libreoffice, work_of, tmp_path):
    stretches = [("en", "<b>&\x01 one "), ("fr", "deux\r\n"), ("ar", ARABIC), ("ja", "こんにちは")]
    export(work_of(stretches), tmp_path / "new.docx")
    export(track_work(read(from_writer)), tmp_path / "copy.docx")
    folder = libreoffice("fodt", tmp_path / "new.docx", tmp_path / "copy.docx")

    def spans(name):
        root = etree.parse(folder / name).getroot()
        found = {}
        for span in root.iter("{*}span", "{*}p"):
            style = span.xpath("string(@text:style-name)", namespaces=root.nsmap)
            path = f"//style:style[@style:name='{style}']/*/@*[starts-with(local-name(), 'language')]"
            found[span.text] = set(root.xpath(path, namespaces=root.nsmap))
        return found

    new, copied = spans("new.fodt"), spans("copy.fodt")
    assert [new[text] for text in ("<b>&\ufffd one ", "deux", ARABIC, "こんにちは")] == [
        {"en"},
        {"fr"},
        {"ar"},
        {"ja"},
    ]
    assert "fr" in copied[FRENCH]
    assert read(tmp_path / "copy.docx").text == read(from_writer).text


def test_saved_work_finds_its_word_file_or_says_that_it_cannot(tmp_path):
    (tmp_path / "a.docx").write_bytes(package("<w:p><w:r><w:t>Hello there</w:t></w:r></w:p>"))
    export(track_work(read(tmp_path / "a.docx")), tmp_path / "a.json")
    assert read(tmp_path / "a.json").original == (tmp_path / "a.docx").read_bytes()
    (tmp_path / "a.docx").write_bytes(package(""))
    changed = read(tmp_path / "a.json")
    assert changed.original is None
    assert "moved or changed" in changed.notes[0]


@pytest.mark.parametrize("honest", [True, False])
def test_a_file_that_unpacks_past_the_limit_is_refused_unopened(read_bytes, monkeypatch, honest):
    monkeypatch.setattr(archive, "MAX_MARKUP_BYTES", 1_000_000)
    content = bytearray(package(" " * 20_000_000))
    if not honest:
        struct.pack_into("<I", content, content.rindex(b"PK\x01\x02") + 24, 1000)
    tracemalloc.start()
    with pytest.raises(FileError, match="limit of 1 MB" if honest else "damaged"):
        read_bytes("a.docx", content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5_000_000


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(512), "password-protected"),
        (package("<w:p/>")[:-30], "damaged"),
        (package("<w:p>"), "damaged"),
        pytest.param(
            package("<w:sdt>" * 5000 + "</w:sdt>" * 5000),
            "nested too deeply",
            marks=pytest.mark.skipif(etree.LIBXML_VERSION < (2, 13), reason="this libxml2 reads any depth"),
        ),
        (
            package("<w:p><w:r><w:t>&e;</w:t></w:r></w:p>", '<!DOCTYPE d [<!ENTITY e SYSTEM "a.docx">]>'),
            "entities",
        ),
    ],
    ids=["encrypted", "cut short", "bad XML", "deep", "entity"],
)
def test_a_refusal_names_the_cause(read_bytes, content, cause):
    with pytest.raises(FileError, match=rf"a\.docx: .*{cause}"):
        read_bytes("a.docx", content)


HIDING_STYLES = """
<w:style w:styleId="Base"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:styleId="Secret"><w:basedOn w:val="Base"/></w:style>
<w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>"""
SECRET_PARAGRAPH = '<w:p><w:pPr><w:pStyle w:val="Secret"/></w:pPr>{}</w:p>'


@pytest.mark.parametrize(
    "body",
    [
        f"<w:p>{run('seen')}{run('secret', '<w:vanish/>')}</w:p>",
        "<w:p>"
        + run("secret", '<w:rStyle w:val="Secret"/>')
        + run("seen", '<w:rStyle w:val="Loop"/>')
        + "</w:p>",
        SECRET_PARAGRAPH.format(run("secret") + run("seen", '<w:vanish w:val="0"/>')),
        f'<w:tbl><w:tblPr><w:tblStyle w:val="Secret"/></w:tblPr><w:p>{run("secret")}</w:p></w:tbl>'
        f"<w:p>{run('seen')}</w:p>",
        f"<w:p><w:r><w:rPr><w:vanish/></w:rPr><w:pict><w:p>{run('secret')}</w:p></w:pict></w:r>"
        f"{run('seen')}</w:p>",
        f'<w:p>{run("seen")}<w:r><w:rPr><w:vanish/></w:rPr><w:footnoteReference w:id="2"/></w:r></w:p>',
    ],
    ids=["run", "character style", "paragraph style", "table style", "text box", "footnote"],
)
def test_hidden_text_reaches_no_export(read_bytes, body):
    note = f'<w:footnote w:id="2"><w:p>{run("secret")}</w:p></w:footnote>' * ("footnote" in body)
    source = read_bytes("a.docx", package(body, styles=HIDING_STYLES, footnotes=note))
    assert source.text.strip() == "seen"
    assert not any(b"secret" in b"".join(render(track_work(source), format)) for format in ("html", "ssml"))


def test_a_symbol_parts_words(read_bytes):
    body = '<w:p><w:r><w:t>good</w:t><w:sym w:font="Wingdings" w:char="00E0"/><w:t>book</w:t></w:r></w:p>'
    assert read_bytes("a.docx", package(body)).text == "good\uf0e0book"


SMART_ART = package(
    f'<w:p>{run("Above it")}<w:r><w:drawing><relIds xmlns="diagram" r:dm="data"/></w:drawing></w:r></w:p>',
    data='<m xmlns:a="drawingml"><a:p><a:r><a:rPr lang="en-US"/><a:t>Say oui</a:t></a:r></a:p><a:p/></m>',
)


def test_smart_art_is_read(read_bytes):
    assert read_bytes("a.docx", SMART_ART).text == "Above it\nSay oui"


def test_smart_art_is_marked(read_bytes, mark_as):
    assert (13, 16, "fr-FR") in read_bytes(
        "b.docx", mark_as("a.docx", SMART_ART, {"oui": "fr"})
    ).declared.marks


@pytest.mark.parametrize(
    "part",
    [
        {"html": "<p>déjà <b>vu</b>".encode()},
        {"txt": "déjà vu".encode("utf-16")},
        {"docx": package(f"<w:p>{run('déjà vu')}</w:p>")},
        {
            "mht": b"MIME-Version: 1.0\nContent-Type: text/html; charset=utf-8\n"
            b"Content-Transfer-Encoding: quoted-printable\n\n<p>d=C3=A9j=C3=A0 vu"
        },
    ],
    ids=lambda part: next(iter(part)),
)
def test_an_inserted_file_is_read(read_bytes, part):
    body = f'<w:p>{run("a")}</w:p><w:altChunk r:id="{next(iter(part))}"/><w:p>{run("z")}</w:p>'
    assert read_bytes("a.docx", package(body, **part)).text == "a\ndéjà vu\nz"


def test_an_inserted_file_that_cannot_be_read_is_mentioned(read_bytes):
    assert "not read" in read_bytes("a.docx", package('<w:altChunk r:id="rtf"/>', rtf=rb"{\rtf1 a}")).notes[0]


@pytest.mark.parametrize(
    ("tag", "windows"),
    [("zh-Hant", "zh-TW"), ("sr", "sr-Cyrl-RS"), ("tl", "fil-PH"), ("kr", "kr-Latn-NG"), ("kbp", "kbp")],
)
def test_proofing_languages_have_the_names_that_windows_knows(work_of, tag, windows):
    assert runs_of(b"".join(render(work_of([(tag, "a")]), "docx")))[0][1]["lang"][0] == windows


def test_the_windows_name_of_central_kurdish_is_not_read_as_northern_kurdish(read_bytes):
    body = "<w:p>" + run("سڵاو", '<w:rtl/><w:lang w:bidi="ku-Arab-IQ"/>') + "</w:p>"
    assert read_bytes("a.docx", package(body)).declared.background == "ckb"


def test_english_cut_from_a_complex_run_is_not_complex(read_bytes, work_of):
    source = read_bytes("a.docx", package(f"<w:p>{run('สวัสดี hello', '<w:b/><w:cs/>')}</w:p>"))
    assert runs_of(b"".join(render(work_of([("th", "สวัสดี "), ("en", "hello")], source), "docx"))) == [
        ("สวัสดี ", {"b": [], "cs": [], "lang": ["th-TH", "th-TH"]}),
        ("hello", {"b": [], "lang": ["en-US"]}),
    ]


BRITISH = '<w:docDefaults><w:rPrDefault><w:rPr><w:lang w:val="en-GB"/></w:rPr></w:rPrDefault></w:docDefaults>'


@pytest.mark.parametrize(("replacing", "last"), [(False, "it-IT"), (True, "es-ES")])
def test_mark_sets_only_what_differs(mark_as, replacing, last):
    body = "<w:p>" + run("So it is, oui, or ", "<w:i/>") + run("hola", '<w:lang w:val="it-IT"/>') + "</w:p>"
    copy = mark_as("a.docx", package(body, styles=BRITISH), {"oui": "fr", "hola": "es"}, replacing)
    assert runs_of(copy) == [
        ("So it is, ", {"i": []}),
        ("oui", {"i": [], "lang": ["fr-FR"]}),
        (", or ", {"i": []}),
        ("hola", {"lang": [last]}),
    ]


def test_work_saved_with_text_that_is_now_hidden_still_exports(read_bytes, work_of):
    body = f"<w:p>{run('secret', '<w:vanish/>')}</w:p><w:p>{run('oui')}</w:p>"
    source = replace(read_bytes("a.docx", package(body)), text="secret\noui")
    copy = b"".join(render(work_of([("en", "secret\n"), ("fr", "oui")], source), "docx"))
    assert runs_of(copy) == [("secret", {"vanish": []}), ("oui", {"lang": ["fr-FR"]})]


@given(
    runs=st.lists(st.tuples(st.text("ab é&\t", max_size=6), st.sampled_from(["", "<w:b/>", "<w:vanish/>"]))),
    random=st.randoms(),
)
def test_taking_the_languages_out_gives_the_same_letters_in_the_same_formats(mark_at_random, runs, random):
    def letters(content):
        return [(each, {*properties} - {"lang"}) for text, properties in runs_of(content) for each in text]

    body = "".join(run(text.replace("&", "&amp;"), properties) for text, properties in runs)
    content = package(f"<w:p>{body}</w:p>", styles=BRITISH)
    assert letters(mark_at_random("a.docx", content, random, languages=["en", "fr", "de"])) == letters(
        content
    )
