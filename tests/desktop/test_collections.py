"""Folders and books in the window: their contents, previews, summaries, saving and recovery."""

import csv
import subprocess
import sys
import zipfile

import pytest
from click.testing import CliRunner
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QDialog, QMessageBox

from langseam_app.cli.commands import langseam as command
from langseam_app.desktop.jobs import file_reading
from langseam_app.desktop.panels.contents_panel import SWITCHES

Button = QMessageBox.StandardButton


@pytest.fixture
def corpus(tmp_path, say):
    files = {
        "a.txt": say.english + say.french + say.english,
        "empty.txt": "",
        "picture.png": "\0\1\4" * 99,
        "site/page.html": f'<html lang="en"><p>{say.english}</p><p>{say.german}</p></html>',
        "talk.cha": "@Begin\n@Languages:\teng\n"
        f"*LUC:\t{say.french}\n*ANA:\t{say.english}\n*LUC:\t{say.french}\n@End\n",
    }
    for name, content in files.items():
        (path := tmp_path / "corpus" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode())
    return tmp_path / "corpus"


def choose(box, text):
    box.setCurrentIndex(box.findText(text))
    box.activated.emit(box.currentIndex())


def test_a_single_text_shows_nothing_of_collections_or_the_review(user, say):
    user.open_text(say.english + say.french)
    window = user.window
    assert window.queue.isVisible() and window.inspector.isVisible()
    assert not window.text.margin.isVisible() and not user.action("Contents").isEnabled()


def test_a_folder_lists_its_files_and_why_one_cannot_be_read(user, corpus):
    user.open(corpus)
    panel = user.window.contents
    rows = user.listed(panel)
    assert [(name, switches) for name, _, switches in rows] == [
        ("picture.png", ""),
        ("a.txt", "2"),
        ("empty.txt", "0"),
        ("site/page.html", "1"),
        ("talk.cha", "2"),
    ]
    assert rows[0][1] == "Not read: a picture is not read: get its text with an OCR program first"
    assert "picture.png" in user.notice
    assert rows[1][1] == "English 67%, French 33%"
    assert [row[0] for row in user.rows][2:4] == ["77\nsite/page.html", "talk.cha\nANA"]

    panel.view.horizontalHeader().setSortIndicator(SWITCHES, Qt.SortOrder.DescendingOrder)
    assert [row[0] for row in user.listed(panel)][:3] == ["a.txt", "talk.cha", "site/page.html"]
    choose(user.window.queue.language_filter, "French")
    panel.search.setText("TALK")
    assert [row[0] for row in user.listed(panel)] == ["talk.cha"]


def test_the_list_jumps_to_a_file_and_through_a_speakers_turns(user, corpus, say):
    user.open(corpus)
    panel = user.window.contents
    user.listed(panel)
    panel.view.selectRow(3)
    assert user.text[user.session.cursor :].startswith(f"{say.english.strip()}\n{say.german.strip()}")
    labels = [str(place) for _, place in user.window.text.margin.labels()]
    assert labels[labels.index("site/page.html") :][:3] == ["site/page.html", "talk.cha, LUC", "ANA"]

    choose(panel.grouping, "Speakers")
    assert [row[0] for row in user.listed(panel)] == ["(no speaker)", "ANA", "LUC"]
    panel.view.selectRow(2)
    first = user.session.cursor
    panel.view.activated.emit(panel.view.currentIndex())
    assert first < user.session.cursor == user.text.rindex(say.french.strip())


def test_the_summary_is_pooled_or_grouped_and_exported_so(user, corpus):
    user.open(corpus)
    user.choose("Summary")
    panel = user.window.summary
    assert panel.total.text().endswith("with 5 switches.")
    choose(panel.grouping, "By file")
    rows = user.listed(panel, panel.group_indices)
    assert [(row[0], row[1]) for row in rows] == [
        ("a.txt", "2"),
        ("empty.txt", "0"),
        ("site/page.html", "1"),
        ("talk.cha", "2"),
    ]
    user.will_answer(path := user.folder / "summary.csv")
    user.click(panel.export_button)
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert {row["file"]: row["switches"] for row in csv.DictReader(file)} == {
            row[0]: row[1] for row in rows
        }


def test_dropped_files_open_together_and_those_alike_share_one_question(user, say):
    mime = QMimeData()
    for name in ("a.csv", "b.csv"):
        (user.folder / name).write_text(f'question,answer\n"{say.english}","{say.french}"\n', "utf-8")
    (user.folder / "c.txt").write_text(say.german, "utf-8")
    mime.setUrls([QUrl.fromLocalFile(user.folder / name) for name in ("a.csv", "b.csv", "c.txt")])

    def drop(answer):
        user.will_answer(answer)
        buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, mime, *buttons))
        user.wait()
        return [language for _, language in user.stretches]

    assert drop(lambda dialog: (dialog.list.setCurrentRow(1), dialog.accept())) == ["fr", "fr", "de"]
    assert drop(QDialog.reject) == ["de"]
    assert "2 of 3 files" in user.notice and "--" not in user.notice


def test_a_folder_with_nothing_to_read_leaves_the_text_alone(user, corpus, say):
    user.open_text(say.english)
    (folder := user.folder / "pictures").mkdir()
    user.open(folder)
    assert "no files" in user.notice
    (corpus / "picture.png").rename(folder / "picture.png")
    user.open(folder)
    assert "a picture is not read" in user.notice and user.text == say.english


def test_a_collection_is_corrected_saved_reopened_exported_and_marked_whole(new_user, corpus):
    user = new_user()
    user.open(corpus)
    user.select("harbour")
    user.press("Ctrl+L")
    user.pick("Welsh")
    user.press("F7", str(user.session.state.legend.index("cy") + 1))  # it asks about another "harbour"
    assert user.languages_of("harbour") == ["cy"] * 4
    path = user.write("Save", "work.json")
    later = new_user()
    later.open(path)
    assert later.session.findings.result.spans == user.session.findings.result.spans
    assert later.listed(later.window.contents) == user.listed(user.window.contents)
    assert len(later.exported_switches()) == 13

    (out := user.folder / "out").mkdir()
    later.write("Marked copies of the files…", "out")
    assert '<span lang="cy">harbour</span>' in (out / "site/page.html").read_text("utf-8")
    assert "harbour@s:cym" in (out / "talk.cha").read_text("utf-8")
    (out / "talk.cha").write_text("mine")
    later.start_export("Marked copies of the files", out, Button.No)
    later.wait()
    assert (out / "talk.cha").read_text() == "mine"


def labels(user):
    return [each.label for each in user.session.document.source.files]


def test_a_folder_opens_without_the_outputs_of_an_earlier_run(user, corpus):
    site, copy = corpus / "site", corpus / "site/out/page.html"
    assert CliRunner().invoke(command, ["mark", str(site), "-o", str(copy.parent)]).exit_code == 0
    user.open(site)
    assert labels(user) == ["page.html"]
    assert user.report == "Passed over 1 file: 1 written by an earlier run (out/page.html)."
    user.open(site, copy)
    assert labels(user) == ["out/page.html", "page.html"] and not user.report
    user.open(copy.parent)
    assert labels(user) == ["page.html"] and not user.report
    (site / "page.html").unlink()
    user.open(site)
    assert "only the outputs of an earlier run" in user.notice


def test_marked_copies_inside_the_folder_do_not_join_its_collection(user, corpus):
    user.open(corpus)
    before = labels(user)
    (corpus / "out").mkdir()
    user.write("Marked copies of the files…", "corpus/out")
    user.open(corpus)
    assert labels(user) == before and "2 written by an earlier run" in user.report


@pytest.fixture
def previews(user, monkeypatch):
    """A list that collects the text of each preview that the window shows."""
    monkeypatch.setattr(file_reading, "PREVIEW_BYTES", 300)
    monkeypatch.setattr(file_reading, "REPORT_EVERY", 0)
    shown = []
    user.session.opened.connect(lambda: user.session.document.is_preview and shown.append(user.text))
    return shown


def test_the_start_of_a_slow_read_shows_first(user, previews, corpus, say):
    user.open_text("id,text\n" + f'1,"{say.english}\n{say.french}"\n' * 50, "posts.csv")
    assert previews == [f"{say.english}\n{say.french}\n"] and user.text == previews[0] * 50
    user.open(corpus)
    assert previews[1:] == [(corpus / "a.txt").read_text("utf-8") + "\n"] and len(user.rows) == 5


def test_the_start_of_a_slow_read_reports_nothing_left_out(user, previews, say):
    reports = []
    user.session.opened.connect(lambda: reports.append(user.report))
    user.open_text("text,reply\n" + '"It is here.","It is not here."\n' * 200, "posts.csv")
    assert len(previews) == 1 and reports[0] == "" and "(800 words)" in reports[1]


def test_a_preview_is_withdrawn_if_the_whole_text_does_not_open(user, previews, say):
    user.open_text(say.german)
    table = "id,text\n" + f'1,"{say.english}"\n' * 50
    user.open_text(table + "1,2,3\n", "broken.csv")
    assert len(previews) == 1 and user.text == say.german and "more cells" in user.notice

    user.session.changed.connect(user.window.job_queue.cancel, Qt.ConnectionType.SingleShotConnection)
    user.open_text(table, "cancelled.csv")
    assert len(previews) == 2 and user.text == say.german

    user.view.setFocus()
    user.type("x")
    user.will_answer(Button.Cancel)
    user.open_text(table, "posts.csv")
    assert len(previews) == 2 and user.text == "x" + say.german


CRASH = """
import os, signal, sys
from PySide6.QtWidgets import QApplication
from langseam.runtime.user_folder import home
from langseam_app.desktop.window import Window

application = QApplication([])
window = Window()
window.begin(sys.argv[1])
while not (window.session.document.text and window.session.findings.is_complete) or window.job_queue.activity:
    application.processEvents()
text = window.session.document.text
for start in (text.index("harbour"), text.rindex("harbour")):
    window.session.select(start, start + 7)
    window.correcting.set_language("cy")
while not any(home().glob("unsaved/*.json")):
    application.processEvents()
os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
@pytest.mark.parametrize("padding", [0, 3000])  # a long copy is written by a process of its own
def test_a_reviewed_collection_comes_back_after_the_process_is_killed(user, corpus, say, padding):
    (corpus / "empty.txt").write_text(say.german * padding, "utf-8")
    assert subprocess.run([sys.executable, "-c", CRASH, corpus], timeout=200).returncode == -9
    user.open()
    assert user.languages_of("harbour") == ["cy"] * 4 and user.window.isWindowModified()
    assert len(user.listed(user.window.contents)) == 5
    (out := user.folder / "out").mkdir()
    user.write("Marked copies of the files…", "out")
    assert '<span lang="cy">harbour</span>' in (out / "site/page.html").read_text("utf-8")


def test_a_books_chapters_are_known_by_their_headings(user, say):
    chapters = [
        f"<h1>The &lt;b&gt;Ferry</h1><p>{say.english}</p>",
        f"<h2>II</h2><p>At Sea</p><p>{say.french}</p>",
        f"<h2>Chapter 3</h2><p>{say.german}</p>",
        f"<p>{say.english}</p>",
    ]
    numbers = range(len(chapters))
    items = "".join(f'<item id="{n}" href="text/{n}.xhtml" media-type="text/html"/>' for n in numbers)
    spine = "".join(f'<itemref idref="{n}"/>' for n in numbers)
    with zipfile.ZipFile(user.folder / "book.epub", "w") as book:
        book.writestr("mimetype", "application/epub+zip")
        book.writestr("META-INF/container.xml", '<container><rootfile full-path="book.opf"/></container>')
        book.writestr("book.opf", f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>")
        for number, chapter in enumerate(chapters):
            book.writestr(f"text/{number}.xhtml", f"<html><body>{chapter}</body></html>")
    user.open(user.folder / "book.epub")
    window, opening = user.window, "The ferry left the harbour at dawn, and nobody on board had…"
    titles = ["The <b>Ferry", "II. At Sea", "Chapter 3", opening]
    assert [row[0] for row in user.listed(window.contents)] == titles
    assert [place.heading for _, place in window.text.margin.labels()][:2] == titles[:2]
    user.choose("Summary")
    choose(window.summary.grouping, "By chapter")
    assert [row[0] for row in user.listed(window.summary, window.summary.group_indices)] == titles


NAV = """<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops"><body>
<nav epub:type="landmarks"><ol><li><a href="1.xhtml"/></li></ol></nav>
<nav epub:type="toc"><ol><li><a href="0.xhtml"/><ol><li><a href="1.xhtml#top"/></li></ol></li>
<li><a href="3.xhtml"/></li></ol></nav></body></html>"""
NCX = """<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/"><navMap>
<navPoint><content src="0.xhtml"/><navPoint><content src="1.xhtml"/></navPoint></navPoint>
<navPoint><content src="3.xhtml"/></navPoint></navMap></ncx>"""


@pytest.mark.parametrize(
    ("item", "contents", "depths"),
    [
        ('properties="nav"', NAV, [0, 1, 1, 0]),
        ('media-type="application/x-dtbncx+xml"', NCX, [0, 1, 1, 0]),
        ('properties="nav"', "<html", [0, 0, 0, 0]),
    ],
)
def test_a_books_chapters_nest_as_its_contents_do_in_saved_work_too(user, say, item, contents, depths):
    items = "".join(
        f'<item id="{n}" href="{n}.xhtml" media-type="text/html"/><itemref idref="{n}"/>' for n in range(4)
    )
    with zipfile.ZipFile(user.folder / "book.epub", "w") as book:
        book.writestr("META-INF/container.xml", '<container><rootfile full-path="book.opf"/></container>')
        book.writestr("book.opf", f'<package><item id="toc" href="toc" {item}/>{items}</package>')
        book.writestr("toc", contents)
        for number in range(4):
            book.writestr(f"{number}.xhtml", f"<html><body><p>{say.english}</p></body></html>")
    user.open(user.folder / "book.epub")
    user.open(user.write("Save", "work.json"))
    assert [row[0].count("\N{EM SPACE}") for row in user.listed(user.window.contents)] == depths
