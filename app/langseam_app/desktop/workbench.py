"""The views and the commands, laid out and joined to the session. The menus and the toolbar work on this."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QApplication,
    QDockWidget,
    QHBoxLayout,
    QLabel,
    QMainWindow,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from langseam.formats import READERS
from langseam_app.desktop.commands.files import Files
from langseam_app.desktop.commands.language_picker import LanguagesPicker
from langseam_app.desktop.commands.live import ClipboardWatch, FileWatch
from langseam_app.desktop.commands.recovering import Recovering
from langseam_app.desktop.commands.review import Review
from langseam_app.desktop.commands.stage import Stage
from langseam_app.desktop.commands.teaching import Teaching
from langseam_app.desktop.state.chores import Chores
from langseam_app.desktop.state.playback import Playback
from langseam_app.desktop.state.preferences import Preferences
from langseam_app.desktop.state.recovery import Recovery
from langseam_app.desktop.state.session import Session
from langseam_app.desktop.status_bar import StatusBar
from langseam_app.desktop.theme import apply_theme
from langseam_app.desktop.views.check_panel import CheckPanel, can_check
from langseam_app.desktop.views.inspector.view import Inspector
from langseam_app.desktop.views.notice import Notice
from langseam_app.desktop.views.plot.pane import PlotPane
from langseam_app.desktop.views.settings_panel import SettingsPanel
from langseam_app.desktop.views.summary_panel import SummaryPanel
from langseam_app.desktop.views.table.view import SwitchTable
from langseam_app.desktop.views.text.find_bar import FindBar
from langseam_app.desktop.views.text.pane import TextPane
from langseam_app.desktop.views.widgets import scrolling
from langseam_app.samples import SAMPLES

DEFAULT_SIZE = QSize(1360, 860)


class Workbench(QMainWindow):
    def __init__(self) -> None:
        apply_theme(Preferences().theme)
        super().__init__()
        self.session = session = Session(self)
        self.playback = Playback(session)
        self.recovery = Recovery(session)
        self.chores = Chores(self)
        self.files = Files(self, session, self.chores)
        self.review = Review(self, session)
        self.teaching = Teaching(self, session, self.chores)

        self.notice = Notice()
        self.recovering = Recovering(session, self.recovery, self.chores, self.files, self.notice)
        self.file_watch = FileWatch(session, self.chores, self.files, self.notice)
        self.clipboard_watch = ClipboardWatch(session)
        self.text = TextPane(session)
        self.find_bar = FindBar(session)
        self.plot_pane = PlotPane(session)
        self.plot, self.legend = self.plot_pane.view, self.plot_pane.legend
        self.inspector = Inspector(session)
        self.table = SwitchTable(session)
        self.settings = SettingsPanel(session)
        self.check = CheckPanel(session)
        self.summary = SummaryPanel(session)
        self.status = StatusBar(session, self.chores, self.files)
        self._lay_out()
        self.stage = Stage(
            self, self.splitter, self._upper_row, self.text.view, self.plot_pane, self.inspector
        )
        self._connect()

    def copy(self) -> None:
        (self.table if self.table.view.hasFocus() else self.text.view).copy()

    def select_all(self) -> None:
        (self.table.view if self.table.view.hasFocus() else self.text.view).selectAll()

    def ask_languages(self) -> None:
        session = self.session
        picker = LanguagesPicker(
            self, session.document.settings.languages or (), list(session.findings.shares)
        )
        picker.accepted.connect(lambda: session.choose_languages(picker.tags))
        picker.open()

    def check_next(self) -> None:
        self.docks["check"].show()
        self._present(self.docks["check"])
        self.check.next_passage()

    def choose_theme(self, name: str) -> None:
        Preferences().setValue("theme", name)
        self._apply_theme()

    def show_lab(self) -> None:
        from langseam_app.desktop.lab import LabWindow

        lab = self.findChild(LabWindow) or LabWindow(self)
        lab.resize(self._on_screen(lab.size()))
        lab.show()
        lab.raise_()

    def _apply_theme(self) -> None:
        apply_theme(Preferences().theme)

    def _lay_out(self) -> None:
        self.splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        upper = QWidget()
        self._upper_row = QHBoxLayout(upper)
        self._upper_row.setContentsMargins(0, 0, 0, 0)
        self._upper_row.addWidget(_column(self.notice, self.text, self.find_bar, stretched=1), 1)
        self.splitter.addWidget(upper)
        self.splitter.addWidget(self.plot_pane)
        self.splitter.setSizes([4000, 6000])
        self.setCentralWidget(self.splitter)
        self.setStatusBar(self.status)
        self.docks = {
            "switches": self._dock("Switches", self.table, "Ctrl+Shift+W"),
            "inspector": self._dock("Inspector", self.inspector, "Ctrl+Shift+I"),
            "check": self._dock("Check", self.check, "Ctrl+Shift+C"),
            "settings": self._dock("Settings", scrolling(self.settings), "Ctrl+,"),
            "summary": self._dock("Summary", self.summary, "Ctrl+Shift+M"),
        }
        self.tabifyDockWidget(self.docks["settings"], self.docks["summary"])
        self.tabifyDockWidget(self.docks["switches"], self.docks["check"])
        for name in ("check", "settings", "summary"):
            self.docks[name].hide()
        self.resize(self._on_screen(DEFAULT_SIZE))
        self.resizeDocks([self.docks["switches"]], [400], Qt.Orientation.Horizontal)
        self.resizeDocks(
            [self.docks["switches"], self.docks["inspector"]], [700, 220], Qt.Orientation.Vertical
        )

    def _on_screen(self, size: QSize) -> QSize:
        return size.boundedTo(self.screen().availableSize() * 0.93)  # the title bar needs room too

    def _dock(self, title: str, content: QWidget, keys: str) -> QDockWidget:
        dock = QDockWidget(title, self)
        dock.setObjectName(title)
        features = QDockWidget.DockWidgetFeature
        dock.setFeatures(features.DockWidgetClosable | features.DockWidgetMovable)
        dock.setTitleBarWidget(QLabel(f"<b>{title}</b>", margin=5))
        dock.setWidget(content)
        dock.toggleViewAction().setShortcut(keys)
        dock.toggleViewAction().triggered.connect(partial(self._present, dock))
        self.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, dock)
        return dock

    def _present(self, dock: QDockWidget) -> None:
        """A panel that is asked for comes to the front, with room to be read."""
        if dock.isVisible():
            dock.raise_()
            if dock.height() < self.height() // 2:
                self.resizeDocks([dock], [self.height() // 2], Qt.Orientation.Vertical)

    def _connect(self) -> None:
        session = self.session
        QApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        session.opened.connect(self._show_document)
        session.changed.connect(self._show_state)
        for failed in (session.failed, self.chores.failed, self.recovery.failed):
            failed.connect(self.notice.warn)
        self.files.written.connect(self.status.tell)
        self.review.told.connect(self.status.tell)
        self.teaching.told.connect(self.notice.tell)
        self.teaching.offered.connect(self._offer_teaching)
        self.plot.flag_dragged.connect(self.review.move_switch)
        self.plot.play_asked.connect(self.playback.toggle)
        self.table.delete_asked.connect(self.review.delete_switch)
        self.find_bar.closed.connect(self.text.view.setFocus)
        self.text.view.refused.connect(self._offer_plain_text)
        self.text.welcome.open_button.clicked.connect(self.files.ask_open)
        self.text.welcome.sample_button.clicked.connect(lambda: self.files.open(str(SAMPLES[0].path)))

    def _show_document(self) -> None:
        self.notice.hide()
        checkable = can_check(self.session.state.source)
        self.docks["check"].toggleViewAction().setVisible(checkable)
        if not checkable:
            self.docks["check"].hide()
        self.text.view.setFocus()
        if notes := self.session.document.source.notes:
            self.notice.tell("\n".join(notes))

    def _show_state(self) -> None:
        document = self.session.document
        self.setWindowTitle(f"{document.name.replace('[*]', '[*][*]')}[*] – langseam")
        self.setWindowModified(document.modified)
        self.plot_pane.setVisible(bool(document.text))

    def _offer_teaching(self, message: str) -> None:
        earlier = [self.notice.label.text()] * self.notice.isVisible()
        if not (earlier and self.notice.button.isVisible()):  # another offer stands
            self.notice.tell("\n".join([*earlier, message]), "Teach…", self.teaching.ask_for_unknown)

    def _offer_plain_text(self) -> None:
        kind = READERS[self.session.document.source.kind].label
        self.notice.tell(
            f"This text is tied to its file ({kind}): you can correct its languages, but not its words."
            " As plain text it loses the file's layout, pages and times.",
            "Edit as Plain Text",
            self.session.make_editable,
        )


def _column(*widgets: QWidget, stretched: int = -1) -> QWidget:
    column = QWidget()
    layout = QVBoxLayout(column)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    for widget in widgets:
        layout.addWidget(widget, stretch=widget is widgets[stretched])
    return column
