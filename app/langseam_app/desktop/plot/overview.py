"""The thin ribbon of the Review layout, which shows where in the whole text the other languages are."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QCursor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from langseam.result import NO_LANGUAGE
from langseam_app.desktop import theme
from langseam_app.desktop.document.analysis import PENDING
from langseam_app.desktop.document.findings import Findings
from langseam_app.desktop.session.session import Session

HEIGHT, MARGIN = 28, 14  # pixels
BAR = 3  # pixels: the width of a bar
_LEAST_HEIGHT = 0.15  # of the ribbon, so that a single word can be seen


def _bars(findings: Findings, count: int, only: str | None) -> tuple[np.ndarray, np.ndarray]:
    """Cuts the text into `count` equal parts. Returns each one's largest language, and its characters there.

    The main language is left out. With `only`, so is every language but that one.
    """
    tags, length = findings.result.tags, findings.result.length
    are_shown = [
        tag == only if only else tag not in (findings.main_language, NO_LANGUAGE, PENDING) for tag in tags
    ]
    cuts = np.linspace(0, length, count + 1)[:-1].astype(np.int64)
    holders = findings.starts.searchsorted(cuts, "right")
    edges = np.insert(findings.starts, holders, cuts)
    languages = np.insert(findings.languages, holders, findings.languages[holders - 1])
    parts = np.insert(np.zeros(len(findings.starts), np.int64), holders, 1).cumsum().clip(1) - 1
    sizes = np.bincount(parts * len(tags) + languages, np.diff(edges, append=length), count * len(tags))
    by_language = sizes.reshape(count, -1) * are_shown
    return by_language.argmax(axis=1), by_language.sum(axis=1)


class Overview(QWidget):
    """Draws bars along the text of `session`, each as high as its part is foreign. A click goes there."""

    def __init__(self, session: Session) -> None:
        super().__init__(
            accessibleName="Where the languages are", cursor=QCursor(Qt.CursorShape.PointingHandCursor)
        )
        self._session = session
        self._known: tuple[object, tuple[np.ndarray, np.ndarray]] | None = None
        self.setFixedHeight(HEIGHT)
        self.setToolTip("Where the other languages are in the whole text. Click to go there.")
        for signal in (session.findings_changed, session.selected, session.recoloured, session.filtered):
            signal.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        session, findings, box = self._session, self._session.findings, self._box
        if not findings.result.length:
            return
        given = findings, int(box.width()) // BAR, session.language_filter
        if not self._known or self._known[0] != given:
            self._known = given, _bars(*given)
        languages, sizes = self._known[1]
        heights = box.height() * np.maximum(np.sqrt(sizes / max(sizes.max(), 1)), _LEAST_HEIGHT)
        colours = [*map(session.colours.of, findings.result.tags)]
        with QPainter(self) as painter:
            painter.fillRect(box, theme.background())
            for part in np.flatnonzero(sizes).tolist():
                bar = QRectF(box.left() + part * BAR, box.bottom() - heights[part], BAR, heights[part])
                painter.fillRect(bar, colours[languages[part]])
            cursor = box.left() + box.width() * min(session.cursor / findings.result.length, 1)
            painter.fillRect(QRectF(cursor - 1, 0, 2, HEIGHT - 2), theme.foreground())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        box, findings = self._box, self._session.findings
        offset = int(np.clip((event.position().x() - box.left()) / box.width(), 0, 1) * len(findings.text))
        switch = findings.nearest_switch(offset)
        is_near = switch is not None and abs(switch - offset) <= BAR * len(findings.text) / box.width()
        self._session.select(switch if switch is not None and is_near else offset)

    @property
    def _box(self) -> QRectF:
        return QRectF(MARGIN, 2, max((self.width() - 2 * MARGIN) // BAR, 1) * BAR, HEIGHT - 6)
