"""The plot with its legend, its controls, and the ribbon that takes their place in the Review layout."""

from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QHBoxLayout, QMenu, QTabBar, QToolButton, QVBoxLayout, QWidget

from langseam.trackers.registry import TRACKERS
from langseam_app.desktop import theme
from langseam_app.desktop.document.lanes import LaneKey
from langseam_app.desktop.plot.lane_buttons import LaneButtons
from langseam_app.desktop.plot.overview import Overview
from langseam_app.desktop.plot.scene import LEFT, sections_of, wanted_lanes
from langseam_app.desktop.plot.view import PlotView
from langseam_app.desktop.session.document_state import PAPER_TRACKERS
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets.basic import flat_button, menu_text, name_widget, plain_tip
from langseam_app.desktop.widgets.legend import Legend

ALL_BITS = LaneKey("bits", "all-bits")


class PlotPane(QWidget):
    """Lays out the plot of `session` between its legend and a row of controls, or else the overview."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.legend = Legend(session)
        self.view = view = PlotView(session)
        self.overview = Overview(session)
        self.lane_buttons = LaneButtons(view)
        self.tabs = name_widget(
            QTabBar(shape=QTabBar.Shape.RoundedSouth, drawBase=False), "The papers' models"
        )
        self.tabs.setUsesScrollButtons(False)
        for index, name in enumerate(PAPER_TRACKERS):
            self.tabs.addTab(TRACKERS[name].label)
            self.tabs.setTabToolTip(index, plain_tip(TRACKERS[name].summary))
        self.lanes_menu = QMenu("&Lanes of the Plot", self)
        self.lanes_button = flat_button("Lanes", "Choose the curves to show")
        self.lanes_button.setMenu(self.lanes_menu)
        self.lanes_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.all_bits = flat_button("All bits", "Show the curve that the paper plots", self._toggle_all_bits)
        self.all_bits.setCheckable(True)
        self.fit_button = flat_button("Show all", "Zoom out to the whole text", view.fit)
        self.full_screen_button = QToolButton(autoRaise=True)

        self._controls = QWidget()
        bar = QHBoxLayout(self._controls)
        bar.setContentsMargins(LEFT, 0, 8, 2)
        bar.setSpacing(2)
        bar.addWidget(self.tabs, alignment=Qt.AlignmentFlag.AlignTop)
        bar.addWidget(self.all_bits)
        bar.addStretch()
        for button in (self.fit_button, self.lanes_button, self.full_screen_button):
            bar.addWidget(button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.legend)
        layout.addWidget(view, 1)
        layout.addWidget(self._controls)
        layout.addWidget(self.overview)

        self.tabs.currentChanged.connect(lambda index: session.choose_paper_tracker(PAPER_TRACKERS[index]))
        self.lanes_menu.aboutToShow.connect(self._fill_lanes_menu)
        session.settings_changed.connect(self._show_settings)
        session.layout_changed.connect(self._show_layout)
        view.rearranged.connect(self._update_buttons)
        self._show_layout()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._show_settings()

    def _show_layout(self) -> None:
        for widget in (self.view, self._controls):
            widget.setVisible(self._session.shows_models)
        self.overview.setVisible(not self._session.shows_models)

    def _set_lane_shown(self, key: LaneKey, shown: bool) -> None:
        self.view.choice.choose(key, shown)
        self.view.rearrange()

    def _toggle_all_bits(self) -> None:
        self._set_lane_shown(ALL_BITS, self.all_bits.isChecked())

    def _fill_lanes_menu(self) -> None:
        menu, choice = self.lanes_menu, self.view.choice
        menu.clear()
        visible = {lane.key: menu_text(lane.strip.label) for lane in self.view.scene.lanes}
        for section in sections_of(self._session):
            menu.addSection(section.name)
            for key, strip in section.lanes.items():
                entry = menu.addAction(
                    menu_text(strip.label), partial(self._set_lane_shown, key, key not in visible)
                )
                entry.setCheckable(True)
                entry.setChecked(key in visible)
        menu.addSeparator()
        for title, current, toggle in (
            ("&Enlarge", choice.enlarged, choice.toggle_enlarged),
            ("&Isolate", choice.isolated, choice.toggle_isolated),
        ):
            submenu = self._add_submenu(title)
            for key, label in visible.items():
                entry = submenu.addAction(label, partial(toggle, key))
                entry.triggered.connect(self.view.rearrange)
                entry.setCheckable(True)
                entry.setChecked(key == current)
        submenu = self._add_submenu("&Settings")  # the keyboard's way to the buttons in the plot
        # Lanes of one model may have the same button.
        for button in {(each.tracker, each.parameters): each for each in self.view.settings_buttons}.values():
            submenu.addAction(f"{menu_text(button.text)}…", partial(self.view.open_settings, button))

    def _add_submenu(self, title: str) -> QMenu:
        submenu = self.lanes_menu.addMenu(title)
        submenu.menuAction().destroyed.connect(submenu.deleteLater)
        return submenu

    def _update_buttons(self) -> None:
        view, sections = self.view, sections_of(self._session)
        requested_count = sum(len(wanted_lanes(section, view.choice)) for section in sections)
        shown = len(view.shown_lanes)
        self.lanes_button.setText(
            f"Lanes: {shown} of {requested_count}" if shown < requested_count else "Lanes"
        )
        self.fit_button.setVisible(not view.shows_all)
        self.all_bits.setVisible(any(section.tracker == ALL_BITS.tracker for section in sections))
        self.all_bits.setChecked(ALL_BITS in view.shown_lanes)

    def _show_settings(self) -> None:
        chosen = self._session.scheduler.paper_tracker
        self.tabs.setVisible(chosen is not None)
        if chosen:
            self.tabs.setCurrentIndex(PAPER_TRACKERS.index(chosen))
        for index, name in enumerate(PAPER_TRACKERS):  # a dark theme barely marks the chosen tab
            self.tabs.setTabTextColor(index, theme.accent() if name == chosen else theme.foreground())
