import csv
import gc
import re
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QMessageBox

from langseam_app.desktop.jobs.worker import Worker
from langseam_app.desktop.widgets.background_panel import BackgroundPanel
from langseam_app.desktop.window import Window

PATIENCE = 120_000  # milliseconds: the first analysis compiles


def cells_of(model):
    columns = range(model.columnCount())
    return [[model.index(row, column).data() for column in columns] for row in range(model.rowCount())]


class User:
    """Works a real window, and reads what it shows."""

    def __init__(self, qtbot, folder):
        self.qtbot, self.folder = qtbot, folder
        self.window = Window()
        self.session, self.view = self.window.session, self.window.text.view
        self.window.resize(1280, 720)
        self.window.show()
        self.attend()

    def attend(self):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)

    def wait(self):
        QApplication.processEvents()
        workers = [self.session.scheduler, *self.window.findChildren(Worker)]
        panels = self.window.findChildren(BackgroundPanel)
        self.qtbot.waitUntil(
            lambda: not (any(each.busy for each in workers) or any(each.is_behind for each in panels)),
            timeout=PATIENCE,
        )
        QApplication.processEvents()

    def open(self, *paths):
        self.window.begin(*map(str, paths))
        self.wait()

    def open_text(self, text, name="text.txt"):
        (self.folder / name).write_bytes(text.encode())
        self.open(self.folder / name)

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.view.setFocus()
        self.press("Ctrl+V")

    def press(self, *sequences):
        for keys in sequences:
            self.qtbot.keySequence(QApplication.focusWidget(), QKeySequence(keys))
            self.wait()

    def type(self, text):
        self.qtbot.keyClicks(QApplication.focusWidget(), text)
        self.wait()

    def click(self, widget, point=None):
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=point or widget.rect().center())
        self.wait()

    def action(self, label):
        return next(
            each for each in self.window.findChildren(QAction) if each.text().replace("&", "") == label
        )

    def choose(self, label):
        assert self.action(label).isEnabled()
        self.action(label).trigger()
        self.wait()

    def dialog(self):
        dialog = QApplication.activeModalWidget()
        dialog.activateWindow()
        self.qtbot.waitUntil(dialog.isActiveWindow)
        return dialog

    def will_answer(self, reply, *later):
        """Answer the next dialogs in turn: a path for a file dialog, a message box's button, or a
        function that works some other dialog.
        """

        def answer():
            dialog = QApplication.activeModalWidget()
            kind = QFileDialog if isinstance(reply, Path) else QDialog if callable(reply) else QMessageBox
            if not isinstance(dialog, kind):
                return self.will_answer(reply, *later)
            if later:
                self.will_answer(*later)
            if isinstance(reply, Path):
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(reply))
                return dialog.accept()
            return reply(dialog) if callable(reply) else dialog.button(reply).click()

        QTimer.singleShot(2, self.window, answer)

    def write(self, label, name, *first):
        self.will_answer(*first, self.folder / name)
        self.choose(label)
        self.attend()
        return self.folder / name

    def exported_switches(self):
        path = self.write("CSV of switches…", f"switches-{len(list(self.folder.iterdir()))}.csv")
        with path.open(encoding="utf-8-sig", newline="") as file:
            return [(int(row["offset"]), row["before"], row["after"]) for row in csv.DictReader(file)]

    def select(self, words):
        start = self.text.index(words)
        self.session.select(start, start + len(words))

    def pick(self, language):
        """Answer the list of languages."""
        self.dialog()
        self.type(language)
        self.press("Return")
        self.attend()
        self.wait()

    def listed(self, panel, view=None):
        """The cells of a panel's table, once it has caught up."""
        self.qtbot.waitUntil(lambda: not panel.is_behind, timeout=PATIENCE)
        return cells_of((view or panel.view).model())

    def languages_of(self, words):
        findings = self.session.findings
        return [findings.span_at(found.start()).language for found in re.finditer(words, self.text)]

    @property
    def text(self):
        return self.session.document.text

    @property
    def rows(self):
        return cells_of(self.window.table.model)

    @property
    def offsets(self):
        return [int(row[0].split()[0].replace(",", "")) for row in self.rows]

    @property
    def stretches(self):
        return [
            (self.text[span.start : span.end].strip(), span.language)
            for span in self.session.findings.result.spans
        ]

    @property
    def notice(self):
        return self.window.notice.label.text() if self.window.notice.isVisible() else ""

    @property
    def report(self):
        return self.window.report.text.toPlainText() if self.window.report.isVisible() else ""

    def leave(self):
        self.window.chores.doing = ""
        self.session.document.mark_saved("", self.session.document.revision)
        self.window.close()
        for worker in self.window.findChildren(Worker):
            worker.wait()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def new_user(qtbot, tmp_path, qtlog):
    users = []

    def make():
        users.append(User(qtbot, tmp_path))
        return users[-1]

    yield make
    while users:
        users.pop().leave()
    gc.collect()  # here, so that no worker's thread is the one to destroy Qt's objects
    gc.freeze()
    assert [
        each.message for each in qtlog.records if "This plugin does not support" not in each.message
    ] == []


@pytest.fixture
def user(new_user):
    return new_user()


class Sentences:
    english = "The ferry left the harbour at dawn, and nobody on board had slept very well. "
    french = "Le bateau a quitté le port à l'aube, et personne à bord n'avait bien dormi. "
    german = "Die Fähre verließ den Hafen im Morgengrauen, und niemand hatte gut geschlafen. "
    arabic = "غادرت السفينة الميناء عند الفجر، ولم ينم أحد من الركاب جيدا في تلك الليلة. "


@pytest.fixture(scope="session")
def say():
    return Sentences
