"""Whatever a file holds, it gives either a text that every exporter takes, or a clear error."""

import io
import json
import zipfile
from pathlib import Path

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtGui import QPdfWriter, QTextDocument

from langseam import track
from langseam.errors import FileError
from langseam.formats import EXPORTERS, READERS, Work, read
from langseam.formats.writing import render
from langseam.settings import Settings

TEXT = "Good morning to you all. صباح الخير للجميع."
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
def sound(folder, qapp):
    document = docx.Document()
    document.add_paragraph(TEXT)
    document.save(folder / "sound.docx")
    QTextDocument(TEXT).print_(QPdfWriter(str(folder / "sound.pdf")))
    return {
        "text": TEXT.encode(),
        "docx": (folder / "sound.docx").read_bytes(),
        "pdf": (folder / "sound.pdf").read_bytes(),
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
        "json": SAVED,
    }


def zipped(entries):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return file.getvalue()


def edited(content, edits):
    for random, removed, inserted in edits:
        place = random.randrange(len(content) + 1)
        content = content[:place] + inserted + content[place + removed :]
    return content


def check(path, content):
    path.write_bytes(content)
    try:
        source = read(path)
        work = Work(source, *(source.saved or (Settings.of(), track(source.text))))
        exports = [b"".join(render(work, format)) for format in EXPORTERS]
    except FileError as error:
        assert str(error).startswith(f"{path}: ")
    else:
        assert json.loads(exports[list(EXPORTERS).index("json")])["text"] == source.text


@pytest.mark.parametrize("kind", READERS)
@given(content=st.binary())
def test_random_bytes(folder, kind, content):
    check(folder / f"a{READERS[kind].extensions[0]}", content)


@pytest.mark.parametrize("kind", READERS)
@given(edits=edits)
def test_a_sound_file_with_damage(folder, sound, kind, edits):
    check(folder / f"a{READERS[kind].extensions[0]}", edited(sound[kind], edits))


@given(
    edits=edits, part=st.sampled_from(["word/document.xml", "_rels/.rels", "word/_rels/document.xml.rels"])
)
def test_a_word_file_with_damage_inside(folder, sound, edits, part):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(sound["docx"])) as before, zipfile.ZipFile(file, "w") as after:
        for name in (name for name in before.namelist() if "styles" not in name):
            after.writestr(name, edited(before.read(name), edits if name == part else ()))
    check(folder / "a.docx", file.getvalue())


@given(random=st.randoms(use_true_random=True), value=values)
def test_saved_work_with_any_value_anywhere(folder, random, value):
    holder = saved = json.loads(SAVED)
    while True:
        key = random.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not isinstance(holder[key], dict | list) or random.random() < 0.3:
            break
        holder = holder[key]
    holder[key] = value
    check(folder / "a.json", json.dumps(saved).encode())
