"""The interactive plot: panning, zooming, following Play and dragging flags."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip, QWidget

from langseam_app.desktop import theme
from langseam_app.desktop.document.lanes import LaneChoice, LaneKey
from langseam_app.desktop.document.word_edges import nearest_word_start
from langseam_app.desktop.plot.painter import PlotPainter
from langseam_app.desktop.plot.scene import (
    FLAGS,
    GAP,
    LEFT,
    RIBBON,
    RIGHT,
    PlacedLane,
    Scene,
    height_shares,
    least_size,
    scene_on_screen,
)
from langseam_app.desktop.plot.settings_button import SettingsButton
from langseam_app.desktop.plot.tooltip import plot_tooltip
from langseam_app.desktop.session.session import Session

GRAB = 10  # pixels within which the pointer is on a flag
FIRST_USE = "Compiling {} for this computer…"
NARROWEST = 20  # characters in view at the greatest zoom
PLAY_VIEW = 4000  # characters in view while a long text plays or grows
_A_DAY = 86_400_000  # milliseconds: the tooltip stays for as long as the pointer does


class PlotView(QWidget):
    """The widget that plots `session`.

    `view` is the visible range of offsets, and `choice` is the user's choice of lanes.
    """

    flag_dragged = Signal(int, int)  # the switch's old offset and its new one
    play_asked = Signal()
    settings_asked = Signal(str, tuple, QRect)  # the arguments of `SettingsPopup.open`
    rearranged = Signal()  # the visible range, the lanes or the lane under the pointer may have changed

    def __init__(self, session: Session) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self._session = session
        self.view = (0.0, float(NARROWEST))
        self.choice = LaneChoice()
        self.magnification = 1.0
        self.settings_buttons: list[SettingsButton] = []  # as last painted
        self._length = 0
        self._pointer: QPointF | None = None  # where it hovers over the plot, with no button pressed
        self._pressed: tuple[QPointF, tuple[float, float]] | None = None  # the point and `view` at the press
        self._dragged_flag: int | None = None  # the offset of the flag on which the button was pressed
        self._target: int | None = None  # the offset to which that flag has been dragged
        self._before_play: tuple[float, float] | None = None  # the range to restore when Play ends
        self.setAccessibleName("Plot")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

        session.opened.connect(self._show_document)
        session.edited.connect(self._show_edit)
        session.extended.connect(self._show_extension)
        # Painting pauses after a keystroke, since drawing the old curves would only delay the new ones.
        self._repaint_delay = QTimer(self, singleShot=True, interval=80)
        self._repaint_delay.timeout.connect(self._resume_painting)
        session.edited.connect(self._suspend_painting)
        session.scheduler.main.updated.connect(self._resume_painting)
        session.findings_changed.connect(self._show_findings)
        session.advanced.connect(self._show_findings)
        for signal in (
            session.scheduler.main.compiling,
            session.scheduler.paper.compiling,
            session.recoloured,
            session.scheduler.halting,
        ):
            signal.connect(self.update)
        for signal in (
            session.scheduler.main.outdated,
            session.scheduler.paper.outdated,
            session.settings_changed,
            session.layout_changed,
        ):
            signal.connect(self.rearrange)
        # During Play, new curves of the paper's model wait up to 40 ms for the next frame, to save a repaint.
        self._next_frame = QTimer(self, singleShot=True)
        self._next_frame.timeout.connect(self.rearrange)
        session.scheduler.paper.updated.connect(lambda: self._next_frame.start(40 * session.playing))
        session.selected.connect(self._show_selection)
        self.magnify(1)

    @property
    def scene(self) -> Scene:
        """The plot's layout for the current range, size and choice of lanes. It is not cached."""
        return scene_on_screen(
            self._session, self.view, QSizeF(self.size()) / self.magnification, self.choice
        )

    @property
    def shown_lanes(self) -> list[LaneKey]:
        """The lanes that are switched on and fit."""
        return list(height_shares(self._session, QSizeF(self.size()) / self.magnification, self.choice))

    @property
    def shows_all(self) -> bool:
        """Whether the whole text is in view."""
        return self.view[1] - self.view[0] >= self._length - 1

    def lane_at(self, point: QPointF | None) -> PlacedLane | None:
        """Returns the lane at `point`, which is in the widget's coordinates, if there is one."""
        lanes = self.scene.lanes if point else ()
        return next((lane for lane in lanes if point and lane.box.contains(point / self.magnification)), None)

    @property
    def pointed_lane(self) -> PlacedLane | None:
        """The lane under the pointer, if there is one."""
        return self.lane_at(self._pointer)

    def magnify(self, magnification: float) -> None:
        """Draws labels and lines at `magnification` times their normal size."""
        self.magnification = magnification
        self.setMinimumSize((least_size(1) * magnification).toSize())
        self.rearrange()

    def rearrange(self) -> None:
        """Schedules a repaint and emits `rearranged`. Call it after changing `choice`."""
        self._next_frame.stop()
        self.update()
        self.rearranged.emit()

    def set_view(self, start: float, end: float) -> None:
        """Shows the offsets from `start` to `end`, shifted and resized as needed to stay within the text."""
        whole = max(self._length, NARROWEST)
        width = min(max(end - start, NARROWEST), whole)
        start = min(max((start + end - width) / 2, 0), whole - width)
        self.view = start, start + width
        self._session.set_visible_range(int(start), int(start + width) + 1)
        self.rearrange()

    def fit(self) -> None:
        """Zooms out to the whole text."""
        self.set_view(0, self._length)

    def zoom(self, factor: float, centre: float | None = None) -> None:
        """Zooms in by `factor`, or out if that is below 1, keeping the offset `centre` in place.

        The default centre is the cursor if it is in view, and otherwise the middle of the view.
        """
        (start, end), cursor = self.view, self._session.cursor
        if centre is None:
            centre = cursor if start <= cursor <= end else (start + end) / 2
        factor = min(factor, (end - start) / NARROWEST)
        self.set_view(centre - (centre - start) / factor, centre + (end - centre) / factor)

    def point_of(self, offset: int) -> QPoint:
        """Returns the point in the widget at which the main tracker's flag for `offset` would be drawn."""
        x = LEFT * self.magnification + (offset - self.view[0]) / self._step
        return QPoint(round(x), round((GAP + FLAGS / 2) * self.magnification))

    def open_settings(self, button: SettingsButton) -> None:
        """Asks for the controls of `button` to be shown by it."""
        box = QRectF(button.box.topLeft() * self.magnification, button.box.size() * self.magnification)
        QToolTip.hideText()
        self.settings_asked.emit(
            button.tracker, button.parameters, box.toRect().translated(self.mapToGlobal(QPoint()))
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        session = self._session
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.background())
            painter.scale(self.magnification, self.magnification)
            drawing = PlotPainter(painter, self.scene, session.colours, interactive=True)
            drawing.paint(self._placeholder())
            self.settings_buttons = drawing.buttons
            if session.playing:
                drawing.paint_cursor(session.now, theme.accent())
            elif session.cursor or session.anchor:
                drawing.shade_range(*session.selection, theme.faded(theme.accent(), 0.12))
                drawing.paint_cursor(session.cursor, theme.faded(theme.accent(), 0.7))
            if self._target is not None:
                drawing.paint_cursor(self._target, theme.foreground())
            elif self._pointer and (offset := self._snapped_offset(self._pointer)) <= session.now:
                drawing.paint_pointer(offset)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        (start, end), key = self.view, event.key()
        if key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._pan((end - start) / (8 if key == Qt.Key.Key_Right else -8))
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Plus, Qt.Key.Key_Down, Qt.Key.Key_Minus):
            self.zoom(2 if key in (Qt.Key.Key_Up, Qt.Key.Key_Plus) else 0.5)
        elif key == Qt.Key.Key_Home:
            self.fit()
        elif key == Qt.Key.Key_Space:
            self.play_asked.emit()
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        if abs(turn.x()) > abs(turn.y()):
            self._pan(-turn.x() * self._step)
        else:
            self.zoom(1.35 ** (turn.y() / 120), self._offset_at(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (button := self._button_at(event.position())):
            self.open_settings(button)
        elif event.button() == Qt.MouseButton.LeftButton:
            self._pressed = event.position(), self.view
            self._dragged_flag = self._movable_flag(event.position())
        elif event.button() == Qt.MouseButton.RightButton:
            self._session.select(self._snapped_offset(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point, is_left = event.position(), event.button() == Qt.MouseButton.LeftButton
        if is_left and not self._button_at(point) and (lane := self.lane_at(point)):
            self.choice.toggle_isolated(lane.key)
            self.rearrange()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, self._pointer = event.position(), None
        if self._pressed is None and self._button_at(point):
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        elif self._pressed is None:
            self._pointer = point if point.x() >= LEFT * self.magnification else None
            movable = self._movable_flag(point) is not None
            self.setCursor(Qt.CursorShape.SplitHCursor if movable else Qt.CursorShape.ArrowCursor)
        elif self._dragged_flag is None:
            origin, view = self._pressed
            self.view = view
            self._pan((origin - point).x() * self._step)
        elif self._target is not None or not self._is_click(point):
            self._target = nearest_word_start(self._session.document.text, self._offset_at(point))
            self._show_tooltip(self._target, point)
        if self._pointer:
            self._show_tooltip(self._snapped_offset(point), point)
        elif self._target is None:
            QToolTip.hideText()
        self.rearrange()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if self._dragged_flag is not None and self._target is not None:
            self.flag_dragged.emit(self._dragged_flag, self._target)
        elif self._is_click(event.position()):
            self._session.select(self._snapped_offset(event.position()))
        self._pressed = self._dragged_flag = self._target = None
        self.update()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Leave, QEvent.Type.Resize):
            self._pointer = None
            self.rearrange()
        # Swallow Qt's own tooltip event, which would hide the plot's tooltip once the pointer rests.
        return event.type() == QEvent.Type.ToolTip or super().event(event)

    @property
    def _step(self) -> float:
        """The number of characters per pixel."""
        return (self.view[1] - self.view[0]) / (self.width() - (LEFT + RIGHT) * self.magnification)

    def _pan(self, shift: float) -> None:
        self.set_view(self.view[0] + shift, self.view[1] + shift)

    def _button_at(self, point: QPointF) -> SettingsButton | None:
        point = point / self.magnification
        return next((button for button in self.settings_buttons if button.box.contains(point)), None)

    def _is_click(self, point: QPointF) -> bool:
        return self._pressed is not None and (point - self._pressed[0]).manhattanLength() < 5

    def _offset_at(self, point: QPointF) -> int:
        offset = round(self.view[0] + (point.x() - LEFT * self.magnification) * self._step)
        return min(max(offset, 0), self._length)

    def _is_over_flags(self, point: QPointF) -> bool:
        return point.y() < (GAP + FLAGS + RIBBON) * self.magnification

    def _flag_near(self, point: QPointF) -> int | None:
        reach = GRAB if self._is_over_flags(point) else GRAB // 3
        offset = self._session.findings.nearest_switch(self._offset_at(point))
        return offset if offset is not None and abs(self.point_of(offset).x() - point.x()) <= reach else None

    def _movable_flag(self, point: QPointF) -> int | None:
        return (
            self._flag_near(point)
            if self._is_over_flags(point) and self._session.findings.is_complete
            else None
        )

    def _snapped_offset(self, point: QPointF) -> int:
        """Returns the offset of a switch near `point`, or else the offset at `point` itself."""
        flag = self._flag_near(point)
        return self._offset_at(point) if flag is None else flag

    def _show_tooltip(self, offset: int, point: QPointF) -> None:
        text = plot_tooltip(self._session, self.scene, offset, point / self.magnification)
        QToolTip.showText(self.mapToGlobal(point.toPoint()), text, self, QRect(), _A_DAY)

    def _placeholder(self) -> str:
        """Returns the message to show in place of missing curves, with `{}` for the tracker's name."""
        if self._session.scheduler.halted:
            return "{} was stopped."
        if self._session.scheduler.compiling:
            return FIRST_USE
        if not (self._session.scheduler.compares_all or self._session.scheduler.busy):
            return "This text has many rows. Zoom in to see {}."
        return "Computing {}…" if self._session.now else ""

    def _show_document(self) -> None:
        self._before_play, self._length = None, len(self._session.document.text)
        self.fit()

    def _show_edit(self) -> None:
        fitted, self._length = self.shows_all, len(self._session.document.text)
        self.set_view(*((0, self._length) if fitted else self.view))

    def _show_extension(self) -> None:
        """Keeps the end of a growing text in view, if it was in view before."""
        (start, end), earlier = self.view, self._length
        self._length = len(self._session.document.text)
        if end >= earlier - 1:
            self.set_view(self._length - max(end - start, 0 if start else PLAY_VIEW), self._length)

    def _suspend_painting(self) -> None:
        if not self._repaint_delay.isActive() and self.isVisible():
            self.setUpdatesEnabled(False)
            self._repaint_delay.start()

    def _resume_painting(self) -> None:
        self._repaint_delay.stop()
        self.setUpdatesEnabled(True)

    def _show_findings(self) -> None:
        """Repaints the plot. During Play it also scrolls along, and afterwards it restores the range."""
        session = self._session
        if session.playing:
            if self._before_play is None:
                self._before_play = start, end = self.view
                if end - start > PLAY_VIEW:
                    self.set_view(start, start + PLAY_VIEW)
            (start, end), now = self.view, session.now
            if not start <= now <= end - (end - start) / 5:
                self._pan(now - (end - start) * 4 / 5 - start)
        elif self._before_play:
            view, self._before_play = self._before_play, None
            self.set_view(*view)
        if self._pointer and QToolTip.isVisible():
            self._show_tooltip(self._snapped_offset(self._pointer), self._pointer)
        self.rearrange()

    def _show_selection(self) -> None:
        (start, end), cursor = self.view, self._session.cursor
        if not start <= cursor <= end:
            self._pan(cursor - (start + end) / 2)
        self.update()
