"""Paints the spans' colours, tags and underlines behind the visible lines of text.

Qt's character formats are not used, because they would lay a paragraph out again for every new result.
"""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QPen, QTextDocument, QTextLine

from langseam.formats.parts import Declared
from langseam.ranges import Ranges
from langseam_app.desktop import theme
from langseam_app.desktop.document.analysis import PENDING
from langseam_app.desktop.document.display_text import short_tag
from langseam_app.desktop.document.findings import Findings
from langseam_app.desktop.document.places import marks_between
from langseam_app.desktop.session.colours import LanguageColours
from langseam_app.desktop.text.page import TextPage

TINT_OPACITY = 0.3
LABEL_SCALE = 0.68  # the font size of language tags, relative to the text's


class LaidOutLine(NamedTuple):
    """One line of text on the screen.

    Args:
        layout: Qt's layout of the line.
        origin: The top left corner of the line's paragraph, in the page's coordinates.
        block_position: Qt's position of the start of that paragraph.
        start: The document offset at which the line starts.
        end: The document offset at which it ends.
    """

    layout: QTextLine
    origin: QPointF
    block_position: int
    start: int
    end: int


def lines_in(document: QTextDocument, page: TextPage, area: QRectF) -> Iterator[LaidOutLine]:
    """Yields the non-empty lines of `document`, which holds `page`, that are level with `area`."""
    position = document.documentLayout().hitTest(area.topLeft(), Qt.HitTestAccuracy.FuzzyHit)
    block = document.findBlock(max(position, 0))
    while block.isValid() and (layout := block.layout()).position().y() <= area.bottom():
        origin, first = layout.position(), block.position()
        for index in range(layout.lineCount()):
            line = layout.lineAt(index)
            if area.top() - line.height() <= origin.y() + line.y() <= area.bottom() and line.textLength():
                start = first + line.textStart()
                yield LaidOutLine(
                    line, origin, first, page.offset(start), page.offset(start + line.textLength())
                )
        block = block.next()


class TintPainter:
    """Decorates some `lines` of `page`, using `painter`."""

    def __init__(self, painter: QPainter, page: TextPage, lines: list[LaidOutLine]) -> None:
        self._painter, self._page, self._lines = painter, page, lines
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def paint_spans(self, findings: Findings, colours: LanguageColours, font: QFont, plain: str) -> None:
        """Tints and tags each span of `findings`, and underlines corrected and learnt ranges.

        The tints come from `colours`, and the tags are in a smaller version of `font`. The language
        `plain` has neither.
        """
        font = QFont(font)
        font.setPointSizeF(font.pointSizeF() * LABEL_SCALE)
        font.setBold(True)
        self._painter.setFont(font)
        for line in self._lines:
            labelled: list[QRectF] = []
            for span in findings.spans_between(line.start, line.end):
                if span.language in (PENDING, plain):
                    continue
                for box in self._boxes(line, span.start, span.end):
                    self._painter.fillRect(box, theme.faded(colours.of(span.language), TINT_OPACITY))
                if span.start >= line.start:
                    provisional = span.start >= findings.settled
                    self._paint_tag(line, span.start, short_tag(span.language), provisional, labelled)
            self._underline(line, findings.learnt, QPen(theme.accent(), 1.6, Qt.PenStyle.DashLine))
            self._underline(line, findings.corrections, QPen(theme.foreground(), 1.6))

    def paint_marks(self, declared: Declared) -> None:
        """Draws a dotted line under each language mark in `declared`, just above any other underline."""
        self._painter.setPen(QPen(theme.foreground(), 1.4, Qt.PenStyle.DotLine))
        for line in self._lines:
            for mark in marks_between(declared, line.start, line.end):
                for box in self._boxes(line, mark.start, mark.end):
                    self._painter.drawLine(
                        box.bottomLeft() - QPointF(0, 2), box.bottomRight() - QPointF(0, 2)
                    )

    def paint_play(self, offset: int) -> None:
        """Dims the text after `offset`, which Play has not reached, and draws a cursor there."""
        for line in self._lines:
            for box in self._boxes(line, offset, line.end):
                self._painter.fillRect(box.adjusted(-1, -1, 1, 1), theme.faded(theme.background(), 0.68))
            if line.start <= offset < line.end and (edge := self._leading_edge(line, offset)):
                self._painter.fillRect(edge[0].adjusted(-1, -2, 1, 2), theme.accent())

    def _underline(self, line: LaidOutLine, ranges: Ranges, pen: QPen) -> None:
        self._painter.setPen(pen)
        for start, end, _ in ranges.within(line.start, line.end) if ranges else ():
            for box in self._boxes(line, start, end):
                self._painter.drawLine(box.bottomLeft(), box.bottomRight())

    def _paint_tag(
        self, line: LaidOutLine, offset: int, tag: str, provisional: bool, labelled: list[QRectF]
    ) -> None:
        """Draws a vertical line at a span's start with its tag on top, so that colour is not the only cue.

        The tag is left out if it would overlap one of the boxes in `labelled`. Otherwise its box is added.
        """
        if not (edge := self._leading_edge(line, offset)):
            return
        pole, right_to_left = edge
        metrics = self._painter.fontMetrics()
        width, height = metrics.horizontalAdvance(tag) + 6, metrics.ascent()
        label = QRectF(pole.x() - width if right_to_left else pole.x(), pole.top() - height, width, height)
        self._painter.setPen(
            QPen(theme.muted(), 1.2, Qt.PenStyle.DotLine if provisional else Qt.PenStyle.SolidLine)
        )
        self._painter.drawLine(QPointF(pole.x(), label.top() + 2), pole.bottomLeft())
        if not any(label.intersects(other) for other in labelled):
            labelled.append(label)
            self._painter.drawText(QPointF(label.left() + 3, label.bottom() - 2.5), tag)

    def _leading_edge(self, line: LaidOutLine, offset: int) -> tuple[QRectF, bool] | None:
        """Returns the edge at which the character at `offset` begins, and whether it runs right to left."""
        runs = line.layout.glyphRuns(self._page.position(offset) - line.block_position, 1)
        if not runs:
            return None
        right_to_left, box = runs[0].isRightToLeft(), runs[0].boundingRect()
        x = box.right() if right_to_left else box.left()
        return self._box(line, x, x), right_to_left

    def _boxes(self, line: LaidOutLine, start: int, end: int) -> list[QRectF]:
        """Returns the boxes that a range covers in `line`. Bidirectional text may need several."""
        if start >= line.end:
            return []
        line_box = line.layout.naturalTextRect()
        if start <= line.start and end >= line.end:
            return [self._box(line, line_box.left(), line_box.right())]
        first, last = self._page.position(max(start, line.start)), self._page.position(min(end, line.end))
        runs = (
            run.boundingRect() for run in line.layout.glyphRuns(first - line.block_position, last - first)
        )
        merged: list[list[float]] = []
        for left, right in sorted(
            (max(run.left(), line_box.left()), min(run.right(), line_box.right())) for run in runs
        ):
            if merged and left <= merged[-1][1] + 1:
                merged[-1][1] = max(merged[-1][1], right)
            elif left < right:
                merged.append([left, right])
        return [self._box(line, left, right) for left, right in merged]

    @staticmethod
    def _box(line: LaidOutLine, left: float, right: float) -> QRectF:
        return QRectF(left, line.layout.y(), right - left, line.layout.height()).translated(line.origin)
