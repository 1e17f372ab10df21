"""The body of the main window: it creates the views and the commands, lays them out and connects them.

It is separate from `window` because the menus and the toolbar depend on it, and the window depends on them.
"""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication, QMainWindow, QTabWidget, QWidget

import langseam
from langseam.formats.registry import FILE
from langseam.formats.source import Source, Work
from langseam_app.desktop.bookmarks import Bookmarks
from langseam_app.desktop.document.contents import groupings
from langseam_app.desktop.document.omissions import button_label, choices_on_offer, reading_report
from langseam_app.desktop.files.clipboard_watch import ClipboardWatch
from langseam_app.desktop.files.export_dialog import ask_export, export_choices
from langseam_app.desktop.files.exports import Exports
from langseam_app.desktop.files.file_watch import FileWatch
from langseam_app.desktop.files.files import Files
from langseam_app.desktop.files.pasted_chat import PastedChat
from langseam_app.desktop.files.recovering import RecoveryCommands
from langseam_app.desktop.jobs.file_reading import unread_files_message
from langseam_app.desktop.jobs.job_queue import JobQueue
from langseam_app.desktop.layouts import Layouts, suits_models
from langseam_app.desktop.panels.contents_panel import ContentsPanel
from langseam_app.desktop.panels.summary_panel import SummaryPanel
from langseam_app.desktop.plot.inspector.view import Inspector
from langseam_app.desktop.plot.pane import PlotPane
from langseam_app.desktop.review.commands import CorrectionCommands
from langseam_app.desktop.review.learn_from import LearnFromCommands
from langseam_app.desktop.review.queue import Queue
from langseam_app.desktop.review.queue_lists import QueueList
from langseam_app.desktop.session.playback import Playback
from langseam_app.desktop.session.preferences import Preferences
from langseam_app.desktop.session.recovery import Recovery
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.status_bar import StatusBar
from langseam_app.desktop.teaching.teaching import Teaching
from langseam_app.desktop.text.find_bar import FindBar
from langseam_app.desktop.text.pane import TextPane
from langseam_app.desktop.theme import apply_theme
from langseam_app.desktop.widgets import file_dialogs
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
        self.learn_from = LearnFromCommands(self, session, self.job_queue)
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
        self.settings = SettingsPopup(session, self)
        self.queue = Queue(session, self.correcting)
        self.contents = ContentsPanel(session)
        self.summary = SummaryPanel(session)
        self.side = QTabWidget(documentMode=True, usesScrollButtons=False)
        self.side.tabBar().setAccessibleName("Side panel")
        for title, panel in (("Queue", self.queue), ("Contents", self.contents), ("Summary", self.summary)):
            self.side.addTab(panel, title)
        self.status = StatusBar(session, self.job_queue, self.files)
        self.setStatusBar(self.status)
        self.resize(self._limit_to_screen(DEFAULT_SIZE))
        text_area = column(self.notice, self.report, self.text, self.find_bar, stretched=2)
        self.layouts = Layouts(
            self, session, text_area, self.text.view, self.plot_pane, self.side, self.inspector
        )
        self.bookmarks = Bookmarks(session, self.files, self.layouts, self.text.view, self.queue, self.notice)
        self._connect()

    def copy(self) -> None:
        """Copies from the queue if that has the focus, and otherwise from the text."""
        (self.queue.table if self.queue.table.hasFocus() else self.text.view).copy()

    def select_all(self) -> None:
        """Selects all of the queue if that has the focus, and otherwise all of the text."""
        (self.queue.table if self.queue.table.hasFocus() else self.text.view).selectAll()

    def ask_languages(self) -> None:
        """Asks which languages the text may contain, and has the tracker keep to them or prefer them."""
        session = self.session
        picker = LanguageChecklist(self, session.document.settings, list(session.findings.shares))
        picker.accepted.connect(lambda: session.choose_languages(*picker.choice))
        picker.open()

    def ask_export(self) -> None:
        """Opens the Export dialog."""
        ask_export(
            self, export_choices(self.exports, self.session.document.source, self.plot, self.summary.by)
        )

    def show_panel(self, panel: QWidget) -> None:
        """Shows the side panel, with `panel` in front."""
        self.layouts.show_side(True)
        self.side.setCurrentWidget(panel)

    def toggle_panel(self, panel: QWidget) -> None:
        """Hides the side panel if `panel` is in view, and otherwise shows `panel`."""
        if panel.isVisible():
            self.layouts.show_side(False)
        else:
            self.show_panel(panel)

    def toggle_list(self, chosen: QueueList) -> None:
        """Opens the queue at its list `chosen`, or hides the side panel if the user is at work there."""
        if chosen is self.queue.current and self.queue.table.hasFocus():
            self.layouts.show_side(False)
        else:
            self.step_in(chosen, 0)

    def toggle_inspector(self) -> None:
        """Hides the inspector, or shows it under the list of switches in the Models layout."""
        if is_wanted := not self.inspector.isVisible():
            self.layouts.choose(True)
            self.queue.show_list(self.queue.switches)
            self.side.setCurrentWidget(self.queue)
        self.layouts.show_inspector(is_wanted)

    def step_in(self, chosen: QueueList, rows: int) -> None:
        """Opens the queue at its list `chosen`, or moves so many `rows` if the user is at work there."""
        self.show_panel(self.queue)
        self.queue.step(chosen, rows)

    def show_changed(self) -> None:
        """Lists in the queue the other words that the last correction changed."""
        self.show_panel(self.queue)
        self.queue.list_changed()

    def ask_comparison(self) -> None:
        """Asks for another annotator's file of this text, and lists in the queue where the two differ."""

        def show(other: Work) -> None:
            self.show_panel(self.queue)
            self.queue.compare_with(other)

        if path := file_dialogs.ask_file_to_read(self, "Compare with another labelling of this text"):
            self.job_queue.call(
                f"Opening {Path(path).name}", partial(langseam.track_file, path), show, cancellable=True
            )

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

    def _limit_to_screen(self, size: QSize) -> QSize:
        return size.boundedTo(self.screen().availableSize() * 0.93)  # the title bar needs room too

    def _connect(self) -> None:
        session = self.session
        QApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        session.opened.connect(self._show_document)
        session.changed.connect(self._show_state)
        for failed in (session.failed, self.job_queue.failed, self.recovery.failed):
            failed.connect(self.notice.warn)
        self.exports.marked.connect(self.notice.tell)
        self.exports.warned.connect(self.notice.warn)
        for told in (self.files.written, self.exports.written, self.correcting.told):
            told.connect(self.status.tell)
        self.queue.changes.reported.connect(self._report_changes)
        self.queue.left.connect(self.text.view.setFocus)
        self.legend.replacement_asked.connect(self.correcting.ask_replacement)
        for live in (self.playback, self.file_watch):
            live.changed.connect(self._show_live_text)
        session.layout_changed.connect(self._show_layout)
        for signal in (self.side.currentChanged, self.queue.list_shown):
            signal.connect(self._note_side_panel)
        self.legend.linkActivated.connect(self._turn_to_queue)
        self.learn_from.told.connect(self.notice.tell)
        self.summary.table_asked.connect(self.exports.export_summary)
        self.summary.chart_asked.connect(self.exports.export_chart)
        self.teaching.told.connect(self.notice.tell)
        self.teaching.offered.connect(self._offer_teaching)
        self.plot.flag_dragged.connect(self.correcting.move_switch)
        self.plot.settings_asked.connect(self.settings.open)
        self.plot.play_asked.connect(self.playback.toggle)
        self.find_bar.closed.connect(self.text.view.setFocus)
        self.text.view.filled.connect(self.pasted_chat.look)
        self.text.view.picture_pasted.connect(
            lambda: self.notice.warn("A picture is not read: get its text with an OCR program first.")
        )
        self.text.view.refused.connect(self._offer_plain_text)
        self.text.welcome.open_asked.connect(self.files.open)
        self.text.welcome.open_button.clicked.connect(self.files.ask_open)
        self.text.welcome.sample_button.clicked.connect(lambda: self.files.open(str(SAMPLES[0].path)))

    def _show_document(self) -> None:
        source = self.session.state.source
        self.notice.hide()
        if not self.session.state.replaces_preview:
            self.layouts.choose(suits_models(source))
            self.queue.show_list(self.queue.switches if self.session.shows_models else self.queue.phrases)
            self._show_state()
            self.side.setCurrentWidget(self.contents if FILE in source.fields else self.queue)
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

    def _show_live_text(self) -> None:
        """Turns to the Models layout when Play or Follow starts."""
        if self.session.playing or self.file_watch.following:
            self.layouts.choose(True)

    def _show_layout(self) -> None:
        if self.session.playing and not self.session.shows_models:
            self.playback.stop()
        # Each layout has its own list: the switches go with the plot, and the last other list with Review.
        self.queue.show_list(self.queue.switches if self.session.shows_models else self.queue.list_for_review)

    def _note_side_panel(self) -> None:
        is_plain = self.side.currentWidget() is self.queue and self.queue.current is self.queue.switches
        self.layouts.set_side_in_use(not is_plain)

    def _turn_to_queue(self) -> None:
        """Gives the keys to the queue after a click in the legend, so that the first row can be answered."""
        if self.session.language_filter and self.queue.isVisible() and not self.session.playing:
            self.queue.step(self.queue.current, 0)

    def _report_changes(self, report: str) -> None:
        if not self.queue.isVisible():
            self.status.tell(report)

    def _show_state(self) -> None:
        document = self.session.document
        self.setWindowTitle(f"{document.name.replace('[*]', '[*][*]')}[*] – langseam")
        self.setWindowModified(document.modified)
        self.layouts.set_empty(not document.text)
        self.side.setTabVisible(self.side.indexOf(self.contents), bool(groupings(document.source)))

    def _offer_teaching(self, message: str) -> None:
        self.notice.add(message, "Teach…", self.teaching.ask_for_unknown)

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
