"""The window's commands, with their shortcuts and menus."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QPoint
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from langseam.formats.checking import can_check
from langseam.profiles.names import language_name, languages
from langseam.trackers.registry import TRACKERS
from langseam_app.desktop.document.contents import groupings
from langseam_app.desktop.help import show_about, show_help
from langseam_app.desktop.review.queue_lists import Differences
from langseam_app.desktop.session.document_state import LEGEND_SIZE, PAPER_TRACKERS
from langseam_app.desktop.session.preferences import Preferences
from langseam_app.desktop.text.view import DEFAULT_POINTS
from langseam_app.desktop.theme import THEMES
from langseam_app.desktop.widgets.basic import Keys, action, menu_text, plain_tip
from langseam_app.desktop.workbench import Workbench
from langseam_app.samples import SAMPLES

_Key = QKeySequence.StandardKey


class Menus(QObject):
    """Builds the menu bar of `window`, and keeps each command enabled and ticked as it should be."""

    def __init__(self, window: Workbench) -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self._conditions: list[tuple[QAction, Callable[[], object]]] = []
        self._ticks: list[tuple[QAction, Callable[[], object]]] = []
        self._is_checkable = False
        self._add_file_menu()
        self._add_edit_menu()
        self._add_review_menu()
        self._add_language_menu()
        self._add_play_menu()
        self._add_view_menu()
        menu = window.menuBar().addMenu("&Help")
        self._add(menu, "langseam &Help", partial(show_help, window), "F1")
        self._add(menu, "&About langseam", partial(show_about, window))
        self._session.settings_changed.connect(self._note_document)
        for signal in (self._session.changed, self._session.findings_changed, self._session.selected):
            signal.connect(self._refresh)
        for signal in (
            window.job_queue.changed,
            window.side.currentChanged,
            window.queue.list_shown,
        ):
            signal.connect(self._refresh)
        for each in (window.playback, window.layouts, window.file_watch, window.clipboard_watch):
            each.changed.connect(self._refresh)

    def show_context_menu(self, widget: QWidget, point: QPoint) -> None:
        """Opens a menu of the correction and clipboard commands at `point` in `widget`."""
        menu = QMenu(widget)
        menu.aboutToHide.connect(menu.deleteLater)
        menu.addActions([*self._legend_actions, *self._correction_actions])
        menu.addSeparator()
        menu.addActions(self._clipboard_actions)
        menu.popup(widget.mapToGlobal(point))

    def _add(
        self,
        menu: QMenu,
        text: str,
        run: Callable[[], object],
        keys: Keys = None,
        when: Callable[[], object] | None = None,
        ticked: Callable[[], object] | None = None,
    ) -> QAction:
        """Adds a command to `menu`. It is enabled while `when()` is true, and checked while `ticked()` is."""
        command = action(self._window, text, run, keys)
        menu.addAction(command)
        if when:
            self._conditions.append((command, when))
        if ticked:
            command.setCheckable(True)
            self._ticks.append((command, ticked))
        return command

    def _add_shortcut(
        self, text: str, run: Callable[[], object], keys: Keys, when: Callable[[], object]
    ) -> None:
        """Adds a command that has a shortcut but is in no menu."""
        command = action(self._window, text, run, keys)
        self._window.addAction(command)
        self._conditions.append((command, when))

    def _refresh(self) -> None:
        for each, condition in self._conditions:
            each.setEnabled(bool(condition()))
        leading = self._session.state.legend
        for number, each in enumerate(self._legend_actions):
            each.setVisible(number < len(leading))
            if number < len(leading):
                each.setText(f"Set to {menu_text(language_name(leading[number]))}")
        here = menu_text(language_name(tag)) if (tag := self._language_at_cursor()) else "of a Language"
        self._replace_action.setText(f"&Turn All {here} into…")
        for each, ticked in self._ticks:
            each.setChecked(bool(ticked()))

    def _is_idle(self) -> bool:
        return not self._window.job_queue.activity

    def _has_text(self) -> bool:
        return bool(self._session.document.text)

    def _can_write(self) -> bool:
        return self._is_idle() and self._has_text()

    def _note_document(self) -> None:
        """Caches whether the document can be checked. A collection may have thousands of files."""
        self._is_checkable = can_check(self._session.document.source)

    def _can_correct(self) -> bool:
        return self._session.can_correct

    def _can_check(self) -> bool:
        return self._can_correct() and (self._is_checkable or self._has_own_marks())

    def _has_own_marks(self) -> bool:
        return bool(self._session.state.source.declared.marks)

    def _can_change_switch(self) -> bool:
        return self._can_change_spans() and self._has_switches()

    def _can_change_spans(self) -> bool:
        return self._can_correct() and self._session.findings.is_complete

    def _has_switches(self) -> bool:
        return len(self._session.findings.offsets) > 0

    def _add_file_menu(self) -> None:
        window, files = self._window, self._window.files
        menu = window.menuBar().addMenu("&File")
        self._add(menu, "&New", files.new, _Key.New, self._is_idle)
        self.open = self._add(menu, "&Open…", files.ask_open, _Key.Open, self._is_idle)
        self._add(menu, "Open a Fol&der…", files.ask_open_folder, "Ctrl+Shift+O", self._is_idle)
        recent = menu.addMenu("Open &Recent")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        samples = menu.addMenu("Sa&mples")
        for sample in SAMPLES:
            self._add(samples, sample.label, partial(files.open, str(sample.path)), when=self._is_idle)
        menu.addMenu(window.status.encodings)
        menu.addSeparator()
        watch, clipboard = window.file_watch, window.clipboard_watch
        self._add(
            menu,
            "&Follow the File",
            watch.toggle,
            when=lambda: watch.can_follow,
            ticked=lambda: watch.following,
        )
        self._add(
            menu,
            "Append &What Is Copied",
            clipboard.toggle,
            when=lambda: self._session.document.editable,
            ticked=lambda: clipboard.appending,
        )
        menu.addSeparator()
        self.save = self._add(menu, "&Save", files.save, _Key.Save, self._can_write)
        self._add(menu, "Save &As…", files.save_as, "Ctrl+Shift+S", self._can_write)
        # Ctrl+E is "end of line" on X11.
        self.export = self._add(menu, "&Export…", window.ask_export, "Ctrl+Shift+E", self._can_write)
        self._conditions.append((recent.menuAction(), self._is_idle))
        menu.addSeparator()
        self._add(menu, "&Quit", window.close, "Ctrl+Q")

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in Preferences().recent_files:
            label = menu_text(f"{Path(path).name}  ({Path(path).parent})")
            menu.addAction(label, partial(self._window.files.open, path))
        if menu.isEmpty():
            menu.addAction("No files yet").setEnabled(False)

    def _add_edit_menu(self) -> None:
        window, session, view = self._window, self._session, self._window.text.view
        menu = window.menuBar().addMenu("&Edit")
        self._add(menu, "&Undo", session.undo, _Key.Undo, lambda: session.document.can_undo)
        redo = self._add(menu, "&Redo", session.redo, _Key.Redo, lambda: session.document.can_redo)
        redo.setShortcuts([QKeySequence(keys) for keys in ("Ctrl+Shift+Z", "Ctrl+Y")])
        menu.addSeparator()
        self._clipboard_actions = [
            self._add(menu, "Cu&t", view.cut, _Key.Cut, lambda: session.document.editable),
            self._add(menu, "&Copy", window.copy, _Key.Copy),
            self._add(menu, "&Paste", view.paste, _Key.Paste, lambda: session.document.editable),
        ]
        self._add(menu, "Select &All", window.select_all, _Key.SelectAll)
        self._add(
            menu,
            "&Edit as Plain Text",
            session.make_editable,
            when=lambda: not (session.document.editable or session.document.is_preview),
        )
        menu.addSeparator()
        self._add(menu, "&Find…", window.find_bar.open_bar, _Key.Find)
        self._add(menu, "Find &Next", window.find_bar.find_next, _Key.FindNext)
        self._add(menu, "Find Pre&vious", window.find_bar.find_previous, _Key.FindPrevious)

    def _add_review_menu(self) -> None:
        window, session, correcting = self._window, self._session, self._window.correcting
        menu = window.menuBar().addMenu("&Review")
        self._add(menu, "&Next Switch", correcting.next_switch, "F8", self._has_switches)
        self._add(menu, "&Previous Switch", correcting.previous_switch, "Shift+F8", self._has_switches)
        menu.addSeparator()
        queue = window.queue
        self._add(menu, "Next &Question", partial(window.step_in, queue.doubts, 1), "F7", self._can_correct)
        self._add(
            menu,
            "Pre&vious Question",
            partial(window.step_in, queue.doubts, -1),
            "Shift+F7",
            self._can_correct,
        )
        self._add(
            menu,
            "Learn from &Corrections",
            lambda: session.set_learning(not session.document.learns),
            ticked=lambda: session.document.learns,
        )
        self._add(menu, "Learn from Ot&her Files…", window.learn_from.ask, when=self._is_idle)
        self._add(
            menu, "Stop Learnin&g from Files", window.learn_from.stop, when=lambda: window.learn_from.files
        )
        self._add(
            menu,
            "Show &What the Last Correction Changed",
            window.show_changed,
            when=lambda: session.learning.changed and len(session.learning.changed.starts),
        )
        menu.addSeparator()
        self._add(
            menu,
            "Next Disagreement with the &File",
            partial(window.step_in, queue.differences, 1),
            "F9",
            self._can_check,
        )
        self._add(
            menu,
            "C&ompare with Another Labelling…",
            window.ask_comparison,
            when=lambda: self._is_idle() and self._can_correct(),
        )
        for text, answer, keys in (
            ("Mark It as Found", queue.answers.confirm, "Shift+F9"),
            ("Keep It as Marked", queue.answers.give_theirs, "Ctrl+Shift+K"),
        ):
            self._add_shortcut(
                text, answer, keys, lambda: queue.isVisible() and isinstance(queue.current, Differences)
            )
        menu.addSeparator()
        self._legend_actions = [
            self._add(
                menu,
                "",
                partial(correcting.set_leading_language, number),
                f"Ctrl+{number + 1}",
                self._can_correct,
            )
            for number in range(LEGEND_SIZE)
        ]
        self._correction_actions = [
            self._add(menu, "Set &Language…", correcting.ask_language, "Ctrl+L", self._can_correct),
            self._add(
                menu,
                "Set Ever&y Occurrence…",
                correcting.ask_every_occurrence,
                "Ctrl+Shift+Y",
                self._can_correct,
            ),
            replace := self._add(
                menu,
                "",
                lambda: correcting.ask_replacement(self._language_at_cursor()),
                when=lambda: self._can_change_spans() and self._language_at_cursor(),
            ),
            menu.addSeparator(),
            self._add(
                menu, "&Add a Switch Here…", correcting.ask_new_switch, "Ctrl+I", self._can_change_spans
            ),
            self._add(
                menu,
                "&Move the Nearest Switch Here",
                correcting.move_nearest_switch,
                "Ctrl+J",
                self._can_change_switch,
            ),
            self._add(
                menu, "D&elete the Switch", correcting.delete_switch, "Ctrl+Shift+D", self._can_change_switch
            ),
            self._add(
                menu,
                "&Restore the Tracker's Guess",
                correcting.clear_corrections,
                "Ctrl+R",
                lambda: session.findings.corrections,
            ),
        ]
        self._replace_action = replace

    def _language_at_cursor(self) -> str:
        session = self._session
        span = session.findings.span_at(min(session.selection[0], len(session.document.text) - 1))
        return span.language if span else ""

    def _add_language_menu(self) -> None:
        window = self._window
        menu = window.menuBar().addMenu("&Languages")
        self.restrict = self._add(
            menu, "&Choose the Possible Languages…", window.ask_languages, "Ctrl+Shift+L"
        )
        trackers = menu.addMenu("Find &Switches With")
        trackers.setToolTipsVisible(True)
        for name, info in TRACKERS.items():
            choose = partial(self._session.choose_tracker, name)
            self._add(trackers, info.label, choose, ticked=partial(self._is_main_tracker, name)).setToolTip(
                plain_tip(info.summary)
            )
        menu.addSeparator()
        self._add(menu, "&Teach a Language…", window.teaching.ask, "Ctrl+T", self._is_idle)
        forget = menu.addMenu("&Forget")
        forget.aboutToShow.connect(partial(self._list_taught, forget))
        self._conditions.append((forget.menuAction(), self._is_idle))

    def _is_main_tracker(self, name: str) -> bool:
        return name == self._session.document.settings.tracker

    def _list_taught(self, menu: QMenu) -> None:
        menu.clear()
        for tag, name, _, taught in languages():
            if taught:
                menu.addAction(menu_text(f"{name} ({tag})…"), partial(self._window.teaching.ask_forget, tag))
        if menu.isEmpty():
            menu.addAction("Nothing has been taught").setEnabled(False)

    def _add_play_menu(self) -> None:
        playback, session = self._window.playback, self._session
        menu = self._window.menuBar().addMenu("&Play")
        self.play = self._add(menu, "&Play", playback.toggle, "F5", self._has_text)
        self._add(
            menu,
            "Play from the &Cursor",
            lambda: playback.play_from(session.cursor),
            "Ctrl+Shift+P",
            self._has_text,
        )
        self._add_shortcut("Pause or Resume", playback.toggle, "Space", lambda: session.playing)
        self.step = self._add(menu, "S&tep", playback.step, "F6", self._has_text)
        self.stop = self._add(menu, "&Stop", playback.stop, "Shift+F5", lambda: session.playing)
        menu.addSeparator()
        self._add(menu, "C&ancel the Running Task", self._window.status.cancel, "Ctrl+.")

    def _add_view_menu(self) -> None:
        window, view, plot = self._window, self._window.text.view, self._window.plot
        menu = window.menuBar().addMenu("&View")
        session, layouts, queue = self._session, window.layouts, window.queue
        self.models = self._add(
            menu, "M&odels", partial(layouts.choose, True), ticked=lambda: session.shows_models
        )
        self.review = self._add(
            menu, "&Review", partial(layouts.choose, False), ticked=lambda: not session.shows_models
        )
        self._add_shortcut(
            "The Other Layout", lambda: layouts.choose(not session.shows_models), "F2", lambda: True
        )
        for command, tip in (
            (self.models, "The plot and the papers' models"),
            (self.review, "The text and the queue"),
        ):
            command.setToolTip(f"{tip} (F2)")
            command.triggered.connect(self._refresh)
        menu.addSeparator()
        self._add(menu, "&Queue", partial(window.toggle_panel, queue), "Ctrl+Shift+W")
        self._add_shortcut(
            "Foreign Phrases", partial(window.toggle_list, queue.phrases), "Ctrl+Shift+H", lambda: True
        )
        self._add_shortcut(
            "Differs from the File",
            partial(window.toggle_list, queue.differences),
            "Ctrl+Shift+C",
            self._can_check,
        )
        self._add(
            menu,
            "&Contents",
            partial(window.toggle_panel, window.contents),
            "Ctrl+Shift+T",
            lambda: groupings(session.document.source),
        )
        self._add(menu, "&Summary", partial(window.toggle_panel, window.summary), "Ctrl+Shift+M")
        self._add(
            menu,
            "I&nspector",
            window.toggle_inspector,
            "Ctrl+Shift+I",
            ticked=window.inspector.isVisible,
        )
        self._add(
            menu,
            "The &Papers' Models",
            self._toggle_comparison,
            ticked=lambda: self._session.scheduler.paper_tracker,
            when=lambda: session.shows_models,
        )
        menu.addMenu(window.plot_pane.lanes_menu)
        toggle = self._add(
            menu,
            "&Full Screen",
            layouts.toggle_full_screen,
            "Ctrl+Shift+F",
            ticked=lambda: layouts.is_full_screen,
        )
        toggle.setShortcuts([toggle.shortcut(), QKeySequence("F11")])
        window.plot_pane.full_screen_button.setDefaultAction(toggle)
        self._add_shortcut(
            "Leave Full Screen", layouts.leave_full_screen, "Esc", lambda: layouts.is_full_screen
        )
        menu.addSeparator()
        larger = self._add(menu, "&Larger Text", lambda: view.set_points(view.points + 1))
        larger.setShortcuts([QKeySequence(keys) for keys in ("Ctrl++", "Ctrl+=")])
        self._add(menu, "S&maller Text", lambda: view.set_points(view.points - 1), "Ctrl+-")
        self._add(menu, "Normal Te&xt", partial(view.set_points, DEFAULT_POINTS), "Ctrl+0")
        menu.addSeparator()
        self._add(menu, "Zoom the Plot &In", partial(plot.zoom, 2), "Ctrl+]")
        self._add(menu, "Zoom the Plot &Out", partial(plot.zoom, 0.5), "Ctrl+[")
        self._add(menu, "Show &All of the Plot", plot.fit, "Ctrl+\\")
        menu.addSeparator()
        themes, group = menu.addMenu("&Theme"), QActionGroup(self)
        for name in THEMES:
            each = group.addAction(self._add(themes, f"&{name.title()}", partial(window.choose_theme, name)))
            each.setCheckable(True)
            each.setChecked(name == Preferences().theme)
        menu.addSeparator()
        self._add(menu, "The Papers' &Experiments…", window.show_lab)

    def _toggle_comparison(self) -> None:
        self._session.choose_paper_tracker(
            None if self._session.scheduler.paper_tracker else PAPER_TRACKERS[0]
        )
