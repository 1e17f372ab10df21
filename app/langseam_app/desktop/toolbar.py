"""The toolbar: files, Play, the languages and settings, and the choice of layout."""

from typing import cast

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QComboBox, QLayout, QSizePolicy, QToolBar, QToolButton, QWidget

from langseam.trackers.registry import DEFAULT_TRACKER, TRACKERS
from langseam_app.desktop.menus import Menus
from langseam_app.desktop.session.playback import SPEEDS, Playback
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.widgets.basic import action, name_widget
from langseam_app.desktop.widgets.icons import icon
from langseam_app.desktop.widgets.settings_popup import SettingsPopup


class Toolbar(QToolBar):
    """The main window's toolbar.

    Args:
        session: The session whose tracker and languages the toolbar shows.
        playback: The controller of Play, whose speed the toolbar sets.
        menus: The source of the buttons' actions.
        settings: The popup that the Settings button opens.
    """

    def __init__(
        self,
        session: Session,
        playback: Playback,
        menus: Menus,
        settings: SettingsPopup,
    ) -> None:
        super().__init__("Toolbar", movable=False, iconSize=QSize(18, 18))
        self.setObjectName("toolbar")
        self._session, self._playback, self._menus = session, playback, menus
        self._settings = settings
        self._icons: dict[QAction, str] = {}
        self.toggleViewAction().setVisible(False)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        files = {"open": menus.open, "save": menus.save, "export": menus.export}
        self._file_buttons = [self._add_button(command, name) for name, command in files.items()]
        self.addSeparator()
        play_bar = QToolBar(iconSize=self.iconSize(), toolButtonStyle=self.toolButtonStyle())
        cast(QLayout, play_bar.layout()).setContentsMargins(0, 0, 0, 0)
        self._add_button(menus.play, "play", play_bar).setMinimumWidth(
            self.fontMetrics().horizontalAdvance("Pause") + 40
        )
        for command, name in ((menus.step, "step"), (menus.stop, "stop")):
            self._add_button(command, name, play_bar).setToolButtonStyle(
                Qt.ToolButtonStyle.ToolButtonIconOnly
            )
        self.speed = name_widget(QComboBox(), "Speed of Play")
        self.speed.setToolTip("The speed of Play, in characters a second")
        self.speed.addItems([f"{speed:,} / s" for speed in SPEEDS])
        self.speed.setCurrentIndex(SPEEDS.index(playback.speed))
        self.speed.currentIndexChanged.connect(self._set_speed)
        play_bar.addWidget(self.speed)
        play_bar.addSeparator()
        play_controls = self.addWidget(play_bar)
        self._add_button(menus.restrict, "languages")
        self._settings_action = action(self, "Settings", self._open_settings, "Ctrl+,")
        self._settings_button = self._add_button(self._settings_action, "settings")
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)
        self._add_button(menus.models, "models")
        self._add_button(menus.review, "review")

        self._draw_icons()
        session.layout_changed.connect(lambda: play_controls.setVisible(session.shows_models))
        playback.changed.connect(self._show_playback)
        session.settings_changed.connect(self._show_settings)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._draw_icons()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_labels()

    def _fit_labels(self) -> None:
        """Hides the labels of Open, Save and Export if the toolbar would otherwise cut off a control."""
        widgets = [self.widgetForAction(each) for each in self.actions() if each.isVisible()]
        for style in (Qt.ToolButtonStyle.ToolButtonTextBesideIcon, Qt.ToolButtonStyle.ToolButtonIconOnly):
            for button in self._file_buttons:
                button.setToolButtonStyle(style)
            if sum(max(each.sizeHint().width(), each.minimumWidth()) + 2 for each in widgets) < self.width():
                return

    def _add_button(self, command: QAction, icon_name: str, within: QToolBar | None = None) -> QToolButton:
        (within or self).addAction(command)
        self._icons[command] = icon_name
        command.setIconVisibleInMenu(False)
        button = (within or self).widgetForAction(command)
        assert isinstance(button, QToolButton)
        button.setAccessibleName(command.iconText())
        return button

    def _draw_icons(self) -> None:
        for command, name in self._icons.items():
            command.setIcon(icon(name))

    def _set_speed(self, index: int) -> None:
        self._playback.speed = SPEEDS[index]

    def _open_settings(self) -> None:
        button = self._settings_button
        box = QRect(button.mapToGlobal(QPoint()), button.size())
        self._settings.open(self._session.document.settings.tracker, (), box)

    def _show_playback(self) -> None:
        play, name = self._menus.play, "pause" if self._playback.running else "play"
        if self._icons[play] != name:
            self._icons[play] = name
            play.setText(f"&{name.title()}")
            play.setIcon(icon(name))

    def _show_settings(self) -> None:
        settings = self._session.document.settings
        tracker = "" if settings.tracker == DEFAULT_TRACKER else f" of {TRACKERS[settings.tracker].label}"
        self._settings_action.setIconText(f"Settings{tracker}")
        tags, verb = settings.languages or settings.prefer or (), "Only" if settings.languages else "Prefer"
        listed = ", ".join(tags) if len(tags) <= 3 else f"{len(tags)} languages"
        self._menus.restrict.setIconText(f"{verb} {listed}" if tags else "Languages")
        self._fit_labels()
