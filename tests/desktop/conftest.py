"""Fixtures for the window's tests: a `user` who works a real window, and sentences to `say`."""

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
    """Returns the displayed data of a Qt table `model`, as a list of rows."""
    columns = range(model.columnCount())
    return [[model.index(row, column).data() for column in columns] for row in range(model.rowCount())]


class User:
    """Works a real window as a user would, and reads what it shows. Its files go in `folder`."""

    def __init__(self, qtbot, folder):
        self.qtbot, self.folder = qtbot, folder
        self.window = Window()
        self.session, self.view = self.window.session, self.window.text.view
        self.window.resize(1280, 720)
        self.window.show()
        self.attend()

    def attend(self):
        """Makes this window the active one, so that it gets the keys."""
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)

    def wait(self):
        """Waits until all background work has ended and the panels are up to date."""
        QApplication.processEvents()
        workers = [self.session.scheduler, *self.window.findChildren(Worker)]
        panels = self.window.findChildren(BackgroundPanel)
        self.qtbot.waitUntil(
            lambda: not (any(each.busy for each in workers) or any(each.is_behind for each in panels)),
            timeout=PATIENCE,
        )
        QApplication.processEvents()

    def open(self, *paths):
        """Opens `paths` as at start-up. With none, any work left by a crash is recovered."""
        self.window.begin(*map(str, paths))
        self.wait()

    def open_text(self, text, name="text.txt"):
        """Writes `text` to a file called `name`, and opens it."""
        (self.folder / name).write_bytes(text.encode())
        self.open(self.folder / name)

    def paste(self, text):
        """Pastes `text` into the text view."""
        QApplication.clipboard().setText(text)
        self.view.setFocus()
        self.press("Ctrl+V")

    def press(self, *sequences):
        """Presses each of the key `sequences`, such as "Ctrl+Z", in the widget that has the focus."""
        for keys in sequences:
            self.qtbot.keySequence(QApplication.focusWidget(), QKeySequence(keys))
            self.wait()

    def type(self, text):
        """Types `text` into the widget that has the focus."""
        self.qtbot.keyClicks(QApplication.focusWidget(), text)
        self.wait()

    def click(self, widget, point=None):
        """Clicks `widget` at `point`, or else at its centre."""
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=point or widget.rect().center())
        self.wait()

    def action(self, label):
        """Returns the command with this `label`."""
        return next(
            each for each in self.window.findChildren(QAction) if each.text().replace("&", "") == label
        )

    def choose(self, label):
        """Triggers the command with this `label`, which must be enabled."""
        assert self.action(label).isEnabled()
        self.action(label).trigger()
        self.wait()

    def set_parameter(self, name, value):
        """Sets a parameter of the main tracker in the toolbar's Settings, and closes that."""
        self.choose("Settings")
        self.window.settings.controls[name].show_value(value)
        self.window.settings.close()
        self.attend()
        self.wait()

    def dialog(self):
        """Returns the open modal dialog, once it is active."""
        dialog = QApplication.activeModalWidget()
        dialog.activateWindow()
        self.qtbot.waitUntil(dialog.isActiveWindow)
        return dialog

    def will_answer(self, reply, *later):
        """Arranges to answer the next dialog with `reply`, and those after it with `later`.

        A reply is a path for a file dialog, a button for a message box, or a function that works any dialog.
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

    def accept_preview(self, dialog):
        """Accepts the preview before marking once it has counted, and keeps its text as `previewed`."""
        self.qtbot.waitUntil(dialog.write_button.isEnabled, timeout=PATIENCE)
        self.previewed = dialog.preview.toPlainText()
        dialog.write_button.click()

    def start_export(self, label, *replies):
        """Opens the Export dialog and chooses `label` there. `replies` answer the dialogs that follow."""

        def choose(dialog):
            dialog.select(label)
            assert dialog.choice.label == label
            dialog.accept()

        if label.startswith("Marked") and not (replies and callable(replies[0])):
            replies = self.accept_preview, *replies
        self.will_answer(choose, *replies)
        self.action("Export…").trigger()

    def write(self, label, name, *first):
        """Writes the file `name` with the Save command or the export `label`, and returns its path.

        `first` are the replies to any dialogs that come before the file dialog.
        """
        if label.startswith("Save"):
            self.will_answer(*first, self.folder / name)
            self.choose(label)
        else:
            self.start_export(label.rstrip("…"), *first, self.folder / name)
            self.wait()
        self.attend()
        return self.folder / name

    def exported_switches(self):
        """Exports the switches as CSV, and returns the (offset, before, after) of each."""
        path = self.write("CSV of switches…", f"switches-{len(list(self.folder.iterdir()))}.csv")
        with path.open(encoding="utf-8-sig", newline="") as file:
            return [(int(row["offset"]), row["before"], row["after"]) for row in csv.DictReader(file)]

    def select(self, words):
        """Selects the first occurrence of `words`."""
        start = self.text.index(words)
        self.session.select(start, start + len(words))

    def pick(self, language):
        """Chooses `language` by name in the open language picker."""
        self.dialog()
        self.type(language)
        self.press("Return")
        self.attend()
        self.wait()

    def listed(self, panel, view=None):
        """Returns the cells of `panel`'s table, or of its `view` if given, once the panel is up to date."""
        self.window.show_panel(panel)
        self.qtbot.waitUntil(lambda: not panel.is_behind, timeout=PATIENCE)
        return cells_of((view or panel.view).model())

    def languages_of(self, words):
        """Returns the language at each match of the pattern `words`."""
        findings = self.session.findings
        return [findings.span_at(found.start()).language for found in re.finditer(words, self.text)]

    @property
    def text(self):
        return self.session.document.text

    @property
    def rows(self):
        """The cells of the queue's list of switches, to which this turns."""
        self.window.queue.show_list(self.window.queue.switches)
        return cells_of(self.window.queue.table.model())

    @property
    def queued(self):
        """The cells of the list that the queue shows."""
        self.wait()
        return cells_of(self.window.queue.table.model())

    @property
    def offsets(self):
        """The offsets that the list of switches shows."""
        return [int(row[0].split()[0].replace(",", "")) for row in self.rows]

    @property
    def stretches(self):
        """The text and the language of each span."""
        return [
            (self.text[span.start : span.end].strip(), span.language)
            for span in self.session.findings.result.spans
        ]

    @property
    def notice(self):
        """The message in the notice bar, or "" if it is hidden."""
        return self.window.notice.label.text() if self.window.notice.isVisible() else ""

    @property
    def report(self):
        """The report of text that was left out in reading, or "" if it is hidden."""
        return self.window.report.text.toPlainText() if self.window.report.isVisible() else ""

    def leave(self):
        """Closes and destroys the window, without any question about unsaved work."""
        self.window.job_queue.activity = ""
        self.session.document.mark_saved("", self.session.document.revision)
        self.window.close()
        for worker in self.window.findChildren(Worker):
            worker.wait()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def new_user(qtbot, tmp_path, qtlog):
    """A function that opens another window. The test fails if Qt logs a warning."""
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
    """One sentence in each of four languages."""

    english = "The ferry left the harbour at dawn, and nobody on board had slept very well. "
    french = "Le bateau a quitté le port à l'aube, et personne à bord n'avait bien dormi. "
    german = "Die Fähre verließ den Hafen im Morgengrauen, und niemand hatte gut geschlafen. "
    arabic = "غادرت السفينة الميناء عند الفجر، ولم ينم أحد من الركاب جيدا في تلك الليلة. "


@pytest.fixture(scope="session")
def say():
    return Sentences
