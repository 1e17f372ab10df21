"""The text editor. It holds one page of the document (see `page`), and loads another as the user scrolls."""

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
    QResizeEvent,
    QTextBlockFormat,
    QTextCursor,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame, QTextEdit

from langseam_app.desktop.document.document import Edit
from langseam_app.desktop.document.word_edges import word_at
from langseam_app.desktop.session.session import Session
from langseam_app.desktop.text.page import REACH, TextPage, page_around
from langseam_app.desktop.text.tints import TintPainter, lines_in

DEFAULT_POINTS = 11
_Key = QKeySequence.StandardKey
# The window's actions handle these keys, because they act on the whole document and not just the page.
_WINDOW_KEYS = (_Key.Undo, _Key.Redo, _Key.SelectAll, _Key.Cut, _Key.Paste)
_EDITING_KEYS = (Qt.Key.Key_Backspace, Qt.Key.Key_Delete, Qt.Key.Key_Return)
_MODIFIERS = (Qt.Key.Key_Shift, Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_Meta)


class TextView(QTextEdit):
    """Shows and edits the document of `session`, with each span tinted in its language's colour.

    The session owns the text, the selection and the undo history. The view reports the user's input to it,
    and shows the changes that it announces.
    """

    scrolled = Signal()
    magnified = Signal()  # the font size has changed
    filled = Signal()  # the user has pasted into an empty document
    picture_pasted = Signal()
    refused = Signal()  # the user has typed in a document that cannot be edited

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.page = TextPage("", 0, 0)
        self._length_after_page = 0
        self._synced_selection = (0, 0)  # Qt's anchor and position, when they last matched the session's
        self._own_change = self._typed = False
        self.setAccessibleName("Text")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMinimumHeight(30)
        self.setAcceptDrops(False)  # the window takes them
        self.setUndoRedoEnabled(False)
        self.setTabChangesFocus(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.set_points(DEFAULT_POINTS)

        # Qt emits these signals in the middle of a change, so they are handled just afterwards.
        self._sync_timer = QTimer(self, singleShot=True, interval=0)
        self._sync_timer.timeout.connect(self._sync)
        self.textChanged.connect(self._note_typing)
        self.cursorPositionChanged.connect(self._sync_timer.start)
        self.selectionChanged.connect(self._sync_timer.start)
        self.verticalScrollBar().valueChanged.connect(lambda: self._sync_timer.start())
        session.opened.connect(self._show_document)
        session.edited.connect(self._show_edit)
        session.extended.connect(self._show_extension)
        for signal in (session.recoloured, session.layout_changed):
            signal.connect(self.viewport().update)
        session.changed.connect(self._show_editability)
        session.selected.connect(self._show_selection)
        session.jumped.connect(lambda: self.scroll_to(session.cursor))
        session.findings_changed.connect(self._show_findings)
        session.advanced.connect(self._show_findings)

    @property
    def points(self) -> int:
        """The font size, in points."""
        return self.font().pointSize()

    def set_points(self, points: int) -> None:
        """Sets the font size to `points`, limited to between 8 and 40, and keeps the top line in view."""
        top = self.top_offset
        font = self.font()
        font.setPointSize(min(max(points, 8), 40))
        self.setFont(font)
        with self._changing_view():
            self.document().setDocumentMargin(self.points + 6)
        self._load_page(self.page.start, self.page.end)
        self._scroll_to_y(top, self.points + 6)
        self.magnified.emit()

    @property
    def top_offset(self) -> int:
        """The document offset of a character in the top visible line."""
        return (
            self.offset_at(QPoint(self.viewport().width() // 2, 0))
            if self.verticalScrollBar().value()
            else self.page.start
        )

    def offset_at(self, point: QPoint) -> int:
        """Returns the document offset nearest to `point`, which is in the viewport's coordinates."""
        return self.page.offset(self.cursorForPosition(point).position())

    def point_of(self, offset: int) -> QPoint:
        """Returns the point in the viewport at which a cursor at `offset` would be centred."""
        cursor = self.textCursor()
        cursor.setPosition(self.page.position(offset))
        return self.cursorRect(cursor).center()

    def scroll_to(self, offset: int) -> None:
        """Scrolls so that `offset` is at the top of the view."""
        self._load_page_for(offset)
        self._scroll_to_y(offset, 2 * self.points)

    def reveal(self, offset: int) -> None:
        """Scrolls `offset` into view, unless it is visible already."""
        loaded = self._load_page_for(offset)
        height = self.viewport().height()
        if loaded or not self.points <= self.point_of(offset).y() <= height - self.points:
            self._scroll_to_y(offset, height // 3)

    def selectAll(self) -> None:
        with self._changing_view():
            self._session.select(len(self._session.document.text), 0)

    def createMimeDataFromSelection(self) -> QMimeData:
        """Returns the selected text of the document, which may extend beyond the page.

        The object must be created by Qt. The clipboard outlives the interpreter, so one created in Python
        would cause a crash at exit.
        """
        cursor = self.textCursor()
        start, end = sorted(self._selection_of(cursor.anchor(), cursor.position()))
        data, text = super().createMimeDataFromSelection(), self._session.document.text[start:end]
        data.text()  # the first read fills it from the page, which would overwrite the text set below
        data.clear()
        data.setText(text)
        self._session.copied_hash = hash(text)
        return data

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasText() or source.hasImage()

    def insertFromMimeData(self, source: QMimeData) -> None:
        self._report_input()
        session = self._session
        if source.hasImage() and not source.hasText():
            self.picture_pasted.emit()
        if not source.hasText() or not session.document.editable:
            return
        edit, was_empty = Edit(*session.selection, source.text()), not session.document.text
        if edit.small and edit.start == edit.end and edit.text.isprintable():
            self._return_to_cursor()
            self.insertPlainText(edit.text)  # as if typed, to avoid reloading the page
            self._report_input()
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
        self._report_input()
        session = self._session
        if event.matches(_Key.MoveToStartOfDocument) or event.matches(_Key.SelectStartOfDocument):
            session.select(session.anchor if event.matches(_Key.SelectStartOfDocument) else 0, 0)
        elif event.matches(_Key.MoveToEndOfDocument) or event.matches(_Key.SelectEndOfDocument):
            end = len(session.document.text)
            session.select(session.anchor if event.matches(_Key.SelectEndOfDocument) else end, end)
        elif self.isReadOnly() and (
            event.key() in _EDITING_KEYS or (event.text() and event.text().isprintable())
        ):
            self.refused.emit()
        else:
            if event.key() not in _MODIFIERS:
                self._return_to_cursor()
            super().keyPressEvent(event)
            self._report_input()

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._report_input()
        if event.commitString() or event.preeditString():
            self._return_to_cursor()
        super().inputMethodEvent(event)
        self._report_input()

    def cut(self) -> None:
        self._report_input()
        start, end = self._session.selection
        if start < end:
            self.copy()
            self._session.edit(Edit(start, end, ""))

    def _return_to_cursor(self) -> None:
        """Scrolls back to the cursor if it is off the page, so that keys act in the right place."""
        if self._load_page_for(self._session.cursor):
            self._scroll_to_y(self._session.cursor, self.viewport().height() // 3)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """On a right click outside the selection, moves the cursor there for the context menu to act on."""
        self._report_input()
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

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Keeps the cursor in view if it was, and otherwise the top line, though the lines wrap anew."""
        cursor, is_scrolled = self._session.cursor, self.verticalScrollBar().value() > 0
        is_seen = (
            self.page.start <= cursor <= self.page.end
            and 0 <= self.point_of(cursor).y() <= event.oldSize().height()
        )
        kept = cursor if is_seen else self.top_offset
        y = min(self.point_of(kept).y(), event.size().height() - self.points)
        super().resizeEvent(event)
        if is_scrolled:
            self._set_scroll_range()
            self._scroll_to_y(kept, y)

    def paintEvent(self, event: QPaintEvent) -> None:
        session, scroll = self._session, self.verticalScrollBar().value()
        area = QRectF(event.rect()).adjusted(0, scroll - self.points, 0, scroll + self.points)
        lines = list(lines_in(self.document(), self.page, area))
        with QPainter(self.viewport()) as painter:
            painter.translate(0, -scroll)
            tints = TintPainter(painter, self.page, lines)
            plain = "" if session.shows_models else session.findings.main_language
            tints.paint_spans(session.findings, session.colours, self.font(), plain)
            tints.paint_marks(session.state.source.declared)
        super().paintEvent(event)
        if session.playing:
            with QPainter(self.viewport()) as painter:
                painter.translate(0, -scroll)
                TintPainter(painter, self.page, lines).paint_play(session.now)

    def _show_document(self) -> None:
        if self._session.state.replaces_preview:
            self._length_after_page = len(self._session.document.text) - self.page.end
            self._slide_page()  # a short preview has no scroll bar by which to reach the rest
        else:
            self._load_page(*page_around(self._session.document.text, 0))
            self.verticalScrollBar().setValue(0)

    def _show_edit(self) -> None:
        text, cursor = self._session.document.text, self._session.cursor
        scroll, start = self.verticalScrollBar().value(), self.page.start
        end = len(text) - self._length_after_page
        if start <= cursor <= end <= start + 3 * REACH:
            page = TextPage(text, start, end)
            if page.shown == self.document().toRawText():  # typed here, so Qt has laid it out already
                self.page = page
                return
        self._load_page(*page_around(text, cursor))
        self.verticalScrollBar().setValue(scroll)
        if self.page.start != start:
            self._scroll_to_y(cursor, self.viewport().height() // 2)

    def _show_extension(self) -> None:
        """Keeps the end of a growing text in view, unless the user has scrolled away from it."""
        text, bar = self._session.document.text, self.verticalScrollBar()
        if self._length_after_page or bar.value() < bar.maximum() - 2 * self.points:
            self._length_after_page = len(text) - self.page.end
        else:
            self._load_page(*page_around(text, len(text)))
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
            self._sync_timer.start()

    def _sync(self) -> None:
        self._report_input()
        self._slide_page()
        self._session.keep_colours_apart(
            self.top_offset, self.offset_at(self.viewport().rect().bottomRight())
        )
        self.scrolled.emit()

    def _report_input(self) -> None:
        """Reports to the session any edit or change of selection that the user has just made in the view."""
        cursor, session = self.textCursor(), self._session
        typed, self._typed = self._typed, False
        if typed and (shown := self.document().toRawText()) != self.page.shown:
            edit = self.page.edit_to(shown, cursor.position())
            start, end = session.selection
            if start < end and (start < self.page.start or end > self.page.end):  # selected past the page
                edit = Edit(
                    start, end, session.document.text[max(start, self.page.start) : edit.start] + edit.text
                )
            session.edit(edit)
        elif (place := (cursor.anchor(), cursor.position())) != self._synced_selection:
            selection = self._selection_of(*place)
            self._synced_selection = place
            with self._changing_view():
                session.select(*selection)

    def _selection_of(self, anchor: int, position: int) -> tuple[int, int]:
        """Converts Qt's selection to document offsets. An end that has not moved may lie off the page."""
        session = self._session
        if (anchor, position) == self._synced_selection:
            return session.anchor, session.cursor
        extended = anchor == self._synced_selection[0] and anchor != position
        return session.anchor if extended else self.page.offset(anchor), self.page.offset(position)

    def _place_cursor(self) -> None:
        """Copies the session's selection to Qt's cursor, without scrolling."""
        cursor, scroll = self.textCursor(), self.verticalScrollBar().value()
        self._synced_selection = (
            self.page.position(self._session.anchor),
            self.page.position(self._session.cursor),
        )
        if (cursor.anchor(), cursor.position()) != self._synced_selection:
            cursor.setPosition(self._synced_selection[0])
            cursor.setPosition(self._synced_selection[1], QTextCursor.MoveMode.KeepAnchor)
            self.setTextCursor(cursor)
            self.verticalScrollBar().setValue(scroll)

    def _load_page_for(self, offset: int) -> bool:
        """Loads the page around `offset`, unless it is inside this one. Returns whether a page was loaded."""
        after_start = offset > self.page.start or offset == self.page.start == 0
        if after_start and (offset < self.page.end or not self._length_after_page):
            return False
        self._load_page(*page_around(self._session.document.text, offset))
        return True

    def _slide_page(self) -> None:
        """Recentres the page when the view nears one of its ends, without moving the text on the screen."""
        bar, height = self.verticalScrollBar(), self.viewport().height()
        upward = self.page.start > 0 and bar.value() < height
        downward = self._length_after_page > 0 and bar.value() > bar.maximum() - height
        if upward != downward:
            middle = self.offset_at(self.viewport().rect().center())
            start, end = page_around(self._session.document.text, middle)
            if start < self.page.start if upward else end > self.page.end:
                y = self.point_of(middle).y()
                self._load_page(start, end)
                self._scroll_to_y(middle, y)

    def _scroll_to_y(self, offset: int, y: int) -> None:
        """Scrolls so that `offset` is `y` pixels below the top of the viewport."""
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + self.point_of(offset).y() - y)

    def _load_page(self, start: int, end: int) -> None:
        text = self._session.document.text
        self.page, self._length_after_page = TextPage(text, start, end), len(text) - end
        spacing = QTextBlockFormat()  # room for the language tags above each line
        spacing.setLineHeight(self.points * 0.9, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
        with self._changing_view():
            cursor = QTextCursor(self.document())
            cursor.beginEditBlock()
            cursor.select(QTextCursor.SelectionType.Document)
            cursor.removeSelectedText()
            cursor.setBlockFormat(spacing)
            cursor.insertText(self.page.shown)
            cursor.endEditBlock()
        self._set_scroll_range()
        self._place_cursor()

    def _set_scroll_range(self) -> None:
        """Sets the scroll range now, because Qt would not do so until it finishes the layout later."""
        self.verticalScrollBar().setMaximum(
            max(int(self.document().size().height()) - self.viewport().height(), 0)
        )

    @contextmanager
    def _changing_view(self) -> Iterator[None]:
        """Marks changes as made by the view's own code, so that its signal handlers do not react to them."""
        self._own_change = True
        try:
            yield
        finally:
            self._own_change = False
