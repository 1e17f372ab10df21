"""The body of the main window: it creates the views and the commands, lays them out and connects them.

It is separate from `window` because the menus and the toolbar depend on it, and the window depends on them.
"""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QApplication,
    QDockWidget,
    QHBoxLayout,
    QLabel,
    QMainWindow,
    QSplitter,
    QWidget,
)

from langseam.formats.checking import can_check
from langseam.formats.source import Source
from langseam_app.desktop.document.contents import NAMED_FIELDS, groupings
from langseam_app.desktop.document.omissions import button_label, choices_on_offer, reading_report
from langseam_app.desktop.files.clipboard_watch import ClipboardWatch
from langseam_app.desktop.files.exports import Exports
from langseam_app.desktop.files.file_watch import FileWatch
from langseam_app.desktop.files.files import Files
from langseam_app.desktop.files.pasted_chat import PastedChat
from langseam_app.desktop.files.recovering import RecoveryCommands
from langseam_app.desktop.jobs.file_reading import unread_files_message
from langseam_app.desktop.jobs.job_queue import JobQueue
from langseam_app.desktop.panels.contents_panel import ContentsPanel
from langseam_app.desktop.panels.summary_panel import SummaryPanel
from langseam_app.desktop.plot.full_screen import FullScreen
from langseam_app.desktop.plot.inspector.view import Inspector
from langseam_app.desktop.plot.pane import PlotPane
from langseam_app.desktop.review.check_panel import CheckPanel
from langseam_app.desktop.review.commands import CorrectionCommands
from langseam_app.desktop.review.phrases_panel import PhrasesPanel
from langseam_app.desktop.review.review_panel import ReviewPanel
from langseam_app.desktop.session.playback import Playback
from langseam_app.desktop.session.preferences import Preferences
from langseam_app.desktop.session.questions import Questions
from langseam_app.desktop.session.recovery import Recovery
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.status_bar import StatusBar
from langseam_app.desktop.switches.view import SwitchTable
from langseam_app.desktop.teaching.teaching import Teaching
from langseam_app.desktop.text.find_bar import FindBar
from langseam_app.desktop.text.pane import TextPane
from langseam_app.desktop.theme import apply_theme
from langseam_app.desktop.widgets.basic import column
from langseam_app.desktop.widgets.language_picker import LanguageChecklist
from langseam_app.desktop.widgets.notice import Notice, ReadingReport
from langseam_app.desktop.widgets.settings_popup import SettingsPopup
from langseam_app.samples import SAMPLES

DEFAULT_SIZE = QSize(1360, 860)


class Workbench(QMainWindow):
    """A main window with the session and all its views and commands, but no menus or toolbar."""

    def __init__(self) -> None:
        apply_theme(Preferences().theme)
        super().__init__()
        self.session = session = Session(self)
        self.playback = Playback(session)
        self.recovery = Recovery(session)
        self.job_queue = JobQueue(self)
        self.files = Files(self, session, self.job_queue)
        self.exports = Exports(self, session, self.job_queue)
        self.correcting = CorrectionCommands(self, session)
        self.questions = Questions(session)
        self.teaching = Teaching(self, session, self.job_queue)

        self.notice = Notice()
        self.report = ReadingReport()
        self.recovery_commands = RecoveryCommands(
            session, self.recovery, self.job_queue, self.files, self.notice
        )
        self.file_watch = FileWatch(session, self.job_queue, self.files, self.notice)
        self.pasted_chat = PastedChat(session, self.job_queue, self.files, self.notice)
        self.clipboard_watch = ClipboardWatch(session)
        self.text = TextPane(session)
        self.find_bar = FindBar(session)
        self.plot_pane = PlotPane(session)
        self.plot, self.legend = self.plot_pane.view, self.plot_pane.legend
        self.inspector = Inspector(session)
        self.table = SwitchTable(session)
        self.settings = SettingsPopup(session, self)
        self.check = CheckPanel(session)
        self.contents = ContentsPanel(session)
        self.review = ReviewPanel(session, self.questions)
        self.phrases = PhrasesPanel(session)
        self.summary = SummaryPanel(session)
        self.status = StatusBar(session, self.job_queue, self.files)
        self._reopens_inspector = False
        self._lay_out()
        self.full_screen = FullScreen(
            self, self.splitter, self._upper_row, self.text.view, self.plot_pane, self.inspector
        )
        self._connect()

    def copy(self) -> None:
        """Copies from the table of switches if that has the focus, and otherwise from the text."""
        (self.table if self.table.view.hasFocus() else self.text.view).copy()

    def select_all(self) -> None:
        """Selects all of the table of switches if that has the focus, and otherwise all of the text."""
        (self.table.view if self.table.view.hasFocus() else self.text.view).selectAll()

    def ask_languages(self) -> None:
        """Asks which languages the text may contain, and has the tracker keep to them or prefer them."""
        session = self.session
        picker = LanguageChecklist(self, session.document.settings, list(session.findings.shares))
        picker.accepted.connect(lambda: session.choose_languages(*picker.choice))
        picker.open()

    def check_next(self) -> None:
        """Opens the Check panel at its next passage."""
        self._show_dock("check")
        self.check.next_passage()

    def next_question(self) -> None:
        """Opens the Review panel at the current question. If it has the focus already, skips to the next."""
        if self.review.hasFocus():
            self.questions.skip()
        self._open_review()

    def previous_question(self) -> None:
        """Opens the Review panel at the previous question."""
        self._open_review()
        self.questions.go_back()

    def close_review(self) -> None:
        """Closes the Review panel, and brings back the Inspector if the panel had replaced it."""
        self.docks["review"].hide()
        self.status.learning_status.show()
        if self._reopens_inspector:
            self._reopens_inspector = False
            self.docks["inspector"].show()
        self.text.view.setFocus()

    def show_changed(self) -> None:
        """Lists in the Phrases panel the other words that the last correction changed."""
        if changed := self.session.learning.changed:
            self._show_dock("phrases")
            self.phrases.show_changed(changed)

    def choose_theme(self, name: str) -> None:
        """Applies the theme `name`, and stores it in the preferences."""
        Preferences().setValue("theme", name)
        self._apply_theme()

    def show_lab(self) -> None:
        """Opens the Lab, or brings it to the front."""
        from langseam_app.desktop.lab import LabWindow

        lab = self.findChild(LabWindow) or LabWindow(self)
        lab.resize(self._limit_to_screen(lab.size()))
        lab.show()
        lab.raise_()

    def _apply_theme(self) -> None:
        apply_theme(Preferences().theme)

    def _lay_out(self) -> None:
        self.splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        upper = QWidget()
        self._upper_row = QHBoxLayout(upper)
        self._upper_row.setContentsMargins(0, 0, 0, 0)
        self._upper_row.addWidget(column(self.notice, self.report, self.text, self.find_bar, stretched=2), 1)
        self.splitter.addWidget(upper)
        self.splitter.addWidget(self.plot_pane)
        self.splitter.setSizes([4000, 6000])
        self.setCentralWidget(self.splitter)
        self.setStatusBar(self.status)
        self.docks = {
            "contents": self._add_dock(
                "Contents", self.contents, "Ctrl+Shift+T", Qt.DockWidgetArea.LeftDockWidgetArea
            ),
            "review": self._add_dock("Review", self.review, ""),
            "switches": self._add_dock("Switches", self.table, "Ctrl+Shift+W"),
            "inspector": self._add_dock("Inspector", self.inspector, "Ctrl+Shift+I"),
            "check": self._add_dock("Check", self.check, "Ctrl+Shift+C"),
            "phrases": self._add_dock("Phrases", self.phrases, "Ctrl+Shift+H"),
            "summary": self._add_dock("Summary", self.summary, "Ctrl+Shift+M"),
        }
        self.tabifyDockWidget(self.docks["switches"], self.docks["check"])
        self.tabifyDockWidget(self.docks["switches"], self.docks["phrases"])
        for name in ("contents", "review", "check", "phrases", "summary"):
            self.docks[name].hide()
        self.docks["review"].toggleViewAction().setVisible(False)  # F7 opens it
        self.setMinimumSize(0, 0)  # tabbing the docks has set it to the sum of all their minimum sizes
        self.resize(self._limit_to_screen(DEFAULT_SIZE))
        self.resizeDocks(
            [self.docks["switches"], self.docks["contents"]], [400, 300], Qt.Orientation.Horizontal
        )
        self.resizeDocks(
            [self.docks["switches"], self.docks["inspector"]], [700, 220], Qt.Orientation.Vertical
        )

    def _limit_to_screen(self, size: QSize) -> QSize:
        return size.boundedTo(self.screen().availableSize() * 0.93)  # the title bar needs room too

    def _add_dock(
        self,
        title: str,
        content: QWidget,
        keys: str,
        area: Qt.DockWidgetArea = Qt.DockWidgetArea.RightDockWidgetArea,
    ) -> QDockWidget:
        dock = QDockWidget(title, self)
        dock.setObjectName(title)
        features = QDockWidget.DockWidgetFeature
        dock.setFeatures(features.DockWidgetClosable | features.DockWidgetMovable)
        dock.setTitleBarWidget(QLabel(f"<b>{title}</b>", margin=5))
        dock.setWidget(content)
        dock.toggleViewAction().setShortcut(keys)
        dock.toggleViewAction().triggered.connect(partial(self._raise_dock, dock))
        self.addDockWidget(area, dock)
        return dock

    def _show_dock(self, name: str) -> None:
        self.docks[name].show()
        self._raise_dock(self.docks[name])

    def _raise_dock(self, dock: QDockWidget) -> None:
        """Brings a visible `dock` to the front, and makes it at least half the window's height."""
        if dock.isVisible():
            dock.raise_()
            if dock.height() < self.height() // 2:
                self.resizeDocks([dock], [self.height() // 2], Qt.Orientation.Vertical)

    def _connect(self) -> None:
        session = self.session
        QApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        session.opened.connect(self._show_document)
        session.changed.connect(self._show_state)
        for failed in (session.failed, self.job_queue.failed, self.recovery.failed):
            failed.connect(self.notice.warn)
        self.exports.warned.connect(self.notice.warn)
        for told in (self.files.written, self.exports.written, self.correcting.told):
            told.connect(self.status.tell)
        for learning_status in (self.status.learning_status, self.review.learning_status):
            learning_status.show_asked.connect(self.show_changed)
        self.review.other_asked.connect(self._ask_other_answer)
        self.review.closed.connect(self.close_review)
        self.phrases.set_language_asked.connect(self.correcting.ask_language_at)
        self.phrases.replace_language_asked.connect(self.correcting.ask_replacement)
        self.summary.export_asked.connect(self.exports.export_summary)
        self.teaching.told.connect(self.notice.tell)
        self.teaching.offered.connect(self._offer_teaching)
        self.plot.flag_dragged.connect(self.correcting.move_switch)
        self.plot.settings_asked.connect(self.settings.open)
        self.plot.play_asked.connect(self.playback.toggle)
        self.table.delete_asked.connect(self.correcting.delete_switch)
        self.find_bar.closed.connect(self.text.view.setFocus)
        self.text.view.filled.connect(self.pasted_chat.look)
        self.text.view.refused.connect(self._offer_plain_text)
        self.text.welcome.open_button.clicked.connect(self.files.ask_open)
        self.text.welcome.sample_button.clicked.connect(lambda: self.files.open(str(SAMPLES[0].path)))

    def _show_document(self) -> None:
        source = self.session.state.source
        self.notice.hide()
        self._set_dock_available("check", can_check(source))
        if not self.session.state.replaces_preview:
            self.docks["contents"].setVisible(any(field in NAMED_FIELDS for field in source.fields))
            self.close_review()
        if source.unreadable_files:
            self.notice.warn(unread_files_message(source))
        if self.session.document.is_preview:  # a preview: the report would count only its first rows
            self.report.hide()
        else:
            offers = {
                button_label(each): partial(self._include_left_out, source, each)
                for each in choices_on_offer(source)
            }
            self.report.tell(reading_report(source), offers)

    def _include_left_out(self, source: Source, choice: str) -> None:
        if source.path or source.files:
            self.files.include_left_out(source, choice)
        else:
            self.pasted_chat.restore(source)

    def _set_dock_available(self, name: str, is_available: bool) -> None:
        self.docks[name].toggleViewAction().setVisible(is_available)
        if not is_available:
            self.docks[name].hide()

    def _show_state(self) -> None:
        document = self.session.document
        self.setWindowTitle(f"{document.name.replace('[*]', '[*][*]')}[*] – langseam")
        self.setWindowModified(document.modified)
        self.plot_pane.setVisible(bool(document.text))
        self._set_dock_available("contents", bool(groupings(document.source)))

    def _offer_teaching(self, message: str) -> None:
        earlier = [self.notice.label.text()] * self.notice.isVisible()
        if not (earlier and self.notice.button.isVisible()):  # do not replace another offer
            self.notice.tell("\n".join([*earlier, message]), "Teach…", self.teaching.ask_for_unknown)

    def _open_review(self) -> None:
        """Opens the Review panel in the Inspector's place."""
        self._reopens_inspector |= self.docks["inspector"].isVisible()
        self.docks["inspector"].hide()
        self.status.learning_status.hide()
        self.docks["review"].show()
        self.review.focus_question()

    def _ask_other_answer(self) -> None:
        if question := self.questions.current:
            self.correcting.ask_language_of(question.start, question.end, self.questions.answer)

    def _offer_plain_text(self) -> None:
        if self.session.document.is_preview:
            return
        kind = self.session.document.source.reader.label
        self.notice.tell(
            f"This text is read-only ({kind}): you can correct its languages, but not its words."
            " As plain text it loses the file's layout, pages and times.",
            "Edit as Plain Text",
            self.session.make_editable,
        )
