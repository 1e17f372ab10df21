"""The library, the command line and the window give the same result for a file."""

import json
import random
import zipfile

import docx
import openpyxl
import pyarrow
import pytest
from click.testing import CliRunner
from pyarrow import parquet
from PySide6.QtGui import QPdfWriter, QTextDocument

import langseam
from langseam import formats
from langseam.file_tracking import track_source
from langseam.formats import READERS
from langseam.formats.collection import build_collection, list_files, read_collection_file
from langseam_app.cli.commands import langseam as command

ODF = "urn:oasis:names:tc:opendocument:xmlns:"
LINES = [
    "no puedo ir hoy, I have to work late",
    "mañana tengo otro meeting con el jefe",
    "The ferry left the harbour at dawn",
    "I told her no me gusta and she laughed",
    "vamos al mall después de la clase",
    "Le bateau a quitté le port, and nobody had slept",
]
TURNS = [(number, ("Ana", "Luis")[number % 2], line) for number, line in enumerate(LINES, 1)]
# It is longer than one of the engine's chunks, so that the tags of its marked copy would move the cuts.
LONG_MARKDOWN = "# Notes\n\n" + "\n\n".join(
    ", ".join(random.Random(seed).sample(LINES, 3)) + " `code`." for seed in range(350)
)


def each_turn(pattern):
    return "".join(pattern.format(number=number, name=name, line=line) for number, name, line in TURNS)


def word_document(path):
    document = docx.Document()
    for line in LINES:
        document.add_paragraph(line)
    document.save(path)


def workbook(path):
    book = openpyxl.Workbook()
    for row in [("id", "speaker", "text"), *TURNS]:
        book.active.append(row)
    book.save(path)


def pdf(path):
    QTextDocument("\n".join(LINES)).print_(QPdfWriter(str(path)))


def saved_work(path):
    formats.export(langseam.track_file(write_sample(path.parent, "markdown"), unit="sentence"), path)


def tokens(line, pattern):
    return "".join(pattern.format(*each) for each in enumerate(line.split(), 1)) + "\n"


PAGE = f'<html lang="en"><body>{each_turn("<p>{line}</p>")}</body></html>'
# By reader: a file's name, and its text, the entries of its archive, or a function that writes it.
SAMPLES = {
    "text": ("a.txt", "\n".join(LINES)),
    "markdown": ("a.md", LONG_MARKDOWN),
    "docx": ("a.docx", word_document),
    "odt": (
        "a.odt",
        {
            "content.xml": f'<a xmlns:office="{ODF}office:1.0" xmlns:text="{ODF}text:1.0"><office:body>'
            f"<office:text>{each_turn('<text:p>{line}</text:p>')}</office:text></office:body></a>"
        },
    ),
    "pdf": ("a.pdf", pdf),
    "html": ("a.html", PAGE),
    "xhtml": ("a.xhtml", PAGE),
    "epub": (
        "a.epub",
        {
            "META-INF/container.xml": '<a><rootfile full-path="b"/></a>',
            "b": '<b><item id="c" href="c" media-type="application/xhtml+xml"/><itemref idref="c"/></b>',
            "c": PAGE,
        },
    ),
    "subtitles": ("a.vtt", "WEBVTT\n\n" + each_turn("00:0{number}.000 --> 00:0{number}.900\n{line}\n\n")),
    "ass": ("a.ass", each_turn("Dialogue: 0,0:00:0{number}.00,0:00:0{number}.90,,{name},0,0,0,,{line}\n")),
    "xml": ("a.xml", f"<posts>{each_turn('<post>{line}</post>')}</posts>"),
    "tei": ("tei.xml", "<TEI><text>" + each_turn('<u who="{name}">{line}</u>') + "</text></TEI>"),
    "tmx": ("a.tmx", f"<tmx>{each_turn('<tu><tuv><seg>{line}</seg></tuv></tu>')}</tmx>"),
    "alto": ("a.alto", "<alto>" + each_turn('<TextBlock><String CONTENT="{line}"/></TextBlock>') + "</alto>"),
    "parquet": ("a.parquet", lambda path: parquet.write_table(pyarrow.table({"text": LINES}), path)),
    "csv": ("a.csv", "id,text\n" + each_turn('{number},"{line}"\n')),
    "tsv": ("a.tsv", "id\ttext\n" + each_turn("{number}\t{line}\n")),
    "jsonl": ("a.jsonl", each_turn('{{"text": "{line}"}}\n')),
    "json-table": ("a.json", json.dumps([{"id": number, "text": line} for number, _, line in TURNS])),
    "xlsx": ("a.xlsx", workbook),
    "conllu": ("a.conllu", "".join(tokens(line, "{}\t{}" + "\t_" * 8 + "\n") for line in LINES)),
    "tokens": ("a.conll", "".join(tokens(line, "{1}\t_\n") for line in LINES)),
    "chat": ("a.cha", "@Begin\n@Languages:\teng, spa, fra\n" + each_turn("*ANA:\t{line} .\n") + "@End\n"),
    "elan": (
        "a.eaf",
        '<ANNOTATION_DOCUMENT><TIER TIER_ID="Ana">'
        + each_turn(
            '<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{number}">'
            "<ANNOTATION_VALUE>{line}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>"
        )
        + "</TIER></ANNOTATION_DOCUMENT>",
    ),
    "textgrid": (
        "a.TextGrid",
        '"ooTextFile" "TextGrid" 0 9 <exists> 1 "IntervalTier" "Ana" 0 9 6 '
        + each_turn('{number} {number}.5 "{line}" '),
    ),
    "whatsapp": ("whatsapp.txt", each_turn("1/2/23, 9:0{number} - {name}: {line}\n")),
    "telegram": (
        "telegram.json",
        json.dumps(
            {"messages": [{"type": "message", "from": name, "text": line} for _, name, line in TURNS]}
        ),
    ),
    "dialogue": ("dialogue.txt", each_turn("{name}: {line}\n")),
    "email": ("a.mbox", each_turn("From {name}\nFrom: {name}\n\n{line}\n\n")),
    "json": ("work.json", saved_work),
}


def portuguese_word_document(path):
    document = docx.Document()
    document.add_paragraph(SCRAP)
    document.styles.element.xpath("//w:lang")[0].set(docx.oxml.ns.qn("w:val"), "pt-BR")
    document.save(path)


def portuguese_pdf(path):
    QTextDocument(SCRAP).print_(QPdfWriter(str(path)))
    path.write_bytes(path.read_bytes().replace(b"/Type /Catalog", b"/Type /Catalog /Lang (pt-BR)"))


SCRAP = "hospital"  # English, unless Portuguese is preferred
PORTUGUESE_PAGE = f'<html lang="pt-BR"><body><p>{SCRAP}</p></body></html>'
# For each reader whose format can declare a main language, the scrap in a file that declares Portuguese.
PORTUGUESE = {
    "markdown": f"---\nlang: pt-BR\n---\n{SCRAP}\n",
    "docx": portuguese_word_document,
    "odt": {
        "content.xml": f'<a xmlns:office="{ODF}office:1.0" xmlns:text="{ODF}text:1.0" '
        f'xmlns:style="{ODF}style:1.0" xmlns:fo="{ODF}xsl-fo-compatible:1.0"><office:automatic-styles>'
        '<style:style style:name="P" style:family="paragraph">'
        '<style:text-properties fo:language="pt" fo:country="BR"/></style:style></office:automatic-styles>'
        f'<office:body><office:text><text:p text:style-name="P">{SCRAP}</text:p>'
        "</office:text></office:body></a>"
    },
    "pdf": portuguese_pdf,
    "html": PORTUGUESE_PAGE,
    "xhtml": PORTUGUESE_PAGE,
    "epub": {**SAMPLES["epub"][1], "c": PORTUGUESE_PAGE},
    "subtitles": f"WEBVTT\nLanguage: pt-BR\n\n00:01.000 --> 00:01.900\n{SCRAP}\n",
    "chat": f"@Begin\n@Languages:\tjpn, por\n*ANA:\t{SCRAP} .\n@End\n",
}


def write_sample(folder, kind, content=None):
    path, content = folder / SAMPLES[kind][0], content or SAMPLES[kind][1]
    if isinstance(content, str):
        path.write_bytes(content.encode())
    elif isinstance(content, dict):
        with zipfile.ZipFile(path, "w") as archive:
            for entry in content.items():
                archive.writestr(*entry)
    else:
        content(path)
    return path


def marked_copy(path, folder):
    work = langseam.track_file(path)
    copy = folder / f"marked-{path.stem}{work.source.reader.marked_as or path.suffix}"
    formats.mark(work, copy)
    return copy


@pytest.fixture
def on_the_command_line(tmp_path_factory, monkeypatch):
    """A function that tracks a file with the command line, and returns the saved result."""
    monkeypatch.setattr(
        "langseam.runtime.processes.cores", lambda: 1
    )  # forking is unsafe once there are threads

    def track(path):
        output = tmp_path_factory.mktemp("output") / "work.json"
        outcome = CliRunner().invoke(command, ["track", str(path), "-o", str(output)], catch_exceptions=False)
        assert outcome.exit_code == 0, outcome.output
        return formats.read(output).saved.result

    return track


def assert_the_window_has(user, work):
    """Checks that the window shows, exports and starts a review from the result of `work`."""
    assert user.session.findings.result == work.result and len(work.result.shares) > 1
    *_, exported = user.session.state.work()
    assert exported.result == work.result
    user.press("F7")
    assert user.session.state.review_features.guess == work.result
    user.press("Esc")


@pytest.mark.parametrize(
    ("kind", "is_marked"),
    [(kind, False) for kind in READERS] + [(kind, True) for kind, reader in READERS.items() if reader.marker],
)
def test_every_reader_gives_one_answer(user, on_the_command_line, kind, is_marked):
    path = write_sample(user.folder, kind)
    source = formats.read(path)
    assert source.saved if kind == "json" else source.kind == kind
    path = marked_copy(path, user.folder) if is_marked else path
    work = langseam.track_file(path)
    assert on_the_command_line(path) == work.result
    user.open(path)
    assert_the_window_has(user, work)


@pytest.mark.parametrize("kind", PORTUGUESE)
def test_a_declared_language_is_preferred_everywhere(user, on_the_command_line, kind):
    path = write_sample(user.folder, kind, PORTUGUESE[kind])
    work = langseam.track_file(path)
    assert [*work.result.shares] == ["pt"] and work.settings.prefer is None
    assert [*langseam.track_file(path, prefer=["fi"]).result.shares] == ["en"]
    user.open(path)
    assert on_the_command_line(path) == work.result == user.session.findings.result
    saved = user.write("Save", "work.json")
    assert langseam.track_file(saved, unit="word").result == work.result  # a setting has it tracked again


def test_editing_the_language_that_markdown_declares_changes_the_result(user):
    user.open(write_sample(user.folder, "markdown", PORTUGUESE["markdown"]))
    user.select("pt-BR")
    user.paste("fi")
    assert [*user.session.findings.result.shares] == ["en"]
    user.press("Ctrl+Z")
    assert [*user.session.findings.result.shares] == ["pt"]


@pytest.mark.parametrize("name", ["whisper.json", "posts.jsonl.gz", "nested.jsonl"])
def test_timed_packed_and_nested_json_gives_one_answer(user, on_the_command_line, faults, name):
    user.open(faults / name)
    result = langseam.track_file(faults / name).result
    assert result.spans and result == on_the_command_line(faults / name) == user.session.findings.result


def test_a_folder_of_plain_and_marked_files_gives_the_librarys_answer_for_that_collection(user):
    for kind, reader in READERS.items():
        if kind != "json" and (path := write_sample(user.folder, kind)) and reader.marker:
            marked_copy(path, user.folder)
    name, files = list_files([str(user.folder)])
    source = build_collection(
        name, [(label, read_collection_file(label, path)) for label, path in files.items()]
    )
    assert not source.unreadable_files
    user.open(user.folder)
    assert_the_window_has(user, track_source(source, {}))


def test_marking_markdown_changes_no_curve_word_or_question(user):
    def seen(path):
        user.open(path)
        user.press("F7")
        features, text = user.session.state.review_features, user.text
        words = [text[start:end] for start, end in zip(features.starts, features.ends, strict=True)]
        questions = [(row[0], row[1], row[2].split("\n")[1], row[3]) for row in user.queued]
        user.press("Esc")
        curves = user.write("CSV of curves…", f"{path.stem}.csv").read_text("utf-8-sig").splitlines()[1:]
        points = [row.split(",")[-2:] for row in curves]
        letters = [(text[int(offset) :][:1], value) for offset, value in points]
        return words, questions, letters

    path = write_sample(user.folder, "markdown")
    assert seen(marked_copy(path, user.folder)) == seen(path)
