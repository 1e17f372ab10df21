"""The text, editable and tinted. It holds one page of the document, and slides that page as it scrolls."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QMimeData, QPoint, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QInputMethodEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QTextBlockFormat,
    QTextCursor,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame, QTextEdit

from langseam_app.desktop.document.document import Edit
from langseam_app.desktop.document.word_edges import word_at
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.text.page import REACH, TextPage, page_around
from langseam_app.desktop.text.tints import Tints, lines_in

DEFAULT_POINTS = 11
_Key = QKeySequence.StandardKey
# Left to the window's actions, which reach beyond the page.
_WINDOW_KEYS = (_Key.Undo, _Key.Redo, _Key.SelectAll, _Key.Cut, _Key.Paste)
_EDITING = (Qt.Key.Key_Backspace, Qt.Key.Key_Delete, Qt.Key.Key_Return)
_MODIFIERS = (Qt.Key.Key_Shift, Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_Meta)


class TextView(QTextEdit):
    scrolled = Signal()
    magnified = Signal()
    filled = Signal()  # an empty text, by a paste
    refused = Signal()  # typing in a text that is tied to its file

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.page = TextPage("", 0, 0)
        self._beyond = 0  # characters after the page
        self._placed = (0, 0)  # Qt's anchor and position, when they last matched the session's
        self._own_change = self._typed = False
        self.setAccessibleName("Text")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAcceptDrops(False)  # the window takes them
        self.setUndoRedoEnabled(False)
        self.setTabChangesFocus(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.set_points(DEFAULT_POINTS)

        # Qt announces a change while it is still making it, so the news is taken up just afterwards.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._catch_up)
        self.textChanged.connect(self._note_typing)
        self.cursorPositionChanged.connect(self._soon.start)
        self.selectionChanged.connect(self._soon.start)
        self.verticalScrollBar().valueChanged.connect(lambda: self._soon.start())
        session.opened.connect(self._show_document)
        session.edited.connect(self._show_edit)
        session.extended.connect(self._show_extension)
        session.recoloured.connect(self.viewport().update)
        session.changed.connect(self._show_editability)
        session.selected.connect(self._show_selection)
        session.jumped.connect(lambda: self.scroll_to(session.cursor))
        session.found.connect(self._show_findings)
        session.advanced.connect(self._show_findings)

    @property
    def points(self) -> int:
        return self.font().pointSize()

    def set_points(self, points: int) -> None:
        top = self.top_offset
        font = self.font()
        font.setPointSize(min(max(points, 8), 40))
        self.setFont(font)
        with self._changing():
            self.document().setDocumentMargin(self.points + 6)
        self._load(self.page.start, self.page.end)
        self._scroll(top, self.points + 6)
        self.magnified.emit()

    @property
    def top_offset(self) -> int:
        return (
            self.offset_at(QPoint(self.viewport().width() // 2, 0))
            if self.verticalScrollBar().value()
            else self.page.start
        )

    def offset_at(self, point: QPoint) -> int:
        return self.page.offset(self.cursorForPosition(point).position())

    def point_of(self, offset: int) -> QPoint:
        cursor = self.textCursor()
        cursor.setPosition(self.page.position(offset))
        return self.cursorRect(cursor).center()

    def scroll_to(self, offset: int) -> None:
        """Bring `offset` to the top."""
        self._turn_to(offset)
        self._scroll(offset, 2 * self.points)

    def reveal(self, offset: int) -> None:
        """Bring `offset` into view, if it is not there."""
        turned = self._turn_to(offset)
        height = self.viewport().height()
        if turned or not self.points <= self.point_of(offset).y() <= height - self.points:
            self._scroll(offset, height // 3)

    def selectAll(self) -> None:
        with self._changing():
            self._session.select(len(self._session.document.text), 0)

    def createMimeDataFromSelection(self) -> QMimeData:
        """Qt makes the object. One made in Python would crash the exit, as the clipboard outlives Python."""
        cursor = self.textCursor()
        start, end = sorted(self._selection_of(cursor.anchor(), cursor.position()))
        data, text = super().createMimeDataFromSelection(), self._session.document.text[start:end]
        data.text()  # it fills itself from the page when it is first read, and never again
        data.clear()
        data.setText(text)
        self._session.copied = hash(text)
        return data

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasText()

    def insertFromMimeData(self, source: QMimeData) -> None:
        self._absorb()
        session = self._session
        if not source.hasText() or not session.document.editable:
            return
        edit, was_empty = Edit(*session.selection, source.text()), not session.document.text
        if edit.small and edit.start == edit.end and edit.text.isprintable():
            self._return_to_cursor()
            self.insertPlainText(edit.text)  # as if typed, which spares loading the page again
            self._absorb()
        else:
            session.edit(edit)
        if was_empty and self.verticalScrollBar().maximum():
            session.select(0)
        if was_empty:
            self.filled.emit()

    def event(self, event: QEvent) -> bool:
        overriding = event.type() == QEvent.Type.ShortcutOverride
        if overriding and isinstance(event, QKeyEvent):
            pausing = self._session.playing and event.key() == Qt.Key.Key_Space
            if pausing or any(map(event.matches, _WINDOW_KEYS)):
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._absorb()
        session = self._session
        if event.matches(_Key.MoveToStartOfDocument) or event.matches(_Key.SelectStartOfDocument):
            session.select(session.anchor if event.matches(_Key.SelectStartOfDocument) else 0, 0)
        elif event.matches(_Key.MoveToEndOfDocument) or event.matches(_Key.SelectEndOfDocument):
            end = len(session.document.text)
            session.select(session.anchor if event.matches(_Key.SelectEndOfDocument) else end, end)
        elif self.isReadOnly() and (event.key() in _EDITING or (event.text() and event.text().isprintable())):
            self.refused.emit()
        else:
            if event.key() not in _MODIFIERS:
                self._return_to_cursor()
            super().keyPressEvent(event)
            self._absorb()

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._absorb()
        if event.commitString() or event.preeditString():
            self._return_to_cursor()
        super().inputMethodEvent(event)
        self._absorb()

    def cut(self) -> None:
        self._absorb()
        start, end = self._session.selection
        if start < end:
            self.copy()
            self._session.edit(Edit(start, end, ""))

    def _return_to_cursor(self) -> None:
        """Scrolling may have carried the page away from where keys should act."""
        if self._turn_to(self._session.cursor):
            self._scroll(self._session.cursor, self.viewport().height() // 3)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The menu that a right click opens acts where the click was, unless that is in the selection."""
        self._absorb()
        offset, (start, end) = self.offset_at(event.position().toPoint()), self._session.selection
        if event.button() != Qt.MouseButton.RightButton:
            super().mousePressEvent(event)
        elif start == end or not start <= offset <= end:
            self._session.select(word_at(self._session.document.text, offset)[0])

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
        elif turn := event.angleDelta().y():
            self.set_points(self.points + (1 if turn > 0 else -1))

    def paintEvent(self, event: QPaintEvent) -> None:
        session, scroll = self._session, self.verticalScrollBar().value()
        area = QRectF(event.rect()).adjusted(0, scroll - self.points, 0, scroll + self.points)
        lines = list(lines_in(self.document(), self.page, area))
        with QPainter(self.viewport()) as painter:
            painter.translate(0, -scroll)
            tints = Tints(painter, self.page, lines)
            tints.paint_stretches(session.findings, session.colours, self.font())
            tints.paint_marks(session.state.source.declared)
        super().paintEvent(event)
        if session.playing:
            with QPainter(self.viewport()) as painter:
                painter.translate(0, -scroll)
                Tints(painter, self.page, lines).paint_play(session.now)

    def _show_document(self) -> None:
        if self._session.state.takes_over:
            self._beyond = len(self._session.document.text) - self.page.end
        else:
            self._load(*page_around(self._session.document.text, 0))
            self.verticalScrollBar().setValue(0)

    def _show_edit(self) -> None:
        text, cursor = self._session.document.text, self._session.cursor
        scroll, start = self.verticalScrollBar().value(), self.page.start
        end = len(text) - self._beyond
        if start <= cursor <= end <= start + 3 * REACH:
            page = TextPage(text, start, end)
            if page.shown == self.document().toRawText():  # typed here, so Qt has laid it out already
                self.page = page
                return
        self._load(*page_around(text, cursor))
        self.verticalScrollBar().setValue(scroll)
        if self.page.start != start:
            self._scroll(cursor, self.viewport().height() // 2)

    def _show_extension(self) -> None:
        """The view moves on with the end of the text, unless the user has scrolled away from it."""
        text, bar = self._session.document.text, self.verticalScrollBar()
        if self._beyond or bar.value() < bar.maximum() - 2 * self.points:
            self._beyond = len(text) - self.page.end
        else:
            self._load(*page_around(text, len(text)))
            bar.setValue(bar.maximum())

    def _show_editability(self) -> None:
        flags = Qt.TextInteractionFlag
        fixed = flags.TextSelectableByMouse | flags.TextSelectableByKeyboard
        if self.isReadOnly() == self._session.document.editable:
            self.setReadOnly(not self.isReadOnly())
            self.setTextInteractionFlags(fixed if self.isReadOnly() else flags.TextEditorInteraction)

    def _show_selection(self) -> None:
        if not self._own_change:
            self.reveal(self._session.cursor)
        self._place_cursor()

    def _show_findings(self) -> None:
        if self._session.playing:
            self.reveal(self._session.now)
        self.viewport().update()

    def _note_typing(self) -> None:
        if not self._own_change:
            self._typed = True
            self._soon.start()

    def _catch_up(self) -> None:
        self._absorb()
        self._slide()
        self._session.keep_colours_apart(
            self.top_offset, self.offset_at(self.viewport().rect().bottomRight())
        )
        self.scrolled.emit()

    def _absorb(self) -> None:
        """Tell the session what the user has just done here."""
        cursor, session = self.textCursor(), self._session
        typed, self._typed = self._typed, False
        if typed and (shown := self.document().toRawText()) != self.page.shown:
            edit = self.page.edit_to(shown, cursor.position())
            start, end = session.selection
            if start < end and (start < self.page.start or end > self.page.end):  # it replaced all of that
                edit = Edit(
                    start, end, session.document.text[max(start, self.page.start) : edit.start] + edit.text
                )
            session.edit(edit)
        elif (place := (cursor.anchor(), cursor.position())) != self._placed:
            selection = self._selection_of(*place)
            self._placed = place
            with self._changing():
                session.select(*selection)

    def _selection_of(self, anchor: int, position: int) -> tuple[int, int]:
        """The offsets for Qt's selection. An end that has not moved may lie beyond the page."""
        session = self._session
        if (anchor, position) == self._placed:
            return session.anchor, session.cursor
        extended = anchor == self._placed[0] and anchor != position
        return session.anchor if extended else self.page.offset(anchor), self.page.offset(position)

    def _place_cursor(self) -> None:
        cursor, scroll = self.textCursor(), self.verticalScrollBar().value()
        self._placed = self.page.position(self._session.anchor), self.page.position(self._session.cursor)
        if (cursor.anchor(), cursor.position()) != self._placed:
            cursor.setPosition(self._placed[0])
            cursor.setPosition(self._placed[1], QTextCursor.MoveMode.KeepAnchor)
            self.setTextCursor(cursor)
            self.verticalScrollBar().setValue(scroll)

    def _turn_to(self, offset: int) -> bool:
        """Load another page, unless `offset` lies well within this one."""
        after_start = offset > self.page.start or offset == self.page.start == 0
        if after_start and (offset < self.page.end or not self._beyond):
            return False
        self._load(*page_around(self._session.document.text, offset))
        return True

    def _slide(self) -> None:
        bar, height = self.verticalScrollBar(), self.viewport().height()
        upward = self.page.start > 0 and bar.value() < height
        downward = self._beyond > 0 and bar.value() > bar.maximum() - height
        if upward != downward:
            middle = self.offset_at(self.viewport().rect().center())
            start, end = page_around(self._session.document.text, middle)
            if start < self.page.start if upward else end > self.page.end:
                y = self.point_of(middle).y()
                self._load(start, end)
                self._scroll(middle, y)

    def _scroll(self, offset: int, y: int) -> None:
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + self.point_of(offset).y() - y)

    def _load(self, start: int, end: int) -> None:
        text = self._session.document.text
        self.page, self._beyond = TextPage(text, start, end), len(text) - end
        spacing = QTextBlockFormat()  # room for the language tags above each line
        spacing.setLineHeight(self.points * 0.9, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
        with self._changing():
            cursor = QTextCursor(self.document())
            cursor.beginEditBlock()
            cursor.select(QTextCursor.SelectionType.Document)
            cursor.removeSelectedText()
            cursor.setBlockFormat(spacing)
            cursor.insertText(self.page.shown)
            cursor.endEditBlock()
        # Qt would finish the layout, and so learn how far it can scroll, only later.
        self.verticalScrollBar().setMaximum(
            max(int(self.document().size().height()) - self.viewport().height(), 0)
        )
        self._place_cursor()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        self._own_change = True
        try:
            yield
        finally:
            self._own_change = False
