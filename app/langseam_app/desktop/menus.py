"""Every command of the window, with its keys, and the menus that hold them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QPoint
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from langseam.formats import EXPORTERS
from langseam.formats.checking import can_check
from langseam.profiles.names import language_name, languages
from langseam_app.desktop.help import show_about, show_help
from langseam_app.desktop.plot.picture import PICTURES
from langseam_app.desktop.session.document_state import LEADING, PAPER_TRACKERS
from langseam_app.desktop.session.preferences import Preferences
from langseam_app.desktop.text.view import DEFAULT_POINTS
from langseam_app.desktop.theme import THEMES
from langseam_app.desktop.widgets.basic import Keys, action, menu_text
from langseam_app.desktop.workbench import Workbench
from langseam_app.samples import SAMPLES

_Key = QKeySequence.StandardKey


class Menus(QObject):
    def __init__(self, window: Workbench) -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self._conditions: list[tuple[QAction, Callable[[], object]]] = []
        self._ticks: list[tuple[QAction, Callable[[], object]]] = []
        self._is_markable = self._is_checkable = False
        self._file_menu()
        self._edit_menu()
        self._review_menu()
        self._language_menu()
        self._play_menu()
        self._view_menu()
        menu = window.menuBar().addMenu("&Help")
        self._add(menu, "langseam &Help", partial(show_help, window), "F1")
        self._add(menu, "&About langseam", partial(show_about, window))
        self._session.settings_changed.connect(self._note_document)
        for signal in (self._session.changed, self._session.found, self._session.selected):
            signal.connect(self._refresh)
        window.chores.changed.connect(self._refresh)
        for each in (window.playback, window.stage, window.file_watch, window.clipboard_watch):
            each.changed.connect(self._refresh)

    def show_context_menu(self, widget: QWidget, point: QPoint) -> None:
        menu = QMenu(widget)
        menu.aboutToHide.connect(menu.deleteLater)
        menu.addActions([*self._quick, *self._correcting])
        menu.addSeparator()
        menu.addActions(self._clipboard)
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
        made = action(self._window, text, run, keys)
        menu.addAction(made)
        if when:
            self._conditions.append((made, when))
        if ticked:
            made.setCheckable(True)
            self._ticks.append((made, ticked))
        return made

    def _add_keys(self, text: str, run: Callable[[], object], keys: Keys, when: Callable[[], object]) -> None:
        """A command that is in no menu."""
        made = action(self._window, text, run, keys)
        self._window.addAction(made)
        self._conditions.append((made, when))

    def _refresh(self) -> None:
        for each, condition in self._conditions:
            each.setEnabled(bool(condition()))
        leading = self._session.state.leading_languages
        for number, each in enumerate(self._quick):
            each.setVisible(number < len(leading))
            if number < len(leading):
                each.setText(f"Set to {menu_text(language_name(leading[number]))}")
        here = menu_text(language_name(tag)) if (tag := self._language_here()) else "of a Language"
        self._turn.setText(f"&Turn All {here} into…")
        for each, ticked in self._ticks:
            each.setChecked(bool(ticked()))

    def _free(self) -> bool:
        return not self._window.chores.doing

    def _has_text(self) -> bool:
        return bool(self._session.document.text)

    def _can_write(self) -> bool:
        return self._free() and self._has_text()

    def _can_mark(self) -> bool:
        return self._can_write() and self._is_markable

    def _note_document(self) -> None:
        """Asked once, since a collection may have thousands of files."""
        source = self._session.document.source
        self._is_markable = any(
            each.reader.marker for each in [source, *(own for _, _, own in source.members)]
        )
        self._is_checkable = can_check(source)
        self._mark.setText("Marked copies of the files…" if source.members else "Marked copy of the file…")

    def _can_correct(self) -> bool:
        return self._session.can_correct

    def _can_check(self) -> bool:
        return self._can_correct() and (self._is_checkable or self._has_own_marks())

    def _has_own_marks(self) -> bool:
        return bool(self._session.state.source.declared.marks)

    def _can_shift(self) -> bool:
        return self._can_respan() and self._has_switches()

    def _can_respan(self) -> bool:
        return self._can_correct() and self._session.findings.whole

    def _has_switches(self) -> bool:
        return len(self._session.findings.offsets) > 0

    def _file_menu(self) -> None:
        window, files, exports = self._window, self._window.files, self._window.exports
        menu = window.menuBar().addMenu("&File")
        self._add(menu, "&New", files.new, _Key.New, self._free)
        self.open = self._add(menu, "&Open…", files.ask_open, _Key.Open, self._free)
        self._add(menu, "Open a Fol&der…", files.ask_open_folder, "Ctrl+Shift+O", self._free)
        recent = menu.addMenu("Open &Recent")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        samples = menu.addMenu("Sa&mples")
        for sample in SAMPLES:
            self._add(samples, sample.label, partial(files.open, str(sample.path)), when=self._free)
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
        self.export = menu.addMenu("&Export")
        self._mark = self._add(self.export, "", exports.mark, when=self._can_mark)
        self.export.addSeparator()
        for index, (kind, exporter) in enumerate(EXPORTERS.items()):
            keys = None if index else "Ctrl+Shift+E"  # Ctrl+E is "end of line" on X11
            self._add(self.export, f"{exporter.label}…", partial(exports.export, kind), keys, self._can_write)
        self._add(
            self.export,
            "CSV of the summary…",
            lambda: exports.export_summary(window.summary.field),
            when=self._can_write,
        )
        self._add(self.export, "One file a language…", exports.split, when=self._can_write)
        self.export.addSeparator()
        for kind, label in PICTURES.items():
            run = partial(exports.export_picture, kind, window.plot)
            self._add(self.export, f"{label}…", run, when=self._can_write)
        self._add(self.export, "CSV of curves…", exports.export_curves, when=self._can_write)
        self._conditions += [(self.export.menuAction(), self._can_write), (recent.menuAction(), self._free)]
        menu.addSeparator()
        self._add(menu, "&Quit", window.close, "Ctrl+Q")

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in Preferences().recent_files:
            label = menu_text(f"{Path(path).name}  ({Path(path).parent})")
            menu.addAction(label, partial(self._window.files.open, path))
        if menu.isEmpty():
            menu.addAction("No files yet").setEnabled(False)

    def _edit_menu(self) -> None:
        window, session, view = self._window, self._session, self._window.text.view
        menu = window.menuBar().addMenu("&Edit")
        self._add(menu, "&Undo", session.undo, _Key.Undo, lambda: session.document.can_undo)
        redo = self._add(menu, "&Redo", session.redo, _Key.Redo, lambda: session.document.can_redo)
        redo.setShortcuts([QKeySequence(keys) for keys in ("Ctrl+Shift+Z", "Ctrl+Y")])
        menu.addSeparator()
        self._clipboard = [
            self._add(menu, "Cu&t", view.cut, _Key.Cut, lambda: session.document.editable),
            self._add(menu, "&Copy", window.copy, _Key.Copy),
            self._add(menu, "&Paste", view.paste, _Key.Paste, lambda: session.document.editable),
        ]
        self._add(menu, "Select &All", window.select_all, _Key.SelectAll)
        self._add(
            menu,
            "&Edit as Plain Text",
            session.make_editable,
            when=lambda: not (session.document.editable or session.document.is_head),
        )
        menu.addSeparator()
        self._add(menu, "&Find…", window.find_bar.ask, _Key.Find)
        self._add(menu, "Find &Next", window.find_bar.find_next, _Key.FindNext)
        self._add(menu, "Find Pre&vious", window.find_bar.find_previous, _Key.FindPrevious)

    def _review_menu(self) -> None:
        window, session, correcting = self._window, self._session, self._window.correcting
        menu = window.menuBar().addMenu("&Review")
        self.next = self._add(menu, "&Next Switch", correcting.next_switch, "F8", self._has_switches)
        self.previous = self._add(
            menu, "&Previous Switch", correcting.previous_switch, "Shift+F8", self._has_switches
        )
        menu.addSeparator()
        self._add(menu, "Next &Question", window.next_question, "F7", self._can_correct)
        self._add(menu, "Pre&vious Question", window.previous_question, "Shift+F7", self._can_correct)
        self._add(
            menu,
            "Learn from &Corrections",
            lambda: session.set_learning(not session.document.learns),
            ticked=lambda: session.document.learns,
        )
        self._add(
            menu,
            "Show &What the Last One Changed",
            window.show_changed,
            when=lambda: session.learning.changed and len(session.learning.changed.starts),
        )
        menu.addAction(window.docks["phrases"].toggleViewAction())
        menu.addSeparator()
        panel = window.check
        self._add(menu, "Next Disagreement with the &File", window.check_next, "F9", self._can_check)
        for text, answer, keys in (
            ("Mark It as F&ound", panel.take_found, "Shift+F9"),
            ("&Keep It as Marked", panel.keep_marked, "Ctrl+Shift+K"),
        ):
            self._add(
                menu, text, answer, keys, lambda: self._can_check() and panel.isVisible() and panel.current
            )
        menu.addSeparator()
        self._quick = [
            self._add(
                menu,
                "",
                partial(correcting.set_leading_language, number),
                f"Ctrl+{number + 1}",
                self._can_correct,
            )
            for number in range(LEADING)
        ]
        self._correcting = [
            self._add(menu, "Set &Language…", correcting.ask_language, "Ctrl+L", self._can_correct),
            self._add(
                menu,
                "Set Ever&y Occurrence…",
                correcting.ask_every_occurrence,
                "Ctrl+Shift+Y",
                self._can_correct,
            ),
            turn := self._add(
                menu,
                "",
                lambda: correcting.ask_replacement(self._language_here()),
                when=lambda: self._can_respan() and self._language_here(),
            ),
            menu.addSeparator(),
            self._add(menu, "&Add a Switch Here…", correcting.ask_new_switch, "Ctrl+I", self._can_respan),
            self._add(
                menu,
                "&Move the Nearest Switch Here",
                correcting.move_nearest_switch,
                "Ctrl+J",
                self._can_shift,
            ),
            self._add(menu, "D&elete the Switch", correcting.delete_switch, "Ctrl+Shift+D", self._can_shift),
            self._add(
                menu,
                "&Restore the Guess",
                correcting.clear_corrections,
                "Ctrl+R",
                lambda: session.findings.corrections,
            ),
        ]
        self._turn = turn

    def _language_here(self) -> str:
        session = self._session
        span = session.findings.span_at(min(session.selection[0], len(session.document.text) - 1))
        return span.language if span else ""

    def _language_menu(self) -> None:
        window = self._window
        menu = window.menuBar().addMenu("&Languages")
        self.restrict = self._add(
            menu, "&Choose the Possible Languages…", window.ask_languages, "Ctrl+Shift+L"
        )
        menu.addSeparator()
        self._add(menu, "&Teach a Language…", window.teaching.ask, "Ctrl+T", self._free)
        forget = menu.addMenu("&Forget")
        forget.aboutToShow.connect(partial(self._list_taught, forget))
        self._conditions.append((forget.menuAction(), self._free))

    def _list_taught(self, menu: QMenu) -> None:
        menu.clear()
        for tag, name, _, taught in languages():
            if taught:
                menu.addAction(menu_text(f"{name} ({tag})…"), partial(self._window.teaching.ask_forget, tag))
        if menu.isEmpty():
            menu.addAction("Nothing has been taught").setEnabled(False)

    def _play_menu(self) -> None:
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
        self._add_keys("Pause or Play On", playback.toggle, "Space", lambda: session.playing)
        self.step = self._add(menu, "S&tep", playback.step, "F6", self._has_text)
        self.stop = self._add(menu, "&Stop", playback.stop, "Shift+F5", lambda: session.playing)
        menu.addSeparator()
        self._add(menu, "C&ancel the Work in Hand", self._window.status.cancel, "Ctrl+.")

    def _view_menu(self) -> None:
        window, view, plot = self._window, self._window.text.view, self._window.plot
        menu = window.menuBar().addMenu("&View")
        for dock in window.docks.values():
            menu.addAction(dock.toggleViewAction())
        self._add(
            menu,
            "The &Papers' Models",
            self._toggle_comparison,
            ticked=lambda: self._session.scheduler.paper_tracker,
        )
        menu.addMenu(window.plot_pane.lanes_menu)
        stage = window.stage
        full = self._add(menu, "&Full Screen", stage.toggle, "Ctrl+Shift+F", ticked=lambda: stage.active)
        full.setShortcuts([full.shortcut(), QKeySequence("F11")])
        window.plot_pane.stage_button.setDefaultAction(full)
        self._add_keys("Leave Full Screen", stage.leave, "Esc", lambda: stage.active)
        menu.addSeparator()
        larger = self._add(menu, "&Larger Text", lambda: view.set_points(view.points + 1))
        larger.setShortcuts([QKeySequence(keys) for keys in ("Ctrl++", "Ctrl+=")])
        self._add(menu, "S&maller Text", lambda: view.set_points(view.points - 1), "Ctrl+-")
        self._add(menu, "&Normal Text", partial(view.set_points, DEFAULT_POINTS), "Ctrl+0")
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
