"""The window's exports: their content, and the files that they must not replace."""

import csv
import json
import re
import shutil
import subprocess
import threading
import zipfile
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QMessageBox

from langseam.formats import EXPORTERS
from langseam.formats.exports import curves


def test_every_export_carries_the_corrections(user, say):
    user.open_text(say.english + say.french)
    user.select("the harbour at dawn, ")
    user.window.correcting.set_language("cy")
    start, end = user.text.index("the harbour"), user.text.index("and nobody")
    assert user.exported_switches() == [
        (start, "en", "cy"),
        (end, "cy", "en"),
        (len(say.english), "en", "fr"),
    ]
    for kind, exporter in EXPORTERS.items():
        path = user.write(f"{exporter.label}…", kind + exporter.extensions[0])
        content = zipfile.ZipFile(path).read("word/document.xml") if kind == "docx" else path.read_bytes()
        # LinCE's labels name no language: a third one is a foreign word.
        assert re.search(rb"\bfw\b" if kind == "lince" else rb"\bcy\b", content), kind
    assert json.loads((user.folder / "json.json").read_bytes())["text"] == user.text

    (user.folder / "parts").mkdir()
    folder = user.write("Split by language…", "parts")
    assert (folder / "text.cy.txt").read_text("utf-8") == "the harbour at dawn,\n"


def test_an_export_never_replaces_the_open_file(user, say):
    user.open_text(table := f"text\n{say.english}".replace(",", ""), "notes.csv")
    user.start_export("CSV of switches", user.folder / "notes.csv", QMessageBox.StandardButton.Yes)
    user.wait()
    assert "not replaced" in user.notice
    assert (user.folder / "notes.csv").read_text("utf-8") == table


@pytest.mark.parametrize("kind", ["png", "svg"])
def test_a_picture_of_the_plot_shows_what_the_window_does(user, say, kind):
    if kind == "svg" and not shutil.which("rsvg-convert"):
        pytest.skip("needs rsvg-convert")
    user.open_text(say.english * 400 + say.arabic * 2)
    plot, switch = user.window.plot, user.offsets[0]
    plot.set_view(switch - 100, switch + 100)
    user.wait()

    def as_in_the_window(dialog):
        dialog.purpose.setCurrentText("As in the window")
        dialog.accept()

    path = user.write(f"Plot as {kind.upper()}…", f"plot.{kind}", as_in_the_window)
    if kind == "svg":
        assert "SDWE, memory 6 bits" in "".join(ElementTree.parse(path).getroot().itertext())
        subprocess.run(["rsvg-convert", "-o", user.folder / "plot.png", path], check=True)
    picture = QImage(str(user.folder / "plot.png")).scaled(plot.size())
    for tag, offset in (("en", switch - 5), ("ar", switch + 5)):
        ribbon = picture.pixelColor(plot.point_of(offset) + QPoint(0, 15))
        assert ribbon.hue() == pytest.approx(user.session.colours.of(tag).hue(), abs=3)


def test_splitting_by_language_asks_before_it_replaces_a_file(user, say):
    user.open_text(say.english + say.french)
    (folder := user.folder / "parts").mkdir()
    (folder / "text.fr.txt").write_text("An earlier text", "utf-8")
    user.start_export("Split by language", folder, QMessageBox.StandardButton.No)
    user.wait()
    assert {path.name: path.read_text("utf-8") for path in folder.iterdir()} == {
        "text.fr.txt": "An earlier text"
    }

    user.start_export("Split by language", folder, QMessageBox.StandardButton.Yes)
    user.wait()
    assert [(folder / f"text.{tag}.txt").read_text("utf-8").strip() for tag in ("en", "fr")] == [
        say.english.strip(),
        say.french.strip(),
    ]


def test_large_work_is_saved_and_reopened_in_another_process(user, say, monkeypatch):
    monkeypatch.setattr("langseam_app.desktop.jobs.subprocess_call.LARGE", 0)
    user.open_text(say.english + say.french)
    user.select("the harbour at dawn, ")
    user.window.correcting.set_language("cy")
    stretches, path = user.stretches, user.write("Save", "work.json")
    user.choose("New")
    user.open(path)
    assert user.stretches == stretches

    user.choose("New")  # or the news that the open file has changed could replace the error
    path.write_bytes(path.read_bytes()[:-20])
    user.open(path)
    assert user.notice.startswith(f"{path}: the saved work is damaged")


def test_an_export_is_not_dropped_for_a_job_that_is_asked_for_meanwhile(user, say, monkeypatch):
    user.open_text(say.english + say.french)
    release = threading.Event()
    monkeypatch.setattr(curves, "curve_rows", lambda *_: (b"row" for _ in [1] if release.wait(60)))
    user.start_export("CSV of curves", user.folder / "curves.csv")
    user.window.status.encodings.actions()[0].trigger()
    release.set()
    user.wait()
    assert (user.folder / "curves.csv").read_bytes().endswith(b"row") and "wait for that" in user.notice


def test_enter_exports_the_picture(user, say):
    user.paste(say.english + say.arabic)
    path = user.write(
        "Plot as PNG…", "slide.png", lambda dialog: user.qtbot.keyClick(dialog, Qt.Key.Key_Return)
    )
    assert QImage(str(path)).width() == 1920


@pytest.mark.parametrize("label", ["CSV of switches…", "CSV of the summary…", "CSV of curves…"])
def test_the_source_column_is_relative_to_the_export(user, say, label):
    """The window opens files by their absolute paths, which must not reach what it writes."""
    user.open_text(say.english + say.french, "notes.txt")
    (user.folder / "shared").mkdir()
    with user.write(label, "shared/out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {row["source"] for row in csv.DictReader(file)} == {"../notes.txt"}


def test_the_dialog_groups_the_exports_by_purpose_and_starts_at_the_last_one(user, say):
    seen = {}

    def look(dialog):
        seen["first"] = dialog.choice.label
        for row in range(dialog.purposes.count()):
            dialog.purposes.setCurrentRow(row)
            seen[dialog.purposes.item(row).text()] = dialog.formats.item(0).text()
        dialog.reject()

    user.open_text(say.english + say.french)
    user.write("CoNLL-U", "text.conllu")
    user.will_answer(look)
    user.press("Ctrl+Shift+E")
    assert seen == {  # plain text has no marked copy
        "first": "CoNLL-U",
        "Tables": "CSV of switches",
        "Text to read or hear": "Web page",
        "Data for programs": "JSON (saved work)",
        "Pictures": "Chart of the summary",
    }
