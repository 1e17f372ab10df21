"""Small pieces that several views use."""

from collections.abc import Callable, Sequence
from html import escape
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QIcon, QKeySequence, QPalette
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLabel,
    QMessageBox,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

Widget = TypeVar("Widget", bound=QWidget)
Answer = QMessageBox.StandardButton
Keys = str | QKeySequence.StandardKey | None


def caption(text: str = "", *, wrap: bool = False) -> QLabel:
    """A quiet label. It shows markup as it is, so users' text is safe in it."""
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return label


def named(widget: Widget, name: str, tip: str = "") -> Widget:
    """Give a widget the name that a screen reader will say."""
    widget.setAccessibleName(name)
    widget.setToolTip(tip)
    return widget


def plain_tip(text: str) -> str:
    """A tooltip that wraps, and in which markup is only text."""
    return f"<p>{escape(text)}</p>"


def menu_text(text: str) -> str:
    return text.replace("&", "&&")


def action(parent: QWidget, text: str, run: Callable[[], object], keys: Keys = None) -> QAction:
    made = QAction(text, parent)
    made.triggered.connect(lambda: run())
    if isinstance(keys, str):
        made.setShortcut(keys)
    elif keys is not None:
        made.setShortcuts(keys)
    shortcut = made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    made.setToolTip(made.iconText() + (f" ({shortcut})" if shortcut else ""))
    return made


def flat_button(text: str, tip: str, run: Callable[[], object] | None = None) -> QToolButton:
    button = QToolButton(autoRaise=True)
    button.setText(text)
    button.setToolTip(tip)
    if run:
        button.clicked.connect(lambda: run())
    return button


def ask(
    parent: QWidget, title: str, question: str, detail: str, *buttons: Answer, labels: Sequence[str] = ()
) -> Answer:
    """The first button is the default, and `labels` rename the first few. Markup is only text."""
    box = QMessageBox(QMessageBox.Icon.Question, title, question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setInformativeText(detail)
    for button in buttons:
        box.addButton(button)
    for button, label in zip(buttons, labels, strict=False):
        box.button(button).setText(label)
        box.button(button).setIcon(QIcon())  # that of Yes or No
    box.setDefaultButton(buttons[0])
    answer = Answer(box.exec())
    box.deleteLater()
    return answer


def column(*widgets: QWidget, stretched: int = -1, within: QWidget | None = None) -> QWidget:
    box = within or QWidget()
    layout = QVBoxLayout(box)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    for widget in widgets:
        layout.addWidget(widget, stretch=widget is widgets[stretched])
    return box


def bar(*widgets: QWidget, stretched: int | None = 0) -> QWidget:
    """A row of controls. With none `stretched`, they share the room."""
    box = QWidget()
    layout = QHBoxLayout(box)
    layout.setContentsMargins(6, 4, 6, 4)
    layout.setSpacing(6)
    for number, widget in enumerate(widgets):
        layout.addWidget(widget, stretch=number == stretched)
    return box


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area
