"""Whatever a file holds, it gives either a text that every exporter takes, or a clear error."""

import io
import json
import zipfile
from pathlib import Path

import docx
import openpyxl
import pyarrow
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet
from PySide6.QtGui import QPdfWriter, QTextDocument

from langseam.engine import track_text
from langseam.errors import FileError
from langseam.formats import EXPORTERS, READERS, Work, read
from langseam.formats.exporting import render
from langseam.formats.marking import render_marked, why_unmarkable
from langseam.formats.reading import parse
from langseam.settings import Settings

TEXT = "Good morning to you all. صباح الخير للجميع."
BLANKS = "\t_" * 7
ODF = "urn:oasis:names:tc:opendocument:xmlns:"
SAVED = (Path(__file__).parents[1] / "fixtures" / "saved-version-1.json").read_bytes()
edits = st.lists(
    st.tuples(st.randoms(use_true_random=True), st.integers(0, 4), st.binary(max_size=4)), max_size=4
)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("any")


@pytest.fixture(scope="module")
def valid_files(folder, qapp):
    """A small valid file of each format, by its key in READERS."""
    document = docx.Document()
    document.add_paragraph(TEXT)
    document.save(folder / "valid.docx")
    book = openpyxl.Workbook()
    book.active.append(["text"])
    book.active.append([TEXT])
    book.save(folder / "valid.xlsx")
    QTextDocument(TEXT).print_(QPdfWriter(str(folder / "valid.pdf")))
    parquet.write_table(pyarrow.table({"text": [TEXT, None], "tags": [["a"], []]}), folder / "valid.parquet")
    return {
        "text": TEXT.encode(),
        "docx": (folder / "valid.docx").read_bytes(),
        "pdf": (folder / "valid.pdf").read_bytes(),
        "html": f'<meta charset="utf-8"><p style="a">{TEXT}</p><pre>&amp;</pre>'.encode(),
        "subtitles": f"1\n00:00:01,000 --> 00:00:02,000\n<i>{TEXT}</i>\n".encode(),
        "markdown": f"# A\n\n*{TEXT}* <span lang=fr>`b` [c](d)</span>\n".encode(),
        "xhtml": f'<html xml:lang="en"><p>{TEXT}<br/>&amp;</p></html>'.encode(),
        "odt": zipped(
            {
                "content.xml": f'<a xmlns:office="{ODF}office:1.0" xmlns:text="{ODF}text:1.0"><office:body>'
                f"<office:text><text:p>{TEXT}</text:p></office:text></office:body></a>"
            }
        ),
        "epub": zipped(
            {
                "META-INF/container.xml": '<a><rootfile full-path="b"/></a>',
                "b": '<b><item id="c" href="c" media-type="application/xhtml+xml"/><itemref idref="c"/></b>',
                "c": f"<html><p>{TEXT}</p></html>",
            }
        ),
        "ass": f"[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,a,b,0,0,0,,{{\\i1}}{TEXT}\\N-c\n".encode(),
        "xml": f'<a><b c="d">{TEXT}<e xml:lang="fr">f</e></b><g/></a>'.encode(),
        "tei": f'<TEI><text><sp who="a"><p>{TEXT}<lb break="no"/><hi>b</hi></p></sp></text></TEI>'.encode(),
        "tmx": f'<tmx><tu><tuv xml:lang="en"><seg>{TEXT}<ph>a</ph></seg></tuv></tu></tmx>'.encode(),
        "alto": f'<alto><Page PHYSICAL_IMG_NR="1"><String CONTENT="{TEXT}"/><HYP/></Page></alto>'.encode(),
        "parquet": (folder / "valid.parquet").read_bytes(),
        "csv": f'id;speaker;text\n1;a;"{TEXT}"\n2;b;\n'.encode(),
        "tsv": f"text\tlang\n{TEXT}\ten\n".encode(),
        "jsonl": f'{{"text": "{TEXT}", "langseam_spans": [{{"start": 0}}]}}\n{{}}\n'.encode(),
        "json-table": f'{{"a": [{{"text": "{TEXT}", "b": ["c"]}}, {{"text": ["d", {{"e": 1}}]}}]}}'.encode(),
        "xlsx": (folder / "valid.xlsx").read_bytes(),
        "conllu": (
            "# speaker = a\n" + "".join(f"{n}\tdel{BLANKS}\tLang=es\n" for n in ("1-2", 1, 2, 3))
        ).encode(),
        "tokens": "token\tlabel\nGood\ten\n\nصباح\tar\n!\n".encode(),
        "chat": f"@Begin\n@Languages:\teng, ara\n*A:\t[- ara] <b@s> [/] {TEXT} \x151_2\x15\n".encode(),
        "elan": (
            '<ANNOTATION_DOCUMENT><TIER TIER_ID="a"><ANNOTATION><REF_ANNOTATION ANNOTATION_ID="b" '
            f'ANNOTATION_REF="b"><ANNOTATION_VALUE>{TEXT}</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION>'
            "</TIER></ANNOTATION_DOCUMENT>"
        ).encode(),
        "textgrid": f'"ooTextFile" "TextGrid" 0 1 <exists> 1 "IntervalTier" "a" 0 1 1 0 1 "{TEXT}"'.encode(),
        "whatsapp": f"1/2/23, 9:05 - A: {TEXT}\n[1/2/23, 9:05:00] B: =1\n".encode(),
        "telegram": f'{{"messages": [{{"from": "a", "text": ["{TEXT}", {{"text": "b"}}]}}]}}'.encode(),
        "dialogue": f"Ana: {TEXT}\nLuis: 😀 {TEXT}\n".encode(),
        "email": (
            "From a\nFrom: é <a@b>\nDate: 1 May 2020 09:05 +0100\nSubject: =?utf-8?q?a?=\n"
            f"Content-Type: multipart/alternative; boundary=c\n\n--c\n\n{TEXT}\n--c\n"
            "Content-Type: text/html; charset=utf-7; name*=utf-8''d\n\n<p>+AOk-</p>\n--c--\n"
        ).encode(),
        "json": SAVED,
    }


def zipped(entries):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return file.getvalue()


def damage(content, edits):
    for random, removed, inserted in edits:
        place = random.randrange(len(content) + 1)
        content = content[:place] + inserted + content[place + removed :]
    return content


def assert_read_or_refused(path, content, kind=None):
    """Reads, marks and exports the content. The only error allowed is a FileError that names the file."""
    path.write_bytes(content)
    try:
        source = read(path, format=kind)
        settings = Settings.of()
        found = source.saved or (settings, track_text(source.prose, settings, source.boundaries))
        work = Work(source, *found)
        if not why_unmarkable(source):
            assert all(b"".join(render_marked(work, replace)) or not source.text for replace in (False, True))
        exports = [b"".join(render(work, format)) for format in EXPORTERS]
    except FileError as error:
        assert str(error).startswith(f"{path}: ")
    else:
        assert json.loads(exports[list(EXPORTERS).index("json")])["text"] == source.text


@pytest.mark.parametrize("kind", READERS)
@given(content=st.binary())
def test_random_bytes(folder, kind, content):
    assert_read_or_refused(folder / "a", content, kind)


@pytest.mark.parametrize("kind", READERS)
@given(edits=edits)
def test_a_valid_file_with_damage(folder, valid_files, kind, edits):
    assert_read_or_refused(folder / "a", damage(valid_files[kind], edits), kind)


@given(
    edits=edits, part=st.sampled_from(["word/document.xml", "_rels/.rels", "word/_rels/document.xml.rels"])
)
def test_a_word_file_with_damage_inside(folder, valid_files, edits, part):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(valid_files["docx"])) as before, zipfile.ZipFile(file, "w") as after:
        for name in (name for name in before.namelist() if "styles" not in name):
            after.writestr(name, damage(before.read(name), edits if name == part else ()))
    assert_read_or_refused(folder / "a.docx", file.getvalue())


@given(
    edits=edits, part=st.sampled_from(["xl/workbook.xml", "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"])
)
def test_a_workbook_with_damage_inside(folder, valid_files, edits, part):
    with zipfile.ZipFile(io.BytesIO(valid_files["xlsx"])) as book:
        entries = {name: damage(book.read(name), edits if name == part else ()) for name in book.namelist()}
    assert_read_or_refused(folder / "a.xlsx", zipped(entries))


@pytest.mark.parametrize("kind", ["json", "conllu"])
@given(random=st.randoms(use_true_random=True), value=values)
def test_saved_work_with_any_value_anywhere(folder, valid_files, kind, random, value):
    source = parse(valid_files[kind], "a", format=kind)
    work = Work(source, Settings.of(), track_text(source.text, Settings.of()))
    holder = saved = json.loads(SAVED if source.saved else b"".join(render(work, "json")))
    while True:
        key = random.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not isinstance(holder[key], dict | list) or not holder[key] or random.random() < 0.3:
            break
        holder = holder[key]
    holder[key] = value
    assert_read_or_refused(folder / "a.json", json.dumps(saved).encode())
